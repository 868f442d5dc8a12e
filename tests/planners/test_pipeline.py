"""What `plan` promises of a motion, and of its refusals."""

import itertools
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba.core import event

from mannequin import Load, Mannequin
from mannequin.skeleton import FOOT, HAND
from planners import Place, Settings, clock, plan
from tests.figures import block
from tests.rooms import ACROSS, BOX, crossing, hall, partition, solved
from worlds import InputError, Part, World

DOOR = hall(*partition(0.9))
ARRAYS = ("time", "q", "capsules", "foot_contact", "T_world_load")


@pytest.fixture(scope="module")
def carried():
    return solved(crossing(DOOR, headings=(180, 90)))


def test_the_hands_stay_on_the_sides_of_the_box(carried):
    ends = carried.motion.capsules[:, 0, HAND, :6].reshape(-1, 4, 3)
    T_world_load = carried.motion.T_world_load
    on_load = (ends - T_world_load[:, None, :3, 3]) @ T_world_load[:, :3, :3]
    assert np.ptp(on_load, axis=0).max() < 1e-6
    radius = carried.motion.capsules[0, 0, HAND[0], 6]
    assert np.abs(on_load[0, :, 1]) - radius == pytest.approx(0.25, abs=0.001)


def test_planted_feet_do_not_slide_and_no_joint_jumps(carried):
    motion = carried.motion
    planted = motion.foot_contact[1:, 0] & motion.foot_contact[:-1, 0]
    assert np.abs(np.diff(motion.capsules[:, 0, FOOT], axis=0))[planted].max() < 1e-6
    assert np.abs(np.diff(motion.q, axis=0)).max() < 0.3


def test_the_figures_describe_the_motion(carried):
    root = carried.motion.q[:, 0, :2]
    assert carried.length_m == pytest.approx(
        np.linalg.norm(np.diff(root, axis=0), axis=1).sum(), rel=0.06
    )
    assert carried.duration_s == carried.motion.time[-1]
    watts_per_kg = carried.energy_kcal * 4184 / carried.duration_s / 75
    assert 1.44 < watts_per_kg < 4.5  # Between standing, and walking at full speed with the box.
    assert set(carried.timings) == {
        "prepare",
        "path",
        "trajectory",
        "animation",
        "repair",
        "verify",
    }


@pytest.mark.parametrize("try_guide", [True, False])
def test_a_seed_repeats_exactly_whatever_was_planned_before_and_only_a_roadmap_varies(try_guide):
    task = crossing(DOOR, settings=Settings(try_guide=try_guide))
    first, fresh = solved(task).motion, replace(task, world=World.from_parts(DOOR.parts()))
    other = solved(fresh, seed=1).motion
    again = solved(fresh).motion
    assert all(np.array_equal(getattr(first, name), getattr(again, name)) for name in ARRAYS)
    assert np.array_equal(other.q, again.q) == try_guide


@pytest.mark.parametrize("size", [(0.2, 2.0, 0.05), (2.0, 0.2, 0.05)])
@pytest.mark.parametrize("level", [False, True])
def test_a_two_metre_plank_goes_through_a_door(size, level):
    centre = solved(crossing(DOOR, Load.box(size, 8, level=level))).motion.T_world_load[:, :2, 3]
    assert abs(centre[np.abs(centre[:, 0]).argmin(), 1]) < 0.45


@given(
    st.floats(1.45, 2.0),
    st.floats(17, 35),
    st.sampled_from([None, BOX, Load.box((0.4, 0.7, 0.04), 3, level=True)]),
    st.tuples(st.floats(-180, 180), st.none() | st.floats(-720, 720)),
    st.floats(0.4, 1.5),
)
def test_anyone_gets_through_the_door_at_any_speed(stature, index, load, headings, speed):
    person, settings = Mannequin(stature, index * stature**2), Settings(speed=speed)
    solved(crossing(DOOR, load, headings=headings, mannequin=person, settings=settings))


