"""Layouts, `out`, errors, threads and the plan cache."""

import concurrent.futures
import ctypes
import importlib.metadata
import multiprocessing
import sys
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import libpool
from libpool import _plans, _run
from problems import assert_same, channels_last, random_values

X = random_values(np.random.default_rng(0), (2, 3, 6, 8), "f4")
Y = X.reshape(2, 3, 3, 2, 4, 2).max(axis=(3, 5))
INDICES = np.zeros(Y.shape, "i8")
LARGE = random_values(np.random.default_rng(1), (2, 16, 128, 128), "f4")
DESCRIPTOR = libpool.armnn.Pooling2dDescriptor()
LAYOUTS = (np.ascontiguousarray, channels_last)


def spread(array):
    return np.repeat(array, 2, axis=-1)[..., ::2]


def misaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.fixture(autouse=True)
def default_thread_count():
    yield
    libpool.set_num_threads(0)


def test_the_package_is_installed_whole():
    assert libpool.__version__ == importlib.metadata.version("libpool")
    assert Path(libpool.__file__).with_name("py.typed").exists()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_dense_arrays_keep_their_layout_and_are_not_copied(layout):
    x = layout(LARGE)
    y, indices = libpool.max_pool(x, 2, return_indices=True)
    assert (y.strides, indices.strides) == (layout(y).strides, layout(indices).strides)
    assert libpool.max_unpool(y, indices, 2).strides == x.strides
    assert libpool.avg_pool_backward(y, x.shape, 2).strides == x.strides
    assert y.ctypes.data % 64 == 0
    tracemalloc.start()
    assert libpool.max_pool(x, 2, out=y) is y
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < y.nbytes / 8


@pytest.mark.parametrize(
    "view",
    [
        spread,
        misaligned,
        np.asfortranarray,
        lambda x: x[..., ::-1].copy()[..., ::-1],
        lambda x: x.astype(">f4"),
        lambda x: channels_last(np.tile(x, (1, 2, 1, 1)))[:, :3],
    ],
)
def test_any_view_works(view):
    assert_same(libpool.max_pool(view(X), 2), Y)


def test_broadcast_and_empty_arrays_work():
    assert_same(libpool.max_pool(np.broadcast_to(X[:1], X.shape), 2), Y[[0, 0]])
    assert_same(libpool.max_pool(X[:0], 2), Y[:0])
    assert_same(libpool.adaptive_avg_pool(X, (0, 4)), Y[:, :, :0])
    assert_same(libpool.max_unpool(Y[:0], INDICES[:0], 2), X[:0])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("out_layout", [*LAYOUTS, spread, np.asfortranarray])
def test_out_may_have_any_layout(layout, out_layout):
    out = out_layout(np.zeros_like(Y))
    y, indices = libpool.max_pool(layout(X), 2, return_indices=True, out=out)
    assert y is out
    assert_same(out, Y)
    assert_same(indices, libpool.max_pool(X, 2, return_indices=True)[1])
    unpooled = libpool.max_unpool(layout(Y), indices, 2, out=out_layout(np.ones_like(X)))
    assert_same(unpooled, np.where(np.isin(X, Y), X, np.float32(0)))


@pytest.mark.parametrize(
    "size", [(2, 2), [2, 2], (2,), np.int64(2), np.array([2, 2]), (np.int8(2), 2)]
)
def test_sizes_in_any_form(size):
    assert_same(libpool.max_pool(X, size, []), Y)


def test_a_huge_kernel_or_padding_is_taken():
    y = libpool.max_pool(X, 2**40, padding=2**39)
    assert_same(y, X.max(axis=(2, 3), keepdims=True))


def max_pool(**arguments):
    return libpool.max_pool(**{"input": X, "kernel_size": 2} | arguments)


def mean(**options):
    return libpool.pool(X.astype("u1"), "mean", **options)


