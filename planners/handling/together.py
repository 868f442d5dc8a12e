"""Carriers who lift one load in step, each at grasps and from places that are given."""

import math

import numpy as np

from mannequin._kernels.lifting import LOAD, SWIVELS
from mannequin.anthropometry import SOLE
from mannequin.lifting.freedoms import moved
from mannequin.lifting.postures import postures
from mannequin.lifting.script import Moves, Timing, moves_of, script_of, timing_of
from mannequin.lifting.station import Standing, Station
from mannequin.lifting.ways import RISES, Way
from mannequin.manoeuvres.rows import feet_in
from mannequin.motion import Motion
from mannequin.skeleton import FOOT, ROOT_YAW
from mannequin.splicing import side_by_side
from planners.handling.approaches import SLIM
from planners.handling.checking import sound_clip
from planners.handling.reach import unsound
from planners.handling.refusals import NO_FOOTING, Unhandled
from planners.handling.rests import Rest
from planners.tasks import Task
from worlds.arrays import Floats

TEMPO = 1.15  # two take longer than one, to keep in step


def lift_together(
    task: Task,
    rest: Rest,
    T_rest: Floats,
    hands: Floats,
    empty: Floats,
    laden: Floats,
    T_laden: Floats,
    borne: Floats,
) -> Motion:
    """From the poses `empty` (P×53), with the load at `T_rest`, to `laden` and `T_laden`. `hands`
    are T_load_hand (P×2×4×4), and each person bears the kg of `borne`. Raises Unhandled."""
    ends = [(Standing(a), Standing(b, T_laden)) for a, b in zip(empty, laden, strict=True)]
    options = [
        _options(_station(task, n, T_rest, laden[n], borne[n]), rest, hands[n], ends[n])
        for n in range(len(ends))
    ]
    refusals = []
    for n in range(max(map(len, options))):
        try:
            return _in_step(task, rest, [found[min(n, len(found) - 1)] for found in options])
        except Unhandled as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _station(task: Task, n: int, T_rest: Floats, q: Floats, borne: float) -> Station:
    assert task.load is not None
    person, heading = task.people[n], float(q[ROOT_YAW])
    feet = person.capsules(q)[list(FOOT)]
    level = float((feet[:, [2, 5]] - feet[:, 6:]).mean()) - SOLE
    turn = (0.0, 0.0, math.degrees(math.atan2(T_rest[1, 0], T_rest[0, 0]) - heading))
    return Station(task.world, person, task.load, turn, T_rest, level, heading, float(borne))


def _options(
    station: Station, rest: Rest, T_load_hand: Floats, ends: tuple[Standing, Standing]
) -> list[Moves]:
    """One person's, the least awkward first. Without steps, they lift where they will carry."""
    hands = station.hand_columns(T_load_hand)
    rows = np.array([station.row_of(end, hands) for end in ends])
    away = feet_in(rows[1]).mean(axis=0) - feet_in(rows[0]).mean(axis=0)
    standing = rows[0] + moved(stand_x=away[0], stand_y=away[1])
    found = postures(station, standing, hands[None], SLIM, 0.0)
    if not (sound := [posture for posture in found if posture.sound]):
        raise unsound(rest, station, found[0], SLIM)
    moves = [moves_of(station, posture, Way(RISES[0], 0.0), rows) for posture in sound]
    if not any(moves):
        raise Unhandled(rest, NO_FOOTING)
    return list(filter(None, moves))


def _in_step(task: Task, rest: Rest, moves: list[Moves]) -> Motion:
    timing = Timing(*np.max([timing_of(each, TEMPO) for each in moves], axis=0))
    scripts = [script_of(each, timing, task.settings.frame_rate) for each in moves]
    # All follow the first one's way for the load, which is theirs but for rounding.
    poses = moves[0].station.load_poses(scripts[0].rows[:, LOAD:SWIVELS])
    clips = []
    for each, script in zip(moves, scripts, strict=True):
        script.rows[:, LOAD:SWIVELS] = [each.station.load_columns(pose) for pose in poses]
        clips.append(sound_clip(rest, each.station, script))
    return side_by_side(clips)
