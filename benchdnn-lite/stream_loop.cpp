// Compiled once for each vector width, so it must use no inline function that other files share.
#include "stream_loop.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace bench {
namespace {

using Vector = long long __attribute__((vector_size(VECTOR_BITS / 8)));
constexpr int64_t vectors_per_line = 512 / VECTOR_BITS;

void store_non_temporal(Vector* address, Vector value) {
#if VECTOR_BITS == 512
  _mm512_stream_si512(address, value);
#elif VECTOR_BITS == 256
  _mm256_stream_si256(address, value);
#elif defined(__x86_64__)
  _mm_stream_si128(address, value);
#elif defined(__aarch64__)
  asm("stnp %d1, %d1, %0" : "=Q"(*address) : "w"(value));
#else
  *address = value;
#endif
}

Vector read(const Vector* from, const Vector* end) {
  Vector first = {};
  Vector second = {};
  for (; end - from >= 8; from += 8) {
    first |= (from[0] | from[1]) | (from[2] | from[3]);
    second |= (from[4] | from[5]) | (from[6] | from[7]);
  }
  for (; from < end; ++from) first |= *from;
  return first | second;
}

void write(Vector* to, const Vector* end, bool non_temporal) {
  const Vector value = Vector{} + 0x3f8000003f800000;  // unequal bytes, so this is no memset
  if (non_temporal) {
#pragma GCC unroll 4
    for (; to < end; ++to) store_non_temporal(to, value);
  } else {
#pragma GCC unroll 4
    for (; to < end; ++to) *to = value;
  }
}

Vector* position(const Stream& stream, int64_t step) {
  const int64_t line = step * stream.lines_per_step;
  return reinterpret_cast<Vector*>(stream.data) +
         (line < stream.lines ? line : stream.lines) * vectors_per_line;
}

}  // namespace

int64_t STREAM_LOOP(const Stream* streams, int count, int64_t first_step, int64_t end_step,
                    bool non_temporal) {
  Vector seen = {};
  for (int64_t step = first_step; step < end_step; ++step) {
    for (const Stream* stream = streams; stream < streams + count; ++stream) {
      if (stream->is_output) {
        write(position(*stream, step), position(*stream, step + 1), non_temporal);
      } else {
        seen |= read(position(*stream, step), position(*stream, step + 1));
      }
    }
  }
#ifdef __x86_64__
  if (non_temporal) _mm_sfence();
#endif
  int64_t digest = 0;
  for (int lane = 0; lane < VECTOR_BITS / 64; ++lane) digest |= seen[lane];
  return digest;
}

}  // namespace bench
