"""Exact tests of a box, a segment and a vertical band against one triangle."""

from worlds._kernels.compile import inline, inner
from worlds._kernels.vectors import Vec, absolute, add, clamp, cross, dot, lerp, scale, sub

FAR = 1e30


@inline
def _outside(p: float, q: float, radius: float) -> bool:
    return (min(p, q) > radius) | (max(p, q) < -radius)


@inline
def _edge_separates(a: Vec, b: Vec, c: Vec, half: Vec) -> bool:
    """Whether the edge ab, crossed with any axis of the box, is a separating axis."""
    e = sub(b, a)
    p, q, size = cross(e, a), cross(e, c), absolute(e)
    return (
        _outside(p[0], q[0], half[1] * size[2] + half[2] * size[1])
        | _outside(p[1], q[1], half[0] * size[2] + half[2] * size[0])
        | _outside(p[2], q[2], half[0] * size[1] + half[1] * size[0])
    )


@inline
def box_meets_triangle(half: Vec, a: Vec, b: Vec, c: Vec) -> bool:
    """The separating-axis test (Akenine-Möller 2001), with the triangle in the box's frame."""
    if (
        _outside(min(a[0], b[0], c[0]), max(a[0], b[0], c[0]), half[0])
        | _outside(min(a[1], b[1], c[1]), max(a[1], b[1], c[1]), half[1])
        | _outside(min(a[2], b[2], c[2]), max(a[2], b[2], c[2]), half[2])
    ):
        return False
    normal = cross(sub(b, a), sub(c, a))
    if abs(dot(normal, a)) > dot(absolute(normal), half) + 1e-15:
        return False
    return not (
        _edge_separates(a, b, c, half)
        or _edge_separates(b, c, a, half)
        or _edge_separates(c, a, b, half)
    )


@inner
def segment_gap_squared(p0: Vec, p1: Vec, q0: Vec, q1: Vec) -> float:
    """The squared distance between two segments, either of which may be a point."""
    u, v, w = sub(p1, p0), sub(q1, q0), sub(p0, q0)
    uu, vv, uv, uw, vw = dot(u, u), dot(v, v), dot(u, v), dot(u, w), dot(v, w)
    skew = uu * vv - uv * uv
    s = clamp((uv * vw - vv * uw) / skew, 0.0, 1.0) if skew > 1e-14 * uu * vv else 0.0
    t = clamp((uv * s + vw) / vv, 0.0, 1.0) if vv > 0.0 else 0.0
    s = clamp((uv * t - uw) / uu, 0.0, 1.0) if uu > 0.0 else 0.0
    gap = add(w, sub(scale(u, s), scale(v, t)))
    return dot(gap, gap)


@inline
def _over_triangle(p: Vec, a: Vec, b: Vec, c: Vec, normal: Vec) -> bool:
    return (
        dot(cross(sub(b, a), sub(p, a)), normal) >= 0.0
        and dot(cross(sub(c, b), sub(p, b)), normal) >= 0.0
        and dot(cross(sub(a, c), sub(p, c)), normal) >= 0.0
    )


@inner
def capsule_meets_triangle(p: Vec, q: Vec, radius: float, a: Vec, b: Vec, c: Vec) -> bool:
    """Whether the segment pq comes within `radius` of the triangle."""
    normal = cross(sub(b, a), sub(c, a))
    limit = radius * radius
    if dot(normal, normal) > 1e-24:
        above_p, above_q = dot(sub(p, a), normal), dot(sub(q, a), normal)
        slab = limit * dot(normal, normal)
        near_p, near_q = above_p * above_p <= slab, above_q * above_q <= slab
        if above_p * above_q < 0.0:
            if _over_triangle(lerp(p, q, above_p / (above_p - above_q)), a, b, c, normal):
                return True
        elif not (near_p or near_q):
            return False
        if near_p and _over_triangle(p, a, b, c, normal):
            return True
        if near_q and _over_triangle(q, a, b, c, normal):
            return True
    return (
        segment_gap_squared(p, q, a, b) <= limit
        or segment_gap_squared(p, q, b, c) <= limit
        or segment_gap_squared(p, q, c, a) <= limit
    )


@inline
def _plan_gap_squared(a: Vec, b: Vec) -> float:
    """Seen from above, the squared distance from the origin to the segment ab."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    t = clamp(-(a[0] * dx + a[1] * dy) / (dx * dx + dy * dy + 1e-30), 0.0, 1.0)
    x, y = a[0] + t * dx, a[1] + t * dy
    return x * x + y * y


@inline
def _at_height(low: Vec, high: Vec, z: float) -> Vec:
    return lerp(low, high, clamp((z - low[2]) / (high[2] - low[2] + 1e-30), 0.0, 1.0))


@inline
def _edge_in_band(low: Vec, high: Vec, z0: float, z1: float) -> float:
    if high[2] < z0 or low[2] > z1:
        return FAR
    first = low if low[2] >= z0 else _at_height(low, high, z0)
    return _plan_gap_squared(first, high if high[2] <= z1 else _at_height(low, high, z1))


@inline
def _cut(a: Vec, b: Vec, c: Vec, z: float) -> float:
    if not a[2] < z < c[2]:
        return FAR
    other = _at_height(a, b, z) if z < b[2] else _at_height(b, c, z)
    return _plan_gap_squared(_at_height(a, c, z), other)


@inline
def band_gap_squared(a: Vec, b: Vec, c: Vec, z0: float, z1: float) -> float:
    """The squared distance from the z axis to the part of a triangle between two heights."""
    if a[2] > b[2]:
        a, b = b, a
    if b[2] > c[2]:
        b, c = c, b
    if a[2] > b[2]:
        a, b = b, a
    if c[2] < z0 or a[2] > z1:
        return FAR
    wa, wb, wc = cross(b, c)[2], cross(c, a)[2], cross(a, b)[2]
    if min(wa, wb, wc) > 0.0 or max(wa, wb, wc) < 0.0:
        z = (wa * a[2] + wb * b[2] + wc * c[2]) / (wa + wb + wc)
        if z0 <= z <= z1:
            return 0.0
    return min(
        _edge_in_band(a, b, z0, z1),
        _edge_in_band(b, c, z0, z1),
        _edge_in_band(a, c, z0, z1),
        _cut(a, b, c, z0),
        _cut(a, b, c, z1),
    )
