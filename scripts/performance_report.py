"""Turns benchdnn-lite's CSV files, one for each run, into a table and a chart."""

import argparse
import csv
import re
import statistics
from collections.abc import Iterable
from html import escape
from pathlib import Path

Row = dict[str, str]
Kinds = dict[str, list[Row]]

TABLE = re.compile(r"(?<=<!-- table -->).*?(?=<!-- /table -->)", re.DOTALL)
OURS, THEIRS = "#1f6fb2", "#b8b8b8"
LABEL_WIDTH, PANEL_WIDTH, PANEL_GAP, ROW_HEIGHT, TOP = 180, 280, 50, 28, 76


def read_kinds(path: Path) -> Kinds:
    kinds: Kinds = {}
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            kinds.setdefault(row["kind"], []).append(row)
    return dict(sorted(kinds.items()))


def mean(rows: Iterable[Row], column: str) -> float | None:
    values = [float(row[column]) for row in rows if row[column]]
    return statistics.geometric_mean(values) if values else None


def title_of(kinds: Kinds) -> str:
    isas = {row["kernel"].split(":")[1] for rows in kinds.values() for row in rows}
    count = next(iter(kinds.values()))[0]["threads"]
    return f"{' and '.join(sorted(isas))}, {count} thread{'' if count == '1' else 's'}"


def show(value: float | None, pattern: str) -> str:
    return "-" if value is None else pattern.format(value)


def table_line(kind: str, rows: list[Row]) -> str:
    against_jit = [row for row in rows if row["vs_kernel"].startswith("jit")]
    ratios = [float(row["ratio"]) for row in rows if row["ratio"]]
    cells = [
        kind,
        show(mean(rows, "share"), "{:.2f}"),
        show(mean(rows, "vs_share"), "{:.3f}"),
        show(mean(rows, "ratio"), "{:.2f}x"),
        show(mean(against_jit, "ratio"), "{:.2f}x"),
        show(min(ratios, default=None), "{:.2f}x"),
    ]
    return f"| {' | '.join(cells)} |"


def table(kinds: Kinds) -> list[str]:
    return [
        f"| {title_of(kinds)} | libpool's share of the limit | oneDNN's share | Speed-up"
        " | Over its JIT | Worst problem |",
        "|---|---:|---:|---:|---:|---:|",
        *(table_line(kind, rows) for kind, rows in kinds.items()),
        table_line("**All**", [row for rows in kinds.values() for row in rows]),
        "",
    ]


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(content)}</text>'


def bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="11" fill="{colour}"/>'


def panel(kinds: Kinds, left: int, scale: float) -> Iterable[str]:
    yield text(left, TOP - 10, title_of(kinds), 'font-weight="bold"')
    bottom = TOP + ROW_HEIGHT * len(kinds)
    yield f'<path d="M{left + scale:.0f} {TOP}V{bottom}" stroke="#888" stroke-dasharray="3"/>'
    yield text(left + scale, TOP - 10, "limit", 'text-anchor="middle"')
    for index, rows in enumerate(kinds.values()):
        for offset, column, colour in (0, "share", OURS), (12, "vs_share", THEIRS):
            y = TOP + index * ROW_HEIGHT + offset
            share = mean(rows, column)
            width = scale * (share or 0)
            label = "refused" if share is None else f"{share:.2g}"
            yield bar(left, y, width, colour)
            yield text(left + width + 4, y + 9, label, 'font-size="10"')


def chart(runs: list[Kinds], other: str) -> str:
    shares = [
        mean(rows, column) or 0
        for kinds in runs
        for rows in kinds.values()
        for column in ("share", "vs_share")
    ]
    width = LABEL_WIDTH + len(runs) * (PANEL_WIDTH + PANEL_GAP)
    height = TOP + ROW_HEIGHT * len(runs[0]) + 10
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(10, 22, "Share of the streaming limit (longer is faster)", 'font-size="15"'),
    ]
    for x, name, colour in (10, "libpool", OURS), (90, other, THEIRS):
        parts += [bar(x, 33, 11, colour), text(x + 16, 43, name)]
    for index, kind in enumerate(runs[0]):
        y = TOP + index * ROW_HEIGHT + 16
        parts.append(text(LABEL_WIDTH - 8, y, kind, 'text-anchor="end"'))
    for index, kinds in enumerate(runs):
        left = LABEL_WIDTH + index * (PANEL_WIDTH + PANEL_GAP)
        parts += panel(kinds, left, PANEL_WIDTH / max(1, *shares))
    return "\n".join([*parts, "</svg>", ""])


def conditions(other: str) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"Against {other}, on {model[1] if model else 'an unnamed CPU'}."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path, help="its table is replaced; the chart goes beside it")
    parser.add_argument("other", help="the name and version of the other library")
    parser.add_argument("results", type=Path, nargs="+")
    arguments = parser.parse_args()

    runs = [read_kinds(path) for path in arguments.results]
    lines = ["", conditions(arguments.other), ""]
    lines += [line for kinds in runs for line in table(kinds)]
    page, count = TABLE.subn(lambda _: "\n".join([*lines, ""]), arguments.page.read_text())
    if count != 1:
        parser.error(f"{arguments.page} needs one pair of <!-- table --> and <!-- /table -->")
    arguments.page.write_text(page)
    arguments.page.with_suffix(".svg").write_text(chart(runs, arguments.other))


if __name__ == "__main__":
    main()
