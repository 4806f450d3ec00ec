"""Turns benchdnn-lite's CSV files, one for each run, into tables, a chart and a headline.

The first --vs of each run is oneDNN. A second one, if any, is an earlier libpool.
"""

import argparse
import csv
import re
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from pathlib import Path

Row = dict[str, str]
Rows = list[Row]

LOSING_RATIO = 0.85
LABEL_WIDTH, PANEL_WIDTH, PANEL_GAP, BAR_PITCH, ROW_GAP, TOP = 170, 250, 110, 12, 5, 60
PANEL_MARGIN = 36  # above a panel's rows, for its title
LONGEST_BAR = 5.0  # a greater speed-up is cut short, or it would flatten all the others


@dataclass
class Rival:
    name: str
    column: str
    colour: str
    jit_only: bool = False

    def races(self, rows: Rows) -> Rows:
        return [
            row
            for row in rows
            if row[self.column] and (row["vs_kernel"].startswith("jit") or not self.jit_only)
        ]

    def ratios(self, rows: Rows) -> list[float]:
        return [float(row[self.column]) for row in self.races(rows)]

    def score(self, rows: Rows) -> str:
        ratios = self.ratios(rows)
        return f"{statistics.geometric_mean(ratios):.2f}x ({min(ratios):.2f}x)" if ratios else "-"


def read_rows(path: Path) -> Rows:
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    if not rows or not all(row.get("share") and row.get("descriptor") for row in rows):
        raise ValueError(f"{path} is not from a run of benchdnn-lite that timed every problem")
    return rows


def by_kind(rows: Rows) -> dict[str, Rows]:
    kinds = sorted({row["kind"] for row in rows})
    return {kind: [row for row in rows if row["kind"] == kind] for kind in kinds}


def origin_of(row: Row) -> str:
    """A random layer has no name but its descriptor."""
    return "random layers" if row["name"] == row["descriptor"] else "networks' layers"


def origins(rows: Rows) -> list[str]:
    return sorted({origin_of(row) for row in rows})


def having_origin(rows: Rows, origin: str) -> Rows:
    return [row for row in rows if origin_of(row) == origin]


def title_of(rows: Rows) -> str:
    # AVX-512 leaves some types to AVX2, whose name sorts first.
    isa = max(row["kernel"].split(":")[1] for row in rows)
    count = rows[0]["threads"]
    return f"{isa}, {count} thread{'' if count == '1' else 's'}"


def plain(words: str) -> str:
    """Keeps text from being read as Markdown or HTML."""
    return re.sub(r"[\\`*_|\[\]<>&]", r"\\\g<0>", words)


def table_line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def figures(rows: Rows, rivals: list[Rival]) -> list[str]:
    shares = [float(row["share"]) for row in rows]
    share = f"{statistics.geometric_mean(shares):.2f}" if shares else "-"
    return [*(rival.score(rows) for rival in rivals), share]


def losses(rows: Rows, rival: Rival) -> Iterable[str]:
    races = rival.races(rows)
    if races:
        worst = min(races, key=lambda row: float(row[rival.column]))
        count = sum(ratio < LOSING_RATIO for ratio in rival.ratios(rows))
        yield (
            f"- Against {plain(rival.name)}, {count} of {len(races)} problems are below"
            f" {LOSING_RATIO}x. The worst is {plain(worst['name'])}"
            f" ({worst['kind']}, {plain(worst['alg'])}, batch {worst['mb']})."
        )


def table(rows: Rows, rivals: list[Rival]) -> Iterable[str]:
    columns = [*(f"over {plain(rival.name)}" for rival in rivals), "share of the limit"]
    heads = [f"{origin.capitalize()}: {column}" for origin in origins(rows) for column in columns]
    yield table_line([title_of(rows), *heads])
    yield "|---|" + "---:|" * len(heads)
    for kind, members in (by_kind(rows) | {"**All**": rows}).items():
        groups = [having_origin(members, origin) for origin in origins(rows)]
        yield table_line([kind, *(cell for group in groups for cell in figures(group, rivals))])
    yield ""
    for rival in rivals:
        yield from losses(rows, rival)
    yield ""


def processor() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return plain(model[1]) if model else "an unnamed CPU"


def tables(runs: list[Rows], rivals: list[Rival], seeds: str | None) -> str:
    drawn = f" The random layers are those of `--seed={seeds}`." if seeds else ""
    preface = f"On {processor()}. Each speed-up has its worst problem in brackets.{drawn}"
    return "\n".join([preface, "", *(line for rows in runs for line in table(rows, rivals))])


