"""A block of colliding frames as a plug-in repair sees it, and the check of its answer."""

from dataclasses import dataclass, field, replace

import numpy as np

from mannequin._kernels.warp import SHIFT, SWIVELS
from mannequin.body import Mannequin
from mannequin.skeleton import DOF_COUNT, DOF_GROUPS, DOF_NAMES
from mannequin.smoothing import smoothstep
from planners._kernels.residual import Frames, pose_frames, scan
from planners._kernels.steering import HOLD
from planners.clock import Clock
from planners.extensions.calling import Loaded, lent, read_only
from planners.extensions.protocols import Poses
from planners.search.plugged.budgets import Budget
from planners.search.system import System
from planners.stages.animation import Animation
from worlds.arrays import Bools, Floats, Ints
from worlds.world import World

MARGIN = 2.0  # s of frames that are offered on each side of the block
LEAD, RAMP = 0.3, 0.8  # s for which `fade` holds beside the block, and in which it then falls
UNCHANGED = 1e-9  # m or rad
TRIAL_WORK = 1.0  # roadmap samples that take about as long as one trial of a block
_LEGS = np.array(DOF_GROUPS) == "locomotion"
_HOLD, _SWIVEL = slice(SHIFT, SHIFT + 6), slice(SWIVELS, SWIVELS + 2)


@dataclass(frozen=True, eq=False)
class Block:
    """A `Collision`. `_frames` are the animation's own, and `_tolerated` the faults that each may
    keep. `_pinned` are those of them, at the two ends, that must stay as they are."""

    world: World
    mannequin: Mannequin
    parts: tuple[str, ...]
    time: Floats
    poses: Poses
    fade: Floats
    rng: np.random.Generator
    _repair: Loaded = field(repr=False)
    _system: System = field(repr=False)
    _frames: Frames = field(repr=False)
    _tolerated: Ints = field(repr=False)
    _pinned: list[int] = field(repr=False)
    _free_hold: Bools = field(repr=False)
    _budget: Budget = field(repr=False)

    @property
    def time_left(self) -> float:
        return self._budget.time_left

    def faulty(self, poses: Poses) -> Bools:
        self._budget.spend(TRIAL_WORK)
        return self._tried(poses)[2]

    def _tried(self, poses: Poses) -> tuple[Frames, Ints, Bools]:
        """The frames in these poses, the arms that fall short, and the frames that are faulty."""
        q, hold, swivel = self._changes(poses)
        system, frames = self._system, Frames(*(array.copy() for array in self._frames))
        frames.walking[:] += q
        frames.deformation[:, _HOLD] += hold
        frames.deformation[:, _SWIVEL] += swivel
        short = np.empty(len(q), dtype=np.int64)
        pose_frames(system.grip, frames, 0, len(q) - 1, short)
        faults = short.copy()
        scan(system.ground.obstacles, system.grip, frames, 0, len(q) - 1, faults)
        moves_a_fixed_hold = (np.abs(hold[:, ~self._free_hold]) > UNCHANGED).any(axis=1)
        return frames, short, (faults & ~self._tolerated != 0) | moves_a_fixed_hold

    def _changes(self, poses: Poses) -> list[Floats]:
        repair, count = self._repair, len(self.time)
        if not isinstance(poses, Poses):
            raise repair.error(
                f"gave a {type(poses).__name__} as its poses; give `collision.poses._replace(q=…)`"
            )
        changes = [
            repair.numbers(new, f"`{name}`", count, width) - old
            for name, width, new, old in zip(
                Poses._fields, (DOF_COUNT, 6, 2), poses, self.poses, strict=True
            )
        ]
        if max(np.abs(change).max() for change in changes) > np.pi * 2:
            raise repair.error("changed a pose by more than a whole turn; give metres and radians")
        if (moved := _LEGS & (np.abs(changes[0]) > UNCHANGED).any(axis=0)).any():
            raise repair.error(
                f"changed {DOF_NAMES[moved.argmax()]}; leave the root and the legs to the gait"
            )
        if any((np.abs(change[self._pinned]) > UNCHANGED).any() for change in changes):
            raise repair.error(
                "changed the first or the last frame, so that the body would jump; multiply the "
                "change by `collision.fade[:, None]`"
            )
        return changes


def offer(
    repair: Loaded,
    system: System,
    animation: Animation,
    block: tuple[int, int],
    parts: tuple[str, ...],
    tolerated: Ints,
    load_fixed: bool,
    rng: np.random.Generator,
    clock: Clock,
) -> slice | None:
    """Let a plug-in mend the frames from `block[0]` to `block[1]`, in place. Gives the frames that
    it was offered, or None if it declined. Raises PluginError."""
    time, grip, (first, last) = animation.time, system.grip, block
    margin = round(MARGIN / time[1])
    rows = slice(max(first - margin, 0), min(last + margin + 1, len(time)))
    frames = Frames(*(array[rows] for array in animation.frames))
    hold = frames.carrier[:, HOLD:] + frames.deformation[:, _HOLD]
    away = np.maximum(time[first] - time[rows], time[rows] - time[last])
    fade = smoothstep(1.0 - (away - LEAD) / RAMP)

    def collision() -> Block:
        return Block(
            lent(system.task.world),
            replace(system.task.mannequin),
            parts,
            read_only(time[rows]),
            Poses(*map(read_only, (frames.q, hold, frames.deformation[:, _SWIVEL]))),
            read_only(fade),
            np.random.default_rng(rng.integers(2**63)),
            repair,
            system,
            frames,
            tolerated[rows].copy(),
            [n for n, inner in ((0, rows.start > 0), (-1, rows.stop < len(time))) if inner],
            (grip.high > grip.low) & (not load_fixed),
            Budget(clock),
        )

    with repair.blamed():
        answer = repair.target(collision())
    if answer is None:
        return None
    mended, short, faulty = collision()._tried(answer)
    if faulty.any():
        raise repair.error(
            f"gave poses that are faulty in {faulty.sum()} frames, from "
            f"{time[rows][faulty][0]:.2f} s; return poses that pass `collision.faulty`, or None"
        )
    for own, new in zip(frames, mended, strict=True):
        own[:] = new
    animation.short[rows] = short
    return rows
