"""The walk controller of Arechavaleta, Esteves and Laumond (2004): blended captures, feet pinned.

The blend gives the cadence, the pelvis, the upper body and the path of each swinging foot. The
footholds are those of any gait, so a planted foot cannot slide. Where no capture is like the
movement (standing, side steps, stairs, or a run when there are only walks) the normal parametric
gait fades in.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mannequin._kernels.feet import SWUNG
from mannequin._kernels.rhythm import GROUND, PHASE, STEPPING
from mannequin._kernels.tracks import BRISK, FORWARD, LEFTWARD, RUNNING, TURNING, UPWARD
from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.capture.blend import Cycles, read_cycles
from mannequin.gait import normal
from mannequin.gait.course import Course, Walk
from mannequin.gait.pace import natural_periods, step_length
from mannequin.gait.stages import (
    Footwork,
    footsteps,
    footwork,
    standing_height,
    swaying,
    whole_body,
)
from mannequin.skeleton import CHEST, FIRST_DOF, FOOT, LUMBAR, ROOT_DOFS, ROOT_YAW, THIGH, UPPER_ARM
from mannequin.smoothing import smoothed, smoothstep
from worlds.arrays import Floats
from worlds.series import interpolated

SLOWEST = (0.25, 0.75)  # of a blend's own speed: where it begins to count, and counts in full
UNLIKE = 0.2  # m/s sideways or vertically, or m of crouch, at which it no longer counts
PINNING = 0.3  # of a swing at each end, over which the foot passes from its pin to the capture
ELBOW_ROOM = 0.12  # rad of mean shoulder abduction, at least: the capture may be of a slimmer body
UPPER_HARMONICS = 3  # kept above the hips, where the higher ones are the markers' jitter
CHANGING = 0.3  # s each side, over which the blend's weights are smoothed
LATE = 0.035  # of a walk's cycle, from its heel strike by Zeni's rule until the heel touches
SCUFFING = 0.6  # of the normal height of a swinging sole, below which a captured one never goes
LONGEST_STEP = 0.8  # m: without a toe joint, a longer walking step takes crouching
RUNNER_TILT = math.radians(9.0)  # of the pelvis, which retargeting takes out, and the hips need
SWAY = 0.015  # m


class _Blend(NamedTuple):
    """Some cycles, each one's share in each frame (F×C), and how far their blend counts (F)."""

    cycles: Cycles
    weights: Floats
    say: Floats


@dataclass(frozen=True, eq=False)
class CapturedGait:
    """A gait made of motion capture. Build it with `from_files`."""

    cycles: Cycles
    sway = SWAY

    @classmethod
    def from_files(
        cls,
        paths: Iterable[str | Path] | str | Path,
        *,
        joint_map: str | Path | None = None,
        amc_rate: float | None = None,
    ) -> CapturedGait:
        """From the steady strides of BVH and AMC files. `joint_map` names unusual joints, and
        `amc_rate` is the hertz of the AMC files, which do not state it, if that is not 120."""
        return cls(read_cycles(paths, joint_map=joint_map, amc_rate=amc_rate))

    def walk(self, course: Course) -> Walk:
        size, natural = course.mannequin.stature / REFERENCE_STATURE, natural_periods(course)
        blends, periods = self._blends(course), natural.copy()
        for blend in blends:
            periods += blend.say * (_periods(course, blend) - natural)
        work = footwork(course, footsteps(course, periods), normal.SHAPES)
        q = swaying(course, work, np.zeros((9, 2)))
        parametric = q.copy()
        for cycles, weights, say in blends:
            phases = work.rhythm[:, PHASE] + LATE * (1.0 - course.pace[:, RUNNING])
            captured, share = cycles.poses(weights, phases), work.rhythm[:, STEPPING]
            captured[:, :3] *= size
            _follow_swings(course, work, captured, say * share)
            _suit(course, captured, weights @ cycles.coefficients[:, 0].real)
            q += (say * share)[:, None] * (captured - parametric)
        return whole_body(course, work, q)

    @cached_property
    def _kinds(self) -> list[tuple[bool, Cycles]]:
        """The walks and the runs apart, since a mixture of the two is neither."""
        arrays, runs = self.cycles.arrays(), self.cycles.stance < 0.5
        calm = arrays["coefficients"] = self.cycles.coefficients.copy()
        calm[:, UPPER_HARMONICS + 1 :, ROOT_DOFS : FIRST_DOF[THIGH[0]]] = 0.0
        return [
            (run, Cycles(**{name: values[runs == run] for name, values in arrays.items()}))
            for run in (False, True)
            if (runs == run).any()
        ]

    def _blends(self, course: Course) -> list[_Blend]:
        pace, blends = course.pace, []
        tempo = math.sqrt(course.mannequin.stature / REFERENCE_STATURE)
        unlike = np.abs(pace[:, [LEFTWARD, UPWARD]]).sum(axis=1) + course.crouch
        for run, cycles in self._kinds:
            weights = cycles.weights(pace[:, FORWARD] / tempo, pace[:, TURNING] * tempo)
            weights = smoothed(weights, int(CHANGING * course.rate))
            fast = pace[:, FORWARD] / tempo / (weights @ cycles.speed)
            say = smoothstep((fast - SLOWEST[0]) / (SLOWEST[1] - SLOWEST[0]))
            say *= smoothstep(1 - unlike / UNLIKE)
            say *= smoothstep((2.0 * pace[:, RUNNING] - 1.0) * (1.0 if run else -1.0))
            blends.append(_Blend(cycles, weights, say))
        return blends


