"""The least-cost line between two spots of a field: the search, then any-angle refinement."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from planners.routes._kernels import wavefront
from planners.routes._kernels.field import CLOSED, Field, Spot, Tariff, Z, trace_line
from planners.routes._kernels.tightening import Line, prune, relax, split
from planners.routes._kernels.wavefront import (
    BUCKETS,
    EXPANDED,
    FREE,
    NONE,
    SHUT,
    WAITING,
    Aim,
    Moves,
    Wave,
)
from planners.routes.chart import cells_of
from planners.routes.tariffs import level_price, lower_bounds
from worlds.arrays import Floats, Ints

SLICE = 1_000_000  # nodes between two chances to interrupt
# With up to so many open cells, a search has so many moves beyond the 8. More moves mean less bias
# in the choice between two ways: at most 1.3% with 32 in all, 2.7% with 16, and 8.2% with 8.
FAR_MOVES = ((250_000, 24), (1_500_000, 8))
SEEDED = 2  # cells round an end that a straight line may join to it
TOLL = 0.004  # of a level cell's cost, which a corner must save
MOST_ROUNDS, SETTLED = 30, 3e-5  # of refinement; the share of the cost that a round must gain

_OFFSETS = np.array(
    sorted(
        (o for o in itertools.product(range(-4, 5), repeat=2) if math.gcd(*o) == 1),
        key=lambda offset: (max(map(abs, offset)), offset),
    )[8:]
)
_NO_PIECES = np.empty((0, 5))


def moves_for(open_cells: int, any_angle: bool, zigzag: bool) -> Moves:
    """A `zigzag` has 48 moves wherever the ground is steeper than the route may be."""
    usual = next((count for most, count in FAR_MOVES if open_cells <= most), 0) * any_angle
    return Moves(_OFFSETS[: len(_OFFSETS) if zigzag else usual], usual)


@dataclass(frozen=True, eq=False)
class Search:
    """One cost on one field. It is A* if it is `aimed`, and otherwise Dijkstra's."""

    field: Field
    tariff: Tariff
    moves: Moves
    any_angle: bool
    aimed: bool

    def costs_from(self, start: Spot) -> Floats:
        """The least cost of each node; infinite where it is not reached, and negative if closed."""
        nowhere = Aim(np.empty(0, np.int64), np.empty(0), (0.0,) * 3, (0.0,) * 2, np.empty((0, 2)))
        return self._spread(start, nowhere).cost

    def between(self, start: Spot, goal: Spot) -> tuple[Line | None, int]:
        """The best chain of cells, if there is one, and the number of nodes that were expanded."""
        targets, tails = self._round(goal, inward=True)
        across, along = self.field.sizes.min(axis=0).tolist()
        bounds = lower_bounds(self.tariff) if self.aimed else np.empty((0, 2))
        z = float(self.pieces(line_of([goal], [0.0]))[0, Z])
        wave = self._spread(start, Aim(targets, tails, (*goal[:2], z), (across, along), bounds))
        totals, expanded = wave.cost[targets] + tails, int(wave.counts[EXPANDED])
        direct, node = self.side(start, *goal[:2])
        if self.any_angle and node == goal[2] and direct < totals.min(initial=np.inf):
            return line_of([start, goal], [0.0, direct]), expanded
        if not np.isfinite(totals).any():
            return None, expanded
        chain = [int(targets[totals.argmin()])]
        while (parent := int(wave.parent[chain[-1]])) != NONE:
            chain.append(parent)
        nodes = np.array(chain[::-1])
        points = np.vstack([start[:2], cells_of(self.field, nodes), goal[:2]])
        costs = np.diff([0.0, 0.0, *wave.cost[nodes], totals.min()])
        return Line(points, np.array([start[2], *nodes, goal[2]]), costs), expanded

    def tightened(self, line: Line) -> Line:
        """A line between the same ends that costs no more, with its corners off the grid."""
        toll = TOLL * self._level_cell
        line, slow = self.pruned(line), 0
        for _ in range(MOST_ROUNDS):
            room = 2 * len(line.nodes)
            finer = Line(np.empty((room, 2)), np.empty(room, np.int64), np.empty(room))
            count = split(self.field, self.tariff, line, finer)
            finer = Line._make(values[:count] for values in finer)
            relax(self.field, self.tariff, finer)
            finer = self.pruned(finer)
            gain = _tolled(line, toll) - _tolled(finer, toll)
            slow = 0 if gain > SETTLED * line.costs.sum() else slow + 1
            line = finer if gain > 0.0 else line
            if slow == 2 or gain <= 0.0:
                break
        return line

    def side(self, start: Spot, x: float, y: float) -> tuple[float, int]:
        """The cost of the straight line from a spot to a position, and the node where it ends."""
        return trace_line(self.field, self.tariff, start, float(x), float(y), _NO_PIECES)[:2]

    def pieces(self, line: Line) -> Floats:
        """The ground along a line: a row for its start and one for each piece, as in `trace`."""
        rows = []
        for n, (point, node) in enumerate(
            zip(line.points.tolist(), line.nodes.tolist(), strict=True)
        ):
            x, y = line.points[min(n + 1, len(line.nodes) - 1)].tolist()
            out = np.zeros((6 * int(max(abs(x - point[0]), abs(y - point[1])) + 3), 5))
            count = trace_line(self.field, self.tariff, (point[0], point[1], node), x, y, out)[2]
            rows.append(out[n > 0 : count + 1])
        return np.concatenate(rows)

    @property
    def _level_cell(self) -> float:
        return level_price(self.tariff) * float(self.field.sizes.min())

    def _round(self, end: Spot, inward: bool) -> tuple[Ints, Floats]:
        """The nodes that a straight line joins to an end, and the lines' costs."""
        own = cells_of(self.field, np.array([end[2]]))[0]
        for reach in (SEEDED * self.any_angle, SEEDED):
            found = []
            for offset in itertools.product(range(-reach, reach + 1), repeat=2):
                x, y = (own + offset).tolist()
                cost, node = self.side(end, x, y)
                if inward and cost < np.inf:
                    cost, last = self.side((x, y, node), *end[:2])
                    cost = cost if last == end[2] else np.inf
                if cost < np.inf:
                    found.append((node, cost))
            if found:
                break
        rows = np.reshape(found, (-1, 2))
        return rows[:, 0].astype(np.int64), rows[:, 1].copy()

    def _spread(self, start: Spot, aim: Aim) -> Wave:
        field = self.field
        # An estimate makes many keys nearly equal, and only narrow buckets keep them in order.
        width = max(self.tariff.cheapest * field.sizes.min(), 0.25 * self._level_cell)
        wave = Wave(
            cost=np.where(field.kind == CLOSED, SHUT, np.inf),
            parent=np.empty(len(field.kind), np.int32),
            last=np.arange(BUCKETS, dtype=np.int32),
            after=np.full(BUCKETS, NONE, np.int32),
            nodes=np.empty(BUCKETS, np.int32),
            queued_at=np.empty(BUCKETS),
            counts=np.array([0, 0, NONE, 0]),
            per_cost=float((8.0 if len(aim.bounds) else 1.0) / width),
        )
        wave = _with_more_entries(wave)
        wavefront.seed(field, wave, aim, *self._round(start, inward=False))
        while not wavefront.spread(field, self.tariff, wave, aim, self.moves, SLICE):
            if 2 * (BUCKETS + wave.counts[WAITING]) > len(wave.nodes):
                wave = _with_more_entries(wave)
        return wave

    def pruned(self, line: Line) -> Line:
        """The same line without the corners that save too little."""
        count, toll = len(line.nodes), TOLL * self._level_cell
        line, came = line._replace(costs=line.costs.copy()), np.zeros(count, np.int64)
        prune(self.field, self.tariff, line, toll, np.empty(count), came)
        kept, before = [count - 1], came.tolist()
        while kept[-1]:
            kept.append(before[kept[-1]])
        return Line._make(values[kept[::-1]] for values in line)


def line_of(spots: list[Spot], costs: list[float]) -> Line:
    """The line through some spots, with the cost of the side that ends at each."""
    rows = np.array(spots)
    return Line(rows[:, :2].copy(), rows[:, 2].astype(np.int64), np.array(costs))


def _with_more_entries(wave: Wave) -> Wave:
    """Four times as many, with the new ones at the head of the free chain."""
    had = len(wave.nodes)
    after = np.concatenate([wave.after, np.arange(had + 1, 4 * had), [wave.counts[FREE]]])
    wave.counts[FREE] = had
    nodes, queued_at = np.tile(wave.nodes, 4), np.tile(wave.queued_at, 4)
    return wave._replace(after=after.astype(np.int32), nodes=nodes, queued_at=queued_at)


def _tolled(line: Line, toll: float) -> float:
    return float(line.costs.sum() + toll * len(line.nodes))
