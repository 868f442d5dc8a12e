"""Two friends meet: one calls and approaches, the other waits, and they go on side by side
(Mukai, sections 1 and 3.1). Rank decides who waits, who leads and who changes their mind."""

import math

import numpy as np

from planners.agents.patnets import END, PatNet, monitor, state
from planners.crowds.minds.lines import OUTRANKS
from planners.crowds.minds.mind import Mind, Trip
from planners.crowds.minds.schedules import ALLOWANCE, WORTHWHILE
from planners.crowds.minds.trips import TIRED
from planners.crowds.result import Doing
from planners.crowds.times import BEAT

MET = 1.0  # m between the bodies
ABREAST = 0.2  # m between their shoulders
LONGEST_APPROACH = 30.0  # s
GREETING, CHAT = 3.0, 8.0  # s
NEARLY_THERE = 2.0  # s from a place, where companions let go
DETOUR = 1.0  # s that a companion is taken back from their own place before they part
LOST = 6.0  # m between companions
BRISK = 1.25  # times their own speed, at least, to catch up with a friend


def slack(mind: Mind, pace: float = 1.0) -> float:
    """The seconds that someone on their way has in hand."""
    trip = mind.trip
    if trip is None or math.isinf(due := min(trip.due, trip.latest)):
        return math.inf
    return due - mind.now - mind.seconds_to(trip.host) / pace


def gap(one: Mind, other: Mind) -> float:
    radius = one.throng.shapes.radius
    return one.metres_to(other.position) - float(radius[one.number] + radius[other.number])


