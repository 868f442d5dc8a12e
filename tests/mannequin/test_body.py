import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from mannequin import Mannequin
from mannequin.skeleton import BODY_NAMES, CHAINS, DOF_GROUPS, DOF_NAMES, LOWER, SELF_PAIRS, UPPER
from worlds import InputError

people = st.builds(
    lambda stature, index: Mannequin(stature, index * stature**2),
    st.floats(1.2, 2.2),
    st.floats(12.1, 54.9),
)


def standing(person, **degrees):
    q = np.zeros(53)
    q[2] = person.hip_height
    for name, angle in degrees.items():
        q[DOF_NAMES.index(name)] = np.radians(angle)
    return q


def far_end(body, **degrees):
    return Mannequin().capsules(standing(Mannequin(), **degrees))[BODY_NAMES.index(body), 3:6]


def test_the_skeleton_is_the_papers():
    assert (len(set(DOF_NAMES)), len(set(BODY_NAMES)), len(CHAINS)) == (53, 20, 5)
    assert sorted(["pelvis", *sum(CHAINS.values(), ())]) == sorted(BODY_NAMES)
    counts = {group: DOF_GROUPS.count(group) for group in DOF_GROUPS}
    assert counts == {"locomotion": 6 + 2 * 7, "grasp": 2 * 7, "mobility": 19}
    assert (LOWER <= 0).all() and (UPPER > 0).all()


@given(people)
def test_a_person_stands_as_tall_as_their_stature(person):
    capsules = person.capsules(standing(person))
    heights, radii = capsules[:, [2, 5]], capsules[:, 6:]
    assert (heights + radii).max() == pytest.approx(person.stature, abs=0.003)
    assert (heights - radii).min() == pytest.approx(0.002)


@given(people)
def test_a_person_at_ease_does_not_touch_themself(person):
    capsules = person.capsules(
        standing(person, left_shoulder_abduction=5, right_shoulder_abduction=5)
    )
    along = np.linspace(0, 1, 30)[:, None, None]
    points = (capsules[:, :3] * (1 - along) + capsules[:, 3:6] * along).swapaxes(0, 1)
    a, b = SELF_PAIRS.T
    gaps = np.linalg.norm(points[a, :, None] - points[b, None], axis=-1).min(axis=(1, 2))
    assert (gaps > capsules[a, 6] + capsules[b, 6]).all()


def test_a_heavier_person_is_thicker_by_the_root_of_their_mass():
    light, heavy = (Mannequin(1.75, mass).sizes.capsules[0, 6] for mass in (60, 120))
    assert heavy / light == pytest.approx(2**0.5)


@pytest.mark.parametrize(("side", "outward"), [("left", 1), ("right", -1)])
def test_joints_move_as_their_names_say(side, outward):
    def moved(body, joint):
        name = f"{side}_{body}"
        return far_end(name, **{f"{side}_{joint}": 30}) - far_end(name)

    assert moved("thigh", "hip_flexion")[0] > 0.1
    assert moved("thigh", "hip_abduction")[1] * outward > 0.1
    assert moved("foot", "hip_rotation")[1] * outward > 0.05
    assert moved("shank", "knee_flexion")[0] < -0.1
    assert moved("foot", "ankle_dorsiflexion")[2] > 0.05
    assert moved("upper_arm", "shoulder_flexion")[0] > 0.1
    assert moved("forearm", "elbow_flexion")[0] > 0.1
    assert moved("hand", "wrist_flexion")[1] * outward < -0.05
    assert moved("clavicle", "clavicle_elevation")[2] > 0.05
    assert moved("clavicle", "clavicle_protraction")[0] > 0.05


def test_the_root_turns_by_roll_then_pitch_then_yaw():
    q = standing(Mannequin(), root_roll=10, root_pitch=20, root_yaw=130)
    expected = Rotation.from_euler("xyz", (10, 20, 130), degrees=True).as_matrix()
    assert Mannequin().body_poses(q)[0, :3, :3] == pytest.approx(expected)


@pytest.mark.parametrize(("given", "field"), [((175, 75), "stature"), ((1.75, 7500), "mass")])
def test_a_person_in_the_wrong_units_is_refused(given, field):
    with pytest.raises(InputError, match=f"{field} is"):
        Mannequin(*given)
