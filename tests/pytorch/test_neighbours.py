"""The Python functions beside current releases of PyTorch, JAX and LiteRT."""

import random

import flatbuffers
import jax.numpy as jnp
import numpy as np
import pytest
import torch
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from torch.testing._internal.two_tensor import TwoTensor

import libpool


def test_autograd_notices_a_tensor_that_was_written():
    weights, out = torch.ones(1, 1, 2, requires_grad=True), torch.ones(1, 1, 2)
    product = (weights * out).sum()
    libpool.max_pool(torch.arange(4.0).view(1, 1, 4), [2], out=out)
    assert out.tolist() == [[[1, 3]]]
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        product.backward()


@pytest.mark.parametrize(
    "dtype", [torch.bool, torch.bfloat16, torch.float8_e5m2, torch.float8_e4m3fn, torch.uint16]
)
def test_dtypes_through_dlpack(dtype):
    out = torch.zeros(2, dtype=dtype)
    libpool.max_pool(torch.tensor([0, 1, 0, 0]).to(dtype), 2, axes=0, out=out)
    assert out.float().tolist() == [1, 0]


def test_tensors_without_memory_are_refused():
    freed = torch.ones(9)
    views = [TwoTensor(torch.ones(9), torch.ones(9)), torch._efficientzerotensor(9)]
    views = [*(each[1:] for each in views), *(each[:8] for each in views), freed[1:]]
    freed.untyped_storage().resize_(0)
    for view in views:
        with pytest.raises(TypeError, match=r"^input"):
            libpool.max_pool(view, 2, axes=0)
        with pytest.raises(TypeError, match=r"^out"):
            libpool.max_pool(np.ones(16, "f4"), 2, axes=0, out=view)
    assert libpool.max_pool(torch.nn.Parameter(torch.arange(3.0), False)[1:], 2, axes=0) == 2


def test_jax_arrays_are_read_and_never_written():
    out = jnp.zeros(2)
    assert libpool.max_pool(jnp.arange(4.0), 2, axes=0).tolist() == [1, 3]
    with pytest.raises(ValueError, match="read-only"):
        libpool.max_pool(jnp.arange(4.0), 2, axes=0, out=out)
    assert not out.any()


@pytest.mark.parametrize("power", [2, 3, float("inf"), -float("inf")])
@pytest.mark.parametrize("ceil_mode", [False, True])
def test_lp_gradients_are_pytorchs(power, ceil_mode):
    torch.manual_seed(0)
    x = (torch.rand(2, 3, 8, 10, dtype=torch.float64) + 0.1).requires_grad_()
    y = torch.nn.functional.lp_pool2d(x, power, 3, 2, ceil_mode)
    weights = torch.randn_like(y)
    np.testing.assert_allclose(libpool.lp_pool2d(x.detach(), power, 3, 2, ceil_mode), y.detach())
    ours = libpool.lp_pool_backward(weights, x.detach(), power, 3, 2, ceil_mode)
    np.testing.assert_allclose(ours, torch.autograd.grad(y, x, weights)[0], atol=1e-12)


def filled(kind, **fields):
    value = kind()
    vars(value).update(fields)
    return value


def run_litert(x, reduction, kernel, stride, is_same, quantization):
    code = {"mean": "AVERAGE_POOL_2D", "max": "MAX_POOL_2D", "rms": "L2_POOL_2D"}[reduction]
    code = getattr(schema.BuiltinOperator, code)
    scales = quantization and filled(
        schema.QuantizationParametersT, scale=quantization[:1], zeroPoint=quantization[1:]
    )
    tensor_type = getattr(schema.TensorType, x.dtype.name.upper())
    tensor = filled(schema.TensorT, shape=x.shape, type=tensor_type, quantization=scales)
    options = filled(
        schema.Pool2DOptionsT,
        padding=schema.Padding.SAME if is_same else schema.Padding.VALID,
        **dict(
            zip(("filterHeight", "filterWidth", "strideH", "strideW"), kernel + stride, strict=True)
        ),
    )
    ends = {"inputs": [0], "outputs": [1]}
    operator = filled(
        schema.OperatorT,
        builtinOptions=options,
        builtinOptionsType=schema.BuiltinOptions.Pool2DOptions,
        **ends,
    )
    model = filled(
        schema.ModelT,
        version=3,
        operatorCodes=[filled(schema.OperatorCodeT, builtinCode=code, deprecatedBuiltinCode=code)],
        subgraphs=[
            filled(schema.SubGraphT, tensors=[tensor, tensor], operators=[operator], **ends)
        ],
        buffers=[schema.BufferT()],
    )
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    interpreter = Interpreter(
        model_content=bytes(builder.Output()),
        experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    )
    interpreter.allocate_tensors()
    interpreter.set_tensor(0, x)
    interpreter.invoke()
    return interpreter.get_tensor(1)


@pytest.mark.parametrize("dtype", [np.float32, np.int8, np.uint8, np.int16])
def test_the_tensorflow_convention_is_literts(dtype):
    for seed in range(150):
        draw = random.Random(seed)
        kernel, stride = ([draw.randint(1, most) for _ in range(2)] for most in (6, 4))
        is_same = draw.random() < 0.5
        sides = [draw.randint(1 if is_same else size, 14) for size in kernel]
        shape = (draw.randint(1, 2), *sides, draw.randint(1, 40))
        x = np.random.default_rng(seed).integers(-(2**15), 2**15, shape).astype(dtype)
        is_float = dtype == np.float32
        zero_point = 0 if dtype == np.int16 else draw.randint(0, 255) - 128 * (dtype == np.int8)
        quantization = None if is_float else (draw.choice((0.5, 0.037)), zero_point)
        reduction = draw.choice(("mean", "mean", "max", "rms" if is_float else "mean"))
        ours = libpool.pool(
            x,
            reduction,
            axes=(1, 2),
            kernel_size=kernel,
            stride=stride,
            padding="same_upper" if is_same else 0,
            convention="tensorflow",
            quantization=quantization,
        )
        theirs = run_litert(x, reduction, kernel, stride, is_same, quantization)
        np.testing.assert_allclose(ours, theirs, rtol=1e-5 * is_float, err_msg=f"seed {seed}")
