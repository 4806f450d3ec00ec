"""Whole jobs through the Python package, against the libraries that people use for them."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import bottleneck
import cv2
import numpy as np
import tinybrain
from scipy import ndimage

import libpool

from .checks import Disagreement
from .model import Contest, Problem, Row

Array = np.ndarray[Any, Any]
_UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
_FACTORS = {"2x2": (2, 2, 1), "2x2x2": (2, 2, 2)}


def _contest(ours: Callable[[], Any], rival: Callable[[], Any], tolerance: float) -> Contest:
    result, expected = np.asarray(ours(), float), np.asarray(rival(), float)
    if not np.allclose(result, expected.reshape(result.shape), 0, tolerance, equal_nan=True):
        raise Disagreement("the results differ")
    return Contest(ours, rival)


def _mode(dtype: str, factor: tuple[int, ...]) -> Contest:
    random = np.random.default_rng(1)
    regions = random.integers(1, 200, (86, 86, 22)).repeat(3, 0).repeat(3, 1).repeat(3, 2)
    labels = np.asfortranarray(regions[:256, :256, :64], dtype)
    ours = partial(libpool.block_reduce, labels, factor, "mode")
    rival = partial(tinybrain.downsample_segmentation, labels, factor)
    # Ties go otherwise, so each library's label must be as common in its block as the other's.
    votes = []
    for result in (ours(), rival()[0]):
        spread = np.kron(result.reshape(128, 128, -1), np.ones(factor, dtype))
        votes.append(libpool.block_reduce(spread == labels, factor, "sum"))
    if not np.array_equal(*votes):
        raise Disagreement("a label is not the commonest")
    return Contest(ours, rival)


def _mean(dtype: str, factor: tuple[int, ...], nodata: int | None) -> Contest:
    volume = np.asfortranarray(np.random.default_rng(2).integers(0, 50, (256, 256, 64)), dtype)
    ours = partial(libpool.block_reduce, volume, factor, dtype=dtype, nodata=nodata)
    rival = partial(tinybrain.downsample_with_averaging, volume, factor, sparse=nodata == 0)
    return _contest(ours, rival, 1)  # it truncates


def _rolling(reduction: Any, size: int) -> Contest:
    random = np.random.default_rng(3)
    series = np.where(random.random(1_000_000) < 0.01, np.nan, random.random(1_000_000))
    ours = partial(libpool.rolling, series, size, reduction, min_count=1)
    return _contest(ours, partial(getattr(bottleneck, f"move_{reduction}"), series, size, 1), 1e-6)


def _image(shape: tuple[int, ...], dtype: str) -> Array:
    return (np.random.default_rng(4).random(shape) * (255 if dtype == "uint8" else 1)).astype(dtype)


def _our_blur(image: Array, side: int) -> Any:
    return libpool.box_filter(image, side, axes=(0, 1), mode="mirror", dtype=image.dtype)


def _their_blur(image: Array, side: int) -> Any:
    return cv2.blur(image, (side, side))


def _guided(blur: Callable[[Array, int], Any], guide: Array, image: Array, side: int) -> Any:
    guide_mean, image_mean = blur(guide, side), blur(image, side)
    covariance = blur(guide * image, side) - guide_mean * image_mean
    slope = covariance / (blur(guide * guide, side) - guide_mean * guide_mean + 0.01)
    return blur(slope, side) * guide + blur(image_mean - slope * guide_mean, side)


def _blur(shape: tuple[int, ...], dtype: str, side: int) -> Contest:
    image = _image(shape, dtype)
    ours, rival = (partial(blur, image, side) for blur in (_our_blur, _their_blur))
    return _contest(ours, rival, 1 if dtype == "uint8" else 1e-5)


def _guided_filter(side: int) -> Contest:
    guide = _image((1080, 1920), "float32")
    ours, rival = (
        partial(_guided, blur, guide, guide**2, side) for blur in (_our_blur, _their_blur)
    )
    return _contest(ours, rival, 1e-3)


def _tiny(dtype: str) -> Contest:
    image = _image((16, 16), dtype)
    rival = partial(cv2.dilate, image, np.ones((3, 3), np.uint8))
    return _contest(partial(libpool.box_filter, image, 3, "max"), rival, 0)


def _crops(dtype: str) -> Contest:
    image = _image((64, 64), dtype)
    crops = [image[:rows, :columns] for rows in range(8, 58) for columns in range(8, 58)]

    def each(function: Callable[..., Any], *arguments: Any) -> Callable[[], list[Any]]:
        return lambda: [function(crop, 3, *arguments) for crop in crops]

    ours, rival = each(libpool.box_filter, "max"), each(ndimage.maximum_filter)
    if not all(map(np.array_equal, ours(), rival())):
        raise Disagreement("the results differ")
    return Contest(ours, rival)


def _row(
    name: str, rival: str, target: float, prepare: Callable[..., Contest], *choices: Any
) -> Row:
    problems = [
        Problem(" ".join(map(str, each)), partial(prepare, *each))
        for each in itertools.product(*choices)
    ]
    return Row(name, rival, "", target, None, problems)


def array_rows() -> Iterator[Row]:
    factors, types = _FACTORS.values(), ("uint8", "float32")
    yield _row("mode of small blocks", "tinybrain", 1, _mode, _UNSIGNED, factors)
    yield _row(
        "mean of small blocks", "tinybrain", 0.8, _mean, (*_UNSIGNED, "float32"), factors, [None]
    )
    yield _row("block mean with nodata", "tinybrain", 0.8, _mean, _UNSIGNED[:2], [(2, 2, 2)], [0])
    sizes = (10, 100, 1000, 10_000, 100_000)
    for reduction, target in (("mean", 1), ("std", 1.4), ("max", 0.4)):
        yield _row(f"rolling {reduction}", "bottleneck", target, _rolling, [reduction], sizes)
    shapes = ((1080, 1920), (600, 800, 3))
    yield _row("mean filter", "OpenCV", 0.8, _blur, shapes, types, (3, 5, 15, 31, 101))
    yield _row("guided filter", "OpenCV", 1, _guided_filter, (5, 17, 61))
    yield _row("3x3 max of 16x16", "OpenCV", 2.5, _tiny, types)
    yield _row("3x3 max of 2,500 crops", "SciPy", 1, _crops, types)
