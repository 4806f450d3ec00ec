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
                _refuse_lazy(name, item)
    elif _is_instance(value, "xarray", "DataArray") or _is_instance(value, "xarray", "Variable"):
        if not getattr(value, "variable", value)._in_memory:
            raise TypeError(
                f"{name} is an xarray object that is not in memory: pass its .chunk().data to "
                "work lazily, or its .load()"
            )
    elif any(hasattr(type(value), sign) for sign in _SIGNS_OF_LAZINESS):
        raise TypeError(
            f"{name} is or holds a lazy {type(value).__module__.partition('.')[0]} array, which "
            "would be loaded whole: wrap the input in dask.array.from_array to work chunk by "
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
        return np.asarray(value)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} cannot be taken as an array: {error}") from error


def require_booleans(where: Any) -> None:
    if where.dtype != bool:
        raise TypeError(f"where must hold booleans, not {where.dtype}")
