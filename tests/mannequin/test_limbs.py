import numba
import numpy as np
import pytest

from mannequin import Mannequin
from mannequin._kernels.limbs import solve_arm, solve_leg
from mannequin.skeleton import FIRST_DOF, FOOT, FOREARM, HAND, LOWER, SHANK, THIGH, UPPER, UPPER_ARM

PERSON = Mannequin(1.68, 64)


@numba.njit
def _solve(sizes, q, frames, end, side, swivel):
    at, axes = (
        (end[0], end[1], end[2]),
        (
            (end[3], end[4], end[5]),
            (end[6], end[7], end[8]),
            (end[9], end[10], end[11]),
        ),
    )
    if np.isnan(swivel):
        solve_leg(sizes, q, frames, side, at, axes)
        return 0.0
    return solve_arm(sizes, q, frames, side, at, axes, swivel)


def random_pose(seed):
    rng = np.random.default_rng(seed)
    q = np.concatenate([rng.uniform(-1, 1, 6), rng.uniform(LOWER[6:], UPPER[6:]) * 0.8])
    q[FIRST_DOF[[*FOREARM, *SHANK]]] += 0.2
    return q


def solved(q, first, end, side, swivel):
    """The pose after the limb is straightened and IK has put its end back."""
    frames, other = PERSON._forward(q)[0], q.copy()
    other[FIRST_DOF[first] : FIRST_DOF[first + 3]] = 0.0
    return other, _solve(PERSON.sizes, other, frames, frames[end], side, swivel)


@pytest.mark.parametrize("side", [0, 1])
def test_ik_puts_a_hand_and_a_foot_back_where_they_were_whatever_the_swivel(side):
    for seed in range(100):
        q, swivel = random_pose(seed), seed / 50 - 1
        for first, end, angle in ((UPPER_ARM, HAND, swivel), (THIGH, FOOT, np.nan)):
            other, _ = solved(q, first[side], end[side], side, angle)
            wanted, got = PERSON.body_poses(np.array([q, other]))[:, end[side]]
            assert got == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize(("side", "outward"), [(0, 1), (1, -1)])
def test_swivel_turns_the_elbow_outward_about_the_line_from_shoulder_to_wrist(side, outward):
    q = np.zeros(53)
    q[FIRST_DOF[FOREARM[side]]] = 1.5
    poses = np.array(
        [solved(q, UPPER_ARM[side], HAND[side], side, angle)[0] for angle in (0.0, 0.5)]
    )
    joints = PERSON.body_poses(poses)[:, UPPER_ARM[side] : HAND[side] + 1, :3, 3]
    line = joints[0, 2] - joints[0, 0]
    before, after = np.cross(joints[:, 1] - joints[:, 0], line)
    assert before @ after / (before @ before) == pytest.approx(np.cos(0.5))
    assert poses[0] == pytest.approx(q, abs=1e-9)
    assert (joints[1, 1, 1] - joints[0, 1, 1]) * outward > 0.05


def test_ik_says_when_the_hand_cannot_get_there():
    q = np.zeros(53)
    frames = PERSON._forward(q)[0]
    target = frames[HAND[0]] - 0.1 * np.eye(12)[2]
    assert _solve(PERSON.sizes, q, frames, target, 0, 0.0) > 1.1
