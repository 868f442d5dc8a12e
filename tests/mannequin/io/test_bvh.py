"""BVH files, read back by bvhio."""

from dataclasses import replace

import bvhio
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from mannequin.capture import read_capture, retarget
from mannequin.skeleton import DOF_NAMES, LOWER, UPPER
from planners.exports import export
from tests.mannequin.io.carries import (
    JOINTS,
    TOES,
    UTM,
    assert_t_pose,
    carry,
    distance,
    distant,
    joints_of,
    pair,
    slide,
    unloaded,
)
from worlds import InputError


def played(path):
    """F×22×3: the joints as bvhio poses them."""
    root = bvhio.readAsHierarchy(str(path))
    joints = {joint.Name: joint for joint, *_ in root.layout()}
    frames = []
    for frame in range(len(root.Keyframes)):
        root.loadPose(frame)
        frames.append([list(joints[name].PositionWorld) for name in JOINTS + TOES])
    return np.array(frames)


def rows_of(path):
    return np.loadtxt(path.read_text().partition("Frame Time")[2].splitlines()[1:])


@pytest.mark.parametrize(("units", "metres"), [("m", 1.0), ("cm", 0.01)])
def test_joints_agree_and_planted_feet_stay_put(tmp_path, units, metres):
    written = export(carry(), tmp_path / "a.bvh", bvh_units=units)
    joints = played(tmp_path / "a.bvh") * metres
    assert written == ((tmp_path / "a.bvh",), (0, 0, 0))
    assert distance(joints, joints_of(carry())) < 1e-4
    assert slide(joints, carry().motion.foot_contact[:, 0]) < 1e-4


def test_the_rest_is_a_t_pose_with_the_usual_names_and_end_sites(tmp_path):
    export(carry(), tmp_path / "a.bvh")
    at, tips = {}, {}

    def visit(joint, parent):
        at[joint.Name] = parent + np.array(joint.Offset)
        if not joint.Children:
            tips[joint.Name] = at[joint.Name] + np.array(joint.EndSite)
        for child in joint.Children:
            visit(child, at[joint.Name])

    visit(bvhio.readAsBvh(str(tmp_path / "a.bvh"), loadKeyFrames=False).Root, 0)
    assert sorted(at) == sorted(JOINTS + TOES)
    assert_t_pose(at)
    assert (tmp_path / "a.bvh").read_text().count("End Site") == len(tips) == 5
    person = carry().task.mannequin
    assert tips["Head"][1] + person.hip_height == pytest.approx(person.stature, abs=0.01)
    assert tips["LeftHand"][0] - tips["RightHand"][0] == pytest.approx(person.stature, rel=0.12)


def test_the_angles_of_a_carry_change_no_faster_than_twice_the_joints_do(tmp_path):
    export(carry(), tmp_path / "a.bvh")
    fastest = np.degrees(np.abs(np.diff(carry().motion.q[:, 0, 3:], axis=0)).max())
    assert np.abs(np.diff(rows_of(tmp_path / "a.bvh")[:, 3:], axis=0)).max() < 2 * fastest


def test_no_angle_flips_in_three_full_turns_with_every_joint_through_its_range(tmp_path):
    sweep = np.linspace(0, 1, 240)[:, None]
    q = np.zeros((len(sweep), 1, len(DOF_NAMES)))
    q[:, 0, 5:6] = np.angle(np.exp(6j * np.pi * sweep))  # wrapped, as an edited motion may be
    q[:, 0, 6:] = LOWER[6:] + sweep * (UPPER - LOWER)[6:]
    export(unloaded(q), tmp_path / "a.bvh")
    assert np.abs(np.diff(rows_of(tmp_path / "a.bvh")[:, 3:], axis=0)).max() < 5
    assert distance(played(tmp_path / "a.bvh"), joints_of(unloaded(q))) < 1e-4


def test_the_palms_face_down_at_rest(tmp_path):
    q = np.zeros((2, 1, len(DOF_NAMES)))
    q[..., 5] = -np.pi / 2  # which faces the file's +z
    export(unloaded(q), tmp_path / "a.bvh")
    root = bvhio.readAsBvh(str(tmp_path / "a.bvh")).Root
    turns = {joint.Name: joint.Keyframes[0].Rotation for joint, *_ in root.layout()}
    for name, turn in turns.items():
        # Arms that hang with their palms to the thighs have only been lowered sideways.
        lowered = {"LeftArm": -90, "RightArm": 90}.get(name, 0)
        found = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_rotvec(degrees=True)
        assert found == pytest.approx([0, 0, lowered], abs=1e-3), name


@pytest.mark.parametrize("rate", [30, 70, 240])
def test_the_frame_time_does_not_drift_in_400_000_frames(tmp_path, rate):
    export(unloaded(carry().motion.q[:4], rate=rate), tmp_path / "a.bvh")
    read = bvhio.readAsBvh(str(tmp_path / "a.bvh"))
    assert read.FrameCount == 4
    assert 400_000 * read.FrameTime == pytest.approx(400_000 / rate, abs=1e-5)


def test_uneven_frames_are_refused(tmp_path):
    result = unloaded(carry().motion.q[:3])
    uneven = replace(result, motion=replace(result.motion, time=np.array([0, 0.01, 0.04])))
    with pytest.raises(InputError, match=r"a\.bvh: .*not evenly spaced"):
        export(uneven, tmp_path / "a.bvh")
    assert not list(tmp_path.iterdir())


def test_a_distant_motion_is_moved_to_the_origin_that_is_stated(tmp_path):
    origin = export(distant(), tmp_path / "a.bvh").origin
    assert origin == pytest.approx(UTM, abs=3) and np.array_equal(origin, np.round(origin))
    assert distance(played(tmp_path / "a.bvh"), joints_of(distant(), origin=origin)) < 1e-4


def test_each_person_gets_a_file(tmp_path):
    paths = export(pair(), tmp_path / "a.bvh").paths
    assert [path.name for path in paths] == ["a.bvh", "a-2.bvh"]
    for person, path in enumerate(paths):
        assert distance(played(path), joints_of(pair(), person)) < 1e-4


def test_our_own_reader_finds_the_same_knees_and_elbows(tmp_path):
    export(carry(), tmp_path / "a.bvh")
    capture = read_capture(tmp_path / "a.bvh")
    hinges = [n for n, name in enumerate(DOF_NAMES) if "knee" in name or "elbow" in name]
    found = retarget(capture, carry().task.mannequin)[:, hinges]
    assert capture.rate == pytest.approx(30)
    assert found == pytest.approx(carry().motion.q[:, 0, hinges], abs=1e-3)
