"""The layers share their arguments, so those are explained once, here, for each one's help()."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

_ARGUMENTS = {
    "input": "the array that is pooled, or was: NumPy's, or a CPU tensor that speaks DLPack.",
    "grad_output": "the gradient of the pooled array.",
    "input_shape": "the shape of the array that was pooled.",
    "indices": "those that the pooling returned.",
    "reduction": '"max", "min", "sum", "mean", "rms" or "lp".',
    "kernel_size": "of a window; one number, or one for each pooled axis.",
    "stride": "from one window to the next; `kernel_size` by default.",
    "padding": 'on both sides; or a (before, after) pair for each axis, "valid" or "same".',
    "dilation": "from one tap of a window to the next.",
    "ceil_mode": "keeps a last window that overhangs the padding.",
    "count_include_pad": 'padding counts as zeros; by default, unless it is "same".',
    "divisor_override": "replaces the count that a sum is divided by.",
    "norm_type": "the power, p.",
    "output_size": "of the result, along the pooled axes.",
    "return_indices": "also returns each winner's row-major number within the pooled axes.",
    "index_kind": '"plane", "tensor" or "tensor_column_major": what the indices count within.',
    "quantization": "(scale, zero point) of integers.",
    "dtype": "of the result.",
    "axes": "the one to three axes that are pooled; all but the first two by default.",
    "out": "an array to write the result to.",
    "options": "as for `pool`.",
}

# A call, and whether it makes the smaller array. x is pooled to y, with the indices i.
_EXAMPLES = {
    "max_pool": ("x, 2", True),
    "avg_pool": ("x, 3, stride=2, padding=1", True),
    "lp_pool": ("x, 2, kernel_size=2", True),
    "adaptive_max_pool": ("x, 2", True),
    "adaptive_avg_pool": ("x, 2", True),
    "max_unpool": ("y, i, 2", False),
    "max_pool_backward": ("y, i, x.shape, 2", False),
    "avg_pool_backward": ("y, x.shape, 2", False),
    "lp_pool_backward": ("y, x, 2, kernel_size=2", False),
    "adaptive_max_pool_backward": ("y, i, x.shape", False),
    "adaptive_avg_pool_backward": ("y, x.shape", False),
    "pool": ('x, "min", kernel_size=2', True),
    "pool_with_indices": ('x, "min", kernel_size=2', True),
    "pool_backward": ('y, x.shape, "sum", kernel_size=2', False),
}


def explain(name: str, function: Callable[..., Any]) -> None:
    """Adds the arguments that the docstring leaves out, and an example."""
    general, rank = (name[:-2], int(name[-2])) if name[-2].isdigit() else (name, 2)
    summary = inspect.getdoc(function)
    if general not in _EXAMPLES or summary is None or ">>>" in summary:
        return
    lines = [
        textwrap.fill(f"{each}: {_ARGUMENTS[each]}", 96, subsequent_indent="    ")
        for each in inspect.signature(function).parameters
        if f"\n{each}:" not in summary and (each, name) != ("options", "pool")
    ]
    arguments, shrinks = _EXAMPLES[general]
    example = [f">>> x = np.ones({(8, 3, *[4] * rank)}, np.float32)"]
    if not shrinks:
        example.append(f">>> y, i = libpool.max_pool{rank}d(x, 2, return_indices=True)")
    member = "[1]" if name == "pool_with_indices" else ""
    example += [
        f">>> libpool.{name}({arguments}){member}.shape",
        str((8, 3, *[2 if shrinks else 4] * rank)),
    ]
    function.__doc__ = "\n".join([summary, "", *lines, "", *example])
