"""Empty hands on their way to the grasps: up in front of the body first, so that they pass the edge
of a table or a shelf, then forward beside the load, and in."""

import numpy as np

from mannequin._kernels.lifting import LOAD, NEAR, PLACED, TO_LOAD, TO_WORLD
from mannequin._kernels.posing import HANDS
from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.lifting.freedoms import moved
from mannequin.lifting.postures import Posture
from mannequin.lifting.station import Station
from mannequin.skeleton import (
    DOF_COUNT,
    DOF_GROUPS,
    FIRST_DOF,
    FOREARM,
    HAND,
    LOWER,
    UPPER,
    UPPER_ARM,
)
from mannequin.smoothing import ease, hump
from worlds.arrays import Floats

# Metres at the reference stature, and radians; set by eye.
OPEN = 0.035  # the hands are beside their grasps as they come
# For grasps at heights above the shoulders, the wrists wait above them; or below, fingers up.
ABOVE = ((-0.3, 0.1), (0.04, -0.1))
HELD_BACK = 0.16  # the wrists are ahead of the shoulders as they rise
FOLDED, STRETCHED = 0.31, 0.55  # the least and the most between a shoulder and its wrist then
HANGING, LEVEL = -0.62, -0.3  # the wrists are above the shoulders, from where the hands must rise
ELBOWS_FIRST = {"arms_on": -0.45, "elbows": 0.45}  # halfway up, which keeps the hands in
LOOKS, BACKS = 40, np.arange(0.0, 0.6, 0.03)  # at the rising hands; m behind the stance
SPARE = 0.15  # kept from the joints' limits

ARMS = np.flatnonzero([group == "grasp" for group in DOF_GROUPS])
WRISTS = np.concatenate([FIRST_DOF[hand] + np.arange(3) for hand in HAND])


def raised_share(station: Station, posture: Posture) -> float:
    """0 for hands that go down to their grasps, and 1 for those that go up as far as the elbows."""
    return float(np.interp(_wrists(station, posture)[2], (HANGING, LEVEL), (0.0, 1.0)))


def room_to_raise(station: Station, posture: Posture) -> float:
    """The least metres behind the stance at which the hands can rise without meeting anything."""
    if raised_share(station, posture) == 0.0:
        return 0.0
    rising, row = np.linspace(0.0, 1.0, LOOKS), posture.upright.copy()
    row[HANDS:PLACED] = posture.row[HANDS:PLACED]
    rows = np.tile(row, (LOOKS, 1))
    swing_arms(station, posture, rows, rising, 0.0 * rising)
    hands = np.add.outer((TO_WORLD, TO_LOAD), HAND + FOREARM).ravel()
    for back in BACKS:
        if station.measure(rows[:, None] + moved(stand_x=-back)).gaps[..., hands].min() >= NEAR:
            return float(back)
    return 0.0


def swing_arms(
    station: Station, posture: Posture, rows: Floats, rising: Floats, nearing: Floats
) -> None:
    """Write the arms' own angles into some rows, the first of which has them hanging. They are
    raised as `rising` (F) goes from 0 to 1, and brought to the grasps as `nearing` does."""
    raised, hanging = raised_share(station, posture), rows[0, ARMS].copy()
    ready = hanging + min(4.0 * raised, 1.0) * (_ready(station, posture, rows[0]) - hanging)
    rows[:, ARMS] = hanging + ease(rising)[:, None] * (ready - hanging)
    rows[:, ARMS] += ease(nearing)[:, None] * (posture.q[ARMS] - ready)
    rows += raised * hump(rising)[:, None] * moved(**ELBOWS_FIRST)


def aim_hands(station: Station, rows: Floats, aiming: Floats, closing: Floats) -> None:
    """In rows that end at the grasps, the hands' places follow the arms' own angles, and take over
    from them as `aiming` (F) goes from 0 to 1. The hands close on the load as `closing` does."""
    rows[:, PLACED] = 0.0
    wrists = station.mannequin.body_poses(station.measure(rows[:, None]).q[:, 0])[..., :3, 3][
        :, HAND
    ]
    away = (wrists - wrists[-1]) * (1.0, 0.0, 1.0)
    rows += (1.0 - ease(closing))[:, None] * moved(hands_out=OPEN)
    for side in range(2):
        rows[:, HANDS + 12 * side :][:, :3] += away[:, side]
    rows[:, PLACED] = ease(aiming)


def _wrists(station: Station, posture: Posture) -> Floats:
    """From between the shoulders at ease to between the wrists at the grasps, for the reference
    stature."""
    person = station.mannequin
    joints = person.body_poses(np.array([posture.upright[:DOF_COUNT], posture.q]))[..., :3, 3]
    between = joints[1, list(HAND)].mean(axis=0) - joints[0, list(UPPER_ARM)].mean(axis=0)
    return np.asarray(between * REFERENCE_STATURE / person.stature)


def _ready(station: Station, posture: Posture, upright: Floats) -> Floats:
    """The arms' angles with the hands held back, about as high as they will be at the grasps."""
    person, row = station.mannequin, upright.copy()
    size = person.stature / REFERENCE_STATURE
    ahead, _, up = _wrists(station, posture)
    up += np.interp(up, *ABOVE)
    ahead = max(min(ahead, HELD_BACK), np.sqrt(max(FOLDED**2 - up**2, 0.0)))
    reach = size * np.array([ahead, 0.0, up]) * min(STRETCHED / np.hypot(ahead, up), 1.0)
    shoulders = person.body_poses(row[:DOF_COUNT])[list(UPPER_ARM), :3, 3].mean(axis=0)
    row[HANDS:] = (posture.row + moved(hands_out=OPEN))[HANDS:]
    row[LOAD : LOAD + 3] = shoulders + reach - row[HANDS:LOAD].reshape(2, 12)[:, :3].mean(axis=0)
    q = station.measure(row[None]).q[0]
    q[WRISTS] = posture.q[WRISTS] / 2
    return np.asarray(q[ARMS].clip(LOWER[ARMS] + SPARE, UPPER[ARMS] - SPARE))
