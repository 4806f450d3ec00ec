"""Times libpool beside ONNX Runtime and PyTorch, from Python: f32 inference on one thread.

Prints a Markdown table. It needs the installed package and tests/python/requirements.txt.
"""

import argparse
import functools
import itertools
import math
import re
import statistics
import timeit
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper

import libpool

INPUTS = Path(__file__).resolve().parents[1] / "benchdnn-lite" / "inputs"
COLUMNS = ("ONNX Runtime, nchw", "PyTorch, nchw", "PyTorch, channels-last")
Call = Callable[[], Any]


@dataclass
class Layer:
    name: str
    algorithm: str
    channels: int
    space: list[int]
    kernel: list[int]
    stride: list[int]
    padding: list[int]
    dilation: list[int]


def parse_layer(name: str, algorithm: str, problem: str) -> Layer:
    """An axis that the problem leaves out is like the one before it."""
    fields = {key: int(value) for key, value in re.findall(r"([a-z]+)(\d+)", problem)}
    axes = "dhw" if "id" in fields else "hw" if "ih" in fields else "w"

    def each(letter: str) -> list[int]:
        return [fields.get(letter + axis, fields.get(letter + axes[0], 0)) for axis in axes]

    dilation = [gap + 1 for gap in each("d")]
    return Layer(
        name, algorithm, fields["ic"], each("i"), each("k"), each("s"), each("p"), dilation
    )


def read_layers() -> Iterator[Layer]:
    text = (INPUTS / "layers_max").read_text() + (INPUTS / "layers_avg").read_text()
    algorithm = ""
    for option, problem, name in re.findall(r'--alg=(\w+)|(\w+)_n"(.*)"', text):
        algorithm = option or algorithm
        if problem:
            yield parse_layer(name, algorithm, problem)


def functional_call(layer: Layer, module: Any, suffix: str, x: Any) -> Call:
    window = (tuple(layer.kernel), tuple(layer.stride), tuple(layer.padding))
    if layer.algorithm == "max":
        return functools.partial(
            getattr(module, f"max_pool{suffix}"), x, *window, tuple(layer.dilation)
        )
    counts_padding = layer.algorithm == "avg_p"
    return functools.partial(
        getattr(module, f"avg_pool{suffix}"), x, *window, False, counts_padding
    )


def onnxruntime_calls(layer: Layer, x: Any) -> Iterator[Call]:
    """With and without its blocked layout. Opset 17 has its fast average; 19 has not."""
    window: dict[str, Any] = {
        "kernel_shape": layer.kernel,
        "strides": layer.stride,
        "pads": layer.padding * 2,
    }
    if layer.algorithm == "max":
        node = helper.make_node("MaxPool", ["x"], ["y"], dilations=layer.dilation, **window)
    else:
        counts_padding = int(layer.algorithm == "avg_p")
        node = helper.make_node(
            "AveragePool", ["x"], ["y"], count_include_pad=counts_padding, **window
        )
    source = helper.make_tensor_value_info("x", TensorProto.FLOAT, x.shape)
    result = helper.make_tensor_value_info("y", TensorProto.FLOAT, None)
    graph = helper.make_graph([node], "pool", [source], [result])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    levels = onnxruntime.GraphOptimizationLevel
    for level in (levels.ORT_ENABLE_ALL, levels.ORT_ENABLE_BASIC):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.graph_optimization_level = 1, level
        session = onnxruntime.InferenceSession(model.SerializeToString(), options)
        yield functools.partial(session.run, ["y"], {"x": x})


def best_times(calls: list[Call], rounds: int, seconds: float) -> list[float]:
    """Rounds are interleaved, so that a slow spell of the machine hits all calls alike."""
    counts = [max(1, int(seconds / timeit.timeit(call, number=1))) for call in calls]
    times = [
        [timeit.timeit(call, number=n) / n for call, n in zip(calls, counts, strict=True)]
        for _ in range(rounds)
    ]
    return [min(column) for column in zip(*times, strict=True)]


