// Memory descriptors, made and transformed by the real library and by ours.
#include <algorithm>
#include <cctype>
#include <numeric>

#include "onednn/answers.hpp"
#include "onednn/libraries.hpp"

namespace pool::test::onednn {
namespace {

Sizes random_sizes(Choices& choices, int64_t rank) {
  Sizes sizes(rank);
  for (int64_t& size : sizes)
    size = rank > 6 ? choices.between(1, 3) : choices.pick({1, 2, 3, 8, 16, 17});
  return sizes;
}

int64_t rank_of_tag(const std::string& tag) {
  int highest = 'a';
  for (const char letter : tag) highest = std::max(highest, std::tolower(letter));
  return highest - 'a' + 1;
}

// The same elements under other sizes: neighbours joined, one split, or a 1 inserted.
Sizes regrouped(Choices& choices, Sizes sizes) {
  const auto axis = sizes.begin() + choices.between(0, std::ssize(sizes) - 2);
  const int64_t change = choices.between(0, 3);
  if (change == 0) {
    axis[0] *= axis[1];
    sizes.erase(axis + 1);
  } else if (change == 1 && *axis % 2 == 0) {
    *axis /= 2;
    sizes.insert(axis, 2);
  } else if (change == 2) {
    *axis += 1;  // now the counts differ
  } else {
    sizes.insert(axis, 1);
  }
  return sizes;
}

class Descriptors : public BothLibraries {
 protected:
  int accepted = 0;
  int refused = 0;

  template <class Make>
  void compare(const Make& make) {
    const Object their = make(theirs);
    EXPECT_EQ(describe_tensor(ours, make(ours)), describe_tensor(theirs, their));
    ++(their ? accepted : refused);
  }

  template <class Body>
  void for_tensors(uint64_t count, const Body& body) {
    for (uint64_t seed = 0; seed < count && !has_failed_enough(); ++seed) {
      Choices choices(seed);
      const TensorSpec spec = random_tensor(choices, random_sizes(choices, choices.between(3, 5)),
                                            random_type(choices, generation));
      SCOPED_TRACE("seed " + std::to_string(seed) + ": " + to_text(spec));
      body(choices, spec);
    }
  }
};

TEST_P(Descriptors, EveryTagHasTheSameNumberAndLayout) {
  Choices choices(1);
  for (const auto& entry : theirs.tags()) {
    const std::string& name = entry.first;
    const int tag = entry.second;
    SCOPED_TRACE(name);
    EXPECT_EQ(ours.call<const char*>("fmt_tag2str", tag), name);
    for (const int extra_rank : {0, 0, 0, 1}) {
      const Sizes sizes =
          random_sizes(choices, std::min<int64_t>(rank_of_tag(name) + extra_rank, 12));
      compare([&](const Library& library) { return library.descriptor(sizes, bf16, tag); });
    }
    if (has_failed_enough()) return;
  }
  EXPECT_EQ(ours.tags().size(), theirs.tags().size());
  EXPECT_GT(accepted, 350);
}

TEST_P(Descriptors, BadRanksSizesTypesAndTagsGetTheSameStatus) {
  const int nchw = theirs.tags().at("abcd");
  for (const Sizes& sizes : {Sizes{2, 3, 4, 5}, Sizes{2, 0, 4, 5}, Sizes{2, -1, 4, 5}, Sizes(13, 1),
                             Sizes{2, 3}, Sizes{}}) {
    for (const int type : {0, 3, 6, 99}) {
      for (const int tag : {1, nchw, 30000}) {
        SCOPED_TRACE(to_text(sizes) + to_text(Sizes{type, tag}));
        compare([&](const Library& library) {
          return library.descriptor(sizes, static_cast<Type>(type), tag);
        });
      }
    }
  }
  EXPECT_GT(refused, 40);
}

TEST_P(Descriptors, StridesGiveTheSameAnswer) {
  for_tensors(1000, [&](Choices& choices, TensorSpec spec) {
    spec.strides = strides_with_gaps(choices, spec.sizes);
    // MKL-DNN 1.0 lets elements overlap, and then reports too small a size.
    if (generation > 1 && choices.one_in(2)) {
      spec.strides[choices.between(0, 2)] = choices.pick<int64_t>({0, spec.strides.back()});
    }
    SCOPED_TRACE(to_text(spec));
    compare([&](const Library& library) { return library.descriptor(spec); });
  });
  EXPECT_GT(accepted, 400);
}

TEST_P(Descriptors, ViewsAreCutAlike) {
  for_tensors(1500, [&](Choices& choices, const TensorSpec& spec) {
    Sizes sizes = spec.sizes;
    Sizes corner(sizes.size());
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
      if (!choices.one_in(3)) continue;
      corner[axis] = choices.pick({0, 0, 1, 8, -1});
      sizes[axis] = choices.pick<int64_t>({1, 8, std::abs(sizes[axis] - corner[axis])});
    }
    SCOPED_TRACE(to_text(sizes) + " at " + to_text(corner));
    const auto cut = [&](const Library& library) {
      return library.view(library.descriptor(spec), sizes, corner);
    };
    // MKL-DNN 1.0 cannot cut a tensor whose last block is partly padding; we can.
    if (generation > 1 || cut(theirs).status != unimplemented) compare(cut);
  });
  EXPECT_GT(accepted, 300);
  EXPECT_GT(refused, 300);
}

TEST_P(Descriptors, EqualityAgrees) {
  for_tensors(1500, [&](Choices& choices, const TensorSpec& spec) {
    const TensorSpec other = random_tensor(choices, spec.sizes, choices.one_in(9) ? s8 : spec.type);
    const auto are_equal = [&](const Library& library) {
      return library.call<int>("memory_desc_equal", library.descriptor(spec).get(),
                               library.descriptor(other).get());
    };
    EXPECT_EQ(are_equal(ours), are_equal(theirs)) << to_text(other);
    accepted += are_equal(theirs);
  });
  EXPECT_GT(accepted, 100);
}

POOL_FOR_GENERATIONS(Descriptors, compared_generations());

// MKL-DNN 1.0 has neither call.
class Reshaping : public Descriptors {};

TEST_P(Reshaping, GivesTheSameLayouts) {
  for_tensors(1500, [&](Choices& choices, const TensorSpec& spec) {
    const Sizes sizes = regrouped(choices, spec.sizes);
    SCOPED_TRACE("to " + to_text(sizes));
    compare([&](const Library& library) {
      return library.make_descriptor("reshape", "reshape", library.descriptor(spec).get(),
                                     static_cast<int>(sizes.size()), Array(sizes).get());
    });
  });
  EXPECT_GT(accepted, 300);
  EXPECT_GT(refused, 300);
}

TEST_P(Reshaping, PermutesAlike) {
  for_tensors(500, [&](Choices& choices, const TensorSpec& spec) {
    std::vector<int> permutation(spec.sizes.size());
    std::iota(permutation.begin(), permutation.end(), 0);
    Random(choices.between(0, 200)).shuffle(permutation);
    if (choices.one_in(5)) permutation[0] = choices.pick({-1, permutation[1], 5});
    compare([&](const Library& library) {
      return library.make_descriptor("permute_axes", "permute_axes", library.descriptor(spec).get(),
                                     permutation.data());
    });
  });
  EXPECT_GT(accepted, 300);
  EXPECT_GT(refused, 50);
}

POOL_FOR_GENERATIONS(Reshaping, compared_generations(2));

}  // namespace
}  // namespace pool::test::onednn