BAD_CALLS = [
    (TypeError, "input", lambda: max_pool(input=[[[1.0, 2.0]]])),
    (TypeError, "input", lambda: max_pool(input=X.astype(complex))),
    (TypeError, "input", lambda: max_pool(input=X.astype(object))),
    (TypeError, "input is a masked", lambda: max_pool(input=np.ma.masked_less(X, 0))),
    (ValueError, "nan does not apply", lambda: libpool.pool(X, "rms", nan="skip")),
    (TypeError, "input_shape", lambda: libpool.armnn.infer_output_shape(5, DESCRIPTOR)),
    (ValueError, "input", lambda: max_pool(input=X[0, 0])),
    (ValueError, "input", lambda: max_pool(input=X[None, None])),
    (ValueError, "kernel_size", lambda: max_pool(kernel_size=0)),
    (ValueError, "kernel_size", lambda: max_pool(kernel_size=7)),
    (ValueError, "kernel_size", lambda: max_pool(kernel_size=2**64 + 2)),
    (ValueError, "kernel_size", lambda: max_pool(kernel_size=(2, 2, 2))),
    (TypeError, "^kernel_size", lambda: max_pool(kernel_size=None)),
    (TypeError, "kernel_size", lambda: max_pool(kernel_size="2")),
    (TypeError, "kernel_size", lambda: (max_pool(), max_pool(kernel_size=2.0))),
    (
        TypeError,
        "kernel_size",
        lambda: (max_pool(kernel_size=(2, 2)), max_pool(kernel_size=(2.0, 2))),
    ),
    (ValueError, "stride", lambda: max_pool(stride=0)),
    (TypeError, "stride", lambda: max_pool(stride={})),
    (ValueError, "padding", lambda: max_pool(padding=-1)),
    (ValueError, "padding", lambda: max_pool(padding="full")),
    (ValueError, "padding", lambda: max_pool(padding=[(1, 1, 1), 0])),
    (ValueError, "dilation", lambda: max_pool(dilation=0)),
    (TypeError, "ceil_mode", lambda: max_pool(ceil_mode="no")),
    (TypeError, "return_indices", lambda: max_pool(return_indices="no")),
    (TypeError, "out", lambda: max_pool(out=[])),
    (TypeError, "out", lambda: max_pool(out=Y.astype("f8"))),
    (ValueError, "out", lambda: max_pool(out=X.copy())),
    (ValueError, "out", lambda: max_pool(out=misaligned(Y))),
    (ValueError, "overlaps", lambda: max_pool(kernel_size=1, out=X)),
    (ValueError, "divisor_override", lambda: libpool.avg_pool(X, 2, divisor_override=0)),
    (ValueError, "norm_type", lambda: libpool.lp_pool(X, 0, 2)),
    (ValueError, "norm_type", lambda: libpool.lp_pool(X, np.nan, 2)),
    (TypeError, "norm_type", lambda: libpool.lp_pool(X, None, 2)),
    (ValueError, "output_size", lambda: libpool.adaptive_avg_pool(X, -1)),
    (TypeError, "output_size", lambda: libpool.adaptive_avg_pool(X, None)),
    (ValueError, "indices", lambda: libpool.max_unpool(Y, INDICES + 48, 2)),
    (ValueError, "indices", lambda: libpool.max_unpool(Y, INDICES - 1, 2)),
    (ValueError, "indices", lambda: libpool.max_unpool(Y, INDICES[:1], 2)),
    (TypeError, "indices", lambda: libpool.max_unpool(Y, Y, 2)),
    (
        ValueError,
        "output_size",
        lambda: libpool.max_unpool(Y, INDICES, 2, output_size=(1, 3, 6, 8)),
    ),
    (ValueError, "input's shape", lambda: libpool.avg_pool_backward(Y, (2, 3, 6, 10), 2)),
    (TypeError, "input_shape", lambda: libpool.avg_pool_backward(Y, None, 2)),
    (TypeError, "grad_output", lambda: libpool.avg_pool_backward(INDICES.astype("i4"), X.shape, 2)),
    (ValueError, "indices", lambda: libpool.pool_backward(Y, X.shape, "max", kernel_size=2)),
    (ValueError, "reduction", lambda: libpool.pool(X, "median")),
    (TypeError, "reduction", lambda: libpool.pool(X, [])),
    (TypeError, "kernel", lambda: mean(kernel=2)),
    (TypeError, "stride", lambda: mean(stride=2)),
    (ValueError, "output_size", lambda: mean(kernel_size=2, output_size=2)),
    (ValueError, "norm_type", lambda: mean(norm_type=2)),
    (ValueError, "convention", lambda: mean(convention="caffe")),
    (TypeError, "dtype", lambda: mean(dtype="nonsense")),
    (TypeError, "dtype", lambda: mean(dtype=np.complex64)),
    (TypeError, "quantization", lambda: mean(quantization=0.5)),
    (ValueError, "quantization", lambda: mean(quantization=(1e-60, 0))),
    (ValueError, "output_quantization", lambda: mean(dtype="f4", output_quantization=(2, 0))),
    (TypeError, "kernel_name", lambda: libpool.kernel_name(np.max, X)),
    (ValueError, "out", lambda: libpool.kernel_name(libpool.max_pool, X, 2, out=X.copy())),
    (ValueError, "count", lambda: libpool.set_num_threads(-1)),
]


