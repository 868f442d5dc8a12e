"""Planted feet against the ground, so that walking on air does not pass for being free."""

import math
from collections.abc import Iterator

import numpy as np

from mannequin.motion import Motion
from mannequin.skeleton import BODY_NAMES, FOOT
from planners.verifier.faults import GROUND, Fault, owned
from worlds.arrays import Bools, Floats
from worlds.footing import MAX_SLOPE
from worlds.referee import FREE, Obstacles, Tick, faces_near
from worlds.world import World

MAX_DROP = 0.005  # m that a planted foot may be above what bears it; the sole is 2 mm of that
END_SHARE = 0.4  # of the foot, at the heel and at the toe: borne at both, it cannot tip
MAX_ROLL = 2.0  # degrees more than the ground
STILL = 0.001  # m/s
ENDS = ("heel", "toe")


def support_faults(
    world: World, motion: Motion, person: int, T_world_foot: Floats, kneels: Bools, tick: Tick
) -> Iterator[Fault]:
    """The faults of one person's planted feet, whose poses are F×2×4×4. In the frames in which the
    person `kneels`, a foot may rest on its toe."""
    planted = motion.foot_contact[:, person] | _unflagged(motion, person) & ~kneels[:, None]
    begins = planted & np.diff(planted, axis=0, prepend=False)
    rolls = np.degrees(np.arcsin(np.abs(T_world_foot[..., 2, 1]).clip(max=1.0)))
    rolled = planted & (rolls > MAX_ROLL)
    # A planted foot may not slide, so it is enough to look where something begins.
    rolled &= begins | (np.abs(np.diff(rolls, axis=0, prepend=rolls[:1])) > 1e-6)
    for check, (frames, sides) in ((_unborne, begins.nonzero()), (_on_edge, rolled.nonzero())):
        if not len(frames):
            continue
        bodies = np.array(FOOT)[sides]
        feet = np.column_stack([motion.capsules[frames, person, bodies], rolls[frames, sides]])
        for n, detail in check(world, feet, tick):
            parts = (owned(motion, person, BODY_NAMES[bodies[n]]), GROUND)
            yield Fault("stance", int(frames[n]), parts, detail)


def _unflagged(motion: Motion, person: int) -> Bools:
    """Where a foot must be planted, whatever its flag: it is still, and the other is not down."""
    moved = np.abs(np.diff(motion.capsules[:, person, list(FOOT), :6], axis=0)).max(axis=2)
    still = np.pad(moved < STILL * np.diff(motion.time)[:, None], ((1, 1), (0, 0)))
    return np.asarray(still[:-1] & still[1:] & ~motion.foot_contact[:, person, ::-1])


def _unborne(world: World, feet: Floats, tick: Tick) -> Iterator[tuple[int, str]]:
    """The feet (N×8: a capsule and a roll) with nothing under the heel or under the toe."""
    ends, radius = feet[:, :6].reshape(-1, 2, 3) - (0.0, 0.0, MAX_DROP), feet[:, 6:7]
    inner = ends + END_SHARE * (ends[:, ::-1] - ends)
    high = ends.max(axis=1) + radius
    lowered = np.column_stack([ends.reshape(-1, 3), inner.reshape(-1, 3), radius.repeat(2)])
    ground = Obstacles(world, ends.min(axis=1) - radius, high, tick)
    unborne = ground.touching_capsules(lowered).reshape(-1, 2) == FREE
    for n in np.flatnonzero(unborne.any(axis=1)).tolist():
        where = " or the ".join(end for end, free in zip(ENDS, unborne[n], strict=True) if free)
        yield n, f"it is planted with nothing within {1000 * MAX_DROP:g} mm under the {where}"


def _on_edge(world: World, feet: Floats, tick: Tick) -> Iterator[tuple[int, str]]:
    """The feet that are rolled farther than any walkable face under them slopes."""
    ends, reach = feet[:, :6].reshape(-1, 2, 3), 2.0 * feet[:, 6:7]
    low, high = ends.min(axis=1) - reach, ends.max(axis=1) + reach
    corners = world.vertices[world.faces[faces_near(world, low, high, tick)]]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    slopes = np.degrees(np.arctan2(np.hypot(*normals.T[:2]), np.abs(normals[:, 2])))
    slopes[slopes > math.degrees(MAX_SLOPE) + MAX_ROLL] = 0.0
    lows, highs = corners.min(axis=1), corners.max(axis=1)
    for n, roll in enumerate(feet[:, 7].tolist()):
        tick()
        under = ((lows <= high[n]) & (highs >= low[n])).all(axis=1)
        if roll > (slope := slopes[under].max(initial=0.0)) + MAX_ROLL:
            yield n, f"it is planted but rolls {roll:.1f}°, on ground that slopes {slope:.1f}°"
