"""Plans, their cache, and running them.

A repeated call does only what `run` and `find_plan` do; all checks of options are behind the cache.
"""

import ctypes
import functools
import weakref
from typing import Any

from ._arrays import (
    INDEX_DTYPE,
    Allocator,
    Array,
    ArrayLike,
    DType,
    Layout,
    Shape,
    as_input,
    as_output,
    is_nested,
    layout_of,
    nearest_dense_layout,
    with_indices,
)
from ._checks import integer, scale_and_zero_point
from ._native import BACKWARD, CUSTOM, FORWARD, UNPOOL, Desc, Tensor, check, library
from ._options import IMMUTABLE_TYPES, as_dtype, freeze, make_desc

_DATA_TYPES = {
    "float32": 1,
    "float64": 2,
    "float16": 3,
    "bfloat16": 4,
    "int32": 5,
    "int16": 6,
    "int8": 7,
    "uint8": 8,
}
_INPUT_NAMES = {FORWARD: "input", BACKWARD: "grad_output", UNPOOL: "input"}
_execute = library.pool_plan_execute


class Plan:
    """A pool_plan_t, and the means to allocate its results if they are dense."""

    def __init__(self, desc: Desc, source: Tensor, result: Tensor, dtype: DType) -> None:
        self.handle = ctypes.c_void_p()
        check(library.pool_plan_create(desc, source, result, self.handle))
        # Not at exit, when daemon threads may still be executing it.
        weakref.finalize(self, library.pool_plan_destroy, self.handle).atexit = False
        self.output = Allocator(_shape_of(result), dtype, result.layout)
        self.indices = Allocator(_shape_of(result), INDEX_DTYPE, result.layout)

    def kernel_name(self) -> str:
        name = ctypes.c_char_p()
        check(library.pool_plan_kernel_name(self.handle, name))
        return (name.value or b"").decode()


class Probe:
    """Passed as `out`, it makes a call name its kernel instead of running it."""

    def __init__(self, out: ArrayLike | None) -> None:
        self.out = out
        self.kernel_name = ""


def _shape_of(tensor: Tensor) -> Shape:
    return tuple(tensor.shape[: tensor.rank])


def _tensor(name: str, shape: Shape, dtype: DType, layout: Layout) -> Tensor:
    if dtype.name not in _DATA_TYPES or not dtype.isnative:
        raise TypeError(f"{name} must be one of {', '.join(_DATA_TYPES)}, not {dtype}")
    name_of_layout, strides = (layout, ()) if isinstance(layout, int) else (CUSTOM, layout)
    size, data_type = ctypes.sizeof(Tensor), _DATA_TYPES[dtype.name]
    return Tensor(size, data_type, name_of_layout, len(shape), shape, strides=strides)


def _quantize(tensor: Tensor, dtype: DType, name: str, value: Any) -> None:
    if value is None:
        return
    if dtype.kind not in "iu":
        raise ValueError(f"{name} applies to integers, not {dtype}")
    tensor.scale, tensor.zero_point = scale_and_zero_point(name, value)


def _full_shape(name: str, sizes: Any, model: Shape) -> Shape:
    """Take all sizes, or the spatial ones alone."""
    if not isinstance(sizes, tuple):
        raise TypeError(f"{name} must be a sequence of integers, not {sizes!r}")
    shape = tuple(integer(name, size, 0) for size in sizes)
    if len(shape) == len(model) - 2:
        return model[:2] + shape
    if len(shape) != len(model) or shape[:2] != model[:2]:
        raise ValueError(f"{name} {shape} does not fit a pooled array of shape {model}")
    return shape


def _inferred_shape(desc: Desc, source: Tensor) -> Shape:
    result = Tensor(ctypes.sizeof(Tensor))
    check(library.pool_infer_output(desc, source, result))
    return _shape_of(result)


def _check_gradient(desc: Desc, source: Tensor, result: Tensor) -> None:
    forward = Desc.from_buffer_copy(desc)
    forward.operation = FORWARD
    pooled = _inferred_shape(forward, result)
    if pooled != _shape_of(source):
        raise ValueError(
            f"grad_output has shape {_shape_of(source)}, but input_shape pools to {pooled}"
        )


