"""Blocks, filters and rolling windows, with NumPy's habits."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import Array
from ._checks import integer
from ._intake import in_memory, is_dask, require_aligned
from ._jobs import Options, find_job
from ._options import IMMUTABLE_TYPES, Axes, Sizes, as_dtype, freeze

Statistic: TypeAlias = Literal["min", "max", "sum", "mean", "rms", "count", "var", "std"]
NanRule: TypeAlias = Literal["propagate", "skip"]

_OWN_OPTIONS = {"block_reduce": "edge", "box_filter": "mode", "rolling": "center"}


def _frozen(options: tuple[Any, ...]) -> tuple[Any, ...]:
    """In forms that can key a cache."""
    if callable(options[4]):
        raise TypeError(f'reduction must be a name, such as "mean" or "max", not {options[4]!r}')
    names = ("function", _OWN_OPTIONS[options[0]], *Options._fields[2:-1])
    return tuple(
        value if type(value) in IMMUTABLE_TYPES else freeze(name, _scalar_of(value))
        for name, value in zip(names, options, strict=True)
    )


def _scalar_of(value: Any) -> Any:
    return value[()] if isinstance(value, np.ndarray) and value.ndim == 0 else value


def _reduce(a: Any, where: Any, dtype: Any, out: Any, options: tuple[Any, ...]) -> Any:
    if not IMMUTABLE_TYPES.issuperset(map(type, options)):
        options = _frozen(options)
    if out is not None and not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    dtype = as_dtype(dtype) if dtype is not None else None if out is None else out.dtype
    array = a if type(a) is np.ndarray or is_dask(a) else in_memory("a", a)
    job = find_job(array.dtype, array.ndim, *options, dtype)
    if type(array) is np.ndarray and where is None and out is None:
        return job.fill(array)
    where = None if where is True else where
    require_aligned(a, where)
    if not is_dask(array):
        return job.run(array, where, out)
    if out is not None:
        raise TypeError("out cannot be given with a Dask array; use dask.array.store")
    from ._lazy import reduce_lazily  # Dask is optional

    return reduce_lazily(array, where, job, Options._make((*options, dtype)))


def block_reduce(
    a: Any,
    size: Sizes,
    reduction: Statistic | Literal["mode", "median"] = "mean",
    *,
    axes: Axes = None,
    edge: Literal["partial", "trim"] = "partial",
    where: Any = None,
    nodata: float | None = None,
    nan: NanRule | None = None,
    min_count: int | None = None,
    ddof: int = 0,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Any:
    """Reduce each block of `a` to one element.

    a: an array, or anything in memory that NumPy takes for one. A Dask array gives one, lazily.
    size: of a block; one number, or one for each of `axes`.
    reduction: "min", "max", "sum", "mean", "rms", "count", "var", "std", "median", or "mode",
        which is the smallest value on a tie.
    axes: those that are cut into blocks; all by default, a photo's colours too.
    edge: "partial" reduces a last, short block over what it holds, and "trim" drops it.
    where: booleans that broadcast to `a`. An element is absent where they are false.
    nodata: an element that equals it is absent, and so is one that a masked array masks.
    nan: "skip" makes NaN absent too, and "propagate" does not. It is skipped if `min_count`
        is given.
    min_count: a window with fewer elements present gives NaN, or is masked if `a` is, or gives
        `nodata` if the result holds integers. It is 1 by default.
    ddof: "var" and "std" divide by the count less this.
    dtype: of the result; NumPy's for the reduction by default. Integers are rounded and saturate,
        so `dtype=a.dtype` gives a rounded mean.
    out: an array to write the result to. Its dtype is then the default.

    >>> libpool.block_reduce([[1, 2, 3], [5, 6, 7]], 2).tolist()
    [[3.5, 5.0]]
    """
    options = ("block_reduce", edge, size, axes, reduction, 0, nodata, nan, min_count, ddof)
    return _reduce(a, where, dtype, out, options)


def box_filter(
    a: Any,
    size: Sizes,
    reduction: Statistic = "mean",
    *,
    axes: Axes = None,
    mode: Literal["reflect", "mirror", "nearest", "wrap", "constant"] = "reflect",
    cval: float = 0,
    where: Any = None,
    nodata: float | None = None,
    nan: NanRule | None = None,
    min_count: int | None = None,
    ddof: int = 0,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Any:
    """Reduce the box around each element of `a`, as the filters of scipy.ndimage do.

    a: an array, or anything in memory that NumPy takes for one. A Dask array gives one, lazily.
    size: of the box; one number, or one for each of `axes`. It starts `size // 2` before.
    reduction: "min", "max", "sum", "mean", "rms", "count", "var" or "std".
    axes: those that the box spans; all by default, a photo's colours too.
    mode: what lies before a b c d: "reflect" (b a), "mirror" (c b), "nearest" (a a), "wrap" (c d),
        or "constant".
    cval: that constant. If it equals `nodata`, the border is absent.
    where: booleans that broadcast to `a`. An element is absent where they are false.
    nodata: an element that equals it is absent, and so is one that a masked array masks.
    nan: "skip" makes NaN absent too, and "propagate" does not. It is skipped if `min_count`
        is given.
    min_count: a window with fewer elements present gives NaN, or is masked if `a` is, or gives
        `nodata` if the result holds integers. It is 1 by default.
    ddof: "var" and "std" divide by the count less this.
    dtype: of the result; NumPy's for the reduction by default. Integers are rounded and saturate,
        so `dtype=a.dtype` gives a rounded mean.
    out: an array to write the result to. Its dtype is then the default.

    >>> libpool.box_filter([1, 5, 2, 0, 0], 3, "max").tolist()
    [5, 5, 5, 2, 0]
    """
    options = ("box_filter", mode, size, axes, reduction, cval, nodata, nan, min_count, ddof)
    return _reduce(a, where, dtype, out, options)


def rolling(
    a: Any,
    size: int,
    reduction: Statistic = "mean",
    *,
    axis: int = -1,
    center: bool = False,
    where: Any = None,
    nodata: float | None = None,
    nan: NanRule | None = None,
    min_count: int | None = None,
    ddof: int = 0,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Any:
    """Reduce the window that ends at each element of `a`, as pandas' rolling does.

    a: an array, or anything in memory that NumPy takes for one. A Dask array gives one, lazily.
    size: of the window.
    reduction: "min", "max", "sum", "mean", "rms", "count", "var" or "std".
    axis: along which it rolls. The rows of a data frame are axis 0.
    center: the window starts `size // 2` before its element instead.
    where: booleans that broadcast to `a`. An element is absent where they are false.
    nodata: an element that equals it is absent, and so is one that a masked array masks.
    nan: "skip" makes NaN absent too, and "propagate" does not. It is skipped by default.
    min_count: a window with fewer elements present gives NaN, or is masked if `a` is, or gives
        `nodata` if the result holds integers. It is `size` by default.
    ddof: "var" and "std" divide by the count less this. pandas' default is 1.
    dtype: of the result; by default that of `a` if it holds floats, and otherwise float64.
    out: an array to write the result to. Its dtype is then the default.

    >>> libpool.rolling([1, 3, float("nan"), 7], 2, min_count=1).tolist()
    [1.0, 2.0, 3.0, 7.0]
    """
    if type(size) is not int or type(axis) is not int:
        size, axis = integer("size", size, 1), integer("axis", axis)
    options = ("rolling", center, size, axis, reduction, 0, nodata, nan, min_count, ddof)
    return _reduce(a, where, dtype, out, options)
