// The names of those constants of MKL-DNN 1.0 that only its callers ask for.
#include "api/onednn/generation.hpp"
#include "pool/mkldnn1/mkldnn_debug.h"

using pool::onednn::Name;
using pool::onednn::Names;

// clang-format off
#define NAME(name) {mkldnn_##name, #name}

extern "C" {

const char* mkldnn_status2str(mkldnn_status_t value) {
  static constexpr Name names[] = {
    NAME(success), NAME(out_of_memory), NAME(invalid_arguments), NAME(unimplemented),
    NAME(iterator_ends), NAME(runtime_error), NAME(not_required),
  };
  return Names{names, "unknown status"}[value];
}

const char* mkldnn_engine_kind2str(mkldnn_engine_kind_t value) {
  static constexpr Name names[] = {
    NAME(any_engine), NAME(cpu), NAME(gpu),
  };
  return Names{names, "unknown engine_kind"}[value];
}

const char* mkldnn_scratchpad_mode2str(mkldnn_scratchpad_mode_t value) {
  static constexpr Name names[] = {
    NAME(scratchpad_mode_library), NAME(scratchpad_mode_user),
  };
  return Names{names, "unknown scratchpad_mode"}[value];
}

const char* mkldnn_rnn_flags2str(mkldnn_rnn_flags_t value) {
  static constexpr Name names[] = {
    {mkldnn_rnn_flags_undef, "undef"},
  };
  return Names{names, "unknown rnn_flags"}[value];
}

const char* mkldnn_rnn_direction2str(mkldnn_rnn_direction_t value) {
  static constexpr Name names[] = {
    NAME(unidirectional_left2right), NAME(unidirectional_right2left), NAME(bidirectional_concat),
    NAME(bidirectional_sum),
  };
  return Names{names, "unknown rnn_direction"}[value];
}

}  // extern "C"
// clang-format on
