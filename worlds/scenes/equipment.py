"""What stands on a factory's floor. Each piece is built about the origin."""

import numpy as np

from worlds.scenes.assembly import BLACK, OAK, RED, STEEL, WHITE, YELLOW, part
from worlds.scenes.steelwork import i_beam
from worlds.shapes import ball, box, cushion, join, lathe, tube
from worlds.world import Color, Part

DRUM_RADIUS, DRUM_HEIGHT = 0.3, 0.9  # m, over the hoops
PALLET_HEIGHT = 0.14  # m
ENAMEL: Color = (0.33, 0.53, 0.47)
ORANGE: Color = (0.88, 0.46, 0.16)


def drum(color: Color) -> list[Part]:
    """A steel drum with two rolling hoops, rims and a bung."""
    hoop, shell, top = DRUM_RADIUS, DRUM_RADIUS - 0.018, DRUM_HEIGHT
    profile = [(hoop, 0), (shell, 0.03)]
    for z in (top / 3, 2 * top / 3):
        profile += [(shell, z - 0.025), (hoop, z), (shell, z + 0.025)]
    profile += [(shell, top - 0.03), (hoop, top), (shell - 0.01, top), (shell - 0.01, top - 0.025)]
    bung = tube([(0.17, 0, top - 0.03), (0.17, 0, top - 0.005)], 0.035)
    return [part("drum", color, lathe(profile, 32) + bung)]


def pallet() -> list[Part]:
    """A wooden pallet, 1.25 m square."""
    deck = (PALLET_HEIGHT - 0.025, PALLET_HEIGHT)
    boards = [
        box((x - 0.07, x + 0.07), (-0.625, 0.625), deck) for x in np.linspace(-0.555, 0.555, 7)
    ]
    bearers = [box((-0.62, 0.62), (y - 0.05, y + 0.05), (0, deck[0])) for y in (-0.56, 0, 0.56)]
    return [part("pallet", OAK, join(boards + bearers))]


def crate(side: float) -> list[Part]:
    """A cube of planks with battens at its corners."""
    x, plank = side / 2 - 0.02, side / 6
    planks = [box((-x, x), (-x, x), (k * plank, (k + 1) * plank - 0.015)) for k in range(6)]
    batten = box((x - 0.08, x + 0.02), (x - 0.08, x + 0.02), (0, side))
    return [
        part("crate", OAK, join(planks)),
        part("crate battens", (0.6, 0.43, 0.26), join(batten.turned(90 * k) for k in range(4))),
    ]


def rack(length: float, stock: str) -> list[Part]:
    """A cantilever rack along x, 1.3 m deep, full of "rails" or "tubes"."""
    x, levels = length / 2, (0.2, 0.75, 1.3, 1.85)
    arms = [box((-0.04, 0.04), (-0.65, 0.65), (z - 0.08, z)) for z in levels]
    foot = box((-0.06, 0.06), (-0.65, 0.65), (0, 0.12))
    upright = join([i_beam((0, 0, 0), (0, 0, 2.2), 0.12, 0.14), foot, *arms])
    ends = [(-x, 0, 0.05), (x, 0, 0.05)]
    bar = i_beam(ends[0], ends[1], 0.08, 0.1) if stock == "rails" else tube(ends, 0.05, 12)
    places = [(0, m * y, z) for z in levels for m in (-1, 1) for y in (0.16, 0.29, 0.42, 0.55)]
    return [
        part("rack", ORANGE, join(upright.moved(at) for at in np.linspace(0.4 - x, x - 0.4, 4))),
        part(f"steel {stock}", STEEL, join(bar.moved(*place) for place in places)),
    ]


