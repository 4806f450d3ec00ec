"""What no other library computes, against the definition."""

import math

import ml_dtypes
import numpy as np
import pytest

import definition
import libpool
from problems import (
    any_layout,
    assert_close,
    assert_same,
    between,
    pick,
    random_shape,
    random_values,
    random_window,
    seeds,
)

FLOATS = (np.float32, np.float64, np.float16, ml_dtypes.bfloat16)
DIVISORS = {
    "pytorch": "padded_window",
    "onnx": "real_elements",
    "onednn": "whole_kernel",
    "armnn": "real_elements",
}


def random_problem(rng, reduction, convention):
    """Return a shape, libpool's options, and the definition's arguments."""
    shape = random_shape(rng)
    kernel, stride, dilation = random_window(rng, shape[2:])
    padding = [(between(rng, 0, 3), between(rng, 0, 3)) for _ in kernel]
    ceil_mode = pick(rng, False, True)
    drops_last = convention == "armnn" or (ceil_mode and convention != "onednn")
    axes = [
        definition.axis_windows(*sizes, *pads, ceil_mode, drops_last)
        for *sizes, pads in zip(shape[2:], kernel, stride, dilation, padding, strict=True)
    ]
    options = {
        "kernel_size": kernel,
        "stride": stride,
        "dilation": dilation,
        "padding": padding,
        "ceil_mode": ceil_mode,
        "convention": convention,
    }
    arguments = {"axes": axes, "kernel": kernel, "divisor": DIVISORS[convention]}
    if reduction in ("mean", "rms") and pick(rng, False, True):
        options["divisor"] = arguments["divisor"] = pick(rng, *DIVISORS.values())
    if reduction == "lp":
        options["norm_type"] = arguments["power"] = pick(rng, 1, 1.5, 2, 3)
    return shape, options, arguments


def empty_result(reduction, convention, dtype):
    if reduction not in ("max", "min") or convention == "armnn":
        return 0.0
    is_infinite = convention == "pytorch" or np.dtype(dtype).kind in "iu"
    size = math.inf if is_infinite else float(ml_dtypes.finfo(dtype).max)
    return -size if reduction == "max" else size


every_rule = pytest.mark.parametrize("convention", DIVISORS)
every_reduction = pytest.mark.parametrize("reduction", ["max", "min", "sum", "mean", "rms", "lp"])


@every_rule
@every_reduction
def test_floats(reduction, convention):
    for rng in seeds(24):
        shape, options, arguments = random_problem(rng, reduction, convention)
        x = any_layout(rng, random_values(rng, shape, pick(rng, *FLOATS)))
        empty = empty_result(reduction, convention, x.dtype)
        expected = definition.pool(x, reduction, empty=empty, **arguments)
        actual = libpool.pool(x, reduction, **options)
        assert actual.dtype == x.dtype
        assert_close(actual, expected, (shape, x.dtype, options))


@every_rule
@every_reduction
def test_quantized(reduction, convention):
    for rng in seeds(12):
        shape, options, arguments = random_problem(rng, reduction, convention)
        x = any_layout(rng, random_values(rng, shape, pick(rng, "u1", "i1", "i2")))
        dtype = pick(rng, x.dtype, x.dtype, "u1", "i1")
        source = (pick(rng, 0.5, 0.1, 0.037), between(rng, 0, 100))
        result = pick(rng, source, (pick(rng, 0.25, 0.3, 2.0), between(rng, 0, 100)))
        real = (x.astype("f8") - source[1]) * np.float32(source[0])
        empty = empty_result(reduction, convention, dtype)
        actual = libpool.pool(
            x, reduction, quantization=source, output_quantization=result, dtype=dtype, **options
        )
        assert actual.dtype == dtype
        definition.assert_quantized(
            actual, definition.pool(real, reduction, empty=empty, **arguments), result
        )


