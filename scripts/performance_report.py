"""Puts the results of update-performance.sh into the manual and the README."""

import argparse
import re
import statistics
from collections.abc import Iterable, Sequence
from pathlib import Path

from performance_chart import chart
from results import Rows, processor, read_rows

LOSING_RATIO = 0.85
# Kept apart, because oneDNN's speed differs so much among them that a pooled figure would flatter.
GROUPS = {
    "f32 in nhwc and blocked layouts": r"f32 (nhwc|nChw)",
    "u8 in nhwc": r"u8 nhwc",
    "f32 in nchw, where oneDNN has a JIT for it": r"f32 nchw",
}


def plain(words: str) -> str:
    """Keeps text from being read as Markdown or HTML."""
    return re.sub(r"[\\`*_|\[\]<>&]", r"\\\g<0>", words)


def table(labels: Sequence[str], figures: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---"] * len(labels) + ["---:"] * len(figures)
    lines = [[*labels, *figures], rule, *rows]
    return "\n".join(f"| {' | '.join(map(plain, cells))} |" for cells in lines)


def find_all(pattern: str, path: Path) -> list[tuple[str, ...]]:
    found = [match.groups() for match in re.finditer(pattern, path.read_text(), re.MULTILINE)]
    if not found:
        raise ValueError(f"{path} holds no results")
    return found


def ratios(rows: Rows, kinds: str) -> list[float]:
    return [
        float(row["ratio"])
        for row in rows
        if row["ratio"] and row["vs_kernel"].startswith("jit") and re.match(kinds, row["kind"])
    ]


def isa_of(rows: Rows) -> str:
    # AVX-512 leaves some types to AVX2, whose name sorts first.
    return max(row["kernel"].split(":")[1] for row in rows).upper().replace("512", "-512")


def title_of(rows: Rows) -> str:
    count = rows[0]["threads"]
    return f"{isa_of(rows)}, {count} thread{'' if count == '1' else 's'}"


def median_and_worst(each: list[float]) -> list[str]:
    return [f"{statistics.median(each):.2f}", f"{min(each):.2f}"]


def headline(rival: str, runs: list[Rows]) -> str:
    """Pools the runs, so that it does not pick the most flattering width or thread count."""
    rows = [row for run in runs for row in run]
    lines = [
        [group, *median_and_worst(each)]
        for group, kinds in GROUPS.items()
        if (each := ratios(rows, kinds))
    ]
    if not lines:
        raise ValueError(f"no problem was timed against {rival}")
    return table([f"Times as fast as {rival}, on random layers"], ["Median", "Worst"], lines)


def beside_onednn(rival: str, runs: list[Rows], seed: str) -> str:
    by_isa: dict[str, Rows] = {}
    for rows in runs:
        by_isa.setdefault(isa_of(rows), []).extend(rows)
    lines = [
        [
            group,
            isa,
            *median_and_worst(each),
            f"{statistics.geometric_mean(each):.2f}",
            f"{statistics.mean(ratio < LOSING_RATIO for ratio in each):.1%}",
        ]
        for group, kinds in GROUPS.items()
        for isa, rows in by_isa.items()
        if (each := ratios(rows, kinds))
    ]
    figures = ["Median", "Worst", "Geometric mean", f"Below {LOSING_RATIO}"]
    preface = f"Times as fast as {rival}, on {processor()}, on the random layers of seed {seed}."
    return f"{plain(preface)}\n\n{table(['Problems', 'Vectors'], figures, lines)}"


def arrays(path: Path) -> str:
    found = find_all(r"^\| (\w[^|]*) \| ([^|]*) \| +\| ([\d.]+) \| ([\d.]+) ", path)
    lines = [
        [call, rival, f"{1 / float(mean):.2f}", f"{1 / float(worst):.2f}"]
        for call, rival, mean, worst in found
    ]
    (versions,) = find_all(r"^One thread, batch 1\. (?:PyTorch \S+ )?(.*)", path)[0]
    preface = plain(f"On one thread of {processor()}, beside {versions}")
    return f"{preface}\n\n{table(['Times as fast', 'Against'], ['Geometric mean', 'Worst'], lines)}"


def models(path: Path) -> str:
    (version,) = find_all(r"^(PyTorch [\d.]+)", path)[0]
    (_, *columns), *lines = find_all(r"^\|" + r" ([^|]+) \|" * 5 + "$", path)
    preface = f"Times as fast with the switch on, on one thread of {processor()}, with {version}."
    return f"{plain(preface)}\n\n{table(['Model, at batch 1'], columns, lines)}"


def modelled(cores: Path, arm: Path) -> str:
    shares = r"^Share of the ideal on (\d+) cores(?:\n.+)*?\noverall +\d+ +(\S+) +(\S+)"
    speeds = r"^(\w+) nhwc inference +(max|mean) +XNNPACK +\d+ +(\S+) +(\S+)$"
    lines = [
        [f"Share of the ideal speed-up on {count} cores", *figures]
        for count, *figures in find_all(shares, cores)
    ] + [
        [f"Arm: times as fast as XNNPACK, {data_type} {reduction} in nhwc", *figures]
        for data_type, reduction, *figures in find_all(speeds, arm)
    ]
    return table(["Modelled, not timed"], ["Geometric mean", "Worst"], lines)


def filled(page: Path, **sections: str) -> str:
    result = page.read_text()
    for marker, content in sections.items():
        start, end = f"<!-- {marker} -->", f"<!-- /{marker} -->"
        parts = re.split(f"{start}.*?{end}", result, flags=re.DOTALL)
        if len(parts) != 2:
            raise ValueError(f"{page} needs one pair of {start} and {end}")
        result = f"{start}\n{content}\n{end}".join(parts)
    return result


def new_files(results: Path, checkout: Path, seed: str) -> dict[Path, str]:
    (version,) = find_all(r"^vs: .*\((.*) interface\)$", results / "onednn-ALL-1.txt")[0]
    rival = f"{version}'s JIT"
    runs = [read_rows(path) for path in sorted(results.glob("onednn-*.csv"))]
    kinds = sorted({row["kind"] for rows in runs for row in rows})
    panels = {title_of(rows): {kind: ratios(rows, kind) for kind in kinds} for rows in runs}
    pages = {
        "README.md": {"headline": headline(rival, runs)},
        "docs/performance.md": {
            "onednn": beside_onednn(rival, runs, seed),
            "modelled": modelled(results / "cores.txt", results / "arm.txt"),
        },
        "docs/arrays.md": {"arrays": arrays(results / "arrays.md")},
        "docs/pytorch.md": {"models": models(results / "pytorch.md")},
    }
    files = {checkout / name: filled(checkout / name, **parts) for name, parts in pages.items()}
    return files | {checkout / "docs/performance.svg": chart(rival, panels)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the folder of results")
    parser.add_argument("checkout", type=Path, help="its pages' tables and chart are replaced")
    parser.add_argument("--seed", required=True, help="that of the random layers")
    try:
        for path, content in new_files(**vars(parser.parse_args())).items():
            path.write_text(content)
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
