// Writes states as results, one each, where the direct kernel cannot: it takes evenly spaced ones
// of a row's narrow pixels, and divides each pixel by a divisor of its own.
#include "cpu/kernels/interface/subsample.hpp"
#include "cpu/kernels/loops/compile.hpp"
#include "cpu/kernels/loops/sweep.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// An amount for `load` that gathers evenly spaced pixels. Each 16-byte block of the vector is put
// together from pieces of that size.
struct Spacing {
  static constexpr int blocks = vector_bytes / 16;

  [[gnu::noinline]] Spacing(int64_t pixel_bytes, int64_t step_bytes, int64_t pixels) {
    const auto add_piece = [&]() POOL_INLINE_LAMBDA {
      std::memset(offsets[pieces], 0, sizeof(offsets[0]));
      std::memset(choices[pieces++], 0x80, vector_bytes);  // chooses zero
    };
    add_piece(), add_piece();
    int64_t pixel_start = 0;
    int64_t within = 0;
    for (int block = 0, byte = 0; block < blocks; ++block) {
      int piece = -1;
      int64_t piece_start = 0;
      for (; byte < smaller(16 * (block + 1), pixels * pixel_bytes); ++byte) {
        const int64_t source = pixel_start + within;
        if (piece < 0 || source >= piece_start + 16) {
          if (++piece == pieces) add_piece();
          offsets[piece][block] = piece_start = source;
        }
        choices[piece][byte] = static_cast<uint8_t>(source - piece_start);
        if (++within == pixel_bytes) within = 0, pixel_start += step_bytes;
      }
    }
  }

  int pieces = 0;
  int64_t offsets[16][blocks];
  alignas(vector_bytes) uint8_t choices[16][vector_bytes];
};

template <class D>
POOL_INLINE hn::Vec<D> load(D d, const void* base, int64_t at, const Spacing& spacing) {
  const FullTag<uint8_t> bytes;
  const auto* from = static_cast<const uint8_t*>(base) + at * sizeof(hn::TFromD<D>);
  const auto piece = [&](int number) POOL_INLINE_LAMBDA {
    return hn::TableLookupBytesOr0(load_blocks(from, spacing.offsets[number]),
                                   hn::Load(bytes, spacing.choices[number]));
  };
  auto gathered = hn::Or(piece(0), piece(1));
  for (int number = 2; number < spacing.pieces; ++number)
    gathered = hn::Or(gathered, piece(number));
  return hn::BitCast(d, gathered);
}

template <Reducer R>
class Subsample {
  using Any = Vectorized<R>;
  static constexpr int lanes = Any::lanes;

 public:
  static void run_rows(const SubsampleArguments& arguments) {
    if (arguments.pixel.from == arguments.channels) {
      return run_packed(arguments, lanes, lanes,
                        [readable = arguments.readable.end](int64_t at, int64_t count)
                            POOL_INLINE_LAMBDA { return up_to(readable, at, count); });
    }
    constexpr int64_t bytes = sizeof(typename Any::Work);
    const int64_t pixels = lanes / arguments.channels;
    const Spacing spacing(arguments.channels * bytes, arguments.pixel.from * bytes, pixels);
    run_packed(arguments, pixels * arguments.pixel.from, pixels * arguments.channels,
               [&](int64_t, int64_t) POOL_INLINE_LAMBDA -> const Spacing& { return spacing; });
  }

  [[gnu::noinline]] static void run_pixels(const SubsampleArguments& arguments) {
    const Any reducer(arguments);
    const ColumnDivisors& columns = arguments.columns;
    const int64_t length = arguments.channels;
    const int64_t readable = arguments.readable.end;
    const int64_t from_step = arguments.pixel.from;
    const int64_t to_step = arguments.pixel.to;
    const bool is_dense = from_step == length && to_step == length;
    for_each_divided_row(arguments, [&](int64_t from, int64_t to, int64_t limit,
                                        double row) POOL_INLINE_LAMBDA {
      for (int64_t pixel = 0; pixel < arguments.pixel.count;) {
        const bool is_even = pixel >= columns.even.begin && pixel < columns.even.end;
        const auto divisor =
            reducer.divisor(row * (is_even ? columns.even_divisor : columns.entries[pixel]));
        const int64_t count =
            is_even ? smaller(columns.even.end, arguments.pixel.count) - pixel : 1;
        const int64_t together = is_dense ? count : 1;
        const auto move = [&](int64_t lane, auto to_read, auto to_write) POOL_INLINE_LAMBDA {
          reducer.write(reducer.settled(reducer.read(from + lane, 0, to_read)), divisor, to + lane,
                        to_write);
        };
        for (const int64_t end = pixel + count; pixel < end; pixel += together) {
          if (together * length < lanes) {
            move(0, up_to(readable, from, together * length), up_to(limit, to, together * length));
          } else {
            cover(0, together * length, lanes,
                  [&](int64_t lane) POOL_INLINE_LAMBDA { move(lane, Whole(), Whole()); });
          }
          from += together * from_step, to += together * to_step;
        }
      }
    });
  }

