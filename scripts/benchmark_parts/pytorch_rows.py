"""Training and adaptive pooling, against PyTorch's own operators."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import torch

from .calls import UNPOOL, Call, Library, Spec, allocating
from .checks import require_close
from .model import Contest, Row
from .own_rows import gradient, rows
from .shapes import Array, Layer, filled

_MAX_WITH_INDICES = Spec("max", with_indices=True)


def _tensor(array: Array | None) -> Any:
    """The operators take two or three spatial axes."""
    assert array is not None
    tensor = torch.from_numpy(array)
    return tensor.unsqueeze(2) if array.ndim == 3 else tensor


def _operator(layer: Layer, pattern: str) -> Any:
    return getattr(torch.ops.aten, pattern.format("3d" if len(layer.shape) == 5 else "2d"))


def _window(layer: Layer) -> list[Any]:
    """Kernel, stride, padding, dilation and ceil mode."""
    lift = len(layer.kernel) == 1
    fields = ((layer.kernel, 1), (layer.stride, 1), (layer.before, 0), (layer.dilation, 1))
    return [*([unit] * lift + list(sizes) for sizes, unit in fields), False]


def _contest(ours: Call, rival: Callable[[], Any], allocates: bool = False) -> Contest:
    results = rival()
    values, *indices = results if isinstance(results, tuple) else (results,)
    require_close(ours.result, values.reshape(ours.result.shape))
    if indices and ours.indices is not None:
        require_close(ours.indices, indices[0].reshape(ours.indices.shape))
    return Contest(ours, rival, allocating(ours) if allocates else None)


def _like(array: Array | None) -> Any:
    return torch.empty_like(_tensor(array))


def _as_taken(layer: Layer, tensor: Any) -> Any:
    """In 3D, adaptive max pooling takes results and indices as row-major, whatever they are."""
    return tensor.contiguous() if len(layer.adaptive) == 3 else tensor


def _output(layer: Layer, array: Array | None) -> Any:
    return _as_taken(layer, _like(array))


def _max_forward(library: Library, layer: Layer, layout: str) -> Contest:
    ours = library.pool(layer, _MAX_WITH_INDICES, filled(layer.shape, "f32", layout), layout)
    if layer.adaptive:
        name, window = "adaptive_max_pool{}", [layer.adaptive]
    else:
        name, window = "max_pool{}_with_indices", _window(layer)
    results = {"out": _output(layer, ours.result), "indices": _output(layer, ours.indices)}
    operator = _operator(layer, name).out
    return _contest(ours, partial(operator, _tensor(ours.source), *window, **results))


def _max_backward(library: Library, layer: Layer, layout: str) -> Contest:
    ours = gradient(library, layer, _MAX_WITH_INDICES, layout)
    if layer.adaptive:
        name, window = "adaptive_max_pool{}_backward", []
    else:
        name, window = "max_pool{}_with_indices_backward", _window(layer)
    indices = _as_taken(layer, _tensor(ours.indices))
    arguments = (_tensor(ours.source), _like(ours.result), *window, indices)
    operator = _operator(layer, name).grad_input
    return _contest(ours, partial(operator, *arguments, grad_input=_output(layer, ours.result)))


def _unpool(library: Library, layer: Layer, layout: str) -> Contest:
    pooled = library.pool(layer, _MAX_WITH_INDICES, filled(layer.shape, "f32", layout), layout)
    spec = Spec("max", UNPOOL, with_indices=True)
    ours = library.spread(layer, spec, pooled.result, layout, pooled.indices)
    out = _like(ours.result)
    arguments = [_tensor(ours.source), _tensor(ours.indices), out.shape[2:]]
    if len(layer.kernel) == 3:
        arguments += [layer.stride, layer.before]
        out = out.contiguous()  # in 3D, PyTorch takes no other
    return _contest(ours, partial(_operator(layer, "max_unpool{}").out, *arguments, out=out))


def _adaptive_mean(library: Library, layer: Layer, layout: str) -> Contest:
    ours = library.pool(layer, Spec("mean"), filled(layer.shape, "f32", layout), layout)
    # Only the overload that allocates has PyTorch's fast path for global windows.
    operator = _operator(layer, "adaptive_avg_pool{}").default
    return _contest(ours, partial(operator, _tensor(ours.source), layer.adaptive), allocates=True)


def _adaptive_mean_backward(library: Library, layer: Layer, layout: str) -> Contest:
    ours = gradient(library, layer, Spec("mean"), layout)
    operator = _operator(layer, "_adaptive_avg_pool{}_backward").default
    rival = partial(operator, _tensor(ours.source), _like(ours.result))
    return _contest(ours, rival, allocates=True)


def _adaptive_layers(layers: Sequence[Layer]) -> Iterator[Layer]:
    """Each layer's input, pooled to counts that seldom divide it, as networks' heads do."""
    for number, layer in enumerate(layers):
        space = layer.shape[2:]
        if len(space) > 1:
            count = 224 if min(space) > 224 else (6, 3, 7, 5)[number % 4]
            counts = tuple(min(count, size - 1) for size in space)
            yield Layer(f"{layer.name} to {counts[-1]}", layer.shape, adaptive=counts)


def pytorch_rows(library: Library, layers: Sequence[Layer]) -> Iterator[Row]:
    # PyTorch refuses padding above half the kernel.
    fixed = [layer for layer in layers if 2 * max(layer.before) <= min(layer.kernel)]
    adaptive = list(_adaptive_layers(layers))
    kinds = (
        ("max with indices", (0.1, 0.5), fixed, _max_forward),
        ("max backward", 0.9, fixed, _max_backward),
        ("unpooling", 0.9, fixed, _unpool),
        ("adaptive mean", 0.7, adaptive, _adaptive_mean),
        ("adaptive max", 0.7, adaptive, _max_forward),
        ("adaptive mean backward", 0.7, adaptive, _adaptive_mean_backward),
        ("adaptive max backward", 0.7, adaptive, _max_backward),
    )
    for name, targets, chosen, prepare in kinds:
        yield from rows(name, "PyTorch", targets, chosen, partial(prepare, library))
