"""The ground under two carriers, and the signed gaps between their load and the world."""

import math

import numpy as np

from planners._kernels.lattice import SPAN, Lattice, node_in
from planners._kernels.survey import (
    FORWARD,
    Ground,
    climbing,
    crowding,
    follow,
    is_sloped,
    level_of,
    marked,
)
from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner, leaf
from worlds._kernels.ground import UNDERFOOT, cell_at, span_at, span_centre
from worlds._kernels.overlap import box_meets_triangle
from worlds._kernels.probes import Box
from worlds._kernels.queries import nearest_in_band
from worlds._kernels.room import RISE, TOP, must_crouch
from worlds._kernels.vectors import (
    Vec,
    absolute,
    add,
    apply,
    cross,
    dot,
    norm,
    rot,
    scale,
    sub,
    unapply,
    vec,
    yawed,
)
from worlds._kernels.walks import local, new_walk, next_row
from worlds.arrays import Floats, Ints

# A footing's row: the walker's level, the gradient there, the heights between which the body must
# be free, and the price of a metre, which is infinite where nobody can stand.
LEVEL, GRADE, BOTTOM, CEILING, PRICE, FOOTING = 0, 1, 3, 4, 5, 6
SIDES = 6  # of a box, in the order -x, +x, -y, +y, -z, +z


@leaf
def footings(ground: Ground, origins: Floats, places: Floats, out: Floats) -> None:
    """The footing at N places (x, y), each reached in a straight line from its origin (x, y, z)."""
    surface, room = ground.surface, ground.room
    for n in range(len(places)):
        origin, x, y, row = vec(origins[n], 0), places[n, 0], places[n, 1], out[n]
        row[LEVEL], row[GRADE], row[GRADE + 1], row[PRICE] = origin[2], 0.0, 0.0, np.inf
        row[BOTTOM], row[CEILING] = origin[2] + room.step, origin[2] + room.crouched
        span = span_at(surface, origin, room.step)
        if span >= 0:
            (i, j), (to_i, to_j) = cell_at(surface, origin[0], origin[1]), cell_at(surface, x, y)
            span = follow(ground, i, j, surface.height[span], to_i, to_j)
        if span < 0:
            continue
        price, level, centre = (
            crowding(ground, span),
            level_of(ground, span),
            span_centre(surface, span),
        )
        if price == np.inf:
            continue
        along_x, along_y, rate = room.spans[span, RISE], room.spans[span, RISE + 1], 1.0
        row[LEVEL] = level + along_x * (x - centre[0]) + along_y * (y - centre[1])
        row[GRADE], row[GRADE + 1] = along_x, along_y
        row[BOTTOM] = centre[2] + room.spans[span, TOP] + UNDERFOOT
        row[CEILING] = level + (room.crouched if must_crouch(room, span) else room.ducked)
        run = math.hypot(x - origin[0], y - origin[1])
        if is_sloped(ground, span) and run > 0.0:
            rate = climbing(ground, span, FORWARD, (x - origin[0]) / run, (y - origin[1]) / run)
        row[PRICE] = rate + price + marked(ground.marks, (x, y, level))


@leaf
def costs_to_go(
    ground: Ground, lattice: Lattice, cost: Floats, parent: np.ndarray, places: Floats, out: Floats
) -> None:
    """The cost that a flood found for each of N places (x, y, z), by way of its node's parent."""
    for n in range(len(places)):
        at = vec(places[n], 0)
        i, j = cell_at(ground.surface, at[0], at[1])
        node = node_in(ground, lattice, (i, j, at[2]), i, j)[0]
        out[n] = cost[node]
        if out[n] < np.inf:
            here = span_centre(ground.surface, lattice.nodes[node, SPAN])
            there = span_centre(ground.surface, lattice.nodes[parent[node] or node, SPAN])
            run = math.hypot(here[0] - there[0], here[1] - there[1])
            rate = (cost[node] - cost[parent[node]]) / run if parent[node] else 1.0
            out[n] += rate * (math.hypot(at[0] - there[0], at[1] - there[1]) - run)


@leaf
def upright_gaps(index: Index, lines: Floats, reach: float, gaps: Floats, faces: Ints) -> None:
    """From N upright lines (x, y, bottom, top) to the nearest face within `reach`."""
    for n in range(len(lines)):
        x, y, bottom, top = lines[n, 0], lines[n, 1], lines[n, 2], lines[n, 3]
        gaps[n], faces[n] = nearest_in_band(index, x, y, bottom, top, reach, 0.0)


