"""pool/pool.h and pool/arrays.h through ctypes, which releases the GIL during every call."""

import ctypes
import functools
import struct
import sys
from ctypes import POINTER, c_char_p, c_double, c_float, c_int32, c_int64, c_uint32, c_void_p
from pathlib import Path
from typing import Any

from ._checks import integer

FORWARD, BACKWARD, UNPOOL = range(3)
PLAIN, CHANNELS_LAST, CUSTOM = 0, 1, 4
STRIDED, SWAPPED = 1, 2
MOST_AXES = 32
DATA_TYPES = {
    "float32": 1,
    "float64": 2,
    "float16": 3,
    "bfloat16": 4,
    "int32": 5,
    "int16": 6,
    "int8": 7,
    "uint8": 8,
    "bool": 9,
    "uint16": 10,
    "uint32": 11,
    "int64": 12,
    "uint64": 13,
    "float8_e5m2": 14,
    "float8_e4m3fn": 15,
}

# A pool_array_t of each rank. Packing one takes a tenth as long as filling a Structure.
ARRAY_LAYOUTS = [
    struct.Struct("=4IQ" + f"{rank}q{8 * (MOST_AXES - rank)}x" * 2) for rank in range(MOST_AXES + 1)
]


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


class Windows(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("statistic", c_uint32),
        ("placement", c_uint32),
        ("border", c_uint32),
        ("size", c_int64 * MOST_AXES),
        ("border_value", c_double),
        ("ddof", c_int64),
        ("min_count", c_int64),
        ("nodata", c_char_p),
        ("fill", c_char_p),
        ("skips_nan", c_uint32),
        ("thread_count", c_int32),
        ("run_tasks", c_void_p),
        ("pool", c_void_p),
    )


class Masks(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("where", c_char_p),
        ("mask", c_char_p),
        ("output_mask", c_char_p),
    )


@functools.lru_cache(maxsize=64)  # a dtype takes microseconds to tell its name
def is_supported(dtype: Any) -> bool:
    return dtype.name in DATA_TYPES and bool(dtype.isnative)


def data_type_of(name: str, dtype: Any) -> int:
    if not is_supported(dtype):
        raise TypeError(f"{name} must be one of {', '.join(DATA_TYPES)}, not {dtype}")
    return DATA_TYPES[dtype.name]


def address_of(array: Any) -> int:
    """NumPy's own way takes five times as long, which a small call would notice."""
    if array.flags.carray and array.size and array.dtype.isbuiltin == 1:
        return ctypes.addressof(ctypes.c_char.from_buffer(array))
    address: int = array.ctypes.data
    return address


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
    loaded.pool_plan_run.argtypes = (c_void_p, POINTER(Execution))
    loaded.pool_plan_kernel_name.argtypes = (c_void_p, POINTER(c_char_p))
    loaded.pool_plan_destroy.argtypes = (c_void_p,)
    loaded.pool_plan_destroy.restype = None
    # The calls of arrays.h are given bytes alone, which ctypes passes sooner without argtypes.
    return loaded


library = _load()

_EXCEPTIONS = {1: ValueError, 2: ValueError, 3: MemoryError}


def check(status: int) -> None:
    if status:
        raise _EXCEPTIONS.get(status, RuntimeError)(library.pool_last_error().decode())


def set_num_threads(count: int) -> None:
    """Set how many threads a call may use.

    count: up to 1024; 0 returns to the default.

    >>> libpool.set_num_threads(0)
    """
    check(library.pool_set_thread_count(integer("count", count, 0, 1024)))


def get_num_threads() -> int:
    """Return the count that was set, or else OMP_NUM_THREADS, or else the usable CPUs.

    >>> libpool.get_num_threads() >= 1
    True
    """
    return int(library.pool_get_thread_count())