@pytest.mark.parametrize(
    ("goal", "heading"), [((-3, -1), 0), ((-3, -1), 180), ((-3, -0.7), 0), ((-3.3, -1), 0)]
)
def test_a_goal_on_the_spot_beside_or_behind_is_reached_without_a_walk_round(goal, heading):
    assert solved(crossing(DOOR, goal=goal, headings=(0, heading))).length_m < 0.31


@pytest.mark.parametrize("height", [0.015, 0.04])
def test_a_sill_is_stepped_over_and_a_low_dais_onto(height):
    solved(crossing(hall(*partition(0.9), block("sill", (-0.06, 0.06), ACROSS, (0, height)))))
    dais = hall(block("dais", (0, 5), ACROSS, (0, height)))
    feet = solved(crossing(dais, goal=(2.4, 1))).motion.capsules[-1, 0, FOOT]
    assert feet[:, 2] - feet[:, 6] == pytest.approx(height + 0.002, abs=0.001)


def test_the_walk_goes_round_a_pit():
    slabs = [((-5, -1), ACROSS), ((1, 5), ACROSS), ((-1, 1), (1.5, 2.5))]
    world = World.from_parts(block("floor", x, y, (-0.1, 0)) for x, y in slabs)
    root = solved(crossing(world)).motion.q[:, 0]
    assert root[np.abs(root[:, 0]) < 1, 1].min() > 1.5


def test_a_world_500_km_from_the_origin_and_upstairs_is_planned_as_at_home():
    far = np.array([500_000.0, -500_000.0, 3.119])
    world = World.from_parts(Part(p.name, p.vertices + far, p.faces) for p in DOOR.parts())
    result = solved(crossing(world, start=far + (-3, -1, 0), goal=far + (2.4, 1, 0)))
    assert result.length_m == pytest.approx(solved(crossing(DOOR)).length_m, rel=0.05)


def test_empty_hands_pass_a_narrow_door():
    result = solved(crossing(hall(*partition(0.6)), None, start=(-2, 0), goal=(2, 0)))
    assert result.motion.T_world_load is None


@pytest.mark.parametrize(
    ("thickness", "heights"),
    [(0.002, (0, 2.5)), *((0.005, (z, z + 0.005)) for z in (0.3, 0.6, 1.05, 1.3))],
)
def test_a_thin_wall_or_rod_across_the_way_is_never_passed(thickness, heights):
    result = plan(crossing(hall(block("barrier", (0, thickness), ACROSS, heights))))
    status = "impossible" if heights == (0, 2.5) else "not_found"  # One may crawl under a rod.
    assert (result.status, result.motion, result.length_m) == (status, None, None)
    assert result.bottleneck.parts == ("barrier",) and "meets 'barrier'" in result.reason


def test_a_path_with_no_repair_is_replanned_another_way():
    # A beam over the near door, which may not be ducked under; the far door is a long way round.
    x, up = (-0.06, 0.06), (0, 2.5)
    walls = [block("wall", x, y, up) for y in ((-2.5, -2.4), (-1.4, 1.4), (2.4, 2.5))]
    world = hall(*walls, block("beam", x, (-2.4, -1.4), (1.65, 2.5)))
    task = crossing(world, start=(-1.5, -1.9), goal=(1.5, -1.9))
    assert solved(task).length_m < 3.2
    result = solved(replace(task, settings=Settings(repair_spine=False)))
    assert result.attempts > 1 and result.motion.q[:, 0, 1].max() > 1.4


@pytest.mark.parametrize(
    ("obstacle", "why"),
    [
        (block("crate", (-3.2, -2.8), (-1.2, -0.8), (0, 0.5)), "the body meets 'crate'"),
        (block("duct", (-3.2, -2.8), (-1.2, -0.8), (1.7, 2)), "the head meets 'duct'"),
        (block("screen", (-2.68, -2.6), (-2.4, 0.4), (0, 2.4)), "the load meets 'screen'"),
        (block("tank", (-4.5, -1.5), (-2.4, 0.5), (0, 2.4)), "inside the solid 'tank'"),
    ],
)
def test_a_blocked_start_or_goal_is_reported_before_any_search_with_its_part(obstacle, why):
    task = crossing(hall(obstacle))
    backward = replace(task, start=task.goal, goal=task.start)
    for result, status in ((plan(task), "invalid_start"), (plan(backward), "invalid_goal")):
        assert result.status == status and why in result.reason
        assert "path" not in result.timings


