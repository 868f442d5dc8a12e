import fcl
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from experiments.benchmarks.baseline import fcl_world
from experiments.benchmarks.reference import building
from tests.figures import block
from worlds import Part, World, scene
from worlds.index import box_hits, capsule_hits, cylinder_hits

COUNT = 3000
SLACK = 1e-4  # m: FCL's own tolerance for curved shapes


@pytest.fixture(scope="module", params=["living_room", "house.glb", "hospital.ply"])
def world(request):
    if "." not in request.param:
        return scene(request.param)
    request.getfixturevalue("data")
    return building(request.param)


def poses(world):
    rng = np.random.default_rng(1)
    low, high = np.column_stack([world.bounds[:, :2], (0.0, 2.0)])
    return rng.uniform(low, high, (COUNT, 3)), Rotation.random(COUNT, rng=rng).as_matrix()


def by_fcl(world, shape, centres, rotations):
    obstacles = world._derive("test model", lambda: fcl_world(world))
    moved = (
        fcl.CollisionObject(shape, fcl.Transform(rotation, centre))
        for centre, rotation in zip(centres, rotations, strict=True)
    )
    hits = np.array([fcl.collide(obstacles, one) > 0 for one in moved])
    assert 0.1 < hits.mean() < 0.9
    return hits


def test_boxes_collide_exactly_where_fcl_says(world):
    centres, rotations = poses(world)
    size = (0.3, 0.5, 0.3)
    ours = box_hits(world, size, centres, rotations) >= 0
    assert np.array_equal(ours, by_fcl(world, fcl.Box(*size), centres, rotations))


def test_capsules_collide_where_fcl_says(world):
    centres, rotations = poses(world)
    half = 0.3 * rotations[:, :, 2]
    capsules = np.column_stack([centres - half, centres + half, np.full(COUNT, 0.08)])
    ours = capsule_hits(world, capsules) >= 0
    assert (ours >= by_fcl(world, fcl.Capsule(0.08 - SLACK, 0.6), centres, rotations)).all()
    assert (ours <= by_fcl(world, fcl.Capsule(0.08 + SLACK, 0.6), centres, rotations)).all()


def test_cylinders_collide_where_fcl_says(world):
    centres, upright = poses(world)[0], np.tile(np.eye(3), (COUNT, 1, 1))
    x, y, z = centres.T
    ours = cylinder_hits(world, np.column_stack([x, y, z - 0.2, z + 0.2, np.full(COUNT, 0.3)])) >= 0
    smaller, larger = (fcl.Cylinder(0.3 + k * SLACK, 0.4 + k * SLACK) for k in (-1, 1))
    assert (ours >= by_fcl(world, smaller, centres, upright)).all()
    assert (ours <= by_fcl(world, larger, centres, upright)).all()


def test_a_hit_names_its_part_even_500_km_from_the_origin():
    far = 500_000.0
    posts = [
        block(name, (far + x, far + x + 0.005), (0, 0.005), (0, 2)) for x, name in enumerate("ab")
    ]
    world = World.from_parts(posts)
    gaps = [[far + x - gap, 0, 0.5, 1.5, 0.3] for x, gap in ((0, 0.2999), (1, 0.2999), (0, 0.3001))]
    a, b, neither = cylinder_hits(world, np.array(gaps))
    assert (world.part_name(a), world.part_name(b), neither) == ("a", "b", -1)


def test_triangles_without_area_still_collide_and_many_copies_of_one_do_no_harm():
    line = Part("wire", np.array([[0, 0, 0], [0, 0, 1], [0, 0, 2.0]]), np.array([[0, 1, 2]] * 50))
    world = World.from_parts([line])
    capsules = np.array([[-1, y, 1, 1, y, 1, 0.1] for y in (0.09, 0.11)])
    assert (capsule_hits(world, capsules) >= 0).tolist() == [True, False]
    centres, upright = np.array([[0.09, 0, 1], [0.11, 0, 1]]), np.tile(np.eye(3), (2, 1, 1))
    assert (box_hits(world, (0.2, 0.2, 0.2), centres, upright) >= 0).tolist() == [True, False]
