"""Sums that skip NaN, norms of any power, and the gradients of norms."""

import warnings

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import libpool


def test_reported_cases():
    series = np.array([1, np.nan, 3, 5, 7, 9], np.float32)
    moving = {"kernel_size": 3, "stride": 1, "axes": 0}
    assert libpool.pool(series, "mean", nan="skip", **moving).tolist() == [2, 4, 5, 7]
    for convention in ("pytorch", "onnx", "tensorflow"):
        means = libpool.pool(series, "mean", convention=convention, **moving)
        np.testing.assert_array_equal(means, [np.nan, np.nan, 5, 7])
    x = np.array([2, -5, 1, 3], np.float32)
    assert libpool.lp_pool(x, np.inf, 2, 1, axes=0).tolist() == [5, 5, 3]
    assert libpool.lp_pool(x, -np.inf, 2, 1, axes=0).tolist() == [2, 1, 1]
    gradient = libpool.lp_pool_backward(np.ones(2), np.array([0.0, 0, 3, 4]), 2, 2, axes=0)
    np.testing.assert_allclose(gradient, [0, 0, 0.6, 0.8])
    stored = np.array([-4, -3, 2, 3], np.int8)
    options = {"kernel_size": 2, "quantization": (0.5, -128), "convention": "tensorflow"}
    assert libpool.pool(stored, "mean", axes=0, **options).tolist() == [-4, 3]


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("axes", [(0, 1), (1, 2)])
@pytest.mark.parametrize(("kernel", "stride"), [(2, 2), (3, 1), (17, 1), (30, 30)])
def test_skipping_nan(kernel, stride, axes, dtype):
    random = np.random.default_rng(kernel)
    x = random.integers(-9, 9, (30, 30, 30)).astype(dtype)
    x[random.random(x.shape) < 0.6] = np.nan
    margin = kernel // 2 * (stride == 1)
    padded = np.pad(
        x, [(margin * (axis in axes),) * 2 for axis in range(3)], constant_values=np.nan
    )
    windows = sliding_window_view(padded.astype(np.float64), (kernel, kernel), axes)
    windows = windows[tuple(slice(None, None, stride if axis in axes else 1) for axis in range(3))]
    options = {
        "kernel_size": kernel,
        "stride": stride,
        "padding": margin,
        "axes": axes,
        "nan": "skip",
    }
    np.testing.assert_array_equal(libpool.pool(x, "sum", **options), np.nansum(windows, (3, 4)))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of windows that hold only NaN
        expected = np.nanmean(windows, (3, 4)).astype(dtype)
    np.testing.assert_array_equal(libpool.pool(x, "mean", **options), expected)


def test_counted_padding_is_a_number():
    x = np.array([np.nan, 6.0])
    options = {"kernel_size": 3, "stride": 1, "padding": 1, "axes": 0, "nan": "skip"}
    assert libpool.pool(x, "mean", divisor="padded_window", **options).tolist() == [3, 3]
    assert libpool.pool(x, "mean", divisor_override=4, **options).tolist() == [1.5, 1.5]
    with pytest.raises(ValueError, match="has no gradient"):
        libpool.pool_backward(x, x.shape, "mean", **options)


@pytest.mark.parametrize("power", [1.5, 2, 3, 7.5, 100, 1000.5, 1e6, np.inf])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_no_power_overflows_or_vanishes(dtype, power):
    limits = np.finfo(dtype)
    sizes = np.geomspace(float(limits.tiny), float(limits.max) / 8, 99).astype(dtype)
    sizes[50:52] = 0.3, 0
    x = np.repeat(sizes, 4).reshape(-1, 4) * np.array([1, -1, 1, 1], dtype)
    for array, axis in ((x, 1), (x.T.copy(), 0)):
        norms = libpool.lp_pool(array, power, 4, axes=axis)
        np.testing.assert_allclose(norms.ravel(), sizes * dtype(4 ** (1 / power)), rtol=1e-5)
        np.testing.assert_allclose(libpool.pool(array, "rms", axes=axis).ravel(), sizes, rtol=1e-5)
    if power < np.inf:
        gradient = libpool.lp_pool_backward(np.ones((99, 1), dtype), x, power, 4, axes=1)
        np.testing.assert_allclose(gradient, np.sign(x) * 4 ** (1 / power - 1), rtol=1e-5)


WINDOWS = [
    {},
    {"output_size": (3, 2)},
    {"kernel_size": 3, "stride": 2, "padding": 1, "ceil_mode": True},
    {"kernel_size": 2, "stride": 1, "dilation": (2, 3)},
]
NORMS = [("rms", {}), ("lp", {"norm_type": 2, "scale_to_whole_kernel": True})]
NORMS += [("lp", {"norm_type": power}) for power in (0.5, 1, 3, np.inf, -np.inf)]


@pytest.mark.parametrize("window", WINDOWS)
@pytest.mark.parametrize(("reduction", "norm"), NORMS)
@pytest.mark.parametrize("shape", [(2, 19, 6, 7), (1, 17, 100, 90)], ids=["one tile", "several"])
def test_gradients_of_norms_by_differences(shape, reduction, norm, window):
    random = np.random.default_rng(0)
    x = np.moveaxis(random.standard_normal((shape[0], *shape[2:], shape[1])), -1, 1)
    x += np.sign(x) / 10
    options = {**norm, **window}
    weights = np.ones_like(libpool.pool(x, reduction, **options))
    weights *= random.standard_normal(weights.shape)
    gradient = libpool.pool_backward(weights, x.shape, reduction, input=x, **options)
    step = random.standard_normal(x.shape) * 1e-8
    change = libpool.pool(x + step, reduction, **options) - libpool.pool(
        x - step, reduction, **options
    )
    np.testing.assert_allclose(
        (gradient * step).sum((2, 3)), (weights * change).sum((2, 3)) / 2, rtol=1e-3, atol=1e-11
    )


def test_gradients_of_norms_need_their_input():
    x = np.ones((1, 1, 4))
    with pytest.raises(TypeError, match="takes the input"):
        libpool.pool_backward(x[..., :1], x.shape, "rms")
    with pytest.raises(TypeError, match="input must hold floats"):
        libpool.lp_pool_backward(x[..., :2], x.astype(int), 2, 2)
    with pytest.raises(ValueError, match="overlaps the forward input"):
        libpool.lp_pool_backward(np.ones((1, 1, 2)), x, 2, 2, out=x)


@pytest.mark.parametrize("dtype", ["float32", ">f8"])
def test_a_forward_input_of_another_dtype_beside_an_out_with_gaps(dtype):
    array = np.full((1, 1, 8, 10), 3, dtype)[..., :-2]
    out = np.zeros((1, 1, 8, 10))[..., :-2]
    options = {"input": array, "kernel_size": 2, "dtype": "float64", "out": out}
    libpool.pool_backward(np.ones((1, 1, 4, 4), "float32"), array.shape, "lp", **options)
    assert np.allclose(out, 0.5)


@pytest.mark.parametrize("power", [0.5, 0.1, 1e-3, 1e-9])
def test_low_powers_are_accurate(power):
    array = np.linspace(1, 1000, 999, dtype=np.float32)
    assert np.allclose(libpool.lp_pool(array, power, 1, axes=0), array, rtol=2**-17, atol=0)
