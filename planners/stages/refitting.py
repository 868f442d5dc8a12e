"""Stage I from someone else's path, which is fitted to this person in place of a search."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from mannequin.grip import holdable
from planners._kernels.steering import HEADING, HOLD
from planners.clock import Clock, NotFound
from planners.search import prm
from planners.search.path import Path, may_turn, optimise
from planners.search.system import System
from planners.settings import PLANNERS
from worlds.arrays import Floats

SAME_END = 0.6  # m: stances at one load differ by less, from one person to another
MENDING_SAMPLES = 300  # for each edge that is not free for this person


def pattern_of(system: System, path: Path) -> Floats:
    """A path's states with each hold as a departure from the comfortable one."""
    states = path.states.copy()
    states[:, HOLD:] -= system.grip.neutral
    return states


def refitted(
    system: System,
    patterns: Sequence[Floats],
    start: Floats,
    goal: Floats,
    rng: np.random.Generator,
    clock: Clock,
) -> Path | None:
    """A free path along a pattern that has these ends; None if there is none, or all are blocked.

    Every edge is checked anew, so the path is as free as one that is searched for.
    """
    # Mending is the built-in roadmap's work.
    if not patterns or system.task.settings.planner not in PLANNERS:
        return None
    ends = np.array([start[:3], goal[:3]])
    gaps = [np.linalg.norm(pattern[[0, -1], :3] - ends, axis=1).max() for pattern in patterns]
    for n in np.argsort(gaps, kind="stable")[: np.less_equal(gaps, SAME_END).sum()]:
        states = _fitted(system, patterns[n], start, goal)
        with suppress(NotFound):
            path = end_to_end(
                [prm.query(system, *e, None, rng, clock, MENDING_SAMPLES) for e in pairwise(states)]
            )
            return path if len(path.states) == len(states) else optimise(system, path, rng, clock)
    return None


def end_to_end(paths: Sequence[Path]) -> Path:
    """One path from several, each of which starts where the one before it ends."""
    if len(paths) == 1:
        return paths[0]
    states = np.vstack([paths[0].states[:1], *(path.states[1:] for path in paths)])
    modes = np.concatenate([path.modes for path in paths])
    weight, rise = sum(path.weight for path in paths), sum(path.rise for path in paths)
    return replace(paths[0], states=states, modes=modes, weight=weight, rise=rise)


def _fitted(system: System, pattern: Floats, start: Floats, goal: Floats) -> list[Floats]:
    """The states of the pattern that are free for this person, between their own ends."""
    grip, states = system.grip, pattern.copy()
    states[:, HOLD:] = np.clip(states[:, HOLD:] + grip.neutral, grip.low, grip.high)
    if system.task.load is not None:
        states[~holdable(grip, states[:, HOLD:]), HOLD:] = grip.neutral
    ends = []
    for place, own, theirs in ((system.task.start, start, 0), (system.task.goal, goal, -1)):
        turned = own.copy()
        turned[HEADING] = states[theirs, HEADING]
        free = may_turn(system, place, own)
        ends.append(turned if free and system.first_free(turned[None])[0] == 0 else own)
    between = [state for state in states[1:-1] if system.first_free(state[None])[0] == 0]
    return [ends[0], *between, ends[1]]
