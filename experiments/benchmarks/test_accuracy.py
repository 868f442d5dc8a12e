"""How closely the motions of the reference tasks keep to what the verifier asks of them."""

from dataclasses import replace

import numpy as np

from experiments.benchmarks.reference import BOX, queries
from mannequin import Load
from mannequin.skeleton import FOOT, HAND
from planners import plan
from worlds.series import runs_in

SEEDS = 5


def drift_of_hands(motion):
    """Metres that an end of a hand ranges over, in the load's frame."""
    ends, T_world_load = motion.capsules[:, 0, HAND, :6].reshape(-1, 4, 3), motion.T_world_load
    on_load = (ends - T_world_load[:, None, :3, 3]) @ T_world_load[:, :3, :3]
    return np.linalg.norm(np.ptp(on_load, axis=0), axis=1).max()


def slide_of_feet(motion):
    """Metres that an end of a foot ranges over in one contact."""
    slides = []
    for foot, planted in zip(FOOT, motion.foot_contact[:, 0].T, strict=True):
        ends = motion.capsules[:, 0, foot, :6].reshape(-1, 2, 3)
        slides += [np.ptp(ends[first:stop], axis=0) for first, stop in runs_in(planted)]
    return np.linalg.norm(slides, axis=-1).max()


def tilt_of_load(motion):
    return np.degrees(np.arcsin(np.linalg.norm(motion.T_world_load[:, :2, 2], axis=1).max()))


def step_of_joints(motion):
    return np.degrees(np.abs(np.diff(motion.q[:, 0, 3:], axis=0)).max())


def test_with_a_level_box(report):
    level = Load.box(BOX.size, BOX.mass, level=True)
    tasks = [replace(query.task(), load=level) for query in queries()]
    results = [plan(task, seed=seed) for task in tasks for seed in range(SEEDS)]
    assert all(result.solved for result in results)
    hands, feet, tilt, step = (
        max(measure(result.motion) for result in results)
        for measure in (drift_of_hands, slide_of_feet, tilt_of_load, step_of_joints)
    )
    report(
        f"The worst of {len(results)} motions: hands drift {1e3 * hands:.1g} mm, feet slide "
        f"{1e3 * feet:.1g} mm, the load tilts {tilt:.1g} degrees, and a joint turns {step:.0f} "
        "degrees in a frame"
    )
