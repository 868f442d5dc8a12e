"""How far a capsule is from a mesh, as a figure that goes on falling once its axis is through."""

import math

from worlds._kernels.bvh import Index
from worlds._kernels.compile import inner
from worlds._kernels.overlap import _over_triangle, segment_gap_squared
from worlds._kernels.queries import capsule_probe, corners
from worlds._kernels.vectors import Vec, cross, dot, lerp, norm, sub
from worlds._kernels.walks import new_walk, next_row


@inner
def _triangle_gap(p: Vec, q: Vec, a: Vec, b: Vec, c: Vec, limit: float) -> float:
    """From the segment pq, up to `limit`. If it passes through, minus the shortest way out."""
    normal = cross(sub(b, a), sub(c, a))
    area, through = norm(normal), 0.0
    if area > 1e-12:
        over_p, over_q = dot(sub(p, a), normal) / area, dot(sub(q, a), normal) / area
        nearer = min(abs(over_p), abs(over_q))
        if over_p * over_q < 0.0:
            if _over_triangle(lerp(p, q, over_p / (over_p - over_q)), a, b, c, normal):
                through = nearer
        elif nearer >= limit:
            return limit
        if abs(over_p) < limit and _over_triangle(p, a, b, c, normal):
            limit = abs(over_p)
        if abs(over_q) < limit and _over_triangle(q, a, b, c, normal):
            limit = abs(over_q)
    edge = min(segment_gap_squared(p, q, a, b), segment_gap_squared(p, q, b, c))
    edge = math.sqrt(min(edge, segment_gap_squared(p, q, c, a)))
    return -min(through, edge) if through > 0.0 else min(limit, edge)


@inner
def capsule_gap(index: Index, p: Vec, q: Vec, radius: float, limit: float) -> float:
    """The metres between a capsule and a mesh, up to `limit`; negative where they overlap."""
    best, walk = radius + limit, new_walk()
    while True:
        near = max(best, 1e-9)
        row = next_row(index, walk, capsule_probe(index, p, q, near))
        if row < 0:
            break
        a, b, c = corners(index, row, (0.0, 0.0, 0.0))
        best = min(best, _triangle_gap(p, q, a, b, c, near))
    return limit if best >= radius + limit else best - radius
