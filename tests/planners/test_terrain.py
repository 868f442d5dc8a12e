"""Plans over stairs and slopes, under low things, and with heavy loads."""

import functools
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from experiments.gait import grounds
from mannequin import Load, Mannequin, ParametricGait
from mannequin.balance import centre_of_mass
from mannequin.gait.parametric import STYLES
from mannequin.skeleton import FOOT, HEAD, PELVIS
from planners import Place, Settings, Task, learn, plan
from tests.bullet import clearance
from tests.figures import block
from tests.mannequin.gait.strolls import degrees, footprints, soles
from tests.rooms import ACROSS, BOX, crossing, hall, solved
from worlds import World, read_world

WIDTH = 1.2
FLIGHT = grounds.stairs(0.18, 0.27, 8, width=WIDTH)
FOOT_OF_IT, TOP_OF_IT = Place((0, 0, 0)), Place((5, 0, 1.44))


def person(stature):
    return Mannequin(stature, 24 * stature**2)


def with_parts(world, *parts):
    return World.from_parts([*world.parts(), *parts])


@pytest.mark.parametrize("stature", [1.45, 1.75, 2.05])
@pytest.mark.parametrize("ends", [(FOOT_OF_IT, TOP_OF_IT), (TOP_OF_IT, FOOT_OF_IT)])
def test_short_and_tall_people_carry_a_box_up_and_down_a_flight_one_tread_at_a_time(stature, ends):
    motion = solved(Task(FLIGHT, *ends, BOX, person(stature))).motion
    heights = footprints(motion)[1][:, 2]
    assert np.sort(np.abs(np.diff(heights)))[-9:] == approx([0] + [0.18] * 8, abs=1e-6)


@pytest.mark.parametrize("slope", [-29, -12, 12, 29])
def test_a_box_is_carried_over_a_ramp(slope):
    solved(Task(grounds.ramp(slope, 3, width=WIDTH), Place((0, 0, 0)), Place((6, 0)), BOX))


def test_a_walk_may_begin_on_a_tread_and_end_on_a_slope():
    solved(Task(FLIGHT, Place((2.11, 0, 0.54), 0), TOP_OF_IT, BOX))
    solved(Task(grounds.ramp(20, width=WIDTH), Place((0, 0, 0)), Place((3, 0), 0), BOX))


@pytest.mark.parametrize("stature", [1.45, 1.75, 2.05])
@pytest.mark.parametrize("style", ["normal", "swagger", "crouch", "march"])
def test_steep_open_stairs_over_a_floor_are_climbed_and_descended(stature, style):
    world, ends = grounds.open_stairs(0.2, 0.24, 8), (FOOT_OF_IT, Place((5, 0, 1.6)))
    for way in (ends, ends[::-1]):
        task = Task(world, *way, BOX, person(stature), gait=ParametricGait.named(style))
        assert solved(task).attempts <= 3


@pytest.mark.parametrize("stature", [1.5, 1.9])
def test_a_spiral_stair_is_walked_where_its_treads_are_wide(stature):
    world, ends = grounds.spiral(1.3, 0.18, 20), (Place((0.8, -2, 0)), Place((0.8, 1.5, 3.78)))
    for way in (ends, ends[::-1]):
        feet = footprints(solved(Task(world, *way, BOX, person(stature))).motion)[1]
        assert np.median(np.hypot(feet[:, 0], feet[:, 1])) > 0.65


@pytest.mark.parametrize("heading", range(0, 360, 30))
def test_a_walk_may_begin_and_end_on_a_slope_facing_any_way(heading):
    x, y = 2 * np.cos(np.radians(heading)), 2 * np.sin(np.radians(heading))
    solved(Task(grounds.ramp(20, 8, at=-4), Place((0, 0), heading), Place((x, y), heading)))


def test_a_free_heading_on_a_tread_is_up_or_down_the_flight():
    world, tread = grounds.stairs(0.17, 0.3, 8, width=4), Place((2.2, 0, 0.51))
    motion = solved(Task(world, Place((0, -1.5, 0)), tread, BOX)).motion
    assert np.cos(motion.q[-1, 0, 5]) > 0.95


def test_a_slope_too_steep_to_stand_across_is_blocked_at_once():
    result = plan(Task(grounds.ramp(29.5, 8, at=-4), Place((0, 0), 45), Place((2, 0))))
    assert result.status == "invalid_start" and "both heels" in result.reason


