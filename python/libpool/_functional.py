"""The pooling functions of torch.nn.functional, for any rank, and their gradients.

Each pools all but the first two axes of an (N, C, ...) array, or those that `axes` names. An
array of three axes needs `axes`, or sizes that are a sequence.
"""

from collections.abc import Sequence
from typing import Any, Literal, overload

from numpy.typing import DTypeLike

from ._arrays import Array, ArrayLike, as_array
from ._axes import check_axes
from ._call import run, run_norm_gradient
from ._checks import flag
from ._native import BACKWARD, FORWARD, UNPOOL
from ._options import Axes, IndexKind, OutputSize, Padding, Quantization, Sizes


def _window(
    kernel_size: Sizes, stride: Sizes | None, padding: Padding, dilation: Sizes, ceil_mode: bool
) -> dict[str, Any]:
    if kernel_size is None:
        raise TypeError("kernel_size takes integers, not None")
    return {
        "kernel_size": kernel_size,
        "stride": stride,
        "padding": padding,
        "dilation": dilation,
        "ceil_mode": ceil_mode,
    }


def _average(
    options: dict[str, Any], count_include_pad: bool | None, override: int | None
) -> dict[str, Any]:
    if count_include_pad is not None:
        counts_padding = flag("count_include_pad", count_include_pad)
        options["divisor"] = "padded_window" if counts_padding else "real_elements"
    options["divisor_override"] = override
    return options


def _adaptive(output_size: OutputSize) -> dict[str, Any]:
    if output_size is None:
        raise TypeError("output_size takes integers, not None")
    return {"output_size": output_size}


def _adaptive_like(pooled: Array, axes: Axes) -> dict[str, Any]:
    along = range(2, pooled.ndim) if axes is None else check_axes(axes, pooled.ndim)
    return _adaptive(tuple(pooled.shape[axis] for axis in along))


def _norm(
    array: Array, norm_type: float, kernel_size: Sizes, stride: Sizes | None, ceil_mode: bool
) -> dict[str, Any]:
    if norm_type is None:
        raise TypeError("norm_type must be a number, not None")
    options = _window(kernel_size, stride, 0, 1, ceil_mode)
    options["norm_type"] = norm_type
    options["scale_to_whole_kernel"] = (
        flag("ceil_mode", ceil_mode) and array.dtype.kind not in "iub"
    )
    return options


def _max(
    input: ArrayLike,
    options: dict[str, Any],
    return_indices: bool,
    axes: Axes,
    out: ArrayLike | None,
) -> Array | tuple[Array, Array]:
    results = run(FORWARD, "max", input, options, axes, out, flag("return_indices", return_indices))
    return results if return_indices else results[0]


