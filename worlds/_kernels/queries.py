"""Collision queries against an index. Each gives the number of a face that is hit, or -1."""

import math

from worlds._kernels.bvh import FIRST, LAST, SKIP, Index
from worlds._kernels.compile import inline, inner, leaf
from worlds._kernels.foreign import BOX, CAPSULE, NEAREST, ask
from worlds._kernels.overlap import band_gap_squared, box_meets_triangle, capsule_meets_triangle
from worlds._kernels.vectors import (
    Rot,
    Vec,
    absolute,
    add,
    apply,
    cross,
    lerp,
    rot,
    scale,
    sub,
    unapply,
    unit,
    vec,
)
from worlds.arrays import Floats, Ints


@inline
def _beyond(offset: Vec, reach: Vec) -> bool:
    return (abs(offset[0]) > reach[0]) | (abs(offset[1]) > reach[1]) | (abs(offset[2]) > reach[2])


@inner
def box_hit(index: Index, centre: Vec, axes: Rot, half: Vec) -> int:
    """An oriented box."""
    if index.checker:
        return ask(index.checker, BOX, centre + axes[0] + axes[1] + axes[2] + half)[1]
    spread = (absolute(axes[0]), absolute(axes[1]), absolute(axes[2]))
    extent = apply(spread, half)
    node = 0
    while node < len(index.nodes):
        offset, size = sub(vec(index.nodes[node], 0), centre), vec(index.nodes[node], 3)
        if _beyond(offset, add(size, extent)):
            node = index.links[node, SKIP]
            continue
        if _beyond(unapply(axes, offset), add(half, unapply(spread, size))):
            node = index.links[node, SKIP]
            continue
        for t in range(index.links[node, FIRST], index.links[node, LAST]):
            row = index.triangles[t]
            a = unapply(axes, sub(vec(row, 0), centre))
            b = unapply(axes, sub(vec(row, 3), centre))
            if box_meets_triangle(half, a, b, unapply(axes, sub(vec(row, 6), centre))):
                return index.faces[t]
        node += 1
    return -1


@inner
def capsule_hit(index: Index, p: Vec, q: Vec, radius: float) -> int:
    """A capsule from p to q."""
    if index.checker:
        return ask(index.checker, CAPSULE, (*p, *q, radius))[1]
    centre, along = lerp(p, q, 0.5), scale(sub(q, p), 0.5)
    x, y, z = absolute(along)
    node = 0
    while node < len(index.nodes):
        offset = sub(vec(index.nodes[node], 0), centre)
        sx, sy, sz = add(vec(index.nodes[node], 3), (radius, radius, radius))
        if _beyond(offset, (sx + x, sy + y, sz + z)) or _beyond(
            cross(offset, along), (sy * z + sz * y, sx * z + sz * x, sx * y + sy * x)
        ):
            node = index.links[node, SKIP]
            continue
        for t in range(index.links[node, FIRST], index.links[node, LAST]):
            row = index.triangles[t]
            if capsule_meets_triangle(p, q, radius, vec(row, 0), vec(row, 3), vec(row, 6)):
                return index.faces[t]
        node += 1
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
    best, face, axis = limit * limit, -1, (x, y, 0.0)
    middle, half = 0.5 * (z0 + z1), 0.5 * (z1 - z0)
    node = 0
    while node < len(index.nodes):
        box = index.nodes[node]
        dx, dy = max(abs(box[0] - x) - box[3], 0.0), max(abs(box[1] - y) - box[4], 0.0)
        if (dx * dx + dy * dy > best) | (abs(box[2] - middle) > box[5] + half):
            node = index.links[node, SKIP]
            continue
        for t in range(index.links[node, FIRST], index.links[node, LAST]):
            row = index.triangles[t]
            a, b, c = sub(vec(row, 0), axis), sub(vec(row, 3), axis), sub(vec(row, 6), axis)
            gap = band_gap_squared(a, b, c, z0, z1)
            if gap <= best:
                best, face = gap, index.faces[t]
                if gap <= enough * enough:
                    return math.sqrt(best), face
        node += 1
    return math.sqrt(best), face


@inline
def cylinder_hit(index: Index, x: float, y: float, z0: float, z1: float, radius: float) -> int:
    """An upright cylinder."""
    return nearest_in_band(index, x, y, z0, z1, radius, radius)[1]


@inner
def top_under(index: Index, x: float, y: float, z0: float, z1: float) -> tuple[float, Vec]:
    """The highest face on the vertical through (x, y) between two heights: its height there, or
    -inf if there is none, and its upward normal."""
    top, normal, axis, node = -math.inf, (0.0, 0.0, 1.0), (x, y, 0.0), 0
    middle, half = (x, y, 0.5 * (z0 + z1)), (0.0, 0.0, 0.5 * (z1 - z0))
    while node < len(index.nodes):
        if _beyond(sub(vec(index.nodes[node], 0), middle), add(vec(index.nodes[node], 3), half)):
            node = index.links[node, SKIP]
            continue
        for t in range(index.links[node, FIRST], index.links[node, LAST]):
            row = index.triangles[t]
            a, b, c = sub(vec(row, 0), axis), sub(vec(row, 3), axis), sub(vec(row, 6), axis)
            wa, wb, wc = cross(b, c)[2], cross(c, a)[2], cross(a, b)[2]
            area = wa + wb + wc
            if abs(area) > 1e-12 and min(wa / area, wb / area, wc / area) > -1e-9:
                z = (wa * a[2] + wb * b[2] + wc * c[2]) / area
                if max(z0, top) <= z <= z1:
                    top, normal = z, unit(scale(cross(sub(b, a), sub(c, a)), 1.0 / area))
        node += 1
    return top, normal


@leaf
def box_hits(index: Index, frames: Floats, half: Floats, out: Ints) -> None:
    """A box at each of N frames (N×12: the centre, then the x, y and z axes)."""
    for n in range(len(frames)):
        out[n] = box_hit(index, vec(frames[n], 0), rot(frames[n], 3), vec(half, 0))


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
