"""The geometries that are timed, and arrays to fill them."""

import functools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Sizes: TypeAlias = tuple[int, ...]

LAYOUTS = ("nchw", "nhwc")
DTYPES: dict[str, np.dtype[Any]] = {
    "f32": np.dtype(np.float32),
    "f64": np.dtype(np.float64),
    "f16": np.dtype(np.float16),
    "bf16": np.dtype(ml_dtypes.bfloat16),
    "s32": np.dtype(np.int32),
    "s16": np.dtype(np.int16),
    "s8": np.dtype(np.int8),
    "u8": np.dtype(np.uint8),
}
_INPUTS = Path(__file__).resolve().parents[2] / "benchdnn-lite" / "inputs"
_CACHE_LINE = 64


@dataclass(frozen=True)
class Layer:
    """Without a kernel, the windows are adaptive and `adaptive` holds their counts."""

    name: str
    shape: Sizes
    kernel: Sizes = ()
    stride: Sizes = ()
    before: Sizes = ()
    after: Sizes = ()
    dilation: Sizes = ()
    adaptive: Sizes = ()
    reduction: str = "max"  # for the rows that do not choose one
    counts_padding: bool = False

    @property
    def pooled_shape(self) -> Sizes:
        windows = tuple(
            (size + before + after - (taps - 1) * dilation - 1) // stride + 1
            for size, taps, stride, before, after, dilation in zip(
                self.shape[2:],
                *(self.kernel, self.stride, self.before, self.after, self.dilation),
                strict=False,
            )
        )
        return self.shape[:2] + (self.adaptive or windows)


def filtering(name: str, shape: Sizes, kernel: Sizes, **options: Any) -> Layer:
    """Centred windows at stride 1, as many as there are elements."""
    ones = (1,) * len(kernel)
    before = tuple(taps // 2 for taps in kernel)
    after = tuple((taps - 1) // 2 for taps in kernel)
    return Layer(name, shape, kernel, ones, before, after, ones, **options)


def tiling(name: str, shape: Sizes, kernel: Sizes, **options: Any) -> Layer:
    zeros, ones = (0,) * len(kernel), (1,) * len(kernel)
    return Layer(name, shape, kernel, kernel, zeros, zeros, ones, **options)


def _parse_layer(name: str, algorithm: str, problem: str, batch: int) -> Layer:
    """An axis that the problem leaves out is like the first."""
    fields = {key: int(value) for key, value in re.findall(r"([a-z]+)(\d+)", problem)}
    axes = "dhw" if "id" in fields else "hw" if "ih" in fields else "w"

    def each(letter: str) -> Sizes:
        return tuple(fields.get(letter + axis, fields.get(letter + axes[0], 0)) for axis in axes)

    return Layer(
        name,
        (batch, fields["ic"], *each("i")),
        *(each("k"), each("s"), each("p"), each("p"), tuple(gap + 1 for gap in each("d"))),
        reduction="max" if algorithm == "max" else "mean",
        counts_padding=algorithm == "avg_p",
    )


def layers_and_images(batch: int) -> Iterator[Layer]:
    """The benchmark layers of benchdnn-lite, then images of a megapixel."""
    text = (_INPUTS / "layers_max").read_text() + (_INPUTS / "layers_avg").read_text()
    algorithm = ""
    for option, problem, name in re.findall(r'--alg=(\w+)|(\w+)_n"(.*)"', text):
        algorithm = option or algorithm
        if problem:
            yield _parse_layer(name, algorithm, problem, batch)
    yield tiling("rgb.halve", (1, 3, 840, 1200), (2, 2), reduction="mean")
    yield filtering("rgb.3x3", (1, 3, 840, 1200), (3, 3))
    yield filtering("gray.21x21", (1, 1, 840, 1200), (21, 21), reduction="mean")


def empty(shape: Sizes, dtype: np.dtype[Any], layout: str) -> Array:
    """A dense array that starts on a cache line, with its axes in the order (N, C, ...)."""
    size = math.prod(shape) * dtype.itemsize
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    offset = -memory.ctypes.data % _CACHE_LINE
    if layout == "nchw":
        return np.ndarray(shape, dtype, memory, offset)
    array: Array = np.ndarray((shape[0], *shape[2:], shape[1]), dtype, memory, offset)
    return array.transpose(0, -1, *range(1, len(shape) - 1))


@functools.lru_cache(maxsize=32)
def _random_bytes(count: int) -> Array:
    return np.frombuffer(np.random.default_rng(0).bytes(count), np.uint8)


def filled(shape: Sizes, data_type: str, layout: str) -> Array:
    """Whole numbers below 256, which the types in use hold exactly and sum without drift."""
    array = empty(shape, DTYPES[data_type], layout)
    array.ravel("K")[:] = _random_bytes(array.size)
    return array
