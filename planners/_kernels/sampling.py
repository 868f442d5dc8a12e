"""Drawing states: uniformly, as the paper does, or near anchors on the walkable surface."""

import math
from typing import NamedTuple

import numpy as np

from mannequin._kernels.holding import Grip, can_hold
from planners._kernels.draws import between, normal, uniform
from planners._kernels.steering import HEADING, HOLD
from planners._kernels.survey import Ground, settle, state_hit
from worlds._kernels.compile import inner
from worlds._kernels.ground import CELL
from worlds._kernels.vectors import vec
from worlds.arrays import Floats

HOLD_TRIES = 12
SCATTER, WIDE_SCATTER = 0.25, 1.2  # m round an anchor, when at a loss; in one draw of eight


class Sampler(NamedTuple):
    """`anchors` (A×4: x, y, z and a likely heading) is empty for uniform sampling. If they are
    `ordered`, from the start to the goal, drawing concentrates on the first gap in the roadmap."""

    anchors: Floats
    ordered: bool
    rng: np.ndarray


@inner
def draw_hold(grip: Grip, rng: np.ndarray, evenly: bool, state: Floats) -> bool:
    """A hold that works: from the whole box, or a few coordinates off the comfortable one."""
    for _ in range(HOLD_TRIES * (20 if evenly else 1)):
        share = 1.0 if evenly else uniform(rng)
        for k in range(6):
            away = between(rng, grip.low[k], grip.high[k]) - grip.neutral[k]
            moves = evenly or uniform(rng) < 0.4
            state[HOLD + k] = grip.neutral[k] + (share * away if moves else 0.0)
        if len(grip.boxes) == 0 or can_hold(
            grip, vec(state, HOLD), vec(state, HOLD + 3), grip.swivel, 1.0
        ):
            return True
    return False


@inner
def draw_anywhere(ground: Ground, grip: Grip, rng: np.ndarray, state: Floats) -> bool:
    """A uniform state; false if it is not free."""
    surface = ground.surface
    i, j = between(rng, 0.0, surface.nx), between(rng, 0.0, surface.ny)
    column = int(i) * surface.ny + int(j)
    first, last = surface.first[column], surface.first[column + 1]
    if first == last:
        return False
    state[0], state[1] = surface.x0 + i * CELL, surface.y0 + j * CELL
    state[2] = surface.height[first + int(uniform(rng) * (last - first))]
    state[HEADING] = between(rng, -math.pi, math.pi)
    return (
        settle(ground, state)
        and draw_hold(grip, rng, True, state)
        and state_hit(ground, grip.boxes, state)[0] < 0
    )


@inner
def draw_near(
    ground: Ground,
    grip: Grip,
    rng: np.ndarray,
    anchor: Floats,
    doubt: float,
    askew: float,
    like: Floats,
    state: Floats,
) -> bool:
    """A state near an anchor; false if it is not free. As `doubt` goes from 0 to 1, it strays
    from the anchor and from the comfortable hold, and takes after the state `like`. Only as `askew`
    does so, it stops facing along the way."""
    spread = 0.01 + doubt * uniform(rng) * (WIDE_SCATTER if uniform(rng) < 0.125 else SCATTER)
    state[0], state[1] = anchor[0] + spread * normal(rng), anchor[1] + spread * normal(rng)
    state[2], state[HEADING] = anchor[2], anchor[3]
    if not settle(ground, state):
        return False
    choice = uniform(rng)
    if choice < 0.2 * askew:
        state[HEADING] += math.copysign(math.pi / 2, normal(rng))
    elif choice < 0.4 * askew:
        state[HEADING] = between(rng, -math.pi, math.pi)
    elif choice > 1.0 - 0.15 * doubt:
        state[HEADING] = like[HEADING]
    state[HEADING] += 0.4 * spread * normal(rng)
    choice = uniform(rng) / max(doubt, 1e-9)
    if choice >= 0.5 or not draw_hold(grip, rng, False, state):
        for k in range(6):
            state[HOLD + k] = like[HOLD + k] if choice < 0.85 else grip.neutral[k]
    return state_hit(ground, grip.boxes, state)[0] < 0
