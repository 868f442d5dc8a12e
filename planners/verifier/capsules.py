"""Moving capsules against a mesh that stands still: the world, or the load in its own frame."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from planners.verifier.bisection import Contact, Stretches, contacts, contacts_at
from planners.verifier.blocks import Blocks, box_touches
from planners.verifier.rigid import RigidPath
from worlds.arrays import Floats, Ints
from worlds.referee import FREE, Obstacles, Tick
from worlds.world import World

BOX_FIRST = 0.002  # m of inflation above which a capsule would reach the ground under a foot


@dataclass(frozen=True, eq=False)
class Track:
    """K capsules (F×K×7, in the world) as they are seen from the world, or from a moving `base`."""

    capsules: Floats
    base: RigidPath | None = None

    def frames(self) -> tuple[Floats, Floats]:
        """The ends at the frames (2×F×K×3), and how far they can stray from a straight line in
        the step after each (F×K)."""
        ends = np.array([self.capsules[..., :3], self.capsules[..., 3:6]])
        if self.base is None:
            return ends, np.zeros(self.capsules.shape[:2])
        # An end is at Rᵀd, where d moves in a line and R turns by θ. Its second derivative is at
        # most θ²|d| + 2θ|Δd|, and a curve stays within an eighth of that of its chord.
        ends -= self.base.origins[:, None]
        moves = _lengths(np.diff(ends, axis=1, append=ends[:, -1:])).max(axis=0)
        angles = self.base.angles[:, None]
        bulges = (angles**2 * (_lengths(ends).max(axis=0) + moves) + 2 * angles * moves) / 8
        return ends @ self.base.rotations, bulges

    def at(self, frames: Ints, bodies: Ints, shares: Floats) -> tuple[Floats, Floats]:
        """The ends (N×2×3) and radii at a share of the way from each frame to the next."""
        now = self.capsules[frames, bodies]
        then = self.capsules[np.minimum(frames + 1, len(self.capsules) - 1), bodies]
        capsules = now + shares[:, None] * (then - now)
        ends = capsules[:, :6].reshape(-1, 2, 3)
        if self.base is not None:
            rotations, origins = self.base.at(frames, shares)
            ends = (ends - origins[:, None]) @ rotations
        return ends, capsules[:, 6]


def mesh_contacts(
    mesh: World, track: Track, headings: Floats, tick: Tick, *, between: bool = True
) -> list[Contact]:
    """Which capsule touches which face, at the frames and, if asked, `between` them."""
    ends, bulges = track.frames()
    margins = track.capsules[..., 6] + bulges
    blocks = Blocks.around(ends, margins, headings)
    obstacles = Obstacles(mesh, *blocks.bounds(), tick)
    block, body = blocks.touching(obstacles)

    # A capsule that hardly moves, like a forearm beside the load, fits one larger capsule better.
    spans = blocks.frames[:, block]
    middle = ends[:, spans, body].mean(axis=1)
    strays = _lengths(ends[:, spans, body] - middle[:, None]).max(axis=(0, 1))
    radii = margins[spans, body].max(axis=0) + strays
    touch = obstacles.touching_capsules(np.column_stack([*middle, radii])) != FREE
    frames, bodies = blocks.steps(block[touch], body[touch])

    def probe(stretches: Stretches) -> tuple[Ints, Floats]:
        frame, body, begin, end = stretches
        (first, r0), (last, r1) = track.at(frame, body, begin), track.at(frame, body, end)
        bulge = bulges[frame, body] * (end - begin) ** 2
        reach = _lengths(last - first).max(axis=1) / 2
        margin = np.maximum(r0, r1) + bulge
        swept = np.column_stack([((first + last) / 2).reshape(-1, 6), margin + reach])
        near = reach <= BOX_FIRST
        points = np.concatenate([first, last], axis=1)[~near]
        near[~near] = box_touches(obstacles, points, margin[~near], headings[frame[~near]])
        faces = np.full(len(frame), FREE)
        faces[near] = obstacles.touching_capsules(swept[near])
        return faces, swept[:, 6] - np.minimum(r0, r1)

    if between:
        return contacts(probe, frames, bodies)
    return contacts_at(probe, np.append(frames, frames + 1), np.append(bodies, bodies))


def _lengths(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
