"""The `Problem` that a planner or a sampler is given."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from planners._kernels.steering import HEADING, STATE
from planners.extensions.calling import read_only
from planners.search.plugged.budgets import Budget
from planners.search.plugged.space import METRES, Space, in_bounds, steps
from planners.search.roadmap import MAX_EDGES
from planners.search.system import System
from worlds.arrays import Bools, Floats
from worlds.errors import InputError

# The work of a question, in samples of a roadmap, each of which tries a state and a few motions.
STATE_WORK, MOTION_WORK = 0.05, 0.25
SLICE = 256  # states or motions between two looks at the clock


@dataclass(frozen=True, eq=False)
class Query:
    """A `Problem`. `_draw` gives its samples, and `_moves` gathers the motions found valid."""

    start: Floats
    goal: Floats
    low: Floats
    high: Floats
    rng: np.random.Generator = field(repr=False)
    _space: Space = field(repr=False)
    _budget: Budget = field(repr=False)
    _draw: Callable[[int], Floats] = field(repr=False)
    _moves: list[Floats] = field(repr=False, default_factory=list)

    @property
    def time_left(self) -> float:
        return self._budget.time_left

    def sample(self, count: int) -> Floats:
        self._budget.spend(0.0)
        return self._draw(operator.index(count))

    def valid(self, states: ArrayLike) -> Bools:
        states = _states(states)
        return self._checked(states.reshape(-1, STATE))[1].reshape(states.shape[:-1])[()]

    def connects(self, a: ArrayLike, b: ArrayLike) -> Bools:
        return self._tried(a, b)[0][()]

    def weight(self, a: ArrayLike, b: ArrayLike) -> Floats:
        free, moves = self._tried(a, b)
        weights = np.full(free.shape, np.inf)
        weights[free] = self._space.weights(np.array(moves).reshape(-1, 2, STATE))
        return weights[()]

    def distance(self, a: ArrayLike, b: ArrayLike) -> Floats:
        change = steps(_states(a), _states(b))
        return np.sqrt(np.square(change) @ np.square(METRES))

    def interpolate(self, a: ArrayLike, b: ArrayLike, share: ArrayLike) -> Floats:
        a, b, share = _states(a), _states(b), np.asarray(share, dtype=np.float64)[..., None]
        states = a + share * steps(a, b)
        states[..., HEADING] = in_bounds(states[..., HEADING])
        states = self._space.grounded(states.reshape(-1, STATE))[0].reshape(states.shape)
        return np.where(share == 0.0, a, np.where(share == 1.0, b, states))

    def _tried(self, a: ArrayLike, b: ArrayLike) -> tuple[Bools, list[Floats]]:
        """Which motions are valid, and the two ends of each of those, on the ground."""
        a, b = _states(a), _states(b)
        rows, valid = self._checked(np.vstack([a.reshape(-1, STATE), b.reshape(-1, STATE)]))
        numbers = np.arange(len(rows))
        firsts, lasts = np.broadcast_arrays(
            numbers[: a.size // STATE].reshape(a.shape[:-1]),
            numbers[a.size // STATE :].reshape(b.shape[:-1]),
        )
        free, moves = np.zeros(firsts.shape, dtype=bool), []
        for n in np.flatnonzero(valid[firsts] & valid[lasts]):
            self._budget.spend(MOTION_WORK)
            if self._space.connects(*(move := rows[[firsts.flat[n], lasts.flat[n]]])):
                free.flat[n] = True
                moves.append(move)
        self._moves.extend(moves[: MAX_EDGES - len(self._moves)])
        return free, moves

    def _checked(self, rows: Floats) -> tuple[Floats, Bools]:
        """The ends were checked in their own way, and stay exactly as they are."""
        settled, valid = np.empty_like(rows), np.empty(len(rows), dtype=bool)
        for at in range(0, len(rows), SLICE):
            some = slice(at, at + SLICE)
            self._budget.spend(STATE_WORK * len(rows[some]))
            settled[some], valid[some] = self._space.checked(rows[some])
        ends = (rows == self.start).all(axis=1) | (rows == self.goal).all(axis=1)
        settled[ends] = rows[ends]
        return settled, valid | ends


def query_of(
    system: System, start: Floats, goal: Floats, rng: np.random.Generator, budget: Budget
) -> Query:
    """With a generator of its own, so that what a plug-in draws never shifts the later stages."""
    space, own = Space(system), np.random.default_rng(rng.integers(2**63))
    start, goal, low, high = map(read_only, (start, goal, *space.bounds))
    return Query(start, goal, low, high, own, space, budget, lambda n: space.drawn(n, own))


def _states(value: ArrayLike) -> Floats:
    states = np.asarray(value, dtype=np.float64)
    if states.shape == (0,):  # an empty list
        return states.reshape(0, STATE)
    if states.shape[-1:] != (STATE,):
        raise InputError(f"states have the shape {states.shape}; give rows of {STATE} numbers")
    return states
