"""Single calls of PyTorch's pooling operators, drawn at random, from 10,000 elements up."""

import math
import random
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import torch
from torch.nn import functional

Call = tuple[str, str, Callable[[], object]]
_FAMILIES = (
    "max_pool",
    "max_pool",
    "avg_pool",
    "avg_pool",
    "adaptive_max_pool",
    "adaptive_avg_pool",
)
_DTYPES = (torch.float32,) * 5 + (torch.float64, torch.bfloat16, torch.float16)


def _spread(draw: random.Random, lowest: int, highest: int) -> int:
    return round(math.exp(draw.uniform(math.log(lowest), math.log(highest))))


def _tensor(draw: random.Random, rank: int) -> tuple[Any, str]:
    while True:
        channels = _spread(draw, 1, 64) * draw.choice((1, 8))
        sides = [_spread(draw, 7, (4000, 300, 64)[rank - 1])] * rank
        shape = (draw.choice((1, 8)), channels, *sides)
        if 10_000 <= math.prod(shape) <= 2_000_000:
            break
    x = torch.randn(shape).to(draw.choice(_DTYPES))
    if rank == 1 or draw.random() < 0.5:
        return x, f"{x.dtype} {shape}"
    layout = torch.channels_last if rank == 2 else torch.channels_last_3d
    return x.contiguous(memory_format=layout), f"{x.dtype} {shape} channels-last"


def _arguments(draw: random.Random, family: str, side: int) -> tuple[int, ...]:
    if "adaptive" in family:
        return (_spread(draw, 1, min(side, 32)),)
    kernel = draw.choice((2, 3, _spread(draw, 2, 7)))
    stride = draw.choice((1, 2, kernel))
    return kernel, stride, draw.choice((0, (kernel - 1) // 2)) if stride < kernel else 0


def random_calls(seed: int, count: int) -> Iterator[Call]:
    """The name, a description and the call, for each pass of `count` layers."""
    draw = random.Random(seed)
    for _ in range(count):
        family, rank = draw.choice(_FAMILIES), draw.choice((1, 2, 2, 2, 3))
        x, text = _tensor(draw, rank)
        if family == "avg_pool" and rank == 3 and x.element_size() == 2:
            continue  # PyTorch has no such kernel
        arguments = _arguments(draw, family, x.shape[-1])
        text += f" {arguments}"
        function = getattr(functional, f"{family}{rank}d")
        yield family, text, partial(function, x, *arguments)
        tracked = x.detach().requires_grad_()
        y = function(tracked, *arguments)
        backward = partial(torch.autograd.grad, y, tracked, torch.ones_like(y), retain_graph=True)
        yield f"{family} backward", text, backward
        if family == "max_pool":
            with_indices = partial(function, x, *arguments, return_indices=True)
            yield "max_pool with indices", text, with_indices
            if arguments[1] >= arguments[0]:
                unpool = getattr(functional, f"max_unpool{rank}d")
                options = {"kernel_size": arguments[0], "output_size": x.shape[2:]}
                yield "max_unpool", text, partial(unpool, *with_indices(), **options)
