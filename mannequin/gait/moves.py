"""Moving without a planner: along timed places, or by single steps to given footholds."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from mannequin._kernels.footholds import UNSOUND, YAW, X, Y, Z
from mannequin._kernels.footsteps import ANCHOR, COST, SIDE, put_all_down
from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.body import Mannequin
from mannequin.gait.course import LEAD_IN, LEAD_OUT, Course, Gait, Walk, check_gait
from mannequin.gait.keys import check_pace, checked_keys, grounded, track_through, velocities
from mannequin.gait.parametric import ParametricGait
from mannequin.gait.stages import stances
from mannequin.motion import MAX_FRAME_RATE, MIN_FRAME_RATE, Motion, check_frames, frame_rate_for
from mannequin.skeleton import DOF_NAMES, LOWER, SIDES, UPPER
from mannequin.smoothing import smoothed
from worlds.arrays import Floats
from worlds.bounded import MAX_COORDINATE, bounded_array
from worlds.errors import InputError, check_range
from worlds.footing import MAX_SLOPE, MAX_STEP
from worlds.index import index_of
from worlds.series import interpolated
from worlds.wording import coordinates
from worlds.world import World

# For the reference stature: the time of a single step, and the pause before one foot steps twice.
DELIBERATE, PAUSE = 0.8, 0.4  # s
WEIGHT_SHIFT = 0.3  # of the way from one foot to the other
# From the standing foot: m ahead or behind; m outward; degrees turned outward.
REACH = {"ahead": (-0.7, 0.7), "outward": (0.14, 0.55), "turned outward": (-15.0, 60.0)}

_ANYONE, _NORMAL = Mannequin(), ParametricGait()


class Foothold(NamedTuple):
    """Where the "left" or the "right" ankle is to stand, and the foot's heading in degrees."""

    side: str
    x: float
    y: float
    heading: float = 0.0


def walk(
    world: World,
    keys: Sequence[Sequence[float]] | Floats,
    *,
    height: float = 0.0,
    mannequin: Mannequin = _ANYONE,
    gait: Gait = _NORMAL,
    frame_rate: float = MIN_FRAME_RATE,
) -> Motion:
    """Walk, run, turn, side-step or back through keys: rows of the time, x, y and the heading.

    `height` is near the ground's at the first key. The feet follow the mesh, and nothing else is
    checked against it: `plan` gives motions that are free of collisions.
    """
    check_gait(gait)
    rows = checked_keys(keys)
    rate = frame_rate_for(np.abs(velocities(rows)).max(), _checked(frame_rate))
    check_range("height", height, -MAX_COORDINATE, MAX_COORDINATE, "metres")
    check_frames(np.ptp(rows[:, 0]) * rate)
    track = grounded(world, track_through(rows, height, rate), rate)
    course = Course(world, mannequin, track, rate, np.zeros(len(track)))
    check_pace(course)
    return _motion(course, gait.walk(course))


def step_to(
    world: World,
    start: Sequence[float],
    footholds: Sequence[Foothold],
    *,
    height: float = 0.0,
    mannequin: Mannequin = _ANYONE,
    gait: ParametricGait = _NORMAL,
    frame_rate: float = MIN_FRAME_RATE,
) -> Motion:
    """From standing at `start` (x, y and the heading), take one step to each foothold."""
    rate = _checked(frame_rate)
    if not isinstance(gait, ParametricGait):
        raise InputError("gait must be a ParametricGait, since captures hold no single steps")
    if bounded_array(start).shape != (3,) or bounded_array([height]).shape != (1,):
        raise InputError(f"start is {start!r}; give x, y and the heading, and a finite height")
    steps = _footsteps(world, mannequin, (*start[:2], height, math.radians(start[2])), footholds)
    # The body rests midway between the feet, and moves toward the one that the other is to pass.
    places = steps[:, : YAW + 1]
    passed = np.append((places[2:] != places[:-2]).any(axis=1), False)
    middles = places[:-1] + (0.5 + WEIGHT_SHIFT * passed)[:, None] * (places[1:] - places[:-1])
    middles[0] = places[:2].mean(axis=0)
    times = np.arange(math.ceil((steps[-1, ANCHOR] + LEAD_OUT) * rate) + 1) / rate
    track = interpolated(times, steps[1:, ANCHOR], middles)
    track = smoothed(track, int(LEAD_IN * rate))
    course = gait.lowered(Course(world, mannequin, track, rate, np.zeros(len(track))))
    return _motion(course, gait.walk_over(course, steps))


