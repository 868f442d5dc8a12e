"""The ways of a crowd: a flow field for each goal and kind of walker, made when it is first asked
for and shared by all who go there (Wood, Hoffman and Wazny, section 1.2.1)."""

import functools
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from planners import costs
from planners.crowds._kernels.floors import NOWHERE, SPARE
from planners.crowds._kernels.flows import GOAL, corners_of, flood, follow, lead_out
from planners.crowds.crowd import Crowd
from planners.crowds.throng.doorways import Doorways, Waits
from planners.crowds.throng.floor import Ground, regions_of
from planners.crowds.throng.sites import Site, grown, site_of
from planners.crowds.venues import Venue
from planners.routes._kernels.field import Tariff
from planners.routes.tariffs import tariff_of
from planners.walker import walker_of
from worlds.arrays import Floats, Ints
from worlds.errors import InputError

GIRTH = 0.04  # m of radius, within which people share their ways
BURDEN = 15.0  # kg of load, likewise
FLOW_BYTES, MAX_FLOWS = 2_000_000_000, 1024


class Kind(NamedTuple):
    """Walkers who take the same ways."""

    build: int
    radius: float
    burden: float


class Detour(NamedTuple):
    """The key of a flow round a jam."""

    row: int
    sealed: int  # doors, when it was made


