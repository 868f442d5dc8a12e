"""A closer look at what lies across an agent's line: its shape against this body's size says how
to get past it (the paper's section 3.2)."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from mannequin.manoeuvres.abilities import abilities, run_up
from mannequin.manoeuvres.clips import Stance
from planners.agents._kernels.probing import GRAIN, profile, rooms
from planners.agents._kernels.sensing import CLOSED, DUCK
from planners.agents.acting.actor import Actor
from planners.agents.acting.stretches import SHIFTS, Stretch, along
from planners.agents.knowledge.atlas import line_between
from planners.agents.knowledge.memory import Memory
from planners.agents.simulation import Move
from worlds.arrays import Floats
from worlds.index import index_of

BEFORE, BEYOND = 0.45, 0.9  # m of ground that a profile takes in, each side of the stretch
SIDES = np.array([0.0, -0.22, 0.22])  # m to the left, of the lines along which an edge is felt
SLANTS = np.linspace(-1.0, 1.0, 17)  # rad off its line, at which it may crawl in
ARM_ROOM = 0.3  # m beside the shoulders, that a manoeuvre may need
LANDING = 0.3  # m of level ground that end an obstacle
FLAT = 0.05  # m by which a top to stand on may be uneven
THIN = 0.2  # m: the deepest hurdle to take in a stride
ACROSS = np.linspace(-0.25, 0.25, 51)  # m, at which the room in a slit is tried


class Obstacle(NamedTuple):
    """It begins at `edge`, square to its heading. `height` is a hurdle's, or the rise of a ledge
    or across a gap. A ledge with a `depth` is climbed down again at once."""

    move: Move
    edge: Stance
    depth: float
    height: float


class Slit(NamedTuple):
    """The straight line that is farthest from both its sides, and the least room beside that."""

    middle: Floats
    heading: float
    half: float  # of its length
    room: float


def obstacle_in(actor: Actor, stretch: Stretch) -> Obstacle | None:
    """The way across, at the nearest place along the edge where the body has room for it."""
    start, heading, base = stretch.points[0], stretch.heading, stretch.base
    length = BEFORE + math.dist(start, stretch.points[-1]) + BEYOND
    step = actor.motor.size.step
    for _ in range(2):
        off = ~(np.abs(_profiles(actor, start, heading, base, length)) <= step)
        if off.any(axis=1).sum() < 2:
            return None
        met, nears = off.any(axis=1), GRAIN * off.argmax(axis=1)
        slant, middle = np.polyfit(SIDES[met], nears[met], 1)
        start, heading = along(start, heading, middle - BEFORE), heading - math.atan(slant)
    places = [along(start, heading + math.pi / 2, s) for s in _shifts(actor.memory, start, heading)]
    across = math.dist(stretch.points[0], stretch.points[-1])
    lines = [
        line_between(along(at, heading, -0.6), along(at, heading, across + 0.3)) for at in places
    ]
    room = np.array([actor.memory.atlas.berths(line).min() for line in lines])
    for n in np.argsort(-np.minimum(room, ARM_ROOM), kind="stable")[: (room > 0.05).sum()]:
        tops = _profiles(actor, places[n], heading, base, length)
        if found := _read(actor, places[n], heading, base, tops):
            return found
    return None


def slit_in(actor: Actor, stretch: Stretch) -> Slit:
    build, index = actor.memory.atlas.build, index_of(actor.site.task.world)
    z, heading = actor.memory.stance.z, stretch.heading
    middle = stretch.points.mean(axis=0)
    half = max(0.5 * math.dist(stretch.points[0], stretch.points[-1]), 0.15)
    stations = np.linspace(-half, half, 5)
    band = (z + build.step + 0.01, z + build.lowest, 2.0 * build.radius)
    for _ in range(2):
        flat = complex(*middle) + (stations[:, None] + 1j * ACROSS) * cmath.exp(1j * heading)
        points, room = np.column_stack([flat.real.ravel(), flat.imag.ravel()]), np.empty(flat.size)
        rooms(index, points, band, room)
        best, widest = room.reshape(flat.shape).argmax(1), room.reshape(flat.shape).max(1)
        between = (best > 0) & (best < len(ACROSS) - 1)
        if between.sum() < 2:
            break
        tight = widest[between] ** -3.0
        slant, aside = np.polyfit(stations[between], ACROSS[best[between]], 1, w=tight)
        middle, heading = along(middle, heading + math.pi / 2, aside), heading + math.atan(slant)
    return Slit(middle, heading, half, float(widest.min()))


def way_under(actor: Actor, stretch: Stretch, before: float) -> tuple[Floats, float]:
    """A point of a low stretch and a heading, for the straight line into it that has most room and
    is soonest out, from some metres before."""
    atlas, inside = actor.memory.atlas, stretch.points[min(len(stretch.points) // 2, 8)]
    turns, shifts = (
        each.ravel() for each in np.meshgrid(SLANTS, _shifts(actor.memory, inside, stretch.heading))
    )
    forward = np.exp(1j * (stretch.heading + turns))
    middles = complex(*inside) + 1j * shifts * forward
    flat = middles[:, None] + forward[:, None] * np.arange(-before - 0.8, 0.9, 0.1)
    points = np.stack([flat.real, flat.imag], axis=-1)
    room = np.minimum(atlas.berths(points.reshape(-1, 2)).reshape(flat.shape).min(axis=1), 0.3)
    low = (atlas.kinds(points) > DUCK).sum(axis=1)
    merit = room - 0.02 * low - 0.04 * np.abs(turns) - 0.1 * np.abs(shifts) - (low == 0)
    best = int(merit.argmax())
    return np.array([middles[best].real, middles[best].imag]), stretch.heading + float(turns[best])


def _shifts(memory: Memory, point: Floats, heading: float) -> list[float]:
    """Those of SHIFTS that do not lead through a wall."""
    lines = (line_between(point, along(point, heading + math.pi / 2, shift)) for shift in SHIFTS)
    clear = [(memory.atlas.kinds(line) != CLOSED).all() for line in lines]
    return [shift for shift, free in zip(SHIFTS, clear, strict=True) if free or not shift]


def _profiles(actor: Actor, start: Floats, heading: float, base: float, length: float) -> Floats:
    """For each of SIDES, the heights over `base` from BEFORE the start; -inf over water."""
    build = actor.memory.atlas.build
    metres = np.arange(0.0, length, GRAIN) - BEFORE
    flat = complex(*start) + (metres + 1j * SIDES[:, None]) * cmath.exp(1j * heading)
    points, tops = np.column_stack([flat.real.ravel(), flat.imag.ravel()]), np.empty(flat.size)
    low, high = max(build.down, build.step) + 0.05, max(build.up, build.hurdle, build.step) + 0.05
    profile(index_of(actor.site.task.world), points, heading, (base - low, base, base + high), tops)
    tops[~actor.site.is_dry(points) & (tops <= base + build.step)] = -np.inf
    heights = tops.reshape(flat.shape) - base
    # On a small top, the lines begin beyond its other edge.
    behind = np.logical_and.accumulate(np.abs(heights) > build.step, axis=1)
    heights[behind & (metres < -0.2)] = 0.0
    return heights


def _read(actor: Actor, at: Floats, heading: float, base: float, tops: Floats) -> Obstacle | None:
    build, size = actor.memory.atlas.build, actor.motor.size
    off = np.asarray((np.abs(tops) > build.step).any(axis=0))
    if off[0] or not off.any():
        return None
    near, landing = int(off.argmax()), int(LANDING / GRAIN)
    x, y = along(at, heading, GRAIN * (near - 0.5) - BEFORE).tolist()
    edge = Stance(x, y, base, heading)
    person, rest = actor.site.task.mannequin, off[near:]
    can = abilities(person)
    clear = np.flatnonzero(np.convolve(rest, np.ones(landing))[landing - 1 : len(rest)] == 0)
    if clear.size:
        far = near + int(clear[0])
        depth, peak = GRAIN * (far - near), float(tops[:, near:far].max())
        if peak <= build.step and depth <= build.gap:
            if depth <= build.easy_gap:
                return Obstacle("stride_over", edge, depth, 0.0)
            return Obstacle("jump", edge, depth, float(np.median(tops[:, far : far + landing])))
        if build.step < peak <= size.hurdle and depth <= THIN:
            return Obstacle("stride_over", edge, depth, peak)
        standing_room = run_up(person, "climb", peak)[1] + can.brink <= depth <= can.ledge_depth
        if standing_room and 0.0 < (rise := _flat(tops[:, near + 3 : far - 3])) <= build.up:
            return Obstacle("climb", edge, depth, rise)
        if build.step < peak <= build.hurdle and depth <= build.hurdle_depth:
            return Obstacle("step_over", edge, depth, peak)
    top = tops[:, near + landing // 3 :]
    needed = can.ledge_depth if top.size and top[0, 0] > 0.0 else 2 * LANDING
    rise = _flat(top[:, : int(needed / GRAIN) - landing // 3])
    fits = abs(rise) > build.step and -build.down <= rise <= build.up
    return Obstacle("climb", edge, 0.0, rise) if fits else None


def _flat(tops: Floats) -> float:
    """Their height, if they are level, or else 0."""
    level = tops.size and np.isfinite(tops).all() and np.ptp(tops) <= FLAT
    return float(np.median(tops)) if level else 0.0
