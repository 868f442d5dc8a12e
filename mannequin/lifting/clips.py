"""A lift as a motion, and what is wrong with one."""

from typing import NamedTuple

import numpy as np

from mannequin._kernels.holding import MAX_REACH
from mannequin._kernels.lifting import EDGES, LOAD, SWIVELS, TO_LOAD, TO_SELF
from mannequin._kernels.posing import SWIVEL
from mannequin.lifting.demands import HANDS_ON_LOAD, foot_ends, joint_centre
from mannequin.lifting.polishing import polished
from mannequin.lifting.script import Script
from mannequin.lifting.station import Measures, Station
from mannequin.manoeuvres.rows import feet_in
from mannequin.motion import Motion
from mannequin.skeleton import BODY_NAMES, DOF_GROUPS, DOF_NAMES, LOWER, UPPER
from worlds.arrays import Bools, Floats

GAP = 0.0015  # m that a body keeps from the load and the others
HAND_SINK = 0.001  # m that a hand may press into the load
OVER_THE_SOLE = 0.012  # m by which the centre of mass may be beyond the ends of the feet's axes
FASTEST = 10.0  # rad/s of any joint
MOST_SUDDEN = np.where(np.array(DOF_GROUPS) == "locomotion", 7.0, 4.0)  # rad/s from frame to frame
STILL = 0.01  # m/s or rad/s, under which a foot is planted


class Flaw(NamedTuple):
    """In a `frame`, `mover` ("load" or a body's name) does something that it must not."""

    frame: int
    mover: str
    why: str


def lift_clip(station: Station, script: Script) -> tuple[Motion, Flaw | None]:
    """The polished script as a motion in the world, and its first flaw that does not involve the
    world."""
    rows = polished(station, script)
    measures = Measures(*(a[:, 0] for a in station.measure(rows[:, None])))
    contact = _planted(rows, script.time)
    flaw = _flaw(station, script, measures, contact)
    q, time = station.in_the_world(measures.q), script.time
    resting = time <= script.lifted
    T_world_load = station.load_poses(rows[:, LOAD:SWIVELS])
    T_world_load[resting] = station.T_world_load
    motion = Motion(
        time,
        q[:, None],
        station.mannequin.capsules(q)[:, None],
        contact[:, None],
        T_world_load,
        hand_contact=np.tile((time >= script.held)[:, None, None], 2),
        load_resting=resting,
    )
    return motion, flaw


def _planted(rows: Floats, time: Floats) -> Bools:
    still = np.abs(np.diff(feet_in(rows)[..., :SWIVEL], axis=0)).max(axis=2) < STILL * time[1]
    padded = np.pad(still, ((1, 1), (0, 0)), constant_values=True)
    return np.asarray(padded[:-1] & padded[1:])


def _flaw(station: Station, script: Script, measures: Measures, contact: Bools) -> Flaw | None:
    time, q, gaps = script.time, measures.q, measures.gaps.copy()
    held = time >= script.held
    gaps[:, HANDS_ON_LOAD] += np.where(held, np.inf, GAP + HAND_SINK)[:, None]
    speeds = np.gradient(q, time, axis=0)
    sudden = np.abs(np.diff(q, 2, axis=0, prepend=q[:1], append=q[-1:])) / time[1]
    centre = joint_centre(measures, station.share(1.0) * (time > script.lifted))[:, 0]
    feet = foot_ends(measures)[..., 0]
    beyond = np.maximum(feet.min(axis=1) - centre, centre - feet.max(axis=1))
    # The spell of standing in which the load is lifted.
    spells = np.cumsum(~contact.all(axis=1))
    lifting = contact.all(axis=1) & (spells == spells[time.searchsorted(script.lifted)])
    bodies, joints = BODY_NAMES, DOF_NAMES
    checks = (
        (
            held[:, None] & (measures.used > MAX_REACH + 0.005),
            ("left_hand", "right_hand"),
            "falls short",
        ),
        ((q < LOWER) | (q > UPPER), joints, "is past its limit"),
        (gaps[:, TO_LOAD:TO_SELF] < GAP, bodies, "meets the load"),
        (gaps[:, TO_SELF:EDGES] < GAP, bodies, "meets another part of the body"),
        ((lifting & (beyond > OVER_THE_SOLE))[:, None], ["body"], "is out of balance"),
        (
            (np.abs(speeds) > FASTEST) | (sudden > MOST_SUDDEN),
            joints,
            "moves too abruptly",
        ),
    )
    for wrong, names, why in checks:
        for frame, column in np.argwhere(wrong)[:1]:
            return Flaw(int(frame), names[column], why)
    return None
