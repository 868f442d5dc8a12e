"""The second check can fail: each engine finds each kind of planted contact."""

import ast
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from experiments import trust
from experiments.trust import __main__ as command
from experiments.trust import culling
from experiments.trust.checking import REACH, check
from experiments.trust.samples import WAYS
from experiments.trust.summary import false_solved, summary
from experiments.trust.tasks import FAMILY, drawn, families
from mannequin import Mannequin
from planners import plan
from planners.batches import read_batch
from planners.stages import arcs
from tests.bullet import clearance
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
    task_for,
)
from worlds import World
from worlds.shapes import Mesh, tube

BOX = fitted_box()
SAME_MESH = mesh_load(Mesh(BOX.vertices, BOX.faces))
STILL = motion_of(*standing(2), BOX)
FRONT = STILL.T_world_load[0, 0, 3] + BOX.size[0] / 2


def touching(motion, world=None, load=None, way="ends"):
    """The kinds of pair in which there is a contact. The two engines must agree."""
    found = check(task_for(motion, world, load), motion, way)
    bullet, fcl = ({p for p in found if getattr(found[p], name)} for name in ("bullet", "fcl"))
    assert bullet == fcl
    return fcl


def moving(load=None, **moves):
    """Two frames, of which the second differs by these values."""
    q, contact = standing(2)
    for name, value in moves.items():
        q[1, dof(name)] += value
    return motion_of(q, contact, load)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("drop", "found"), [(0.0019, set()), (0.0021, {"foot-world"})])
def test_a_foot_may_not_sink_into_the_ground_at_all(way, drop, found):
    assert touching(moving(root_z=-drop), way=way) == found


@pytest.mark.parametrize("way", WAYS)
def test_a_wire_that_is_met_only_between_two_frames_is_found(way):
    world = room(part("wire", tube([(0.5, -1, 1.65), (0.5, 1, 1.65)], 0.0005)))
    motion = moving(root_x=1.0)
    assert clearance(world, motion, substeps=1) > 0
    assert touching(motion, world, way=way) == {"body-world"}


def test_what_lies_on_the_arc_of_a_hand_is_found_only_by_the_angles():
    motion = moving(left_shoulder_flexion=np.pi / 2)
    halfway = moving(left_shoulder_flexion=np.pi / 4).capsules[1, 0, body("left_hand"), 3:6]
    world = room(block("speck", *((at - 0.001, at + 0.001) for at in halfway)))
    assert (touching(motion, world), touching(motion, world, way="angles")) == (
        set(),
        {"body-world"},
    )


@pytest.mark.parametrize("load", [BOX, SAME_MESH], ids=["box", "mesh"])
@pytest.mark.parametrize("gap", [-0.0002, 0.0002])
def test_a_load_is_measured_against_a_wall_without_any_margin(load, gap):
    world = room(block("wall", (FRONT + gap, 2), (-1, 1), (0, 2)))
    assert touching(STILL, world, load) == ({"load-world"} if gap < 0 else set())
    found = check(task_for(STILL, world, load), STILL, "ends")["load-world"]
    assert gap < 0 or found.gap == pytest.approx(gap, abs=2e-5)


@pytest.mark.parametrize("load", [BOX, SAME_MESH], ids=["box", "mesh"])
def test_a_load_that_swings_through_a_rod_between_two_frames_is_found(load):
    world, poses = room(part("rod", tube([(2, 0, 0), (2, 0, 2)], 0.001))), STILL.T_world_load.copy()
    poses[:, :3, :3] = Rotation.from_euler("z", [[-50], [50]], degrees=True).as_matrix()
    poses[:, :2, 3] = ((1.9, -0.5), (1.9, 0.5))
    motion = replace(STILL, T_world_load=poses)
    assert clearance(world, motion, BOX, substeps=1) > 0
    assert touching(motion, world, load) == {"load-world"}


