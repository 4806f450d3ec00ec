"""Reads benchdnn-lite's CSV files, and writes the text of charts."""

import csv
import re
from html import escape
from pathlib import Path

Row = dict[str, str]
Rows = list[Row]


def read_rows(path: Path) -> Rows:
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    if not rows or not all(row.get("share") and row.get("descriptor") for row in rows):
        raise ValueError(f"{path} is not from a run of benchdnn-lite that timed every problem")
    return rows


def processor() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return model[1] if model else "an unnamed CPU"


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(content)}</text>'