@overload
def max_pool(
    input: ArrayLike,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: Literal[False] = False,
    *,
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> Array: ...
@overload
def max_pool(
    input: ArrayLike,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    *,
    return_indices: Literal[True],
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> tuple[Array, Array]: ...
@overload
def max_pool(
    input: ArrayLike,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
    *,
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> Array | tuple[Array, Array]: ...
def max_pool(
    input: ArrayLike,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
    *,
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> Array | tuple[Array, Array]:
    """Take the maximum of each window, and on request its index within its plane."""
    options = _window(kernel_size, stride, padding, dilation, ceil_mode)
    return _max(input, options, return_indices, axes, out)


def avg_pool(
    input: ArrayLike,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    ceil_mode: bool = False,
    count_include_pad: bool | None = None,
    divisor_override: int | None = None,
    *,
    dilation: Sizes = 1,
    dtype: DTypeLike | None = None,
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> Array:
    """Average each window.

    Unless `count_include_pad` says otherwise, padding in numbers counts and "same" does not.
    `dtype` is the input's by default, or float64 for booleans. Integer averages are rounded to
    nearest, ties to even.
    """
    options = _window(kernel_size, stride, padding, dilation, ceil_mode)
    options = _average(options, count_include_pad, divisor_override)
    options["dtype"] = dtype
    return run(FORWARD, "mean", input, options, axes, out)[0]


def lp_pool(
    input: ArrayLike,
    norm_type: float,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    ceil_mode: bool = False,
    *,
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> Array:
    """Take (sum of |x|^p)^(1/p) over each window, or for an infinite p the extreme |x|.

    As in PyTorch, a window of floats that ceil mode cuts short is scaled up to the whole kernel.
    `pool(input, "lp", ...)` does so only on request. Integers and booleans give float64.
    """
    array = as_array("input", input)
    options = _norm(array, norm_type, kernel_size, stride, ceil_mode)
    return run(FORWARD, "lp", array, options, axes, out)[0]


@overload
def adaptive_max_pool(
    input: ArrayLike,
    output_size: OutputSize,
    return_indices: Literal[False] = False,
    *,
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> Array: ...
@overload
def adaptive_max_pool(
    input: ArrayLike,
    output_size: OutputSize,
    return_indices: Literal[True],
    *,
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> tuple[Array, Array]: ...
@overload
def adaptive_max_pool(
    input: ArrayLike,
    output_size: OutputSize,
    return_indices: bool,
    *,
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> Array | tuple[Array, Array]: ...
def adaptive_max_pool(
    input: ArrayLike,
    output_size: OutputSize,
    return_indices: bool = False,
    *,
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> Array | tuple[Array, Array]:
    """Take maxima over `output_size` windows. An entry of None keeps that axis's size."""
    return _max(input, _adaptive(output_size), return_indices, axes, out)


def adaptive_avg_pool(
    input: ArrayLike,
    output_size: OutputSize,
    *,
    dtype: DTypeLike | None = None,
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> Array:
    """Average over `output_size` windows. An entry of None keeps that axis's size."""
    options = _adaptive(output_size)
    options["dtype"] = dtype
    return run(FORWARD, "mean", input, options, axes, out)[0]


def max_unpool(
    input: ArrayLike,
    indices: ArrayLike,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    output_size: Sequence[int] | None = None,
    *,
    dilation: Sizes = 1,
    index_kind: IndexKind = "plane",
    quantization: Quantization | None = None,
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> Array:
    """Put each element where its index says, and zero elsewhere."""
    options = _window(kernel_size, stride, padding, dilation, False)
    options.update(index_kind=index_kind, quantization=quantization)
    return run(UNPOOL, "max", input, options, axes, out, True, indices, output_size)[0]


def max_pool_backward(
    grad_output: ArrayLike,
    indices: ArrayLike,
    input_shape: Sequence[int],
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    *,
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> Array:
    """Return the gradient of `max_pool`'s input, given the indices that it returned."""
    options = _window(kernel_size, stride, padding, dilation, ceil_mode)
    return run(BACKWARD, "max", grad_output, options, axes, out, True, indices, input_shape)[0]


def avg_pool_backward(
    grad_output: ArrayLike,
    input_shape: Sequence[int],
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    ceil_mode: bool = False,
    count_include_pad: bool | None = None,
    divisor_override: int | None = None,
    *,
    dilation: Sizes = 1,
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> Array:
    """Return the gradient of `avg_pool`'s input."""
    options = _window(kernel_size, stride, padding, dilation, ceil_mode)
    options = _average(options, count_include_pad, divisor_override)
    return run(BACKWARD, "mean", grad_output, options, axes, out, result_shape=input_shape)[0]


def lp_pool_backward(
    grad_output: ArrayLike,
    input: ArrayLike,
    norm_type: float,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    ceil_mode: bool = False,
    *,
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> Array:
    """Return the gradient of `lp_pool`'s input, in its dtype. A zero has a zero gradient."""
    array = as_array("input", input)
    options = _norm(array, norm_type, kernel_size, stride, ceil_mode)
    return run_norm_gradient("lp", grad_output, array, options, axes, out)


def adaptive_max_pool_backward(
    grad_output: ArrayLike,
    indices: ArrayLike,
    input_shape: Sequence[int],
    *,
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> Array:
    """Return the gradient of `adaptive_max_pool`'s input, given the indices that it returned."""
    array = as_array("grad_output", grad_output)
    options = _adaptive_like(array, axes)
    return run(BACKWARD, "max", array, options, axes, out, True, indices, input_shape)[0]


def adaptive_avg_pool_backward(
    grad_output: ArrayLike,
    input_shape: Sequence[int],
    *,
    axes: Axes = None,
    out: ArrayLike | None = None,
) -> Array:
    """Return the gradient of `adaptive_avg_pool`'s input."""
    array = as_array("grad_output", grad_output)
    options = _adaptive_like(array, axes)
    return run(BACKWARD, "mean", array, options, axes, out, result_shape=input_shape)[0]
