"""The search for a way through a tight place, where a roadmap has come to a halt.

A tree grows from all that the roadmap has joined to the start, and another from all that it has
joined to the goal. Where an end's heading is free, they also grow from its other headings: a long
load may pass a corner only one way round, and there may be no room to turn it.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from mannequin.grip import holdable
from planners._kernels.draws import seeded
from planners._kernels.steering import HEADING, HOLD, STATE
from planners._kernels.trees import PARENT, SIDE, SIGNATURE, Trees, reach_out, sign_all
from planners.clock import Clock
from planners.search.path import may_turn, shaving
from planners.search.system import System
from planners.tasks import Place
from worlds._kernels.ground import CELL
from worlds.arrays import Floats
from worlds.graphs import way_back

BATCH = 40  # targets between two looks at the clock
TARGET_EFFORT = 5  # a target takes about as long as this many samples of a roadmap
FIRST_TARGETS, GROWTH, MOST_TARGETS = 600, 1.3, 4000  # of a bout
NODES_PER_TARGET = 12  # for which there is room
ROOMY_BOUTS, SHAVED = 2, 0.006  # after these, the load's margin is so many metres less
HEADINGS = 72  # tried at an end whose heading is free
AT_THE_GAP = 0.7  # of the targets; the rest lie anywhere along the guide
BEYOND = 0.6  # m, and the load's radius, before and after the gap that count as at it
SCATTER = 0.5  # m, at most, round an anchor
SQUARE, SQUARE_SCATTER = 0.5, 0.25  # of the targets, which face along the way or across it; rad
HANDLING = 0.5  # of the targets and the steps, which move the load in the arms
MOST_SKIPPED = 80  # nodes, by one slide
HOLDS = 400  # drawn for the targets


class Passage(NamedTuple):
    """`states` (N×10) with a free slide from each to the next. The first and the last are the rows
    `roots` of what the trees grew from, or -1 for another heading of that end."""

    states: Floats
    roots: tuple[int, int]
    shaved: float  # as in a Path


def squeeze(
    system: System,
    joined: tuple[Floats, Floats],
    anchors: Floats,
    bout: int,
    rng: np.random.Generator,
    clock: Clock,
) -> Passage | None:
    """A way between the states that are `joined` to the start and to the goal, each of which comes
    first in its array; or None. Each `bout` begins afresh, and goes on for longer.
    Every other one keeps the load still in the arms, which leaves far less to search."""
    targets = min(FIRST_TARGETS * GROWTH ** min(bout, 100), MOST_TARGETS)
    handling, shaved = bout % 2 == 1, SHAVED * (bout >= ROOMY_BOUTS)
    system = shaving(system, shaved)
    places = system.task.start, system.task.goal
    sides = [
        np.vstack([states, _turned(system, place, states[0])])
        for place, states in zip(places, joined, strict=True)
    ]
    trees = _planted(system, sides, int(NODES_PER_TARGET * targets))
    holds = _holds(system, rng) if handling else system.grip.neutral[None]
    along, draws = KDTree(anchors[:, :3]), seeded(rng)
    fronts, seen = [0, len(anchors) - 1], 0
    for _ in range(0, int(targets), BATCH):
        if clock.expired or trees.used[0] == len(trees.states):
            break
        fresh, seen = slice(seen, trees.used[0]), trees.used[0]
        at, side = along.query(trees.states[fresh, :3])[1], trees.links[fresh, SIDE]
        fronts = [at[side == 0].max(initial=fronts[0]), at[side == 1].min(initial=fronts[1])]
        aims = _targets(system, anchors, fronts, holds, rng)
        met = reach_out(system.ground, system.grip, trees, aims, HANDLING * handling, draws)
        clock.spend(BATCH * TARGET_EFFORT)
        clock.say(f"Stage I: feeling through a tight place, {trees.used[0]} nodes")
        if met[0] >= 0:
            parents = trees.links[:, PARENT]
            nodes = way_back(parents, met[0])[::-1] + way_back(parents, met[1])
            first, last = nodes[0], nodes[-1] - len(sides[0])
            roots = first if first < len(joined[0]) else -1, last if last < len(joined[1]) else -1
            return Passage(_straightened(system, trees.states[nodes]), roots, shaved)
    return None


def _turned(system: System, place: Place, end: Floats) -> Floats:
    """The free states that differ from an end only in their heading, if it may have another."""
    if not may_turn(system, place, end):
        return np.empty((0, STATE))
    states = np.tile(end, (HEADINGS - 1, 1))
    states[:, HEADING] += 2 * np.pi / HEADINGS * np.arange(1, HEADINGS)
    return states[[system.first_free(state[None])[0] == 0 for state in states]]


def _planted(system: System, sides: list[Floats], room: int) -> Trees:
    roots = np.vstack(sides)
    count, size = len(roots), len(roots) + room
    trees = Trees(
        np.empty((size, STATE)),
        np.empty((size, SIGNATURE)),
        np.empty((size, 2), np.int64),
        np.array([count]),
    )
    trees.states[:count], trees.links[:count, PARENT] = roots, -1
    trees.links[:count, SIDE] = np.arange(count) >= len(sides[0])
    sign_all(system.grip, roots, trees.signatures)
    return trees


def _holds(system: System, rng: np.random.Generator) -> Floats:
    """The comfortable hold, and then others that work."""
    grip = system.grip
    away = rng.uniform(grip.low, grip.high, (HOLDS, 6)) - grip.neutral
    holds = grip.neutral + away * (rng.uniform(size=(HOLDS, 6)) < 0.5)
    return np.vstack([grip.neutral, holds[holdable(grip, holds)]])


def _targets(
    system: System, anchors: Floats, fronts: list[int], holds: Floats, rng: np.random.Generator
) -> Floats:
    """States, free or not, along the guide: most of them round the anchors that the trees reach."""
    margin = (BEYOND + system.grip.radius) / CELL
    near = rng.choice(fronts, BATCH) + rng.uniform(-margin, margin, BATCH)
    at = np.where(rng.uniform(size=BATCH) < AT_THE_GAP, near, rng.uniform(0, len(anchors), BATCH))
    states = np.empty((BATCH, STATE))
    states[:, :HOLD] = anchors[np.clip(at.astype(int), 0, len(anchors) - 1)]
    states[:, :2] += rng.uniform(0, SCATTER, (BATCH, 1)) * rng.normal(size=(BATCH, 2))
    square = np.pi / 2 * rng.integers(4, size=BATCH) + rng.normal(0, SQUARE_SCATTER, BATCH)
    anyhow = rng.uniform(-np.pi, np.pi, BATCH)
    states[:, HEADING] += np.where(rng.uniform(size=BATCH) < SQUARE, square, anyhow)
    handled = rng.uniform(size=BATCH) < HANDLING
    states[:, HOLD:] = holds[handled * rng.integers(len(holds), size=BATCH)]
    return states


def _straightened(system: System, states: Floats) -> Floats:
    """Without the states that a free slide can skip."""
    kept = [0]
    while (here := kept[-1]) < len(states) - 1:
        onward = range(min(here + MOST_SKIPPED, len(states) - 1), here + 1, -1)
        free = (n for n in onward if system.slide_weight(states[here], states[n]) < np.inf)
        kept.append(next(free, here + 1))
    return states[kept]
