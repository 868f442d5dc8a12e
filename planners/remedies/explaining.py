"""From a task to its result and, if that is a failure, the remedies that suit its cause."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from planners.clock import Clock, Progress
from planners.pipeline import answer
from planners.remedies import DEFAULT_TIMEOUT, loads, obstacles
from planners.remedies.probing import Findings, Prober, effort_for
from planners.remedies.values import Explanation, Kind, Remedy
from planners.results import Result
from planners.settings import check_run
from planners.tasks import Task
from planners.warmup import prepare, prepare_squeezing
from worlds.world import World

FIRST_EFFORT = 6.0  # times a probe's, for the task as it is
FIRST_SHARE = 0.4  # of the time, at most, likewise

# Kinds of bottleneck: those of the body that leave no way on foot; all that are not at a place.
IMPASSABLE = ("low", "step", "slope", "hole", "sealed")
ON_THE_WAY = (*IMPASSABLE, "narrow", "wedged")
# Of the time, against 1 for any other search: these make the most probes.
SHARES = {"a smaller load": 3.0, "a load that is lighter and fits": 4.0}
SOLVED = "the task is solved as it is, and needs no remedy"
NOT_SAFE = (
    "that mass can be carried, which does not make it safe; "
    "give the task [limits] to find the heaviest that keeps them"
)

Search = Callable[[Prober], Findings]


def explain(
    task: Task[Any],
    *,
    seed: int = 0,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> Explanation:
    """Plan a task and, if that fails, find the nearest changes that make it work.

    Every plan gives up after a fixed amount of work, so a seed repeats exactly unless `timeout`,
    in seconds for all of them, runs out. Then the remedies are the best so far, and a note says so.
    """
    check_run(seed, timeout)
    deadline = time.monotonic() + timeout
    deadline += prepare(progress, task.world) + prepare_squeezing(progress)
    kept_back = (1.0 - FIRST_SHARE) * timeout
    result, clock = _as_it_is(task, seed, deadline - kept_back, progress)
    if result.solved:
        return Explanation(result, notes=(SOLVED,))
    deadline = clock.deadline + kept_back  # The plan has added any time that it took to compile.
    notes, cut_short = [], clock.effort > 0 and clock.expired and result.status == "not_found"
    if clock.effort <= 0:
        result = replace(
            result, reason=result.reason.replace("the time ran out", "the search gave up")
        )
    elif cut_short:
        notes.append("the time ran out on the task as it is; with more, it may be solved")
    remedies: dict[Kind, Remedy] = {}
    searches = _searches(result)
    shares = [SHARES.get(what, 1.0) for what in searches]
    for done, (what, search) in enumerate(searches.items()):
        now, hoped = time.monotonic(), "one"
        until = now + (deadline - now) * shares[done] / sum(shares[done:])
        try:
            for found in search(Prober(seed, until, progress)):
                if isinstance(found, Remedy):
                    remedies[found.kind], hoped = found, "a nearer one"
                else:
                    notes.append(found)
        except TimeoutError:
            notes.append(f"the time ran out in the search for {what}; more may find {hoped}")
    if cut_short and time.monotonic() < deadline:
        again, _ = _as_it_is(task, seed, deadline, progress)
        if again.solved:
            return Explanation(again, notes=(SOLVED,))
    if not remedies:
        notes.append("no remedy was found")
    if not task.limits.given and any("mass" in remedy.change for remedy in remedies.values()):
        notes.append(NOT_SAFE)
    ordered = tuple(remedies[kind] for kind in get_args(Kind) if kind in remedies)
    return Explanation(result, ordered, tuple(notes))


def _as_it_is(
    task: Task[Any], seed: int, deadline: float, progress: Progress | None
) -> tuple[Result, Clock]:
    clock = Clock(deadline, progress)
    clock.effort = FIRST_EFFORT * effort_for(task)
    return answer(task, seed, clock), clock


def _searches(failed: Result) -> dict[str, Search]:
    """By what each looks for. The quickest come first, and leave their time to the others."""
    task, where = failed.task, failed.bottleneck
    indoors, bearable = isinstance(task.world, World), loads.bearable_mass(task)
    refused = failed.status == "impossible" and where is None
    strained = bool(task.limits.given) and (where is None or not where.parts)
    proven = where is not None and bool(where.proof)
    lifting = bool(task.pick or task.put) and (where is None or where.kind not in ON_THE_WAY)
    searches: dict[str, Search] = {}
    if task.load is not None and not proven:
        load_binds = where is None or where.mover == "load"
        if indoors and task.partner is None and (strained or lifting or load_binds):
            searches["a second carrier"] = partial(loads.partnered, task)
        # Only strength, a limit on strain or the balance of a lift depends on the mass.
        if task.load.mass and (refused or strained or lifting):
            searches["a lighter load"] = partial(loads.lighter, task)
    if indoors and bearable is not None:
        searches["a load that is lighter and fits"] = partial(_once_bearable, task, bearable)
    elif indoors and not (refused or strained):
        searches |= _for_room(failed)
    return searches


def _for_room(failed: Result) -> dict[str, Search]:
    task, where = failed.task, failed.bottleneck
    searches: dict[str, Search] = {}
    blocked = failed.status.startswith("invalid")
    if where is not None and (where.parts or not blocked):
        searches["an obstacle to move"] = partial(obstacles.moved, task, where, blocked)
    # A partner stands at the load's far end, so a shorter load moves them too.
    stays = blocked and task.partner is None
    no_way = where is not None and where.mover != "load" and (stays or where.kind in IMPASSABLE)
    if task.load is not None and not no_way:
        searches["a smaller load"] = partial(loads.smaller, task)
    return searches


def _once_bearable(task: Task, mass: float, prober: Prober) -> Findings:
    """A load that is too heavy may be too large as well, and then it takes two changes."""
    clock = Clock(prober.deadline)
    clock.effort = effort_for(task)
    result = answer(loads.with_mass(task, mass), prober.seed, clock)
    Clock(prober.deadline).check()
    if result.solved or result.bottleneck is None or not result.bottleneck.parts:
        return
    for search in _for_room(result).values():
        for found in search(prober):
            if isinstance(found, Remedy):
                text = f"lighten the load to {mass:.1f} kg, and {found.text}"
                yield replace(found, text=text, change={"mass": round(mass, 6), **found.change})
