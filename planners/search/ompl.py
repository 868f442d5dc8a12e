"""OMPL's planners on the reduced system.

They search with OMPL's own uniform sampling and straight-line steering, and stop at their first
exact solution, which the path optimiser then turns into forward curves. Most tasks need no change
of hold, and are much easier without one, so a planner first has the load fixed in the arms. If that
takes long, it takes turns with a second planner of its kind, which has every coordinate.
"""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from ompl import base, geometric, util

from planners._kernels.steering import SLIDE
from planners._kernels.survey import supported
from planners.clock import Clock
from planners.search.explored import DeadEnd
from planners.search.heights import heights_of
from planners.search.ompl_motions import Validity
from planners.search.ompl_prm import RoadmapDriver
from planners.search.ompl_space import Space
from planners.search.path import Path
from planners.search.system import System
from worlds.arrays import Floats

RANGE = 1.0  # m: the longest edge of a tree, where OMPL's default is a fifth of the whole world
CELL = 0.5  # m, of KPIECE's grid over the floor, where OMPL's default is a random projection
HEAD_START, TURN = 20_000, 2000  # questions to the checker: with the load fixed; in each later turn


class Peer:
    """One of OMPL's planners at work on one space."""

    def __init__(self, system: System, space: Space, ends: tuple[Floats, Floats]) -> None:
        self.system, self.space, self.ends = system, space, ends
        self.validity = Validity(system, space, ends)
        self._information = information = self.validity.information()
        start, goal = map(space.vector, ends)
        self._problem = problem = base.ProblemDefinition(information)
        problem.setStartAndGoalStates(space.state(start), space.state(goal))
        objective = base.PathLengthOptimizationObjective(information)
        objective.setCostThreshold(base.Cost(math.inf))
        problem.setOptimizationObjective(objective)
        self._planner = planner = _planner(name_of(system), information, self.validity)
        planner.setProblemDefinition(problem)
        planner.setup()
        self._solve: Callable[[Callable[[], bool]], object] = (
            RoadmapDriver(planner, self.validity, (start, goal)).solve
            if isinstance(planner, geometric.PRM)
            else lambda stop: planner.solve(base.PlannerTerminationCondition(stop))
        )

    def advance(self, questions: int, clock: Clock) -> bool:
        """Search on for so much work; true once there is a path. A question is about as much
        effort as a roadmap's sample."""
        validity, before = self.validity, self.validity.asked
        until = before + min(questions, clock.effort)
        self._problem.clearSolutionPaths()  # An approximate one stops short of the goal.
        self._solve(lambda: validity.asked >= until or clock.expired)
        clock.spend(validity.asked - before)
        return bool(self._problem.hasExactSolution())

    def path(self) -> Path:
        """As the planner found it, or as it has been simplified."""
        found, size = self._problem.getSolutionPath(), self.space.size
        between = [self.validity.pose(tuple(state[0:size])) for state in found.getStates()[1:-1]]
        states = np.array([self.ends[0], *between, self.ends[1]])
        for row in states[1:-1]:
            supported(self.system.ground, row[None])
        return Path(states, np.full(len(states) - 1, SLIDE), explored=self.validity.explored())

    def simplify(self) -> None:
        """Shorten and smooth the path by all that OMPL has. A plan uses our optimiser instead."""
        self.validity.may_shorten = None
        geometric.PathSimplifier(self._information).simplifyMax(self._problem.getSolutionPath())


def name_of(system: System) -> str:
    return str(system.task.settings.planner).removeprefix("ompl:")


def prepare(system: System) -> None:
    """Build what the search needs of the world."""
    heights_of(system)
    if system.task.settings.checker == "fcl":
        from planners.search.ompl_fcl import fcl_of

        fcl_of(system.task.world)


def search(
    system: System, start: Floats, goal: Floats, rng: np.random.Generator, clock: Clock
) -> Path:
    """A path by the OMPL planner that the task's settings name. Raises NotFound."""
    return solved(system, start, goal, rng, clock).path()


def solved(
    system: System, start: Floats, goal: Floats, rng: np.random.Generator, clock: Clock
) -> Peer:
    """The planner that is first to find a path. Raises NotFound."""
    util.setLogLevel(util.LOG_NONE)
    util.RNG.setSeed(int(rng.integers(1, 2**31)))  # for the generators that are made from now on
    name, ends = name_of(system), (start, goal)
    clock.say(f"Stage I: searching with OMPL's {name}")
    peers = [Peer(system, Space(system, *ends, wide=False), ends)]
    if peers[0].advance(HEAD_START, clock):
        return peers[0]
    if (wide := Space(system, *ends, wide=True)).size > peers[0].space.size or wide.moves_load:
        peers.insert(0, Peer(system, wide, ends))
    for peer in itertools.takewhile(lambda _: not clock.expired, itertools.cycle(peers)):
        clock.say(f"Stage I: searching with OMPL's {name}")
        if peer.advance(TURN, clock):
            return peer
    seen = [peer.validity.explored().short_of(goal, 0) for peer in peers]
    nearest = min(seen, key=lambda explored: math.dist(explored.nearest[0], goal[:3]))
    raise DeadEnd(f"the time ran out in Stage I, before OMPL's {name} found a whole path", nearest)


def _planner(name: str, information: Any, validity: Validity) -> Any:
    planner, space = getattr(geometric, name)(information), validity.space
    if hasattr(planner, "setRange"):
        planner.setRange(RANGE)
    if name == "KPIECE1":
        axes = [0, 1, *[space.size - 1] * space.climbs]
        planner.setProjectionEvaluator(
            base.RealVectorOrthogonalProjectionEvaluator(space.ompl, [CELL] * len(axes), axes)
        )
        validity.may_shorten = lambda _: True
    return planner
