"""What a window's size costs: against a small window, bottleneck and scipy.ndimage."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import bottleneck
import numpy as np
from scipy import ndimage

from .calls import Library, Spec, allocating
from .checks import require_close
from .model import Contest, Problem, Row
from .own_rows import Prepare, checked, gradient, rows
from .shapes import Layer, Sizes, filled, filtering

_SERIES, _PLANES, _VOLUMES = (1, 4, 250_000), (1, 4, 500, 500), (1, 4, 63, 63, 63)
_SMALL_SIDE = 9  # past the sizes that have loops of their own
_LARGE_WINDOWS = (
    (_PLANES, (1, 201)),
    (_PLANES, (201, 1)),
    (_PLANES, (129, 129)),
    (_PLANES, (201, 201)),
    (_SERIES, (10_000,)),
    (_VOLUMES, (12, 12, 12)),
    (_VOLUMES, (31, 31, 31)),
)
_FILTERS = {
    "max": partial(ndimage.maximum_filter, mode="nearest"),
    "min": partial(ndimage.minimum_filter, mode="nearest"),
    "mean": partial(ndimage.uniform_filter, mode="constant"),
}


def _filter(shape: Sizes, kernel: Sizes) -> Layer:
    return filtering("x".join(map(str, kernel)), shape, kernel, counts_padding=True)


def _growth(library: Library, spec: Spec, is_gradient: bool, layer: Layer, layout: str) -> Contest:
    small = _filter(layer.shape, tuple(min(taps, _SMALL_SIDE) for taps in layer.kernel))
    prepare = gradient if is_gradient else checked
    ours, rival = (prepare(library, each, spec, layout) for each in (layer, small))
    if is_gradient:
        # With counted padding, the gradient of a mean filter is the filter mirrored.
        mirrored = replace(layer, before=layer.after, after=layer.before)
        require_close(ours.result, checked(library, mirrored, spec, layout).result)
    return Contest(ours, rival, allowance=math.log(max(layer.kernel), _SMALL_SIDE))


def growth_rows(library: Library) -> Iterator[Row]:
    """A figure of 1 means that the time grew as the logarithm of the window's side."""
    layers = [_filter(shape, kernel) for shape, kernel in _LARGE_WINDOWS]
    some, most = ("f32",), ("f32", "f64", "bf16", "s16", "u8")
    kinds = (
        ("max", Spec("max"), False, most),
        ("min", Spec("min"), False, some),
        ("sum", Spec("sum"), False, some),
        ("mean", Spec("mean"), False, most),
        ("max with indices", Spec("max", with_indices=True), False, some),
        ("mean backward", Spec("mean"), True, some),
    )
    for name, spec, is_gradient, types in kinds:
        variants: dict[str, Prepare] = {
            each: partial(_growth, library, replace(spec, source_type=each), is_gradient)
            for each in types
        }
        rival = f"a side of {_SMALL_SIDE}, times the ratio of logarithms"
        yield from rows(f"large {name}", rival, 1, layers, variants)


def _rolling(library: Library, spec: Spec, taps: int) -> Contest:
    layer = Layer("", (1, 1, 1_000_000), (taps,), (1,), (taps - 1,), (0,), (1,))
    ours = library.pool(layer, spec, filled(layer.shape, spec.source_type, "nchw"), "nchw")
    move = getattr(bottleneck, f"move_{spec.reduction}")
    rival = partial(move, ours.source[0, 0], taps, min_count=1)
    require_close(ours.result[0, 0], rival())
    return Contest(ours, rival, allocating(ours))


def _scipy(library: Library, spec: Spec, layer: Layer, layout: str) -> Contest:
    ours = library.pool(layer, spec, filled(layer.shape, spec.source_type, layout), layout)
    source, result, size = ours.source[0], ours.result[0], (1, *layer.kernel)
    if layout == "nhwc":
        source, result = np.moveaxis(source, 0, -1), np.moveaxis(result, 0, -1)
        size = (*layer.kernel, 1)
    output = np.empty_like(result)
    rival = partial(_FILTERS[spec.reduction], source, size, output=output)
    rival()
    # SciPy truncates an integer mean after each axis.
    require_close(result, output, steps=len(layer.kernel) * (spec.reduction == "mean"))
    return Contest(ours, rival)


def filter_rows(library: Library) -> Iterator[Row]:
    for reduction in ("max", "min", "sum", "mean"):
        problems = [
            Problem(
                f"{taps} {each}",
                partial(_rolling, library, Spec(reduction, source_type=each), taps),
            )
            for taps in (10, 100, 1000, 10_000)
            for each in ("f32", "f64")
        ]
        yield Row(f"rolling {reduction}", "bottleneck", "series", None, 1, problems)
    layers = [_filter((1, 3, 500, 700), (side,) * 2) for side in (3, 15, 51, 201)]
    layers += [_filter((1, 3, 70, 70, 70), (side,) * 3) for side in (3, 11, 31)]
    for reduction in _FILTERS:
        variants: dict[str, Prepare] = {
            each: partial(_scipy, library, Spec(reduction, source_type=each))
            for each in ("f32", "u8")
        }
        for row in rows(f"{reduction} filter", "scipy.ndimage", None, layers, variants):
            yield replace(row, limit=3)
