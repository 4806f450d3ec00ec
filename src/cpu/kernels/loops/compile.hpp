// Builds a kernel's table from the catalogue of reducers.
#pragma once

#include <utility>

#include "cpu/kernels/reducer/vectorized.hpp"

POOL_BEGIN_VECTOR_CODE

template <class Arguments, void (*Function)(const Arguments&)>
void call_untyped(const Operands& operands) {
  Function(static_cast<const Arguments&>(operands));
}

constexpr bool is_compiled(const catalogue::Row& row) {
#ifdef POOL_SAMPLES_REDUCERS
  return row.is_sample;
#else
  return row.in(column) != Tier::none;
#endif
}

template <class Arguments, class Choose, int Number, Role Which>
constexpr AnyKernelFunction compile_cell() {
  if constexpr (is_compiled(catalogue::rows[Number])) {
    constexpr Reducer reducer = in_role(reducer_at(Number), Which);
    if constexpr (!std::is_void_v<decltype(Choose().template operator()<reducer, Which>())>)
      return call_untyped<Arguments, Choose().template operator()<reducer, Which>()>;
  }
  return nullptr;
}

// `choose<reducer, role>()` returns the function for a reducer that is in that role, or nothing.
template <class Arguments, class Choose>
constexpr KernelTable<Arguments> compile_kernel(Choose /*choose*/) {
  KernelTable<Arguments> table;
  [&]<int... Cell>(std::integer_sequence<int, Cell...>) {
    ((table.functions[Cell / role_count][Cell % role_count] =
          compile_cell<Arguments, Choose, Cell / role_count, Role{Cell % role_count}>()),
     ...);
  }
  (std::make_integer_sequence<int, reducer_count * role_count>());
  return table;
}

POOL_END_VECTOR_CODE
