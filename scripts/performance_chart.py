"""Draws the speed-up over oneDNN of each kind of problem."""

import statistics
from collections.abc import Iterable

from results import text

LABEL_WIDTH, PANEL_WIDTH, PANEL_GAP, ROW_PITCH, TOP = 170, 250, 110, 15, 60
PANEL_MARGIN = 36  # above a panel's rows, for its title
LONGEST_BAR = 5.0  # a greater speed-up is cut short, or it would flatten all the others

RatiosByKind = dict[str, list[float]]


def bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="11" fill="{colour}"/>'


def length_of(ratio: float) -> float:
    return PANEL_WIDTH * min(ratio / LONGEST_BAR, 1)


def panel(title: str, kinds: RatiosByKind, left: int, top: int) -> Iterable[str]:
    yield text(left, top - 8, title, 'font-weight="bold"')
    for index, (kind, ratios) in enumerate(kinds.items()):
        y = top + index * ROW_PITCH
        if left == LABEL_WIDTH:
            yield text(left - 8, y + 10, kind, 'text-anchor="end"')
        label, width = "oneDNN has no JIT", 0.0
        if ratios:
            median = statistics.median(ratios)
            label, width = f"{median:.2f}", length_of(median)
            yield bar(left, y, width, "#5b9bd5")
            yield bar(left + length_of(min(ratios)) - 1, y, 2, "black")
        yield text(left + max(width, length_of(1)) + 4, y + 9, label, 'font-size="10"')
    line = f"M{left + length_of(1):.0f} {top}v{ROW_PITCH * len(kinds)}"
    yield f'<path d="{line}" stroke="#555" stroke-dasharray="3"/>'


def chart(rival: str, runs: dict[str, RatiosByKind]) -> str:
    """Two panels abreast."""
    pitch = PANEL_MARGIN + ROW_PITCH * max(map(len, runs.values()))
    width = LABEL_WIDTH + 2 * (PANEL_WIDTH + PANEL_GAP)
    height = TOP + pitch * ((len(runs) + 1) // 2) - PANEL_MARGIN // 2
    heading = f"Times as fast as {rival}: the median as a bar, the worst as a tick, and 1 dashed"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(10, 22, heading, 'font-size="15"'),
    ]
    for index, (title, kinds) in enumerate(runs.items()):
        left = LABEL_WIDTH + index % 2 * (PANEL_WIDTH + PANEL_GAP)
        parts += panel(title, kinds, left, TOP + index // 2 * pitch)
    return "\n".join([*parts, "</svg>", ""])
