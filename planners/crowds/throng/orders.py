"""The bodies of a crowd, which take orders from its minds and walk."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np

from planners.clock import Clock
from planners.crowds._kernels import folk as at
from planners.crowds._kernels.floors import NOWHERE, line_end
from planners.crowds._kernels.folk import Folk, Rules, note_doors
from planners.crowds.crowd import Crowd
from planners.crowds.stretches import Stretch
from planners.crowds.throng.effort import Effort
from planners.crowds.throng.entering import Entering
from planners.crowds.throng.floor import Ground
from planners.crowds.throng.jams import Jams
from planners.crowds.throng.shapes import shapes_of, speeds_of
from planners.crowds.throng.sight import in_sight
from planners.crowds.throng.stepper import Stepper
from planners.crowds.throng.ways import Ways
from planners.crowds.times import BEAT, STEP, STEPS
from planners.crowds.venues import LEAF, Venue
from planners.tasks import Place
from worlds.arrays import Bools, Floats, Ints

A_BEAT_AWAY = 2.0  # m: farther than anyone gets in one


class Throng:
    """A person is an index of `crowd.people`. The arrays have a row each, and stay current.

    `position` is that of the cylinder's axis. `speed` is a person's own, and `pace` a factor on it
    that may be set. `arrived` is cleared by each order. Raises InputError for a place that is off
    the floor, or that someone cannot reach.
    """

    def __init__(
        self,
        crowd: Crowd,
        rng: np.random.Generator,
        threads: int | None = None,
        clock: Clock | None = None,
    ) -> None:
        self.crowd, self.shapes, count = crowd, shapes_of(crowd), len(crowd.people)
        self.speed, self.pace = speeds_of(crowd, rng), np.ones(count)
        self.present, self.arrived = np.zeros(count, bool), np.zeros(count, bool)
        self._state, self._orders = np.zeros((count, at.STATE)), np.full((count, at.ORDERS), -1)
        legs = np.zeros((count, at.MAX_LEGS, 2))
        self._folk = folk = Folk(self._state, self._orders, legs, self.present, self.arrived)
        self.position, self.heading = self._state[:, : at.Z + 1], self._state[:, at.HEADING]
        self.velocity = self._state[:, at.VX : at.VY + 1]
        self._ground = ground = Ground(crowd, self.shapes, clock or Clock())
        self._state[:, at.RADIUS], self._state[:, at.OFFSET] = self.shapes[:2]
        self._orders[:, at.BUILD], self._orders[:, at.MODE] = ground.builds, at.STANDING
        self._ways = Ways(crowd, ground, self.shapes.radius, self._flows_in_use)
        self._entering = Entering(crowd, self._ways, folk, rng)
        self._entering.check()
        self._effort, self._jams = Effort(crowd, ground.chart), Jams(self._ways, folk, STEP)
        self.stamina, self.replans = self._effort.stamina, self._jams.replans
        self.joules, self.metres = self._effort.joules, self._effort.metres
        numbers = (float(getattr(crowd.walking, name)) for name in Rules._fields[6:])
        fixed = (self._ways.flows, self._ways.slowness, self._ways.doorways.due, LEAF / 2)
        self._rules = Rules._make((*fixed, int(rng.integers(2**62)), STEP, *numbers))
        self._stepper, self._beats = Stepper(ground.floor, folk, threads), 0
        self._goals: dict[int, Venue] = {}
        self._spots: dict[int, Floats] = {}
        self._at_rest: Floats | None = None
        self._shown = np.zeros(count, bool)  # in the last beat's last poses

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stepper.close()

    @property
    def time(self) -> float:
        return self.crowd.begins + self._beats * BEAT

    def middle(self, venue: Venue) -> Floats:
        """With the ground's z."""
        return self._ways.site(venue).middle.copy()

    def enter(self, person: int, where: Venue | Place) -> bool:
        """Stand at a free spot of a venue, or at or next to a place; False if there is none now,
        or they have only just left."""
        found = None if self._shown[person] else self._entering.spot(person, where)
        if found is None:
            return False
        row, heading = self._state[person], math.radians(where.heading or 0.0)
        self.position[person], self._orders[person, at.NODE] = found
        row[at.VX : at.SEEN] = row[at.DENSITY :] = 0.0
        row[[at.HEADING, at.EX, at.EY]] = heading, math.cos(heading), math.sin(heading)
        row[[at.HEADWAY, at.KEEPING, at.CHOICE_X]] = 1.0
        self.present[person] = True
        self._entering.note(person)
        self.stand(person)
        return True

    def stand(self, person: int, heading: float | None = None) -> None:
        """They still make way for someone who is stuck."""
        self._order(person, at.STANDING, heading)

    def head_for(
        self, person: int, venue: Venue, vanish: bool = False, through: bool = False
    ) -> None:
        """Go to the part of a venue that costs least to reach, and stop there; or leave the floor;
        or walk straight on until the next order."""
        kind, node = self._ways.kinds[person], self._orders[person, at.NODE]
        self._orders[person, at.FLOW] = self._ways.flow(venue, kind, node)
        self._order(person, at.FLOWING, None)
        self._orders[person, at.THEN] = at.VANISH if vanish else at.GO_ON if through else at.STOP
        self._state[person, at.LAG], self._goals[person] = 0.0, venue

    def walk_to(
        self, person: int, spot: Sequence[float] | Floats, heading: float | None = None
    ) -> bool:
        """Go to a point and hold it; False, with no change, if they cannot stand or get there."""
        point = np.array([[*spot, self.position[person, 2]][:3]], np.float64)
        if not self._lay_legs(person, point[0], int(self._entering.standing(person, point)[0])):
            return False
        self._order(person, at.WALKING, heading)
        return True

    def accompany(self, person: int, leader: int, side: float) -> None:
        """On the way that they were sent, keep `side` metres to a leader's left, or else behind."""
        self._orders[person, at.LEADER], self._state[person, at.SIDE] = leader, side

    def shun(self, person: int, others: Sequence[int]) -> None:
        """Give the first few of `others` a wide berth."""
        self._orders[person, at.SHUNNED : at.DOORS] = [*others, *[-1] * at.LISTED][: at.LISTED]

    def seconds_to(self, person: int, venue: Venue, start: Venue | None = None) -> float:
        """At their own speed and unhindered, from where they are or from a venue; or infinity."""
        ways, node = self._ways, self._node(person, start)
        if node == NOWHERE:
            return math.inf
        flow = ways.flow(venue, ways.kinds[person], node)
        return ways.way(flow, node, ways.slowness, ways.free)[0] / self.speed[person]

    def door_wait(self, person: int, venue: Venue) -> float:
        """About how many seconds the doors on their way will stay shut."""
        ways, kind = self._ways, self._ways.kinds[person]
        if not ways.doorways.waits or (node := self._node(person, None)) == NOWHERE:
            return 0.0
        return sum(wait for _, wait in ways.doors_ahead(ways.flow(venue, kind, node), kind, node))

    def in_sight(self, people: Ints, others: Ints) -> Bools:
        """For each pair, whether neither a wall nor a hill is between their eyes."""
        lines = self.position[np.column_stack([people, others])]
        lines[..., 2] += self.shapes.height[np.column_stack([people, others])]
        return in_sight(self._ground.task.world, lines)

    def can_stand(self, person: int, spots: Floats) -> Bools:
        """Which of K×3 points have floor, clear of walls. People are not counted."""
        return self._entering.standing(person, np.array(spots, np.float64, order="C")) != NOWHERE

    def step(self) -> Stretch:
        """Walk for a beat."""
        people, doorways = np.flatnonzero(self.present), self._ways.doorways
        times = self.time + STEP * np.arange(STEPS + 1)
        shut = doorways.shut(self.position[people], self.shapes.radius[people])
        self._state[:, at.RUN : at.RISE + 1] = 0.0
        poses = self._walk(people) if self._at_rest is None else self._at_rest
        there, nodes = np.isfinite(poses[1:, :, 0]), self._orders[people, at.NODE]
        run, rise = self._state[people, at.RUN : at.RISE + 1].T
        joules = self._effort.spend(people, nodes, run, rise, there.sum(axis=0) / STEPS)
        self._shown[:] = False
        self._shown[people] = there[-1]
        self._beats += 1
        self._entering.forget()
        if doorways.keep_time(self.time):
            self._heed_doors(people[self.present[people]])
        return Stretch(times, people, poses, joules, shut)

    def _walk(self, people: Ints) -> Floats:
        """The poses of a beat. Once all are at rest, they are kept until the next order."""
        self._find_ways(people)
        if self.crowd.doors:
            self._rules = self._rules._replace(doors=self._ways.doorways.due)
            note_doors(self._folk, people, self._rules.doors, A_BEAT_AWAY)
        self._state[:, at.TOP] = self.speed * self.pace * self._effort.ease
        poses = self._stepper.beat(self._rules, people, self._beats * STEPS)
        if not self._state[people, at.GX : at.GY + 1].any() and (poses == poses[0]).all():
            self._at_rest = poses
        return poses

    def _order(self, person: int, mode: int, heading: float | None) -> None:
        orders, self.arrived[person], self._at_rest = self._orders[person], False, None
        orders[at.MODE], orders[at.LEADER], orders[at.LOST] = mode, -1, 0
        self._state[person, at.FACE] = math.nan if heading is None else heading

    def _node(self, person: int, start: Venue | None) -> int:
        """That of a venue, or else where they are, were last, or will enter."""
        if start is None and self._orders[person, at.NODE] != NOWHERE:
            return int(self._orders[person, at.NODE])
        nodes = self._entering.nodes(start or self.crowd.start_of(person), self._ways.kinds[person])
        return int(nodes[len(nodes) // 2]) if len(nodes) else NOWHERE

    def _heed_doors(self, people: Ints) -> None:
        ways, orders = self._ways, self._orders
        for person in people[orders[people, at.MODE] == at.FLOWING].tolist():
            kind, node = ways.kinds[person], orders[person, at.NODE]
            if not ways.still_serves(orders[person, at.FLOW], kind, node):
                orders[person, at.FLOW] = ways.flow(self._goals[person], kind, node)

    def _lay_legs(self, person: int, spot: Floats, end: int) -> bool:
        orders, kind = self._orders[person], self._ways.kinds[person]
        if end == NOWHERE:
            return False
        walker = (self._ground.floor, kind.build, self.shapes.radius[person], orders[at.NODE])
        corners: Floats | None = np.empty((0, 2))
        if line_end(*walker, *self.position[person, :2], *spot[:2]) != end:
            corners = self._ways.corners(kind, orders[at.NODE], end, at.MAX_LEGS - 1)
        if corners is None:
            return False
        self._folk.legs[person, : len(corners) + 1] = [*corners, spot[:2]]
        orders[at.LEG], orders[at.LEGS], self._spots[person] = 0, len(corners) + 1, spot
        return True

    def _find_ways(self, people: Ints) -> None:
        """For those who were pushed off their way to a spot, and those who have fallen behind."""
        for person in people[self._orders[people, at.LOST] == 1].tolist():
            spot = self._spots[person]
            self._lay_legs(person, spot, int(self._entering.standing(person, spot[None])[0]))
            self._orders[person, at.LOST] = 0
        if self.crowd.habits.replan:
            self._jams.reconsider(self.time, people, self._goals)

    def _flows_in_use(self) -> Ints:
        return self._orders[self.present & (self._orders[:, at.MODE] == at.FLOWING), at.FLOW]
