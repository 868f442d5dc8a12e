"""The queue at a venue that is full, and the cutting in that Mukai leaves for later."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from planners.crowds.minds.mind import Mind, Trip
from planners.crowds.minds.slots import Slots
from worlds.arrays import Floats

if TYPE_CHECKING:
    from planners.crowds.minds.hosts import Host

PATIENCE = 600.0  # s in a queue that does not move, beyond one service
PITCH = 0.75  # m between people in a queue, at least
CLEARANCE = 0.5  # m more before the first, for those who leave
NOTICED = 4.0  # m of walk beyond a queue's length, from which people make for its end
JOINED = 1.5  # m from its end, where they have their place
JOINING = 30.0  # s after which they have it wherever they are
OUTRANKS = 0.25  # the difference in rank to which people give way


class Line:
    """`members` are in the order of their turns. The others of `waiting`, which holds when each
    came, are on their way to its end, or, where people do not queue, press round the venue."""

    def __init__(self, host: Host, widest: float) -> None:
        self._host, self._throng = host, host.setting.throng
        self._pitch = max(PITCH, widest)
        front = host.spots.placed(np.array([[host.spots.half[0] + CLEARANCE, 0.0]]))[0]
        heading = math.radians(host.venue.heading)
        self._slots = Slots(self._throng, front, host.spots.middle, heading, self._pitch)
        self.waiting: dict[Mind, float] = {}
        self.members: list[Mind] = []
        self.moved = -math.inf  # when someone was last let in
        self._beside: dict[Mind, tuple[Mind, float]] = {}  # a friend, and metres to their left
        self._sent: dict[Mind, tuple[int, float]] = {}  # the slot, and metres to its left
        self._length, self._changed = 0, False

    @property
    def reach(self) -> float:
        """The metres of walk from the venue at which someone comes to the queue."""
        lined = min(self._length, self._slots.most)  # The others stand round its end.
        return NOTICED + (lined + math.sqrt(self._length - lined)) * self._pitch

    def ahead_of(self, mind: Mind) -> int:
        if mind in self.members:
            return self.members.index(mind)
        return len(self.waiting) - (mind in self.waiting)

    def come(self, mind: Mind, trip: Trip) -> None:
        place = self._cut(mind, trip) if mind.habits.cut_in else None
        self.waiting[mind], self._changed = mind.now, True
        self._host.expected.pop(mind, None)
        self._host.setting.lines[self] = None
        if place is not None:
            self.members.insert(place, mind)
        elif not mind.habits.queue:
            self._throng.head_for(mind.number, self._host.venue)

    def quit(self, mind: Mind) -> None:
        if mind in self.members:
            self.members.remove(mind)
        for held in (self.waiting, self._beside, self._sent):
            held.pop(mind, None)
        self._changed = True

    def tick(self) -> None:
        host, queue = self._host, self._throng.crowd.habits.queue
        while self.waiting and not host.full:
            mind = self.members[0] if self.members else self._nearest(host.spots.middle)
            self.quit(mind)
            host.admit(mind)
            mind.wake()
            self.moved = self._throng.time
        if queue:
            self._line_up()
        if not self.waiting:
            del host.setting.lines[self]

    def _nearest(self, spot: Floats) -> Mind:
        members = set(self.members)
        return min((x for x in self.waiting if x not in members), key=lambda x: x.metres_to(spot))

    def _line_up(self) -> None:
        if self._changed:
            self._close_up()
        while len(self.members) < len(self.waiting):
            end = self._slots.slot(self._length, next(iter(self.waiting)).number)
            spot = self._slots.last if end is None else end[0]
            mind = self._nearest(spot)
            if end and mind.metres_to(spot) > JOINED and mind.now < self.waiting[mind] + JOINING:
                break
            self.members.append(mind)
            self._send(mind, self._length, 0.0)
            self._length += 1
        if len(self.members) < len(self.waiting):
            members = set(self.members)
            for mind in (x for x in self.waiting if x not in members):
                self._send(mind, self._length, 0.0)

    def _close_up(self) -> None:
        self._length, self._changed = 0, False
        for before, mind in zip([None, *self.members], self.members, strict=False):
            friend, side = self._beside.get(mind, (None, 0.0))
            shares = friend is not None and friend is before
            if not (shares and self._send(mind, self._length - 1, side)):
                self._beside.pop(mind, None)
                self._send(mind, self._length, 0.0)
                self._length += 1

    def _send(self, mind: Mind, place: int, side: float) -> bool:
        """Whoever finds no room there stands where they are."""
        if self._sent.get(mind) == (place, side):
            return True
        self._sent[mind] = (place, side)
        if (slot := self._slots.slot(place, mind.number)) is not None:
            spot, heading = slot
            left = np.array([-math.sin(heading), math.cos(heading), 0.0])
            if self._throng.walk_to(mind.number, spot + side * left, heading):
                return True
        self._throng.stand(mind.number)
        return False

    def _cut(self, mind: Mind, trip: Trip) -> int | None:
        """A place other than the last: beside a friend or, if late, before those of lower rank."""
        members, ties = self.members, self._host.setting.ties
        friends = [x for x in members[:-1] if ties.friends(mind.number, x.number)]
        if friend := next((x for x in friends if self._may_join(mind, x)), None):
            place, why = members.index(friend) + 1, f"beside {friend.person.name}"
            self._beside[mind] = (friend, math.copysign(self._pitch, mind.metres_left_of(friend)))
        elif mind.now + self._host.wait(mind, 0.0) > trip.due:
            place, why = len(members), "by rank, being late"
            while place and members[place - 1].person.rank <= mind.person.rank - OUTRANKS:
                place -= 1
        else:
            return None
        if place == len(members):
            return None
        mind.diary.note(f"cut in before {members[place].person.name}, {why}")
        members[place].diary.note(f"{mind.person.name} cut in ahead, {why}")
        return place

    def _may_join(self, mind: Mind, friend: Mind) -> bool:
        pair = np.array([[mind.number], [friend.number]])
        taken = friend in self._beside or any(x is friend for x, _ in self._beside.values())
        return not taken and bool(self._throng.in_sight(pair[0], pair[1])[0])
