"""Stage III: removing the residual collisions of the upper body (section IV-C).

Each block of colliding frames gets one change, found by random search and then made as small as
it can be. The change is warped in and out, and the arms close on the load again in every frame.
The spine goes first, as it carries the arms; an arm swivels before the load is moved.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mannequin._kernels.holding import LEFT_ARM, LEGS, LOAD, RIGHT_ARM, SPINE
from mannequin._kernels.warp import SHIFT
from planners._kernels.residual import Frames, Window, first_cure, pose_frames, scan, warp
from planners.clock import Clock
from planners.extensions.calling import load
from planners.extensions.registry import name_of
from planners.results import Repair
from planners.search.system import System
from planners.stages import deformations
from planners.stages.animation import Animation
from worlds.arrays import Floats, Ints

ARMS = LEFT_ARM | RIGHT_ARM
CHAIN = ARMS | LOAD
NAMES = {
    LEGS: "legs",
    SPINE: "head or trunk",
    LOAD: "load",
    LEFT_ARM: "left arm",
    RIGHT_ARM: "right arm",
}
JOINED = (1.0, 0.0)  # s between colliding frames that still make one block: first, and failing that
RAMPS = {"spine": 0.8, "swivel": 0.45, "loop": 0.6, "arms": 0.5}  # s to warp in, and out
LEADS = (0.1, 0.5)  # s for which a change holds before and after its block
SCALES = np.linspace(0.1, 0.95, 18)[:, None]  # of a cure, tried in search of a smaller one
SAFETY = 1.15  # on the least change that works, so that it does not only just work
SLICE = 50  # changes between two looks at the clock


class Unrepaired(Exception):
    """No change cures `frame`."""

    def __init__(self, frame: int, faults: int) -> None:
        part = next(name for fault, name in NAMES.items() if faults & fault)
        super().__init__(f"no repair freed the {part}")
        self.frame, self.faults = frame, faults


@dataclass(frozen=True, eq=False)
class _Work:
    system: System
    animation: Animation  # deformed in place
    faults: Ints
    rng: np.random.Generator
    clock: Clock
    load_fixed: bool

    def frames_in(self, seconds: float) -> int:
        return round(seconds / self.animation.time[1])


def repair(
    system: System,
    animation: Animation,
    rng: np.random.Generator,
    clock: Clock,
    load_fixed: bool = False,
) -> tuple[Animation, list[Repair]]:
    """The animation without its collisions, and what was done. Raises Unrepaired if it cannot be.

    A plug-in repair is offered each block first. What it leaves of a chain whose repair is switched
    off in the settings stays as it is. With `load_fixed`, as when someone else holds its other
    end, no repair moves the load.
    """
    settings, frames = system.task.settings, animation.frames
    faults = animation.short.copy()
    scan(system.ground.obstacles, system.grip, frames, 0, len(faults) - 1, faults)
    if not faults.any():
        return animation, []
    if (stumbles := np.flatnonzero(faults & LEGS)).size:
        raise Unrepaired(int(stumbles[0]), LEGS)
    frames = Frames(*(array.copy() for array in frames))
    animation = replace(animation, frames=frames, short=animation.short.copy())
    work, repairs = _Work(system, animation, faults, rng, clock, load_fixed), list[Repair]()
    for chain, allowed in ((SPINE, settings.repair_spine), (CHAIN, settings.repair_arms)):
        if settings.repair is not None:
            repairs += _mended_by_plugin(work, chain)
        while allowed and (colliding := np.flatnonzero(faults & chain)).size:
            repairs.append(_mend_first_block(work, chain, colliding))
    return animation, repairs


def _mended_by_plugin(work: _Work, chain: int) -> Iterator[Repair]:
    from planners.stages.plugged_repair import offer

    system, animation, faults = work.system, work.animation, work.faults
    choice, done = system.task.settings.repair, -1
    assert choice is not None
    plugin = load("repair", choice)
    while (colliding := done + 1 + np.flatnonzero(faults[done + 1 :] & chain)).size:
        first, done = int(colliding[0]), _block_end(work, colliding, JOINED[0])
        found = np.bitwise_or.reduce(faults[first : done + 1]) & chain
        parts = tuple(name for fault, name in NAMES.items() if found & fault)
        tolerated = faults.copy()
        tolerated[first : done + 1] &= ~chain
        block = (first, done), parts, tolerated, work.load_fixed
        if rows := offer(plugin, system, animation, *block, work.rng, work.clock):
            _scan_again(work, rows.start, rows.stop - 1)
            yield Repair(name_of(choice), first, done)


def _block_end(work: _Work, colliding: Ints, gap: float) -> int:
    """The last frame of the first block, in which collisions are up to `gap` seconds apart."""
    return int(colliding[np.argmax(np.diff(colliding, append=np.inf) > work.frames_in(gap) + 1)])


def _mend_first_block(work: _Work, chain: int, colliding: Ints) -> Repair:
    first, ends = int(colliding[0]), {_block_end(work, colliding, gap) for gap in JOINED}
    for last in sorted(ends, reverse=True):
        for kind, changes, excused in _remedies(work, chain, first, last):
            if work.load_fixed:
                changes[:, SHIFT : SHIFT + 6] = 0.0
            tolerated = work.faults | excused
            tolerated[first : last + 1] &= ~chain
            for lead in map(work.frames_in, LEADS):
                window = Window(first - lead, last + lead, work.frames_in(RAMPS[kind]))
                cure = _search(work, window, deformations.smallest_first(changes), tolerated)
                if cure is not None:
                    _apply(work, window, _minimise(work, window, cure, tolerated))
                    return Repair(kind, first, last)
    raise Unrepaired(first, work.faults[first] & chain)


def _remedies(work: _Work, chain: int, first: int, last: int) -> Iterator[tuple[str, Floats, int]]:
    """What to try, in order: a kind, its changes, and the new faults it may leave for later."""
    grip, rng = work.system.grip, work.rng
    faults = int(np.bitwise_or.reduce(work.faults[first : last + 1]))
    most_swivel = np.radians(work.system.task.settings.swivel_range)
    if chain == SPINE:
        yield "spine", deformations.spine_changes(grip, rng), 0
        yield "spine", deformations.spine_changes(grip, rng), CHAIN
    elif work.system.task.load is None:
        yield "arms", deformations.free_arm_changes(faults & ARMS, rng), 0
    else:
        if not faults & LOAD:
            yield "swivel", deformations.swivel_changes(faults & ARMS, most_swivel), 0
        frames, middle = work.animation.frames, (first + last) // 2
        for _ in range(2):
            yield "loop", deformations.loop_changes(grip, frames, middle, most_swivel, rng), 0


def _search(work: _Work, window: Window, changes: Floats, tolerated: Ints) -> Floats | None:
    """The first of the changes that cures the block."""
    index, grip, frames = work.system.ground.obstacles, work.system.grip, work.animation.frames
    for at in range(0, len(changes), SLICE):
        work.clock.check()
        found = first_cure(index, grip, frames, window, changes[at : at + SLICE], tolerated)
        if found >= 0:
            return changes[at + found]
    return None


def _minimise(work: _Work, window: Window, cure: Floats, tolerated: Ints) -> Floats:
    """Drop the coordinates that are not needed, and shrink the rest together."""

    def first_of(changes: Floats) -> Floats:
        found = _search(work, window, changes, tolerated)
        return cure if found is None else found

    for group in deformations.OPTIONAL:
        if cure[group].any() and np.delete(cure, group).any():
            without = cure.copy()
            without[group] = 0.0
            cure = first_of(without[None])
    cure = first_of(SCALES * cure)
    return first_of(SAFETY * cure[None])


def _apply(work: _Work, window: Window, change: Floats) -> None:
    grip, frames, short = work.system.grip, work.animation.frames, work.animation.short
    first, last = max(window.first - window.ramp, 0), min(window.last + window.ramp, len(short) - 1)
    warp(frames, window, change)
    pose_frames(grip, frames, first, last, short)
    _scan_again(work, first, last)


def _scan_again(work: _Work, first: int, last: int) -> None:
    grip, frames = work.system.grip, work.animation.frames
    work.faults[first : last + 1] = work.animation.short[first : last + 1]
    scan(work.system.ground.obstacles, grip, frames, first, last, work.faults)
