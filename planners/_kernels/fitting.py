"""From an elastic band to a path: a few long curves through its stations, each checked."""

import math

import numpy as np

from mannequin._kernels.holding import Grip
from planners._kernels.band import (
    ROOM,
    ROUNDS,
    SETTLED,
    SIDE,
    WARY,
    band_along,
    bearing_of,
    measure,
    relax,
)
from planners._kernels.clearances import (
    FREE,
    NOT_FLAT,
    UNEVEN,
    Storey,
    cell_clearance,
    check_on_flat,
    load_disc,
)
from planners._kernels.edges import free_weight
from planners._kernels.hubs import FOUND, NO_WAY, Hubs, way_by_hubs
from planners._kernels.lattice import Lattice
from planners._kernels.steering import (
    CURVE,
    END,
    HEADING,
    NO_TURN,
    PIECE,
    SLIDE,
    STATE,
    copy_state,
    expand,
    hold_change,
)
from planners._kernels.survey import Ground, settle
from planners._kernels.sweeps import CEILING, HIGHEST, LOWEST
from worlds._kernels.compile import inline, inner, kernel
from worlds._kernels.room import EVEN, HALF_DIAGONAL
from worlds._kernels.vectors import wrap
from worlds.arrays import Floats, Ints

WIDEST_TURN = 0.7  # rad between a curve's ends and its chord
CLOSE, LOOSE = 0.008, 0.12  # m by which a curve may miss a station; more for each m of spare room
SHORT = 2.0  # m: between nearer ends, a side step or a back step may be better
SILLS = 0.005  # m up and down for each metre, beyond which the task's cost may prefer another way
DETOUR = 1.1  # times the straight line
TRIES, WARIER, NEARBY = 3, 4.0, 3  # bands; the factor on the walls' push; stations round a failure


@inner
def _aim(band: Floats, headings: tuple[float, float], out: Floats) -> None:
    """The heading at each station, as of a circle through it and its neighbours."""
    last, before = len(band) - 1, bearing_of(band, 0)
    out[0] = before
    for n in range(1, last):
        turn = wrap(bearing_of(band, n) - before)
        out[n] = before + turn * band[n - 1, SIDE] / (band[n - 1, SIDE] + band[n, SIDE])
        before += turn
    out[last] = before if math.isnan(headings[1]) else before + wrap(headings[1] - before)
    if not math.isnan(headings[0]):
        out[0] += wrap(headings[0] - out[0])


@inline
def _follows(band: Floats, aims: Floats, first: int, last: int, radius: float) -> bool:
    """Whether one curve between two stations keeps near those between them."""
    dx, dy = band[last, 0] - band[first, 0], band[last, 1] - band[first, 1]
    chord, bearing = math.sqrt(dx * dx + dy * dy), math.atan2(dy, dx)
    leave, arrive = wrap(aims[first] - bearing), wrap(aims[last] - bearing)
    if max(abs(leave), abs(arrive)) > WIDEST_TURN:
        return False
    for n in range(first + 1, last):
        x, y = band[n, 0] - band[first, 0], band[n, 1] - band[first, 1]
        t, aside = (x * dx + y * dy) / (chord * chord), (y * dx - x * dy) / chord
        curve = chord * t * (1.0 - t) * (leave * (1.0 - t) - arrive * t)
        slack = (CLOSE + LOOSE * max(band[n, ROOM] - radius, 0.0)) / band[n, WARY]
        if abs(curve - aside) > slack:
            return False
    return True


@inner
def _farthest(band: Floats, aims: Floats, first: int, radius: float) -> int:
    """A far station that one curve reaches."""
    last, hop, growing = first + 1, 2, True
    while hop and last + 1 < len(band):
        far = min(last + hop, len(band) - 1)
        if _follows(band, aims, first, far, radius):
            last = far
        else:
            growing = False
        hop = 2 * hop if growing else hop // 2
    return last


@inner
def _rise_of(
    ground: Ground, grip: Grip, storey: Storey, ends: Floats, mode: int, pieces: Floats
) -> float:
    """The metres up and down along the edge between two states; infinite if it is not free, or
    needs a crouch."""
    a, b = ends[0], ends[1]
    expand(a, b, mode, pieces)
    turns = abs(pieces[0, END + HEADING] - pieces[0, HEADING])
    turns += abs(pieces[2, END + HEADING] - pieces[2, HEADING])
    if mode == CURVE and turns < NO_TURN and abs(a[2] - storey.z) + abs(b[2] - storey.z) < EVEN:
        found = check_on_flat(ground, grip, storey, pieces[1], load_disc(ground, grip, a))
        if found != NOT_FLAT:
            return 0.0 if found == FREE else np.inf
    weight, stretches = free_weight(ground, grip, a, b, mode, pieces)
    rise = 0.0 if weight < np.inf else np.inf
    for stretch in ground.stretches[:stretches]:
        crouches = stretch[CEILING] < stretch[LOWEST] + ground.room.ducked - EVEN
        rise += np.inf if crouches else stretch[HIGHEST] - stretch[LOWEST]
    return rise