def test_a_start_with_the_toes_in_a_riser_is_blocked():
    result = plan(Task(FLIGHT, Place((1.38, 0, 0), 0), TOP_OF_IT))
    assert result.status == "invalid_start" and "footing" in result.reason


def test_climbing_costs_at_least_the_work_done_and_more_than_coming_down():
    up, down = (
        solved(Task(FLIGHT, *e)) for e in ((FOOT_OF_IT, TOP_OF_IT), (TOP_OF_IT, FOOT_OF_IT))
    )
    lifted = 75 * 9.81 * 1.44 / 4184
    assert 2 * lifted < up.energy_kcal - down.energy_kcal < 5 * lifted


@pytest.mark.parametrize(
    "world",
    [grounds.stairs(0.3, 0.3, 3, width=WIDTH), grounds.ramp(36, 1.5, width=WIDTH)],
    ids=["step", "slope"],
)
def test_a_step_or_a_slope_that_no_person_can_manage_is_refused_with_the_limits(world):
    result = plan(Task(world, Place((0, 0, 0)), Place((5, 0))))
    assert result.status == "not_found"
    assert "steps up to 0.25 m and slopes up to 30°" in result.reason


def test_max_step_keeps_a_walker_off_the_stairs():
    result = plan(Task(FLIGHT, FOOT_OF_IT, TOP_OF_IT, settings=Settings(max_step=0.1)))
    assert result.status == "not_found" and "steps up to 0.10 m" in result.reason


def test_a_low_rod_is_stepped_over_and_a_pallet_is_walked_round():
    solved(crossing(hall(block("rod", (0, 0.005), ACROSS, (0.1, 0.105)))))
    pallet = hall(block("pallet", (-0.6, 0.6), (-0.4, 0.4), (0, 0.15)))
    motion = solved(crossing(pallet, start=(-3, 0, 0), goal=(3, 0, 0))).motion
    assert footprints(motion)[1][:, 2].max() < 0.05


def test_a_low_beam_is_walked_round_where_that_is_easy():
    beam = hall(block("beam", (-0.6, 0.6), (-0.4, 0.4), (1.45, 1.6)))
    motion = solved(crossing(beam, start=(-3, 0, 0), goal=(3, 0, 0))).motion
    assert np.ptp(motion.q[:, 0, 2]) < 0.07


def test_a_sprint_has_frames_enough_to_show_its_contacts(monkeypatch):
    monkeypatch.setattr("planners.stages.arcs._dips", lambda *_: False)
    task = Task(grounds.ramp(0, width=3), Place((0, 0, 0)), Place((40, 0)))
    times = [solved(replace(task, settings=Settings(speed=s))).motion.time[1] for s in (3, 5)]
    assert times == approx([1 / 30, 1 / 60])


def test_a_shelf_unit_is_no_staircase():
    shelves = [block("shelf", (0, 0.4), ACROSS, (z, z + 0.02)) for z in np.arange(0.15, 1, 0.2)]
    assert plan(crossing(hall(*shelves))).status == "not_found"


def test_headroom_over_stairs_is_respected():
    def under(ceiling):
        beam = block("beam", (2.4, 2.5), (-1, 1), (0.72 + ceiling, 4))
        return plan(Task(with_parts(FLIGHT, beam), FOOT_OF_IT, TOP_OF_IT, BOX), timeout=20)

    def top_of_head(result):
        head = result.motion.capsules[:, 0, HEAD]
        return (head[:, 5] + head[:, 6])[np.abs(head[:, 3] - 2.45) < 0.05].max() - 0.72

    assert top_of_head(under(2.2)) > top_of_head(under(1.66)) + 0.02
    assert "'beam' is in the way" in under(1.2).reason


@pytest.mark.parametrize("stature", [1.45, 2.05])
@pytest.mark.parametrize("load", [None, BOX], ids=["free", "box"])
def test_the_knees_bend_only_where_the_spine_is_not_enough(stature, load):
    def least_knee(share):
        beam = block("beam", (2.8, 3.3), (-1, 1), (share * stature, 3))
        world = with_parts(grounds.ramp(0, width=WIDTH), beam)
        motion = solved(
            Task(world, Place((0, 0, 0)), Place((6, 0, 0)), load, person(stature))
        ).motion
        return degrees(motion, "left_knee_flexion")[np.abs(motion.q[:, 0, 0] - 3) < 0.7].min()

    assert least_knee(0.94) < 25 and least_knee(0.8) > 50


