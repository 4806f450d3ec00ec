// The cycles of the oneDNN generation GENERATION, which is 1, 2 or 3.
#if GENERATION == 1
#include <mkldnn.h>
#define API(name) mkldnn_##name
#define CONSTANT(name) MKLDNN_##name
#else
#include <dnnl.h>
#define API(name) dnnl_##name
#define CONSTANT(name) DNNL_##name
#endif

#include <array>
#include <initializer_list>

#include "core/resources/cycle.hpp"

#define CALL(name, ...) check(API(name)(__VA_ARGS__), #name)
#define OWNED(kind) Owned<API(kind##_t), API(kind##_destroy)>

namespace pool::test {
namespace {

void check(API(status_t) status, const char* call) {
  if (status != API(success)) throw CallFailed{call, status == API(out_of_memory)};
}

template <class Handle, auto Destroy>
struct Owned {
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (handle != nullptr) Destroy(handle);
  }
  operator Handle() const { return handle; }

  Handle handle = nullptr;
};

using Attributes = OWNED(primitive_attr);
using Operation = OWNED(primitive_desc);
using Row = std::array<float, 4>;
using Bytes = std::array<uint8_t, 4>;

const API(dims_t) two = {2};
const API(dims_t) zero = {0};

// One row of elements.
struct Shape {
  Shape(int64_t width, API(data_type_t) type) {
    const API(dims_t) sizes = {1, 1, width};
#if GENERATION == 3
    CALL(memory_desc_create_with_tag, &desc.handle, 3, sizes, type, API(ncw));
  }
  operator const_dnnl_memory_desc_t() const { return desc; }
  OWNED(memory_desc) desc;
#else
    CALL(memory_desc_init_by_tag, &desc, 3, sizes, type, API(ncw));
  }
  operator const API(memory_desc_t) * () const { return &desc; }
  API(memory_desc_t) desc;
#endif
};

struct Session {
  Session() {
    CALL(engine_create, &engine.handle, API(cpu), 0);
    CALL(stream_create, &stream.handle, engine, API(stream_default_flags));
  }

  struct Argument {
    int role;
    const Shape& shape;
    void* data;
  };

  void run(const Operation& operation, std::initializer_list<Argument> arguments) const {
    std::array<OWNED(memory), 4> memories;
    std::array<API(exec_arg_t), 4> list{};
    int count = 0;
    for (const Argument& argument : arguments) {
      CALL(memory_create, &memories[count].handle, argument.shape, engine, argument.data);
      list[count] = {argument.role, memories[count]};
      ++count;
    }
    OWNED(primitive) primitive;
    CALL(primitive_create, &primitive.handle, operation);
    CALL(primitive_execute, primitive, stream, count, list.data());
  }

  // Over pairs of elements. It goes backward if there is a hint.
  void describe(Operation& operation, API(alg_kind_t) algorithm, const Shape& source,
                const Shape& destination, API(primitive_attr_t) attributes = nullptr,
                API(primitive_desc_t) hint = nullptr) const {
#if GENERATION == 3
    if (hint != nullptr) {
      return CALL(pooling_backward_primitive_desc_create, &operation.handle, engine, algorithm,
                  source, destination, two, two, zero, zero, zero, hint, attributes);
    }
    CALL(pooling_forward_primitive_desc_create, &operation.handle, engine, API(forward_training),
         algorithm, source, destination, two, two, zero, zero, zero, attributes);
#else
    API(pooling_desc_t) desc;
    if (hint == nullptr) {
      CALL(pooling_forward_desc_init, &desc, API(forward_training), algorithm, source, destination,
           two, two, zero, zero);
      return CALL(primitive_desc_create, &operation.handle, &desc, attributes, engine, nullptr);
    }
    CALL(pooling_backward_desc_init, &desc, algorithm, source, destination, two, two, zero, zero);
    OWNED(primitive_desc_iterator) iterator;
    CALL(primitive_desc_iterator_create, &iterator.handle, &desc, attributes, engine, hint);
    operation.handle = API(primitive_desc_iterator_fetch)(iterator);
    if (operation.handle == nullptr) throw CallFailed{"primitive_desc_iterator_fetch", true};
#endif
  }

  OWNED(engine) engine;
  OWNED(stream) stream;
  Shape wide{4, API(f32)};
  Shape narrow{2, API(f32)};
};

