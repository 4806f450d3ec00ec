"""pool/pool.h through ctypes, which releases the GIL during every call."""

import ctypes
import sys
from ctypes import POINTER, c_char_p, c_double, c_float, c_int32, c_int64, c_uint32, c_void_p
from pathlib import Path

from ._checks import integer

FORWARD, BACKWARD, UNPOOL = range(3)
PLAIN, CHANNELS_LAST, CUSTOM = 0, 1, 4


class Tensor(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("data_type", c_uint32),
        ("layout", c_uint32),
        ("rank", c_uint32),
        ("shape", c_int64 * 5),
        ("scale", c_float),
        ("zero_point", c_int32),
        ("strides", c_int64 * 5),
        ("block_count", c_int64),
        ("block_sizes", c_int64 * 12),
        ("block_axes", c_int64 * 12),
    )


class Desc(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("operation", c_uint32),
        ("reduction", c_uint32),
        ("convention", c_uint32),
        ("window", c_uint32),
        ("padding", c_uint32),
        ("rounding", c_uint32),
        ("divisor", c_uint32),
        ("nan_rule", c_uint32),
        ("ties", c_uint32),
        ("indices", c_uint32),
        ("thread_count", c_int32),
        ("kernel_size", c_int64 * 3),
        ("stride", c_int64 * 3),
        ("dilation", c_int64 * 3),
        ("padding_before", c_int64 * 3),
        ("padding_after", c_int64 * 3),
        ("output_size", c_int64 * 3),
        ("divisor_override", c_int64),
        ("power", c_double),
        ("scales_to_whole_kernel", c_int64),
    )


class Execution(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("thread_count", c_int32),
        ("input_data", c_void_p),
        ("output_data", c_void_p),
        ("indices", c_void_p),
        ("forward_input_data", c_void_p),
        ("run_tasks", c_void_p),
        ("pool", c_void_p),
    )


def find_library(name: str) -> str:
    """An editable install keeps the libraries in another of the package's folders."""
    suffix = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
    paths = [Path(folder, f"lib{name}{suffix}") for folder in sys.modules[__package__].__path__]
    return str(next((path for path in paths if path.exists()), paths[0]))


def _load() -> ctypes.CDLL:
    loaded = ctypes.CDLL(find_library("pool_native"))
    loaded.pool_last_error.restype = c_char_p
    loaded.pool_version.restype = c_char_p
    loaded.pool_infer_output.argtypes = (POINTER(Desc), POINTER(Tensor), POINTER(Tensor))
    loaded.pool_plan_create.argtypes = (*loaded.pool_infer_output.argtypes, POINTER(c_void_p))
    loaded.pool_plan_execute.argtypes = (c_void_p,) * 4
    loaded.pool_plan_run.argtypes = (c_void_p, POINTER(Execution))
    loaded.pool_plan_kernel_name.argtypes = (c_void_p, POINTER(c_char_p))
    loaded.pool_plan_destroy.argtypes = (c_void_p,)
    loaded.pool_plan_destroy.restype = None
    return loaded


library = _load()

_EXCEPTIONS = {1: ValueError, 2: ValueError, 3: MemoryError}


def check(status: int) -> None:
    if status:
        raise _EXCEPTIONS.get(status, RuntimeError)(library.pool_last_error().decode())


def set_num_threads(count: int) -> None:
    """Set how many threads a call may use, up to 1024. 0 returns to the default."""
    check(library.pool_set_thread_count(integer("count", count, 0, 1024)))


def get_num_threads() -> int:
    """Return the count that was set, or else OMP_NUM_THREADS, or else the usable CPUs."""
    return int(library.pool_get_thread_count())
