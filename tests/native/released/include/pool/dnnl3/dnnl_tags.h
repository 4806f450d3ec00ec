/* The format tags of oneDNN 3.x. A tag spells its layout: the axes a, b, c and so on from
 * outermost to innermost, then any inner blocks. In aBcd8b, axis b is cut into blocks of 8,
 * which lie innermost. */
#ifndef POOL_DNNL3_DNNL_TAGS_H
#define POOL_DNNL3_DNNL_TAGS_H

#include "../abi_enum.h"

/* clang-format off */
/* Every layout, in the order of its value, from 2. */
#define POOL_DNNL3_LAYOUTS(X) \
  X(a) X(ab) X(abc) X(abcd) X(abcde) X(abcdef) X(abcdefg) X(abcdefgh) X(abcdefghi) X(abcdefghij) \
  X(abcdefghijk) X(abcdefghijkl) X(ba) X(acb) X(bac) X(bca) X(cab) X(cba) X(abdc) X(acbd) X(acdb) \
  X(adbc) X(adcb) X(bacd) X(bcda) X(cdab) X(cdba) X(dcab) X(abced) X(abdec) X(acbde) X(acdeb) \
  X(adecb) X(bacde) X(bcdea) X(cdeab) X(cdeba) X(decab) X(abcdfe) X(abdefc) X(abdfce) X(acbdef) \
  X(adefcb) X(defcab) X(abcdegf) X(abcdefhg) X(abcdefgih) X(abcdefghji) X(abcdefghikj) \
  X(abcdefghijlk) X(Abc16a) X(ABc16a16b) X(ABc32a32b) X(ABc4a4b) X(aBc16b) X(ABc16b16a) X(Abc4a) \
  X(aBc32b) X(aBc4b) X(ABc4b16a4b) X(ABc2b8a4b) X(ABc16b16a4b) X(ABc16b16a2b) X(ABc4b4a) \
  X(ABc8a16b2a) X(ABc8a8b) X(ABc8a4b) X(aBc8b) X(ABc8b16a2b) X(BAc8a16b2a) X(ABc8b8a) X(Abcd16a) \
  X(Abcd8a) X(ABcd16a16b) X(Abcd32a) X(ABcd32a32b) X(aBcd16b) X(ABcd16b16a) X(aBCd16b16c) \
  X(aBCd16c16b) X(Abcd4a) X(aBcd32b) X(aBcd4b) X(ABcd4b16a4b) X(ABcd16b16a4b) X(ABcd16b16a2b) \
  X(ABcd4b4a) X(ABcd4a4b) X(aBCd2c4b2c) X(aBCd4b8c2b) X(aBCd4c16b4c) X(aBCd2c8b4c) \
  X(aBCd16c16b4c) X(aBCd16c16b2c) X(aBCd4c4b) X(aBCd4b4c) X(ABcd8a16b2a) X(ABcd2b8a4b) \
  X(ABcd8a8b) X(ABcd8a4b) X(aBcd8b) X(aBCd4c8b2c) X(ABcd8b16a2b) X(aBCd8b16c2b) X(BAcd8a16b2a) \
  X(ABcd8b8a) X(aBCd8b8c) X(aBCd8b4c) X(aBCd8c16b2c) X(ABcde8a16b2a) X(aCBd8b16c2b) X(aBCd8c8b) \
  X(Abcde16a) X(Abcde32a) X(ABcde16a16b) X(BAcde8a16b2a) X(aBCd2b4c2b) X(ABcde4b16a4b) \
  X(ABcde2b8a4b) X(aBcde16b) X(ABcde16b16a) X(aBCde16b16c) X(aBCde16c16b) X(aBCde2c8b4c) \
  X(Abcde4a) X(aBcde32b) X(aBcde4b) X(ABcde4b4a) X(ABcde4a4b) X(aBCde4b4c) X(aBCde2c4b2c) \
  X(aBCde4b8c2b) X(aBCde4c16b4c) X(aBCde16c16b4c) X(aBCde16c16b2c) X(aBCde4c4b) X(Abcde8a) \
  X(ABcde8a8b) X(ABcde8a4b) X(BAcde16b16a) X(aBcde8b) X(ABcde8b16a2b) X(aBCde8b16c2b) \
  X(aBCde4c8b2c) X(aCBde8b16c2b) X(ABcde8b8a) X(ABcde32a32b) X(aBCde8b8c) X(aBCde8b4c) \
  X(ABc4a8b8a4b) X(ABcd4a8b8a4b) X(ABcde4a8b8a4b) X(BAc4b8a8b4a) X(BAcd4b8a8b4a) X(BAcde4b8a8b4a) \
  X(ABcd2a8b8a2b) X(aBCd4b8c8b4c) X(aBCde4b8c8b4c) X(aBCde2b8c8b2c) X(aBCde8c16b2c) X(aBCde8c8b) \
  X(aBCde2b4c2b) X(aBcdef16b) X(aBCdef16b16c) X(aBCdef16c16b) X(aBCdef4c16b4c) X(aBCdef2c8b4c) \
  X(aBCdef4c8b2c) X(aBCdef2b4c2b) X(aBcdef4b) X(aBCdef4c4b) X(aBCdef4b4c) X(aBCdef2c4b2c) \
  X(aBCdef4b8c2b) X(aBCdef8b8c) X(aBCdef8b4c) X(aBCdef8c16b2c) X(aBCdef4b8c8b4c) X(aBCdef8b16c2b) \
  X(aCBdef8b16c2b) X(aBCdef8c8b) X(aBdc16b) X(aBdC16b2c) X(aBdC16b4c) X(aBdc4b) X(aBdc8b) \
  X(aBdec16b) X(aBdeC16b2c) X(aBdeC16b4c) X(aBdec32b) X(aBdec4b) X(aBdec8b) X(aBdefc16b) \
  X(aBdefC16b2c) X(aCBdef16c16b) X(aBdefc4b) X(aBdefc8b) X(Abcdef16a) X(Abcdef32a) X(aBedc16b) \
  X(Acb16a) X(AcB16a2b) X(AcB16a4b) X(Acb4a) X(Acb8a) X(aCBd16b16c) X(aCBd16c16b) X(aCBde16b16c) \
  X(aCBde16c16b) X(Acdb16a) X(AcdB16a2b) X(AcdB16a4b) X(Acdb32a) X(Acdb4a) X(Acdb8a) X(Acdeb16a) \
  X(AcdeB16a2b) X(Acdeb4a) X(Acdeb8a) X(Adcb16a) X(BAc16a16b) X(BAc16b16a) X(BAcd16a16b) \
  X(BAcd16b16a) X(aCBd4c8b8c4b) X(aCBde4c8b8c4b) X(aCBdef4c8b8c4b) X(BAcde16a16b) X(aCBdef16b16c) \
  X(ABc16b32a) X(ABc16b64a) X(ABc4b32a4b) X(ABc4b64a4b) X(ABc8b32a2b) X(ABc8b64a2b) X(AB16b16a) \
  X(AB16b32a) X(AB16b64a) X(AB8b16a2b) X(AB8b32a2b) X(AB8b64a2b) X(AB4b16a4b) X(AB4b32a4b) \
  X(AB4b64a4b) X(AB16b16a4b) X(ABcd16b32a) X(ABcd16b64a) X(ABcd4b32a4b) X(ABcd4b64a4b) \
  X(ABcd8b32a2b) X(ABcd8b64a2b) X(ABcde4b32a4b) X(ABcde4b64a4b) X(ABcde16b16a4b) X(ABcde16b16a2b) \
  X(ABcde16b32a) X(ABcde16b64a) X(ABcde8b32a2b) X(ABcde8b64a2b) X(aBCdef16c16b4c) \
  X(aBCdef16c16b2c) X(AB32a32b8a4b) X(AB8a4b) X(AB32a32b8a2b) X(AB8a2b) X(abDc32d) X(abDC32d4c) \
  X(abdEc32e) X(abdEC32e2c) X(abdEC32e4c) X(aBdefC16b4c) X(AcdeB16a4b) X(ABcd16a16b2a) \
  X(ABc16a16b2a) X(aBCd16b16c2b) X(aBCde16b16c2b) X(Acb32a) X(AcB32a2b) X(AcB32a4b) X(Acb48a) \
  X(AcB48a2b) X(AcB48a4b) X(Acb64a) X(AcB64a2b) X(AcB64a4b) X(cBa2b) X(cBa4b) X(aBdc32b) \
  X(aBdC32b2c) X(aBdC32b4c) X(aBdc48b) X(aBdC48b2c) X(aBdC48b4c) X(aBdc64b) X(aBdC64b2c) \
  X(aBdC64b4c) X(adCb2c) X(adCb4c) X(AcdB32a2b) X(AcdB32a4b) X(Acdb48a) X(AcdB48a2b) X(AcdB48a4b) \
  X(Acdb64a) X(AcdB64a2b) X(AcdB64a4b) X(cdBa2b) X(cdBa4b) X(aBdeC32b2c) X(aBdeC32b4c) \
  X(aBdec48b) X(aBdeC48b2c) X(aBdeC48b4c) X(aBdec64b) X(aBdeC64b2c) X(aBdeC64b4c) X(adeCb2c) \
  X(adeCb4c) X(Acdeb32a) X(AcdeB32a2b) X(AcdeB32a4b) X(Acdeb48a) X(AcdeB48a2b) X(AcdeB48a4b) \
  X(Acdeb64a) X(AcdeB64a2b) X(AcdeB64a4b) X(cdeBa2b) X(cdeBa4b) X(aBdefc32b) X(aBdefC32b2c) \
  X(aBdefC32b4c) X(aBdefc48b) X(aBdefC48b2c) X(aBdefC48b4c) X(aBdefc64b) X(aBdefC64b2c) \
  X(aBdefC64b4c) X(adefCb2c) X(adefCb4c) X(AB16b32a4b) X(AB16b48a4b) X(AB16b64a4b) X(AB16b16a2b) \
  X(AB16b32a2b) X(AB16b48a2b) X(AB16b64a2b) X(ABc16b32a4b) X(ABc16b48a4b) X(ABc16b64a4b) \
  X(ABc16b32a2b) X(ABc16b48a2b) X(ABc16b64a2b) X(ABcd16b32a4b) X(ABcd16b48a4b) X(ABcd16b64a4b) \
  X(ABcd16b32a2b) X(ABcd16b48a2b) X(ABcd16b64a2b) X(ABcde16b32a4b) X(ABcde16b48a4b) \
  X(ABcde16b64a4b) X(ABcde16b32a2b) X(ABcde16b48a2b) X(ABcde16b64a2b) X(ABc32a16b) X(ABcd32a16b) \
  X(ABcde32a16b) X(AB48a16b) X(AB48a32b) X(ABc40a16b) X(ABc40a32b) X(aBC48b16c) X(aBC48b32c) \
  X(ABcd40a16b) X(ABcd40a32b) X(abCd32c) X(abdCe32c) X(abdCE32c2e) X(BA16a16b2a) X(BA16a32b2a) \
  X(BA16a48b2a) X(BA16a64b2a) X(BA16a16b4a) X(BA16a32b4a) X(BA16a48b4a) X(BA16a64b4a) X(ABcd8a2b) \
  X(aBdeC16c16b2c) X(aBdeC16c16b4c) X(aBdefC16c16b2c) X(AcB16b16a2b) X(AcB16b16a4b) \
  X(AcdB16b16a2b) X(AcdB16b16a4b) X(AcdeB16b16a2b) X(aBdefC16c16b4c) X(AcdeB16b16a4b) \
  X(AcB16b32a2b) X(AcB16b32a4b) X(AcB16b48a2b) X(AcB16b48a4b) X(AcB16b64a2b) X(AcB16b64a4b) \
  X(aBdC16c16b2c) X(aBdC16c16b4c) X(aBdC16c32b2c) X(aBdC16c32b4c) X(aBdC16c48b2c) X(aBdC16c48b4c) \
  X(aBdC16c64b2c) X(aBdC16c64b4c) X(AcdB16b32a2b) X(AcdB16b32a4b) X(AcdB16b48a2b) X(AcdB16b48a4b) \
  X(AcdB16b64a2b) X(AcdB16b64a4b) X(aBdeC16c32b2c) X(aBdeC16c32b4c) X(aBdeC16c48b2c) \
  X(aBdeC16c48b4c) X(aBdeC16c64b2c) X(aBdeC16c64b4c) X(AcdeB16b32a2b) X(AcdeB16b32a4b) \
  X(AcdeB16b48a2b) X(AcdeB16b48a4b) X(AcdeB16b64a2b) X(AcdeB16b64a4b) X(aBdefC16c32b2c) \
  X(aBdefC16c32b4c) X(aBdefC16c48b2c) X(aBdefC16c48b4c) X(aBdefC16c64b2c) X(aBdefC16c64b4c) \
  X(decbA16a) X(ABc4a2b) X(ABc8a2b) X(aBCd8b2c) X(ABcde4a2b) X(ABcde8a2b) X(ABcde40a16b) \
  X(ABcde40a32b) X(aBCde8b2c) X(ABcde4a8b8a2b) X(ABcd4a8b8a2b) X(ABc4a8b8a2b) X(aBCdef4b8c8b2c) \
  X(aBCde4b8c8b2c) X(aBCd4b8c8b2c) X(BAcde4b8a8b2a) X(BAcd4b8a8b2a) X(BAc4b8a8b2a) \
  X(aCBdef4c8b8c2b) X(aCBde4c8b8c2b) X(aCBd4c8b8c2b) X(aBCdef8b2c) X(AB32a16b) X(AB32a32b) \
  X(BA4b8a8b2a) X(BA4b8a8b4a) X(aBC32b16c) X(aBC32b32c) X(aCB4c8b8c2b) X(aCB4c8b8c4b) X(ABcd4a2b) \
  X(ABc2b8a16b4a) X(ABcd2b8a16b4a) X(ABcde2b8a16b4a) X(ABc2a8b16a4b) X(ABc2a8b16a2b) \
  X(ABc2b32a8b) X(ABcd2a8b16a4b) X(ABcd2a8b16a2b) X(aCBd2c8b16c2b) X(ABcd2b32a8b) \
  X(aBCd2c8b16c2b) X(ABcde2a8b16a4b) X(ABcde2a8b16a2b) X(aCBde2c8b16c2b) X(ABcde2b32a8b) \
  X(aBC2b8c16b2c) X(aBCd2b8c16b2c) X(aBCde2b8c16b2c) X(aBCdef2b8c16b2c) X(BAcde2b8a16b4a) \
  X(BAcd2b8a16b4a) X(BAc2b8a16b4a) X(BAcde2b8a16b2a) X(BAcd2b8a16b2a) X(BAc2b8a16b2a) \
  X(aBCde2c8b16c2b) X(aBCdef2c8b16c2b) X(aCBdef2c8b16c2b) X(aBCd2b8c16b4c) X(aBCde2b8c16b4c) \
  X(BA4b8a16b2a) X(BA4b8a16b4a) X(aCB4c8b16c2b) X(aCB4c8b16c4b) X(BA16a16b) X(BA16a32b) \
  X(BA16a48b) X(BA16a64b) X(aCB16c2b) X(aCB16c4b) X(BA16b2a) X(BA16b4a) X(aBC16b16c) X(aBC16b32c) \
  X(AB16a16b) X(AB16a32b) X(ABcde16a16b2a) X(aBCdef16b16c2b) X(Acedb16a) X(aBdfec16b) \
  X(abdEC64e2c) X(abdEC64e4c) X(aCB16b16c) X(aCB16b32c) X(aCB16b48c) X(aCB16b64c) X(aCB16b16c2b) \
  X(aCB16b32c2b) X(aCB16b48c2b) X(aCB16b64c2b) X(aCB16b16c4b) X(aCB16b32c4b) X(aCB16b48c4b) \
  X(aCB16b64c4b) X(abCd4c) X(abCde4c) X(abCdef4c) X(abCde32c) X(abCdef32c) X(ABcd16a32b) \
  X(decbA8a) X(aCdefB16b32c2b) X(aCdefB16b32c4b) X(aCdefB16b48c2b) X(aCdefB16b48c4b) \
  X(aCdefB16b64c2b) X(aCdefB16b64c4b) X(BcdeA16a32b2a) X(BcdeA16a32b4a) X(BcdeA16a48b2a) \
  X(BcdeA16a48b4a) X(BcdeA16a64b2a) X(BcdeA16a64b4a) X(aCdefb32c) X(aCdefB32c2b) X(aCdefB32c4b) \
  X(aCdefb48c) X(aCdefB48c2b) X(aCdefB48c4b) X(aCdefb64c) X(aCdefB64c2b) X(aCdefB64c4b) \
  X(Bcdea32b) X(BcdeA32b2a) X(BcdeA32b4a) X(Bcdea48b) X(BcdeA48b2a) X(BcdeA48b4a) X(Bcdea64b) \
  X(BcdeA64b2a) X(BcdeA64b4a) X(Bca32b) X(BcA32b2a) X(BcA32b4a) X(Bca48b) X(BcA48b2a) X(BcA48b4a) \
  X(Bca64b) X(BcA64b2a) X(BcA64b4a) X(aCdb32c) X(aCdB32c2b) X(aCdB32c4b) X(aCdb48c) X(aCdB48c2b) \
  X(aCdB48c4b) X(aCdb64c) X(aCdB64c2b) X(aCdB64c4b) X(BcA16a16b2a) X(BcA16a16b4a) X(BcdA16a16b2a) \
  X(BcdA16a16b4a) X(BcdeA16a16b2a) X(BcdeA16a16b4a) X(aCdB16b16c2b) X(aCdB16b16c4b) \
  X(aCdeB16b16c2b) X(aCdeB16b16c4b) X(aCdefB16b16c2b) X(aCdefB16b16c4b) X(BcA16a32b2a) \
  X(BcA16a32b4a) X(BcA16a48b2a) X(BcA16a48b4a) X(BcA16a64b2a) X(BcA16a64b4a) X(aCdB16b32c2b) \
  X(aCdB16b32c4b) X(aCdB16b48c2b) X(aCdB16b48c4b) X(aCdB16b64c2b) X(aCdB16b64c4b) X(BcdA16a32b2a) \
  X(BcdA16a32b4a) X(BcdA16a48b2a) X(BcdA16a48b4a) X(BcdA16a64b2a) X(BcdA16a64b4a) \
  X(aCdeB16b32c2b) X(aCdeB16b32c4b) X(aCdeB16b48c2b) X(aCdeB16b48c4b) X(aCdeB16b64c2b) \
  X(aCdeB16b64c4b) X(Bca16b) X(BcA16b2a) X(BcA16b4a) X(Bcda16b) X(BcdA16b2a) X(BcdA16b4a) \
  X(Bcdea16b) X(BcdeA16b2a) X(BcdeA16b4a) X(aCdb16c) X(aCdB16c2b) X(aCdB16c4b) X(aCdeb16c) \
  X(aCdeB16c2b) X(aCdeB16c4b) X(aCdefb16c) X(aCdefB16c2b) X(aCdefB16c4b) X(Bcda32b) X(BcdA32b2a) \
  X(BcdA32b4a) X(Bcda48b) X(BcdA48b2a) X(BcdA48b4a) X(Bcda64b) X(BcdA64b2a) X(BcdA64b4a) \
  X(aCdeb32c) X(aCdeB32c2b) X(aCdeB32c4b) X(aCdeb48c) X(aCdeB48c2b) X(aCdeB48c4b) X(aCdeb64c) \
  X(aCdeB64c2b) X(aCdeB64c4b) X(Acb24a) X(Acdb24a) X(Acdeb24a) X(aBdc24b) X(aBdec24b) \
  X(aBdefc24b) X(abDc16d) X(abdEc16e) X(abdCe16c) X(AcB24a2b) X(AcdB24a2b) X(AcdeB24a2b) \
  X(aBdC24b2c) X(aBdeC24b2c) X(aBdefC24b2c) X(AcB8a2b) X(AcdB8a2b) X(AcdeB8a2b) X(aBdC8b2c) \
  X(aBdeC8b2c) X(aBdefC8b2c) X(AB8b32a) X(ABc8b32a) X(ABcd8b32a) X(ABcde8b32a) X(AB8b24a) \
  X(ABc8b24a) X(ABcd8b24a) X(ABcde8b24a) X(AB8b16a) X(ABc8b16a) X(ABcd8b16a) X(ABcde8b16a) \
  X(AB8b8a) X(AB4b8a4b) X(AB4b24a4b) X(ABc4b8a4b) X(ABc4b24a4b) X(ABcd4b8a4b) X(ABcd4b24a4b) \
  X(ABcde4b8a4b) X(ABcde4b24a4b) X(AB8b24a2b) X(ABc8b24a2b) X(ABcd8b24a2b) X(ABcde8b24a2b) \
  X(AB8b8a2b) X(ABc8b8a2b) X(ABcd8b8a2b) X(ABcde8b8a2b) X(AcB24a4b) X(AcdB24a4b) X(AcdeB24a4b) \
  X(aBdC24b4c) X(aBdeC24b4c) X(aBdefC24b4c) X(AcB8a4b) X(AcdB8a4b) X(AcdeB8a4b) X(aBdC8b4c) \
  X(aBdeC8b4c) X(aBdefC8b4c) X(Bca8b) X(BcA8b2a) X(Bcda8b) X(BcdA8b2a) X(Bcdea8b) X(BcdeA8b2a) \
  X(aCdb8c) X(aCdB8c2b) X(aCdeb8c) X(aCdeB8c2b) X(aCdefb8c) X(aCdefB8c2b) X(Bca24b) X(BcA24b2a) \
  X(Bcda24b) X(BcdA24b2a) X(Bcdea24b) X(BcdeA24b2a) X(aCdb24c) X(aCdB24c2b) X(aCdeb24c) \
  X(aCdeB24c2b) X(aCdefb24c) X(aCdefB24c2b) X(BcA8b4a) X(BcdA8b4a) X(BcdeA8b4a) X(aCdB8c4b) \
  X(aCdeB8c4b) X(aCdefB8c4b) X(BcA24b4a) X(BcdA24b4a) X(BcdeA24b4a) X(aCdB24c4b) X(aCdeB24c4b) \
  X(aCdefB24c4b) X(AB16b48a) X(ABc16b48a) X(ABcd16b48a) X(ABcde16b48a) X(ABc16a4b) X(ABcd16a4b) \
  X(ABcde16a4b) X(defcbA16a) X(defcbA8a) X(AcB16b64a) X(AcdB16b64a) X(AcdeB16b64a) X(AcB16b48a) \
  X(AcdB16b48a) X(AcdeB16b48a) X(AcB16b32a) X(AcdB16b32a) X(AcdeB16b32a) X(AcB16b16a) \
  X(AcdB16b16a) X(AcdeB16b16a) X(AcB8b32a) X(AcdB8b32a) X(AcdeB8b32a) X(AcB8b24a) X(AcdB8b24a) \
  X(AcdeB8b24a) X(AcB8b16a) X(AcdB8b16a) X(AcdeB8b16a) X(AcB8b8a) X(AcdB8b8a) X(AcdeB8b8a) \
  X(AcB8b64a2b) X(AcdB8b64a2b) X(AcdeB8b64a2b) X(AcB8b32a2b) X(AcdB8b32a2b) X(AcdeB8b32a2b) \
  X(AcB8b24a2b) X(AcdB8b24a2b) X(AcdeB8b24a2b) X(AcB8b16a2b) X(AcdB8b16a2b) X(AcdeB8b16a2b) \
  X(AcB8b8a2b) X(AcdB8b8a2b) X(AcdeB8b8a2b) X(AcB4b64a4b) X(AcdB4b64a4b) X(AcdeB4b64a4b) \
  X(AcB4b32a4b) X(AcdB4b32a4b) X(AcdeB4b32a4b) X(AcB4b24a4b) X(AcdB4b24a4b) X(AcdeB4b24a4b) \
  X(AcB4b16a4b) X(AcdB4b16a4b) X(AcdeB4b16a4b) X(AcB4b8a4b) X(AcdB4b8a4b) X(AcdeB4b8a4b) X(Ab4a) \
  X(Ab8a) X(BA4b4a) X(BA8b4a) X(BA2a24b) X(aCB2b24c) X(BA2a8b) X(aCB2b8c) X(BA8a24b) X(aCB8b24c) \
  X(BA8a16b) X(aCB8b16c) X(BA8a8b) X(aCB8b8c) X(bcad) X(cabd) X(dabc) X(Ab32a) X(aCBd8b8c) \
  X(aCBde8b8c) X(BAc8a8b) X(BAcd8a8b) X(BAcde8a8b) X(aCBdef8b8c) X(abdEC16e4c) X(abDC16d4c) \
  X(BA24b8a) X(aCB24c8b) X(abDC24d8c) X(decbA4a) X(defcbA4a) X(abDC8d8c) X(abDC16d8c) X(aCB8c8b) \
  X(aCB16c8b) X(BA8b8a) X(BA16b8a) X(AB2a4b) X(aCBd4b4c) X(aCBde4b4c) X(aCBdef4b4c) X(BAc4a4b) \
  X(BAcd4a4b) X(BAcde4a4b) X(BA12b8a) X(aCB12c8b) X(abDC12d8c) X(BA4b8a) X(aCB4c8b) X(abDC4d8c) \
  X(Abc8a) X(Abc32a) X(aBcdef8b) X(aBcdef32b)

