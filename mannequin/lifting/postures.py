"""Where to stand and how to bend, to take hold of a resting load.

Nothing says squat or stoop. Each style weighs the moment on the low back against bent knees, and
the least awkward posture that keeps to the `demands` follows from that.
"""

from typing import NamedTuple

import numpy as np

from mannequin._kernels.lifting import EDGES, LOAD, SWIVELS
from mannequin._kernels.posing import FEET, GIVE, HANDS, LIMB
from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.lifting.comfort import AWKWARD, STYLES, unease
from mannequin.lifting.demands import HANDS_ON_LOAD, ROOM, breaches
from mannequin.lifting.fitting import Problems, cost_of, fit
from mannequin.lifting.freedoms import directions, moved
from mannequin.lifting.station import Measures, Station
from worlds.arrays import Floats, Ints

NAMES, STANCE = tuple(AWKWARD), 3  # the freedoms, of which the first few move the feet
STEPPING = 0.25  # the awkwardness of the steps to a stance
WIDEST = 0.1  # of the stature, that a foot moves out
NARROWED = 50.0  # for each metre past that, or in
ROOTED = 300.0  # for each metre that the feet move, in a style without steps
LOW, SHINS = 0.35, 0.03  # of the stature: a low load; the room before the toes, to draw it into
CRAMPED = 5.0  # for each metre by which a low load has too little of that
LEAST_SHIFT = 0.004  # m: a foot is not moved aside by less
TOES = 0.08  # m farther off than there is room for the trunk, where the search begins
ELBOWS_OUT = 0.35  # rad
LEG_GIVE = 0.02  # m short of a leg's reach, from where the pelvis yields
FIRST_ROUNDS, OF_A_STYLE, ROUNDS = 5, 3, 16
HOPELESS = 40.0  # times the best cost after the first rounds
MOST_BREACH = 0.85  # as `breaches` gives it: less than the room that is kept in hand
STRETCHING = 0.05  # the weight of the reach, when it is asked how far that is

_FEET = [FEET, FEET + 1, FEET + LIMB + 1]


class Posture(NamedTuple):
    """For the grasps of a `number`: the row of someone who stands at ease where they
    will lift; the row and the pose that take hold, in the station's frame; how awkward that is; and
    its `breaches`."""

    number: int
    upright: Floats
    row: Floats
    q: Floats
    awkward: float
    breaches: Floats

    @property
    def sound(self) -> bool:
        return bool(np.abs(self.breaches).max() < MOST_BREACH)


def postures(
    station: Station, standing: Floats, hands: Floats, stand_off: float, draw: float
) -> list[Posture]:
    """The best postures for N pairs of `hands` (N×24), the least awkward first. `standing` is the
    row of someone at ease where a walk can end, and there is room for the trunk at `stand_off`
    metres from the load, which must be drawn out by `draw` before it can rise."""
    kinds, numbers = (
        np.tile(range(len(STYLES)), len(hands)),
        np.arange(len(hands)).repeat(len(STYLES)),
    )
    styles = np.array(STYLES)[kinds]
    rows, x = _beginnings(station, standing, hands[numbers], styles, stand_off)
    # Nobody likes to step back in a squat, so from a low shelf they stand off.
    low = draw > 0.0 and station.rest[2] < LOW * station.mannequin.stature
    nearest = station.bounds[0, 0] - draw - SHINS * station.mannequin.stature if low else np.inf
    x, cost = fit(_problems(station, rows, styles, nearest), x, FIRST_ROUNDS)
    # The best of each style, and of each pair of hands, since another place may need that one.
    kept = np.union1d(_best(cost, kinds, OF_A_STYLE), _best(cost, numbers, 1))
    kept = kept[cost[kept] < HOPELESS * (1.0 + cost.min())]
    rows, styles, numbers = rows[kept], styles[kept], numbers[kept]
    x, _ = fit(_problems(station, rows, styles, nearest), x[kept], ROUNDS)
    stance = x[:, :STANCE, 0]
    stance[:, 1:] *= np.column_stack([np.abs(stance[:, 1]), stance[:, 2]]) >= LEAST_SHIFT
    stance *= styles[:, 4:]
    problems = _problems(
        station, rows, np.hstack([np.tile(STYLES[0][:2], (len(x), 1)), styles[:, 2:]]), nearest
    )
    cost = cost_of(problems, x) + STEPPING * styles[:, 4]
    upright = standing + stance @ problems.directions[:STANCE]
    rows = problems.rows_at(x, np.arange(len(x)))[:, 0]
    measures = station.measure(rows[:, None])
    q, missed = measures.q[:, 0], _breaches(station, measures, 1.0, 0.0)[:, 0]
    return [
        Posture(int(numbers[n]), upright[n], rows[n], q[n], cost[n], missed[n])
        for n in np.argsort(cost, kind="stable")
    ]


