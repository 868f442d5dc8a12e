"""From one spell of a person in a crowd to a verified motion: its track stands for Stage I."""

import math
from dataclasses import replace

import numpy as np

from mannequin.motion import Motion
from planners.clock import Clock
from planners.crowds.bodies.body_ways import AROUND, Track, learned, no_lessons, way_of
from planners.crowds.bodies.fairing import RATE
from planners.crowds.bodies.leaves import movers_of
from planners.crowds.crowd import Crowd
from planners.crowds.result import Walk
from planners.crowds.stretches import Shapes
from planners.crowds.times import time_of_day
from planners.search.system import system_of
from planners.settings import SPEED_RANGE
from planners.stages.trajectory import Trajectory
from planners.stages.walking import Setback, walk
from planners.tasks import Place, Task
from worlds.arrays import Floats
from worlds.floor_plan import FloorPlan
from worlds.strips import strip_of
from worlds.terrain import Terrain
from worlds.world import World

MAX_STUCK = 40  # attempts in a row that get no farther
MAX_WORK = 2_000_000  # frames, of all the attempts at one walk


def embody(crowd: Crowd, shapes: Shapes, track: Track, rng: np.random.Generator) -> Walk:
    """Walk the track, and after each setback go more carefully at that place."""
    person, start = crowd.people[track.person], _place(track.poses[0])
    task = Task(_mesh(crowd, track), start, start, person.load, person.mannequin)
    system, lessons = system_of(replace(task, routing=crowd.routing)), no_lessons(track)
    farthest, attempts, stuck = -math.inf, 0, 0
    while True:
        way = way_of(task, shapes, track, lessons)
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
        farthest, stuck = (when, 1) if when > farthest + 2 * AROUND else (farthest, stuck + 1)
        attempts += 1
        if stuck == MAX_STUCK or attempts * len(states) > MAX_WORK:
            reason = f"{attempts} attempts failed; in the last, at {time_of_day(when)}, {outcome}"
            return Walk(track.person, float(track.times[0]), task, None, reason)
        slope = system.fall_line(outcome.at) or 0j
        lessons = learned(lessons, track, way, outcome.frame, slope, rng)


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
