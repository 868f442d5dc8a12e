"""What bears a body that has no foot planted: its hands and knees, or nothing at all.

Both checks read the capsules and the world, so no flag can claim or hide either.
"""

from collections.abc import Iterator

import numpy as np

from mannequin.balance import centre_of_mass
from mannequin.gravity import GRAVITY
from mannequin.motion import Motion
from mannequin.skeleton import FOOT, HAND, THIGH
from planners.verifier.faults import GROUND, Fault, owned
from planners.verifier.feet import MAX_SLIDE
from planners.verifier.support import MAX_DROP, STILL
from worlds.arrays import Bools, Floats, Ints
from worlds.referee import FREE, Obstacles, Tick
from worlds.series import runs_in
from worlds.world import World

MAX_OVERHANG = 0.03  # m of the centre of mass beyond what bears it: half a palm's width
TOPPLING = 0.06  # s that it must stay there, since weight takes a moment to pass between limbs
AIRBORNE = 0.02  # m that every body is clear of the world in a flight
LONG_FLIGHT = 0.2  # s; in less, falling moves a body under 5 cm from a straight line
MAX_ARC_ERROR = 0.01  # m of the centre of mass from its parabola
# The balls that may bear someone who kneels, as ends of capsules: the knees and the hands first.
_BODIES = np.array([*THIGH, *HAND, *HAND, *FOOT, *FOOT])
_ENDS = np.array([1, 1, 0, 0, 1, 1, 0, 0, 1, 1])
_KNEES_AND_HANDS = 6
_COMPASS = np.exp(2j * np.pi * np.arange(64) / 64)


def kneeling(world: World, motion: Motion, person: int, tick: Tick) -> tuple[Bools, list[Fault]]:
    """The frames in which no foot is planted and a knee or a hand bears the body, and the faults of
    those in which its centre of mass is not over all that bears it, or next to them in which
    nothing does."""
    capsules, down = motion.capsules[:, person], np.zeros(len(motion.time), np.bool_)
    footless = np.asarray(~motion.foot_contact[:, person].any(axis=1))
    steps = np.flatnonzero(footless[1:] | footless[:-1])
    before, after = _balls(capsules[steps]), _balls(capsules[steps + 1])
    moved = np.abs(after - before).max(axis=2)
    still = moved < STILL * np.diff(motion.time)[steps, None]
    if not still[:, :_KNEES_AND_HANDS].any():
        return down, []
    # What is still is on the ground or off it throughout, so it is enough to look where it stops.
    stops = still.copy()
    stops[1:] &= ~still[:-1] | (np.diff(steps) > 1)[:, None]
    lowered = before[stops][:, [0, 1, 2, 0, 1, 2, 3]] - (0, 0, MAX_DROP, 0, 0, 0, 0)
    grounded = _touching(world, lowered, tick)
    visit = np.zeros(still.shape, np.int64)
    visit[stops] = np.arange(len(lowered))
    bears = np.zeros((len(down), len(_BODIES)), np.bool_)
    visit = np.maximum.accumulate(visit)
    crept = np.linalg.norm(after - before[stops][visit], axis=2) >= MAX_SLIDE
    bears[steps] = still & grounded[visit] & ~crept
    bears[1:] |= bears[:-1].copy()
    down = footless & bears[:, :_KNEES_AND_HANDS].any(axis=1)
    overhang = np.zeros(len(down))
    overhang[down] = _overhang(capsules[down], bears[down])
    detail = "its centre of mass is {:.2f} m beyond the limbs that bear it"
    faults = [
        _fault(motion, person, frames, detail.format(overhang[frames].max()))
        for frames in runs_of(overhang > MAX_OVERHANG, motion.time, TOPPLING)
    ]
    unborne = footless & ~bears.any(axis=1)
    for frames in runs_of(footless, motion.time, 0.0):
        unborne[frames] &= down[frames].any()
    return down, faults + [
        _fault(motion, person, frames, "on all fours, no limb bears it")
        for frames in runs_of(unborne, motion.time, TOPPLING)
    ]


