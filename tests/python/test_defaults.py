"""What a caller gets who names no dtype, divisor or axes."""

import bottleneck
import numpy as np
import pytest
from ml_dtypes import bfloat16, float8_e4m3fn, float8_e5m2
from numpy.lib.stride_tricks import sliding_window_view

import libpool
from problems import assert_same

NAN, INF = np.nan, np.inf
BYTES = np.full((2, 2), 200, np.uint8)
MASK = np.array([1, 0, 0, 1, 1], bool)


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "u2", ">i2", "u4", "i4", "u8", "i8"])
@pytest.mark.parametrize("axes", [(0, 1), (1, 2), (0, 2)])
def test_integer_sums_are_numpys(dtype, axes):
    x = np.full((4, 4, 4), 1 if dtype == "?" else min(np.iinfo(dtype).max, 2**40), dtype)
    assert_same(libpool.pool(x, "sum", axes=axes), x.sum(axes, keepdims=True))


@pytest.mark.parametrize(("dtype", "total"), [("u2", 800), ("f4", 800), ("i8", 800), ("u1", 255)])
def test_a_sum_takes_the_dtype_that_is_named_or_that_of_out(dtype, total):
    expected = np.array([[total]], dtype)
    assert_same(libpool.pool(BYTES, "sum", axes=(0, 1), dtype=dtype), expected)
    assert_same(libpool.pool(BYTES, "sum", axes=(0, 1), out=np.zeros_like(expected)), expected)
    out = np.zeros_like(expected)
    libpool.pool(BYTES[None, None], "sum", out=out[None, None])
    assert_same(out, expected)


def test_an_out_that_cannot_hold_a_sum_is_named():
    for dtype, options in (("c8", {}), (">u8", {}), ("u1", {"dtype": "u2"})):
        with pytest.raises(TypeError, match="out must have dtype"):
            libpool.pool(BYTES, "sum", axes=(0, 1), out=np.zeros((1, 1), dtype), **options)


@pytest.mark.parametrize("name", ["quantization", "output_quantization"])
@pytest.mark.parametrize("reduction", ["sum", "lp"])
def test_quantized_results_keep_their_dtype(name, reduction):
    result = libpool.pool(BYTES, reduction, axes=(0, 1), **{name: (1, 0)})
    assert_same(result, np.array([[255]], "u1"))


def test_norms_of_integers_do_not_saturate():
    assert_same(libpool.lp_pool(BYTES, 2, 2, axes=(0, 1)), np.array([[400.0]]))
    assert_same(libpool.pool(MASK[:4], "lp", norm_type=1, axes=0), np.array([2.0]))
    assert_same(libpool.pool(np.eye(4, dtype=bool)[0], "rms", axes=0), np.array([0.5]))


def test_the_mean_of_a_mask_is_a_fraction():
    assert_same(libpool.avg_pool(MASK, 3, 1, axes=0), np.array([1, 1, 2]) / 3)
    assert_same(libpool.adaptive_avg_pool1d(MASK[None], 1), np.array([[0.6]]))
    assert_same(libpool.pool(MASK, "mean", axes=0, out=np.zeros(1, "f4")), np.array([0.6], "f4"))


@pytest.mark.parametrize("name", ["avg_pool", "adaptive_avg_pool"])
@pytest.mark.parametrize("rank", [1, 2, 3])
def test_means_take_a_dtype(name, rank):
    x = np.arange(2**rank, dtype="u1").reshape((1, 1) + (2,) * rank)
    function, size = getattr(libpool, f"{name}{rank}d"), 2 if name == "avg_pool" else 1
    assert function(x, size).dtype == np.uint8
    assert_same(function(x, size, dtype="f4"), x.mean(keepdims=True, dtype="f4"))


def test_any_byte_but_0_is_true():
    mask = np.array([255, 0, 0, 255], np.uint8).view(bool)
    assert libpool.pool(mask, "sum", axes=0).tolist() == [2]
    assert libpool.avg_pool(mask, 4, dtype="f4", axes=0).tolist() == [0.5]


def test_a_mean_whose_sum_overflows():
    x = np.full(4, -3e38, np.float32)
    assert_same(libpool.avg_pool(x, 4, axes=0), x[:1])


@pytest.mark.parametrize("dtype", [np.float16, bfloat16])
def test_a_long_mean_of_short_floats_is_rounded_once(dtype):
    x = (np.arange(111 * 113) < 2939).reshape(111, 113).astype(dtype)
    assert libpool.pool(x, "mean", axes=(0, 1)).item() == dtype(2939 / x.size)


RAMP = np.array([[[[1.0, 2, 3], [4, 5, 6]]]])


def test_same_padding_is_left_out_of_a_mean():
    expected = np.array([[[[3, 4, 4.5], [4.5, 5.5, 6]]]])
    assert_same(libpool.avg_pool2d(RAMP, 2, 1, "same"), expected)
    assert_same(libpool.pool(RAMP, "mean", kernel_size=2, stride=1, padding="same"), expected)
    assert libpool.avg_pool(RAMP, 2, 1, "same_lower")[0, 0, 0, 0] == 1
    assert libpool.pool(RAMP, "rms", kernel_size=2, stride=1, padding="same")[0, 0, 1, 2] == 6


def test_padding_counts_on_request_or_as_numbers():
    window = {"kernel_size": 2, "stride": 1, "padding": "same"}
    for result in (
        libpool.avg_pool(RAMP, count_include_pad=True, **window),
        libpool.avg_pool(RAMP, 2, 1, [(0, 1), (0, 1)]),
        libpool.pool(RAMP, "mean", divisor="padded_window", **window),
        libpool.pool(RAMP, "mean", convention="onednn", **window),
    ):
        assert result[0, 0].tolist() == [[3, 4, 2.25], [2.25, 2.75, 1.5]]
    assert libpool.avg_pool(RAMP, 2, 1, "valid").tolist() == [[[[3, 4]]]]


