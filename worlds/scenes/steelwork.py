"""The structure of a factory: beams, railings, stairs, pipes and ducts."""

import numpy as np
from numpy.typing import ArrayLike

from worlds.scenes.assembly import RED, STEEL, YELLOW, part
from worlds.shapes import Mesh, beam, box, join, tube
from worlds.world import Color, Part

RAILING_HEIGHT = 1.0  # m
RISER, TREAD = 0.175, 0.27  # m
FRAME: Color = (0.25, 0.38, 0.52)
ZINC: Color = (0.78, 0.8, 0.82)


def i_beam(start: ArrayLike, end: ArrayLike, width: float, depth: float) -> Mesh:
    """A rolled I section whose axis joins two points."""
    x, y, web, flange = width / 2, depth / 2, 0.08 * width, 0.1 * depth
    half = [(x, -y), (x, flange - y), (web, flange - y), (web, y - flange), (x, y - flange), (x, y)]
    return beam(half + [(-a, -b) for a, b in half], start, end)


def railing(start: ArrayLike, end: ArrayLike) -> Part:
    """Posts, a handrail and a knee rail, standing on the line between two points."""
    ends, up = np.array([start, end], dtype=float), np.array([0, 0, RAILING_HEIGHT])
    post = tube([(0, 0, 0), (0, 0, RAILING_HEIGHT)], 0.02)
    count = int(np.linalg.norm(ends[1] - ends[0]) / 0.8) + 2
    posts = [post.moved(*foot) for foot in np.linspace(ends[0], ends[1], count)]
    rails = [tube(ends + share * up, 0.022) for share in (0.5, 1)]
    return part("railing", YELLOW, join(posts + rails))


def stairs(width: float, height: float) -> list[Part]:
    """An open flight that goes down along +x from a landing whose edge is at x = 0."""
    steps, y = round(height / RISER), width / 2
    run, rise = (steps - 1) * TREAD, height / steps
    tread = box((0, TREAD), (-y, y), (-0.04, 0))
    treads = [tread.moved(k * TREAD, 0, height - (k + 1) * rise) for k in range(steps - 1)]
    plate = [(-0.015, -0.12), (0.015, -0.12), (0.015, 0.12), (-0.015, 0.12)]
    sides = [((0, m * y, height - 0.1), (run, m * y, 0.08)) for m in (-1, 1)]
    return [
        part("stairs", STEEL, join(treads)),
        part("stair strings", FRAME, join(beam(plate, *side) for side in sides)),
        *(railing(*side) for side in sides),
    ]


def truss(span: float, depth: float) -> list[Part]:
    """A Warren truss along +x, with its lower chord at z = 0."""
    chords = [i_beam((0, 0, z), (span, 0, z), 0.14, 0.14) for z in (0, depth)]
    knots = [(x, 0, depth * (k % 2)) for k, x in enumerate(np.linspace(0, span, 21))]
    web = [tube(knots[k : k + 2], 0.03) for k in range(len(knots) - 1)]
    return [part("roof truss", FRAME, join(chords + web))]


def pipe(corners: ArrayLike, radius: float, color: Color) -> list[Part]:
    """A pipe through right-angled corners, with round elbows and a flange every 3 m."""
    points = np.asarray(corners, dtype=float)
    spans = np.diff(points, axis=0)
    lengths = np.linalg.norm(spans, axis=1)
    directions = spans / lengths[:, None]
    angles = np.linspace(0, np.pi / 2, 5)[:, None]
    elbows = [
        corner + 2.5 * radius * ((np.sin(angles) - 1) * before + (1 - np.cos(angles)) * after)
        for corner, before, after in zip(points[1:], directions, directions[1:], strict=False)
    ]
    flanges = [
        tube([start + at * direction, start + (at + 0.06) * direction], 1.45 * radius, 12)
        for start, direction, length in zip(points, directions, lengths, strict=False)
        for at in np.arange(0.6, length - 0.5, 3.0)
    ]
    run = tube(np.vstack([points[0], *elbows, points[-1]]), radius, 12)
    return [part("pipe", color, join([run, *flanges]))]


def valve() -> list[Part]:
    """A handwheel on a stem along +x."""
    angles = np.linspace(0, 2 * np.pi, 17)
    rim = np.column_stack([np.full(17, 0.25), 0.14 * np.cos(angles), 0.14 * np.sin(angles)])
    spokes = [tube([rim[k], rim[k + 8]], 0.009, 6) for k in (2, 6)]
    stem = tube([(0, 0, 0), (0.26, 0, 0)], 0.025)
    return [part("valve", RED, join([tube(rim, 0.014, 6), stem, *spokes]))]


def ventilation_unit(duct_top: float) -> list[Part]:
    """A cabinet with two fans facing +x, and a ribbed duct that rises from it."""
    blade = box((-0.005, 0.005), (0.05, 0.36), (-0.07, 0.07)).turned(25, "y")
    fan = join(blade.turned(angle, "x") for angle in range(0, 360, 60)).moved(0.65)
    angles = np.linspace(0, 2 * np.pi, 21)
    circle = np.column_stack([np.zeros(21), np.cos(angles), np.sin(angles)])
    guard = join(tube(r * circle, 0.008, 4).moved(0.7) for r in (0.12, 0.22, 0.32, 0.42))
    opening = tube([(0.59, 0, 0), (0.61, 0, 0)], 0.42, 24)
    places = [(0, y, 1.15) for y in (-0.52, 0.52)]
    rib = tube([(0, 0, 0), (0, 0, 0.04)], 0.37, 20)
    duct = tube(
        [(0, 0, 1.9), (0, 0, duct_top - 0.4), (-0.4, 0, duct_top), (-0.9, 0, duct_top)], 0.35, 20
    )
    ribs = [rib.moved(z=z) for z in np.arange(2.1, duct_top - 0.6, 0.45)]
    louvres = [box((0.6, 0.63), (-0.95, 0.95), (z, z + 0.04)) for z in np.arange(0.2, 0.6, 0.08)]
    return [
        part("ventilation unit", ZINC, box((-0.6, 0.6), (-1.1, 1.1), (0, 1.9))),
        part("fan openings", (0.2, 0.22, 0.25), join(opening.moved(*at) for at in places)),
        part("fans", STEEL, join([*((fan + guard).moved(*at) for at in places), *louvres])),
        part("duct", ZINC, join([duct, *ribs])),
    ]
