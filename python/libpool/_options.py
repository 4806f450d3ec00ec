"""The keyword options of a pooling, and their translation into a pool_desc_t."""

import ctypes
import math
import operator
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import Shape
from ._checks import choice, flag, integer, positive, scale_and_zero_point
from ._native import Desc

Sizes: TypeAlias = int | Sequence[int]
Axes: TypeAlias = int | Sequence[int] | None
OutputSize: TypeAlias = int | Sequence[int | None]
NamedPadding: TypeAlias = Literal["valid", "same", "same_upper", "same_lower"]
Padding: TypeAlias = int | Sequence[int | Sequence[int]] | NamedPadding
Reduction: TypeAlias = Literal["max", "min", "sum", "mean", "rms", "lp"]
IndexKind: TypeAlias = Literal["plane", "tensor", "tensor_column_major"]
Quantization: TypeAlias = tuple[float, int]


class Options(TypedDict, total=False):
    """What `pool` takes. An option that is None is as if it were left out."""

    kernel_size: Sizes | None
    stride: Sizes | None
    padding: Padding | None
    dilation: Sizes | None
    ceil_mode: bool | None
    output_size: OutputSize | None
    convention: Literal["pytorch", "onnx", "onednn", "armnn", "tensorflow"] | None
    divisor: Literal["whole_kernel", "padded_window", "real_elements"] | None
    divisor_override: int | None
    norm_type: float | None
    scale_to_whole_kernel: bool | None
    nan: Literal["propagate", "skip"] | None
    ties: Literal["to_even", "away_from_zero"] | None
    index_kind: IndexKind | None
    quantization: Quantization | None
    output_quantization: Quantization | None
    dtype: DTypeLike | None


_REDUCTIONS = {"max": 0, "min": 1, "sum": 2, "mean": 3, "rms": 4, "lp": 5}
_CONVENTIONS = {None: 0, "pytorch": 0, "onnx": 1, "onednn": 2, "armnn": 3, "tensorflow": 4}
_NAMED_PADDINGS = {"valid": 0, "same": 1, "same_upper": 1, "same_lower": 2}
_DIVISORS = {None: 0, "whole_kernel": 1, "padded_window": 2, "real_elements": 3}
_NAN_RULES = {None: 0, "propagate": 1, "skip": 3}
_TIES = {None: 0, "to_even": 1, "away_from_zero": 2}
_INDEX_KINDS = {None: 1, "plane": 2, "tensor": 3, "tensor_column_major": 4}
_GLOBAL, _ADAPTIVE = 1, 2
_WINDOW_OPTIONS = ("stride", "padding", "dilation", "ceil_mode")
_OPTIONS_OF_REDUCTIONS = {
    "divisor": ("mean", "rms"),
    "divisor_override": ("mean", "rms"),
    "nan": ("max", "min", "sum", "mean"),
    "norm_type": ("lp",),
    "scale_to_whole_kernel": ("lp",),
}

_ONLY_INT = frozenset((int,))
IMMUTABLE_TYPES = frozenset((int, bool, float, str, type(None)))


def freeze(name: str, value: Any) -> Any:
    """Return an option in a form that can key a cache, where 2.0 would be taken for 2."""
    if name in ("quantization", "output_quantization"):
        return scale_and_zero_point(name, value)
    if type(value) is tuple and _ONLY_INT.issuperset(map(type, value)):
        return value
    if isinstance(value, np.generic):
        return value.item()
    return as_dtype(value) if name == "dtype" else _integers(name, value, depth=2)


def as_dtype(value: Any) -> np.dtype[Any]:
    try:
        dtype: np.dtype[Any] = np.dtype(value)
    except TypeError:
        raise TypeError(f"dtype must be a NumPy dtype, not {value!r}") from None
    return dtype


def _integers(name: str, value: Any, depth: int) -> Any:
    if value is None or isinstance(value, str):
        return value
    if depth and (isinstance(value, Sequence) or getattr(value, "ndim", 0)):
        return tuple(_integers(name, item, depth - 1) for item in value)
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} cannot take {value!r}") from None


