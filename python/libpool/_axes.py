"""Pooling any axes of any array, by viewing it as (N, C, ...)."""

import contextlib
import dataclasses
import math
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ._arrays import INDEX_DTYPE, Allocator, Array, Shape, as_output
from ._checks import integer
from ._native import BACKWARD, FORWARD, PLAIN, UNPOOL
from ._options import freeze
from ._run import Call, run_call

_OPTIONS_OF_AXES = ("kernel_size", "stride", "padding", "dilation", "output_size")


def axis_numbers(name: str, given: Any, rank: int) -> Shape:
    items = freeze(name, given)
    items = items if isinstance(items, tuple) else (items,)
    if not all(-rank <= integer(name, item) < rank for item in items):
        raise ValueError(f"{name} {given!r} out of range for an array with {rank} axes")
    axes = tuple(item % rank for item in items)
    if len(set(axes)) < len(axes):
        raise ValueError(f"{name} {given!r} name one axis twice")
    return axes


def check_axes(given: Any, rank: int) -> Shape:
    axes = axis_numbers("axes", given, rank)
    if not 1 <= len(axes) <= 3:
        raise ValueError(f"axes must name one to three axes, not {len(axes)}")
    return axes


def _given_sizes(call: Call, axes: Shape) -> Any:
    """The sizes along `axes`, from those or from a whole shape."""
    name = "input_shape" if call.operation == BACKWARD else "output_size"
    sizes, model = freeze(name, call.result_shape), call.array.shape
    if not isinstance(sizes, tuple) or (call.operation == UNPOOL and len(sizes) == len(axes)):
        return sizes
    if len(sizes) == len(model):
        if all(sizes[axis] == size for axis, size in enumerate(model) if axis not in axes):
            return tuple(sizes[axis] for axis in axes)
    elif len(sizes) == len(axes):
        return sizes
    raise ValueError(f"{name} {sizes} does not fit a pooled array of shape {model}")


def _view(array: Array, groups: list[list[int]]) -> Array:
    """Each group of axes, outermost first, becomes one axis."""
    shape = [math.prod(array.shape[axis] for axis in group) for group in groups]
    strides = [array.strides[group[-1]] if group else 0 for group in groups]
    # as_strided cannot pass on the dtypes of ml_dtypes.
    bits = array.view(f"u{array.itemsize}")
    return as_strided(bits, shape, strides).view(array.dtype)


def _group_other_axes(arrays: list[Array], others: list[int]) -> list[list[int]]:
    """The last two groups are the batch and the channels. Any before them are looped over."""
    groups: list[list[int]] = []
    for axis in others:
        if groups and all(
            each.strides[groups[-1][-1]] == each.strides[axis] * each.shape[axis] for each in arrays
        ):
            groups[-1].append(axis)
        else:
            groups.append([axis])
    outer = sorted(
        groups[:-1], key=lambda group: math.prod(arrays[0].shape[axis] for axis in group)
    )
    return [[]] * (2 - len(groups)) + outer + groups[-1:]


def _allocate(shape: Shape, dtype: Any, outside_in: list[int]) -> Array:
    dense = Allocator(tuple(shape[axis] for axis in outside_in), dtype, PLAIN).allocate()
    return dense.transpose(np.argsort(outside_in))


def _plan_result(call: Call, axes: Shape) -> tuple[Shape, Any]:
    """Check the call on one plane, and return the whole result's shape and dtype."""
    plane = np.broadcast_to(
        np.empty((), call.array.dtype), (1, 1, *(call.array.shape[a] for a in axes))
    )
    try:
        output = dataclasses.replace(call, array=plane).find_plan(PLAIN, PLAIN).output
    except ValueError as error:
        message = str(error)
        for name, axis in zip(("width", "height", "depth"), reversed(axes), strict=False):
            message = message.replace(f"the {name}", f"axis {axis}")
        raise ValueError(message) from None
    sizes = dict(zip(axes, output.shape[2:], strict=True))
    return tuple(sizes.get(axis, size) for axis, size in enumerate(call.array.shape)), output.dtype


