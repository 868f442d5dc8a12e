"""GLB files, in an independent player and in the Khronos validator."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree

from mannequin.figure import figure_of
from planners.exports import export
from tests.mannequin.io.carries import (
    HOSTILE,
    JOINTS,
    TOES,
    UTM,
    assert_t_pose,
    carry,
    distance,
    distant,
    joints_of,
    pair,
    slide,
    unloaded,
    y_up,
)
from tests.mannequin.io.player import Player, khronos_messages
from worlds import InputError, Part, World


@pytest.fixture
def play(tmp_path):
    def exported(result, **options):
        export(result, tmp_path / "a.glb", **options)
        return Player(tmp_path / "a.glb")

    return exported


def among(*parts):
    return replace(carry(), task=replace(carry().task, world=World.from_parts(parts)))


def slivers():
    """A world of triangles with no area, and of colours that are none."""
    line = np.array([[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, 0], [0, 1, 0.0]])
    return among(
        Part("", line, np.array([[0, 1, 2], [0, 3, 1], [1, 1, 2], [0, 1, 4]]), (255, -1, 0)),
        Part("only a point", line, np.array([[1, 1, 1]]), (np.nan, 0, 0)),
    )


@pytest.mark.parametrize(("result", "origin"), [(carry, (0, 0, 0)), (distant, UTM)])
def test_joints_load_and_scene_agree_about_the_recorded_origin(play, result, origin):
    player = play(result(), scene=True)
    task, motion = result().task, result().motion
    recorded = np.array(player.tree["scenes"][0]["extras"]["origin_m"])
    assert recorded == pytest.approx(origin, abs=3 if any(origin) else 0)
    assert player.time == pytest.approx(motion.time, abs=1e-6)
    joints = player.joints(JOINTS + TOES)
    assert distance(joints, joints_of(result(), origin=recorded)) < 1e-5
    assert slide(joints, motion.foot_contact[:, 0]) < 1e-4
    for frame in range(0, len(motion.time), 20):
        pose = motion.T_world_load[frame]
        box = task.load.vertices[task.load.faces] @ pose[:3, :3].T + pose[:3, 3]
        assert distance(player.corners("Load", frame), y_up(box - recorded)) < 1e-5
    scene = np.concatenate([player.corners(name) for name in task.world.part_names])
    assert distance(scene, y_up(task.world.vertices[task.world.faces] - recorded)) < 1e-5


def test_the_skin_moves_as_the_figure_does_with_its_normals_outward(play):
    player, person = play(carry()), carry().task.mannequin
    figure = figure_of(person)
    for frame in range(0, len(player.time), 60):
        poses = person.body_poses(carry().motion.q[frame, 0])[figure.body]
        vertices = np.matvec(poses[:, :3, :3], figure.vertices) + poses[:, :3, 3]
        expected = y_up(vertices[figure.faces]).reshape(-1, 9)
        found = player.corners("MannequinBody", frame)
        assert len(found) == len(expected)
        assert KDTree(found.reshape(-1, 9)).query(expected)[0].max() < 1e-5
        areas = np.cross(found[:, 1] - found[:, 0], found[:, 2] - found[:, 0])
        normals = player.corners("MannequinBody", frame, "NORMAL").mean(axis=1)
        assert np.vecdot(areas, normals).sum() > 0.9 * np.linalg.norm(areas, axis=1).sum()


def test_the_rest_is_a_t_pose_on_the_ground_with_y_along_the_bones(play):
    player, names = play(carry()), JOINTS + TOES
    assert_t_pose(dict(zip(names, player.joints(names, animated=False)[0], strict=True)))
    heights = player.corners("MannequinBody")[..., 1]
    assert (heights.min(), heights.max()) == pytest.approx((0, 1.68), abs=0.02)
    for name in ("Spine", "LeftForeArm", "RightHand", "LeftLeg", "RightToeBase"):
        x, y, z = player.nodes[player.node(name)]["translation"]
        assert y > 0.05 and np.hypot(x, z) < 1e-9


def test_quaternions_keep_their_sign_through_many_turns_of_a_long_motion(play):
    q = np.tile(carry().motion.q[:1], (4500, 1, 1))
    q[:, 0, 5] = np.linspace(0, 20 * np.pi, len(q))
    player = play(unloaded(q))
    turns = [values for (_, path), values in player.tracks.items() if path == "rotation"]
    assert len(turns) == 20
    assert min(np.vecdot(values[1:], values[:-1]).min() for values in turns) > 0.99
    assert distance(player.joints(JOINTS + TOES), joints_of(unloaded(q))) < 1e-5


def test_parts_keep_their_names_and_their_colours_become_linear(play):
    assert not set(HOSTILE) & {node["name"] for node in play(carry()).nodes}
    player = play(carry(), scene=True)
    parts = player.nodes[player.node("World")]["children"]
    assert tuple(player.nodes[part]["name"] for part in parts[:3]) == HOSTILE
    (material,) = player.materials("=1+1")
    color = material["pbrMetallicRoughness"]["baseColorFactor"]
    assert color == pytest.approx([1, 0.21404, 0.00155, 1], abs=1e-5) and material["doubleSided"]


def test_each_person_has_a_skeleton_and_a_shirt_of_their_own(play):
    player = play(pair())
    for person in (0, 1):
        assert distance(player.joints(JOINTS + TOES, person), joints_of(pair(), person)) < 1e-5
    assert player.materials("MannequinBody") != player.materials("Mannequin2Body")
    middle = player.corners("Mannequin2Body", 0).mean(axis=(0, 1))
    assert distance(middle, joints_of(pair(), 1)[0, 0]) < 0.5


@pytest.mark.parametrize("result", [carry, distant, pair, slivers])
def test_the_khronos_validator_finds_no_error_and_no_warning(tmp_path, result):
    export(result(), tmp_path / "a.glb", scene=result is not pair)
    assert [m for m in khronos_messages(tmp_path / "a.glb") if m["severity"] < 2] == []


def test_what_single_precision_cannot_hold_is_refused(play):
    with pytest.raises(InputError, match="not a number within"):
        play(among(Part("vast", 1e40 * np.eye(3), np.array([[0, 1, 2]]))), scene=True)
    result = unloaded(carry().motion.q[:3])
    time = np.array([0, 0.03, 0.03 + 1e-12])
    with pytest.raises(InputError, match="too close in time"):
        play(replace(result, motion=replace(result.motion, time=time)))