def _periods(course: Course, blend: _Blend) -> Floats:
    """A step's seconds. Beyond the captured speeds, a walk's steps lengthen as anyone's do."""
    tempo = math.sqrt(course.mannequin.stature / REFERENCE_STATURE)
    periods = tempo * blend.cycles.periods(blend.weights) / 2
    if blend.cycles.stance[0] < 0.5:
        return periods
    own = blend.weights @ blend.cycles.speed
    speeds = np.stack([np.maximum(course.pace[:, BRISK] / tempo, SLOWEST[0] * own), own])
    wanted, captured = step_length(REFERENCE_STATURE, speeds) / speeds
    return np.minimum(periods * wanted / captured, tempo * LONGEST_STEP / speeds[0])


def _suit(course: Course, q: Floats, means: Floats) -> None:
    """Make captured poses fit `whole_body`, this body's width, and hands that hold a load."""
    q[:, 2] -= standing_height(course)
    tilt = RUNNER_TILT * course.pace[:, RUNNING]
    q[:, ROOT_YAW - 1] += tilt
    q[:, FIRST_DOF[LUMBAR : CHEST + 1]] -= tilt[:, None] / 3
    abduction = FIRST_DOF[list(UPPER_ARM)] + 1
    q[:, abduction] += np.maximum(ELBOW_ROOM - means[:, abduction], 0.0)
    if course.burden is not None:
        q[:, FIRST_DOF[LUMBAR : CHEST + 1] + 2] = -q[:, ROOT_YAW, None] / 3


def _follow_swings(course: Course, work: Footwork, captured: Floats, say: Floats) -> None:
    """Move each swinging foot onto the captured path, shifted so that its ends meet the pins.

    Only its progress, height and pitch are taken: sideways, the legs keep this body's distance.
    """
    track, frames = course.track, np.arange(len(say))
    ahead = np.column_stack([np.cos(track[:, 3]), np.sin(track[:, 3])])
    capsule = course.mannequin.sizes.capsules[FOOT[0]]
    T_carrier_foot = course.mannequin.body_poses(captured)[:, FOOT]
    for side in range(2):
        foot, wanted = work.feet[:, side], T_carrier_foot[:, side]
        gap = np.column_stack(
            [
                wanted[:, 0, 3] - np.vecdot(foot[:, :2] - track[:, :2], ahead),
                wanted[:, 2, 3] - (foot[:, 2] - work.rhythm[:, GROUND]),
                np.arctan2(foot[:, 5], foot[:, 11]) - np.arctan2(wanted[:, 2, 0], wanted[:, 2, 2]),
            ]
        )
        u = foot[:, SWUNG]
        pinned = frames[u == 0.0]
        gap -= interpolated(frames, pinned, gap[pinned])
        gap *= (say * smoothstep(u / PINNING) * smoothstep((1.0 - u) / PINNING))[:, None]
        normal_sole = _sole(foot, capsule)
        foot[:, :2] += gap[:, :1] * ahead
        foot[:, 2] += gap[:, 1]
        cos, sin, x, z = np.cos(gap[:, 2:]), np.sin(gap[:, 2:]), foot[:, 3:6], foot[:, 9:12]
        foot[:, 3:6], foot[:, 9:12] = cos * x - sin * z, cos * z + sin * x
        room = np.maximum(normal_sole - np.interp(frames, pinned, normal_sole[pinned]), 0.0)
        foot[:, 2] += np.maximum(normal_sole - (1.0 - SCUFFING) * room - _sole(foot, capsule), 0.0)


def _sole(foot: Floats, capsule: Floats) -> Floats:
    """The height of the lower end of a foot's capsule, in each of its rows."""
    return foot[:, 2] + (foot[:, 5:12:3] @ capsule[:6].reshape(2, 3).T).min(axis=1)
