"""Every reduction under every convention."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np

from . import _functional, _ranks
from ._arrays import Array, ArrayLike, as_array
from ._call import run, run_norm_gradient
from ._native import BACKWARD, FORWARD
from ._options import Axes, Options, Reduction
from ._run import Probe

if TYPE_CHECKING:
    from typing_extensions import Unpack


def pool(
    input: ArrayLike,
    reduction: Reduction,
    *,
    axes: Axes = None,
    out: ArrayLike | None = None,
    **options: Unpack[Options],
) -> Array:
    """Pool with "max", "min", "sum", "mean", "rms" or "lp".

    `kernel_size` gives fixed windows and `output_size` adaptive ones; with neither, one window
    covers each plane. The other options:

    axes: the one to three axes to pool, whose order the options follow; by default all but two.
        An array of three axes needs it, unless `kernel_size` or `output_size` is a sequence.
    stride, padding, dilation, ceil_mode: as in PyTorch. `padding` also takes a (before, after) pair
        for each axis, "valid", "same" (which is "same_upper") or "same_lower".
    convention: "pytorch" (the default), "onnx", "onednn", "armnn" or "tensorflow". It settles the
        output size, and the defaults of `divisor`, `nan`, `ties` and `index_kind`.
    divisor: "whole_kernel", "padded_window" or "real_elements"; `divisor_override` replaces it.
    norm_type: the power of "lp", which may be infinite; 2 by default.
    scale_to_whole_kernel: "lp" multiplies a window's sum by the kernel's taps over its real ones.
    nan: "propagate" or "skip", for max, min, sum and mean. With "skip", a mean divides by the
        numbers present unless a divisor is named, and a window without a number is NaN, or sums
        to 0. The max and min of a convention that skips by itself keep its value.
    ties: "to_even" or "away_from_zero", for integer results.
    index_kind: "plane", "tensor" or "tensor_column_major".
    quantization, output_quantization: (scale, zero point) of an integer input and result. A result
        of the input's dtype has the input's by default.
    dtype: of the result; the input's by default. Unless quantized, integers and booleans sum to
        int64 or uint64 and have a float64 "lp", and booleans a float64 "mean" and "rms"; those
        take the dtype of `out` if there is one.
    """
    return run(FORWARD, reduction, input, options, axes, out)[0]


def pool_with_indices(
    input: ArrayLike,
    reduction: Literal["max", "min"],
    *,
    axes: Axes = None,
    out: ArrayLike | None = None,
    **options: Unpack[Options],
) -> tuple[Array, Array]:
    """Pool as `pool` does, and return the int64 indices of the winners too."""
    return run(FORWARD, reduction, input, options, axes, out, True)


def pool_backward(
    grad_output: ArrayLike,
    input_shape: Sequence[int],
    reduction: Reduction,
    *,
    input: ArrayLike | None = None,
    indices: ArrayLike | None = None,
    axes: Axes = None,
    out: ArrayLike | None = None,
    **options: Unpack[Options],
) -> Array:
    """Return the gradient of `pool`'s input. Give it the same options.

    "max" and "min" need the `indices`, and "lp" and "rms" the `input`.
    """
    if reduction in ("lp", "rms"):
        if input is None or indices is not None:
            raise TypeError(f"the gradient of {reduction!r} takes the input, and no indices")
        array = as_array("input", input)
        if not np.array_equal(input_shape, array.shape):
            raise ValueError(f"input has shape {array.shape}, but input_shape is {input_shape}")
        return run_norm_gradient(reduction, grad_output, array, options, axes, out)
    if input is not None:
        raise TypeError(f"the gradient of {reduction!r} takes no input")
    return run(
        BACKWARD,
        reduction,
        grad_output,
        options,
        axes,
        out,
        indices is not None,
        indices,
        input_shape,
    )[0]


@overload
def kernel_name(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> str: ...
@overload
def kernel_name(
    input: ArrayLike, reduction: Reduction, *, axes: Axes = None, **options: Unpack[Options]
) -> str: ...
def kernel_name(*arguments: Any, **keywords: Any) -> str:
    """Name the kernel of a call without running it, as "libpool:<instruction set>:<kernel>".

    Give a function such as `max_pool2d` and then its arguments, or `pool`'s arguments alone.

    >>> libpool.kernel_name(libpool.max_pool2d, np.ones((3, 4, 4)), 2).startswith("libpool:")
    True
    """
    function: Callable[..., Any] = pool
    if arguments and callable(arguments[0]):
        function, arguments = arguments[0], arguments[1:]
    if getattr(function, "__module__", None) not in (
        __name__,
        _functional.__name__,
        _ranks.__name__,
    ):
        raise TypeError(f"kernel_name takes a function such as libpool.max_pool, not {function!r}")
    probe = Probe(keywords.pop("out", None))
    function(*arguments, **keywords, out=probe)
    return probe.kernel_name
