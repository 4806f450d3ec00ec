/* How the oneDNN headers here open an enumeration. In C++ it gets a fixed type, so that, as in C,
 * it may hold a value without a name, which the library can then refuse. */
#ifndef POOL_ABI_ENUM_H
#define POOL_ABI_ENUM_H

#ifdef __cplusplus
#define POOL_ABI_ENUM enum : unsigned
#else
#define POOL_ABI_ENUM enum
#endif

#endif
