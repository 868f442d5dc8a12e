"""A load that is wider than the walker, at doors with little or nothing to spare."""

import numpy as np
import pytest

from mannequin import Load
from planners.clock import Clock
from planners.search.bulk import guide_for_load
from planners.search.ends import end_states
from planners.search.gates import gate_states
from planners.search.system import system_of
from tests.figures import block
from tests.rooms import BOX, crossing, hall, partition

CUBE = Load.box((0.76, 0.76, 0.76), mass=8)
PANEL = Load.box((0.1, 1.6, 0.5), mass=8)
STRAIGHT = {"start": (-3, -1.5, 0), "goal": (3, -1.5, 0)}


def two_doors(near, far):
    spans = (-2.5, -1.5 - near / 2), (-1.5 + near / 2, 1.5 - far / 2), (1.5 + far / 2, 2.5)
    return hall(*(block(f"pier {n}", (-0.05, 0.05), y, (0, 2.5)) for n, y in enumerate(spans)))


def guided(task):
    system = system_of(task)
    return guide_for_load(system, *end_states(system), Clock())


@pytest.mark.parametrize(
    ("load", "near", "far", "door"),
    [(CUBE, 0.72, 0.9, 1.5), (CUBE, 0.8, 0.9, -1.5), (BOX, 0.72, 0.9, -1.5)],
)
def test_the_guide_takes_the_nearest_door_that_the_load_fits(load, near, far, door):
    _, anchors = guided(crossing(two_doors(near, far), load, **STRAIGHT))
    assert anchors[np.abs(anchors[:, 0]).argmin(), 1] == pytest.approx(door, abs=0.2)


def test_no_door_is_closed_if_none_fits():
    system, anchors = guided(crossing(two_doors(0.7, 0.72), CUBE, **STRAIGHT))
    assert not len(system.ground.marks) and anchors[:, 1].max() < -1.0


@pytest.mark.parametrize(("load", "facing"), [(CUBE, 0.0), (PANEL, np.pi / 2)])
def test_two_states_are_lined_up_with_a_tight_door_and_only_once(load, facing):
    system, anchors = guided(crossing(hall(*partition(0.81, at=0.33)), load))
    before, after = states = np.array(list(gate_states(system, anchors, np.zeros((1, 10)))))
    assert before[0] < -0.9 and after[0] > 0.3 and system.slide_weight(before, after) < np.inf
    assert np.allclose(states[:, 3], facing, atol=0.06)
    assert not list(gate_states(system, anchors, states))


def test_none_is_lined_up_with_a_door_that_is_too_narrow():
    system, anchors = guided(crossing(hall(*partition(0.74)), CUBE))
    assert not list(gate_states(system, anchors, np.zeros((1, 10))))
