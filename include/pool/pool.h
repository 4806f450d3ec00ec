/* libpool's own API: pooling in one to three dimensions, from C and through any FFI.
 *
 * Describe the operation in a pool_desc_t and each tensor in a pool_tensor_t. Then either call
 * pool_compute, or create a plan and execute it many times. docs/semantics.md defines every result.
 *
 * C++       pool.hpp wraps this header.
 * Arrays    arrays.h has blocks, filters and rolling windows, for any rank.
 * Structs   Zero a struct, set `struct_size` to its size in bytes, and fill in what you need.
 *           Later releases only append fields whose zero keeps today's meaning, so a compiled
 *           caller or a binding keeps working. An older library takes a newer struct as long as
 *           the fields that it does not know are zero. No call keeps a pointer to a struct.
 * Errors    A call that fails returns a status other than POOL_SUCCESS and has written nothing.
 *           pool_last_error says why.
 * Threads   Every function may be called from any number of threads at once.
 * Stack     A call needs up to 112 KB of stack on each thread that works on it. With less, it
 *           succeeds or faults at the stack's guard page.
 */
#ifndef POOL_POOL_H
#define POOL_POOL_H

#include <stdint.h>

/* The release of this header. pool_version tells that of the library. */
#define POOL_VERSION_MAJOR 0
#define POOL_VERSION_MINOR 3
#define POOL_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* ---- Statuses ---- */

typedef int32_t pool_status_t;
enum {
  POOL_SUCCESS = 0,
  POOL_INVALID_ARGUMENT = 1,
  POOL_UNSUPPORTED = 2, /* meaningful, but not offered by this release */
  POOL_OUT_OF_MEMORY = 3,
  POOL_INTERNAL_ERROR = 4
};

/* Why this thread's latest failed pool_* call failed; empty if none has. The library owns the
 * text, which lasts until the next failure on this thread. */
const char* pool_last_error(void);

/* ---- Tensors ---- */

/* pool_tensor_t.data_type */
enum {
  POOL_F32 = 1,
  POOL_F64 = 2,
  POOL_F16 = 3,
  POOL_BF16 = 4,
  POOL_S32 = 5,
  POOL_S16 = 6,
  POOL_S8 = 7,
  POOL_U8 = 8,
  POOL_BOOL = 9, /* any byte but 0 is read as 1; results are rounded and saturated to 0 or 1 */
  POOL_U16 = 10,
  POOL_U32 = 11,
  POOL_S64 = 12,
  POOL_U64 = 13,
  POOL_F8_E5M2 = 14,
  POOL_F8_E4M3 = 15 /* has no infinities: they, and numbers that round above 448, become NaN */
};

/* pool_tensor_t.layout */
enum {
  POOL_LAYOUT_PLAIN = 0,         /* row-major: NCW, NCHW, NCDHW */
  POOL_LAYOUT_CHANNELS_LAST = 1, /* NWC, NHWC, NDHWC */
  POOL_LAYOUT_BLOCKED_8 = 2,     /* nChw8c and its kin; channels are padded to whole blocks */
  POOL_LAYOUT_BLOCKED_16 = 3,    /* nChw16c and its kin */
  POOL_LAYOUT_CUSTOM = 4         /* as `strides` and the block fields say */
};

/* A tensor without its data, which may have any alignment. */
typedef struct pool_tensor {
  uint32_t struct_size;
  uint32_t data_type;
  uint32_t layout;
  uint32_t rank;    /* 3, 4 or 5 */
  int64_t shape[5]; /* batch, channels, then space, outermost first, whatever the layout */

  /* An integer q stands for (q - zero_point) * scale. Leave both zero for plain numbers. */
  float scale; /* 0 means 1 */
  int32_t zero_point;

  /* Only POOL_LAYOUT_CUSTOM reads the rest, which is oneDNN's blocking descriptor. For a strided
   * view, set `strides` alone. A blocked axis is padded to whole blocks. */
  int64_t strides[5]; /* in elements, from one block to the next; not negative */
  int64_t block_count;
  int64_t block_sizes[12]; /* the blocks lie innermost in memory, the last one innermost of all */
  int64_t block_axes[12];  /* the position in `shape` that each block divides */
} pool_tensor_t;

/* The bytes that a buffer for `tensor` needs, padding and gaps included. */
pool_status_t pool_tensor_bytes(const pool_tensor_t* tensor, int64_t* bytes);

/* ---- Operations ---- */

/* pool_desc_t.operation. `input` is always the tensor that is read, `output` the one written. */
enum {
  POOL_FORWARD = 0,
  /* From the gradient of the forward call's output to that of its input, on floats. Keep that
   * call's other fields. Max and min need its indices; Lp and root mean square need its input,
   * which only a pool_execution_t can pass. */
  POOL_BACKWARD = 1,
  /* Max unpooling: each input element goes where its index says, and the rest become zero. */
  POOL_UNPOOL = 2
};

