"""The dtype of a result, where the caller names none."""

from typing import Any

import numpy as np

from ._arrays import DType


def widened_dtype(reduction: str, dtype: DType, options: dict[str, Any]) -> DType | None:
    """None where the input's dtype holds the result, or a quantization says how to store it."""
    if dtype.kind not in "iub" or any(
        options.get(name) is not None for name in ("quantization", "output_quantization")
    ):
        return None
    if reduction == "sum":
        return np.dtype(np.uint64 if dtype.kind == "u" else np.int64)
    if reduction == "lp" or (dtype.kind == "b" and reduction in ("mean", "rms")):
        return np.dtype(np.float64)
    return None
