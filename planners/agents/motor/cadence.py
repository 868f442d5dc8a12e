"""How long a step is and how long it takes, and how far it may turn."""

import math
from typing import NamedTuple

from mannequin._kernels.tracks import RUN_SPEED
from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.gait.pace import RUN_PERIOD, RUN_QUICKENING, STEP_POWER, STEP_SCALE
from mannequin.gravity import GRAVITY

# For the reference stature; they scale by dynamic similarity.
SHORT_BEAT, SLOWEST_BEAT, SHUFFLE_BEAT = 0.6, 0.9, 0.48  # s: short steps; slow ones; on the spot
FIRST_SPEED, GAIN, LOSS = 0.95, 0.6, 0.8  # m/s: of a first step; more, and less, with each
STOPPABLE = 1.65  # m/s, from which closing the feet is stop enough
SLOW = 0.75  # m/s, up to which the next step may be in any direction
SIDE_STEP, BACK_STEP, CROSSING = 0.24, 0.24, 0.03  # m; the last is inward, in a long step only
OUTWARD, INWARD, INWARD_STRIDING = 0.8, 0.2, 0.36  # rad in a step: the foot opens, or toes in
SWERVE = 1.5  # m/s² toward the inside of a curve

# The row of a move in `_kernels.stepping`.
Move = tuple[float, float, float, int, float, float, float]


class Cadence(NamedTuple):
    """The steps of someone of a `stature` who wants to go at `speed` and now goes at `going`.
    Their steps are `shortened` to this share by a burden or a crouch."""

    stature: float
    shortened: float
    speed: float
    going: float

    @property
    def size(self) -> float:
        return self.stature / REFERENCE_STATURE

    @property
    def tempo(self) -> float:
        return math.sqrt(self.stature / REFERENCE_STATURE)

    @property
    def slow(self) -> bool:
        return self.going <= SLOW * self.tempo

    @property
    def slowest(self) -> float:
        """The least speed of the next step."""
        return 0.0 if self.going <= STOPPABLE * self.tempo else self.going - LOSS * self.tempo

    @property
    def fastest(self) -> float:
        """The speed of the next step, unless something is in the way."""
        most = max(self.going + GAIN * self.tempo, FIRST_SPEED * self.tempo)
        return max(min(self.speed, most), self.slowest)

    def runs(self, speed: float) -> bool:
        return speed > RUN_SPEED * self.tempo

    def length(self, speed: float) -> float:
        """The natural step at a speed."""
        if self.runs(speed):
            return speed * (RUN_PERIOD * self.tempo - RUN_QUICKENING * speed)
        froude = speed / math.sqrt(GRAVITY * self.stature)
        natural = self.shortened * STEP_SCALE * self.stature * math.pow(froude, STEP_POWER)
        return min(natural, speed * SLOWEST_BEAT * self.tempo)

    def beat(self, length: float) -> float:
        """The seconds of a step. One that is shorter than natural is a little slower too."""
        speed = self.fastest
        natural = self.length(speed)
        if length >= natural:
            return length / speed
        beat = natural / speed
        if not self.runs(speed):
            slower = beat * math.sqrt(natural / max(length, 1e-3))
            beat = max(min(slower, SHORT_BEAT * self.tempo), length / speed)
        return min(beat, length / self.slowest) if self.slowest and length else beat

    def turns(self, side: int, length: float) -> tuple[float, float]:
        """The least and the greatest turn to the left in a step of one foot."""
        striding = min(max(length, 0.0) / (0.5 * self.size), 1.0)
        speed = 0.5 * (self.going + max(length, 0.0) / self.beat(length))
        most = SWERVE * self.beat(length) / max(speed, 1e-3)
        outward = min(OUTWARD * (1.0 - 0.3 * striding), most)
        inward = min(INWARD + (INWARD_STRIDING - INWARD) * striding, most)
        return (-outward, inward) if side else (-inward, outward)

    def move(
        self, side: int, ahead: float, left: float = 0.0, turn: float = 0.0, exact: bool = False
    ) -> Move:
        shuffle = SHUFFLE_BEAT * self.tempo
        beat = self.beat(ahead) if ahead > 0.05 else shuffle
        return ahead, left, turn, side, beat, float(self.runs(ahead / beat)), float(exact)
