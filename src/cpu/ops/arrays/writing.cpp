#include "cpu/ops/arrays/writing.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "common/element.hpp"
#include "cpu/ops/arrays/copies.hpp"
#include "cpu/ops/arrays/rescaling.hpp"
#include "cpu/ops/arrays/selecting.hpp"

namespace pool::arrays {
namespace {

using enum DataType;

// Some neighbouring results of a tile. It spoils their states.
class Strip {
 public:
  Strip(const Workspace& workspace, int64_t first, int64_t count, std::byte* to)
      : workspace_(workspace), first_(first), count_(count), to_(to) {}

  void write() {
    const Counts counts = find_counts();
    switch (statistic_) {
      case Statistic::count: store(s32, each_of(counts)); break;
      case Statistic::min:
      case Statistic::max:
      case Statistic::mode: write_keys(); break;
      case Statistic::variance:
      case Statistic::deviation: write_variances(); break;
      case Statistic::sum: write_sums(); break;
      case Statistic::median: write_means({nullptr, 2}); break;
      default: write_means(counts);
    }
    const WidthPasses& passes = passes_.of_width(traits(result_.type).bytes);
    if (result_.is_boolean) passes_.to_truth(reinterpret_cast<uint8_t*>(to_), count_);
    const int32_t least = recipe_.least_count;
    if (counts.counts != nullptr ? least > 0 : counts.all < least)
      passes.fill_absent(to_, each_of(counts), count_, least, recipe_.fill);
    if (result_.is_swapped) passes.swap_bytes(to_, count_);
    if (workspace_.request.arrays[output_mask].is_given)
      passes_.mark_absent(workspace_.staged_mask + first_, each_of(counts), count_, least);
  }

 private:
  std::byte* plane(int number, int64_t bytes) const {
    return workspace_.results.from(first_).at(number, bytes).first;
  }
  template <class T>
  T* strip(int number) const {
    return reinterpret_cast<T*>(workspace_.strips[number]);
  }

  Counts find_counts() const {
    const auto all = static_cast<int32_t>(workspace_.grid.window_elements);
    if (!workspace_.may_lack_elements) return {nullptr, all};
    const bool has_moments = recipe_.method == Method::moments;
    const DataType type = has_moments ? f64 : recipe_.count_type;
    const int number = workspace_.request.selects() ? selected_counts : recipe_.planes - 1;
    convert(passes_, type, plane(number, traits(type).bytes), s32, strip<void>(0), count_);
    return {strip<int32_t>(0), all};
  }
  const int32_t* each_of(Counts counts) const {
    if (counts.counts == nullptr) std::fill_n(strip<int32_t>(0), count_, counts.all);
    return strip<int32_t>(0);
  }

  void store(DataType type, const void* values) const {
    // The signed conversions serve numbers that are known to be neither negative nor huge.
    const bool is_natural = result_.type == u64 && !traits(type).is_float &&
                            (statistic_ == Statistic::count ||
                             (recipe_.method == Method::sums && traits(input_type_).lowest == 0));
    convert(passes_, type, values, is_natural ? s64 : result_.type, to_, count_);
    const bool may_be_nan = traits(input_type_).is_float || recipe_.widens_border;
    if (may_be_nan && traits(type).is_float && !traits(result_.type).is_float && recipe_.fill != 0)
      fill_for_nan(type, values);
  }

  // Its conversion gives 0, which would pass for data.
  void fill_for_nan(DataType type, const void* values) const {
    const int bytes = traits(result_.type).bytes;
    convert(passes_, type, values, f64, strip<void>(2), count_);
    for (int64_t at = 0; at < count_; ++at) {
      if (std::isnan(strip<double>(2)[at])) std::memcpy(to_ + at * bytes, &recipe_.fill, bytes);
    }
  }

  void write_keys() const {
    const int bytes = traits(input_type_).bytes;
    passes_.of_width(bytes).from_keys(plane(0, bytes), count_, recipe_.coding);
    store(input_type_, plane(0, bytes));
  }

