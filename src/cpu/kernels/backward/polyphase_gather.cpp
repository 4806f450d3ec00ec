// Gradients of planes. A lane holds one window of a strip, and then one period: each phase adds up
// the taps that it is of that window and of those before, which lane shifts bring together. Strips
// overlap by those windows, so that nothing is carried between them.
#include "cpu/kernels/backward/shares.hpp"
#include "cpu/kernels/interface/gather.hpp"
#include "cpu/kernels/loops/compile.hpp"
#include "cpu/kernels/loops/strips.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// One strip of one row, or several that are alike. `Kernel` is 0 for a mean, whose taps are alike.
template <class Shares, int Stride, int Kernel>
class Strip {
  using T = typename Shares::T;
  using Tag = typename Shares::Tag;
  using Vector = typename Shares::Vector;
  static constexpr int lanes = Shares::lanes;
  using Taps = Vector[larger(Kernel, 1)];

 public:
  // From that window on.
  [[gnu::noinline]] static void run(const GatherArguments& arguments, const GatherRow& row,
                                    int64_t window, const Band& band) {
    const Strip strip(arguments, row, window);
    for_each_turn(band, [&](int64_t from, int64_t to) POOL_INLINE_LAMBDA {
      Taps taps;
      Vector parts[Stride];
      strip.read(taps, from);
      strip.find_phases(parts, taps);
      interleave(parts);
      strip.write(parts, to);
    });
  }

 private:
  POOL_INLINE Strip(const GatherArguments& arguments, const GatherRow& row, int64_t window)
      : shares_(arguments, arguments.column_weights),
        first_share_(arguments.shares + row.first),
        last_share_(first_share_ + row.count),
        earlier_(((Kernel > 0 ? Kernel : arguments.line.kernel) - 1) / Stride),
        early_((Kernel > 0 ? Kernel : arguments.line.kernel) - earlier_ * Stride),
        position_((window + earlier_) * Stride - arguments.line.first_position),
        room_(arguments.line.positions - position_),
        real_{-window, arguments.line.windows - window},
        first_safe_(arguments.readable.begin - row.lowest),
        safe_count_(larger(arguments.readable.end - row.highest - lanes - first_safe_ + 1, 0)),
        is_real_(lanes_between(Tag(), real_.begin, real_.end)),
        weights_(shares_.weights_from(window)) {}

  POOL_INLINE void read(Taps& taps, int64_t from) const {
    unrolled<larger(Kernel, 1)>([&](int tap) POOL_INLINE_LAMBDA { taps[tap] = hn::Zero(Tag()); });
    const auto add_shares = [&](const auto& amount_at) POOL_INLINE_LAMBDA {
      for (const RowShare* share = first_share_; share != last_share_; ++share) {
        const int64_t at = from + share->offset;
        const Vector gradients = shares_.gradients(at, amount_at(at));
        if constexpr (Kernel == 0) {
          taps[0] = hn::MulAdd(gradients, Shares::weight_of(*share), taps[0]);
        } else {
          Shares::add_matches(
              taps, gradients,
              hn::Sub(shares_.indices(at, amount_at(at)), Shares::Folds::indices_of(share->index)));
        }
      }
    };
    if (static_cast<uint64_t>(from - first_safe_) < safe_count_) [[likely]] {
      add_shares([](int64_t) POOL_INLINE_LAMBDA { return Whole(); });
    } else {
      add_shares([&](int64_t at) POOL_INLINE_LAMBDA {
        return Within{at + real_.begin, at + real_.end};
      });
    }
  }

  // Lane i gets the period of window i + `earlier_`.
  POOL_INLINE void find_phases(Vector (&phases)[Stride], const Taps& taps) const {
    const auto real = [&](int tap)
                          POOL_INLINE_LAMBDA { return hn::IfThenElseZero(is_real_, taps[tap]); };
    const auto later = [](Vector sums)
                           POOL_INLINE_LAMBDA { return shift_across<sizeof(T)>(sums, sums); };
    if constexpr (Kernel == 0) {
      const Vector term = hn::IfThenElseZero(is_real_, hn::Mul(taps[0], weights_));
      Vector early = term;
      Vector late = hn::Zero(Tag());
      for (int64_t left = earlier_; left > 0; --left)
        late = later(early), early = hn::Add(term, late);
      unrolled<Stride>([&](int phase)
                           POOL_INLINE_LAMBDA { phases[phase] = phase < early_ ? early : late; });
    } else {
      unrolled<Stride>([&](int phase) POOL_INLINE_LAMBDA {
        phases[phase] = real(phase);
        unrolled<(Kernel - 1) / Stride>([&](int back) POOL_INLINE_LAMBDA {
          const int tap = phase + (back + 1) * Stride;
          phases[phase] = later(phases[phase]);
          if (tap < Kernel) phases[phase] = hn::Add(phases[phase], real(tap));
        });
      });
    }
  }

