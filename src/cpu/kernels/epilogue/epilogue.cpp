#include "cpu/kernels/interface/epilogue.hpp"

#include "cpu/kernels/epilogue/post_ops.hpp"
#include "cpu/kernels/loops/compile.hpp"
#include "cpu/kernels/loops/sweep.hpp"
#include "cpu/kernels/simd/math.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// Calls visit(position, amount) until `count` elements are covered, none twice.
template <int Lanes, class Visit>
POOL_INLINE void for_each_piece(int64_t count, const Visit& visit) {
  int64_t done = 0;
  for (; done + Lanes <= count; done += Lanes) visit(done, Whole());
  if (done < count) visit(done, AtMost{count - done});
}

template <class D, class Function>
POOL_INLINE void transform(D d, const void* from, void* to, int64_t count,
                           const Function& function) {
  for_each_piece<lanes_of<D>>(count, [&](int64_t at, auto amount) POOL_INLINE_LAMBDA {
    store(function(load(d, from, at, amount)), to, at, amount);
  });
}

void widen_to_doubles(DataType type, const void* from, double* to, int64_t count) {
  const auto promote = [](auto value) POOL_INLINE_LAMBDA { return hn::PromoteTo(doubles, value); };
  if (type == DataType::f32) return transform(hn::Half<FloatTag>(), from, to, count, promote);
  if (type == DataType::s32) return transform(hn::Half<IntTag>(), from, to, count, promote);
  Constants constants;
  constants.element = type;
  for_each_piece<lanes_of<DoubleTag>>(count, [&](int64_t at, auto amount) POOL_INLINE_LAMBDA {
    store(read_any(doubles, constants, from, at, {0, count}), to, at, amount);
  });
}

// Cuts each double to the precision of f32, setting the last bit kept if any was lost. A later
// rounding to fewer bits is then the only one that counts.
POOL_INLINE Doubles rounded_to_odd(Doubles value) {
  const hn::RebindToUnsigned<DoubleTag> words;
  const auto lost = hn::Set(words, (uint64_t{1} << 29) - 1);
  const auto bits = hn::BitCast(words, value);
  return hn::BitCast(doubles, hn::AndNot(lost, hn::Or(bits, hn::Add(hn::And(bits, lost), lost))));
}

// Few instruction sets convert vectors to these.
template <class T>
void round_doubles(DataType type, const double* from, void* to, int64_t count) {
  const DataTypeTraits limits = traits(type);
  for (int64_t at = 0; at < count; ++at) {
    const double value = hn::GetLane(hn::Round(hn::Set(hn::CappedTag<double, 1>(), from[at])));
    constexpr T highest = std::numeric_limits<T>::max();
    T result = value > limits.highest ? highest : 0;
    if (value <= limits.highest)
      result = static_cast<T>(value < limits.lowest ? limits.lowest : value);
    std::memcpy(static_cast<char*>(to) + at * sizeof(T), &result, sizeof(T));
  }
}

void narrow_doubles(DataType type, const double* from, void* to, int64_t count) {
  if (type == DataType::u32) return round_doubles<uint32_t>(type, from, to, count);
  if (type == DataType::s64) return round_doubles<int64_t>(type, from, to, count);
  if (type == DataType::u64) return round_doubles<uint64_t>(type, from, to, count);
  if (type == DataType::s32) {
    return transform(doubles, from, to, count, [](Doubles value) POOL_INLINE_LAMBDA {
      const Doubles raised = max_skipping_nan(value, hn::Set(doubles, INT32_MIN));
      return hn::DemoteTo(hn::Half<IntTag>(),
                          hn::Round(hn::Min(raised, hn::Set(doubles, INT32_MAX))));
    });
  }
  transform(doubles, from, to, count, [&](Doubles value) POOL_INLINE_LAMBDA {
    return hn::DemoteTo(hn::Half<FloatTag>(),
                        type == DataType::f32 ? value : rounded_to_odd(value));
  });
}

bool take_root(DataType type, double degree, double least, void* values, int64_t count) {
  const auto take_as = [&]<class D>(D d) POOL_INLINE_LAMBDA {
    const auto limit = hn::Set(d, static_cast<hn::TFromD<D>>(least));
    auto is_tiny = hn::FirstN(d, 0);
    transform(d, values, values, count, [&](auto sum) POOL_INLINE_LAMBDA {
      const auto root = degree == 2 ? hn::Sqrt(sum) : pow(sum, 1 / degree);
      is_tiny = hn::Or(is_tiny, hn::And(hn::Gt(root, hn::Zero(d)), hn::Lt(root, limit)));
      return root;
    });
    return !hn::AllFalse(d, is_tiny);
  };
  return type == DataType::f32 ? take_as(floats) : take_as(doubles);
}

