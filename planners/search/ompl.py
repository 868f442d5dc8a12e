"""OMPL's planners on the reduced system.

They search the same nine coordinates, with OMPL's own uniform sampling and straight-line steering,
and ask our kernels whether a state or a motion is valid, so their edges carry the same guarantee.
They stop at their first exact solution, which the path optimiser then turns into forward curves.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from ompl import base, geometric, util

from mannequin.grip import holdable
from planners._kernels.edges import LEVER
from planners._kernels.steering import HEADING, HOLD, SLIDE, STATE
from planners._kernels.survey import supported
from planners.clock import Clock
from planners.search.explored import DeadEnd, Explored
from planners.search.path import Path
from planners.search.roadmap import MAX_EDGES
from planners.search.system import System
from worlds._kernels.ground import CELL
from worlds.arrays import Floats
from worlds.footing import SILL
from worlds.surface import heights_at

RANGE = 1.0  # m: the longest edge of a tree, where OMPL's default is a fifth of the whole world
HEADINGS = 1.25 * math.pi  # each side of the heading midway between those of the two ends


class Space:
    """The system's states as OMPL's vectors.

    A vector holds x, y, the heading and the free coordinates of the hold, with angles scaled to
    metres. Between ends at different heights it also holds z, which picks the nearest ground; else
    the ground is the start's. The heading is a line that overlaps itself, and not a circle, because
    OMPL's informed planners take no compound space.
    """

    def __init__(self, system: System, start: Floats, goal: Floats) -> None:
        grip, surface = system.grip, system.ground.surface
        self._free = [0, 1, HEADING, *(HOLD + np.flatnonzero(grip.high > grip.low))]
        self.climbs = abs(goal[2] - start[2]) > SILL
        self._free += [2] * int(self.climbs)
        self._scale = np.repeat([1.0, LEVER, 1.0, LEVER], [3, 1, 3, 3])[self._free]
        self._fixed = np.concatenate([start[:HOLD], grip.neutral])
        self._middle = start[HEADING] + math.remainder(goal[HEADING] - start[HEADING], math.tau) / 2
        x1, y1 = surface.x0 + surface.nx * CELL, surface.y0 + surface.ny * CELL
        z0, z1 = sorted((start[2], goal[2]))
        low = np.array([surface.x0, surface.y0, z0, self._middle - HEADINGS, *grip.low])
        high = np.array([x1, y1, z1, self._middle + HEADINGS, *grip.high])
        bounds = base.RealVectorBounds(len(self._free))
        for k, (at, scale) in enumerate(zip(self._free, self._scale, strict=True)):
            bounds.setLow(k, low[at] * scale)
            bounds.setHigh(k, high[at] * scale)
        self.ompl = base.RealVectorStateSpace(len(self._free))
        self.ompl.setBounds(bounds)

    def read(self, state: Any) -> Floats:
        row = self._fixed.copy()
        row[self._free] = state[0 : len(self._free)] / self._scale
        return row

    def write(self, row: Floats) -> Any:
        near = row.copy()
        near[HEADING] = self._middle + math.remainder(row[HEADING] - self._middle, math.tau)
        state = self.ompl.allocState()
        state[0 : len(self._free)] = (near[self._free] * self._scale).tolist()
        return state


def solve(
    space: Space,
    information: Any,
    planner: Any,
    ends: tuple[Floats, Floats],
    expired: Callable[[], bool],
) -> Floats | None:
    """Run a planner to its first exact solution; gives its states (N×10), or None."""
    problem = base.ProblemDefinition(information)
    problem.setStartAndGoalStates(space.write(ends[0]), space.write(ends[1]))
    objective = base.PathLengthOptimizationObjective(information)
    objective.setCostThreshold(base.Cost(math.inf))
    problem.setOptimizationObjective(objective)
    planner.setProblemDefinition(problem)
    planner.setup()
    planner.solve(base.PlannerTerminationCondition(expired))
    if not problem.hasExactSolution():  # An approximate solution stops short of the goal.
        return None
    path = problem.getSolutionPath()
    return np.array([space.read(path.getState(n)) for n in range(path.getStateCount())])


def reseed(rng: np.random.Generator) -> None:
    """Seed the generators that OMPL makes from now on, and silence its log."""
    util.setLogLevel(util.LOG_NONE)
    util.RNG.setSeed(int(rng.integers(1, 2**31)))


def search(
    system: System, start: Floats, goal: Floats, rng: np.random.Generator, clock: Clock
) -> Path:
    """A path by the OMPL planner that the task's settings name. Raises NotFound."""
    reseed(rng)
    name, space = system.task.settings.planner.removeprefix("ompl:"), Space(system, start, goal)
    loaded = system.task.load is not None

    def settled(rows: Floats) -> bool:
        if space.climbs and len(heights := heights_at(system.ground.surface, *rows[0, :2])):
            rows[0, 2] = heights[np.abs(heights - rows[0, 2]).argmin()]
        return supported(system.ground, rows)

    def grounded(state: Any) -> Floats:
        row = space.read(state)
        settled(row[None])
        return row

    def valid(state: Any) -> bool:
        rows = space.read(state)[None]
        return (
            settled(rows)
            and (not loaded or bool(holdable(system.grip, rows[:, HOLD:])[0]))
            and system.first_free(rows)[0] == 0
        )

    moves: list[tuple[Floats, Floats]] = [(start, start)]  # those that were found free

    class Motions(base.MotionValidator):
        def checkMotion(self, a: Any, b: Any) -> bool:
            clock.say(f"Stage I: searching with OMPL's {name}")
            if not valid(b) or system.slide_weight(*(move := (grounded(a), grounded(b)))) == np.inf:
                return False
            if len(moves) < MAX_EDGES:
                moves.append(move)
            return True

    information = base.SpaceInformation(space.ompl)
    information.setStateValidityChecker(valid)
    information.setMotionValidator(Motions(information))
    information.setup()
    planner = getattr(geometric, name)(information)
    if hasattr(planner, "setRange"):
        planner.setRange(RANGE)
    states = solve(space, information, planner, (start, goal), lambda: clock.expired)
    explored = _explored(np.array(moves))
    if states is None:
        reason = f"the time ran out in Stage I, before OMPL's {name} found a whole path"
        raise DeadEnd(reason, explored.short_of(goal, explored.edges[0, 0]))
    states = np.vstack([start, states[1:-1], goal])
    for row in states[1:-1]:
        settled(row[None])
    return Path(states, np.full(len(states) - 1, SLIDE), explored=explored)


def _explored(moves: Floats) -> Explored:
    """From N×2×10 states. Those at one place are one node."""
    states = moves.reshape(-1, STATE)
    _, first, nodes = np.unique(states[:, :3].round(6), True, True, axis=0)
    edges = np.column_stack([nodes.reshape(-1, 2), np.full(len(moves), SLIDE)])
    return Explored(states[first], edges)
