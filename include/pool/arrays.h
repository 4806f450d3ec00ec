/* Whole jobs on arrays of any rank: blocks, filters with borders, and rolling windows, with absent
 * elements. docs/arrays.md defines every result. pool.h has the rules for structs, errors,
 * threads and the stack, which hold here too. arrays.hpp wraps this header. */
#ifndef POOL_ARRAYS_H
#define POOL_ARRAYS_H

#include "pool.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* An array with its data, which may have any alignment. */
typedef struct pool_array {
  uint32_t struct_size;
  uint32_t data_type; /* as in pool_tensor_t */
  uint32_t rank;      /* 0 to 32 */
  uint32_t flags;
  void* data; /* the element whose indices are all 0; NULL will do for an empty array */
  int64_t shape[32];
  int64_t byte_strides[32]; /* with POOL_ARRAY_STRIDED; of any sign */
} pool_array_t;

/* pool_array_t.flags */
enum {
  POOL_ARRAY_STRIDED = 1, /* without it, the array is dense and row-major */
  POOL_ARRAY_SWAPPED = 2  /* the bytes of each element are in the other order than this CPU's */
};

/* pool_windows_t.statistic */
enum {
  POOL_STATISTIC_MEAN = 0,
  POOL_STATISTIC_SUM = 1,
  POOL_STATISTIC_MIN = 2,
  POOL_STATISTIC_MAX = 3,
  POOL_STATISTIC_ROOT_MEAN_SQUARE = 4,
  POOL_STATISTIC_COUNT = 5, /* of the elements that are present */
  POOL_STATISTIC_VARIANCE = 6,
  POOL_STATISTIC_DEVIATION = 7,
  POOL_STATISTIC_MODE = 8, /* the smallest on a tie; this and the next are for blocks only */
  POOL_STATISTIC_MEDIAN = 9
};

/* pool_windows_t.placement */
enum {
  POOL_PLACEMENT_BLOCKS = 0,       /* side by side; a last one may be partial */
  POOL_PLACEMENT_WHOLE_BLOCKS = 1, /* the same without it */
  POOL_PLACEMENT_CENTRED = 2,      /* one for each element, from size / 2 before it on */
  POOL_PLACEMENT_TRAILING = 3      /* one for each element, that ends with it */
};

/* pool_windows_t.border: what lies beyond the ends of a b c d. Blocks take only the first. */
enum {
  POOL_BORDER_ABSENT = 0,
  POOL_BORDER_REFLECT = 1, /* b a | a b c d | d c */
  POOL_BORDER_MIRROR = 2,  /* c b | a b c d | c b */
  POOL_BORDER_NEAREST = 3, /* a a | a b c d | d d */
  POOL_BORDER_WRAP = 4,    /* c d | a b c d | a b */
  POOL_BORDER_CONSTANT = 5
};

/* What to compute. */
typedef struct pool_windows {
  uint32_t struct_size;
  uint32_t statistic;
  uint32_t placement;
  uint32_t border;
  /* Along each of the input's axes, at least 1. A window holds under 2^31 elements. With a border
   * that is not absent, a size is at most 65,536 more than twice its axis. */
  int64_t size[32];
  double border_value; /* for POOL_BORDER_CONSTANT */
  int64_t ddof;        /* a variance divides by its count less this */

  /* An element is absent if a mask says so, if it equals `nodata`, or if it is NaN and that is
   * skipped. A result is absent if fewer than `min_count` elements are present, or if its statistic
   * needs more: only a sum can do with none, and a count is never absent. */
  int64_t min_count;
  const void* nodata; /* one element of the input's type, in this CPU's byte order; or NULL */
  /* The same of the output's type, which an absent result gets. NULL means NaN. A result of
   * integers that might be absent is refused unless it has this or an output mask. */
  const void* fill;
  uint32_t skips_nan; /* 0 or 1 */

  int32_t thread_count; /* these three as in pool_execution_t */
  void (*run_tasks)(void* pool, int64_t count, pool_task_t task, void* task_context);
  void* pool;
} pool_windows_t;

/* Arrays of POOL_BOOL, of which any may be NULL. The first two broadcast to the input's shape. */
typedef struct pool_masks {
  uint32_t struct_size;
  const pool_array_t* where;       /* true where an element is present */
  const pool_array_t* mask;        /* true where it is absent */
  const pool_array_t* output_mask; /* is written: true where a result is absent */
} pool_masks_t;

/* Describes the result as a dense array without data, of the type that NumPy would give it. Set
 * `output->struct_size` first. You may change all but its shape afterwards: integers are rounded to
 * even and saturate, and NaN gives `fill`, or else 0. */
pool_status_t pool_infer_array(const pool_windows_t* windows, const pool_array_t* input,
                               pool_array_t* output);

/* Computes. `masks` may be NULL. The bytes from the first element to the last of an array that is
 * written must lie apart from those of any other. It allocates scratch for each thread that works:
 * a few megabytes at most, or for a large window up to a few hundred bytes for each of its
 * elements. */
pool_status_t pool_reduce_array(const pool_windows_t* windows, const pool_array_t* input,
                                const pool_array_t* output, const pool_masks_t* masks);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif /* POOL_ARRAYS_H */
