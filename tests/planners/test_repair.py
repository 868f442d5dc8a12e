"""Stage III alone, on a straight walk past an obstacle that Stage I never saw."""

import numpy as np
import pytest

from mannequin.skeleton import DOF_GROUPS
from planners import Settings, verify
from planners.clock import Clock
from planners.search.ends import end_states
from planners.search.path import Path
from planners.search.system import system_of
from planners.stages.animation import animate, motion_of
from planners.stages.repair import Unrepaired, repair
from planners.stages.trajectory import time_path
from tests.figures import block
from tests.rooms import ACROSS, BOX, crossing, hall

LEGS = np.array(DOF_GROUPS) == "locomotion"


def before_and_after(obstacle, load, **more):
    task = crossing(hall(obstacle), load, start=(-4, 0, 0), goal=(4, 0, 0), **more)
    system = system_of(task)
    walk = animate(system, time_path(system, Path(np.array(end_states(system)), np.array([0]))))
    mended, repairs = repair(system, walk, np.random.default_rng(0), Clock())
    return task, motion_of(system, walk), motion_of(system, mended), repairs


@pytest.mark.parametrize(
    ("kind", "obstacle", "load"),
    [
        ("arms", block("handle", (-0.3, 0.3), (0.23, 0.6), (0.7, 0.85)), None),
        ("spine", block("beam", (0, 0.1), ACROSS, (1.62, 1.9)), None),
        ("spine", block("beam", (0, 0.1), ACROSS, (1.62, 1.9)), BOX),
        ("loop", block("shelf", (0, 0.1), (0.245, 0.6), (0.7, 1.05)), BOX),
    ],
)
def test_a_repair_frees_the_walk_and_leaves_the_legs_and_both_ends_alone(kind, obstacle, load):
    task, before, after, repairs = before_and_after(obstacle, load)
    assert {fault.parts[1] for fault in verify(task, before).faults} == {obstacle.name}
    assert verify(task, after).passed
    assert kind in {repair.kind for repair in repairs}
    assert np.array_equal(before.q[..., LEGS], after.q[..., LEGS])
    assert np.array_equal(before.q[:45], after.q[:45])
    assert np.array_equal(before.q[-45:], after.q[-45:])


def test_a_plugin_can_move_the_load_and_the_hands_follow():
    def shift(collision):
        for change in collision.rng.normal(0, 0.06, (500, 6)) * (1, 1, 1, 0, 0, 0):
            hold = collision.poses.hold + collision.fade[:, None] * change
            if not collision.faulty(poses := collision.poses._replace(hold=hold)).any():
                return poses
        return None

    shelf = block("shelf", (0, 0.1), (0.245, 0.6), (0.7, 1.05))
    task, before, after, repairs = before_and_after(shelf, BOX, settings=Settings(repair=shift))
    assert [repair.kind for repair in repairs] == ["<shift>"]
    assert verify(task, after).passed and not verify(task, before).passed
    assert np.abs(after.T_world_load - before.T_world_load)[:, :3, 3].max() > 0.02


def test_a_beam_at_the_waist_has_no_repair():
    with pytest.raises(Unrepaired, match="head or trunk"):
        before_and_after(block("beam", (0, 0.1), ACROSS, (1.15, 1.9)), None)
