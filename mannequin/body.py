"""The mannequin as a value, and where its bodies are in a pose."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from mannequin.anthropometry import SOLE, Proportions, proportions
from mannequin.skeleton import BODY_COUNT, DOF_COUNT, FOOT, ROOT_YAW, SHANK
from worlds.arrays import Floats
from worlds.bounded import make_plain
from worlds.errors import InputError, check_range, is_real, shown

STATURE_RANGE = (1.2, 2.2)  # m
BODY_MASS_INDEX_RANGE = (12.0, 55.0)  # kg/m²
SEXES = ("female", "male")


@dataclass(frozen=True)
class Mannequin:
    """A person of a given stature in metres and mass in kilograms.

    `sex` ("female" or "male") chooses the tables of strength; the shape does not depend on it.
    """

    stature: float = 1.75
    mass: float = 75.0
    sex: str | None = None

    def __post_init__(self) -> None:
        make_plain(self)
        if self.sex is not None and self.sex not in SEXES:
            raise InputError(f"sex is {self.sex!r}; use {' or '.join(SEXES)}, or leave it out")
        check_range("stature", self.stature, *STATURE_RANGE, "metres")
        low, high = (index * self.stature**2 for index in BODY_MASS_INDEX_RANGE)
        if not (is_real(self.mass) and low <= self.mass <= high):
            raise InputError(
                f"mass is {shown(self.mass)}; for a stature of {self.stature:g} m "
                f"give {np.ceil(low):g} to {np.floor(high):g}, in kilograms"
            )

    @cached_property
    def sizes(self) -> Proportions:
        """The joint offsets and the capsule of each body."""
        return proportions(self.stature, self.mass)

    @property
    def hip_height(self) -> float:
        """The height of the root above the ground, with straight legs."""
        offsets, foot = self.sizes.offsets, self.sizes.capsules[FOOT[0]]
        return float(SOLE + foot[6] - foot[2] - offsets[SHANK[0], 2] - offsets[FOOT[0], 2])

    def capsules(self, q: Floats) -> Floats:
        """For poses …×53, the capsules …×20×7 in the world: two ends and a radius."""
        return self._forward(q)[1]

    def body_poses(self, q: Floats) -> Floats:
        """For poses …×53, T_world_body of every body: …×20×4×4."""
        return frames_to_transforms(self._forward(q)[0])

    def _forward(self, q: Floats) -> tuple[Floats, Floats]:
        from mannequin._kernels.kinematics import forward

        shape = np.shape(q)
        if shape[-1:] != (DOF_COUNT,):
            raise InputError(f"a pose has {DOF_COUNT} values, but the array's shape is {shape}")
        poses = np.array(q, dtype=np.float64, order="C").reshape(-1, DOF_COUNT)
        frames = np.empty((*shape[:-1], BODY_COUNT, 12))
        capsules = np.empty((*shape[:-1], BODY_COUNT, 7))
        forward(
            self.sizes,
            poses,
            frames.reshape(-1, BODY_COUNT, 12),
            capsules.reshape(-1, BODY_COUNT, 7),
        )
        return frames, capsules


def upright(person: Mannequin, ground: ArrayLike = (0.0, 0.0, 0.0), heading: float = 0.0) -> Floats:
    """The pose (53) of someone who stands straight on a point, with the heading in radians."""
    q = np.zeros(DOF_COUNT)
    q[:3], q[ROOT_YAW] = np.add(ground, (0.0, 0.0, person.hip_height)), heading
    return q


def frames_to_transforms(frames: Floats) -> Floats:
    """The kernels' frames (…×12: origin, x, y and z axis) as matrices (…×4×4)."""
    lead = frames.shape[:-1]
    transforms = np.zeros((*lead, 4, 4))
    transforms[..., :3, 3] = frames[..., :3]
    transforms[..., :3, :3] = frames[..., 3:].reshape(*lead, 3, 3).swapaxes(-1, -2)
    transforms[..., 3, 3] = 1.0
    return transforms