def pytorch_calls(layer: Layer, arrays: list[Any]) -> list[Call]:
    if any(2 * pad > taps for pad, taps in zip(layer.padding, layer.kernel, strict=True)):
        return []  # PyTorch refuses such padding
    suffix = f"{len(layer.space)}d"
    return [
        functional_call(layer, torch.nn.functional, suffix, torch.from_numpy(x)) for x in arrays
    ]


def measure(
    layer: Layer, batch: int, rounds: int, seconds: float
) -> tuple[list[float], list[float]]:
    """Return libpool's times in both layouts, and its speed-up for those COLUMNS that can run."""
    plain = np.random.default_rng(0).random((batch, layer.channels, *layer.space), np.float32)
    arrays = [plain, np.moveaxis(np.moveaxis(plain, 1, -1).copy(), -1, 1)]
    calls = [functional_call(layer, libpool, "", x) for x in arrays]
    calls += [*onnxruntime_calls(layer, plain), *pytorch_calls(layer, arrays)]
    expected = calls[0]()
    for call in calls[1:]:
        np.testing.assert_allclose(np.asarray(call()).reshape(expected.shape), expected, rtol=1e-4)
    times = best_times(calls, rounds, seconds)
    ours, runtime, pytorch = times[:2], min(times[2:4]), times[4:]
    return ours, [runtime / ours[0], *(time / ours[layout] for layout, time in enumerate(pytorch))]


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_tiny_calls(rounds: int, seconds: float) -> None:
    x = np.ones((1, 1, 4, 4), np.float32)
    calls: dict[str, Call] = {
        "max_pool(x, 2)": lambda: libpool.max_pool(x, 2),
        "avg_pool(x, (3, 3), (2, 2), (1, 1))": lambda: libpool.avg_pool(x, (3, 3), (2, 2), (1, 1)),
        "max_pool(x, 2, return_indices=True)": lambda: libpool.max_pool(x, 2, return_indices=True),
    }
    for call in calls.values():
        call()
    print("\nA repeated call on a 4x4 array:\n")
    for name, time in zip(calls, best_times(list(calls.values()), rounds, seconds), strict=True):
        print(f"- `{name}`: {time * 1e6:.1f} microseconds")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batch", type=int, nargs="+", default=[1, 8])
    parser.add_argument("--match", default="", help="only layers whose name holds this")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.01, help="for each call in each round")
    arguments = parser.parse_args()
    layers = [layer for layer in read_layers() if arguments.match in layer.name]
    if not layers or min(arguments.rounds, *arguments.batch) < 1:
        parser.error("nothing to time: no layer matches, or --batch or --rounds is below 1")
    libpool.set_num_threads(1)
    torch.set_num_threads(1)

    print(
        f"Speed-up over ONNX Runtime {onnxruntime.__version__} and PyTorch {torch.__version__}.\n"
    )
    print_row("Layer", "Batch", "libpool nchw, us", "libpool channels-last, us", *COLUMNS)
    print_row("---", *["---:"] * 6)
    columns: list[list[float]] = [[] for _ in COLUMNS]
    for batch, layer in itertools.product(arguments.batch, layers):
        times, ratios = measure(layer, batch, arguments.rounds, arguments.seconds)
        cells = [f"{time * 1e6:.0f}" for time in times] + [f"{ratio:.1f}" for ratio in ratios]
        print_row(layer.name, batch, *cells, *["refused"] * (len(COLUMNS) - len(ratios)))
        for column, ratio in zip(columns, ratios, strict=False):
            column.append(ratio)
    means = (statistics.geometric_mean(column or [math.nan]) for column in columns)
    print_row("**Geometric mean**", "", "", "", *(f"**{mean:.1f}**" for mean in means))
    print_tiny_calls(arguments.rounds, arguments.seconds)


if __name__ == "__main__":
    main()
