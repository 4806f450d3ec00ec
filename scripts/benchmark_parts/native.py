"""pool.h and armnn.h through ctypes, for any number of builds at once.

The structs are those of the first release, which every build takes.
"""

import ctypes
import functools
import math
import weakref
from collections.abc import Callable
from ctypes import byref, c_char_p, c_double, c_float, c_int32, c_int64, c_uint32, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .shapes import DTYPES, Array, Layer, empty

FORWARD, BACKWARD, UNPOOL = range(3)
_REDUCTIONS = ("max", "min", "sum", "mean", "rms", "lp")
_CHOICES = "operation reduction convention window padding rounding divisor nan_rule ties indices"
_AXIS_FIELDS = "kernel_size stride dilation padding_before padding_after output_size"
_CUSTOM_LAYOUT, _ADAPTIVE, _WHOLE_KERNEL, _REAL_ELEMENTS, _PLANE_INDICES = 4, 2, 1, 3, 2
_SCALAR_TAP_LIMIT = 10**8  # a few seconds


class _Tensor(ctypes.Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("struct_size", "data_type", "layout", "rank")),
        ("shape", c_int64 * 5),
        ("scale", c_float),
        ("zero_point", c_int32),
        ("strides", c_int64 * 5),
        ("blocks", c_int64 * 25),
    )


class _Desc(ctypes.Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("struct_size", *_CHOICES.split(), "thread_count")),
        *((name, c_int64 * 3) for name in _AXIS_FIELDS.split()),
        ("divisor_override", c_int64),
        ("power", c_double),
    )


class _ArmnnInfo(ctypes.Structure):
    _fields_ = (
        ("rank", c_uint32),
        ("shape", c_uint32 * 5),
        ("data_type", c_uint32),
        ("scale", c_float),
        ("offset", c_int32),
    )


class TooSlow(Exception):
    """The call would take minutes on scalar code."""


@dataclass(frozen=True)
class Spec:
    """What to compute on a layer's windows."""

    reduction: str
    operation: int = FORWARD
    source_type: str = "f32"
    result_type: str | None = None  # the source's by default
    with_indices: bool = False
    divisor: int = 0
    power: float = 2
    source_quantization: tuple[float, int] = (1, 0)
    result_quantization: tuple[float, int] = (1, 0)


@dataclass
class Call:
    """A call that is ready to be repeated, and the arrays that it reads and writes."""

    run: Callable[[], Any]
    kernel_name: str
    source: Array
    result: Array
    indices: Array | None = None


def _tensor(array: Array, quantization: tuple[float, int]) -> _Tensor:
    data_type = list(DTYPES.values()).index(array.dtype) + 1
    strides = tuple(step // array.itemsize for step in array.strides)
    size = ctypes.sizeof(_Tensor)
    return _Tensor(size, data_type, _CUSTOM_LAYOUT, array.ndim, array.shape, *quantization, strides)


def _desc(layer: Layer, spec: Spec) -> _Desc:
    return _Desc(
        ctypes.sizeof(_Desc),
        spec.operation,
        _REDUCTIONS.index(spec.reduction),
        window=_ADAPTIVE if layer.adaptive else 0,
        divisor=_WHOLE_KERNEL if layer.counts_padding else _REAL_ELEMENTS,
        indices=_PLANE_INDICES if spec.with_indices else 0,
        kernel_size=layer.kernel,
        stride=layer.stride,
        dilation=layer.dilation,
        padding_before=layer.before,
        padding_after=layer.after,
        output_size=layer.adaptive,
        divisor_override=spec.divisor,
        power=spec.power,
    )


def _address(array: Array | None) -> c_void_p:
    return c_void_p(None if array is None else array.ctypes.data)


class Library:
    """One build, held to one thread."""

    def __init__(self, path: Path) -> None:
        self._calls = ctypes.CDLL(str(path.resolve()))
        self._calls.pool_last_error.restype = c_char_p
        self._check(self._calls.pool_set_thread_count(1))

    def _check(self, status: int) -> None:
        if status:
            raise RuntimeError(self._calls.pool_last_error().decode())

    def plan(
        self, layer: Layer, spec: Spec, source: Array, result: Array, indices: Array | None = None
    ) -> Call:
        """Plan a call and run it once."""
        handle, name = c_void_p(), c_char_p()
        tensors = (
            byref(_tensor(source, spec.source_quantization)),
            byref(_tensor(result, spec.result_quantization)),
        )
        desc = _desc(layer, spec)
        self._check(self._calls.pool_plan_create(byref(desc), *tensors, byref(handle)))
        addresses = map(_address, (source, result, indices))
        run = functools.partial(self._calls.pool_plan_execute, handle, *addresses)
        weakref.finalize(run, self._calls.pool_plan_destroy, handle)
        self._check(self._calls.pool_plan_kernel_name(handle, byref(name)))
        kernel_name = (name.value or b"").decode()
        taps = math.prod(layer.pooled_shape) * math.prod(layer.kernel)
        if "reference" in kernel_name and taps > _SCALAR_TAP_LIMIT:
            raise TooSlow(kernel_name)
        self._check(run())
        return Call(run, kernel_name, source, result, indices)

    def pool(self, layer: Layer, spec: Spec, source: Array, layout: str) -> Call:
        """Plan a forward call into new dense arrays."""
        result = empty(layer.pooled_shape, DTYPES[spec.result_type or spec.source_type], layout)
        indices = empty(result.shape, np.dtype(np.int64), layout) if spec.with_indices else None
        return self.plan(layer, spec, source, result, indices)

    def spread(
        self, layer: Layer, spec: Spec, pooled: Array, layout: str, indices: Array | None = None
    ) -> Call:
        """Plan a gradient or an unpooling into a new dense array."""
        return self.plan(layer, spec, pooled, empty(layer.shape, pooled.dtype, layout), indices)

    def armnn_mean(self, layer: Layer, spec: Spec, source: Array, layout: str) -> Call:
        """Average u8 through Arm NN's layer, which plans in every call, and run it once."""
        result = empty(layer.pooled_shape, source.dtype, layout)
        axes = len(layer.kernel)
        average, floor, qasymm_u8 = 1, 0, 2
        data_layout = {(2, "nchw"): 1, (2, "nhwc"): 2, (3, "nhwc"): 3, (3, "nchw"): 4}[axes, layout]
        pads = [pad for pair in zip(layer.before, layer.after, strict=True) for pad in pair[::-1]]
        fields = [average, *pads[::-1], *layer.kernel[::-1], *layer.stride[::-1], floor]
        fields += [not layer.counts_padding, data_layout]

        def info(array: Array, quantization: tuple[float, int]) -> Any:
            shape = array.shape if layout == "nchw" else np.moveaxis(array, 1, -1).shape
            return byref(_ArmnnInfo(array.ndim, shape, qasymm_u8, *quantization))

        run = functools.partial(
            getattr(self._calls, f"pool_armnn_pooling{axes}d"),
            *(_address(source), _address(result)),
            *(info(source, spec.source_quantization), info(result, spec.result_quantization)),
            (c_uint32 * len(fields))(*fields),
        )
        self._check(run())
        return Call(run, f"pool_armnn_pooling{axes}d", source, result)


def allocating(call: Call) -> Callable[[], Any]:
    """The call with a new result each time, for a rival that cannot write into a given one."""
    assert isinstance(call.run, functools.partial)
    execute, (handle, source, _, indices) = call.run.func, call.run.args
    size = call.result.nbytes + 64

    def run() -> None:
        memory = np.empty(size, np.uint8)
        execute(handle, source, c_void_p((memory.ctypes.data + 63) & -64), indices)

    return run
