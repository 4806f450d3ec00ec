#include "onednn/libraries.hpp"

namespace pool::test::onednn {
namespace {

constexpr std::array real_paths = {POOL_REAL_MKLDNN1, POOL_REAL_ONEDNN2, POOL_REAL_ONEDNN3};

const Library& load(const std::string& path, int generation) {
  static std::map<std::pair<std::string, int>, Library> loaded;
  return loaded.try_emplace({path, generation}, path, generation).first->second;
}

}  // namespace

const Library& our_library(int generation) {
  return load(generation == 3 ? POOL_LIBRARY3 : POOL_LIBRARY, generation);
}

const Library& real_library(int generation) {
  const Library& library = load(real_paths.at(generation - 1), generation);
  // A hit in its cache answers with an earlier problem's descriptors, equal but not identical.
  if (generation > 1) library.call("set_primitive_cache_capacity", 0);
  return library;
}

std::vector<int> compared_generations(int oldest) {
  std::vector<int> generations;
  for (int generation = oldest; generation <= 3; ++generation) {
    if (*real_paths.at(generation - 1) != '\0') generations.push_back(generation);
  }
  return generations;
}

}  // namespace pool::test::onednn
