"""What stands in a playground. Each piece is built about the origin."""

import numpy as np

from worlds.scenes.assembly import BLACK, BLUE, OAK, RED, STEEL, WALNUT, WHITE, YELLOW, part
from worlds.shapes import ball, beam, box, extrusion, join, lathe, tube
from worlds.world import Part

FENCE_THICKNESS = 0.05  # m
PICKET_PITCH = 0.16  # m


def fence(length: float, height: float) -> list[Part]:
    """A picket fence from the origin along +x, on the left of that line."""
    outline = [(-0.04, 0), (0.04, 0), (0.04, height - 0.05), (0, height), (-0.04, height - 0.05)]
    picket = extrusion(outline, (-0.02, 0)).turned(90, "x")
    places = np.linspace(0.04, length - 0.04, round(length / PICKET_PITCH) + 1)
    rails = [
        box((0, length), (0.02, FENCE_THICKNESS), (z - 0.03, z + 0.03))
        for z in (0.25 * height, 0.75 * height)
    ]
    return [part("fence", WHITE, join([*rails, *(picket.moved(x) for x in places)]))]


def bench() -> list[Part]:
    """A slatted bench that faces +x."""
    seat = [box((x, x + 0.09), (-0.8, 0.8), (0.42, 0.45)) for x in (-0.2, -0.09, 0.02, 0.13)]
    back = [box((-0.24, -0.21), (-0.8, 0.8), (z, z + 0.09)) for z in (0.54, 0.66, 0.78)]
    end = tube([(0.19, 0, 0), (0.19, 0, 0.4), (-0.26, 0, 0.4)], 0.022)
    end += tube([(-0.26, 0, 0), (-0.26, 0, 0.86)], 0.022)
    return [
        part("bench", OAK, join(seat + back)),
        part("bench frame", BLACK, end.moved(y=-0.65) + end.moved(y=0.65)),
    ]


def slide() -> list[Part]:
    """A ladder, a platform and a chute that runs down towards +x."""
    top = 1.4
    posts = [tube([(x, y, 0), (x, y, top + 0.7)], 0.035) for x in (-0.7, 0) for y in (-0.33, 0.33)]
    guards = [
        tube([(-0.7, y, top + z), (0, y, top + z)], 0.025)
        for y in (-0.33, 0.33)
        for z in (0.35, 0.68)
    ]
    strings = [tube([(-1.3, y, 0), (-0.7, y, top)], 0.03) for y in (-0.3, 0.3)]
    rung = tube([(0, -0.3, 0), (0, 0.3, 0)], 0.02)
    rungs = [rung.moved(-1.3 + 0.6 * t, 0, top * t) for t in (0.2, 0.4, 0.6, 0.8)]
    left = [(0.3, -0.03), (0.3, 0.12), (0.26, 0.12), (0.26, 0)]
    trough = left + [(-a, b) for a, b in reversed(left)]
    chute = beam(trough, (0, 0, top), (2.1, 0, 0.25)) + beam(trough, (2.08, 0, 0.25), (2.6, 0, 0.2))
    foot = box((2.3, 2.4), (-0.25, 0.25), (0, 0.2))
    platform = box((-0.7, 0), (-0.33, 0.33), (top - 0.05, top))
    return [
        part("slide frame", BLUE, join([*posts, *guards, *strings, *rungs, platform, foot])),
        part("slide", YELLOW, chute),
    ]


def swings() -> list[Part]:
    """Two swings that hang from a bar along y."""
    top = 2.2
    legs = [tube([(x, y, 0), (0, y, top)], 0.04) for x in (-0.8, 0.8) for y in (-1.4, 1.4)]
    chains = [tube([(0, y, 0.48), (0, y, top)], 0.01, 6) for y in (-0.85, -0.4, 0.4, 0.85)]
    seat = box((-0.1, 0.1), (-0.25, 0.25), (0.45, 0.49))
    return [
        part("swing frame", BLUE, join([*legs, tube([(0, -1.5, top), (0, 1.5, top)], 0.045)])),
        part("swing chains", STEEL, join(chains)),
        part("swing seats", RED, seat.moved(y=-0.625) + seat.moved(y=0.625)),
    ]


def seesaw() -> list[Part]:
    """A plank along x, with one end down."""
    plank = box((-1.4, 1.4), (-0.12, 0.12), (0, 0.05))
    handle = tube([(0, -0.1, 0), (0, -0.1, 0.28), (0, 0.1, 0.28), (0, 0.1, 0)], 0.015)
    moving = join([plank, handle.moved(-1.0), handle.moved(1.0)])
    pivot = beam([(-0.25, 0), (0.25, 0), (0, 0.45)], (0, -0.15, 0), (0, 0.15, 0))
    return [
        part("seesaw", RED, moving.turned(13, "y").moved(z=0.44)),
        part("seesaw pivot", BLUE, pivot),
    ]


def sandpit() -> list[Part]:
    """A square of sand in a timber frame, with a castle."""
    side = box((-1.1, 0.95), (-1.1, -0.95), (0, 0.3))
    castle = lathe([(0.2, 0.2), (0.15, 0.42), (0.09, 0.42), (0.07, 0.55)], 10).moved(0.3, 0.2)
    return [
        part("sandpit", OAK, join(side.turned(90 * k) for k in range(4))),
        part("sand", (0.94, 0.85, 0.62), box((-0.95, 0.95), (-0.95, 0.95), (0, 0.2)) + castle),
    ]


def tree(rng: np.random.Generator) -> list[Part]:
    """A trunk under a crown of leafy clumps, which clears a person's head."""
    trunk = lathe([(0.24, 0), (0.16, 0.25), (0.13, 1.8), (0.09, 3.0)], 12)
    centres = rng.uniform((-0.6, -0.6, 2.8), (0.6, 0.6, 3.7), (9, 3))
    crown = join(ball(rng.uniform(0.5, 0.75)).moved(*centre) for centre in centres)
    return [part("tree trunk", WALNUT, trunk), part("tree crown", (0.27, 0.52, 0.27), crown)]