def _checked(frame_rate: float) -> float:
    check_range("frame_rate", frame_rate, MIN_FRAME_RATE, MAX_FRAME_RATE)
    return float(frame_rate)


def _foothold(number: int, given: Foothold) -> Foothold:
    with suppress(TypeError):
        hold = Foothold(*given)
        if hold.side in SIDES and bounded_array(hold[1:]).shape == (3,):
            return hold
    raise InputError(f'foothold {number}: give "left" or "right", then x, y and the heading')


def _footsteps(
    world: World, mannequin: Mannequin, start: Sequence[float], footholds: Sequence[Foothold]
) -> Floats:
    """Rows whose sides alternate: a foot that stays where it is repeats its row."""
    size = mannequin.stature / REFERENCE_STATURE
    stance = stances(mannequin, np.array([start], dtype=np.float64))[0]
    put_all_down(index_of(world), mannequin.sizes, stance, False)
    if stance[:, COST].max() >= UNSOUND:
        raise InputError("the start has no firm footing; move it, or give the ground's `height`")
    stance[:, ANCHOR] = 2 * LEAD_IN
    steps = list(stance)

    def stay() -> None:
        steps.append(steps[-2].copy())
        steps[-1][ANCHOR] = steps[-2][ANCHOR] + PAUSE * math.sqrt(size)

    for number, given in enumerate(footholds):
        side, x, y, heading = _foothold(number, given)
        if steps[-1][SIDE] == SIDES.index(side):
            stay() if number else steps.reverse()
        standing, step = steps[-1], steps[-1].copy()
        turn = math.remainder(math.radians(heading) - standing[YAW], math.tau)
        step[[X, Y, YAW, SIDE]] = x, y, standing[YAW] + turn, 1 - standing[SIDE]
        step[ANCHOR] += DELIBERATE * math.sqrt(size)
        put_all_down(index_of(world), mannequin.sizes, step[None], False)
        if fault := _out_of_reach(standing, step, size):
            raise InputError(f"foothold {number} {fault}")
        steps.append(step)
    stay()
    stay()
    return np.array(steps)


def _out_of_reach(standing: Floats, step: Floats, size: float) -> str:
    outward, heading = 1.0 - 2.0 * step[SIDE], 0.5 * (standing[YAW] + step[YAW])
    gap = complex(*(step - standing)[[X, Y]]) * np.exp(-1j * heading)
    values = (gap.real, outward * gap.imag, outward * math.degrees(step[YAW] - standing[YAW]))
    for (what, limits), value, scale, unit in zip(
        REACH.items(), values, (size, size, 1.0), (" m", " m", "°"), strict=True
    ):
        low, high = scale * limits[0], scale * limits[1]
        if not low <= value <= high:
            return (
                f"is {value:.2f}{unit} {what} from the other foot; "
                f"the limits are {low:.2f} to {high:.2f}{unit}"
            )
    if step[COST] >= UNSOUND or abs(step[Z] - standing[Z]) > MAX_STEP + 1e-3:
        return (
            f"has no firm ground for the whole foot that slopes by {math.degrees(MAX_SLOPE):.0f}° "
            f"or less, within the highest step, {MAX_STEP:g} m, of the other foot"
        )
    return ""


def _motion(course: Course, walked: Walk) -> Motion:
    q = walked.q
    if walked.unsound is not None:
        at = coordinates(walked.unsound[:2])
        raise InputError(f"at {at} a foot finds no firm ground; move the keys there")
    if len(past := np.argwhere((q < LOWER) | (q > UPPER))):
        frame, dof = past[0]
        angle, low, high = np.degrees([q[frame, dof], LOWER[dof], UPPER[dof]])
        raise InputError(
            f"at {coordinates(q[frame, :2])} {DOF_NAMES[dof]} would be {angle:.0f}°, "
            f"past its limits of {low:.0f}° to {high:.0f}°; ask for less there, or a milder style"
        )
    capsules = course.mannequin.capsules(q)
    time = np.arange(len(q)) / course.rate
    return Motion(time, q[:, None], capsules[:, None], walked.contact[:, None])
