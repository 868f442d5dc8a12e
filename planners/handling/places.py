"""Where the walks end: as near to the stance for a lift as the walker's cylinder may come."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mannequin.body import Mannequin
from mannequin.gait.course import LEAD_IN, LEAD_OUT, Course, Gait
from mannequin.gait.stages import can_stand
from mannequin.lifting.station import Standing, Station
from mannequin.motion import MIN_FRAME_RATE
from planners._kernels.steering import HEADING, HOLD, STATE
from planners._kernels.survey import supported
from planners.handling.approaches import SAME_GROUND, SLIM
from planners.handling.rests import tops
from planners.search.posing import load_poses, posed
from planners.search.system import System
from planners.tasks import Place
from worlds.arrays import Floats
from worlds.index import cylinder_hits
from worlds.open_floor import open_floor

BACKS = np.append(0.0, np.arange(0.06, 2.5, 0.04))  # m behind the stance
ASIDES = (0.0, 0.08, -0.08, 0.16, -0.16, 0.28, -0.28)  # m to the left of it
SPARE = 0.015  # m nearer to the load, at which a place must still be free
CLEAR_OF_LOAD = 0.03  # m between the walker's cylinder and the resting load
STILL_FRAMES = math.ceil((LEAD_IN + LEAD_OUT) * MIN_FRAME_RATE) + 1


class WalkEnd(NamedTuple):
    """A place, and the pose in which the gait stands there."""

    place: Place
    standing: Standing


def walking_room(system: System) -> float:
    """The metres from a resting load to the nearest place at which a walk can end."""
    return float(system.ground.room.radius + CLEAR_OF_LOAD)


def walk_end(system: System, station: Station, stance: Floats, least: float) -> WalkEnd | None:
    """The nearest free place that is `least` metres or more behind a stance (x and y in the
    station's frame), facing the same way, and with nothing in between."""
    facing = np.exp(1j * station.heading)
    origin = complex(*station.T_world_station[:2, 3]) + facing * complex(*stance[:2])
    backs = np.append(least, BACKS[least < BACKS]) if least > 0.0 else BACKS
    backs = backs[backs < _room_behind(system, station, origin - facing * BACKS)]
    away = (-backs[:, None] + 1j * np.array(ASIDES)).ravel()
    at = origin + facing * away[np.argsort(np.abs(away) + np.abs(away.imag), kind="stable")]
    states = np.zeros((len(at), STATE))
    states[:, 0], states[:, 1], states[:, 2] = at.real, at.imag, station.level
    states[:, HEADING], states[:, HOLD:] = station.heading, system.grip.neutral
    states[:, 2] = tops(station.world, states[:, :3], 2.0 * SAME_GROUND)
    states = states[np.isfinite(states[:, 2])]
    while len(states) and (n := system.first_free(states)[0]) >= 0:
        state, states = states[n], states[n + 1 :]
        nearer = state + SPARE * np.pad([facing.real, facing.imag], (0, STATE - 2))
        if system.first_free(nearer[None])[0] < 0 or not supported(
            system.ground, state[None].copy()
        ):
            continue
        if not can_stand(station.world, station.mannequin, state[None, :HOLD])[0]:
            continue
        if (standing := standing_at(system, state)) is not None:
            return WalkEnd(Place(state[:3].tolist(), math.degrees(station.heading)), standing)
    return None


def _room_behind(system: System, station: Station, points: NDArray[np.complex128]) -> float:
    """The first of `BACKS`, at these points, where a body that was free meets something."""
    room = system.ground.room
    heights = station.level + np.array([room.step, room.crouched])
    slim = np.column_stack([points.real, points.imag, np.tile([*heights, SLIM], (len(points), 1))])
    hit = cylinder_hits(station.world, slim) >= 0
    return float(BACKS[1:][hit[1:] & ~hit[:-1]].min(initial=np.inf))


def at_ease(mannequin: Mannequin, gait: Gait) -> Floats:
    """The pose in which a gait stands at the origin of a level floor, with empty hands."""
    track = np.zeros((STILL_FRAMES, 4))
    course = Course(open_floor(), mannequin, track, MIN_FRAME_RATE, np.zeros(STILL_FRAMES))
    return np.asarray(gait.walk(course).q[0])


def standing_at(system: System, state: Floats) -> Standing | None:
    """The gait's pose in a state, unless a heel must rise."""
    carrier = np.tile(state, (STILL_FRAMES, 1))
    walked = system.task.gait.walk(system.course(carrier, MIN_FRAME_RATE, np.zeros(STILL_FRAMES)))
    carrier[:, 2] = walked.ground
    still, _ = posed(system.grip, walked.q[:1].copy(), carrier[:1].copy())
    poses = load_poses(system.task.load, still.load)
    if not walked.contact[0].all():
        return None
    return Standing(still.q[0], None if poses is None else poses[0])
