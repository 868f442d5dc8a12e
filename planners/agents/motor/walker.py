"""The state of a walk: its steps, its frames, and the stop that has been rehearsed after them."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mannequin._kernels.footholds import TUCKED, YAW, Z
from mannequin._kernels.footsteps import ANCHOR, COST, SIDE, put_all_down
from mannequin.manoeuvres.clips import Clip, Stance
from mannequin.skeleton import ROOT_YAW
from planners.agents._kernels.carriage import ROUNDING
from planners.agents._kernels.stepping import (
    AT,
    BEAT,
    BOW,
    HEADING,
    INTENT,
    KNEES,
    RUN,
    SPEED,
    TUCK,
    lay_steps,
)
from planners.agents.motor.bearing import Look, bear, gaze, remedies
from planners.agents.motor.cadence import Move
from planners.agents.motor.figure import Figure, feet_at
from planners.agents.motor.frames import Film, Flaw, eased
from planners.agents.motor.joining import film_of, settling
from planners.agents.motor.options import Option
from planners.agents.motor.reel import Reel
from worlds.arrays import Bools, Floats
from worlds.index import index_of

# A step changes the frames from REACH before the anchor of the third step back, and those depend
# on the track from CONTEXT before that of the fifth.
REACH, CONTEXT = 0.4, 0.5  # s
REMEMBERED = 9  # steps
SETTLING = 0.35  # s after the last anchor
TURNING_HEAD, BENDING = 2.5, 0.5  # rad/s and m/s, at rest
UNFIRM, LADEN = "a foot has no firm ground, or no room", "the hands hold a load"


class Walker:
    """`steps` are those since the last rest, after the two feet that it began with; `feet` are the
    last step and the one that would close it, left first."""

    reel: Reel
    feet: Floats
    stance: Stance

    def __init__(self, figure: Figure, highest: float, allowed: Callable[[Floats], Bools]) -> None:
        self.figure, self.performer = figure, figure.performer
        self._index, self._sizes = index_of(self.performer.world), self.performer.mannequin.sizes
        self._highest, self._allowed, self._rate = float(highest), allowed, self.performer.rate
        self.steps: list[Floats] = []
        self._stop: list[Floats] = []
        self._began = 0  # the frame at which the steps set off
        self.time, self.duck, self.upright, self.refusal = 0.0, 0.0, True, ""

    @property
    def side(self) -> int | None:
        """The foot that steps next; None at rest, when either may."""
        return 1 - int(self.steps[-1][SIDE]) if self.steps else None

    @property
    def stopped(self) -> Stance:
        """Where the rehearsed stop ends."""
        if not self.steps:
            return self.stance
        a, b = [self.steps[-1], *self._stop][-2:]
        return Stance(*(0.5 * (a[: YAW + 1] + b[: YAW + 1])).tolist())

    def begin(self, start: Stance) -> str:
        """Stand at the start, as upright as there is room for; or say why not."""
        feet, faults = self._planted(start), []
        if feet is None:
            return UNFIRM
        for duck in np.linspace(0.0, self.figure.deepest, 6).tolist():
            for tuck in (0.0, 1.0):
                feet[:, [KNEES, BOW]], feet[:, TUCK] = self.figure.posture(duck, False), tuck
                film = self.performer.stand(feet, feet).cut([0])
                faults.append(self.performer.flaw(film))
                if not faults[-1]:
                    self.reel, self.duck = Reel(film, self._rate), duck
                    self._rest_on(feet)
                    return ""
        return str(faults[0])

    def lay(self, feet: Floats, moves: Sequence[Move], duck: float) -> Floats:
        """N×2 rows: each move's step, at an infinite cost if it is illegal, and its closing one."""
        boxes, table = self.figure.envelope(duck), np.array(moves, np.float64)
        laid, soles = lay_steps(self._index, self._sizes, boxes, self._highest, feet, table)
        dry = np.reshape(self._allowed(soles.reshape(-1, 2)), (-1, 4)).all(axis=1)
        laid[~dry, 0, COST] = np.inf
        return laid

    def lay_in_turn(self, feet: Floats, moves: Sequence[Move], duck: float) -> list[Floats]:
        """The same for moves that follow one another; nothing if one is illegal."""
        laid = []
        for move in moves:
            laid.append(self.lay(feet, [move], duck)[0])
            if laid[-1][0, COST] == np.inf:
                return []
            feet = _by_side(laid[-1])
        return laid

    def is_uneven(self, reach: float) -> bool:
        """Whether the feet may find anything but open, level floor straight ahead."""
        probes = [(share * reach, 0.0, 0.0, self.side or 0, 1.0, 0.0, 1.0) for share in (0.5, 1.0)]
        boxes, table = np.empty((0, 6)), np.array(probes)
        laid, _ = lay_steps(self._index, self._sizes, boxes, self._highest, self.feet, table)
        return bool(laid[..., COST].any() or np.abs(laid[..., Z] - self.stance.z).max() > 0.01)

    def step(self, option: Option, look: Look) -> bool:
        """Commit to a step if it rehearses well with some stop, carried in some way."""
        step, steps = option.rows[0].copy(), self.steps[-REMEMBERED:]
        side = int(step[SIDE])
        if not steps:
            steps = [self.feet[side].copy(), self.feet[1 - side].copy()]
            steps[1][ANCHOR] = step[ANCHOR] - step[BEAT]
            steps[0][ANCHOR] = steps[1][ANCHOR] - step[BEAT]
            self._began = self.reel.count - 1
        elif side != self.side:
            steps.append(self.feet[1 - side])
        bear(self.figure, step, steps[-2:], option.duck, look)
        self.refusal, new = "there is no room to stop", len(steps)
        for stop in self._stops(option):
            rows = np.array([*steps, step, *stop])
            rows[new:, KNEES:] = step[KNEES:]
            flaw = self._rehearse(rows, new)
            for column, value in remedies(self.figure, step, flaw) if flaw else ():
                # Knees that give straighten again at the stop.
                rows[max(new - 1, 2) : len(rows) - (column == KNEES), column] = value
                if not (flaw := self._rehearse(rows, new)):
                    break
            if not flaw:
                self.steps, self._stop = list(rows[: new + 1]), list(rows[new + 1 :])
                self.feet = _by_side(option.rows)
                self.feet[:, KNEES:] = rows[-1, KNEES:]
                self.stance, self.time, self.duck = option.stance, option.time, option.duck
                return True
        return False

    def stop(self) -> None:
        """Commit to the rehearsed stop."""
        if self.steps:
            self.reel.trim(math.ceil(self.time * self._rate))
            self._rest_on(_by_side(np.array([self.steps[-1], *self._stop][-2:])))

    def stand(self, seconds: float, look: Look, duck: float) -> None:
        """Stay for some time, or for as long as it takes to change the duck."""
        end = self.reel.count + math.ceil(seconds * self._rate - 1e-9)
        for depth in dict.fromkeys((duck, self.duck) if self.upright else ()):
            now, wanted = self.feet[0], self.feet[0].copy()
            if depth != self.duck:
                wanted[[KNEES, BOW]] = self.figure.posture(depth, False)
            bending = math.sqrt(abs(depth - self.duck) / BENDING)
            frames = max(end - self.reel.count, math.ceil(bending * self._rate))
            turn = np.subtract(gaze(self.figure, now, depth, look), now[INTENT:])
            needed = math.sqrt(np.abs(turn[1:]).max() / TURNING_HEAD) * self._rate
            wanted[INTENT:] += turn * min(frames / max(needed, 1e-9), 1.0) ** 2
            frames = min(frames, math.ceil(max(needed, bending * self._rate)))
            if frames < 3:
                break
            film = self.performer.stand(self.feet, now + (wanted - now) * eased(frames))
            if not self._append(self.reel.count, film.cut(slice(1, None))):
                self.feet[:, RUN:], self.duck = wanted[RUN:], depth
                break
        self.reel.hold(end - self.reel.count)
        self._rest_on(self.feet, self.stance)

    def perform(self, clip: Clip) -> bool:
        """Commit to a clip if it rehearses well, and if walking can go on after one that stands."""
        if self.performer.burden:
            self.refusal = LADEN
            return False
        film = film_of(self.performer, clip.q[1:], clip.contact[1:])
        feet, duck, upright = self.feet, self.duck, bool(clip.contact[-1].all())
        if upright:
            yaw = clip.q[-1, ROOT_YAW]
            heading = yaw + math.remainder(clip.end.heading - yaw, math.tau)
            planted = self._planted(clip.end._replace(heading=heading))
            if planted is None:
                self.refusal = UNFIRM
                return False
            feet, (ending, ducked) = planted, settling(self.figure, clip, planted, self.feet[0])
            film, duck = film.then(ending), self.duck * ducked
        if self._append(self.reel.count, film, upright=False):
            return False
        self.upright, self.duck = upright, duck
        self._rest_on(feet, None if upright else clip.end)
        return True

    def _planted(self, stance: Stance) -> Floats | None:
        feet = feet_at(self.performer, np.array(stance, np.float64))
        put_all_down(self._index, self._sizes, feet, False)
        return feet if feet[:, COST].max() < TUCKED else None

    def _rest_on(self, feet: Floats, stance: Stance | None = None) -> None:
        feet = feet.copy()  # Options know the feet that they follow by identity.
        self.steps, self._stop, self.feet = [], [], feet
        self.time = (self.reel.count - 1) / self._rate
        feet[:, AT : HEADING + 1] = feet[:, : YAW + 1].mean(axis=0)
        feet[:, ANCHOR], feet[:, BEAT : RUN + 1] = self.time + ROUNDING, 0.0
        self.stance = stance or Stance(*feet[0, AT : HEADING + 1].tolist())

    def _stops(self, option: Option) -> Iterator[list[Floats]]:
        """Ways to stop after a step: straight ahead, or beyond what it is about to cross."""
        for onward in ((), option.onward) if option.onward else ((),):
            last = (option.rows, *onward)[-1]
            cadence = self.figure.cadence(0.0, last[0, SPEED], 0.0)
            moves: list[Move] = []
            while cadence.slowest:
                side = (int(last[1, SIDE]) + len(moves)) % 2
                moves.append(cadence.move(side, cadence.length(cadence.slowest)))
                cadence = cadence._replace(going=cadence.slowest)
            braking = self.lay_in_turn(_by_side(last), moves, option.duck)
            if len(braking) == len(moves):
                closing = (last, *braking)[-1][1]
                yield [rows[0].copy() for rows in (*onward, *braking)] + [closing.copy()]

    def _rehearse(self, steps: Floats, new: int) -> Flaw | None:
        """Walk the last few seconds again, with the steps from row `new` on."""
        anchors, rate = steps[:, ANCHOR], self._rate
        first = keep = self._began
        if new > 5:
            first = max(first, int((anchors[new - 5] - CONTEXT) * rate))
        if new > 3:
            keep = max(keep, int((anchors[new - 3] - REACH) * rate))
        film = self.performer.walk(steps, first, math.ceil((anchors[-1] + SETTLING) * rate) - first)
        keep += max(self.reel.shared(keep, film.q[keep - first :]), 1)
        return self._append(keep, film.cut(slice(keep - first, None)))

    def _append(self, frame: int, film: Film, *, upright: bool = True) -> Flaw | None:
        """Replace the frames from one on, unless that has a flaw."""
        before = self.reel.before(frame)
        flaw = self.performer.flaw(before.then(film), len(before.q), upright=upright)
        self.refusal = str(flaw or "")
        if not flaw:
            self.reel.splice(frame, film)
        return flaw


def _by_side(rows: Floats) -> Floats:
    return rows[::-1].copy() if rows[0, SIDE] else rows.copy()
