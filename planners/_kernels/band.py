"""An elastic band on level ground (after Quinlan and Khatib 1993): a way is pulled straight, and
then relaxed under an edge's own weights for length, bending and nearness to walls.

It reads only a storey's clearances, and proves nothing.
"""

import math

import numpy as np

from planners._kernels.clearances import Storey, cell_clearance, clearance_at
from planners._kernels.edges import BENDING
from planners._kernels.survey import CROWDED, Ground
from worlds._kernels.compile import inline, inner, kernel
from worlds._kernels.vectors import clamp, wrap
from worlds.arrays import Floats

SPACING = 0.3  # m between stations
STRIDE = 0.2  # m between the points at which a straight line is priced
PROBE = 0.07  # m each side of a station, over which the push of the walls is measured
SAFE, BRUSHING = 0.07, 400.0  # m beside the body; the dislike of each m² that it lacks
FARTHEST = 0.2  # m that a station moves in one round
DAMPING = 0.02  # for each m² that it moves
SETTLED, ROUNDS, RESPACED = 0.01, 10, 4  # m; the most rounds; the first, which space it anew
WALKED_ROUND, EASY_TURN = 1.7, 0.7  # rad: a larger turn at an end is made on the spot, but for this

# A station's row, after its place: its clearance, a factor on the walls' push, the length and the
# direction of the side that leaves it, the normal, and the band's equations.
ROOM, WARY, SIDE, ALONG, NORMAL, DIAGONAL, PUSH, STATION = 2, 3, 4, 5, 7, 9, 12, 13


@inline
def _dislike(ground: Ground, free: float) -> float:
    room = ground.room
    closeness = max(room.limit - free, 0.0) * (1.0 / (room.limit - room.radius))
    return CROWDED * closeness * closeness + BRUSHING * max(room.radius + SAFE - free, 0.0) ** 2


@inline
def _line_price(ground: Ground, storey: Storey, a: Floats, b: Floats, budget: float) -> float:
    """Of a straight line, roughly. Counting stops at `budget`."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    total = math.sqrt(dx * dx + dy * dy)
    count = int(total * (1.0 / STRIDE)) + 1
    share = 1.0 / count
    run = total * share
    for k in range(count):
        t = (k + 0.5) * share
        total += run * _dislike(
            ground, cell_clearance(ground, storey, a[0] + t * dx, a[1] + t * dy)
        )
        if total > budget:
            break
    return total


@inner
def _pull(ground: Ground, storey: Storey, way: Floats, prices: Floats) -> int:
    """Drop the points of a way that a straight line passes at no greater price; gives the number
    that are left. `prices` is scratch."""
    prices[0], here, count = 0.0, 0, 1
    for n in range(1, len(way)):
        prices[n] = prices[n - 1] + _line_price(ground, storey, way[n - 1], way[n], np.inf)
    while here + 1 < len(way):
        seen, hop, growing = here + 1, 4, True
        while hop and seen + 1 < len(way):
            far = min(seen + hop, len(way) - 1)
            budget = prices[far] - prices[here] + 1e-6
            if _line_price(ground, storey, way[here], way[far], budget) <= budget:
                seen = far
            else:
                growing = False
            hop = 2 * hop if growing else hop // 2
        way[count, 0], way[count, 1] = way[seen, 0], way[seen, 1]
        here, count = seen, count + 1
    return count


@inner
def measure(band: Floats) -> float:
    """Fill in the sides; gives the whole length."""
    total = 0.0
    for n in range(len(band) - 1):
        dx, dy = band[n + 1, 0] - band[n, 0], band[n + 1, 1] - band[n, 1]
        side = max(math.sqrt(dx * dx + dy * dy), 1e-9)
        band[n, SIDE], band[n, ALONG], band[n, ALONG + 1] = side, dx / side, dy / side
        total += side
    return total


@kernel
def _spaced(line: Floats) -> Floats:
    """Stations evenly along a line of stations."""
    length = measure(line)
    count = max(int(length / SPACING + 0.5), 2)
    band, n, passed = np.empty((count + 1, STATION)), 0, 0.0
    for k in range(count + 1):
        at = length * k / count
        while n + 2 < len(line) and passed + line[n, SIDE] < at:
            n, passed = n + 1, passed + line[n, SIDE]
        for axis in range(2):
            band[k, axis] = line[n, axis] + (at - passed) * line[n, ALONG + axis]
        band[k, WARY] = 1.0
    return band


@inline
def _add_bend(band: Floats, n: int, turn: float, before: float, after: float, span: float) -> None:
    """The bending at a station, whose turn grows by `before` and `after` for each metre that its
    neighbours move."""
    weight, rates = 2.0 * BENDING / span, (before, -before - after, after)
    for a in range(3):
        if 0 <= n - 1 + a < len(band):
            band[n - 1 + a, PUSH] -= weight * rates[a] * turn
            for b in range(a, 3):
                band[n - 1 + a, DIAGONAL + b - a] += weight * rates[a] * rates[b]


@inner
def _solve(band: Floats) -> None:
    """Turn the pushes into moves: five diagonals, by Cholesky's method without roots."""
    last = len(band) - 2
    for n in range(1, last + 1):
        row, inverse = band[n], 1.0 / band[n, DIAGONAL]
        near, far = row[DIAGONAL + 1] * inverse, row[DIAGONAL + 2] * inverse
        band[n + 1, DIAGONAL] -= near * row[DIAGONAL + 1]
        band[n + 1, DIAGONAL + 1] -= near * row[DIAGONAL + 2]
        band[n + 1, PUSH] -= near * row[PUSH]
        if n < last:
            band[n + 2, DIAGONAL] -= far * row[DIAGONAL + 2]
            band[n + 2, PUSH] -= far * row[PUSH]
        row[DIAGONAL + 1], row[DIAGONAL + 2], row[PUSH] = near, far, row[PUSH] * inverse
    one = two = 0.0
    for n in range(last, 0, -1):
        row = band[n]
        one, two = row[PUSH] - row[DIAGONAL + 1] * one - row[DIAGONAL + 2] * two, one
        row[PUSH] = one