/* pool_desc_t.reduction */
enum {
  POOL_MAX = 0,
  POOL_MIN = 1,
  POOL_SUM = 2,
  POOL_MEAN = 3,
  POOL_ROOT_MEAN_SQUARE = 4,
  POOL_LP = 5 /* (sum of |x|^power)^(1 / power) */
};

/* pool_desc_t.convention: whose rules settle the output size, the result of a window without a
 * number in it, and each field left at its BY_CONVENTION value. */
enum {
  POOL_CONVENTION_PYTORCH = 0,
  POOL_CONVENTION_ONNX = 1,
  POOL_CONVENTION_ONEDNN = 2,
  POOL_CONVENTION_ARMNN = 3,
  POOL_CONVENTION_TENSORFLOW = 4 /* and LiteRT */
};

/* pool_desc_t.window */
enum {
  POOL_WINDOW_FIXED = 0,   /* `kernel_size` taps, `dilation` apart, moving by `stride` */
  POOL_WINDOW_GLOBAL = 1,  /* one window over each whole plane */
  POOL_WINDOW_ADAPTIVE = 2 /* as many windows as `output_size` says, spread over the plane */
};

/* pool_desc_t.padding */
enum {
  POOL_PADDING_EXPLICIT = 0,   /* `padding_before` and `padding_after` */
  POOL_PADDING_SAME_UPPER = 1, /* enough for ceil(input / stride) outputs; an odd unit goes after */
  POOL_PADDING_SAME_LOWER = 2  /* the same, with an odd unit before */
};

/* pool_desc_t.rounding: whether a last window may overhang explicit padding. */
enum { POOL_ROUNDING_FLOOR = 0, POOL_ROUNDING_CEIL = 1 };

/* pool_desc_t.divisor: what mean and root mean square divide by. */
enum {
  POOL_DIVISOR_BY_CONVENTION = 0, /* PyTorch's leaves SAME padding out */
  POOL_DIVISOR_WHOLE_KERNEL = 1,
  POOL_DIVISOR_PADDED_WINDOW = 2, /* the taps on elements or on padding, but not those beyond */
  POOL_DIVISOR_REAL_ELEMENTS = 3
};

/* pool_desc_t.nan_rule: what max and min do with NaN. All but the last let it through sums. */
enum {
  POOL_NAN_BY_CONVENTION = 0,
  POOL_NAN_PROPAGATE = 1,
  POOL_NAN_SKIP = 2,
  /* Sum and mean skip it too, and a mean does not count it. Not for norms, nor sums' gradients. */
  POOL_NAN_SKIP_IN_SUMS_TOO = 3
};

/* pool_desc_t.ties: where a result halfway between two integers goes. */
enum { POOL_TIES_BY_CONVENTION = 0, POOL_TIES_TO_EVEN = 1, POOL_TIES_AWAY_FROM_ZERO = 2 };

/* pool_desc_t.indices: how the winner of a max or min is numbered, whatever the layout. */
enum {
  POOL_INDICES_NONE = 0,
  POOL_INDICES_BY_CONVENTION = 1,
  POOL_INDICES_PLANE = 2,              /* row-major within one channel, as PyTorch */
  POOL_INDICES_TENSOR = 3,             /* row-major within the whole tensor, as ONNX */
  POOL_INDICES_TENSOR_COLUMN_MAJOR = 4 /* as ONNX with storage_order 1 */
};

/* What to compute. Each array has one entry for each spatial axis, in the order of `shape`: a 2D
 * kernel is {height, width}. Numbers that the choices above them do not call for are ignored. */
typedef struct pool_desc {
  uint32_t struct_size;
  uint32_t operation;
  uint32_t reduction;
  uint32_t convention;
  uint32_t window;
  uint32_t padding;
  uint32_t rounding;
  uint32_t divisor;
  uint32_t nan_rule;
  uint32_t ties;
  uint32_t indices;
  int32_t thread_count; /* at most this many; 0 means pool_get_thread_count() at each execution */

  int64_t kernel_size[3];
  int64_t stride[3];   /* at least 1, as a kernel size is */
  int64_t dilation[3]; /* 1 is dense; so is 0 */
  int64_t padding_before[3];
  int64_t padding_after[3];
  int64_t output_size[3];   /* of the pooled tensor, for POOL_WINDOW_ADAPTIVE */
  int64_t divisor_override; /* unless 0, it replaces the divisor */
  double power;             /* for POOL_LP: positive, or plus or minus infinity */
  /* For POOL_LP, 0 or 1. With 1, the sum of powers is multiplied by the kernel's taps over the
   * window's real elements before the root, as PyTorch does where ceil mode cuts a window short. */
  int64_t scales_to_whole_kernel;
} pool_desc_t;

