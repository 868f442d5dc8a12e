"""A pose as a row of `_kernels.posing`, in which planted feet and hands are constants; and curves
through such rows."""

import math

import numpy as np

from mannequin._kernels.posing import FEET, HANDS, LIMB, PITCH, ROLL, ROW, SWIVEL, YAW
from mannequin.body import Mannequin
from mannequin.skeleton import DOF_COUNT, FOOT, THIGH
from mannequin.smoothing import smoothstep
from worlds.arrays import Bools, Floats
from worlds.footing import MAX_SLOPE
from worlds.frames import cross


def feet_in(rows: Floats) -> Floats:
    """A view (…×2×8) of the feet of some rows."""
    return rows[..., FEET:HANDS].reshape(*rows.shape[:-1], 2, LIMB)


def hands_in(rows: Floats) -> Floats:
    """Likewise of the hands."""
    return rows[..., HANDS:].reshape(*rows.shape[:-1], 2, LIMB)


def row_of(mannequin: Mannequin, pose: Floats) -> Floats:
    """The row that gives a pose back, with the arms by their own angles."""
    row, T_world_body = np.zeros(ROW), mannequin.body_poses(pose)
    row[:DOF_COUNT] = pose
    feet, T_world_foot, T_world_thigh = feet_in(row), *T_world_body[[FOOT, THIGH], :3]
    lay_feet(mannequin, feet, T_world_foot[..., 3], T_world_foot[..., :3])
    line = T_world_foot[..., 3] - T_world_thigh[..., 3]
    feet[:, SWIVEL] = swivel_of(line, cross(line, T_world_thigh[..., 1]), feet[:, YAW])
    return row


def lay_feet(mannequin: Mannequin, feet: Floats, ankles: Floats, R_world_foot: Floats) -> None:
    """Write where N feet are (N×8), from their ankles and rotations."""
    feet[:, :3] = ankles + R_world_foot @ mannequin.sizes.capsules[FOOT[0], 3:6]
    feet[:, YAW] = np.arctan2(-R_world_foot[:, 0, 1], R_world_foot[:, 1, 1])
    feet[:, ROLL] = np.arcsin(R_world_foot[:, 2, 1])
    feet[:, PITCH] = np.arctan2(-R_world_foot[:, 2, 0], R_world_foot[:, 2, 2])


def swivel_of(line: Floats, knee: Floats, yaw: Floats) -> Floats:
    """The swivel of legs that lie along `line` (…×3) from the hip to the ankle, with the knee on
    the side of it to which `knee` points, and the foot at a yaw."""
    line = line / np.linalg.norm(line, axis=-1, keepdims=True)
    ahead = cross(line, np.stack([-np.sin(yaw), np.cos(yaw), np.zeros_like(yaw)], axis=-1))
    return np.arctan2((knee * cross(ahead, line)).sum(axis=-1), (knee * ahead).sum(axis=-1))


def frame_times(seconds: float, rate: float) -> Floats:
    """The times of the frames that cover some seconds; the last is held at the end."""
    return np.minimum(np.arange(math.ceil(seconds * rate - 1e-9) + 1) / rate, seconds)


def slopes_of(times: Floats, keys: Floats) -> Floats:
    """The slopes at K keys (K×C) of curves that begin and end at rest and never overshoot, so that
    what is equal in two keys is still between them (Fritsch and Butland 1984)."""
    secants = np.diff(keys, axis=0) / np.diff(times)[:, None]
    product, slopes = secants[:-1] * secants[1:], np.zeros_like(keys)
    np.divide(2.0 * product, secants[:-1] + secants[1:], out=slopes[1:-1], where=product > 0.0)
    return slopes


def curve(times: Floats, keys: Floats, slopes: Floats, at: Floats) -> Floats:
    """The cubic Hermite curves through keys, at F times."""
    n = np.clip(times.searchsorted(at, side="right") - 1, 0, len(times) - 2)
    span = (times[n + 1] - times[n])[:, None]
    u = (at - times[n])[:, None] / span
    bend = span * u * (1.0 - u)
    eased = keys[n] + (keys[n + 1] - keys[n]) * smoothstep(u)
    return np.asarray(eased + slopes[n] * (bend * (1.0 - u)) - slopes[n + 1] * (bend * u))


def planted_in(rows: Floats) -> Bools:
    """The feet (F×2) that lie flat and still, from the frame before or until the next."""
    feet = feet_in(rows)
    still = np.abs(np.diff(feet[..., :SWIVEL], axis=0)).max(axis=2) < 1e-9
    planted = np.zeros((len(rows), 2), np.bool_)
    planted[1:] = still
    planted[:-1] |= still
    return planted & (np.abs(feet[..., PITCH]) < MAX_SLOPE + 0.01)
