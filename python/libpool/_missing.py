"""With nan="skip" a window without a number is NaN, where the library has an infinity or 0."""

import math
from typing import Any

import numpy as np

from ._arrays import Array, DType, Shape
from ._native import FORWARD, Desc

_STARTS = {"max": -math.inf, "min": math.inf}
_GEOMETRY = ("kernel_size", "stride", "padding", "dilation", "ceil_mode", "output_size")


def _may_miss_the_array(desc: Desc, space: Shape) -> bool:
    return bool(desc.rounding) or any(
        size == 0
        or desc.dilation[axis] > 1
        or 0 < desc.kernel_size[axis] <= max(desc.padding_before[axis], desc.padding_after[axis])
        for axis, size in enumerate(space)
    )


def find_placeholder(
    desc: Desc, reduction: str, space: Shape, dtype: DType, options: dict[str, Any]
) -> float | None:
    """What the library may store where the result should be NaN, if anything."""
    if options.get("nan") != "skip" or desc.operation != FORWARD or dtype.kind in "iub":
        return None
    if reduction != "mean":
        # The other conventions skip by themselves, and have values of their own.
        return _STARTS.get(reduction) if options.get("convention") in (None, "pytorch") else None
    counts_numbers = options.get("divisor") in (None, "real_elements") and not desc.divisor_override
    # Dividing by a count of 0 gives NaN already, but a window without elements is never divided.
    return None if counts_numbers and not _may_miss_the_array(desc, space) else 0.0


def presence(array: Array, options: dict[str, Any]) -> tuple[Array, dict[str, Any]]:
    """A mask, and the options with which its max tells the windows that hold a number."""
    return ~np.isnan(array), {name: options.get(name) for name in (*_GEOMETRY, "convention")}
