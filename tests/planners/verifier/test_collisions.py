"""Contacts at frames and between them, each beside a near miss."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from planners.verifier import verify
from tests.figures import (
    block,
    body,
    dof,
    fitted_box,
    mesh_load,
    motion_of,
    part,
    room,
    standing,
    stepping,
    task_for,
)
from worlds.shapes import Mesh, box, extrusion, tube
from worlds.world import World

BOX = fitted_box()
SAME_MESH = mesh_load(Mesh(BOX.vertices, BOX.faces))
CONTACTS = ("collision", "self_collision", "load_collision", "inside_solid")


def contacts(motion, world=None, load=None):
    faults = verify(task_for(motion, world, load), motion).faults
    return [(fault.kind, fault.frame, *fault.parts) for fault in faults if fault.kind in CONTACTS]


def leap(load=None, **moves):
    """A figure that stands, and is somewhere else from frame 5 on."""
    q, contact = standing()
    for name, value in moves.items():
        q[5:, dof(name)] = value
    return motion_of(q, contact, load)


def rod(z, x=0.5):
    return part("rod", tube([(x, -1, z), (x, 1, z)], 0.0025))


def test_a_2_mm_wall_is_found_between_two_frames():
    world = room(block("wall", (0.5, 0.502), (-1, 1), (0, 2)))
    found = contacts(leap(root_x=1), world)
    assert len(found) == 20
    assert {(kind, frame, other) for kind, frame, _, other in found} == {("collision", 4, "wall")}
    assert contacts(leap(root_x=-1), world) == []


@pytest.mark.parametrize(
    ("gap", "expected"), [(-1e-4, [("collision", 4, "head", "rod")]), (5e-4, [])]
)
def test_a_5_mm_rod_that_grazes_the_head_is_found_between_two_frames(gap, expected):
    motion = leap(root_x=1)
    crown = motion.capsules[0, 0, body("head"), [5, 6]].sum()
    assert contacts(motion, room(rod(crown + 0.0025 + gap))) == expected


def test_the_message_names_the_frames_and_the_parts():
    motion = leap(root_x=1)
    faults = verify(task_for(motion, room(rod(1.7))), motion).faults
    assert "frame 4: collision, head and rod: they touch on the way to frame 5" in map(str, faults)


@pytest.mark.parametrize("frame", [0, 7, 8, 511, 512, 513, 599])
def test_capsules_edited_into_a_wall_collide_at_that_frame_alone(frame):
    motion = motion_of(*standing(600))
    motion.capsules[frame, 0, body("head"), [0, 3]] += 0.5
    world = room(block("wall", (0.55, 0.7), (-1, 1), (0, 2)))
    assert contacts(motion, world) == [("collision", frame, "head", "wall")]


@pytest.mark.parametrize(("height", "wrong"), [(0.001, False), (0.003, True)])
def test_feet_are_not_excused_from_touching_the_ground(height, wrong):
    world = room(block("mat", (-1, 1), (0, 1), (0, height)))
    found = contacts(motion_of(*stepping()), world)
    assert found[:1] == [("collision", 0, "left_foot", "mat")] * wrong


@pytest.mark.parametrize(("gap", "wrong"), [(0.001, False), (-0.001, True)])
def test_a_millimetre_counts_500_km_from_the_origin(gap, wrong):
    q, contact = stepping()
    q[:, :2] += 500_000
    motion = motion_of(q, contact)
    side = motion.capsules[0, 0, body("left_hand"), [4, 6]].sum() + gap
    world = World.from_parts([block("wall", (499_000, 501_000), (side, side + 1), (0, 2))])
    assert contacts(motion, world) == [("collision", 0, "left_hand", "wall")] * wrong


def test_a_figure_inside_a_solid_touches_nothing_but_fails():
    motion = motion_of(*stepping())
    tank = block("tank", (-1, 1), (-1, 1), (0, 2))
    assert contacts(motion, room(tank)) == [("inside_solid", 0, "pelvis", "tank")]
    assert (
        contacts(motion, World.from_parts([tank, block("pen", (0.8, 0.9), (0, 0.1), (0, 1))])) == []
    )


def test_a_hand_in_a_thigh_is_a_self_collision():
    assert ("self_collision", 5, "left_hand", "left_thigh") in contacts(
        leap(left_shoulder_abduction=-0.1)
    )
    assert contacts(leap(left_shoulder_abduction=0)) == []


@pytest.mark.parametrize(("abduction", "wrong"), [(-0.2, True), (0, False)])
def test_a_leg_that_swings_through_the_other_is_found_between_two_frames(abduction, wrong):
    q, contact = standing()
    q[:, dof("root_z")] += 0.2
    q[:, dof("left_hip_abduction")] = abduction
    q[:, dof("left_hip_flexion")] = np.where(np.arange(10) < 5, -0.5, 0.5)
    found = contacts(motion_of(q, contact))
    assert (("self_collision", 4, "left_shank", "right_shank") in found) == wrong
    assert bool(found) == wrong


@pytest.mark.parametrize(("gap", "wrong"), [(-1e-4, True), (5e-4, False)])
def test_two_people_who_brush_hands_in_passing_collide(gap, wrong):
    q, contact = standing()
    reach = motion_of(q, contact).capsules[0, 0, body("left_hand"), [4, 6]].sum()
    other = q.copy()
    other[:, :2] = (-1, 2 * reach + gap)
    other[5:, 0] = 1.3
    motion = motion_of(np.stack([q, other], axis=1), np.stack([contact, contact], axis=1))
    expected = ("collision", 4, "left_hand of person 1", "right_hand of person 2")
    assert contacts(motion) == [expected] * wrong


@pytest.mark.parametrize("load", [BOX, SAME_MESH])
@pytest.mark.parametrize(("gap", "wrong"), [(-1e-4, True), (5e-4, False)])
def test_a_load_that_sweeps_past_a_post_is_found_between_two_frames(load, gap, wrong):
    motion = leap(load, root_y=2)
    front = motion.T_world_load[0, 0, 3] + 0.15 + gap
    world = room(block("post", (front, front + 0.005), (0.7, 0.705), (0, 2)))
    assert contacts(motion, world, load) == [("collision", 4, "load", "post")] * wrong


@pytest.mark.parametrize("solid", [True, False])
@pytest.mark.parametrize(("gap", "wrong"), [(-1e-4, True), (5e-4, False)])
def test_a_turning_plank_sweeps_an_arc_and_not_a_chord(solid, gap, wrong):
    plank = box((-1, 1), (-0.01, 0.01), (-0.01, 0.01))
    load = replace(mesh_load(plank), size=(2, 0.02, 0.02) if solid else None)
    motion = motion_of(*standing(), load)
    motion.T_world_load[:, :3, 3] = (3, 0, 1)
    angles = np.where(np.arange(10) < 5, -0.7, 0.9)[:, None]
    motion.T_world_load[:, :3, :3] = Rotation.from_euler("z", angles).as_matrix()
    world = room(block("wall", (3 + np.hypot(1, 0.01) + gap, 5), (-1, 1), (0, 2)))
    assert contacts(motion, world, load) == [("collision", 4, "load", "wall")] * wrong


@pytest.mark.parametrize(("y", "wrong"), [(0.0, False), (0.097, False), (0.099, True)])
def test_a_post_fits_in_the_notch_of_a_concave_load(y, wrong):
    notch = [(0.6, 0.1), (0.2, 0.1), (0.2, -0.1), (0.6, -0.1)]
    outline = [(-0.15, -0.17), (0.6, -0.17), *notch[::-1], (0.6, 0.17), (-0.15, 0.17)]
    load = mesh_load(extrusion(outline, (-0.1, 0.1)))
    world = room(block("post", (0.95, 0.96), (y - 0.002, y + 0.002), (0, 2)))
    assert (
        contacts(motion_of(*stepping(), load), world, load)
        == [("collision", 0, "load", "post")] * wrong
    )


@pytest.mark.parametrize(("load", "kind"), [(BOX, "collision"), (SAME_MESH, "inside_solid")])
def test_a_part_of_the_world_inside_the_load_is_found(load, kind):
    motion = motion_of(*standing(), load)
    world = room(block("bolt", *(motion.T_world_load[0, :3, 3:] + (-0.01, 0.01))))
    assert [(k, frame, set(parts)) for k, frame, *parts in contacts(motion, world, load)] == [
        (kind, 0, {"bolt", "load"})
    ]


def test_a_body_inside_the_load_is_found():
    load = mesh_load(box((-1, 1), (-1, 1), (-1.08, 1)))
    motion = motion_of(*standing(), load)
    assert ("inside_solid", 0, "head", "load") in contacts(motion, load=load)


@pytest.mark.parametrize("load", [BOX, SAME_MESH])
def test_a_load_that_passes_through_the_head_is_found_between_two_frames(load):
    motion = motion_of(*standing(), load)
    motion.T_world_load[:, :3, 3] = (1, 0, 1.8)
    motion.T_world_load[5:, 0, 3] = -1
    assert contacts(motion, load=load) == [("load_collision", 4, "head", "load")]
    motion.T_world_load[:, 2, 3] = 1.86
    assert contacts(motion, load=load) == []


@pytest.mark.parametrize(("gap", "wrong"), [(-1e-4, True), (5e-4, False)])
def test_a_turning_load_that_grazes_the_body_is_found_between_two_frames(gap, wrong):
    load = mesh_load(box((-1, 1), (-0.01, 0.01), (-0.01, 0.01)))
    motion = motion_of(*standing(), load)
    x, _, z, *_, radius = motion.capsules[0, 0, body("head")]
    motion.T_world_load[:, :3, 3] = (x + radius + gap + np.hypot(1, 0.01), 0, z)
    angles = np.where(np.arange(10) < 5, -0.7, 0.9)[:, None]
    motion.T_world_load[:, :3, :3] = Rotation.from_euler("z", angles).as_matrix()
    assert contacts(motion, load=load) == [("load_collision", 4, "head", "load")] * wrong


@pytest.mark.parametrize(("depth", "wrong"), [(0.0019, False), (0.0021, True)])
def test_a_hand_may_sink_2_mm_into_the_load(depth, wrong):
    motion = motion_of(*standing(), BOX)
    motion.T_world_load[9, 1, 3] += 0.0005 + depth
    assert contacts(motion, load=BOX) == [("load_collision", 9, "left_hand", "load")] * wrong
