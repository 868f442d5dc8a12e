import math

import numpy as np
import pytest

from experiments.gait import grounds
from mannequin import Load, ParametricGait
from mannequin.gait.parametric import STYLES
from mannequin.skeleton import CLAVICLE, HEAD, UPPER_ARM
from planners.agents.motor import rehearse_kernels
from planners.results import Blocked
from tests.planners.agents.motor.driving import FLOOR, Drive, floor_with

BOX = Load.box((0.3, 0.5, 0.3), 8)
STATURES = pytest.mark.parametrize("stature", [1.5, 1.75, 2.0])


def walls(half_width, near=1.6, far=2.0):
    return floor_with(
        ((near, far), (half_width, 3), (0, 2.4)), ((near, far), (-3, -half_width), (0, 2.4))
    )


def head_yaws(drive):
    R = drive.task.mannequin.body_poses(drive.motor.motion().q[:, 0])[:, HEAD]
    return np.degrees(np.arctan2(R[:, 1, 0], R[:, 0, 0]))


def test_one_who_never_moves_still_has_a_motion():
    rehearse_kernels()
    assert Drive().faults(0, 0, 0) == []


@pytest.mark.parametrize("speed", [0.5, 1.3, 1.9, 3.0, 5.0])
def test_the_body_goes_at_the_speed_asked_and_flies_only_in_a_run(speed):
    drive = Drive(speed=speed)
    assert drive.east(9.0 * speed) and not drive.refusals
    end = drive.motor.time
    assert drive.faults() == []
    motion = drive.motor.motion()
    x = np.interp([end - 3.0, end - 1.0], motion.time, motion.q[:, 0, 0])
    assert (x[1] - x[0]) / 2.0 == pytest.approx(speed, rel=0.04)
    feet = motion.capsules[:, 0, [16, 19]]
    soles = feet[..., [2, 5]].min(axis=2) - feet[..., 6]
    assert (soles.min(axis=1) > 0.01).any() == (speed > 2.1)


@STATURES
@pytest.mark.parametrize("goal", [(3, 2, 120), (-3, 0, 0), (0, 0, 175), (0.05, -0.04, -5)])
def test_an_approach_ends_at_its_target(stature, goal):
    drive = Drive(stature=stature)
    assert drive.to(*goal)
    assert drive.faults(*goal) == []


def test_a_runner_slows_down_to_a_target():
    drive = Drive(speed=3.2)
    assert drive.to(14, 5, 90)
    assert drive.faults(14, 5, 90) == []


def test_back_steps_keep_the_heading():
    drive = Drive()
    assert drive.to(-1.5, facing=True)
    assert {option.kind for option in drive.taken} == {"back"}
    assert drive.faults(-1.5, 0, 0) == []


@STATURES
def test_a_slit_narrower_than_the_shoulders_is_passed_only_sideways(stature):
    free = Drive(stature=stature)
    slim, sizes = free.motor.size.slim, free.task.mannequin.sizes
    assert (
        slim < sizes.offsets[[CLAVICLE[0], UPPER_ARM[0]], 1].sum() + sizes.capsules[CLAVICLE[0], 6]
    )
    assert not Drive(walls(slim), stature).to(2.8)
    drive = Drive(walls(slim), stature)
    assert drive.to(1, 0, 90) and drive.to(2.8, 0, 90, facing=True)
    assert drive.faults(2.8, 0, 90) == []


@STATURES
@pytest.mark.parametrize(("load", "duck"), [(None, 0.0), (None, 1.0), (BOX, 0.0)])
def test_a_door_as_wide_as_the_radius_says_is_passed(stature, load, duck):
    radius = Drive(stature=stature, load=load).motor.size.radius
    drive = Drive(walls(radius), stature, load=load)
    assert drive.to(3.5, duck=duck)
    assert drive.faults(3.5, 0, 0) == []


@STATURES
@pytest.mark.parametrize("load", [None, BOX])
def test_the_lowest_beam_is_passed_only_in_a_duck(stature, load):
    lowest = Drive(stature=stature, load=load).motor.size.lowest
    world = floor_with(((2.5, 2.9), (-9, 9), (lowest, 2.4)))
    assert not Drive(world, stature, load=load).to(4)
    drive = Drive(world, stature, load=load)
    assert drive.east(3.6, duck=1.0) and drive.to(6)
    assert drive.motor.duck == 0.0 and drive.faults(6, 0, 0) == []


def test_a_rest_ducks_but_does_not_rise_into_a_beam():
    drive = Drive(floor_with(((-2, 2), (-2, 2), (1.5, 2.0))))
    duck = drive.motor.duck
    assert duck > 0.25
    drive.motor.rest(1.0, duck=0.0)
    assert drive.motor.duck == duck and drive.motor.time == pytest.approx(1.0)
    drive.motor.rest(0.0, duck=0.5)
    head = drive.motor.motion().capsules[-1, 0, HEAD]
    assert max(head[2], head[5]) + head[6] == pytest.approx(1.25, abs=0.02)
    assert drive.faults(0, 0, 0) == []


