"""A scenario's task made ready for an agent: a mesh, two stances, and the ground to be mapped."""

import functools
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mannequin.body import Mannequin
from mannequin.manoeuvres.abilities import abilities
from mannequin.manoeuvres.clips import Stance
from mannequin.manoeuvres.crawling import get_down
from planners._kernels.steering import HEADING
from planners.agents._kernels.sensing import Build
from planners.agents.motor import Motor, Size
from planners.agents.scenario import Scenario
from planners.hiking import check_scale
from planners.results import Blocked
from planners.search.ends import end_states
from planners.search.system import system_of
from planners.tasks import Place, Task, in_a_mesh
from worlds.arrays import Bools, Floats
from worlds.errors import InputError
from worlds.index import capsule_hits
from worlds.open_floor import open_floor
from worlds.patches import factors_at
from worlds.solids import enclosing_part
from worlds.strips import MARGIN, strip_of
from worlds.terrain import Terrain

ROAMING = 40.0  # m beyond the start and the goal, within which an agent looks for a way
ROAMING_TERRAIN = 20.0  # m each side of the line between them
MAX_SPAN = 300.0  # m between them, along either axis


@dataclass(frozen=True, eq=False)
class Site:
    """`task` is the scenario's, in a mesh."""

    scenario: Scenario
    task: Task

    @property
    def area(self) -> tuple[Floats, Floats]:
        """The corners of the agent's map, which say nothing of the world."""
        stops = _stops(self.scenario)
        return stops.min(axis=0) - ROAMING, stops.max(axis=0) + ROAMING

    def factors(self, points: Floats) -> Floats:
        """The terrain factors at N×2 points; infinite in water."""
        factors, world = factors_at(self.scenario.patches, points), self.scenario.task.world
        if isinstance(world, Terrain):
            return np.maximum(factors, world.factors_at(world.to_cells(points)))
        return factors

    def is_dry(self, points: Floats) -> Bools:
        return np.isfinite(self.factors(points))

    def ends(self) -> tuple[Stance, Stance]:
        """Raises Blocked. A goal that moves is not checked."""
        task = self.task
        if self.scenario.goal_path is not None:
            task = replace(task, goal=Place(task.start.position))
        for end, place in (("start", task.start), ("goal", task.goal)):
            if not self.is_dry(np.array([place.position[:2]]))[0]:
                raise Blocked(end, place, "it is in water, or on closed ground")
        states = [state[[0, 1, 2, HEADING]].tolist() for state in end_states(system_of(task))]
        start, goal = map(Stance._make, states)
        spine = np.array(
            [[(*start[:2], start.z + up) for up in (0.3, task.mannequin.stature - 0.3)]]
        )
        for mover in self.scenario.movers:
            low, high = mover.local([0.0], spine)[0]
            touches = capsule_hits(mover.world, np.array([[*low, *high, 0.15]]))[0] >= 0
            if touches or enclosing_part(mover.world, low):
                raise Blocked("start", task.start, f"the mover {mover.name!r} is there")
        if self.scenario.goal_path is not None and task.start.heading is None:
            x, y = self.scenario.goal_path.at(0.0)[:2].tolist()
            start = start._replace(heading=math.atan2(y - start.y, x - start.x))
        return start, goal


def site_of(scenario: Scenario) -> Site:
    task, stops = scenario.task, _stops(scenario)
    if (span := float(np.ptp(stops, axis=0).max())) > MAX_SPAN:
        raise InputError(
            f"the goal is {span:.0f} m from the start, over an agent's limit of {MAX_SPAN:g} m; "
            "move it nearer, or use `plan`"
        )
    meshed = _on_terrain(task, stops) if isinstance(task.world, Terrain) else in_a_mesh(task)
    return Site(scenario, meshed)


def build_of(task: Task, size: Size) -> Build:
    """With a load in the hands there is only walking, ducking and striding."""
    walking = (size.radius, size.trunk, size.under, size.slim, size.height, size.lowest)
    if task.load is not None:
        return Build(
            *walking, math.inf, 0.0, size.step, 0.0, 0.0, 0.0, 0.0, size.gap, 0.0, size.gap
        )
    can = abilities(task.mannequin)
    crawling, ledges = (can.crawl_height, can.crawl_radius), (can.ledge_up, can.ledge_down)
    if not _can_kneel(task.mannequin):
        crawling = (math.inf, 0.0)
    over = (size.step, can.hurdle, can.hurdle_reach)
    return Build(*walking, *crawling, *over, *ledges, max(can.gap, size.gap), size.step, size.gap)


@functools.lru_cache(maxsize=16)
def _can_kneel(person: Mannequin) -> bool:
    """A very stout body's thighs meet its trunk."""
    task = Task(open_floor(), Place((0, 0)), Place((0, 0)), None, person)
    motor = Motor(task, Stance(0.0, 0.0, 0.0, 0.0), lambda points: np.ones(len(points), np.bool_))
    clip = get_down(task.world, person, motor.pose(), motor.stance, motor.rate)
    return clip is not None and motor.perform(clip)


def _stops(scenario: Scenario) -> Floats:
    """N×2: the start, and wherever the goal may be."""
    task, path = scenario.task, scenario.goal_path
    goals = [task.goal.position[:2]] if path is None else path.keys[:, 1:3]
    return np.vstack([task.start.position[:2], goals])


def _on_terrain(task: Task[Any], stops: Floats) -> Task:
    """The mesh is of a band, which a line that goes to and fro sweeps out."""
    check_scale(task.world)
    way = complex(*(stops[-1] - stops[0]))
    ahead = way / abs(way) if way else 1.0
    forward, left = np.array([ahead.real, ahead.imag]), np.array([-ahead.imag, ahead.real])
    beyond = (ROAMING_TERRAIN - MARGIN) * forward
    line = np.vstack([stops[0] - beyond, stops, stops[-1] + beyond])
    offsets = np.arange(MARGIN - ROAMING_TERRAIN, ROAMING_TERRAIN - MARGIN + 1.0, MARGIN)
    sweep = np.vstack([line[:: (-1) ** n] + offset * left for n, offset in enumerate(offsets)])
    start, goal = (replace(end, position=end.position[:2]) for end in (task.start, task.goal))
    routing = replace(task.routing, pace=task.pace)
    return replace(task, world=strip_of(task.world, sweep), start=start, goal=goal, routing=routing)
