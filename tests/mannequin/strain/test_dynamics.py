"""Our inverse dynamics against pybullet's, on the exported body, and against elementary physics."""

from xml.etree import ElementTree

import numpy as np
import pybullet
import pytest
from scipy.spatial import ConvexHull

from mannequin import Load, Mannequin, Motion
from mannequin.io.urdf import urdf_bytes
from mannequin.landmarks import soles_of
from mannequin.skeleton import DOF_NAMES, FOOT, HAND, LOWER, SIDES, UPPER
from mannequin.strain import series as batches
from mannequin.strain.dynamics import accelerations, moment_about
from mannequin.strain.ground import EDGE, bearing_of, reaction
from mannequin.strain.mechanics import Stance, mechanics
from mannequin.strain.series import series_of
from mannequin.strain.sharing import shared

G = 9.81
TIME = np.arange(31) / 30
BOX = Load.box((0.3, 0.4, 0.2), 9.0)
IN_HAND = (0.05, -0.2, -0.1)
PEOPLE = [Mannequin(), Mannequin(1.5, 48), Mannequin(1.95, 125)]
# A fixed base is exact in pybullet, so the root hangs from six joints of its own.
ROOT = ["x", "y", "z", "yaw", "pitch", "roll"]
ROOT_AXES = ["1 0 0", "0 1 0", "0 0 1", "0 0 1", "0 1 0", "1 0 0"]


def link(name, mass=0.0, inertia=(0, 0, 0)):
    x, y, z = inertia
    return (
        f'<link name="{name}"><inertial><mass value="{mass}"/><inertia ixx="{x}" iyy="{y}" '
        f'izz="{z}" ixy="0" ixz="0" iyz="0"/></inertial></link>'
    )


def joint(name, kind, parent, child, more):
    return (
        f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>'
        f'{more}<limit lower="-9" upper="9" effort="1" velocity="1"/></joint>'
    )


class Robot:
    def __init__(self, person, folder, load=None):
        chain = ["ground", *ROOT[:-1], "pelvis"]
        more = [link(name) for name in chain[:-1]]
        for n, (name, axis) in enumerate(zip(ROOT, ROOT_AXES, strict=True)):
            kind = "prismatic" if n < 3 else "revolute"
            more.append(joint(f"root_{name}", kind, *chain[n : n + 2], f'<axis xyz="{axis}"/>'))
        if load:
            squares = np.square(load.size)
            origin = '<origin xyz="{} {} {}"/>'.format(*IN_HAND)
            more.append(link("load", load.mass, load.mass * (squares.sum() - squares) / 12))
            more.append(joint("grasp", "fixed", "left_hand", "load", origin))
        robot = ElementTree.fromstring(urdf_bytes(person))
        robot.extend(map(ElementTree.fromstring, more))
        (folder / "a.urdf").write_bytes(ElementTree.tostring(robot))
        flags = pybullet.URDF_USE_INERTIA_FROM_FILE
        self.id = pybullet.loadURDF(str(folder / "a.urdf"), useFixedBase=True, flags=flags)
        infos = [pybullet.getJointInfo(self.id, n) for n in range(pybullet.getNumJoints(self.id))]
        self.links = {info[12].decode(): info[0] for info in infos}
        names = [info[1].decode() for info in infos if info[2] != pybullet.JOINT_FIXED]
        self.order = [DOF_NAMES.index(name) for name in names]

    def torques(self, *motion):
        """For a pose and its two derivatives, in our order."""
        theirs = pybullet.calculateInverseDynamics(self.id, *(list(x[self.order]) for x in motion))
        return np.array(theirs)[np.argsort(self.order)]

    def jacobian(self, q, name):
        """Of a link's own origin: 6×53."""
        still = [0.0] * len(q)
        at = self.id, self.links[name], (0, 0, 0), list(q[self.order]), still, still
        return np.vstack(pybullet.calculateJacobian(*at))[:, np.argsort(self.order)]


@pytest.fixture(autouse=True)
def engine():
    pybullet.connect(pybullet.DIRECT)
    pybullet.setGravity(0, 0, -G)
    yield
    pybullet.disconnect()


