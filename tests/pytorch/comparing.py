"""Runs a function with and without the switch, and compares all that a user could see."""

import torch
from torch.utils._pytree import tree_leaves

import libpool.torch

TOLERANCES = {torch.float64: 1e-12, torch.float32: 1e-5, torch.float16: 2e-2, torch.bfloat16: 1e-1}


def outcome(function):
    try:
        return tree_leaves(function())
    except Exception as error:
        return type(error), str(error).partition("\n")[0]  # the rest may list who has kernels


def assert_invisible(function, exact=False, context=""):
    """Returns whether PyTorch took the call."""
    libpool.torch._uninstall()
    expected = outcome(function)
    with libpool.torch.enabled():
        actual = outcome(function)
    _assert_same(outcome(function), expected, True, f"{context} after switching off")
    return _assert_same(actual, expected, exact, context)


def _assert_same(actual, expected, exact, context):
    assert type(actual) is type(expected), (context, actual, expected)
    if isinstance(expected, tuple):
        assert actual == expected, context
        return False
    for ours, theirs in zip(actual, expected, strict=True):
        tolerance = 0 if exact else TOLERANCES.get(theirs.dtype, 0)
        torch.testing.assert_close(
            ours,
            theirs,
            rtol=tolerance,
            atol=tolerance,
            equal_nan=True,
            check_stride=True,
            msg=lambda text: f"{context}: {text}",
        )
        assert ours.requires_grad == theirs.requires_grad, context
    return True
