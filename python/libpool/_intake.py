"""Taking what block_reduce, box_filter and rolling are given, without loading anything lazy."""

import sys
from typing import Any

import numpy as np

from . import _dlpack
from ._arrays import Array

# Zarr, h5py, netCDF4, and collections that compute on request.
_SIGNS_OF_LAZINESS = ("chunks", "chunking", "compute", "read_direct")


def _is_instance(value: Any, module: str, name: str) -> bool:
    """An object of a module that nobody has imported cannot exist."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_dask(value: Any) -> bool:
    return _is_instance(value, "dask.array", "Array")


def is_masked(value: Any) -> bool:
    return _is_instance(value, "numpy.ma", "MaskedArray")


def _refuse_lazy(name: str, value: Any) -> None:
    if isinstance(value, list | tuple):
        if value and not np.isscalar(value[0]):
            for item in value:
                if is_masked(item):
                    raise TypeError(f"{name} is a list of masked arrays: use numpy.ma.stack")
                _refuse_lazy(name, item)
    elif _is_instance(value, "xarray", "Dataset"):
        raise TypeError(f"{name} is an xarray Dataset: pass one of its variables")
    elif _is_instance(value, "xarray", "DataArray") or _is_instance(value, "xarray", "Variable"):
        if not getattr(value, "variable", value)._in_memory:
            raise TypeError(
                f"{name} is an xarray object that is not in memory: pass its .chunk().data to "
                "work lazily, or its .load()"
            )
    elif any(hasattr(type(value), sign) for sign in _SIGNS_OF_LAZINESS):
        raise TypeError(
            f"{name} is or holds a lazy {type(value).__module__.partition('.')[0]} array, which "
            "would be loaded whole: wrap `a` in dask.array.from_array to work chunk by "
            "chunk, or load it yourself with numpy.asarray"
        )


def in_memory(name: str, value: Any) -> Array:
    """A masked array stays one."""
    if isinstance(value, np.ndarray):
        return value if is_masked(value) else np.asarray(value)
    _refuse_lazy(name, value)
    if hasattr(value, "__dlpack__"):
        return _dlpack.view(name, value, False)
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} cannot be taken as an array: {error}") from error
    if array.dtype == object:
        raise TypeError(
            f"{name} holds Python objects: convert it to numbers, in pandas with "
            ".to_numpy(float, na_value=numpy.nan)"
        )
    return array


def require_aligned(a: Any, where: Any) -> None:
    """xarray's users expect names to align, but `where` broadcasts by position."""
    are_named = all(_is_instance(each, "xarray", "DataArray") for each in (a, where))
    if are_named and where.dims != a.dims[a.ndim - where.ndim :]:
        raise ValueError(
            f"where has the dimensions {where.dims}, which do not end those of a, {a.dims}: "
            "pass where.broadcast_like(a)"
        )


def require_booleans(where: Any) -> None:
    if where.dtype != bool:
        raise TypeError(f"where must hold booleans, not {where.dtype}")
