"""A job for two with a pick, a put or both: the ends of the load that each takes, and by which
grasps. The hands stay where they took hold, so the same grasps serve at both rests and between."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mannequin.lifting.grips import WIDEST
from mannequin.load import Load
from mannequin.turns import rotation_by
from planners.clock import Clock
from planners.handling.refusals import Unhandled
from planners.handling.rests import Rest, rest_of
from planners.jobs.fences import check_beside
from planners.jobs.joining import joined, trimmed
from planners.results import Result
from planners.search.explored import DeadEnd
from planners.stages.drafts import Draft
from planners.stages.walking import Setback
from planners.tasks import Place, Task
from planners.teams.climbing import SPARE_RISE, ranked_pairs
from planners.teams.formations import ABOUT, Formation, as_seen, formation_of
from planners.teams.grasping import ways_round
from planners.teams.itinerary import Itinerary
from planners.teams.placings import STAND_OFFS, Placing, placings
from planners.teams.reach import Tilts
from planners.teams.shifts import Shift
from planners.teams.stances import Choice, choices_for, empty_end, hands_of
from planners.teams.stops import Spot, stop_at, stop_over
from planners.teams.trials import Trial, accepted
from worlds.arrays import Floats
from worlds.errors import InputError

PLACINGS, PAIRS, TRIALS = 4, 24, 2  # tried at most; pairs of grasps and searches for each placing
HOLDS_WORK = 1000  # as `Clock.spend` counts
ALIGNING = 2.0  # m of walking that it is worth to have the load rest along the way
CROSSWISE = 4.0  # and to carry it lengthwise


def job_trials(
    task: Task, load: Load, itinerary: Itinerary, rng: np.random.Generator, clock: Clock
) -> Iterator[Trial | Unhandled | DeadEnd]:
    """The ways to do the job, the likeliest first, and why others cannot be. Raises Blocked."""
    if abs(ways_round(load, True)[0][2, 2] - 1.0) > 1e-9:
        raise InputError("turn tips the load, which two cannot do as they lift it; turn it about z")
    given = (("pick", task.pick, 0), ("put", task.put, -1))
    rests = [rest_of(task, end, place) for end, place, _ in given if place]
    for rest in rests:
        spot = itinerary.spots[0 if rest.end == "pick" else -1]
        if rest.end == "pick" or not task.ends_at_put:
            check_beside(task, rest, spot.name, replace(spot.place, position=spot.at.tolist()))
    found = sorted(_arrangements(task, load, itinerary, rests), key=lambda each: each[0])
    if not found:
        why = f"there is no room to stand within {STAND_OFFS[-1]:.1f} m at each of its ends"
        room = partial(placings, itinerary.systems, itinerary.spots[0].at, load)
        bare = (rest for rest in rests if not room(ways_round(load, True)[0], rest))
        yield Unhandled(next(bare, rests[0]), why)
    for _, R_carried_load, placed in found[:PLACINGS]:
        try:
            with clock.stage("handling", "finding grasps and postures for two"):
                route = itinerary.between(*(_spot(placed, end) for end in ("pick", "put")))
                tilts = _tilts(route, load, placed)
                choices = [
                    choices_for(system, placed, n, tilts, clock)
                    for n, system in enumerate(route.systems)
                ]
                pairs = ranked_pairs(route, placed, choices, tilts)
        except (Unhandled, DeadEnd) as refusal:
            yield refusal
            continue
        made, barely = 0, []
        for pair in pairs[:PAIRS]:
            try:
                with clock.stage("handling", "finding holds for two"):
                    clock.spend(HOLDS_WORK)
                    trial = _trial(task, route, R_carried_load, placed, pair, rng, clock)
            except Unhandled as refusal:
                yield refusal
                continue
            if (spare := _spare_rise(route, trial.team.formation)) < SPARE_RISE:
                barely.append((spare, trial))
                continue
            yield trial
            if (made := made + 1) == TRIALS:
                break
        barely.sort(key=lambda each: -each[0])
        yield from (trial for _, trial in barely[: TRIALS - made])


def _spare_rise(route: Itinerary, formation: Formation) -> float:
    return max(route.spare_rise(formation, leads) for leads in (True, False))


def _arrangements(
    task: Task, load: Load, itinerary: Itinerary, rests: list[Rest]
) -> Iterator[tuple[float, Floats, tuple[Placing, ...]]]:
    """With person 0 at either end: a price, the load's turn, and a placing at each rest."""
    R = ways_round(load, True)[0]
    alike = load.pinned or (load.size is not None and all(r.heading is None for r in rests))
    points = [spot.at for spot in itinerary.spots]
    stops = [rests[0].base] * bool(task.pick) or points[:1], points[1:-1]
    chain = [*stops[0], *stops[1], rests[-1].base if task.put else points[-1]]
    turns = [(R, 0.0)]
    # A compact load may be taken by its long sides, where its ends have no room.
    if not load.pinned and np.ptp(load.vertices @ R[0]) <= WIDEST * min(
        p.stature for p in task.people
    ):
        turns.append((rotation_by((0.0, 0.0, 90.0)) @ R, CROSSWISE))
    for R_carried_load, extra in turns + [(ABOUT @ R, extra) for R, extra in turns if not alike]:
        ranked = []
        for rest in rests:
            own, other = (points[0], chain[1]) if rest.end == "pick" else (points[-1], chain[-2])
            walks = rest.end == "pick" or not task.ends_at_put
            found = placings(itinerary.systems, points[0], load, R_carried_load, rest)
            prices = [_price(each, own if walks else None, other) for each in found]
            ranked.append([(prices[k], found[k]) for k in np.argsort(prices)[:PLACINGS]])
        for chosen in itertools.product(*ranked):
            placed = tuple(placing for _, placing in chosen)
            # Two who face the other way at the put must turn round on the way.
            turn = placed[0].stations[0].heading - placed[-1].stations[0].heading
            price = extra + sum(p for p, _ in chosen) - ALIGNING * math.cos(turn)
            yield price, R_carried_load, placed


