import itertools

import fcl
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from experiments.benchmarks.baseline import fcl_world
from experiments.benchmarks.reference import building
from planners.teams._kernels.pairs import upright_gaps
from tests.figures import block
from worlds import Part, World, scene
from worlds.index import box_hits, capsule_hits, cylinder_hits, index_of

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


def soup(rng, count, spread):
    """Triangles from a millimetre to ten metres across. Half of them lie square to the axes, and so
    on the faces of their boxes."""
    sizes = 10 ** rng.uniform(-3, 1, (count, 1, 1))
    triangles = sizes * rng.uniform(-0.5, 0.5, (count, 3, 3))
    triangles[np.arange(0, count, 2), :, rng.integers(3, size=(count + 1) // 2)] = 0.0
    return triangles + rng.uniform(-spread, spread, (count, 1, 3))


def world_of(triangles):
    faces = np.arange(3 * len(triangles)).reshape(-1, 3)
    return World.from_parts([Part("soup", triangles.reshape(-1, 3), faces)])


@pytest.mark.parametrize("count", [1, 16, 17, 33, 2000])
@pytest.mark.parametrize(
    "spread, shift", [(5, (0, 0, 0)), (5, (4.5e5, 5.4e6, 300)), (3e4, (0, 0, 0)), (1e7, (0, 0, 0))]
)
def test_shapes_that_reach_a_corner_by_a_tenth_of_a_micrometre_are_never_missed(
    count, spread, shift
):
    """Float32 is far coarser than that, at 5 m as at 10,000 km."""
    rng, depth = np.random.default_rng(count), 1e-7
    triangles = soup(rng, count, spread) + shift
    world, points = world_of(triangles), triangles.reshape(-1, 3)
    turned = Rotation.random(len(points), rng=rng).as_matrix()
    square = np.array([np.roll(np.eye(3), n, axis=0) for n in range(len(points))])
    for rotations in (turned, square):
        side = rng.choice([-1.0, 1.0], (len(points), 3))
        half = np.array([0.15, 0.25, 0.05])
        centres = points + np.einsum("nij,nj->ni", rotations, side * (half - depth))
        assert (box_hits(world, 2 * half, centres, rotations) >= 0).all()
        along, across = side[:, :1] * rotations[:, :, 0], side[:, 1:2] * rotations[:, :, 1]
        for radius, way in itertools.product((2 * depth, 0.1), (along, across)):
            end = points + (radius - depth) * way
            capsules = np.column_stack([end, end + 3 * along, np.full(len(points), radius)])
            assert (capsule_hits(world, capsules) >= 0).all()
    for angles in (rng.uniform(0, 7, len(points)), np.pi / 2 * np.arange(len(points))):
        axes = points[:, :2] + (0.3 - depth) * np.column_stack([np.cos(angles), np.sin(angles)])
        for band in ((-depth, 1.0), (-1.0, depth)):
            cylinders = np.column_stack([axes, points[:, 2:] + band, np.full(len(points), 0.3)])
            assert (cylinder_hits(world, cylinders) >= 0).all()


@pytest.mark.parametrize("shift", [(0, 0, 0), (4.5e5, 5.4e6, 300)])
def test_an_index_answers_as_its_triangles_do_one_by_one(shift):
    rng = np.random.default_rng(2)
    triangles, centres = soup(rng, 600, 6) + shift, rng.uniform(-6, 6, (400, 3)) + shift
    rotations = Rotation.random(len(centres), rng=rng).as_matrix()
    capsules = np.column_stack([centres, centres + rotations[:, 0], np.full(len(centres), 0.1)])
    lines = np.column_stack([centres, centres[:, 2] + 0.5])
    cylinders = np.column_stack([lines, np.full(len(centres), 0.3)])

    def answers(world):
        gaps, nearest = np.empty(len(lines)), np.empty(len(lines), np.int64)
        upright_gaps(index_of(world), lines, 2.0, gaps, nearest)
        boxes = box_hits(world, (0.3, 0.9, 0.5), centres, rotations)
        return [boxes, capsule_hits(world, capsules), cylinder_hits(world, cylinders)], gaps

    faces, gaps = answers(world_of(triangles))
    alone, gaps_alone = zip(*(answers(world_of(one[None])) for one in triangles), strict=True)
    faces, touched = np.array(faces), np.array(alone) >= 0
    assert 0.1 < (faces >= 0).mean() < 0.9
    assert np.array_equal(faces >= 0, touched.any(axis=0))
    assert np.take_along_axis(touched, faces[None], axis=0)[0][faces >= 0].all()
    assert np.array_equal(gaps, np.min(gaps_alone, axis=0))


@pytest.mark.parametrize(
    "places", [np.zeros(5000), 1.02 ** np.arange(900), 2.0 ** np.arange(-30, 200)]
)
def test_every_triangle_is_found_however_unevenly_they_lie(places):
    """All in one place, ever farther apart, and past the range of float32."""
    triangles = np.eye(3) * (0, 1, 1) + places[:, None, None] * (1, 0, 0)
    world = world_of(triangles)
    assert sorted(index_of(world).faces) == list(range(len(places)))
    balls = np.column_stack([triangles[:, 0], triangles[:, 0], np.full(len(places), 1e-12)])
    assert np.array_equal(places[capsule_hits(world, balls)], places)


def test_poses_of_unequal_number_are_refused():
    with pytest.raises(ValueError, match="reshape"):
        box_hits(scene("living_room"), np.ones(3), np.zeros((2, 3)), np.eye(3)[None])
