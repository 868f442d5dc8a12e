"""Planted feet must lie on the ground, whatever its slope."""

from dataclasses import replace

import numpy as np
import pytest

from planners import Settings
from planners.verifier import verify
from tests.figures import block, dof, motion_of, standing, task_for
from worlds import Part, World

HEEL, TOE, RADIUS, AXIS = -0.025, 0.15, 0.04, 0.035  # m: the foot's capsule, from the ankle


def stances(q, contact, world):
    motion = motion_of(q, contact)
    faults = verify(task_for(motion, world), motion).faults
    assert {fault.kind for fault in faults} <= {"stance"}
    return [fault.detail for fault in faults if fault.parts[0] == "left_foot"]


def slabs(*spans, top=0.0):
    return World.from_parts(block("slab", x, (-1, 1), (-1, top)) for x in spans)


@pytest.mark.parametrize(
    ("world", "lacking"),
    [
        (slabs((-1, 1)), None),
        (slabs((-1, 1), top=-0.002), None),
        (slabs((-1, 1), top=-0.004), "heel or the toe"),
        (slabs((-1, 0.1)), None),  # The toes overhang a tread.
        (slabs((-1, 0.04)), "toe"),
        (slabs((0.085, 1)), "heel"),
        (slabs((-1, 0), (0.12, 1)), None),  # A crack.
    ],
)
def test_a_planted_foot_needs_ground_under_both_its_ends(world, lacking):
    expected = [f"it is planted with nothing within 5 mm under the {lacking}"] * bool(lacking)
    assert stances(*standing(), world) == expected


def test_a_foot_that_stands_on_air_cannot_hide_behind_its_flag():
    q, contact = standing(15)
    contact[:, 0], contact[5:10, 1] = False, False
    half = World.from_parts([block("half", (-1, 1), (-1, 0), (-1, 0))])
    on_air = set(stances(q, contact, half)) - set(stances(q, contact, slabs((-1, 1))))
    assert ["nothing within 5 mm" in detail for detail in on_air] == [True]


def on_a_slope(ground, foot):
    """Standing with the toes `foot` degrees up, where the lower end of the foot is 2 mm from a
    plane that rises ahead by `ground` degrees."""
    (q, contact), tilt, slope = standing(), np.radians(foot), np.radians(ground)
    q[:, [dof("left_ankle_dorsiflexion"), dof("right_ankle_dorsiflexion")]] = tilt
    ends = np.array([HEEL - 1j * AXIS, TOE - 1j * AXIS]) * np.exp(1j * tilt) + 0.077j
    offset = (ends * np.exp(-1j * slope)).imag.min() - RADIUS - 0.002
    line = (np.array([-2, 2]) + 1j * offset) * np.exp(1j * slope)
    corners = np.array([(point.real, y, point.imag) for point in line for y in (-2, 2)])
    return q, contact, World.from_parts([Part("slope", corners, np.array([[0, 2, 3], [0, 3, 1]]))])


@pytest.mark.parametrize(
    ("ground", "foot", "sound"),
    [
        (15, 15, True),
        (-25, -25, True),
        (28, 28, True),
        (28, 6, False),
        (15, 0, False),
        (-15, 0, False),
        (0, 6, False),
        (0, -6, False),
    ],
)
def test_on_a_slope_a_foot_lies_along_it(ground, foot, sound):
    assert (stances(*on_a_slope(ground, foot)) == []) == sound


@pytest.mark.parametrize("speed", [1.2, 4.0])
def test_only_a_task_that_runs_may_move_at_a_runners_speed(speed):
    q, contact = standing(31)
    q[:, dof("root_x")] = np.linspace(0, 4, 31)
    motion = motion_of(q, contact)
    task = replace(task_for(motion), settings=Settings(speed=speed))
    assert any(fault.kind == "smoothness" for fault in verify(task, motion).faults) == (speed < 2)
