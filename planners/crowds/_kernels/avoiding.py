"""How people get past each other: the heuristics of Moussaïd, Helbing and Theraulaz (2011), under a
limit on the speed in a throng. Vectors are complex, and `near` holds someone's neighbours."""

import math

import numpy as np

from planners.crowds._kernels.aims import size_of
from planners.crowds._kernels.contacts import add_limit, slid
from planners.crowds._kernels.folk import EX, EY, FORCE, RADIUS, VX, VY, WALL_X, WALL_Y, Rules
from planners.crowds._kernels.neighbours import APART, DX, DY, ORDER, ROW, TOUCH
from worlds._kernels.compile import inline
from worlds._kernels.vectors import clamp
from worlds.arrays import Floats

_TURNS = np.radians([0, -3, -8, 8, -16, 16, -25, 25, -36, 36, -50, 50, -66, 66, -90, 90])
TURNS, RIGHT, LEFT = len(_TURNS), len(_TURNS) - 2, len(_TURNS) - 1
TURN_X, TURN_Y = np.cos(_TURNS), np.sin(_TURNS)
WILFUL, HABIT = 0.2, 0.5  # m that a right angle must gain: from the goal, and from the present way
LEFTWARD = 1.5  # m more that it must gain to the left, among people who go another way
FACE_TO_FACE = 0.4  # m of headway, with less than which one steps aside
FAR, WIDE = 2.0, 1.0  # m ahead and to each side, within which people make up the density
WINDOW = (2.0 / 3.0 * FAR) * (4.0 / 3.0 * WIDE)  # m², weighted
STRANGERS = 0.4  # what each counts for who does not go the same way
USUAL = 0.2  # m, the radius of someone who counts as one
SHUFFLE = 0.12  # the share of their speed that the densest throng leaves people
ELBOWS = 0.05  # m kept from another body
WALL_TIME = 0.15  # s, in which the gap to a wall may be closed


@inline
def thronged(rules: Rules, density: float) -> float:
    """The share of their speed that people keep at a density (Weidmann 1993)."""
    return max(1.0 - math.exp(-rules.caution * (1.0 / (density + 1e-3) - 1.0 / rules.jam)), SHUFFLE)


@inline
def _makes_way(me: Floats, other: Floats, one: Floats) -> bool:
    return (other[FORCE] > 0.0) & (other[FORCE] < me[FORCE]) & (one[ORDER] == 0.0)


@inline
def density_ahead(rows: Floats, me: Floats, near: Floats, way: complex) -> tuple[float, float]:
    """In people a square metre; and how far it leans to the left, from -1 to 1."""
    count = lean = 0.0
    for m in range(len(near)):
        one = near[m]
        along = one[DX] * way.real + one[DY] * way.imag
        aside, other = one[DY] * way.real - one[DX] * way.imag, rows[np.uintp(one[ROW])]
        share = clamp(along * (1.0 / FAR), 0.0, 1.0)
        weight = 4.0 * share * (1.0 - share) * max(1.0 - aside * aside * (1.0 / WIDE**2), 0.0)
        weight *= other[RADIUS] * (1.0 / USUAL) * (1.0 - _makes_way(me, other, one))
        weight *= 1.0 if one[ORDER] else STRANGERS
        count, lean = count + weight, lean + weight * clamp(4.0 * aside, -1.0, 1.0)
    return count * (1.0 / WINDOW), lean / (count + 1.0)


@inline
def _shorten(runs: Floats, at: complex, drift: complex, outside: float) -> None:
    """To the first collision with someone who is `at` a point and moves by `drift` for each metre
    that one walks. `outside` is the square of their distance, less that at which they collide."""
    for k in range(TURNS):
        dx, dy = TURN_X[k] - drift.real, TURN_Y[k] - drift.imag
        closing = at.real * dx + at.imag * dy
        root = closing * closing - (dx * dx + dy * dy) * outside
        run = outside / (closing + math.sqrt(abs(root)))
        runs[k] = run if (closing > 0.0) & (root > 0.0) & (run < runs[k]) else runs[k]


