import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from mannequin import Load, Mannequin
from mannequin.skeleton import BODY_NAMES
from planners.report.clearance import LIMIT, body_clearance, load_clearance
from planners.report.people import standing
from tests.figures import block
from tests.rooms import BOX, hall
from worlds import Part, World
from worlds.shapes import ball, box


def at(places, rotations=None):
    poses = np.tile(np.eye(4), (len(places), 1, 1))
    poses[:, :3, 3] = places
    poses[:, :3, :3] = np.eye(3) if rotations is None else rotations
    return poses


def test_the_body_is_as_far_from_a_beam_as_the_top_of_its_head():
    person = Mannequin()
    capsules = person.capsules(standing(person, np.zeros((1, 3)), np.zeros(1))[:, 0])
    head = capsules[0, BODY_NAMES.index("head")]
    world = hall(block("beam", (-1, 1), (-1, 1), (1.9, 2.0)))
    assert body_clearance(world, capsules) == pytest.approx(1.9 - head[5] - head[6], abs=1e-3)
    assert body_clearance(hall(), capsules) == LIMIT


def test_a_box_is_measured_to_a_point_beside_any_face_edge_or_corner():
    rng = np.random.default_rng(0)
    speck = World.from_parts([Part("speck", 1e-6 * np.eye(3), np.array([[0, 1, 2]]))])
    places, turns = rng.uniform(-0.55, 0.55, (400, 3)), Rotation.random(400, rng)
    outside = np.abs(turns.inv().apply(-places)) - np.array(BOX.size) / 2
    true = np.linalg.norm(outside.clip(min=0), axis=1)
    found = load_clearance(speck, BOX, at(places, turns.as_matrix()))
    assert found[true > 0] == pytest.approx(true.clip(max=LIMIT)[true > 0], abs=1e-3)


def test_a_mesh_is_never_said_to_be_farther_than_it_is_and_its_hollows_count():
    sphere, side = ball(0.2, 24), (-0.2, 0.2)
    round_load = Load.from_mesh(sphere.vertices, sphere.faces, 1)
    (gap,) = load_clearance(hall(), round_load, at([(4.7, 0, 1)]))
    assert 0.09 < gap <= 0.1 + 1e-3
    fork = box(side, (-0.3, -0.28), side) + box(side, (0.28, 0.3), side)
    load = Load.from_mesh(fork.vertices, fork.faces, 1, grasps=[(0, 0.3, 0), (0, -0.3, 0)])
    post = hall(block("post", (-0.05, 0.05), (-0.05, 0.05), (0, 2)))
    assert load_clearance(post, load, at([(0, 0, 1)])) == pytest.approx(0.23, abs=1e-3)
