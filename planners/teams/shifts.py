"""What two do at a resting load: walk up to it and lift it, or set it down and walk away."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mannequin.energy.lifting import handling_power
from mannequin.load import Load
from mannequin.motion import Motion
from mannequin.splicing import backwards, frames_of, side_by_side
from planners.clock import Clock
from planners.handling.places import WalkEnd, walk_end
from planners.handling.together import lift_together
from planners.jobs.job import patience_at
from planners.jobs.joining import joined, trimmed, with_resting_load
from planners.jobs.legs import Legs
from planners.jobs.snags import APPROACH, DEPARTURE, Snag
from planners.jobs.ways import Ways
from planners.search.system import System
from planners.stages.drafts import Draft
from planners.tasks import Place, Task
from planners.teams.placings import Placing
from planners.trace import Trace
from worlds import shapes
from worlds.arrays import Floats
from worlds.index import lines_clear

WALK_UP = 1.0  # m behind their end of the load, from where the partner comes
SHINS = 0.3  # m above the ground, at which that way must be open
ASIDE = 0.3  # m by which it may be longer


@dataclass(frozen=True, eq=False)
class Shift:
    """Person 0 comes from the place `far` and they lift, or else they set down and person 0 goes
    there; without one the job ends beside the load."""

    task: Task
    systems: tuple[System, System]
    placing: Placing
    hands: Floats  # 2×2×4×4: T_load_hand
    ends: Sequence[WalkEnd]  # of the walks with empty hands
    lifts: bool
    far: Place | None

    def draft(self, carry: Motion, rng: np.random.Generator, clock: Clock) -> Draft:
        """All that comes before a carry, or after it. Raises Snag or Unhandled."""
        assert carry.T_world_load is not None
        walks = self._walks(rng, clock)
        near, beyond = (-1, 0) if self.lifts else (0, -1)
        empty = (
            np.array([end.standing.q for end in self.ends])
            if walks is None
            else walks.motion.q[near]
        )
        laden = carry.q[beyond], carry.T_world_load[beyond]
        borne = np.array([station.borne for station in self.placing.stations])
        with clock.stage("handling", "lifting together"):
            resting = self.placing.rest, self.placing.T_world_load
            lift = lift_together(self.task, *resting, self.hands, empty, *laden, borne)
        clip = self._figured(lift if self.lifts else backwards(lift))
        if walks is None:
            return clip
        return joined([walks, clip] if self.lifts else [clip, walks])

    def _walks(self, rng: np.random.Generator, clock: Clock) -> Draft | None:
        """Both people's with empty hands. They arrive together; after a set-down the partner stays.
        Where the partner's walk is in the way, they wait at their end of the load."""
        if self.far is None:
            return None
        stays = self.ends[1].place
        if self.lifts and (comes := self._walk_up()):
            with contextlib.suppress(Snag):
                return self._both(self.far, comes, rng, clock)
        return self._both(self.far, stays, rng, clock)

    def _walk_up(self) -> Place | None:
        station, empty = self.placing.stations[1], self.ends[1]
        at = np.linalg.inv(station.T_world_station) @ (*empty.place.position, 1.0)
        found = walk_end(self.systems[1], station, at[:2].astype(float), WALK_UP)
        if found is None:
            return None
        line = np.array([[found.place.position, empty.place.position]]) + (0.0, 0.0, SHINS)
        near = np.linalg.norm(line[0, 0] - line[0, 1]) <= WALK_UP + ASIDE
        return found.place if near and lines_clear(station.world, line)[0] else None

    def _both(self, far: Place, comes: Place, rng: np.random.Generator, clock: Clock) -> Draft:
        (first, second), pose = self.ends, self.placing.T_world_load
        task = replace(self.task, partner=None)
        own = replace(
            task, load=self._with_partner(np.array([comes.position, second.place.position]))
        )
        walks = [_walk(own, (far, first.place), self.lifts, pose, rng, clock)]
        other = replace(task, mannequin=self.task.people[1])
        walks.append(_walk(other, (comes, second.place), True, pose, rng, clock))
        count = max(walk.frames for walk in walks)
        own_rows, rows = (np.arange(count) - self.lifts * (count - w.frames) for w in walks)
        mine, theirs = _at(walks[0], own_rows), _at(walks[1], rows)
        trace = replace(mine.trace, power=mine.trace.power + theirs.trace.power)
        return Draft(side_by_side([mine.motion, theirs.motion]), mine.length_m, trace)

    def _with_partner(self, places: Floats) -> Load:
        """A box round the resting load and the partner at some places, in the load's frame."""
        load, pose = self.placing.stations[0].load, self.placing.T_world_load
        inside, radius = (places - pose[:3, 3]) @ pose[:3, :3], self.systems[1].ground.room.radius
        points = np.vstack(
            [load.vertices, inside - (radius, radius, 0), inside + (radius, radius, 1)]
        )
        box = shapes.box(*zip(points.min(axis=0), points.max(axis=0), strict=True))
        return Load(box.vertices, box.faces, None, load.grasps, 0.0)

    def _figured(self, clip: Motion) -> Draft:
        """A clip with its power, and person 0's place in each frame."""
        power = np.zeros(len(clip.time))
        for n, station in enumerate(self.placing.stations):
            borne = np.where(clip.resting, 0.0, station.borne)
            power += handling_power(station.mannequin, clip.time, clip.q[:, n], borne)
        room, level = self.systems[0].ground.room, self.placing.stations[0].level
        sizes = np.tile([level, level + room.crouched, room.radius], (len(power), 1))
        trace = Trace(cylinders=np.hstack([clip.q[:, 0, :2], sizes]), power=power)
        return Draft(clip, float(np.linalg.norm(clip.q[-1, 0, :2] - clip.q[0, 0, :2])), trace)


def _walk(
    task: Task,
    ends: tuple[Place, Place],
    towards: bool,
    T_world_load: Floats,
    rng: np.random.Generator,
    clock: Clock,
) -> Draft:
    """From the first of two places to the second, at the load; or else the other way."""
    legs = Legs(task, Ways(task, clock), None, (), rng, clock)
    phase, ends = (APPROACH, ends) if towards else (DEPARTURE, ends[::-1])
    draft = legs.leg(phase, ends, T_world_load=T_world_load).draft(patience_at(1))
    return with_resting_load(trimmed(draft, not towards, towards), T_world_load)


def _at(walk: Draft, rows: np.ndarray) -> Draft:
    """The frames of some numbers; before and after the walk, the person stands."""
    motion, rows = walk.motion, rows.clip(0, walk.frames - 1)
    motion = frames_of(motion, rows, np.arange(len(rows)) * motion.time[1])
    trace = Trace(cylinders=walk.trace.cylinders[rows], power=walk.trace.power[rows])
    return Draft(motion, walk.length_m, trace)