template <class D>
POOL_INLINE hn::Mask<D> lies_in(D d, Interval interval, hn::Vec<D> values) {
  using T = hn::TFromD<D>;
  return hn::And(hn::Ge(values, hn::Set(d, static_cast<T>(interval.least))),
                 hn::Le(values, hn::Set(d, static_cast<T>(interval.most))));
}

bool holds_any(DataType type, Interval interval, const void* values, int64_t count) {
  const auto search = [&]<class D>(D d) POOL_INLINE_LAMBDA {
    auto found = hn::FirstN(d, 0);
    for_each_piece<lanes_of<D>>(count, [&](int64_t at, auto amount) POOL_INLINE_LAMBDA {
      const auto is_real = hn::FirstN(d, smaller(count - at, lanes_of<D>));
      found = hn::Or(found, hn::And(is_real, lies_in(d, interval, load(d, values, at, amount))));
    });
    return !hn::AllFalse(d, found);
  };
  return type == DataType::f32 ? search(floats) : search(doubles);
}

// values[i] = function(d, values[i], others[i])
template <class Function>
POOL_INLINE void combine(DataType type, const void* others, void* values, int64_t count,
                         const Function& function) {
  const auto combine_as = [&]<class D>(D d) POOL_INLINE_LAMBDA {
    for_each_piece<lanes_of<D>>(count, [&](int64_t at, auto amount) POOL_INLINE_LAMBDA {
      store(function(d, load(d, values, at, amount), load(d, others, at, amount)), values, at,
            amount);
    });
  };
  type == DataType::f32 ? combine_as(floats) : combine_as(doubles);
}

void replace(DataType type, Interval interval, const void* others, double factor, void* values,
             int64_t count) {
  combine(type, others, values, count,
          [&]<class D>(D d, auto value, auto other) POOL_INLINE_LAMBDA {
            const auto scaled = hn::Mul(other, hn::Set(d, static_cast<hn::TFromD<D>>(factor)));
            return hn::IfThenElse(lies_in(d, interval, value), scaled, value);
          });
}

void divide_by_rest(DataType type, double taps, const void* counts, void* sums, int64_t count) {
  combine(type, counts, sums, count, [&]<class D>(D d, auto sum, auto absent) POOL_INLINE_LAMBDA {
    return hn::Div(sum, hn::Sub(hn::Set(d, static_cast<hn::TFromD<D>>(taps)), absent));
  });
}

void rescale(const Rescale& how, double* values, int64_t count) {
  transform(doubles, values, values, count, [how](Doubles value) POOL_INLINE_LAMBDA {
    const Doubles shifted = hn::Sub(value, hn::Set(doubles, how.offset));
    return hn::IfThenElse(hn::Eq(value, hn::Set(doubles, how.unbeaten)),
                          hn::Set(doubles, how.replacement),
                          hn::Mul(shifted, hn::Set(doubles, how.factor)));
  });
}

void quantize(double factor, Ties ties, double zero_point, double* values, int64_t count) {
  transform(doubles, values, values, count, [=](Doubles value) POOL_INLINE_LAMBDA {
    const Doubles almost_half = hn::Set(doubles, 0x1.fffffffffffffp-2);
    value = hn::Mul(value, hn::Set(doubles, factor));
    const Doubles whole = ties == Ties::away_from_zero
                              ? hn::Trunc(hn::Add(value, hn::CopySignToAbs(almost_half, value)))
                              : hn::Round(value);
    return hn::Add(whole, hn::Set(doubles, zero_point));
  });
}

void add(DataType type, const void* terms, void* sums, int64_t count) {
  combine(type, terms, sums, count,
          [](auto, auto sum, auto term) POOL_INLINE_LAMBDA { return hn::Add(sum, term); });
}

constexpr FullTag<int64_t> longs;
constexpr hn::Half<IntTag> half_ints;
using Longs = hn::Vec<FullTag<int64_t>>;

void widen_words(const void* from, void* to, int64_t count) {
  transform(half_ints, from, to, count,
            [](auto words) POOL_INLINE_LAMBDA { return hn::PromoteTo(longs, words); });
}

