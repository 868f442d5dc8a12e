"""A capture as poses of the mannequin: segments keep their directions, whatever the rest pose.

A file's joints have arbitrary axes, and its markers were not placed exactly. So each body's axes
are found from the motion itself, which removes these constant offsets and no others:

- Pelvis: its mean pitch and roll. Hip flexion is thus measured from a pelvis that is upright on
  average, as the mannequin's is at rest; clinical curves, which count the 10° or so of anterior
  tilt, lie that much higher.
- Foot: its pitch and roll while it is flat on the ground. Dorsiflexion is zero when the shank is
  square to the sole.
- Trunk: its mean sideways bend and twist. Its forward lean stays.
- Head: its mean pitch and roll in the world, and its mean turn from the pelvis.
- Wrist: its mean rotation, so that the palms face the thighs on average.

Nothing is removed from the knee or the elbow: flexion is the angle between the two segments.
"""

import numpy as np

from mannequin.anthropometry import REFERENCE_LEG, SOLE
from mannequin.body import Mannequin
from mannequin.capture.capture import Capture
from mannequin.capture.joints import ball_angles, dofs, euler, sole_heights
from mannequin.capture.recording import about
from mannequin.capture.roles import ARMS, LEGS
from mannequin.skeleton import (
    CHEST,
    CLAVICLE,
    DOF_COUNT,
    FOOT,
    FOREARM,
    HAND,
    HEAD,
    LOWER,
    LUMBAR,
    NECK,
    ROOT_YAW,
    SHANK,
    THIGH,
    THORAX,
    UPPER,
    UPPER_ARM,
    X,
    Y,
    Z,
)
from worlds.arrays import Bools, Floats
from worlds.frames import UP, unit

FLAT_SHARE = 0.12  # of the frames; a foot is flat for about 30% of a walk and 15% of a run
FOOT_LEVER = 0.2  # m from heel to ball, which turns the foot's spin into a speed
LEVEL_BAND = 0.05  # m; footholds this near the lowest are on the ground
STRAIGHT_LIMB = 1e-3  # the sine of flexion below which a limb does not show its hinge
SHORTEST_TOE = 0.02  # m ahead of the ankle, to show where the foot points


def retarget(capture: Capture, mannequin: Mannequin) -> Floats:
    """F×53 poses at `capture.rate`, within the joint limits, on the ground at z = 0.

    The root's path is scaled by leg length, and starts above the origin, facing +x. Its yaw is
    continuous. Time is not scaled.
    """
    at = capture.positions
    q = np.zeros((len(at["pelvis"]), DOF_COUNT))
    leg = -mannequin.sizes.offsets[[SHANK[0], FOOT[0]], Z].sum()
    q[:, :3] = (at["left_thigh"] + at["right_thigh"]) / 2 * leg / REFERENCE_LEG
    turning = capture.rotations["pelvis"]
    left = _fixed_in(turning, unit(at["left_thigh"] - at["right_thigh"]))
    pelvis = _frame(_fixed_in(turning, UP), left)
    q[:, 3:6] = euler(pelvis, (Z, Y, X))[:, ::-1]
    q[:, ROOT_YAW] = np.unwrap(q[:, ROOT_YAW])
    _set_trunk(q, capture, pelvis, mannequin)
    chest = mannequin.body_poses(np.clip(q, LOWER, UPPER))[:, CHEST, :3, :3]
    turning = capture.rotations["head"]
    head = _frame(_fixed_in(turning, UP), _fixed_in(turning, pelvis[..., Y]))
    for vertebra, share in zip((NECK, HEAD), _shares((NECK, HEAD)), strict=True):
        q[:, dofs(vertebra)] = share * ball_angles(NECK, chest, head)
    flat = np.stack([_is_flat(capture, foot) for *_, foot in LEGS], axis=1)
    for side in (0, 1):
        _set_leg(q, capture, side, pelvis, flat[:, side])
        _set_arm(q, capture, side, chest)
    q = np.clip(q, LOWER, UPPER)
    footholds = sole_heights(q, mannequin)[flat]
    q[:, Z] += SOLE - np.median(footholds[footholds <= np.quantile(footholds, 0.1) + LEVEL_BAND])
    return q


def _fixed_in(rotations: Floats, directions: Floats, when: Bools | slice = slice(None)) -> Floats:
    """The direction (F×3) that turns with a joint and, on average, agrees with `directions`."""
    local = np.vecmat(directions, rotations)[when]
    return rotations @ unit(local.mean(axis=0))


