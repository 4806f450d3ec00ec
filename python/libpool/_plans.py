"""Plans and their cache. All checks of options are behind it, so a repeated call skips them."""

import ctypes
import functools
import weakref
from typing import Any

from ._arrays import INDEX_DTYPE, Allocator, Array, DType, Layout, Shape
from ._checks import integer, scale_and_zero_point
from ._missing import find_placeholder
from ._native import BACKWARD, CUSTOM, FORWARD, UNPOOL, Desc, Tensor, check, data_type_of, library
from ._options import IMMUTABLE_TYPES, as_dtype, freeze, make_desc
from ._result_types import widened_dtype

INPUT_NAMES = {FORWARD: "input", BACKWARD: "grad_output", UNPOOL: "input"}


class Plan:
    """A pool_plan_t, and the means to allocate its results if they are dense."""

    def __init__(
        self, desc: Desc, source: Tensor, result: Tensor, dtype: DType, placeholder: float | None
    ) -> None:
        self.placeholder = placeholder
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


def _shape_of(tensor: Tensor) -> Shape:
    return tuple(tensor.shape[: tensor.rank])


def _tensor(name: str, shape: Shape, dtype: DType, layout: Layout) -> Tensor:
    name_of_layout, strides = (layout, ()) if isinstance(layout, int) else (CUSTOM, layout)
    size, data_type = ctypes.sizeof(Tensor), data_type_of(name, dtype)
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
        raise ValueError(
            f"{name} {shape} does not fit a pooled array of shape {model}; "
            "unless that is (N, C, ...), give axes="
        )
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
            f"grad_output has the sizes {_shape_of(source)[2:]} along the pooled axes, "
            f"but the input's shape pools to {pooled[2:]}"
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
    if not source_dtype.isnative:  # it will be copied
        source_dtype = source_dtype.newbyteorder("=")
    source = _tensor(f"the dtype of {INPUT_NAMES[operation]}", shape, source_dtype, layout)
    if operation == BACKWARD:
        if source_dtype.kind in "iub":
            raise TypeError(f"grad_output must hold floats, not {source_dtype}")
        result_shape = _full_shape("input_shape", result_shape, shape)
        desc = make_desc(operation, reduction, has_indices, result_shape[2:], options)
    else:
        desc = make_desc(operation, reduction, has_indices, shape[2:], options)
        if result_shape is None:
            result_shape = _inferred_shape(desc, source)
        else:
            result_shape = _full_shape("output_size", result_shape, shape)

    if options.get("dtype") is None:
        widened = widened_dtype(reduction, source_dtype, options)
        dtype = source_dtype if widened is None else widened
    else:
        dtype = as_dtype(options["dtype"])
    result = _tensor("dtype", result_shape, dtype, result_layout)
    _quantize(source, source_dtype, "quantization", options.get("quantization"))
    if dtype == source_dtype:
        result.scale, result.zero_point = source.scale, source.zero_point
    _quantize(result, dtype, "output_quantization", options.get("output_quantization"))
    if operation == BACKWARD:
        _check_gradient(desc, source, result)
    placeholder = find_placeholder(desc, reduction, shape[2:], dtype, options)
    return Plan(desc, source, result, dtype, placeholder)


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
