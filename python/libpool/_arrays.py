"""Describing arrays to the library, and copying those that its vector kernels cannot take."""

import math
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
Layout: TypeAlias = int | Shape  # PLAIN, CHANNELS_LAST, or the strides of a view in elements

INDEX_DTYPE: DType = np.dtype(np.int64)

_CHANNELS_TO_END = {3: (0, 2, 1), 4: (0, 2, 3, 1), 5: (0, 2, 3, 4, 1)}
_CACHE_LINE = 64
_ALIGN_FROM_BYTES = 1 << 16  # below this, aligning takes longer than it can save


def as_array(name: str, value: ArrayLike, is_written: bool = False) -> Array:
    if type(value) is np.ndarray:
        return value
    if isinstance(value, np.ndarray):
        if hasattr(value, "mask") and isinstance(value, np.ma.MaskedArray):  # np.ma loads slowly
            raise TypeError(f"{name} is a masked array, whose mask would be ignored; use filled()")
        return np.asarray(value)
    if hasattr(value, "__dlpack__"):
        return _dlpack.view(name, value, is_written)
    raise TypeError(f"{name} must be a NumPy array or a DLPack tensor, not {type(value).__name__}")


def as_output(array: Array, shape: Shape, dtype: DType) -> Array:
    if array.dtype != dtype:
        raise TypeError(f"out must have dtype {dtype}, not {array.dtype}")
    if array.shape != shape:
        raise ValueError(f"out must have shape {shape}, not {array.shape}")
    if not array.flags.writeable:
        raise ValueError("out is read-only")
    if not array.flags.c_contiguous and _overlaps_itself(array):
        raise ValueError("the strides of out make its elements overlap")
    return array


def _steps(array: Array) -> list[tuple[int, int]]:
    """The distance in bytes and the size of each axis that has more than one element."""
    axes = zip(array.strides, array.shape, strict=True)
    return sorted((abs(stride), size) for stride, size in axes if size > 1)


def is_nested(array: Array) -> bool:
    """Whether each axis steps over all that the shorter strides reach, as in any slice."""
    reach = array.itemsize
    for stride, size in _steps(array):
        if stride < reach:
            return False
        reach += stride * (size - 1)
    return True


def _overlaps_itself(array: Array) -> bool:
    if is_nested(array):
        return False
    offsets = np.zeros(1, np.int64)
    for stride, size in _steps(array):
        offsets = np.sort(np.add.outer(np.arange(size) * stride, offsets), axis=None)
        if (np.diff(offsets) < array.itemsize).any():
            return True
    return False


def _axes_inside_out(rank: int, order: int) -> Shape:
    return (_CHANNELS_TO_END[rank] if order == CHANNELS_LAST else tuple(range(rank)))[::-1]


def nearest_dense_layout(array: Array) -> int:
    """The dense layout whose innermost axis is the array's."""
    axes = zip(array.strides[2:], array.shape[2:], strict=True)
    width_stride = next((abs(stride) for stride, size in [*axes][::-1] if size > 1), math.inf)
    has_channels_inside = array.shape[1] > 1 and 0 < abs(array.strides[1]) < width_stride
    return CHANNELS_LAST if has_channels_inside else PLAIN


def layout_of(array: Array) -> Layout | None:
    """None where a copy is faster or needed: the kernels want contiguous rows or channels."""
    if array.flags.c_contiguous:
        return PLAIN
    if array.transpose(_CHANNELS_TO_END[array.ndim]).flags.c_contiguous:
        return CHANNELS_LAST
    strides = [0] * array.ndim
    dense_stride, is_innermost = 1, True
    for axis in _axes_inside_out(array.ndim, nearest_dense_layout(array)):
        stride = dense_stride  # NumPy gives an axis of size 1 any stride
        if array.shape[axis] > 1:
            stride, remainder = divmod(array.strides[axis], array.itemsize)
            if stride < 0 or remainder or (is_innermost and stride != 1):
                return None
            is_innermost = False
        strides[axis], dense_stride = stride, stride * array.shape[axis]
    return tuple(strides)


def copy(array: Array, dtype: DType, layout: int) -> Array:
    result = Allocator(array.shape, dtype, layout).allocate()
    result[...] = array
    return result


class Allocator:
    """Makes uninitialised dense arrays of one kind."""

    def __init__(self, shape: Shape, dtype: DType, layout: int) -> None:
        strides = [0] * len(shape)
        self.bytes = dtype.itemsize
        for axis in _axes_inside_out(len(shape), layout):
            strides[axis] = self.bytes
            self.bytes *= shape[axis]
        self.shape, self.dtype, self.strides = shape, dtype, tuple(strides)

    def allocate(self) -> Array:
        if self.bytes < _ALIGN_FROM_BYTES:
            return np.ndarray(self.shape, self.dtype, None, 0, self.strides)
        memory = np.empty(self.bytes + _CACHE_LINE, np.uint8)
        offset = -memory.ctypes.data % _CACHE_LINE
        return np.ndarray(self.shape, self.dtype, memory, offset, self.strides)
