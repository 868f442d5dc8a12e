"""Lifts and set-downs, judged by the verifier and by what is measured on their frames."""

import re
from dataclasses import replace

import numpy as np
import pytest

from experiments.blocks import block
from experiments.lifting.rates import faults_of, first_handling
from experiments.lifting.rests import START, room, support
from mannequin import Load, Mannequin
from mannequin.skeleton import DOF_NAMES, FIRST_DOF, HAND, SHANK
from planners import Place, Result, Task, verify
from planners.clock import Clock
from planners.handling.approaches import Surroundings
from planners.handling.choosing import handlings
from planners.handling.refusals import Unhandled
from planners.handling.rests import rest_of
from planners.limits import StrainLimits
from planners.search.system import system_of
from planners.strain.analysis import strain_of
from worlds import shapes

SIZE = (0.3, 0.4, 0.3)


def picking(kind="floor", height=0.0, size=SIZE, mass=10.0, **changes):
    pick = Place((0.0, 0.0, height), 0.0)
    task = Task(support(kind, height, size), START, START, Load.box(size, mass), pick=pick)
    return replace(task, **changes)


def peak_back(task, handling):
    return strain_of(Result(task, "solved", "", 0, motion=handling.lift())).back.max()


@pytest.fixture(scope="module")
def from_the_floor():
    task = picking(mass=20.0)
    return task, first_handling(task)


@pytest.mark.parametrize(
    ("kind", "height", "size", "mass", "person"),
    [
        ("floor", 0.0, (0.3, 0.4, 0.03), 2.0, Mannequin(1.95, 95)),
        ("pallet", 0.14, (0.5, 0.8, 0.5), 30.0, Mannequin()),
        ("table", 0.75, SIZE, 0.0, Mannequin(1.5, 50)),
        ("shelf", 0.3, SIZE, 8.0, Mannequin(1.6, 80)),
        ("shelf", 1.5, SIZE, 8.0, Mannequin()),
    ],
)
def test_a_lift_passes_the_verifier(kind, height, size, mass, person):
    task = picking(kind, height, size, mass, mannequin=person)
    assert faults_of(task, first_handling(task)) == []


def test_a_drum_is_lifted_at_a_heading_that_is_left_free():
    drum = shapes.lathe([(0.17, 0.0), (0.17, 0.45)])
    task = picking(load=Load.from_mesh(drum.vertices, drum.faces, 6), pick=Place((0.0, 0.0)))
    assert faults_of(task, first_handling(task)) == []


def test_a_pinned_load_is_lifted_at_its_own_points():
    points = [[-0.08, 0.2, 0.05], [-0.08, -0.2, 0.05]]
    task = picking(load=Load.box(SIZE, 8, grasps=points))
    handling = first_handling(task)
    assert np.array(handling.grip.grasps)[:, 0] == pytest.approx(np.array(points))
    assert faults_of(task, handling) == []


def test_a_lift_from_the_floor_bends_the_knees_and_takes_a_second_or_two(from_the_floor):
    motion = from_the_floor[1].lift()
    knee = np.degrees(motion.q[:, 0, DOF_NAMES.index("left_knee_flexion")])
    height = motion.T_world_load[:, 2, 3]
    rising = motion.time[(height > height[0] + 0.01) & (height < height[-1] - 0.01)]
    assert knee[motion.resting][-1] > 45 and knee[-1] < 15
    assert 1.0 < np.ptp(rising) < 2.5


def test_a_set_down_passes_the_verifier_and_lets_go(from_the_floor):
    task, handling = from_the_floor
    putting = replace(task, start=handling.laden, goal=handling.empty, pick=None, put=task.pick)
    motion = handling.lower()
    assert verify(putting, motion).faults == ()
    assert motion.capsules[-1, 0, HAND, 2].min() > 0.7


def test_a_lift_begins_in_the_last_pose_of_the_walk_before_it(from_the_floor):
    _, handling = from_the_floor
    own = handling.lift()
    q = own.q[:1].copy()
    q[0, 0, [DOF_NAMES.index("neck_bend"), DOF_NAMES.index("right_elbow_flexion")]] += 0.2
    motion = handling.lift(replace(own, q=q))
    assert motion.q[0] == pytest.approx(q[0], abs=1e-6)
    assert motion.q[-1] == pytest.approx(own.q[-1], abs=1e-6)


def test_planning_for_strain_spares_the_back(from_the_floor):
    task, usual = from_the_floor
    careful = first_handling(replace(task, cost="strain"))
    assert peak_back(task, careful) < 0.9 * peak_back(task, usual)
    assert faults_of(task, careful) == []


def test_a_limit_on_the_back_is_kept_or_the_lift_is_refused_with_both_figures(from_the_floor):
    task, usual = from_the_floor
    limited = first_handling(replace(task, limits=StrainLimits(back_compression=3700)))
    assert peak_back(task, limited) <= 3700 < peak_back(task, usual)
    with pytest.raises(Unhandled, match=r"compression is [23],\d\d\d N, over the limit of 1,500 N"):
        first_handling(picking("shelf", 0.4, mass=20.0, limits=StrainLimits(back_compression=1500)))


