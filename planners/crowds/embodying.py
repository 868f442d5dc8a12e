"""From one spell of a person in a crowd to a verified motion: its track stands for Stage I."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mannequin.gait.course import LEAD_IN, LEAD_OUT
from mannequin.gait.smoothing import smoothed, widened
from mannequin.motion import Motion
from planners.clock import Clock
from planners.crowds.crowd import Crowd
from planners.crowds.fairing import RATE, Faired, Manner, faired
from planners.crowds.leaves import leaf_of, movers_of
from planners.crowds.nudging import Drum, around, footed, nudged
from planners.crowds.result import Walk
from planners.crowds.stretches import Shapes
from planners.crowds.times import STEP, time_of_day
from planners.crowds.venues import Door
from planners.search.cylinder import cylinder_of
from planners.search.system import System, system_of
from planners.settings import SPEED_RANGE
from planners.stages.trajectory import Trajectory
from planners.stages.walking import Setback, walk
from planners.tasks import Place, Task
from worlds.arrays import Floats
from worlds.floor_plan import FloorPlan
from worlds.index import cylinder_hits
from worlds.strips import strip_of
from worlds.terrain import Terrain
from worlds.world import World

MAX_STUCK, MAX_WORK = 40, 2_000_000  # attempts that get no farther; frames of all attempts
BERTH, WIDER = 0.02, 0.02  # m beyond the planner's cylinder: always; and more after a setback
CAREFUL = 0.34  # the care that a setback adds
SQUARING = 0.8  # the share of the angle to a slope's fall line that a setback takes off
JOG = (0.04, 0.1)  # m and s: the spread of the random change after a setback
DOOR_TIME, SLAMMED = 0.2, 1.5  # s gained on a door, after a setback within so long of its moving
AROUND = 0.7  # s, as the `half` of `around`, for all that a setback changes
KNEES = 0.2  # m above the highest step: the treads ahead, under the cylinder, are no obstacle
SQUEEZE = 0.015  # m of the planner's cylinder that a gap may lack, and be walked straight through
SIDLE, TURNING, TOES = 1.45, 0.5, 0.05  # radians; s each side, of that turn; m more room in front
_BEFORE, _AFTER = math.ceil(LEAD_IN * RATE), math.ceil(LEAD_OUT * RATE)


class Track(NamedTuple):
    """A person's `poses` at `times`, as in a stretch, among the doors that were `shut`. Their body
    is `free` from the end of their last walk."""

    person: int
    times: Floats
    poses: Floats
    shut: tuple[Door, ...] = ()
    free: float = -math.inf


class _Lessons(NamedTuple):
    """What the setbacks so far have changed, for each pose of a track."""

    care: Floats
    lag: Floats
    aside: Floats
    berth: Floats
    shift: Floats  # ×2


def embody(crowd: Crowd, shapes: Shapes, track: Track, rng: np.random.Generator) -> Walk:
    """Walk the track, and after each setback go more carefully at that place."""
    person, count = crowd.people[track.person], len(track.times)
    start = _place(track.poses[0])
    task = Task(_mesh(crowd, track), start, start, person.load, person.mannequin)
    system = system_of(replace(task, routing=crowd.routing))
    lessons = _Lessons(*np.zeros((4, count)), np.zeros((count, 2)))
    farthest, attempts, stuck = -math.inf, 0, 0
    while True:
        way = _way(system, shapes, track, lessons)
        begins, task = float(way.times[0]), _task_along(system.task, way.track)
        states = np.column_stack([way.track, np.tile(system.grip.neutral, (len(way.track), 1))])
        trajectory = Trajectory(states, np.zeros(len(states)), RATE)
        movers = movers_of(track.shut, begins)
        outcome = walk(replace(system, task=task), trajectory, rng, Clock(), movers)
        if not isinstance(outcome, Setback):
            assert outcome.motion is not None
            strays = float(strays_of(outcome.motion, begins, track.times, track.poses).max())
            return Walk(track.person, begins, task, outcome.motion, "", track.shut, strays)
        when = float(np.clip(way.shown[outcome.frame], *track.times[[0, -1]]))
        attempts, stuck = attempts + 1, 1 if when > farthest + 2 * AROUND else stuck + 1
        farthest = when if stuck == 1 else farthest
        if stuck == MAX_STUCK or attempts * len(states) > MAX_WORK:
            reason = f"{attempts} attempts failed; in the last, at {time_of_day(when)}, {outcome}"
            return Walk(track.person, float(track.times[0]), task, None, reason)
        slope = (system.fall_line(outcome.at) or 0j) * np.exp(-1j * states[outcome.frame, 3])
        lessons = _learned(track, lessons, when, slope, rng)


def strays_of(motion: Motion, begins: float, times: Floats, poses: Floats) -> Floats:
    """The metres on the map from each pose of a track to the pelvis, at the same time."""
    x, y = (np.interp(times - begins, motion.time, column) for column in motion.q[:, 0, :2].T)
    return np.hypot(x - poses[:, 0], y - poses[:, 1])


def _mesh(crowd: Crowd, track: Track) -> World:
    if isinstance(crowd.world, Terrain):
        return strip_of(crowd.world, track.poses[:, :2])
    return crowd.world.world if isinstance(crowd.world, FloorPlan) else crowd.world


def _place(pose: Floats) -> Place:
    return Place(pose[:2].tolist(), math.degrees(math.remainder(pose[3], math.tau)))


def _task_along(task: Task, track: Floats) -> Task:
    fastest = float(np.hypot(*np.diff(track[:, :2], axis=0).T).max() * RATE)
    settings = replace(task.settings, speed=float(np.clip(fastest, *SPEED_RANGE)))
    return replace(task, start=_place(track[0]), goal=_place(track[-1]), settings=settings)


def _way(system: System, shapes: Shapes, track: Track, lessons: _Lessons) -> Faired:
    """From standing to standing. A gap that the shoulders do not fit is passed sideways."""
    task, cylinder = system.task, cylinder_of(system.task)
    way = _cleared(task, shapes, track, lessons, np.zeros(len(track.times)))
    room = cylinder.radius - SQUEEZE + np.interp(way.shown, track.times, lessons.berth) / 4
    shoulders = _drum(task, np.zeros(len(room)), room)
    narrow = cylinder_hits(task.world, shoulders.along(way.track)) >= 0
    if narrow.any() and task.load is None:
        half, narrow = round(TURNING / STEP), np.interp(track.times, way.shown, narrow)
        sidling = smoothed(widened(np.ceil(narrow), 2 * half), half)
        way = _cleared(task, shapes, track, lessons, sidling)
    moved = footed(task.world, task.mannequin, way.track)
    frames = np.arange(-_BEFORE, len(moved) + _AFTER)
    rows = np.clip(frames, 0, len(moved) - 1)
    return Faired(moved[rows], way.times[0] + frames / RATE, way.shown[rows])


def _cleared(
    task: Task, shapes: Shapes, track: Track, lessons: _Lessons, sidling: Floats
) -> Faired:
    poses, free = track.poses.copy(), track.free + (_BEFORE + 0.5) / RATE
    poses[:, :2] += lessons.shift
    offset = float(shapes.offset[track.person])
    manner = Manner(lessons.care, lessons.lag, lessons.aside + SIDLE * sidling)
    way = faired(task.mannequin, track.times, poses, offset, free, manner)
    berth, sidling = (np.interp(way.shown, track.times, each) for each in (lessons.berth, sidling))
    drums = [_drum(task, TOES * sidling, cylinder_of(task).radius + BERTH + berth)]
    if task.load is not None:
        drums.append(_drum(task, np.full(len(berth), offset), shapes.radius[track.person] + berth))
    leaves = [
        (leaf_of(door), np.searchsorted(np.ravel(door.shut), way.times) % 2 == 1)
        for door in track.shut
    ]
    return way._replace(track=nudged(task.world, way.track, drums, leaves))


def _drum(task: Task, ahead: Floats, radius: Floats) -> Drum:
    cylinder = cylinder_of(task)
    return Drum(ahead, cylinder.step + KNEES, cylinder.ducked, radius)


def _learned(
    track: Track, lessons: _Lessons, when: float, slope: complex, rng: np.random.Generator
) -> _Lessons:
    """Many a fault lies in just where one foot falls, so a part of the change is random. Stairs are
    best taken squarely; `slope` is their gradient, forward + i leftward."""
    pose = round((when - track.times[0]) / STEP)
    near = around(len(track.times), pose, pose + 1, round(AROUND / STEP))
    lag = rng.normal(0.0, JOG[1])
    for door in track.shut:
        shutting, opening = (np.abs(np.array(door.shut) - when) < SLAMMED).any(axis=0).tolist()
        lag += DOOR_TIME * (opening - shutting)
    return _Lessons(
        np.minimum(lessons.care + CAREFUL * near, 1.0),
        lessons.lag + lag * near,
        lessons.aside + SQUARING * np.angle(slope**2) / 2 * near,
        np.minimum(lessons.berth + WIDER * near, 5 * WIDER),
        lessons.shift + np.outer(near, rng.normal(0.0, JOG[0], 2)),
    )
