"""Stage III for two carriers. Each mends their own spine and elbows as someone alone would. Where
that fails, the load is moved in all four hands, and both chains close on it again."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mannequin._kernels.holding import LEGS
from mannequin._kernels.warp import TRUNK
from mannequin.gait.course import Walk
from mannequin.skeleton import CHEST, FIRST_DOF, LUMBAR, ROOT_YAW
from mannequin.smoothing import ease, smoothed
from planners._kernels.residual import pose_frames, scan
from planners.clock import Clock
from planners.results import Repair
from planners.search.posing import posed
from planners.search.system import System
from planners.stages.animation import Animation
from planners.stages.repair import RAMPS, Unrepaired, repair
from planners.stages.walking import Setback
from planners.teams.chain import HEIGHT, Chain, carrier_rows, closed
from planners.teams.formations import Formation
from planners.teams.timing import Passage
from worlds.arrays import Floats

MOVES, DRAWS = 12, 48  # of the load in one motion, at most; tried for each
SPREAD = np.array([0.035, 0.03, 0.04])  # m of an end along the load, across it and up
STEADY = 1.2  # s each side: what a trunk does for less long is a wave of the walk
BLOCK = 1.0  # s of colliding frames that one move is for
EFFORT = 60.0  # of the clock's, for each draw


@dataclass(frozen=True, eq=False)
class Stride:
    """Both people's `walks` along a passage. `grounds` (F×2×4) are its states as they were walked;
    the `systems` have the formation's grips."""

    formation: Formation
    systems: tuple[System, ...]
    passage: Passage
    walks: tuple[Walk, ...]
    grounds: Floats

    def animation(self, n: int, chain: Chain, rows: slice) -> Animation:
        """Some frames of person n, with the shoulders square to the load."""
        passage, walk, grip = self.passage, self.walks[n], self.systems[n].grip
        held = carrier_rows(self.formation, n, self.grounds[rows], passage.headings[rows], chain)
        frames, short = posed(grip, walk.q[rows], held)
        frames.deformation[:, TRUNK + 1 : TRUNK + 3] = self._squaring[rows, n]
        pose_frames(grip, frames, 0, len(held) - 1, short)
        return Animation(np.arange(len(held)) / passage.rate, frames, walk.contact[rows], short)

    @cached_property
    def _squaring(self) -> Floats:
        """The bend and the twist (F×2×2) that turn each trunk to the load, and still a swagger."""
        q, spine = np.stack([walk.q for walk in self.walks], axis=1), FIRST_DOF[LUMBAR : CHEST + 1]
        bend = q[..., ROOT_YAW - 2] + q[..., spine + 1].sum(axis=2)
        twist = q[..., ROOT_YAW] - self.passage.headings + q[..., spine + 2].sum(axis=2)
        waves = np.stack([bend, np.arcsin(np.sin(twist))], axis=2)
        squaring = smoothed(waves, round(STEADY * self.passage.rate)) - waves
        squaring[..., 1] += self.passage.twists
        return squaring

    def faulty(self, held: Floats, rows: slice) -> np.ndarray:
        """In which of some frames anyone collides, with the load where the states `held` put it."""
        chain, found = closed(self.formation, held), np.zeros(len(held), np.int64)
        for n, system in enumerate(self.systems):
            each = self.animation(n, chain, rows)
            scan(system.ground.obstacles, system.grip, each.frames, 0, len(held) - 1, each.short)
            found |= each.short
        return found != 0


def mended(
    stride: Stride, rng: np.random.Generator, clock: Clock
) -> tuple[Chain, list[Animation], list[Repair]] | Setback:
    """The load's way and both people without their collisions, and what was done."""
    held = stride.grounds.copy()
    moves: list[Repair] = []
    while True:
        chain, animations, repairs = closed(stride.formation, held), [], list(moves)
        try:
            for n, system in enumerate(stride.systems):
                rough = stride.animation(n, chain, slice(None))
                animation, made = repair(system, rough, rng, clock, load_fixed=True)
                animations.append(animation)
                repairs += made
            return chain, animations, repairs
        except Unrepaired as failure:
            n, frame, legs = len(animations), failure.frame, bool(failure.faults & LEGS)
            move = None if legs or len(moves) == MOVES else _move(stride, held, frame, rng, clock)
            if move is None:
                at = stride.passage.states[frame, n, :3]
                return Setback(f"for carrier {n + 1}, {failure}", at, legs, frame)
            moves.append(move)


def _move(
    stride: Stride, held: Floats, first: int, rng: np.random.Generator, clock: Clock
) -> Repair | None:
    """Move the load round a frame, in place, by the least of some draws that frees that frame and
    leaves the fewest others colliding."""
    rate = stride.passage.rate
    last, ramp = first + round(BLOCK * rate), round(RAMPS["loop"] * rate)
    rows = slice(max(first - ramp - 2, 0), min(last + ramp, len(held)))
    frames, before = np.arange(rows.start, rows.stop), held[rows]
    fade = (1.0 - ease(np.maximum(first - 2 - frames, frames - last) / ramp))[:, None]
    along = np.exp(1j * closed(stride.formation, before).yaw)[:, None]
    draws = SPREAD * rng.normal(size=(DRAWS, 2, 3)) * np.linspace(0.3, 1.3, DRAWS)[:, None, None]
    best, fewest = None, stride.faulty(before, rows).sum()
    for draw in draws:
        clock.check()
        clock.spend(EFFORT)
        tried, flat = before.copy(), fade * along * (draw[:, :2] @ (1.0, 1j))
        tried[..., :2] += np.stack([flat.real, flat.imag], axis=-1)
        tried[..., HEIGHT] += fade * draw[:, 2]
        faulty = stride.faulty(tried, rows)
        if faulty.sum() < fewest and not faulty[first - rows.start]:
            best, fewest = tried, faulty.sum()
        if fewest == 0:
            break
    if best is None:
        return None
    held[rows] = best
    return Repair("loop", first, min(last, len(held) - 1))
