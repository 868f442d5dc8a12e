"""The lifts, set-downs and carries of a motion, measured for the NIOSH and Liberty equations."""

import cmath
import math
from collections.abc import Iterator

import numpy as np

from mannequin.landmarks import floor_under
from mannequin.motion import Motion
from mannequin.skeleton import FOOT
from mannequin.strain.liberty import DISTANCE_RANGE, carrying_limit
from mannequin.strain.niosh import HORIZONTAL_RANGE, lifting_limit
from mannequin.strain.series import Series
from planners.strain.value import Carry, Lift
from planners.tasks import Task
from planners.verifier.poses import body_of_person
from worlds.arrays import Floats
from worlds.series import runs_in

SHORTEST_CARRY = 0.5  # m; less is a shuffle within a lift
UNEVEN = 0.15  # m up or down, from which a carry is not on the level
PACING = 0.5  # s between the points of a carry's length, so that the sway adds little


def lifts_of(task: Task, motion: Motion, series: Series) -> Iterator[tuple[Lift, list[str]]]:
    """Each person's part in each, with the ways in which it is outside the equation's range."""
    job = task.limits
    for person, first, last in _spells(task, motion):
        heights = _hand_heights(motion, series, person, first, last)
        walking = ~motion.foot_contact[first : last + 1, person].all(axis=1)
        carried = walking.any() and _distance(motion, person, first, last) >= DISTANCE_RANGE[0]
        for kind, frame, beside in (("lift", first, first - 1), ("set-down", last, last + 1)):
            if not 0 <= beside < len(motion.time):
                continue
            vertical = float(heights[frame - first])
            # From there to where it is carried; or, within a few steps, to the lift's other end.
            other = np.median(heights[walking]) if carried else heights[last - frame]
            travel = abs(float(other) - vertical)
            horizontal, asymmetry = _reach(task, motion, series, person, frame)
            geometry = (horizontal, vertical, travel, asymmetry)
            limit = lifting_limit(*geometry, job.lifts_per_minute, job.hours, job.coupling)
            time, mass = float(motion.time[frame]), float(series.borne[frame, person])
            verdict = (limit.recommended, limit.index(mass), dict(limit.multipliers))
            notes = [f"at the {kind} at {time:.1f} s, {note}" for note in limit.notes]
            yield Lift(kind, person, frame, time, mass, *geometry, *verdict), notes


def carries_of(task: Task, motion: Motion, series: Series) -> Iterator[tuple[Carry, list[str]]]:
    """Likewise."""
    for spell in _spells(task, motion):
        person, first, last = spell
        span = slice(first, last + 1)
        floor, distance = _floors(motion, *spell), _distance(motion, *spell)
        if distance < SHORTEST_CARRY:
            continue
        walking = ~motion.foot_contact[span, person].all(axis=1)
        walking |= ~walking.any()
        height = float(np.median(_hand_heights(motion, series, person, first, last)[walking]))
        mass = float(series.borne[span, person][walking].mean())
        sex = body_of_person(task, person).sex
        limit = carrying_limit(sex, height, distance, task.limits.lifts_per_minute)
        notes = list(limit.notes)
        if np.ptp(floor) > UNEVEN:
            notes.append(f"the ground rises or falls by {np.ptp(floor):.2f} m, which is ignored")
        verdict = (limit.acceptable(), limit.capable(mass))
        yield Carry(person, first, last, mass, height, distance, *verdict), notes


def _spells(task: Task, motion: Motion) -> Iterator[tuple[int, int, int]]:
    """Who bears the load, and from which frame to which."""
    if task.load is None:
        return
    for first, stop in runs_in(~motion.resting):
        for person in np.flatnonzero(motion.holding[first].any(axis=1)):
            yield int(person), int(first), int(stop) - 1


def _distance(motion: Motion, person: int, first: int, last: int) -> float:
    time, floor = motion.time[first : last + 1], _floors(motion, person, first, last)
    between_feet = motion.capsules[first : last + 1, person][:, FOOT, :2].mean(axis=1)
    times = np.linspace(time[0], time[-1], math.ceil((time[-1] - time[0]) / PACING) + 1)
    track = [np.interp(times, time, values) for values in (*between_feet.T, floor)]
    return float(np.linalg.norm(np.diff(track), axis=0).sum())


def _floors(motion: Motion, person: int, first: int, last: int) -> Floats:
    return floor_under(motion.capsules[first : last + 1, person])


def _hand_heights(motion: Motion, series: Series, person: int, first: int, last: int) -> Floats:
    palms = series.palms[first : last + 1, person, :, 2].mean(axis=1)
    return palms - _floors(motion, person, first, last)


def _reach(
    task: Task, motion: Motion, series: Series, person: int, frame: int
) -> tuple[float, float]:
    """The metres in plan from between the ankles to between the palms, and the degrees by which
    that line is off the way that the feet point."""
    feet = body_of_person(task, person).body_poses(motion.q[frame, person])[FOOT, :2]
    x, y = series.palms[frame, person, :, :2].mean(axis=0) - feet[..., 3].mean(axis=0)
    reach = complex(x, y) * cmath.exp(-1j * cmath.phase(complex(*feet[..., 0].sum(axis=0))))
    # A load between the feet is no more to one side than one at the nearest reach that counts.
    if abs(reach) < HORIZONTAL_RANGE[0]:
        return abs(reach), math.degrees(math.asin(abs(reach.imag) / HORIZONTAL_RANGE[0]))
    return abs(reach), abs(math.degrees(cmath.phase(reach)))
