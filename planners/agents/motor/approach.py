"""The next move toward an exact stance: turn, walk, slow down, turn again and shuffle."""

import cmath
import math

from mannequin.manoeuvres.clips import Stance
from planners.agents.motor.cadence import (
    BACK_STEP,
    CROSSING,
    SIDE_STEP,
    STOPPABLE,
    Cadence,
    Move,
)

THERE, FACING = 0.002, 0.004  # m and rad within which a stance is the one asked for
NEAR = 0.5  # m, within which it is not worth turning to face the target
ARRIVAL, BRAKING = 0.9, 1.0  # m/s of the last step; m/s² before it
WIDE = (0.35, 1.3)  # rad off the bearing, between which steps shorten to a turn on the spot
SHARES = (1.0, 0.85, 1.12, 0.72, 0.6, 0.5, 0.4, 0.3)  # of the even step, best first
FINE_SHARES = tuple(1.08 - 0.04 * k for k in range(22))  # and those after them, on uneven ground


def is_at(stance: Stance, target: Stance) -> bool:
    turn = math.remainder(target.heading - stance.heading, math.tau)
    return math.dist(stance[:2], target[:2]) <= THERE and abs(turn) <= FACING


def approach(
    cadence: Cadence, side: int | None, stance: Stance, target: Stance, facing: bool, uneven: bool
) -> list[Move]:
    """Moves with the foot of `side`, or with either, best first."""
    way = complex(target.x - stance.x, target.y - stance.y) * cmath.exp(-1j * stance.heading)
    final = math.remainder(target.heading - stance.heading, math.tau)
    speed = math.sqrt((ARRIVAL * cadence.tempo) ** 2 + 2.0 * BRAKING * max(abs(way) - NEAR, 0.0))
    cadence = cadence._replace(speed=min(cadence.speed, speed))
    shares = SHARES + FINE_SHARES if uneven else SHARES
    if side is None:
        far = not facing and abs(way) > NEAR * cadence.size
        leftward = cmath.phase(way) if far else 4.0 * way.imag + final
        sides = (0, 1) if leftward >= 0.0 else (1, 0)
        moves = [_toward(cadence, foot, way, final, facing, k) for k in shares for foot in sides]
        # From rest, a foot that cannot help would only mark time.
        moves = [move for move in moves if max(map(abs, move[:3])) > 0.1 * THERE]
    else:
        moves = [_toward(cadence, side, way, final, facing, share) for share in shares]
    return list(dict.fromkeys(moves))


def _toward(
    cadence: Cadence, side: int, way: complex, final: float, facing: bool, share: float
) -> Move:
    size, natural, distance = cadence.size, cadence.length(cadence.fastest), abs(way)
    natural = max(natural, 0.15 * size)
    count = max(math.ceil(distance / natural - 0.12), 1)
    length, bearing = min(share * distance / count, distance), cmath.phase(way)
    least = cadence.length(cadence.slowest)
    if not (facing or distance <= NEAR * size or (length == distance and abs(bearing) < 0.1)):
        length *= _between((WIDE[1] - abs(bearing)) / (WIDE[1] - WIDE[0]), 0.0, 1.0)
        length = max(length, least, 0.2 * size * (cadence.going > STOPPABLE * cadence.tempo / 2))
        # A step goes along its mean heading, so it turns a little more than the bearing asks.
        turn = _between(bearing * count / (count - 0.5), *cadence.turns(side, length))
        return cadence.move(side, length, 0.0, turn)
    turn = _between(final * min(share, 1.0), *cadence.turns(side, length))
    way *= cmath.exp(-0.5j * turn)
    ahead = way.real * (length / distance if distance else 0.0)
    ahead = max(ahead, least) if least else max(ahead, -BACK_STEP * size)
    outward = 1.0 - 2.0 * side
    wide = SIDE_STEP * size * (1.0 - 0.4 * abs(turn) - 0.6 * abs(ahead) / size)
    wide = max(wide, CROSSING) if cadence.slow else 2.0 * CROSSING
    aside = outward * way.imag * min(share, 1.0)
    aside /= max(math.ceil(aside / wide - 1e-6), 1)
    aside = max(aside, -CROSSING * _between(ahead / 0.3, 0.1, 1.0))
    arrives = abs(complex(ahead, outward * aside) - way) <= THERE
    return cadence.move(side, ahead, outward * aside, turn, arrives)


def _between(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
