"""Numbers and names as they are written for people."""

from collections.abc import Iterable, Mapping
from typing import Any

from worlds.arrays import Floats


def number(value: float, decimals: int = 3) -> str:
    """As one would type it into a task."""
    text = f"{round(value, decimals) + 0.0:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def size_of(sides: Iterable[float]) -> str:
    return " × ".join(number(side, 2 if side >= 1.0 else 4) for side in sides) + " m"


def area_of(area: float) -> str:
    return f"{area / 1e6:,.2f} km²" if area >= 1e6 else f"{area:,.{int(area < 1000)}f} m²"


def spans_of(bounds: Floats, decimals: int = 3) -> str:
    """Of the lowest and the highest corner, in two or three dimensions."""
    return ", ".join(
        f"{axis} {number(low, decimals)} to {number(high, decimals)}"
        for axis, low, high in zip("xyz", *bounds, strict=False)
    )


def quoted(text: str) -> str:
    """A TOML string on one line. Quotes are written by their code, since in a path the task's
    reader takes any other backslash for a separator."""
    plain = (c if c.isprintable() and c not in '"\\' else _code(c) for c in text)
    return f'"{"".join(plain)}"'


def as_toml(value: str | float | list[float]) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    return quoted(value) if isinstance(value, str) else number(value, 9 if abs(value) < 1e5 else 6)


def settings_of(keys: Mapping[str, Any]) -> str:
    return ", ".join(f"{key} = {as_toml(value)}" for key, value in keys.items())


def _code(letter: str) -> str:
    return f"\\u{ord(letter):04X}" if ord(letter) <= 0xFFFF else f"\\U{ord(letter):08X}"