def turning_machine() -> list[Part]:
    """A centre lathe along x, worked from -y."""
    body = [
        *(box((x - 0.3, x + 0.3), (-0.35, 0.35), (0, 0.7)) for x in (-0.95, 0.95)),
        box((-1.3, 1.3), (-0.3, 0.3), (0.7, 0.9)),
        cushion((-1.3, -0.6), (-0.36, 0.36), (0.85, 1.45), 0.06),
        cushion((0.85, 1.2), (-0.16, 0.16), (0.88, 1.28), 0.05),
        box((0, 0.35), (-0.4, 0.3), (0.72, 1.02)),
    ]
    chuck = lathe(
        [(0.07, 0), (0.07, 0.06), (0.19, 0.06), (0.19, 0.2), (0.04, 0.2), (0.04, 1.5)], 20
    )
    wheel = lathe([(0.02, 0), (0.02, 0.06), (0.1, 0.06), (0.1, 0.09)]).turned(90, "x")
    wheels = [wheel.moved(0.17, -0.4, 0.86), wheel.moved(-0.95, -0.36, 1.15)]
    return [
        part("lathe", ENAMEL, join(body)),
        part("lathe spindle", STEEL, chuck.turned(90, "y").moved(-0.62, 0, 1.17)),
        part("lathe handwheels", BLACK, join(wheels)),
    ]


def press() -> list[Part]:
    """A hydraulic press on four pillars."""
    pillar = tube([(0, 0, 0.8), (0, 0, 2.1)], 0.07, 16)
    pillars = [pillar.moved(x, y) for x in (-0.6, 0.6) for y in (-0.4, 0.4)]
    base, crown = (cushion((-0.8, 0.8), (-0.6, 0.6), z, 0.04) for z in ((0, 0.85), (2.05, 2.5)))
    cylinder = lathe([(0.25, 2.5), (0.25, 2.95), (0.12, 3.05)], 20)
    return [
        part("press", ENAMEL, base + crown + cylinder),
        part("press pillars", STEEL, join([*pillars, tube([(0, 0, 1.6), (0, 0, 2.1)], 0.14, 16)])),
        part("press platen", YELLOW, box((-0.72, 0.72), (-0.52, 0.52), (1.42, 1.6))),
    ]


def conveyor(length: float) -> list[Part]:
    """A roller table along x."""
    x = length / 2
    roller = tube([(0, -0.4, 0.8), (0, 0.4, 0.8)], 0.045, 12)
    leg = box((-0.03, 0.03), (-0.03, 0.03), (0, 0.72))
    frame = [
        *(box((-x, x), (y - 0.03, y + 0.03), (0.72, 0.83)) for y in (-0.43, 0.43)),
        *(leg.moved(at, y) for at in np.linspace(0.1 - x, x - 0.1, 5) for y in (-0.43, 0.43)),
    ]
    return [
        part("conveyor", ENAMEL, join(frame)),
        part(
            "conveyor rollers", STEEL, join(roller.moved(at) for at in np.arange(0.1 - x, x, 0.16))
        ),
    ]


def tank() -> list[Part]:
    """An upright pressure vessel on legs, 3.4 m high."""
    angles = np.linspace(0.1, np.pi / 2, 7)
    dome = np.column_stack([0.9 * np.sin(angles), 0.45 * np.cos(angles)])
    shell = np.vstack([dome * (1, -1) + (0, 0.9), dome[::-1] + (0, 2.95)])
    leg = tube([(0.6, 0.6, 0), (0.6, 0.6, 1.0)], 0.07)
    return [
        part("tank", WHITE, lathe(shell, 32)),
        part("tank legs", STEEL, join(leg.turned(90 * k) for k in range(4))),
    ]


def switchboard() -> list[Part]:
    """An electrical cabinet that faces +x."""
    lamp = ball(0.025, 8)
    lamps = [lamp.moved(0.25, y, z) for y in (-0.25, 0, 0.25) for z in (1.15, 1.3)]
    return [
        part("switchboard", (0.7, 0.72, 0.68), box((-0.25, 0.25), (-0.45, 0.45), (0, 1.55))),
        part("switchboard lamps", RED, join(lamps)),
    ]
