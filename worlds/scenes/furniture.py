"""Household furniture. Each piece stands about the origin and faces +x."""

import numpy as np

from worlds.scenes.assembly import BLACK, BLUE, BRASS, GREEN, OAK, RED, WALNUT, WHITE, YELLOW, part
from worlds.shapes import Mesh, ball, box, cushion, join, lathe, tube
from worlds.world import Color, Part

SEAT_WIDTH = 0.62  # m
RUG = 0.005  # m thick
LINEN: Color = (0.98, 0.9, 0.68)
BINDINGS = (RED, BLUE, GREEN, YELLOW, WHITE, BLACK)


def sofa(name: str, seats: int, color: Color) -> list[Part]:
    """A sofa, or with one seat an armchair."""
    half = seats * SEAT_WIDTH / 2
    frame = [
        cushion((-0.42, 0.4), (-half, half), (0.12, 0.32), 0.03),
        cushion((-0.45, -0.27), (-half - 0.1, half + 0.1), (0.12, 0.82), 0.07),
        *(
            cushion((-0.44, 0.43), (m * half, m * (half + 0.17)), (0.12, 0.62), 0.07)
            for m in (-1, 1)
        ),
    ]
    seat = cushion((-0.28, 0.44), (0, SEAT_WIDTH), (0.31, 0.46), 0.06)
    back = cushion((-0.08, 0.08), (0, SEAT_WIDTH), (0, 0.46), 0.07).turned(-12, "y")
    pads = join(
        (seat + back.moved(-0.17, 0, 0.44)).moved(y=k * SEAT_WIDTH - half) for k in range(seats)
    )
    lighter = (0.85 * color[0] + 0.15, 0.85 * color[1] + 0.15, 0.85 * color[2] + 0.15)
    return [
        part(name, color, join(frame)),
        part(f"{name} cushions", lighter, pads),
        part(f"{name} feet", WALNUT, _legs(0.36, half + 0.08, 0.13)),
    ]


def table(name: str, depth: float, width: float, height: float) -> list[Part]:
    """A wooden table on four turned legs."""
    x, y = depth / 2, width / 2
    top = box((-x, x), (-y, y), (height - 0.035, height))
    apron = box((0.04 - x, x - 0.04), (0.04 - y, y - 0.04), (height - 0.12, height - 0.035))
    return [part(name, WALNUT, top + apron + _legs(x - 0.07, y - 0.07, height - 0.1))]


def desk(depth: float, width: float, height: float) -> list[Part]:
    """A table with a chest of drawers under each end, and papers on top."""
    x, y = depth / 2, width / 2
    middles = (0.22 - y, y - 0.22)
    chest = box((0.02 - x, x - 0.04), (-0.19, 0.19), (0, height - 0.035))
    drawer = box((x - 0.04, x - 0.025), (-0.17, 0.17), (0, 0.18))
    knob = ball(0.014, 8).moved(x - 0.016, 0, 0.09)
    places = [(0, middle, z) for middle in middles for z in (0.1, 0.3, 0.5)]
    top = box((-x, x), (-y, y), (height - 0.035, height))
    paper = box((-0.15, 0.15), (-0.105, 0.105), (height, height + 0.004))
    return [
        part("desk", WALNUT, join([top, *(chest.moved(y=middle) for middle in middles)])),
        part("desk drawers", OAK, join(drawer.moved(*place) for place in places)),
        part("desk knobs", BRASS, join(knob.moved(*place) for place in places)),
        part("papers", WHITE, paper.turned(12).moved(0.12, 0.1)),
    ]


def chair() -> list[Part]:
    """A wooden chair with a spindle back."""
    spindles = [
        tube([(-0.18, y, 0.45), (-0.23, y, 0.85)], 0.011) for y in np.linspace(-0.16, 0.16, 5)
    ]
    seat = cushion((-0.21, 0.21), (-0.21, 0.21), (0.42, 0.46), 0.015)
    rail = cushion((-0.25, -0.21), (-0.21, 0.21), (0.82, 0.9), 0.015)
    return [part("chair", OAK, join([_legs(0.16, 0.16, 0.43), seat, rail, *spindles]))]


def reading_lamp(radius: float, bottom: float, top: float) -> list[Part]:
    """A table lamp whose drum shade has `radius`, between two heights above its foot."""
    stem = [(0.08, 0), (0.08, 0.015), (0.02, 0.04), (0.035, 0.12), (0.01, 0.2), (0.01, bottom)]
    shade = [(radius, bottom), (radius, top - 0.02), (0.8 * radius, top)]
    return [
        part("reading lamp", BRASS, lathe(stem, 20)),
        part("reading lamp shade", (0.2, 0.6, 0.42), lathe(shade, 32)),
    ]


def standing_lamp() -> list[Part]:
    """A floor lamp with a conical shade."""
    stem = [(0.15, 0), (0.15, 0.03), (0.03, 0.12), (0.014, 0.16), (0.014, 1.42)]
    return [
        part("standing lamp", BRASS, lathe(stem, 20)),
        part("standing lamp shade", LINEN, lathe([(0.23, 1.4), (0.13, 1.72)], 28)),
    ]


