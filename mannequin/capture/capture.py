"""A captured motion, freed of its file's names, unit of length and axes."""

from dataclasses import dataclass, replace

import numpy as np

from mannequin.anthropometry import REFERENCE_LEG
from mannequin.capture.recording import Recording, about
from mannequin.capture.roles import ARMS, LEGS
from mannequin.skeleton import Z
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.frames import unit

MIN_FRAMES = 3
SHORTEST_SEGMENT = 0.02  # of the leg's length
# A first frame is a calibration pose if some joint then jumps this far, and this many times
# farther than any does in the next frame.
CALIBRATION_JUMP = 0.1  # m
CALIBRATION_RATIO = 4.0
BACKWARD_KNEE = -0.05  # the mean sine of the knees' flexion; a person's is above zero


@dataclass(frozen=True, eq=False)
class Capture:
    """For each role, its joint's `positions` (F×3) and R_world_joint in `rotations` (F×3×3).

    z is up, and the hips start at the origin, facing +x. Lengths are scaled so that the leg is
    REFERENCE_LEG metres long. A joint's own axes are still the file's. `toes` (2×3) point from
    each ankle to its toes in those axes, and are zero if the file does not say.
    """

    rate: float  # Hz
    positions: dict[str, Floats]
    rotations: dict[str, Floats]
    toes: Floats


def capture_of(recording: Recording, joints: dict[str, int]) -> Capture:
    """The motion of the joints that play the roles."""
    if len(recording.values) < MIN_FRAMES:
        raise InputError(f"has fewer than {MIN_FRAMES} frames; export the whole motion")
    located = {role: recording.locate(joint) for role, joint in joints.items()}
    scale = REFERENCE_LEG / _leg_length({role: at for role, (at, _) in located.items()})
    first = int(_starts_with_calibration(scale * np.array([at for at, _ in located.values()])))
    positions = {role: scale * at[first:] for role, (at, _) in located.items()}
    R_world_file = _world_axes(positions)
    origin = (positions["left_thigh"][0] + positions["right_thigh"][0]) / 2
    return Capture(
        recording.rate,
        {role: (at - origin) @ R_world_file.T for role, at in positions.items()},
        {role: R_world_file @ rotation[first:] for role, (_, rotation) in located.items()},
        scale * np.array([_toe(recording, joints[foot]) for *_, foot in LEGS]),
    )


def _leg_length(positions: dict[str, Floats]) -> float:
    """In the file's unit, once every segment is known to have a direction."""
    pairs = [limb[i : i + 2] for limb in (*LEGS, *ARMS) for i in (0, 1)]
    pairs += [(left[0], right[0]) for left, right in (LEGS, ARMS)] + [(LEGS[0][0], ARMS[0][0])]
    lengths = np.array([np.linalg.norm(positions[a] - positions[b], axis=1) for a, b in pairs])
    leg = float(np.median(lengths[:4].sum(axis=0)) / 2)
    for (a, b), length in zip(pairs, lengths, strict=True):
        if length.min() <= SHORTEST_SEGMENT * leg:
            raise InputError(
                f"{a} and {b} are at the same place in frame {length.argmin() + 1}; "
                "check the skeleton's offsets, or name the right joints in a joint map"
            )
    return leg


def _starts_with_calibration(positions: Floats) -> bool:
    first, second = np.linalg.norm(np.diff(positions[:, :3], axis=1), axis=2).max(axis=0)
    return bool(first > max(CALIBRATION_JUMP, CALIBRATION_RATIO * second))


def _world_axes(positions: dict[str, Floats]) -> Floats:
    """R_world_file. Up is the file's axis that is nearest the line from ankles to shoulders."""
    body = sum(positions[arm[0]] - positions[leg[2]] for arm, leg in zip(ARMS, LEGS, strict=True))
    mean = np.mean(body, axis=0)
    axis = int(np.abs(mean).argmax())
    upright = np.roll(np.eye(3), 2 - axis, axis=0)
    if mean[axis] < 0:
        upright[1:] *= -1
    left = positions["left_thigh"] - positions["right_thigh"]
    for hip, knee, ankle in ([positions[role] for role in leg] for leg in LEGS):
        thigh, shank = unit(knee - hip), unit(ankle - knee)
        if np.vecdot(np.cross(thigh, shank), unit(left)).mean() < BACKWARD_KNEE:
            raise InputError(
                "the knees bend backwards, so left and right are swapped or the axes are "
                "left-handed; swap the sides in a joint map"
            )
    x, y, _ = upright @ left[0]
    return about(Z, np.arctan2(x, y)) @ upright


def _toe(recording: Recording, foot: int) -> Floats:
    """The foot's farthest child, in the foot's axes."""
    last = replace(recording, values=recording.values[-1:])
    (ankle,), (rotation,) = last.locate(foot)
    children = (index for index, joint in enumerate(recording.joints) if joint.parent == foot)
    reaches = [(last.locate(child)[0][0] - ankle) @ rotation for child in children]
    return max(reaches, key=lambda reach: reach @ reach, default=np.zeros(3))
