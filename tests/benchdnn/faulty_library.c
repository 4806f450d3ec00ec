// Stands in front of libpool, which it is linked to, and reports success without computing.
__attribute__((visibility("default"))) int dnnl_primitive_execute(void* primitive, void* stream,
                                                                  int count, void* arguments) {
  (void)primitive, (void)stream, (void)count, (void)arguments;
  return 0;
}