def bookcase(width: float, height: float, rng: np.random.Generator) -> list[Part]:
    """Shelves full of books, 0.32 m deep."""
    y = width / 2
    levels = np.linspace(0.1, height - 0.025, round(height / 0.36) + 1)
    boards = [
        box((-0.16, -0.145), (-y, y), (0, height)),
        *(box((-0.145, 0.16), (m * y, m * (y - 0.025)), (0, height)) for m in (-1, 1)),
        *(box((-0.145, 0.155), (0.025 - y, y - 0.025), (z, z + 0.025)) for z in levels),
    ]
    books = []
    for z in levels[:-1] + 0.025:
        left, end = 0.03 - y, y - rng.uniform(0.09, 0.3)
        while left < end:
            thick, tall, deep = rng.uniform((0.025, 0.19, 0.08), (0.06, 0.29, 0.14))
            books.append(box((-0.1, deep), (left, left + thick), (z, z + tall)))
            left += thick + 0.002
    bindings = rng.permutation(len(books)) % len(BINDINGS)
    return [
        part("bookcase", OAK, join(boards)),
        *(
            part("books", color, join(books[i] for i in np.flatnonzero(bindings == k)))
            for k, color in enumerate(BINDINGS)
        ),
    ]


def plant(height: float, rng: np.random.Generator) -> list[Part]:
    """A leafy plant in a clay pot."""
    pot = lathe([(0.12, 0), (0.17, 0.28), (0.19, 0.28), (0.19, 0.33), (0.16, 0.33), (0.16, 0.3)])
    leaf = ball(1, 8).scaled(0.13, 0.055, 0.008).moved(0.15)
    golden_angle = 137.5
    leaves = [
        leaf.turned(-rng.uniform(5, 55), "y").turned(k * golden_angle).moved(z=z)
        for k, z in enumerate(np.linspace(0.45, height, 22))
    ]
    return [
        part("plant pot", (0.74, 0.42, 0.29), pot),
        part("plant", GREEN, join([tube([(0, 0, 0.3), (0, 0, height)], 0.014), *leaves])),
    ]


def painting(width: float, z: tuple[float, float], depth: float, sky: Color) -> list[Part]:
    """A landscape in a gilt frame that stands `depth` out from a wall at x = 0."""
    y, (low, high), border = width / 2, z, 0.05
    inside = (border - y, y - border)
    frame = [
        *(box((0, depth), (m * y, m * (y - border)), z) for m in (-1, 1)),
        box((0, depth), inside, (low, low + border)),
        box((0, depth), inside, (high - border, high)),
    ]
    horizon = low + 0.4 * (high - low)
    sun = tube([(0, y / 3, horizon + 0.18), (0.7 * depth, y / 3, horizon + 0.18)], 0.07, 20)
    return [
        part("painting frame", BRASS, join(frame)),
        part("painting sky", sky, box((0, depth / 2), inside, (horizon, high - border))),
        part("painting land", GREEN, box((0, depth / 2), inside, (low + border, horizon))),
        part("painting sun", LINEN, sun),
    ]


def rug(depth: float, width: float) -> list[Part]:
    """A rug with a border, thin enough to walk over."""
    x, y = depth / 2, width / 2
    field = box((0.18 - x, x - 0.18), (0.18 - y, y - 0.18), (0, RUG))
    return [
        part("rug border", (0.6, 0.25, 0.22), box((-x, x), (-y, y), (0, RUG / 2))),
        part("rug", (0.89, 0.8, 0.66), field),
    ]


def vase() -> list[Part]:
    """A blue vase."""
    t = np.linspace(0, 1, 12)
    return [part("vase", BLUE, lathe(np.column_stack([0.05 + 0.028 * np.sin(5.5 * t), 0.26 * t])))]


def door() -> list[Part]:
    """A closed, panelled door in a wall at x = 0."""
    panels = [box((0.03, 0.04), (-0.32, 0.32), z) for z in ((0.2, 0.9), (1.1, 1.9))]
    return [
        part("door", OAK, join([box((0, 0.03), (-0.45, 0.45), (0, 2.05)), *panels])),
        part("door knob", BRASS, ball(0.028).moved(0.055, 0.38, 1.0)),
    ]


def window(width: float, z: tuple[float, float]) -> list[Part]:
    """A window of six panes on a wall at x = 0."""
    y = width / 2
    bars = [
        *(box((0, 0.04), (at - 0.025, at + 0.025), z) for at in np.linspace(-y, y, 4)),
        *(box((0, 0.035), (-y, y), (at - 0.025, at + 0.025)) for at in np.linspace(*z, 3)),
    ]
    return [
        part("window frame", WHITE, join(bars)),
        part("window", (0.68, 0.84, 0.95), box((0, 0.015), (-y, y), z)),
    ]


def _legs(x: float, y: float, height: float) -> Mesh:
    profile = [(0.016, 0), (0.028, 0.7 * height), (0.018, 0.78 * height), (0.03, height)]
    leg = lathe(profile, 10)
    return join(leg.moved(m * x, n * y) for m in (-1, 1) for n in (-1, 1))
