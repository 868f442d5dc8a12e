import numpy as np
import pytest

from mannequin.capture import HARMONICS, Cycle, cycles_of, read_capture, retarget
from mannequin.skeleton import BODY_NAMES
from tests.mannequin.capture.strides import DOF, PERSON, RATE, stride, walk

PHASES = np.arange(50) / 50


def captured_cycles(path):
    capture = read_capture(path)
    return cycles_of(retarget(capture, PERSON), capture.rate, PERSON)


@pytest.mark.parametrize(
    ("speed", "turn_rate", "period", "stance", "rate"),
    [
        (1.0, 0.0, 1.1, 0.62, 120),
        (0.5, 0.0, 1.6, 0.66, 30),
        (0.9, 1.2, 1.1, 0.62, 60),
        (0.9, -0.5, 1.1, 0.62, 60),
        (2.6, 0.0, 0.75, 0.3, 120),
    ],
)
def test_a_steady_gait_gives_back_its_velocity_timing_and_poses(
    speed, turn_rate, period, stance, rate
):
    cycles = cycles_of(walk(speed, turn_rate, period, stance, rate=rate), rate, PERSON)
    assert len(cycles) == 4
    for cycle in cycles:
        assert (cycle.speed, cycle.turn_rate) == pytest.approx((speed, turn_rate), abs=0.005)
        assert cycle.period == pytest.approx(period, abs=0.01)
        assert cycle.stance == pytest.approx(stance, abs=0.035)
        error = cycle.poses(PHASES) - stride(PHASES, speed, period, stance)
        assert np.abs(error[:, :3]).max() < 0.005
        assert np.sqrt(np.mean(error**2, axis=0)).max() < np.radians(4)


def test_sway_is_kept_relative_to_the_carrier_whatever_the_heading():
    q = walk()
    sway = 0.03 * np.sin(2 * np.pi * (np.arange(len(q)) / RATE / 1.1 - 0.25))
    q[:, 0], q[:, 1], q[:, 5] = 7 - q[:, 0], 3 - sway, -np.pi
    for cycle in cycles_of(q, RATE, PERSON) or pytest.fail("no cycle"):
        root = cycle.poses(PHASES)
        np.testing.assert_allclose(root[:, 1], 0.03 * np.sin(2 * np.pi * PHASES), atol=0.004)
        np.testing.assert_allclose(root[:, [0, 5]], 0, atol=0.002)


def test_a_pelvis_turned_from_the_travel_is_squared_and_the_legs_keep_their_line():
    q = walk()
    q[:, 5] += 0.15
    cycle = cycles_of(q, RATE, PERSON)[0]
    poses = cycle.poses(PHASES)
    assert poses[:, 5].mean() == pytest.approx(0, abs=1e-9)
    toes = PERSON.body_poses(poses)[:20, BODY_NAMES.index("left_foot"), :3, 0]
    np.testing.assert_allclose(np.arctan2(toes[:, 1], toes[:, 0]), 0.15, atol=0.01)


@pytest.mark.parametrize("repeated", [0, 1])
def test_a_clip_of_one_looping_stride_gives_that_stride(repeated):
    (cycle,) = cycles_of(walk(turn_rate=0.3)[: 66 + repeated], RATE, PERSON)
    assert (cycle.speed, cycle.turn_rate, cycle.period) == pytest.approx((1, 0.3, 1.1), abs=0.005)


def _changed(column, change):
    q = walk()
    q[:, column] = change(q[:, column], np.arange(len(q)))
    return q


@pytest.mark.parametrize(
    "q",
    [
        pytest.param(walk()[:50], id="short"),
        pytest.param(walk()[:1], id="one frame"),
        pytest.param(np.zeros((100, 53)), id="standing"),
        pytest.param(walk()[::-1], id="backwards"),
        pytest.param(_changed(0, lambda x, _: 0 * x), id="treadmill"),
        pytest.param(_changed(0, lambda x, _: np.exp(0.7 * x) / 3), id="starting"),
        pytest.param(_changed(1, lambda _, frame: frame / RATE), id="sideways"),
        pytest.param(_changed(2, lambda z, frame: z + 0.1 * frame / RATE), id="climbing"),
        pytest.param(
            _changed(DOF["left_elbow_flexion"], lambda a, frame: a + (frame % 40 == 0)), id="glitch"
        ),
    ],
)
def test_what_is_not_steady_forward_locomotion_on_the_level_gives_no_cycle(q):
    assert cycles_of(q, RATE, PERSON) == []


def test_a_mirrored_cycle_is_the_reflection_half_a_cycle_later():
    coefficients = np.random.default_rng(0).normal(0, 0.05, (HARMONICS + 1, 53, 2)) @ [1, 1j]
    cycle = Cycle(1.0, 0.4, 1.1, 0.6, coefficients)
    mirrored = cycle.mirrored()
    swap = {"left": "right", "right": "left"}
    twins = [
        BODY_NAMES.index("_".join(swap.get(word, word) for word in name.split("_")))
        for name in BODY_NAMES
    ]
    flip = np.diag([1, -1, 1, 1])
    np.testing.assert_allclose(
        PERSON.body_poses(mirrored.poses(PHASES)),
        flip @ PERSON.body_poses(cycle.poses(PHASES + 0.5))[:, twins] @ flip,
        atol=1e-12,
    )
    assert (mirrored.speed, mirrored.turn_rate) == (1.0, -0.4)


@pytest.mark.parametrize("name", ["16_15.amc", "16_21.amc", "02_01.bvh", "mass_walk.bvh"])
def test_captured_walks_have_the_textbook_timing(data, name):
    # The hip is most extended near 50% of the cycle, and the knee most bent near 72%.
    for cycle in captured_cycles(data / "mocap" / name) or pytest.fail("no cycle"):
        poses = cycle.poses(PHASES)
        assert 0.6 < cycle.stance < 0.68
        assert 0.42 <= PHASES[poses[:, DOF["left_hip_flexion"]].argmin()] <= 0.6
        assert 0.68 <= PHASES[poses[:, DOF["left_knee_flexion"]].argmax()] <= 0.8


@pytest.mark.parametrize("name", ["09_01.amc", "16_35.amc"])
def test_captured_runs_have_a_flight_phase(data, name):
    (cycle,) = captured_cycles(data / "mocap" / name)
    assert cycle.speed > 2.5
    assert 0.25 < cycle.stance < 0.4


@pytest.mark.parametrize("name", ["03_01.amc", "127_29.amc"])
def test_captured_clambering_and_ducking_give_no_cycle(data, name):
    assert captured_cycles(data / "mocap" / name) == []
