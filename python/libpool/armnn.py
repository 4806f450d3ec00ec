"""Arm NN's Pooling2d and Pooling3d layers.

Shapes are in memory order, as in Arm NN: an NHWC array has shape (N, H, W, C). The dtypes uint8,
int8 and int16 stand for QAsymmU8, QAsymmS8 and QSymmS16.
"""

import ctypes
import dataclasses
import enum
from collections.abc import Sequence, Sized
from typing import Any

import numpy as np

from ._arrays import Allocator, Array, ArrayLike, Shape, as_array, as_output
from ._checks import integer, scale_and_zero_point
from ._dlpack import note_writing
from ._native import PLAIN, check, library
from ._options import Quantization

__all__ = [
    "DataLayout",
    "OutputShapeRounding",
    "PaddingMethod",
    "Pooling2dDescriptor",
    "Pooling3dDescriptor",
    "PoolingAlgorithm",
    "infer_output_shape",
    "pooling2d",
    "pooling3d",
    "stringify",
]


class PoolingAlgorithm(enum.IntEnum):
    MAX = 0
    AVERAGE = 1
    L2 = 2  # the root mean square


class OutputShapeRounding(enum.IntEnum):
    FLOOR = 0
    CEILING = 1


class PaddingMethod(enum.IntEnum):
    IGNORE_VALUE = 0  # counts the padding in the divisor
    EXCLUDE = 1


class DataLayout(enum.IntEnum):
    NCHW = 1
    NHWC = 2
    NDHWC = 3
    NCDHW = 4


# The fields of both descriptors are in the order of the C structs.
@dataclasses.dataclass
class Pooling2dDescriptor:
    """Arm NN's descriptor, with its defaults."""

    pool_type: PoolingAlgorithm = PoolingAlgorithm.MAX
    pad_left: int = 0
    pad_right: int = 0
    pad_top: int = 0
    pad_bottom: int = 0
    pool_width: int = 0
    pool_height: int = 0
    stride_x: int = 0
    stride_y: int = 0
    output_shape_rounding: OutputShapeRounding = OutputShapeRounding.FLOOR
    padding_method: PaddingMethod = PaddingMethod.EXCLUDE
    data_layout: DataLayout = DataLayout.NCHW


@dataclasses.dataclass
class Pooling3dDescriptor:
    """Arm NN's descriptor, with its defaults."""

    pool_type: PoolingAlgorithm = PoolingAlgorithm.MAX
    pad_left: int = 0
    pad_right: int = 0
    pad_top: int = 0
    pad_bottom: int = 0
    pad_front: int = 0
    pad_back: int = 0
    pool_width: int = 0
    pool_height: int = 0
    pool_depth: int = 0
    stride_x: int = 0
    stride_y: int = 0
    stride_z: int = 0
    output_shape_rounding: OutputShapeRounding = OutputShapeRounding.FLOOR
    padding_method: PaddingMethod = PaddingMethod.EXCLUDE
    data_layout: DataLayout = DataLayout.NCDHW


class _TensorInfo(ctypes.Structure):
    _fields_ = (
        ("rank", ctypes.c_uint32),
        ("shape", ctypes.c_uint32 * 5),
        ("data_type", ctypes.c_uint32),
        ("scale", ctypes.c_float),
        ("offset", ctypes.c_int32),
    )


_DATA_TYPES = {"float16": 0, "float32": 1, "uint8": 2, "int16": 5, "int8": 8, "bfloat16": 9}
_CALLBACK = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_char_p)
_LARGEST_FIELD = 2**32 - 1


