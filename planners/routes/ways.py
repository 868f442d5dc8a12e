"""A line over the ground as a walk: its length, time, climb and energy, stamina included."""

from dataclasses import dataclass, field

import numpy as np

from mannequin.energy.model import JOULES_PER_KCAL, Going
from mannequin.energy.stamina import Endurance, Spending, Stamina
from planners import costs
from planners.routes._kernels.field import KIND, RUN, Z
from planners.routes.chart import Chart
from planners.settings import Routing
from planners.walker import Lie, Walker
from worlds.arrays import Floats
from worlds.errors import InputError

SLOWEST = 0.3  # the share of the pace, below which a tired walker rests instead
HALVINGS = 12  # in search of the pace that the critical power allows
IN_LINE = 1e-6  # m by which a point must stray from its neighbours' line to be kept
NOTABLE = 0.01  # of the length, outside a model's range


@dataclass(frozen=True, eq=False)
class Way:
    """One walk from the start to the goal.

    `path` (N×3) is in the world's coordinates, on the ground all along. For each of its points,
    `metres` (along the ground), `seconds` and `kcal` are the totals so far, and `reserve` is the
    share of stamina that is left. `cost` is the task's own, without stamina. `corridor` (K×4) has
    the centres and radii of the corridor map's discs, if that was the method.
    """

    path: Floats
    metres: Floats
    seconds: Floats
    kcal: Floats
    reserve: Floats
    cost: float
    rest_s: float = 0.0
    slowed_m: float = 0.0
    warnings: tuple[str, ...] = ()
    expanded: int = 0  # nodes, by the search
    corridor: Floats = field(default_factory=lambda: np.empty((0, 4)))

    @property
    def length_m(self) -> float:
        return float(self.metres[-1])

    @property
    def duration_s(self) -> float:
        return float(self.seconds[-1])

    @property
    def energy_kcal(self) -> float:
        return float(self.kcal[-1])

    @property
    def climb_m(self) -> float:
        return float(np.maximum(np.diff(self.path[:, 2]), 0.0).sum())

    @property
    def descent_m(self) -> float:
        return float(np.maximum(-np.diff(self.path[:, 2]), 0.0).sum())


def way_along(chart: Chart, pieces: Floats, walker: Walker, routing: Routing) -> Way:
    """From the rows that `Search.pieces` gives."""
    run, rise = pieces[1:, RUN], np.diff(pieces[:, Z])
    lie = chart.lie(pieces[1:, KIND].astype(np.int64), rise / run)
    lengths, walked = np.hypot(run, rise), _endured(walker, routing, lie, run)
    path = chart.to_world(pieces[:, : Z + 1])
    reserve = np.append(1.0, walked.left)
    totals = (lengths, walked.spending.seconds, walked.spending.joules / JOULES_PER_KCAL)
    metres, seconds, kcal = (np.append(0.0, np.cumsum(values)) for values in totals)
    kept = _needed(np.column_stack([path - path[0], seconds, kcal]), metres)
    warnings = chart.remarks(pieces)
    beyond = lengths[~walker.model.holds(walker.going(lie, walker.speeds(lie)))].sum()
    if beyond > NOTABLE * metres[-1]:
        warnings.append(f"{beyond:,.0f} m are beyond {walker.model.described}, so are extrapolated")
    return Way(
        path[kept],
        metres[kept],
        seconds[kept],
        kcal[kept],
        reserve[kept],
        cost=float((run * walker.per_metre(walker.cost, lie)).sum()),
        rest_s=float(walked.resting.sum()),
        slowed_m=float(lengths @ walked.slowed),
        warnings=tuple(warnings),
    )


def _endured(walker: Walker, routing: Routing, lie: Lie, run: Floats) -> Endurance:
    def spent(ease: Floats | float) -> Spending:
        return Spending(*(run * walker.per_metre(c, lie, ease) for c in (costs.time, walker.model)))

    fresh, mass = spent(1.0), walker.body_mass
    critical = routing.critical_power * mass
    if routing.when_tired == "ignore" or (fresh.joules <= critical * fresh.seconds).all():
        return Endurance(fresh, np.zeros(len(run)), np.zeros(len(run)), np.ones(len(run)))
    resting = float(costs.rate_of(walker.model, Going(0.0, body_mass=mass)))  # with no load
    if resting >= critical:
        raise InputError(
            f"critical_power is {routing.critical_power:g} W/kg, and standing takes "
            f'{resting / mass:.1f}; raise it, or set when_tired = "ignore"'
        )
    tired = None
    if routing.when_tired == "slow":
        ease, stride = np.full(len(run), SLOWEST), 1.0 - SLOWEST
        for _ in range(HALVINGS):
            stride /= 2
            seconds, joules = spent(ease + stride)
            ease += stride * (joules <= critical * seconds)
        seconds, joules = spent(ease)
        tired = Spending(np.where(joules <= critical * seconds, seconds, np.nan), joules)
    return Stamina(critical, routing.reserve * mass, resting).endure(fresh, tired)


def _needed(rows: Floats, metres: Floats) -> np.ndarray:
    """The ends, and the rows that do not lie on the line through their neighbours."""
    if len(rows) < 3:
        return np.array([0, len(rows) - 1])
    share = (metres[1:-1] - metres[:-2]) / (metres[2:] - metres[:-2])
    strays = np.abs(rows[:-2] + share[:, None] * (rows[2:] - rows[:-2]) - rows[1:-1]).max(axis=1)
    spacing = np.minimum(np.diff(metres)[1:], np.diff(metres)[:-1])
    return np.flatnonzero([True, *(strays > IN_LINE * np.minimum(spacing, 1.0)), True])