def carried(mass):
    load = Load.box((0.3, 0.5, 0.3), mass)
    return solved(crossing(hall(), load, start=(-4, 0, 0), goal=(4, 0, 0))).motion


def test_a_heavier_load_leans_the_trunk_back_and_shortens_the_steps():
    leans, steps = [], []
    for motion in map(carried, (0, 12, 30)):
        trunk = motion.capsules[:, 0, HEAD, :3] - motion.capsules[:, 0, PELVIS, :3]
        leans.append(np.degrees(np.arctan2(trunk[:, 0], trunk[:, 2])).mean())
        steps.append(np.median(np.diff(footprints(motion)[1][:, 0])))
    assert leans[0] > leans[1] + 3 > leans[2] + 6
    assert steps[0] > 1.03 * steps[1] > 1.08 * steps[2]


@pytest.mark.parametrize("mass", [0, 12, 30, 45])
def test_the_joint_centre_of_mass_is_over_the_feet(mass):
    motion = carried(mass)
    body, load = centre_of_mass(motion.capsules[0, 0]), motion.T_world_load[0, :3, 3]
    heel, toe = motion.capsules[0, 0, FOOT[0], [0, 3]]
    assert heel + 0.02 < (75 * body[0] + mass * load[0]) / (75 + mass) < toe - 0.06


@pytest.mark.parametrize("style", STYLES)
def test_a_box_is_carried_up_a_flight_in_each_style(style):
    solved(Task(FLIGHT, FOOT_OF_IT, TOP_OF_IT, BOX, gait=ParametricGait.named(style)))


@pytest.mark.parametrize("load", [None, BOX], ids=["free", "box"])
def test_a_fast_plan_runs_in_the_open_and_walks_the_stairs(load):
    world = grounds.stairs(0.18, 0.27, 5, at=20, width=3)
    task = Task(world, Place((0, 0, 0)), Place((24, 0)), load, settings=Settings(speed=3.0))
    motion = solved(task).motion
    x, flying = motion.q[:, 0, 0], soles(motion).min(axis=(1, 2)) > 0.005
    assert flying[(x > 8) & (x < 12)].mean() > 0.15
    assert np.diff(x)[(x[1:] > 20) & (x[1:] < 21)].max() * 30 < 0.6


@pytest.mark.parametrize("planner", ["prm", "ompl:RRTConnect"])
def test_the_other_planners_climb_too(planner):
    world = World.from_parts(
        block("step", (1.5 + 0.3 * n if n else -1, 4.5), (-1, 1), (-0.2, 0.15 * n))
        for n in range(4)
    )
    solved(Task(world, Place((0, 0, 0)), Place((3.6, 0, 0.45)), settings=Settings(planner=planner)))


def test_a_learned_roadmap_spans_the_storeys():
    world = World.from_parts(
        block("step", (1.5 + 0.3 * n if n else -1, 6), (-1, 1), (-0.2, 0.17 * n)) for n in range(8)
    )
    task = Task(world, Place((0, 0, 0)), Place((5, 0, 1.19)), BOX)
    roadmap = learn(task)
    assert np.ptp(roadmap.states[:, 2]) > 1
    solved(task, roadmap=roadmap)


@functools.cache
def real(path):
    if path.suffix == ".ifc":
        pytest.importorskip("ifcopenshell", reason="the cad extra is not installed")
    return read_world(path, up="y" if path.stem == "dungeon" else None)


@pytest.mark.parametrize(
    ("scene", "low", "high"),
    [
        ("duplex.ifc", (4.5, -2.5, 0.019), (2.2, -1.6, 3.119)),
        ("lab_stairs.stl", (-0.4, 1.2, 0), (2.3, 0.6, 0.6)),
        ("dungeon.obj", (-10.3, 0, 0), (20, 68, 15)),
    ],
)
def test_a_box_is_carried_up_a_real_scene_and_back(data, scene, low, high):
    task = Task(real(data / "scenes" / scene), Place(low), Place(high), BOX)
    for way in (task, replace(task, start=task.goal, goal=task.start)):
        motion = solved(way).motion
        if scene != "dungeon.obj":  # Its 3,000 frames are too many for pybullet.
            assert clearance(task.world, motion, BOX, substeps=2) > 0
