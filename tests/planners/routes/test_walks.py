"""The same costs in `plan`, and routes walked by the mannequin."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator
from scipy.spatial import KDTree

from experiments.routes.scenes import BRIDGE_ENDS, DOOR, ENDS, LOADS, footbridge, hills, room
from mannequin import Load
from planners import Place, learn, load_result, plan, route, save_result, verify
from planners.clock import Clock
from planners.search import prm
from planners.search.ends import end_states
from planners.search.system import system_of
from tests.figures import block
from tests.lands import densely, hillside, land, trip
from tests.rooms import BOX, crossing, hall, solved
from worlds import FloorPlan, InputError, Terrain


def pelvis(result):
    return result.motion.q[:, 0, :3]


def stray(result, path):
    return KDTree(densely(path, 0.05)[:, :2]).query(pelvis(result)[:, :2])[0].max()


@pytest.mark.parametrize("door", [3.0, 8.0])
def test_the_shortest_plan_crosses_the_stairs_and_the_easiest_goes_round(door):
    short, easy = (
        solved(trip(footbridge(door), *BRIDGE_ENDS, cost, BOX)) for cost in ("distance", "energy")
    )
    assert np.ptp(pelvis(short)[:, 2]) > 0.7 and np.ptp(pelvis(easy)[:, 2]) < 0.15
    assert short.length_m < easy.length_m and easy.energy_kcal < short.energy_kcal


@pytest.mark.parametrize("seed", range(2))
def test_a_heavier_load_changes_the_plan(seed):
    light, heavy = (
        solved(trip(footbridge(DOOR), *BRIDGE_ENDS, load=Load.box(BOX.size, mass)), seed=seed)
        for mass in LOADS
    )
    assert pelvis(light)[:, 1].max() < 1 and pelvis(heavy)[:, 1].max() > DOOR - 1


def no_climbing(going):
    return going.speed + 200 * np.abs(going.rising)


@pytest.mark.parametrize("seed", range(5))
def test_one_learned_roadmap_holds_both_the_way_over_and_the_way_round(seed, monkeypatch):
    steps = [block("steps", (-r, r), (-2.5, 0.5), (0, top)) for r, top in ((1, 0.2), (0.6, 0.4))]
    task = crossing(hall(*steps), None, (-4, -1, 0), (4, -1, 0))
    roadmap = learn(task, seed=seed)
    monkeypatch.setattr(prm, "grow", lambda *_: pytest.fail("the query drew samples"))
    over, round_ = (
        prm.query(system, *end_states(system), roadmap, np.random.default_rng(0), Clock()).states
        for system in (system_of(replace(task, cost=cost)) for cost in ("distance", no_climbing))
    )
    assert over[:, 1].max() < 0.5 < round_[:, 1].max() and round_[:, 2].max() < 0.01


def test_holding_a_load_high_or_far_out_costs_energy_but_no_distance():
    def extra(cost, change):
        system = system_of(crossing(hall(), Load.box(BOX.size, 20), cost=cost))
        states = np.array([[x, 0, 0, 0, *system.grip.neutral] for x in (-2.0, 2.0)])
        moved = states + np.pad(change, (4, 3))
        return np.subtract(*(system.outline_weight(s, np.array([0])) for s in (moved, states)))

    watts_at_ease = 75 * 4.036 * (1 + 1.96 * (20 / 75) ** 1.36)
    for change in ((0.2, 0, 0), (0, 0, 0.2)):
        effort = extra("energy", change) - extra("distance", change)
        assert effort == pytest.approx(4 * 20 * 9.81 * 0.2 / watts_at_ease, rel=0.01)
    assert extra("energy", (0, 0, -0.1)) == pytest.approx(extra("distance", (0, 0, -0.1)))


def test_a_cost_of_ones_own_is_asked_afresh_for_each_plan():
    def cost(going):
        return going.speed + dislike * np.abs(going.rising)

    task, climbs = trip(footbridge(8.0), *BRIDGE_ENDS, cost), []
    for dislike in (0, 200):  # noqa: B007
        climbs.append(np.ptp(pelvis(solved(task))[:, 2]))
    assert climbs[0] > 0.7 and climbs[1] < 0.15


def test_a_plan_and_its_route_agree_on_the_energy():
    task = trip(footbridge(7.0), *BRIDGE_ENDS, "distance", BOX)
    assert 1.0 < solved(task).energy_kcal / route(task).way.energy_kcal < 1.15


@pytest.mark.parametrize("name", ["least energy", "shortest"])
def test_either_route_on_a_floor_plan_can_be_walked(name):
    task = trip(room("two doors"), *ENDS)
    path = route(task).ways[name].path
    assert stray(solved(task, along=path), path) < 0.8


def test_a_walk_on_terrain_follows_its_route_with_its_feet_on_the_ground(tmp_path):
    heights, (x0, y0) = hills((30, 30), 8.0, seed=3, size=4), (500_000, 4_800_000)
    terrain = Terrain(heights, (2, 0, x0 - 1, 0, 2, y0 - 1), "EPSG:32612", ground_types=["bog"])
    task = trip(terrain, (x0 + 10, y0 + 12), (x0 + 45, y0 + 40), load=BOX)
    result, found = solved(task), route(task).way
    assert stray(result, found.path) < 0.5 and found.climb_m + found.descent_m > 1
    assert result.energy_kcal == pytest.approx(found.energy_kcal, rel=0.1)
    ground = RegularGridInterpolator((y0 + 2 * np.arange(30), x0 + 2 * np.arange(30)), heights)
    foot = result.motion.capsules[:, 0, result.motion.capsule_names.index("left_foot")]
    foot = foot[result.motion.foot_contact[:, 0, 0]]
    assert foot[:, 2] - foot[:, 6] == pytest.approx(ground(foot[:, 1::-1]), abs=0.03)
    save_result(result, tmp_path)
    loaded = load_result(tmp_path)
    assert verify(loaded.task, loaded.motion).passed and loaded.task.pace == "tobler"


def test_a_terrain_far_from_the_origin_gives_the_same_route_and_walk():
    heights, found = hills((12, 12), 3.0, seed=3, size=4), []
    for x, y, crs in ((0, 0, None), (500_000, 4_800_000, "EPSG:32612")):
        terrain = Terrain(heights, (2, 0, x, 0, 2, y), crs)
        task = trip(terrain, (x + 5.3, y + 6.1), (x + 15.2, y + 12.4))
        q = solved(task).motion.q[:, 0]
        found.append((route(task).way.energy_kcal, np.hstack([q[:, :2] - (x, y), q[:, 2:]])))
    (near_kcal, near), (far_kcal, far) = found
    assert far_kcal == pytest.approx(near_kcal) and np.abs(far - near).max() < 1e-3


def test_switchbacks_and_given_headings_are_walked():
    task = trip(land(hillside(0.35, 9).heights / 5, 2.0), (4, 8), (10, 8), max_slope=10)
    task = replace(task, start=Place((4, 8), 180), goal=Place((10, 8), 90))
    result = solved(task)
    assert result.length_m > 10 and np.sin(result.motion.q[-1, 0, 5]) > 0.99


def test_a_level_causeway_between_drops_is_walked():
    heights = np.zeros((8, 16))
    heights[:, 5:11], heights[3:5] = -3, 0
    assert solved(trip(land(heights, 1.0), (2, 3.5), (13, 3.5))).length_m < 11.5


def test_a_steep_terrain_of_fine_cells_is_one_floor():
    fine = land(hillside(0.45, 60).heights / 100, 0.1)
    assert np.ptp(pelvis(solved(trip(fine, (1.5, 3), (4.5, 3))))[:, 2]) > 1.2


def test_a_walk_of_no_length_stands_still():
    assert solved(trip(hillside(0.1, 5), (20, 20), (20, 20))).length_m == 0


def test_terrain_that_cannot_be_walked_says_why():
    assert "flat foot" in plan(trip(hillside(0.7), (50, 200), (350, 200))).reason
    assert (
        plan(trip(land(np.where(np.eye(9), np.nan, 0)), (60, 10), (10, 60))).status == "impossible"
    )
    with pytest.raises(InputError, match="over the limit"):
        plan(trip(land(np.zeros((3, 300)), 100.0), (0, 100), (29_000, 100)))
    mercator = Terrain(np.zeros((9, 9)), (10, 0, 0, 0, 10, 8e6), "EPSG:3857")
    with pytest.raises(InputError, match="reproject"):
        plan(trip(mercator, (20, 8e6 + 20), (60, 8e6 + 60)))


def test_a_route_for_another_task_is_refused():
    with pytest.raises(InputError, match="from the task's goal"):
        plan(crossing(hall()), along=[(-3, -1, 0), (0, 0, 0)])


def test_a_route_over_water_is_refused():
    cover = np.tile(np.arange(9) == 4, (9, 1))
    river = land(np.zeros((9, 9)), cover=cover, ground_types=("paved", "water"))
    with pytest.raises(InputError, match="crosses water"):
        plan(trip(river, (10, 40), (70, 40)), along=[(10, 40, 0), (70, 40, 0)])


def test_a_place_on_a_platform_needs_no_height():
    plan_ = FloorPlan(np.tile(0.17 * (np.arange(60) > 30), (30, 1)), (0.1, 0, 0, 0, 0.1, 0))
    for world in (plan_, plan_.world):
        task = trip(world, (1, 1.5), (5, 1.5))
        assert route(task).way.climb_m == pytest.approx(0.17, abs=0.01)
        assert np.subtract(*pelvis(solved(task))[[-1, 0], 2]) == pytest.approx(0.17, abs=0.01)
