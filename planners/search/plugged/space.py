"""The states of the reduced system as plain arrays, of which nothing is assumed."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mannequin.grip import holdable
from planners._kernels.edges import DISLIKE, LEVER, SPOT_TURN, STOP, weigh_all
from planners._kernels.steering import HEADING, HOLD, SLIDE, STATE, STRAIGHT
from planners._kernels.survey import FORWARD, GAITS, SIDEWAYS, Ground, supported
from planners.search.system import System
from worlds._kernels.ground import CELL
from worlds.arrays import Bools, Floats
from worlds.frames import wrapped
from worlds.surface import centres_of, heights_at

METRES = np.repeat([1.0, LEVER, 1.0, LEVER], [3, 1, 3, 3])  # in a unit of each coordinate
ROUNDING = 1e-6  # m or rad, by which a state may miss a bound or an end
AT_EASE = 0.5  # the share of the samples that have the comfortable hold


def in_bounds(angles: Floats) -> Floats:
    """Wrapped, but not rounded if they are within ±π already."""
    return np.where(np.abs(angles) <= math.pi, angles, wrapped(angles))


def steps(a: Floats, b: Floats) -> Floats:
    """From states to states, with the heading the short way round."""
    change = b - a
    change[..., HEADING] = in_bounds(change[..., HEADING])
    return change


@dataclass(frozen=True, eq=False)
class Space:
    system: System

    @cached_property
    def bounds(self) -> Floats:
        """2×10."""
        surface, grip = self.system.ground.surface, self.system.grip
        x1, y1 = surface.x0 + surface.nx * CELL, surface.y0 + surface.ny * CELL
        low = [surface.x0, surface.y0, surface.height.min(), -math.pi, *grip.low]
        return np.array([low, [x1, y1, surface.height.max(), math.pi, *grip.high]])

    @cached_property
    def _forward(self) -> Ground:
        """The ground on which every gait has the price of walking forward."""
        ground = self.system.ground
        return ground._replace(per_metre=ground.per_metre[FORWARD::GAITS].repeat(GAITS, axis=0))

    def drawn(self, count: int, rng: np.random.Generator) -> Floats:
        """States spread evenly over the surface and the headings. Few holds of the whole box are
        within reach, so each is drawn toward the comfortable one."""
        surface, neutral = self.system.ground.surface, self.system.grip.neutral
        low, high = self.bounds
        states = rng.uniform(low, high, (count, STATE))
        states[:, :3] = centres_of(surface, rng.integers(len(surface.height), size=count))
        states[:, :2] += CELL * rng.uniform(-0.5, 0.5, (count, 2))
        share = np.maximum(rng.uniform(size=(count, 1)) - AT_EASE, 0.0) / (1.0 - AT_EASE)
        states[:, HOLD:] = neutral + share * (states[:, HOLD:] - neutral)
        return states

    def grounded(self, states: Floats) -> tuple[Floats, Bools]:
        """N states on the floors nearest to them, and which have one and are within the bounds."""
        (low, high), states = self.bounds, np.array(states, order="C")
        inside = (states >= low - ROUNDING) & (states <= high + ROUNDING)
        inside[:, 2:HOLD] = np.isfinite(states[:, 2:HOLD])
        sound = inside.all(axis=1)
        states[sound, 2] = states[sound, 2].clip(low[2], high[2])
        states[sound, HEADING] = in_bounds(states[sound, HEADING])
        states[sound, HOLD:] = states[sound, HOLD:].clip(low[HOLD:], high[HOLD:])
        for n in np.flatnonzero(sound):
            sound[n] = self._settle(states[n : n + 1])
        return states, sound

    def checked(self, states: Floats) -> tuple[Floats, Bools]:
        """N states on their floors, and which are valid."""
        system, (states, valid) = self.system, self.grounded(states)
        moved = valid & (states[:, HOLD:] != system.grip.neutral).any(axis=1)
        if moved.any():
            valid[moved] = holdable(system.grip, states[moved, HOLD:])
        for n in np.flatnonzero(valid):
            valid[n] = system.first_free(states[n : n + 1])[0] == 0
        return states, valid

    def connects(self, a: Floats, b: Floats) -> bool:
        """Whether the motion between two valid states is free. The check errs toward a collision,
        by an amount that depends on the direction, so it is always made in the same one."""
        ends = np.array([a, b] if a.tolist() <= b.tolist() else [b, a])
        free = self.system.slide_weight(*ends) < np.inf
        return free and bool(self._weighed(ends[None, ::-1], SLIDE)[0] < np.inf)

    def weights(self, moves: Floats) -> Floats:
        """Of free motions (N×2×10), as the optimiser will leave them: walked forward, and with no
        halt between one and the next. So a motion weighs as much as its parts together."""
        change, facing = steps(moves[:, 0], moves[:, 1]), moves.copy()
        facing[:, :, HEADING] = np.arctan2(change[:, 1], change[:, 0])[:, None]
        turning = np.abs(change[:, HEADING]) * (self.system.ground.per_radian + SPOT_TURN)
        weights = self._weighed(facing, STRAIGHT) + turning
        short = weights == np.inf  # too short to be steered forward
        extra = 2.0 * STOP + DISLIKE[SIDEWAYS] * np.linalg.norm(change[short, :2], axis=1)
        weights[short] = np.maximum(self._weighed(moves[short], SLIDE) - extra, 0.0)
        return weights

    def _weighed(self, moves: Floats, mode: int) -> Floats:
        firsts, weights = 2 * np.arange(len(moves)), np.empty((len(moves), 2))
        edges = np.column_stack([firsts, firsts + 1, np.full_like(firsts, mode)])
        states = np.ascontiguousarray(moves.reshape(-1, STATE))
        weigh_all(self._forward, self.system.grip.neutral, states, edges, weights)
        return weights[:, 0]

    def fault(self, state: Floats) -> str:
        """Why a state is not valid."""
        (low, high), (states, sound) = self.bounds, self.grounded(state[None])
        outside = (state < low - ROUNDING) | (state > high + ROUNDING)
        outside[2:HOLD] = False
        if outside.any():
            return f"its coordinate {outside.argmax()} is outside `low` to `high`"
        if not sound[0]:
            return "there is no room to stand there"
        return str(self.system.first_free(states)[1] or "the arms cannot hold the load so")

    def _settle(self, row: Floats) -> bool:
        ground, z = self.system.ground, row[0, 2]
        if supported(ground, row):
            return True
        heights = heights_at(ground.surface, row[0, 0], row[0, 1])
        for row[0, 2] in sorted(heights, key=lambda height: abs(height - z)):
            if supported(ground, row):
                return True
        row[0, 2] = z
        return False
