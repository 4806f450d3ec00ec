"""PyTorch's functions for one rank each, which take input with or without a batch axis."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

from . import _functional
from ._arrays import as_array
from ._call import SPATIAL_AXES

Function = TypeVar("Function", bound=Callable[..., Any])


def _of_rank(general: Function, rank: int) -> Function:
    name = f"{general.__name__}{rank}d"

    @functools.wraps(general)
    def function(input: Any, *arguments: Any, **keywords: Any) -> Any:
        if "axes" in keywords:
            raise TypeError(f"{name} takes no axes; {general.__name__} does")
        array = as_array("input", input)
        if array.ndim not in (rank + 1, rank + 2):
            raise ValueError(
                f"{name} takes an input of {rank + 1} or {rank + 2} axes, not shape {array.shape}"
            )
        axes = SPATIAL_AXES if array.ndim == rank + 2 else tuple(range(1, rank + 1))
        return general(array, *arguments, **keywords, axes=axes)

    signature = inspect.signature(general)
    parameters = [each for each in signature.parameters.values() if each.name != "axes"]
    vars(function)["__signature__"] = signature.replace(parameters=parameters)
    function.__name__ = function.__qualname__ = name
    function.__module__ = __name__
    return cast(Function, function)


max_pool1d = _of_rank(_functional.max_pool, 1)
max_pool2d = _of_rank(_functional.max_pool, 2)
max_pool3d = _of_rank(_functional.max_pool, 3)
avg_pool1d = _of_rank(_functional.avg_pool, 1)
avg_pool2d = _of_rank(_functional.avg_pool, 2)
avg_pool3d = _of_rank(_functional.avg_pool, 3)
lp_pool1d = _of_rank(_functional.lp_pool, 1)
lp_pool2d = _of_rank(_functional.lp_pool, 2)
lp_pool3d = _of_rank(_functional.lp_pool, 3)
adaptive_max_pool1d = _of_rank(_functional.adaptive_max_pool, 1)
adaptive_max_pool2d = _of_rank(_functional.adaptive_max_pool, 2)
adaptive_max_pool3d = _of_rank(_functional.adaptive_max_pool, 3)
adaptive_avg_pool1d = _of_rank(_functional.adaptive_avg_pool, 1)
adaptive_avg_pool2d = _of_rank(_functional.adaptive_avg_pool, 2)
adaptive_avg_pool3d = _of_rank(_functional.adaptive_avg_pool, 3)
max_unpool1d = _of_rank(_functional.max_unpool, 1)
max_unpool2d = _of_rank(_functional.max_unpool, 2)
max_unpool3d = _of_rank(_functional.max_unpool, 3)