#define POOL_DNNL3_TAG(layout) dnnl_##layout,
typedef POOL_ABI_ENUM {
  dnnl_format_tag_undef,
  dnnl_format_tag_any, /* the primitive chooses */
  POOL_DNNL3_LAYOUTS(POOL_DNNL3_TAG)
  dnnl_format_tag_last,

  /* The same layouts, with axes named by their meaning. */
  dnnl_x = dnnl_a, dnnl_nc = dnnl_ab, dnnl_cn = dnnl_ba, dnnl_tn = dnnl_ab, dnnl_nt = dnnl_ba,
  dnnl_ncw = dnnl_abc, dnnl_nwc = dnnl_acb, dnnl_nchw = dnnl_abcd, dnnl_nhwc = dnnl_acdb,
  dnnl_chwn = dnnl_bcda, dnnl_ncdhw = dnnl_abcde, dnnl_ndhwc = dnnl_acdeb, dnnl_oi = dnnl_ab,
  dnnl_io = dnnl_ba, dnnl_oiw = dnnl_abc, dnnl_owi = dnnl_acb, dnnl_wio = dnnl_cba,
  dnnl_woi = dnnl_cab, dnnl_iwo = dnnl_bca, dnnl_oihw = dnnl_abcd, dnnl_hwio = dnnl_cdba,
  dnnl_hwoi = dnnl_cdab, dnnl_ohwi = dnnl_acdb, dnnl_ihwo = dnnl_bcda, dnnl_iohw = dnnl_bacd,
  dnnl_oidhw = dnnl_abcde, dnnl_iodhw = dnnl_bacde, dnnl_dhwio = dnnl_cdeba,
  dnnl_dhwoi = dnnl_cdeab, dnnl_odhwi = dnnl_acdeb, dnnl_idhwo = dnnl_bcdea, dnnl_goiw = dnnl_abcd,
  dnnl_gowi = dnnl_abdc, dnnl_wigo = dnnl_dcab, dnnl_goihw = dnnl_abcde, dnnl_gohwi = dnnl_abdec,
  dnnl_hwigo = dnnl_decab, dnnl_giohw = dnnl_acbde, dnnl_goidhw = dnnl_abcdef,
  dnnl_godhwi = dnnl_abdefc, dnnl_giodhw = dnnl_acbdef, dnnl_dhwigo = dnnl_defcab,
  dnnl_tnc = dnnl_abc, dnnl_ntc = dnnl_bac, dnnl_ldnc = dnnl_abcd, dnnl_ldigo = dnnl_abcde,
  dnnl_ldgoi = dnnl_abdec, dnnl_ldio = dnnl_abcd, dnnl_ldoi = dnnl_abdc, dnnl_ldgo = dnnl_abcd,
  dnnl_ldOi16o = dnnl_abDc16d, dnnl_ldOi32o = dnnl_abDc32d, dnnl_ldOI16o4i = dnnl_abDC16d4c,
  dnnl_ldOI32o4i = dnnl_abDC32d4c, dnnl_ldIo32i = dnnl_abCd32c, dnnl_ldgOi16o = dnnl_abdEc16e,
  dnnl_ldgOI16o4i = dnnl_abdEC16e4c, dnnl_ldgOi32o = dnnl_abdEc32e,
  dnnl_ldgOI32o2i = dnnl_abdEC32e2c, dnnl_ldgOI32o4i = dnnl_abdEC32e4c,
  dnnl_ldgOI64o2i = dnnl_abdEC64e2c, dnnl_ldgOI64o4i = dnnl_abdEC64e4c,
  dnnl_ldgIo16i = dnnl_abdCe16c, dnnl_ldgIo32i = dnnl_abdCe32c, dnnl_ldgIO32i2o = dnnl_abdCE32c2e,
  dnnl_nCdhw32c = dnnl_aBcde32b, dnnl_nCdhw16c = dnnl_aBcde16b, dnnl_nCdhw4c = dnnl_aBcde4b,
  dnnl_nCdhw8c = dnnl_aBcde8b, dnnl_nChw32c = dnnl_aBcd32b, dnnl_nChw16c = dnnl_aBcd16b,
  dnnl_nChw4c = dnnl_aBcd4b, dnnl_nChw8c = dnnl_aBcd8b, dnnl_nCw32c = dnnl_aBc32b,
  dnnl_nCw16c = dnnl_aBc16b, dnnl_nCw4c = dnnl_aBc4b, dnnl_nCw8c = dnnl_aBc8b,
  dnnl_NCw16n16c = dnnl_ABc16a16b, dnnl_NCdhw16n16c = dnnl_ABcde16a16b,
  dnnl_NChw16n16c = dnnl_ABcd16a16b, dnnl_NCw32n16c = dnnl_ABc32a16b,
  dnnl_NChw32n16c = dnnl_ABcd32a16b, dnnl_NChw16n32c = dnnl_ABcd16a32b,
  dnnl_NCdhw32n16c = dnnl_ABcde32a16b, dnnl_NCw32n32c = dnnl_ABc32a32b,
  dnnl_NChw32n32c = dnnl_ABcd32a32b, dnnl_NCdhw32n32c = dnnl_ABcde32a32b,
  dnnl_OI16i16o = dnnl_AB16b16a, dnnl_OI16i32o = dnnl_AB16b32a, dnnl_OI16i48o = dnnl_AB16b48a,
  dnnl_OI16i64o = dnnl_AB16b64a, dnnl_OI8i8o2i = dnnl_AB8b8a2b, dnnl_OI8i16o2i = dnnl_AB8b16a2b,
  dnnl_OI8i24o2i = dnnl_AB8b24a2b, dnnl_OI8i32o2i = dnnl_AB8b32a2b,
  dnnl_OI8i64o2i = dnnl_AB8b64a2b, dnnl_OI4i8o4i = dnnl_AB4b8a4b, dnnl_OI4i16o4i = dnnl_AB4b16a4b,
  dnnl_OI4i24o4i = dnnl_AB4b24a4b, dnnl_OI4i32o4i = dnnl_AB4b32a4b,
  dnnl_OI4i64o4i = dnnl_AB4b64a4b, dnnl_OI16i16o4i = dnnl_AB16b16a4b, dnnl_OI8i32o = dnnl_AB8b32a,
  dnnl_OI8i24o = dnnl_AB8b24a, dnnl_OI8i16o = dnnl_AB8b16a, dnnl_OI8i8o = dnnl_AB8b8a,
  dnnl_IOw4o4i = dnnl_BAc4a4b, dnnl_IOw8o8i = dnnl_BAc8a8b, dnnl_IOw16o16i = dnnl_BAc16a16b,
  dnnl_IOw16i16o = dnnl_BAc16b16a, dnnl_OIw16i16o = dnnl_ABc16b16a,
  dnnl_OwI16i16o = dnnl_AcB16b16a, dnnl_OIw16i32o = dnnl_ABc16b32a,
  dnnl_OwI16i32o = dnnl_AcB16b32a, dnnl_OIw16i48o = dnnl_ABc16b48a,
  dnnl_OwI16i48o = dnnl_AcB16b48a, dnnl_OIw16i64o = dnnl_ABc16b64a,
  dnnl_OwI16i64o = dnnl_AcB16b64a, dnnl_OIw16o16i = dnnl_ABc16a16b, dnnl_Oiw16o = dnnl_Abc16a,
  dnnl_Oiw32o = dnnl_Abc32a, dnnl_OIw4i8o4i = dnnl_ABc4b8a4b, dnnl_OwI4i8o4i = dnnl_AcB4b8a4b,
  dnnl_OIw4i16o4i = dnnl_ABc4b16a4b, dnnl_OwI4i16o4i = dnnl_AcB4b16a4b,
  dnnl_OIw4i24o4i = dnnl_ABc4b24a4b, dnnl_OwI4i24o4i = dnnl_AcB4b24a4b,
  dnnl_OIw4i32o4i = dnnl_ABc4b32a4b, dnnl_OwI4i32o4i = dnnl_AcB4b32a4b,
  dnnl_OIw4i64o4i = dnnl_ABc4b64a4b, dnnl_OwI4i64o4i = dnnl_AcB4b64a4b,
  dnnl_OIw2i8o4i = dnnl_ABc2b8a4b, dnnl_OIw16i16o4i = dnnl_ABc16b16a4b,
  dnnl_OIw16i16o2i = dnnl_ABc16b16a2b, dnnl_OIw16o16i2o = dnnl_ABc16a16b2a,
  dnnl_OIw4i4o = dnnl_ABc4b4a, dnnl_OIw4o4i = dnnl_ABc4a4b, dnnl_Oiw4o = dnnl_Abc4a,
  dnnl_Oiw8o = dnnl_Abc8a, dnnl_OIw8i8o2i = dnnl_ABc8b8a2b, dnnl_OwI8i8o2i = dnnl_AcB8b8a2b,
  dnnl_OIw8i16o2i = dnnl_ABc8b16a2b, dnnl_OwI8i16o2i = dnnl_AcB8b16a2b,
  dnnl_OIw8i24o2i = dnnl_ABc8b24a2b, dnnl_OwI8i24o2i = dnnl_AcB8b24a2b,
  dnnl_OIw8i32o2i = dnnl_ABc8b32a2b, dnnl_OwI8i32o2i = dnnl_AcB8b32a2b,
  dnnl_OIw8i64o2i = dnnl_ABc8b64a2b, dnnl_OwI8i64o2i = dnnl_AcB8b64a2b,
  dnnl_OIw8i8o = dnnl_ABc8b8a, dnnl_OwI8i8o = dnnl_AcB8b8a, dnnl_OIw8o16i2o = dnnl_ABc8a16b2a,
  dnnl_IOw8o16i2o = dnnl_BAc8a16b2a, dnnl_OIw8o8i = dnnl_ABc8a8b, dnnl_OIw8o4i = dnnl_ABc8a4b,
  dnnl_Owi16o = dnnl_Acb16a, dnnl_OwI16o2i = dnnl_AcB16a2b, dnnl_OwI16o4i = dnnl_AcB16a4b,
  dnnl_Iwo8i = dnnl_Bca8b, dnnl_IwO8i2o = dnnl_BcA8b2a, dnnl_IwO8i4o = dnnl_BcA8b4a,
  dnnl_Iwo16i = dnnl_Bca16b, dnnl_IwO16i2o = dnnl_BcA16b2a, dnnl_IwO16i4o = dnnl_BcA16b4a,
  dnnl_Iwo24i = dnnl_Bca24b, dnnl_IwO24i2o = dnnl_BcA24b2a, dnnl_IwO24i4o = dnnl_BcA24b4a,
  dnnl_Owi4o = dnnl_Acb4a, dnnl_Owi8o = dnnl_Acb8a, dnnl_OwI8o2i = dnnl_AcB8a2b,
  dnnl_OIw8i32o = dnnl_ABc8b32a, dnnl_OwI8i32o = dnnl_AcB8b32a, dnnl_OIw8i24o = dnnl_ABc8b24a,
  dnnl_OwI8i24o = dnnl_AcB8b24a, dnnl_OIw8i16o = dnnl_ABc8b16a, dnnl_OwI8i16o = dnnl_AcB8b16a,
  dnnl_OwI8o4i = dnnl_AcB8a4b, dnnl_IOhw16i16o = dnnl_BAcd16b16a, dnnl_IOhw4o4i = dnnl_BAcd4a4b,
  dnnl_IOhw8o8i = dnnl_BAcd8a8b, dnnl_IOhw16o16i = dnnl_BAcd16a16b, dnnl_Ohwi16o = dnnl_Acdb16a,
  dnnl_OhwI16o2i = dnnl_AcdB16a2b, dnnl_OhwI16o4i = dnnl_AcdB16a4b, dnnl_Ihwo8i = dnnl_Bcda8b,
  dnnl_IhwO8i2o = dnnl_BcdA8b2a, dnnl_IhwO8i4o = dnnl_BcdA8b4a, dnnl_Ihwo16i = dnnl_Bcda16b,
  dnnl_IhwO16i2o = dnnl_BcdA16b2a, dnnl_IhwO16i4o = dnnl_BcdA16b4a, dnnl_Ihwo24i = dnnl_Bcda24b,
  dnnl_IhwO24i2o = dnnl_BcdA24b2a, dnnl_IhwO24i4o = dnnl_BcdA24b4a, dnnl_Ohwi24o = dnnl_Acdb24a,
  dnnl_Ohwi32o = dnnl_Acdb32a, dnnl_Ohwi4o = dnnl_Acdb4a, dnnl_Ohwi8o = dnnl_Acdb8a,
  dnnl_OhwI8o2i = dnnl_AcdB8a2b, dnnl_OhwI8o4i = dnnl_AcdB8a4b, dnnl_OIhw16i16o = dnnl_ABcd16b16a,
  dnnl_OhwI16i16o = dnnl_AcdB16b16a, dnnl_OIhw16i32o = dnnl_ABcd16b32a,
  dnnl_OhwI16i32o = dnnl_AcdB16b32a, dnnl_OIhw16i48o = dnnl_ABcd16b48a,
  dnnl_OhwI16i48o = dnnl_AcdB16b48a, dnnl_OIhw16i64o = dnnl_ABcd16b64a,
  dnnl_OhwI16i64o = dnnl_AcdB16b64a, dnnl_OIhw16o16i = dnnl_ABcd16a16b,
  dnnl_Oihw16o = dnnl_Abcd16a, dnnl_Oihw32o = dnnl_Abcd32a, dnnl_OIhw4i8o4i = dnnl_ABcd4b8a4b,
  dnnl_OhwI4i8o4i = dnnl_AcdB4b8a4b, dnnl_OIhw4i16o4i = dnnl_ABcd4b16a4b,
  dnnl_OhwI4i16o4i = dnnl_AcdB4b16a4b, dnnl_OIhw4i24o4i = dnnl_ABcd4b24a4b,
  dnnl_OhwI4i24o4i = dnnl_AcdB4b24a4b, dnnl_OIhw4i32o4i = dnnl_ABcd4b32a4b,
  dnnl_OhwI4i32o4i = dnnl_AcdB4b32a4b, dnnl_OIhw4i64o4i = dnnl_ABcd4b64a4b,
  dnnl_OhwI4i64o4i = dnnl_AcdB4b64a4b, dnnl_OIhw16i16o4i = dnnl_ABcd16b16a4b,
  dnnl_OIhw16i16o2i = dnnl_ABcd16b16a2b, dnnl_OIhw16o16i2o = dnnl_ABcd16a16b2a,
  dnnl_OIhw4i4o = dnnl_ABcd4b4a, dnnl_OIhw4o4i = dnnl_ABcd4a4b, dnnl_Oihw4o = dnnl_Abcd4a,
  dnnl_Oihw8o = dnnl_Abcd8a, dnnl_OIhw8i8o2i = dnnl_ABcd8b8a2b, dnnl_OhwI8i8o2i = dnnl_AcdB8b8a2b,
  dnnl_OIhw8i16o2i = dnnl_ABcd8b16a2b, dnnl_OhwI8i16o2i = dnnl_AcdB8b16a2b,
  dnnl_OIhw8i32o2i = dnnl_ABcd8b32a2b, dnnl_OhwI8i32o2i = dnnl_AcdB8b32a2b,
  dnnl_OIhw8i24o2i = dnnl_ABcd8b24a2b, dnnl_OhwI8i24o2i = dnnl_AcdB8b24a2b,
  dnnl_OIhw8i64o2i = dnnl_ABcd8b64a2b, dnnl_OhwI8i64o2i = dnnl_AcdB8b64a2b,
  dnnl_OIhw8i8o = dnnl_ABcd8b8a, dnnl_OhwI8i8o = dnnl_AcdB8b8a,
  dnnl_OIhw8o16i2o = dnnl_ABcd8a16b2a, dnnl_OIhw2i8o4i = dnnl_ABcd2b8a4b,
  dnnl_IOhw8o16i2o = dnnl_BAcd8a16b2a, dnnl_OIhw8o8i = dnnl_ABcd8a8b,
  dnnl_OIhw8o4i = dnnl_ABcd8a4b, dnnl_Owhi16o = dnnl_Adcb16a, dnnl_OIhw8i32o = dnnl_ABcd8b32a,
  dnnl_OhwI8i32o = dnnl_AcdB8b32a, dnnl_OIhw8i24o = dnnl_ABcd8b24a,
  dnnl_OhwI8i24o = dnnl_AcdB8b24a, dnnl_OIhw8i16o = dnnl_ABcd8b16a,
  dnnl_OhwI8i16o = dnnl_AcdB8b16a, dnnl_Odhwi16o = dnnl_Acdeb16a,
  dnnl_OdhwI16o2i = dnnl_AcdeB16a2b, dnnl_OdhwI16o4i = dnnl_AcdeB16a4b,
  dnnl_Idhwo8i = dnnl_Bcdea8b, dnnl_IdhwO8i2o = dnnl_BcdeA8b2a, dnnl_IdhwO8i4o = dnnl_BcdeA8b4a,
  dnnl_Idhwo16i = dnnl_Bcdea16b, dnnl_IdhwO16i2o = dnnl_BcdeA16b2a,
  dnnl_IdhwO16i4o = dnnl_BcdeA16b4a, dnnl_Idhwo24i = dnnl_Bcdea24b,
  dnnl_IdhwO24i2o = dnnl_BcdeA24b2a, dnnl_IdhwO24i4o = dnnl_BcdeA24b4a,
  dnnl_Odhwi4o = dnnl_Acdeb4a, dnnl_Odhwi8o = dnnl_Acdeb8a, dnnl_OdhwI8o2i = dnnl_AcdeB8a2b,
  dnnl_OdhwI8o4i = dnnl_AcdeB8a4b, dnnl_Odwhi16o = dnnl_Acedb16a,
  dnnl_OIdhw16i16o = dnnl_ABcde16b16a, dnnl_OdhwI16i16o = dnnl_AcdeB16b16a,
  dnnl_OIdhw16i32o = dnnl_ABcde16b32a, dnnl_OdhwI16i32o = dnnl_AcdeB16b32a,
  dnnl_OIdhw16i48o = dnnl_ABcde16b48a, dnnl_OdhwI16i48o = dnnl_AcdeB16b48a,
  dnnl_OIdhw16i64o = dnnl_ABcde16b64a, dnnl_OdhwI16i64o = dnnl_AcdeB16b64a,
  dnnl_OIdhw16o16i = dnnl_ABcde16a16b, dnnl_Oidhw16o = dnnl_Abcde16a,
  dnnl_Oidhw32o = dnnl_Abcde32a, dnnl_OIdhw4i4o = dnnl_ABcde4b4a, dnnl_OIdhw4o4i = dnnl_ABcde4a4b,
  dnnl_Oidhw4o = dnnl_Abcde4a, dnnl_Oidhw8o = dnnl_Abcde8a, dnnl_OIdhw8i8o2i = dnnl_ABcde8b8a2b,
  dnnl_OdhwI8i8o2i = dnnl_AcdeB8b8a2b, dnnl_OIdhw8i16o2i = dnnl_ABcde8b16a2b,
  dnnl_OdhwI8i16o2i = dnnl_AcdeB8b16a2b, dnnl_OIdhw8i32o2i = dnnl_ABcde8b32a2b,
  dnnl_OdhwI8i32o2i = dnnl_AcdeB8b32a2b, dnnl_OIdhw8i24o2i = dnnl_ABcde8b24a2b,
  dnnl_OdhwI8i24o2i = dnnl_AcdeB8b24a2b, dnnl_OIdhw8i64o2i = dnnl_ABcde8b64a2b,
  dnnl_OdhwI8i64o2i = dnnl_AcdeB8b64a2b, dnnl_OIdhw8i8o = dnnl_ABcde8b8a,
  dnnl_OdhwI8i8o = dnnl_AcdeB8b8a, dnnl_OIdhw8o16i2o = dnnl_ABcde8a16b2a,
  dnnl_IOdhw8o16i2o = dnnl_BAcde8a16b2a, dnnl_OIdhw4i8o4i = dnnl_ABcde4b8a4b,
  dnnl_OdhwI4i8o4i = dnnl_AcdeB4b8a4b, dnnl_OIdhw4i16o4i = dnnl_ABcde4b16a4b,
  dnnl_OdhwI4i16o4i = dnnl_AcdeB4b16a4b, dnnl_OIdhw4i24o4i = dnnl_ABcde4b24a4b,
  dnnl_OdhwI4i24o4i = dnnl_AcdeB4b24a4b, dnnl_OIdhw4i32o4i = dnnl_ABcde4b32a4b,
  dnnl_OdhwI4i32o4i = dnnl_AcdeB4b32a4b, dnnl_OIdhw4i64o4i = dnnl_ABcde4b64a4b,
  dnnl_OdhwI4i64o4i = dnnl_AcdeB4b64a4b, dnnl_OIdhw16i16o4i = dnnl_ABcde16b16a4b,
  dnnl_OIdhw16i16o2i = dnnl_ABcde16b16a2b, dnnl_OIdhw2i8o4i = dnnl_ABcde2b8a4b,
  dnnl_OIdhw8o8i = dnnl_ABcde8a8b, dnnl_OIdhw8o4i = dnnl_ABcde8a4b,
  dnnl_IOdhw16i16o = dnnl_BAcde16b16a, dnnl_OIdhw4o8i8o4i = dnnl_ABcde4a8b8a4b,
  dnnl_IOdhw4o4i = dnnl_BAcde4a4b, dnnl_IOdhw8o8i = dnnl_BAcde8a8b,
  dnnl_IOdhw16o16i = dnnl_BAcde16a16b, dnnl_OIdhw16o16i2o = dnnl_ABcde16a16b2a,
  dnnl_OIdhw8i32o = dnnl_ABcde8b32a, dnnl_OdhwI8i32o = dnnl_AcdeB8b32a,
  dnnl_OIdhw8i24o = dnnl_ABcde8b24a, dnnl_OdhwI8i24o = dnnl_AcdeB8b24a,
  dnnl_OIdhw8i16o = dnnl_ABcde8b16a, dnnl_OdhwI8i16o = dnnl_AcdeB8b16a,
  dnnl_Goiw16g = dnnl_Abcd16a, dnnl_Goiw8g = dnnl_Abcd8a, dnnl_Goiw4g = dnnl_Abcd4a,
  dnnl_gIOw4o4i = dnnl_aCBd4b4c, dnnl_gIOw8o8i = dnnl_aCBd8b8c, dnnl_gIOw16o16i = dnnl_aCBd16b16c,
  dnnl_gIOw16i16o = dnnl_aCBd16c16b, dnnl_gOIw16i16o = dnnl_aBCd16c16b,
  dnnl_gOIw16o16i = dnnl_aBCd16b16c, dnnl_gOiw16o = dnnl_aBcd16b, dnnl_gOiw32o = dnnl_aBcd32b,
  dnnl_gOIw4i16o4i = dnnl_aBCd4c16b4c, dnnl_gOIw2i8o4i = dnnl_aBCd2c8b4c,
  dnnl_gOIw16i16o4i = dnnl_aBCd16c16b4c, dnnl_gOIw16i16o2i = dnnl_aBCd16c16b2c,
  dnnl_gOIw16o16i2o = dnnl_aBCd16b16c2b, dnnl_gOIw4i4o = dnnl_aBCd4c4b,
  dnnl_gOIw4o4i = dnnl_aBCd4b4c, dnnl_gOiw4o = dnnl_aBcd4b, dnnl_gOiw8o = dnnl_aBcd8b,
  dnnl_gOIw8i16o2i = dnnl_aBCd8c16b2c, dnnl_gOIw8i8o = dnnl_aBCd8c8b,
  dnnl_gOIw8o16i2o = dnnl_aBCd8b16c2b, dnnl_gIOw8o16i2o = dnnl_aCBd8b16c2b,
  dnnl_gOIw8o8i = dnnl_aBCd8b8c, dnnl_gOIw8o4i = dnnl_aBCd8b4c, dnnl_gOwi16o = dnnl_aBdc16b,
  dnnl_gOwI16o2i = dnnl_aBdC16b2c, dnnl_gOwI16o4i = dnnl_aBdC16b4c, dnnl_gIwo8i = dnnl_aCdb8c,
  dnnl_gIwO8i2o = dnnl_aCdB8c2b, dnnl_gIwO8i4o = dnnl_aCdB8c4b, dnnl_gIwo16i = dnnl_aCdb16c,
  dnnl_gIwO16i2o = dnnl_aCdB16c2b, dnnl_gIwO16i4o = dnnl_aCdB16c4b, dnnl_gIwo24i = dnnl_aCdb24c,
  dnnl_gIwO24i2o = dnnl_aCdB24c2b, dnnl_gIwO24i4o = dnnl_aCdB24c4b, dnnl_gOwi4o = dnnl_aBdc4b,
  dnnl_gOwi8o = dnnl_aBdc8b, dnnl_gOwI8o2i = dnnl_aBdC8b2c, dnnl_gOwI8o4i = dnnl_aBdC8b4c,
  dnnl_Goiw32g = dnnl_Abcd32a, dnnl_gOIw2i4o2i = dnnl_aBCd2c4b2c,
  dnnl_gOIw2o4i2o = dnnl_aBCd2b4c2b, dnnl_gOIw4i8o2i = dnnl_aBCd4c8b2c,
  dnnl_gOIw4o8i2o = dnnl_aBCd4b8c2b, dnnl_goIw4i = dnnl_abCd4c, dnnl_goIw32i = dnnl_abCd32c,
  dnnl_gIOhw16i16o = dnnl_aCBde16c16b, dnnl_gIOhw4o4i = dnnl_aCBde4b4c,
  dnnl_gIOhw8o8i = dnnl_aCBde8b8c, dnnl_gIOhw16o16i = dnnl_aCBde16b16c,
  dnnl_gOhwi16o = dnnl_aBdec16b, dnnl_gOhwI16o2i = dnnl_aBdeC16b2c,
  dnnl_gOhwI16o4i = dnnl_aBdeC16b4c, dnnl_gIhwo8i = dnnl_aCdeb8c, dnnl_gIhwO8i2o = dnnl_aCdeB8c2b,
  dnnl_gIhwO8i4o = dnnl_aCdeB8c4b, dnnl_gIhwo16i = dnnl_aCdeb16c,
  dnnl_gIhwO16i2o = dnnl_aCdeB16c2b, dnnl_gIhwO16i4o = dnnl_aCdeB16c4b,
  dnnl_gIhwo24i = dnnl_aCdeb24c, dnnl_gIhwO24i2o = dnnl_aCdeB24c2b,
  dnnl_gIhwO24i4o = dnnl_aCdeB24c4b, dnnl_gOhwi32o = dnnl_aBdec32b, dnnl_gOhwi24o = dnnl_aBdec24b,
  dnnl_gOhwI24o2i = dnnl_aBdeC24b2c, dnnl_gOhwI24o4i = dnnl_aBdeC24b4c,
  dnnl_gOhwi4o = dnnl_aBdec4b, dnnl_gOhwi8o = dnnl_aBdec8b, dnnl_gOhwI8o2i = dnnl_aBdeC8b2c,
  dnnl_gOhwI8o4i = dnnl_aBdeC8b4c, dnnl_Goihw16g = dnnl_Abcde16a,
  dnnl_gOIhw16i16o = dnnl_aBCde16c16b, dnnl_gOIhw16o16i = dnnl_aBCde16b16c,
  dnnl_gOihw16o = dnnl_aBcde16b, dnnl_gOihw32o = dnnl_aBcde32b,
  dnnl_gOIhw2i8o4i = dnnl_aBCde2c8b4c, dnnl_gOIhw4i16o4i = dnnl_aBCde4c16b4c,
  dnnl_gOIhw16i16o4i = dnnl_aBCde16c16b4c, dnnl_gOIhw16i16o2i = dnnl_aBCde16c16b2c,
  dnnl_gOIhw16o16i2o = dnnl_aBCde16b16c2b, dnnl_gOIhw4i4o = dnnl_aBCde4c4b,
  dnnl_gOIhw4o4i = dnnl_aBCde4b4c, dnnl_gOihw4o = dnnl_aBcde4b, dnnl_gOihw8o = dnnl_aBcde8b,
  dnnl_Goihw8g = dnnl_Abcde8a, dnnl_Goihw4g = dnnl_Abcde4a, dnnl_gOIhw8i16o2i = dnnl_aBCde8c16b2c,
  dnnl_gOIhw8i8o = dnnl_aBCde8c8b, dnnl_gOIhw8o16i2o = dnnl_aBCde8b16c2b,
  dnnl_gIOhw8o16i2o = dnnl_aCBde8b16c2b, dnnl_gOIhw8o8i = dnnl_aBCde8b8c,
  dnnl_gOIhw8o4i = dnnl_aBCde8b4c, dnnl_Goihw32g = dnnl_Abcde32a, dnnl_gOwhi16o = dnnl_aBedc16b,
  dnnl_goIhw4i = dnnl_abCde4c, dnnl_goIhw32i = dnnl_abCde32c, dnnl_OIw4o8i8o4i = dnnl_ABc4a8b8a4b,
  dnnl_OIhw4o8i8o4i = dnnl_ABcd4a8b8a4b, dnnl_IOw4i8o8i4o = dnnl_BAc4b8a8b4a,
  dnnl_IOhw4i8o8i4o = dnnl_BAcd4b8a8b4a, dnnl_IOdhw4i8o8i4o = dnnl_BAcde4b8a8b4a,
  dnnl_OIhw2o8i8o2i = dnnl_ABcd2a8b8a2b, dnnl_gOIw4o8i8o4i = dnnl_aBCd4b8c8b4c,
  dnnl_gOIhw4o8i8o4i = dnnl_aBCde4b8c8b4c, dnnl_gOIdhw4o8i8o4i = dnnl_aBCdef4b8c8b4c,
  dnnl_gIOw4i8o8i4o = dnnl_aCBd4c8b8c4b, dnnl_gIOhw4i8o8i4o = dnnl_aCBde4c8b8c4b,
  dnnl_gIOdhw4i8o8i4o = dnnl_aCBdef4c8b8c4b, dnnl_gOIhw2o8i8o2i = dnnl_aBCde2b8c8b2c,
  dnnl_gOIhw2i4o2i = dnnl_aBCde2c4b2c, dnnl_gOIhw2o4i2o = dnnl_aBCde2b4c2b,
  dnnl_gOIhw4i8o2i = dnnl_aBCde4c8b2c, dnnl_gOIhw4o8i2o = dnnl_aBCde4b8c2b,
  dnnl_gIOdhw16i16o = dnnl_aCBdef16c16b, dnnl_gIOdhw4o4i = dnnl_aCBdef4b4c,
  dnnl_gIOdhw8o8i = dnnl_aCBdef8b8c, dnnl_gIOdhw16o16i = dnnl_aCBdef16b16c,
  dnnl_gOdhwi16o = dnnl_aBdefc16b, dnnl_gOdhwI16o2i = dnnl_aBdefC16b2c,
  dnnl_gOdhwI16o4i = dnnl_aBdefC16b4c, dnnl_gIdhwo8i = dnnl_aCdefb8c,
  dnnl_gIdhwO8i2o = dnnl_aCdefB8c2b, dnnl_gIdhwO8i4o = dnnl_aCdefB8c4b,
  dnnl_gIdhwo16i = dnnl_aCdefb16c, dnnl_gIdhwO16i2o = dnnl_aCdefB16c2b,
  dnnl_gIdhwO16i4o = dnnl_aCdefB16c4b, dnnl_gIdhwo24i = dnnl_aCdefb24c,
  dnnl_gIdhwO24i2o = dnnl_aCdefB24c2b, dnnl_gIdhwO24i4o = dnnl_aCdefB24c4b,
  dnnl_gOdhwi4o = dnnl_aBdefc4b, dnnl_gOdhwi8o = dnnl_aBdefc8b, dnnl_gOdhwI8o2i = dnnl_aBdefC8b2c,
  dnnl_gOdhwI8o4i = dnnl_aBdefC8b4c, dnnl_gOdwhi16o = dnnl_aBdfec16b,
  dnnl_gOIdhw16i16o = dnnl_aBCdef16c16b, dnnl_gOIdhw4i16o4i = dnnl_aBCdef4c16b4c,
  dnnl_gOIdhw16i16o4i = dnnl_aBCdef16c16b4c, dnnl_gOIdhw2i8o4i = dnnl_aBCdef2c8b4c,
  dnnl_gOIdhw16i16o2i = dnnl_aBCdef16c16b2c, dnnl_gOIdhw16o16i = dnnl_aBCdef16b16c,
  dnnl_gOIdhw16o16i2o = dnnl_aBCdef16b16c2b, dnnl_gOidhw16o = dnnl_aBcdef16b,
  dnnl_gOidhw32o = dnnl_aBcdef32b, dnnl_gOIdhw4i4o = dnnl_aBCdef4c4b,
  dnnl_gOIdhw4o4i = dnnl_aBCdef4b4c, dnnl_gOidhw4o = dnnl_aBcdef4b, dnnl_gOidhw8o = dnnl_aBcdef8b,
  dnnl_gOIdhw8i16o2i = dnnl_aBCdef8c16b2c, dnnl_gOIdhw8i8o = dnnl_aBCdef8c8b,
  dnnl_gOIdhw8o16i2o = dnnl_aBCdef8b16c2b, dnnl_gIOdhw8o16i2o = dnnl_aCBdef8b16c2b,
  dnnl_gOIdhw8o8i = dnnl_aBCdef8b8c, dnnl_gOIdhw8o4i = dnnl_aBCdef8b4c,
  dnnl_Goidhw16g = dnnl_Abcdef16a, dnnl_Goidhw32g = dnnl_Abcdef32a,
  dnnl_gOIdhw2i4o2i = dnnl_aBCdef2c4b2c, dnnl_gOIdhw4i8o2i = dnnl_aBCdef4c8b2c,
  dnnl_gOIdhw2o4i2o = dnnl_aBCdef2b4c2b, dnnl_gOIdhw4o8i2o = dnnl_aBCdef4b8c2b,
  dnnl_goIdhw4i = dnnl_abCdef4c, dnnl_goIdhw32i = dnnl_abCdef32c, dnnl_Owi24o = dnnl_Acb24a,
  dnnl_OwI24o2i = dnnl_AcB24a2b, dnnl_OwI24o4i = dnnl_AcB24a4b, dnnl_Owi32o = dnnl_Acb32a,
  dnnl_OwI32o2i = dnnl_AcB32a2b, dnnl_OwI32o4i = dnnl_AcB32a4b, dnnl_Owi48o = dnnl_Acb48a,
  dnnl_OwI48o2i = dnnl_AcB48a2b, dnnl_OwI48o4i = dnnl_AcB48a4b, dnnl_Owi64o = dnnl_Acb64a,
  dnnl_OwI64o2i = dnnl_AcB64a2b, dnnl_OwI64o4i = dnnl_AcB64a4b, dnnl_Iwo32i = dnnl_Bca32b,
  dnnl_IwO32i2o = dnnl_BcA32b2a, dnnl_IwO32i4o = dnnl_BcA32b4a, dnnl_Iwo48i = dnnl_Bca48b,
  dnnl_IwO48i2o = dnnl_BcA48b2a, dnnl_IwO48i4o = dnnl_BcA48b4a, dnnl_Iwo64i = dnnl_Bca64b,
  dnnl_IwO64i2o = dnnl_BcA64b2a, dnnl_IwO64i4o = dnnl_BcA64b4a, dnnl_wIo2i = dnnl_cBa2b,
  dnnl_wIo4i = dnnl_cBa4b, dnnl_gOwi24o = dnnl_aBdc24b, dnnl_gOwI24o2i = dnnl_aBdC24b2c,
  dnnl_gOwI24o4i = dnnl_aBdC24b4c, dnnl_gOwi32o = dnnl_aBdc32b, dnnl_gOwI32o2i = dnnl_aBdC32b2c,
  dnnl_gOwI32o4i = dnnl_aBdC32b4c, dnnl_gOwi48o = dnnl_aBdc48b, dnnl_gOwI48o2i = dnnl_aBdC48b2c,
  dnnl_gOwI48o4i = dnnl_aBdC48b4c, dnnl_gOwi64o = dnnl_aBdc64b, dnnl_gOwI64o2i = dnnl_aBdC64b2c,
  dnnl_gOwI64o4i = dnnl_aBdC64b4c, dnnl_gIwo32i = dnnl_aCdb32c, dnnl_gIwO32i2o = dnnl_aCdB32c2b,
  dnnl_gIwO32i4o = dnnl_aCdB32c4b, dnnl_gIwo48i = dnnl_aCdb48c, dnnl_gIwO48i2o = dnnl_aCdB48c2b,
  dnnl_gIwO48i4o = dnnl_aCdB48c4b, dnnl_gIwo64i = dnnl_aCdb64c, dnnl_gIwO64i2o = dnnl_aCdB64c2b,
  dnnl_gIwO64i4o = dnnl_aCdB64c4b, dnnl_gwio = dnnl_adcb, dnnl_gwIo2i = dnnl_adCb2c,
  dnnl_gwIo4i = dnnl_adCb4c, dnnl_OhwI24o = dnnl_Acdb24a, dnnl_OhwI24o2i = dnnl_AcdB24a2b,
  dnnl_OhwI24o4i = dnnl_AcdB24a4b, dnnl_OhwI32o = dnnl_Acdb32a, dnnl_OhwI32o2i = dnnl_AcdB32a2b,
  dnnl_OhwI32o4i = dnnl_AcdB32a4b, dnnl_Ohwi48o = dnnl_Acdb48a, dnnl_OhwI48o2i = dnnl_AcdB48a2b,
  dnnl_OhwI48o4i = dnnl_AcdB48a4b, dnnl_Ohwi64o = dnnl_Acdb64a, dnnl_OhwI64o2i = dnnl_AcdB64a2b,
  dnnl_OhwI64o4i = dnnl_AcdB64a4b, dnnl_Ihwo32i = dnnl_Bcda32b, dnnl_IhwO32i2o = dnnl_BcdA32b2a,
  dnnl_IhwO32i4o = dnnl_BcdA32b4a, dnnl_Ihwo48i = dnnl_Bcda48b, dnnl_IhwO48i2o = dnnl_BcdA48b2a,
  dnnl_IhwO48i4o = dnnl_BcdA48b4a, dnnl_Ihwo64i = dnnl_Bcda64b, dnnl_IhwO64i2o = dnnl_BcdA64b2a,
  dnnl_IhwO64i4o = dnnl_BcdA64b4a, dnnl_hwIo2i = dnnl_cdBa2b, dnnl_hwIo4i = dnnl_cdBa4b,
  dnnl_gOhwI24o = dnnl_aBdec24b, dnnl_gOhwI32o = dnnl_aBdec32b, dnnl_gOhwI32o2i = dnnl_aBdeC32b2c,
  dnnl_gOhwI32o4i = dnnl_aBdeC32b4c, dnnl_gOhwi48o = dnnl_aBdec48b,
  dnnl_gOhwI48o2i = dnnl_aBdeC48b2c, dnnl_gOhwI48o4i = dnnl_aBdeC48b4c,
  dnnl_gOhwi64o = dnnl_aBdec64b, dnnl_gOhwI64o2i = dnnl_aBdeC64b2c,
  dnnl_gOhwI64o4i = dnnl_aBdeC64b4c, dnnl_gIhwo32i = dnnl_aCdeb32c,
  dnnl_gIhwO32i2o = dnnl_aCdeB32c2b, dnnl_gIhwO32i4o = dnnl_aCdeB32c4b,
  dnnl_gIhwo48i = dnnl_aCdeb48c, dnnl_gIhwO48i2o = dnnl_aCdeB48c2b,
  dnnl_gIhwO48i4o = dnnl_aCdeB48c4b, dnnl_gIhwo64i = dnnl_aCdeb64c,
  dnnl_gIhwO64i2o = dnnl_aCdeB64c2b, dnnl_gIhwO64i4o = dnnl_aCdeB64c4b, dnnl_ghwio = dnnl_adecb,
  dnnl_ghwIo2i = dnnl_adeCb2c, dnnl_ghwIo4i = dnnl_adeCb4c, dnnl_Odhwi24o = dnnl_Acdeb24a,
  dnnl_OdhwI24o2i = dnnl_AcdeB24a2b, dnnl_OdhwI24o4i = dnnl_AcdeB24a4b,
  dnnl_Odhwi32o = dnnl_Acdeb32a, dnnl_OdhwI32o2i = dnnl_AcdeB32a2b,
  dnnl_OdhwI32o4i = dnnl_AcdeB32a4b, dnnl_Odhwi48o = dnnl_Acdeb48a,
  dnnl_OdhwI48o2i = dnnl_AcdeB48a2b, dnnl_OdhwI48o4i = dnnl_AcdeB48a4b,
  dnnl_Odhwi64o = dnnl_Acdeb64a, dnnl_OdhwI64o2i = dnnl_AcdeB64a2b,
  dnnl_OdhwI64o4i = dnnl_AcdeB64a4b, dnnl_Idhwo32i = dnnl_Bcdea32b,
  dnnl_IdhwO32i2o = dnnl_BcdeA32b2a, dnnl_IdhwO32i4o = dnnl_BcdeA32b4a,
  dnnl_Idhwo48i = dnnl_Bcdea48b, dnnl_IdhwO48i2o = dnnl_BcdeA48b2a,
  dnnl_IdhwO48i4o = dnnl_BcdeA48b4a, dnnl_Idhwo64i = dnnl_Bcdea64b,
  dnnl_IdhwO64i2o = dnnl_BcdeA64b2a, dnnl_IdhwO64i4o = dnnl_BcdeA64b4a,
  dnnl_dhwIo2i = dnnl_cdeBa2b, dnnl_dhwIo4i = dnnl_cdeBa4b, dnnl_gOdhwi24o = dnnl_aBdefc24b,
  dnnl_gOdhwI24o2i = dnnl_aBdefC24b2c, dnnl_gOdhwI24o4i = dnnl_aBdefC24b4c,
  dnnl_gOdhwi32o = dnnl_aBdefc32b, dnnl_gOdhwI32o2i = dnnl_aBdefC32b2c,
  dnnl_gOdhwI32o4i = dnnl_aBdefC32b4c, dnnl_gOdhwi48o = dnnl_aBdefc48b,
  dnnl_gOdhwI48o2i = dnnl_aBdefC48b2c, dnnl_gOdhwI48o4i = dnnl_aBdefC48b4c,
  dnnl_gOdhwi64o = dnnl_aBdefc64b, dnnl_gOdhwI64o2i = dnnl_aBdefC64b2c,
  dnnl_gOdhwI64o4i = dnnl_aBdefC64b4c, dnnl_gIdhwo32i = dnnl_aCdefb32c,
  dnnl_gIdhwO32i2o = dnnl_aCdefB32c2b, dnnl_gIdhwO32i4o = dnnl_aCdefB32c4b,
  dnnl_gIdhwo48i = dnnl_aCdefb48c, dnnl_gIdhwO48i2o = dnnl_aCdefB48c2b,
  dnnl_gIdhwO48i4o = dnnl_aCdefB48c4b, dnnl_gIdhwo64i = dnnl_aCdefb64c,
  dnnl_gIdhwO64i2o = dnnl_aCdefB64c2b, dnnl_gIdhwO64i4o = dnnl_aCdefB64c4b,
  dnnl_gdhwio = dnnl_adefcb, dnnl_gdhwIo2i = dnnl_adefCb2c, dnnl_gdhwIo4i = dnnl_adefCb4c,
  dnnl_OI16i32o4i = dnnl_AB16b32a4b, dnnl_OI16i48o4i = dnnl_AB16b48a4b,
  dnnl_OI16i64o4i = dnnl_AB16b64a4b, dnnl_OI16i16o2i = dnnl_AB16b16a2b,
  dnnl_OI16i32o2i = dnnl_AB16b32a2b, dnnl_OI16i48o2i = dnnl_AB16b48a2b,
  dnnl_OI16i64o2i = dnnl_AB16b64a2b, dnnl_OIw16i32o4i = dnnl_ABc16b32a4b,
  dnnl_OIw16i48o4i = dnnl_ABc16b48a4b, dnnl_OIw16i64o4i = dnnl_ABc16b64a4b,
  dnnl_OIw16i32o2i = dnnl_ABc16b32a2b, dnnl_OIw16i48o2i = dnnl_ABc16b48a2b,
  dnnl_OIw16i64o2i = dnnl_ABc16b64a2b, dnnl_OIhw16i32o4i = dnnl_ABcd16b32a4b,
  dnnl_OIhw16i48o4i = dnnl_ABcd16b48a4b, dnnl_OIhw16i64o4i = dnnl_ABcd16b64a4b,
  dnnl_OIhw16i32o2i = dnnl_ABcd16b32a2b, dnnl_OIhw16i48o2i = dnnl_ABcd16b48a2b,
  dnnl_OIhw16i64o2i = dnnl_ABcd16b64a2b, dnnl_OIdhw16i32o4i = dnnl_ABcde16b32a4b,
  dnnl_OIdhw16i48o4i = dnnl_ABcde16b48a4b, dnnl_OIdhw16i64o4i = dnnl_ABcde16b64a4b,
  dnnl_OIdhw16i32o2i = dnnl_ABcde16b32a2b, dnnl_OIdhw16i48o2i = dnnl_ABcde16b48a2b,
  dnnl_OIdhw16i64o2i = dnnl_ABcde16b64a2b, dnnl_OwI16i16o2i = dnnl_AcB16b16a2b,
  dnnl_OwI16i16o4i = dnnl_AcB16b16a4b, dnnl_OhwI16i16o2i = dnnl_AcdB16b16a2b,
  dnnl_OhwI16i16o4i = dnnl_AcdB16b16a4b, dnnl_OdhwI16i16o2i = dnnl_AcdeB16b16a2b,
  dnnl_OdhwI16i16o4i = dnnl_AcdeB16b16a4b, dnnl_IwO16o16i2o = dnnl_BcA16a16b2a,
  dnnl_IwO16o16i4o = dnnl_BcA16a16b4a, dnnl_IhwO16o16i2o = dnnl_BcdA16a16b2a,
  dnnl_IhwO16o16i4o = dnnl_BcdA16a16b4a, dnnl_IdhwO16o16i2o = dnnl_BcdeA16a16b2a,
  dnnl_IdhwO16o16i4o = dnnl_BcdeA16a16b4a, dnnl_gOwI16i16o2i = dnnl_aBdC16c16b2c,
  dnnl_gOwI16i16o4i = dnnl_aBdC16c16b4c, dnnl_gOhwI16i16o2i = dnnl_aBdeC16c16b2c,
  dnnl_gOhwI16i16o4i = dnnl_aBdeC16c16b4c, dnnl_gOdhwI16i16o2i = dnnl_aBdefC16c16b2c,
  dnnl_gOdhwI16i16o4i = dnnl_aBdefC16c16b4c, dnnl_gIwO16o16i2o = dnnl_aCdB16b16c2b,
  dnnl_gIwO16o16i4o = dnnl_aCdB16b16c4b, dnnl_gIhwO16o16i2o = dnnl_aCdeB16b16c2b,
  dnnl_gIhwO16o16i4o = dnnl_aCdeB16b16c4b, dnnl_gIdhwO16o16i2o = dnnl_aCdefB16b16c2b,
  dnnl_gIdhwO16o16i4o = dnnl_aCdefB16b16c4b, dnnl_OwI16i32o2i = dnnl_AcB16b32a2b,
  dnnl_OwI16i32o4i = dnnl_AcB16b32a4b, dnnl_OwI16i48o2i = dnnl_AcB16b48a2b,
  dnnl_OwI16i48o4i = dnnl_AcB16b48a4b, dnnl_OwI16i64o2i = dnnl_AcB16b64a2b,
  dnnl_OwI16i64o4i = dnnl_AcB16b64a4b, dnnl_IwO16o32i2o = dnnl_BcA16a32b2a,
  dnnl_IwO16o32i4o = dnnl_BcA16a32b4a, dnnl_IwO16o48i2o = dnnl_BcA16a48b2a,
  dnnl_IwO16o48i4o = dnnl_BcA16a48b4a, dnnl_IwO16o64i2o = dnnl_BcA16a64b2a,
  dnnl_IwO16o64i4o = dnnl_BcA16a64b4a, dnnl_gOwI16i32o2i = dnnl_aBdC16c32b2c,
  dnnl_gOwI16i32o4i = dnnl_aBdC16c32b4c, dnnl_gOwI16i48o2i = dnnl_aBdC16c48b2c,
  dnnl_gOwI16i48o4i = dnnl_aBdC16c48b4c, dnnl_gOwI16i64o2i = dnnl_aBdC16c64b2c,
  dnnl_gOwI16i64o4i = dnnl_aBdC16c64b4c, dnnl_gIwO16o32i2o = dnnl_aCdB16b32c2b,
  dnnl_gIwO16o32i4o = dnnl_aCdB16b32c4b, dnnl_gIwO16o48i2o = dnnl_aCdB16b48c2b,
  dnnl_gIwO16o48i4o = dnnl_aCdB16b48c4b, dnnl_gIwO16o64i2o = dnnl_aCdB16b64c2b,
  dnnl_gIwO16o64i4o = dnnl_aCdB16b64c4b, dnnl_OhwI16i32o2i = dnnl_AcdB16b32a2b,
  dnnl_OhwI16i32o4i = dnnl_AcdB16b32a4b, dnnl_OhwI16i48o2i = dnnl_AcdB16b48a2b,
  dnnl_OhwI16i48o4i = dnnl_AcdB16b48a4b, dnnl_OhwI16i64o2i = dnnl_AcdB16b64a2b,
  dnnl_OhwI16i64o4i = dnnl_AcdB16b64a4b, dnnl_IhwO16o32i2o = dnnl_BcdA16a32b2a,
  dnnl_IhwO16o32i4o = dnnl_BcdA16a32b4a, dnnl_IhwO16o48i2o = dnnl_BcdA16a48b2a,
  dnnl_IhwO16o48i4o = dnnl_BcdA16a48b4a, dnnl_IhwO16o64i2o = dnnl_BcdA16a64b2a,
  dnnl_IhwO16o64i4o = dnnl_BcdA16a64b4a, dnnl_gOhwI16i32o2i = dnnl_aBdeC16c32b2c,
  dnnl_gOhwI16i32o4i = dnnl_aBdeC16c32b4c, dnnl_gOhwI16i48o2i = dnnl_aBdeC16c48b2c,
  dnnl_gOhwI16i48o4i = dnnl_aBdeC16c48b4c, dnnl_gOhwI16i64o2i = dnnl_aBdeC16c64b2c,
  dnnl_gOhwI16i64o4i = dnnl_aBdeC16c64b4c, dnnl_gIhwO16o32i2o = dnnl_aCdeB16b32c2b,
  dnnl_gIhwO16o32i4o = dnnl_aCdeB16b32c4b, dnnl_gIhwO16o48i2o = dnnl_aCdeB16b48c2b,
  dnnl_gIhwO16o48i4o = dnnl_aCdeB16b48c4b, dnnl_gIhwO16o64i2o = dnnl_aCdeB16b64c2b,
  dnnl_gIhwO16o64i4o = dnnl_aCdeB16b64c4b, dnnl_OdhwI16i32o2i = dnnl_AcdeB16b32a2b,
  dnnl_OdhwI16i32o4i = dnnl_AcdeB16b32a4b, dnnl_OdhwI16i48o2i = dnnl_AcdeB16b48a2b,
  dnnl_OdhwI16i48o4i = dnnl_AcdeB16b48a4b, dnnl_OdhwI16i64o2i = dnnl_AcdeB16b64a2b,
  dnnl_OdhwI16i64o4i = dnnl_AcdeB16b64a4b, dnnl_IdhwO16o32i2o = dnnl_BcdeA16a32b2a,
  dnnl_IdhwO16o32i4o = dnnl_BcdeA16a32b4a, dnnl_IdhwO16o48i2o = dnnl_BcdeA16a48b2a,
  dnnl_IdhwO16o48i4o = dnnl_BcdeA16a48b4a, dnnl_IdhwO16o64i2o = dnnl_BcdeA16a64b2a,
  dnnl_IdhwO16o64i4o = dnnl_BcdeA16a64b4a, dnnl_gOdhwI16i32o2i = dnnl_aBdefC16c32b2c,
  dnnl_gOdhwI16i32o4i = dnnl_aBdefC16c32b4c, dnnl_gOdhwI16i48o2i = dnnl_aBdefC16c48b2c,
  dnnl_gOdhwI16i48o4i = dnnl_aBdefC16c48b4c, dnnl_gOdhwI16i64o2i = dnnl_aBdefC16c64b2c,
  dnnl_gOdhwI16i64o4i = dnnl_aBdefC16c64b4c, dnnl_gIdhwO16o32i2o = dnnl_aCdefB16b32c2b,
  dnnl_gIdhwO16o32i4o = dnnl_aCdefB16b32c4b, dnnl_gIdhwO16o48i2o = dnnl_aCdefB16b48c2b,
  dnnl_gIdhwO16o48i4o = dnnl_aCdefB16b48c4b, dnnl_gIdhwO16o64i2o = dnnl_aCdefB16b64c2b,
  dnnl_gIdhwO16o64i4o = dnnl_aCdefB16b64c4b, dnnl_hwioG16g = dnnl_decbA16a,
  dnnl_hwioG8g = dnnl_decbA8a, dnnl_hwioG4g = dnnl_decbA4a, dnnl_dhwioG16g = dnnl_defcbA16a,
  dnnl_dhwioG8g = dnnl_defcbA8a, dnnl_dhwioG4g = dnnl_defcbA4a,
  dnnl_NCdhw40n16c = dnnl_ABcde40a16b, dnnl_NCw40n16c = dnnl_ABc40a16b,
  dnnl_NChw40n16c = dnnl_ABcd40a16b, dnnl_NCw40n32c = dnnl_ABc40a32b,
  dnnl_NChw40n32c = dnnl_ABcd40a32b, dnnl_NCdhw40n32c = dnnl_ABcde40a32b,
  dnnl_OIdhw4o8i8o2i = dnnl_ABcde4a8b8a2b, dnnl_OIhw4o8i8o2i = dnnl_ABcd4a8b8a2b,
  dnnl_OIw4o8i8o2i = dnnl_ABc4a8b8a2b, dnnl_gOIdhw4o8i8o2i = dnnl_aBCdef4b8c8b2c,
  dnnl_gOIhw4o8i8o2i = dnnl_aBCde4b8c8b2c, dnnl_gOIw4o8i8o2i = dnnl_aBCd4b8c8b2c,
  dnnl_IOdhw4i8o8i2o = dnnl_BAcde4b8a8b2a, dnnl_IOhw4i8o8i2o = dnnl_BAcd4b8a8b2a,
  dnnl_IOw4i8o8i2o = dnnl_BAc4b8a8b2a, dnnl_gIOdhw4i8o8i2o = dnnl_aCBdef4c8b8c2b,
  dnnl_gIOhw4i8o8i2o = dnnl_aCBde4c8b8c2b, dnnl_gIOw4i8o8i2o = dnnl_aCBd4c8b8c2b,
  dnnl_NCw2c32n8c = dnnl_ABc2b32a8b, dnnl_NChw2c32n8c = dnnl_ABcd2b32a8b,
  dnnl_NCdhw2c32n8c = dnnl_ABcde2b32a8b, dnnl_OIw2i8o16i4o = dnnl_ABc2b8a16b4a,
  dnnl_OIhw2i8o16i4o = dnnl_ABcd2b8a16b4a, dnnl_OIdhw2i8o16i4o = dnnl_ABcde2b8a16b4a,
  dnnl_OIw2o8i16o4i = dnnl_ABc2a8b16a4b, dnnl_OIw2o8i16o2i = dnnl_ABc2a8b16a2b,
  dnnl_IOw2i8o16i4o = dnnl_BAc2b8a16b4a, dnnl_IOw2i8o16i2o = dnnl_BAc2b8a16b2a,
  dnnl_OIhw2o8i16o4i = dnnl_ABcd2a8b16a4b, dnnl_OIhw2o8i16o2i = dnnl_ABcd2a8b16a2b,
  dnnl_IOhw2i8o16i4o = dnnl_BAcd2b8a16b4a, dnnl_IOhw2i8o16i2o = dnnl_BAcd2b8a16b2a,
  dnnl_OIdhw2o8i16o4i = dnnl_ABcde2a8b16a4b, dnnl_OIdhw2o8i16o2i = dnnl_ABcde2a8b16a2b,
  dnnl_IOdhw2i8o16i4o = dnnl_BAcde2b8a16b4a, dnnl_IOdhw2i8o16i2o = dnnl_BAcde2b8a16b2a,
  dnnl_gOIw2o8i16o2i = dnnl_aBCd2b8c16b2c, dnnl_gIOw2i8o16i2o = dnnl_aCBd2c8b16c2b,
  dnnl_gIOhw2i8o16i2o = dnnl_aBCde2c8b16c2b, dnnl_gIOdhw2i8o16i2o = dnnl_aBCdef2c8b16c2b,
  dnnl_gOIhw2o8i16o2i = dnnl_aBCde2b8c16b2c, dnnl_gOIdhw2o8i16o2i = dnnl_aBCdef2b8c16b2c,
  dnnl_gOIw2o8i16o4i = dnnl_aBCd2b8c16b4c, dnnl_gOIhw2o8i16o4i = dnnl_aBCde2b8c16b4c
} dnnl_format_tag_t;
#undef POOL_DNNL3_TAG
/* clang-format on */

#endif
