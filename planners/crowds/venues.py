"""The named places that people go to, and the doors on their way."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from planners.crowds.times import LATEST
from planners.tasks import Place
from worlds.bounded import MAX_COORDINATE, make_plain
from worlds.errors import InputError, check_range, check_whole

VenueKind = Literal["area", "entrance", "bench", "counter"]
VENUE_KINDS: tuple[VenueKind, ...] = get_args(VenueKind)
SIZE_RANGE = (0.1, 1000.0)  # m
DEPTH = 0.6  # m, of all but an area
LEAF = 0.04  # m, the thickness of a door


@dataclass(frozen=True)
class Venue:
    """A rectangle of ground round `position`: `depth` along `heading` (degrees), `width` across it.

    In an "area" people stay in view. At an "entrance" they go in, off the floor, and come out again
    toward `heading`. On a "bench" they take a seat along its width, and face `heading`. A "counter"
    serves `capacity` people at once, for `service` seconds each, and its queue runs toward
    `heading`. `origin` says where it was written, for messages.
    """

    name: str
    position: Sequence[float]
    kind: VenueKind = "area"
    width: float = 2.0
    depth: float | None = None  # by default an area is square
    heading: float = 0.0
    capacity: int | None = None  # by default a counter's is 1, a bench's its seats, and others' any
    service: float = 20.0
    origin: str = ""

    def __post_init__(self) -> None:
        make_plain(self)
        object.__setattr__(self, "position", Place(self.position).position)
        if self.kind not in VENUE_KINDS:
            raise InputError(f"kind is {self.kind!r}; use {', '.join(VENUE_KINDS)}")
        check_range("width", self.width, *SIZE_RANGE, "metres")
        if self.depth is not None:
            check_range("depth", self.depth, *SIZE_RANGE, "metres")
        check_range("heading", self.heading, -MAX_COORDINATE, MAX_COORDINATE, "degrees")
        check_range("service", self.service, 0.0, 3600.0, "seconds")
        if self.capacity is not None:
            check_whole("capacity", self.capacity, 1, 1_000_000)

    @property
    def size(self) -> tuple[float, float]:
        """The depth and the width."""
        usual = self.width if self.kind == "area" else DEPTH
        return float(usual if self.depth is None else self.depth), float(self.width)


@dataclass(frozen=True)
class Door:
    """A leaf between the two ends of `span`, which is shut in each (from, until) of `shut`, by the
    clock; until may be infinite. It waits for whoever is in the doorway before it shuts."""

    name: str
    span: tuple[Sequence[float], Sequence[float]]
    shut: Sequence[tuple[float, float]] = ((0.0, math.inf),)

    def __post_init__(self) -> None:
        make_plain(self)
        if len(self.span) != 2:
            raise InputError("span must be the two ends of the shut leaf")
        first, last = (Place(end).position for end in self.span)
        check_range("the length of span", math.dist(first[:2], last[:2]), *SIZE_RANGE, "metres")
        for begin, end in self.shut:
            check_range("the time at which it closes", begin, 0.0, LATEST, "seconds")
            if end != math.inf:
                check_range("the time at which it opens", end, 0.0, MAX_COORDINATE, "seconds")
        shut: list[tuple[float, float]] = []
        for begin, end in sorted((float(begin), float(end)) for begin, end in self.shut):
            if not end > begin:
                raise InputError(f"it closes at {begin:g} s and opens at {end:g} s; open it later")
            if shut and begin <= shut[-1][1]:
                begin, end = shut[-1][0], max(shut.pop()[1], end)
            shut.append((begin, end))
        object.__setattr__(self, "span", (first, last))
        object.__setattr__(self, "shut", tuple(shut))

    def opens(self, time: float) -> float:
        """When it is next due to be open: `time` itself, a later time, or infinity."""
        begun = bisect_right(self.shut, (time, math.inf))
        return max(time, self.shut[begun - 1][1]) if begun else time
