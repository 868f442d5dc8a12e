"""A box that is taken from a table and put back, broken in one way each."""

from dataclasses import replace

import numpy as np
import pytest

from mannequin import Load, Mannequin
from mannequin.load import REST_GAP
from mannequin.skeleton import SIDES
from planners.tasks import Place
from planners.verifier import verify
from planners.verifier.hands import hand_faults
from tests.figures import (
    PERSON,
    block,
    dof,
    edited,
    fitted_box,
    motion_of,
    room,
    standing,
    stepping,
    task_for,
)

BOX = fitted_box()
FRAMES, TAKEN, LIFTED = 81, 15, 20


def ramp(first, last):
    """Up between two frames, and down again as long before the end."""
    frame = np.minimum(np.arange(FRAMES), np.arange(FRAMES)[::-1])
    return np.sin(np.pi / 2 * np.clip((frame - first) / (last - first), 0, 1)) ** 2


def lift(load=BOX):
    """The arms swing in to the box, the elbows lift it, and all of that runs backwards."""
    q = motion_of(*standing(FRAMES), BOX).q[:, 0]
    for side in SIDES:
        q[:, dof(f"{side}_elbow_flexion")] += 0.15 * ramp(LIFTED, 40)
    held = motion_of(*standing(1), BOX).T_world_load[0]
    hand = PERSON.body_poses(q)[:, 9]
    T_world_load = hand @ np.linalg.inv(hand[0]) @ held
    for side in SIDES:
        q[:, dof(f"{side}_shoulder_rotation")] = 0.2 * (1 - ramp(0, TAKEN))
    motion = replace(
        motion_of(q, standing(FRAMES)[1]),
        T_world_load=T_world_load,
        hand_contact=np.tile(ramp(TAKEN - 1, TAKEN)[:, None, None] > 0.5, (1, 1, 2)),
        load_resting=ramp(LIFTED, 40) == 0,
    )
    x, _, z = held[:3, 3] - (0, 0, 0.1)
    place = Place((x, 0, z), 0)
    return replace(task_for(motion, table(x, z), load), pick=place, put=place), motion


def table(x, z, along=(-0.2, 0.4), across=(-0.4, 0.4), drop=0.0):
    top = z - REST_GAP - drop
    return room(block("table", np.add(x, along), across, (top - 0.03, top)))


def found(task, motion):
    return {(fault.kind, *fault.parts) for fault in verify(task, motion).faults}


@pytest.mark.parametrize("load", [BOX, replace(BOX, size=None), replace(BOX, pinned=True)])
def test_a_sound_lift_passes(load):
    assert verify(*lift(load)).faults == ()


@pytest.mark.parametrize("load", [BOX, replace(BOX, size=None)])
@pytest.mark.parametrize(
    ("support", "stays"),
    [
        ({"along": (-0.02, 0.4)}, True),
        ({"along": (0.02, 0.4)}, False),
        ({"across": (-0.4, -0.02)}, False),
        ({"drop": 0.002}, True),
        ({"drop": 0.005}, False),
    ],
)
def test_a_load_rests_only_where_it_can_neither_tip_nor_fall(load, support, stays):
    task, motion = lift(load)
    x, _, z = task.pick.position
    faults = found(replace(task, world=table(x, z, **support)), motion)
    assert faults == (set() if stays else {("rest", "load", "the ground")})


def test_a_load_may_bridge_two_rails():
    task, motion = lift()
    x, _, z = task.pick.position
    top = (z - 0.03, z - REST_GAP)
    rails = [block("rail", (x - 0.2, x + 0.2), y, top) for y in ((-0.15, -0.1), (0.1, 0.15))]
    assert found(replace(task, world=room(*rails)), motion) == set()


def test_a_load_that_sinks_into_its_support_collides():
    task, motion = lift()
    x, _, z = task.pick.position
    world = table(x, z, drop=-0.003)
    assert ("collision", "load", "table") in found(replace(task, world=world), motion)


def test_a_load_that_is_called_resting_must_be_still():
    task, motion = lift()
    motion = replace(motion, load_resting=np.ones(FRAMES, bool))
    assert found(task, motion) == {("rest", "load", "the ground")}


@pytest.mark.parametrize("frame", [LIFTED, 40])
def test_a_load_that_is_not_at_rest_needs_both_hands(frame):
    task, motion = lift()
    motion = replace(motion, hand_contact=edited(motion.hand_contact, (frame, 0, 1), False))
    assert found(task, motion) == {("grasp", "right_hand", "load")}


def test_a_hand_that_holds_may_not_slip():
    task, motion = lift()
    sagging = motion.T_world_load.copy()
    sagging[:, 2, 3] -= 0.003 * ramp(30, 40)
    faults = verify(task, replace(motion, T_world_load=sagging)).faults
    assert [fault.detail for fault in faults] == ["the hand slips by 3.0 mm"] * 2


