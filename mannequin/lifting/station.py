"""One person at one resting load, and the frame in which their lift is worked out.

The frame stands on their ground, under the load's centre, with x the way that they face. In it a
pose is a row of `_kernels.lifting`, whose load is turned as it is carried and centred on its mass.
"""

import itertools
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from mannequin._kernels.lifting import LOAD, PLACED, ROW, SWIVELS, measure_rows
from mannequin._kernels.posing import HANDS
from mannequin.balance import MASS_SHARES
from mannequin.body import Mannequin
from mannequin.grasps import Point
from mannequin.load import Load
from mannequin.manoeuvres.rows import row_of
from mannequin.skeleton import BODY_COUNT, CHEST, FOREARM, HAND, ROOT_YAW, UPPER_ARM
from mannequin.turns import rotation_by
from worlds._kernels.bvh import Index
from worlds.arrays import Floats
from worlds.frames import cross, rotation_of, rotations_of, transform_of, transformed, wrapped
from worlds.index import build_index, index_of
from worlds.world import World

OVERHEAD = 0.85  # of the stature
# From a body's capsules to its centre of mass, as in `balance`, and to between its hands.
_CENTRES = np.kron(
    np.column_stack([MASS_SHARES, np.isin(range(BODY_COUNT), HAND) / 2]),
    np.vstack([np.eye(3), np.eye(4, 3)]) / 2,
)


class Measures(NamedTuple):
    """Of some rows: as `measure_rows` gives them, and the centres (…×3) of the body's mass and of
    what it bears."""

    q: Floats
    capsules: Floats
    used: Floats
    gaps: Floats
    centre: Floats
    load: Floats


class Standing(NamedTuple):
    """A pose (53) in the world, and `T_world_load` if the load is in the hands."""

    q: Floats
    T_world_load: Floats | None = None