// Calls convert(from, to, to read, to write, the indices of tap 0) for each vector of a sweep.
template <class Convert>
POOL_INLINE void convert_indices(const IndexConversionArguments& arguments,
                                 const Convert& convert) {
  constexpr int lanes = lanes_of<FullTag<int64_t>>;
  const int64_t step = arguments.index_step;
  const int64_t length = arguments.length;
  const Loop pixels = arguments.loops[0];
  int64_t lane_steps[lanes];
  unrolled<lanes>([&](int lane) POOL_INLINE_LAMBDA { lane_steps[lane] = lane * step; });
  const Longs first = hn::LoadU(longs, lane_steps);
  for_each_row<1>(arguments, [&](int64_t from, int64_t to, int64_t index) POOL_INLINE_LAMBDA {
    for (int64_t left = pixels.count; left > 0; --left) {
      const auto origins = [&](int64_t at) POOL_INLINE_LAMBDA {
        return hn::Add(first, hn::Set(longs, index + at * step));
      };
      if (length < lanes) {
        convert(from, to, up_to(arguments.readable.end, from, length), OftenAtMost{{length}},
                origins(0));
      } else {
        cover(0, length, lanes, [&](int64_t at) POOL_INLINE_LAMBDA {
          convert(from + at, to + at, Whole(), Whole(), origins(at));
        });
      }
      from += pixels.from, to += pixels.to, index += pixels.index;
    }
  });
}

void to_flat_indices(const IndexConversionArguments& arguments) {
  const auto lowest = hn::Set(half_ints, static_cast<int32_t>(arguments.lowest));
  const void* const window_indices = arguments.from_values;
  void* const flat_indices = arguments.to_values;
  convert_indices(arguments, [&](int64_t from, int64_t to, auto to_read, auto to_write,
                                 Longs origins) POOL_INLINE_LAMBDA {
    const auto index = hn::Max(load(half_ints, window_indices, from, to_read), lowest);
    store(hn::Add(origins, hn::PromoteTo(longs, index)), flat_indices, to, to_write);
  });
}

void to_window_indices(const IndexConversionArguments& arguments) {
  const hn::RebindToUnsigned<FullTag<int64_t>> bits;
  const void* const flat_indices = arguments.from_values;
  void* const window_indices = arguments.to_values;
  convert_indices(arguments, [&](int64_t from, int64_t to, auto to_read, auto to_write,
                                 Longs origins) POOL_INLINE_LAMBDA {
    const auto index =
        hn::BitCast(bits, hn::Sub(load(longs, flat_indices, from, to_read), origins));
    const auto fits = hn::Eq(hn::ShiftRight<31>(index), hn::Zero(bits));
    const auto kept = hn::Or(index, hn::VecFromMask(bits, hn::Not(fits)));
    store(hn::TruncateTo(hn::RebindToUnsigned<decltype(half_ints)>(), kept), window_indices, to,
          to_write);
  });
}

void clear_channels(const ClearChannelsArguments& arguments) {
  const FullTag<uint8_t> d;
  const int64_t period = arguments.block_bytes;
  const int64_t last = arguments.length - vector_bytes;
  void* const bytes = arguments.to_values;
  for (int64_t first = arguments.kept_bytes / vector_bytes * vector_bytes; first < period;
       first += vector_bytes) {
    const auto position = hn::And(hn::Iota(d, first), hn::Set(d, period - 1));
    const auto keeps = hn::Lt(position, hn::Set(d, arguments.kept_bytes));
    const auto clear = [&](int64_t at) POOL_INLINE_LAMBDA {
      store(hn::IfThenElseZero(keeps, load(d, bytes, at, Whole())), bytes, at, Whole());
    };
    for_each_row<0>(arguments, [&](int64_t, int64_t to, int64_t) POOL_INLINE_LAMBDA {
      for (int64_t at = first; at <= last; at += larger(period, vector_bytes)) clear(to + at);
      if (period < vector_bytes) clear(to + last);
    });
  }
}

}  // namespace

void decode_taps(const TapDecoder& decoder, const IndexRuns& runs);
void decode_indices(const IndexDecoder& decoder, const IndexRuns& runs);

constinit const EpilogueKernels epilogue_table = {
    decode_taps,
    decode_indices,
    widen_to_doubles,
    narrow_doubles,
    widen_words,
    take_root,
    holds_any,
    replace,
    divide_by_rest,
    rescale,
    quantize,
    add,
    apply_unary,
    apply_binary,
    apply_select,
    {call_untyped<IndexConversionArguments, to_flat_indices>},
    {call_untyped<IndexConversionArguments, to_window_indices>},
    {call_untyped<ClearChannelsArguments, clear_channels>}};

POOL_END_VECTOR_CODE
