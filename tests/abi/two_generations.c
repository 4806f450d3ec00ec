/* Our headers for 2.x and 1.0 share one strict C99 file, and each call reads its own tag numbers.
 */
#include <mkldnn.h>
#include <oneapi/dnnl/dnnl.h>
#include <string.h>

int main(void) {
  const dnnl_dims_t sizes = {2, 3, 4, 5};
  dnnl_memory_desc_t newer;
  mkldnn_memory_desc_t older;
  if (dnnl_memory_desc_init_by_tag(&newer, 4, sizes, dnnl_f32, dnnl_nChw8c) != dnnl_success)
    return 1;
  if (mkldnn_memory_desc_init_by_tag(&older, 4, sizes, mkldnn_f32, mkldnn_nChw8c) != mkldnn_success)
    return 2;
  if (dnnl_memory_desc_get_size(&newer) != sizeof(float) * 2 * 8 * 4 * 5) return 3;
  if (memcmp(newer.format_desc.blocking.strides, older.format_desc.blocking.strides,
             sizeof(sizes)) != 0)
    return 4;
  return dnnl_version()->major == 2 && mkldnn_version()->major == 1 ? 0 : 5;
}
