// Finds the type once for a whole sweep, where other kernels make a call for each vector.
#include "cpu/kernels/interface/terms.hpp"
#include "cpu/kernels/loops/compile.hpp"
#include "cpu/kernels/loops/sweep.hpp"
#include "cpu/kernels/reducer/terms.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

template <class T, class D>
[[gnu::noinline]] void widen_run(D d, Term term, const void* elements, int64_t from, int64_t count,
                                 hn::TFromD<D>* terms) {
  const Within run = {from, from + count};
  for (int64_t done = 0; done < count; done += lanes_of<D>)
    hn::StoreU(load_any<T>(d, term, elements, from + done, run), d, terms + done);
}

// The usual terms are spared the tests of `term_of`, which take longer than the rest together.
template <class D>
[[gnu::noinline]] void take_terms(D d, const Constants& constants, int64_t count,
                                  hn::TFromD<D>* terms) {
  const auto transform = [&](const auto& function) POOL_INLINE_LAMBDA {
    for (int64_t done = 0; done < count; done += lanes_of<D>)
      hn::StoreU(function(hn::LoadU(d, terms + done)), d, terms + done);
  };
  const bool is_plain =
      constants.term == Term::whole && constants.weight == 1 && constants.zero_point == 0;
  if (is_plain && constants.power == 0) return;
  if (is_plain && constants.power == 1)
    return transform([](auto value) POOL_INLINE_LAMBDA { return hn::Abs(value); });
  if (is_plain && constants.power == 2)
    return transform([](auto value) POOL_INLINE_LAMBDA { return hn::Mul(value, value); });
  if (is_plain && constants.power == 3)
    return transform([](auto value) POOL_INLINE_LAMBDA {
      return hn::Abs(hn::Mul(hn::Mul(value, value), value));
    });
  transform([&](auto value) POOL_INLINE_LAMBDA { return term_of(d, constants, value); });
}

template <class Work>
void terms(const TermsArguments& arguments) {
  constexpr int64_t piece = 512;  // stays in the first-level cache
  const FullTag<Work> d;
  const Constants& constants = *arguments.constants;
  const auto widen = visit_type(
      constants.element, []<class T>(T) POOL_INLINE_LAMBDA { return widen_run<T, FullTag<Work>>; });
  for_each_row<0>(arguments, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
    for (int64_t done = 0; done < arguments.length; done += piece) {
      const int64_t count = smaller(piece, arguments.length - done);
      Work* const terms = static_cast<Work*>(arguments.to_values) + to + done;
      widen(d, constants.term, arguments.from_values, from + done, count, terms);
      take_terms(d, constants, count, terms);
    }
  });
}

}  // namespace

constinit const KernelTable<TermsArguments> terms_table =
    compile_kernel<TermsArguments>([]<Reducer R, Role Which> {
      if constexpr (Which == Role::first && R.reading == Reading::any && R.fold == Fold::add)
        return terms<TypeOf<R.work>>;
    });

POOL_END_VECTOR_CODE
