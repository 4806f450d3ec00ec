"""Any chunking gives what the whole array does."""

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from libpool import block_reduce, box_filter, rolling


def random_call(random, shape):
    sizes = tuple(random.integers(1, random.choice([4, side + 4])) for side in shape)
    reductions = ["min", "sum", "mean", "count", "std"]
    function = random.choice([block_reduce, box_filter, rolling])
    if function is block_reduce:
        reductions += ["mode", "median"]
        own = {"size": sizes, "edge": random.choice(["partial", "trim"])}
    elif function is box_filter:
        own = {
            "size": sizes,
            "mode": random.choice(["reflect", "mirror", "nearest", "wrap", "constant"]),
            "cval": 2,
        }
    else:
        own = {"size": sizes[0], "axis": 0, "center": random.random() < 0.5, "min_count": 1}
    return function, {"reduction": random.choice(reductions), **own}


@pytest.mark.parametrize("seed", range(150))
def test_any_chunking(seed):
    random = np.random.default_rng(seed)
    shape = tuple(random.integers(1, 13, random.integers(1, 4)))
    a = random.integers(0, 5, shape).astype(random.choice(["u2", "f8"]))
    function, keywords = random_call(random, shape)
    if seed % 3 == 1:
        a = np.ma.masked_equal(a, 0)
    chunks = tuple(random.integers(1 + side // 5, side + 1) for side in shape)
    where = random.random(shape[-1:]) < 0.7 if seed % 3 == 2 else None
    keywords["nodata"] = None if where is None else 4
    expected = function(a, where=where, **keywords)
    if where is not None and seed % 2:
        where = da.from_array(where, 2)
    lazy = function(da.from_array(a, chunks, asarray=False), where=where, **keywords)
    assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
    actual = lazy.compute(scheduler="synchronous")
    assert_array_equal(np.ma.getmaskarray(actual), np.ma.getmaskarray(expected))
    assert_allclose(np.ma.filled(actual, 0), np.ma.filled(expected, 0), 1e-14)


def test_it_is_lazy_but_refuses_at_once():
    def fail(_):
        raise AssertionError("a chunk was computed")

    a = da.ones((100_001, 100_000), dtype="u1", chunks=10_000).map_blocks(fail, meta=np.uint8([[]]))
    assert block_reduce(a, 2).shape == (50_001, 50_000)
    with pytest.raises(ValueError, match="nodata"):
        block_reduce(a, 2, "max", min_count=3)
    with pytest.raises(ValueError, match="where"):
        box_filter(a, 3, where=[True, False])
