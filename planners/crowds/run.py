"""From a crowd to its result: beat after beat, with those who watch, and then the bodies."""

from collections.abc import Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path

import numpy as np

from planners.clock import Clock, Progress
from planners.compiling import rehearse
from planners.crowds.bodies.tracks import Bodies
from planners.crowds.checks.watcher import CrowdCheck
from planners.crowds.crowd import Crowd
from planners.crowds.files.trajectories import streaming
from planners.crowds.minds import Minds
from planners.crowds.recording import Recorder
from planners.crowds.result import CrowdResult, Day, Walk
from planners.crowds.stretches import Watcher
from planners.crowds.throng import Throng
from planners.crowds.throng.warmup import rehearse_kernels
from planners.crowds.times import BEAT, time_of_day
from planners.settings import check_seed

REPORT_EVERY = 20  # beats
NAMED = 3  # doors, in a reason


def simulate_crowd(
    crowd: Crowd,
    *,
    seed: int = 0,
    progress: Progress | None = None,
    threads: int | None = None,
    trajectories: str | PathLike[str] | None = None,
    watchers: Sequence[Watcher] = (),
) -> CrowdResult:
    """Run until everyone has finished, or the time limit. Bad input raises InputError."""
    check_seed(seed)
    rehearse([rehearse_kernels], progress)
    clock = Clock(progress=progress)
    walking, thinking = np.random.default_rng(seed).spawn(2)
    with ExitStack() as stack:
        with clock.stage("prepare", "charting the ground"):
            throng = stack.enter_context(Throng(crowd, walking, threads, clock))
            minds = Minds(crowd, throng, thinking)
            check, recorder = CrowdCheck(crowd, throng.shapes), Recorder(crowd)
            bodies = Bodies(crowd, throng.shapes)
        watching: list[Watcher] = [recorder, bodies, *watchers]
        if trajectories is not None:
            watching.append(stack.enter_context(streaming(crowd, trajectories)))
        _live(throng, minds, check, watching, clock)
    with clock.stage("bodies", "making whole-body motion"):
        walks = bodies.walks(seed, progress)
    days = minds.days()
    failure = _failure(crowd, days, check.faults, walks)
    return CrowdResult(
        crowd,
        "not_found" if failure else "solved",
        failure or "everyone finished, and every step passed the verifier",
        seed,
        throng.time - crowd.begins,
        days,
        throng.shapes,
        recorder.playback(),
        recorder.usage(),
        check.faults,
        walks,
        dict(clock.timings),
        None if trajectories is None else Path(trajectories).resolve(),
    )


def _live(
    throng: Throng, minds: Minds, check: Watcher, watchers: Sequence[Watcher], clock: Clock
) -> None:
    quiet = Clock()
    quiet.timings = clock.timings
    for beat in range(int(np.ceil(throng.crowd.time_limit / BEAT))):
        if beat % REPORT_EVERY == 0:
            clock.say(f"{time_of_day(throng.time)}: {throng.present.sum():,} on the floor")
        with quiet.stage("minds", ""):
            minds.think()
        if minds.done:
            return
        with quiet.stage("walk", ""):
            stretch = throng.step()
        with quiet.stage("verify", ""):
            check(stretch)
        with quiet.stage("record", ""):
            for watcher in watchers:
                watcher(stretch)
    minds.think()


def _failure(
    crowd: Crowd, days: Sequence[Day], faults: Sequence[str], walks: Sequence[Walk]
) -> str:
    if faults:
        return f"the verifier found that {faults[0]}"
    if unfinished := [day.name for day in days if not day.finished]:
        others = f" and {len(unfinished) - 1:,} more" * (len(unfinished) > 1)
        ends = crowd.begins + crowd.time_limit
        shut = [repr(door.name) for door in crowd.doors if door.opens(ends) > ends]
        doors = f"; shut then: {', '.join(shut[:NAMED])}{', …' * (len(shut) > NAMED)}" * bool(shut)
        return (
            f"{unfinished[0]}{others} had not finished at {time_of_day(ends)}, when the time_limit "
            f"ran out{doors}"
        )
    for walk in walks:
        if walk.motion is None:
            return f"{crowd.people[walk.person].name} has no whole-body motion: {walk.reason}"
    return ""
