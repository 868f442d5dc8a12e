import numpy as np
import pytest

from mannequin.capture import HARMONICS, Cycle, Cycles, read_cycles
from mannequin.skeleton import LOWER, UPPER
from tests.mannequin.capture.strides import DOF, walk
from tests.mannequin.capture.writers import bvh
from worlds.errors import InputError

KNEE, OTHER_KNEE = DOF["left_knee_flexion"], DOF["right_knee_flexion"]
LAYOUTS = {
    "one": [(1.0, 0.0)],
    "one turn": [(1.0, 0.5)],
    "speeds": [(1.5, 0.0), (0.5, 0.0), (1.0, 0.0)],
    "turns": [(1.0, 0.0), (1.0, 0.5), (1.0, 1.0)],
    "grid": [(speed, turn) for speed in (0.5, 1.0, 1.5) for turn in (0.0, 0.5, 1.0)],
    "scattered": [(0.6, 0.3), (0.8, 1.4), (1.1, 0.0), (1.3, -0.6), (1.7, 0.0), (3.0, 0.2)],
}


def cycle(speed, turn_rate):
    """Its left knee is 1 + 0.2 turn_rate + 0.1 speed sin(2π phase), and its right the mirror."""
    coefficients = np.zeros((HARMONICS + 1, 53), dtype=complex)
    coefficients[:2, KNEE] = 1 + 0.2 * turn_rate, -0.1j * speed
    coefficients[:2, OTHER_KNEE] = 1 - 0.2 * turn_rate, 0.1j * speed
    return Cycle(speed, turn_rate, 1.5 - 0.3 * speed, 0.7 - 0.1 * speed, coefficients)


def library(velocities):
    return Cycles.of([cycle(*velocity) for velocity in velocities])


def test_what_is_linear_in_the_velocity_is_reproduced_for_turns_either_way():
    cycles, rng = library(LAYOUTS["scattered"]), np.random.default_rng(0)
    speed, turn_rate, phases = rng.uniform([0.8, -0.6, -2], [1.5, 0.6, 2], (200, 3)).T
    weights = cycles.weights(speed, turn_rate)
    knee = 1 + 0.2 * turn_rate + 0.1 * speed * np.sin(2 * np.pi * phases)
    np.testing.assert_allclose(cycles.poses(weights, phases)[:, KNEE], knee)
    np.testing.assert_allclose(cycles.periods(weights), 1.5 - 0.3 * speed)


@pytest.mark.parametrize("velocities", LAYOUTS.values(), ids=LAYOUTS)
def test_weights_are_convex_continuous_symmetric_and_exact_at_each_cycle(velocities):
    cycles = library(velocities)
    t = np.linspace(0, 1, 20_000)
    speed, turn_rate = 1.5 + 2 * np.sin(14 * t), 2 * np.sin(23 * t) ** 3
    weights = cycles.weights(speed, turn_rate)
    assert weights.min() >= 0
    np.testing.assert_allclose(weights.sum(axis=1), 1)
    assert np.abs(np.diff(weights, axis=0)).max() < 0.02
    own = cycles.weights(cycles.speed, cycles.turn_rate)
    np.testing.assert_allclose(own, np.eye(len(own)), atol=1e-9)
    mirror = np.lexsort((-cycles.turn_rate, cycles.speed))
    np.testing.assert_allclose(cycles.weights(speed, -turn_rate), weights[:, mirror], atol=1e-9)


def test_beyond_the_captured_velocities_the_nearest_is_used():
    cycles = library(LAYOUTS["grid"])
    weights = cycles.weights(np.array([9.0, 0.7, 0.0]), np.array([0.2, -5.0, 3.0]))
    np.testing.assert_allclose(weights @ cycles.speed, [1.5, 0.7, 0.5])
    np.testing.assert_allclose(weights @ cycles.turn_rate, [0.2, -1.0, 1.0])


def test_near_duplicates_are_averaged_and_a_straight_walk_loses_its_limp():
    cycles = library([(1.0, 0.04), (1.04, -0.02), (1.0, 0.6), (1.0, -0.64)])
    np.testing.assert_allclose(cycles.speed, [1.0, 1.0, 1.02])
    np.testing.assert_allclose(cycles.turn_rate, [-0.62, 0.62, 0.0])
    np.testing.assert_allclose(cycles.coefficients[2, 0, [KNEE, OTHER_KNEE]], 1)


def test_blended_poses_are_within_the_joint_limits():
    cycles, phases = library([(20.0, 0.0)]), np.linspace(0, 1, 30)
    q = cycles.poses(np.ones((30, 1)), phases)
    assert (q[:, KNEE].min(), q[:, KNEE].max()) == (LOWER[KNEE], UPPER[KNEE])


def test_cycles_are_rebuilt_from_an_npz_and_damaged_ones_are_refused(tmp_path):
    cycles = library(LAYOUTS["scattered"])
    np.savez(tmp_path / "a.npz", **cycles.arrays())
    with np.load(tmp_path / "a.npz", allow_pickle=False) as file:
        arrays = dict(file)
    wanted = np.array([1.0]), np.array([0.3])
    np.testing.assert_array_equal(Cycles(**arrays).weights(*wanted), cycles.weights(*wanted))
    with pytest.raises(InputError, match="period is not a finite array"):
        Cycles(**arrays | {"period": arrays["period"][1:]})


def test_files_become_cycles_and_one_with_none_is_named(tmp_path):
    for name, q in (("slow", walk(0.6)), ("curve", walk(1.0, -0.8)), ("short", walk()[:30])):
        (tmp_path / f"{name}.bvh").write_text(bvh(q))
    cycles = read_cycles([tmp_path / "slow.bvh", tmp_path / "curve.bvh"])
    np.testing.assert_allclose(cycles.speed, [0.6, 1.0, 1.0], atol=0.005)
    np.testing.assert_allclose(cycles.turn_rate, [0.0, -0.8, 0.8], atol=0.005)
    with pytest.raises(InputError, match=r"short.bvh: has no steady gait cycle in its 0.5 s"):
        read_cycles([tmp_path / "slow.bvh", tmp_path / "short.bvh"])
    with pytest.raises(InputError, match="give at least one"):
        read_cycles([])
