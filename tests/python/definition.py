"""Pooling as docs/semantics.md defines it, in float64, one window at a time."""

import itertools
import math

import numpy as np


def axis_windows(size, kernel, stride, dilation, before, after, ceil_mode, drops_last):
    """Return the real positions of each window, and its count of taps within the padding."""
    room = size + before + after - ((kernel - 1) * dilation + 1)
    count = (math.ceil if ceil_mode else math.floor)(room / stride) + 1
    if drops_last and (count - 1) * stride >= size + before:
        count -= 1
    taps = [[o * stride - before + k * dilation for k in range(kernel)] for o in range(count)]
    return [
        ([p for p in window if 0 <= p < size], sum(p < size + after for p in window))
        for window in taps
    ]


def pool(values, reduction, axes, divisor="real_elements", kernel=(), empty=0.0, power=2.0):
    """`axes` holds axis_windows for each spatial axis."""
    result = np.full((*values.shape[:2], *map(len, axes)), empty)
    for position in itertools.product(*(range(len(axis)) for axis in axes)):
        real, padded = zip(*(axis[o] for axis, o in zip(axes, position, strict=True)), strict=True)
        if not all(real):
            continue
        window = values[(..., *np.ix_(*real))].reshape(*values.shape[:2], -1).astype(np.float64)
        count = {
            "whole_kernel": math.prod(kernel),
            "padded_window": math.prod(padded),
            "real_elements": window.shape[-1],
        }[divisor]
        result[(..., *position)] = _reduce(window, reduction, count, power)
    return result


def _reduce(window, reduction, count, power):
    if reduction in ("max", "min", "sum"):
        return getattr(window, reduction)(-1)
    if reduction == "mean":
        return window.sum(-1) / count
    if reduction == "rms":
        return np.sqrt(np.square(window).sum(-1) / count)
    return (np.abs(window) ** power).sum(-1) ** (1 / power)


def assert_quantized(actual, real_values, quantization):
    """Each result is the nearest step, or either neighbour where float32 cannot tell."""
    scale, zero_point = quantization
    limits = np.iinfo(actual.dtype)
    exact = np.clip(real_values / np.float32(scale) + zero_point, limits.min, limits.max)
    assert actual.shape == exact.shape
    np.testing.assert_array_less(np.abs(actual - exact), 0.501 + 1e-5 * limits.max)
