"""What a grip and its postures are thought to cost, before any clip is made."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from mannequin.grip import grasp_centre, grip_of
from mannequin.load import Load
from mannequin.strain.statics import static_strain
from planners.handling.options import Option
from planners.search.posing import in_holds
from planners.tasks import Task
from worlds.errors import InputError

# In units of a posture's awkwardness.
PER_NEWTON = 1 / 30  # on the low back at its worst, if strain counts
THE_REST = 0.3  # the weight beside that of the mean over the rests
CARRYING, HELD_OUT = 0.002, 6.0  # in the carry: a newton on the low back; a metre to the hands


def minds_strain(task: Task) -> bool:
    return task.cost == "strain" or bool(task.limits.given)


def strain_price(backs: Sequence[float], carried: float = 0.0) -> float:
    """Of the N on the low back at each rest, and in the carry."""
    return PER_NEWTON * (max(*backs, carried) + THE_REST * sum(backs) / len(backs))


def price_of(task: Task, options: Sequence[Option], carried: float = 0.0) -> float:
    """Of an option at each rest, with `carried` N on the low back in the carry."""
    price = sum(option.posture.awkward for option in options) + CARRYING * carried
    return price + minds_strain(task) * strain_price([option.back for option in options], carried)


def with_carries(task: Task, grips: Mapping[int, tuple[Load, Sequence[Option]]]) -> list[int]:
    """The numbers of those grips that can be carried, the cheapest first."""
    numbers, poses, centres, held_out = [], [], [], []
    for number, (load, _) in grips.items():
        with suppress(InputError):
            grip = grip_of(task.mannequin, load)
            frames = in_holds(grip, grip.neutral[None])
            arm = load._T_carried_load[:3, :3] @ (load._centre - grasp_centre(load))
            numbers.append(number)
            poses.append(frames.q[0])
            centres.append(grip.neutral[:3] + arm)
            held_out.append(HELD_OUT * grip.neutral[0])
    if not numbers:
        return []
    mass = grips[numbers[0]][0].mass
    backs = static_strain(task.mannequin, np.array(poses), mass, np.array(centres)).back
    prices = [price_of(task, grips[n][1], back) for n, back in zip(numbers, backs, strict=True)]
    return [numbers[n] for n in np.argsort(np.add(prices, held_out), kind="stable")]