@every_rule
def test_integer_means_are_exactly_rounded(convention):
    for rng in seeds(30):
        shape, options, arguments = random_problem(rng, "mean", convention)
        x = any_layout(rng, random_values(rng, shape, pick(rng, "u1", "i1", "i4")))
        mean = definition.pool(x, "mean", **arguments)
        ties = pick(rng, None, "to_even", "away_from_zero")
        is_away = ties == "away_from_zero" or (ties is None and convention == "armnn")
        expected = np.trunc(mean + np.copysign(0.5, mean)) if is_away else np.rint(mean)
        assert_same(
            libpool.pool(x, "mean", ties=ties, **options), expected.astype(x.dtype), options
        )


@every_rule
@pytest.mark.parametrize("reduction", ["max", "min", "sum", "mean"])
def test_gradient_is_the_adjoint(reduction, convention):
    """These reductions are linear once the winners are fixed: <pool(x), g> = <x, backward(g)>."""
    for rng in seeds(20):
        shape, options, _ = random_problem(rng, reduction, convention)
        x = any_layout(rng, random_values(rng, shape, "f8"))
        y, indices = libpool.pool(x, reduction, **options), None
        if reduction in ("max", "min"):
            options["index_kind"] = pick(rng, None, "plane", "tensor", "tensor_column_major")
            y, indices = libpool.pool_with_indices(x, reduction, **options)
            y[indices < 0] = 0
        gradient = any_layout(rng, random_values(rng, y.shape, "f8"))
        back = libpool.pool_backward(gradient, shape, reduction, indices=indices, **options)
        assert_close(
            (x * back).sum(axis=tuple(range(2, x.ndim))),
            (y * gradient).sum(axis=tuple(range(2, x.ndim))),
            options,
        )


@pytest.mark.parametrize("kind", ["plane", "tensor", "tensor_column_major"])
def test_unpooling_puts_the_winners_back(kind):
    for rng in seeds(40):
        shape = random_shape(rng)
        x = any_layout(rng, random_values(rng, shape, pick(rng, *FLOATS, "u1", "i2", "i4")))
        kernel, stride, _ = random_window(rng, shape[2:], dilated=False)
        window = {"kernel_size": kernel, "stride": stride}
        y, indices = libpool.pool_with_indices(x, "min", index_kind=kind, **window)
        zero = 7 if x.dtype.kind in "iu" else 0
        expected = np.full(shape, zero, x.dtype)
        winners = libpool.pool_with_indices(x, "min", index_kind="tensor", **window)[1]
        expected.reshape(-1)[winners] = x.reshape(-1)[winners]
        actual = libpool.max_unpool(
            y,
            indices,
            **window,
            output_size=shape,
            index_kind=kind,
            quantization=(0.5, zero) if zero else None,
        )
        assert_same(actual, expected, window)


def test_unpooling_keeps_the_last_of_equal_indices_even_across_planes():
    for rng in seeds(20):
        y = any_layout(rng, random_values(rng, (2, 19, 30, 40), "f4"))
        indices = rng.integers(0, 500, y.shape)
        expected = np.zeros(y.shape, "f4")
        expected.reshape(-1)[indices.reshape(-1)] = y.reshape(-1)
        assert_same(libpool.max_unpool(y, indices, 1, index_kind="tensor"), expected)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [np.nan, np.nan, np.inf]),
        ({"nan": "skip"}, [1, np.nan, np.inf]),
        ({"convention": "onnx"}, [1, np.inf, np.inf]),
        ({"convention": "onednn"}, [1, 65504, 65504]),
        ({"convention": "onednn", "nan": "propagate"}, [np.nan, np.nan, 65504]),
        ({"convention": "armnn"}, [1, np.inf, np.inf]),
    ],
)
def test_min_with_nan(options, expected):
    x = np.array([[[np.nan, 1, np.nan, np.nan, np.inf, np.inf]]], "f2")
    assert_same(libpool.pool(x, "min", kernel_size=[2], **options), np.array([[expected]], "f2"))
