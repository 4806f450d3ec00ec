"""`axes=` against the same call on a dense copy in PyTorch's shape, and PyTorch's names."""

import inspect
import math
import random
import tracemalloc

import numpy as np
import pytest

import libpool


def any_array(draw, shape):
    order = draw.sample(range(len(shape)), len(shape))
    steps = [draw.choice((1, 1, 1, 1, 1, 2, -1)) for _ in shape]
    whole = [shape[axis] * abs(steps[axis]) + draw.choice((0, 0, 1)) for axis in order]
    values = np.random.default_rng(draw.getrandbits(32)).integers(-3, 4, whole).astype(np.float32)
    values = values.transpose(np.argsort(order))[tuple(slice(None, None, step) for step in steps)]
    return values[tuple(map(slice, shape))]


class Reshaping:
    """To (N, 1, ...) with the pooled axes in the array's order, and back."""

    def __init__(self, shape, axes):
        self.axes = sorted(axis % len(shape) for axis in axes)
        self.order = [[axis % len(shape) for axis in axes].index(axis) for axis in self.axes]
        self.others = [size for axis, size in enumerate(shape) if axis not in self.axes]
        self.last = range(-len(axes), 0)

    def option(self, values):
        return [values[number] for number in self.order]

    def there(self, array):
        moved = np.moveaxis(array, self.axes, self.last)
        return moved.reshape(math.prod(self.others), 1, *moved.shape[len(self.others) :]).copy()

    def back(self, array):
        return np.moveaxis(array.reshape(*self.others, *array.shape[2:]), self.last, self.axes)


@pytest.mark.parametrize("seed", range(200))
def test_any_axes_of_any_view(seed):
    draw = random.Random(seed)
    rank = draw.randint(1, 6)
    axes = [
        axis - rank * draw.randint(0, 1)
        for axis in draw.sample(range(rank), draw.randint(1, min(rank, 3)))
    ]
    shape = [
        draw.randint(3, 7) if {axis, axis - rank} & set(axes) else draw.randint(1, 4)
        for axis in range(rank)
    ]
    x, shaping = any_array(draw, shape), Reshaping(shape, axes)
    dense = shaping.there(x)
    window = [[draw.randint(2, 3) for _ in axes], [draw.randint(1, 3) for _ in axes]]
    padding = [(draw.randint(0, 1), draw.randint(0, 1)) for _ in axes]
    sizes = [draw.randint(1, 4) for _ in axes]
    dense_window = [shaping.option(each) for each in window]

    def check(function, *arguments):
        """Each argument is a pair: ours, and the dense call's."""
        expected = function(*(pair[1] for pair in arguments))
        actual = function(*(pair[0] for pair in arguments), axes=axes)
        if isinstance(expected, tuple):
            np.testing.assert_array_equal(actual[1], shaping.back(expected[1]))
            np.testing.assert_array_equal(actual[0], shaping.back(expected[0]))
            return zip(actual, expected, strict=True)
        np.testing.assert_allclose(actual, shaping.back(expected), rtol=1e-5, atol=1e-5)
        out = any_array(draw, actual.shape)
        assert function(*(pair[0] for pair in arguments), axes=axes, out=out) is out
        np.testing.assert_allclose(out, actual, rtol=1e-5, atol=1e-5)
        return actual, expected

    inputs, shapes = (x, dense), (x.shape, dense.shape)
    unpadded = list(zip(window, dense_window, strict=True))
    fixed = [*unpadded, (padding, shaping.option(padding))]
    adaptive = (sizes, shaping.option(sizes))
    check(libpool.max_pool, inputs, *fixed)
    maxima, indices = check(libpool.max_pool, inputs, *fixed, (1, 1), (False, False), (True, True))
    check(libpool.max_pool_backward, maxima, indices, shapes, *fixed)
    whole = ([shape[axis] for axis in axes], dense.shape)
    check(libpool.max_unpool, maxima, indices, *fixed, whole)
    check(libpool.avg_pool_backward, check(libpool.avg_pool, inputs, *fixed), shapes, *fixed)
    norms = check(libpool.lp_pool, inputs, (3, 3), *unpadded)
    check(libpool.lp_pool_backward, norms, inputs, (3, 3), *unpadded)
    check(
        libpool.adaptive_avg_pool_backward,
        check(libpool.adaptive_avg_pool, inputs, adaptive),
        shapes,
    )
    maxima, indices = check(libpool.adaptive_max_pool, inputs, adaptive, (True, True))
    check(libpool.adaptive_max_pool_backward, maxima, indices, shapes)


def peak_bytes(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("shape", "order", "axes"),
    [
        ((1000, 1000), "C", (0, 1)),
        ((1000, 1000), "F", (0, 1)),
        ((600, 600, 3), "C", (1, 0)),
        ((100_000, 10), "C", 0),
        ((3, 100, 5, 100, 8), "C", (1, 3)),
        ((2, 3, 4, 5, 100, 100), "C", (-2, -1)),
    ],
)
def test_nothing_is_copied(shape, order, axes):
    x = np.ones(shape, np.float32, order)
    assert peak_bytes(lambda: libpool.max_pool(x, 10, axes=axes)) < x.nbytes / 4
    assert "reference" not in libpool.kernel_name(libpool.max_pool, x, 10, axes=axes)


