"""Contacts between moving parts agree with plain distances at many moments between two frames."""

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from mannequin.skeleton import BODY_NAMES, HAND, LOWER, ROOT_DOFS, SELF_PAIRS, UPPER
from planners.verifier import verify
from tests.figures import body, fitted_box, motion_of, standing, task_for

BOX = fitted_box()
SHARES = np.linspace(0, 1, 60)
DOUBT = 0.005  # m by which a sampled distance can be too large


def flailing(rng, load=None):
    q, contact = standing(2)
    q[:, 2] += 5
    q[:, ROOT_DOFS:] = 0.5 * rng.uniform(LOWER[ROOT_DOFS:], UPPER[ROOT_DOFS:])
    q[1] += rng.normal(0, 0.2, q.shape[1])
    return motion_of(q, contact, load)


def sampled(motion):
    """Points along every axis at every moment (moments×20×points×3), and the radii."""
    capsules = np.linspace(*motion.capsules[:, 0], len(SHARES))
    return np.linspace(capsules[..., :3], capsules[..., 3:6], 25, axis=2), capsules[0, :, 6]


def reported(motion, kind, load=None):
    faults = verify(task_for(motion, load=load), motion).faults
    assert len(faults) < 50
    return {fault.parts for fault in faults if fault.kind == kind}


def gentle(motion):
    """The same motion with angles that stand still, so that its jumps do not fill the verdict."""
    motion.q[:] = standing(2)[0][:, None]
    return motion


def test_self_collisions_are_the_pairs_that_come_within_their_radii():
    rng, total = np.random.default_rng(6), 0
    first, second = SELF_PAIRS.T
    for _ in range(25):
        motion = gentle(flailing(rng))
        points, radii = sampled(motion)
        offsets = points[:, first] - points[:, second, :1]
        axes = points[:, second, -1:] - points[:, second, :1]
        along = np.clip((offsets * axes).sum(-1) / (axes * axes).sum(-1), 0, 1)[..., None]
        gaps = np.linalg.norm(offsets - along * axes, axis=-1).min(axis=(0, 2))
        gaps -= radii[first] + radii[second]
        found = {(body(a), body(b)) for a, b in reported(motion, "self_collision")}
        assert set(map(tuple, SELF_PAIRS[gaps < 0])) <= found
        assert found <= set(map(tuple, SELF_PAIRS[gaps < DOUBT]))
        total += len(found)
    assert total > 10


def test_load_collisions_are_the_bodies_that_come_within_their_radius_of_the_box():
    rng, total = np.random.default_rng(7), 0
    for _ in range(40):
        motion = gentle(flailing(rng, BOX))
        poses = motion.T_world_load
        poses[1, :3, :3] = (
            Rotation.from_rotvec(rng.normal(0, 0.5, 3)).as_matrix() @ poses[0, :3, :3]
        )
        turns = Slerp([0, 1], Rotation.from_matrix(poses[:, :3, :3]))(SHARES).as_matrix()
        points, radii = sampled(motion)
        local = (points - np.linspace(*poses[:, :3, 3], len(SHARES))[:, None, None]) @ turns[
            :, None
        ]
        outside = np.maximum(np.abs(local) - np.divide(BOX.size, 2), 0)
        gaps = np.linalg.norm(outside, axis=-1).min(axis=(0, 2)) - radii
        found = reported(motion, "load_collision", BOX) | reported(motion, "inside_solid", BOX)
        for n, name in enumerate(BODY_NAMES):
            if n not in HAND and not 0 <= gaps[n] < DOUBT:
                assert ((name, "load") in found) == (gaps[n] < 0)
                total += gaps[n] < 0
    assert total > 10
