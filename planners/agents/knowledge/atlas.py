"""The agent's own map of the ground: the paper's nanoterrain, ten times finer, and filled in only
as it is seen."""

import math

import numpy as np

from planners.agents._kernels.charting import MOST_BERTH, Chart, rechart
from planners.agents._kernels.sensing import CELL, CLOSED, NARROW, UNSEEN, Build, Cells
from planners.agents.knowledge.traffic import Sighting
from planners.agents.simulation import Knowledge
from worlds.arrays import Floats, Ints

REFUSED, OCCUPIED = 1, 2  # bits of `Chart.barred`: it has failed there; a mover stands there
EDGE = 2  # cells round the map, which are closed
NOOK = 0.35  # m that it would rather go than stay in a narrow cell
PACE = CELL / 2  # m between the samples of a line


class Atlas:
    """The area between two corners. `extent` (2×2) holds the corners of all that has been seen, and
    `opened` counts the times that cells were opened again."""

    def __init__(self, low: Floats, high: Floats, build: Build) -> None:
        x0, y0 = (CELL * (np.floor(low / CELL) - EDGE + 0.5)).tolist()
        columns, rows = (np.ceil((high - low) / CELL).astype(int) + 2 * EDGE + 1).tolist()

        def grid(value: float, kind: type = np.float32) -> np.ndarray:
            return np.full((rows, columns), value, kind)

        self.build, self.opened, self.origin = build, 0, np.array([x0, y0])
        measures = (grid(np.inf), grid(0), grid(np.nan), grid(np.nan), grid(0), grid(np.inf))
        self.cells = Cells(x0, y0, *measures, grid(0), grid(0, np.uint8), grid(UNSEEN, np.uint8))
        self.chart = Chart(
            grid(1), grid(0, np.uint8), grid(CLOSED, np.uint8), grid(MOST_BERTH), grid(np.inf)
        )
        self.chart.kind[EDGE:-EDGE, EDGE:-EDGE], self.chart.price[EDGE:-EDGE, EDGE:-EDGE] = 0, 1.0
        self.extent = np.empty((0, 2))
        self._last = np.array([columns - 1, rows - 1])

    def index(self, points: Floats) -> tuple[Ints, Ints]:
        """The rows and the columns of …×2 points, to index any of the grids with."""
        cells = ((points[..., :2] - self.origin) / CELL + 0.5).astype(np.int64)
        np.minimum(np.maximum(cells, 0, out=cells), self._last, out=cells)
        return cells[..., 1], cells[..., 0]

    def holds(self, point: Floats) -> bool:
        return bool(
            (np.abs((point - self.origin) / CELL - self._last / 2) < self._last / 2 - EDGE).all()
        )

    def centres(self, rows: Ints, columns: Ints) -> Floats:
        return self.origin + CELL * np.stack([columns, rows], axis=-1)

    def kinds(self, points: Floats) -> np.ndarray:
        return self.chart.kind[self.index(points)]

    def berths(self, points: Floats) -> Floats:
        """The metres from N×2 points to the nearest closed cell, up to MOST_BERTH."""
        at = np.minimum(np.maximum((points - self.origin) / CELL, 0.0), self._last - 1e-6)
        whole = at.astype(np.int64)
        (i, j), (u, v), berth = whole.T, (at - whole).T, self.chart.berth
        near = berth[j, i] + u * (berth[j, i + 1] - berth[j, i])
        return near + v * (berth[j + 1, i] + u * (berth[j + 1, i + 1] - berth[j + 1, i]) - near)

    def nearest_open(
        self, point: Floats, within: float, price: Floats | None = None
    ) -> Floats | None:
        """The point itself, or else the middle of the nearest cell that was seen to be open: by the
        chart's prices, or by others. A narrow one may be a nook that leads nowhere."""
        price = self.chart.price if price is None else price
        if price[at := self.index(point)] < np.inf and self.cells.fit[at] != NARROW:
            return point
        rows, columns = self.window(point - within, point + within)
        fits = self.cells.fit[rows, columns]
        found = (price[rows, columns] < np.inf) & (fits != UNSEEN)
        centres = self.centres(rows[found], columns[found])
        gaps = np.hypot(*(centres - point).T) + NOOK * (fits[found] == NARROW)
        return centres[gaps.argmin()] if gaps.min(initial=np.inf) <= within else None

    def is_barred(self, bit: int) -> bool:
        return bool((self.chart.barred & bit).any())

    def prices_without(self, bit: int) -> Floats:
        """The chart's, if what was closed for one reason were open."""
        chart = Chart._make(grid.copy() for grid in self.chart)
        rows, columns = np.nonzero(chart.barred & bit)
        chart.barred[rows, columns] &= 255 - bit
        rechart(self.cells, chart, self.build, _box(rows, columns))
        return chart.price

    def seen(self, rows: Ints, columns: Ints) -> None:
        """Take in cells that have been measured."""
        corners = self.centres(*(np.array([each.min(), each.max()]) for each in (rows, columns)))
        both = np.vstack([self.extent, corners])
        self.extent = np.array([both.min(axis=0), both.max(axis=0)])
        self._changed(rows, columns)

    def _changed(self, rows: Ints, columns: Ints) -> None:
        if rows.size:
            rechart(self.cells, self.chart, self.build, _box(rows, columns))

    def near(self, mover: Sighting, margin: float) -> tuple[Ints, Ints]:
        """The cells within some metres of a mover."""
        centre, reach = mover.box[:2], math.hypot(*mover.box[4:6]) + margin
        rows, columns = self.window(centre - reach, centre + reach)
        inside = mover.gaps(self.centres(rows, columns), 0.0) < margin
        return rows[inside], columns[inside]

    def close(self, bit: int, rows: Ints, columns: Ints) -> None:
        self.chart.barred[rows, columns] |= bit
        self._changed(rows, columns)

    def unbar(self, bit: int) -> bool:
        """Open what was closed for one reason. Gives whether there was any."""
        rows, columns = np.nonzero(self.chart.barred & bit)
        self.chart.barred[rows, columns] &= 255 - bit
        self._changed(rows, columns)
        self.opened += bool(rows.size)
        return bool(rows.size)

    def refuse(self, points: Floats, radius: float) -> None:
        """Remember that there is no way through round N×2 points."""
        rows, columns = self.window(points.min(axis=0) - radius, points.max(axis=0) + radius)
        gaps = np.linalg.norm(self.centres(rows, columns)[:, None] - points, axis=2)
        inside = (gaps <= radius).any(axis=1)
        self.close(REFUSED, rows[inside], columns[inside])

    def knowledge(self) -> Knowledge:
        """Cut down to what has been seen."""
        (j0, j1), (i0, i1) = self.index(self.extent + np.array([[-1.0], [1.0]]))
        (x, y), grids = (
            self.centres(j0, i0).tolist(),
            (self.cells.seen_at, self.cells.ground, self.chart.kind),
        )
        return Knowledge((x, y), CELL, *(grid[j0 : j1 + 1, i0 : i1 + 1].copy() for grid in grids))

    def window(self, low: Floats, high: Floats) -> tuple[Ints, Ints]:
        (j0, j1), (i0, i1) = self.index(np.array([low, high]))
        rows, columns = np.mgrid[j0 : j1 + 1, i0 : i1 + 1]
        return rows.ravel(), columns.ravel()


def line_between(start: Floats, end: Floats) -> Floats:
    """Points at most PACE apart, with both ends."""
    count = int(math.dist(start, end) / PACE) + 1
    return start + np.arange(count + 1)[:, None] / count * (end - start)


def _box(rows: Ints, columns: Ints) -> tuple[int, int, int, int]:
    return int(rows.min()), int(rows.max()), int(columns.min()), int(columns.max())
