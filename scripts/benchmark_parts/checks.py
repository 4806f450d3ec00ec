"""Whether results are right: against a rival's, or against the definition on sampled windows."""

import math
from typing import Any

import numpy as np

from .calls import Call, Spec
from .shapes import Array, Layer

_SAMPLES = 24
_RELATIVE_ERRORS = {"float64": 1e-12, "float32": 1e-4, "float16": 2e-3, "bfloat16": 1e-2}


class Disagreement(Exception):
    pass


def require_close(ours: Array, theirs: Any, steps: float = 0) -> None:
    """Integers may differ by `steps`, and floats by their rounding."""
    theirs = np.asarray(theirs)
    if ours.shape != theirs.shape:
        raise Disagreement(f"the shapes are {ours.shape} and {theirs.shape}")
    if np.array_equal(ours, theirs):
        return
    wide = np.result_type(theirs.dtype, np.float32)
    relative = _RELATIVE_ERRORS.get(ours.dtype.name, 0)
    allowed = relative * (np.abs(theirs) + 1) if relative else steps
    is_close = np.abs(ours.astype(wide) - theirs) <= allowed
    if not is_close.all():
        at = tuple(map(int, np.unravel_index(is_close.argmin(), ours.shape)))
        raise Disagreement(f"at {at} libpool has {ours[at]}, not {theirs[at]}")


def _window(layer: Layer, position: tuple[int, ...]) -> tuple[Any, ...]:
    """Index the real elements of a fixed window."""
    slices = []
    for axis, output in enumerate(position[2:]):
        start, step = output * layer.stride[axis] - layer.before[axis], layer.dilation[axis]
        stop = start + (layer.kernel[axis] - 1) * step + 1
        slices.append(slice(start if start >= 0 else start % step, stop, step))
    return (*position[:2], *slices)


def _reduce(layer: Layer, spec: Spec, values: Array) -> float:
    if spec.reduction in ("max", "min", "sum"):
        return float(getattr(values, spec.reduction)())
    if spec.reduction == "lp":
        return float((np.abs(values) ** spec.power).sum() ** (1 / spec.power))
    divisor = spec.divisor or (math.prod(layer.kernel) if layer.counts_padding else values.size)
    if spec.reduction == "rms":
        return math.sqrt(np.square(values).sum() / divisor)
    return float(values.sum() / divisor)


def require_defined(layer: Layer, spec: Spec, call: Call) -> None:
    """Check a forward call's first and last windows, and some at random."""
    shape = call.result.shape
    picks = [
        0,
        call.result.size - 1,
        *np.random.default_rng(0).integers(call.result.size, size=_SAMPLES),
    ]
    positions = np.unravel_index(picks, shape)
    scale, zero_point = spec.source_quantization
    expected = []
    for position in zip(*positions, strict=True):
        stored = call.source[_window(layer, position)].astype(np.float64)
        expected.append(_reduce(layer, spec, (stored - zero_point) * scale))
        if call.indices is not None:
            plane = call.source[position[:2]]
            winner = np.unravel_index(call.indices[position], plane.shape)
            require_close(np.array([plane[winner]]), expected[-1:])
    scale, zero_point = spec.result_quantization
    results = np.array(expected) / scale + zero_point
    if call.result.dtype.kind in "iu":
        limits = np.iinfo(call.result.dtype)
        results = results.clip(limits.min, limits.max)
    require_close(call.result[positions], results, steps=0.501)