bool trains(const Session& session) {
  Operation forward;
  Operation backward;
  Operation copy;
  session.describe(forward, API(pooling_max), session.wide, session.narrow);
  CALL(primitive_desc_clone, &copy.handle, forward);
  session.describe(backward, API(pooling_max), session.wide, session.narrow, nullptr, copy);
  const Shape taps(2, API(u8));
  OWNED(memory) library_memory;
  CALL(memory_create, &library_memory.handle, taps, session.engine, CONSTANT(MEMORY_ALLOCATE));
  void* workspace = nullptr;
  CALL(memory_get_data_handle, library_memory, &workspace);
  Row row = {1, 2, 4, 3};
  Row pooled{};
  session.run(copy, {{CONSTANT(ARG_SRC), session.wide, &row},
                     {CONSTANT(ARG_DST), session.narrow, &pooled},
                     {CONSTANT(ARG_WORKSPACE), taps, workspace}});
  session.run(backward, {{CONSTANT(ARG_DIFF_SRC), session.wide, &row},
                         {CONSTANT(ARG_DIFF_DST), session.narrow, &pooled},
                         {CONSTANT(ARG_WORKSPACE), taps, workspace}});
  return row == Row{0, 2, 4, 0};
}

bool quantizes(const Session& session) {
  float scale = 0.5;
  Attributes attributes;
  Attributes copy;
  CALL(primitive_attr_create, &attributes.handle);
#if GENERATION == 3
  CALL(primitive_attr_set_scales_mask, attributes, DNNL_ARG_SRC, 0);
  const int scale_role = DNNL_ARG_ATTR_SCALES | DNNL_ARG_SRC;
#else
  CALL(primitive_attr_set_output_scales, attributes, 1, 0, &scale);
  const int scale_role = CONSTANT(ARG_WEIGHTS);  // not read
#endif
  CALL(primitive_attr_clone, &copy.handle, attributes);
  const Shape bytes(4, API(u8));
  const Shape one(1, API(f32));
  Operation reorder;
  CALL(reorder_primitive_desc_create, &reorder.handle, session.wide, session.engine, bytes,
       session.engine, copy);
  Row row = {1, 3, 5, 600};
  Bytes result{};
  session.run(reorder, {{CONSTANT(ARG_FROM), session.wide, &row},
                        {CONSTANT(ARG_TO), bytes, &result},
                        {scale_role, one, &scale}});
  return result == Bytes{0, 2, 2, 255};
}

// MKL-DNN 1.0 has post-ops, but none on pooling.
bool applies_post_ops([[maybe_unused]] const Session& session) {
  OWNED(post_ops) post_ops;
  Attributes attributes;
  CALL(post_ops_create, &post_ops.handle);
  CALL(primitive_attr_create, &attributes.handle);
#if GENERATION == 3
  CALL(post_ops_append_eltwise, post_ops, API(eltwise_square), 0, 0);
#else
  CALL(post_ops_append_eltwise, post_ops, 1, API(eltwise_square), 0, 0);
#endif
#if GENERATION == 1
  CALL(primitive_attr_set_post_ops, attributes, post_ops);
  return API(post_ops_len)(post_ops) == 1;
#else
  CALL(post_ops_append_binary, post_ops, dnnl_binary_add, session.narrow);
  CALL(primitive_attr_set_post_ops, attributes, post_ops);
  Operation operation;
  session.describe(operation, dnnl_pooling_avg_exclude_padding, session.wide, session.narrow,
                   attributes);
  Row row = {1, 3, 2, 4};
  Row pooled{};
  session.run(operation,
              {{DNNL_ARG_SRC, session.wide, &row},
               {DNNL_ARG_DST, session.narrow, &pooled},
               {DNNL_ARG_ATTR_MULTIPLE_POST_OP(1) | DNNL_ARG_SRC_1, session.narrow, &row}});
  return pooled == Row{5, 12};
#endif
}

#if GENERATION == 3
bool copies_descriptors(const Session& session) {
  std::array<uint8_t, 2048> blob{};
  size_t size = blob.size();
  std::array<OWNED(memory_desc), 5> made;
  const dnnl_dims_t sizes = {1, 1, 4};
  const dnnl_dims_t origin = {};
  CALL(memory_desc_get_blob, blob.data(), &size, session.wide);
  CALL(memory_desc_create_with_blob, &made[0].handle, blob.data());
  CALL(memory_desc_clone, &made[1].handle, made[0]);
  CALL(memory_desc_create_submemory, &made[2].handle, made[1], sizes, origin);
  CALL(memory_desc_reshape, &made[3].handle, made[2], 3, sizes);
  CALL(memory_desc_create_with_strides, &made[4].handle, 3, sizes, dnnl_f32, nullptr);
  return dnnl_memory_desc_equal(made[3], made[4]) != 0;
}
#endif

}  // namespace

bool short_cycle() {
  const Session session;
  Operation operation;
  session.describe(operation, API(pooling_avg_include_padding), session.wide, session.narrow);
  Row row = {1, 3, 2, 4};
  Row pooled{};
  session.run(operation, {{CONSTANT(ARG_SRC), session.wide, &row},
                          {CONSTANT(ARG_DST), session.narrow, &pooled}});
  return pooled == Row{2, 3};
}

bool thorough_cycle() {
  const Session session;
#if GENERATION == 3
  if (!copies_descriptors(session)) return false;
#endif
  return trains(session) && quantizes(session) && applies_post_ops(session);
}

}  // namespace pool::test