@STATURES
@pytest.mark.parametrize("load", [None, BOX])
@pytest.mark.parametrize(
    ("world", "rise"),
    [
        (grounds.stairs(0.2, 0.3, 1), 0.2),
        (grounds.stairs(0.18, 0.27, 8), 1.44),
        (grounds.stairs(-0.18, 0.27, 8), -1.44),
        (grounds.ramp(20, 3.0), 1.09),
        (grounds.ramp(-20, 3.0), -1.09),
    ],
    ids=["kerb", "upstairs", "downstairs", "uphill", "downhill"],
)
def test_the_candidates_lead_up_and_down(stature, load, world, rise):
    drive = Drive(world, stature, load=load)
    assert drive.east(5.0)
    assert drive.motor.stance.z == pytest.approx(rise, abs=0.01)
    assert drive.faults() == []


def test_no_step_is_offered_off_a_cliff_or_onto_forbidden_ground():
    for drive in (Drive(grounds.stairs(-1.0, 0.3, 1)), Drive(allowed=lambda xy: xy[:, 0] < 1.5)):
        assert not drive.east(1.5)
        assert 1.0 < max(option.foot[0] for option in drive.taken) < 1.45


def test_one_candidate_turns_exactly_to_the_aim():
    headings = [option.stance.heading for option in Drive().motor.candidates(1.3, 0.0, 0.123)]
    assert min(abs(heading - 0.123) for heading in headings) < 1e-9


def test_the_head_turns_to_what_is_looked_at_walking_or_standing():
    drive = Drive()
    assert drive.east(4.0, look=(1000.0, 700.0, 1.6))
    assert head_yaws(drive)[60:90] == pytest.approx(35.0, abs=3.0)
    drive.motor.rest(1.5, look=(1000.0, -700.0, 1.6))
    yaws = head_yaws(drive)
    assert yaws[-1] == pytest.approx(-35.0, abs=3.0)
    assert np.abs(np.diff(yaws)).max() * drive.motor.rate < 200.0
    assert drive.faults() == []


def test_a_stale_option_is_refused():
    motor = Drive().motor
    first, second = motor.candidates(1.3, 0.0, 0.0)[:2]
    assert motor.take(first, None) and not motor.take(second, None)
    third = motor.candidates(1.3, 0.0, 0.0)[0]
    motor.rest(0.0)
    assert not motor.take(third, None) and "before the motor last moved" in motor.refusal


def test_a_start_in_a_wall_is_blocked():
    with pytest.raises(Blocked, match="meets the world"):
        Drive(floor_with(((-1, 1), (-1, 1), (0.5, 2.0))))


def test_a_step_leaves_all_but_the_last_seconds_alone():
    drive = Drive()
    drive.east(8.0)
    before, settled = drive.motor.motion().q, int((drive.motor.time - 2.0) * drive.motor.rate)
    assert drive.to(9, 3, 90)
    assert np.array_equal(drive.motor.motion().q[:settled], before[:settled])


def clutter(rng):
    corners = [xy for xy in rng.uniform(-3, 3, (24, 2)) if np.abs(xy + 0.4).max() > 1.0]
    heights = [(0, 0.1), (0, 0.4), (0, 2.0), (1.4, 2.0)]
    return floor_with(
        *[((x, x + 0.7), (y, y + 0.5), heights[n % 4]) for n, (x, y) in enumerate(corners)]
    )


@pytest.mark.parametrize("seed", range(24))
def test_any_sequence_of_calls_passes_the_verifier(seed):
    rng = np.random.default_rng(seed)
    world = [FLOOR, clutter(rng), grounds.stairs(0.17, 0.28, 8, 0.8), grounds.bumps(0.04)][seed % 4]
    gait = ParametricGait.named(list(STYLES)[seed // 3] if seed % 3 == 0 else "normal")
    load, speed = BOX if seed % 5 == 0 else None, rng.choice([1.3, 3.2])
    drive, duck = Drive(world, rng.choice([1.5, 1.75, 2.0]), speed, load=load, gait=gait), 0.0
    for _ in range(40):
        duck = rng.choice([0.0, 0.2, 1.0]) if rng.random() < 0.15 else duck
        look = tuple(rng.uniform(-4, 4, 3)) if rng.random() < 0.5 else None
        options = drive.motor.candidates(speed, duck, rng.uniform(-math.pi, math.pi))
        options.sort(key=lambda option: rng.random() - option.stance.x)
        if rng.random() < 0.1 or not drive.take(options[:4], look):
            drive.motor.rest(rng.choice([0.0, 0.1, 1.0]), look, duck)
    assert len(drive.taken) >= 10
    assert drive.faults() == []
