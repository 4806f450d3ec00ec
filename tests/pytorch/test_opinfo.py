"""PyTorch's own samples and error inputs, read from the installed package."""

import itertools

import pytest
import torch
from torch.testing._internal.common_methods_invocations import op_db

import libpool.torch
from comparing import TOLERANCES, assert_invisible

OPERATORS = [op for op in op_db if "pool" in op.name and "fractional" not in op.name]
MOST_SAMPLES = 150  # max pooling has thousands, which differ little


def name_of(op):
    return f"{op.name}.{op.variant_test_name}"


def run(op, sample):
    return op(sample.input, *sample.args, **sample.kwargs)


def run_with_gradient(op, sample):
    result = run(op, sample)
    values = result[0] if isinstance(result, tuple) else result
    weights = torch.linspace(0.5, 1, values.numel(), dtype=values.dtype).view(values.shape)
    return result, torch.autograd.grad(values, sample.input, weights)


def test_every_family_has_samples():
    names = " ".join(op.name for op in OPERATORS)
    families = ("max_pool", "avg_pool", "adaptive_max_pool", "adaptive_avg_pool", "max_unpool")
    for family, rank in itertools.product(families, "123"):
        assert f".{family}{rank}d" in names


@pytest.mark.parametrize("dtype", [*TOLERANCES, torch.int64], ids=str)
@pytest.mark.parametrize("op", OPERATORS, ids=name_of)
def test_samples(op, dtype, taken):
    if not op.supports_dtype(dtype, "cpu"):
        dtype = torch.float32
    samples = list(op.sample_inputs("cpu", dtype, requires_grad=dtype.is_floating_point))
    for sample in samples[:: len(samples) // MOST_SAMPLES + 1]:
        with torch.no_grad():
            exact = "max" in op.name and "backward" not in op.name
            assert_invisible(lambda sample=sample: run(op, sample), exact, sample.summary())
        if dtype.is_floating_point:
            assert_invisible(lambda s=sample: run_with_gradient(op, s), False, sample.summary())
    assert bool(taken()) == dtype.is_floating_point


@pytest.mark.parametrize("op", [op for op in OPERATORS if op.error_inputs_func], ids=name_of)
def test_error_inputs(op):
    errors = list(op.error_inputs("cpu"))
    assert errors
    for error in errors:
        assert not assert_invisible(lambda error=error: run(op, error.sample_input))
        with libpool.torch.enabled(), pytest.raises(error.error_type, match=error.error_regex):
            run(op, error.sample_input)