def drawn_in(station: Station, posture: Posture, rise: float, draw: float) -> Floats:
    """The row, at the same stance, that has the load risen, and drawn in by as much of `draw` as
    is comfortable. It spares the knees, since steps may follow."""
    names, bends = (*NAMES[STANCE:], "load_x"), posture.row - posture.upright
    ways, row = directions(names), posture.row + moved(load_z=rise)
    bends[HANDS:] = 0.0
    x = np.asarray(np.linalg.lstsq(ways.T, bends)[0], np.float64)

    def misses(tried: Floats, _: Ints) -> Floats:
        measures = station.measure(tried)
        parts = (
            _breaches(station, measures, 1.0, 1.0),
            unease(station, measures, np.array(STYLES[-1:]), 1.0),
            CRAMPED * np.maximum(tried[..., LOAD, None] - station.rest[0] + draw, 0.0),
        )
        return np.concatenate(parts, axis=-1)

    ridge = np.diag([AWKWARD.get(name, 0.0) ** 2 for name in names])
    problems = Problems(
        (row - x @ ways)[None, None], ways, np.ones((len(names), 1, 1)), misses, ridge
    )
    return np.asarray(
        problems.rows_at(fit(problems, x[None, :, None], ROUNDS)[0], np.arange(1))[0, 0]
    )


def stretched(station: Station, posture: Posture, stand_off: float) -> Floats:
    """The pose that comes nearest to a posture's grasps, and keeps to the other `demands`."""
    styles, hands = np.array(STYLES[:1]), posture.row[None, HANDS:LOAD]
    rows, x = _beginnings(station, posture.upright, hands, styles, stand_off)
    problems = _problems(station, rows, styles, np.inf)
    problems = problems._replace(
        misses=lambda tried, _: _breaches(station, station.measure(tried), STRETCHING, 0.0),
        ridge=problems.ridge * STRETCHING**2,
    )
    x, _ = fit(problems, x, 3 * ROUNDS)
    return np.asarray(station.measure(problems.rows_at(x, np.arange(1))[0]).q[0])


def _best(cost: Floats, kinds: Ints, count: int) -> Ints:
    """The numbers of the cheapest few of each kind."""
    order = np.lexsort((cost, kinds))
    return order[np.arange(len(order)) - kinds[order].searchsorted(kinds[order]) < count]


def _beginnings(
    station: Station, standing: Floats, hands: Floats, styles: Floats, stand_off: float
) -> tuple[Floats, Floats]:
    """The rows (C×1) to which the freedoms are added, and a first guess of those."""
    size, near = station.mannequin.stature / REFERENCE_STATURE, station.bounds[0, 0]
    wrists = station.wrists(hands).mean(axis=1)
    rows = np.tile(standing, (len(hands), 1))
    rows[:, HANDS:LOAD], rows[:, LOAD:SWIVELS] = hands, station.rest
    rows[:, SWIVELS:] = ELBOWS_OUT, ELBOWS_OUT, 1.0
    rows[:, [FEET + GIVE, FEET + LIMB + GIVE]] = LEG_GIVE
    look = np.interp(wrists[:, 2] / size, (0.2, 0.9, 1.8), (0.35, 0.4, -0.25))
    rows += look[:, None] * moved(nod=1.0)
    low = np.clip((0.95 - wrists[:, 2] / size) / 0.8, 0.0, 1.0)
    squat, steps = low * styles[:, 3], styles[:, 4]
    back = np.minimum(np.minimum(wrists[:, 0], near) - 0.36 * size, near - stand_off - TOES)
    guess = {
        "stand_x": steps * (back - standing[0]),
        "stand_y": steps * (wrists[:, 1] - standing[1]),
        "straddle": size * styles[:, 2] * np.minimum(2.0 * low, 1.0),
        "hips_x": -0.2 * size * low,
        "hips_z": -0.5 * size * squat,
        "hinge": 1.15 * low - 0.55 * squat,
        "spine": 0.7 * low - 0.2 * squat,
    }
    x = np.zeros((len(hands), len(NAMES), 1))
    for name, amounts in guess.items():
        x[:, NAMES.index(name), 0] = amounts
    return rows[:, None], x


def _problems(station: Station, rows: Floats, styles: Floats, nearest: float) -> Problems:
    """The toes should be no farther forward than `nearest`."""

    def misses(tried: Floats, which: Ints) -> Floats:
        measures, feet = station.measure(tried), tried[..., _FEET] - rows[which, None][..., _FEET]
        apart = feet[..., 1:2] - feet[..., 2:]
        parts = (
            _breaches(station, measures, 1.0, 0.0),
            unease(station, measures, styles[which], 0.5),
            NARROWED * (apart - apart.clip(0.0, 2 * WIDEST * station.mannequin.stature)),
            CRAMPED * np.maximum(tried[..., FEET, None] - nearest, 0.0),
            ROOTED * (1.0 - styles[which, 4, None, None, None]) * feet,
        )
        return np.concatenate(parts, axis=-1)

    ridge = np.diag(list(AWKWARD.values())) ** 2
    return Problems(rows, directions(NAMES), np.ones((len(NAMES), 1, 1)), misses, ridge)


def _breaches(station: Station, measures: Measures, reaching: float, least: float) -> Floats:
    """The body must be in balance with the whole load, and with the `least` share of it."""
    room = ROOM.copy()
    room[HANDS_ON_LOAD] = room[EDGES:] = -np.inf
    return breaches(measures, room, reaching, station.share(np.array([least, 1.0])))
