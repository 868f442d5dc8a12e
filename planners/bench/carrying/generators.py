"""From a family, a grade and a seed to a layout."""

from dataclasses import replace

from planners.bench.carrying import beams, clutter, corners, doors, pairs, stairs
from planners.bench.carrying.draws import Draws
from planners.bench.carrying.layouts import Layout

KINDS = {
    "doors": doors.KINDS,
    "corners": corners.KINDS,
    "beams": beams.KINDS,
    "clutter": clutter.KINDS,
    "stairs": stairs.KINDS,
    "pairs": pairs.KINDS,
}
# The metres by which the tight places are wider, or higher, than what must pass them.
SPARE = {
    "easy": (0.25, 0.35),
    "medium": (0.13, 0.20),
    "hard": (0.04, 0.08),
    "impossible": (-0.08, -0.03),
}
ASKEW = 0.67  # of the worlds, which do not lie along the axes that a grid would favour


def generated(series: str, family: str, difficulty: str, seed: int) -> tuple[Layout, float]:
    """A layout and its metres to spare. Seeds take a family's kinds of task in turn."""
    draws, kinds = Draws(f"{series} {family} {difficulty} {seed}"), KINDS[family][difficulty]
    spare, turned = draws.between(*SPARE[difficulty]), draws.chance(ASKEW) * draws.whole(1, 359)
    return replace(kinds[seed % len(kinds)](draws, spare), turned=turned), spare
