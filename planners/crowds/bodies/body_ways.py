"""The way that a body takes along its track in a crowd, and how a setback changes it."""

import math
from typing import NamedTuple

import numpy as np

from mannequin.gait.course import LEAD_IN, LEAD_OUT
from mannequin.smoothing import widened
from planners.crowds.bodies.fairing import RATE, Faired, Manner, faired
from planners.crowds.bodies.leaves import leaf_of
from planners.crowds.bodies.nudging import Drum, around, footed, nudged
from planners.crowds.stretches import Shapes
from planners.crowds.times import STEP
from planners.crowds.venues import Door
from planners.search.cylinder import cylinder_of
from planners.tasks import Task
from worlds.arrays import Bools, Floats
from worlds.index import cylinder_hits
from worlds.lines import distances_along

BERTH = 0.02  # m beyond the planner's cylinder
KNEES = 0.2  # m above the highest step: the treads ahead, under the cylinder, are no obstacle
FEET_AHEAD = 0.4  # s by which a foot may be before or behind the body at a door
SQUEEZE = 0.015  # m of the planner's cylinder that a gap may lack, and be walked straight through
SIDLE, TOES = 1.45, 0.05  # radians by which the body turns for a narrower one; m more room in front
TURNING = (0.1, 0.4)  # m from such a gap, between which it turns

# What a setback changes.
AROUND = 0.7  # s, as the `half` of `around`
CAREFUL = 0.34  # of the care of a Manner
WIDER, WIDEST = 0.02, 0.1  # m of berth: each time, and in all
SQUARING = 0.8  # of the angle to a slope's fall line
JOG = (0.04, 0.1)  # m and s, the spread of a random change
DOOR_TIME, SLAMMED = 0.2, 1.5  # s gained on a door, after a setback within so long of its moving

_BEFORE, _AFTER = math.ceil(LEAD_IN * RATE), math.ceil(LEAD_OUT * RATE)


class Track(NamedTuple):
    """A person's `poses` at `times`, as in a stretch, among the doors that were `shut`. Their body
    is `free` from the end of their last walk."""

    person: int
    times: Floats
    poses: Floats
    shut: tuple[Door, ...] = ()
    free: float = -math.inf


class Lessons(NamedTuple):
    """What the setbacks so far have changed, for each pose of a track."""

    manner: Manner
    berth: Floats
    shift: Floats  # ×2


def no_lessons(track: Track) -> Lessons:
    count = len(track.times)
    return Lessons(Manner(*np.zeros((3, count))), np.zeros(count), np.zeros((count, 2)))


def learned(
    lessons: Lessons,
    track: Track,
    way: Faired,
    frame: int,
    slope: complex,
    rng: np.random.Generator,
) -> Lessons:
    """After a setback in a frame of a way, on ground whose gradient is `slope` (x + iy). Stairs are
    best taken squarely. Many a fault lies in just where one foot falls, so a part is random."""
    when, count = way.times[frame], len(track.times)
    first, last = np.searchsorted(track.times[:-1], sorted((way.shown[frame], when))).tolist()
    near, delay = around(count, first, last + 1, round(AROUND / STEP)), rng.normal(0.0, JOG[1])
    for door in track.shut:
        shutting, opening = (np.abs(np.array(door.shut) - when) < SLAMMED).any(axis=0).tolist()
        delay += DOOR_TIME * (opening - shutting)
    askew = np.angle((slope * np.exp(-1j * way.track[frame, 3])) ** 2) / 2 if slope else 0.0
    care, lag, aside = lessons.manner
    care = np.minimum(care + CAREFUL * near, 1.0)
    return Lessons(
        Manner(care, lag + delay * near, aside + SQUARING * askew * near),
        np.minimum(lessons.berth + WIDER * near, WIDEST),
        lessons.shift + np.outer(near, rng.normal(0.0, JOG[0], 2)),
    )


def way_of(task: Task, shapes: Shapes, track: Track, lessons: Lessons) -> Faired:
    """From standing to standing. A gap that the shoulders do not fit is passed sideways."""
    way = _cleared(task, shapes, track, lessons, np.zeros(len(track.times)))
    room = cylinder_of(task).radius - SQUEEZE + np.interp(way.shown, track.times, lessons.berth) / 4
    shoulders = _drum(task, np.zeros(len(room)), room)
    narrow = cylinder_hits(task.world, shoulders.along(way.track)) >= 0
    if narrow.any() and task.load is None:
        along = distances_along(track.poses)
        gaps = np.interp(way.shown[narrow], track.times, along)
        nearest = gaps[np.interp(along, gaps, np.arange(len(gaps))).round().astype(int)]
        sidling = np.interp(np.abs(along - nearest), TURNING, (1.0, 0.0))
        way = _cleared(task, shapes, track, lessons, sidling)
    moved = footed(task.world, task.mannequin, way.track)
    frames = np.arange(-_BEFORE, len(moved) + _AFTER)
    rows = np.clip(frames, 0, len(moved) - 1)
    return Faired(moved[rows], way.times[0] + frames / RATE, way.shown[rows])


def _cleared(task: Task, shapes: Shapes, track: Track, lessons: Lessons, sidling: Floats) -> Faired:
    poses, free = track.poses.copy(), track.free + (_BEFORE + 0.5) / RATE
    poses[:, :2] += lessons.shift
    offset = float(shapes.offset[track.person])
    manner = lessons.manner._replace(aside=lessons.manner.aside + SIDLE * sidling)
    way = faired(task.mannequin, track.times, poses, offset, free, manner)
    berth, sidling = (np.interp(way.shown, track.times, each) for each in (lessons.berth, sidling))
    drums = [_drum(task, TOES * sidling, cylinder_of(task).radius + BERTH + berth)]
    if task.load is not None:
        drums.append(_drum(task, np.full(len(berth), offset), shapes.radius[track.person] + berth))
    leaves = [(leaf_of(door), _in_the_way(door, way.times)) for door in track.shut]
    return way._replace(track=nudged(task.world, way.track, drums, leaves))


def _drum(task: Task, ahead: Floats, radius: Floats) -> Drum:
    cylinder = cylinder_of(task)
    return Drum(ahead, cylinder.step + KNEES, cylinder.ducked, radius)


def _in_the_way(door: Door, times: Floats) -> Bools:
    shut = np.searchsorted(np.ravel(door.shut), times) % 2
    return widened(shut.astype(float), round(FEET_AHEAD * RATE)) > 0.0