@inline
def bearing_of(band: Floats, n: int) -> float:
    """Of the side that leaves a station."""
    return math.atan2(band[n, ALONG + 1], band[n, ALONG])


@inner
def relax(ground: Ground, storey: Storey, band: Floats, headings: tuple[float, float]) -> float:
    """One step of Newton's method, across the band; gives the farthest move. A heading of NaN
    leaves that end free."""
    last = len(band) - 1
    measure(band)
    for n in range(last + 1):
        band[n, DIAGONAL] = band[n, DIAGONAL + 1] = band[n, DIAGONAL + 2] = band[n, PUSH] = 0.0
    for n in range(1, last):
        row = band[n]
        ax, ay, bx, by = band[n - 1, ALONG], band[n - 1, ALONG + 1], row[ALONG], row[ALONG + 1]
        before, after = band[n - 1, SIDE], row[SIDE]
        size = max(math.sqrt((ax + bx) ** 2 + (ay + by) ** 2), 1e-9)
        row[NORMAL], row[NORMAL + 1] = nx, ny = -(ay + by) / size, (ax + bx) / size
        turn, span = (bx - ax) * nx + (by - ay) * ny, 0.5 * (before + after)
        row[ROOM], row[PUSH] = clearance_at(ground, storey, row[0], row[1]), row[PUSH] + turn
        if row[ROOM] < ground.room.limit - storey.unit:
            wary, x, y = span * row[WARY], PROBE * nx, PROBE * ny
            left = _dislike(ground, clearance_at(ground, storey, row[0] + x, row[1] + y))
            right = _dislike(ground, clearance_at(ground, storey, row[0] - x, row[1] - y))
            row[PUSH] -= wary * (left - right) * (0.5 / PROBE)
            row[DIAGONAL] += (
                wary * abs(left - 2.0 * _dislike(ground, row[ROOM]) + right) * PROBE**-2
            )
        row[DIAGONAL] += 1.0 / before + 1.0 / after + DAMPING
        row[DIAGONAL + 1] -= 1.0 / after
        _add_bend(band, n, turn, 1.0 / before, 1.0 / after, span)
    if not math.isnan(headings[0]):
        turn, side = wrap(bearing_of(band, 0) - headings[0]), band[0, SIDE]
        _add_bend(band, 0, turn, 0.0, 1.0 / side, 0.5 * side)
    if not math.isnan(headings[1]):
        turn, side = wrap(headings[1] - bearing_of(band, last - 1)), band[last - 1, SIDE]
        _add_bend(band, last, turn, 1.0 / side, 0.0, 0.5 * side)
    _solve(band)
    farthest = 0.0
    for n in range(1, last):
        row, move = band[n], clamp(band[n, PUSH], -FARTHEST, FARTHEST)
        row[0], row[1] = row[0] + move * row[NORMAL], row[1] + move * row[NORMAL + 1]
        farthest = max(farthest, abs(move))
    return farthest


@inline
def _walked(heading: float, bearing: float) -> float:
    """The heading at which an end is left or reached on the move."""
    turn = wrap(heading - bearing) if heading == heading else 0.0
    return bearing + math.copysign(EASY_TURN, turn) if abs(turn) > WALKED_ROUND else heading


@kernel
def band_along(
    ground: Ground, storey: Storey, way: Floats, headings: tuple[float, float]
) -> tuple[Floats, tuple[float, float]]:
    """The stations of a band along a way (N×2), and the headings that its ends keep, of those that
    are given."""
    band = np.empty((len(way), STATION))
    for n in range(len(way)):
        band[n, 0], band[n, 1] = way[n, 0], way[n, 1]
    for _ in range(2):  # The first leaves corners on the way, and the second cuts those.
        band = _spaced(band[: _pull(ground, storey, band, np.empty(len(band)))])
    relax(ground, storey, band, (np.nan, np.nan))
    band = _spaced(band)
    measure(band)
    first, last = bearing_of(band, 0), bearing_of(band, len(band) - 2)
    headings = _walked(headings[0], first), _walked(headings[1], last)
    for done in range(1, ROUNDS):
        if relax(ground, storey, band, headings) < SETTLED:
            break
        if done < RESPACED:
            band = _spaced(band)
    return band, headings
