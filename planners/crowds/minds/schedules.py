"""A person's day: scheduled behaviour, and leisure in between (Mukai, section 2)."""

import math
from collections.abc import Generator, Sequence

from planners.crowds.minds.alarms import Alarm
from planners.crowds.minds.choices import seconds_until_in, soonest
from planners.crowds.minds.hosts import Host
from planners.crowds.minds.mind import Living, Mind, Trip
from planners.crowds.minds.trips import travel
from planners.crowds.people import Visit
from planners.crowds.result import Doing

ALLOWANCE, MARGIN = 1.15, 20.0  # people allow this many times the walk, and these seconds more
GRACE = (60.0, 900.0)  # s: the least and the most lateness that is still worth going for
WORTHWHILE = 30.0  # s at a place of leisure
LISTLESS = 0.1  # the strength under which leisure is preferred to an appointment
FORESIGHT = 8  # visits
WINDING = 1.5  # times the straight line: the guess at a way that a door shuts for now


def live(mind: Mind) -> Living:
    """From their start until their last visit is made or given up."""
    person, hosts = mind.person, mind.setting.hosts
    yield from mind.sleep(person.enters or 0.0)
    schedule = list(person.schedule)
    if not schedule and person.leisure and mind.habits.leisure:
        schedule = [Visit(person.leisure)]
    start = hosts[person.start] if isinstance(person.start, str) else None
    mind.at = start
    if not (start and start.kind == "entrance" and schedule):  # Those come out when they set out.
        where = person.start if not isinstance(person.start, str) else hosts[person.start].venue
        yield from mind.setting.doorways.enter(mind, where)
        if start and start.kind != "area" and not schedule:
            start.settle(mind)
    for number, visit in enumerate(schedule):
        yield from _visit(mind, visit, schedule[number + 1 : number + 1 + FORESIGHT])
    mind.diary.finished = True
    mind.setting.unfinished -= 1
    if not mind.present:
        mind.diary.close()
        mind.vacate()
    elif mind.diary.doing not in ("attending", "leisure"):
        mind.diary.write("waiting", mind.at.name if mind.at else "")
    if math.isfinite(mind.settles):
        yield from mind.sleep(mind.settles)


def _visit(mind: Mind, visit: Visit, later: Sequence[Visit]) -> Living:
    choices = _hosts(mind, visit.places)
    if visit.at is not None:
        if mind.habits.rest and mind.person.strength < LISTLESS and (yield from _skip(mind, visit)):
            return
        yield from _spare_time(mind, choices, visit.at)
    while True:
        trip = _trip(mind, visit, later, choices)
        if (outcome := (yield from travel(mind, trip))) != "invited":
            break
        assert trip.invited is not None
        yield from _pastime(mind, trip.invited, math.inf, WORTHWHILE)
    if outcome != "there":
        mind.diary.missed += 1
        mind.diary.note(f"gave up {trip.host.name}: {outcome}")
        _leave_queue(mind, trip.host)
        return
    begins = mind.now
    if visit.at is not None:
        mind.diary.late_s += max(0.0, mind.now - visit.at)
        begins = max(begins, visit.at)
    if trip.passing:
        mind.throng.stand(mind.number)  # unless there is a next order before the next step
    else:
        ends = begins + visit.stay if visit.until is None else visit.until
        lasts = visit.until is not None or visit.stay > 0
        yield from _stay(mind, trip.host, "attending", begins, ends if lasts else mind.now)


def _leave_queue(mind: Mind, host: Host) -> None:
    near = host.limited and host.spots.metres_outside(mind.position) < host.line.reach
    if near and mind.present and mind.holds is None:
        host.settle(mind)


def _hosts(mind: Mind, names: Sequence[str]) -> tuple[Host, ...]:
    return tuple(mind.setting.hosts[name] for name in names)


def _length(visit: Visit) -> float:
    return visit.stay if visit.until is None or visit.at is None else visit.until - visit.at


def _latest(visit: Visit, last: bool) -> float:
    """A visit is no use once half of it is gone. The way home is never given up."""
    length, until = _length(visit), math.inf if visit.until is None else visit.until
    if visit.at is None or (last and not length):
        return until
    return min(until, visit.at + (min(max(length / 2, GRACE[0]), GRACE[1]) if length else GRACE[1]))


