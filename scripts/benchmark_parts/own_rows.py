"""Calls that are measured against libpool's plainest call of their kind, or another build."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from .calls import BACKWARD, Call, Library, Spec
from .checks import require_close, require_defined
from .model import Contest, Problem, Row
from .shapes import LAYOUTS, Array, Layer, Sizes, filled

Prepare = Callable[[Layer, str], Contest]

WORST_OVER_MEAN = 1.5
_VIEWS = ("slice", "pitch", "crop")
_QUANTIZED_MEAN = Spec(
    "mean", source_type="u8", source_quantization=(0.5, 10), result_quantization=(0.625, 13)
)


def rows(
    name: str,
    rival: str,
    targets: float | tuple[float, float] | None,
    layers: Sequence[Layer],
    variants: Prepare | dict[str, Prepare],
) -> Iterator[Row]:
    """A row for each layout, of every variant on every layer."""
    named = variants if isinstance(variants, dict) else {"": variants}
    for number, layout in enumerate(LAYOUTS):
        target = targets[number] if isinstance(targets, tuple) else targets
        problems = [
            Problem(f"{layer.name} {variant}".strip(), partial(prepare, layer, layout))
            for layer in layers
            for variant, prepare in named.items()
            if layout == "nchw" or layer.shape[1] > 1  # one channel is the same in both
        ]
        yield Row(name, rival, layout, target, target and target * WORST_OVER_MEAN, problems)


def checked(library: Library, layer: Layer, spec: Spec, layout: str) -> Call:
    """A forward call on new arrays. A spec without a reduction takes the layer's."""
    spec = replace(spec, reduction=spec.reduction or layer.reduction)
    call = library.pool(layer, spec, filled(layer.shape, spec.source_type, layout), layout)
    require_defined(layer, spec, call)
    return call


def checked_beside(other: Call, library: Library, layer: Layer, spec: Spec, layout: str) -> Call:
    """The same on another call's arrays where types allow, since their place sways the time."""
    call = checked(library, layer, spec, layout)
    source = other.source if other.source.dtype == call.source.dtype else call.source
    result = other.result if other.result.dtype == call.result.dtype else call.result
    spec = replace(spec, reduction=spec.reduction or layer.reduction)
    return library.plan(layer, spec, source, result, call.indices)


def gradient(library: Library, layer: Layer, spec: Spec, layout: str) -> Call:
    indices = None
    if spec.reduction == "max":
        spec = replace(spec, with_indices=True)
        source = filled(layer.shape, spec.source_type, layout)
        indices = library.pool(layer, spec, source, layout).indices
    pooled = filled(layer.pooled_shape, spec.source_type, layout)
    return library.spread(layer, replace(spec, operation=BACKWARD), pooled, layout, indices)


def _pair(library: Library, ours: Spec, rival: Spec, layer: Layer, layout: str) -> Contest:
    call = checked(library, layer, ours, layout)
    return Contest(call, checked_beside(call, library, layer, rival, layout))


def _armnn(library: Library, layer: Layer, layout: str) -> Contest:
    ours = library.armnn_mean(layer, _QUANTIZED_MEAN, filled(layer.shape, "u8", layout), layout)
    require_defined(layer, _QUANTIZED_MEAN, ours)
    return Contest(ours, checked(library, layer, Spec("mean", source_type="u8"), layout))


def _f64_gradient(library: Library, layer: Layer, layout: str) -> Contest:
    wide = gradient(library, layer, Spec(layer.reduction, source_type="f64"), layout)
    narrow = gradient(library, layer, Spec(layer.reduction), layout)
    require_close(narrow.result, wide.result)
    return Contest(wide, narrow)


def _view(kind: str, shape: Sizes, layout: str) -> Array:
    """Half of a concatenation along the channels, rows with a pitch, or a crop on every side."""
    margins = {
        "slice": [(0, 0), (shape[1], 0)] + [(0, 0)] * (len(shape) - 2),
        "pitch": [(0, 0)] * (len(shape) - 1) + [(0, 16 - shape[-1] % 16)],
        "crop": [(0, 0), (0, 0)] + [(1, 2)] * (len(shape) - 2),
    }[kind]
    axes = list(zip(shape, margins, strict=True))
    parent = filled(tuple(size + sum(margin) for size, margin in axes), "f32", layout)
    return parent[tuple(slice(before, before + size) for size, (before, _) in axes)]


def _viewed(library: Library, kind: str, is_read: bool, layer: Layer, layout: str) -> Contest:
    spec = Spec(layer.reduction)
    if is_read:
        ours = library.pool(layer, spec, _view(kind, layer.shape, layout), layout)
    else:
        source = filled(layer.shape, "f32", layout)
        ours = library.plan(layer, spec, source, _view(kind, layer.pooled_shape, layout))
    require_defined(layer, spec, ours)
    return Contest(ours, checked(library, layer, spec, layout))