@pytest.mark.parametrize(("error", "name", "call"), BAD_CALLS)
def test_bad_arguments_are_named(error, name, call):
    with pytest.raises(error, match=name):
        call()


def test_a_repeated_call_finds_its_plan():
    libpool.avg_pool(X, [3, 2])
    misses = _plans._cached_plan.cache_info().misses
    libpool.avg_pool(X.copy(), (3, 2))
    assert _plans._cached_plan.cache_info().misses == misses


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (libpool.pool, (X, "min")),
        (libpool.pool_with_indices, (X, "min")),
        (libpool.pool_backward, (Y[..., :1, :1], X.shape, "sum")),
        (libpool.max_pool, (X, 2, 2, 0, 1, False, True)),
        (libpool.avg_pool, (X, 2)),
        (libpool.lp_pool, (X, 2, 4, 4, True)),
        (libpool.adaptive_max_pool, (X, 5, True)),
        (libpool.adaptive_avg_pool, (X, 5)),
        (libpool.max_unpool, (Y, INDICES, 2)),
        (libpool.max_pool_backward, (Y, INDICES, X.shape, 2)),
        (libpool.avg_pool_backward, (Y, X.shape, 2)),
        (libpool.adaptive_max_pool_backward, (Y, INDICES, X.shape)),
        (libpool.adaptive_avg_pool_backward, (Y, X.shape)),
    ],
)
def test_kernel_name_describes_the_plan_that_runs(function, arguments, monkeypatch):
    executed = []
    monkeypatch.setattr(_run.library, "pool_plan_run", lambda handle, *_: executed.append(handle))
    name = libpool.kernel_name(function, *arguments)
    assert not executed
    function(*arguments)
    expected = ctypes.c_char_p()
    _run.library.pool_plan_kernel_name(executed[0], expected)
    assert name == expected.value.decode()


def test_kernel_name_takes_the_arguments_of_pool_alone():
    out = np.ones_like(Y)
    name = libpool.kernel_name(libpool.max_pool, X, 2, out=out)
    assert name.startswith("libpool:") and (out == 1).all()
    assert libpool.kernel_name(X, "max", kernel_size=2) == name
    assert libpool.kernel_name(input=X, reduction="max", kernel_size=2) == name


def test_any_thread_count_gives_the_same_bits():
    results = []
    for count in (1, 2, 3, 7):
        libpool.set_num_threads(count)
        assert libpool.get_num_threads() == count
        results.append(libpool.avg_pool(LARGE, 3, 2, 1).tobytes())
    assert len(set(results)) == 1


def test_threads_share_plans_while_the_cache_evicts_them():
    def padded_sum(padding):
        return libpool.pool(X, "sum", kernel_size=10**4, padding=5000 + padding // 2).tobytes()

    with concurrent.futures.ThreadPoolExecutor(4) as executor:
        results = set(executor.map(padded_sum, range(2400)))
    assert len(results) == 1


def test_the_gil_is_released():
    """With switching as good as off, the main thread can only run when the worker lets it."""
    out, done = libpool.avg_pool(LARGE, 3), threading.Event()
    calls = []

    def work():
        while not done.is_set() and len(calls) < 2000:
            calls.append(libpool.avg_pool(LARGE, 3, out=out))

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker = threading.Thread(target=work)
        worker.start()
        done.set()
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert len(calls) < 2000


def test_a_forked_child_pools_after_its_parent_used_threads():
    libpool.set_num_threads(2)
    expected = libpool.max_pool(LARGE, 3)
    with multiprocessing.get_context("fork").Pool(1) as children:
        assert_same(children.apply_async(libpool.max_pool, (LARGE, 3)).get(timeout=60), expected)
