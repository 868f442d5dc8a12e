"""From the velocity that someone wants to the one that they take among the others."""

from planners.crowds._kernels.aims import size_of, unit_of
from planners.crowds._kernels.avoiding import (
    ELBOWS,
    WALL_TIME,
    best_turn,
    density_ahead,
    edge_past,
    free_run,
    thronged,
)
from planners.crowds._kernels.contacts import slack, slid
from planners.crowds._kernels.folk import (
    CHOICE_X,
    CHOICE_Y,
    DENSITY,
    EX,
    EY,
    MEETING,
    TOP,
    VX,
    VY,
    WANT_X,
    WANT_Y,
    Rules,
)
from planners.crowds._kernels.precedence import STUCK
from worlds._kernels.compile import inline
from worlds._kernels.vectors import clamp
from worlds.arrays import Floats

SPEEDING_UP, SLOWING_DOWN = 2.0, 3.0  # m/s², the second unless something is in the way
HEMMED = 0.5  # the share of their speed below which someone edges past instead
NIMBLE = 0.4  # m/s, below which a new direction is taken ever sooner
KEEP_RIGHT, WAVER = 0.03, 0.05  # m by which others seem farther left: always, and at most by chance
LOOK_EVERY = 3  # steps from one choice of a velocity to the next
SIDESTEP = 0.5  # the share of their speed at which people step aside, however dense the throng
SPREADING = 1.5  # the tangent of the turn away from the denser side, at most
WEDGED = 0.25  # the share of their speed at which people pass a gap with no room to spare
GLANCE = 0.4  # s, over which the density is smoothed


@inline
def choose(
    rules: Rules,
    rows: Floats,
    me: Floats,
    row: Floats,
    near: Floats,
    wanted: complex,
    left: float,
    luck: float,
    runs: Floats,
) -> None:
    """Choose a velocity by the heuristics, before the gap ahead counts."""
    density, lean = density_ahead(rows, me, near, unit_of(wanted))
    row[DENSITY] += (density - row[DENSITY]) * LOOK_EVERY * rules.step / GLANCE
    share, bias = thronged(rules, row[DENSITY]), KEEP_RIGHT + WAVER * (2.0 * luck - 1.0)
    turn, meeting = best_turn(rules, rows, me, near, wanted * share, left, bias, runs)
    if not meeting:  # A stream spreads where it is tight, but in a throng nobody tries to overtake.
        turn = unit_of(complex(turn.real, share * (turn.imag - SPREADING * lean * (1.0 - share))))
    share *= 1.0 - rules.wariness * meeting
    share = max(share, SIDESTEP * meeting * turn.imag * turn.imag)
    row[CHOICE_X], row[CHOICE_Y], row[MEETING] = share * turn.real, share * turn.imag, meeting


@inline
def velocity_of(
    rules: Rules,
    row: Floats,
    near: Floats,
    steered: complex,
    want: complex,
    meeting: bool,
    limits: Floats,
    count: int,
) -> complex:
    """Turn toward a steered velocity, along any of the first `count` limits, and keep the time gap.
    Whoever is hemmed in edges toward what they `want` instead."""
    dt, speed, most = rules.step, size_of(complex(row[VX], row[VY])), size_of(steered)
    way, eager = unit_of(steered), want * min(most, speed + SPEEDING_UP * dt + STUCK)
    if count and most > 0.0:
        along = unit_of(slid(limits, count, want * (most * WALL_TIME), 2, 0.0))
        way = slid(limits, count, steered * WALL_TIME, 2, 0.0)
        most = max(size_of(way) / WALL_TIME, most * (along * want.conjugate()).real ** 2)
        most = min(most, row[TOP] * (WEDGED + max(slack(limits, count), 0.0) / rules.squeeze))
        way, want = unit_of(way), along
    direction = complex(row[EX], row[EY])
    if most > 0.0:
        direction = unit_of(
            direction + (way - direction) * max(dt / rules.reaction, 1.0 - speed / NIMBLE)
        )
    most *= max((way * direction.conjugate()).real, 0.0)
    most = clamp(most, speed - SLOWING_DOWN * dt, speed + SPEEDING_UP * dt)
    most = min(most, free_run(near, direction) / rules.time_gap)
    row[EX], row[EY] = direction.real, direction.imag
    row[WANT_X], row[WANT_Y] = want.real, want.imag
    made = most * (direction * eager.conjugate()).real
    if made < HEMMED * size_of(eager) ** 2 and not (meeting and free_run(near, way) > 2.0 * ELBOWS):
        edging = edge_past(rules, near, eager, limits, count)
        if (edging * eager.conjugate()).real > made or most < STUCK:
            return edging
    return direction * most
