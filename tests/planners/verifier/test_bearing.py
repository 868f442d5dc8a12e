"""With no foot planted, a body must be borne by its hands and knees, or fall freely."""

import numpy as np
import pytest

from tests.figures import dof
from tests.mannequin.manoeuvres.grounds import (
    ANYONE,
    FLOOR,
    RATE,
    crawled,
    faults_of,
    gap,
    joined,
    terrace,
)

ARMS = [dof(f"{side}_shoulder_flexion") for side in ("left", "right")]


def kneeling_for(seconds, change, world=FLOOR):
    """Down, some seconds in which `change` is added to the pose and taken away again, and up."""
    down, up = crawled(FLOOR, ANYONE, [])
    share = np.minimum(3 * np.sin(np.linspace(0, np.pi, int(seconds * RATE))) ** 2, 1)[:, None]
    held = down._replace(q=down.q[-1] + share * change, contact=np.zeros((len(share), 2), bool))
    return faults_of(world, ANYONE, joined([down, held, up]))


def test_resting_on_all_fours_needs_no_planted_foot():
    assert kneeling_for(3, 0.0) == []


def test_hovering_on_all_fours_is_a_fault():
    faults = kneeling_for(4, 0.015 * (np.arange(53) == dof("root_z")))
    assert any("neither has been planted" in fault for fault in faults)


def test_gliding_on_all_fours_is_a_fault():
    down, up = crawled(FLOOR, ANYONE, [])
    q = np.tile(down.q[-1], (2 * RATE, 1))
    q[:, 0] += np.linspace(0, 0.1, len(q))
    up.q[:, 0] += 0.1
    gliding = down._replace(q=q, contact=np.zeros((len(q), 2), bool))
    clip = joined([down, gliding, up._replace(end=up.end._replace(x=0.1))])
    assert any("no limb bears it" in fault for fault in faults_of(FLOOR, ANYONE, clip))


def test_a_glide_of_under_a_second_is_a_fault_too():
    faults = kneeling_for(0.8, 0.02 * (np.arange(53) == dof("root_x")))
    assert any("no limb bears it" in fault for fault in faults)


def test_creeping_slower_than_stillness_is_a_fault():
    faults = kneeling_for(120, 0.012 * (np.arange(53) == dof("root_z")))
    assert any("no limb bears it" in fault for fault in faults)


def test_lifting_both_hands_leaves_the_weight_beyond_the_knees():
    change = np.zeros(53)
    change[ARMS] = 0.8
    (fault,) = kneeling_for(3, change)
    assert "beyond the limbs that bear it" in fault


def test_hands_over_a_hole_bear_nothing():
    faults = kneeling_for(1, 0.0, terrace((-2, 0.3, 0)))
    assert any("beyond the limbs that bear it" in fault for fault in faults)


@pytest.mark.parametrize(
    ("axis", "metres"), [("root_z", 0.04), ("root_z", -0.04), ("root_y", 0.04)]
)
def test_a_jump_that_leaves_its_parabola_is_a_fault(axis, metres):
    world, clip = gap(ANYONE, 0.9)
    assert faults_of(world, ANYONE, clip) == []
    aloft = np.flatnonzero(ANYONE.capsules(clip.q)[:, -1, [2, 5]].min(axis=1) > 0.05)
    clip.q[aloft, dof(axis)] += metres * np.sin(np.linspace(0, np.pi, len(aloft))) ** 2
    assert any("from any free fall" in fault for fault in faults_of(world, ANYONE, clip))


def test_a_jump_in_slow_motion_is_a_fault():
    world, clip = gap(ANYONE, 0.9, rate=1.25 * RATE)
    (fault,) = faults_of(world, ANYONE, clip)
    assert "from any free fall" in fault
