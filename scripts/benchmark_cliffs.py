"""Times calls that could be far slower than their like, on one thread, through the Python package.

Prints a Markdown table. It needs libpool and scripts/benchmark_requirements.txt.
"""

import argparse
import re
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import cv2
import ml_dtypes
import numpy as np
import torch
from torch.nn import functional

import libpool
from benchmark_parts.timing import best_times

Call = Callable[[], Any]
Pairs = Iterator[tuple[str, Call, Call]]
_RANDOM = np.random.default_rng(1)


def _noise(*shape: int, dtype: Any = np.float32) -> Any:
    return (_RANDOM.random(shape, np.float32) * 200 + 1).astype(dtype)


def _into_output(function: Callable[..., Any], *arguments: Any, **options: Any) -> Call:
    return partial(function, *arguments, out=function(*arguments, **options), **options)


def _pool(x: Any, reduction: Any, kernel: int, stride: int, **options: Any) -> Call:
    options.setdefault("axes", (0, 1)[: x.ndim])
    return partial(libpool.pool, x, reduction, kernel_size=kernel, stride=stride, **options)


def _norms_against_noise(heat_map: Any, audio: Any) -> Pairs:
    cases = (
        (heat_map, 3, 1),
        (heat_map, 2, 2),
        (heat_map, 15, 1),
        (audio, 2048, 512),
        (audio, 400, 1),
    )
    for x, kernel, stride in cases:
        noise = _noise(*x.shape)
        for reduction, options in ("rms", {}), ("lp", {"norm_type": 3}):
            calls = (_pool(each, reduction, kernel, stride, **options) for each in (x, noise))
            yield f"{reduction} {x.ndim}D {kernel}/{stride}", next(calls), next(calls)


def fading_norms() -> Pairs:
    y, x = np.mgrid[-256:256, -256:256]
    audio = _noise(1 << 18) * np.exp(np.linspace(0, -130, 1 << 18))
    heat_map = np.exp(-(x * x + y * y) / 300)
    return _norms_against_noise(heat_map.astype(np.float32), audio.astype(np.float32))


def zero_norms() -> Pairs:
    _pool(np.full((512, 512), 1e-42, np.float32), "mean", 9, 1)()
    return _norms_against_noise(np.zeros((512, 512), np.float32), np.zeros(1 << 18, np.float32))


_LONG_WINDOWS = (
    ((1 << 20,), 20_000, {"stride": 2}),
    ((1 << 20,), 1000, {"stride": 7}),
    ((1 << 20,), 500, {"stride": 1, "dilation": 2}),
    ((1 << 20,), 300, {"stride": 1, "dilation": 50}),
    ((1 << 15, 32), 2000, {"stride": 3}),
    ((1024, 1024), 101, {"stride": 2}),
    ((1024, 1024), 61, {"stride": 1, "dilation": 3}),
)


def _long_windows(make: Callable[..., Call]) -> Pairs:
    for shape, kernel, steps in _LONG_WINDOWS:
        axes = (0, 1) if shape[-1] == 1024 else (0,)
        plain = partial(make, _noise(*shape), kernel_size=kernel, axes=axes)
        yield f"{shape} {kernel} {steps}", plain(**steps), plain(stride=1)


def long_windows() -> Pairs:
    for reduction in "max", "mean":
        yield from _long_windows(partial(_into_output, partial(libpool.pool, reduction=reduction)))


def long_gradients() -> Pairs:
    def gradient(x: Any, **options: Any) -> Call:
        pooled = libpool.pool(x, "mean", **options)
        return _into_output(libpool.pool_backward, pooled, x.shape, "mean", **options)

    return _long_windows(gradient)


def skipping_nan() -> Pairs:
    for dtype in np.float32, np.float64:
        image, series = _noise(512, 512, dtype=dtype), _noise(1 << 18, dtype=dtype)
        for x, kernel, stride in (image, 2, 2), (image, 5, 1), (series, 100, 1), (series, 10**4, 1):
            holed = np.where(_RANDOM.random(x.shape) < 0.05, np.nan, x)
            for reduction in "sum", "mean":
                ours = _pool(holed, reduction, kernel, stride, nan="skip")
                name = f"{reduction} {x.dtype} {x.ndim}D {kernel}/{stride}"
                yield name, ours, _pool(x, reduction, kernel, stride)


def _wide_sums(wide: Any) -> Pairs:
    for dtype in np.uint8, np.uint16:
        for shape, kernel in ((1024, 1024), 2), ((1024, 1024), 4), ((600, 600, 3), 2):
            call = partial(_pool, _noise(*shape, dtype=dtype), "sum", kernel, kernel)
            yield f"{dtype.__name__} {shape} {kernel}", call(dtype=wide), call(dtype=dtype)


