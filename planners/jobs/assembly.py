"""From the walks and the handlings of a plan to one verified motion."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mannequin.energy.lifting import handling_power
from mannequin.motion import Motion
from mannequin.skeleton import FOOT
from planners.clock import Clock, NotFound
from planners.handling.handling import Handling
from planners.jobs.joining import first_frames, joined, trimmed, with_resting_load
from planners.jobs.legs import Leg
from planners.jobs.snags import Patience, Snag
from planners.results import Result
from planners.search.cylinder import cylinder_of
from planners.stages.drafts import Draft, verified
from planners.stages.walking import setback_of
from planners.tasks import Task
from planners.trace import Trace
from worlds.lines import line_length
from worlds.wording import coordinates


@dataclass(frozen=True)
class Clip:
    """The load is lifted, or else set down."""

    handling: Handling
    lifts: bool

    @property
    def name(self) -> str:
        what = "lift" if self.lifts else "set-down"
        return f"in the {what} at {coordinates(self.handling.rest.base)}"


Step = Leg | Clip  # They alternate.


def assembled(task: Task, steps: Sequence[Step], patience: Patience, clock: Clock) -> Result:
    """No step is verified by itself. A fault in a walk sends that walk alone back to Stage I; one
    in a clip raises Snag."""
    while True:
        drafts = _drafts(task, steps, patience, clock)
        whole = joined(drafts)
        fault = verified(task, whole, clock)
        if isinstance(fault, Result):
            grips = dict.fromkeys(step.handling.grip for step in steps if isinstance(step, Clip))
            return replace(fault, trace=replace(fault.trace or Trace(), grips=tuple(grips)))
        step = steps[int(np.searchsorted(first_frames(drafts), fault.frame, side="right")) - 1]
        if isinstance(step, Clip):
            raise Snag(f"{step.name}, the verifier found {fault}")
        if fault.kind == "rest":  # No other path would cure it.
            raise Snag(f"the verifier found {fault}")
        step.attempts.reject(setback_of(fault, whole))


def _drafts(task: Task, steps: Sequence[Step], patience: Patience, clock: Clock) -> list[Draft]:
    walks = {
        n: _walk(step, patience, n > 0, n + 1 < len(steps))
        for n, step in enumerate(steps)
        if isinstance(step, Leg)
    }
    drafts = []
    for n, step in enumerate(steps):
        if isinstance(step, Leg):
            drafts.append(walks[n])
            continue
        before, after = (walks[k].motion if k in walks else None for k in (n - 1, n + 1))
        handle = step.handling.lift if step.lifts else step.handling.lower
        try:
            with clock.stage("handling", "joining a lift or a set-down to the walks"):
                drafts.append(_handled(task, step.handling, handle(before, after)))
        except NotFound as stop:
            raise Snag(f"{step.name}, {stop}") from None
    return drafts


def _walk(leg: Leg, patience: Patience, head: bool, tail: bool) -> Draft:
    draft = trimmed(leg.draft(patience), head, tail)
    return draft if leg.T_world_load is None else with_resting_load(draft, leg.T_world_load)


def _handled(task: Task, handling: Handling, motion: Motion) -> Draft:
    """A clip with its figures. Its length is that of its steps in and out."""
    borne = np.where(motion.resting, 0.0, handling.grip.mass)
    power = handling_power(task.mannequin, motion.time, motion.q[:, 0], borne)
    places = motion.capsules[:, 0, list(FOOT), :2].mean(axis=1)
    places += task.mannequin.body_poses(motion.q[0, 0])[list(FOOT), :2, 3].mean(axis=0) - places[0]
    ground, cylinder = handling.empty.position[2], cylinder_of(task)
    sizes = np.tile([ground, ground + cylinder.crouched, cylinder.radius], (len(places), 1))
    length = line_length(places)
    trace = Trace(cylinders=np.hstack([places, sizes]), power=power)
    return Draft(replace(motion, time=motion.time - motion.time[0]), length, trace)
