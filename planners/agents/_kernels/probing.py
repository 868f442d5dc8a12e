"""An agent's closer looks: the profile of an obstacle, the room in a slit, and what hides it."""

import math

import numpy as np

from planners.agents._kernels.sensing import UNSEEN, Cells, cell_at
from worlds._kernels.bvh import Index
from worlds._kernels.compile import inline, inner, leaf
from worlds._kernels.queries import box_hit, capsule_probe, corners, nearest_in_band, top_under
from worlds._kernels.vectors import Vec, add, cross, dot, lerp, norm, scale, sub, vec, yawed
from worlds._kernels.walks import new_walk, next_row
from worlds.arrays import Floats, Ints
from worlds.footing import SILL

GRAIN = 0.01  # m between the samples of a profile
HALVINGS = 8
LAYERS = 8  # of unseen faces that a line of sight is followed through
SHOULDER = 0.4  # m each side of a place, that must be hidden too


@leaf
def profile(
    index: Index, points: Floats, heading: float, band: tuple[float, float, float], out: Floats
) -> None:
    """The top of what is at N×2 points along a heading, from the lowest to the highest of `band`,
    whose middle is the ground's height. It is -inf over a void, and inf where it is higher."""
    low, base, high = band
    axes = yawed(heading)
    for n in range(len(points)):
        x, y, free, hit = points[n, 0], points[n, 1], high + SILL, base + SILL
        out[n] = top_under(index, x, y, low, hit)[0]
        # A slab, since a sheet that stands on edge has no top for a vertical to meet.
        for halving in range(HALVINGS + 1):
            z = 0.5 * (free + hit) if halving else hit
            half = 0.5 * (high + SILL - z)
            if box_hit(index, (x, y, z + half), axes, (0.5 * GRAIN, GRAIN, half)) >= 0:
                hit = z
                out[n] = free if free <= high else np.inf
            elif halving:
                free = z
                out[n] = free if free <= high else np.inf
            else:
                break


@leaf
def rooms(index: Index, points: Floats, band: tuple[float, float, float], out: Floats) -> None:
    """The room beside N×2 points between two heights, up to a limit: the three of `band`."""
    for n in range(len(points)):
        x, y = points[n, 0], points[n, 1]
        out[n] = nearest_in_band(index, x, y, band[0], band[1], band[2], 0.0)[0]


@inner
def _first_hit(index: Index, p: Vec, q: Vec) -> float:
    """The share of the way from p to q at which it first meets a face, or 1."""
    best, along = 1.0, sub(q, p)
    walk, probe = new_walk(), capsule_probe(index, p, q, 0.0)
    while True:
        row = next_row(index, walk, probe)
        if row < 0:
            break
        a, b, c = corners(index, row, p)
        u, v, w = dot(along, cross(b, c)), dot(along, cross(c, a)), dot(along, cross(a, b))
        if min(u, v, w) >= 0.0 or max(u, v, w) <= 0.0:
            share = dot(a, cross(b, c)) / (u + v + w)
            if 0.0 < share < best:
                best = share
    return best


@inline
def _is_seen_near(cells: Cells, at: Vec) -> bool:
    j, i = cell_at(cells, at[0], at[1])
    rows, columns = cells.fit.shape
    for row in range(max(j - 1, 1), min(j + 2, rows - 1)):
        for column in range(max(i - 1, 1), min(i + 2, columns - 1)):
            if cells.fit[row, column] != UNSEEN:
                return True
    return False


@inner
def _is_covered(index: Index, cells: Cells, point: Vec, eye: Vec) -> bool:
    """Whether something that the agent has seen stands between a point and an eye."""
    for _ in range(LAYERS):
        share = _first_hit(index, point, eye)
        if share >= 1.0:
            return False
        point = lerp(point, eye, share + 1e-3 / norm(sub(eye, point)))
        if _is_seen_near(cells, point):
            return True
    return False


@inner
def _postures_seen(index: Index, cells: Cells, at: Vec, eye: Vec, heights: Floats) -> int:
    """How many postures, from the tallest down, leave some of the body in sight of an eye.
    `heights` are theirs, and then one lower still."""
    x, y, _ = sub(eye, at)
    aside = scale((-y, x, 0.0), SHOULDER / (math.hypot(x, y) + 1e-9))
    for k in range(len(heights) - 1, -1, -1):
        for side in (0.0, -1.0, 1.0):
            point = add(add(at, (0.0, 0.0, heights[k])), scale(aside, side))
            if not _is_covered(index, cells, point, eye):
                return min(k + 1, len(heights) - 1)
    return 0


@leaf
def exposures(
    index: Index, cells: Cells, cones: Floats, heights: Floats, places: Floats, out: Ints
) -> None:
    """`_postures_seen` for N×3 places and M cones: an eye, a heading, half the angle, the range."""
    for n in range(len(places)):
        for m in range(len(cones)):
            at, eye, out[n, m] = vec(places[n], 0), vec(cones[m], 0), 0
            x, y, _ = sub(at, eye)
            away = math.hypot(x, y)
            if away < cones[m, 5] + SHOULDER:
                off = abs((math.atan2(y, x) - cones[m, 3] + math.pi) % math.tau - math.pi)
                if off < cones[m, 4] + SHOULDER / (away + 1e-9):
                    out[n, m] = _postures_seen(index, cells, at, eye, heights)
