"""The moving load against the world.

A box is inflated as it is. A mesh is covered by inflated boxes around ever smaller clusters of its
triangles, and at last by the inflated triangles themselves.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from planners.verifier.bisection import Contact, Stretches, contacts
from planners.verifier.blocks import Blocks
from planners.verifier.rigid import RigidPath
from worlds.arrays import Floats, Ints
from worlds.referee import FREE, Obstacles, Tick
from worlds.world import World


@dataclass(frozen=True, eq=False)
class Cluster:
    """Triangles (N×3×3) in the load's frame. A `solid` cluster fills its bounding box."""

    triangles: Floats
    solid: bool = False

    @cached_property
    def bounds(self) -> Floats:
        return np.array([self.triangles.min(axis=(0, 1)), self.triangles.max(axis=(0, 1))])

    @cached_property
    def corners(self) -> Floats:
        return np.array(list(itertools.product(*self.bounds.T)))

    @cached_property
    def halves(self) -> tuple[Cluster, Cluster]:
        centres, half = self.triangles.sum(axis=1), len(self.triangles) // 2
        order = np.argpartition(centres[:, np.ptp(centres, axis=0).argmax()], half)
        return Cluster(self.triangles[order[:half]]), Cluster(self.triangles[order[half:]])


def load_contacts(
    world: World, load: Cluster, path: RigidPath, headings: Floats, tick: Tick
) -> list[Contact]:
    """Which faces the load touches, at the frames and between them."""
    # An arc of angle θ and radius ρ stays within θ²ρ/8 of its chord.
    bulges = path.angles**2 * np.linalg.norm(load.corners, axis=1).max() / 8
    corners = _placed(load.corners, path.rotations, path.origins)
    blocks = Blocks.around(corners.swapaxes(0, 1)[:, :, None], bulges[:, None], headings)
    obstacles = Obstacles(world, *blocks.bounds(), tick)

    def probe(stretches: Stretches) -> tuple[Ints, Floats]:
        frame, _, begin, end = stretches
        rotations, origins = path.at(frame, (begin + end) / 2)
        middle = _placed(load.corners, rotations, origins)
        # No point of the load moves farther along one of its axes than some corner does.
        moves = [
            (_placed(load.corners, *path.at(frame, s)) - middle) @ rotations for s in (begin, end)
        ]
        margins = np.abs(moves).max(axis=(0, 2)) + (bulges[frame] * (end - begin) ** 2)[:, None]
        faces = _touching(obstacles, load, rotations, origins, margins, tick)
        return faces, np.linalg.norm(margins, axis=1)

    return contacts(probe, *blocks.steps(*blocks.touching(obstacles)))


def _touching(
    obstacles: Obstacles,
    load: Cluster,
    rotations: Floats,
    origins: Floats,
    margins: Floats,
    tick: Tick,
) -> Ints:
    """For N poses, a face that the load touches when it is inflated along its axes, or FREE."""
    faces = np.full(len(origins), FREE)
    stack = [(load, np.arange(len(origins)))]
    while stack:
        tick()
        cluster, rows = stack.pop()
        rows = rows[faces[rows] == FREE]
        if not len(rows):
            continue
        low, high = cluster.bounds
        centres = rotations[rows] @ ((low + high) / 2) + origins[rows]
        found = obstacles.touching_boxes(centres, rotations[rows], (high - low) / 2 + margins[rows])
        if cluster.solid:
            return found
        rows = rows[found != FREE]
        if len(rows) and len(cluster.triangles) > 1:
            stack += [(half, rows) for half in cluster.halves]
        elif len(rows):
            triangles = _placed(cluster.triangles[0], rotations[rows], origins[rows])
            faces[rows] = obstacles.touching_triangles(
                triangles, np.linalg.norm(margins[rows], axis=1)
            )
    return faces


def _placed(points: Floats, rotations: Floats, origins: Floats) -> Floats:
    return points @ rotations.swapaxes(1, 2) + origins[:, None]
