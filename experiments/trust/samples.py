"""A motion at ten times its frame rate, in the two ways in which a program may fill the steps."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from mannequin import DOF_NAMES, Load, Mannequin, Motion
from worlds.arrays import Bools, Floats

RATE = 10  # samples for each step from a frame to the next
WAYS = ("ends", "angles")  # what goes evenly: the capsules' ends, or the joints' angles
ROOT_ANGLES = [DOF_NAMES.index(f"root_{name}") for name in ("roll", "pitch", "yaw")]


class Samples(NamedTuple):
    """S poses of P people, measured from `origin` so that the engines see small numbers."""

    origin: Floats
    capsules: Floats  # S×P×K×7
    headings: Floats  # S, of the first person
    holding: Bools  # P: whether that person ever holds the load
    load: Floats | None  # T×3×3: its triangles, about the middle of its bounds
    R_world_load: Floats  # S×3×3
    middles: Floats  # S×3


def sampled(
    motion: Motion, people: Sequence[Mannequin], load: Load | None, way: str, rate: int = RATE
) -> Samples:
    between = partial(_between, rate=rate)
    origin = motion.q[0, 0, :3].round()
    q = motion.q.copy()
    q[..., :3] -= origin
    q[..., ROOT_ANGLES] = np.unwrap(q[..., ROOT_ANGLES], axis=0)
    if way == "ends":
        capsules = between(motion.capsules - (*origin, *origin, 0.0))
    else:
        capsules = np.stack([one.capsules(between(q[:, n])) for n, one in enumerate(people)], 1)
    headings, holding = between(q[:, 0, ROOT_ANGLES[2]]), motion.holding.any(axis=(0, 2))
    if load is None or (poses := motion.T_world_load) is None:
        return Samples(origin, capsules, headings, holding, None, np.empty(0), np.empty(0))
    triangles = load.vertices[load.faces]
    middle = (triangles.min(axis=(0, 1)) + triangles.max(axis=(0, 1))) / 2
    frames = np.arange(len(poses), dtype=float)
    turns = Slerp(frames, Rotation.from_matrix(poses[:, :3, :3]))(between(frames)).as_matrix()
    middles = between(poses[:, :3, :3] @ middle + poses[:, :3, 3] - origin)
    return Samples(origin, capsules, headings, holding, triangles - middle, turns, middles)


def _between(values: Floats, rate: int) -> Floats:
    filled = np.empty(((len(values) - 1) * rate + 1, *values.shape[1:]))
    steps = np.diff(values, axis=0)
    for n in range(rate):
        filled[n:-1:rate] = values[:-1] + n / rate * steps
    filled[-1] = values[-1]
    return filled