def test_a_crop_of_a_mapped_volume_is_read_in_place(tmp_path):
    volume = np.memmap(tmp_path / "volume", np.uint16, "w+", shape=(60, 200, 200))
    volume[17, 33, 44] = 40000
    crop = np.memmap(tmp_path / "volume", np.uint16, "r", shape=volume.shape)[10:50, 20:180, 20:180]
    assert peak_bytes(lambda: libpool.max_pool(crop, 4, axes=(0, 1, 2))) < crop.nbytes / 8
    assert libpool.max_pool(crop, 4, axes=(0, 1, 2))[1, 3, 6] == 40000


def test_empty_arrays():
    assert libpool.max_pool(np.ones((0, 3, 4, 0)), 2, axes=2).shape == (0, 3, 2, 0)


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({}, ValueError, "axes="),
        ({"axes": ()}, ValueError, "one to three"),
        ({"axes": (0, 2)}, ValueError, "out of range"),
        ({"axes": (1, -1)}, ValueError, "twice"),
        ({"axes": 0.5}, TypeError, "axes"),
        ({"axes": "x"}, TypeError, "axes"),
        ({"axes": 0, "stride": (1, 1)}, ValueError, "stride has 2 entries"),
        ({"axes": 0, "out": np.ones((4, 2))}, ValueError, r"shape \(2, 4\)"),
    ],
)
def test_bad_axes(keywords, error, words):
    with pytest.raises(error, match=words):
        libpool.max_pool(np.ones((4, 4)), 2, **keywords)


@pytest.mark.parametrize("axes", [None, (2, 3)])
def test_errors_come_before_copies(axes):
    with pytest.raises(TypeError, match="object"):
        libpool.max_pool(np.zeros((1, 8, 100, 100), object)[..., ::2], 2, axes=axes)
    huge = np.broadcast_to(np.float32(0), (1000, 1000, 10_000, 10_000))
    with pytest.raises(ValueError, match="kernel_size"):
        libpool.max_pool(huge, 0, axes=axes)
    with pytest.raises(ValueError, match="out must have shape"):
        libpool.max_pool(huge, 2, axes=axes, out=np.ones((1, 1, 1, 1), np.float32))


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_pytorchs_names(rank):
    x = np.random.default_rng(rank).standard_normal((2, 3) + (6,) * rank)
    axes = tuple(range(2, 2 + rank))
    maxima, indices = libpool.max_pool(x, 2, return_indices=True, axes=axes)
    calls = {
        "max_pool": ((x,), (2,)),
        "avg_pool": ((x,), (3, 2, 1)),
        "lp_pool": ((x,), (3, 2)),
        "adaptive_max_pool": ((x,), (4,)),
        "adaptive_avg_pool": ((x,), (4,)),
        "max_unpool": ((maxima, indices), (2,)),
    }
    for name, (arrays, options) in calls.items():
        function = getattr(libpool, f"{name}{rank}d")
        expected = getattr(libpool, name)(*arrays, *options, axes=axes)
        np.testing.assert_array_equal(function(*arrays, *options), expected)
        np.testing.assert_allclose(function(*(each[1] for each in arrays), *options), expected[1])
        assert libpool.kernel_name(function, *arrays, *options).startswith("libpool:")
        assert "axes" not in inspect.signature(function).parameters
        with pytest.raises(TypeError, match="takes no axes"):
            function(*arrays, *options, axes=-1)
        with pytest.raises(ValueError, match=f"{name}{rank}d takes an input of"):
            function(*(each[0, 0] for each in arrays), *options)


def test_reported_cases():
    ramp = np.arange(1, 17).reshape(4, 4)
    assert libpool.max_pool2d(ramp[None].astype(np.float32), 2).tolist() == [[[6, 8], [14, 16]]]
    assert libpool.max_pool(ramp, 2, axes=(0, 1)).tolist() == [[6, 8], [14, 16]]
    photo = np.ones((4, 6, 3), np.uint8) * np.array([10, 20, 30], np.uint8)
    assert libpool.avg_pool(photo, 2, axes=(0, 1)).tolist() == [[[10, 20, 30]] * 3] * 2


def test_messages_name_the_axis():
    with pytest.raises(ValueError, match="spans 5 along axis 0"):
        libpool.max_pool(np.zeros((4, 4)), (2, 5), axes=(1, 0))


@pytest.mark.parametrize("order", "CF")
def test_indices_count_within_the_axes_in_every_convention(order):
    array = np.arange(24.0).reshape(2, 3, 4).copy(order)
    options = {"kernel_size": 2, "axes": 2, "convention": "onnx"}
    maxima, indices = libpool.pool_with_indices(array, "max", **options)
    assert (indices == [1, 3]).all()
    gradient = libpool.pool_backward(maxima, array.shape, "max", indices=indices, **options)
    assert np.array_equal(gradient, array * (array % 2))


@pytest.mark.parametrize("order", "CF")
def test_the_first_of_equal_magnitudes_wins_in_any_memory_order(order):
    array = np.tile([[0, 1.0], [1, 0]], (2, 2))
    gradient = libpool.lp_pool_backward(np.ones((2, 2), order=order), array, np.inf, 2, axes=(0, 1))
    assert np.array_equal(gradient, np.tile([[0, 1], [0, 0]], (2, 2)))
