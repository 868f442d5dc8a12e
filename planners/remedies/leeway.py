"""The ways in which a thing could be pushed, and how far it goes before it meets something."""

from collections.abc import Sequence

import numpy as np

from planners.remedies.things import Thing, only
from worlds.arrays import Floats
from worlds.frames import UP
from worlds.index import RAY, capsule_hits
from worlds.world import World

STEP = 0.01  # m
FARTHEST, FARTHEST_BUILT_IN = 200, 100  # steps: any more is no small shift
SHRUNK = 0.005  # m off each side, so that what it only touches does not hold it
MOST_EDGES = 1500  # the longest, of the thing and of what is round it
SUPPORT = 0.05  # m under a thing, within which there is what it stands on
TOWARD = 0.1  # m: a wall that is this far on one side of a place is not pushed toward it


def pushes(thing: Thing, rest: World, at: Sequence[float]) -> list[tuple[Floats, int]]:
    """Directions, each with the steps that it is free for; those that lead away from `at` first.

    A wall may run into the next one. Anything else stays clear of the `rest` of the world, and on
    the ground. What hangs overhead may be raised.
    """
    underside = np.array([*thing.bounds.mean(axis=0)[:2], thing.bounds[0, 2]])
    standing = _supported(rest, underside)
    ways = [*thing.axes, *-thing.axes] + ([] if standing else [UP])
    near = thing.points[np.linalg.norm(thing.points - at, axis=1).argmin()]
    away = np.clip(at, *thing.bounds) - at + 0.01 * (thing.bounds.mean(axis=0) - near)
    ways.sort(key=lambda way: -round(float(way @ away), 6))
    if thing.built_in:
        return [(way, FARTHEST_BUILT_IN) for way in ways if way @ away > -TOWARD]
    low, high = thing.bounds
    squeezed = np.maximum(1.0 - 2 * SHRUNK / np.maximum(high - low, 1e-9), 0.0)
    alone = only(thing.world, thing.faces)
    alone.vertices[:] = (alone.vertices - (low + high) / 2) * squeezed + (low + high) / 2
    reach = thing.bounds + np.array([[-1.0], [1.0]]) * FARTHEST * STEP
    # Two meshes cross where an edge of either meets the other. What crosses already may go on.
    own, round_it = _edges(alone, reach), _edges(rest, reach)
    own, round_it = own[capsule_hits(rest, own) < 0], round_it[capsule_hits(alone, round_it) < 0]

    def fits(by: Floats) -> bool:
        move = np.r_[by, by, 0.0]
        return bool(
            (capsule_hits(rest, own + move) < 0).all()
            and (capsule_hits(alone, round_it - move) < 0).all()
            and (not standing or _supported(rest, underside + by))
        )

    free = [
        next((n for n in range(FARTHEST) if not fits((n + 1) * STEP * way)), FARTHEST)
        for way in ways
    ]
    return [(way, steps) for way, steps in zip(ways, free, strict=True) if steps]


def _supported(rest: World, underside: Floats) -> bool:
    probe = [*(underside + SUPPORT * UP), *(underside - SUPPORT * UP), RAY]
    return bool(capsule_hits(rest, np.array([probe]))[0] >= 0)


def _edges(world: World, within: Floats) -> Floats:
    """The longest edges that may enter some bounds, as thin capsules."""
    corners = world.vertices[world.faces]
    corners = corners[
        ((corners.max(axis=1) >= within[0]) & (corners.min(axis=1) <= within[1])).all(axis=1)
    ]
    a, b = corners.reshape(-1, 3), np.roll(corners, 1, axis=1).reshape(-1, 3)
    longest = np.argsort(-np.linalg.norm(b - a, axis=1), kind="stable")[:MOST_EDGES]
    return np.column_stack([a[longest], b[longest], np.full(len(longest), RAY)])
