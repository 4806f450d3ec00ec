// What `slide` does, for a row of single-lane pixels: lanes lie along the row, and suffixes and
// prefixes are found within each vector by doubling. Windows are longer than a vector, and both
// rows are contiguous.
#include "cpu/kernels/passes/spans.hpp"
#include "cpu/kernels/passes/sweep.hpp"
#include "cpu/kernels/passes/table.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

template <class Reduction>
class Scan {
  using State = typename Reduction::State;
  static constexpr int lanes = Reduction::lanes;
  static constexpr int64_t part_length = part_size * lanes;

  // Each lane of `total` has all that was added up to that lane, going one way along the row.
  template <bool GoesBack>
  struct Running {
    POOL_INLINE Running(const State& empty, const State& base) : total(base) {
      unrolled<levels>([&](int level) POOL_INLINE_LAMBDA { previous[level] = empty; });
    }

    template <int Level = 0>
    POOL_INLINE void add(const State& state) {
      if constexpr (Level == levels) {
        total = Reduction::merge(total, state);
      } else {
        const State before = std::exchange(previous[Level], state);
        const State beside = GoesBack
                                 ? Reduction::template shifted<1 << Level>(state, before)
                                 : Reduction::template shifted<lanes - (1 << Level)>(before, state);
        add<Level + 1>(Reduction::merge(state, beside));
      }
    }

    static constexpr int levels = __builtin_ctz(lanes);
    State previous[levels];
    State total;
  };

 public:
  static void run(const Area& area) {
    assert(area.line.step.from == 1 && area.line.step.to == 1);
    const Scan scan(area);
    const Line& line = area.line;
    const int64_t block = smaller((line.kernel - 1) / lanes * lanes, part_length * most_parts);
    for_each_row<0>(area, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
      for (int64_t first = 0; first < line.outputs; first += block) {
        scan.run_block(from, to + first, line.start + first, smaller(block, line.outputs - first));
      }
    });
  }

 private:
  POOL_INLINE explicit Scan(const Area& area)
      : reduction_(area),
        divisor_(reduction_.divisor(area.divisor)),
        inputs_(area.line.inputs),
        kernel_(area.line.kernel),
        readable_(area.readable) {}

  // Codes count from `start`, where the block's first window does.
  POOL_INLINE void run_block(int64_t from, int64_t to, int64_t start, int64_t outputs) const {
    State suffixes[part_size];
    State later_parts[most_parts];
    const int64_t count = (outputs + lanes - 1) / lanes * lanes;
    const int64_t parts = (count + part_length - 1) / part_length;
    const int64_t far = start + kernel_ - 1;
    later_parts[parts - 1] = fold(from, start, start + count, far);
    for (int64_t part = parts - 1; part > 0; --part) {
      const int64_t end = start + smaller((part + 1) * part_length, count);
      later_parts[part - 1] =
          Reduction::merge(fold(from, start, start + part * part_length, end), later_parts[part]);
    }
    State earlier_prefixes = reduction_.start;
    for (int64_t part = 0; part < parts; ++part) {
      const int64_t first = part * part_length;
      const int64_t size = smaller(part_length, count - first) / lanes;
      Running<true> suffix(reduction_.start, Reduction::merge(later_parts[part], earlier_prefixes));
      for (int64_t number = size - 1; number >= 0; --number) {
        suffix.add(read(from, start, start + first + number * lanes));
        suffixes[number] = suffix.total;
      }
      Running<false> prefix(reduction_.start, reduction_.start);
      for (int64_t number = 0; number < size; ++number) {
        const int64_t output = first + number * lanes;
        prefix.add(read(from, start, far + output));
        write(Reduction::merge(suffixes[number], prefix.total), output, to, outputs);
      }
      if (part + 1 == parts) break;
      const auto is_last = hn::Not(hn::FirstN(typename Reduction::Tag(), lanes - 1));
      earlier_prefixes = Reduction::merge(
          earlier_prefixes, Reduction::merge_lanes(reduction_.keep_lanes(prefix.total, is_last)));
    }
  }

  // The same in every lane.
  POOL_INLINE State fold(int64_t from, int64_t start, int64_t begin, int64_t end) const {
    begin = larger(begin, 0);
    end = smaller(end, inputs_);
    if (end <= begin) return reduction_.start;
    return Reduction::merge_lanes(
        fold_span(reduction_, from + begin, end - begin, begin - start, readable_));
  }

  POOL_INLINE State read(int64_t from, int64_t start, int64_t position) const {
    if (position < 0 || position + lanes > inputs_) return read_clipped(from, start, position);
    return Reduction::take(reduction_.start,
                           read_along(reduction_, from + position, position - start, Whole()));
  }

  [[gnu::noinline]] State read_clipped(int64_t from, int64_t start, int64_t position) const {
    const int64_t begin = larger(position, 0);
    const int64_t count = smaller(position + lanes, inputs_) - begin;
    if (count <= 0) return reduction_.start;
    State real[1] = {reduction_.start};
    take_spans(reduction_, real, {0}, from + begin, count, begin - start, readable_);
    return Reduction::shuffled(
        reduction_.start, real[0], [&](auto low, auto high) POOL_INLINE_LAMBDA {
          hn::TFromV<decltype(low)> both[2 * lanes];
          store(low, both, 0, Whole());
          store(high, both, lanes, Whole());
          return load(hn::DFromV<decltype(low)>(), both, lanes - (begin - position), Whole());
        });
  }

  POOL_INLINE void write(State state, int64_t output, int64_t to, int64_t outputs) const {
    if constexpr (Reduction::has_codes) {
      state.code = hn::Sub(state.code, hn::Iota(typename Reduction::CodeTag(), 0));
    }
    reduction_.write(reduction_.settled(Reduction::recoded(state, -output)), divisor_, to + output,
                     AtMost{outputs - output});
  }

  const Reduction reduction_;
  const typename Reduction::Divisor divisor_;
  const int64_t inputs_;
  const int64_t kernel_;
  const int64_t readable_;
};

// A loop scans only for reducers that are common as a whole.
constexpr bool is_scanned(Reducer reducer, Role role) {
  for (const Reducer& whole : reducers) {
    if (in_role(whole, role) == reducer && is_compiled(whole) && is_common(whole, isa)) return true;
  }
  return false;
}

template <Reducer R, Role Which>
struct Entry {
  static constexpr AreaFunction function() {
    if constexpr (matches_codes(R.reading) || !is_common(R, isa) || !is_scanned(R, Which))
      return nullptr;
    else
      return Scan<Reduction<R>>::run;
  }
};

}  // namespace

constinit const CompiledPass scan_pass = compile_pass<Entry>();

POOL_END_VECTOR_CODE
