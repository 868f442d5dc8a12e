"""A path of the reduced system, and its optimisation."""

from dataclasses import dataclass

import numpy as np

from planners._kernels.draws import seeded
from planners._kernels.optimiser import Chain, improve
from planners._kernels.steering import STATE
from planners.clock import Clock
from planners.search.system import System
from worlds.arrays import Floats, Ints

SPARE_NODES = 64  # that the optimiser may add, beyond doubling them
SETTLED, QUIET_ROUNDS = 0.002, 2  # it stops once so many rounds in a row gain less than this share


@dataclass(frozen=True, eq=False)
class Path:
    """`states` is N×10, as in a roadmap, and `modes` (N - 1) the way of steering between them."""

    states: Floats
    modes: Ints


def optimise(system: System, path: Path, rng: np.random.Generator, clock: Clock) -> Path:
    """A path between the same ends that weighs no more, and is as free."""
    task, count = system.task, len(path.states)
    room = 2 * count + SPARE_NODES
    chain = Chain(np.zeros((room, STATE)), np.zeros(room, np.int64), np.zeros(room), np.array([count]))
    chain.states[:count], chain.modes[: count - 1] = path.states, path.modes
    free_ends, draws = (task.start.heading is None, task.goal.heading is None), seeded(rng)
    weight, quiet = np.inf, 0
    for _ in range(task.settings.optimisation_rounds):
        clock.check()
        improve(system.ground, system.grip, chain, free_ends, draws)
        count = chain.count[0]
        before, weight = weight, chain.weights[: count - 1].sum()
        quiet = quiet + 1 if before - weight <= SETTLED * weight else 0
        if quiet == QUIET_ROUNDS:
            break
    return Path(chain.states[:count].copy(), chain.modes[: count - 1].copy())
