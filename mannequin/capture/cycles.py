"""The steady gait cycles of a motion, each relative to its own constant velocity."""

import itertools
from collections.abc import Iterator

import numpy as np

from mannequin.anthropometry import SOLE
from mannequin.body import Mannequin
from mannequin.capture.cycle import HARMONICS, Cycle, waves
from mannequin.capture.events import Footfalls, footfalls
from mannequin.capture.joints import ball_angles, ball_rotation, dofs, root_rotation, sole_heights
from mannequin.capture.recording import about
from mannequin.skeleton import (
    FIRST_DOF,
    FOREARM,
    LOWER,
    ROOT_YAW,
    SHANK,
    THIGH,
    UPPER,
    UPPER_ARM,
    Z,
)
from worlds.arrays import Floats
from worlds.frames import wrapped

SAMPLES = 128  # in a cycle, about one for each frame at 120 Hz

# What counts as steady forward locomotion on the level. The bounds are set to admit the CMU
# database's walks, curves and runs, and to refuse its starts, stops, side steps and climbs.
PERIOD_RANGE = (0.4, 2.2)  # s
SLOWEST = 0.2  # m/s
LIMP = 0.08  # of the period, between the other foot's strike and the middle of the cycle
SPEED_CHANGE = 0.2  # of the speed, from the first step to the second
SLOPE = 0.035  # rise over travel; the floor of some captures tilts by 0.02
CRAB = np.radians(20)  # between the pelvis's mean heading and the travel
MISMATCH = np.radians(9)  # RMS of hip and knee flexion, between the cycle's two ends
GLITCH = np.radians(15)  # between a hip, knee, shoulder or elbow's flexion and its series
JUMP = 0.05  # m between the root and its series
SEAM = np.radians(3)  # as MISMATCH, between the two ends of a clip that is meant to loop

_LEGS = FIRST_DOF[[*THIGH, *SHANK]]
_LIMBS = FIRST_DOF[[*THIGH, *SHANK, *UPPER_ARM, *FOREARM]]
_PHASES = np.arange(SAMPLES + 1) / SAMPLES


def cycles_of(q: Floats, rate: float, mannequin: Mannequin) -> list[Cycle]:
    """The whole steady cycles in F×53 poses at `rate` hertz, in order of time.

    Strides from one right strike to the next count too, with phase 0 at the left strike between
    them, so that neighbouring cycles share a step. A clip that is one looping stride gives it.
    """
    q = q.copy()
    q[:, ROOT_YAW] = np.unwrap(q[:, ROOT_YAW])
    if cycles := list(_cycles(q, rate, mannequin)):
        return cycles
    looped = _looped(q, rate)
    return [] if looped is None else list(_cycles(looped, rate, mannequin))[:1]


def _cycles(q: Floats, rate: float, mannequin: Mannequin) -> Iterator[Cycle]:
    feet = footfalls(q, rate, mannequin)
    strides = [(*pair, side) for side in (0, 1) for pair in itertools.pairwise(feet[side].strikes)]
    for start, end, side in sorted(strides):
        period = float(end - start) / rate
        timing = _timing(feet[side], feet[1 - side], start, end)
        if timing is None or not PERIOD_RANGE[0] <= period <= PERIOD_RANGE[1]:
            continue
        other_strike, stance = timing
        frames = start + (end - start) * _PHASES
        below = frames.astype(int).clip(max=len(q) - 2)
        past = (frames - below)[:, None]
        stride = q[below] * (1 - past) + q[below + 1] * past
        if _is_steady(stride, period) and (
            cycle := _fitted(stride, period, stance, side * other_strike, mannequin)
        ):
            yield cycle


def _timing(
    own: Footfalls, other: Footfalls, start: float, end: float
) -> tuple[float, float] | None:
    """The phase of the other foot's strike, and the stance, if the feet take turns evenly."""
    events = (own.toe_offs, other.strikes, other.toe_offs)
    phases = [(at[(start < at) & (at <= end)] - start) / (end - start) for at in events]
    if any(len(found) != 1 for found in phases):
        return None
    leaves, other_strikes, other_leaves = (float(found[0]) for found in phases)
    if abs(other_strikes - 0.5) > LIMP:
        return None
    return other_strikes, (leaves + (other_leaves - other_strikes) % 1) / 2