def test_one_grip_serves_on_the_floor_and_on_a_shelf():
    task = picking("shelf", 1.2)
    rests = [rest_of(task, "pick", Place((-2.0, 2.0))), rest_of(task, "put", task.pick)]
    low, high = next(handlings(task, rests, Clock()))
    assert low.grip is high.grip
    assert faults_of(replace(task, pick=Place((-2.0, 2.0))), low) == faults_of(task, high) == []


def test_a_box_against_a_wall_is_taken_from_its_open_side():
    world = room(block("wall", (-0.3, -0.16), (-2, 2), (0, 2.5)))
    handling = first_handling(picking(world=world, start=Place((3.0, 0.0, 0.0))))
    assert handling.empty.position[0] > 0.3 and handling.empty.heading % 360 == pytest.approx(180)


def test_a_load_too_high_is_refused_with_the_height_and_the_reach():
    with pytest.raises(Unhandled, match="out of reach") as refused:
        first_handling(picking("shelf", 2.3))
    needed, reached = map(float, re.findall(r"(\d\.\d\d) m (?:above|there)", str(refused.value)))
    # A shoulder is at 0.82 of the stature and a wrist 0.33 from it (Drillis and Contini 1966).
    assert 2.3 < needed < 2.6 and 1.75 < reached < (0.82 + 0.33) * 1.75 + 0.05
    assert refused.value.bottleneck.kind == "reach"


def test_a_load_too_far_in_is_refused_and_the_bench_is_named():
    world = room(block("bench", (-1.3, 1.3), (-3, 3), (0.0, 0.9)))
    with pytest.raises(Unhandled, match=r"1\.\d\d m ahead of the ankles.* 0\.\d\d m") as refused:
        first_handling(picking(world=world, pick=Place((0.0, 0.0), 0.0)))
    assert refused.value.bottleneck.parts == ("bench",)


@pytest.mark.parametrize(
    ("load", "why"),
    [
        (Load.box((1.3, 1.3, 0.3), 5), "at most 1.08 m apart"),
        (Load.box(SIZE, 5, grasps=[[0, 0.1, -0.15], [0, -0.1, -0.15]]), "its grasps are under it"),
    ],
)
def test_a_load_that_hands_could_only_take_from_below_is_refused(load, why):
    with pytest.raises(Unhandled, match=why) as refused:
        first_handling(picking(load=load))
    assert refused.value.bottleneck.kind == "hold"


def test_a_limit_that_no_lift_keeps_ends_the_search_with_the_figure():
    with pytest.raises(Unhandled, match=r"RULA score is \d, over the limit of 1"):
        first_handling(picking(mass=15.0, limits=StrainLimits(rula=1)))


def test_a_tall_box_that_is_carried_below_a_tables_top_is_first_drawn_off_it():
    size = (0.4, 0.4, 0.4)
    task = picking("table", 0.75, size, world=support("table", 0.75, size, inset=0.2))
    by_the_rim = handlings(
        task,
        [rest_of(task, "pick", task.pick)],
        Clock(),
        suits=lambda grip: grip.grasps[0].point[2] > 0.15 and grip.grasps[0].fingers[2] < -0.4,
    )
    (handling,) = next(by_the_rim)
    assert handling.clip.T_world_load[-1, 2, 3] - 0.2 < 0.75
    assert handling.way.draw >= 0.4 + 0.2 and faults_of(task, handling) == []


def test_a_flat_load_is_taken_from_the_floor_with_bent_knees_and_not_doubled_over():
    clip = first_handling(picking(size=(1.2, 0.1, 0.06), mass=6.0)).clip
    assert np.degrees(clip.q[:, 0, DOF_NAMES.index("root_pitch")]).max() < 65
    assert np.degrees(clip.q[:, 0, FIRST_DOF[SHANK[0]]]).max() > 70


def test_a_load_upstairs_is_not_first_tried_from_the_storey_below():
    steps = [
        block("step", (-3.8 + 0.28 * n, -1.0), (1.0, 2.0), (0.0, 0.2 * (n + 1))) for n in range(10)
    ]
    world = room(block("upper floor", (-1.0, 2.0), (-2.0, 2.0), (1.9, 2.0)), *steps)
    task = picking(height=2.0, world=world)
    start, rest = np.array(START.position), rest_of(task, "pick", task.pick)
    around = Surroundings(
        system_of(replace(task, load=None, pick=None)), task.load, rest, start, start
    )
    levels = [approach.station.level for approach in around.approaches((0.0, 0.0, 0.0))]
    assert levels == sorted(levels, reverse=True) and np.ptp(levels) == pytest.approx(2.0, abs=0.01)


def test_a_load_in_the_middle_of_a_platform_is_refused_with_the_reach(from_the_floor):
    world = room(block("platform", (-1.5, 1.5), (-1.5, 1.5), (0.0, 0.9)))
    task = picking(height=0.9, world=world)
    rests = [rest_of(task, "pick", task.pick)]
    with pytest.raises(Unhandled, match=r"out of reach: .* 1\.[2-6]\d m .* about [01]\.\d+ m"):
        next(handlings(task, rests, Clock(), grip=from_the_floor[1].grip))