def flight_faults(
    world: World, motion: Motion, person: int, kneels: Bools, tick: Tick
) -> Iterator[Fault]:
    """The long flights in which the centre of mass does not fall freely."""
    capsules, time = motion.capsules[:, person], motion.time
    unheld = runs_of(~motion.foot_contact[:, person].any(axis=1) & ~kneels, time, LONG_FLIGHT)
    if not unheld:
        return
    aloft = np.zeros(len(time), np.bool_)
    aloft[np.concatenate(unheld)] = True
    # The feet first, since they nearly always settle it.
    for bodies in (FOOT, [body for body in range(capsules.shape[1]) if body not in FOOT]):
        if not (flights := runs_of(aloft, time, LONG_FLIGHT)):
            return
        frames = np.concatenate(flights)
        grown = capsules[frames][:, list(bodies)] + (0, 0, 0, 0, 0, 0, AIRBORNE)
        touching = _touching(world, grown.reshape(-1, 7), tick).reshape(len(frames), -1)
        aloft[frames] = ~touching.any(axis=1)
    for frames in runs_of(aloft, time, LONG_FLIGHT):
        if (error := _arc_error(time[frames], centre_of_mass(capsules[frames]))) > MAX_ARC_ERROR:
            detail = f"in the air, its centre of mass is {1000 * error:.0f} mm from any free fall"
            yield _fault(motion, person, frames, detail)


def _fault(motion: Motion, person: int, frames: Ints, detail: str) -> Fault:
    parts = (owned(motion, person, "body"), GROUND)
    return Fault("stance", int(frames[0]), parts, f"{detail} (to frame {frames[-1]})")


def _balls(capsules: Floats) -> Floats:
    """From F×20×7, the centres and radii (F×10×4) of what may bear."""
    columns = np.column_stack([3 * _ENDS[:, None] + np.arange(3), np.full(len(_ENDS), 6)])
    return np.asarray(capsules[:, _BODIES[:, None], columns])


def _touching(world: World, capsules: Floats, tick: Tick) -> Bools:
    a, b, radius = np.split(capsules, [3, 6], axis=1)
    near = Obstacles(world, np.minimum(a, b) - radius, np.maximum(a, b) + radius, tick)
    return np.asarray(near.touching_capsules(capsules) != FREE)


def _overhang(capsules: Floats, bears: Bools) -> Floats:
    return beyond_hull(centre_of_mass(capsules), _balls(capsules), bears)


def beyond_hull(centres: Floats, points: Floats, counted: Bools) -> Floats:
    """How far each of F centres is outside the hull of its `counted` points (F×N), seen from above:
    the most, over all directions, by which it is beyond every one. Inside, it is negative."""
    along = (points[..., :2] - centres[:, None, :2]) @ np.array([_COMPASS.real, _COMPASS.imag])
    return np.asarray(np.where(counted[..., None], along, np.inf).min(axis=1).max(axis=1))


def runs_of(flags: Bools, time: Floats, seconds: float) -> list[Ints]:
    """The frames of each run that lasts some seconds or more."""
    runs = runs_in(flags)
    lasting = time[runs[:, 1] - 1] - time[runs[:, 0]] >= seconds - 1e-9
    return [np.arange(first, stop) for first, stop in runs[lasting]]


def _arc_error(time: Floats, points: Floats) -> float:
    """The greatest distance of points from the free fall that fits them best: with the fall taken
    out, a straight line at a steady speed is left."""
    time = time - time.mean()
    line = points + np.outer(0.5 * GRAVITY * time**2, (0.0, 0.0, 1.0))
    line -= line.mean(axis=0)
    return float(np.linalg.norm(line - np.outer(time, time @ line / (time @ time)), axis=1).max())
