"""Which of several places is soonest, and whether it is too late for it (Mukai, section 3.1)."""

import math
from bisect import bisect_right
from typing import Literal

from planners.crowds.minds.hosts import Host
from planners.crowds.minds.mind import Mind, Trip
from planners.crowds.times import BEAT

REVIEW = 5.0  # s between looks at the clock
SOONER = 20.0  # s by which another place must be sooner, to change for it

Outcome = Literal["there", "too late", "no room", "invited"]


def seconds_until_in(mind: Mind, host: Host, pace: float = 1.0) -> float:
    """The walk and the queue."""
    walk = 0.0 if mind in host.line.waiting else mind.seconds_to(host) / pace
    return walk + host.wait(mind, walk) if math.isfinite(walk) else walk


def soonest(mind: Mind, choices: tuple[Host, ...]) -> Host:
    if len(choices) == 1:
        return choices[0]
    return min(choices, key=lambda host: _seconds_with_doors(mind, host))


def _seconds_with_doors(mind: Mind, host: Host) -> float:
    """The wait at doors is too rough to give a visit up for, but serves to compare places."""
    seconds = seconds_until_in(mind, host)
    if math.isinf(seconds):
        return seconds
    return max(seconds, mind.throng.door_wait(mind.number, host.venue))


def review(mind: Mind, trip: Trip) -> Outcome | None:
    """Change the place for a sooner one, and tell if even that is no use."""
    if not (mind.habits.change_plan or trip.spare) or mind in trip.host.holders:
        return None
    if trip.spare and trip.host.kind != "counter" and not trip.host.welcomes(mind):
        return "no room"
    if len(trip.choices) == 1 and math.isinf(trip.latest):
        return None
    if len(trip.choices) > 1 and (best := soonest(mind, trip.choices)) is not trip.host:
        seconds, instead = (_seconds_with_doors(mind, x) for x in (trip.host, best))
        if instead + SOONER < seconds or mind.now + instead <= trip.latest < mind.now + seconds:
            mind.diary.note(f"changed from {trip.host.name} to {best.name}, which is sooner")
            trip.host.expected.pop(mind, None)
            trip.host, mind.steered = best, False
    if math.isinf(trip.latest):
        return None
    seconds = seconds_until_in(mind, trip.host, 1.0 if trip.spare else mind.top_pace)
    if math.isinf(seconds):  # A door is shut, and nothing can change before one moves.
        seconds = _next_door_time(mind) - mind.now
    return "too late" if mind.now + seconds > trip.latest else None


def _next_door_time(mind: Mind) -> float:
    times = mind.setting.door_times
    after = bisect_right(times, mind.now - 2 * BEAT)
    return times[after] if after < len(times) else math.inf


def next_review(mind: Mind, trip: Trip) -> float:
    choosing = len(trip.choices) > 1
    if min(trip.due, trip.latest) < math.inf or (choosing and any(x.limited for x in trip.choices)):
        return mind.now + min(REVIEW, max(abs(trip.due - mind.now) / 4, 2 * BEAT))
    return _next_door_time(mind) + 2 * BEAT if choosing else math.inf
