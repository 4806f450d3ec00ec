// The scales, zero points and host scalars of 3.x, through the real library and ours.
#include "onednn/libraries.hpp"

namespace pool::test::onednn {
namespace {

class Quantization : public BothLibraries {
 protected:
  template <class... Arguments>
  void compare(const char* setter, int role, int mask, const Sizes& groups, Arguments... rest) {
    const auto set = [&](const Library& library) {
      return library.call(setter, make_attributes(library, {}).get(), role, mask,
                          static_cast<int>(groups.size()), Array(groups).get(), rest...);
    };
    const Status expected = set(theirs);
    EXPECT_EQ(set(ours), expected)
        << setter << to_text(Sizes{role, mask, rest...}) << to_text(groups);
    accepted += expected == success ? 1 : 0;
  }

  int accepted = 0;
};

TEST_P(Quantization, SettersAcceptTheSame) {
  testing::internal::CaptureStdout();  // the real library reports each refusal
  for (const char* setter : {"primitive_attr_set_scales_v2", "primitive_attr_set_zero_points_v2"}) {
    for (const int role : {-1, 0, 1, 2, 3, 4, 17, 18, 33, 35, 36, 1024, 2047, 2048, 3072, 16385,
                           16386, 16401, 16417}) {
      for (const Sizes& groups :
           {Sizes{}, Sizes{2}, Sizes{1, 2}, Sizes{2, 0}, Sizes{-1, 2}, Sizes{2, 2, 2}}) {
        for (int type = 0; type <= 16 && !has_failed_enough(); ++type) {
          for (const int is_on_host : {0, 1}) {
            for (const int mask : {0, 3}) compare(setter, role, mask, groups, type, is_on_host);
          }
        }
      }
    }
  }
  const std::string output = testing::internal::GetCapturedStdout();
  EXPECT_GT(accepted, 200);
  if (HasFailure()) std::fputs(output.c_str(), stdout);
}

TEST_P(Quantization, HostScalarHasNoEngineOrHandle) {
  const auto answers = [](const Library& library) {
    float value = 2;
    const Object desc = library.create("memory_desc", "memory_desc_create_host_scalar", f32);
    const Object scalar = library.create("memory", "memory_create_host_scalar", desc.get(), &value);
    std::vector<int> found;
    for (const char* call : {"memory_get_engine", "memory_get_data_handle", "memory_map_data"}) {
      void* result = &value;
      found.push_back(library.call(call, scalar.get(), &result));
      found.push_back(result == nullptr ? 0 : result == &value ? 1 : 2);
    }
    void* handle = nullptr;
    found.push_back(library.call("memory_get_data_handle_v2", scalar.get(), &handle, 0));
    found.push_back(library.call("memory_set_data_handle", scalar.get(), &value));
    return found;
  };
  EXPECT_EQ(answers(ours), answers(theirs));
}

POOL_FOR_GENERATIONS(Quantization, compared_generations(3));

}  // namespace
}  // namespace pool::test::onednn
