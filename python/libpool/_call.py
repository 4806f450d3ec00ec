"""From a public function's arguments to its results."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._arrays import INDEX_DTYPE, Array, ArrayLike, as_array
from ._axes import run_along
from ._dlpack import note_writing
from ._native import BACKWARD, FORWARD, is_supported
from ._plans import INPUT_NAMES
from ._result_types import widened_dtype
from ._run import Call, Probe, run_call

SPATIAL_AXES = object()  # as `axes`: the function's name says that the array is (N, C, ...)


def _require_known_rank(array: Array, options: dict[str, Any]) -> None:
    """Three axes are a photo or a volume as often as (N, C, L). A sequence counts those pooled."""
    sizes = options.get("kernel_size")
    if sizes is None:
        sizes = options.get("output_size")
    if not isinstance(sizes, Sequence) and not getattr(sizes, "ndim", 0):
        raise ValueError(
            f"input of shape {array.shape} does not say which axes to pool: give axes=, as in "
            "axes=(0, 1) for a photo, or for (N, C, L) use the 1d functions, such as avg_pool1d"
        )


def _as_indices(value: Any, array: Array) -> Array:
    indices = as_array("indices", value)
    if indices.dtype.kind not in "iu" or not np.can_cast(indices.dtype, INDEX_DTYPE):
        raise TypeError(f"indices must have dtype int64, not {indices.dtype}")
    if indices.shape != array.shape:
        raise ValueError(f"indices must have shape {array.shape}, not {indices.shape}")
    return indices


def run(
    operation: int,
    reduction: str,
    input: ArrayLike,
    options: Any,
    axes: Any,
    out: ArrayLike | Probe | None,
    has_indices: bool = False,
    indices: Any = None,
    result_shape: Any = None,
    forward_input: Array | None = None,
) -> tuple[Array, Any]:
    """Return the result and the indices, which FORWARD makes and the other operations take."""
    array = input if type(input) is np.ndarray else as_array(INPUT_NAMES[operation], input)
    if axes is SPATIAL_AXES:
        axes = None
    elif axes is None and array.ndim == 3 and operation == FORWARD:
        _require_known_rank(array, options)
    call = Call(operation, reduction, options, has_indices, result_shape, array)
    call.forward_input = forward_input
    if isinstance(out, Probe):
        call.probe, out = out, out.out
    if has_indices and operation != FORWARD:
        call.indices = _as_indices(indices, array)
    if out is not None:
        call.out = as_array("out", out, is_written=True)
        if (
            options.get("dtype") is None
            and widened_dtype(reduction, array.dtype, options) is not None
            and is_supported(call.out.dtype)
        ):
            options["dtype"] = call.out.dtype
    results = run_call(call) if axes is None else run_along(call, axes)
    if out is not None and call.out is not out and call.probe is None:
        note_writing(out)
    return results


def run_norm_gradient(
    reduction: str, grad_output: ArrayLike, input: Array, options: Any, axes: Any, out: Any
) -> Array:
    gradient = as_array("grad_output", grad_output)
    if input.dtype.kind in "iub":
        raise TypeError(f"input must hold floats, not {input.dtype}")
    if input.ndim != gradient.ndim:
        raise ValueError(f"grad_output has {gradient.ndim} axes, but input has {input.ndim}")
    if options.get("dtype") is None:
        options["dtype"] = input.dtype.newbyteorder("=")
    return run(BACKWARD, reduction, gradient, options, axes, out, False, None, input.shape, input)[
        0
    ]
