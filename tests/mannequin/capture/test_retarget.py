import numpy as np
import pytest

from mannequin.body import Mannequin
from mannequin.capture import read_capture, retarget
from mannequin.skeleton import FOOT, LOWER, UPPER
from tests.mannequin.capture.strides import DOF, PERSON, walk
from tests.mannequin.capture.writers import bvh


@pytest.fixture
def captured(tmp_path):
    def capture(q):
        (tmp_path / "a.bvh").write_text(bvh(q))
        return read_capture(tmp_path / "a.bvh")

    return capture


def test_the_limbs_angles_come_back_round_a_curve(captured):
    q = walk(turn_rate=1.2)
    q[:, DOF["left_hip_abduction"]] = 0.1
    q[:, DOF["right_shoulder_rotation"]] = -0.4
    found = retarget(captured(q), PERSON)
    limbs = [index for name, index in DOF.items() if "ankle" not in name and index > 20]
    np.testing.assert_allclose(found[:, limbs], q[:, limbs], atol=0.005)
    np.testing.assert_allclose(found[:, [0, 1, 3, 4, 5]], q[:, [0, 1, 3, 4, 5]], atol=0.002)


def test_marker_offsets_of_the_pelvis_head_and_foot_are_removed(captured):
    q = walk()
    tilted = q.copy()
    for name in ("root_pitch", "left_hip_flexion", "right_hip_flexion"):
        tilted[:, DOF[name]] += 0.2
    tilted[:, DOF["head_flexion"]] -= 0.5
    tilted[:, DOF["left_ankle_dorsiflexion"]] -= 0.3
    found = retarget(captured(tilted), PERSON)
    same = [DOF[name] for name in DOF if name.endswith(("pitch", "hip_flexion", "dorsiflexion"))]
    np.testing.assert_allclose(found[:, same], q[:, same], atol=0.005)
    assert PERSON.body_poses(found)[:, 5, 2, 2].min() > np.cos(np.radians(3))


def test_the_trunks_forward_lean_stays(captured):
    q = walk()
    q[:, DOF["lumbar_flexion"]] = 0.25
    ours, theirs = (PERSON.body_poses(p) for p in (retarget(captured(q), PERSON), q))
    np.testing.assert_allclose(ours[:, 7, :3, 3], theirs[:, 7, :3, 3], atol=0.01)


@pytest.mark.parametrize("stature", [1.45, 2.05])
def test_the_path_scales_with_the_leg_and_the_feet_stay_on_the_ground(captured, stature):
    q, person = walk(), Mannequin(stature, 23 * stature**2)
    found = retarget(captured(q), person)
    np.testing.assert_allclose(found[:, 0], q[:, 0] * stature / 1.75, atol=1e-4)
    feet = person.capsules(found)[:, FOOT]
    np.testing.assert_allclose((feet[..., 2] - feet[..., 6]).min(axis=1), 0.002, atol=0.003)


def test_angles_are_clipped_to_the_joint_limits(captured):
    q = walk()
    q[40:45, DOF["left_knee_flexion"]] = 2.8
    q[60:65, DOF["left_elbow_flexion"]] = -0.2
    found = retarget(captured(q), PERSON)
    assert ((found >= LOWER) & (found <= UPPER)).all()
    assert found[42, DOF["left_knee_flexion"]] == pytest.approx(np.radians(135))


def test_a_person_standing_with_straight_limbs_is_at_rest(captured):
    q = np.zeros((5, 53))
    q[:, 2] = PERSON.hip_height
    np.testing.assert_allclose(retarget(captured(q), PERSON), q, atol=1e-4)


def test_knees_and_elbows_have_the_angles_written_in_a_cmu_file(data):
    path = data / "mocap" / "16_21.amc"
    q = retarget(read_capture(path), PERSON)
    lines = [line.split() for line in path.read_text().splitlines()]
    for bone, dof in (("ltibia", "left_knee_flexion"), ("rradius", "right_elbow_flexion")):
        written = [float(words[1]) for words in lines if words[0] == bone]
        np.testing.assert_allclose(np.degrees(q[:, DOF[dof]]), written, atol=0.05)


@pytest.mark.parametrize("name", ["16_15.amc", "05_01.amc", "02_01.bvh", "mass_walk.bvh"])
def test_a_captured_walker_is_upright_with_a_still_foot_on_the_ground(data, name):
    capture = read_capture(data / "mocap" / name)
    q = retarget(capture, PERSON)
    assert PERSON.body_poses(q)[:, :6, 2, 2].min() > np.cos(np.radians(20))
    feet = PERSON.capsules(q)[:, FOOT]
    ends = feet[..., :6].reshape(len(q), 4, 3)
    speed = np.linalg.norm(ends[6:] - ends[:-6], axis=2) * capture.rate / 6
    assert np.median(speed.min(axis=1)) < 0.15  # m/s, while the body moves at 1 to 1.3
    assert np.abs(ends[..., 2].min(axis=1) - 0.04).max() < 0.06
