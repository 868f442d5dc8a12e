"""Stage I's search: a free path for the cylinder and the load, optimised (section IV-A)."""

import contextlib
import math
import time
from functools import partial

import numpy as np

from planners._kernels.relief import HEADROOM, LEVEL, ON_STEPS, relief_of
from planners._kernels.timing import (
    lay_grid,
    pieces_of,
)
from planners.clock import Clock, NotFound
from planners.search import prm
from planners.search.checkers import on_checker
from planners.search.guide import close_marks, close_off_guide
from planners.search.path import Path, optimise
from planners.search.roadmap import Roadmap
from planners.search.system import System
from planners.search.taut import taut
from planners.search_record import Search
from planners.settings import OMPL_PLANNERS, ROADMAP_PLANNERS
from worlds.arrays import Floats
from worlds.lines import line_length

SECOND_OPINIONS, SECOND_OPINION_SAMPLES = 4, 4000
SECOND_OPINION_NODES = 32  # on all of them together: long paths get fewer
AGREED = 1.05  # the ratio of two paths' weights under which no further opinion is asked
DETOURS = 3  # searches for a way round steps, slopes and low headroom
RETURNS, OFF_ROUTE = 12, 0.6  # searches for a way nearer to a given route; m that are near enough
SLOPED = 0.003  # m from one point of a timing grid to the next


def find_path(
    system: System,
    start: Floats,
    goal: Floats,
    roadmap: Roadmap | None,
    rng: np.random.Generator,
    clock: Clock,
    most_samples: float = math.inf,
) -> Path:
    """Search with the planner that the task's settings name, and optimise what it finds. A roadmap
    gives up after `most_samples`."""
    began = time.perf_counter()
    if system.task.settings.planner in OMPL_PLANNERS:
        from planners.search.ompl import search

        first, found = search(system, start, goal, rng, clock), time.perf_counter()
        best = optimise(system, first, rng, clock)
    elif system.task.settings.planner not in ROADMAP_PLANNERS:
        from planners.search.plugged import searching

        with on_checker(system) as checked:
            first = searching.search(checked, start, goal, rng, clock, most_samples)
            found = time.perf_counter()
            best = optimise(checked, first, rng, clock)
    else:
        with on_checker(system) as checked:
            pulled = taut(checked, start, goal, clock) if roadmap is None else None
            first = pulled or _first_path(checked, start, goal, roadmap, rng, clock, most_samples)
            found = time.perf_counter()
            best = pulled or _improved(checked, first, start, goal, roadmap, rng, clock)
    lengths = partial(length_of, system, first), partial(length_of, system, best)
    clock.searches.append(Search(found - began, time.perf_counter() - found, *lengths))
    return best


def length_of(system: System, path: Path) -> float:
    """The metres that a path covers along the ground."""
    with contextlib.suppress(NotFound):
        places = _relief(system, path)[:, : LEVEL + 1]
        return line_length(places)
    return 0.0


def _improved(
    system: System,
    first: Path,
    start: Floats,
    goal: Floats,
    roadmap: Roadmap | None,
    rng: np.random.Generator,
    clock: Clock,
) -> Path:
    """The best of a roadmap's first path, optimised, and of other ways that are worth a search."""
    best = optimise(system, first, rng, clock)
    if system.along is not None and not len(system.ground.marks):
        return _back_to_route(system, best, rng, clock)
    # The optimiser seldom changes how a tight place is passed, but another search may.
    optimised = system.task.settings.optimisation_rounds > 0
    for _ in range(min(SECOND_OPINIONS, SECOND_OPINION_NODES // len(best.states)) * optimised):
        if not best.laboured or best.squeezed:
            break
        with contextlib.suppress(NotFound):
            other = prm.query(system, start, goal, roadmap, rng, clock, SECOND_OPINION_SAMPLES)
            best, worse = sorted(
                (best, optimise(system, other, rng, clock)), key=lambda p: p.weight
            )
            if worse.weight < AGREED * best.weight:
                break
        clock.check()
    best = _round_obstacles(system, best, rng, clock) if optimised else best
    if system.task.cost == "strain":
        from planners.stages.ducking import without_ducking

        return without_ducking(system, best, rng, clock)
    return best


def _back_to_route(system: System, path: Path, rng: np.random.Generator, clock: Clock) -> Path:
    """A path that takes no short cut far from the route that it is to keep along."""
    start, goal = path.states[0], path.states[-1]
    for _ in range(RETURNS):
        try:
            places = _relief(system, path)[:, : LEVEL + 1]
            system = close_off_guide(system, places, start, goal, clock, OFF_ROUTE)
            other = prm.query(system, start, goal, None, rng, clock, SECOND_OPINION_SAMPLES)
        except NotFound:
            break
        path = optimise(system, other, rng, clock)
    return path


def _relief(system: System, path: Path) -> Floats:
    pieces = pieces_of(path.states, path.modes)
    if not len(pieces):
        raise NotFound("the path goes nowhere")
    return relief_of(system.ground, pieces, lay_grid(pieces, system.limits))


def _round_obstacles(system: System, best: Path, rng: np.random.Generator, clock: Clock) -> Path:
    """A path that is no dearer. The first way that a roadmap finds may lead over stairs or under
    a beam that is cheaper to go round, and the optimiser cannot slide a path off either."""
    path, closed, start, goal = best, system.warier(), best.states[0], best.states[-1]
    for _ in range(DETOURS):
        try:
            relief = _relief(system, path)
            sloped = np.abs(np.gradient(relief[:, LEVEL])) > SLOPED
            hard = sloped | (relief[:, ON_STEPS] > 0.0) | (relief[:, HEADROOM] < np.inf)
            if not hard.any():
                break
            closed = close_off_guide(closed, relief[hard, : LEVEL + 1], start, goal, clock)
            path = prm.query(closed, start, goal, None, rng, clock, SECOND_OPINION_SAMPLES)
        except NotFound:
            break
        path = optimise(closed, path, rng, clock)
        best = min(best, path, key=lambda path: system.outline_weight(path.states, path.modes))
    return best


def _first_path(
    system: System,
    start: Floats,
    goal: Floats,
    roadmap: Roadmap | None,
    rng: np.random.Generator,
    clock: Clock,
    most_samples: float,
) -> Path:
    """A path round the marks, if one is soon found; otherwise any."""
    if system.set_back:
        with contextlib.suppress(NotFound):
            closed = close_marks(system, start, goal, clock)
            return prm.query(closed, start, goal, roadmap, rng, clock, SECOND_OPINION_SAMPLES)
    return prm.query(system, start, goal, roadmap, rng, clock, most_samples)