  // The first few positions may lie before the row. The next strip overwrites the junk of the last.
  POOL_INLINE void write(Vector (&parts)[Stride], int64_t to) const {
    prefetch(static_cast<const T*>(shares_.results), to + 2048 / sizeof(T));
    int64_t skipped = 0;
    for (; Stride > 1 && position_ + skipped < 0; ++skipped)
      parts[0] = shift_across<sizeof(T)>(parts[0], parts[0]);
    store(parts[0], shares_.results, to + skipped, OftenAtMost{{room_ - skipped}});
    unrolled<Stride - 1>([&](int done) POOL_INLINE_LAMBDA {
      const int64_t first = (done + 1) * lanes;
      if (first < room_)
        store(parts[done + 1], shares_.results, to + first, OftenAtMost{{room_ - first}});
    });
  }

  POOL_INLINE static void interleave(Vector (&parts)[Stride]) {
    if constexpr (Stride == 2) {
      zip(parts[0], parts[1]);
    } else if constexpr (Stride == 3) {
      alignas(vector_bytes) T all[3 * lanes];
      hn::StoreInterleaved3(parts[0], parts[1], parts[2], Tag(), all);
      unrolled<3>([&](int part)
                      POOL_INLINE_LAMBDA { parts[part] = hn::Load(Tag(), all + part * lanes); });
    } else if constexpr (Stride == 4) {
      zip(parts[0], parts[2]), zip(parts[1], parts[3]), zip(parts[0], parts[1]),
          zip(parts[2], parts[3]);
    }
  }

  const Shares shares_;
  const RowShare* const first_share_;
  const RowShare* const last_share_;
  const int64_t earlier_;     // windows that hold a period's first phase, beside its own
  const int64_t early_;       // phases that they all hold
  const int64_t position_;    // of the strip in the row
  const int64_t room_;        // from there to the row's end
  const Range real_;          // the lanes that are windows
  const int64_t first_safe_;  // of the offsets from which whole vectors may be read
  const uint64_t safe_count_;
  const hn::Mask<Tag> is_real_;
  const Vector weights_;
};

using StripFunction = void(const GatherArguments&, const GatherRow&, int64_t window, const Band&);

[[gnu::noinline, maybe_unused]] void run_strips(const GatherArguments& arguments, int64_t lanes,
                                                StripFunction* run_strip) {
  const GatherLine& line = arguments.line;
  const int64_t earlier = (line.kernel - 1) / line.stride;
  const int64_t step = lanes - earlier;
  const int64_t first_phase = line.first_phase();
  const int64_t first = line.first_window() - earlier;
  const Loop strips = {(first_phase + line.positions - 1) / (step * line.stride) + 1, step,
                       step * line.stride, 0};
  // These lie wholly in both rows, and have the even weight.
  Range inner;
  if (strips.count > 4) {
    const int64_t end = smaller(smaller(arguments.even.end, line.windows) - first,
                                (first_phase + line.positions) / line.stride);
    inner = {larger((arguments.even.begin - first + step - 1) / step, 1),
             (end - lanes + step) / step};
  }
  const int64_t turn_bytes = arguments.row_count * line.positions * vector_bytes / lanes;
  for_each_band(arguments, turn_bytes, [&](const Band& all_rows) POOL_INLINE_LAMBDA {
    for (const GatherRow* row = arguments.rows; row != arguments.rows + arguments.row_count;
         ++row) {
      Band band = all_rows;
      band.from += first, band.to += row->to - first_phase;
      for_each_strip(band, strips, inner, [&](int64_t number, const Band& part) POOL_INLINE_LAMBDA {
        run_strip(arguments, *row, first + number * step, part);
      });
    }
  });
}

template <class Shares>
void polyphase_gather(const GatherArguments& arguments) {
  StripFunction* run_strip = nullptr;
  unrolled_constants<longest_polyphase_stride>([&]<int Number>() POOL_INLINE_LAMBDA {
    constexpr int stride = Number + 1;
    if (arguments.line.stride != stride) return;
    if constexpr (Shares::is_maximum) {
      constexpr int shortest = stride + 1;
      unrolled_constants<longest_matched_window + 1 - shortest>(
          [&]<int Extra>() POOL_INLINE_LAMBDA {
            if (arguments.line.kernel == shortest + Extra)
              run_strip = Strip<Shares, stride, shortest + Extra>::run;
          });
    } else {
      run_strip = Strip<Shares, stride, 0>::run;
    }
  });
  run_strips(arguments, Shares::lanes, run_strip);
}

}  // namespace

constinit const KernelTable<GatherArguments> polyphase_gather_table =
    compile_kernel<GatherArguments>([]<Reducer R, Role Which> {
      if constexpr (Which == Role::whole && is_for_gradients(R) && is_fast<R> && isa != Isa::sse42)
        return polyphase_gather<Shares<R>>;
    });

POOL_END_VECTOR_CODE
