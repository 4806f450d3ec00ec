"""The integer types against Python's own integers, and f8 against ml_dtypes."""

from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import libpool

INTEGERS = [np.uint16, np.uint32, np.int64, np.uint64]
F8 = [ml_dtypes.float8_e5m2, ml_dtypes.float8_e4m3fn]
HAS_VECTORS = "scalar" not in libpool.kernel_name(np.ones(9, np.float32), "max", axes=0)


def near_the_limits(dtype, shape):
    """Neighbours that an f64 cannot tell apart, at both ends and in the middle of the range."""
    random, limits = np.random.default_rng(0), np.iinfo(dtype)
    bases = np.array([limits.min, limits.max // 2 - 2, limits.max - 4], dtype)
    return random.choice(bases, shape) + random.integers(0, 5, shape, dtype)


@pytest.mark.parametrize(("kernel", "stride"), [(2, 2), (3, 1), (3, 3), (5, 2), (20, 1)])
@pytest.mark.parametrize("axes", [(0, 1), (1, 2)], ids=["interleaved", "planar"])
@pytest.mark.parametrize("dtype", INTEGERS)
def test_integers_are_exact(dtype, axes, kernel, stride):
    x = near_the_limits(dtype, (23, 41, 5) if axes == (0, 1) else (3, 23, 41))
    windows = sliding_window_view(x, (kernel, kernel), axes)
    windows = windows[tuple(slice(None, None, stride if axis in axes else 1) for axis in range(3))]
    windows = windows.reshape(*windows.shape[:3], -1)
    sums, limits = windows.astype(object).sum(-1), np.iinfo(dtype)
    expected = {
        "max": windows.max(-1),
        "min": windows.min(-1),
        "sum": np.clip(sums, limits.min, limits.max),
        "mean": np.vectorize(lambda total: round(Fraction(total, kernel**2)), [object])(sums),
    }
    options = {"kernel_size": kernel, "stride": stride, "axes": axes}
    for reduction, values in expected.items():
        result = libpool.pool(x, reduction, dtype=dtype, **options)
        assert result.dtype == dtype and result.tolist() == values.tolist(), reduction
        assert ("scalar" not in libpool.kernel_name(x, reduction, **options)) == HAS_VECTORS
    for reduction, taps in (("max", windows.argmax(-1)), ("min", windows.argmin(-1))):
        values, indices = libpool.pool_with_indices(x, reduction, **options)
        rows, columns = (np.indices(taps.shape)[axis] * stride for axis in axes)
        assert (values == expected[reduction]).all()
        assert (indices == (rows + taps // kernel) * 41 + columns + taps % kernel).all()


@pytest.mark.parametrize("wide", INTEGERS)
@pytest.mark.parametrize("dtype", [bool, np.uint8])
def test_sums_widen(dtype, wide):
    x = np.full((32, 48), 255, dtype)
    sums = libpool.pool(x, "sum", kernel_size=16, axes=(0, 1), dtype=wide)
    assert sums.dtype == wide and sums.tolist() == [[int(x[0, 0]) * 256] * 3] * 2


def test_sums_change_sign_exactly():
    x = np.array([2**63 - 1, 2**63 - 2, -5, 1], np.int64)
    assert libpool.pool(x, "sum", kernel_size=2, axes=0, dtype=np.uint64).tolist() == [2**64 - 3, 0]
    assert libpool.pool(x, "max", kernel_size=2, axes=0, dtype=np.uint64).tolist() == [2**63 - 1, 1]


@pytest.mark.parametrize("dtype", [bool, np.uint16, np.int64])
def test_the_max_of_a_mask_is_a_dilation(dtype):
    result = libpool.max_pool(np.array([0, 0, 1, 0, 0], dtype), 3, 1, 1, axes=0)
    assert result.dtype == dtype and result.tolist() == [0, 1, 1, 1, 0]


def test_booleans_stay_0_or_1():
    def stored(x, reduction, **options):
        return libpool.pool(x, reduction, axes=0, dtype=bool, **options).view(np.uint8).tolist()

    mask = np.array([1, 1, 0, 0, 0, 1], bool)
    assert stored(mask, "sum", kernel_size=2) == [1, 0, 1]
    assert stored(mask, "mean", kernel_size=3) == [1, 0]
    assert stored(mask, "min", kernel_size=2, padding=2) == [1, 1, 0, 0, 1]
    assert stored(np.array([7.0, -3, 0.6]), "max", kernel_size=1) == [1, 0, 1]


def assert_same_floats(actual, expected):
    assert actual.dtype == expected.dtype
    np.testing.assert_array_equal(actual.astype(np.float32), expected.astype(np.float32))


@pytest.mark.parametrize("dtype", F8)
def test_every_pair_of_f8_values(dtype):
    values = np.arange(256, dtype=np.uint8).view(dtype)
    assert_same_floats(
        libpool.pool(values, "max", kernel_size=1, axes=0, dtype=np.float32),
        values.astype(np.float32),
    )
    pairs = np.stack(np.meshgrid(values.view(np.uint8), values.view(np.uint8)), -1).view(dtype)
    with np.errstate(all="ignore"):
        for reduction in ("max", "min", "sum", "mean"):
            expected = getattr(pairs.astype(np.float64), reduction)(-1, keepdims=True).astype(dtype)
            assert_same_floats(libpool.pool(pairs, reduction, axes=-1), expected)
            assert ("scalar" not in libpool.kernel_name(pairs, reduction, axes=-1)) == HAS_VECTORS


@pytest.mark.parametrize("dtype", F8)
def test_rounding_to_f8(dtype):
    halves = np.arange(65536, dtype=np.uint16).view(np.float16).astype(np.float32)
    with np.errstate(all="ignore"):
        for x in (
            halves,
            np.nextafter(halves, np.float32(np.inf)),
            np.nextafter(halves, np.float32(0)),
        ):
            assert_same_floats(
                libpool.pool(x, "max", kernel_size=1, axes=0, dtype=dtype), x.astype(dtype)
            )
