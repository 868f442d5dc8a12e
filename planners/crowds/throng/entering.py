"""Where people come onto the floor, and whether they can get from there to where they must."""

import functools
import math
from collections.abc import Callable

import numpy as np

from planners.crowds._kernels.contacts import FIXED_LIMITS
from planners.crowds._kernels.flows import UNREACHED
from planners.crowds._kernels.folk import RADIUS, Folk
from planners.crowds._kernels.placing import WARNING, Roll, enrol, first_vacant, standing_at
from planners.crowds.crowd import Crowd
from planners.crowds.people import SPEED_RANGE, Person, Visit
from planners.crowds.throng.sites import grown, node_of
from planners.crowds.throng.ways import Kind, Ways
from planners.crowds.venues import Venue
from planners.tasks import Place
from worlds.arrays import Floats, Ints
from worlds.errors import InputError

TRIES = 40  # spots for one entry
NEXT_TO = 0.6  # m from a spot that is taken, within which one enters instead


class Entering:
    def __init__(self, crowd: Crowd, ways: Ways, folk: Folk, rng: np.random.Generator) -> None:
        self._crowd, self._ways, self._folk, self._rng = crowd, ways, folk, rng
        self._limits = np.empty((FIXED_LIMITS, 3))
        self._roll: Roll | None = None
        self._square = 2.0 * float(folk.state[:, RADIUS].max()) + WARNING * SPEED_RANGE[1]
        self.nodes: Callable[[Venue | Place, Kind], Ints] = functools.cache(self._nodes)

    def spot(self, person: int, where: Venue | Place) -> tuple[Floats, int] | None:
        """A point where someone has room now, and its node."""
        ground, kind = self._ways.ground, self._ways.kinds[person]
        nodes, half = self.nodes(where, kind), 0.5 * ground.floor.cell
        if not len(nodes):
            return None
        if isinstance(where, Venue):
            points = ground.chart.points(nodes[self._rng.integers(len(nodes), size=TRIES)])
            points[:, :2] += self._rng.uniform(-half, half, (TRIES, 2))
            return self._first(person, points)
        exact = np.array([[*where.position[:2], ground.floor.field.height[nodes[0]]]])
        return self._first(person, exact) or self._first(
            person, ground.chart.points(self._round(nodes[0], exact[0], kind))
        )

    def note(self, person: int) -> None:
        """Someone has entered."""
        if self._roll is not None:
            enrol(self._roll, self._folk.state, np.array([person]))

    def forget(self) -> None:
        """People have moved."""
        self._roll = None

    def standing(self, person: int, points: Floats) -> Ints:
        """The node of each of K×3 points where someone fits, or NOWHERE. Corrects their heights."""
        ground, radius = self._ways.ground, self._folk.state[person, RADIUS]
        nodes = np.empty(len(points), np.int64)
        standing_at(ground.floor, ground.builds[person], radius, points, nodes, self._limits)
        if self._crowd.doors:
            nodes[~self._ways.doorways.is_clear(points, radius)] = -1
        return nodes

    def check(self) -> None:
        """Raise InputError for the first person who cannot start, or cannot reach a place."""
        crowd, ways = self._crowd, self._ways
        for venue in crowd.venues:
            ways.site(venue)
        for number, person in enumerate(crowd.people):
            start = crowd.start_of(number)
            error = self._fault(person, start, ways.kinds[number])
            if error and ways.kinds[number].radius > (own := self._folk.state[number, RADIUS]):
                ways.kinds[number] = ways.kinds[number]._replace(radius=float(own))
                error = self._fault(person, start, ways.kinds[number])
            if error:
                raise error

    def _fault(self, person: Person, start: Venue | Place, kind: Kind) -> InputError | None:
        ways, wide = self._ways, f"{2 * kind.radius:.2f} m wide"
        try:
            nodes = self.nodes(start, kind)
        except InputError as error:
            return person.error(f"start: {error}")
        if not len(nodes):
            return person.error(f"there is no room at the start for someone {wide}; move it")
        goals: list[tuple[str, Visit | None]] = [(name, None) for name in person.leisure]
        goals += [(name, visit) for visit in person.schedule for name in visit.places]
        for name, visit in goals:
            venue = self._crowd.venue[name]
            if ways.flows[ways.flow(venue, kind), nodes[0]] == UNREACHED:
                regions = ways.ground.regions
                cause = (
                    f"every way is too narrow for someone {wide}, too steep, or shut by a door"
                    if regions[nodes[0]] in regions[ways.site(venue).nodes]
                    else "walls, low ceilings, water, steep ground or missing stairs part the two"
                )
                problem = f"{name!r} cannot be reached from the start: {cause}"
                return person.error(f"{problem}; move one, or open a way", visit)
        return None

    def _nodes(self, where: Venue | Place, kind: Kind) -> Ints:
        """Those with room: for a spot the nearest, and for a venue its largest part."""
        ways, ground = self._ways, self._ways.ground
        if isinstance(where, Place):
            node = node_of(ground, where.position)
            if len(own := ways.roomy(np.array([node]), kind)):
                return own
            return self._round(node, np.array(where.position), kind)[:1]
        main = ways.site(where).main
        nodes = ways.roomy(main, kind)
        if not len(nodes):
            nodes = ways.roomy(grown(ground, main, kind.radius + ground.floor.cell), kind)
        return ways.largest_part(nodes, kind)

    def _round(self, node: int, point: Floats, kind: Kind) -> Ints:
        """The nodes with room next to one, the nearest to a point first."""
        ground = self._ways.ground
        nodes = self._ways.roomy(grown(ground, np.array([node]), NEXT_TO), kind)
        apart = np.hypot(*(ground.chart.points(nodes)[:, :2] - point[:2]).T)
        return nodes[np.argsort(apart, kind="stable")]

    def _first(self, person: int, points: Floats) -> tuple[Floats, int] | None:
        folk, nodes = self._folk, self.standing(person, points)
        if self._roll is None:
            side, after = math.isqrt(len(folk.state)) + 1, np.empty(len(folk.state), np.int64)
            self._roll = Roll(np.full(side * side, -1), after, side, self._square)
            enrol(self._roll, folk.state, np.flatnonzero(folk.present))
        first = first_vacant(self._roll, folk.state, folk.state[person, RADIUS], points, nodes)
        return None if first < 0 else (points[first], int(nodes[first]))