def _reorder_options(call: Call, order: list[int]) -> None:
    def reordered(value: Any) -> Any:
        is_for_each = isinstance(value, tuple) and len(value) == len(order)
        return tuple(value[number] for number in order) if is_for_each else value

    call.result_shape = reordered(call.result_shape)
    call.options.update(
        {name: reordered(call.options[name]) for name in _OPTIONS_OF_AXES if name in call.options}
    )


def _is_simple(call: Call, axes: Shape) -> bool:
    return (
        call.operation == FORWARD
        and call.out is None
        and call.probe is None
        and call.array.flags.c_contiguous
        and call.array.size > 0
        and axes == tuple(range(axes[0], axes[-1] + 1))
    )


def _run_simple(call: Call, axes: Shape) -> tuple[Array, Any]:
    """Neighbouring axes of a dense array need only a reshape, which is several times quicker."""
    shape = call.array.shape
    before, pooled, after = shape[: axes[0]], shape[axes[0] : axes[-1] + 1], shape[axes[-1] + 1 :]
    rank = len(axes)
    if math.prod(after) == 1:
        view = call.array.reshape(1, -1, *pooled)
        back: Shape = tuple(range(rank + 2))
    else:
        pixels = call.array.reshape(math.prod(before), *pooled, -1)
        view = pixels.transpose(0, rank + 1, *range(1, rank + 1))
        back = (0, *range(2, rank + 2), 1)
    result, indices = run_call(
        Call(FORWARD, call.reduction, dict(call.options), call.has_indices, call.result_shape, view)
    )
    whole = (*before, *result.shape[2:], *after)
    return (
        result.transpose(back).reshape(whole),
        None if indices is None else indices.transpose(back).reshape(whole),
    )


def run_along(call: Call, given_axes: Any) -> tuple[Array, Any]:
    array = call.array
    axes = check_axes(given_axes, array.ndim)
    call.result_shape = _given_sizes(call, axes)
    if call.options.get("index_kind") not in (None, "plane"):
        raise ValueError("with axes, indices count within them, so index_kind must be 'plane'")
    call.options["index_kind"] = "plane"  # whatever the convention's is
    if _is_simple(call, axes):
        # An error comes again below, in the caller's words.
        with contextlib.suppress(ValueError):
            return _run_simple(call, axes)
    shape, dtype = _plan_result(call, axes)
    out = call.out if call.out is None else as_output(call.out, shape, dtype)

    # Broadcast axes go outermost. The order of the pooled axes matters only where one element wins.
    outside_in = sorted(range(array.ndim), key=lambda axis: -(abs(array.strides[axis]) or np.inf))
    has_winners = call.has_indices or call.forward_input is not None
    pooled = sorted(axes, key=None if has_winners else outside_in.index)
    _reorder_options(call, [axes.index(axis) for axis in pooled])
    places = iter(pooled)
    outside_in = [next(places) if axis in axes else axis for axis in outside_in]
    others = [axis for axis in outside_in if axis not in axes and array.shape[axis] != 1]

    # A loop over groups could read what it has written, or fail halfway.
    is_risky = (
        out is not None
        and len(others) > 2
        and (
            call.operation == UNPOOL
            or any(
                np.may_share_memory(out, each) for each in (array, call.indices, call.forward_input)
            )
        )
    )
    result = _allocate(shape, dtype, outside_in) if out is None or is_risky else out
    makes_indices = call.has_indices and call.operation == FORWARD
    indices = _allocate(shape, INDEX_DTYPE, outside_in) if makes_indices else call.indices
    named = {"array": array, "out": result, "indices": indices, "forward_input": call.forward_input}
    arrays = {name: each for name, each in named.items() if each is not None}
    groups = _group_other_axes([*arrays.values()], others)
    views = {
        name: _view(each, groups + [[axis] for axis in pooled]) for name, each in arrays.items()
    }
    for turn in np.ndindex(views["out"].shape[: len(groups) - 2]):
        parts: dict[str, Any] = {name: view[turn] for name, view in views.items()}
        made = run_call(dataclasses.replace(call, **parts))[1]
        if call.probe is not None:
            return array, None
        if makes_indices and made is not parts["indices"]:
            parts["indices"][...] = made
    if out is not None and is_risky:
        out[...] = result
    return result if out is None else out, indices