/* Describes the result of POOL_FORWARD or POOL_UNPOOL. Set `output->struct_size` first. The result
 * is dense, and has the input's type, quantization and order in memory. You may change any of those
 * afterwards, but not the shape. Only unpooling takes other spatial sizes than the inferred ones,
 * and it keeps the type and quantization. */
pool_status_t pool_infer_output(const pool_desc_t* desc, const pool_tensor_t* input,
                                pool_tensor_t* output);

/* Computes in one call.
 *
 * `indices` has the shape and layout of the pooled tensor: POOL_FORWARD writes it like `output`,
 * and the other operations read it like `input`. It is NULL with POOL_INDICES_NONE. An empty
 * tensor's pointer may be NULL too. What is written must not overlap any other buffer. */
pool_status_t pool_compute(const pool_desc_t* desc, const pool_tensor_t* input,
                           const void* input_data, const pool_tensor_t* output, void* output_data,
                           int64_t* indices);

/* ---- Plans ---- */

/* An operation on given shapes, checked and bound to a kernel. It never changes. */
typedef struct pool_plan pool_plan_t;

/* Stores a new plan in `*plan`. Its size does not grow with the tensors. The first plan of the
 * process that needs large scratch, here or in pool_compute, reserves 2 MB for each CPU. */
pool_status_t pool_plan_create(const pool_desc_t* desc, const pool_tensor_t* input,
                               const pool_tensor_t* output, pool_plan_t** plan);

/* Computes as pool_compute does, and allocates nothing but the threads that it is the first to
 * need. Threads may share a plan. */
pool_status_t pool_plan_execute(const pool_plan_t* plan, const void* input_data, void* output_data,
                                int64_t* indices);

/* One task of a job. */
typedef void (*pool_task_t)(void* task_context, int64_t number);

/* The buffers and the threads of one execution. */
typedef struct pool_execution {
  uint32_t struct_size;
  /* At most this many, in place of the plan's and the process's counts; 0 keeps those. */
  int32_t thread_count;

  const void* input_data;
  void* output_data;
  int64_t* indices;
  /* For the gradient of Lp and of root mean square: what was pooled. It has the type, the shape and
   * the layout of `output`. Other operations ignore it. */
  const void* forward_input_data;

  /* Your thread pool, or NULL for libpool's threads, which are otherwise never started. It should
   * call task(task_context, n) for each n from 0 to count - 1, on any threads and in any order. It
   * must not return while a call is running or still to come. Tasks that it leaves out, as a
   * cancelled pool does, then run on the calling thread. None waits for another to start.
   * `count` is from 2 to 1024, and at most the thread count if one is set. An execution may bring
   * several jobs in turn, and a small one brings none. */
  void (*run_tasks)(void* pool, int64_t count, pool_task_t task, void* task_context);
  void* pool;
} pool_execution_t;

/* As pool_plan_execute, with more to say. The bits do not depend on the threads. */
pool_status_t pool_plan_run(const pool_plan_t* plan, const pool_execution_t* execution);

/* For callers who schedule the work themselves. Stores how many parts a plan has, from 1 to 1024.
 * A plan has one if it is small, or must check or join before it writes, as unpooling must. */
pool_status_t pool_plan_part_count(const pool_plan_t* plan, int64_t* count);

/* Runs one part on the calling thread, ignoring the execution's threads. Parts write apart from one
 * another, and may run at once or in any order. Together they do what pool_plan_run does. */
pool_status_t pool_plan_run_part(const pool_plan_t* plan, const pool_execution_t* execution,
                                 int64_t part);

/* Stores the kernel's name, "libpool:<instruction set>:<kernel>", in `*name`. The text is never
 * freed. It is for people: a later release may choose another kernel. */
pool_status_t pool_plan_kernel_name(const pool_plan_t* plan, const char** name);

/* Frees a plan that no thread is executing. NULL is allowed. */
void pool_plan_destroy(pool_plan_t* plan);

/* ---- The library ---- */

/* Sets how many threads, from 1 to 1024, a pool_* call in this process may use. 0 returns to
 * the default: OMP_NUM_THREADS, or else the CPUs that the process may use, within a container's
 * quota. Results have the same bits for any count. */
pool_status_t pool_set_thread_count(int32_t count);

/* The count that was set, or else the default. */
int32_t pool_get_thread_count(void);

/* The release, as "major.minor.patch". */
const char* pool_version(void);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif /* POOL_POOL_H */
