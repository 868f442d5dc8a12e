"""All the forces in one person, given what their hands and their feet touch."""

from typing import NamedTuple

import numpy as np

from mannequin.body import Mannequin
from mannequin.landmarks import axes_of
from mannequin.skeleton import FOOT, HAND, LUMBAR, THIGH
from mannequin.strain import dynamics
from mannequin.strain.back import disc_forces
from mannequin.strain.ground import Reaction, reaction
from mannequin.strain.segments import segments_of
from worlds.arrays import Bools, Floats


class Stance(NamedTuple):
    """Poses (…×53) with their bodies' `frames`, their `soles`, and which of those are `bearing`."""

    q: Floats
    frames: Floats
    soles: Floats
    bearing: Bools


class Mechanics(NamedTuple):
    """The joints' `torques` (…×47), the N of compression and shear at L5/S1, and the ground."""

    torques: Floats
    back: Floats
    shear: Floats
    ground: Reaction


def mechanics(
    person: Mannequin, stance: Stance, hands: Floats, bends: Floats | None = None
) -> Mechanics:
    """`hands` (…×2×6) is what each gives the load. Without `bends`, the second derivative of the
    frames, the poses are held still."""
    frames = stance.frames
    wrenches = dynamics.needed(segments_of(person), frames, bends)
    wrenches[..., HAND, :] += hands
    ground = reaction(wrenches.sum(axis=-2), stance.soles, stance.bearing, frames[..., THIGH, :3])
    wrenches[..., FOOT, :] -= ground.wrenches
    passed = dynamics.through_joints(wrenches)
    spine, waist = frames[..., LUMBAR, :], passed[..., LUMBAR, :]
    force, moment = (
        np.einsum("...ij,...j->...i", axes_of(spine), vector)
        for vector in (waist[..., :3], dynamics.moment_about(spine[..., :3], waist))
    )
    torques = dynamics.joint_torques(stance.q, frames, passed)
    return Mechanics(torques, *disc_forces(force, moment), ground)