  void write_variances() const {
    passes_.find_variances({plane(0, 8), workspace_.results.distance}, strip<double>(1), count_,
                           static_cast<double>(workspace_.request.ddof));
    if (statistic_ == Statistic::deviation) {
      passes_.take_roots(strip<double>(1), count_);
    } else {  // it has the square of the scale
      restore_scale(workspace_, first_, count_, strip<double>(1));
    }
    restore_scale(workspace_, first_, count_, strip<double>(1));
    store(f64, strip<double>(1));
  }

  int64_t* words(int number) const { return reinterpret_cast<int64_t*>(plane(number, 8)); }

  void write_sums() const {
    const DataType work = recipe_.summing.work;
    if (recipe_.summing.method != Method::words) return store(work, plane(0, traits(work).bytes));
    for (int64_t at = 0; at < count_; ++at)
      store_integer(result_.type, to_, at, (Integer{words(1)[at]} << 32) + words(0)[at]);
  }

  void write_means(Counts counts) const {
    const auto [method, work, real] = recipe_.summing;
    if (method == Method::words) {
      passes_.join_means(words(0), words(1), count_, counts);
      return store(input_type_ == u64 ? u64 : s64, words(0));
    }
    void* means = plane(0, traits(work).bytes);
    if (work != real)
      convert(passes_, work, std::exchange(means, strip<void>(1)), real, strip<void>(1), count_);
    real == f32 ? passes_.divide_floats(static_cast<float*>(means), count_, counts)
                : passes_.divide_doubles(static_cast<double*>(means), count_, counts);
    if (statistic_ == Statistic::rms) passes_.take_roots(static_cast<double*>(means), count_);
    restore_scale(workspace_, first_, count_, static_cast<double*>(means));
    store(real, means);
  }

  const Workspace& workspace_;
  const int64_t first_;
  const int64_t count_;
  std::byte* const to_;
  const ArrayPasses& passes_ = workspace_.passes;
  const Recipe& recipe_ = workspace_.recipe;
  const Statistic statistic_ = workspace_.request.statistic;
  const DataType input_type_ = workspace_.request.arrays[input].type;
  const Array& result_ = workspace_.request.arrays[output];
};

Strided tile_in(const Workspace& workspace, Operand operand) {
  Strided view;
  view.first = workspace.request.arrays[operand].data;
  for (int axis = 0; axis < workspace.grid.rank; ++axis) {
    view.strides[axis] = workspace.grid.storage[axis].strides[operand];
    view.first += workspace.outputs[axis].begin * view.strides[axis];
  }
  return view;
}

}  // namespace

void write_tile(Workspace& workspace) {
  const GridBox& box = workspace.outputs;
  const int rank = workspace.grid.rank;
  const int bytes = traits(workspace.request.arrays[output].type).bytes;
  const int64_t results = box.volume(0, rank);
  const auto write_run = [&](int64_t first, int64_t count, std::byte* to) {
    for (int64_t done = 0; done < count; done += strip_size)
      Strip(workspace, first + done, std::min(strip_size, count - done), to + done * bytes).write();
  };
  const auto unstage = [&](Operand operand, void* staged, int width) {
    copy_box(workspace.passes.of_width(width), tile_in(workspace, operand),
             dense_view(static_cast<std::byte*>(staged), box, rank, width), box, rank);
  };

  const Strided view = tile_in(workspace, output);
  int outer = rank;  // the axes from this one on are contiguous
  int64_t run = 1;
  for (; outer > 0 && (box.size(outer - 1) == 1 || view.strides[outer - 1] == run * bytes); --outer)
    run *= box.size(outer - 1);
  if (run < std::min<int64_t>(results, 128)) {
    write_run(0, results, workspace.staged);
    unstage(output, workspace.staged, bytes);
  } else {
    for (int64_t first = 0; first < results; first += run)
      write_run(first, run, view.first + offset_of(first / run, box, outer, view));
  }
  if (workspace.request.arrays[output_mask].is_given)
    unstage(output_mask, workspace.staged_mask, 1);
}

}  // namespace pool::arrays
