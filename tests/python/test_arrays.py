"""block_reduce, box_filter and rolling against the libraries that they stand in for."""

import warnings

import bottleneck
import numpy as np
import pandas as pd
import pytest
import scipy.stats
import skimage.measure
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

from libpool import block_reduce, box_filter, rolling

SEEDS = range(40)
DTYPES = ["bool", "u1", "i1", "u2", "i2", "i4", "u4", "i8", "u8", "f4", "f8"]
MODES = ["reflect", "mirror", "nearest", "wrap", "constant"]


def draw(seed, dtypes=DTYPES, ranks=(1, 2, 3, 4)):
    """A generator, an array, and a size for each axis."""
    random = np.random.default_rng(seed)
    rank = random.choice(ranks)
    shape = random.integers(1, [0, 200, 30, 10, 6][rank], rank)
    dtype = np.dtype(random.choice(dtypes))
    a = random.normal(0, 9, shape) if dtype.kind == "f" else random.integers(0, 6, shape)
    return random, a.astype(dtype), tuple(random.integers(1, [0, 40, 9, 5, 4][rank], rank))


def with_nan(random, a):
    return np.where(random.random(a.shape) < 0.2, np.nan, a)


def close(actual, expected):
    assert_allclose(actual, expected, 2e-6, 2e-5 if actual.dtype == "f4" else 1e-9)


@pytest.fixture(autouse=True)
def quiet_originals():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        yield


