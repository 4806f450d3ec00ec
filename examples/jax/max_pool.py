"""Max pooling for JAX through jax.ffi, with its gradient. Build the handlers, then run this:

    headers=$(python -c 'import jax; print(jax.ffi.include_dir())')
    c++ -std=c++20 -O2 -shared -fPIC -isystem "$headers" \\
        max_pool_ffi.cpp $(pkg-config --cflags --libs pool-native) -o max_pool_ffi.so
    python max_pool.py ./max_pool_ffi.so

It checks a small network's gradients against JAX's own pooling, and times both.
"""

import ctypes
import sys
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

Array = Any


def register(path: str) -> None:
    library = ctypes.CDLL(path)
    for name in ("max_pool_infer", "max_pool_forward", "max_pool_backward"):
        jax.ffi.register_ffi_target(name, jax.ffi.pycapsule(getattr(library, name)), platform="cpu")


def _call(name: str, results: Any, size: int, stride: int, *arrays: Array) -> Any:
    function = jax.ffi.ffi_call(name, results, vmap_method="sequential")
    return function(*arrays, size=np.int64(size), stride=np.int64(stride))


def _pooled(images: Array, size: int, stride: int) -> Any:
    batch, *sides, channels = images.shape
    shape = (batch, *((side - size) // stride + 1 for side in sides), channels)
    return jax.ShapeDtypeStruct(shape, jnp.float32)


def _infer(images: Array, size: int, stride: int) -> Array:
    """Pool float32 images of shape (N, H, W, C), without padding."""
    return _call("max_pool_infer", _pooled(images, size, stride), size, stride, images)


def _forward(images: Array, size: int, stride: int) -> tuple[Array, tuple[Array, Array]]:
    pooled = _pooled(images, size, stride)
    results = (pooled, jax.ShapeDtypeStruct((*pooled.shape, 2), jnp.uint32))
    maxima, indices = _call("max_pool_forward", results, size, stride, images)
    return maxima, (indices, images[:0])  # an empty batch remembers the size


def _backward(size: int, stride: int, kept: tuple[Array, Array], gradient: Array) -> tuple[Array]:
    indices, empty = kept
    result = jax.ShapeDtypeStruct((len(gradient), *empty.shape[1:]), jnp.float32)
    return (_call("max_pool_backward", result, size, stride, gradient, indices),)


max_pool = jax.custom_vjp(_infer, nondiff_argnums=(1, 2))
max_pool.defvjp(_forward, _backward)


def own_max_pool(images: Array, size: int, stride: int) -> Array:
    window, steps = (1, size, size, 1), (1, stride, stride, 1)
    return jax.lax.reduce_window(images, -jnp.inf, jax.lax.max, window, steps, "VALID")


def loss(pool: Callable[..., Array], filters: list[Array], images: Array) -> Array:
    for weights in filters:
        layouts = ("NHWC", "HWIO", "NHWC")
        images = jax.lax.conv_general_dilated(images, weights, (1, 1), "SAME", None, None, layouts)
        images = jax.nn.relu(pool(images, 3, 2))
    return jnp.mean(images**2)


def main() -> None:
    register(sys.argv[1])
    random = np.random.default_rng(0)
    images = jnp.asarray(random.standard_normal((16, 64, 48, 3), np.float32))
    shapes = ((3, 3, 3, 32), (3, 3, 32, 32))
    filters = [jnp.asarray(random.standard_normal(shape, np.float32) / 8) for shape in shapes]
    np.testing.assert_array_equal(max_pool(images, 3, 2), own_max_pool(images, 3, 2))
    steps = [jax.jit(jax.grad(partial(loss, pool))) for pool in (max_pool, own_max_pool)]
    for ours, theirs in zip(*(step(filters, images) for step in steps), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-3, atol=1e-5)
    runs = [partial(lambda step: jax.block_until_ready(step(filters, images)), s) for s in steps]
    ours, theirs = (min(timeit.repeat(run, number=1, repeat=10)) for run in runs)
    print(f"A training step is {theirs / ours:.2f} times as fast with libpool")


if __name__ == "__main__":
    main()
