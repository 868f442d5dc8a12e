"""A campus, for the day of Mukai, Honma and Kosugi: four buildings round a court with a fountain.

The lecture hall and the canteen have no roofs, so that those in them can be seen. The library and
the laboratory are solid, and are entered through the doors that are drawn on them.
"""

import numpy as np

from worlds.scenes import furniture, playground
from worlds.scenes.assembly import (
    BLACK,
    BLUE,
    GREEN,
    OAK,
    RED,
    STEEL,
    WALL,
    WHITE,
    assembled,
    floor,
    part,
    placed,
)
from worlds.shapes import box, join, lathe
from worlds.world import Color, Part, World

Span = tuple[float, float]

# All in metres.
LENGTH, WIDTH = 56.0, 36.0
GATE_Y = (15.0, 21.0)
HEDGE, HEDGE_HEIGHT = 0.5, 1.1
ROOM_HEIGHT = 2.4
PAVING = 0.004

BRICK: Color = (0.7, 0.42, 0.33)
STONE: Color = (0.84, 0.8, 0.72)
GLASS: Color = (0.5, 0.68, 0.8)
SEED = 7  # of the trees' crowns


def build() -> World:
    """The campus, with its south-west corner at the origin and its gate in the west."""
    return assembled(
        [
            floor(LENGTH, WIDTH, (0.55, 0.72, 0.4)),
            *_grounds(),
            *_hall(),
            *_canteen(),
            *placed(_block("library", 16, 8, 6, STONE), 34, 27, -90),
            *placed(_block("laboratory", 14, 7, 3, WHITE), 15, 8, 90),
        ]
    )


def _grounds() -> list[Part]:
    up, rng = (0, HEDGE_HEIGHT), np.random.default_rng(SEED)
    hedges = [
        box((0, LENGTH), (0, HEDGE), up),
        box((0, LENGTH), (WIDTH - HEDGE, WIDTH), up),
        box((LENGTH - HEDGE, LENGTH), (HEDGE, WIDTH - HEDGE), up),
        box((0, HEDGE), (HEDGE, GATE_Y[0]), up),
        box((0, HEDGE), (GATE_Y[1], WIDTH - HEDGE), up),
    ]
    paved = [((0, 6), GATE_Y), ((6, 42), (8, 25)), ((26, 42), (25, 27)), ((33, 42), (HEDGE, 8))]
    posts = [box((0, 0.7), (y - 0.35, y + 0.35), (0, 2.2)) for y in GATE_Y]
    parts = [
        part("hedge", GREEN, join(hedges)),
        part("paving", (0.8, 0.77, 0.7), join(box(x, y, (0, PAVING)) for x, y in paved)),
        part("gate posts", BRICK, join(posts)),
        part("fountain", STONE, lathe([(2.2, 0), (2.2, 0.6)], 24).moved(26, 17)),
        part("water", GLASS, lathe([(1.9, 0.6), (1.9, 0.62)], 24).moved(26, 17)),
        part("coffee machine", RED, box((27.4, 28.6), (7.2, 8), (0, 1.9))),
        part("bus shelter", BLUE, box((36, 40), (HEDGE, HEDGE + 0.1), (0, 2.3))),
        part("ashtray", STEEL, lathe([(0.15, 0), (0.15, 0.9)]).moved(48, 3)),
    ]
    for x, y, heading in ((22, 24.4, -90), (23.7, 24.4, -90), (31, 8.6, 90), (6.4, 11.5, 0)):
        parts += placed(playground.bench(), x, y, heading)
    for x, y in ((3, 4), (3, 11), (3, 25), (3, 32), (23, 29), (26, 3.5), (46, 31), (53, 5)):
        parts += placed(playground.tree(rng), x, y)
    return parts


def _hall() -> list[Part]:
    board = part("blackboard", BLACK, box((10, 16), (34.9, 35), (0.9, 2.1)))
    return [*placed(_room("hall", 10, 14, (-1, 1), BRICK), 13, 25, -90), board]


def _canteen() -> list[Part]:
    parts = placed(_room("canteen", 13, 14, (2, 4.5), WHITE), 42, 17, 180)
    parts.append(part("counter", OAK, box((49, 55), (22.4, 23.2), (0, 1))))
    for y in (17, 19.5, 22):
        parts += placed(furniture.table("table", 0.8, 1.6, 0.75), 42.6, y)
    return parts


def _room(name: str, depth: float, width: float, door: Span, color: Color) -> list[Part]:
    """Four walls behind x = 0, with a gap in the front one."""
    half, up = width / 2, (0, ROOM_HEIGHT)
    walls = [
        box((0, WALL), (-half - WALL, door[0]), up),
        box((0, WALL), (door[1], half + WALL), up),
        box((-depth - WALL, -depth), (-half - WALL, half + WALL), up),
        box((-depth, 0), (-half - WALL, -half), up),
        box((-depth, 0), (half, half + WALL), up),
    ]
    return [
        part(f"{name} walls", color, join(walls)),
        part(f"{name} boards", OAK, box((-depth, 0), (-half, half), (0, PAVING))),
    ]


def _block(name: str, width: float, depth: float, door: float, color: Color) -> list[Part]:
    """A building of two storeys behind x = 0, with glass doors in the middle of its front."""
    half = width / 2
    windows = [box((0, 0.03), (y - 0.6, y + 0.6), (3.4, 4.8)) for y in np.arange(1 - half, half, 2)]
    return [
        part(name, color, box((-depth, 0), (-half, half), (-0.05, 5.6))),
        part(f"{name} windows", GLASS, join(windows)),
        part(f"{name} doors", GLASS, box((0, 0.03), (-door / 2, door / 2), (0, 2.4))),
    ]
