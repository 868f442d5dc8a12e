"""A first draft of a lift: step in, reach, take hold, lift and step out, each eased in and out and
laid over the one before. It is smooth and begins and ends exactly, but may not be free."""

import math
from typing import NamedTuple

import numpy as np

from mannequin._kernels.lifting import LOAD
from mannequin._kernels.posing import GIVE, HANDS
from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.lifting.postures import LEG_GIVE, Posture
from mannequin.lifting.raising import PLANTED, along, keys_of, lengths_of
from mannequin.lifting.reaching import ARMS, aim_hands, raised_share, swing_arms
from mannequin.lifting.station import Station
from mannequin.lifting.steps import Steps, grounded, steps_between
from mannequin.lifting.ways import Way
from mannequin.manoeuvres.rows import feet_in
from mannequin.skeleton import CHEST, DOF_COUNT
from mannequin.smoothing import ease
from worlds.arrays import Floats

# Seconds for the reference stature, set by eye: a light lift from the floor takes about 1.5 s down
# and 1.8 s up.
RISING, PER_METRE_RISEN = 0.8, 0.9
REACHING, PER_METRE_BENT, CLOSING, DWELL = 0.85, 0.7, 0.15, 0.2
LIFTING, PER_METRE_LIFTED = 0.7, 1.4
PER_BODY_MASS = 0.8  # the share by which a load as heavy as the body slows that
OVERLAP = 0.45  # s by which one movement begins before the last has ended
ELBOWS = 0.62  # of the stature: their height
HANDS_FIRST = 0.3  # of their rise, before the first step
WAITING = 0.3  # of the reach, before the hands go in under a shelf
AIMED, PLACED = 0.65, 0.3  # of the reach that is left when the hands begin to aim, and do so fully


class Moves(NamedTuple):
    """What a lift is made of. `ends` are the rows of someone with empty hands, and of someone who
    carries; the load passes the first `keys` before the steps out, and the second after them."""

    station: Station
    posture: Posture
    way: Way
    ends: Floats
    steps: tuple[Steps, Steps]
    keys: tuple[Floats, Floats]


class Timing(NamedTuple):
    """The seconds that the hands take to rise; that pass before the bend; and of the bend, of the
    lift, of the steps out and of what follows them."""

    rising: float
    before: float
    reaching: float
    lifting: float
    leaving: float
    settling: float


class Script(NamedTuple):
    """F rows at even times; the metres (F) by which the weight is to be left of centre; and the
    times at which the hands begin to obey the load, obey it fully, hold it, and lift it."""

    time: Floats
    rows: Floats
    sway: Floats
    aimed: float
    placed: float
    held: float
    lifted: float


def moves_of(station: Station, posture: Posture, way: Way, ends: Floats) -> Moves | None:
    """None if the feet find no ground."""
    empty, laden = feet_in(ends)
    feet = grounded(station, feet_in(posture.upright))
    steps_in = None if feet is None else steps_between(station, empty, feet, 0)
    steps_out = steps_in and steps_between(station, empty + steps_in.change, laden, 1)
    if steps_in is None or steps_out is None:
        return None
    carried = ends[1].copy()
    carried[ARMS] = posture.row[ARMS]
    carried[:3] -= steps_out.travel
    if station.alone:
        carried[LOAD : LOAD + 3] -= steps_out.travel
    keys = keys_of(station, way, posture, carried)
    return Moves(station, posture, way, ends, (steps_in, steps_out), keys)


def timing_of(moves: Moves, tempo: float) -> Timing:
    """With every movement but the steps taking `tempo` times as long as is usual."""
    station, posture, person = moves.station, moves.posture, moves.station.mannequin
    slow = tempo * math.sqrt(person.stature / REFERENCE_STATURE)
    heavy = slow * (1.0 + PER_BODY_MASS * station.borne / person.mass)
    chests = person.capsules(np.array([posture.upright[:DOF_COUNT], posture.q]))[:, CHEST, :3]
    raised = raised_share(station, posture)
    above = station.wrists(posture.row[HANDS:LOAD])[0, 2] - ELBOWS * person.stature
    rising = slow * (RISING + PER_METRE_RISEN * max(above, 0.0))
    lifting, settling = (
        heavy * (LIFTING + PER_METRE_LIFTED * lengths_of(k)[-1]) for k in moves.keys
    )
    return Timing(
        rising,
        max(
            moves.steps[0].seconds - OVERLAP + raised * (HANDS_FIRST * rising - OVERLAP / 2),
            0.6 * raised * rising,
        ),
        slow * (REACHING + PER_METRE_BENT * math.dist(*chests)),
        lifting,
        max(moves.steps[1].seconds - OVERLAP, 0.0),
        settling * (len(moves.keys[1]) > 1),
    )


def script_of(moves: Moves, timing: Timing, rate: float) -> Script:
    station, posture, way, (empty, laden), (steps_in, steps_out), keys = moves
    held = timing.before + timing.reaching + CLOSING
    lifted, raised = held + DWELL, raised_share(station, posture)
    risen = lifted + timing.lifting
    settles = risen + timing.leaving - OVERLAP
    last = max(risen + timing.leaving, settles + timing.settling)
    time = np.arange(math.ceil(last * rate) + 2) / rate
    reach = (time - timing.before) / timing.reaching
    bending = posture.row - empty
    bending[:3] -= steps_in.travel
    bending[PLANTED] = 0.0
    rows = empty + ease(reach)[:, None] * bending
    rows[:, HANDS:] = posture.row[HANDS:]
    rows += along(keys[0], ease((time - lifted) / timing.lifting))
    rows += along(keys[1], ease((time - settles) / max(timing.settling, OVERLAP)))
    waiting = WAITING * (1.0 - raised) * (way.draw > 0.0)
    swing_arms(station, posture, rows, time / timing.rising, (reach - waiting) / (1.0 - waiting))

    coming, going = time - raised * HANDS_FIRST * timing.rising, time - risen + OVERLAP
    sway = steps_in.add_to(rows, coming) + steps_out.add_to(rows, going)
    gone = steps_out.progress(going)[:, None] * steps_out.travel + sway[:, None] * (0.0, 1.0, 0.0)
    rows[:, :3] += steps_in.progress(coming)[:, None] * steps_in.travel + gone
    rows[:, LOAD : LOAD + 3] += gone * (station.alone & (time > lifted))[:, None]
    # Feet that take no step creep by what little the two walks differ.
    rows[:, PLANTED] += ease(time / time[-1])[:, None] * (laden - rows[-1])[PLANTED]
    yielding = LEG_GIVE * ease(time / OVERLAP) * ease((time[-1] - time) / OVERLAP)
    feet_in(rows)[..., GIVE] = yielding[:, None]

    aimed, placed = held - AIMED * timing.reaching, held - PLACED * timing.reaching
    early = time[time < held]
    aiming, closing = (early - aimed) / (placed - aimed), (early - placed) / (held - placed)
    aim_hands(station, rows[: len(early)], aiming, closing)
    return Script(time, rows, sway, aimed, placed, held, lifted)