@pytest.mark.parametrize(
    ("shift", "found"),
    [((0, 0.0015, 0), set()), ((0, 0.004, 0), {"hand-load"}), ((-0.3, 0, 0), {"body-load"})],
)
def test_only_the_hands_may_sink_into_the_load_and_by_2_mm(shift, found):
    poses = STILL.T_world_load.copy()
    poses[1, :3, 3] += shift
    assert touching(replace(STILL, T_world_load=poses), load=BOX) == found


@pytest.mark.parametrize("way", WAYS)
def test_crossed_legs_and_carriers_who_pass_through_each_other_are_found(way):
    assert touching(moving(left_hip_abduction=-0.5), way=way) == {"body-self"}
    q, contact = (np.stack([each, each], axis=1) for each in standing(2))
    q[:, 1, 0] = (1.013, -1.013)
    pair = motion_of(q, contact)
    task = replace(task_for(pair), load=BOX, partner=Mannequin())
    assert check(task, pair, way)["carriers"].bullet == check(task, pair, way)["carriers"].fcl > 0


def test_the_broad_phase_never_claims_more_room_than_there_is():
    rng = np.random.default_rng(0)
    ends = rng.normal(0, 0.1, (1, 6, 2, 3)) + rng.normal(0, 0.01, (45, 6, 2, 3)).cumsum(axis=0)
    triangles, radii = rng.normal(0, 0.2, (8, 3, 3)), np.full(6, 0.03)
    triangles[0, 2] = triangles[0, 1]
    # Distances between many points of each, which the true ones are no greater than.
    on_axes = np.linspace(ends[:, :, 0], ends[:, :, 1], 6, axis=2)
    on_faces = rng.dirichlet([0.3] * 3, 50) @ triangles
    gaps = np.linalg.norm(on_axes[:, :, None, :, None] - on_faces[:, None], axis=-1).min((3, 4))
    near, bounds = culling.near_triangles(ends, radii, triangles, REACH), np.full(gaps.shape, REACH)
    bounds[near.sample, near.part, near.other] = near.bound
    assert (bounds <= gaps - 0.03 + 1e-12).all() and 0.1 < (bounds < REACH).mean() < 0.9


def test_the_check_imports_nothing_of_the_verifier_or_of_the_planners_geometry():
    for name in ("checking", "culling", "engines", "samples"):
        tree = ast.parse(Path(trust.__file__).with_name(f"{name}.py").read_text())
        modules = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
        assert not [
            m for m in modules if m.startswith(("planners.", "worlds.")) and m != "worlds.arrays"
        ]


@pytest.mark.parametrize("family", sorted(FAMILY.keys() - {"buildings", "scenes"}))
def test_a_seed_and_a_number_decide_a_task(family):
    first, again, other = (drawn(family, 0, number) for number in (1, 1, 2))
    assert isinstance(first.world, World) and family in families(40)
    assert first.world.digest == again.world.digest != other.world.digest


def test_the_command_checks_a_plan_and_would_count_a_contact(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(
        sys, "argv", ["trust", "--tasks", "2", "--workers", "1", "--out", str(tmp_path)]
    )
    assert command.main() == 0
    assert capsys.readouterr().out.strip() == (tmp_path / "summary.md").read_text().strip()
    record = next(each for each in read_batch(tmp_path) if each.value["status"] == "solved")
    assert not false_solved([record])
    record.value["ways"]["angles"]["foot-world"][1] = 1
    assert 'False "solved": 1' in summary([record])


@pytest.mark.parametrize(
    ("family", "number"), [("gaits", 396), ("gaits", 1533), ("benchmark", 1934)]
)
def test_a_plan_whose_foot_would_dip_between_frames_gets_more_of_them(family, number, monkeypatch):
    task = drawn(family, 0, number)
    result = plan(task, seed=number)
    monkeypatch.setattr(arcs, "_dips", lambda *_: False)
    coarse = plan(task, seed=number).motion
    assert check(task, coarse, "angles", 0.001)["foot-world"].fcl
    assert not check(task, result.motion, "angles", 0.001)["foot-world"].fcl
    assert result.motion.time[1] < coarse.time[1] / 1.4
    assert result.task.settings == task.settings