class _Layer:
    """A descriptor as the C struct, with the calls of its rank."""

    def __init__(self, descriptor: object, *kinds: type[Any]) -> None:
        kind = next((kind for kind in kinds if isinstance(descriptor, kind)), None)
        if kind is None:
            names = " or ".join(kind.__name__ for kind in kinds)
            raise TypeError(f"descriptor must be a {names}, not {type(descriptor).__name__}")
        self.rank = 4 if kind is Pooling2dDescriptor else 5
        values = [
            integer(field.name, getattr(descriptor, field.name), 0, _LARGEST_FIELD)
            for field in dataclasses.fields(kind)
        ]
        self.struct = (ctypes.c_uint32 * len(values))(*values)

    def call(self, suffix: str, *arguments: object) -> None:
        check(getattr(library, f"pool_armnn_pooling{self.rank - 2}d{suffix}")(*arguments))

    def infos(self, name: str, shape: Sequence[int], data_type: int) -> tuple[Any, Any]:
        """Describe the input and the output."""
        if not isinstance(shape, Sized):
            raise TypeError(f"{name} must be a sequence of integers, not {shape!r}")
        if len(shape) != self.rank:
            raise ValueError(f"{name} must have {self.rank} axes, not {len(shape)}")
        sizes = tuple(integer(f"a size of {name}", size, 0, _LARGEST_FIELD) for size in shape)
        source, result = _TensorInfo(self.rank, sizes, data_type, 1, 0), _TensorInfo()
        self.call("_infer_output", ctypes.byref(source), ctypes.byref(result), self.struct)
        return source, result


def _pool(
    layer: _Layer,
    input: ArrayLike,
    quantization: Quantization,
    output_quantization: Quantization | None,
    out: ArrayLike | None,
) -> Array:
    array = as_array("input", input)
    if array.dtype.name not in _DATA_TYPES:
        raise TypeError(
            f"the dtype of input must be one of {', '.join(_DATA_TYPES)}, not {array.dtype}"
        )
    source, pooled = layer.infos("input", array.shape, _DATA_TYPES[array.dtype.name])
    source.scale, source.offset = scale_and_zero_point("quantization", quantization)
    pooled.scale, pooled.offset = scale_and_zero_point(
        "output_quantization", quantization if output_quantization is None else output_quantization
    )
    dtype = array.dtype.newbyteorder("=")
    allocator = Allocator(tuple(pooled.shape[: layer.rank]), dtype, PLAIN)
    if out is None:
        result = allocator.allocate()
    else:
        result = as_output(as_array("out", out, is_written=True), allocator.shape, dtype)
    array = np.ascontiguousarray(array, dtype)
    target = result if result.flags.c_contiguous else allocator.allocate()
    layer.call(
        "", array.ctypes, target.ctypes, ctypes.byref(source), ctypes.byref(pooled), layer.struct
    )
    if target is not result:
        result[...] = target
    note_writing(out)
    return result


def pooling2d(
    input: ArrayLike,
    descriptor: Pooling2dDescriptor,
    *,
    quantization: Quantization = (1.0, 0),
    output_quantization: Quantization | None = None,
    out: ArrayLike | None = None,
) -> Array:
    """Pool in 2D. A quantization is (scale, offset); the output's is the input's by default."""
    layer = _Layer(descriptor, Pooling2dDescriptor)
    return _pool(layer, input, quantization, output_quantization, out)


def pooling3d(
    input: ArrayLike,
    descriptor: Pooling3dDescriptor,
    *,
    quantization: Quantization = (1.0, 0),
    output_quantization: Quantization | None = None,
    out: ArrayLike | None = None,
) -> Array:
    """Pool in 3D. A quantization is (scale, offset); the output's is the input's by default."""
    layer = _Layer(descriptor, Pooling3dDescriptor)
    return _pool(layer, input, quantization, output_quantization, out)


def infer_output_shape(
    input_shape: Sequence[int], descriptor: Pooling2dDescriptor | Pooling3dDescriptor
) -> Shape:
    """Return the shape that pooling would give."""
    layer = _Layer(descriptor, Pooling2dDescriptor, Pooling3dDescriptor)
    _, pooled = layer.infos("input_shape", input_shape, _DATA_TYPES["float32"])
    return tuple(pooled.shape[: layer.rank])


def stringify(descriptor: Pooling2dDescriptor | Pooling3dDescriptor) -> dict[str, str]:
    """Return the pairs of Arm NN's StringifyLayerParameters, in its order."""
    layer = _Layer(descriptor, Pooling2dDescriptor, Pooling3dDescriptor)
    pairs: dict[str, str] = {}
    callback = _CALLBACK(lambda _, key, value: pairs.update({key.decode(): value.decode()}))
    layer.call("_stringify", layer.struct, callback, None)
    return pairs
