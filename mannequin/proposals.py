"""A way to hold a mesh whose file may have it any way round: a turn, and two grasps."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from mannequin.body import Mannequin
from mannequin.grasps import Grasps, Point, mesh_grasps, surface_points, turned
from mannequin.grip import grasp_centre, grip_of
from mannequin.seating import STEP, Seating
from mannequin.turns import handiest_turns, rotation_by
from worlds.arrays import Floats
from worlds.errors import InputError

if TYPE_CHECKING:
    from mannequin.load import Load

GRASPS_TRIED = 4  # for each turn
LIFT = 0.1  # m above the comfortable hold, by which a load must be off the ground


def proposed(unheld: Load, turn: Point | None, carrier: Mannequin) -> Load:
    """The load with the first grasps that the carrier's arms can hold, turned as given or else to
    suit them. A level load is only turned about z."""
    triangles, level = unheld.vertices[unheld.faces], unheld.level
    points, corners = surface_points(triangles), unheld.vertices[np.unique(unheld.faces)]
    for tried in handiest_turns(corners, level) if turn is None else [turn]:
        R = rotation_by(tried)
        seated = _seated(Seating(triangles @ R.T, carrier.sizes), points @ R.T)
        for grasps in itertools.islice(seated, GRASPS_TRIED):
            load = replace(unheld, grasps=turned(grasps, R.T), turn=tried)
            if _can_carry(carrier, load):
                return load
    size = " × ".join(f"{side:.3g}" for side in np.ptp(corners, axis=0))
    how = "with this turn" if turn else "upright" if level else "any way round"
    raise InputError(
        f"no grasps were found by which a person of {carrier.stature:g} m can hold this load "
        f"({size} m) {how}; check its units, then give turn so that x points away from them, and "
        "grasps: two points within 0.3 m of its near side, where a flat hand has room"
    )


def fitted(
    triangles: Floats, points: Sequence[Sequence[float]], turn: Point, carrier: Mannequin
) -> Grasps:
    """The carrier's grasps at given points. All are in the mesh's frame, before the turn."""
    R = rotation_by(turn)
    return turned(Seating(triangles @ R.T, carrier.sizes).at(points, R), R.T)


def _seated(seating: Seating, points: Floats) -> Iterator[Grasps]:
    """Grasps at which the hands touch the mesh. Each is read from its points, as a given one is,
    and kept only if they stay put: so giving them back gives the same grasps."""
    for flat in mesh_grasps(points, seating.sizes):
        touching = [grasp.point for grasp in map(seating.touching, flat) if grasp]
        if len(touching) < 2:
            continue
        try:
            grasps = seating.at(touching, np.eye(3))
        except InputError:
            continue
        if np.abs(np.array(grasps)[:, 0] - touching).max() < STEP / 100:
            yield grasps


def _can_carry(carrier: Mannequin, load: Load) -> bool:
    try:
        grip = grip_of(carrier, load)
    except InputError:
        return False
    load = load._carried
    return bool(grasp_centre(load)[2] - load.vertices[:, 2].min() < grip.neutral[2] + LIFT)