def short_means() -> Pairs:
    x = _noise(1024, 1024)
    for kernel in 3, 15, 51, 111:
        calls = (_pool(each, "mean", kernel, 1) for each in (x.astype(np.uint16), x))
        yield f"{kernel}", next(calls), next(calls)


def large_f8() -> Pairs:
    x = _noise(1 << 20, dtype=ml_dtypes.float8_e4m3fn)
    calls = (partial(libpool.pool, each, "mean", axes=0) for each in (x, x[: 1 << 19]))
    yield "2^20", next(calls), next(calls)


def adaptive() -> Pairs:
    for shape, size in ((1, 3, 1080, 1920), (720, 1280)), ((1, 2, 16_000), (3000,)):
        for layout in (torch.contiguous_format, torch.channels_last)[: len(size)]:
            x = torch.from_numpy(_noise(*shape)).contiguous(memory_format=layout)
            for kind in "avg", "max":
                name = f"adaptive_{kind}_pool{len(size)}d"
                ours = partial(getattr(libpool, name), x.numpy(), size)
                yield f"{name} {layout}", ours, partial(getattr(functional, name), x, size)


def index_gradients() -> Pairs:
    layers = (64, 112, 3, 2), (128, 56, 2, 2), (192, 28, 3, 1), (256, 20, 5, 1), (512, 19, 13, 1)
    for channels, side, kernel, stride in layers:
        for layout in torch.contiguous_format, torch.channels_last:
            x = torch.from_numpy(_noise(1, channels, side, side)).contiguous(memory_format=layout)
            window = [kernel] * 2, [stride] * 2, [(kernel - 1) // 2] * 2
            y, indices = functional.max_pool2d(x, *window, return_indices=True)
            arguments = y.numpy(), indices.numpy(), tuple(x.shape), *window
            operator = torch.ops.aten.max_pool2d_with_indices_backward.grad_input
            theirs = partial(operator, y, x, *window, [1, 1], False, indices, grad_input=x.clone())
            yield (
                f"{kernel}/{stride} {layout}",
                _into_output(libpool.max_pool_backward, *arguments),
                theirs,
            )


def box_blurs() -> Pairs:
    for dtype in np.uint8, np.float32:
        for shape in (1080, 1920), (720, 1280, 3):
            x = _noise(*shape, dtype=dtype)
            for kernel in 15, 31, 111:
                ours = _pool(x, "mean", kernel, 1, padding=kernel // 2)
                yield (
                    f"{x.dtype} {shape} {kernel}",
                    ours,
                    partial(cv2.blur, x, (kernel,) * 2, x.copy()),
                )


_ROWS: tuple[tuple[str, str, float, Callable[[], Pairs]], ...] = (
    ("norms of data that fades", "noise", 5, fading_norms),
    ("norms of zeros", "noise", 1.5, zero_norms),
    ("long windows with a stride or a dilation", "stride 1", 2, long_windows),
    ("the gradients of those means", "stride 1", 2, long_gradients),
    ("sums and means that skip NaN", "plain ones", 2.5, skipping_nan),
    ("u8 and u16 sums into 32 bits", "their own type", 2, partial(_wide_sums, np.uint32)),
    ("the same into 64 bits", "their own type", 3, partial(_wide_sums, np.uint64)),
    ("box means of u16", "f32", 1.5, short_means),
    ("a global mean of f8", "half as many", 2.5, large_f8),
    ("uneven adaptive windows over few channels", "PyTorch", 0.7, adaptive),
    ("a maximum's gradient from int64 indices", "PyTorch", 0.9, index_gradients),
    ("box blurs", "OpenCV", 0.9, box_blurs),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", type=re.compile, default="", help="searched in each row's name")
    parser.add_argument("--seconds", type=float, default=0.03, help="to time each side of a call")
    parser.add_argument("--verbose", action="store_true", help="print each call's times")
    arguments = parser.parse_args()
    libpool.set_num_threads(1)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    print("| Call | Against | Times as long | At worst | Target |\n|---|---|---:|---:|---:|")
    for name, rival, target, pairs in _ROWS:
        if not arguments.match.search(name):
            continue
        ratios = []
        for case, *calls in pairs():
            ours, theirs = best_times(calls, arguments.seconds)
            ratios.append(ours / theirs)
            if arguments.verbose:
                times = f"{ours * 1e6:.0f} us | {theirs * 1e6:.0f} us"
                print(f"| - {case}, {times} | {ratios[-1]:.2f} | | |")
        mean = statistics.geometric_mean(ratios)
        print(f"| {name} | {rival} | {mean:.2f} | {max(ratios):.2f} | {target} |", flush=True)


if __name__ == "__main__":
    main()