@pytest.mark.parametrize("seed", SEEDS)
def test_scikit_image(seed):
    _, a, size = draw(seed)
    whole = a[tuple(slice(side // each * each) for side, each in zip(a.shape, size, strict=True))]
    for name in ("min", "max", "sum", "mean", "var", "std", "median"):
        ours = block_reduce(a, size, name, edge="trim")
        assert ours.dtype == getattr(np, name)(a).dtype
        if whole.size:
            close(ours, skimage.measure.block_reduce(whole, size, getattr(np, name)))
    close(block_reduce(a, size), skimage.measure.block_reduce(a * 1.0, size, np.nanmean, np.nan))


@pytest.mark.parametrize("seed", SEEDS)
def test_scipy_modes(seed):
    _, a, size = draw(seed, DTYPES[1:9])
    ours = block_reduce(a, size, "mode")
    for place in list(np.ndindex(ours.shape))[-20:]:
        block = a[
            tuple(slice(at * each, (at + 1) * each) for at, each in zip(place, size, strict=True))
        ]
        assert ours[place] == scipy.stats.mode(block, axis=None).mode


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("mode", MODES)
def test_scipy_filters(seed, mode):
    _, a, size = draw(seed, DTYPES[1:])
    assert_array_equal(
        box_filter(a, size, "max", mode=mode, cval=3),
        ndimage.maximum_filter(a, size, mode=mode, cval=3),
    )
    assert_array_equal(
        box_filter(a, size, "min", mode=mode), ndimage.minimum_filter(a, size, mode=mode)
    )
    close(
        box_filter(a, size, mode=mode, cval=-1.5),
        ndimage.uniform_filter(a.astype(float), size, mode=mode, cval=-1.5),
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_pandas(seed):
    random, a, (size, _) = draw(seed, ["f8"], [2])
    frame = pd.DataFrame(with_nan(random, a))
    center, least = bool(seed % 2), random.choice([None, random.integers(0, size + 1)])
    theirs = frame.rolling(size, min_periods=least, center=center)
    for name in ("min", "max", "sum", "mean", "var", "std"):
        ddof = int(name in ("var", "std"))
        ours = rolling(frame, size, name, axis=0, center=center, min_count=least, ddof=ddof)
        assert_allclose(ours, getattr(theirs, name)(), 1e-7, 1e-6)
    counts = frame.rolling(size, min_periods=0, center=center).count()
    assert_array_equal(rolling(frame, size, "count", axis=0, center=center), counts)


@pytest.mark.parametrize("seed", SEEDS)
def test_bottleneck(seed):
    random, a, _ = draw(seed, ["f8"])
    a, axis = with_nan(random, a), random.integers(a.ndim)
    size = random.integers(1, a.shape[axis] + 1)
    least = random.integers(1, size + 1)
    for name in ("min", "max", "sum", "mean", "var"):
        theirs = getattr(bottleneck, f"move_{name}")(a, size, least, axis)
        assert_allclose(rolling(a, size, name, axis=axis, min_count=least), theirs, 1e-7, 1e-7)


@pytest.mark.parametrize("seed", SEEDS[:15])
def test_xarray(seed):
    random, a, (rows, columns) = draw(seed, ["f8"], [2])
    a = xr.DataArray(with_nan(random, a), dims=("y", "x"))
    coarse = a.coarsen(y=rows, x=columns, boundary="pad")
    for name in ("min", "mean", "std", "median", "count"):
        close(block_reduce(a, (rows, columns), name, nan="skip"), getattr(coarse, name)())
    size = min(columns, a.sizes["x"])
    close(
        rolling(a, size, center=True, min_count=1),
        a.rolling(x=size, center=True, min_periods=1).mean(),
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_masked_arrays(seed):
    random = np.random.default_rng(seed)
    data = random.integers(1, 99, (6, 12)).astype(random.choice(DTYPES[1:]))
    a = np.ma.MaskedArray(data, random.random(data.shape) < 0.7)
    blocks = a.reshape(3, 2, 4, 3).transpose(0, 2, 1, 3).reshape(3, 4, 6)
    for name in ("min", "max", "sum", "mean", "var", "median"):
        ours, theirs = block_reduce(a, (2, 3), name), getattr(np.ma, name)(blocks, axis=2)
        assert_array_equal(ours.mask, np.ma.getmaskarray(theirs))
        assert_allclose(ours.compressed(), theirs.compressed(), 1e-5)
    assert_array_equal(block_reduce(a, (2, 3), "count"), blocks.count(axis=2))
    by_nodata = block_reduce(a.filled(0), (2, 3), "max", nodata=0, dtype="i2")
    assert_array_equal(by_nodata, blocks.max(axis=2).filled(0))
    assert_array_equal(
        block_reduce(data, (2, 3), where=~a.mask), block_reduce(a, (2, 3)).filled(np.nan)
    )


def test_known_cases():
    assert block_reduce([2, 4, 9, 9], 4, where=[True, True, False, False]) == 3
    assert block_reduce(np.int16([10, 20, 30, -9999]), 4, nodata=-9999, dtype="i2") == 20
    assert block_reduce([[4, 4, 9, 1], [9, 1, 9, 1]], 4, "mode", axes=1).tolist() == [[4], [1]]
    assert block_reduce(np.arange(16).reshape(2, 2, 2, 2), 2, "max") == 15
    assert block_reduce(np.float32([1000.125, 1000, 999.875]), 3, "std", ddof=1) == 0.125
    assert block_reduce(np.float32([-3e38] * 4), 4) == np.float32(-3e38)
    huge = np.uint64([2**64 - 1, 2**64 - 3, 5, 5])
    assert block_reduce(huge, 2, dtype="u8", nodata=5).tolist() == [2**64 - 2, 5]
    assert block_reduce([3, 4], 2, "rms") == 12.5**0.5
    assert np.isnan(rolling([1, np.nan, 3], 2, min_count=1, nan="propagate")[1:]).all()


@pytest.mark.parametrize(("dtype", "middle", "spread"), [("f4", 1000, 0.1), ("f8", 1e9, 1)])
@pytest.mark.parametrize("size", [3, 50, 5000])
def test_variances_of_large_numbers(dtype, middle, spread, size):
    a = np.random.default_rng(size).normal(middle, spread, 12_000).astype(dtype)
    a[100] = 1e15
    windows = np.lib.stride_tricks.sliding_window_view(a.astype(float) - middle, size)[::97]
    assert_allclose(rolling(a, size, "var")[size - 1 :: 97], windows.var(axis=1), 1e-6)
