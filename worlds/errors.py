"""The one error that bad input raises, and the checks of a single value."""

from numbers import Integral, Real
from typing import Any


class InputError(ValueError):
    """Input that cannot be used. The message names the file, the field and the fix."""


def check_range(key: str, value: Any, low: float, high: float, unit: str = "") -> None:
    if not (is_real(value) and low <= value <= high):
        units = f", in {unit}" if unit else ""
        raise InputError(f"{key} is {shown(value)}; give {low:g} to {high:g}{units}")


def check_whole(key: str, value: Any, low: int, high: int) -> None:
    if not (is_real(value) and isinstance(value, Integral) and low <= int(value) <= high):
        given = value if isinstance(value, float) else shown(value)  # 2.0 is not shown as 2
        raise InputError(f"{key} is {given}; give a whole number from {low:,} to {high:,}")


def check_kind(key: str, value: object, *kinds: type) -> None:
    if not isinstance(value, kinds):
        wanted = " or ".join(kind.__name__ for kind in kinds)
        raise InputError(f"{key} is of the type {type(value).__name__}; give a {wanted}")


def is_real(value: object) -> bool:
    return isinstance(value, float | int | Real) and not isinstance(value, bool)


def shown(value: Any) -> str:
    """Any value, briefly, for a message."""
    try:
        if is_real(value):
            return f"{float(value):.10g}" if isinstance(value, Integral) else f"{float(value):g}"
        return f"{value!r:.60}"
    except (OverflowError, ValueError):
        return "too large"