def _each_axis(name: str, value: Any, count: int) -> tuple[Any, ...]:
    items = value if isinstance(value, tuple) else (value,)
    if len(items) not in (1, count):
        advice = "; pairs go in a list, as in [(1, 0)]" if name == "padding" else "; see axes="
        raise ValueError(f"{name} has {len(items)} entries, but {count} axes are pooled{advice}")
    return items * count if len(items) == 1 else items


def _sizes(name: str, value: Any, count: int) -> list[int]:
    return [integer(name, item, 1) for item in _each_axis(name, value, count)]


def _set_padding(desc: Desc, padding: Any, count: int) -> None:
    if isinstance(padding, str):
        desc.padding = choice("padding", padding, _NAMED_PADDINGS)
        return
    for axis, item in enumerate(_each_axis("padding", padding, count)):
        pair = item if isinstance(item, tuple) else (item, item)
        if len(pair) != 2:
            raise ValueError(f"padding takes a number or (before, after) per axis, not {item}")
        desc.padding_before[axis] = integer("padding", pair[0], 0)
        desc.padding_after[axis] = integer("padding", pair[1], 0)


def _set_fixed_window(desc: Desc, options: dict[str, Any], count: int) -> None:
    if "output_size" in options:
        raise ValueError("give kernel_size or output_size, not both")
    stride = options.get("stride", ())
    desc.kernel_size[:count] = _sizes("kernel_size", options["kernel_size"], count)
    desc.stride[:count] = _sizes(
        "stride", options["kernel_size"] if stride == () else stride, count
    )
    desc.dilation[:count] = _sizes("dilation", options.get("dilation", 1), count)
    desc.rounding = flag("ceil_mode", options.get("ceil_mode", False))
    _set_padding(desc, options.get("padding", 0), count)


def _set_window(desc: Desc, options: dict[str, Any], space: Shape) -> None:
    if "kernel_size" in options:
        _set_fixed_window(desc, options, len(space))
        return
    for name in _WINDOW_OPTIONS:
        if name in options:
            raise TypeError(f"{name} needs a kernel_size")
    desc.window = _ADAPTIVE if "output_size" in options else _GLOBAL
    for axis, size in enumerate(_each_axis("output_size", options.get("output_size"), len(space))):
        desc.output_size[axis] = space[axis] if size is None else integer("output_size", size, 0)


def _check_names(reduction: str, options: dict[str, Any]) -> None:
    for name, value in options.items():
        if name not in Options.__annotations__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        if value is not None and reduction not in _OPTIONS_OF_REDUCTIONS.get(name, _REDUCTIONS):
            raise ValueError(f"{name} does not apply to the reduction {reduction!r}")


def make_desc(
    operation: int, reduction: str, has_indices: bool, space: Shape, frozen: dict[str, Any]
) -> Desc:
    """`space` holds the spatial sizes of the tensor that is pooled."""
    desc = Desc(ctypes.sizeof(Desc), operation, choice("reduction", reduction, _REDUCTIONS))
    _check_names(reduction, frozen)
    options = {name: value for name, value in frozen.items() if value is not None}
    _set_window(desc, options, space)
    desc.convention = choice("convention", options.get("convention"), _CONVENTIONS)
    if reduction == "mean" and options.get("nan") == "skip":
        options.setdefault("divisor", "real_elements")
    desc.divisor = choice("divisor", options.get("divisor"), _DIVISORS)
    desc.nan_rule = choice("nan", options.get("nan"), _NAN_RULES)
    desc.ties = choice("ties", options.get("ties"), _TIES)
    index_kind = choice("index_kind", options.get("index_kind"), _INDEX_KINDS)
    desc.indices = index_kind if has_indices else 0
    power = options.get("norm_type", 2)
    desc.power = power if power in (math.inf, -math.inf) else positive("norm_type", power)
    scales = options.get("scale_to_whole_kernel", False)
    desc.scales_to_whole_kernel = flag("scale_to_whole_kernel", scales)
    if "divisor_override" in options:
        desc.divisor_override = integer("divisor_override", options["divisor_override"])
        if desc.divisor_override == 0:
            raise ValueError("divisor_override must not be zero")
    return desc
