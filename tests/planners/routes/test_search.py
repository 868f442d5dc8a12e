"""The grid searches and any-angle refinement, against other solvers and exact answers."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator
from scipy.ndimage import label
from scipy.optimize import minimize_scalar
from skimage.graph import MCP_Geometric

from experiments.routes.scenes import hills
from mannequin.energy.equations import MODELS
from planners import Place, cost_map, route
from planners.clock import Clock
from planners.routes import search
from planners.routes.finder import finder_of
from tests.lands import CELL, densely, grades, hillside, land, trip, way
from worlds import read_floor_plan

FLAT = land(np.zeros((101, 101)))


def by_the_ground(going):
    return going.speed * going.terrain


def rough(seed):
    """Hills with holes and three types of ground, and two places on them."""
    rng, heights = np.random.default_rng(seed), hills((50, 60), 90.0, seed, size=4)
    heights[rng.uniform(size=heights.shape) < 0.03] = np.nan
    cover = hills(heights.shape, 2.0, seed + 100, size=3).round().astype(int)
    cells = np.argwhere(np.isfinite(heights))[:, ::-1]
    ends = CELL * (rng.choice(cells, 2) + rng.uniform(-0.4, 0.4, (2, 2)))
    return land(heights, cover=cover, ground_types=("paved", "light brush", "bog")), *ends


def searched_cost(task):
    finder = finder_of(task, Clock())
    line, expanded = finder.search(finder.walker.cost).between(finder.start, finder.goal)
    return line.costs.sum(), expanded


@pytest.mark.parametrize("any_angle", [False, True])
@pytest.mark.parametrize("measure", [*MODELS, "time", "distance"])
def test_astar_and_dijkstra_give_equal_costs_and_astar_expands_less(measure, any_angle):
    options = {"model": measure} if measure in MODELS else {"cost": measure}
    options |= {"any_angle": any_angle, "max_ground_slope": 60, "max_slope": 25}
    dijkstra, astar = (
        np.array([searched_cost(trip(*rough(seed), method=method, **options)) for seed in range(5)])
        for method in ("dijkstra", "astar")
    )
    assert astar[:, 0] == pytest.approx(dijkstra[:, 0], rel=1e-12)
    assert astar[:, 1].sum() < 0.9 * dijkstra[:, 1].sum()


def test_grid_lengths_match_the_berlin_scenarios(data):
    plan = read_floor_plan(data / "gridmaps" / "Berlin_0_256.map")
    rows = np.loadtxt(data / "gridmaps" / "Berlin_0_256.map.scen", skiprows=1, usecols=range(4, 9))
    first = trip(plan, rows[0, :2], rows[0, 2:4], "distance", any_angle=False)
    finder = finder_of(first, Clock())
    grid = finder.search(finder.walker.cost)
    ends = [finder.chart.spots(Place(row[:2]), Place(row[2:4])) for row in rows]
    lengths = [grid.between(*pair)[0].costs.sum() for pair in ends]
    assert len(rows) > 900 and lengths == pytest.approx(rows[:, 4], abs=1e-6)
    for row in rows[::100]:
        task = replace(first, start=Place(row[:2]), goal=Place(row[2:4]))
        assert route(task).way.length_m == pytest.approx(row[4], abs=1e-6)
        free = way(plan, row[:2], row[2:4]).length_m
        assert math.dist(row[:2], row[2:4]) - 1e-6 <= free <= row[4] + 1e-6


def test_a_cost_map_equals_scikit_images_on_an_isotropic_problem():
    factors = np.linspace(1, 20, 50)
    cover = np.random.default_rng(0).integers(len(factors), size=(300, 200))
    terrain = land(np.zeros(cover.shape), 1.0, cover=cover, ground_types=factors)
    ours = cost_map(trip(terrain, (30, 70), (0, 0), by_the_ground, any_angle=False, pace="steady"))
    assert ours.values == pytest.approx(MCP_Geometric(factors[cover]).find_costs([(70, 30)])[0])


def test_costs_are_exact_when_a_move_is_dearer_than_the_whole_ring_of_buckets():
    cover = (np.random.default_rng(1).uniform(size=(60, 60)) < 0.6).astype(int)
    terrain = land(np.zeros(cover.shape), 1.0, cover=cover, ground_types=(1.0, 10.0))
    task = trip(terrain, (0, 0), (0, 0), lambda g: g.speed * g.terrain**5, any_angle=False)
    expected = MCP_Geometric(np.where(cover, 1e5, 1.0)).find_costs([(0, 0)])[0]
    assert cost_map(task).values == pytest.approx(expected)


@pytest.mark.parametrize("far_moves", [search.FAR_MOVES, ()])
@pytest.mark.parametrize("cost", ["energy", "distance", "time"])
def test_on_flat_ground_a_route_at_any_bearing_is_straight(cost, far_moves, monkeypatch):
    monkeypatch.setattr(search, "FAR_MOVES", far_moves)
    for bearing in np.radians(np.arange(0, 360, 11.0)):
        goal = np.array([503, 498]) + 480 * np.array([math.cos(bearing), math.sin(bearing)])
        assert way(FLAT, (503, 498), goal, cost).length_m == pytest.approx(480, rel=1e-6)


@pytest.mark.parametrize("goal", [(1004.9, 1004.9), (-4, 1002), (-3, -1), (-4, -4)])
def test_ends_may_lie_anywhere_in_their_cells(goal):
    found = way(FLAT, (-4, -4), goal)
    assert found.path[[0, -1], :2] == pytest.approx(np.array([(-4, -4), goal]))
    assert found.length_m == pytest.approx(math.dist((-4, -4), goal), rel=0.005)


@pytest.mark.parametrize("far_moves", [search.FAR_MOVES, ()])
def test_a_route_refracts_at_the_edge_of_sand_by_snells_law(far_moves, monkeypatch):
    monkeypatch.setattr(search, "FAR_MOVES", far_moves)
    cover = np.tile(np.arange(101) > 50, (101, 1))
    terrain = land(np.zeros(cover.shape), cover=cover, ground_types=(1.0, 2.1))
    best = minimize_scalar(lambda y: math.hypot(505, y) + 2.1 * math.hypot(495, 900 - y))
    assert way(terrain, (0, 0), (1000, 900), by_the_ground).cost == pytest.approx(
        best.fun, rel=5e-4
    )


def test_refinement_takes_a_route_round_a_pond_to_within_a_cell_of_the_taut_string():
    x, y = np.meshgrid(*[np.arange(201) - 100] * 2)
    pond = land(np.where(np.hypot(x, y) < 50, np.nan, 0.0), 1.0)

    def taut(radius):
        return 2 * math.sqrt(90**2 - radius**2) + 2 * radius * math.asin(radius / 90)

    assert taut(49.5) < way(pond, (10, 100), (190, 100)).length_m < taut(51)
    assert way(pond, (10, 100), (190, 100), any_angle=False).length_m > 1.04 * taut(51)


@pytest.mark.parametrize("seed", range(12))
def test_no_route_touches_nodata_and_refinement_never_costs_more(seed):
    terrain, start, goal = rough(seed)
    options = {"max_ground_slope": 60, "max_slope": 40}
    stepped = way(terrain, start, goal, any_angle=False, **options)
    for method in ("astar", "corridor"):
        found = way(terrain, start, goal, method=method, **options)
        column, row = np.round(densely(found.path, 0.1)[:, :2] / CELL).astype(int).T
        assert np.isfinite(terrain.heights[row, column]).all()
        assert np.abs(grades(found.path)).max() <= math.tan(math.radians(40)) + 1e-4
        assert method == "corridor" or found.cost <= stepped.cost * (1 + 1e-6)


@pytest.mark.parametrize("method", ["astar", "dijkstra", "corridor"])
@pytest.mark.parametrize("barrier", [np.nan, 40.0])
def test_no_route_slips_through_a_diagonal_barrier_one_cell_thick(barrier, method):
    heights = np.where(np.eye(30), barrier, 0.0)
    assert route(trip(land(heights), (200, 20), (20, 200), method=method)).status == "impossible"
    heights[22:27, 22:27] = 0.0
    path = way(land(heights), (200, 20), (20, 200), method=method).path
    crossing = densely(path, 0.1)[np.abs(densely(path, 0.1) @ (1, -1, 0)).argmin()]
    assert 215 < crossing[0] < 265


def test_a_cliff_is_not_climbed_slantwise():
    cliff = land(np.tile(np.where(np.arange(40) > 20, 15.0, 0.0), (40, 1)))
    found = route(trip(cliff, (50, 200), (350, 200)))
    assert found.status == "impossible" and "steeper" in found.reason


def test_a_limit_on_slope_gives_switchbacks():
    found = way(hillside(0.4), (50, 200), (350, 200), "distance", max_slope=10)
    limit = math.tan(math.radians(10))
    assert np.abs(grades(found.path)).max() <= limit + 1e-4
    assert 1 <= found.length_m / (120 / math.sin(math.radians(10))) < 1.05


def test_a_limit_that_no_line_was_found_to_keep_is_no_proof():
    found = route(trip(hillside(0.4), (50, 200), (350, 200), max_slope=1))
    assert found.status == "not_found" and "max_slope" in found.reason


@pytest.mark.parametrize("any_angle", [True, False])
@pytest.mark.parametrize("height", [14.0, -14.0, 3.0])
def test_a_low_diagonal_wall_or_ditch_is_not_crossed_on_the_level(height, any_angle):
    task = trip(land(height * np.eye(30)), (200, 50), (50, 200), any_angle=any_angle)
    found = route(task)
    assert found.way.climb_m >= 1.5 - 1e-6 if height == 3 else not found.solved
    assert not route(replace(task, routing=replace(task.routing, max_slope=1))).solved


@pytest.mark.parametrize("seed", range(10))
def test_every_point_of_a_path_is_on_the_ground_on_cliffs_too(seed):
    rng, heights = np.random.default_rng(seed), hills((12, 12), 45.0, seed, size=1.5)
    ground = RegularGridInterpolator([CELL * np.arange(12)] * 2, heights)
    found = [route(trip(land(heights), *rng.uniform(0, 110, (2, 2)))) for _ in range(12)]
    paths = np.vstack([each.way.path for each in found if each.solved])
    assert paths[:, 2] == pytest.approx(ground(paths[:, 1::-1].clip(0, 110)), abs=1e-3)


@pytest.mark.parametrize("method", ["astar", "corridor"])
def test_a_level_causeway_between_two_drops_is_a_way(method):
    heights = np.zeros((20, 40))
    heights[:, 8:32], heights[9:11] = -30, 0
    found = way(land(heights), (20, 95), (380, 95), method=method)
    assert found.climb_m == 0 and found.length_m < 362


def test_impossible_is_said_only_where_fine_samples_of_the_ground_agree():
    samples, verdicts = tuple(np.meshgrid(*[np.linspace(0, 8, 401)] * 2, indexing="ij")), set()
    for seed in range(60):
        rng = np.random.default_rng(seed)
        heights = rng.uniform(8, 40) * (rng.uniform(size=(9, 9)) < 0.3)
        heights[:2, :2] = heights[-2:, -2:] = 0
        fine = RegularGridInterpolator([np.arange(9)] * 2, heights)(samples)
        regions = label(np.hypot(*np.gradient(fine, CELL / 50)) <= 1)[0]
        status = route(trip(land(heights), (5, 5), (75, 75)), compare=False).status
        verdicts.add((status, bool(regions[25, 25] == regions[375, 375])))
    assert ("impossible", True) not in verdicts
    assert {("impossible", False), ("solved", True)} <= verdicts
