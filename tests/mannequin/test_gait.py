import numpy as np
import pytest

from mannequin import Mannequin
from mannequin.gait import LEAD_IN, LEAD_OUT, walk
from mannequin.skeleton import DOF_NAMES, FOOT
from tests.figures import block
from worlds import World

RATE, SPEED = 100.0, 1.2
GROUND = World.from_parts([block("floor", (-2, 20), (-2, 2), (0.4, 0.5))])
STEADY = slice(300, 900)


@pytest.fixture(scope="module")
def straight():
    time = np.arange(0, LEAD_IN + 11 + LEAD_OUT, 1 / RATE)
    speed = np.clip(0.8 * np.minimum(time - LEAD_IN, LEAD_IN + 11 - time), 0, SPEED)
    track = np.zeros((len(time), 4))
    track[:, 0], track[:, 2] = np.cumsum(speed) / RATE, 0.5
    q, contact = walk(GROUND, Mannequin(), track, RATE, hands_free=True)
    return track, q, contact, Mannequin().capsules(q)[:, FOOT]


def angle(q, name):
    return np.degrees(q[STEADY, DOF_NAMES.index(name)])


def frequency(signal):
    spectrum = np.abs(np.fft.rfft(signal - signal.mean(), 20_000))
    return np.fft.rfftfreq(20_000, 1 / RATE)[spectrum.argmax()]


def test_it_begins_and_ends_standing_still_with_the_feet_together(straight):
    track, q, contact, feet = straight
    for end, near in ((0, 1), (-1, -2)):
        assert contact[end].all()
        assert q[end] == pytest.approx(q[near], abs=1e-4)
        assert feet[end, 0, 0] == pytest.approx(feet[end, 1, 0])
        assert q[end, :2] == pytest.approx(track[end, :2], abs=1e-3)


def test_planted_feet_stay_put_and_no_foot_goes_below_the_ground(straight):
    _, _, contact, feet = straight
    planted = contact[1:] & contact[:-1]
    assert np.abs(np.diff(feet, axis=0))[planted].max() < 1e-9
    lowest = feet[..., [2, 5]].min(axis=-1) - feet[..., 6]
    assert lowest.min() > 0.5
    assert lowest.min(axis=1).max() < 0.503  # A walk has no flight.


def test_step_length_over_cadence_and_the_share_of_stance_are_human(straight):
    _, q, _, feet = straight
    cadence = 120 * frequency(angle(q, "left_hip_flexion"))
    assert SPEED * 60 / cadence / cadence == pytest.approx(0.0065, rel=0.05)
    on_ground = feet[STEADY, :, [2, 5]].min(axis=-1) - 0.04 < 0.5025
    assert on_ground.mean() == pytest.approx(0.6, abs=0.03)


def test_the_pelvis_bobs_twice_and_sways_once_a_cycle(straight):
    _, q, _, _ = straight
    cycle = frequency(angle(q, "left_hip_flexion"))
    assert frequency(q[STEADY, 2]) == pytest.approx(2 * cycle, rel=0.02)
    assert frequency(q[STEADY, 1]) == pytest.approx(cycle, rel=0.02)
    assert 0.02 < np.ptp(q[STEADY, 2]) < 0.06


def test_the_body_is_over_the_standing_foot_and_the_arms_and_torso_counter_the_legs(straight):
    _, q, contact, _ = straight
    left_only = contact[STEADY, 0] & ~contact[STEADY, 1]
    assert q[STEADY, 1][left_only].mean() > 0.01
    assert np.corrcoef(angle(q, "left_shoulder_flexion"), angle(q, "right_hip_flexion"))[0, 1] > 0.7
    assert np.corrcoef(angle(q, "thorax_twist"), angle(q, "root_yaw"))[0, 1] < -0.95


def test_the_knee_folds_in_swing_and_never_locks(straight):
    knee = angle(straight[1], "left_knee_flexion")
    assert knee.min() > 5 and 50 < knee.max() < 70
