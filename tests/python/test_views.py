"""Which views reach the library as they are, and what happens where memory is shared."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

import libpool
from libpool import _run
from problems import (
    any_layout,
    assert_close,
    assert_same,
    between,
    channels_last,
    pick,
    random_shape,
    random_values,
    random_window,
    seeds,
)

X = random_values(np.random.default_rng(0), (2, 3, 6, 8), "f4")
Y, INDICES = libpool.max_pool(X, 2, return_indices=True)
LAYOUTS = (np.ascontiguousarray, channels_last)
MARGINS = {
    "slice": ((0, 0), (2, 1), (0, 0), (0, 0)),
    "pitch": ((0, 0), (0, 0), (0, 0), (0, 5)),
    "crop": ((1, 0), (0, 0), (1, 2), (3, 1)),
}


def embedded(array, margins, layout):
    """Return the array as a view of a parent that holds 99 elsewhere, and the parent."""
    parent = layout(np.pad(array, margins, constant_values=99))
    cuts = zip(array.shape, margins, strict=True)
    return parent[tuple(slice(before, before + size) for size, (before, _) in cuts)], parent


@pytest.fixture
def addresses(monkeypatch):
    """The input, output and indices of each execution."""
    seen, run = [], _run.library.pool_plan_run

    def record(handle, execution):
        seen.append((execution.input_data, execution.output_data, execution.indices))
        return run(handle, execution)

    monkeypatch.setattr(_run.library, "pool_plan_run", record)
    return seen


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("margins", MARGINS.values(), ids=MARGINS)
def test_views_with_gaps_are_used_in_place(layout, margins, addresses):
    x, y, indices = (embedded(array, margins, layout)[0] for array in (X, Y, INDICES))
    assert libpool.max_pool(x, 2).strides == layout(Y).strides
    out, parent = embedded(np.zeros_like(Y), margins, layout)
    assert libpool.max_pool(x, 2, out=out) is out
    assert addresses[-1] == (x.ctypes.data, out.ctypes.data, None)
    assert_same(parent, np.pad(Y, margins, constant_values=99))

    out, parent = embedded(np.ones_like(X), margins, layout)
    expected = np.pad(np.where(np.isin(X, Y), X, np.float32(0)), margins, constant_values=99)
    libpool.max_unpool(y, indices, 2, out=out)
    assert addresses[-1] == (y.ctypes.data, out.ctypes.data, indices.ctypes.data)
    assert_same(parent, expected)


@pytest.mark.parametrize(
    "view",
    [
        X[..., ::2],
        X[:, :, ::-1],
        channels_last(X)[:, ::2],
        X.transpose(0, 1, 3, 2),
        as_strided(np.zeros(999, "f4"), (1, 2, 4, 4), (0, 402, 32, 4)),
    ],
)
def test_views_that_the_kernels_cannot_take_are_copied(view, addresses):
    assert_same(libpool.max_pool(view, 2), libpool.max_pool(view.copy(), 2))
    assert addresses[0][0] != view.ctypes.data


def test_the_strides_of_single_elements_do_not_matter(addresses):
    column = X.reshape(2, 3, 48)[:1, :, :40, None][::-1, :, :, ::-1]
    assert_same(libpool.max_pool(column, (2, 1)), libpool.max_pool(column.copy(), (2, 1)))
    assert addresses[0][0] == column.ctypes.data


def random_view(rng, array):
    margins = [(pick(rng, 0, 0, 1), pick(rng, 0, 0, 3)) for _ in array.shape]
    axis, step = between(rng, 0, array.ndim - 1), pick(rng, 1, 1, 2)
    stretched = np.repeat(array, step, axis)
    view, _ = embedded(stretched, margins, lambda parent: any_layout(rng, parent))
    return view[(slice(None),) * axis + (slice(None, None, step),)]


def test_random_views_give_what_dense_arrays_give():
    for rng in seeds(150):
        x = random_values(rng, random_shape(rng), pick(rng, "f4", "f8", "f2"))
        kernel, stride, dilation = random_window(rng, x.shape[2:])
        window = (kernel, stride, 0, dilation)
        y, indices = libpool.max_pool(x, *window, return_indices=True)
        out = random_view(rng, np.zeros_like(y))
        _, view_indices = libpool.max_pool(random_view(rng, x), *window, False, True, out=out)
        assert_same(out, y, window)
        assert_same(view_indices, indices, window)
        assert view_indices.flags.c_contiguous or np.moveaxis(view_indices, 1, -1).flags.forc

        out = random_view(rng, np.zeros_like(y))
        libpool.avg_pool(random_view(rng, x), kernel, stride, dilation=dilation, out=out)
        assert_close(out, libpool.avg_pool(x, kernel, stride, dilation=dilation), window)

        out = random_view(rng, np.ones_like(x))
        views = (random_view(rng, y), random_view(rng, indices))
        libpool.max_pool_backward(*views, x.shape, *window, out=out)
        assert_close(out, libpool.max_pool_backward(y, indices, x.shape, *window), window)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_slices_of_one_concatenation_are_pooled_in_place(layout, addresses):
    both = layout(np.concatenate([X, np.zeros_like(X)], axis=1))
    libpool.max_pool(both[:, :3], 3, 1, 1, out=both[:, 3:])
    assert addresses == [(both.ctypes.data, both[:, 3:].ctypes.data, None)]
    assert_same(both[:, 3:], libpool.max_pool(X, 3, 1, 1))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_view_may_overlap_out(layout):
    x = layout(X.copy())
    assert_same(libpool.max_pool(x, 2, out=x[:, :, 3:, 4:]), Y)

    # A dense `out` in another layout, over the start of a view's parent.
    view, parent = embedded(X, MARGINS["pitch"], layout)
    out = parent.ravel("K")[: Y.size].reshape(Y.shape)
    _, indices = libpool.max_pool(view, 2, return_indices=True, out=out)
    assert_same(out, Y)
    assert_same(indices, INDICES)


@pytest.mark.parametrize("strides", [(144, 48, 0, 4), (144, 48, 12, 4), (144, 48, 16, 2)])
def test_an_out_that_overlaps_itself_is_refused(strides):
    memory = np.zeros(Y.size, "f4")
    with pytest.raises(ValueError, match="out make its elements overlap"):
        libpool.max_pool(X, 2, out=as_strided(memory, Y.shape, strides))
    assert not memory.any()


def test_an_out_may_interleave_its_axes():
    out = as_strided(np.zeros(999, "f4"), Y.shape, (400, 32, 48, 4))
    assert_same(libpool.max_pool(X, 2, out=out), Y)
