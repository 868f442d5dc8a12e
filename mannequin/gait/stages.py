"""What every gait shares: footsteps on the ground, feet that move between them, and legs."""

from typing import NamedTuple

import numpy as np

from mannequin._kernels.bearing import bear
from mannequin._kernels.clearance import clear_swings
from mannequin._kernels.feet import move_feet
from mannequin._kernels.footholds import TUCKED, UNSOUND, YAW, X, Y
from mannequin._kernels.footsteps import (
    COLUMNS,
    COST,
    SIDE,
    TOE_OUT,
    are_easy,
    best_anchors,
    plan_steps,
    put_all_down,
)
from mannequin._kernels.legs import LEG_USED, join_legs
from mannequin._kernels.rhythm import GROUND, rhythm_of
from mannequin._kernels.strides import shape_strides
from mannequin._kernels.waves import sway
from mannequin.body import Mannequin
from mannequin.gait.course import LEAD_IN, LEAD_OUT, Course, Walk
from mannequin.gait.normal import CARRYING_WAVES, WAVES
from mannequin.gait.pace import shortened
from mannequin.skeleton import FOOT, SHANK, THIGH
from worlds.arrays import Bools, Floats
from worlds.index import index_of
from worlds.world import World


class Footwork(NamedTuple):
    """The rows of the kernels of those names: N×9, F×2×14 and F×3."""

    steps: Floats
    feet: Floats
    rhythm: Floats


def footsteps(course: Course, periods: Floats) -> Floats:
    """The footsteps (as in `_kernels.footsteps`) for a gait whose steps take `periods` (F)."""
    index, sizes, rate = index_of(course.world), course.mannequin.sizes, course.rate
    way = (sizes, course.track, course.pace, shortened(course, periods), rate)
    moving = (LEAD_IN, (len(course.track) - 1) / rate - LEAD_OUT)
    steps = plan_steps(*way, moving, np.empty((0, 2), np.int64))
    put_all_down(index, sizes, steps, False)
    if not are_easy(steps):
        steps = plan_steps(*way, moving, best_anchors(index, *way))
        put_all_down(index, sizes, steps, True)
    return steps


def stances(mannequin: Mannequin, places: Floats) -> Floats:
    """The left and the right footstep (N×2) of someone at each of N rows of a track."""
    steps, outward = np.zeros((len(places), 2, COLUMNS)), np.array([1.0, -1.0])
    aside, heading = outward * mannequin.sizes.offsets[THIGH[0], 1], places[:, 3:]
    steps[..., :3], steps[..., SIDE] = places[:, None, :3], (0, 1)
    steps[..., X] -= aside * np.sin(heading)
    steps[..., Y] += aside * np.cos(heading)
    steps[..., YAW] = heading + outward * TOE_OUT
    return steps


def can_stand(world: World, mannequin: Mannequin, places: Floats) -> Bools:
    """Whether both feet have a sound foothold that they can leave, at each of N rows of a track."""
    steps = stances(mannequin, places)
    put_all_down(index_of(world), mannequin.sizes, steps.reshape(-1, COLUMNS), False)
    return np.asarray((steps[..., COST] < TUCKED).all(axis=1))


def footwork(course: Course, steps: Floats, shapes: Floats) -> Footwork:
    """The feet on their way between footsteps, in strides of the `shapes` of a walk and a run."""
    sizes, rate, count = course.mannequin.sizes, course.rate, len(course.track)
    strides = shape_strides(sizes, shapes, course.track, course.pace, rate, steps)
    feet = move_feet(sizes, steps, strides, rate, count)
    return Footwork(steps, feet, rhythm_of(steps, strides, rate, count))


def swaying(course: Course, work: Footwork, style: Floats) -> Floats:
    """The normal waves, and a `style` (9×2) on top, as poses for `whole_body`."""
    waves = WAVES if course.burden is None else CARRYING_WAVES
    return sway(course.mannequin.sizes, waves, style, course.pace, work.rhythm)


def standing_height(course: Course) -> float:
    """The height of the root of someone who stands at ease."""
    offsets = course.mannequin.sizes.offsets
    return course.mannequin.hip_height + (1.0 - LEG_USED) * (offsets[[SHANK[0], FOOT[0]], 2].sum())


def whole_body(course: Course, work: Footwork, q: Floats) -> Walk:
    """Finish poses in place. `q` has no legs yet, and its root is from where it would stand."""
    sizes, rate, contact = course.mannequin.sizes, course.rate, np.empty((len(q), 2), np.bool_)
    if course.burden is not None:
        q += course.burden.lean
    bear(standing_height(course), course.track, rate, course.crouch, course.pace, work.rhythm, q)
    clear_swings(index_of(course.world), sizes.capsules[FOOT[0]], work.feet, rate)
    join_legs(sizes, rate, course.pace, work.feet, q, contact)
    unsound = next(iter(work.steps[work.steps[:, COST] >= UNSOUND, :3]), None)
    return Walk(q, contact, work.rhythm[:, GROUND] - course.crouch, unsound)
