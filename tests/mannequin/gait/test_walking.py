"""Walking and running on a level floor."""

import numpy as np
import pytest
from pytest import approx

from experiments.gait.measures import FLOOR, RATE, steady, steps_of
from mannequin import Mannequin, walk
from mannequin.skeleton import CHEST, FOOT, HEAD
from tests.mannequin.gait.strolls import degrees, faults, footprints, frequency, keys_along, soles


@pytest.fixture(scope="module")
def straight():
    return steady(1.2)


def yaw_of(motion, body):
    poses = Mannequin().body_poses(motion.q[:, 0])[:, body]
    return np.degrees(np.unwrap(np.arctan2(poses[:, 1, 0], poses[:, 0, 0])))


def test_it_begins_and_ends_standing_still_with_the_feet_together(straight):
    motion, _ = straight
    for end, near in ((0, 1), (-1, -2)):
        assert motion.foot_contact[end].all()
        assert motion.q[end] == approx(motion.q[near], abs=1e-4)
        left, right = motion.capsules[end, 0, FOOT]
        assert left[0] == approx(right[0])


def test_a_foot_lands_on_its_heel_rolls_flat_and_leaves_from_its_toe(straight):
    motion, frames = straight
    heel, toe = (soles(motion)[frames, 0] < 0.0025).T
    states = 2 * heel + toe
    order = "".join("-THF"[state] for state in states[np.flatnonzero(np.diff(states))])
    assert order in "HFT-" * 10 and len(order) > 16


def test_the_pelvis_bobs_twice_and_sways_once_a_cycle(straight):
    motion, frames = straight
    cycle = frequency(degrees(motion, "left_hip_flexion", frames), RATE)
    assert frequency(motion.q[frames, 0, 2], RATE) == approx(2 * cycle, rel=0.02)
    assert frequency(motion.q[frames, 0, 1], RATE) == approx(cycle, rel=0.02)


@pytest.mark.parametrize("stature", [1.45, 1.75, 2.05])
@pytest.mark.parametrize("speed", [1.0, 1.25, 1.6])
def test_the_stance_and_the_bob_are_human(stature, speed):
    steps = steps_of(*steady(speed, Mannequin(stature, 24 * stature**2)))
    assert 0.58 <= steps.stance <= 0.64
    assert 0.02 <= steps.bob <= 0.06


def test_steps_lengthen_with_speed_and_with_the_legs():
    usual, faster = (steps_of(*steady(speed)) for speed in (1.2, 1.6))
    taller = steps_of(*steady(1.2, Mannequin(2.0, 90)))
    assert faster.length > usual.length and faster.cadence > usual.cadence
    assert taller.length > usual.length and taller.cadence < usual.cadence


@pytest.mark.parametrize("speed", [1.2, 3.0])
def test_the_arms_and_the_torso_counter_the_legs(speed):
    motion, frames = steady(speed)
    arm, leg = (degrees(motion, n, frames) for n in ("left_shoulder_flexion", "left_hip_flexion"))
    assert np.ptp(arm) > 25 and np.corrcoef(arm, leg)[0, 1] < -0.7
    assert (
        np.corrcoef(yaw_of(motion, CHEST)[frames], degrees(motion, "root_yaw", frames))[0, 1] < -0.9
    )


def test_the_body_is_over_the_standing_foot(straight):
    motion, frames = straight
    left, right = motion.foot_contact[frames, 0].T
    assert motion.q[frames, 0, 1][left & ~right].mean() > 0.01


def test_the_head_is_steady_on_a_straight_and_leads_into_a_curve(straight):
    motion, frames = straight
    assert np.abs(yaw_of(motion, HEAD)[frames]).max() < 1
    curve = walk(FLOOR, keys_along(1.1, 8, curvature=0.4))
    middle = slice(120, 200)
    assert (yaw_of(curve, HEAD) - yaw_of(curve, CHEST))[middle].mean() == approx(17, abs=5)


@pytest.mark.parametrize(("speed", "flies"), [(1.9, False), (2.4, True), (3.5, True), (5.0, True)])
def test_only_a_run_has_a_flight_phase(speed, flies):
    motion, frames = steady(speed)
    airborne = (soles(motion)[frames].min(axis=(1, 2)) > 0.003).mean()
    assert 0.2 < airborne < 0.6 if flies else airborne == 0


def test_turning_on_the_spot_takes_steps_and_goes_nowhere():
    keys = [(0, 0, 0, 0), (3, 0, 0, 180)]
    motion = walk(FLOOR, keys)
    assert faults(FLOOR, keys, motion) == []
    assert len(footprints(motion)[0]) >= 8 and np.abs(motion.q[:, 0, :2]).max() < 0.03


def test_one_walk_passes_smoothly_through_every_kind_of_movement():
    keys = [(0, 0, 0, 0), (2, 0, 0.5, 0), (4, -0.8, 0.5, 0), (5, -0.8, 0.5, 0), (7, -0.8, 0.5, 90)]
    keys += [(9, -0.8, 3, 90), (10, -0.8, 5, 90), (13, -0.8, 14, 90), (14, -0.8, 16, 90)]
    keys += [(16, -0.8, 18, 90)]
    assert faults(FLOOR, keys, walk(FLOOR, keys), speed=3.0) == []


def test_the_frame_rate_does_not_change_the_steps():
    keys = keys_along(1.2, 6, curvature=0.2)
    slow, fast = (footprints(walk(FLOOR, keys, frame_rate=rate))[1] for rate in (30, 240))
    assert slow == approx(fast, abs=0.06)
