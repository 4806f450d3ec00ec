// What only 3.x has: blobs, spelled tags, host scalars and its own attributes.
#include <algorithm>
#include <cstring>
#include <fstream>
#include <iterator>

#include "abi/client.hpp"
#include "support/guarded_buffer.hpp"

namespace pool::test {
namespace {

using Bytes = std::vector<uint8_t>;

class Blobs : public Client {
 protected:
  static Bytes blob_of(const Desc* desc) {
    size_t size = 0;
    EXPECT_OK(dnnl_memory_desc_get_blob(nullptr, &size, desc));
    Bytes blob(size);
    EXPECT_OK(dnnl_memory_desc_get_blob(blob.data(), &size, desc));
    return blob;
  }

  // Reads it from just before an unreadable page.
  static void expect_refused(const Bytes& blob) {
    const GuardedBuffer buffer(blob.size(), Placement::at_end);
    std::memcpy(buffer.data(), blob.data(), blob.size());
    Desc* desc = nullptr;
    EXPECT_INVALID(
        dnnl_memory_desc_create_with_blob(&desc, reinterpret_cast<uint8_t*>(buffer.data())));
    EXPECT_EQ(desc, nullptr);
  }

  static constexpr dnnl_dims_t sizes = {1, 12, 3, 4};
  static constexpr dnnl_dims_t offsets = {1, 8, 2, 1};
  Desc* view = make(dnnl_memory_desc_create_submemory,
                    tensor({2, 20, 5, 7}, dnnl_nChw8c, dnnl_bf16), sizes, offsets);
};

TEST_F(Blobs, StoredVersion1StillReads) {
  std::ifstream file(SOURCE_FOLDER "/blob-version-1.bin", std::ios::binary);
  const Bytes stored(std::istreambuf_iterator<char>(file), {});
  ASSERT_EQ(stored.size(), 616U);
  EXPECT_EQ(dnnl_memory_desc_equal(make(dnnl_memory_desc_create_with_blob, stored.data()), view),
            1);
  EXPECT_EQ(blob_of(view), stored);
}

TEST_F(Blobs, EveryKindOfDescriptorSurvives) {
  for (const Desc* desc :
       {tensor({}), tensor({2, 3}, dnnl_format_tag_any), tensor({2, DNNL_RUNTIME_DIM_VAL}, dnnl_ab),
        make(dnnl_memory_desc_create_host_scalar, dnnl_s32)}) {
    const Bytes blob = blob_of(desc);
    EXPECT_EQ(dnnl_memory_desc_equal(make(dnnl_memory_desc_create_with_blob, blob.data()), desc),
              1);
  }
}

TEST_F(Blobs, DamageToAnyByteIsFound) {
  const Bytes good = blob_of(view);
  for (size_t index = 0; index < good.size(); ++index) {
    Bytes damaged = good;
    damaged[index] ^= 1 << index % 8;
    expect_refused(damaged);
  }
}

TEST_F(Blobs, LostEndIsFound) {
  const Bytes good = blob_of(view);
  for (size_t length = 0; length < good.size(); ++length) {
    Bytes truncated(good.size());
    std::copy_n(good.begin(), length, truncated.begin());
    expect_refused(truncated);
  }
}

TEST_F(Blobs, ForeignAndNewerOnesAreNotReadToTheEnd) {
  expect_refused({4});
  expect_refused({'l', 'i', 'b', 'p', 'o', 'o', 'l', 2});
}

TEST_F(Blobs, RightChecksumDoesNotExcuseABadTensor) {
  Bytes blob = blob_of(view);
  blob[8] = 13;  // the rank
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t index = 0; index < blob.size() - 8; ++index)
    hash = (hash ^ blob[index]) * 0x100000001b3;
  std::memcpy(&blob[blob.size() - 8], &hash, 8);
  expect_refused(blob);
}

TEST_F(Blobs, SmallBufferIsLeftAlone) {
  Bytes blob(615);
  size_t size = blob.size();
  EXPECT_INVALID(dnnl_memory_desc_get_blob(blob.data(), &size, view));
  EXPECT_EQ(blob, Bytes(615));
}

using Third = Client;

TEST_F(Third, SpelledTagsAreParsedStrictly) {
  const dnnl_dims_t sizes = {2, 20, 5, 7};
  EXPECT_EQ(dnnl_memory_desc_equal(
                make(dnnl_memory_desc_create_with_string_tag, 4, sizes, dnnl_f32, "aBcd16b"),
                tensor({2, 20, 5, 7}, dnnl_nChw16c)),
            1);
  for (const char* bad :
       {"", "abc", "abcc", "abce", "aBcd8", "aBcd0b", "aBcd-8b", "aBc8bd", "aBcd8e", "ab cd",
        "abcdefghijklmn", "aBcd99999999999999999999b", "aBcd2b2b2b2b2b2b2b2b2b2b2b2b2b"}) {
    Desc* desc = nullptr;
    EXPECT_INVALID(dnnl_memory_desc_create_with_string_tag(&desc, 4, sizes, dnnl_f32, bad)) << bad;
  }
}

TEST_F(Third, SizesThatOverflowAreRefused) {
  const dnnl_dims_t sizes = {int64_t{1} << 30, int64_t{1} << 30};
  Desc* desc = nullptr;
  EXPECT_INVALID(dnnl_memory_desc_create_with_tag(&desc, 2, sizes, dnnl_f32, dnnl_ab));
  EXPECT_INVALID(
      dnnl_memory_desc_set_data_type(tensor({sizes[0], sizes[1]}, dnnl_ab, dnnl_u8), dnnl_f32));
}

TEST_F(Third, HostScalarScalesAReorder) {
  float scale = 2;
  Memory* scalar = make(dnnl_memory_create_host_scalar,
                        make(dnnl_memory_desc_create_host_scalar, dnnl_f32), &scale);
  scale = 4;
  EXPECT_OK(dnnl_memory_set_host_scalar_value(scalar, &scale));
  EXPECT_OK(
      dnnl_primitive_attr_set_scales_v2(attributes, DNNL_ARG_DST, 0, 0, nullptr, dnnl_f32, 1));
  const Desc* one = tensor({1}, dnnl_x);
  float input = 12;
  float output = 0;
  EXPECT_OK(
      execute(reorder(one, one, attributes), {{DNNL_ARG_FROM, memory(one, &input)},
                                              {DNNL_ARG_TO, memory(one, &output)},
                                              {DNNL_ARG_ATTR_SCALES | DNNL_ARG_DST, scalar}}));
  EXPECT_EQ(output, 3);
}

TEST_F(Third, TooFewScalesAreRefused) {
  EXPECT_OK(dnnl_primitive_attr_set_scales_mask(attributes, DNNL_ARG_SRC, 2));
  EXPECT_INVALID(execute(reorder(source, source, attributes),
                         {{DNNL_ARG_FROM, memory(source)},
                          {DNNL_ARG_TO, memory(source)},
                          {DNNL_ARG_ATTR_SCALES | DNNL_ARG_SRC, memory(tensor({1}, dnnl_x))}}));
}

TEST_F(Third, PoolingTakesOnlyTheAttributesThatItCanHonour) {
  const auto status_with = [&](auto set, auto... arguments) {
    Attributes* changed = make(dnnl_primitive_attr_create);
    EXPECT_OK(set(changed, arguments...));
    return try_create({source, destination, changed});
  };
  EXPECT_OK(status_with(dnnl_primitive_attr_set_deterministic, 1));
  EXPECT_OK(status_with(dnnl_primitive_attr_set_fpmath_mode, dnnl_fpmath_mode_bf16));
  EXPECT_OK(status_with(dnnl_primitive_attr_set_accumulation_mode, dnnl_accumulation_mode_relaxed));
  EXPECT_UNIMPLEMENTED(
      status_with(dnnl_primitive_attr_set_accumulation_mode, dnnl_accumulation_mode_f16));
  EXPECT_UNIMPLEMENTED(
      status_with(dnnl_primitive_attr_set_fpmath_mode_v2, dnnl_fpmath_mode_bf16, 1));
  EXPECT_UNIMPLEMENTED(
      status_with(dnnl_primitive_attr_set_rounding, DNNL_ARG_DST, dnnl_rounding_mode_stochastic));
  EXPECT_UNIMPLEMENTED(status_with(dnnl_primitive_attr_set_dropout, destination));
  EXPECT_UNIMPLEMENTED(status_with(dnnl_primitive_attr_set_scales_mask, DNNL_ARG_SRC, 0));
  EXPECT_UNIMPLEMENTED(status_with(dnnl_primitive_attr_set_zero_points_mask, DNNL_ARG_DST, 0));
}

}  // namespace
}  // namespace pool::test
