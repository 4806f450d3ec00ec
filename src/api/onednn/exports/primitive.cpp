// Every generation: primitive descriptors and primitives.
#include "api/onednn/exports/boundary.hpp"
#include "api/onednn/query.hpp"

static_assert(sizeof(API(exec_arg_t)) == sizeof(Argument));

namespace {
constexpr int max_arguments = 1024;
}

extern "C" {

c::Status API(reorder_primitive_desc_create)(c::PrimitiveDesc** primitive_desc,
                                             const c::MemoryDesc* src_desc, c::Engine* src_engine,
                                             const c::MemoryDesc* dst_desc, c::Engine* dst_engine,
                                             const c::Attributes* attr) {
  return call([&] {
    auto& result = NEED(primitive_desc);
    NEED(src_engine);
    NEED(dst_engine);
    create(result, create_reorder(generation, NEED(src_desc), NEED(dst_desc), unwrap(attr)));
  });
}

c::Status API(primitive_desc_clone)(c::PrimitiveDesc** primitive_desc,
                                    const c::PrimitiveDesc* original) {
  return call([&] { create(NEED(primitive_desc), NEED(original)); });
}

c::Status API(primitive_desc_get_attr)(const c::PrimitiveDesc* primitive_desc,
                                       const c::Attributes** attr) {
  return call([&] { lend(NEED(attr), NEED(primitive_desc).task->attributes); });
}

c::Status API(primitive_desc_query)(const c::PrimitiveDesc* primitive_desc, API(query_t) what,
                                    int index, void* result) {
  return call([&] {
    POOL_REQUIRE(result != nullptr, "result is null");
    return query(*NEED(primitive_desc).task, what, index, result) ? API(success)
                                                                  : API(unimplemented);
  });
}

const c::MemoryDesc* API(primitive_desc_query_md)(const c::PrimitiveDesc* primitive_desc,
                                                  API(query_t) what, int index) {
  if (primitive_desc == nullptr) return nullptr;
  return wrap<const c::MemoryDesc>(query_tensor(*unwrap(primitive_desc)->task, what, index));
}

int API(primitive_desc_query_s32)(const c::PrimitiveDesc* primitive_desc, API(query_t) what,
                                  int /*index*/) {
  return primitive_desc != nullptr ? query_count(*unwrap(primitive_desc)->task, what) : 0;
}

c::Status API(primitive_desc_destroy)(c::PrimitiveDesc* primitive_desc) {
  return destroy(primitive_desc);
}

c::Status API(primitive_create)(c::Primitive** primitive, const c::PrimitiveDesc* primitive_desc) {
  return call([&] { create(NEED(primitive), NEED(primitive_desc)); });
}

c::Status API(primitive_execute)(const c::Primitive* primitive, c::Stream* stream, int nargs,
                                 const API(exec_arg_t) * args) {
  return call([&] {
    POOL_REQUIRE(nargs > 0 && nargs <= max_arguments, "nargs is %d, outside 1 to %d", nargs,
                 max_arguments);
    NEED(primitive).execute(NEED(stream), {&NEED(args), static_cast<size_t>(nargs)});
  });
}

c::Status API(primitive_get_primitive_desc)(const c::Primitive* primitive,
                                            const c::PrimitiveDesc** primitive_desc) {
  return call([&] { lend(NEED(primitive_desc), NEED(primitive).desc); });
}

c::Status API(primitive_destroy)(c::Primitive* primitive) { return destroy(primitive); }

}  // extern "C"
