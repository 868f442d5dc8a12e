"""The skeleton as animation tools know it: their names, y up, and a T-pose that faces +z."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mannequin.body import Mannequin
from mannequin.io.blocks import blocks
from mannequin.io.placement import R_FILE_WORLD
from mannequin.rotations import local_rotations
from mannequin.skeleton import (
    BODY_COUNT,
    BODY_NAMES,
    DOF_COUNT,
    DOF_NAMES,
    FOOT,
    PARENT,
    ROOT_YAW,
    SIDES,
    Z,
)
from worlds.arrays import Floats
from worlds.frames import unit

_TRUNK = {"pelvis": "Hips", "lumbar": "Spine", "thorax": "Spine1", "chest": "Spine2"}
_TRUNK |= {"neck": "Neck", "head": "Head"}
_LIMBS = {"clavicle": "Shoulder", "upper_arm": "Arm", "forearm": "ForeArm", "hand": "Hand"}
_LIMBS |= {"thigh": "UpLeg", "shank": "Leg", "foot": "Foot"}
_NAMES = _TRUNK | {f"{s}_{body}": s.title() + name for s in SIDES for body, name in _LIMBS.items()}


class Bone(NamedTuple):
    name: str
    parent: int
    body: int


# Bone b moves body b. The toes, which retargeters look for, come last and are fixed to the feet.
BONES = (
    *(Bone(_NAMES[name], int(PARENT[body]), body) for body, name in enumerate(BODY_NAMES)),
    *(Bone(f"{side.title()}ToeBase", foot, foot) for side, foot in zip(SIDES, FOOT, strict=True)),
)
CHILDREN = tuple(
    [child for child, bone in enumerate(BONES) if bone.parent == parent]
    for parent in range(len(BONES))
)


@dataclass(frozen=True, eq=False)
class Rig:
    """The T-pose of B bones, standing on the file's origin.

    A bone runs from its joint in `heads` to its `tails`: its first child, or the body's tip.
    """

    person: Mannequin
    heads: Floats  # B×3
    tails: Floats  # B×3
    R_file_body: Floats  # 20×3×3

    def aimed_axes(self) -> Floats:
        """R_file_bone (B×3×3) with y along the bone, and z forward or, in the feet, upward."""
        y = unit(self.tails - self.heads)
        x = unit(np.cross(y, np.where(y[:, 2:] > 0.5, (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))))
        return np.stack([x, y, np.cross(x, y)], axis=-1)

    def rotations(self, q: Floats, R_file_bone: Floats) -> Floats:
        """For F×53 poses, R_parent_bone of the bones that move (20×F×3×3), given their axes in
        the T-pose (B×3×3, or 3×3 for all)."""
        axes = np.broadcast_to(R_file_bone, (len(BONES), 3, 3))[:BODY_COUNT]
        R_body_bone = self.R_file_body.mT @ axes
        R_bone_parent = np.concatenate([[R_FILE_WORLD], R_body_bone[PARENT[1:]].mT])
        rotations = np.empty((BODY_COUNT, len(q), 3, 3))
        for block in blocks(len(q)):
            R_parent_body = local_rotations(self.person.body_poses(q[block]))
            rotations[:, block] = (R_bone_parent @ R_parent_body @ R_body_bone).swapaxes(0, 1)
        return rotations


def rig_of(person: Mannequin) -> Rig:
    q = np.zeros(DOF_COUNT)
    q[Z], q[ROOT_YAW] = person.hip_height, -np.pi / 2
    q[[DOF_NAMES.index(f"{side}_shoulder_abduction") for side in SIDES]] = np.pi / 2
    T_world_body, capsules = person.body_poses(q), person.capsules(q)
    ends = capsules[:, 3:6]
    tips = ends + capsules[:, 6:] * unit(ends - capsules[:, :3])
    heads = np.concatenate([T_world_body[:, :3, 3], ends[list(FOOT)]])
    tails = [
        heads[children[0]] if children else tips[bone.body]
        for bone, children in zip(BONES, CHILDREN, strict=True)
    ]
    return Rig(
        person,
        heads @ R_FILE_WORLD.T,
        tails @ R_FILE_WORLD.T,
        R_FILE_WORLD @ T_world_body[:, :3, :3],
    )