def _frame(z: Floats, left: Floats) -> Floats:
    """Rotations with the given z axes, and y axes as near `left` as those allow."""
    x = unit(np.cross(left, z))
    return np.stack([x, np.cross(z, x), z], axis=-1)


def _shares(vertebrae: tuple[int, ...]) -> Floats:
    """Each joint's part (J×3) in flexion, bend and twist, in proportion to its range."""
    ranges = np.array([(UPPER - LOWER)[dofs(vertebra)] for vertebra in vertebrae])
    return ranges / ranges.sum(axis=0)


def _set_trunk(q: Floats, capture: Capture, pelvis: Floats, mannequin: Mannequin) -> None:
    """Aim the line from the pelvis to between the shoulders, and the line across them."""
    left, right = (capture.positions[arm[0]] for arm in ARMS)
    trunk = _frame(unit((left + right) / 2 - capture.positions["pelvis"]), left - right)
    angles = ball_angles(LUMBAR, pelvis, trunk)
    angles[:, 1:] -= angles[:, 1:].mean(axis=0)
    vertebrae = (LUMBAR, THORAX, CHEST)
    shares = _shares(vertebrae)
    # A joint tilts only the part of the line above it, so the spine bends more than the line.
    heights = np.cumsum(mannequin.sizes.offsets[[*vertebrae, CLAVICLE[0], UPPER_ARM[0]], Z])
    angles[:, :2] /= (1 - heights[:3] / heights[-1]) @ shares[:, :2]
    for vertebra, share in zip(vertebrae, shares, strict=True):
        q[:, dofs(vertebra)] = share * angles


def _hinged(
    capture: Capture, limb: tuple[str, ...], sign: int, forward: Floats
) -> tuple[Floats, Floats, Floats]:
    """R_world_body of a limb's upper and lower segments, and the flexion between them, which
    turns about `sign` times the y axis."""
    top, middle, end = (capture.positions[role] for role in limb)
    upper, lower = unit(top - middle), unit(middle - end)
    normals = sign * np.cross(upper, lower) + STRAIGHT_LIMB * np.cross(upper, forward)
    # The plane of a nearly straight limb is noise, so the hinge is fixed in the upper segment.
    R_world_upper = _frame(upper, _fixed_in(capture.rotations[limb[0]], normals))
    angle = np.arctan2(np.vecdot(lower, R_world_upper[..., X]), np.vecdot(lower, upper))
    flexion = np.maximum(sign * angle, 0.0)
    return R_world_upper, R_world_upper @ about(Y, sign * flexion), flexion[:, None]


def _is_flat(capture: Capture, foot: str) -> Bools:
    """The frames in which a foot is stillest."""
    speed = np.linalg.norm(np.gradient(capture.positions[foot], axis=0), axis=1)
    spin = np.linalg.norm(np.gradient(capture.rotations[foot], axis=0), axis=(1, 2)) / np.sqrt(2)
    motion = speed + FOOT_LEVER * spin
    return motion <= np.quantile(motion, FLAT_SHARE)


def _set_leg(q: Floats, capture: Capture, side: int, pelvis: Floats, flat: Bools) -> None:
    thigh, shank, q[:, dofs(SHANK[side])] = _hinged(capture, LEGS[side], 1, pelvis[..., X])
    q[:, dofs(THIGH[side])] = ball_angles(THIGH[side], pelvis, thigh)
    turning = capture.rotations[LEGS[side][2]]
    up = _fixed_in(turning, UP, flat)
    left = np.cross(up, turning @ capture.toes[side])
    if np.linalg.norm(left[0]) < SHORTEST_TOE:
        left = _fixed_in(turning, shank[..., Y], flat)
    q[:, dofs(FOOT[side])] = ball_angles(FOOT[side], shank, _frame(up, left))


def _set_arm(q: Floats, capture: Capture, side: int, chest: Floats) -> None:
    upper, forearm, q[:, dofs(FOREARM[side])] = _hinged(capture, ARMS[side], -1, chest[..., X])
    q[:, dofs(UPPER_ARM[side])] = ball_angles(UPPER_ARM[side], chest, upper)
    turning = capture.rotations[ARMS[side][2]]
    hand = _frame(_fixed_in(turning, forearm[..., Z]), _fixed_in(turning, forearm[..., Y]))
    q[:, dofs(HAND[side])] = ball_angles(HAND[side], forearm, hand)
