"""Planned carries to export, and where their joints are in a y-up file."""

from dataclasses import replace
from functools import cache

import numpy as np

from mannequin import Load, Mannequin, Motion
from planners import Place, Task
from tests.figures import block
from tests.rooms import solved
from worlds import World

HOSTILE = ("</script>", "=1+1", 'a "quoted"\nnaïve $x$')
UTM = np.array([512_345.678, 5_123_456.789, 1_234.5])
TRUNK = ["Hips", "Spine", "Spine1", "Spine2", "Neck", "Head"]
ARM, LEG = ("Shoulder", "Arm", "ForeArm", "Hand"), ("UpLeg", "Leg", "Foot")
# In the order of the mannequin's bodies.
JOINTS = TRUNK + [side + name for limb in (ARM, LEG) for side in ("Left", "Right") for name in limb]
TOES = ["LeftToeBase", "RightToeBase"]
FEET = [JOINTS.index("LeftFoot"), JOINTS.index("RightFoot")]


@cache
def carry():
    """Round the end of a wall, up four steps, and to a stop after more than half a turn."""
    steps = [block(f"step {n}", (-3, 0.8 - 0.3 * n), (0, 1.5), (0, 0.17 * n)) for n in range(1, 5)]
    parts = [
        block(HOSTILE[0], (-3, 3), (-1.6, 1.5), (-0.1, 0)),
        replace(block(HOSTILE[1], (-3, 1), (-0.1, 0), (0, 2.5)), color=(1.0, 0.5, 0.02)),
        block(HOSTILE[2], (2.8, 3), (1.3, 1.5), (0, 1)),
    ]
    ends = Place((0.3, -0.8, 0), 0), Place((-1.6, 0.75, 0.68), 225)
    box = Load.box((0.3, 0.5, 0.2), mass=8)
    result = solved(Task(World.from_parts(parts + steps), *ends, box, Mannequin(1.68, 70)))
    assert np.ptp(np.unwrap(result.motion.q[:, 0, 5])) > np.radians(200)
    return result


@cache
def distant():
    """The same carry, where a terrain in UTM would put it."""
    result = carry()
    world, motion = result.task.world, result.motion
    q, T_world_load = motion.q.copy(), motion.T_world_load.copy()
    q[..., :3] += UTM
    T_world_load[:, :3, 3] += UTM
    capsules = motion.capsules + np.r_[UTM, UTM, 0]
    return replace(
        result,
        task=replace(result.task, world=replace(world, vertices=world.vertices + UTM)),
        motion=replace(motion, q=q, capsules=capsules, T_world_load=T_world_load),
    )


def unloaded(q, contact=None, rate=30):
    """A result whose motion is the poses F×P×53, with no load."""
    task = replace(carry().task, load=None)
    contact = np.zeros((*q.shape[:2], 2), dtype=bool) if contact is None else contact
    motion = Motion(np.arange(len(q)) / rate, q, task.mannequin.capsules(q), contact)
    return replace(carry(), task=task, motion=motion, trace=None)


@cache
def pair():
    """Two people, of whom the second walks the carry backwards in time."""
    motion = carry().motion
    return unloaded(*(np.hstack([a, a[::-1]]) for a in (motion.q, motion.foot_contact)))


def y_up(points):
    return np.stack([points[..., 0], points[..., 2], -points[..., 1]], axis=-1)


def joints_of(result, person=0, origin=0):
    """F×22×3 in the file: the JOINTS, then the TOES at the front ends of the feet's capsules."""
    motion = result.motion
    joints = result.task.mannequin.body_poses(motion.q[:, person])[..., :3, 3]
    return y_up(np.hstack([joints, motion.capsules[:, person, FEET, 3:6]]) - origin)


def distance(found, expected):
    return np.linalg.norm(found - expected, axis=-1).max()


def slide(joints, contact):
    """The farthest that an ankle or a toe gets from where it was planted."""
    slides = []
    for side, planted in enumerate(contact.T):
        for frames in np.split(np.arange(len(planted)), np.flatnonzero(np.diff(planted)) + 1):
            if planted[frames[0]]:
                foot = joints[frames][:, [FEET[side], len(JOINTS) + side]]
                slides.append(distance(foot, foot[0]))
    assert len(slides) > 6
    return max(slides)


def assert_t_pose(at):
    """`at` has each joint's position at rest, in metres."""
    for side, outward in (("Left", 1), ("Right", -1)):
        arm = np.diff([at[side + name] for name in ARM[1:]], axis=0)
        leg = np.diff([at[side + name] for name in LEG], axis=0)
        assert np.allclose(arm[:, 1:], 0, atol=1e-5) and (outward * arm[:, 0] > 0.2).all()
        assert np.allclose(leg[:, ::2], 0, atol=1e-5) and (leg[:, 1] < -0.35).all()
        assert (at[side + "ToeBase"] - at[side + "Foot"])[2] > 0.1
    assert (at["Head"] - at["Hips"])[1] > 0.5
