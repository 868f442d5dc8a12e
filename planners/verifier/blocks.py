"""Upright boxes around whole blocks of frames, which clear most of a motion in a few queries.

The bottom of such a box is the lowest point of what it holds, so feet that skim a level floor cost
no more than a head in open air.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from worlds.arrays import Bools, Floats, Ints
from worlds.referee import FREE, Obstacles

BLOCK = 8  # steps from frame to frame


@dataclass(frozen=True, eq=False)
class Blocks:
    """For B blocks of frames and K parts, the box that holds the part throughout the block."""

    frames: Ints  # (BLOCK + 1)×B; the last block repeats the last frame
    rotations: Floats  # B×3×3, R_world_box
    low: Floats  # B×K×3, along the axes of the box
    high: Floats  # B×K×3

    @classmethod
    def around(cls, points: Floats, margins: Floats, headings: Floats) -> Blocks:
        """For parts that stay within `margins` (F×K) of the hull of their `points` (M×F×K×3).

        The boxes face `headings` (F, radians), which changes only how well they fit.
        """
        last = points.shape[1] - 1
        frames = np.minimum(np.arange(BLOCK + 1)[:, None] + np.arange(0, last, BLOCK), last)
        rotations = _facing(headings[frames[BLOCK // 2]])
        local = points[:, frames] @ rotations
        margin = margins[frames].max(axis=0)[..., None]
        low, high = local.min(axis=(0, 1)) - margin, local.max(axis=(0, 1)) + margin
        return cls(frames, rotations, low, high)

    def bounds(self) -> tuple[Floats, Floats]:
        """The lowest and the highest corner in the world of each block, B×3."""
        centres, rotations, halves = _boxes(self.rotations, self.low.min(1), self.high.max(1))
        reach = (np.abs(rotations) @ halves[..., None])[..., 0]
        return centres - reach, centres + reach

    def touching(self, obstacles: Obstacles) -> tuple[Ints, Ints]:
        """The block and the part of each box that is not free."""
        wholes = _boxes(self.rotations, self.low.min(axis=1), self.high.max(axis=1))
        crowded = obstacles.touching_boxes(*wholes) != FREE
        blocks, parts = np.nonzero(np.repeat(crowded[:, None], self.low.shape[1], axis=1))
        boxes = _boxes(self.rotations[blocks], self.low[blocks, parts], self.high[blocks, parts])
        touch = obstacles.touching_boxes(*boxes) != FREE
        return blocks[touch], parts[touch]

    def steps(self, blocks: Ints, parts: Ints) -> tuple[Ints, Ints]:
        """The first frame and the part of every step in these blocks."""
        frames = self.frames[:-1, blocks].T
        real = frames < self.frames[-1, -1]
        return frames[real], np.broadcast_to(parts[:, None], frames.shape)[real]


def box_touches(obstacles: Obstacles, points: Floats, margins: Floats, headings: Floats) -> Bools:
    """Whether the upright box around each set of points (N×M×3), with its margin, is not free."""
    rotations = _facing(headings)
    local = points @ rotations
    low, high = local.min(axis=1) - margins[:, None], local.max(axis=1) + margins[:, None]
    return obstacles.touching_boxes(*_boxes(rotations, low, high)) != FREE


def _facing(headings: Floats) -> Floats:
    rotations = np.zeros((len(headings), 3, 3))
    rotations[:, 0, 0] = rotations[:, 1, 1] = np.cos(headings)
    rotations[:, 1, 0] = np.sin(headings)
    rotations[:, 0, 1] = -rotations[:, 1, 0]
    rotations[:, 2, 2] = 1.0
    return rotations


def _boxes(rotations: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats, Floats]:
    return (rotations @ (low + high)[..., None])[..., 0] / 2, rotations, (high - low) / 2