def _trip(mind: Mind, visit: Visit, later: Sequence[Visit], choices: tuple[Host, ...]) -> Trip:
    """A visit with no time of its own takes one from the next that has."""
    host = soonest(mind, choices)
    brief = visit.until is None and not visit.stay
    passing = bool(later) and brief and all(x.kind == "area" for x in choices)
    trip = Trip(host, choices, latest=_latest(visit, not later), passing=passing)
    if visit.at is not None:
        trip.due = visit.at
    elif any(x.at is not None for x in later):
        between, here = 0.0, host
        for before, after in zip([visit, *later], later, strict=False):
            if before.until is not None:
                break
            walks = {x: mind.seconds_to(x, here) for x in _hosts(mind, after.places)}
            between += max(before.stay, here.venue.service * (here.kind == "counter"))
            here = min(walks, key=walks.__getitem__)
            between += walks[here]
            if after.at is not None and math.isfinite(between):
                trip.due = after.at - between
                if not passing and mind.now < (latest := _latest(after, after is later[-1])):
                    trip.latest = latest - between
                if after is later[0] and mind.now + mind.seconds_to(host) + 2 * MARGIN < trip.due:
                    trip.passing = False  # They will wait there, and so must be out of the way.
                break
    return trip


def _stay(mind: Mind, host: Host, doing: Doing, begins: float, ends: float) -> Living:
    if host.kind == "counter":
        mind.diary.write("served", host.name)
        host.holders[mind] = mind.now + host.venue.service
        yield from mind.sleep(host.holders[mind])
        mind.vacate()
    elif mind in host.holders:
        host.holders[mind] = ends if ends > mind.now else math.inf
    if mind.present:
        host.settle(mind)
    if mind.now < min(begins, ends):
        mind.diary.write("waiting", host.name)
        yield from mind.sleep(min(begins, ends))
    mind.diary.write(doing, host.name)
    yield from mind.sleep(ends)


def _leave_by(mind: Mind, choices: tuple[Host, ...], at: float, start: Host | None = None) -> float:
    """When to set out, from here or from `start`."""
    if start is None and any(mind in x.holders for x in choices):
        return at
    walks = {x: mind.seconds_to(x, start) for x in choices}
    if math.isinf(min(walks.values())):
        origin = start or (None if mind.present else mind.at)
        here = origin.spots.middle if origin else mind.position
        walks = {x: WINDING * x.spots.metres_outside(here) / mind.speed for x in choices}
    needs = (ALLOWANCE * walk + x.wait(mind, at - mind.now) for x, walk in walks.items())
    return at - MARGIN - min(needs)


def _spare_time(mind: Mind, choices: tuple[Host, ...], at: float) -> Living:
    """Leisure, each place once at most, and then waiting until it is time to go."""
    places = list(_hosts(mind, mind.person.leisure)) if mind.habits.leisure else []
    while fitting := [x for x in places if _fits(mind, x, _leave_by(mind, choices, at, x))]:
        host: Host | None = fitting[mind.setting.rng.integers(len(fitting))]
        while host is not None:
            places = [x for x in places if x is not host]
            host = yield from _pastime(mind, host, _leave_by(mind, choices, at, host))
    while mind.now < (leave := _leave_by(mind, choices, at)):
        if mind.diary.doing != "leisure":
            mind.diary.write("waiting", mind.at.name if mind.at else "")
        # Queues and doors may change meanwhile, so they look again half way.
        yield from mind.sleep(leave if leave - mind.now < MARGIN else (mind.now + leave) / 2)


def _fits(mind: Mind, host: Host, leave: float) -> bool:
    if host.kind != "counter" and mind.holds is not host and not host.welcomes(mind):
        return False
    return mind.now + ALLOWANCE * seconds_until_in(mind, host) + _least_stay(host) <= leave


def _least_stay(host: Host) -> float:
    return host.venue.service if host.kind == "counter" else WORTHWHILE


def _pastime(
    mind: Mind, host: Host, leave: float, stay: float = math.inf
) -> Generator[Alarm, None, Host | None]:
    """Leisure at `host` until `leave`, for `stay` at most. Gives the place that a friend has
    taken them to instead, if one has."""
    trip = Trip(host, (host,), latest=leave - _least_stay(host), spare=True)
    if (yield from travel(mind, trip)) == "there":
        ends = mind.now if host.kind == "counter" else min(leave, mind.now + stay)
        yield from _stay(mind, host, "leisure", mind.now, ends)
    else:
        _leave_queue(mind, host)
    return trip.invited


def _skip(mind: Mind, visit: Visit) -> Generator[Alarm, None, bool]:
    """Someone listless spends the time of an appointment at leisure, if there is room for them."""
    places = [x for x in _hosts(mind, mind.person.leisure) if x.kind != "counter"]
    ends = (visit.at or 0.0) + _length(visit)
    host = next((x for x in places if _fits(mind, x, ends)), None) if _length(visit) else None
    if host is None:
        return False
    mind.diary.missed += 1
    mind.diary.note(f"gave up {' or '.join(visit.places)}: too weary")
    yield from _pastime(mind, host, ends)
    return True
