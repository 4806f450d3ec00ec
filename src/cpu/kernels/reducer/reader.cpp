#include "cpu/kernels/reducer/reader.hpp"

#include "cpu/kernels/reducer/terms.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

template <class D>
POOL_INLINE hn::Vec<D> read_term(D d, const Constants& constants, const void* base, int64_t at,
                                 Within amount) {
  return term_of(d, constants, visit_type(constants.element, [&]<class T>(T) POOL_INLINE_LAMBDA {
                   return load_any<T>(d, constants.term, base, at, amount);
                 }));
}

}  // namespace

Floats read_any(FloatTag d, const Constants& constants, const void* base, int64_t at,
                Within amount) {
  return read_term(d, constants, base, at, amount);
}

Doubles read_any(DoubleTag d, const Constants& constants, const void* base, int64_t at,
                 Within amount) {
  return read_term(d, constants, base, at, amount);
}

POOL_END_VECTOR_CODE
