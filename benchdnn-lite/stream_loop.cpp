// Compiled once for each vector width, so it must use no inline function that other files share.
#include "stream_loop.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace bench {
namespace {

using Vector = long long __attribute__((vector_size(VECTOR_BITS / 8)));
constexpr int64_t vectors_per_line = 512 / VECTOR_BITS;

constexpr int64_t lines_per_piece = 4;
constexpr int64_t vectors_per_piece = lines_per_piece * vectors_per_line;
// On Zen 5, 2 to 4 KiB make a copy of 100 MB up to 1.5 times as fast; 1 KiB gains less.
constexpr int64_t prefetch_bytes = 4096;
constexpr Vector written = Vector{} + 0x3f8000003f800000;  // unequal bytes, so this is no memset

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
  if (non_temporal) {
#pragma GCC unroll 4
    for (; to < end; ++to) store_non_temporal(to, written);
  } else {
#pragma GCC unroll 4
    for (; to < end; ++to) *to = written;
  }
}

Vector* position(const Stream& stream, int64_t step) {
  const int64_t line = step * stream.lines_per_step;
  return reinterpret_cast<Vector*>(stream.data) +
         (line < stream.lines ? line : stream.lines) * vectors_per_line;
}

// A stream's place in a copy.
class Cursor {
 public:
  Cursor() = default;
  Cursor(const Stream& stream, int64_t first_step, int64_t end_step)
      : next_(position(stream, first_step)),
        end_(position(stream, end_step)),
        pieces_((end_ - next_) / vectors_per_piece),
        is_output_(stream.is_output) {}

  int64_t pieces() const { return pieces_; }

  // Spreads its pieces evenly over `turns` calls.
  [[gnu::always_inline]] void take_turn(int64_t turns, bool non_temporal, Vector& seen) {
    credit_ += pieces_;
    if (credit_ < turns) return;
    credit_ -= turns;
    if (!is_output_ || !non_temporal) {
      const uintptr_t ahead = reinterpret_cast<uintptr_t>(next_) + prefetch_bytes;
#pragma GCC unroll 4
      for (int line = 0; line < lines_per_piece; ++line) {
        __builtin_prefetch(reinterpret_cast<const void*>(ahead + 64 * line));
      }
    }
    Vector piece = {};
    if (!is_output_) {
#pragma GCC unroll 16
      for (int index = 0; index < vectors_per_piece; ++index) piece |= next_[index];
    } else if (non_temporal) {
#pragma GCC unroll 16
      for (int index = 0; index < vectors_per_piece; ++index)
        store_non_temporal(next_ + index, written);
    } else {
#pragma GCC unroll 16
      for (int index = 0; index < vectors_per_piece; ++index) next_[index] = written;
    }
    seen |= piece;
    next_ += vectors_per_piece;
  }

  // What is left is less than a piece.
  [[gnu::always_inline]] void finish(bool non_temporal, Vector& seen) const {
    if (is_output_) {
      write(next_, end_, non_temporal);
    } else {
      seen |= read(next_, end_);
    }
  }

 private:
  Vector* next_ = nullptr;
  Vector* end_ = nullptr;
  int64_t pieces_ = 0;
  int64_t credit_ = 0;
  bool is_output_ = false;
};

int64_t larger(int64_t left, int64_t right) { return left > right ? left : right; }

// Three cursors stay in registers, and serve a source, a destination and a workspace.
Vector copy(Cursor first, Cursor second, Cursor third, bool non_temporal) {
  Vector seen = {};
  const int64_t turns = larger(first.pieces(), larger(second.pieces(), third.pieces()));
  for (int64_t turn = 0; turn < turns; ++turn) {
    first.take_turn(turns, non_temporal, seen);
    second.take_turn(turns, non_temporal, seen);
    third.take_turn(turns, non_temporal, seen);
  }
  first.finish(non_temporal, seen);
  second.finish(non_temporal, seen);
  third.finish(non_temporal, seen);
  return seen;
}

int64_t conclude(Vector seen, [[maybe_unused]] bool non_temporal) {
#ifdef __x86_64__
  if (non_temporal) _mm_sfence();
#endif
  int64_t digest = 0;
  for (int lane = 0; lane < VECTOR_BITS / 64; ++lane) digest |= seen[lane];
  return digest;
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
  return conclude(seen, non_temporal);
}

int64_t COPY_LOOP(const Stream* streams, int count, int64_t first_step, int64_t end_step,
                  bool non_temporal) {
  const auto cursor = [&](int index) {
    return index < count ? Cursor(streams[index], first_step, end_step) : Cursor();
  };
  Vector seen = {};
  for (int index = 0; index < count; index += 3) {
    seen |= copy(cursor(index), cursor(index + 1), cursor(index + 2), non_temporal);
  }
  return conclude(seen, non_temporal);
}

}  // namespace bench