class Meeting(PatNet):
    """`caller` has noticed `called`, who may be at leisure, or already leads someone on `side`."""

    def __init__(self, caller: Mind, called: Mind, side: float | None) -> None:
        self.caller, self.called, self.side = caller, called, side
        self.throng, self.habits = caller.throng, caller.habits
        self.trips = {mind: mind.trip for mind in (caller, called)}
        junior = side is None and caller.person.rank > called.person.rank
        self.leader, self.follower = (caller, called) if junior else (called, caller)
        self.held: list[Mind] = []
        self.abreast = False
        self._nearest = math.inf  # s: the least that the follower has had to go
        self._gained = self.began = caller.now

    @state
    def notice(self) -> None:
        pass

    @state
    def approach(self) -> None:
        """The dynamic path: its next point is put where the friend is about to be."""
        caller, called = self.caller, self.called
        if caller not in self.held:
            self._hold(caller, "approaching")
            if self._will_wait():
                self._hold(called, "waiting")
                self.throng.stand(called.number, _bearing(called, caller))
        velocity = np.append(self.throng.velocity[called.number], 0.0)
        moving = called.trip is not None and called not in self.held
        caller.set_pace(max(caller.top_pace, BRISK) if moving else 1.0)
        ahead = called.position + velocity * min(gap(caller, called) / caller.speed / 2, 2.0)
        if not any(self.throng.walk_to(caller.number, x) for x in (ahead, called.position)):
            self.exit()

    @state
    def greet(self) -> None:
        self._persuade()

    @state
    def chat(self) -> None:
        for mind, other in ((self.caller, self.called), (self.called, self.caller)):
            if mind.trip is not None:
                self._hold(mind, "accompanying", f"stopped to talk with {other.person.name}")
                self.throng.stand(mind.number, _bearing(mind, other))

    @state
    def walk(self) -> None:
        leader, follower = self.leader, self.follower
        assert leader.trip is not None
        if leader in self.held:
            self.held.remove(leader)
            leader.resume()
        self._hold(follower, "accompanying")
        left = follower.metres_left_of(leader)
        apart = self.throng.shapes.radius[[leader.number, follower.number]].sum() + ABREAST
        self.side = math.copysign(apart, left if self.side is None else -self.side)
        self.goal, self.abreast = leader.trip.host, True
        self.throng.head_for(follower.number, self.goal.venue)
        self.throng.accompany(follower.number, leader.number, self.side)

    notice.to(greet, when=lambda net: gap(net.caller, net.called) <= MET, label="already near")
    notice.to(approach, when=lambda net: net._has_time_to_approach(), label="has time")
    notice.to(END)
    approach.to(greet, when=lambda net: gap(net.caller, net.called) <= MET, label="met")
    approach.to(END, when=lambda net: net._gives_up(), label="out of time")
    approach.to(approach, after=BEAT)
    greet.to(walk, when=lambda net: net._same_way(), label="same way")
    greet.to(chat, when=lambda net: net._has_time_to_chat(), label="has time")
    greet.to(END)
    chat.to(END, after=CHAT)
    walk.to(END, when=lambda net: net._must_part(), label="ways part")

    @monitor(when=lambda net: any(x.trip is not t or not x.present for x, t in net.trips.items()))
    def called_away(self) -> None:
        self.exit()

    def went_all_the_way(self) -> bool:
        if not self.abreast:
            return False
        leader = self.leader
        return leader.trip is not self.trips[leader] or leader.is_within(NEARLY_THERE, self.goal)

    def let_go(self) -> None:
        for mind in self.held + [self.leader] * (self.abreast and self.leader.trip is not None):
            mind.resume()

    def _hold(self, mind: Mind, doing: Doing, note: str = "") -> None:
        assert mind.trip is not None
        other = self.called if mind is self.caller else self.caller
        mind.diary.write(doing, mind.trip.host.name, other.person.name, note)
        mind.engaged = True
        if mind not in self.held:
            self.held.append(mind)

    def _will_wait(self) -> bool:
        """Nobody waits for someone much their junior, nor keeps a companion waiting."""
        caller, called = self.caller, self.called
        if not self.habits.wait or called.trip is None or self.side is not None:
            return False
        senior = called.person.rank - caller.person.rank >= OUTRANKS
        return not senior and slack(called) > gap(caller, called) / caller.speed + GREETING

    def _has_time_to_approach(self) -> bool:
        needed = gap(self.caller, self.called) / self.caller.speed + GREETING
        return self.habits.approach and slack(self.caller) > needed

    def _gives_up(self) -> bool:
        return self.time - self.began > LONGEST_APPROACH or any(slack(x) < 0 for x in self.held)

    def _has_time_to_chat(self) -> bool:
        willing = self.habits.approach and self.side is None and self.caller in self.held
        stops = self.habits.wait or self.called.trip is None
        return willing and stops and all(slack(x) > CHAT for x in self.trips)

    def _persuade(self) -> None:
        """The follower takes the leader's place if it is as good as their own. They go along to
        the leader's leisure if they have the time, and are at leisure too or much the junior."""
        leader, follower = self.leader, self.follower
        own, theirs = follower.trip, leader.trip
        if not (self.habits.side_by_side and own and theirs) or own.host is theirs.host:
            return
        host, walk = theirs.host, follower.seconds_to(theirs.host)
        junior = leader.person.rank - follower.person.rank >= OUTRANKS
        if host in own.choices and follower.now + walk <= min(own.due, own.latest):
            own.host.expected.pop(follower, None)
            own.host = host
        elif theirs.spare and (own.spare or (junior and self.habits.change_plan)):
            needed = ALLOWANCE * (walk + follower.seconds_to(own.host, host)) + WORTHWHILE
            room = host.kind == "counter" or len(host.holders) + 2 <= host.capacity
            if not (room and follower.now + needed < min(own.due, own.latest)):
                return
            own.invited = host
        else:
            return
        follower.diary.note(f"went along to {host.name} with {leader.person.name}")
        self._hold(follower, "accompanying")

    def _same_way(self) -> bool:
        own, theirs = self.follower.trip, self.leader.trip
        if not (self.habits.side_by_side and own and theirs) or self._pressed(own, theirs):
            return False
        if (own.invited or own.host) is theirs.host:
            return True
        # By the law of cosines, the two ways set off within 60° of each other.
        mine, along = self.follower.seconds_to(own.host), self.follower.seconds_to(theirs.host)
        between = self.follower.seconds_to(own.host, theirs.host)
        return between**2 < mine**2 + along**2 - mine * along

    def _pressed(self, own: Trip, theirs: Trip) -> bool:
        """Whether either is nearly there, or would be late at the common pace."""
        speed = min(self.leader.speed, self.follower.speed)
        for mind, host in ((self.follower, own.invited or own.host), (self.leader, theirs.host)):
            if mind.is_within(NEARLY_THERE, host) or slack(mind, speed / mind.speed) < 0:
                return True
        return False

    def _must_part(self) -> bool:
        own, theirs = self.follower.trip, self.leader.trip
        if not (own and theirs) or theirs.host is not self.goal or self._pressed(own, theirs):
            return True
        astray = (own.invited or own.host) is not self.goal and self._gains_nothing(own)
        tired = self.habits.rest and self.throng.stamina[self.follower.number] < TIRED
        return astray or tired or gap(self.leader, self.follower) > LOST

    def _gains_nothing(self, own: Trip) -> bool:
        left = self.follower.seconds_to(own.host)
        if left < self._nearest - BEAT / 2:
            self._nearest, self._gained = left, self.time
        return self.time - self._gained > DETOUR


def _bearing(mind: Mind, other: Mind) -> float:
    x, y, _ = other.position - mind.position
    return math.atan2(y, x)
