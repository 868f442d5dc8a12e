"""The load's pose between frames: along a straight line, while it turns about one axis."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from worlds.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class RigidPath:
    """Poses at F frames, and the step from each to the next; the last step is zero."""

    rotations: Floats  # F×3×3
    origins: Floats  # F×3
    axes: Floats  # F×3, in the world
    angles: Floats  # F
    moves: Floats  # F×3

    @classmethod
    def through(cls, poses: Floats) -> RigidPath:
        """The path through F×4×4 poses."""
        held = np.concatenate([poses, poses[-1:]])
        turns = turns_between(held[:, :3, :3])
        angles = np.linalg.norm(turns, axis=1)
        axes = turns / np.where(angles > 0, angles, 1.0)[:, None]
        return cls(poses[:, :3, :3], poses[:, :3, 3], axes, angles, np.diff(held[:, :3, 3], axis=0))

    def at(self, frames: Ints, shares: Floats) -> tuple[Floats, Floats]:
        """Rotations and origins at a share, from 0 to 1, of the way from each frame to the next."""
        angles = (self.angles[frames] * shares)[:, None, None]
        skew = np.cross(np.eye(3), self.axes[frames, None])
        turn = np.eye(3) + np.sin(angles) * skew + (1 - np.cos(angles)) * (skew @ skew)
        origins = self.origins[frames] + shares[:, None] * self.moves[frames]
        return turn @ self.rotations[frames], origins


def turns_between(rotations: Floats) -> Floats:
    """The rotation vectors, in the world, that take each of F rotations to the next."""
    R = rotations[1:] @ rotations[:-1].swapaxes(1, 2)
    axes = (R - R.swapaxes(1, 2))[:, [2, 0, 1], [1, 2, 0]] / 2
    sines = np.linalg.norm(axes, axis=1)
    angles = np.arctan2(sines, (np.trace(R, axis1=1, axis2=2) - 1) / 2)
    # An exact half turn has no direction. Any axis does: it is far too fast to pass.
    axes[sines == 0] = (0.0, 0.0, 1.0)
    return axes * (angles / np.where(sines > 0, sines, 1.0))[:, None]
