"""How one person holds one load: the comfortable hold, and the manipulation volume round it.

Arechavaleta, Esteves and Laumond (2004), section III. The paper's user draws a box of holds that
the arms can reach; here the box is generous, and each hold in it is tested with the arms' IK.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
from typing import TYPE_CHECKING

import numpy as np

from mannequin._kernels.holding import Grip, can_hold_each
from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.balance import lean_against
from mannequin.body import Mannequin, upright
from mannequin.covers import bounds_of, cover_of
from mannequin.grasps import hand_poses
from mannequin.skeleton import DOF_COUNT, FIRST_DOF, FOREARM, HAND, SHANK, SIDES, THIGH
from worlds._kernels.queries import capsule_hits
from worlds.arrays import Bools, Floats
from worlds.errors import InputError
from worlds.index import build_index

if TYPE_CHECKING:
    from mannequin.load import Load

# Lengths are in metres at the reference stature, and angles in degrees.
COMFORTABLE = (0.28, 0.98, 22.0)  # the grasps ahead of the root and above the ground; the swivel
SEARCHED = (np.arange(0.22, 0.63, 0.02), np.arange(0.88, 1.3, 0.02), (0.0, 10.0, 22.0, 35.0, 50.0))
SWIVEL_WEIGHT = 0.004  # m of discomfort for each degree of swivel
BELOW_NEUTRAL = (0.08, 0.15, 0.15, 60.0, 40.0, 50.0)
ABOVE_NEUTRAL = (0.22, 0.15, 0.40, 60.0, 40.0, 50.0)
STRIDE_DROP = 0.05  # how far the pelvis sinks in the longest step
STRIDE_HIP, STRIDE_KNEE = 36.0, 20.0  # a leg at the front of its swing
LEANS = (1.0, 0.5)  # shares of the balancing lean, tried until the arms can still hold the load
SINK = 0.001  # that a hand may press into a mesh


@functools.lru_cache(maxsize=16)
def grip_of(mannequin: Mannequin, load: Load | None) -> Grip:
    """The grip, or an InputError if this person cannot hold this load."""
    stances = _stances(mannequin)
    frames, capsules = mannequin._forward(stances)
    nothing = np.zeros(6)
    grip = Grip(
        mannequin.sizes,
        np.zeros((2, 12)),
        build_index(np.zeros((1, 3, 3))),
        np.empty((0, 6)),
        0.0,
        0.0,
        nothing,
        nothing,
        nothing,
        np.zeros(DOF_COUNT),
        stances,
        frames,
        capsules,
    )
    if load is None:
        return grip
    load = load._carried
    grip = with_load(grip, load)
    unleant = _with_reach(grip, mannequin, load, np.zeros(3))
    # The load's mass is taken to be at the middle of its bounds.
    middle = (load.vertices.min(axis=0) + load.vertices.max(axis=0)) / 2 - grasp_centre(load)
    lean, drawn_in = lean_against(mannequin, load.mass, unleant.neutral[:3] + middle)
    for share in LEANS:
        grip = with_lean(grip, mannequin, stances, share * lean)
        with contextlib.suppress(InputError):
            return _with_reach(grip, mannequin, load, share * drawn_in)
    return unleant


def grasp_centre(load: Load) -> Floats:
    """The point midway between the grasps, in the load's frame. A hold gives its position."""
    return np.mean([grasp.point for grasp in load.grasps], axis=0)


def holdable(grip: Grip, holds: Floats, spare: float = 1.0) -> Bools:
    """Which of N holds work: N×6, or N×7 with a swivel angle other than the grip's own."""
    rows = np.full((len(holds), 7), grip.swivel)
    rows[:, : holds.shape[1]] = holds
    works = np.empty(len(rows), dtype=np.bool_)
    can_hold_each(grip, rows, spare, works)
    return works