 private:
  // Calls visit(from, to, limit, the row's divisor). Junk may be written up to the limit.
  template <class Visit>
  POOL_INLINE static void for_each_divided_row(const SubsampleArguments& arguments,
                                               const Visit& visit) {
    const Loop rows = arguments.loops[0];
    const int64_t row_size = arguments.pixel.count * arguments.channels;
    const bool has_dense_pixels = arguments.pixel.to == arguments.channels;
    int64_t number = 0;
    for_each_row<1>(arguments, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
      const int64_t end = to + rows.count * row_size;
      for (int64_t row = 0; row < rows.count; ++row, from += rows.from, to += rows.to) {
        double divisor = arguments.divisor;
        if (Any::divides && arguments.row_divisors != nullptr) {
          divisor *= arguments.row_divisors[number];
          number = number + 1 == arguments.row_divisor_count ? 0 : number + 1;
        }
        visit(from, to, !has_dense_pixels ? 0 : rows.to == row_size ? end : to + row_size, divisor);
      }
    });
  }

  // Making a divisor takes a division, and most are the same as the one before.
  struct LastDivisor {
    POOL_INLINE const typename Any::Divisor& of(const Any& reducer, double wanted) {
      if (Any::divides && wanted != value) divisor = reducer.divisor(value = wanted);
      return divisor;
    }
    double value;
    typename Any::Divisor divisor;
  };

  template <class AmountAt>
  POOL_INLINE static void run_packed(const SubsampleArguments& arguments, int64_t from_step,
                                     int64_t to_step, const AmountAt& amount_at) {
    const Any reducer(arguments);
    const ColumnDivisors& columns = arguments.columns;
    const int64_t size = arguments.pixel.count * arguments.channels;

    // A vector that starts here is divided evenly, and lies within its row.
    const int64_t even_begin = columns.even.begin * arguments.channels;
    const int64_t even_end =
        smaller(smaller(columns.even.end, arguments.pixel.count) * arguments.channels - to_step,
                size - lanes) +
        1;
    LastDivisor last{1, reducer.divisor(1)};
    for_each_divided_row(
        arguments, [&](int64_t from, int64_t to, int64_t limit, double row) POOL_INLINE_LAMBDA {
          const auto even = last.of(reducer, row * columns.even_divisor);
          for (int64_t done = 0; done < size; done += to_step, from += from_step) {
            const auto read = [&]() POOL_INLINE_LAMBDA {
              return reducer.settled(reducer.read(from, 0, amount_at(from, size - done)));
            };
            if (done >= even_begin) {
              for (; done < even_end; done += to_step, from += from_step)
                reducer.write(read(), even, to + done, Whole());
              if (done >= size) break;
            }
            if (Any::divides && columns.entries != nullptr) {
              reducer.write(read(), LaneDivisors{row, columns.entries + done}, to + done,
                            AtMost{limit - to - done});
            } else {
              reducer.write(read(), even, to + done, AtMost{limit - to - done});
            }
          }
        });
  }
};

}  // namespace

constinit const KernelTable<SubsampleArguments> subsample_table =
    compile_kernel<SubsampleArguments>([]<Reducer R, Role Which> {
      if constexpr (Which == Role::last) return Subsample<R>::run_pixels;
    });

constinit const KernelTable<SubsampleArguments> row_subsample_table =
    compile_kernel<SubsampleArguments>([]<Reducer R, Role Which> {
      if constexpr (Which == Role::last) return Subsample<R>::run_rows;
    });

POOL_END_VECTOR_CODE