@pytest.mark.parametrize("size", [True, False])
def test_hands_that_do_not_touch_the_load_do_not_hold_it(size):
    narrow = Load.box(np.subtract(BOX.size, (0, 0.06, 0)), 5)
    task, motion = lift(narrow if size else replace(narrow, size=None))
    assert found(task, motion) == {("grasp", f"{side}_hand", "load") for side in SIDES}


def test_hands_on_top_of_a_load_cannot_lift_it():
    low = Load.box((0.3, 0.8, 0.0775), 5)
    task, motion = lift(low)
    under = np.eye(4)
    under[2, 3] = -0.1 + 0.0775 / 2
    motion = replace(motion, T_world_load=motion.T_world_load @ under)
    assert found(task, motion) == {("grasp", "left_hand", "right_hand")}


def test_a_load_that_lies_on_the_hands_may_not_be_turned_over():
    tray = Load.box((0.3, 0.8, 0.1), 5)
    motion = motion_of(*standing(3), BOX)
    T_world_load = motion.T_world_load.copy()
    T_world_load[:, 2, 3] += 0.0725
    motion = replace(motion, hand_contact=motion.holding, load_resting=motion.resting)
    task = task_for(motion, load=tray)
    assert not list(hand_faults(task, tray, motion, T_world_load))
    motion.capsules[2] *= (1, -1, -1, 1, -1, -1, 1)
    T_world_load[2] = np.diag([1, -1, -1, 1]) @ T_world_load[2]
    assert [fault.frame for fault in hand_faults(task, tray, motion, T_world_load)] == [2]


def test_given_grasps_must_be_kept():
    x, y, _ = BOX.grasps[0].point
    pinned = Load.box(BOX.size, 5, grasps=[(x, y, 0.03), (x, -y, 0.03)])
    assert found(*lift(replace(pinned, pinned=False))) == set()
    assert found(*lift(pinned)) == {("grasp", f"{side}_hand", "load") for side in SIDES}


def test_a_free_hand_may_not_pass_through_the_load():
    task, motion = lift()
    q = edited(motion.q, (slice(0, 3), 0, dof("left_shoulder_rotation")), -0.02)
    faults = found(task, replace(motion, q=q, capsules=PERSON.capsules(q)))
    assert ("load_collision", "left_hand", "load") in faults


def test_a_lift_that_would_topple_the_person_fails():
    # 0.42 m ahead, 60 kg take the centre of mass of 135 kg past toes that end at 0.17 m.
    assert found(*lift(replace(BOX, mass=30))) == set()
    assert found(*lift(replace(BOX, mass=60))) == {("balance", "body", "the ground")}


@pytest.mark.parametrize("name", ["pick", "put"])
@pytest.mark.parametrize(("shift", "heading"), [((0, 0.03, 0), 0), ((0, 0, 0.1), 0), (0, 3)])
def test_the_load_begins_at_the_pick_and_ends_at_the_put(name, shift, heading):
    task, motion = lift()
    moved = Place(np.add(task.pick.position, shift), heading)
    assert found(replace(task, **{name: moved}), motion) == {("incomplete", "load", name)}


def test_without_a_pick_or_a_put_the_load_is_in_the_hands_at_that_end():
    task, motion = lift()
    faults = found(replace(task, pick=None, put=None), motion)
    assert faults == {("incomplete", "load", "start"), ("incomplete", "load", "goal")}


def test_a_job_without_its_flags_is_malformed():
    task, motion = lift()
    faults = found(task, replace(motion, hand_contact=None, load_resting=None))
    assert faults == {("malformed", "motion", name) for name in ("hand_contact", "load_resting")}


def test_a_partner_must_be_there_in_their_own_size_and_hold_the_load():
    task, motion = lift()
    task = replace(task, partner=Mannequin(1.6, 60))
    assert found(task, motion) == {("malformed", "motion", "q")}
    q = np.concatenate([motion.q, motion.q + np.eye(53)[dof("root_y")] * 2], axis=1)
    two = replace(
        motion,
        q=q,
        capsules=PERSON.capsules(q),
        foot_contact=np.ones((FRAMES, 2, 2), bool),
        hand_contact=np.concatenate([motion.hand_contact, np.zeros((FRAMES, 1, 2), bool)], axis=1),
    )
    faults = found(task, two)
    assert ("grasp", "left_hand of person 2", "load") in faults
    assert any(kind == "kinematics" and "person 2" in part for kind, part, _ in faults)


@pytest.mark.parametrize(
    ("via", "missed"),
    [
        ([Place((0.5, 0.2)), Place((1.5, 0, 0), 10)], None),
        ([Place((0.5, 0.3))], 1),
        ([Place((1.5, 0)), Place((0.5, 0))], 2),
        ([Place((1, 0), 90)], 1),
        ([Place((1, 0, 3))], 1),
    ],
)
def test_waypoints_are_passed_in_their_order(via, missed):
    motion = motion_of(*stepping(16))
    faults = found(replace(task_for(motion), via=via), motion)
    assert faults == ({("incomplete", "body", f"waypoint {missed}")} if missed else set())
