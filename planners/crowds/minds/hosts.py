"""A venue as the minds know it: who is there, who sits where, and how long the wait is."""

import math

import numpy as np

from planners.crowds.minds.lines import PATIENCE, Line
from planners.crowds.minds.mind import Mind, Setting
from planners.crowds.minds.spots import APART, ELBOW_ROOM, SEAT, Spots
from planners.crowds.venues import Venue
from worlds.arrays import Floats

TOUCHING = 0.3  # m between bodies
STEPPING_UP = 2.0  # s that a counter stands idle between two people


class Host:
    """`holders` have a share of its capacity, each until about some time. `radius` is that of the
    widest of its `visitors`."""

    def __init__(self, setting: Setting, venue: Venue, visitors: int, radius: float) -> None:
        self.setting, self.venue, self.name, self.kind = setting, venue, venue.name, venue.kind
        throng = setting.throng
        self.seated = self.kind in ("bench", "counter")
        fit = max(1, int(venue.size[1] / SEAT + 1e-9))
        usual = {"counter": 1, "bench": fit}.get(self.kind, math.inf)
        self.capacity: float = venue.capacity or usual
        seats = min(int(self.capacity), max(fit, len(throng.crowd.people))) if self.seated else None
        self.spots = Spots(venue, throng.middle(venue), visitors, radius, seats)
        self.limited = math.isfinite(self.capacity)
        self.may_overflow = self.kind == "area" and 2 * visitors > self.spots.count
        self.packed = False
        self.line = Line(self, 2 * (radius + ELBOW_ROOM))
        self.holders: dict[Mind, float] = {}
        self.expected: dict[Mind, float] = {}  # who is on the way, and when they should arrive
        self._seats: dict[Mind, int] = {}

    @property
    def full(self) -> bool:
        return len(self.holders) >= self.capacity

    def admit(self, mind: Mind) -> None:
        mind.vacate()
        mind.holds, self.holders[mind] = self, math.inf
        self.expected.pop(mind, None)
        if self.kind == "counter":
            self.holders[mind] = mind.now + self.venue.service
        if self.seated:
            self._seats[mind] = int(np.argmin(self._seat_costs(mind)))

    def release(self, mind: Mind) -> None:
        self.holders.pop(mind, None)
        self._seats.pop(mind, None)
        self.spots.release(mind)
        self.packed = False

    def seat_of(self, mind: Mind) -> Floats:
        return self.spots.seats[self._seats[mind]]

    def facing(self) -> float:
        """The heading of those who have a seat, in radians."""
        return math.radians(self.venue.heading + 180 * (self.kind == "counter"))

    def settle(self, mind: Mind) -> None:
        """Send someone who has arrived to where they will be in nobody's way."""
        if self.spots.has(mind) or mind in self._seats:
            return
        if self.kind == "area" and mind in self.holders:
            self.packed = not self.spots.send_inside(mind, self._foes(mind))
        else:
            self.spots.send_aside(mind, self._foes(mind))
        mind.holds = self

    def welcomes(self, mind: Mind) -> bool:
        """Whether there is room now, and not only beside someone disliked."""
        if self.full or self.line.waiting:
            return False
        foes = self._foes(mind)
        if not (self.seated and len(foes)):
            return True
        return bool((self._gaps(foes)[self._vacant()] >= APART).any())

    def wait(self, mind: Mind, walk: float) -> float:
        """The seconds that someone who is `walk` seconds away can expect to queue."""
        if not self.limited or mind in self.holders:
            return 0.0
        there, ahead = mind.now + walk, self.line.ahead_of(mind)
        if mind not in self.line.waiting:
            ahead += sum(due <= there and other is not mind for other, due in self.expected.items())
        turns = ahead - (int(self.capacity) - len(self.holders))
        if turns < 0:
            return 0.0
        rounds, server = divmod(turns, int(self.capacity))
        each = self.venue.service + STEPPING_UP if self.kind == "counter" else PATIENCE
        ends = sorted(self.holders.values())
        free = ends[server] if server < len(ends) else math.inf
        return max(0.0, (free if math.isfinite(free) else mind.now + each) + rounds * each - there)

    def touches_pack(self, mind: Mind) -> bool:
        """Whether it is packed, and they have come up against those who are there."""
        if not (self.packed and self.holders):
            return False
        throng, others = mind.throng, [other.number for other in self.holders]
        gaps = np.linalg.norm(throng.position[others] - mind.position, axis=1)
        radius = throng.shapes.radius
        return bool((gaps - radius[others]).min() < radius[mind.number] + TOUCHING)

    def _foes(self, mind: Mind) -> Floats:
        ties = self.setting.ties
        if not (mind.habits.avoid and ties.any_dislike):
            return np.empty((0, 3))
        return self._places([x for x in self.holders if ties.at_odds(mind.number, x.number)])

    def _places(self, minds: list[Mind]) -> Floats:
        return np.reshape(
            [self.seat_of(x) if x in self._seats else x.position for x in minds], (-1, 3)
        )

    def _gaps(self, points: Floats) -> Floats:
        """From each seat to the nearest of these."""
        gaps = np.linalg.norm(self.spots.seats[:, None] - points, axis=2)
        return gaps.min(axis=1, initial=math.inf)

    def _vacant(self) -> np.ndarray:
        return ~np.isin(np.arange(len(self.spots.seats)), list(self._seats.values()))

    def _seat_costs(self, mind: Mind) -> Floats:
        """The nearest seat is best; but first, one away from foes, and then one by a friend."""
        ties, seats = self.setting.ties, self.spots.seats
        friends = [x for x in self._seats if ties.friends(mind.number, x.number)]
        by_friend = self._gaps(self._places(friends if mind.habits.approach else []))
        order = np.lexsort(
            (
                np.linalg.norm(seats - mind.position, axis=1),
                by_friend.round(3),
                -np.minimum(self._gaps(self._foes(mind)), APART).round(3),
                ~mind.throng.can_stand(mind.number, seats),
                ~self._vacant(),
            )
        )
        return np.argsort(order).astype(float)
