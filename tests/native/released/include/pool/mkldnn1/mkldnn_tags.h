/* The format tags of MKL-DNN 1.0. A tag spells its layout: the axes a, b, c and so on from
 * outermost to innermost, then any inner blocks. In aBcd8b, axis b is cut into blocks of 8,
 * which lie innermost. */
#ifndef POOL_MKLDNN1_MKLDNN_TAGS_H
#define POOL_MKLDNN1_MKLDNN_TAGS_H

#include "../abi_enum.h"

/* clang-format off */
/* Every layout, in the order of its value, from 2. */
#define POOL_MKLDNN1_LAYOUTS(X) \
  X(a) X(ab) X(abc) X(abcd) X(abcde) X(abcdef) X(abdec) X(acb) X(acbde) X(acdb) X(acdeb) X(ba) \
  X(bac) X(bacd) X(bca) X(bcda) X(bcdea) X(cba) X(cdba) X(cdeba) X(decab) X(Abc16a) X(ABc16a16b) \
  X(aBc16b) X(ABc16b16a) X(Abc4a) X(aBc4b) X(ABc4b16a4b) X(ABc4b4a) X(ABc8a16b2a) X(ABc8a8b) \
  X(aBc8b) X(ABc8b16a2b) X(BAc8a16b2a) X(ABc8b8a) X(Abcd16a) X(ABcd16a16b) X(ABcd32a32b) \
  X(aBcd16b) X(ABcd16b16a) X(aBCd16b16c) X(aBCd16c16b) X(Abcd4a) X(aBcd4b) X(ABcd4b16a4b) \
  X(ABcd4b4a) X(aBCd4c16b4c) X(aBCd4c4b) X(ABcd8a16b2a) X(ABcd8a8b) X(aBcd8b) X(ABcd8b16a2b) \
  X(aBCd8b16c2b) X(BAcd8a16b2a) X(ABcd8b8a) X(aBCd8b8c) X(aBCd8c16b2c) X(ABcde8a16b2a) \
  X(aCBd8b16c2b) X(aBCd8c8b) X(Abcde16a) X(ABcde16a16b) X(BAcde8a16b2a) X(aBcde16b) \
  X(ABcde16b16a) X(aBCde16b16c) X(aBCde16c16b) X(aBCde2c8b4c) X(Abcde4a) X(aBcde4b) X(ABcde4b4a) \
  X(aBCde4b4c) X(aBCde4c16b4c) X(aBCde4c4b) X(Abcde8a) X(ABcde8a8b) X(BAcde16b16a) X(aBcde8b) \
  X(ABcde8b16a2b) X(aBCde8b16c2b) X(aCBde8b16c2b) X(ABcde8b8a) X(aBCde8b8c) X(ABcd4a8b8a4b) \
  X(ABcd2a8b8a2b) X(aBCde4b8c8b4c) X(aBCde2b8c8b2c) X(aBCde8c16b2c) X(aBCde8c8b) X(aBcdef16b) \
  X(aBCdef16b16c) X(aBCdef16c16b) X(aBcdef4b) X(aBCdef4c4b) X(aBCdef8b8c) X(aBCdef8c16b2c) \
  X(aBCdef8b16c2b) X(aCBdef8b16c2b) X(aBCdef8c8b) X(aBdc16b) X(aBdc4b) X(aBdc8b) X(aBdec16b) \
  X(aBdec32b) X(aBdec4b) X(aBdec8b) X(aBdefc16b) X(aCBdef16c16b) X(aBdefc4b) X(aBdefc8b) \
  X(Abcdef16a) X(Acb16a) X(Acb4a) X(Acb8a) X(aCBd16b16c) X(aCBd16c16b) X(aCBde16b16c) \
  X(aCBde16c16b) X(Acdb16a) X(Acdb32a) X(Acdb4a) X(Acdb8a) X(Acdeb16a) X(Acdeb4a) X(Acdeb8a) \
  X(BAc16a16b) X(BAc16b16a) X(BAcd16a16b) X(BAcd16b16a)

#define POOL_MKLDNN1_TAG(layout) mkldnn_##layout,
typedef POOL_ABI_ENUM {
  mkldnn_format_tag_undef,
  mkldnn_format_tag_any, /* the primitive chooses */
  POOL_MKLDNN1_LAYOUTS(POOL_MKLDNN1_TAG)
  mkldnn_format_tag_last,

  /* The same layouts, with axes named by their meaning. */
  mkldnn_x = mkldnn_a, mkldnn_nc = mkldnn_ab, mkldnn_cn = mkldnn_ba, mkldnn_ncw = mkldnn_abc,
  mkldnn_nwc = mkldnn_acb, mkldnn_nchw = mkldnn_abcd, mkldnn_nhwc = mkldnn_acdb,
  mkldnn_chwn = mkldnn_bcda, mkldnn_ncdhw = mkldnn_abcde, mkldnn_ndhwc = mkldnn_acdeb,
  mkldnn_ntc = mkldnn_bac, mkldnn_nCdhw16c = mkldnn_aBcde16b, mkldnn_nCdhw4c = mkldnn_aBcde4b,
  mkldnn_nCdhw8c = mkldnn_aBcde8b, mkldnn_nChw16c = mkldnn_aBcd16b, mkldnn_nChw4c = mkldnn_aBcd4b,
  mkldnn_nChw8c = mkldnn_aBcd8b, mkldnn_nCw16c = mkldnn_aBc16b, mkldnn_nCw4c = mkldnn_aBc4b,
  mkldnn_nCw8c = mkldnn_aBc8b, mkldnn_NCw16n16c = mkldnn_ABc16a16b,
  mkldnn_NCdhw16n16c = mkldnn_ABcde16a16b, mkldnn_NChw16n16c = mkldnn_ABcd16a16b,
  mkldnn_NChw32n32c = mkldnn_ABcd32a32b
} mkldnn_format_tag_t;
#undef POOL_MKLDNN1_TAG
/* clang-format on */

#endif
