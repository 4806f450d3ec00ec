"""Seeded random calls, good and bad, on tensors of every stride."""

import random

import pytest
import torch
from torch.nn import functional

from comparing import TOLERANCES, assert_invisible

FAMILIES = ("max_pool", "avg_pool", "adaptive_max_pool", "adaptive_avg_pool", "max_unpool")


def any_tensor(draw, shape, dtype, lowest):
    """Few distinct values, so that maxima tie."""
    order = list(range(len(shape)))
    kind = draw.choice(("dense", "dense", "channels last", "channels last", "any order"))
    if kind == "channels last":
        order.append(order.pop(1))
    elif kind == "any order":
        draw.shuffle(order)
    steps = [draw.choice((1,) * 12 + (2,)) for _ in shape]
    margins = [draw.choice((0,) * 6 + (1,)) for _ in shape]
    whole = [shape[axis] * steps[axis] + margins[axis] for axis in order]
    values = torch.randint(-4, 5, whole).to(dtype)
    if dtype.is_floating_point and draw.random() < 0.3:
        values[values == 4] = draw.choice((float("nan"), float("inf")))
        values[values < draw.choice((-3, 4))] = lowest
    values = values.permute([order.index(axis) for axis in range(len(shape))])
    return values[
        tuple(slice(0, size * step, step) for size, step in zip(shape, steps, strict=True))
    ]


def any_sizes(draw, rank, choices):
    count = draw.choice((rank,) * 30 + (1, 1, 0, rank + 1))
    return [
        draw.choice(choices) if draw.random() > 0.01 else draw.choice((0, -1)) for _ in range(count)
    ]


def any_call(draw, family, rank):
    function = getattr(functional, f"{family}{rank}d")
    kernel, stride = any_sizes(draw, rank, (1, 2, 2, 3, 3, 5)), any_sizes(draw, rank, (1, 2, 2, 3))
    padding, flag = any_sizes(draw, rank, (0, 0, 0, 0, 1, 1, 2)), draw.random() < 0.5
    options = {"ceil_mode": draw.random() < 0.3}
    if family == "max_pool":
        options.update(dilation=any_sizes(draw, rank, (1, 1, 1, 2)), return_indices=flag)
    elif family == "avg_pool":
        options["count_include_pad"] = flag
        if rank > 1:
            options["divisor_override"] = draw.choice((None, None, None, 3, -2, 0))
    elif family == "max_unpool":
        pool = getattr(functional, f"max_pool{rank}d")

        def unpool(x):
            values, indices = pool(x, kernel, return_indices=True)
            return function(
                values,
                indices + 10**6 * (flag and options["ceil_mode"]),
                kernel,
                output_size=x.shape[-rank:],
            )

        return unpool
    else:
        sizes = any_sizes(draw, rank, (1, 2, 3, 5, 7))
        return lambda x: function(x, sizes, True) if "max" in family else function(x, sizes)
    return lambda x: function(x, kernel, stride, padding, **options)


def with_gradient(call, x, is_sum):
    x = x.detach().requires_grad_()
    result = call(x)
    values = result[0] if isinstance(result, tuple) else result
    weights = torch.arange(values.numel()).remainder(3).to(values.dtype).view(values.shape)
    return result, torch.autograd.grad(values.sum() if is_sum else (values * weights).sum(), x)


@pytest.mark.parametrize("rank", [1, 2, 3])
@pytest.mark.parametrize("family", FAMILIES)
def test_random_calls(family, rank, taken):
    accepted = refused = 0
    for seed in range(150):
        draw = random.Random(f"{family}{rank}{seed}")
        torch.manual_seed(seed)
        shape = [draw.choice((1, 2, 3, 9, 20)), *(draw.randint(1, 36 // rank) for _ in range(rank))]
        shape = [draw.choice((1, 2))] * (draw.random() < 0.8) + shape
        # In a channels-last volume, PyTorch gives a window of -inf an index outside it.
        lowest = -100 if rank == 3 and "adaptive" not in family else -float("inf")
        x = any_tensor(draw, shape, draw.choice([*TOLERANCES, torch.float32, torch.int64]), lowest)
        call = any_call(draw, family, rank)
        context = f"seed {seed}, {x.dtype} {x.shape} {x.stride()}"
        if not assert_invisible(lambda call=call, x=x: call(x), "max" in family, context):
            refused += 1
        elif x.is_floating_point():
            accepted += 1
            is_sum = draw.random() < 0.3
            assert_invisible(lambda c=call, x=x, s=is_sum: with_gradient(c, x, s), False, context)
    assert refused > 3 and accepted > 10
    assert len(taken()) > accepted