def _price(
    placing: Placing, own: Sequence[float] | Floats | None, other: Sequence[float] | Floats
) -> float:
    """For person 0's walk to their `own` place, and the carry to the `other`."""
    x, y = np.subtract(other[:2], placing.rest.base[:2])
    askew = math.sin(math.atan2(y, x) - placing.stations[0].heading) ** 2
    return (
        placing.price
        + ALIGNING * askew
        + (0.0 if own is None else math.dist(own, placing.grounds[0]))
    )


def _spot(placed: Sequence[Placing], end: str) -> Spot | None:
    for placing in placed:
        if placing.rest.end == end:
            return Spot(end, Place(placing.rest.base), placing.grounds[0])
    return None


def _tilts(route: Itinerary, load: Load, placed: Sequence[Placing]) -> Tilts:
    """Those of two who go on in the order in which they stand at their first rest."""
    leads = route.partner_leads(placed[0].stations[0].heading, placed[0].rest.end == "put")
    return as_seen(route.tilts(load), int(not leads))


def _trial(
    task: Task,
    route: Itinerary,
    R_carried_load: Floats,
    placed: Sequence[Placing],
    pair: Sequence[Choice],
    rng: np.random.Generator,
    clock: Clock,
) -> Trial:
    """Raises Unhandled."""
    load = task.load
    assert load is not None
    offs = np.max([placing.stand_offs for placing in placed], axis=0)
    grasps = [choice.grasps for choice in pair]
    formation = formation_of(
        task.people, load, R_carried_load, grasps, None, _tilts(route, load, placed), offs
    )
    if formation is None:
        why = (
            "the two cannot carry it by the grasps that take it there, standing up to "
            f"{offs.max():.2f} m from its ends"
        )
        raise Unhandled(max(placed, key=lambda placing: max(placing.stand_offs)).rest, why)
    if _spare_rise(route, formation) < 0.0:
        why = "by the grasps that take it there, the wrists cannot tilt it as far as the way climbs"
        raise Unhandled(placed[0].rest, why)
    team, shifts = route.team_of(formation, load.mass), []
    over = {placing.rest.end: stop_over(team, placing) for placing in placed}
    stops = [over.get(spot.name) or stop_at(team, spot) for spot in route.spots]
    for k, placing in enumerate(placed):
        ends = [empty_end(route.systems[n], placing, n, pair[n].postures[k]) for n in range(2)]
        hands = np.array([hands_of(*each) for each in zip(placing.stations, grasps, strict=True)])
        lifts = placing.rest.end == "pick"
        far = task.start if lifts else None if task.ends_at_put else task.goal
        shifts.append(Shift(task, route.systems, placing, hands, ends, lifts, far))
    return Trial(team, stops, load.mass, partial(_finished, task, shifts, rng, clock))


def _finished(
    task: Task, shifts: Sequence[Shift], rng: np.random.Generator, clock: Clock, carry: Draft
) -> Result | Setback:
    """The whole job round a carry. Raises Snag or Unhandled."""
    carry = trimmed(carry, False, task.put is not None)
    parts = [carry]
    for shift in shifts:
        parts.insert(0 if shift.lifts else len(parts), shift.draft(carry.motion, rng, clock))
    return accepted(task, clock, joined(parts))
