"""Seeded random problems against torch.nn.functional."""

import numpy as np
import pytest
import torch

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


def ours(name, x):
    return getattr(libpool, f"{name}{x.ndim - 2}d")


def theirs(name, x):
    return getattr(torch.nn.functional, f"{name}{x.ndim - 2}d")


def tensor(x):
    return torch.tensor(np.ascontiguousarray(x), requires_grad=x.dtype.kind == "f")


def random_input(rng, ties=False):
    return any_layout(rng, random_values(rng, random_shape(rng), pick(rng, "f4", "f8"), ties))


def random_padding(rng, kernel):
    return [between(rng, 0, size // 2) for size in kernel]


def backward(rng, source, result):
    gradient = any_layout(rng, random_values(rng, result.shape, source.detach().numpy().dtype))
    result.backward(torch.tensor(np.ascontiguousarray(gradient)))
    return gradient, source.grad


def test_max_pool_its_indices_and_gradient():
    for rng in seeds(400):
        x = random_input(rng, ties=pick(rng, False, True))
        if pick(rng, False, False, True):
            x[rng.random(x.shape) < 0.3] = pick(rng, np.nan, -np.inf, np.inf)
        kernel, stride, dilation = random_window(rng, x.shape[2:])
        window = (
            kernel,
            pick(rng, stride, None),
            random_padding(rng, kernel),
            dilation,
            pick(rng, False, True),
        )
        source = tensor(x)
        expected, expected_indices = theirs("max_pool", x)(source, *window, True)
        y, indices = libpool.max_pool(x, *window, True)
        assert_same(y, expected.detach(), window)
        assert_same(libpool.max_pool(x, *window), y, window)
        if indices.min() < 0:  # an empty window, for which PyTorch's index is out of range
            continue
        assert_same(indices, expected_indices, window)
        gradient, expected_back = backward(rng, source, expected)
        assert_close(libpool.max_pool_backward(gradient, indices, x.shape, *window), expected_back)


def test_avg_pool_and_its_gradient():
    for rng in seeds(400):
        x = random_input(rng)
        kernel, stride, _ = random_window(rng, x.shape[2:], dilated=False)
        window = [
            kernel,
            stride,
            random_padding(rng, kernel),
            pick(rng, False, True),
            pick(rng, False, True),
        ]
        if x.ndim > 3:
            window.append(pick(rng, None, None, 1, 7, -2))
        source = tensor(x)
        expected = theirs("avg_pool", x)(source, *window)
        assert_close(libpool.avg_pool(x, *window), expected.detach(), window)
        gradient, expected_back = backward(rng, source, expected)
        assert_close(libpool.avg_pool_backward(gradient, x.shape, *window), expected_back, window)


def test_lp_pool_is_pytorchs_of_the_absolute_value():
    for rng in seeds(200):
        x = random_input(rng)
        if x.ndim == 5:  # PyTorch 1.13 has no lp_pool3d
            x = x[:, :, 0]
        kernel, stride, _ = random_window(rng, x.shape[2:], dilated=False)
        window = (
            pick(rng, 1, 2, 2.5, 3),
            kernel[0] if x.ndim == 3 else kernel,
            stride,
            pick(rng, False, True),
        )
        expected = theirs("lp_pool", x)(tensor(np.abs(x)), *window).detach()
        assert_close(ours("lp_pool", x)(x, *window), expected, window)


def test_adaptive_pools_and_their_gradients():
    for rng in seeds(200):
        x = random_input(rng, ties=pick(rng, False, True))
        size = [between(rng, 1, extent + 2) for extent in x.shape[2:]]
        size = pick(rng, size, size[0], [None, *size[1:]] if x.ndim > 3 else 1)

        source = tensor(x)
        expected, expected_indices = theirs("adaptive_max_pool", x)(source, size, True)
        y, indices = ours("adaptive_max_pool", x)(x, size, True)
        assert_same(y, expected.detach(), size)
        assert_same(ours("adaptive_max_pool", x)(x, size), y, size)
        assert_same(indices, expected_indices, size)
        gradient, expected_back = backward(rng, source, expected)
        assert_close(libpool.adaptive_max_pool_backward(gradient, indices, x.shape), expected_back)

        source = tensor(x)
        expected = theirs("adaptive_avg_pool", x)(source, size)
        assert_close(ours("adaptive_avg_pool", x)(x, size), expected.detach(), size)
        gradient, expected_back = backward(rng, source, expected)
        assert_close(libpool.adaptive_avg_pool_backward(gradient, x.shape), expected_back, size)


def test_max_unpool():
    for rng in seeds(200):
        x = random_input(rng)
        kernel, stride, _ = random_window(rng, x.shape[2:], dilated=False)
        padding = random_padding(rng, kernel)
        y, indices = libpool.max_pool(x, kernel, stride, padding, return_indices=True)
        tiles = all(
            (n + 2 * p - k) % s == 0
            for n, k, s, p in zip(x.shape[2:], kernel, stride, padding, strict=True)
        )
        window = (kernel, stride, padding, None if tiles else pick(rng, x.shape, x.shape[2:]))
        expected = theirs("max_unpool", x)(tensor(y), tensor(indices), *window).detach()
        assert_same(libpool.max_unpool(y, any_layout(rng, indices), *window), expected, window)


@pytest.mark.parametrize("ceil_mode", [False, True])
def test_a_kernel_past_the_input_is_refused_when_pytorch_refuses_it(ceil_mode):
    x = np.arange(3, dtype="f4").reshape(1, 1, 1, 3)
    for kernel in range(3, 9):
        window = {"kernel_size": (1, kernel), "stride": 3, "ceil_mode": ceil_mode}
        try:
            expected = torch.nn.functional.avg_pool2d(tensor(x), **window).detach()
        except RuntimeError:
            with pytest.raises(ValueError, match="kernel_size"):
                libpool.avg_pool(x, **window)
        else:
            assert_close(libpool.avg_pool(x, **window), expected)


@pytest.mark.parametrize(
    "dtype", [torch.float32, torch.float16, torch.bfloat16, torch.int32, torch.uint8]
)
def test_tensors_come_through_dlpack(dtype):
    whole = (
        torch.randperm(240, generator=torch.Generator().manual_seed(0))
        .reshape(2, 3, 5, 8)
        .to(dtype)
    )
    for x in (whole, whole.to(memory_format=torch.channels_last), whole[1:, :, 1:, ::2], whole[:0]):
        expected = torch.nn.functional.max_pool2d(x.float(), 2)
        y = libpool.max_pool(x, 2)
        assert f"torch.{y.dtype}" == str(dtype)
        assert_same(y.astype("f4"), expected)
        out = torch.zeros(expected.shape, dtype=dtype)
        libpool.max_pool(x, 2, out=out)
        assert torch.equal(out.float(), expected)


def test_tensors_that_cannot_be_read_are_named():
    for x in (torch.ones(1, 1, 4, requires_grad=True), torch.ones(1, 1, 4, dtype=torch.complex64)):
        with pytest.raises(TypeError, match="input"):
            libpool.max_pool(x, 2)


def test_both_libraries_use_threads_in_one_process():
    x = random_values(np.random.default_rng(0), (2, 16, 64, 64), "f4")
    torch.set_num_threads(2)
    libpool.set_num_threads(3)
    try:
        for _ in range(3):
            assert_same(libpool.max_pool(x, 3), torch.nn.functional.max_pool2d(torch.tensor(x), 3))
        assert torch.get_num_threads() == 2
    finally:
        libpool.set_num_threads(0)


def test_a_lazily_negated_tensor_is_refused():
    ones = torch.ones(1, 1, 4)
    negated = torch.complex(ones, ones).conj().imag
    with pytest.raises(TypeError, match=r"input .*resolve_neg"):
        libpool.max_pool1d(negated, 4)
    assert libpool.max_pool1d(negated.resolve_neg(), 4).item() == -1
