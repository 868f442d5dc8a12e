"""The parametric gait of Reich, Ko, Becket and Badler (1994), section 4, and its named styles."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields, replace

import numpy as np

from mannequin.gait.course import Course, Walk
from worlds.arrays import Floats
from worlds.bounded import make_plain
from worlds.errors import InputError, check_range

# The most, either way, by which an attribute may depart from a normal walk, in metres or degrees.
_MOST = {"x": 0.08, "y": 0.05, "z": 0.08, "roll": 10.0, "pitch": 15.0, "yaw": 15.0}
_MOST |= {"flexion": 15.0, "bend": 15.0, "twist": 20.0}
_RANGES = {
    "torso_flexion_displacement": (-15.0, 45.0),
    "ankle_height": (-0.01, 0.3),
    "hip_height": (-0.25, 0.0),
}
_TRUNK = 0.5  # m from the hips to the shoulders


@dataclass(frozen=True, kw_only=True)
class ParametricGait:
    """The paper's 20 attributes, each as a departure from normal walking, in metres or degrees.

    Over a gait cycle, each coordinate of the pelvis and the torso is an amplitude times a sinusoid,
    plus a displacement. x is forward, y left and z up; roll and bend lean to the right, pitch and
    flexion forward, and yaw and twist turn left. `ankle_height` raises the swinging ankle at its
    apex. `hip_height` only lowers the hips, into a crouch: the normal legs are all but straight.
    """

    pelvis_x_amplitude: float = 0.0
    pelvis_x_displacement: float = 0.0
    pelvis_y_amplitude: float = 0.0
    pelvis_y_displacement: float = 0.0
    pelvis_z_amplitude: float = 0.0
    pelvis_z_displacement: float = 0.0
    pelvis_roll_amplitude: float = 0.0
    pelvis_roll_displacement: float = 0.0
    pelvis_pitch_amplitude: float = 0.0
    pelvis_pitch_displacement: float = 0.0
    pelvis_yaw_amplitude: float = 0.0
    pelvis_yaw_displacement: float = 0.0
    torso_flexion_amplitude: float = 0.0
    torso_flexion_displacement: float = 0.0
    torso_bend_amplitude: float = 0.0
    torso_bend_displacement: float = 0.0
    torso_twist_amplitude: float = 0.0
    torso_twist_displacement: float = 0.0
    ankle_height: float = 0.0
    hip_height: float = 0.0

    def __post_init__(self) -> None:
        make_plain(self)
        for name in ATTRIBUTES:
            low, high = attribute_range(name)
            check_range(name, getattr(self, name), low, high, "metres" if high < 1.0 else "degrees")

    @classmethod
    def named(cls, style: str, **attributes: float) -> ParametricGait:
        """A named style, with any of its attributes replaced."""
        if style not in STYLES:
            raise InputError(f"style is {style!r}; use {', '.join(STYLES)}")
        if unknown := [name for name in attributes if name not in ATTRIBUTES]:
            raise InputError(f"{unknown[0]} is no attribute of a gait; use {', '.join(ATTRIBUTES)}")
        return cls(**STYLES[style] | attributes)

    @property
    def sway(self) -> float:
        reach = np.abs(self._style()).sum(axis=1)
        return float(reach[1] + _TRUNK * math.sin(reach[3] + 0.6 * reach[7]))

    def walk(self, course: Course) -> Walk:
        from mannequin.gait.pace import natural_periods
        from mannequin.gait.stages import footsteps

        course = self.lowered(course)
        return self.walk_over(course, footsteps(course, natural_periods(course)))

    def lowered(self, course: Course) -> Course:
        """The course, crouched by at least as much as this gait is, except on stairs."""
        from mannequin.gait.pace import steepness

        if self.hip_height == 0.0:
            return course
        crouch = -self.hip_height * (1.0 - steepness(course))
        return replace(course, crouch=np.maximum(course.crouch, crouch))

    def walk_over(self, course: Course, steps: Floats) -> Walk:
        """The whole body over given footsteps."""
        from mannequin._kernels.strides import APEX
        from mannequin.gait import normal
        from mannequin.gait.stages import footwork, swaying, whole_body

        shapes = normal.SHAPES.copy()
        shapes[:, APEX] += self.ankle_height
        work = footwork(course, steps, shapes)
        return whole_body(course, work, swaying(course, work, self._style()))

    def _style(self) -> Floats:
        """9×2: the amplitudes and the displacements, in metres and radians."""
        style = np.array([getattr(self, name) for name in ATTRIBUTES[:-2]], float).reshape(-1, 2)
        style[3:] = np.radians(style[3:])
        return style


ATTRIBUTES = tuple(field.name for field in fields(ParametricGait))
STYLES: dict[str, dict[str, float]] = {
    "normal": {},
    "crouch": {"hip_height": -0.2, "torso_flexion_displacement": 15},
    "sneak": {
        "hip_height": -0.1,
        "ankle_height": 0.08,
        "pelvis_x_amplitude": 0.025,
        "pelvis_z_amplitude": -0.01,
        "torso_flexion_displacement": 15,
    },
    "march": {
        "ankle_height": 0.2,
        "pelvis_roll_amplitude": -1.5,
        "torso_bend_amplitude": -2,
        "torso_flexion_displacement": -5,
    },
    "swagger": {
        "pelvis_y_amplitude": 0.01,
        "torso_bend_amplitude": 5,
        "torso_twist_amplitude": 12,
        "torso_flexion_displacement": -6,
    },
    "catwalk": {
        "pelvis_y_amplitude": 0.012,
        "pelvis_roll_amplitude": 6,
        "pelvis_yaw_amplitude": 7,
        "torso_bend_amplitude": 7,
        "torso_twist_amplitude": 6,
    },
    "bouncy": {"pelvis_z_amplitude": 0.025, "pelvis_z_displacement": -0.02, "ankle_height": 0.04},
    "tired": {
        "hip_height": -0.02,
        "ankle_height": -0.008,
        "pelvis_y_amplitude": 0.012,
        "torso_flexion_amplitude": 2,
        "torso_flexion_displacement": 22,
        "torso_twist_amplitude": -3,
    },
}


def attribute_range(name: str) -> tuple[float, float]:
    """The least and the greatest value of an attribute."""
    if name in _RANGES:
        return _RANGES[name]
    most = _MOST[name.split("_")[1]]
    return -most, most
