// A small client of the generation that GENERATION names.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <memory>
#include <vector>

#if GENERATION == 1
#include <mkldnn_debug.h>
#define API(name) mkldnn_##name
#define CONSTANT(name) MKLDNN_##name
#else
#include <dnnl_debug.h>
#if GENERATION == 3
#include <dnnl_threadpool.h>
#endif
#define API(name) dnnl_##name
#define CONSTANT(name) DNNL_##name
#endif

#define EXPECT_OK(call) EXPECT_EQ(call, API(success))
#define EXPECT_INVALID(call) EXPECT_EQ(call, API(invalid_arguments))
#define EXPECT_UNIMPLEMENTED(call) EXPECT_EQ(call, API(unimplemented))

namespace pool::test {

using Status = API(status_t);
using Sizes = std::vector<int64_t>;
using Engine = API(engine);
using Stream = API(stream);
using Memory = API(memory);
using Attributes = API(primitive_attr);
using PostOps = API(post_ops);
using PrimitiveDesc = API(primitive_desc);
using Primitive = API(primitive);

inline void destroy(Engine* handle) { EXPECT_OK(API(engine_destroy)(handle)); }
inline void destroy(Stream* handle) { EXPECT_OK(API(stream_destroy)(handle)); }
inline void destroy(Memory* handle) { EXPECT_OK(API(memory_destroy)(handle)); }
inline void destroy(Attributes* handle) { EXPECT_OK(API(primitive_attr_destroy)(handle)); }
inline void destroy(PostOps* handle) { EXPECT_OK(API(post_ops_destroy)(handle)); }
inline void destroy(PrimitiveDesc* handle) { EXPECT_OK(API(primitive_desc_destroy)(handle)); }
inline void destroy(Primitive* handle) { EXPECT_OK(API(primitive_destroy)(handle)); }
#if GENERATION == 3
using Desc = dnnl_memory_desc;
inline void destroy(Desc* handle) { EXPECT_OK(dnnl_memory_desc_destroy(handle)); }
#else
using Desc = API(memory_desc_t);
using Iterator = API(primitive_desc_iterator);
inline void destroy(Desc* desc) { delete desc; }
inline void destroy(Iterator* handle) { EXPECT_OK(API(primitive_desc_iterator_destroy)(handle)); }
#endif

inline constexpr API(dims_t) zeros = {};
inline constexpr API(dims_t) twos = {2, 2, 2};

// Pooling with a window and stride of 2, unless changed.
struct Pooling {
  const Desc* source;
  const Desc* destination;
  const Attributes* attributes = nullptr;
  API(prop_kind_t) pass = API(forward_training);
  API(alg_kind_t) algorithm = API(pooling_max);
  const int64_t* kernel = twos;
  const int64_t* strides = twos;
  const int64_t* padding = zeros;
};

// Whatever its helpers create lasts until the test ends.
class Client : public testing::Test {
 protected:
  template <class Object>
  Object* keep(Object* object) {
    owned_.emplace_back(object, [](Object* handle) { destroy(handle); });
    return object;
  }

  template <class Object, class... Parameters, class... Arguments>
  Object* make(Status (*create)(Object**, Parameters...), Arguments... arguments) {
    Object* object = nullptr;
    EXPECT_OK(create(&object, arguments...));
    return keep(object);
  }

  // Fills or creates a descriptor, as the generation does.
  template <class... Parameters, class... Arguments>
  Desc* make(Status (*initialize)(Desc*, Parameters...), Arguments... arguments) {
    Desc* desc = nullptr;
#if GENERATION < 3
    desc = keep(new Desc);
#endif
    EXPECT_OK(initialize(desc, arguments...));
    return desc;
  }

  Desc* tensor(const Sizes& sizes, API(format_tag_t) tag = API(nchw),
               API(data_type_t) type = API(f32)) {
#if GENERATION == 3
    return make(dnnl_memory_desc_create_with_tag, sizes.size(), sizes.data(), type, tag);
#else
    return make(API(memory_desc_init_by_tag), sizes.size(), sizes.data(), type, tag);
#endif
  }

  Memory* memory(const Desc* desc, void* data = CONSTANT(MEMORY_ALLOCATE)) {
    return make(API(memory_create), desc, engine, data);
  }

  // Leaves the result in `created`.
  Status try_create(const Pooling& pooling) {
    created = nullptr;
#if GENERATION == 3
    const Status status = dnnl_pooling_forward_primitive_desc_create(
        &created, engine, pooling.pass, pooling.algorithm, pooling.source, pooling.destination,
        pooling.strides, pooling.kernel, zeros, pooling.padding, pooling.padding,
        pooling.attributes);
#else
    API(pooling_desc_t) desc;
    Status status = API(pooling_forward_desc_init)(
        &desc, pooling.pass, pooling.algorithm, pooling.source, pooling.destination,
        pooling.strides, pooling.kernel, pooling.padding, pooling.padding);
    if (status == API(success))
      status = API(primitive_desc_create)(&created, &desc, pooling.attributes, engine, nullptr);
#endif
    keep(created);
    return status;
  }

  PrimitiveDesc* create(const Pooling& pooling) {
    EXPECT_OK(try_create(pooling));
    return created;
  }

  PrimitiveDesc* reorder(const Desc* from, const Desc* to, const Attributes* attributes = nullptr) {
    return make(API(reorder_primitive_desc_create), from, engine, to, engine, attributes);
  }

  Status execute(const PrimitiveDesc* desc, const std::vector<API(exec_arg_t)>& arguments) {
    return API(primitive_execute)(make(API(primitive_create), desc), stream, arguments.size(),
                                  arguments.data());
  }

 private:
  std::vector<std::shared_ptr<void>> owned_;

 protected:
  Engine* engine = make(API(engine_create), API(cpu), 0);
  Stream* stream = make(API(stream_create), engine, API(stream_default_flags));
  Attributes* attributes = make(API(primitive_attr_create));
  PostOps* post_ops = make(API(post_ops_create));
  Desc* source = tensor({1, 2, 4, 4});
  Desc* destination = tensor({1, 2, 2, 2});
  PrimitiveDesc* created = nullptr;
};

inline Status append_linear(PostOps* post_ops, float alpha, float beta) {
#if GENERATION == 3
  return dnnl_post_ops_append_eltwise(post_ops, dnnl_eltwise_linear, alpha, beta);
#else
  return API(post_ops_append_eltwise)(post_ops, 1, API(eltwise_linear), alpha, beta);
#endif
}

inline Status append_sum(PostOps* post_ops, float scale) {
#if GENERATION == 3
  return dnnl_post_ops_append_sum(post_ops, scale, 0, dnnl_data_type_undef);
#else
  return API(post_ops_append_sum)(post_ops, scale);
#endif
}

}  // namespace pool::test