def _series(layer: Layer, before: int, after: int) -> Layer:
    """A 1D layer with axes of size 1 around its own."""

    def extend(sizes: Sizes, value: int) -> Sizes:
        return (value,) * before + sizes + (value,) * after

    return replace(
        layer,
        shape=layer.shape[:2] + extend(layer.shape[2:], 1),
        kernel=extend(layer.kernel, 1),
        stride=extend(layer.stride, 1),
        before=extend(layer.before, 0),
        after=extend(layer.after, 0),
        dilation=extend(layer.dilation, 1),
    )


def _unit_axes(library: Library, count: int, layer: Layer, layout: str) -> Contest:
    ours = checked(library, _series(layer, 0, count), Spec(""), layout)
    return Contest(ours, checked(library, _series(layer, 1, 0), Spec(""), layout))


def _flattened(layer: Layer) -> Layer:
    """The layer's last window, along all of a plane's elements in one line."""
    windows = (layer.kernel, layer.stride, layer.before, layer.after, layer.dilation)
    kernel, stride, before, after, dilation = (sizes[-1:] for sizes in windows)
    shape = (*layer.shape[:2], math.prod(layer.shape[2:]))
    return Layer(layer.name, shape, kernel, stride, before, after, dilation, (), layer.reduction)


def _reduction_rows(library: Library, layers: Sequence[Layer]) -> Iterator[Row]:
    def pair(ours: Spec, rival: Spec) -> Prepare:
        return partial(_pair, library, ours, rival)

    yield from rows("min", "max", 1.15, layers, pair(Spec("min"), Spec("max")))
    yield from rows("sum", "mean", 1.15, layers, pair(Spec("sum"), Spec("mean")))
    fixed = pair(Spec("mean", divisor=7), Spec("mean"))
    yield from rows("fixed divisor", "mean", 1.15, layers, fixed)

    plain = Spec("max", source_type="u8")
    scaled = replace(plain, source_quantization=(0.5, 10), result_quantization=(0.5, 10))
    yield from rows("quantized u8 max", "plain u8", 1.15, layers, pair(scaled, plain))
    quantized = pair(_QUANTIZED_MEAN, Spec("mean", source_type="u8"))
    yield from rows("quantized u8 mean", "plain u8", 1.8, layers, quantized)
    in_armnn = [layer for layer in layers if len(layer.kernel) > 1 and max(layer.dilation) == 1]
    yield from rows("Arm NN's u8 mean", "plain u8", 1.8, in_armnn, partial(_armnn, library))


def _type_rows(library: Library, layers: Sequence[Layer]) -> Iterator[Row]:
    def types(source: str, result: str, rival: str) -> Prepare:
        ours = Spec("", source_type=source, result_type=result)
        return partial(_pair, library, ours, Spec("", source_type=rival))

    yield from rows("f32 to bf16", "f32", 1.5, layers, types("f32", "bf16", "f32"))
    mixed = {"u8 to f32": types("u8", "f32", "f32"), "f16 to f32": types("f16", "f32", "f32")}
    yield from rows("other mixed types", "f32", 1.5, layers, mixed)
    yield from rows("f64 forward", "f32", 2.5, layers, types("f64", "f64", "f32"))
    training = Spec("max", with_indices=True)
    wide = partial(_pair, library, replace(training, source_type="f64"), training)
    yield from rows("f64 with indices", "f32", 2.5, layers, wide)
    yield from rows("f64 backward", "f32", 2.5, layers, partial(_f64_gradient, library))
    yield from rows("s16", "bf16", 1.5, layers, types("s16", "s16", "bf16"))
    yield from rows("s32", "f32", 1.5, layers, types("s32", "s32", "f32"))


def variant_rows(library: Library, layers: Sequence[Layer]) -> Iterator[Row]:
    yield from _reduction_rows(library, layers)
    yield from _type_rows(library, layers)
    for name, is_read in (("a view read", True), ("a view written", False)):
        views: dict[str, Prepare] = {
            kind: partial(_viewed, library, kind, is_read) for kind in _VIEWS
        }
        yield from rows(name, "dense", 1.5, layers, views)
    series: dict[str, Prepare] = {
        "(T,1)": partial(_unit_axes, library, 1),
        "(T,1,1)": partial(_unit_axes, library, 2),
    }
    yield from rows("axes of size 1", "(1,T)", 1.15, list(map(_flattened, layers)), series)


def baseline_rows(library: Library, baseline: Library, layers: Sequence[Layer]) -> Iterator[Row]:
    def both(spec: Spec, layer: Layer, layout: str) -> Contest:
        ours = checked(library, layer, spec, layout)
        return Contest(ours, checked_beside(ours, baseline, layer, spec, layout))

    kinds: dict[str, Prepare | dict[str, Prepare]] = {
        "max and mean": partial(both, Spec("")),
        "Lp": {f"p={power}": partial(both, Spec("lp", power=power)) for power in (2, 3)},
        "root mean square": partial(both, Spec("rms")),
    }
    for name, variants in kinds.items():
        for row in rows(name, "the baseline", 0.95, layers, variants):
            yield replace(row, limit=None)
