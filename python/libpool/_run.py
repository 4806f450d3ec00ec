"""Running one call on arrays of shape (N, C, ...). Nothing is copied until all has been checked."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arrays import (
    INDEX_DTYPE,
    Array,
    Layout,
    as_output,
    copy,
    is_nested,
    layout_of,
    nearest_dense_layout,
)
from ._missing import presence
from ._native import FORWARD, Execution, address_of, check, library
from ._plans import INPUT_NAMES, Plan, find_plan


class Probe:
    """Passed as `out`, it makes a call name its kernel instead of running it."""

    def __init__(self, out: Any) -> None:
        self.out = out
        self.kernel_name = ""


@dataclass(slots=True)
class Call:
    operation: int
    reduction: str
    options: dict[str, Any]  # the call's own, which finding a plan changes
    has_indices: bool
    result_shape: Any
    array: Array
    out: Array | None = None
    indices: Array | None = None  # read; or, going forward, where they are wanted
    forward_input: Array | None = None
    probe: Probe | None = None

    def find_plan(self, layout: Layout, result_layout: Layout) -> Plan:
        return find_plan(
            self.operation,
            self.reduction,
            self.has_indices,
            self.array,
            layout,
            result_layout,
            self.result_shape,
            self.options,
        )


def _refuse_rank(call: Call) -> None:
    advice = "; axes= names the axes to pool in any other array"
    raise ValueError(
        f"{INPUT_NAMES[call.operation]} must be (N, C, ...) with 1 to 3 spatial axes, "
        f"not {call.array.shape}{advice}"
    )


def _lies_as(array: Array, dtype: Any, layout: Layout) -> bool:
    return array.dtype == dtype and layout_of(array) == layout


def _written_layout(call: Call, out: Array) -> Layout | None:
    """None if the result must be copied into `out`."""
    layout = layout_of(out)
    if isinstance(layout, int) or layout is None:
        return layout
    # Indices and the forward input take the result's layout, and new ones should have no gaps.
    wanted_indices = call.indices if call.operation == FORWARD else None
    for companion, dtype in ((call.forward_input, out.dtype), (wanted_indices, INDEX_DTYPE)):
        if companion is not None:
            return layout if _lies_as(companion, dtype, layout) and is_nested(out) else None
    return (
        None if (call.has_indices and call.operation == FORWARD) or not is_nested(out) else layout
    )


def _lie_apart(first: Array, second: Array) -> bool:
    """So do slices of one concatenation: in each step of some stride, they keep to their parts."""
    if not np.may_share_memory(first, second):
        return True

    def length(array: Array, period: int) -> int:
        sides = zip(array.shape, array.strides, strict=True)
        return array.itemsize + sum((size - 1) * step for size, step in sides if step % period)

    distance = address_of(second) - address_of(first)
    return any(
        length(first, period) <= distance % period <= period - length(second, period)
        for size, period in zip(first.shape, first.strides, strict=True)
        if size > 1 and period > 0
    )


def _execute(
    call: Call, plan: Plan, array: Array, indices: Any, result: Array, layout: Layout
) -> Any:
    """Return the indices."""
    if call.has_indices and call.operation == FORWARD:
        is_usable = indices is not None and layout_of(indices) == layout
        indices = indices if is_usable else plan.indices.allocate()
    pooled = call.forward_input
    if (
        pooled is not None
        and not _lies_as(pooled, result.dtype, layout)
        and isinstance(layout, int)
    ):
        pooled = copy(pooled, result.dtype, layout)
    buffers = [
        None if each is None else address_of(each) for each in (array, result, indices, pooled)
    ]
    check(library.pool_plan_run(plan.handle, Execution(ctypes.sizeof(Execution), 0, *buffers)))
    if plan.placeholder is not None:
        _mark_missing(call, array, result, plan.placeholder)
    return indices


def _mark_missing(call: Call, array: Array, result: Array, placeholder: float) -> None:
    """Real data can pool to the placeholder too, so it only says when to look."""
    if (result == placeholder).any():
        mask, options = presence(array, call.options)
        has_number = run_call(Call(FORWARD, "max", options, False, None, mask))[0]
        np.copyto(result, np.array(np.nan, result.dtype), where=~has_number)


def run_call(call: Call) -> tuple[Array, Any]:
    """Return the result and the indices."""
    array, indices, out = call.array, call.indices, call.out
    if not 3 <= array.ndim <= 5:
        _refuse_rank(call)
    view = layout_of(array)
    dense = view if isinstance(view, int) else nearest_dense_layout(array)
    reads_indices = indices is not None and call.operation != FORWARD
    if not array.dtype.isnative or (
        reads_indices and view != dense and not _lies_as(call.indices, INDEX_DTYPE, view)  # type: ignore[arg-type]
    ):
        view = None
    layout = dense if view is None else view
    plan = dense_plan = call.find_plan(layout, dense)

    out_layout = None
    if out is not None:
        as_output(out, plan.output.shape, plan.output.dtype)
        out_layout = dense if out.strides == plan.output.strides else _written_layout(call, out)
        if out_layout is not None and out_layout != dense:
            plan = call.find_plan(layout, out_layout)
    if call.probe is not None:
        call.probe.kernel_name = plan.kernel_name()
        return array, None

    if view is None:
        array = copy(array, array.dtype.newbyteorder("="), dense)
    if indices is not None and reads_indices and not _lies_as(indices, INDEX_DTYPE, layout):
        indices = copy(indices, INDEX_DTYPE, dense)
    if out is not None and out_layout is not None:
        # The library refuses dense arrays that overlap. A view goes by way of a copy.
        are_dense = isinstance(layout, int) and isinstance(out_layout, int)
        others = [each for each in (array, indices, call.forward_input) if each is not None]
        if are_dense or all(_lie_apart(out, each) for each in others):
            return out, _execute(call, plan, array, indices, out, out_layout)
    result = dense_plan.output.allocate()
    made = _execute(call, dense_plan, array, indices, result, dense)
    if out is None:
        return result, made
    out[...] = result
    return out, made
