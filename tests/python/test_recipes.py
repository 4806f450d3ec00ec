"""The recipes of docs/arrays.md."""

import dask.array as da
import numpy as np
import pytest
import xarray as xr
import zarr

import libpool


def test_dask(tmp_path):
    stored, folder = zarr.array(np.full((99, 130), 7, np.uint32)), tmp_path
    labels = da.from_array(stored, chunks=64)  # a Zarr or HDF5 array
    libpool.block_reduce(labels, 2, "mode").to_zarr(folder / "half")
    assert np.array_equal(da.from_zarr(folder / "half"), np.full((50, 65), 7))


@pytest.mark.parametrize("form", [xr.DataArray.load, lambda x: x.chunk(4)])
def test_xarray(form):
    values = np.random.default_rng(0).random((3, 21))
    x = form(xr.DataArray(values, dims=("place", "time"), coords={"time": np.arange(21)}))
    weekly = x.copy(data=libpool.rolling(x.data, 7, axis=x.get_axis_num("time"), min_count=1))

    coarse = x.coarsen(time=2, boundary="pad").mean()  # lazy if x is, and has the coordinates
    coarse.data = libpool.block_reduce(x.data, 2, axes=x.get_axis_num("time"), nan="skip")
    xr.testing.assert_allclose(weekly, x.compute().rolling(time=7, min_periods=1).mean())
    xr.testing.assert_allclose(coarse, x.compute().coarsen(time=2, boundary="pad").mean())
