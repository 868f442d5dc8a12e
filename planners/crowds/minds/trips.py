"""Getting there: walking, hurrying, resting and queueing."""

import math
from collections.abc import Generator

from planners.crowds.minds.alarms import Alarm
from planners.crowds.minds.choices import REVIEW, Outcome, next_review, review
from planners.crowds.minds.hosts import Host
from planners.crowds.minds.lines import PATIENCE
from planners.crowds.minds.mind import SETTLING, Living, Mind, Trip
from planners.crowds.times import BEAT

IN_HAND = 1.1  # times the pace that would just do
TIRED, RESTED = 0.2, 0.8  # of the stamina
LONGEST_REST = 600.0  # s
BENCH_NEAR = 15.0  # m of walk
AT_HAND = 2.0  # m of walk from a seat that cannot be reached, where standing will do
STALLED = 0.5  # m in a review

Going = Generator[Alarm, None, Outcome]


def travel(mind: Mind, trip: Trip) -> Going:
    """Until they are in the place, or have a seat there, or will not go."""
    outcome = review(mind, trip)
    if outcome is None and mind not in trip.host.holders:
        mind.diary.set_out()
        if not mind.present and mind.at is not None:
            yield from mind.setting.doorways.enter(mind, mind.at.venue)
        mind.vacate()
        mind.at, mind.steered, mind.settles = None, False, math.inf
        outcome = yield from _walk(mind, trip)
        mind.trip = None
        mind.set_pace(1.0)
        if outcome != "there":
            mind.vacate()
            mind.throng.stand(mind.number)
    trip.host.expected.pop(mind, None)
    if outcome in (None, "there"):
        mind.at = trip.host
    if not trip.resting:
        mind.diary.arrive()
    return outcome or "there"


def _walk(mind: Mind, trip: Trip) -> Going:
    rests = mind.habits.rest and mind.throng.crowd.routing.when_tired != "ignore"
    tired = TIRED if rests and not trip.resting else -math.inf
    looked, was = mind.now, mind.position.copy()
    while True:
        mind.trip, host = trip, trip.host
        queues = host.limited and not trip.passing and mind not in host.holders
        if mind.engaged:
            yield Alarm()
            continue
        if not mind.present or (mind.steered and mind.arrived and not queues):
            break
        if trip.invited is not None:
            return "invited"
        if mind.throng.stamina[mind.number] < tired:
            mind.trip = None
            yield from _rest(mind, trip)
            tired = min(TIRED, mind.throng.stamina[mind.number] / 2)
            continue
        if mind.steered and (outcome := review(mind, trip)):
            return outcome
        if trip.host is not host:
            continue
        wake = next_review(mind, trip)
        if queues:
            walk = mind.seconds_to(host)
            host.expected[mind] = mind.now + walk
            ahead = walk - host.line.reach / mind.speed
            if ahead <= 0 and _is_shut_out(mind, host):
                ahead = 2 * BEAT
            if ahead <= 0:
                mind.trip = None
                if outcome := (yield from _queue(mind, trip)):
                    return outcome
                if host.seated and mind in host.holders and (yield from _sit_down(mind, host)):
                    return "there"
                continue
            wake = min(wake, mind.now + min(ahead / 2, REVIEW))
        elif host.may_overflow and not trip.passing:
            if mind.now >= looked + REVIEW:
                if mind.metres_to(was) < STALLED and host.touches_pack(mind):
                    mind.diary.note(f"stayed at the edge of {host.name}, which was packed")
                    break
                looked, was = mind.now, mind.position.copy()
            far = host.spots.metres_outside(mind.position) / mind.speed
            wake = min(wake, mind.now + max(REVIEW, far))
        _steer(mind, trip, queues)
        yield Alarm(wake, arrival=True, stamina=tired)
    if not trip.passing and mind not in trip.host.holders:
        trip.host.admit(mind)
    return "there"


def _steer(mind: Mind, trip: Trip, queues: bool) -> None:
    host, pace = trip.host, 1.0
    if math.isfinite(trip.due) and math.isfinite(walk := mind.seconds_to(host)):
        needed = walk / max(trip.due - mind.now - BEAT, BEAT)
        if needed * (IN_HAND if mind.diary.doing == "hurrying" else 1.0) > 1.0:
            pace = min(needed * IN_HAND, mind.top_pace)
    mind.set_pace(pace)
    if pace > 1.0 or not mind.steered or mind.diary.doing != "accompanying":
        mind.diary.write("hurrying" if pace > 1.0 else "walking", host.name)
    if not mind.steered:
        vanish = host.kind == "entrance" and not queues
        mind.throng.head_for(mind.number, host.venue, vanish, through=trip.passing)
        mind.steered = True


def _queue(mind: Mind, trip: Trip) -> Generator[Alarm, None, Outcome | None]:
    """None once they are let in, or have chosen another place."""
    host, came, mind.steered = trip.host, mind.now, False
    if not (host.full or host.line.waiting):
        host.admit(mind)
        return None
    mind.diary.write("queueing", host.name)
    mind.set_pace(1.0)
    host.line.come(mind, trip)
    while mind not in host.holders:
        outcome = review(mind, trip)
        if mind.now > max(came, host.line.moved) + host.venue.service + PATIENCE:
            outcome = "no room"
        if outcome or trip.host is not host:
            host.line.quit(mind)
            return outcome
        yield Alarm(mind.now + REVIEW)
    return None


def _is_shut_out(mind: Mind, host: Host) -> bool:
    return mind.throng.door_wait(mind.number, host.venue) > 0.0


def _sit_down(mind: Mind, host: Host) -> Generator[Alarm, None, bool]:
    """Whether they got to their seat, or as near as others let them. If not, they give it up."""
    if mind.diary.doing not in ("queueing", "hurrying"):
        mind.diary.write("walking", host.name)
    if not mind.take_spot(host.seat_of(mind), host.facing()):
        mind.throng.head_for(mind.number, host.venue)
        mind.settles = mind.now + SETTLING + host.line.reach / mind.speed
    while not mind.arrived and mind.now < mind.settles:
        yield Alarm(mind.settles, arrival=True)
    mind.settles = math.inf
    if mind.arrived:
        return True
    if _is_shut_out(mind, host) or not mind.is_within(AT_HAND / mind.speed, host):
        mind.vacate()
        return False
    mind.throng.stand(mind.number, host.facing())
    return True


def _rest(mind: Mind, trip: Trip) -> Living:
    mind.diary.note("tired")
    bench = _nearest_bench(mind, trip)
    if bench is not None:
        trip.benches.append(bench)
        outcome = yield from travel(mind, Trip(bench, (bench,), spare=True, resting=True))
        bench = bench if outcome == "there" else None
    if bench is None:
        mind.throng.stand(mind.number)
    mind.diary.write("resting", bench.name if bench else "")
    until = mind.now + LONGEST_REST
    while mind.throng.stamina[mind.number] < RESTED and mind.now < until:
        yield Alarm(mind.now + REVIEW)
    mind.vacate()
    mind.at, mind.steered = None, False


def _nearest_bench(mind: Mind, trip: Trip) -> Host | None:
    """Never one that they have rested on before, or they might go back to it for ever."""
    benches = [x for x in mind.setting.hosts.values() if x.kind == "bench" and x.welcomes(mind)]
    near = [x for x in benches if x.spots.metres_outside(mind.position) < BENCH_NEAR]
    bench = min((x for x in near if x not in trip.benches), key=mind.seconds_to, default=None)
    return bench if bench and mind.seconds_to(bench) * mind.speed < BENCH_NEAR else None
