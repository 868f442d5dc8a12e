"""FCL's answers at gaps that are known by construction."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.worlds.soups import obstacles_of, soup, tick
from worlds.referee import FREE, PIECE, Obstacles, capsules_touch, faces_near

GAP = 5e-5
FAR = np.array([500_000.0, 4_000_000.0, 1_000.0])


def peak(rng, size, feature):
    """A triangle whose highest point is the origin: on its face, on an edge or at a corner."""
    triangle = rng.normal(size=(3, 3)) * (size, size, 0)
    triangle -= rng.dirichlet(np.ones(feature)) @ triangle[:feature]
    triangle[feature:, 2] = -size * rng.random(3 - feature)
    return triangle


def touches(obstacles, shape, R, up, lowest):
    """Ask about a shape that is turned by R, with its point farthest against `up` at `lowest`."""
    if shape == "box":
        half = np.array([0.15, 0.25, 0.001])
        centre = lowest + R @ (np.where(up @ R < 0, -1, 1) * half)
        return obstacles.touching_boxes(centre[None], R[None], half[None])[0] != FREE
    local = {
        "capsule": [[0, 0, 0], [0.3, 0, 0]],
        "ball": [[0, 0, 0], [0, 0, 0]],
        "triangle": [[0, 0, 0], [0.3, 0, 0], [0.1, 0.2, 0]],
        "needle": [[0, 0, 0], [0.3, 0, 0], [0.1, 0, 0]],
    }[shape]
    radius = 0.04 if len(local) == 2 else 0.001
    points = local @ R.T
    points += lowest + radius * up - points[(points @ up).argmin()]
    if len(local) == 2:
        return obstacles.touching_capsules(np.append(points, radius)[None])[0] != FREE
    return obstacles.touching_triangles(points[None], np.array([radius]))[0] != FREE


@pytest.mark.parametrize("shape", ["box", "capsule", "ball", "triangle", "needle"])
@pytest.mark.parametrize(("size", "place"), [(0.005, 0), (1, 0), (3000, 0), (1, FAR)])
def test_a_twentieth_of_a_millimetre_decides_contact(shape, size, place):
    rng = np.random.default_rng(1)
    for trial in range(30):
        tilt, R = Rotation.random(2, rng=rng).as_matrix()
        if trial % 5 == 0:
            tilt = R = np.eye(3)
        obstacles = obstacles_of(peak(rng, size, trial % 3 + 1) @ tilt.T + place)
        up = tilt[:, 2]
        assert touches(obstacles, shape, R, up, place - GAP * up)
        assert not touches(obstacles, shape, R, up, place + GAP * up)


@pytest.mark.parametrize("shape", ["box", "capsule", "ball", "triangle"])
@pytest.mark.parametrize("xs", [(0, 0, 0), (-1, 1, 1), (-1, 0.5, 1)])
def test_triangles_without_area_are_still_obstacles(shape, xs):
    obstacles, up = obstacles_of([[x, 0, 0] for x in xs]), np.array([0, 0, 1.0])
    R = Rotation.from_rotvec([0.3, 0.5, 0.7]).as_matrix()
    assert touches(obstacles, shape, R, up, -GAP * up)
    assert not touches(obstacles, shape, R, up, GAP * up)


@pytest.mark.parametrize("margin", [0, 0.001])
def test_a_grown_triangle_is_hit_in_its_middle_but_not_in_the_rest_of_its_box(margin):
    triangle, margins = np.array([[[0, 0, 0], [1, 0, 0], [0, 1, 0.0]]]), np.array([margin])
    speck = np.array([[0, 0, margin - GAP], [0.001, 0, margin + GAP], [0, 0.001, margin + GAP]])
    assert obstacles_of(speck + (0.3, 0.3, 0)).touching_triangles(triangle, margins) == [0]
    assert obstacles_of(speck + (0.6, 0.6, 0)).touching_triangles(triangle, margins) == [FREE]


@pytest.mark.parametrize("place", [0, FAR])
@pytest.mark.parametrize("gap", [-0.07, -GAP, GAP])
def test_capsules_touch_when_their_axes_are_closer_than_their_radii(place, gap):
    rng = np.random.default_rng(2)
    count = 300
    axes = rng.normal(size=(2, count, 3)) * (0.2, 0.2, 0)
    axes[1, :30], axes[0, 20:40] = axes[0, :30], 0  # parallel ones, and balls
    starts = -axes * rng.random((2, count, 1))
    starts[1, :, 2] = 0.04 + 0.03 + gap
    R = Rotation.random(count, rng=rng)
    first, second = (
        np.column_stack([R.apply(start) + place, R.apply(start + axis) + place, [radius] * count])
        for start, axis, radius in zip(starts, axes, (0.04, 0.03), strict=True)
    )
    assert (capsules_touch(first, second, tick) == (gap < 0)).all()


def test_the_face_that_is_touched_is_named_among_many():
    places = np.random.default_rng(3).permutation(5 * PIECE)[:, None] * np.array([1.0, 0, 0])
    obstacles = obstacles_of(places[:, None] + 0.1 * np.eye(3))
    balls = np.column_stack([places, places, np.full(len(places), 0.1)])
    assert obstacles.touching_capsules(balls).tolist() == list(range(len(places)))


def test_culling_keeps_exactly_the_faces_whose_bounds_reach_a_box():
    rng = np.random.default_rng(4)
    triangles = rng.uniform(-3, 3, (5000, 1, 3)) + rng.normal(0, 0.2, (5000, 3, 3))
    low = np.cumsum(rng.normal(0, 0.3, (37, 3)), axis=0)
    reach = (triangles.min(1)[:, None] <= low + 0.5) & (triangles.max(1)[:, None] >= low)
    expected = np.flatnonzero(reach.all(axis=2).any(axis=1))
    assert len(expected) > 50
    assert faces_near(soup(triangles), low, low + 0.5, tick).tolist() == expected.tolist()


def test_nothing_is_touched_where_no_face_is_near():
    low = np.full((1, 3), 5.0)
    obstacles = Obstacles(soup(np.eye(3)), low, low + 1, tick)
    assert obstacles.touching_capsules(np.array([[5, 5, 5, 6, 6, 6, 0.1]])) == [FREE]


@pytest.mark.parametrize("origin", [np.zeros(3), FAR])
def test_a_cylinder_touches_a_wall_at_its_radius_and_a_ceiling_at_its_top(origin):
    wall, ceiling = [(1, -2, 0), (1, 2, 0), (1, 0, 3)], [(-9, -2, 2), (-9, 2, 2), (-3, 0, 2)]
    world = soup(np.array([wall, ceiling]) + origin)
    rows = [(0.8 + gap, 0, 0.3, 1.5, 0.2) for gap in (-GAP, GAP)]
    rows += [(-7, 0, 0.3, 2 + gap, 0.2) for gap in (-GAP, GAP)]
    cylinders = np.array(rows) + (*origin, origin[2], 0)
    faces = Obstacles(world, world.bounds[:1], world.bounds[1:], tick).touching_cylinders(cylinders)
    assert faces.tolist() == [FREE, 0, FREE, 1]


def test_the_faces_near_a_path_do_not_depend_on_the_paths_before_it():
    rng = np.random.default_rng(0)
    triangles = rng.uniform(0, 10, (4000, 1, 3)) + rng.uniform(-0.3, 0.3, (4000, 3, 3))
    world, path = soup(triangles), np.linspace((1, 1, 5), (9, 8, 5), 40)
    for aside in (0.0, 0.1, 0.39, 0.41, 2.0, 0.0):
        low, high = path + aside - 0.5, path + aside + 0.5
        near = (triangles.min(axis=1)[:, None] <= high) & (triangles.max(axis=1)[:, None] >= low)
        expected = np.flatnonzero(near.all(axis=2).any(axis=1))
        assert len(expected) > 50
        assert faces_near(world, low, high, lambda: None).tolist() == expected.tolist()
