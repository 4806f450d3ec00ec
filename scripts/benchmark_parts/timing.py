"""Best-of-N timing."""

import math
import timeit
from collections.abc import Callable, Sequence
from typing import Any

_ROUNDS = 7


def best_times(calls: Sequence[Callable[[], Any]], seconds: float) -> list[float]:
    """Give each call about `seconds`, in turns, so that a slow spell hits all of them alike."""
    best = [math.inf] * len(calls)
    spent = [0.0] * len(calls)
    for round_number in range(_ROUNDS):
        for side, call in enumerate(calls):
            # A slow call may overrun, because one sample of it would be at the mercy of noise.
            if round_number and spent[side] >= 4 * seconds:
                continue
            count = max(1, int(seconds / _ROUNDS / best[side]))
            # Two samples, since the first finds the caches full of the other call's arrays.
            for number in (1, count) if count > 1 or best[side] < seconds else (1,):
                elapsed = timeit.timeit(call, number=number)
                best[side] = min(best[side], elapsed / number)
                spent[side] += elapsed
    return best