@kernel
def _fit(
    ground: Ground,
    grip: Grip,
    storey: Storey,
    band: Floats,
    aims: Floats,
    ends: Floats,
    wary: float,
) -> tuple[Floats, Ints, float]:
    """The states and the modes of a path between two `ends`, whose headings are NaN where they are
    free, and its rise as of `_rise_of`. Round an edge that fails, the band is made so `wary`."""
    states, modes = np.empty((len(band) + 3, STATE)), np.empty(len(band) + 2, np.int64)
    pieces, count, rise, here, last = np.empty((3, PIECE)), 0, 0.0, -1, len(band) - 1
    copy_state(ends[0], states[0])
    while here <= last:
        walks = 0 <= here < last
        there = _farthest(band, aims, here, ground.room.radius) if walks else here + 1
        a, b = states[count], states[count + 1]
        copy_state(ends[1] if there >= last else ends[0], b)
        if 0 < there < last:
            b[0], b[1] = band[there, 0], band[there, 1]
            settle(ground, b)
        if there <= last or math.isnan(b[HEADING]):
            b[HEADING] = aims[min(there, last)]
        if math.isnan(a[HEADING]):
            a[HEADING] = b[HEADING]
        if walks or abs(wrap(b[HEADING] - a[HEADING])) > 1e-6:  # A turn on the spot, at an end.
            modes[count] = CURVE if walks else SLIDE
            own = _rise_of(ground, grip, storey, states[count:], modes[count], pieces)
            count, rise = count + 1, rise + own
            if own == np.inf:
                for n in range(max(here - NEARBY, 0), min(there + NEARBY, last) + 1):
                    band[n, WARY] = wary
        here = there
    return states[: count + 1], modes[:count], rise


@inner
def _keeps_to(ground: Ground, storey: Storey, way: Floats) -> bool:
    """Whether a way keeps off steps and slopes, and out from under things."""
    least = ground.room.radius - HALF_DIAGONAL - storey.unit
    for n in range(1, len(way) - 1):
        if cell_clearance(ground, storey, way[n, 0], way[n, 1]) < least:
            return False
    return True


@kernel
def _straight_is_free(ground: Ground, grip: Grip, ends: Floats) -> bool:
    line = ends.copy()
    line[0, HEADING] = line[1, HEADING] = math.atan2(
        ends[1, 1] - ends[0, 1], ends[1, 0] - ends[0, 0]
    )
    return free_weight(ground, grip, line[0], line[1], CURVE, np.empty((3, PIECE)))[0] < np.inf


@kernel
def taut_path(
    ground: Ground, grip: Grip, lattice: Lattice, hubs: Hubs, storey: Storey, ends: Floats
) -> tuple[int, Floats, Ints, Ints, float]:
    """The outcome as `way_by_hubs` gives it and, if it is FOUND, a free path of forward curves: its
    states and modes, those as a roadmap's edges, and its metres up and down."""
    start, goal = ends[0], ends[1]
    outcome, way = NO_WAY, ends[:0]
    apart = math.hypot(goal[0] - start[0], goal[1] - start[1])
    if apart > SHORT and abs(goal[2] - start[2]) <= UNEVEN and sum(hold_change(start, goal)) == 0.0:
        outcome, way = way_by_hubs(ground, lattice, hubs, start, goal)
    states, modes, rise = ends, np.empty(0, np.int64), np.inf
    if outcome == FOUND and _keeps_to(ground, storey, way):
        band, headings = band_along(ground, storey, way, (start[HEADING], goal[HEADING]))
        # A detour round something that can be ducked under or climbed is the roadmap's to weigh.
        needless = measure(band) > DETOUR * apart and _straight_is_free(ground, grip, ends)
        aims = np.empty(len(band))
        for tried in range(0 if needless else TRIES):
            for _ in range(ROUNDS if tried else 0):
                if relax(ground, storey, band, headings) < SETTLED:
                    break
            measure(band)
            _aim(band, headings, aims)
            states, modes, rise = _fit(
                ground, grip, storey, band, aims, ends, WARIER ** (tried + 1)
            )
            if rise < np.inf:
                break
    edges = np.empty((len(modes), 3), np.int64)
    for n in range(len(modes)):
        edges[n, 0], edges[n, 1], edges[n, 2] = n, n + 1, modes[n]
    if outcome == FOUND and rise > UNEVEN + SILLS * apart:
        outcome = NO_WAY
    return outcome, states, modes, edges, rise