class Ways:
    """`flows` has a row of codes for each flow. When it is full, the one that was asked for longest
    ago makes room, unless `in_use` names it."""

    def __init__(
        self, crowd: Crowd, ground: Ground, radii: Floats, in_use: Callable[[], Ints]
    ) -> None:
        self.ground, self._crowd, self._in_use = ground, crowd, in_use
        self.doorways = Doorways(crowd, ground, float(radii.max()))
        self.site: Callable[[Venue], Site] = functools.cache(functools.partial(site_of, ground))
        self.tariff: Callable[[float], Tariff] = functools.cache(self._tariff)
        walker = replace(walker_of(ground.task), speed=crowd.walking.speed)
        seconds = tariff_of(ground.chart, walker, costs.time, 90.0)
        self.slowness = seconds._replace(per_metre=seconds.per_metre * walker.speed)
        self.kinds = _kinds_of(crowd, ground.builds, radii)
        nodes = len(ground.regions)
        # Pages that stay unused are never touched.
        self.flows = np.zeros((min(MAX_FLOWS, FLOW_BYTES // nodes), nodes), np.uint8)
        self._heap, self._path = np.empty((8 * nodes + 1, 2)), np.empty(nodes + 1, np.int64)
        self._rows: dict[Hashable, int] = {}
        self._parts: tuple[Hashable, np.ndarray, Floats] = (None, ground.regions, ground.areas)
        self.free = np.zeros(nodes, np.float32)  # tolls

    @property
    def is_half_full(self) -> bool:
        """Of flows in use; the rest is kept for the ways that people cannot do without."""
        return 2 * len(np.unique(self._in_use())) >= len(self.flows)

    def flow(self, venue: Venue, kind: Kind, node: int = NOWHERE) -> int:
        """The row of a flow to a venue. It knows of the doors that are shut for now only if they
        are in the way from a node, so that the others cost no search."""
        waits: Waits = ()
        while True:
            key = (venue, kind, len(self.doorways.sealed), waits)
            if key not in self._rows:
                self._fresh(key, venue, kind, self.tolls(kind, waits))
            row = self._rows[key] = self._rows.pop(key)
            met = () if node == NOWHERE else self.doors_ahead(row, kind, node)
            if set(met) <= set(waits):
                return row
            waits = tuple(sorted({*waits, *met}))

    def doors_ahead(self, row: int, kind: Kind, node: int) -> Waits:
        """Those that are shut for now on a flow's way from a node."""
        if not self.doorways.waits:
            return ()
        return self.doorways.across(self.way(row, node, self.slowness, self.free)[2], kind.radius)

    def still_serves(self, row: int, kind: Kind, node: int) -> bool:
        """Whether a flow is one round a jam, and no door has shut across it."""
        current = self._rows.get(Detour(row, len(self.doorways.sealed))) == row
        return current and not self.doors_ahead(row, kind, node)

    def detour(self, venue: Venue, kind: Kind, tolls: np.ndarray) -> int:
        """The row of a flow round a jam, which is kept only while it is in use."""
        used = set(self._in_use().tolist())
        self._rows = {
            key: row for key, row in self._rows.items() if row in used or type(key) is not Detour
        }
        row = self._fresh(None, venue, kind, tolls)
        self._rows[Detour(row, len(self.doorways.sealed))] = self._rows.pop(None)
        return row

    def _fresh(self, key: Hashable, venue: Venue, kind: Kind, tolls: np.ndarray) -> int:
        """The row of a new flow under some tolls."""
        row, site, floor = self._spare_row(), self.site(venue), self.ground.floor
        self._rows[key] = row
        seeds = self.roomy(site.nodes, kind)
        if not len(self.roomy(site.main, kind)):
            seeds = self.roomy(grown(self.ground, site.nodes, kind.radius + floor.cell), kind)
        self._flood(kind, tolls, seeds, NOWHERE, self.flows[row])
        self.flows[row, site.nodes] = GOAL
        return row

    def tolls(self, kind: Kind, waits: Waits | None = None) -> np.ndarray:
        """Those of some doors, or of all that are shut for now."""
        waits = self.doorways.waits if waits is None else waits
        if not waits:
            return self.free
        tolls = np.zeros(len(self.free), np.float32)
        self.doorways.add_tolls(tolls, waits, kind.radius, self._crowd.walking.speed)
        return tolls

    def roomy(self, nodes: Ints, kind: Kind) -> Ints:
        return nodes[self.ground.floor.room[kind.build, nodes] >= kind.radius + SPARE]

    def largest_part(self, nodes: Ints, kind: Kind) -> Ints:
        """Those of some roomy nodes that are in the largest part of the floor that a kind can walk
        about in, so that nobody begins in a nook behind a gap too narrow for them."""
        key = (kind.build, kind.radius, len(self.doorways.sealed))
        if self._parts[0] != key:
            floor = self.ground.floor
            roomy = floor.room[kind.build] >= kind.radius + SPARE
            field = floor.field._replace(kind=floor.field.kind * roomy)
            self._parts = (key, *regions_of(floor._replace(field=field, rim=floor.rim.copy())))
        _, regions, areas = self._parts
        own = regions[nodes]
        return nodes[own == own[areas[own].argmax()]] if len(nodes) else nodes

    def way(
        self, row: int, node: int, tariff: Tariff, tolls: np.ndarray
    ) -> tuple[float, float, Ints]:
        """The price of a flow's way from a node, or infinity; the tolls on top of it; and its
        nodes, which the next call overwrites."""
        price, toll, count = follow(
            self.ground.floor, tariff, tolls, self.flows[row], node, self._path
        )
        return price, toll, self._path[:count]

    def corners(self, kind: Kind, start: int, end: int, most: int) -> Floats | None:
        """Where the way between two nodes bends, up to `most` times; None if there is no way."""
        floor, tariff = self.ground.floor, self.tariff(kind.burden)
        codes = np.zeros(len(self.free), np.uint8)
        seeds = self.roomy(grown(self.ground, np.array([end]), floor.cell), kind)
        self._flood(kind, self.tolls(kind), seeds, start, codes)
        price, _, count = follow(floor, tariff, self.free, codes, start, self._path)
        if price == np.inf:
            return None
        path, corners = np.append(self._path[:count], end), np.empty((most, 2))
        return corners[: corners_of(floor, kind.build, kind.radius, start, path, corners)]

    def _flood(
        self, kind: Kind, tolls: np.ndarray, seeds: Ints, stop: int, codes: np.ndarray
    ) -> None:
        floor, cost = self.ground.floor, np.zeros(len(codes))
        walker = (floor, kind.build, kind.radius)
        if stop != NOWHERE:  # A tight cell is never reached, but one beside it is.
            beside = self.roomy(grown(self.ground, np.array([stop]), floor.cell), kind)
            until = stop if stop in beside or not len(beside) else int(beside[0])
        else:
            until = stop
        codes[:] = 0
        flood(*walker, self.tariff(kind.burden), tolls, seeds, until, cost, codes, self._heap)
        if stop == NOWHERE or not codes[stop]:
            lead_out(*walker, np.abs(cost), codes)

    def _spare_row(self) -> int:
        taken = set(self._rows.values())
        if len(taken) < len(self.flows):
            return next(row for row in range(len(self.flows)) if row not in taken)
        used = set(self._in_use().tolist())
        for key, row in self._rows.items():
            if row not in used:
                return self._rows.pop(key)
        raise InputError(
            f"people are on their way to more than {len(self.flows)} places at once, the limit for "
            "a floor of this size; merge some places, or use a smaller part of the world"
        )

    def _tariff(self, burden: float) -> Tariff:
        walker, chart = replace(walker_of(self.ground.task), load_mass=burden), self.ground.chart
        return tariff_of(chart, walker, walker.cost, chart.steepest(self._crowd.routing.max_slope))


def _kinds_of(crowd: Crowd, builds: Ints, radii: Floats) -> list[Kind]:
    """A kind has the radius of its widest."""
    widest, shared = (-1, np.inf), {}
    for build, radius in sorted(set(zip(builds.tolist(), radii.tolist(), strict=True)))[::-1]:
        if build != widest[0] or radius < widest[1] - GIRTH:
            widest = (build, radius)
        shared[radius] = widest
    loads = (person.load.mass if person.load else 0.0 for person in crowd.people)
    return [
        Kind(*shared[radius], BURDEN * round(load / BURDEN))
        for radius, load in zip(radii.tolist(), loads, strict=True)
    ]
