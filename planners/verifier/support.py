"""Planted feet against the ground, so that walking on air does not pass for being free."""

from collections.abc import Iterator

import numpy as np

from mannequin.motion import Motion
from mannequin.skeleton import BODY_NAMES, FOOT
from planners.verifier.faults import GROUND, Fault, owned
from worlds.referee import FREE, Obstacles, Tick
from worlds.world import World

MAX_DROP = 0.1  # m from a planted sole down to something that can bear it


def support_faults(world: World, motion: Motion, person: int, tick: Tick) -> Iterator[Fault]:
    """The feet that are planted with nothing under them."""
    planted = motion.foot_contact[:, person]
    frames, sides = np.nonzero(planted & np.diff(planted, axis=0, prepend=False))
    if not len(frames):
        return
    bodies = np.array(FOOT)[sides]
    feet = motion.capsules[frames, person, bodies]
    low = np.minimum(feet[:, :3], feet[:, 3:6]) - feet[:, 6:] - (0.0, 0.0, MAX_DROP)
    high = np.maximum(feet[:, :3], feet[:, 3:6]) + feet[:, 6:]
    upright = np.tile(np.eye(3), (len(feet), 1, 1))
    ground = Obstacles(world, low, high, tick)
    faces = ground.touching_boxes((low + high) / 2, upright, (high - low) / 2)
    for frame, body in np.column_stack([frames, bodies])[faces == FREE].tolist():
        parts = (owned(motion, person, BODY_NAMES[body]), GROUND)
        yield Fault(
            "stance", frame, parts, f"it is planted with nothing within {MAX_DROP:g} m below"
        )
