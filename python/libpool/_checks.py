"""Checks of single arguments. Ranges matter, because ctypes wraps numbers around in silence."""

import numbers
import operator
from collections.abc import Mapping
from typing import Any

LARGEST_SIZE = 2**62 - 1


def integer(name: str, value: Any, lowest: int = -LARGEST_SIZE, highest: int = LARGEST_SIZE) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} takes integers, not {value!r}") from None
    if not lowest <= number <= highest:
        raise ValueError(f"{name} must be from {lowest} to {highest}, not {number}")
    return number


def positive(name: str, value: Any, lowest: float = 5e-324, highest: float = 1.7e308) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if value < lowest or not value <= highest:
        wanted = "positive" if value < lowest else "a number in range"
        raise ValueError(f"{name} must be {wanted}, not {value!r}")
    return float(value)


def flag(name: str, value: Any) -> bool:
    if value is True or value is False:
        return value
    if getattr(value, "dtype", None) == "bool" and value.ndim == 0:
        return bool(value)
    return bool(integer(name, value, 0, 1))


def choice(name: str, value: Any, choices: Mapping[Any, int]) -> int:
    if isinstance(value, str | None) and value in choices:
        return choices[value]
    names = ", ".join(repr(key) for key in choices if key is not None)
    raise ValueError(f"{name} must be one of {names}, not {value!r}")


def scale_and_zero_point(name: str, value: Any) -> tuple[float, int]:
    try:
        scale, zero_point = value
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a pair (scale, zero point), not {value!r}") from None
    return (
        positive(f"the scale of {name}", scale, 2.0**-149, 3.4028234e38),  # within float32
        integer(f"the zero point of {name}", zero_point, -(2**31), 2**31 - 1),
    )
