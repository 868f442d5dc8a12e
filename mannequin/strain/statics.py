"""The strain of standing still in a pose, with a load in both hands."""

from typing import NamedTuple

import numpy as np

from mannequin.body import Mannequin
from mannequin.gravity import GRAVITY
from mannequin.landmarks import palms_of, soles_of
from mannequin.strain.dynamics import wrench_at
from mannequin.strain.mechanics import Stance, mechanics
from mannequin.strain.sharing import shared
from mannequin.strain.strength import effort_of
from worlds.arrays import Floats


class Statics(NamedTuple):
    """For each pose: the N at L5/S1; the metres by which the joint centre of mass is inside the
    hull of the feet's axes; and the greatest share of a joint's strength."""

    back: Floats
    margin: Floats
    effort: Floats


def static_strain(
    person: Mannequin, q: Floats, mass: Floats | float = 0.0, centre: Floats | None = None
) -> Statics:
    """Of poses (…×53) on both feet, bearing `mass` kg at `centre` (…×3), or between the palms."""
    frames, capsules = person._forward(q)
    palms, soles = palms_of(person, frames), soles_of(capsules)
    middle = palms.mean(axis=-2)
    weight = np.broadcast_to(np.multiply.outer(mass, (0.0, 0.0, GRAVITY)), middle.shape)
    load = wrench_at(middle if centre is None else centre, weight)
    hands = shared(load, palms, np.ones(palms.shape[:-1], bool))
    stance = Stance(np.asarray(q), frames, soles, np.ones(soles.shape[:-1], bool))
    held = mechanics(person, stance, hands)
    effort = np.fmax.reduce(effort_of(person, held.torques), axis=-1)
    return Statics(held.back, held.ground.margin, effort)
