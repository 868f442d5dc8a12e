"""From a draft to rows that keep to the `demands`: the least and smoothest change, as a cubic
B-spline in time for each freedom (motion warping, after Witkin and Popović 1995)."""

import math

import numpy as np

from mannequin._kernels.lifting import EDGES, PLACED
from mannequin.lifting.demands import (
    CENTRED,
    HANDS_ON_LOAD,
    ROOM,
    breaches,
    joint_centre,
    middle_of_feet,
)
from mannequin.lifting.fitting import Problems, fit
from mannequin.lifting.freedoms import directions
from mannequin.lifting.script import Script
from mannequin.lifting.station import Measures, Station
from mannequin.smoothing import ease
from worlds.arrays import Floats, Ints

KNOT, LOOKS = 0.25, 10.0  # s between knots; samples a second
# How unwelcome a metre or a radian of each freedom is: always; while the arms go by their own
# angles; while the hands near the load; and once it is lifted.
BODY = {"hips_x": 2.0, "hips_y": 3.0, "hips_z": 4.0, "hinge": 1.2, "spine": 1.5, "nod": 1.5}
BODY |= {"knees_out": 1.5, "shoulders_on": 2.0, "shoulders_up": 2.5, "elbows_out": 0.7}
SWINGING = {"arms_on": 0.5, "arms_out": 0.9, "elbows": 0.4}
NEARING = {"hands_x": 2.0, "hands_out": 4.0, "hands_z": 2.0}
LIFTED = {"load_x": 4.0, "load_z": 4.0, "load_tilt": 2.5}
SMOOTHNESS = 3.0  # the weight of a spline's second differences, against that of its values
TAKING = 0.5  # s each side of the lift, over which the balance goes over to that with the load
SETTLING = 0.8  # s at each end, over which it goes over to that of the walk
ROUNDS, PASSES, ADDED = 12, 3, 20
AMISS, HOPELESS = 0.7, 10.0  # as `breaches` gives it


def polished(station: Station, script: Script) -> Floats:
    """The rows of a script, changed. A load that is shared keeps its way."""
    time = script.time
    spells = [
        (BODY, 0.0, time[-1]),
        (SWINGING, 0.0, script.placed + KNOT),
        (NEARING, script.aimed - 2 * KNOT, script.held),
    ]
    if station.alone:
        free = {n: w for n, w in LIFTED.items() if n != "load_tilt" or not station.load.level}
        spells.append((free, script.lifted, time[-1]))
    weights = {name: weight for names, _, _ in spells for name, weight in names.items()}
    count = math.ceil(time[-1] / KNOT)
    basis = np.array([_splines(time, a, b, count) for names, a, b in spells for _ in names])
    bend = np.diff(np.eye(count + 4), 2, axis=0)[:, 2:-2]
    ridge = np.kron(
        np.diag(list(weights.values())) ** 2, np.eye(count) + SMOOTHNESS**2 * bend.T @ bend
    )

    wishes = _wishes(station, script, station.measure(script.rows[:, None]))
    ways, whole = directions(tuple(weights)), np.arange(len(time))

    def problems_at(frames: Ints) -> Problems:
        room, shares, borne, target = (wish[frames, None] for wish in wishes)

        def misses(tried: Floats, _: Ints) -> Floats:
            measures = station.measure(tried)
            off = CENTRED * (joint_centre(measures, borne) - target)
            missed = breaches(measures, room, script.rows[frames, None, PLACED], shares)
            return np.concatenate([off, missed], axis=-1)

        return Problems(script.rows[None, frames], ways, basis[:, frames], misses, ridge)

    # The frames between the samples are looked at afterwards, and any that are amiss join them.
    x, frames = np.zeros((1, len(weights), count)), whole[:: max(round(1 / (LOOKS * time[1])), 1)]
    for _ in range(PASSES):
        x, _ = fit(problems_at(frames), x, ROUNDS)
        rows = problems_at(whole).rows_at(x, whole[:1])
        missed = np.abs(problems_at(whole).misses(rows[:, :, None], whole[:1])[0, :, 0, 2:]).max(
            axis=1
        )
        if not AMISS <= missed.max() < HOPELESS:
            break
        worst = np.argsort(-missed, kind="stable")[:ADDED]
        frames = np.union1d(frames, worst[missed[worst] >= AMISS])
    return np.asarray(rows[0])


def _splines(time: Floats, begin: float, end: float, count: int) -> Floats:
    """F×count: cubic B-splines that lie wholly between two times. Any left over are zero."""
    spans = max(math.ceil((end - begin) / KNOT), 4)
    away = np.abs((time[:, None] - begin) / (end - begin) * spans - 2.0 - np.arange(count))
    splines = (np.maximum(2.0 - away, 0.0) ** 3 - 4.0 * np.maximum(1.0 - away, 0.0) ** 3) / 6.0
    return np.asarray(splines * (np.arange(count) < spans - 3))


def _wishes(station: Station, script: Script, draft: Measures) -> tuple[Floats, ...]:
    """For each frame: the room wanted; two shares of the load with which to be in balance; one with
    which to be centred; and where."""
    time = script.time
    room = np.tile(ROOM, (len(time), 1))
    # What is near at the ends, or as the load leaves its support, is allowed to be.
    room[:, EDGES:] = np.minimum(room[:, EDGES:], draft.gaps[:, 0, EDGES:].clip(0.005) - 0.002)
    room[time <= script.lifted, EDGES:] = -np.inf
    closing = ease((time - script.placed) / (script.held - script.placed))
    room[:, HANDS_ON_LOAD] *= 1.0 - closing[:, None]
    room[np.ix_(time >= script.held, HANDS_ON_LOAD)] = -np.inf
    since = time - script.lifted
    shares = station.share(np.column_stack([since > KNOT / 2, since > -KNOT / 2]).astype(float))
    borne, middle = (
        station.share(ease((since + TAKING) / (2 * TAKING))),
        middle_of_feet(draft)[:, 0],
    )
    # The feet go by fits and starts, and the weight does not.
    window = np.hanning(2 * round(TAKING / time[1]) + 1)
    padded = np.pad(middle, ((len(window) // 2,), (0,)), mode="edge")
    target = np.column_stack(
        [np.convolve(part, window / window.sum(), "valid") for part in padded.T]
    )
    target[:, 1] += script.sway
    off = joint_centre(draft, borne[:, None])[:, 0] - target
    for frame, near in ((0, time), (-1, time[-1] - time)):
        target += (1.0 - ease(near / SETTLING))[:, None] * off[frame]
    return room, shares, borne, target
