"""An independent check of every step of everyone in a crowd, made as the crowd runs."""

from collections.abc import Iterator
from copy import deepcopy

import numpy as np

from planners.crowds.checks.encounters import Leaves, overlaps
from planners.crowds.checks.outdoors import Outdoors
from planners.crowds.checks.premises import HIGHEST_STEP, Premises
from planners.crowds.checks.sweeps import Finding, Sweeps, firsts
from planners.crowds.crowd import Crowd
from planners.crowds.stretches import Shapes, Stretch
from planners.crowds.times import BEAT, STEPS, time_of_day
from planners.verifier.faults import MAX_FAULTS
from worlds.arrays import Bools, Floats
from worlds.floor_plan import FloorPlan
from worlds.terrain import Terrain

TOP_SPEED = 3.0  # m/s on the plan
FARTHEST = 1e8  # m from the origin
SEAM = 1e-6  # m between the end of one beat and the start of the next


class CrowdCheck:
    """A watcher. Each of its `faults` reads after "the verifier found that". The same fault of the
    same person is told once, and checking ends at MAX_FAULTS."""

    def __init__(self, crowd: Crowd, shapes: Shapes) -> None:
        self._crowd, self._shapes = crowd, shapes
        world = crowd.world.world if isinstance(crowd.world, FloorPlan) else crowd.world
        self._ground = (
            Outdoors(world)
            if isinstance(world, Terrain)
            else Premises(world, shapes, TOP_SPEED * BEAT / 2, HIGHEST_STEP * STEPS / 2)
        )
        self._leaves = Leaves(crowd.doors, not isinstance(world, Terrain)) if crowd.doors else None
        self._last = np.full((len(crowd.people), 3), np.nan)  # each axis, after the last beat
        self._faults: dict[str, str] = {}
        self._still: tuple[Stretch, Sweeps] | None = None  # the last beat, if it ended as it began

    @property
    def faults(self) -> tuple[str, ...]:
        return tuple(self._faults.values())[:MAX_FAULTS]

    def __call__(self, stretch: Stretch) -> None:
        if len(self._faults) >= MAX_FAULTS:
            return
        if self._still is not None and _is_repeat(stretch, self._still[0]):
            sweeps = self._still[1]
        else:
            sweeps = _swept(stretch, self._shapes)
            for finding in sorted(self._findings(stretch, sweeps), key=lambda found: found[:2]):
                self._tell(stretch, finding)
            still = np.array_equal(stretch.poses[0], stretch.poses[-1])
            self._still = (deepcopy(stretch), sweeps) if still else None
        if self._leaves is not None:
            for name in self._leaves.ajar(sweeps, stretch.shut, stretch.times):
                what = f"the door {name!r} is open with nobody in its doorway"
                when = _clock(stretch.times[0])
                self._faults.setdefault(what, f"{what} at {when}, when it is due to be shut")

    def _findings(self, stretch: Stretch, sweeps: Sweeps) -> Iterator[Finding]:
        ends = np.stack(
            [sweeps.axis[[0, -1]].real, sweeps.axis[[0, -1]].imag, sweeps.z[[0, -1]]], 2
        )
        before = self._last[sweeps.people]
        self._last.fill(np.nan)
        self._last[sweeps.people] = np.where(sweeps.there[-1, :, None], ends[1], np.nan)
        jumps = _jumps(sweeps, stretch.times)
        jumps[0] |= (np.abs(ends[0] - before) > SEAM).any(axis=1)
        lost = ~sweeps.there & ~np.isnan(stretch.poses[..., 0])
        for wrong, what in ((jumps, "jumps"), (lost, "has no proper place")):
            yield from (Finding(step, sweeps.people[n], what) for step, n in firsts(wrong))
        new, sound = np.isnan(before[:, 0]), sweeps.there[0] & ~jumps.any(axis=0)
        if not sound.all():
            sweeps, new = sweeps.of(sound), new[sound]
        moved = new | (sweeps.reach > 0.0) | (sweeps.z != sweeps.z[0]).any(axis=0)
        if moved.any():
            yield from self._ground(sweeps if moved.all() else sweeps.of(moved), new[moved])
            yield from overlaps(sweeps, moved)
        if self._leaves is not None and stretch.shut.any():
            yield from self._leaves.touches(sweeps, stretch.shut)

    def _tell(self, stretch: Stretch, finding: Finding) -> None:
        step, person, what, other = finding
        what = f"{self._crowd.people[person].name} {what}"
        what += "" if other is None else f" {self._crowd.people[other].name}"
        if what not in self._faults:
            x, y, z, _ = stretch.poses[step, np.searchsorted(stretch.people, person)]
            when = _clock(stretch.times[step])
            self._faults[what] = f"{what} at {when}, at ({x:.2f}, {y:.2f}, {z:.2f})"


def _is_repeat(stretch: Stretch, last: Stretch) -> bool:
    parts = ((stretch.people, last.people), (stretch.poses, last.poses), (stretch.shut, last.shut))
    return all(np.array_equal(*pair) for pair in parts)


def _clock(time: float) -> str:
    """To the second, as 9:05:00."""
    return f"{time_of_day(time // 60 * 60)}:{int(time % 60):02}"


def _swept(stretch: Stretch, shapes: Shapes) -> Sweeps:
    people = stretch.people
    x, y, z, heading = np.moveaxis(stretch.poses, 2, 0).astype(float, order="C")
    there = np.abs(x) + np.abs(y) + np.abs(z) + np.abs(heading) < FARTHEST
    if not there.all():
        there = np.logical_and.accumulate(there)
        held = np.minimum(np.arange(len(there))[:, None], there.sum(axis=0) - 1)
        x, y, z, heading = (
            np.where(there[0], np.take_along_axis(v, held, 0), 0.0) for v in (x, y, z, heading)
        )
    axis = x + 1j * y
    carriers = np.flatnonzero(shapes.offset[people])
    axis[:, carriers] += shapes.offset[people[carriers]] * np.exp(1j * heading[:, carriers])
    middle = axis[len(axis) // 2]
    reach = np.abs(axis - middle).max(axis=0)
    radius, height = shapes.radius[people], shapes.height[people]
    return Sweeps(people, axis, z, there, radius, height, middle, reach)


def _jumps(sweeps: Sweeps, times: Floats) -> Bools:
    far = np.abs(np.diff(sweeps.axis, axis=0)) > TOP_SPEED * np.diff(times)[:, None]
    return np.asarray(far | (np.abs(np.diff(sweeps.z, axis=0)) > HIGHEST_STEP))
