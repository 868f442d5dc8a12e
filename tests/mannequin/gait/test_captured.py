"""The gait that blends motion capture."""

import numpy as np
import pytest
from pytest import approx

from experiments.gait import grounds, measures
from experiments.gait.measures import ANYONE, FLOOR, RATE, agreement, our_stride, steady, steps_of
from mannequin import CapturedGait, Mannequin, ParametricGait, walk
from mannequin.capture import Cycles, cycles_of
from planners import plan
from tests.mannequin.gait.strolls import degrees, faults, keys_along, soles
from tests.rooms import crossing, hall, partition


def cycles_from(style, speed):
    """Our own walk in some style stands in for a capture."""
    motion, frames = steady(speed, gait=ParametricGait(**style))
    return cycles_of(motion.q[frames, 0], RATE, ANYONE)


@pytest.fixture(scope="module")
def synthetic():
    """Upright when slow; stooping with high knees when fast."""
    style = {"torso_flexion_displacement": 20, "ankle_height": 0.08}
    return CapturedGait(Cycles.of(cycles_from({}, 0.8) + cycles_from(style, 1.4)))


@pytest.fixture(scope="module")
def cmu(data):
    names = measures.FITTED_WALKS + measures.FITTED_RUNS + measures.UNSEEN_WALKS[:-1]
    return CapturedGait.from_files(data / "mocap" / name for name in names)


@pytest.mark.parametrize(("speed", "share"), [(0.8, 0), (1.1, 0.5), (1.4, 1), (1.6, 1)])
def test_the_trunk_and_the_swinging_foot_are_blended_by_speed(synthetic, speed, share):
    (motion, frames), plain = steady(speed, gait=synthetic), steady(speed)[0]
    stoops = [
        sum(
            degrees(m, f"{joint}_flexion", frames).mean() for joint in ("lumbar", "thorax", "chest")
        )
        for m in (motion, plain)
    ]
    assert stoops[0] - stoops[1] == approx(20 * share, abs=1.5)
    heights = [soles(m)[frames].min(axis=2).max() for m in (motion, plain)]
    assert heights[0] - heights[1] == approx(0.07 * share, abs=0.02)


def test_it_walks_where_nothing_was_captured_and_its_feet_never_slide(synthetic):
    for world, keys, speed in (
        (FLOOR, keys_along(1.2, 6, curvature=0.5), 1.2),
        (FLOOR, keys_along(0.25, 1, facing=90), 1.2),
        (FLOOR, keys_along(3, 20), 3.0),
        (grounds.stairs(0.17, 0.28, 5), keys_along(0.5, 4.5), 1.2),
    ):
        assert faults(world, keys, walk(world, keys, gait=synthetic), speed=speed) == []


def test_a_box_is_carried_with_it(synthetic):
    assert plan(crossing(hall(*partition(0.9)), gait=synthetic)).solved


@pytest.mark.parametrize("name", ["02_01.bvh", "05_01.amc", "16_15.amc"])
def test_one_capture_gives_back_its_own_cadence_and_curves(data, name):
    path = data / "mocap" / name
    gait, theirs = CapturedGait.from_files([path]), measures.captured_stride(path)
    cadence = steps_of(*steady(theirs.speed, gait=gait)).cadence
    assert cadence == approx(120 / gait.cycles.period.mean(), rel=0.02)
    correlations, errors = agreement(our_stride(theirs.speed, gait), theirs)
    assert (correlations[:2] > 0.93).all() and (errors < 8).all()


def test_captured_steps_that_would_take_crouching_are_shortened(data):
    gait = CapturedGait.from_files([data / "mocap" / "16_21.amc"])
    assert (gait.cycles.speed * gait.cycles.period).min() / 2 > 0.83
    steps = steps_of(*steady(1.73, gait=gait))
    assert steps.length == approx(0.8, abs=0.01) and steps.bob < 0.06


def test_the_rate_of_an_amc_file_can_be_given_and_leaves_a_bvh_file_alone(data):
    for name, ratio in (("16_15.amc", 100 / 120), ("02_01.bvh", 1)):
        path = data / "mocap" / name
        usual, slower = CapturedGait.from_files(path), CapturedGait.from_files(path, amc_rate=100)
        assert slower.cycles.speed.mean() / usual.cycles.speed.mean() == approx(ratio, rel=0.02)


def test_a_turn_brings_in_the_captured_turns(cmu):
    left, straight = cmu.cycles.weights(np.ones(2), np.array([0.8, 0.0])) @ cmu.cycles.turn_rate
    assert (left, straight) == approx((0.8, 0), abs=0.05)


@pytest.mark.parametrize("seed", range(12))
def test_real_captures_are_retargeted_to_any_body_and_pinned(cmu, seed):
    rng = np.random.default_rng(seed)
    stature, speed = rng.uniform(1.45, 2.05), rng.uniform(0.5, 1.7) if seed % 4 else 3.0
    person = Mannequin(stature, rng.uniform(19, 30) * stature**2)
    keys = keys_along(speed, 6 * speed, curvature=rng.uniform(-0.4, 0.4) / speed**2)
    assert faults(FLOOR, keys, walk(FLOOR, keys, mannequin=person, gait=cmu), person, speed) == []