@inner
def _wider(
    best: tuple[float, Vec], axis: Vec, half: Vec, a: Vec, b: Vec, c: Vec
) -> tuple[float, Vec]:
    """The gap along an axis and its direction from the box, if that is wider than `best`."""
    length = norm(axis)
    if length < 1e-9:
        return best
    p, q, r = dot(axis, a), dot(axis, b), dot(axis, c)
    ahead, behind = min(p, q, r), -max(p, q, r)
    gap = (max(ahead, behind) - dot(absolute(axis), half)) / length
    return (gap, scale(axis, 1.0 if ahead > behind else -1.0)) if gap > best[0] + 1e-9 else best


@inner
def _separation(box: Floats, a: Vec, b: Vec, c: Vec) -> tuple[float, Vec]:
    """The widest gap on the 13 separating axes of a box and a triangle, and its direction. Where
    they overlap it is the depth, negated; where they do not, it is no more than their distance."""
    centre, half, axes = vec(box, 0), vec(box, 3), yawed(0.0)
    a, b, c = sub(a, centre), sub(b, centre), sub(c, centre)
    best = _wider((-np.inf, axes[0]), cross(sub(b, a), sub(c, a)), half, a, b, c)
    for axis in axes:
        best = _wider(best, axis, half, a, b, c)
        for edge in (sub(b, a), sub(c, b), sub(a, c)):
            best = _wider(best, cross(axis, edge), half, a, b, c)
    return best


@inline
def _seen_from(frame: Floats, triangle: Floats) -> tuple[Vec, Vec, Vec]:
    origin, axes = vec(frame, 0), rot(frame, 3)
    return (
        unapply(axes, sub(vec(triangle, 0), origin)),
        unapply(axes, sub(vec(triangle, 3), origin)),
        unapply(axes, sub(vec(triangle, 6), origin)),
    )


@inline
def _near(box: Floats, reach: Vec, a: Vec, b: Vec, c: Vec) -> bool:
    centre = vec(box, 0)
    return box_meets_triangle(
        add(vec(box, 3), reach), sub(a, centre), sub(b, centre), sub(c, centre)
    )


@leaf
def load_gaps(
    index: Index, boxes: Floats, frames: Floats, reach: float, gaps: Floats, pairs: Ints
) -> None:
    """For a load at N frames, lower `gaps` (N×12) to the least on each side of each of its halves,
    and put in `pairs` (N×12×2) the box and the row of the index that make it.

    The first of `boxes` holds the others, and its centre divides the halves.
    """
    grown = (reach, reach, reach)
    half = add(vec(boxes[0], 3), grown)
    for n in range(len(frames)):
        axes = rot(frames[n], 3)
        centre = add(vec(frames[n], 0), apply(axes, vec(boxes[0], 0)))
        walk, probe = new_walk(), Box(local(index, centre), axes, half)
        while True:
            row = next_row(index, walk, probe)
            if row < 0:
                break
            a, b, c = _seen_from(frames[n], index.triangles[row])
            for k in range(len(boxes)):
                if not _near(boxes[k], grown, a, b, c):
                    if k == 0:
                        break
                elif k > 0:
                    gap, way = _separation(boxes[k], a, b, c)
                    x, y, z = absolute(way)
                    axis = 1 if y >= max(x, z) else 0 if x > z else 2
                    slot = SIDES * (boxes[k, 0] > boxes[0, 0]) + 2 * axis + (way[axis] > 0.0)
                    if gap < gaps[n, slot]:
                        gaps[n, slot], pairs[n, slot, 0], pairs[n, slot, 1] = gap, k, row


@leaf
def pair_gaps(index: Index, boxes: Floats, frames: Floats, pairs: Ints, gaps: Floats) -> None:
    """The gaps of the `pairs` that `load_gaps` found, with the load at other frames."""
    for n in range(len(frames)):
        for slot in range(2 * SIDES):
            if pairs[n, slot, 0] >= 0:
                a, b, c = _seen_from(frames[n], index.triangles[pairs[n, slot, 1]])
                gaps[n, slot] = _separation(boxes[pairs[n, slot, 0]], a, b, c)[0]