# `typed` keeps 2.0 from finding the plan of 2.
@functools.lru_cache(maxsize=1024, typed=True)
def _cached_plan(
    operation: int,
    reduction: str,
    has_indices: bool,
    shape: Shape,
    source_dtype: DType,
    layout: Layout,
    result_layout: Layout,
    result_shape: Any,
    /,
    **options: Any,
) -> Plan:
    source = _tensor(f"the dtype of {_INPUT_NAMES[operation]}", shape, source_dtype, layout)
    if operation == BACKWARD:
        if source_dtype.kind in "iu":
            raise TypeError(f"grad_output must hold floats, not {source_dtype}")
        result_shape = _full_shape("input_shape", result_shape, shape)
        desc = make_desc(operation, reduction, has_indices, result_shape[2:], options)
    else:
        desc = make_desc(operation, reduction, has_indices, shape[2:], options)
        if result_shape is None:
            result_shape = _inferred_shape(desc, source)
        else:
            result_shape = _full_shape("output_size", result_shape, shape)

    dtype = source_dtype if options.get("dtype") is None else as_dtype(options["dtype"])
    result = _tensor("dtype", result_shape, dtype, result_layout)
    _quantize(source, source_dtype, "quantization", options.get("quantization"))
    if dtype == source_dtype:
        result.scale, result.zero_point = source.scale, source.zero_point
    _quantize(result, dtype, "output_quantization", options.get("output_quantization"))
    if operation == BACKWARD:
        _check_gradient(desc, source, result)
    return Plan(desc, source, result, dtype)


def find_plan(
    operation: int,
    reduction: str,
    has_indices: bool,
    array: Array,
    layout: Layout,
    result_layout: Layout,
    result_shape: Any,
    options: Any,
) -> Plan:
    """`options` is a dictionary of the caller's own, which this changes."""
    for name, value in options.items():
        if type(value) not in IMMUTABLE_TYPES:
            options[name] = freeze(name, value)
    if result_shape is not None:
        result_shape = freeze(
            "input_shape" if operation == BACKWARD else "output_size", result_shape
        )
    if not isinstance(reduction, str):
        raise TypeError(f"reduction must be a string, not {reduction!r}")
    return _cached_plan(
        operation,
        reduction,
        has_indices,
        array.shape,
        array.dtype,
        layout,
        result_layout,
        result_shape,
        **options,
    )


def _written_layout(out: Array, makes_indices: bool) -> Layout | None:
    """None if the result must be copied into `out`."""
    layout = layout_of(out)
    # New indices take the result's layout, and should not have its gaps.
    return None if isinstance(layout, tuple) and (makes_indices or not is_nested(out)) else layout


def run(
    operation: int,
    reduction: str,
    input: ArrayLike,
    options: Any,
    out: ArrayLike | Probe | None,
    has_indices: bool = False,
    indices: Any = None,
    result_shape: Any = None,
) -> tuple[Array, Any]:
    """Return the result and the indices, which FORWARD makes and the other operations take."""
    probe = None
    if isinstance(out, Probe):
        probe, out = out, out.out
    array, layout = as_input(_INPUT_NAMES[operation], input)
    makes_indices = has_indices and operation == FORWARD
    if has_indices and not makes_indices:
        array, layout, indices = with_indices(array, layout, indices)
    dense = layout if isinstance(layout, int) else nearest_dense_layout(array)
    call = (operation, reduction, has_indices, array, layout)
    plan = dense_plan = find_plan(*call, dense, result_shape, options)

    result = out_layout = None
    if out is not None:
        result = as_output(out, plan.output.shape, plan.output.dtype)
        is_usual = result.strides == plan.output.strides
        out_layout = dense if is_usual else _written_layout(result, makes_indices)
        if out_layout is not None and out_layout != dense:
            plan = find_plan(*call, out_layout, result_shape, options)
    if probe is not None:
        probe.kernel_name = plan.kernel_name()
        return array, None

    if makes_indices:
        indices = plan.indices.allocate()
    source, index_address = array.ctypes.data, indices.ctypes.data if has_indices else None
    if result is not None and out_layout is not None:
        status = _execute(plan.handle, source, result.ctypes.data, index_address)
        if not status:
            return result, indices
        # The library refuses an overlap before it writes. A view then goes by way of a copy.
        if isinstance(layout, int) and isinstance(out_layout, int):
            check(status)
        if makes_indices:
            indices = dense_plan.indices.allocate()
            index_address = indices.ctypes.data
    target = dense_plan.output.allocate()
    check(_execute(dense_plan.handle, source, target.ctypes.data, index_address))
    if result is None:
        return target, indices
    result[...] = target
    return result, indices