@pytest.mark.parametrize(
    ("start", "why"), [((-3, -1, 1), "z = -0.100, 0.000"), ((-30, 0), "floor = 0")]
)
def test_a_start_in_the_air_says_where_the_ground_is(start, why):
    result = plan(crossing(DOOR, start=start))
    assert result.status == "invalid_start" and why in result.reason


def test_a_start_off_the_world_gives_its_extent_since_units_or_up_may_be_wrong():
    reason = plan(crossing(DOOR, start=(-30, 0))).reason
    (west, _, bottom), (east, _, top) = DOOR.bounds
    assert f"x {west:.2f} to {east:.2f}" in reason and f"z {bottom:.2f} to {top:.2f} m" in reason
    assert "`units` or `up`" in reason


def test_x_and_y_alone_mean_the_floor_and_not_a_roof_or_a_table_but_two_storeys_are_ambiguous():
    roof, attic = (block("slab", (-5, 5), ACROSS, (z, z + 0.2)) for z in (2.5, 5.2))
    flat = {"start": (-3, -1), "goal": (2.4, 1)}
    assert solved(crossing(hall(roof), **flat)).motion.q[0, 0, 2] < 1
    table = block("table", (-3.6, -2.4), (-1.6, -0.4), (0.7, 0.75))
    assert "'table'" in plan(crossing(hall(table), **flat)).reason
    press = block("press", (-3.6, -2.4), (-1.6, -0.4), (0, 2.2))
    blocked = plan(crossing(hall(roof, press), **flat))
    assert blocked.status == "invalid_start" and "'press'" in blocked.reason
    with pytest.raises(InputError, match=r"start: position has floors at z = 0.000 and 2.700"):
        plan(crossing(hall(roof, attic), **flat))


@pytest.mark.parametrize("planner", ["visibility-prm", "prm", "ompl:RRTConnect"])
def test_a_hopeless_search_stops_at_the_first_look_at_the_clock_after_its_timeout(
    monkeypatch, planner
):
    ticks = itertools.count()
    monkeypatch.setattr(clock.time, "monotonic", lambda: float(next(ticks)))
    task = crossing(
        DOOR, Load.box((1.2, 1.2, 0.5), 8, level=True), settings=Settings(planner=planner)
    )
    result = plan(task, timeout=300)
    assert (result.status, result.motion) == ("not_found", None)
    assert "time ran out" in result.reason
    assert 300 < next(ticks) < 305


def test_progress_is_reported_stage_by_stage():
    messages = []
    plan(crossing(DOOR), progress=messages.append)
    stages = [message.split(":")[0] for message in messages if message.startswith("Stage")]
    assert list(dict.fromkeys(stages)) == ["Stage I", "Stage II", "Stage III"]


@pytest.mark.parametrize("bad", [{"seed": -1}, {"seed": 0.5}, {"timeout": 0}, {"timeout": np.nan}])
def test_a_bad_seed_or_timeout_is_refused(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        plan(crossing(DOOR), **bad)


def test_whole_numbers_and_other_tasks_need_no_kernel_beyond_those_prepared(carried):
    kernels = [
        value
        for name, module in list(sys.modules.items())
        if "._kernels." in name
        for value in vars(module).values()
        if hasattr(value, "overloads")
    ]
    before = [len(kernel.overloads) for kernel in kernels]
    low = hall(*partition(0.9), block("beam", (1, 1.1), ACROSS, (1.9, 2)))
    settings = Settings(speed=1, acceleration=1, frame_rate=60, sampler="uniform", planner="prm")
    with event.install_recorder("numba:compile") as compiled:
        for load in (None, Load.box((1, 0.3, 0.1), 8)):
            person = Mannequin(2, 90)
            task = crossing(low, load, mannequin=person, settings=settings)
            solved(replace(task, goal=Place((3, 1))))
    assert not compiled.buffer
    assert [len(kernel.overloads) for kernel in kernels] == before
