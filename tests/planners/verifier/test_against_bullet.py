"""The verifier and pybullet agree about a concave mesh."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from mannequin.skeleton import LOWER, ROOT_DOFS, UPPER
from planners.verifier import verify
from tests.bullet import clearance
from tests.figures import block, fitted_box, motion_of, part, room, standing, stepping, task_for
from worlds.shapes import Mesh, extrusion, tube
from worlds.world import World

BOX = fitted_box()
DOUBT = 0.001  # m; nearer to contact than this, sampling and rounding can decide either way


def alcove():
    outline = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, 0.9), (0.9, 0.9), (0.9, -0.9), (-1, -0.9)]
    hoop = [(0.75 * np.cos(a), 0.75 * np.sin(a), 1.2) for a in np.linspace(-2, 2, 9)]
    return World.from_parts([part("alcove", extrusion(outline, (0, 2)) + tube(hoop, 0.0025))])


def random_motion(rng, spread):
    """Two frames: a random pose, and one that differs by about `spread` in every value."""
    q, contact = standing(2)
    q[:, ROOT_DOFS:] = 0.4 * rng.uniform(LOWER[ROOT_DOFS:], UPPER[ROOT_DOFS:])
    q[:, :ROOT_DOFS] += rng.uniform(-1, 1, ROOT_DOFS) * (0.4, 0.4, 0.2, 0.2, 0.2, np.pi)
    q[1] += rng.normal(0, spread, q.shape[1])
    return motion_of(q, contact, BOX)


def collides(world, motion, load):
    return any(f.kind == "collision" for f in verify(task_for(motion, world, load), motion).faults)


@pytest.mark.parametrize(("spread", "substeps", "trials"), [(0, 1, 80), (0.1, 100, 30)])
def test_random_poses_get_the_same_answer(spread, substeps, trials):
    rng, world = np.random.default_rng(5), alcove()
    answers = []
    for _ in range(trials):
        motion = random_motion(rng, spread)
        distance = clearance(world, motion, BOX, substeps)
        if abs(distance) > DOUBT:
            answers.append(distance < 0)
            assert collides(world, motion, BOX) == (distance < 0)
            assert collides(world, motion, replace(BOX, size=None)) == (distance < 0)
    assert min(answers.count(True), answers.count(False)) > trials / 5


def test_bullet_measures_the_2_mm_under_the_soles():
    assert clearance(room(), motion_of(*stepping(), BOX), BOX, 2) == pytest.approx(0.002, abs=1e-4)


@pytest.mark.parametrize("gap", [0.0003, 0.003, 0.05])
def test_bullet_measures_the_gap_at_a_corner_of_the_load(gap):
    motion = motion_of(*standing(2), BOX)
    motion.T_world_load[:, :3, :3] = Rotation.from_rotvec([0.3, 0.5, 0.7]).as_matrix()
    motion.T_world_load[:, :3, 3] = (3, 0, 1)
    front = 3 + (BOX.vertices @ motion.T_world_load[0, 0, :3]).max()
    world = World.from_parts([block("wall", (front + gap, 5), (-1, 1), (0, 2))])
    assert clearance(world, motion, BOX) == pytest.approx(gap, abs=1e-4)


def test_bullet_reads_a_mesh_that_is_too_large_for_one_shape():
    slab = room()
    far = Mesh(slab.vertices - (0, 0, 1), np.tile(slab.faces, (4000, 1)))
    world = World.from_parts([part("far", far), *slab.parts()])
    assert clearance(world, motion_of(*standing(2))) == pytest.approx(0.002, abs=1e-4)
