"""Stage I by a plug-in planner, whose answer is checked and never trusted."""

from dataclasses import replace

import numpy as np

from planners._kernels.steering import SLIDE, STATE
from planners.clock import Clock
from planners.extensions.calling import Loaded, OutOfTime, load
from planners.search.explored import DeadEnd, explored_by
from planners.search.path import Path
from planners.search.plugged.budgets import Budget
from planners.search.plugged.problems import Query, query_of
from planners.search.plugged.sampling import Stream
from planners.search.plugged.space import ROUNDING
from planners.search.system import System
from planners.settings import SAMPLERS
from worlds.arrays import Floats

MAX_STATES = 20_000  # in a path


def search(
    system: System,
    start: Floats,
    goal: Floats,
    rng: np.random.Generator,
    clock: Clock,
    most_samples: float,
) -> Path:
    """A path by the planner that the settings name. Raises NotFound, or PluginError."""
    settings = system.task.settings
    planner = load("planner", settings.planner)
    problem = query_of(system, start, goal, rng, Budget(clock, most_samples))
    if settings.sampler not in SAMPLERS:
        problem = replace(problem, _draw=Stream(load("sampler", settings.sampler), problem).take)
    clock.say(f"Stage I: searching with {planner.title}")
    answer, reason = None, ""
    try:
        with planner.blamed():
            answer = planner.target(problem)
    except OutOfTime as stop:
        reason = str(stop)
    explored = explored_by(np.array([[start, start], *problem._moves]))
    if answer is None or (isinstance(answer, list | tuple) and not answer):
        late = f"the time ran out in Stage I, before {planner.title} found a whole path"
        reason = reason or (f"{planner.title} gave up" if problem.time_left else late)
        raise DeadEnd(reason, explored.short_of(goal, explored.edges[0, 0]))
    # A new problem, since the planner could have changed its own.
    states = _checked(planner, answer, query_of(system, start, goal, rng, Budget(clock)))
    return Path(states, np.full(len(states) - 1, SLIDE), explored=explored)


def _checked(planner: Loaded, answer: object, problem: Query) -> Floats:
    given = planner.numbers(answer, "its path", None, STATE)
    if not 0 < len(given) <= MAX_STATES:
        raise planner.error(
            f"gave a path of {len(given):,} states; give 2 to {MAX_STATES:,}, or None"
        )
    given = given.repeat(2 if len(given) == 1 else 1, axis=0)
    placed = problem._space.grounded(given[[0, -1]])[0]
    for name, n, end in (("start", 0, problem.start), ("goal", -1, problem.goal)):
        if (gap := problem.distance([given[n], placed[n]], end).min()) > ROUNDING:
            raise planner.error(
                f"gave a path that ends {gap:.3g} m from the {name}; begin with `problem.start` "
                "and end with `problem.goal`, or return None"
            )
        given[n] = end
    states, valid = problem._checked(given)
    if not valid.all():
        n = int(valid.argmin())
        raise planner.error(
            f"gave a path whose state {n}, at {_place(given[n])}, is not valid: "
            f"{problem._space.fault(given[n])}; keep only states that pass `problem.valid`"
        )
    moves = np.flatnonzero(problem.distance(states[:-1], states[1:]) > 0.0)
    for n in moves[~problem.connects(given[moves], given[moves + 1])][:1]:
        raise planner.error(
            f"gave a path that is not free from its state {n}, at {_place(states[n])}, to the "
            f"next, at {_place(states[n + 1])}; keep only motions that pass `problem.connects`"
        )
    return states[[0, *(moves[:-1] + 1), -1]]


def _place(state: Floats) -> str:
    return "({:.4g}, {:.4g}, {:.4g})".format(*state[:3].round(3))
