// A box that fits the first-level cache is a leaf: it is read whole, and reduced from its outer
// axis inwards. A larger one is cut along its outer axis, whose positions are stacked as each has
// its inner axes reduced. So nothing is read twice, and no box is ever held at its full size.
#include "cpu/ops/arrays/folding.hpp"

#include <algorithm>
#include <cstring>

#include "cpu/ops/arrays/axis.hpp"
#include "cpu/ops/arrays/reading.hpp"

namespace pool::arrays {
namespace {

class Folding {
 public:
  explicit Folding(Workspace& workspace)
      : workspace_(workspace),
        grid_(workspace.grid),
        inputs_(workspace.inputs),
        outputs_(workspace.outputs) {}

  // The box's axes before this one are left as they are.
  void reduce_from(int number, const Planes& to) {
    if (inputs_.volume(0, grid_.rank) <= workspace_.plan.leaf) return reduce_leaf(number, to);
    const GridAxis& axis = grid_.storage[number];
    const Range all = inputs_[number];
    if (axis.size == 1) return stack(number, all, to);
    const Planes& stacked = workspace_.stacks[number];
    const int64_t inner = outputs_.volume(number + 1, grid_.rank);
    const int64_t room = stacked.capacity / inner;
    if (all.end - all.begin <= room) {
      stack(number, all, stacked);
      return reduce({1, outputs_.size(number), axis.size, axis.step, inner}, stacked, to);
    }
    // One window, whose state so far is the first position of each further piece.
    for (int64_t position = all.begin, held = 0; position < all.end; held = 1) {
      const int64_t count = std::min(room - held, all.end - position);
      if (held != 0) copy(to, stacked, inner);
      stack(number, {position, position + count}, stacked.from(held * inner));
      reduce({1, 1, held + count, held + count, inner}, stacked, to);
      position += count;
    }
  }

 private:
  void stack(int number, Range positions, const Planes& to) {
    const Range all = inputs_[number];
    const int64_t inner = outputs_.volume(number + 1, grid_.rank);
    const int64_t at_once =
        std::max<int64_t>(workspace_.plan.leaf / inputs_.volume(number + 1, grid_.rank), 1);
    for (int64_t position = positions.begin; position < positions.end; position += at_once) {
      inputs_[number] = {position, std::min(position + at_once, positions.end)};
      reduce_from(number + 1, to.from((position - positions.begin) * inner));
    }
    inputs_[number] = all;
  }

  void reduce_leaf(int first, const Planes& to) {
    int left = 0;
    for (int number = first; number < grid_.rank; ++number)
      left += grid_.storage[number].size > 1 ? 1 : 0;
    const auto planes = [&] { return left == 0 ? to : workspace_.leaves[left % 2]; };
    read_states(workspace_, planes());
    int64_t rows = inputs_.volume(0, first);
    for (int number = first; left > 0; rows *= outputs_.size(number++)) {
      const GridAxis& axis = grid_.storage[number];
      if (axis.size == 1) continue;
      const Planes from = planes();
      --left;
      reduce({rows, outputs_.size(number), axis.size, axis.step,
              inputs_.volume(number + 1, grid_.rank)},
             from, planes());
    }
  }

  // Calls visit(fold, its first plane).
  template <class Visit>
  void for_each_fold(const Visit& visit) const {
    const Recipe& recipe = workspace_.recipe;
    const bool spares_counts = recipe.has_count_plane && !workspace_.may_lack_elements;
    for (int number = 0, plane = 0; number < recipe.fold_count - (spares_counts ? 1 : 0);
         ++number) {
      visit(*recipe.folds[number], plane);
      plane += recipe.folds[number]->planes;
    }
  }

  void reduce(const AxisJob& job, const Planes& from, const Planes& to) const {
    for_each_fold([&](const FoldPasses& fold, int plane) {
      reduce_axis(fold, job, from.at(plane, fold.bytes), to.at(plane, fold.bytes),
                  workspace_.spare.at(0, fold.bytes));
    });
  }

  void copy(const Planes& from, const Planes& to, int64_t count) const {
    for_each_fold([&](const FoldPasses& fold, int first) {
      for (int plane = first; plane < first + fold.planes; ++plane)
        std::memcpy(to.at(plane, fold.bytes).first, from.at(plane, fold.bytes).first,
                    count * fold.bytes);
    });
  }

  Workspace& workspace_;
  const Grid& grid_;
  GridBox& inputs_;
  const GridBox& outputs_;
};

}  // namespace

void fold_tile(Workspace& workspace) { Folding(workspace).reduce_from(0, workspace.results); }

}  // namespace pool::arrays
