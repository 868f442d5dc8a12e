"""Fitting the motor to a task's person, gait and load."""

import functools
import math
from dataclasses import replace

from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.body import Mannequin
from mannequin.gait.course import Burden
from mannequin.gait.parametric import ParametricGait
from mannequin.grip import grip_of
from mannequin.load import Load
from mannequin.motion import frame_rate_for
from planners.agents.motor.crossing import TOE, widest
from planners.agents.motor.figure import Figure, figure_of
from planners.agents.motor.frames import Performer
from planners.agents.motor.options import Size
from planners.extensions.gaits import PluggedGait
from planners.search.cylinder import SWAY, cylinder_of
from planners.tasks import Task
from worlds.errors import InputError
from worlds.open_floor import open_floor

BRISKEST = 1.9  # m/s at the reference stature: what any task allows, however slow
HURDLE = 0.25  # m at the reference stature
BODY_BOXES = 3  # of the envelope, before those of the forearms and the load
ROOM = 0.02  # m before the toes or a load


def fitted(task: Task) -> tuple[Figure, Size]:
    if isinstance(task.gait, PluggedGait):
        raise InputError(
            f"the gait {task.gait.name!r} walks whole courses, and an agent takes single steps; "
            "give a style, or a plug-in that is a ParametricGait"
        )
    if not isinstance(task.gait, ParametricGait):
        raise InputError(
            "an agent's gait must be a ParametricGait, since captures hold no single steps; "
            'give ParametricGait.named("normal") or another style'
        )
    rate = frame_rate_for(task.speed, task.settings.frame_rate)
    figure = _figure(task.mannequin, task.gait, task.load, rate, task.speed)
    figure = replace(figure, performer=replace(figure.performer, world=task.world))
    cylinder, size = cylinder_of(task), task.mannequin.stature / REFERENCE_STATURE
    upright = figure.boxes[0]
    ahead = max(float((upright[:, 0] + upright[:, 3]).max()), TOE * size) + ROOM
    return figure, Size(
        radius=max(
            cylinder.radius, float((abs(upright[:, 1]) + upright[:, 4]).max()) + SWAY * size
        ),
        trunk=cylinder.radius,
        under=float((upright[BODY_BOXES:, 2] - upright[BODY_BOXES:, 5]).min())
        if task.load
        else 0.0,
        slim=ahead if task.load is None else math.inf,
        ahead=ahead,
        height=cylinder.upright,
        lowest=cylinder.upright - figure.deepest,
        step=cylinder.step,
        hurdle=HURDLE * min(size, 1.0),
        gap=widest(figure.cadence(task.speed, 0.0, 0.0)),
    )


@functools.lru_cache(maxsize=16)
def _figure(
    person: Mannequin, gait: ParametricGait, load: Load | None, rate: float, speed: float
) -> Figure:
    grip = grip_of(person, load)
    burden = None if load is None else Burden(load.mass, grip.lean)
    performer = Performer(open_floor(), person, gait, grip, burden, rate, speed)
    return figure_of(
        performer, max(speed, BRISKEST * math.sqrt(person.stature / REFERENCE_STATURE))
    )
