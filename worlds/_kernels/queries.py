"""Collision queries against an index. Each gives the number of a face that is hit, or -1."""

import math

from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner, leaf
from worlds._kernels.foreign import BOX, CAPSULE, NEAREST, ask
from worlds._kernels.overlap import band_gap_squared, box_meets_triangle, capsule_meets_triangle
from worlds._kernels.probes import Box, Capsule, Cylinder
from worlds._kernels.vectors import Rot, Vec, cross, lerp, rot, scale, sub, unapply, unit, vec
from worlds._kernels.walks import local, new_walk, next_nearest_row, next_row
from worlds.arrays import Floats, Ints


@inline
def corners(index: Index, row: int, origin: Vec) -> tuple[Vec, Vec, Vec]:
    """Of one of the index's triangles, measured from a point."""
    triangle = index.triangles[row]
    a, b, c = vec(triangle, 0), vec(triangle, 3), vec(triangle, 6)
    return sub(a, origin), sub(b, origin), sub(c, origin)


@inline
def capsule_probe(index: Index, p: Vec, q: Vec, radius: float) -> Capsule:
    return Capsule(local(index, lerp(p, q, 0.5)), scale(sub(q, p), 0.5), radius)


@inline
def _band_probe(index: Index, x: float, y: float, z0: float, z1: float, radius: float) -> Cylinder:
    return Cylinder(local(index, (x, y, 0.5 * (z0 + z1))), 0.5 * (z1 - z0), radius)


@inner
def box_hit(index: Index, centre: Vec, axes: Rot, half: Vec) -> int:
    """An oriented box."""
    if index.checker:
        return ask(index.checker, BOX, centre + axes[0] + axes[1] + axes[2] + half)[1]
    walk, probe = new_walk(), Box(local(index, centre), axes, half)
    while True:
        row = next_row(index, walk, probe)
        if row < 0:
            break
        a, b, c = corners(index, row, centre)
        if box_meets_triangle(half, unapply(axes, a), unapply(axes, b), unapply(axes, c)):
            return index.faces[row]
    return -1


@inner
def capsule_hit(index: Index, p: Vec, q: Vec, radius: float) -> int:
    """A capsule from p to q."""
    if index.checker:
        return ask(index.checker, CAPSULE, (*p, *q, radius))[1]
    walk, probe = new_walk(), capsule_probe(index, p, q, radius)
    while True:
        row = next_row(index, walk, probe)
        if row < 0:
            break
        a, b, c = corners(index, row, (0.0, 0.0, 0.0))
        if capsule_meets_triangle(p, q, radius, a, b, c):
            return index.faces[row]
    return -1


@inner
def nearest_in_band(
    index: Index, x: float, y: float, z0: float, z1: float, limit: float, enough: float
) -> tuple[float, int]:
    """The horizontal distance from (x, y) to the geometry between two heights, and that face.

    Nothing beyond `limit` is looked at, and the search ends at a face within `enough`.
    """
    if index.checker:
        return ask(index.checker, NEAREST, (x, y, z0, z1, limit, enough))
    best, face = limit * limit, -1
    walk, probe = new_walk(), _band_probe(index, x, y, z0, z1, limit)
    while True:
        # Where any face within the limit will do, putting them in order is time lost.
        in_order = enough < limit
        row = next_nearest_row(index, walk, probe) if in_order else next_row(index, walk, probe)
        if row < 0:
            break
        a, b, c = corners(index, row, (x, y, 0.0))
        gap = band_gap_squared(a, b, c, z0, z1)
        if gap <= best:
            best, face = gap, index.faces[row]
            if gap <= enough * enough:
                break
            probe = Cylinder(probe.centre, probe.half_height, math.sqrt(gap))
    return math.sqrt(best), face


@inline
def cylinder_hit(index: Index, x: float, y: float, z0: float, z1: float, radius: float) -> int:
    """An upright cylinder."""
    return nearest_in_band(index, x, y, z0, z1, radius, radius)[1]


@inner
def top_under(index: Index, x: float, y: float, z0: float, z1: float) -> tuple[float, Vec]:
    """The highest face on the vertical through (x, y) between two heights: its height there, or
    -inf if there is none, and its upward normal."""
    top, normal = -math.inf, (0.0, 0.0, 1.0)
    walk, probe = new_walk(), _band_probe(index, x, y, z0, z1, 0.0)
    while True:
        row = next_row(index, walk, probe)
        if row < 0:
            break
        a, b, c = corners(index, row, (x, y, 0.0))
        wa, wb, wc = cross(b, c)[2], cross(c, a)[2], cross(a, b)[2]
        area = wa + wb + wc
        if abs(area) > 1e-12 and min(wa / area, wb / area, wc / area) > -1e-9:
            z = (wa * a[2] + wb * b[2] + wc * c[2]) / area
            if max(z0, top) <= z <= z1:
                top, normal = z, unit(scale(cross(sub(b, a), sub(c, a)), 1.0 / area))
    return top, normal


@leaf
def box_hits(index: Index, centres: Floats, rotations: Floats, half: Floats, out: Ints) -> None:
    """A box at N poses: `centres` N×3, and `rotations` N×9, each R_world_box row by row."""
    for n in range(len(centres)):
        x, y, z = rot(rotations[n], 0)
        axes = (x[0], y[0], z[0]), (x[1], y[1], z[1]), (x[2], y[2], z[2])
        out[n] = box_hit(index, vec(centres[n], 0), axes, vec(half, 0))


@leaf
def capsule_hits(index: Index, capsules: Floats, out: Ints) -> None:
    """N capsules (N×7: two ends and a radius)."""
    for n in range(len(capsules)):
        out[n] = capsule_hit(index, vec(capsules[n], 0), vec(capsules[n], 3), capsules[n, 6])


@leaf
def cylinder_hits(index: Index, cylinders: Floats, out: Ints) -> None:
    """N upright cylinders (N×5: x, y, bottom, top and radius)."""
    for n in range(len(cylinders)):
        row = cylinders[n]
        out[n] = cylinder_hit(index, row[0], row[1], row[2], row[3], row[4])
