"""Turns benchdnn-lite's CSV files, one for each count of threads, into a table and a chart."""

import argparse
import math
import statistics
from collections.abc import Iterable
from pathlib import Path

from results import Rows, processor, read_rows, text

LIBRARIES = {"libpool": ("time_us", "#1f6fb2"), "oneDNN": ("vs_time_us", "#d9822b")}
LEFT, TOP, WIDTH, HEIGHT, GAP = 60, 80, 300, 260, 110

Curves = dict[str, list[float]]


def speeds(runs: list[Rows], batch: str) -> Curves:
    """Over oneDNN on one thread, in the problems that both libraries ran every time."""
    problems = [
        rows
        for rows in zip(*runs, strict=True)
        if rows[0]["mb"] == batch and all(row["vs_time_us"] for row in rows)
    ]
    if not problems:
        raise ValueError(f"oneDNN ran no JIT at batch {batch}")
    return {
        name: [
            statistics.geometric_mean(
                float(rows[0]["vs_time_us"]) / float(rows[run][column]) for rows in problems
            )
            for run in range(len(runs))
        ]
        for name, (column, _) in LIBRARIES.items()
    }


def panel(left: int, title: str, threads: list[int], curves: Curves) -> Iterable[str]:
    """Both axes are logarithmic."""
    figures = [speed for curve in curves.values() for speed in curve]
    low, high = math.floor(math.log2(min(figures))), math.floor(math.log2(max(figures))) + 1
    xs = [left + WIDTH * math.log2(count) / math.log2(max(threads[-1], 2)) for count in threads]

    def y_of(speed: float) -> float:
        return TOP + HEIGHT * (high - math.log2(speed)) / (high - low)

    yield text(left, TOP - 14, title, 'font-weight="bold"')
    for speed in (2.0**power for power in range(low, high + 1)):
        yield f'<path d="M{left} {y_of(speed):.0f}h{WIDTH}" stroke="#ddd"/>'
        yield text(left - 8, y_of(speed) + 4, f"{speed:g}x", 'text-anchor="end"')
    for x, count in zip(xs, threads, strict=True):
        yield text(x, TOP + HEIGHT + 18, str(count), 'text-anchor="middle"')
    yield text(left + WIDTH / 2, TOP + HEIGHT + 36, "threads", 'text-anchor="middle"')
    for name, curve in curves.items():
        colour = LIBRARIES[name][1]
        points = [f"{x:.0f} {y_of(speed):.0f}" for x, speed in zip(xs, curve, strict=True)]
        yield f'<path d="M{"L".join(points)}" fill="none" stroke="{colour}" stroke-width="2"/>'
        dots = "".join(f"M{point}h0" for point in points)
        yield f'<path d="{dots}" stroke="{colour}" stroke-width="7" stroke-linecap="round"/>'
        yield text(xs[-1] + 8, y_of(curve[-1]) + 4, name, f'fill="{colour}"')


def chart(threads: list[int], batches: dict[str, Curves]) -> str:
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + len(batches) * (WIDTH + GAP)}"'
        f' height="{TOP + HEIGHT + 50}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(10, 24, f"Speed over oneDNN on one thread, timed on {processor()}", 'font-size="15"'),
    ]
    for index, (batch, curves) in enumerate(batches.items()):
        parts += panel(LEFT + index * (WIDTH + GAP), f"Batch {batch}", threads, curves)
    return "\n".join([*parts, "</svg>", ""])


def report(picture: Path, results: list[Path]) -> None:
    runs = [read_rows(path) for path in results]
    threads = [int(rows[0]["threads"]) for rows in runs]
    batches = {mb: speeds(runs, mb) for mb in sorted({row["mb"] for row in runs[0]}, key=int)}
    picture.write_text(chart(threads, batches))
    print(f"Speed over oneDNN on one thread, as geometric means. {picture} draws them.")
    print(f"{'batch':>5} {'threads':>7} {'libpool':>8} {'oneDNN':>8} {'ratio':>6}")
    for batch, curves in batches.items():
        for count, ours, theirs in zip(threads, *curves.values(), strict=True):
            print(f"{batch:>5} {count:7} {ours:8.2f} {theirs:8.2f} {ours / theirs:6.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, help="the SVG file to write")
    parser.add_argument("results", type=Path, nargs="+", help="from one thread upwards")
    arguments = parser.parse_args()
    try:
        report(arguments.picture, arguments.results)
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
