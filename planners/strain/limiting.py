"""Refusing what is beyond people, and keeping a plan within its task's limits."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from mannequin.grasps import as_point
from mannequin.skeleton import BODY_NAMES
from mannequin.strain.strength import heaviest_load
from planners.limits import StrainLimits
from planners.results import Blocked, Bottleneck, Impossible, Result
from planners.tasks import Task
from worlds.wording import coordinates

if TYPE_CHECKING:
    from planners.strain.value import Moment, Strain

GENTLE_SPEED, GENTLE_ACCELERATION = 0.5, 0.25  # m/s and m/s²: the last way to lower a peak


class Overload(NamedTuple):
    """A load's `mass` and the `most` that its carriers could hold, in kg; and that in words."""

    mass: float
    most: float
    reason: str


def overload(task: Task) -> Overload | None:
    """Why nobody of the size and sex of the task's people could hold its load, if that is so."""
    most = sum(heaviest_load(person) for person in task.people)
    if task.load is None or task.load.mass <= most:
        return None
    who = " and ".join(
        f"{({'female': 'a woman', 'male': 'a man'}).get(person.sex or '', 'a person')} of "
        f"{person.mass:.0f} kg"
        for person in task.people
    )
    reason = (
        f"the load of {task.load.mass:g} kg is beyond human strength: the limit for {who} is "
        f"{most:.1f} kg, which only the strongest 5% of such workers could hold before the body; "
        f"lighten it, or use {'a hoist' if task.partner else 'a second carrier or a hoist'}"
    )
    return Overload(task.load.mass, most, reason)


def refuse_overload(task: Task) -> None:
    """Raise Impossible for a load beyond human strength, or one that no lift could keep within
    the task's lifting index."""
    if (too_much := overload(task)) is not None:
        raise Impossible(too_much.reason)
    job = task.limits
    if task.load is None or job.lifting_index is None or not (task.pick or task.put):
        return
    from mannequin.strain.niosh import KNUCKLE_HEIGHT, lifting_limit

    ideal = lifting_limit(0, KNUCKLE_HEIGHT, 0, 0, job.lifts_per_minute, job.hours, job.coupling)
    share = task.load.mass / len(task.people)
    if ideal.index(share) > job.lifting_index:
        raise Impossible(
            f"no lift keeps within the lifting index of {job.lifting_index:g}: someone bears "
            f"{share:g} kg, and NIOSH recommends {ideal.recommended:.1f} kg in the best of "
            f"postures, so the limit is {job.lifting_index * ideal.recommended:.1f} kg"
        )


def breaches(strain: Strain, limits: StrainLimits) -> tuple[Moment, ...]:
    """The peaks that pass a limit, each with that limit; the farthest past it first."""
    over = [
        strain.peaks[name]._replace(limit=limit)
        for name, limit in limits.given.items()
        if name in strain.peaks and strain.peaks[name].value > limit
    ]
    return tuple(sorted(over, key=_excess, reverse=True))


def held_to_limits(result: Result, solve: Callable[[Task], Result] | None = None) -> Result:
    """The result, if its motion keeps within its task's limits. Otherwise `solve` plans the task
    again, ever more gently; failing that, the result is a failure that gives the best figure."""
    task = result.task
    if not (result.solved and task.limits.given):
        return result
    from planners.strain.analysis import strain_of

    failures = []
    for tried in gentler(result, solve):
        if not (over := breaches(strain_of(tried), task.limits)):
            return tried
        failures.append((over[0], tried))
    return _failure(*min(failures, key=lambda failure: _excess(failure[0])))


def _excess(peak: Moment) -> float:
    return peak.value / (peak.limit or 1.0)


def gentler(result: Result, solve: Callable[[Task], Result] | None) -> Iterator[Result]:
    """The result; then a plan for the least strain; then a slow one."""
    yield result
    task = result.task
    if solve is None:
        return
    slow = replace(
        task.settings,
        speed=min(task.speed, GENTLE_SPEED),
        acceleration=min(task.settings.acceleration, GENTLE_ACCELERATION),
    )
    for settings in (task.settings, slow)[task.cost == "strain" :]:
        try:
            other = solve(replace(task, cost="strain", settings=settings))
        except (Blocked, Impossible, TimeoutError):
            return
        if not other.solved:
            return
        yield replace(other, task=replace(other.task, cost=task.cost, settings=task.settings))


def _failure(peak: Moment, result: Result) -> Result:
    motion, task = result.motion, result.task
    assert motion is not None and peak.limit is not None
    at = as_point(motion.capsules[peak.frame, peak.person, BODY_NAMES.index(peak.part), :3])
    whose = f" of carrier {peak.person + 1}" if task.partner else ""
    joint = f", in the {peak.joint}" if peak.measure == "effort" else ""
    reason = (
        f"no motion was found within the limits: in the gentlest, the {peak.label}{whose} is "
        f"{peak.figure(peak.value)}, over the limit of {peak.figure(peak.limit)}{joint}, at "
        f"{peak.time:.1f} s and {coordinates(at)}"
    )
    load = None if motion.T_world_load is None else motion.T_world_load[peak.frame]
    where = Bottleneck(at, peak.part, (), q=motion.q[peak.frame], T_world_load=load)
    return Result(
        task, "not_found", reason, result.seed, attempts=result.attempts, bottleneck=where
    )
