"""The grasps and postures with which a load may be handled at one rest, turned one way."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mannequin.lifting.freedoms import moved
from mannequin.lifting.postures import Posture, postures
from mannequin.lifting.raising import least_step_back
from mannequin.lifting.reaching import room_to_raise
from mannequin.lifting.station import Standing
from mannequin.lifting.ways import Way, way_out
from mannequin.load import Load
from mannequin.strain.statics import static_strain
from planners.clock import Clock
from planners.handling.approaches import SLIM, Approach, Surroundings
from planners.handling.handling import Handling
from planners.handling.places import WalkEnd, at_ease, walk_end, walking_room
from planners.handling.refusals import Unhandled
from planners.search.system import System, system_of
from planners.tasks import Task
from worlds.arrays import Floats

CARRIED_AT = 0.58  # of the stature: about the height of a carried load's centre
TRIES = ((0.0, 1.0), (0.12, 1.3))  # m of more room at both ends, and times the usual tempo
GIVING_WAY = 0.04  # m
FAR_BACK = 0.8  # m behind the stance, where a carried load is clear of most supports
GENTLY = 1.3  # times the usual tempo, for the least strain
POSTURE_WORK, CLIP_WORK = 3000, 3000  # as `Clock.spend` counts


class Option(NamedTuple):
    """`back` is the static N on the low back as the load leaves its support."""

    approach: Approach
    way: Way
    posture: Posture
    back: float


def options_at(
    around: Surroundings, approach: Approach, hands: Mapping[int, Floats], clock: Clock
) -> list[Option]:
    """For numbered pairs of hands, sound or not, the least awkward first. Raises Unhandled."""
    station, person = approach.station, approach.station.mannequin
    clock.check()
    clock.spend(POSTURE_WORK)
    way = way_out(station, CARRIED_AT * person.stature)
    if way is None:
        raise Unhandled(around.rest, "there is no room to lift it and draw it out")
    columns, numbers = np.array(list(hands.values())), list(hands)
    standing = Standing(station.in_the_world(at_ease(person, around.system.task.gait)))
    walked = (
        station.bounds[0, 0] - walking_room(around.system) - max(approach.stand_off - SLIM, 0.0)
    )
    row = station.row_of(standing, columns[0]) + moved(stand_x=walked)
    found = postures(station, row, columns, approach.stand_off, way.draw)
    q = np.array([posture.q for posture in found])
    backs = static_strain(person, q, station.load.mass, station.rest[:3]).back
    return [
        Option(approach, way, posture._replace(number=numbers[posture.number]), float(back))
        for posture, back in zip(found, backs, strict=True)
    ]


def handling_of(
    task: Task, around: Surroundings, option: Option, grip: Load, clock: Clock
) -> Handling:
    """With its clip made and checked. Raises Unhandled."""
    station, posture = option.approach.station, option.posture
    carrying, stance = system_of(replace(around.system.task, load=grip)), posture.upright[:2]
    clear = stance[0] - station.bounds[0, 0] + walking_room(around.system) - 1e-6
    before = max(clear, room_to_raise(station, posture))
    way = _way_to_the_carry(carrying, option)
    after = least_step_back(station, posture, way, carrying.grip)
    refusals, usual = [], GENTLY if task.cost == "strain" else 1.0
    for more, tempo in TRIES:
        clock.check()
        clock.spend(CLIP_WORK)
        empty = _roomiest(around.system, option, max(before, 0.0) + more, clear)
        laden = _roomiest(carrying, option, max(after, 0.0) + more, 0.0)
        if empty is None or laden is None:
            how = "with the load" if empty else "before it"
            refusals.append(Unhandled(around.rest, f"there is no room to stand {how}"))
            break
        ends, rate = (empty, laden), task.settings.frame_rate
        handling = Handling(around.rest, grip, station, posture, way, ends, rate, usual * tempo)
        try:
            _ = handling.clip
        except Unhandled as refusal:
            refusals.append(refusal)
        else:
            return handling
    raise refusals[0]


def _way_to_the_carry(carrying: System, option: Option) -> Way:
    """A tall load, or a crouched gait, may carry it lower than a table from which it could rise to
    the usual height. It must then be drawn off the table too."""
    station = option.approach.station
    end = _roomiest(carrying, option, FAR_BACK, 0.0)
    if end is None or end.standing.T_world_load is None:
        return option.way
    way = way_out(station, float(station.load_columns(end.standing.T_world_load)[2]))
    return way if way and way.draw > option.way.draw else option.way


def _roomiest(system: System, option: Option, wanted: float, least: float) -> WalkEnd | None:
    """The metres `wanted` behind the stance or, in a narrow aisle, as many as there is room for."""
    for back in np.append(np.arange(wanted, max(least, 0.0), -GIVING_WAY), least):
        if found := walk_end(system, option.approach.station, option.posture.upright[:2], back):
            return found
    return None