def _mismatch(a: Floats, b: Floats) -> float:
    return float(np.sqrt(np.mean((a - b)[_LEGS] ** 2)))


def _is_steady(stride: Floats, period: float) -> bool:
    first, second = np.linalg.norm(np.diff(stride[:: SAMPLES // 2, :2], axis=0), axis=1)
    travel = first + second
    return bool(
        travel >= SLOWEST * period
        and abs(second - first) <= SPEED_CHANGE * travel / 2
        and abs(stride[-1, Z] - stride[0, Z]) <= SLOPE * travel
        and _mismatch(stride[0], stride[-1]) <= MISMATCH
    )


def _fitted(
    stride: Floats, period: float, stance: float, left_strike: float, mannequin: Mannequin
) -> Cycle | None:
    """The stride's cycle, unless it goes sideways or has a glitch."""
    chord = stride[-1, :2] - stride[0, :2]
    turn = float(stride[-1, ROOT_YAW] - stride[0, ROOT_YAW])
    # The carrier follows the arc that joins the stride's ends and turns as much as the pelvis.
    length = float(np.linalg.norm(chord) / np.sinc(turn / (2 * np.pi)))
    heading = np.arctan2(chord[1], chord[0]) + turn * (_PHASES - 0.5)
    chords = length * _PHASES * np.sinc(turn * _PHASES / (2 * np.pi))
    carrier = chords * np.exp(0.5j * (heading + heading[0]))
    offset = ((stride[:, :2] - stride[0, :2]) @ [1, 1j] - carrier) * np.exp(-1j * heading)
    q = stride.copy()
    q[:, 0], q[:, 1], q[:, ROOT_YAW] = offset.real, offset.imag, stride[:, ROOT_YAW] - heading
    q = _closed(q)[:-1]
    q[:, :2] -= q[:, :2].mean(axis=0)
    crab = float(wrapped(q[:, ROOT_YAW].mean()))
    _square_pelvis(q, crab)
    planted = np.sort(sole_heights(q, mannequin), axis=0)[: round(stance * SAMPLES)]
    q[:, Z] += SOLE - np.median(planted)
    series = np.fft.rfft(q, axis=0)[: HARMONICS + 1] / SAMPLES
    series[1:] *= 2
    residual = np.abs((waves(_PHASES[:-1]) @ series).real - q)
    if abs(crab) > CRAB or residual[:, _LIMBS].max() > GLITCH or residual[:, :3].max() > JUMP:
        return None
    series *= waves(np.array([left_strike])).T
    return Cycle(length / period, turn / period, period, stance, series)


def _closed(q: Floats) -> Floats:
    """With the difference between the ends spread evenly, about the middle."""
    return q - np.linspace(-0.5, 0.5, len(q))[:, None] * (q[-1] - q[0])


def _square_pelvis(q: Floats, crab: float) -> None:
    """Give the yaw zero mean. The hips undo the turn, to keep the feet on the line of travel."""
    before = about(Z, crab - q[:, ROOT_YAW].mean()) @ root_rotation(q)
    q[:, ROOT_YAW] -= q[:, ROOT_YAW].mean()
    after = root_rotation(q)
    for thigh in THIGH:
        q[:, dofs(thigh)] = ball_angles(thigh, after, before @ ball_rotation(thigh, q))
    np.clip(q, LOWER, UPPER, out=q)


def _looped(q: Floats, rate: float) -> Floats | None:
    """Three turns of a clip that ends as it began, with or without repeating its first frame."""
    if not PERIOD_RANGE[0] <= len(q) / rate <= PERIOD_RANGE[1]:
        return None
    if _mismatch(following := 2 * q[-1] - q[-2], q[0]) < _mismatch(q[-1], q[0]):
        q = np.vstack([q, following])
    if _mismatch(q[-1], q[0]) > SEAM:
        return None
    turn = q[-1, ROOT_YAW] - q[0, ROOT_YAW]
    laps = [_closed(q)]
    laps[0][:, [0, 1, 2, ROOT_YAW]] = q[:, [0, 1, 2, ROOT_YAW]]
    for _ in range(2):
        lap = laps[-1].copy()
        lap[:, :3] = lap[-1, :3] + (lap[:, :3] - lap[0, :3]) @ about(Z, turn).T
        lap[:, ROOT_YAW] += turn
        laps.append(lap)
    return np.vstack([lap[:-1] for lap in laps])
