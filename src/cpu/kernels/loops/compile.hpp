// Builds a kernel's table from the catalogue of reducers.
#pragma once

#include <utility>

#include "cpu/kernels/reducer/vectorized.hpp"

POOL_BEGIN_VECTOR_CODE

struct CompiledPass {
  PassTable functions = {};
};

constexpr bool is_compiled(Reducer reducer) {
#if defined(POOL_SAMPLES_REDUCERS)
  return is_sample(reducer);
#elif defined(POOL_LEAVES_RARE_TO_AVX2)
  return is_worth_widest(reducer);
#else
  return isa != Isa::sse42 || !has_stand_in(reducer);
#endif
}

// What only a cold function calls is compiled for size: a fifth smaller.
template <AreaFunction Function>
[[gnu::cold]] void call_cold(const Area& arguments) {
  Function(arguments);
}

template <AreaFunction Function>
inline constexpr AreaFunction kept_small = call_cold<Function>;
template <>
inline constexpr AreaFunction kept_small<nullptr> = nullptr;

template <template <Reducer, Role> class Entry, Reducer R, Role Which>
constexpr AreaFunction compile_entry() {
  constexpr Reducer reducer = in_role(R, Which);
  if constexpr (!is_compiled(R))
    return nullptr;
  else if constexpr (is_kept_small(reducer, isa))
    return kept_small<Entry<reducer, Which>::function()>;
  else
    return Entry<reducer, Which>::function();
}

// `Entry<reducer, role>::function()` gives the kernel for a reducer that is in that role, or null.
template <template <Reducer, Role> class Entry>
constexpr CompiledPass compile_pass() {
  CompiledPass pass;
  [&]<int... Cell>(std::integer_sequence<int, Cell...>) {
    ((pass.functions[Cell / role_count][Cell % role_count] =
          compile_entry<Entry, reducers[Cell / role_count], Role{Cell % role_count}>()),
     ...);
  }
  (std::make_integer_sequence<int, reducer_count * role_count>());
  return pass;
}

constexpr bool writes_states(Role role) { return role == Role::first || role == Role::middle; }

extern const CompiledPass windows_pass;
extern const CompiledPass stream_pass;
extern const CompiledPass spans_pass;
extern const CompiledPass roll_pass;
extern const CompiledPass slide_pass;
extern const CompiledPass scan_pass;
extern const CompiledPass pick_pass;
extern const CompiledPass halving_pass;
extern const CompiledPass stencil_pass;
extern const CompiledPass fill_pass;
extern const CompiledPass spread_pass;
extern const CompiledPass spread_short_pass;

POOL_END_VECTOR_CODE