def _stances(mannequin: Mannequin) -> Floats:
    """Standing, and the lowest point of a stride with both legs as far forward as either gets."""
    stances = np.tile(upright(mannequin), (2, 1))
    stances[1, 2] -= STRIDE_DROP * mannequin.stature / REFERENCE_STATURE
    stances[1, FIRST_DOF[list(THIGH)]] = np.radians(STRIDE_HIP)
    stances[1, FIRST_DOF[list(SHANK)]] = np.radians(STRIDE_KNEE)
    return stances


def with_lean(grip: Grip, mannequin: Mannequin, stances: Floats, lean: Floats) -> Grip:
    """The grip of someone who leans (53) in each of the `stances` that a hold must work in."""
    frames, capsules = mannequin._forward(stances + lean)
    return grip._replace(stances=stances + lean, frames=frames, capsules=capsules, lean=lean)


def with_load(grip: Grip, load: Load) -> Grip:
    """With the hands on the load, but no hold yet. Raises InputError if one would sink into it."""
    centre = grasp_centre(load)
    triangles = load.vertices[load.faces] - centre
    T_load_hand = hand_poses(grip.sizes, load.grasps)
    wrists, axes = T_load_hand[:, :3, 3] - centre, T_load_hand[:, :3, :3]
    # The hands are rigid with the load, so Stage I plans for them too, and for the wrists' width.
    hand, wrist_radius = grip.sizes.capsules[HAND[0]], grip.sizes.capsules[FOREARM[0], 6]
    tips = wrists + axes @ hand[3:6]
    surface, touched = build_index(triangles), np.empty(2, dtype=np.int64)
    capsule_hits(
        surface, np.hstack([wrists + axes @ hand[:3], tips, [[hand[6] - SINK]] * 2]), touched
    )
    if touched.max() >= 0:
        raise InputError(
            f"the {SIDES[touched.argmax()]} hand would sink into the load; "
            "give grasps where a flat hand, pointing forward, has room"
            + ("" if load.size else ", and give Load.from_mesh this person as its carrier")
        )
    cover = cover_of(load, centre) + [
        bounds_of(np.array([at - wrist_radius, at + wrist_radius, tip - hand[6], tip + hand[6]]))
        for at, tip in zip(wrists, tips, strict=True)
    ]
    corners = np.array([bounds_of(np.array(cover)), *cover])
    return grip._replace(
        hands=np.hstack([wrists, axes.swapaxes(1, 2).reshape(2, 9)]),
        surface=surface,
        boxes=np.hstack([corners.mean(axis=1), np.ptp(corners, axis=1) / 2]),
        radius=float(np.linalg.norm(np.abs(corners[0]).max(axis=0))),
    )


def _with_reach(grip: Grip, mannequin: Mannequin, load: Load, drawn_in: Floats) -> Grip:
    size = mannequin.stature / REFERENCE_STATURE
    tried = np.array(list(itertools.product(*SEARCHED)))
    discomfort = np.linalg.norm((tried - COMFORTABLE) * (1.5, 1.0, SWIVEL_WEIGHT), axis=1)
    ahead, height, swivel = tried[np.argsort(discomfort, kind="stable")].T
    holds = np.zeros((len(tried), 7))
    holds[:, 0], holds[:, 2], holds[:, 6] = ahead * size, height * size, np.radians(swivel)
    holds[:, :3] += drawn_in
    # Prefer a hold well within the joint limits, which leaves room to move the load.
    for spare, batch in itertools.product((2.0, 1.0), np.array_split(holds, 12)):
        works = holdable(grip, batch, spare)
        if works.any():
            best = batch[works.argmax()]
            tilt = 0.0 if load.level else np.radians(1.0)
            units = np.array([size, size, size, tilt, tilt, np.radians(1.0)])
            return grip._replace(
                swivel=float(best[6]),
                neutral=best[:6].copy(),
                low=best[:6] - units * BELOW_NEUTRAL,
                high=best[:6] + units * ABOVE_NEUTRAL,
            )
    raise InputError(
        f"a person of {mannequin.stature:g} m cannot hold this load clear of the body; turn it so "
        "that x points away from them and y to their left, or give grasps nearer to its near side"
    )
