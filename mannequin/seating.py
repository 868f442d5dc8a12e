"""One person's hands, brought into contact with the outside of a mesh.

No face's winding is trusted: files have open, flipped, mixed and doubled faces. The outside is
where a hand has room, and from where it sees past the mesh.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mannequin.anthropometry import Proportions
from mannequin.grasps import (
    FORWARD,
    SKIN,
    SNAP,
    Grasp,
    Grasps,
    as_point,
    hand_poses,
    nearest_grasps,
)
from mannequin.skeleton import HAND, SIDES
from worlds.arrays import Bools, Floats
from worlds.errors import InputError
from worlds.frames import transformed
from worlds.index import capsule_hits
from worlds.world import Part, World

STEP = SKIN / 2  # m between the places at which a hand is tried
AS_NEAR = 0.002  # m by which two grasps may differ in their distance from a point, and tie
SIGHT_LINES, SIGHT_RANGE, SIGHT_RADIUS = 256, 12.0, 0.001  # m: past any load, through no crack
AS_OPEN = 0.6  # of the best view, below which a hand is taken to be on the inside


@dataclass(frozen=True, eq=False)
class Seating:
    """A surface (T×3×3) in the frame in which it is carried, and the sizes of its carrier."""

    triangles: Floats
    sizes: Proportions

    def at(self, points: Sequence[Sequence[float]], R_load_given: Floats) -> Grasps:
        """The grasps that the points under the left and the right palm stand for."""
        flat = nearest_grasps(self.triangles, points, R_load_given)
        turned = np.array(points, dtype=float) @ R_load_given.T
        left, right = (self._best(side, turned[side], flat[side]) for side in range(2))
        if left is None or right is None:
            side = int(left is not None)
            raise InputError(
                f"grasps: the {SIDES[side]} hand has no room at {list(map(float, points[side]))}; "
                "give a point on the outside of the load, where a flat hand can point forward"
            )
        return left, right

    def touching(self, grasp: Grasp) -> Grasp | None:
        """The grasp moved along its normal, by the least that leaves the hand SKIN off the mesh."""
        count = round(SNAP / STEP)
        shifts = STEP * np.arange(-count, count + 1)[:, None] * grasp.normal
        hands = np.tile(self._hand(grasp), (len(shifts), 1))
        hands[:, :6] += np.tile(shifts, 2)
        hands[:, 6] += SKIN - STEP / 2
        hit = self._hits(hands)
        resting = shifts[1:][hit[:-1] & ~hit[1:]]
        if not len(resting):
            return None
        least = resting[np.linalg.norm(resting, axis=1).argmin()]
        return grasp._replace(point=as_point(least + grasp.point))

    def _best(self, side: int, point: Floats, flat: Grasp) -> Grasp | None:
        """Of the ways to lay a hand at a point, the most natural of the nearest."""

        def distance(grasp: Grasp) -> float:
            return float(np.linalg.norm(point - grasp.point).round(6))

        # Beside or below, as on a box, comes before flat on a facet, which may lie any way.
        outward = 1.0 if side == 0 else -1.0
        beside, below = (0.0, outward, 0.0), (0.0, 0.0, -1.0)
        square = [Grasp(as_point(point), n, FORWARD) for n in (beside, below)]
        normal = np.array(flat.normal)
        normal *= np.copysign(1.0, normal @ (np.add(beside, below) - FORWARD))
        faces = [flat._replace(normal=as_point(n)) for n in (normal, -normal)]
        tried = sorted(filter(None, map(self.touching, square)), key=distance)
        tried += filter(None, map(self.touching, faces))
        views = {grasp: view for grasp in tried if (view := self._view(grasp))}
        if not views:
            return None
        least = min(map(distance, views))
        views = {grasp: view for grasp, view in views.items() if distance(grasp) <= least + AS_NEAR}
        return next(grasp for grasp in views if views[grasp] >= AS_OPEN * max(views.values()))

    def _view(self, grasp: Grasp) -> float:
        """The share of all directions in which the hand sees past the mesh."""
        hand = self._hand(grasp)
        lines = np.random.default_rng(0).normal(size=(SIGHT_LINES, 3))
        lines *= SIGHT_RANGE / np.linalg.norm(lines, axis=1, keepdims=True)
        eyes = np.tile((hand[:3] + hand[3:6]) / 2, (SIGHT_LINES, 1))
        radii = np.full(SIGHT_LINES, SIGHT_RADIUS)
        return float(1 - self._hits(np.column_stack([eyes, eyes + lines, radii])).mean())

    def _hand(self, grasp: Grasp) -> Floats:
        """The capsule (7) of a hand at a grasp, which is the same for either hand."""
        T_load_hand, hand = hand_poses(self.sizes, (grasp, grasp))[0], self.sizes.capsules[HAND[0]]
        ends = transformed(T_load_hand, hand[:6].reshape(2, 3))
        return np.append(ends, hand[6])

    def _hits(self, capsules: Floats) -> Bools:
        return capsule_hits(self._mesh, capsules) >= 0

    @cached_property
    def _mesh(self) -> World:
        corners = self.triangles.reshape(-1, 3)
        return World.from_parts([Part("load", corners, np.arange(len(corners)).reshape(-1, 3))])