def waving(middle, swing, seed):
    """Poses, speeds and accelerations: each angle is a wave of up to 2 rad/s."""
    rate, phase = np.random.default_rng(seed).uniform((1, 0), (2, 6), (53, 2)).T
    angle = rate * TIME[:, None] + phase
    return (
        middle + swing * np.sin(angle),
        swing * rate * np.cos(angle),
        -swing * rate**2 * np.sin(angle),
    )


def motion_of(person, q, planted, **more):
    contact = np.full((len(q), 1, 2), planted)
    return Motion(TIME, q[:, None], person.capsules(q)[:, None], contact, **more)


@pytest.mark.parametrize("person", PEOPLE, ids=str)
def test_torques_in_the_air_with_a_load_in_one_hand_are_pybullets(person, tmp_path):
    low, high = np.nan_to_num([LOWER, UPPER], neginf=-1.2, posinf=1.2)
    q, speeds, bends = waving((low + high) / 2, (high - low) / 2, seed=1)
    T_hand_load = np.eye(4)
    T_hand_load[:3, 3] = IN_HAND
    held = {
        "T_world_load": person.body_poses(q)[:, HAND[0]] @ T_hand_load,
        "hand_contact": np.tile([True, False], (len(q), 1, 1)),
    }
    ours = series_of([person], BOX, motion_of(person, q, False, **held))
    robot = Robot(person, tmp_path, BOX)
    for n in range(2, len(q) - 2, 3):
        moving = robot.torques(q[n], speeds[n], bends[n])[6:]
        still = robot.torques(q[n], 0 * q[n], 0 * q[n])[6:]
        assert np.abs(moving - still).max() > 10
        assert ours.static_torques[n, 0] == pytest.approx(still, abs=0.1)
        assert ours.torques[n, 0] == pytest.approx(moving, abs=0.03 * np.abs(moving).max())


@pytest.mark.parametrize("person", PEOPLE, ids=str)
def test_on_both_feet_the_grounds_forces_leave_pybullet_nothing_at_the_root(person, tmp_path):
    middle, swing = np.zeros(53), np.zeros(53)
    middle[2], swing[6:41] = person.hip_height, 0.1
    middle[DOF_NAMES.index("lumbar_flexion")] = 0.35
    q, speeds, bends = waving(middle, swing, seed=2)
    frames, capsules = person._forward(q)
    stance = Stance(q, frames, soles_of(capsules), np.ones((len(q), 2, 2), bool))
    ours = mechanics(person, stance, np.zeros((len(q), 2, 6)), accelerations(TIME, frames, 1))
    robot = Robot(person, tmp_path)
    for n in range(1, len(q) - 1, 4):
        theirs = robot.torques(q[n], speeds[n], bends[n])
        for side, body, wrench in zip(SIDES, FOOT, ours.ground.wrenches[n], strict=True):
            at_ankle = [*wrench[:3], *moment_about(frames[n, body, :3], wrench)]
            theirs -= robot.jacobian(q[n], f"{side}_foot").T @ at_ankle
        assert theirs[:6] == pytest.approx(np.zeros(6), abs=0.1)
        assert ours.torques[n] == pytest.approx(theirs[6:], abs=0.1)


def test_batches_join_without_a_seam(monkeypatch):
    person = Mannequin()
    motion = motion_of(person, waving(np.zeros(53), np.full(53, 0.3), seed=3)[0], True)
    whole = series_of([person], None, motion)
    monkeypatch.setattr(batches, "BATCH", 6)
    for joined, values in zip(series_of([person], None, motion), whole, strict=True):
        np.testing.assert_allclose(joined, values, atol=1e-9)


@pytest.mark.parametrize("count", [1, 2, 3, 40])
def test_a_fall_accelerates_at_g_however_it_is_sampled(count):
    time = np.cumsum(np.random.default_rng(0).uniform(0.01, 0.03, count))
    assert accelerations(time, 3 * time - G / 2 * time**2, 2) == pytest.approx(-G * (count > 2))


