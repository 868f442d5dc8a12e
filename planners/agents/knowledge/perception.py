"""The one way from the world into an agent's memory: what it sees and hears."""

import math
from functools import partial

import numpy as np

from planners.agents._kernels.sensing import NEAR, look, sees_each
from planners.agents.knowledge.atlas import OCCUPIED
from planners.agents.knowledge.memory import Memory
from planners.agents.knowledge.traffic import FORGOTTEN, Habits, Sighting
from planners.agents.site import Site
from planners.walker import Lie, walker_of
from worlds.arrays import Floats
from worlds.index import index_of
from worlds.moving import Timetable

GLANCE = 1e-3  # s over which it judges a velocity
CLEARANCE = 0.06  # m more than its radius, that it keeps from a mover at rest
CORNERS = np.array([0, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j, 1, -1, 1j, -1j])

Eye = tuple[float, float, float]


class Perception:
    """`noticed` names the movers and the observers that were sensed last. `level` is the goal's
    height."""

    def __init__(self, site: Site, memory: Memory, level: float) -> None:
        self._level = level
        self._site, self._scenario, self._memory = site, site.scenario, memory
        self._index, self._walker = index_of(site.task.world), walker_of(site.task)
        self._prices = {1.0: 1.0, math.inf: math.inf}
        self._standing: list[tuple[float, ...]] = []
        self._habits: dict[str, Habits] = {}
        self.noticed: tuple[str, ...] = ()

    def sense(self, eye_height: float, gaze: float) -> None:
        """Look from the memory's stance, at its time."""
        memory, senses = self._memory, self._scenario.senses
        (x, y, z, _), time, atlas = memory.stance, memory.time, memory.atlas
        eye = (x, y, z + eye_height)
        movers = {
            mover.name: Sighting(time, *motion_at(mover.timetable, time), mover.world.bounds)
            for mover in self._scenario.movers
        }
        boxes = np.array([each.box for each in movers.values()]).reshape(-1, 7)
        view = (gaze, math.radians(senses.field_of_view) / 2, float(senses.sight))
        seen = look(self._index, boxes, atlas.cells, atlas.build, eye, z, view, time, self._level)
        rows, columns = seen.T
        if rows.size:
            factors = self._site.factors(atlas.centres(rows, columns))
            atlas.chart.terrain[rows, columns] = self._priced(factors)
            atlas.seen(rows, columns)
        self.noticed = (*self._movers(movers, boxes, eye, view), *self._observers(boxes, eye, view))

    def _priced(self, factors: Floats) -> Floats:
        """What a metre of each type of ground costs, in metres of road."""
        kinds, which = np.unique(factors, return_inverse=True)
        per_metre = partial(self._walker.per_metre, self._walker.cost)
        for factor in set(kinds.tolist()) - self._prices.keys():
            price = float(per_metre(Lie(0.0, factor)) / per_metre(Lie(0.0)))
            self._prices[factor] = max(price, 1.0)
        return np.array([self._prices[factor] for factor in kinds.tolist()])[which]

    def _sees(self, boxes: Floats, eye: Eye, view: Eye, points: Floats) -> bool:
        x, y = (points[:, :2] - eye[:2]).T
        away, (gaze, half, sight) = np.hypot(x, y), view
        ahead = x * math.cos(gaze) + y * math.sin(gaze) >= away * math.cos(half)
        points = points[(away <= NEAR) | (ahead & (away <= sight))]
        seen = np.zeros(len(points), np.bool_)
        if len(points):
            sees_each(self._index, boxes, eye, points, seen)
        return bool(seen.any())

    def _movers(self, movers: dict[str, Sighting], boxes: Floats, eye: Eye, view: Eye) -> list[str]:
        memory, noticed = self._memory, []
        for n, (name, now) in enumerate(movers.items()):
            others, before = np.delete(boxes, n, axis=0), memory.movers.get(name)
            heard = now.moving and now.gaps(memory.here, 0.0) <= self._scenario.senses.hearing
            if heard or self._sees(others, eye, view, _marks(boxes[n], eye)):
                memory.movers[name] = self._habits.setdefault(name, Habits()).noting(now)
                noticed.append(name)
            elif before is not None and (
                memory.time - before.time > FORGOTTEN
                if before.moving
                else self._sees(others, eye, view, _marks(before.box, eye))
            ):
                del memory.movers[name]
        self._chart_standing()
        return noticed

    def _chart_standing(self) -> None:
        """Close the cells round the movers that are at rest."""
        atlas = self._memory.atlas
        still = [mover for mover in self._memory.in_the_way() if not mover.moving]
        if (standing := [tuple(mover.pose.round(3)) for mover in still]) == self._standing:
            return
        self._standing, margin = standing, atlas.build.radius + CLEARANCE
        atlas.unbar(OCCUPIED)
        for mover in still:
            atlas.close(OCCUPIED, *atlas.near(mover, margin))

    def _observers(self, boxes: Floats, eye: Eye, view: Eye) -> list[str]:
        noticed = []
        for observer in self._scenario.observers:
            pose, velocity = motion_at(observer.timetable, self._memory.time)
            if observer.known or self._sees(boxes, eye, view, pose[None, :3].copy()):
                self._memory.threats.note(observer, pose, velocity)
                noticed.append(observer.name)
        return noticed


def motion_at(timetable: Timetable, time: float) -> tuple[Floats, Floats]:
    """The pose, and its rates over the moment before: nothing of what is to come."""
    before, now = timetable.at((time - GLANCE, time))
    return now, (now - before) / GLANCE


def _marks(box: Floats, eye: Eye) -> Floats:
    """Points of a box, any of which gives it away: round its sides, and nearest the eye."""
    turn = np.exp(1j * box[3])
    toward = complex(eye[0] - box[0], eye[1] - box[1]) / turn
    x, y = (
        np.append(box[4] * CORNERS.real, toward.real),
        np.append(box[5] * CORNERS.imag, toward.imag),
    )
    flat = (np.clip(x, -box[4], box[4]) + 1j * np.clip(y, -box[5], box[5])) * turn
    heights = np.full(len(flat), np.clip(eye[2] - box[2], -box[6], box[6]))
    return box[:3] + np.column_stack([flat.real, flat.imag, heights])
