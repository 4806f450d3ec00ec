"""Calls that are planned by the Python package, and then repeated without its checks."""

import functools
import importlib.machinery
import importlib.util
import math
import sys
from collections.abc import Callable
from ctypes import byref, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .shapes import DTYPES, Array, Layer, empty

FORWARD, BACKWARD, UNPOOL = range(3)
_PACKAGE = Path(__file__).resolve().parents[2] / "python" / "libpool"
_SCALAR_TAP_LIMIT = 10**8  # a few seconds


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
    plan: object = None  # lives as long as the call


def _options(layer: Layer, spec: Spec, result: Array) -> dict[str, Any]:
    options: dict[str, Any] = {"dtype": result.dtype, "index_kind": "plane"}
    if layer.adaptive:
        options["output_size"] = layer.adaptive
    else:
        options |= {"kernel_size": layer.kernel, "stride": layer.stride, "dilation": layer.dilation}
        options["padding"] = tuple(zip(layer.before, layer.after, strict=True))
    if spec.divisor:
        options["divisor_override"] = spec.divisor
    elif spec.reduction in ("mean", "rms"):
        options["divisor"] = "whole_kernel" if layer.counts_padding else "real_elements"
    if spec.reduction == "lp":
        options["norm_type"] = spec.power
    if (spec.source_quantization, spec.result_quantization) != ((1, 0), (1, 0)):
        options["quantization"] = spec.source_quantization
        options["output_quantization"] = spec.result_quantization
    return options


def _strides(array: Array) -> tuple[int, ...]:
    return tuple(step // array.itemsize for step in array.strides)


def _address(array: Array | None) -> c_void_p:
    return c_void_p(None if array is None else array.ctypes.data)


class Library:
    """One build, held to one thread, behind its own copy of this checkout's package."""

    def __init__(self, path: Path) -> None:
        if path.stem != "libpool_native" or not path.is_file():
            raise OSError(f"{path} is not a file named libpool_native.so")
        # The package looks for its library in each of its folders.
        package = importlib.machinery.ModuleSpec(f"libpool_{id(self)}", None, is_package=True)
        package.submodule_search_locations = [str(_PACKAGE), str(path.parent.resolve())]
        sys.modules[package.name] = importlib.util.module_from_spec(package)
        self._native, self._plans, self._armnn = (
            importlib.import_module(f"{package.name}.{module}")
            for module in ("_native", "_plans", "armnn")
        )
        self._native.set_num_threads(1)

    def plan(
        self, layer: Layer, spec: Spec, source: Array, result: Array, indices: Array | None = None
    ) -> Call:
        """Plan a call and run it once."""
        plan = self._plans.find_plan(
            *(spec.operation, spec.reduction, spec.with_indices, source),
            *(_strides(source), _strides(result), result.shape, _options(layer, spec, result)),
        )
        addresses = map(_address, (source, result, indices))
        run = functools.partial(self._native.library.pool_plan_execute, plan.handle, *addresses)
        kernel_name = plan.kernel_name()
        taps = math.prod(layer.pooled_shape) * math.prod(layer.kernel)
        if "reference" in kernel_name and taps > _SCALAR_TAP_LIMIT:
            raise TooSlow(kernel_name)
        self._native.check(run())
        return Call(run, kernel_name, source, result, indices, plan)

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
        armnn, axes = self._armnn, len(layer.kernel)
        pads = [pad for pair in zip(layer.before, layer.after, strict=True) for pad in pair[::-1]]
        padding = "IGNORE_VALUE" if layer.counts_padding else "EXCLUDE"
        descriptor = getattr(armnn, f"Pooling{axes}dDescriptor")(
            armnn.PoolingAlgorithm.AVERAGE,
            *(*pads[::-1], *layer.kernel[::-1], *layer.stride[::-1]),
            padding_method=armnn.PaddingMethod[padding],
            data_layout=armnn.DataLayout[layout.upper().replace("H", "DH" if axes == 3 else "H")],
        )
        described = armnn._Layer(descriptor, type(descriptor))
        shape = source.shape if layout == "nchw" else np.moveaxis(source, 1, -1).shape
        infos = described.infos("source", shape, armnn._DATA_TYPES[source.dtype.name])
        infos[0].scale, infos[0].offset = spec.source_quantization
        infos[1].scale, infos[1].offset = spec.result_quantization
        run = functools.partial(
            getattr(self._native.library, f"pool_armnn_pooling{axes}d"),
            *(_address(source), _address(result)),
            *(*map(byref, infos), described.struct),
        )
        self._native.check(run())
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
