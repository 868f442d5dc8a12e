"""Writing one person's motion as a Biovision BVH file."""

import math
from collections.abc import Iterator

import numpy as np

from mannequin.body import Mannequin
from mannequin.capture.joints import euler
from mannequin.io.blocks import blocks, lines
from mannequin.io.placement import placed
from mannequin.io.rig import BONES, CHILDREN, Rig, rig_of
from mannequin.skeleton import X, Y, Z
from worlds.arrays import Floats
from worlds.errors import InputError

Order = tuple[int, int, int]

# The customary order comes first, and then the one that lets the hips face any way.
ORDERS = ((Z, X, Y), (Y, X, Z), (X, Z, Y), (Z, Y, X), (X, Y, Z), (Y, Z, X))
SAFE_MIDDLE = math.radians(60)  # up to here, the angles change at most twice as fast as the bone
LENGTH_DECIMALS, ANGLE_DECIMALS = 6, 4
UNEVEN = 0.01  # frames by which a moment may lie off the even beat


def bvh_bytes(person: Mannequin, time: Floats, q: Floats, origin: Floats, metres: float) -> bytes:
    """The file for F×53 poses, in a unit that is `metres` long."""
    frame_time, rig = _frame_time(time), rig_of(person)
    orders, angles = [ORDERS[0]] * len(BONES), np.zeros((len(BONES), len(q), 3))
    for bone, rotations in enumerate(rig.rotations(q, np.eye(3))):
        orders[bone] = _order(rotations)
        angles[bone] = np.degrees(np.unwrap(euler(rotations, orders[bone]), axis=0))
    header = ["HIERARCHY", *_joint(rig, 0, orders, metres), "MOTION", f"Frames: {len(q)}"]
    text = ["\n".join([*header, f"Frame Time: {frame_time:.12f}", ""]).encode()]
    listed = list(_depth_first(0))
    decimals = [LENGTH_DECIMALS] * 3 + [ANGLE_DECIMALS] * 3 * len(BONES)
    for block in blocks(len(q)):
        channels = np.hstack([placed(q[block, :3], origin) / metres, *angles[listed, block]])
        text.append(lines(channels, decimals, " "))
    return b"".join(text)


def _frame_time(time: Floats) -> float:
    beat, step = np.linspace(time[0], time[-1], len(time), retstep=True)
    if np.abs(time - beat).max() > UNEVEN * step:
        raise InputError(
            "the motion's time is not evenly spaced, as a BVH file's must be; export .glb or .csv"
        )
    return float(step)


def _order(rotations: Floats) -> Order:
    """The first order of turns that stays safely away from gimbal lock, or else the farthest.

    No one order serves every joint: from a T-pose, a hanging arm and a raised thigh both lie a
    right angle away, about different axes.
    """
    # For the order i, j, k, entry i, k is the sine of the middle angle.
    largest = np.abs(rotations).max(axis=0).clip(min=math.sin(SAFE_MIDDLE))
    return min(ORDERS, key=lambda order: largest[order[0], order[2]])


def _depth_first(bone: int) -> Iterator[int]:
    yield bone
    for child in CHILDREN[bone]:
        yield from _depth_first(child)


def _joint(rig: Rig, bone: int, orders: list[Order], metres: float) -> list[str]:
    def offset(vector: Floats) -> str:
        return "OFFSET " + lines(vector[None] / metres, LENGTH_DECIMALS, " ").decode().strip()

    def braced(title: str, content: list[str]) -> list[str]:
        return [title, "{", *(f"\t{line}" for line in content), "}"]

    name, parent, _ = BONES[bone]
    turns = " ".join(f"{'XYZ'[axis]}rotation" for axis in orders[bone])
    below = [line for child in CHILDREN[bone] for line in _joint(rig, child, orders, metres)]
    below = below or braced("End Site", [offset(rig.tails[bone] - rig.heads[bone])])
    if parent < 0:
        # Some readers add the root's offset to its position and others do not, so it has none.
        channels = f"CHANNELS 6 Xposition Yposition Zposition {turns}"
        return braced(f"ROOT {name}", [offset(np.zeros(3)), channels, *below])
    from_parent = offset(rig.heads[bone] - rig.heads[parent])
    return braced(f"JOINT {name}", [from_parent, f"CHANNELS 3 {turns}", *below])
