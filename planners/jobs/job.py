"""A whole job, from a task to a result.

Options are tried in rounds, each with more patience than the last. Patience is counted in samples
and tries, so no hopeless option takes all the time, and a seed repeats exactly.
"""

import contextlib
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mannequin.motion import frame_rate_for
from planners.attempts import paths_of
from planners.clock import Clock
from planners.handling.rests import rest_of
from planners.jobs.assembly import Step, assembled
from planners.jobs.fences import check_beside
from planners.jobs.hauls import Errand, Hauls, Log
from planners.jobs.legs import Legs
from planners.jobs.regrips import plans
from planners.jobs.snags import WHOLE, Patience, Snag
from planners.jobs.waypoints import waypoints_of
from planners.jobs.ways import Ways
from planners.results import Result
from planners.search.roadmap import Roadmap, key_of
from planners.search.system import system_of
from planners.tasks import Place, Task
from planners.threads import on_one_thread
from worlds.errors import InputError

FIRST_SAMPLES, MORE_SAMPLES = 5000, 4  # in the first round; times, in each later one
MAX_REGRIPS = 2
BULKY = 0.5  # m along a load's least side
LEVELS = 8  # of patience


class Round(NamedTuple):
    patience: Patience
    regrips: int  # at most


def patience_at(level: int) -> Patience:
    return Patience(FIRST_SAMPLES * MORE_SAMPLES**level, 6 << level, 3 << level, 3 * (level + 1))


# A regrip is slow work, so one grip has a round's start.
ROUNDS = (
    Round(patience_at(0), 0),
    *(Round(patience_at(level), n) for level in range(1, LEVELS) for n in range(MAX_REGRIPS + 1)),
)


@on_one_thread
def do_job(
    task: Task,
    seed: int,
    clock: Clock,
    roadmap: Roadmap | None = None,
    like: Result | None = None,
    rounds: Iterable[Round] = ROUNDS,
) -> Result:
    """One person's job. Raises Blocked or Impossible.

    `roadmap` serves the carries with the load's own grip, or a walk with no load. The paths and
    the grips of `like`, someone else's result, are tried before any search.
    """
    with clock.stage("prepare", "finding the walkable surface"):
        if roadmap is not None and roadmap.key != key_of(system_of(task)):
            raise InputError(
                "the roadmap was learned for another world, person or load; learn it again"
            )
        ways = Ways(task, clock)
        placed = _placed(task, ways)
        pick, put = (
            None if place is None else rest_of(placed, end, place)
            for end, place in (("pick", task.pick), ("put", task.put))
        )
        if pick is not None:
            check_beside(task, pick, "start", placed.start)
        if put is not None and not task.ends_at_put:
            check_beside(task, put, "goal", placed.goal)
        errand = Errand(placed.start, pick, waypoints_of(ways, placed.start, task.via), put)
    if task.load is not None and np.ptp(task.load.vertices, axis=0).min() > BULKY:
        clock.stuck()  # A proof that it cannot pass is quicker than the search for a lift.
    legs = Legs(placed, ways, roadmap, paths_of(like), np.random.default_rng(seed), clock)
    grips = like.trace.grips if like and like.trace else ()
    hauls = Hauls(placed, ways, legs, clock, grips)
    outcome = _cut_off(placed, ways, errand) or _search(task, hauls, errand, rounds, clock)
    if isinstance(outcome, Snag):
        if outcome.blocked is not None:
            raise outcome.blocked
        outcome = Result(
            task,
            "not_found",
            outcome.reason,
            seed,
            trace=outcome.trace,
            bottleneck=outcome.bottleneck,
        )
    return replace(outcome, seed=seed, attempts=legs.attempts)


def _placed(task: Task, ways: Ways) -> Task:
    """With the heights of the start and the goal, and one frame rate for all steps."""
    first, last = ways.ends(task)
    goal = task.goal if task.ends_at_put else Place(last.tolist(), task.goal.heading)
    settings = replace(
        task.settings, frame_rate=frame_rate_for(task.speed, task.settings.frame_rate)
    )
    return replace(
        task, start=Place(first.tolist(), task.start.heading), goal=goal, settings=settings
    )


def _cut_off(task: Task, ways: Ways, errand: Errand) -> Snag | None:
    """Why the person could not pass the waypoints and get to the goal even with empty hands."""
    stops = {"the start": task.start} | {stop.name: stop.place for stop in errand.via}
    stops |= {} if task.ends_at_put else {"the goal": task.goal}
    try:
        ways.check(list(stops.values()), list(stops))
    except Snag as snag:
        return snag
    return None


def _search(
    task: Task, hauls: Hauls, errand: Errand, rounds: Iterable[Round], clock: Clock
) -> Result | Snag:
    """The first plan that passes the verifier, or the snag of the one that got farthest."""
    refused: set[tuple[Step, ...]] = set()
    snags: list[Snag] = []
    with contextlib.suppress(TimeoutError):
        for patience, regrips in rounds:
            log, first = Log(snags), len(snags)
            for steps in plans(hauls, errand, regrips, patience, log):
                try:
                    if steps not in refused:
                        return assembled(task, steps, patience, clock)
                except Snag as snag:
                    refused |= set() if snag.hopeful else {steps}
                    snags.append(replace(snag, phase=WHOLE))
            if regrips == MAX_REGRIPS:
                clock.stuck()
                if not any(snag.hopeful for snag in snags[first:]):
                    break
    late = Snag("the time ran out before a grip and a stance were found")
    return max(reversed(snags), key=lambda snag: (snag.phase, not snag.blocked), default=late)