@dataclass(frozen=True, eq=False)
class Station:
    """`load` rests at `T_world_load` and is to be carried with `turn`, by someone who stands on
    ground at the height `level` and faces `heading` (radians). One of two carriers has a
    `part` of its kilograms, and bears that at the hands."""

    world: World
    mannequin: Mannequin
    load: Load
    turn: Point
    T_world_load: Floats
    level: float
    heading: float
    part: float | None = None

    @property
    def alone(self) -> bool:
        return self.part is None

    @property
    def overhead(self) -> bool:
        """Whether the load rests so high that the arms have little to spare."""
        return bool(self.rest[2] + self.bounds[0, 2] > OVERHEAD * self.mannequin.stature)

    @property
    def borne(self) -> float:
        return self.load.mass if self.part is None else self.part

    def share(self, taken: Floats | float) -> Floats:
        """What is borne, as a share of that and the body together, when some of it is `taken`."""
        return np.asarray(taken * self.borne / (taken * self.borne + self.mannequin.mass))

    @cached_property
    def T_world_station(self) -> Floats:
        x, y = self.T_world_load[:2] @ (*self.load._centre, 1.0)
        return transform_of(rotation_of((0.0, 0.0, self.heading)), (x, y, self.level))

    @cached_property
    def _T_carried_load(self) -> Floats:
        R = rotation_by(self.turn)
        return transform_of(R, -R @ self.load._centre)

    @property
    def bounds(self) -> Floats:
        """2×3: of the load as it is carried."""
        return _shape(self.load, self.turn)[1]

    @cached_property
    def rest(self) -> Floats:
        """The load's 6 columns where it rests."""
        return self.load_columns(self.T_world_load)

    def measure(self, rows: Floats) -> Measures:
        """Of rows …×V, of which each V are all but alike."""
        surface, _, edges = _shape(self.load, self.turn)
        site = np.append(self.T_world_station[:3, 3], self.heading)
        flat = np.ascontiguousarray(rows).reshape(-1, *rows.shape[-2:])
        found = measure_rows(self.mannequin.sizes, index_of(self.world), surface, edges, site, flat)
        q, capsules, used, gaps = (a.reshape(*rows.shape[:-1], *a.shape[2:]) for a in found)
        ends = capsules.reshape(*rows.shape[:-1], -1) @ _CENTRES
        at = rows[..., LOAD : LOAD + 3] if self.alone else ends[..., 3:]
        return Measures(q, capsules, used, gaps, ends[..., :3], at)

    def hand_columns(self, T_load_hand: Floats) -> Floats:
        """The columns (…×24) of hands (…×2×4×4) that are given in the load's own frame."""
        T = (self._T_carried_load @ T_load_hand)[..., :3, [3, 0, 1, 2]]
        return np.asarray(T.swapaxes(-1, -2).reshape(*T.shape[:-3], 24))

    def wrists(self, hands: Floats) -> Floats:
        """Where hands (…×24) have their wrists (…×2×3), while the load rests."""
        wrists = hands.reshape(*hands.shape[:-1], 2, 12)[..., :3]
        return np.asarray(wrists @ rotations_of(self.rest[None, 3:])[0].T + self.rest[:3])

    def load_columns(self, T_world_load: Floats) -> Floats:
        T = np.linalg.solve(self.T_world_station, T_world_load) @ np.linalg.inv(
            self._T_carried_load
        )
        pitch = np.arctan2(-T[2, 0], np.hypot(T[0, 0], T[1, 0]))
        return np.array(
            [*T[:3, 3], np.arctan2(T[2, 1], T[2, 2]), pitch, np.arctan2(T[1, 0], T[0, 0])]
        )

    def carried_poses(self, columns: Floats) -> Floats:
        """From the load's columns (N×6), the pose of its carried frame in the world (N×4×4)."""
        T = np.tile(np.eye(4), (len(columns), 1, 1))
        T[:, :3, 3], T[:, :3, :3] = columns[:, :3], rotations_of(columns[:, 3:])
        return np.asarray(self.T_world_station @ T)

    def load_poses(self, columns: Floats) -> Floats:
        """From the same, `T_world_load`."""
        return np.asarray(self.carried_poses(columns) @ self._T_carried_load)

    def in_the_world(self, q: Floats) -> Floats:
        """Poses (…×53) of this frame."""
        moved = q.copy()
        moved[..., :3] = transformed(self.T_world_station, q[..., :3])
        moved[..., ROOT_YAW] += self.heading
        return moved

    def row_of(self, standing: Standing, hands: Floats) -> Floats:
        """The row that gives a pose back."""
        q, row = standing.q.copy(), np.zeros(ROW)
        q[:3] = (q[:3] - self.T_world_station[:3, 3]) @ self.T_world_station[:3, :3]
        q[ROOT_YAW] = wrapped(q[ROOT_YAW] - self.heading)
        row[:HANDS], row[HANDS:LOAD] = row_of(self.mannequin, q)[:HANDS], hands
        row[LOAD:SWIVELS] = self.rest
        if standing.T_world_load is not None:
            row[LOAD:SWIVELS], row[PLACED] = self.load_columns(standing.T_world_load), 1.0
            row[SWIVELS:PLACED] = _swivels(self.mannequin.body_poses(q))
        return row


def _swivels(T_world_body: Floats) -> Floats:
    """The elbows' swivels, as `solve_arm` takes them."""
    shoulder, elbow, wrist = T_world_body[[UPPER_ARM, FOREARM, HAND], :3, 3]
    line = (wrist - shoulder) / np.linalg.norm(wrist - shoulder, axis=1, keepdims=True)
    lateral = T_world_body[CHEST, :3, 1] - line * (line @ T_world_body[CHEST, :3, 1])[:, None]
    out, back = (((elbow - shoulder) * way).sum(axis=1) for way in (lateral, cross(lateral, line)))
    return np.asarray(np.arctan2(out, back) * (1.0, -1.0))


@lru_cache(maxsize=16)
def _shape(load: Load, turn: Point) -> tuple[Index, Floats, Floats]:
    """The carried load's surface, its bounds, and their edges (12×6)."""
    triangles = (load.vertices[load.faces] - load._centre) @ rotation_by(turn).T
    bounds = np.array([triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))])
    corners = np.array(list(itertools.product(*bounds.T)))
    edges = [(*corners[n], *corners[n + bit]) for n in range(8) for bit in (1, 2, 4) if not n & bit]
    return build_index(triangles), bounds, np.array(edges)
