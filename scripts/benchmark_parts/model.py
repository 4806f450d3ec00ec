"""What a benchmark is made of: tables of rows, each a kind of call over many problems."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .calls import Call


@dataclass
class Contest:
    """Two calls whose results have been checked. It keeps their arrays alive."""

    ours: Call | Callable[[], Any]
    rival: Call | Callable[[], Any]
    run_ours: Callable[[], Any] | None = None  # in place of ours.run
    allowance: float = 1  # how many times the rival's time counts as equal


@dataclass
class Problem:
    name: str
    prepare: Callable[[], Contest]


@dataclass
class Row:
    """`target` bounds the geometric mean and `limit` every problem, in the table's unit."""

    name: str
    rival: str
    layout: str
    target: float | None
    limit: float | None
    problems: Sequence[Problem]


@dataclass
class Table:
    """Its figures are our time over the rival's, or with `shows_speed` the inverse."""

    title: str
    rows: Sequence[Row]
    shows_speed: bool = False
    overall: tuple[float, float] | None = None  # the target and the limit of all rows together
