"""Interpersonal behaviour: who meets whom, and who keeps away from whom (Mukai, section 2)."""

import math
from collections import defaultdict

import numpy as np

from planners.agents.patnets import Scheduler
from planners.crowds.minds.meetings import NEARLY_THERE, Meeting
from planners.crowds.minds.mind import Mind, Setting
from planners.crowds.minds.ties import NEAREST

GLANCE = 1.0  # s between looks round
AGAIN = 120.0  # s before two who have met, or failed to, try again
SECOND_THOUGHT = 3.0  # s before someone who let a friend go by looks for friends again
STAYING = ("leisure", "resting")  # what a friend who stands still may be disturbed in


class Company:
    """Each meeting has a scheduler of its own, so that its trace goes when it ends."""

    def __init__(self, setting: Setting, minds: list[Mind]) -> None:
        self._setting, self._minds, self._throng = setting, minds, setting.throng
        habits = self._throng.crowd.habits
        self._meets = (habits.approach or habits.side_by_side) and setting.ties.sociable.any()
        self._avoids = habits.avoid and setting.ties.any_dislike
        self._meetings: dict[Meeting, Scheduler] = {}
        self._in: dict[Mind, list[Meeting]] = {}
        self._met: dict[frozenset[int], float] = {}  # when they may again, the soonest first
        self._shy = np.full(len(minds), -math.inf)  # until when each looks for nobody
        self._shunned: dict[int, list[int]] = {}
        self._glanced = -math.inf

    def tick(self) -> None:
        now = self._throng.time
        for meeting in list(self._meetings):
            self._advance(meeting)
        if now >= self._glanced + GLANCE and self._setting.travelling.any():
            self._glanced = now
            if self._meets:
                self._look_for_friends()
            if self._avoids:
                self._look_out()

    def keep_pace(self) -> None:
        """A party goes at the speed of its slowest."""
        for leader, meetings in self._in.items():
            if party := [x.follower for x in meetings if x.abreast and x.leader is leader]:
                speed = min(mind.speed for mind in (leader, *party))
                for mind in (leader, *party):
                    mind.set_pace(speed / mind.speed)
                if leader.trip is not None:
                    leader.diary.write("accompanying", leader.trip.host.name, party[0].person.name)

    def _advance(self, meeting: Meeting) -> None:
        now = self._throng.time
        self._meetings[meeting].tick(now)
        if not meeting.ended:
            return
        del self._meetings[meeting]
        meeting.let_go()
        for mind in meeting.trips:
            self._in[mind].remove(meeting)
            if not self._in[mind]:
                del self._in[mind]
        self._shy[meeting.caller.number] = now + SECOND_THOUGHT
        if meeting.held and not meeting.went_all_the_way():
            self._met[frozenset(mind.number for mind in meeting.trips)] = now + AGAIN

    def _look_for_friends(self) -> None:
        throng, ties, now = self._throng, self._setting.ties, self._throng.time
        while self._met and self._met[pair := next(iter(self._met))] <= now:
            del self._met[pair]
        about = ties.sociable & throng.present
        looking = about & self._setting.travelling & (self._shy <= now)
        looking[[mind.number for mind in self._in]] = False
        if not looking.any():
            return
        for one, other in ties.friends_noticed(looking, about).tolist():
            caller, called = self._minds[one], self._minds[other]
            if caller in self._in or frozenset((one, other)) in self._met:
                continue
            if self._shy[one] > now or not (_under_way(caller) and self._is_open(called, caller)):
                continue
            theirs = self._in.setdefault(called, [])
            meeting = Meeting(caller, called, theirs[0].side if theirs else None)
            theirs.append(meeting)
            self._in[caller] = [meeting]
            self._meetings[meeting] = scheduler = Scheduler(rng=self._setting.rng)
            scheduler.spawn(meeting)
            self._advance(meeting)

    def _is_open(self, called: Mind, caller: Mind) -> bool:
        """On their way, with one companion at most; or idle, somewhere the caller is not bound."""
        if theirs := self._in.get(called):
            first, ties = theirs[0], self._setting.ties
            leads = len(theirs) == 1 and first.abreast and first.leader is called
            return leads and not ties.at_odds(caller.number, first.follower.number)
        if called.trip is None and caller.trip is not None:
            return called.diary.doing in STAYING and called.at is not caller.trip.host
        return _under_way(called)

    def _look_out(self) -> None:
        shunned: dict[int, list[int]] = defaultdict(list)
        for one, other in self._setting.ties.disliked_noticed().tolist():
            if len(shunned[one]) < NEAREST:
                shunned[one].append(other)
        for one in sorted(shunned.keys() | self._shunned.keys()):
            others = sorted(shunned.get(one, ()))
            if others != self._shunned.get(one, []):
                self._throng.shun(one, others)
        self._shunned = {one: sorted(others) for one, others in shunned.items()}


def _under_way(mind: Mind) -> bool:
    trip = mind.trip
    if trip is None or trip.resting or trip.invited or mind.diary.doing == "hurrying":
        return False
    return not mind.is_within(2 * NEARLY_THERE, trip.host)
