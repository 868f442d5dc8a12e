"""The motor: it offers steps, and walks the one that is chosen."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from mannequin._kernels.footholds import X, Y, Z
from mannequin._kernels.footsteps import ANCHOR, COST
from mannequin.manoeuvres.clips import Clip, Stance
from mannequin.motion import Motion
from planners.agents._kernels.stepping import AHEAD, AT, HEADING, LEFT, SPEED, TURN
from planners.agents.motor.approach import approach, is_at
from planners.agents.motor.arcs import arcs, shuffles
from planners.agents.motor.bearing import Look
from planners.agents.motor.cadence import Cadence, Move
from planners.agents.motor.crossing import crossings
from planners.agents.motor.fitting import fitted
from planners.agents.motor.options import Option
from planners.agents.motor.walker import Walker
from planners.results import Blocked
from planners.search.posing import load_poses
from planners.tasks import Task
from worlds.arrays import Bools, Floats

DUCKING = 0.3  # m by which the head goes down or up in a step
# Effort: of a kind of step; for each rad² of turn; for each metre up or down.
AWKWARD, TURNING, CLIMBING = {"ahead": 0.0, "turn": 0.1, "side": 0.25, "back": 0.5}, 0.3, 0.6
ON_THE_SPOT = 0.02  # m
CRAMPED = 0.1  # the cost of a foothold, by which an approach prefers another unless it arrives
WAYS_OVER = 4  # that are offered


class Motor:
    """Walks a task's person from `start`, by steps whose soles lie on points (N×2) that are
    `allowed`. The steps so far and a stop always make a motion that the verifier passes."""

    def __init__(self, task: Task, start: Stance, allowed: Callable[[Floats], Bools]) -> None:
        self._figure, self.size = fitted(task)
        self._load, self.rate = task.load, self._figure.performer.rate
        self._walker = Walker(self._figure, self.size.step, allowed)
        if why := self._walker.begin(start):
            raise Blocked("start", task.start, why)

    @property
    def time(self) -> float:
        """The seconds of the motion at which the body is about at `stance`."""
        return self._walker.time

    @property
    def stance(self) -> Stance:
        """Where the feet would close. A runner needs a few more steps to stop."""
        return self._walker.stance

    @property
    def top_speed(self) -> float:
        """The most m/s that it will keep."""
        return self._figure.top_speed

    @property
    def speed(self) -> float:
        """The m/s of the last step; 0 at rest."""
        return float(self._walker.steps[-1][SPEED]) if self._walker.steps else 0.0

    @property
    def duck(self) -> float:
        """The metres by which the head is lowered."""
        return self._walker.duck

    @property
    def refusal(self) -> str:
        """Why the last rehearsal failed, or ""."""
        return self._walker.refusal

    def candidates(self, speed: float, duck: float, aim: float) -> list[Option]:
        """The legal next steps. One of them turns exactly to the heading `aim`, if any can."""
        (cadence, duck), side = self._cadence(speed, duck), self._walker.side
        turn = math.remainder(aim - self.stance.heading, math.tau)
        uneven = self._walker.is_uneven(cadence.length(cadence.fastest))
        moves = arcs(cadence, side, turn, uneven)
        return self._offer(moves + (shuffles(cadence, side, turn) if cadence.slow else []), duck)

    def toward(
        self, target: Stance, speed: float, duck: float, facing: bool = False
    ) -> list[Option]:
        """The next steps, best first, of an approach that ends exactly at `target`. `facing` keeps
        the target's heading all the way."""
        if self.at(target):
            return []
        cadence, duck = self._cadence(speed, duck)
        uneven = self._walker.is_uneven(cadence.length(cadence.fastest))
        moves = approach(cadence, self._walker.side, self.stance, target, facing, uneven)
        options = self._offer(moves, duck)
        return sorted(
            options, key=lambda o: 0 if is_at(o.stance, target) else o.rows[0, COST] // CRAMPED
        )

    def at(self, target: Stance) -> bool:
        """Whether only `rest` remains, to stand at `target`."""
        return is_at(self._walker.stopped, target)

    def stride_over(
        self, edge: Stance, width: float, height: float, speed: float, duck: float
    ) -> list[Option]:
        """The next steps, best first, up to and over something that begins at `edge`, square to its
        heading, and is `width` deep and `height` high."""
        cadence, duck = self._cadence(speed, duck)
        options: list[Option] = []
        if height > self.size.hurdle + 1e-6:
            return options
        for moves in crossings(cadence, self._walker.side, self.stance, edge, width, height):
            if laid := self._walker.lay_in_turn(self._walker.feet, moves, duck):
                options.append(self._option(moves[0], laid[0], duck, tuple(laid[1:])))
            if len(options) == WAYS_OVER:
                break
        return options if self._walker.upright else []

    def take(self, option: Option, look: Look) -> bool:
        """Rehearse a step and a stop after it, and commit to the step only if they are sound."""
        if option.after is not self._walker.feet:
            self._walker.refusal = "the step was offered before the motor last moved"
            return False
        return self._walker.step(option, look)

    def rest(self, seconds: float, look: Look = None, duck: float | None = None) -> None:
        """Close the feet and stand. The duck changes only if that rehearses well."""
        self._walker.stop()
        self._walker.stand(seconds, look, self.duck if duck is None else self._within(duck))

    def pose(self) -> Floats:
        """The last pose of the motion so far."""
        return np.array(self._walker.reel.film.q[-1])

    def perform(self, clip: Clip) -> bool:
        """Rehearse a clip that begins at `pose()`, and commit to it only if it is sound."""
        self._walker.stop()
        return self._walker.perform(clip)

    def motion(self) -> Motion:
        """Everything so far, ending at rest."""
        reel = self._walker.reel
        film = reel.film.cut(list(range(reel.count)) if reel.count > 1 else [0, 0])
        T_world_load = load_poses(self._load, film.load)
        time = np.arange(len(film.q)) / self.rate
        return Motion(
            time, film.q[:, None], film.capsules[:, None], film.contact[:, None], T_world_load
        )

    def _within(self, duck: float) -> float:
        return min(max(duck, 0.0), self._figure.deepest)

    def _cadence(self, speed: float, duck: float) -> tuple[Cadence, float]:
        """The cadence of the next step, and its duck. A runner slows down before ducking."""
        wanted = self._within(duck)
        cadence = self._figure.cadence(speed, self.speed, max(wanted, self.duck))
        change = 0.0 if cadence.runs(cadence.fastest) and wanted > 0.05 else DUCKING
        return cadence, min(max(wanted, self.duck - DUCKING), self.duck + change)

    def _offer(self, moves: Sequence[Move], duck: float) -> list[Option]:
        if not (moves and self._walker.upright):
            return []
        laid = self._walker.lay(self._walker.feet, moves, duck)
        legal = np.flatnonzero(np.isfinite(laid[:, 0, COST])).tolist()
        return [self._option(moves[n], laid[n], duck) for n in legal]

    def _option(
        self, move: Move, rows: Floats, duck: float, onward: tuple[Floats, ...] = ()
    ) -> Option:
        ahead, left, step, walker = move[AHEAD], abs(move[LEFT]), rows[0].tolist(), self._walker
        if max(abs(ahead), left) < ON_THE_SPOT and move[TURN]:
            kind = "turn"
        else:
            kind = "side" if left > abs(ahead) else "back" if ahead < 0.0 else "ahead"
        effort = step[COST] + AWKWARD[kind] + TURNING * move[TURN] ** 2
        effort += CLIMBING * abs(step[Z] - walker.stance.z)
        foot, stance = (step[X], step[Y]), Stance(*step[AT : HEADING + 1])
        return Option(foot, stance, step[ANCHOR], effort, kind, rows, duck, walker.feet, onward)
