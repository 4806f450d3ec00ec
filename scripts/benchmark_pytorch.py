"""Times PyTorch with and without libpool.torch, and prints Markdown tables of the gain.

By default it times whole models. It needs PyTorch, torchvision and libpool, and an idle machine.
"""

import argparse
import statistics
from collections.abc import Callable
from time import perf_counter

import torch

import libpool.torch
from benchmark_parts.models import MODELS, steps_of
from benchmark_parts.operators import random_calls


def gain(step: Callable[[], object], seconds: float) -> tuple[float, float]:
    """PyTorch's best time over libpool's, in alternating rounds, and the former."""
    best = [float("inf")] * 2
    for turn in range(12):
        # After disable(), PyTorch would still pay for passing through our kernels.
        (libpool.torch.enable if turn % 2 else libpool.torch._uninstall)()
        step()
        deadline = (end := perf_counter()) + seconds / 12
        while True:
            start, _, end = end, step(), perf_counter()
            best[turn % 2] = min(best[turn % 2], end - start)
            if end >= deadline:
                break
    return best[0] / best[1], best[0]


def time_models(names: list[str], threads: int, seconds: float) -> None:
    torch.set_num_threads(threads)
    columns = ("Inference", "Training", "Channels-last inference", "Channels-last training")
    print(f"\n| {threads} thread(s) | {' | '.join(columns)} |\n|---|{'---:|' * len(columns)}")
    for name in names:
        cells = [
            "-" if step is None else f"{gain(step, seconds)[0]:.2f}" for step in steps_of(name)
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def time_operators(threads: int, seconds: float, seed: int, count: int) -> None:
    torch.set_num_threads(threads)
    rows: dict[str, list[tuple[float, str]]] = {}
    for operator, description, call in random_calls(seed, count):
        ratio, time = gain(call, seconds)
        rows.setdefault(operator, []).append((ratio, f"{description}, {time * 1e6:.0f} us"))
    print(f"\n| {threads} thread(s) | Mean | Below 0.9 | Worst |\n|---|---:|---:|---|")
    for operator, gains in sorted(rows.items()):
        mean = statistics.geometric_mean(ratio for ratio, _ in gains)
        losses = f"{sum(ratio < 0.9 for ratio, _ in gains)} of {len(gains)}"
        print(f"| {operator} | {mean:.2f} | {losses} | {min(gains)[0]:.2f}: {min(gains)[1]} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--models", nargs="+", choices=MODELS, default=MODELS, metavar="NAME")
    parser.add_argument("--seconds", type=float, help="to time each figure")
    parser.add_argument("--operators", type=int, metavar="COUNT", help="time random calls instead")
    parser.add_argument("--seed", type=int, default=0, help="of those calls")
    arguments = parser.parse_args()
    if min(arguments.threads) < 1:
        parser.error("--threads must be at least 1")
    print(f"PyTorch {torch.__version__}: its time over that with libpool.")
    for threads in arguments.threads:
        if arguments.operators is None:
            seconds = 3 if arguments.seconds is None else arguments.seconds
            time_models(arguments.models, threads, seconds)
        else:
            time_operators(threads, arguments.seconds or 0.008, arguments.seed, arguments.operators)


if __name__ == "__main__":
    main()
