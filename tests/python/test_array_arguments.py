"""What block_reduce, box_filter and rolling take, and what they refuse."""

import doctest
import inspect
import tracemalloc

import dask.array as da
import h5py
import numpy as np
import pytest
import torch
import xarray as xr
import zarr
from ml_dtypes import bfloat16
from numpy.testing import assert_array_equal
from PIL import Image

import libpool
from libpool import block_reduce, box_filter, rolling

A = np.arange(24, dtype=np.uint8).reshape(4, 6)


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        Image.fromarray,
        xr.DataArray,
        torch.from_numpy,
        np.asfortranarray,
        memoryview,
        lambda a: a.astype(">i4"),
        lambda a: a.astype(bfloat16),
    ],
)
def test_objects_in_memory(form):
    assert block_reduce(form(A), 2, "max").tolist() == [[7, 9, 11], [19, 21, 23]]


def test_a_flipped_big_endian_map_is_not_copied(tmp_path):
    stack = np.memmap(tmp_path / "stack", ">u2", "w+", shape=(64, 256, 256))
    stack[-1] = 800
    tracemalloc.start()
    means = block_reduce(stack[::-1, :, ::-1], 8)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert means[0].min() == 100 and not means[1:].any()
    assert peak < stack.nbytes / 8


def test_nothing_lazy_is_loaded(tmp_path):
    with h5py.File(tmp_path / "file", "w") as file:
        for lazy in (file.create_dataset("a", data=A), zarr.array(A), [da.from_array(A)]):
            with pytest.raises(TypeError, match=r"dask\.array\.from_array"):
                box_filter(lazy, 3)
    with pytest.raises(TypeError, match="not in memory"):
        rolling(xr.DataArray(A).chunk(), 3)
    with pytest.raises(TypeError, match="where"):
        rolling(A, 3, where=da.from_array(A > 1))


@pytest.mark.parametrize("reduction", ["max", "mean"])
def test_a_masked_result_keeps_the_fill_value(reduction):
    heights = np.ma.masked_equal(np.array([-9999, -9999, 4, 4], np.int16), -9999)
    assert block_reduce(heights, 2, reduction).filled().tolist() == [-9999, 4]


@pytest.mark.parametrize("dtype", [np.uint8, np.int16])
def test_a_border_of_nodata_is_absent(dtype):
    means = box_filter(np.array([1, 2], dtype), 3, mode="constant", cval=-9999, nodata=-9999)
    assert means.tolist() == [1.5, 1.5]


def test_out():
    expected = box_filter(A, 3, dtype=A.dtype)
    in_place, view = A.copy(), np.zeros((6, 8), ">u2")[::-1, ::2].T
    assert box_filter(in_place, 3, out=in_place) is in_place
    assert_array_equal(in_place, expected)
    assert_array_equal(box_filter(A, 3, out=view), expected)
    masked = np.ma.zeros((2, 3))
    block_reduce(np.ma.masked_less(A, 8), 2, out=masked)
    assert masked.tolist() == [[None, 8.5, 10.5], [15.5, 17.5, 19.5]]


@pytest.mark.parametrize(
    ("function", "keywords", "cause"),
    [
        (block_reduce, {"size": 0}, "size"),
        (block_reduce, {"size": 2.0}, "size"),
        (block_reduce, {"size": (2, 2, 2)}, "size"),
        (block_reduce, {"axes": (0, 0)}, "axes"),
        (block_reduce, {"edge": "pad"}, "edge"),
        (block_reduce, {"reduction": np.mean}, "reduction"),
        (block_reduce, {"a": A * 1j}, "of a"),
        (block_reduce, {"a": [[1], [1, 2]]}, "a cannot"),
        (block_reduce, {"a": [1, None]}, "a holds Python objects"),
        (block_reduce, {"a": [np.ma.masked_less(A, 3)]}, "ma.stack"),
        (block_reduce, {"a": xr.Dataset({"height": xr.DataArray(A)})}, "Dataset"),
        (block_reduce, {"a": xr.DataArray(A), "where": xr.DataArray(A > 1).T}, "broadcast_like"),
        (box_filter, {"reduction": "median"}, "not offered"),
        (box_filter, {"mode": "edge"}, "mode"),
        (box_filter, {"cval": "0"}, "cval"),
        (box_filter, {"size": 10**9}, "size"),
        (box_filter, {"where": A}, "where"),
        (box_filter, {"where": [True] * 5}, "where"),
        (box_filter, {"where": A > 3}, "nodata"),
        (box_filter, {"nodata": [1]}, "nodata"),
        (box_filter, {"a": np.ma.masked_less(A, 3)}, "out"),
        (box_filter, {"a": A.T}, "out"),
        (box_filter, {"a": da.from_array(A)}, "out"),
        (box_filter, {"dtype": float}, "out"),
        (rolling, {"axis": 2}, "axis"),
        (rolling, {"center": "yes"}, "center"),
        (rolling, {"min_count": 3}, "min_count"),
        (rolling, {"nan": "omit"}, "nan"),
        (rolling, {"ddof": 1}, "ddof"),
        (rolling, {"reduction": "mode"}, "not offered"),
    ],
)
def test_refusals(function, keywords, cause):
    out = np.zeros_like(A)
    with pytest.raises((TypeError, ValueError), match=cause):
        function(**{"a": A, "size": 2, "out": out, **keywords})
    assert not out.any()


@pytest.mark.parametrize(
    "name", [name for name in libpool.__all__ if callable(getattr(libpool, name))]
)
def test_help_explains_each_argument_and_has_an_example(name):
    function = getattr(libpool, name)
    for parameter in inspect.signature(function).parameters.values():
        assert parameter.kind.name.startswith("VAR") or f"{parameter.name}:" in function.__doc__
    test = doctest.DocTestParser().get_doctest(
        function.__doc__, {"np": np, "libpool": libpool}, name, None, 0
    )
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed
