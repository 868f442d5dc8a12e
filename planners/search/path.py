"""A path of the reduced system, and its optimisation."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from planners._kernels.draws import seeded
from planners._kernels.optimiser import Chain, improve
from planners._kernels.steering import HOLD, STATE, STRAIGHT
from planners.clock import Clock
from planners.search.explored import Explored
from planners.search.system import System
from planners.tasks import Place
from worlds.arrays import Floats, Ints

SPARE_NODES = 64  # that the optimiser may add, beyond doubling them
# The optimiser stops after this many rounds in a row that each gain under this share of the weight.
SETTLED, SETTLED_IF_LABOURED = (2, 0.01), (12, 0.003)


@dataclass(frozen=True, eq=False)
class Path:
    """`states` is N×10, as in a roadmap, and `modes` (N - 1) the way of steering between them."""

    states: Floats
    modes: Ints
    weight: float = math.inf  # known once it is optimised
    explored: Explored = field(default_factory=Explored)  # by the search that found it
    squeezed: bool = False  # it leads through a place that a roadmap could not pass
    shaved: float = 0.0  # m less than the usual margin that the load keeps from the world
    rise: float = math.inf  # m up and down, if that is known and the path needs no crouch

    @property
    def laboured(self) -> bool:
        """Whether the walker side-steps, backs, or moves the load in the arms on the way."""
        return bool(
            self.modes.max() > STRAIGHT or (self.states[1:, HOLD:] != self.states[0, HOLD:]).any()
        )


def may_turn(system: System, place: Place, end: Floats) -> bool:
    """Whether the state at an end may take another heading. On uneven ground it keeps the one at
    which the feet were found to fit."""
    return place.heading is None and system.fall_line(end) is None


def shaving(system: System, shaved: float) -> System:
    """The system in which the load may come so many metres nearer to the world."""
    if not shaved:
        return system
    boxes = system.grip.boxes - shaved * np.repeat([0.0, 1.0], 3)
    return replace(system, grip=system.grip._replace(boxes=boxes))


def optimise(system: System, path: Path, rng: np.random.Generator, clock: Clock) -> Path:
    """A path between the same ends that weighs no more, and is as free."""
    system, task, count = shaving(system, path.shaved), system.task, len(path.states)
    room = 2 * count + SPARE_NODES
    chain = Chain(
        np.zeros((room, STATE)), np.zeros(room, np.int64), np.zeros(room), np.array([count])
    )
    chain.states[:count], chain.modes[: count - 1] = path.states, path.modes
    free_start = may_turn(system, task.start, path.states[0])
    free_goal = may_turn(system, task.goal, path.states[-1])
    draws = seeded(rng)
    gains: list[float] = []
    for _ in range(task.settings.optimisation_rounds):
        clock.check()
        improve(system.ground, system.grip, chain, (free_start, free_goal), draws)
        count = chain.used[0]
        weight = float(chain.weights[: count - 1].sum())
        gains.append(path.weight - weight)  # The first is infinite.
        states, modes = chain.states[:count].copy(), chain.modes[: count - 1].copy()
        path = replace(path, states=states, modes=modes, weight=weight)
        if _settled(gains, weight, *SETTLED) and (
            not path.laboured or _settled(gains, weight, *SETTLED_IF_LABOURED)
        ):
            break
    return path


def _settled(gains: list[float], weight: float, rounds: int, share: float) -> bool:
    return max(gains[-rounds:]) <= share * weight
