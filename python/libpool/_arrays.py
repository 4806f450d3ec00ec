"""Bringing arrays into the two dense layouts that the vector kernels take."""

from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _dlpack
from ._native import CHANNELS_LAST, PLAIN


class SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...


Array: TypeAlias = NDArray[Any]
ArrayLike: TypeAlias = Array | SupportsDLPack
DType: TypeAlias = np.dtype[Any]
Shape: TypeAlias = tuple[int, ...]

INDEX_DTYPE: DType = np.dtype(np.int64)

_CHANNELS_TO_END = {3: (0, 2, 1), 4: (0, 2, 3, 1), 5: (0, 2, 3, 4, 1)}
_CACHE_LINE = 64
_ALIGN_FROM_BYTES = 1 << 16  # below this, aligning takes longer than it can save


def as_array(name: str, value: ArrayLike) -> Array:
    if type(value) is np.ndarray:
        return value
    if isinstance(value, np.ndarray):
        if isinstance(value, np.ma.MaskedArray):
            raise TypeError(f"{name} is a masked array, whose mask would be ignored; use filled()")
        return np.asarray(value)
    if hasattr(value, "__dlpack__"):
        return _dlpack.view(name, value)
    raise TypeError(f"{name} must be a NumPy array or a DLPack tensor, not {type(value).__name__}")


def as_output(out: ArrayLike, shape: Shape, dtype: DType) -> Array:
    array = as_array("out", out)
    if array.dtype != dtype:
        raise TypeError(f"out must have dtype {dtype}, not {array.dtype}")
    if array.shape != shape:
        raise ValueError(f"out must have shape {shape}, not {array.shape}")
    if not array.flags.writeable:
        raise ValueError("out is read-only")
    if array.size and any(
        n > 1 and step == 0 for n, step in zip(shape, array.strides, strict=True)
    ):
        raise ValueError("out is broadcast, so its elements overlap")
    return array


def has_layout(array: Array, layout: int) -> bool:
    if layout == CHANNELS_LAST:
        array = array.transpose(_CHANNELS_TO_END[array.ndim])
    return array.flags.c_contiguous


def dense_layout(array: Array) -> int | None:
    if array.flags.c_contiguous:
        return PLAIN
    return CHANNELS_LAST if has_layout(array, CHANNELS_LAST) else None


def dense(name: str, value: ArrayLike) -> tuple[Array, int]:
    """Return the array and its layout. Copying a view beats pooling it one element at a time."""
    array = value if type(value) is np.ndarray else as_array(name, value)
    if not 3 <= array.ndim <= 5:
        raise ValueError(f"{name} must be (N, C, ...) with 1 to 3 spatial axes, not {array.shape}")
    layout = dense_layout(array)
    if layout is not None and array.dtype.isnative:
        return array, layout
    if layout is None:
        layout = CHANNELS_LAST if 0 < abs(array.strides[1]) < abs(array.strides[-1]) else PLAIN
    return copy(array, array.dtype.newbyteorder("="), layout), layout


def dense_indices(value: ArrayLike, shape: Shape, layout: int) -> Array:
    array = as_array("indices", value)
    if array.dtype.kind not in "iu" or not np.can_cast(array.dtype, INDEX_DTYPE):
        raise TypeError(f"indices must have dtype int64, not {array.dtype}")
    if array.shape != shape:
        raise ValueError(f"indices must have shape {shape}, not {array.shape}")
    if array.dtype == INDEX_DTYPE and has_layout(array, layout):
        return array
    return copy(array, INDEX_DTYPE, layout)


def copy(array: Array, dtype: DType, layout: int) -> Array:
    result = Allocator(array.shape, dtype, layout).allocate()
    result[...] = array
    return result


class Allocator:
    """Makes uninitialised dense arrays of one kind."""

    def __init__(self, shape: Shape, dtype: DType, layout: int) -> None:
        axes = _CHANNELS_TO_END[len(shape)] if layout == CHANNELS_LAST else range(len(shape))
        strides = [0] * len(shape)
        self.bytes = dtype.itemsize
        for axis in reversed(axes):
            strides[axis] = self.bytes
            self.bytes *= shape[axis]
        self.shape, self.dtype, self.strides = shape, dtype, tuple(strides)

    def allocate(self) -> Array:
        if self.bytes < _ALIGN_FROM_BYTES:
            return np.ndarray(self.shape, self.dtype, None, 0, self.strides)
        memory = np.empty(self.bytes + _CACHE_LINE, np.uint8)
        offset = -memory.ctypes.data % _CACHE_LINE
        return np.ndarray(self.shape, self.dtype, memory, offset, self.strides)