@inline
def _nearest_miss(me: Floats, back: complex, horizon: float, meeting: bool, runs: Floats) -> int:
    """The turn whose run, which a wall at the side cuts short too, ends nearest to the horizon."""
    wall, own = complex(me[WALL_X], me[WALL_Y]) * back, complex(me[EX], me[EY]) * back
    if not math.isnan(wall.real):
        room = (size_of(wall) - me[RADIUS]) * size_of(wall)
        for k in range(1, TURNS):
            ahead, aside = wall.real * TURN_X[k], wall.imag * TURN_Y[k]
            if aside > abs(ahead):
                runs[k] = min(runs[k], room / (ahead + aside))
    best, least = 0, np.inf
    for k in range(TURNS):
        run, x = runs[k], TURN_X[k]
        miss = math.sqrt(abs(horizon * horizon + run * (run - 2.0 * horizon * x)))
        miss -= WILFUL * x + HABIT * (x * own.real + TURN_Y[k] * own.imag)
        miss += LEFTWARD * meeting * max(TURN_Y[k], 0.0)
        best, least = (k, miss) if miss < least else (best, least)
    return best


@inline
def best_turn(
    rules: Rules,
    rows: Floats,
    me: Floats,
    near: Floats,
    wanted: complex,
    left: float,
    bias: float,
    runs: Floats,
) -> tuple[complex, bool]:
    """The turn from a wanted velocity that leads farthest before a collision, and whether anyone
    ahead goes another way. Others seem `bias` metres farther left. `runs` is scratch.

    The heuristic alone leaves two people face to face; here they step aside.
    """
    speed, horizon, meeting = size_of(wanted), min(rules.horizon, left), False
    back, facing = wanted.conjugate() * (1.0 / speed), complex(np.inf, 0.0)
    for k in range(TURNS):
        runs[k] = horizon
    for m in range(len(near)):
        one, other = near[m], rows[np.uintp(near[m, ROW])]
        at = complex(one[DX], one[DY]) * back + complex(0.0, bias)
        if (at.real < -0.5 * one[TOUCH]) | (one[ORDER] < 0.0) | _makes_way(me, other, one):
            continue
        meeting |= one[ORDER] == 0.0
        if (one[ORDER] == 0.0) & (abs(at.imag) < one[TOUCH]) & (0.0 < at.real < facing.real):
            facing = at
        heed = (rules.trust if one[ORDER] else 1.0) / speed
        collision = min(one[TOUCH] + ELBOWS, one[APART] - 0.02)
        drift = complex(other[VX] * heed, other[VY] * heed) * back
        _shorten(runs, at, drift, one[APART] ** 2 - collision**2)
    best, width = _nearest_miss(me, back, horizon, meeting, runs), 2.0 * me[RADIUS]
    if runs[best] * TURN_X[best] < FACE_TO_FACE and facing.real < min(width + FACE_TO_FACE, left):
        to_right = runs[RIGHT] > min(width - facing.imag, 0.3)
        if runs[LEFT] > min(width + facing.imag, 0.3) and (facing.imag < 0.0 or not to_right):
            best = LEFT
        elif to_right:
            best = RIGHT
    return complex(TURN_X[best], TURN_Y[best]), meeting


@inline
def free_run(near: Floats, way: complex) -> float:
    """The metres that someone can go in a direction before they come up to a neighbour."""
    least = np.inf
    for one in near:
        along = one[DX] * way.real + one[DY] * way.imag
        aside = one[DY] * way.real - one[DX] * way.imag
        if (along > 0.0) & (abs(aside) < one[TOUCH]) & (one[ORDER] >= 0.0):
            least = min(least, along - math.sqrt(one[TOUCH] ** 2 - aside * aside) - ELBOWS)
    return max(least, 0.0)


@inline
def edge_past(rules: Rules, near: Floats, wanted: complex, limits: Floats, count: int) -> complex:
    """The velocity nearest to one that keeps within the walls' limits, and closes on nobody faster
    than the time gap allows. From someone ahead who is too near, it draws back."""
    reach = ELBOWS + rules.time_gap * size_of(wanted)
    for one in near:
        if one[APART] < one[TOUCH] + reach:
            keep = one[TOUCH] + ELBOWS * (one[ORDER] > 0.0)
            count = add_limit(limits, count, one[DX], one[DY], keep)
            if one[ORDER] >= 0.0:
                limits[count - 1, 2] *= WALL_TIME / rules.time_gap
    return slid(limits, count, wanted * WALL_TIME, 6, -np.inf) * (1.0 / WALL_TIME)
