"""The model beside measured people: python -m experiments.crowds.corridors [PICTURE.png]

A replica need not reach the density of its experiment, so speeds are also compared at the measured
density, on the curve through the steady states of the replicas and of a few variants.
"""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pedpy
from matplotlib.figure import Figure

from experiments.benchmarks.reference import required_data
from experiments.blocks import Span
from experiments.crowds.measured import (
    BOTTLENECK,
    FITTED,
    ONE_WAY,
    RUNS,
    TWO_WAY,
    Run,
    measured,
    one_way,
)
from experiments.crowds.measures import FIRST_HALF, SECOND_HALF, WHOLE, State, flow, steady_state
from experiments.crowds.replicas import replica, simulated
from planners.crowds import Walking

SEEDS = range(100, 110)  # none is used by the fit
PARTS = {WHOLE: "", FIRST_HALF: ", first half", SECOND_HALF: ", second half"}
# Runs and inflows that carry each curve past the measured densities.
WIDER_ONE_WAY = ((ONE_WAY[0], 0.75), (one_way(ONE_WAY[-1].name, 0.55), 1.0))
WIDER_TWO_WAY = ((TWO_WAY, 0.75), (TWO_WAY, 1.15))


class Trials(NamedTuple):
    """One replica, from several seeds."""

    run: Run
    paths: list[pedpy.TrajectoryData]
    solved: int

    def states(self, shares: Span = WHOLE) -> np.ndarray:
        return np.array([steady_state(paths, self.run.area, shares) for paths in self.paths])

    def state(self, shares: Span = WHOLE) -> State:
        return State(*self.states(shares).mean(axis=0))

    def flows(self, shares: Span = WHOLE) -> np.ndarray:
        return np.array([flow(paths, self.run.gate, shares) for paths in self.paths])


def tried(
    run: Run, data: Path, walking: Walking, seeds: Iterable[int], inflow: float = 1.0
) -> Trials:
    crowd = replica(run, data, walking, inflow)
    results, paths = zip(*(simulated(crowd, seed) for seed in seeds), strict=True)
    return Trials(run, list(paths), sum(result.solved for result in results))


def speed_at(density: float, curve: Sequence[State]) -> float:
    """NaN beyond the ends of the curve."""
    return float(np.interp(density, *np.transpose(sorted(curve)), left=np.nan, right=np.nan))


def _label(run: Run, shares: Span) -> str:
    seen = FITTED.get(run)
    role = "fitted" if shares == seen else "half fitted" if seen and shares == WHOLE else "held out"
    return f"{run.name + PARTS[shares]:30}{role:12}"


def print_speeds(trials: Trials, curve: Sequence[State], data: Path, shares: Span = WHOLE) -> None:
    run, states = trials.run, trials.states(shares)
    real = steady_state(measured(run, data), run.area, shares)
    (density, speed), there = states.mean(axis=0), speed_at(real.density, curve)
    print(
        f"{_label(run, shares)}{real.speed:.2f} m/s at {real.density:.2f}/m²; the replica "
        f"{speed:.2f} ± {states[:, 1].std():.2f} at {density:.2f} ({speed - real.speed:+.2f}); at "
        f"the measured density {there:.2f} ({there - real.speed:+.2f}); {trials.solved} solved"
    )


def print_flow(trials: Trials, data: Path, shares: Span = WHOLE) -> None:
    run, flows = trials.run, trials.flows(shares)
    real = flow(measured(run, data), run.gate, shares)
    print(
        f"{_label(run, shares)}{real:.2f} /m/s; the replica {flows.mean():.2f} ± {flows.std():.2f} "
        f"({flows.mean() / real - 1:+.0%}); {trials.solved} solved"
    )


def picture(trials: Sequence[Trials], curves: Sequence[Sequence[State]], data: Path) -> Figure:
    """The fundamental diagram, and the paths of each run above those of its replica."""
    figure = Figure(figsize=(15, 7), layout="constrained")
    left, right = figure.subfigures(1, 2, width_ratios=(1, 2))
    diagram = left.subplots()
    for kind, group, curve, color in zip(
        ("one way", "two ways"), (ONE_WAY, [TWO_WAY]), curves, ("C0", "C1"), strict=True
    ):
        real = [steady_state(measured(run, data), run.area) for run in group]
        diagram.errorbar(
            *np.transpose(real), 0.15, fmt="o", c=color, label=f"{kind}, people ± 0.15"
        )
        diagram.plot(*np.transpose(sorted(curve)), ".-", c=color, label=f"{kind}, model")
    diagram.set(xlabel="people a square metre", ylabel="m/s", xlim=0, ylim=0)
    diagram.legend()
    widths = [np.ptp(each.run.plan.x) / np.ptp(each.run.plan.y) for each in trials]
    grid = right.subplots(2, len(trials), width_ratios=np.minimum(widths, 1))
    for column, each in zip(grid.T, trials, strict=True):
        for axes, paths in zip(column, (measured(each.run, data), each.paths[0]), strict=True):
            for block in each.run.plan.blocks:
                axes.fill(*np.transpose(block), c="0.8")
            for _, rows in paths.data.groupby("id"):
                back = each.run is TWO_WAY and rows.x.iloc[0] > 0
                axes.plot(rows.x, rows.y, c="C1" if back else "C0", lw=0.25)
            axes.set(xlim=each.run.plan.x, ylim=each.run.plan.y, aspect=1, xticks=[], yticks=[])
        column[0].set_title(each.run.name, size=6.5)
    grid[0, 0].set_ylabel("people")
    grid[1, 0].set_ylabel("model")
    return figure


def compare(data: Path, walking: Walking, seeds: Sequence[int]) -> Figure:
    trials = {run: tried(run, data, walking, seeds) for run in RUNS}
    curves = []
    for group, wider in ((ONE_WAY, WIDER_ONE_WAY), ([TWO_WAY], WIDER_TWO_WAY)):
        own = [trials[run] for run in group]
        more = [tried(run, data, walking, seeds, inflow) for run, inflow in wider]
        curves.append([each.state() for each in own + more])
    for run in ONE_WAY:
        print_speeds(trials[run], curves[0], data)
    for shares in PARTS:
        print_speeds(trials[TWO_WAY], curves[1], data, shares)
    for shares in PARTS:
        print_flow(trials[BOTTLENECK], data, shares)
    for run in ONE_WAY:
        if run.gate:
            print_flow(trials[run], data)
    return picture(list(trials.values()), curves, data)


def main() -> None:
    data = required_data()
    figure = compare(data, Walking(), SEEDS)
    if len(sys.argv) > 1:
        figure.savefig(sys.argv[1], dpi=90)


if __name__ == "__main__":
    main()
