"""Seeded random arrays and windows, and comparisons."""

import numpy as np


def seeds(count):
    return [np.random.default_rng(seed) for seed in range(count)]


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def between(rng, low, high):
    return int(rng.integers(low, high + 1))


def channels_last(array):
    return np.moveaxis(np.ascontiguousarray(np.moveaxis(array, 1, -1)), -1, 1)


def any_layout(rng, array):
    return pick(rng, np.ascontiguousarray, channels_last)(array)


def random_shape(rng):
    rank = between(rng, 1, 3)
    longest = {1: 70, 2: 20, 3: 8}[rank]
    space = [between(rng, 1, longest) for _ in range(rank)]
    return (between(rng, 1, 2), pick(rng, 1, 2, 3, 8, 17, 32), *space)


def random_values(rng, shape, dtype, ties=False):
    dtype = np.dtype(dtype)
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)
    return (rng.integers(-3, 3, shape) if ties else rng.uniform(-4, 4, shape)).astype(dtype)


def random_window(rng, space, dilated=True):
    """Return kernel sizes, strides and dilations whose spans fit within `space`."""
    kernel = [between(rng, 1, min(size, 5)) for size in space]
    stride = [between(rng, 1, 3) for _ in space]
    dilation = [
        between(rng, 1, min(3, (size - 1) // (taps - 1))) if dilated and taps > 1 else 1
        for size, taps in zip(space, kernel, strict=True)
    ]
    return kernel, stride, dilation


_TOLERANCES = {"float64": 1e-12, "float32": 2e-5, "float16": 2e-3, "bfloat16": 2e-2}


def assert_same(actual, expected, context=""):
    expected = np.asarray(expected)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype), context
    np.testing.assert_array_equal(actual.astype("f8"), expected.astype("f8"), str(context))


def assert_close(actual, expected, context=""):
    expected = np.asarray(expected)
    assert actual.shape == expected.shape, context
    error = _TOLERANCES[actual.dtype.name]
    np.testing.assert_allclose(
        actual.astype("f8"), expected.astype("f8"), error, error, err_msg=str(context)
    )
