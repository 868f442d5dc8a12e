"""Where to stand or sit in a venue, and beside it: the points of a wide path (Mukai, 3.2)."""

import math
from collections.abc import Iterator

import numpy as np

from planners.crowds.minds.mind import Mind
from planners.crowds.venues import Venue
from worlds.arrays import Floats

ROOMY = 1.1  # m between people who stand, which lets another pass between them
ELBOW_ROOM = 0.1  # m between bodies, at least
SEAT = 0.6  # m of a bench or a counter for each
WELL_INSIDE = 1.5  # m from the edge
APART = 2.0  # m from someone disliked
DEPTH_FIRST = 3.0  # metres to one side that are as bad as one too near the edge
WINDOW = 5  # spots each way that are looked at first
MOST_TRIED = 12  # spots that prove out of reach, before someone stays where they are

Cell = tuple[int, int]


class Spots:
    """A lattice over the venue and beyond, which is as roomy as its `visitors` allow; or one row of
    `seats`. A cell counts spots along the heading and across it."""

    def __init__(
        self, venue: Venue, middle: Floats, visitors: int, radius: float, seats: int | None
    ) -> None:
        self.middle, self.half = middle, np.array(venue.size) / 2
        turn = math.radians(venue.heading)
        self.axes = np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
        self.to_come = visitors
        self.pitch = max(ROOMY, 2 * radius + ELBOW_ROOM)
        if venue.kind == "area":
            share = math.sqrt(math.prod(venue.size) / max(visitors, 1))
            self.pitch = min(self.pitch, max(0.9 * share, 2 * radius + ELBOW_ROOM))
        self._counts = np.maximum(1, (2 * self.half / self.pitch + 1e-9).astype(int))
        self.count = int(self._counts.prod())
        across = (np.arange(seats or 0) - ((seats or 0) - 1) / 2) * max(
            venue.size[1] / (seats or 1), SEAT
        )
        self.seats = self.placed(np.column_stack([np.zeros_like(across), across]))
        self._taken: set[Cell] = set()
        self._cells: dict[Mind, Cell] = {}
        self._filled = np.zeros(self._counts, bool)  # those inside again, to skip them in bulk

    def placed(self, local: Floats) -> Floats:
        """K×3 in the world, of K×2 along and across from the middle."""
        return np.column_stack([local @ self.axes, np.zeros(len(local))]) + self.middle

    def local(self, point: Floats) -> Floats:
        return self.axes @ (point - self.middle)[:2]

    def metres_outside(self, point: Floats) -> float:
        """Level, and as the crow flies."""
        (along, across), (depth, width) = self.local(point).tolist(), self.half.tolist()
        return math.hypot(max(abs(along) - depth, 0.0), max(abs(across) - width, 0.0))

    def has(self, mind: Mind) -> bool:
        return mind in self._cells

    def release(self, mind: Mind) -> None:
        if mind in self._cells:
            self._mark(self._cells.pop(mind), False)

    def send_inside(self, mind: Mind, foes: Floats) -> bool:
        """Far enough in to leave room for all who are still to come; or, if it is full, beyond it.
        Gives whether there was room. `foes` are the K×3 points to keep away from."""
        self.to_come = max(self.to_come - 1, 0)
        here = self.local(mind.position)
        axis = int(np.argmax(np.abs(here) - self.half))
        inward = -math.copysign(1.0, here[axis]) * np.eye(2)[axis]
        rows = max(self.to_come * self.pitch / (2 * self.half[1 - axis]), math.sqrt(self.to_come))
        depth = min(WELL_INSIDE + rows * self.pitch, 2 * self.half[axis] + WELL_INSIDE)
        if self._send(mind, self._free(here + depth * inward, True, axis), foes):
            return True
        beyond = here + (2 * self.half[axis] + WELL_INSIDE) * inward
        self._send(mind, self._free(beyond, False), foes)
        return False

    def send_aside(self, mind: Mind, foes: Floats) -> None:
        """Off to the nearer side, clear of those who come and of the queue."""
        side = math.copysign(self.half[1] + WELL_INSIDE, self.local(mind.position)[1])
        self._send(mind, self._free(np.array([self.half[0] + self.pitch, side]), False), foes)

    def _mark(self, cell: Cell, taken: bool) -> None:
        (self._taken.add if taken else self._taken.remove)(cell)
        if all(0 <= index < count for index, count in zip(cell, self._filled.shape, strict=True)):
            self._filled[cell] = taken

    def _send(self, mind: Mind, free: Iterator[tuple[Cell, Floats]], foes: Floats) -> bool:
        """To the first spot that is away from the foes or, failing that, to the first."""
        throng, tried, near_foes = mind.throng, 0, []
        for cell, spot in free:
            if not throng.can_stand(mind.number, spot[None])[0]:
                continue
            if len(foes) and np.linalg.norm(foes - spot, axis=1).min() < APART:
                near_foes.append((cell, spot))
            elif mind.take_spot(spot):
                self._cells[mind] = cell
                self._mark(cell, True)
                return True
            elif (tried := tried + 1) == MOST_TRIED:
                break
        return bool(near_foes) and self._send(mind, iter(near_foes), foes[:0])

    def _free(
        self, target: Floats, inside: bool, axis: int | None = None
    ) -> Iterator[tuple[Cell, Floats]]:
        """The spots that nobody has, in ever wider windows round `target`, the nearest first. A
        miss along `axis` counts for more, so that rows fill from the back."""
        weights = np.where(np.arange(2) == axis, DEPTH_FIRST, 1.0)
        counts, first = self._counts, -(self._counts - 1) / 2 * self.pitch
        centre = np.rint((target - first) / self.pitch).astype(int)
        if inside:
            centre = np.clip(centre, 0, counts - 1)
        done, reach = -1, WINDOW
        while done < (counts.max() if inside else WINDOW + math.sqrt(len(self._taken))):
            low, high = centre - reach, centre + reach + 1
            if inside:
                low, high = np.maximum(low, 0), np.minimum(high, counts)
                cells = low + np.argwhere(~self._filled[low[0] : high[0], low[1] : high[1]])
            else:
                cells = low + np.argwhere(np.ones(high - low, bool))
            local = first + cells * self.pitch
            wanted = np.abs(cells - centre).max(axis=1) > done
            if not inside:
                wanted &= (np.abs(local) > self.half + SEAT).any(axis=1)
                wanted &= (local[:, 0] < 0) | (np.abs(local[:, 1]) > min(self.half[1], ROOMY))
            cells, local = cells[wanted], local[wanted]
            order = np.argsort(np.linalg.norm((local - target) * weights, axis=1), kind="stable")
            for (i, j), spot in zip(cells[order].tolist(), self.placed(local[order]), strict=True):
                if (i, j) not in self._taken:
                    yield (i, j), spot
            done, reach = reach, 2 * reach
