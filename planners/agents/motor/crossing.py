"""Strides that are adjusted to meet an edge, and the one that crosses it."""

import cmath
import math
from collections.abc import Iterator

from mannequin.manoeuvres.clips import Stance
from planners.agents.motor.cadence import Cadence, Move

# For the reference stature.
TOE, HEEL = 0.19, 0.065  # m from the ankle
BRINKS = (0.035, 0.07, 0.11)  # m left before a toe and behind a heel, best first
HURDLE_ROOM = ((0.16, 0.13), (0.1, 0.1), (0.22, 0.18))  # m, likewise
LONGEST_STRIDE, LONGEST_LEAP = 0.92, 1.45  # m
STRIDE_SPEED, HURDLE_SPEED, HURDLE_BEAT = 1.2, 1.2, 0.85  # m/s across; m/s up to it; s over it
LEAP_SPEED = 2.4  # m/s, at least
STRETCH = (0.5, 1.18)  # of their natural lengths, to which the steps before may be adjusted
SLACK = 0.03  # m from the place of take-off, within which no step is taken to mend it


def widest(cadence: Cadence) -> float:
    """The widest stream that can be crossed at a cadence's speed."""
    leaps = cadence.speed >= LEAP_SPEED * cadence.tempo
    stride = LONGEST_LEAP if leaps else LONGEST_STRIDE * cadence.shortened
    return (stride - TOE - HEEL) * cadence.size - 2.0 * BRINKS[0]


def crossings(
    cadence: Cadence, side: int | None, stance: Stance, edge: Stance, width: float, height: float
) -> Iterator[list[Move]]:
    """Ways over, best first: each is all the moves up to the far side."""
    size = cadence.size
    away = -(complex(stance.x - edge.x, stance.y - edge.y) * cmath.exp(-1j * edge.heading)).real
    askew = math.remainder(edge.heading - stance.heading, math.tau)
    rooms = [(a * size, b * size) for a, b in HURDLE_ROOM] if height else [(a, a) for a in BRINKS]
    walkable = LONGEST_STRIDE * cadence.shortened * size
    leaps = not height and width + (TOE + HEEL) * size + 2.0 * BRINKS[0] > walkable + 1e-6
    if height:
        cadence = cadence._replace(speed=min(cadence.speed, HURDLE_SPEED * cadence.tempo))
    for before, beyond in rooms:
        run_up, far = away - before - TOE * size, away + width + beyond + HEEL * size
        for lengths in _run_ups(cadence, run_up, SLACK + rooms[-1][0] - before):
            for first in (int(askew < 0.0), int(askew >= 0.0)) if side is None else (side,):
                moves, now, left, gone = [], cadence, askew, 0.0
                for n, length in enumerate([*lengths, far - sum(lengths)]):
                    foot = (first + n) % 2
                    low, high = now.turns(foot, length)
                    turn = min(max(left, low), high) * (0.5 if n == len(lengths) else 1.0)
                    along = max(math.cos(left - 0.5 * turn), 0.5)
                    ahead = min(length / along, length + 0.15)
                    if n == len(lengths):
                        moves.append(_across(now, foot, (far - gone) / along, turn, height))
                    else:
                        moves.append(now.move(foot, ahead, 0.0, turn))
                    now = now._replace(going=ahead / moves[-1][4])
                    left, gone = left - turn, gone + ahead * along
                longest = LONGEST_LEAP * size if moves[-1][5] else walkable
                if moves[-1][0] <= longest + 2.0 * SLACK and (moves[-1][5] or not leaps):
                    yield moves


def _run_ups(cadence: Cadence, distance: float, slack: float) -> list[list[float]]:
    """The lengths of steps that together go a distance, all stretched alike; the least first."""
    found: list[tuple[float, list[float]]] = []
    if -SLACK < distance < slack:
        found.append((0.0 if distance < SLACK else 0.9, []))
    lengths: list[float] = []
    while distance >= SLACK and sum(lengths) * STRETCH[0] < distance:
        lengths.append(max(cadence.length(cadence.fastest), 0.3 * cadence.size))
        cadence = cadence._replace(going=cadence.fastest)
        stretch = distance / sum(lengths)
        if stretch <= STRETCH[1] and (stretch >= STRETCH[0] or len(lengths) == 1):
            misfit = math.log(stretch) * (1.5 if stretch > 1.0 else -1.0)
            found.append((misfit, [stretch * length for length in lengths]))
    return [lengths for _, lengths in sorted(found)[:2]]


def _across(cadence: Cadence, side: int, length: float, turn: float, height: float) -> Move:
    if height:
        return length, 0.0, turn, side, HURDLE_BEAT * cadence.tempo, 0.0, 0.0
    if length <= cadence.length(cadence.fastest):
        return cadence.move(side, length, 0.0, turn)
    if cadence.runs(cadence.fastest) and cadence.going > 0.8 * LEAP_SPEED * cadence.tempo:
        return length, 0.0, turn, side, length / cadence.fastest, 1.0, 0.0
    speed = max(min(cadence.fastest, 1.5 * STRIDE_SPEED), 0.9 * STRIDE_SPEED * cadence.tempo)
    return length, 0.0, turn, side, length / speed, 0.0, 0.0
