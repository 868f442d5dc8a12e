"""The widest gap that every way has to pass, for a sphere that cannot pass at all.

A smaller sphere finds a way. That way is pushed clear of the world until it runs through the
middle of its tightest place (the string method), which is measured. A sphere a little too large
for that place then looks for a better way, and so on until there is none.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from planners.diagnosis.cells import Passage, spheres_hit
from planners.diagnosis.nearest import Gap, gap_at, nearest
from planners.diagnosis.separation import separate
from worlds.arrays import Floats
from worlds.frames import unit
from worlds.series import interpolated, stretches_of
from worlds.world import World

SHARES = (0.8, 0.6, 0.4, 0.25)  # of the radius, tried until a sphere passes
LEAST_RADIUS = 0.2  # m: past this, no smaller one is tried; it is then the walker who is stopped
TOLERANCE = 0.015  # m of radius: a gap that is wider by under twice this may be overlooked
MAX_TRIES, MOST_WORK = 6, 600_000
SPACING = 0.02  # m along a way
PUSHES = np.geomspace(0.04, 0.001, 24)  # m
SMOOTHING = 10.0  # points over which a way's direction is judged
AROUND = 0.03 * np.vstack([np.eye(3), -np.eye(3)])  # m
TIE = 0.002  # m of clearance


class Crossing(NamedTuple):
    """A gap, and the direction in which the way leads through it."""

    gap: Gap
    onward: Floats


def widest_gap(passage: Passage) -> Crossing | None:
    """None if no much smaller sphere passes either, or nothing in the world is what stops it."""
    best, parted = None, passage.radius
    for share in SHARES:
        radius = share * passage.radius
        outcome = separate(replace(passage, radius=radius), MOST_WORK)
        parted = radius if outcome.parted else parted
        if outcome.way is not None or radius < LEAST_RADIUS:
            break
    for _ in range(MAX_TRIES):
        if outcome.way is None or (found := _tightest(passage, outcome.way)) is None:
            break
        best = found if best is None or found.gap.width > best.gap.width else best
        radius = max(radius, found.gap.width / 2) + TOLERANCE
        if radius >= parted:
            break
        outcome = separate(replace(passage, radius=radius), MOST_WORK)
    return best


def at_height(world: World, gap: Gap, z: float) -> Gap:
    """The same gap measured at another height, if it is as wide there."""
    other = gap_at(world, np.array([*gap.middle[:2], z]), gap.width)
    alike = other is not None and not gap.upright and abs(other.width - gap.width) < TIE
    return other if other is not None and alike else gap


def _tightest(passage: Passage, way: Floats) -> Crossing | None:
    world, limit = passage.world, passage.radius
    # A smaller sphere may begin in the gap itself, so the way is led on to the places.
    first, last = (zone.bottom + np.array([0.0, 0.0, zone.height / 2]) for zone in passage.zones)
    way = _evenly(np.vstack([first, way, last]))
    for push in PUSHES:
        tight = np.flatnonzero(spheres_hit(world, way, limit) >= 0)
        moved = way[tight] + push * unit(way[tight] - nearest(world, way[tight], limit)[0])
        kept = passage.reach.holds(moved) & (tight > 0) & (tight < len(way) - 1)
        way[tight[kept]] = moved[kept]
        way = _evenly(way)
    sides, faces = nearest(world, way, limit)
    clear = np.where(faces < 0, np.inf, np.linalg.norm(way - sides, axis=1))
    onward = np.gradient(gaussian_filter1d(way, SMOOTHING, axis=0), axis=0)
    # The ends stayed where they were, so they tell nothing of what has to be passed.
    dips = _dips(clear)
    for n in dips:
        if (gap := gap_at(world, way[n], limit)) is not None and gap.width < 2 * limit:
            return Crossing(gap, onward[n])
    # A way that is pressed against the edge of the reach has been measured in no gap.
    if not dips or not passage.reach.holds(way[dips[0]] + AROUND).all():
        return None
    n = dips[0]  # Between three sides or more: the diameter of the ball that fits.
    return Crossing(Gap(np.array([sides[n], 2 * way[n] - sides[n]]), (int(faces[n]),)), onward[n])


def _dips(clear: Floats) -> list[int]:
    """The places of least clearance that have more on both sides: the middle of the first stretch
    of them, as in a thick wall, and then some others."""
    rim = np.minimum(np.maximum.accumulate(clear), np.maximum.accumulate(clear[::-1])[::-1])
    low = np.where(rim > clear + TIE, clear, np.inf)
    tied = np.flatnonzero(np.isfinite(low) & (low <= low.min() + TIE))
    if not len(tied):
        return []
    first = stretches_of(tied, gap=5)[0]
    return [int(first[len(first) // 2]), *tied[:: len(tied) // 6 + 1].tolist()]


def _evenly(way: Floats) -> Floats:
    run = np.append(0.0, np.linalg.norm(np.diff(way, axis=0), axis=1).cumsum())
    marks = np.linspace(0.0, run[-1], int(run[-1] / SPACING) + 2)
    return interpolated(marks, run, way)
