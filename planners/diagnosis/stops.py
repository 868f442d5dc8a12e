"""The places that a task has to visit, each with its height."""

import math
from dataclasses import dataclass, replace

import numpy as np

from planners._kernels.survey import supported
from planners.diagnosis.ground import Ground, posts_hit
from planners.search.ends import height_of
from planners.search.system import System, system_of
from planners.tasks import Place, Task
from worlds._kernels.ground import CELL
from worlds.arrays import Floats, Ints
from worlds.footing import SILL
from worlds.frames import UP
from worlds.index import lines_clear

# Metres from a resting load to the feet of someone who may reach it: beyond its edge, below, above.
TO_REST = (1.3, 2.2, 0.5)
EYE_HEIGHTS = (0.7, 1.15, 1.6)  # m, squatting to standing


@dataclass(frozen=True, eq=False)
class Stop:
    """`at` is the ground between the feet or, where the load `rests`, the middle of its underside.
    Someone who comes to it is `laden` or not. `heading` is in degrees."""

    name: str
    at: Floats
    heading: float | None
    rests: bool
    laden: bool


def walker_system(task: Task) -> System:
    """The search's view of the task's first person, with empty hands."""
    return system_of(replace(task, load=None, partner=None, pick=None, put=None))


def stops_of(task: Task) -> list[Stop]:
    """In order. Raises Blocked or InputError for a place whose height is not to be told."""
    system, loaded = walker_system(task), task.load is not None
    last = task.start if task.ends_at_put else task.goal

    def stand(name: str, place: Place, far: Place, laden: bool) -> Stop:
        at = np.array([*place.position[:2], height_of(system, name, place, far)])
        return Stop(name, at, place.heading, False, loaded and laden)

    def rest(name: str, place: Place | None) -> list[Stop]:
        if place is None:
            return []
        from planners.handling.rests import rest_of

        return [
            Stop(
                name, np.array(rest_of(task, name, place).base), place.heading, True, name == "put"
            )
        ]

    stops = [stand("start", task.start, last, task.pick is None), *rest("pick", task.pick)]
    stops += [
        stand(f"waypoint {n}", place, task.start, True) for n, place in enumerate(task.via, 1)
    ]
    stops += rest("put", task.put)
    return (
        stops
        if task.ends_at_put
        else [*stops, stand("goal", task.goal, task.start, task.put is None)]
    )


def beside(task: Task, ground: Ground, stop: Stop) -> Ints:
    """The spans from which someone might reach the load where it rests: those near it, and of
    them the ones from which it is seen, if it is from any."""
    assert task.load is not None
    (across, below, above), sides = TO_REST, np.ptp(task.load.vertices, axis=0)
    spans = ground.near(stop.at, across + math.hypot(*sides[:2]) / 2, below, above)
    seen, middle = np.zeros(len(spans), bool), stop.at + sides * UP / 2
    for height in EYE_HEIGHTS:
        eyes = ground.points[spans] + height * UP
        seen |= lines_clear(task.world, np.stack(np.broadcast_arrays(eyes, middle), axis=1))
    return spans[seen] if seen.any() else spans


def footing_for(task: Task, system: System, ground: Ground, stops: list[Stop]) -> list[Floats]:
    """Where to stand for each stop. For a resting load it is the nearest roomy place beside it, on
    the start's own ground if there is one, or else on the lowest."""
    room, feet = system.ground.room, []
    home = ground.island[ground.near(stops[0].at, CELL, CELL, CELL)]
    for stop in stops:
        if not stop.rests:
            feet.append(stop.at)
            continue
        spans = beside(task, ground, stop)
        cramped = posts_hit(
            task.world, ground.points[spans], SILL, room.crouched, room.radius + CELL
        )
        points, away = (
            ground.points[spans[~cramped]],
            ~np.isin(ground.island[spans[~cramped]], home),
        )
        order = np.lexsort((np.linalg.norm(points - stop.at, axis=1), points[:, 2].round(1), away))
        firm = (at for at in points[order] if supported(system.ground, at[None].copy()))
        feet.append(next(firm, feet[-1]))
    return feet
