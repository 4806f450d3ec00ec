// Every generation: attributes and chains of post-ops.
#include "api/onednn/exports/boundary.hpp"

extern "C" {

c::Status API(primitive_attr_create)(c::Attributes** attr) {
  return call([&] {
    Attributes attributes;
    attributes.modes.fpmath = default_fpmath_mode();
    create(NEED(attr), std::move(attributes));
  });
}

c::Status API(primitive_attr_clone)(c::Attributes** attr, const c::Attributes* original) {
  return call([&] { create(NEED(attr), NEED(original)); });
}

c::Status API(primitive_attr_destroy)(c::Attributes* attr) { return destroy(attr); }

c::Status API(primitive_attr_get_scratchpad_mode)(const c::Attributes* attr,
                                                  API(scratchpad_mode_t) * mode) {
  return call([&] { store_if_asked(&NEED(mode), NEED(attr).modes.scratchpad); });
}

c::Status API(primitive_attr_set_scratchpad_mode)(c::Attributes* attr,
                                                  API(scratchpad_mode_t) mode) {
  return call([&] {
    POOL_REQUIRE(mode <= API(scratchpad_mode_user), "%u is not a scratchpad mode", mode);
    NEED(attr).modes.scratchpad = mode;
  });
}

c::Status API(primitive_attr_get_post_ops)(const c::Attributes* attr, const c::PostOps** post_ops) {
  return call([&] { lend(NEED(post_ops), NEED(attr).post_ops); });
}

c::Status API(primitive_attr_set_post_ops)(c::Attributes* attr, const c::PostOps* post_ops) {
  return call([&] { NEED(attr).post_ops = NEED(post_ops); });
}

c::Status API(post_ops_create)(c::PostOps** post_ops) {
  return call([&] { create(NEED(post_ops)); });
}

c::Status API(post_ops_destroy)(c::PostOps* post_ops) { return destroy(post_ops); }

int API(post_ops_len)(const c::PostOps* post_ops) {
  return post_ops != nullptr ? static_cast<int>(unwrap(post_ops)->entries.size()) : -1;
}

API(primitive_kind_t) API(post_ops_get_kind)(const c::PostOps* post_ops, int index) {
  if (index < 0 || index >= API(post_ops_len)(post_ops)) return API(undefined_primitive);
  return c::post_op_kinds[static_cast<int>(unwrap(post_ops)->entries[index].kind)];
}

}  // extern "C"
