"""Open a door: tell its leaves from its frame, by where each solid stands in the doorway."""

from collections.abc import Sequence

import numpy as np

from worlds.arrays import Floats
from worlds.world import Part

FRAME = 0.2  # m in from a door's outline: wider than a lining with its trim
THRESHOLD = 0.05  # m above a door's foot: higher than a sill
REBATE = 0.025  # m: more than a frame's stop overlaps its leaf
FLUSH = 0.002  # m between faces that count as level with each other
HATCH = 0.5  # the sine of the lean, 30°, past which a door is part of a floor or a roof
_DIRECTIONS = 32  # the largest faces, among whose normals the way through is sought


def without_leaves(solids: Sequence[Part], up: Floats) -> list[Part]:
    """The solids of a door that leave its doorway clear. A hatch stays shut: people walk on it."""
    triangles = [solid.vertices[solid.faces] for solid in solids]
    through = _thinnest_direction(np.concatenate(triangles))
    if abs(through @ up) > HATCH:
        return list(solids)
    across = np.cross(up, through)
    axes = np.array([across / np.linalg.norm(across), up])
    elevations = [corners @ axes.T for corners in triangles]
    low, high = _outline(elevations)
    side = min(FRAME, (high - low).min() / 3)
    middle = low + (side, THRESHOLD), high - side
    blocking = np.array([_enters(elevation, *middle) for elevation in elevations])
    if not blocking.any():
        return list(solids)
    # Stiles lie as near the edge as jambs, but are flush with the rest of the leaf on both sides.
    depths = np.array([np.sort(solid.vertices @ through)[[0, -1]] for solid in solids])
    flush = (np.abs(depths[:, None] - depths[blocking]).max(axis=2) < FLUSH).any(axis=1)
    # Handles and hinges are within the leaves' outline.
    leaf_low, leaf_high = _outline([elevations[index] for index in np.flatnonzero(flush)])
    clear = (
        np.minimum(middle[0], leaf_low + REBATE),
        np.maximum(middle[1], leaf_high - REBATE),
    )
    return [s for s, e in zip(solids, elevations, strict=True) if not _enters(e, *clear)]


def _thinnest_direction(triangles: Floats) -> Floats:
    """The way through a door. Exporters do not agree on which of its own axes that is."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    largest = np.argsort(-areas, kind="stable")[: min(_DIRECTIONS, np.count_nonzero(areas))]
    directions = normals[largest] / areas[largest, None]
    return directions[np.ptp(triangles.reshape(-1, 3) @ directions.T, axis=0).argmin()]


def _outline(elevations: Sequence[Floats]) -> tuple[Floats, Floats]:
    points = np.concatenate(elevations).reshape(-1, 2)
    return points.min(axis=0), points.max(axis=0)


def _enters(elevation: Floats, low: Floats, high: Floats) -> bool:
    """Whether the bounds of any of the T×3×2 triangles overlap a rectangle."""
    return bool(((elevation.max(axis=1) > low) & (elevation.min(axis=1) < high)).all(axis=1).any())
