"""Times libpool's native API on one thread beside PyTorch, OpenCV, SciPy and others.

Prints Markdown tables. Every result is checked, and a wrong one makes the exit status 1; a missed
target does not. It needs scripts/benchmark_requirements.txt, and the Python package.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import bottleneck
import cv2
import scipy
import torch

import libpool
from benchmark_parts.array_rows import array_rows
from benchmark_parts.calls import Library
from benchmark_parts.image_rows import image_rows
from benchmark_parts.model import Table
from benchmark_parts.own_rows import baseline_rows, variant_rows
from benchmark_parts.pytorch_rows import pytorch_rows
from benchmark_parts.report import run_table
from benchmark_parts.shapes import layers_and_images
from benchmark_parts.window_rows import filter_rows, growth_rows
from libpool._native import find_library

DEFAULT_LIBRARY = Path(find_library("pool_native"))


def all_tables(library: Library, baseline: Library | None, batch: int) -> Iterator[Table]:
    layers = list(layers_and_images(batch))
    yield Table("Every call", [*variant_rows(library, layers), *pytorch_rows(library, layers)])
    yield Table("Growth with the window", list(growth_rows(library)))
    yield Table("Rolling windows and filters", list(filter_rows(library)), shows_speed=True)
    yield Table("Images", list(image_rows(library)), shows_speed=True, overall=(1.5, 0.85))
    yield Table("Arrays", list(array_rows()))
    if baseline:
        rows = list(baseline_rows(library, baseline, layers))
        yield Table("Against another build", rows, shows_speed=True)


def selected(table: Table, pattern: re.Pattern[str], most: int | None) -> Table:
    rows = []
    for row in table.rows:
        label = f"{table.title}/{row.name}/{row.rival}/{row.layout}"
        problems = [each for each in row.problems if pattern.search(f"{label}/{each.name}")]
        if problems:
            rows.append(replace(row, problems=problems[:most]))
    return replace(table, rows=rows)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--library", type=Path, default=DEFAULT_LIBRARY, help="the libpool_native.so to time")
    add("--baseline", type=Path, help="that of another build, to compare max, mean, Lp and RMS")
    add("--match", default="", metavar="REGEX", help="searched in table/call/rival/layout/problem")
    add("--verbose", action="store_true", help="print each problem's times and kernels")
    add("--seconds", type=float, default=0.015, help="to time each side of each problem")
    add("--batch", type=int, default=1, help="of the networks' layers")
    add("--quick", action="store_true", help="only the first problem of each row")
    return parser


def main() -> int:
    parser = make_parser()
    arguments = parser.parse_args()
    if arguments.batch < 1 or not 0 <= arguments.seconds <= 60:
        parser.error("--batch must be at least 1, and --seconds from 0 to 60")
    try:
        pattern = re.compile(arguments.match)
        library = Library(arguments.library)
        baseline = Library(arguments.baseline) if arguments.baseline else None
    except re.error as error:
        parser.error(f"--match: {error}")
    except (OSError, AttributeError) as error:
        parser.error(f"not a build of libpool 0.2.0 or later: {error}")
    tables = [
        selected(table, pattern, 1 if arguments.quick else None)
        for table in all_tables(library, baseline, arguments.batch)
    ]
    if not any(table.rows for table in tables):
        parser.error("--match finds no problem")

    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    libpool.set_num_threads(1)
    rivals = {"PyTorch": torch, "OpenCV": cv2, "SciPy": scipy, "bottleneck": bottleneck}
    versions = ", ".join(f"{name} {module.__version__}" for name, module in rivals.items())
    print(f"One thread, batch {arguments.batch}. {versions}, tinybrain {version('tinybrain')}.")
    wrong = sum(
        run_table(table, arguments.seconds, arguments.verbose) for table in tables if table.rows
    )
    if wrong:
        print(f"{wrong} results are wrong", file=sys.stderr)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
