"""Running tables and printing them as Markdown."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .calls import Call, TooSlow
from .checks import Disagreement
from .model import Problem, Row, Table
from .timing import best_times


@dataclass
class Outcome:
    """Without a ratio, `remark` says why the problem was not timed."""

    name: str
    remark: str
    ratio: float | None = None
    times: Sequence[float] = ()
    is_wrong: bool = False


def _measure(problem: Problem, seconds: float) -> Outcome:
    try:
        contest = problem.prepare()
    except TooSlow as kernel:
        return Outcome(problem.name, f"too slow to time on {kernel}")
    except Disagreement as error:
        return Outcome(problem.name, f"WRONG: {error}", is_wrong=True)
    sides = (contest.ours, contest.rival)
    kernels = " against ".join(side.kernel_name for side in sides if isinstance(side, Call))
    ours, rival = (side.run if isinstance(side, Call) else side for side in sides)
    times = best_times((contest.run_ours or ours, rival), seconds)
    return Outcome(problem.name, kernels, times[0] / times[1] / contest.allowance, times)


def _print_cells(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def _figure(table: Table, ratio: float) -> str:
    figure = 1 / ratio if table.shows_speed else ratio
    return f"{figure:.{3 if figure < 0.2 else 2}f}"


def _print_problem(table: Table, row: Row, outcome: Outcome) -> None:
    figure = "" if outcome.ratio is None else _figure(table, outcome.ratio)
    times = " against ".join(f"{time * 1e6:.1f}" for time in outcome.times)
    cells = (times and f"{times} us", row.layout, figure, outcome.remark, "", "")
    _print_cells(f"- {outcome.name}", *cells)


def _print_row(table: Table, row: Row, outcomes: Sequence[Outcome]) -> None:
    timed = [(outcome.ratio, outcome.name) for outcome in outcomes if outcome.ratio is not None]
    untimed = [outcome for outcome in outcomes if outcome.ratio is None]
    mean = statistics.geometric_mean([ratio for ratio, _ in timed] or [math.nan])
    if untimed:
        worst, worst_text = math.inf, f"{untimed[0].name}: {untimed[0].remark}"
    else:
        worst, name = max(timed)
        worst_text = f"{_figure(table, worst)} {name}"
    bounds = [
        (ratio, bound, f"{label} {bound:.3g}")
        for label, ratio, bound in (("mean", mean, row.target), ("each", worst, row.limit))
        if bound is not None
    ]
    is_met = all(ratio <= (1 / bound if table.shows_speed else bound) for ratio, bound, _ in bounds)
    verdict = "**no**" if untimed or not is_met else "yes" if bounds else ""
    goal = ", ".join(text for _, _, text in bounds)
    _print_cells(row.name, row.rival, row.layout, _figure(table, mean), worst_text, goal, verdict)


def run_table(table: Table, seconds: float, is_verbose: bool) -> int:
    """Print the table as it is measured, and return how many results were wrong."""
    unit = "speed over the rival's" if table.shows_speed else "time over the rival's"
    print(f"\n### {table.title}\n\nFigures are libpool's {unit}.\n")
    goal = "At least" if table.shows_speed else "At most"
    _print_cells("Call", "Against", "Layout", "Geometric mean", "Worst", goal, "Met")
    _print_cells("---", "---", "---", "---:", "---", "---", "---")
    everything = []
    for row in table.rows:
        outcomes = [_measure(problem, seconds) for problem in row.problems]
        _print_row(table, row, outcomes)
        for outcome in outcomes:
            if is_verbose or outcome.is_wrong:
                _print_problem(table, row, outcome)
            everything.append(replace(outcome, name=f"{row.name} {row.layout} {outcome.name}"))
    if table.overall:
        _print_row(table, Row("**All**", "", "", *table.overall, ()), everything)
    return sum(outcome.is_wrong for outcome in everything)