def test_the_zero_moment_point_is_that_of_a_cart_on_a_table():
    # Kajita's model: it is behind the mass by its height times its acceleration over g.
    centre, force = np.array([0.05, 0.0, 0.9]), 70 * np.array([1.0, 0.0, G])
    soles = np.array([[[x, y, 0.0] for x in (-0.1, 0.15)] for y in (0.1, -0.1)])
    hips = soles[:, 0] + (0.1, 0, 0.9)
    found = reaction(np.r_[force, np.cross(centre, force)], soles, np.ones((2, 2), bool), hips)
    assert found.point == pytest.approx([0.05 - 0.9 / G, 0, 0])
    assert found.margin == pytest.approx(0.15 - 0.9 / G)
    assert found.wrenches[:, 2] == pytest.approx([35 * G, 35 * G])


def test_the_margin_is_the_depth_in_the_hull_of_the_feet():
    rng = np.random.default_rng(4)
    for _ in range(40):
        soles, point = rng.normal(size=(2, 2, 3)) * (1, 1, 0), rng.normal(size=3) * (0.4, 0.4, 0)
        weight = np.r_[0, 0, 700, np.cross(point, (0, 0, 700))]
        margin = reaction(weight, soles, np.ones((2, 2), bool), soles[:, 0] + (0, 0, 1)).margin
        hull = ConvexHull(soles.reshape(4, 3)[:, :2])
        a, b = hull.points[hull.simplices.T]
        edges = a + np.linspace(0, 1, 4000)[:, None, None] * (b - a)
        inside = (hull.equations @ [*point[:2], 1] < 0).all()
        gap = np.linalg.norm(edges - point[:2], axis=2).min()
        assert margin == pytest.approx(gap if inside else -gap, abs=1e-3)


def test_a_lone_foot_takes_all_the_weight_on_its_own_sole():
    soles = np.array([[[x, y, 0.0] for x in (0, 0.2)] for y in (0.1, -0.1)])
    bearing = np.array([[True, True], [False, False]])
    found = reaction(np.r_[0, 0, 700.0, 0, -70, 0], soles, bearing, soles[:, 0] + (0, 0, 0.9))
    assert found.margin == pytest.approx(-0.1)
    assert found.wrenches[0] == pytest.approx([0, 0, 700, 700 * (0.1 - EDGE), -70, 0])
    assert not found.wrenches[1].any()


def test_a_foot_that_rolls_off_still_stands_on_its_toe():
    soles = np.tile([[0.0, 0, 0], [0.2, 0, 0]], (3, 2, 1, 1))
    soles[1, 0, 0, 2], soles[2, 0, :, 2] = 0.08, 0.1
    planted = np.array([[True, True], [False, True], [False, True]])
    assert bearing_of(soles, planted)[:, 0].tolist() == [[1, 1], [0, 1], [0, 0]]


@pytest.mark.parametrize("rise", [0.0, 1.2])
def test_two_carriers_share_by_the_lever_and_on_stairs_the_lower_bears_more(rise):
    palms = np.array([[[x, y, 1 + z] for y in (0.2, -0.2)] for x, z in ((0, 0), (2, rise))])
    along, up = np.array([2, 0, rise]), np.array([-rise, 0, 2]) / np.hypot(2, rise)
    centre = (0, 0, 1) + along / 2 + 0.3 * up  # of a load that is held from below
    far = centre[0] / 2
    given = shared(
        np.r_[0, 0, 1, np.cross(centre, (0, 0, 1))], palms.reshape(4, 3), np.ones(4, bool)
    )
    assert given[:, 2].reshape(2, 2).sum(axis=1) == pytest.approx([1 - far, far], abs=1e-3)
    assert far < 0.45 or not rise


def test_whichever_hands_hold_give_all_of_the_wrench():
    rng = np.random.default_rng(5)
    wrenches, palms = rng.normal(size=(60, 6)), rng.normal(size=(60, 4, 3))
    holding = rng.random((60, 4)) < 0.5
    given = shared(wrenches, palms, holding)
    assert given.sum(axis=1) == pytest.approx(wrenches * holding.any(axis=1)[:, None], abs=1e-6)
    assert not given[~holding].any()
