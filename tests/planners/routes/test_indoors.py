"""Routes on floor plans and in meshes, and the corridor map."""

import math

import numpy as np
import pytest

from experiments.benchmarks.reference import queries
from experiments.gait.grounds import spiral
from experiments.routes.scenes import BRIDGE_ENDS, DOOR, ENDS, LOADS, footbridge, room
from mannequin import Load
from planners import cost_map, route
from planners.clock import Clock
from planners.routes.corridors import CorridorMap
from planners.routes.finder import finder_of
from tests.lands import densely, trip, way
from tests.rooms import hall, partition
from worlds import FloorPlan, read_world
from worlds.index import cylinder_hits

METHODS = ("astar", "corridor")


def plan_of(*areas, cell=0.05, size=(10, 6)):
    """Each area is a range of x, a range of y and a height."""
    x, y = np.meshgrid(*((np.arange(round(side / cell)) + 0.5) * cell for side in size))
    heights = np.zeros(x.shape)
    for (x0, x1), (y0, y1), height in areas:
        heights[(x0 < x) & (x < x1) & (y0 < y) & (y < y1)] = height
    return FloorPlan(heights, (cell, 0, 0, 0, cell, 0))


def doorway(width):
    return plan_of(((4.9, 5.1), (0, 4), np.nan), ((4.9, 5.1), (4 + width, 6), np.nan))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["one step", "two steps", "two doors"])
def test_the_shortest_route_crosses_the_steps_and_the_easiest_goes_round(name, method):
    ways = route(trip(room(name), *ENDS, method=method)).ways
    assert ways["shortest"].climb_m >= 0.25 and ways["shortest"].length_m < 20
    assert ways["least energy"].climb_m < 0.02


def test_one_step_is_not_worth_a_long_way_round():
    assert way(room("a long step"), *ENDS).climb_m == pytest.approx(0.25)


@pytest.mark.parametrize("cell", [0.02, 0.05, 0.25, 0.5])
@pytest.mark.parametrize("goal", [(9, 1), (9, 5)])
def test_a_step_costs_the_same_at_any_resolution_and_angle(cell, goal):
    stepped, level = plan_of(((5, 10), (0, 6), 0.17), cell=cell), plan_of(cell=cell)
    extra = way(stepped, (1, 1), goal).energy_kcal - way(level, (1, 1), goal).energy_kcal
    assert extra == pytest.approx(0.13, abs=0.01)


@pytest.mark.parametrize("method", METHODS)
def test_a_route_keeps_the_body_off_the_walls(method):
    plan = doorway(0.8)
    points = densely(way(plan, (1, 1), (9, 1), method=method).path, 0.01)
    bodies = np.column_stack([points[:, :2], np.tile([0.1, 1.7, 0.27], (len(points), 1))])
    assert (cylinder_hits(plan.world, bodies) < 0).all()


@pytest.mark.parametrize(
    ("plan", "status", "cause"),
    [
        (doorway(0.0), "impossible", "walls"),
        (doorway(0.2), "impossible", "gaps under"),
        (doorway(0.5), "not_found", "gaps under"),
        (plan_of(((5, 10), (0, 6), 0.4)), "impossible", "steps over 0.25"),
        (plan_of(((8, 10), (0, 2), np.nan)), "invalid_goal", "in a wall"),
        (plan_of(((0, 0.9), (0, 2), np.nan)), "invalid_start", "half the body's width"),
    ],
)
def test_a_plan_with_no_way_says_why(plan, status, cause):
    found = route(trip(plan, (1, 1), (9, 1)))
    assert found.status == status and cause in found.reason


def test_the_backbone_of_a_corridor_is_its_middle_with_its_clearance():
    chart = finder_of(trip(plan_of(size=(10, 2)), (1, 1), (9, 1)), Clock()).chart
    corridors = CorridorMap(chart)
    nodes = np.flatnonzero(corridors.backbone)
    x, y, _ = chart.points(nodes).T
    middle = (x > 1.5) & (x < 8.5)
    assert np.ptp(x[middle]) > 6.8 and y[middle] == pytest.approx(1, abs=0.05)
    assert corridors.clearance[nodes[middle]] == pytest.approx(1 - 0.285, abs=0.05)


def test_a_corridor_route_is_smooth_and_stays_in_its_corridor():
    plan = plan_of(((3, 3.4), (0, 4), np.nan), ((6.6, 7), (2, 6), np.nan))
    found, taut = way(plan, (1, 1), (9, 5), method="corridor"), way(plan, (1, 1), (9, 5))
    gaps = np.linalg.norm(densely(found.path, 0.05)[:, None] - found.corridor[:, :3], axis=2)
    assert (gaps <= found.corridor[:, 3]).any(axis=1).all()

    def sharpest(path):
        steps = np.diff(path[:, 0] + 1j * path[:, 1])
        return np.abs(np.angle(steps[1:] / steps[:-1])).max()

    assert sharpest(found.path) < math.radians(12) < sharpest(taut.path)
    assert taut.length_m < found.length_m < 1.15 * taut.length_m


@pytest.mark.parametrize("method", METHODS)
def test_in_a_building_the_shortest_route_takes_the_stairs_and_the_easiest_the_door(method):
    ways = route(trip(footbridge(7.0), *BRIDGE_ENDS, method=method)).ways
    assert ways["shortest"].climb_m == pytest.approx(8 * 0.17, abs=0.01)
    assert ways["least energy"].climb_m < 0.01 and ways["least energy"].path[:, 1].max() > 6


def test_the_corridor_map_goes_round_where_only_its_backbone_is_cheaper_over():
    world = footbridge(2.6, steps=1)
    assert way(world, *BRIDGE_ENDS, method="corridor").climb_m < 0.01


def test_a_heavier_load_changes_the_route():
    world = footbridge(DOOR)
    light, heavy = (
        way(world, *BRIDGE_ENDS, load=Load.box((0.3, 0.5, 0.3), mass)) for mass in LOADS
    )
    assert light.climb_m > 0.8 and heavy.climb_m < 0.01


@pytest.mark.parametrize("method", METHODS)
def test_a_route_winds_up_a_spiral_over_its_own_start(method):
    task = trip(spiral(1.6, 0.17, 15), (0.9, -1.5, 0), (0.9, 1.8, 16 * 0.17), method=method)
    path = route(task).way.path
    assert np.ptp(np.unwrap(np.angle(path[:, 0] + 1j * path[:, 1]))) > 2 * math.pi
    costs = cost_map(task)
    assert np.ptp(costs.points[:, 2]) == pytest.approx(16 * 0.17, abs=0.01)


def test_in_a_mesh_a_closed_wall_is_no_proof_and_a_blocked_end_names_its_part():
    world = hall(*partition(0.3))
    assert route(trip(world, (-3, 0, 0), (3, 0, 0))).status == "not_found"
    blocked = route(trip(world, (-3, 0, 0), (0.1, 1.5, 0)))
    assert blocked.status == "invalid_goal" and "partition north" in blocked.reason


def test_routes_in_real_buildings_are_no_longer_than_the_reference(data):
    for query in [query for query in queries() if "office" not in query.scene][::3]:
        found = route(query.task()).ways["shortest"]
        assert 0.8 < found.length_m / query.reference_length < 1.01, query.name


def test_a_route_climbs_the_laboratory_stairs(data):
    found = way(read_world(data / "scenes" / "lab_stairs.stl"), (-0.4, 1.2, 0), (2.3, 0.6, 0.6))
    assert found.climb_m == pytest.approx(0.6, abs=0.05)
