"""Triangles from polygons, strips and fans, keeping the side that each one faces."""

from collections.abc import Sequence

import numpy as np

from worlds.arrays import Floats, Ints
from worlds.errors import InputError
from worlds.io.model import check_size

MAX_CORNERS = 20_000  # of one concave face: a tangled one takes the square of that in time


def triangulate(vertices: Floats, corners: Ints, sizes: Ints) -> Ints:
    """T×3 faces from polygons, concave or not, whose `corners` are listed one after another.

    `sizes` gives each polygon's number of corners. Points and lines give no triangles.
    """
    check_size(triangles=int(np.maximum(sizes - 2, 0).sum()))
    starts = np.cumsum(sizes) - sizes
    faces = [np.empty((0, 3), dtype=np.int64)]
    for size in np.flatnonzero(np.bincount(sizes)[3:]) + 3:
        rings = corners[starts[sizes == size, None] + np.arange(size)]
        if size == 3:
            faces.append(rings)
            continue
        # A fan covers a simple polygon exactly when none of its triangles is folded back.
        areas = _fan_areas(vertices[rings])
        folded = (np.einsum("ptk,pk->pt", areas, areas.sum(axis=1)) < 0).any(axis=1)
        faces.append(fan(rings[~folded]))
        if size == 4:  # by the other diagonal, which also serves a quad that is far from flat
            faces.append(fan(np.roll(rings[folded], 1, axis=1)))
        else:
            faces.extend(clip_ears(vertices, [ring]) for ring in rings[folded])
    return np.concatenate(faces)


def clip_ears(vertices: Floats, rings: Sequence[Ints]) -> Ints:
    """T×3 faces of the polygon whose outline is the first ring, and whose holes are the rest."""
    import mapbox_earcut

    corners = np.concatenate(rings)
    if len(corners) > MAX_CORNERS:
        raise InputError(
            f"has a concave face of {len(corners):,} corners, past the limit of {MAX_CORNERS:,}; "
            "export it as triangles"
        )
    normal = _fan_areas(vertices[rings[0]]).sum(axis=0)
    if not np.isfinite(vertices[corners]).all():
        return fan(corners)  # kept, so that the world's own check names the part
    flat = np.delete(vertices[corners], np.abs(normal).argmax(), axis=1)
    ends = np.cumsum([len(ring) for ring in rings]).astype(np.uint32)
    faces = corners[mapbox_earcut.triangulate_float64(np.ascontiguousarray(flat), ends)]
    faces = faces.reshape(-1, 3)
    backward = _fan_areas(vertices[faces])[:, 0] @ normal < 0
    faces[backward] = faces[backward, ::-1]
    return faces


def fan(corners: Ints) -> Ints:
    """T×3 faces from one fan of N corners, or from …×N."""
    hubs = np.broadcast_to(corners[..., :1], corners[..., 2:].shape)
    return np.stack([hubs, corners[..., 1:-1], corners[..., 2:]], axis=-1).reshape(-1, 3)


def strip(corners: Ints) -> Ints:
    """T×3 faces from a strip, in which every second triangle is listed backward."""
    faces = np.column_stack([corners[:-2], corners[1:-1], corners[2:]])
    faces[1::2] = faces[1::2, ::-1]
    return faces


def _fan_areas(points: Floats) -> Floats:
    """For rings …×N×3, twice the area vector of each triangle of the fan: …×(N−2)×3."""
    spokes = points[..., 1:, :] - points[..., :1, :]
    return np.cross(spokes[..., :-1, :], spokes[..., 1:, :])
