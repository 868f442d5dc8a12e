"""The URDF, loaded in pybullet."""

from xml.etree import ElementTree

import numpy as np
import pybullet
import pytest
from scipy.spatial.transform import Rotation

from mannequin import Mannequin
from mannequin.io.urdf import urdf_bytes
from mannequin.skeleton import BODY_NAMES, DOF_NAMES, LOWER, UPPER

PEOPLE = [Mannequin(), Mannequin(1.2, 20), Mannequin(1.6, 130), Mannequin(2.2, 70)]


class Robot:
    def __init__(self, person, folder):
        (folder / "a.urdf").write_bytes(urdf_bytes(person))
        self.person, self.client = person, pybullet.connect(pybullet.DIRECT)
        flags = pybullet.URDF_USE_INERTIA_FROM_FILE
        self.id = pybullet.loadURDF(
            str(folder / "a.urdf"), flags=flags, physicsClientId=self.client
        )
        infos = [self.call("getJointInfo", joint) for joint in range(self.call("getNumJoints"))]
        self.joints = {info[1].decode(): info for info in infos}
        self.links = {info[12].decode(): info[0] for info in infos} | {"pelvis": -1}

    def call(self, name, *arguments, **more):
        return getattr(pybullet, name)(self.id, *arguments, **more, physicsClientId=self.client)

    def pose(self, q):
        """Take a row of q, and give each body's position and rotation."""
        self.call("resetBasePositionAndOrientation", q[:3], pybullet.getQuaternionFromEuler(q[3:6]))
        for name, angle in zip(DOF_NAMES[6:], q[6:], strict=True):
            self.call("resetJointState", self.joints[name][0], angle)
        states = [self.call("getBasePositionAndOrientation")]
        for name in BODY_NAMES[1:]:
            states.append(self.call("getLinkState", self.links[name], 0, True)[4:6])
        positions, turns = zip(*states, strict=True)
        return np.array(positions), Rotation.from_quat(turns).as_matrix()


@pytest.fixture(params=PEOPLE, ids=str)
def robot(request, tmp_path):
    robot = Robot(request.param, tmp_path)
    yield robot
    pybullet.disconnect(robot.client)


def random_poses(count):
    low, high = np.nan_to_num([LOWER, UPPER], neginf=-4, posinf=4)
    return np.random.default_rng(0).uniform(low, high, (count, len(low)))


def test_a_row_of_q_gives_our_forward_kinematics(robot):
    for q in random_poses(25):
        (positions, rotations), ours = robot.pose(q), robot.person.body_poses(q)
        assert np.abs(positions - ours[:, :3, 3]).max() < 1e-5
        assert np.abs(rotations - ours[:, :3, :3]).max() < 1e-5


def test_every_angle_is_a_revolute_joint_with_its_limits(robot):
    assert sorted(robot.joints) == sorted(DOF_NAMES[6:]) and len(robot.joints) == 47
    infos = [robot.joints[name] for name in DOF_NAMES[6:]]
    assert {info[2] for info in infos} == {pybullet.JOINT_REVOLUTE}
    assert [info[8:10] for info in infos] == list(zip(LOWER[6:], UPPER[6:], strict=True))


def test_the_masses_add_up_to_the_person_in_de_levas_shares(robot):
    masses = {name: robot.call("getDynamicsInfo", link)[0] for name, link in robot.links.items()}
    assert min(masses.values()) > 0 and sum(masses.values()) == pytest.approx(robot.person.mass)
    assert masses["left_thigh"] / robot.person.mass == pytest.approx(0.1416, abs=0.0005)


def test_each_links_shapes_are_as_far_from_a_ball_as_its_capsule_is(robot):
    (q,), rng, client = random_poses(1), np.random.default_rng(1), robot.client
    robot.pose(q)
    shape = pybullet.createCollisionShape(pybullet.GEOM_SPHERE, 0.01, physicsClientId=client)
    ball = pybullet.createMultiBody(0, shape, physicsClientId=client)
    for name, capsule in zip(BODY_NAMES, robot.person.capsules(q), strict=True):
        start, span = capsule[:3], capsule[3:6] - capsule[:3]
        for point in start + span / 2 + 0.45 * Rotation.random(12, rng).apply([0, 0, 1]):
            nearest = start + span * np.clip((point - start) @ span / (span @ span), 0, 1)
            pybullet.resetBasePositionAndOrientation(ball, point, (0, 0, 0, 1), client)
            found = robot.call("getClosestPoints", ball, 1.0, robot.links[name])
            expected = np.linalg.norm(point - nearest) - capsule[6] - 0.01
            # pybullet makes a cylinder a prism, with a margin of 1 mm.
            assert min(contact[8] for contact in found) == pytest.approx(expected, abs=0.0015)


@pytest.mark.parametrize("name", ["chest", "head", "left_clavicle", "right_thigh", "left_foot"])
def test_an_inertia_is_that_of_points_spread_through_the_capsule(name):
    capsule = PEOPLE[0].sizes.capsules[BODY_NAMES.index(name)]
    ends, span, radius = capsule[:6].reshape(2, 3), capsule[3:6] - capsule[:3], capsule[6]
    corners = ends.min(axis=0) - radius, ends.max(axis=0) + radius
    points = np.random.default_rng(0).uniform(*corners, (300_000, 3))
    nearest = ends[0] + np.outer(np.clip((points - ends[0]) @ span / (span @ span), 0, 1), span)
    inside = points[np.linalg.norm(points - nearest, axis=1) < radius]
    spread = np.cov(inside.T)
    expected = (np.trace(spread) * np.eye(3) - spread)[np.triu_indices(3)]

    inertial = ElementTree.fromstring(urdf_bytes(PEOPLE[0])).find(f"link[@name='{name}']/inertial")
    entries = ("ixx", "ixy", "ixz", "iyy", "iyz", "izz")
    found = np.array([float(inertial.find("inertia").get(entry)) for entry in entries])
    found /= float(inertial.find("mass").get("value"))
    assert found == pytest.approx(expected, rel=0.01, abs=0.005 * expected.max())
    centre = [float(word) for word in inertial.find("origin").get("xyz").split()]
    assert centre == pytest.approx(inside.mean(axis=0), abs=0.001)


def test_the_file_needs_no_other_and_no_extension():
    shapes = ElementTree.fromstring(urdf_bytes(PEOPLE[0])).findall(".//geometry/*")
    assert {shape.tag for shape in shapes} == {"cylinder", "sphere"}