def headline(runs: list[Rows], rival: Rival) -> str:
    """Pools the runs, so that it does not pick the most flattering width or thread count."""
    rows = [row for run in runs for row in run]
    claims = []
    for origin in origins(rows):
        if ratios := rival.ratios(having_origin(rows, origin)):
            mean = statistics.geometric_mean(ratios)
            claims.append(f"**{mean:.1f} times** on {origin} (at worst {min(ratios):.2f} times)")
    if not claims:
        raise ValueError(f"no problem was timed against {rival.name}")
    return (
        f"On layers that it was not tuned on, its speed over {plain(rival.name)} averages\n"
        + " and\n".join(claims)
        + f", on {processor()}."
    )


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(content)}</text>'


def bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="11" fill="{colour}"/>'


def length_of(ratio: float) -> float:
    return PANEL_WIDTH * min(ratio / LONGEST_BAR, 1)


def row_height(rivals: list[Rival]) -> int:
    return BAR_PITCH * len(rivals) + ROW_GAP


def panel(rows: Rows, rivals: list[Rival], left: int, top: int) -> Iterable[str]:
    kinds = by_kind(rows)
    yield text(left, top - 8, title_of(rows), 'font-weight="bold"')
    for index, (kind, members) in enumerate(kinds.items()):
        y = top + index * row_height(rivals)
        if left == LABEL_WIDTH:
            yield text(left - 8, y + 4 + BAR_PITCH * len(rivals) / 2, kind, 'text-anchor="end"')
        for rival in rivals:
            ratios = rival.ratios(members)
            width = length_of(statistics.geometric_mean(ratios)) if ratios else 0
            if ratios:
                yield bar(left, y, width, rival.colour)
                yield bar(left + length_of(min(ratios)) - 1, y, 2, "black")
            label_left = left + max(width, length_of(1)) + 4
            yield text(label_left, y + 9, rival.score(members), 'font-size="10"')
            y += BAR_PITCH
    line = f"M{left + length_of(1):.0f} {top}v{row_height(rivals) * len(kinds)}"
    yield f'<path d="{line}" stroke="#555" stroke-dasharray="3"/>'


def chart(runs: list[Rows], rivals: list[Rival]) -> str:
    """Two panels abreast."""
    pitch = PANEL_MARGIN + row_height(rivals) * max(len(by_kind(rows)) for rows in runs)
    width = LABEL_WIDTH + 2 * (PANEL_WIDTH + PANEL_GAP)
    height = TOP + pitch * ((len(runs) + 1) // 2)
    title = "Speed-up: the mean as a bar, the worst problem as a tick, and 1x dashed"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(10, 22, title, 'font-size="15"'),
    ]
    for index, rival in enumerate(rivals):
        x = 10 + 220 * index
        parts += [bar(x, 33, 11, rival.colour), text(x + 16, 43, f"over {rival.name}")]
    for index, rows in enumerate(runs):
        left = LABEL_WIDTH + index % 2 * (PANEL_WIDTH + PANEL_GAP)
        parts += panel(rows, rivals, left, TOP + 20 + index // 2 * pitch)
    return "\n".join([*parts, "</svg>", ""])


def filled(page: Path, marker: str, content: str) -> str:
    start, end = f"<!-- {marker} -->", f"<!-- /{marker} -->"
    gap = re.compile(f"(?<={start}).*?(?={end})", re.DOTALL)
    result, count = gap.subn(lambda _: f"\n{content}\n", page.read_text())
    if count != 1:
        raise ValueError(f"{page} needs one pair of {start} and {end}")
    return result


def new_files(arguments: argparse.Namespace) -> dict[Path, str]:
    runs = [read_rows(path) for path in arguments.results]
    rivals = [Rival(f"{arguments.other}'s JIT", "ratio", "#5b9bd5", jit_only=True)]
    if all("ratio2" in rows[0] for rows in runs):
        rivals.append(Rival(arguments.earlier_name, "ratio2", "#e8b04b"))
    files = {
        arguments.page: filled(arguments.page, "table", tables(runs, rivals, arguments.seeds)),
        arguments.page.with_suffix(".svg"): chart(runs, rivals),
    }
    if arguments.readme:
        files[arguments.readme] = filled(arguments.readme, "headline", headline(runs, rivals[0]))
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path, help="its tables are replaced; the chart goes beside it")
    parser.add_argument("other", help="the name and version of oneDNN")
    parser.add_argument("results", type=Path, nargs="+")
    parser.add_argument("--readme", type=Path, help="its headline is replaced")
    parser.add_argument("--earlier-name", default="an earlier libpool", help="of the second --vs")
    parser.add_argument("--seeds", help="those of the random layers, to be named on the page")
    try:
        for path, content in new_files(parser.parse_args()).items():
            path.write_text(content)
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
