// Every generation: engines, streams and settings.
#include "api/onednn/exports/boundary.hpp"

extern "C" {

size_t API(engine_get_count)(API(engine_kind_t) kind) { return kind == API(cpu) ? 1 : 0; }

c::Status API(engine_create)(c::Engine** engine, API(engine_kind_t) kind, size_t index) {
  return call([&] {
    POOL_REQUIRE(index < API(engine_get_count)(kind),
                 "there is no engine %zu of kind %u: only the CPU, at index 0", index, kind);
    lend(NEED(engine), cpu_engine);
  });
}

c::Status API(engine_get_kind)(c::Engine* engine, API(engine_kind_t) * kind) {
  return call([&] {
    NEED(engine);
    NEED(kind) = API(cpu);
  });
}

c::Status API(engine_destroy)(c::Engine* /*engine*/) { return API(success); }

c::Status API(stream_create)(c::Stream** stream, c::Engine* engine, unsigned flags) {
  return call([&] {
    NEED(engine);
    POOL_REQUIRE(!generation.takes_only_default_stream_flags || flags == API(stream_default_flags),
                 "flags must be the default ones");
    POOL_SUPPORT((flags & generation.profiling_stream_flag) == 0, "streams cannot profile");
    create(NEED(stream));
  });
}

c::Status API(stream_wait)(c::Stream* stream) {
  return call([&] { NEED(stream); });  // each execution has finished before it returned
}

c::Status API(stream_destroy)(c::Stream* stream) { return destroy(stream); }

c::Status API(set_verbose)(int level) {
  return call([&] { set_verbose_level(generation, level); });
}

c::Status API(set_jit_dump)(int /*enable*/) { return API(success); }

const char* API(dt2str)(c::DataType value) { return generation.data_types[value]; }
const char* API(fmt_kind2str)(API(format_kind_t) value) { return generation.format_kinds[value]; }
const char* API(prop_kind2str)(API(prop_kind_t) value) { return generation.prop_kinds[value]; }
const char* API(prim_kind2str)(API(primitive_kind_t) value) {
  return generation.primitive_kinds[value];
}
const char* API(alg_kind2str)(c::Algorithm value) { return generation.algorithms[value]; }

const char* API(fmt_tag2str)(API(format_tag_t) value) {
  if (value == API(format_tag_undef)) return "undef";
  if (value == API(format_tag_any)) return generation.any_tag_name;
  if (value < API(format_tag_last)) return generation.layouts[value - API(a)];
  return value == API(format_tag_last) ? "format_tag_last" : "unknown fmt_tag";
}

}  // extern "C"
