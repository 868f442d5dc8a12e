"""Numbers and names as every output writes them."""

import math
import textwrap
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from planners.bench.comparisons import CONFIDENCE, Comparison, Estimate
from planners.bench.trials import MEASURES
from worlds.wording import counted, one_line

SIGNIFICANT = 3
NEAR_ONE = 1.25  # a ratio within this factor of 1
ABSENT = "–"
INTERVALS = f"{CONFIDENCE:.0%} confidence intervals"
MAX_NAME = 80  # characters


class Cell(NamedTuple):
    """A figure, and its interval or another aside."""

    text: str
    aside: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.aside}".strip()


class Unit(NamedTuple):
    """`scale` of it make one of the measure's own."""

    name: str
    scale: float = 1.0


def unit_for(measure: str, estimates: Iterable[Estimate | None]) -> Unit:
    """One unit for a whole column: thousandths, if any value is less than a second or a metre."""
    unit = MEASURES[measure].unit
    small = any(estimate is not None and estimate.value < 1 for estimate in estimates)
    return Unit(f"m{unit}", 1000.0) if small and unit in ("s", "m") else Unit(unit)


def heading(measure: str, unit: Unit | None = None) -> str:
    label = MEASURES[measure].label
    return label[0].upper() + label[1:] + (f" ({unit.name})" if unit else "")


def number(value: float) -> str:
    """To three significant figures, and never with an exponent."""
    rounded = float(f"{value:.{SIGNIFICANT}g}")
    if rounded == 0 or not math.isfinite(rounded):
        return f"{abs(rounded):g}"
    return f"{rounded:,.{max(SIGNIFICANT - 1 - math.floor(math.log10(abs(rounded))), 0)}f}"


def percent(share: float) -> str:
    """Only all is 100, and only none is 0."""
    return f"{100 * share:.0f}" if share in (0, 1) else f"{min(max(100 * share, 0.1), 99.9):.1f}"


def share_cell(estimate: Estimate | None) -> Cell:
    if estimate is None:
        return Cell(ABSENT)
    value, low, high = estimate
    aside = "" if low is None or high is None else f"[{percent(low)}, {percent(high)}]"
    return Cell(percent(value), aside)


def estimate_cell(
    estimate: Estimate | None, scale: float = 1.0, timeout_s: float = math.inf
) -> Cell:
    """An infinite time is written as more than the timeout."""

    def written(value: float) -> str:
        return number(scale * value) if value < math.inf else f">{number(scale * timeout_s)}"

    if estimate is None:
        return Cell(ABSENT)
    value, low, high = estimate
    if low is None or high is None or low == math.inf:
        return Cell(written(value))
    return Cell(written(value), f"[{written(low)}, {written(high)}]")


def ratio_cell(estimate: Estimate | None) -> Cell:
    """Near 1 it has three decimals, since paths differ by a few in a hundred."""
    if estimate is None:
        return Cell(ABSENT)
    figures = [figure for figure in estimate if figure is not None]
    near = all(1 / NEAR_ONE <= figure <= NEAR_ONE for figure in figures)
    value, *ends = (f"{figure:.3f}" if near else number(figure) for figure in figures)
    return Cell(value, f"[{', '.join(ends)}]" * bool(ends))


def fault(comparison: Comparison) -> str:
    """What a report must say first, or ''."""
    if not (count := len(comparison.unsound)):
        return ""
    return f"FAULT: {counted(count, 'run')} gave an answer that the task's construction rules out."


def extent(comparison: Comparison) -> str:
    tasks = len({trial.task for trial in comparison.trials})
    return (
        f"{counted(len(comparison.planners), 'planner')}, {counted(tasks, 'task')} and "
        f"{counted(len(comparison.seeds), 'seed')}, with a timeout of {comparison.timeout_s:g} s."
    )


def shortened(names: Iterable[str], most: int) -> list[str]:
    """Each on one line of up to `most` characters. Those that would look alike are numbered."""
    names = list(names)
    uses = Counter(one_line(name, most) for name in names)
    return [
        short if uses[short := one_line(name, most)] == 1 else one_line(f"{name} ({n})", most)
        for n, name in enumerate(names, 1)
    ]


def wrapped(line: str, width: int) -> list[str]:
    """At spaces, unless that takes more lines than cutting words does."""
    cut = [line[first : first + width] for first in range(0, len(line), width)]
    lines = textwrap.wrap(line, width)
    return lines if len(lines) <= max(len(cut), 2) else cut


def code_point(character: str) -> str:
    """For a character that a font lacks."""
    return f"<U+{ord(character):04X}>"