@pytest.mark.parametrize("padding", ["same", "same_lower", "valid", 1])
@pytest.mark.parametrize("counts", [None, False, True])
def test_the_gradient_of_a_mean_has_its_divisor(padding, counts):
    options = {"kernel_size": 2, "stride": 1, "padding": padding}
    options |= {} if counts is None else {"count_include_pad": counts}
    means = libpool.avg_pool(RAMP, **options)
    weights = np.random.default_rng(0).random(means.shape)
    gradient = libpool.avg_pool_backward(weights, RAMP.shape, **options)
    assert np.isclose((gradient * RAMP).sum(), (weights * means).sum())


@pytest.mark.parametrize("reduction", ["mean", "max", "min"])
@pytest.mark.parametrize("dtype", ["f2", "f4", ">f8", bfloat16, float8_e5m2, float8_e4m3fn])
def test_skipping_nan_invents_no_number(reduction, dtype):
    x = np.array([NAN, NAN, 10, 10])
    window = {"kernel_size": 3, "stride": 1, "padding": [(2, 0)], "nan": "skip", "axes": 0}
    result = libpool.pool(x.astype(dtype), reduction, **window)
    assert_same(result.astype("f8"), getattr(bottleneck, f"move_{reduction}")(x, 3, min_count=1))


@pytest.mark.parametrize(
    ("reduction", "options", "expected"),
    [
        ("max", {}, [NAN, NAN, -INF, INF, 0]),
        ("min", {"convention": "pytorch"}, [NAN, NAN, -INF, INF, 0]),
        ("max", {"dtype": "f2"}, [NAN, NAN, -INF, INF, 0]),
        ("max", {"convention": "onnx"}, [np.finfo("f4").min, -INF, -INF, INF, 0]),
        ("sum", {}, [0, 0, -INF, INF, 0]),
        ("mean", {}, [NAN, NAN, -INF, INF, 0]),
        ("mean", {"convention": "armnn"}, [NAN, NAN, -INF, INF, 0]),
        ("mean", {"divisor": "whole_kernel"}, [NAN, NAN, -INF, INF, 0]),
        ("mean", {"divisor_override": 3}, [NAN, NAN, -INF, INF, 0]),
    ],
)
def test_windows_of_padding_of_nan_and_of_infinities(reduction, options, expected):
    x = np.array([NAN, NAN, -INF, NAN, NAN, INF, 0, 0], "f4")
    window = {"kernel_size": 2, "padding": [(2, 0)], "nan": "skip", "axes": 0}
    np.testing.assert_array_equal(libpool.pool(x, reduction, **window, **options), expected)


@pytest.mark.parametrize(
    "window",
    [
        {"kernel_size": 2, "padding": 1, "dilation": 3},
        {"kernel_size": 1, "stride": 2, "ceil_mode": True, "convention": "onednn"},
    ],
)
def test_a_mean_of_a_window_that_misses_the_array(window):
    assert np.isnan(libpool.pool(np.ones(2), "mean", nan="skip", axes=0, **window)[-1])


@pytest.mark.parametrize("axis", range(4))
@pytest.mark.parametrize("order", "CF")
def test_skipping_nan_with_out_and_indices(axis, order):
    x = np.random.default_rng(0).choice([NAN, -INF, 1], (4, 5, 6, 7))
    expected = np.fmax.reduce(sliding_window_view(x, 2, axis), -1)
    window = {"kernel_size": 2, "stride": 1, "axes": axis}
    out = np.zeros(expected.shape, order=order)
    indices = libpool.pool_with_indices(x, "max", nan="skip", out=out, **window)[1]
    assert_same(out, expected)
    assert_same(indices, libpool.pool_with_indices(x, "max", convention="onnx", **window)[1])


def test_skipping_nan_into_the_input():
    x = np.array([[NAN, NAN, 1, 2, 0], [-INF, NAN, NAN, NAN, 0]])[None]
    libpool.pool(x[..., :4], "max", kernel_size=[2], nan="skip", out=x[..., :2])
    assert_same(x[0, :, :2], np.array([[NAN, 2], [-INF, NAN]]))


PHOTO = np.zeros((8, 8, 3), np.float32)


@pytest.mark.parametrize(
    "call",
    [
        lambda: libpool.avg_pool(PHOTO, 2),
        lambda: libpool.max_pool(PHOTO, np.int64(2)),
        lambda: libpool.lp_pool(PHOTO, 2, 2),
        lambda: libpool.adaptive_avg_pool(PHOTO, 1),
        lambda: libpool.adaptive_max_pool(PHOTO, 1),
        lambda: libpool.pool(PHOTO, "mean"),
        lambda: libpool.pool_with_indices(PHOTO, "max", kernel_size=2),
        lambda: libpool.kernel_name(PHOTO, "max", kernel_size=2),
    ],
)
def test_three_axes_are_not_guessed(call):
    with pytest.raises(ValueError, match=r"axes=.*1d functions"):
        call()


def test_three_axes_where_the_call_tells_the_rank():
    for result in (
        libpool.avg_pool1d(PHOTO, 2),
        libpool.avg_pool(PHOTO, (2,)),
        libpool.avg_pool(PHOTO, np.array([2])),
        libpool.adaptive_avg_pool(PHOTO, [1]),
        libpool.avg_pool(PHOTO, 2, axes=2),
    ):
        assert result.shape == (8, 8, 1)
    with pytest.raises(ValueError, match="axes="):
        libpool.avg_pool(PHOTO, (2, 2))
