"""A file's own skeleton and channels, whatever its format, and their forward kinematics."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from worlds.arrays import Floats


class Channel(NamedTuple):
    """A column of the motion, and the axis that it slides along or turns about."""

    column: int
    axis: int


@dataclass(frozen=True, eq=False)
class Joint:
    """T_parent_joint = Translation(offset + slides) · C · turns[0] · turns[1] … · Cᵀ.

    C is `axes`. The root's `parent` is -1, and the tip of a bone is a joint with no name.
    """

    name: str
    parent: int
    offset: Floats
    slides: tuple[Channel, ...] = ()
    turns: tuple[Channel, ...] = ()
    axes: Floats = field(default_factory=lambda: np.eye(3))


@dataclass(frozen=True, eq=False)
class Recording:
    """Joints, parents first, and F rows of `values` in radians and the file's unit of length."""

    joints: tuple[Joint, ...]
    values: Floats
    rate: float  # Hz

    def chain(self, joint: int) -> list[int]:
        """The joints from the root down to this one."""
        return [] if joint < 0 else [*self.chain(self.joints[joint].parent), joint]

    def locate(self, joint: int) -> tuple[Floats, Floats]:
        """A joint's position (F×3) and R_file_joint (F×3×3)."""
        position = np.zeros((len(self.values), 3))
        rotation = np.tile(np.eye(3), (len(self.values), 1, 1))
        for link in (self.joints[index] for index in self.chain(joint)):
            position += rotation @ link.offset
            for column, axis in link.slides:
                position += rotation[:, :, axis] * self.values[:, column, None]
            rotation = rotation @ link.axes
            for column, axis in link.turns:
                rotation = rotation @ about(axis, self.values[:, column])
            rotation = rotation @ link.axes.T
        return position, rotation


def about(axis: int, angles: Floats | float) -> Floats:
    """The rotations (…×3×3) about a coordinate axis."""
    i, j = (axis + 1) % 3, (axis + 2) % 3
    rotations = np.zeros((*np.shape(angles), 3, 3))
    rotations[..., axis, axis] = 1.0
    rotations[..., i, i] = rotations[..., j, j] = np.cos(angles)
    rotations[..., j, i] = np.sin(angles)
    rotations[..., i, j] = -rotations[..., j, i]
    return rotations
