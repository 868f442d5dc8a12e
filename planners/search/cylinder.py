"""The upright cylinder that stands for a task's person in every search."""

from typing import Any, NamedTuple

from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.skeleton import CLAVICLE, UPPER_ARM
from planners.tasks import Task

SWAY = 0.035  # m beside the shoulders, at the reference stature
DUCKED, CROUCHED = 0.89, 0.78  # of the stature: with the spine bent; with the knees too
HIGHEST_STEP = 0.155  # of the stature
HEADROOM = 0.03  # m above the head, below which an obstacle makes a way less pleasant
ELBOW_ROOM = 0.3  # m beside the cylinder, likewise


class Cylinder(NamedTuple):
    """The sizes in a `Room`, in metres."""

    radius: float
    crouched: float
    ducked: float
    upright: float
    step: float
    limit: float


def cylinder_of(task: Task[Any]) -> Cylinder:
    stature, sizes = task.mannequin.stature, task.mannequin.sizes
    shoulder = sizes.offsets[CLAVICLE[0], 1] + sizes.offsets[UPPER_ARM[0], 1]
    sway = SWAY * stature / REFERENCE_STATURE + task.gait.sway
    radius = float(shoulder + sizes.capsules[CLAVICLE[0], 6] + sway)
    heights = (CROUCHED * stature, DUCKED * stature, stature + HEADROOM)
    step = min(float(task.settings.max_step), HIGHEST_STEP * stature)
    return Cylinder(radius, *heights, step, radius + ELBOW_ROOM)
