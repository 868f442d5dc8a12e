"""The living room (section V-B): a tray rises over the piano, and an elbow passes the lamp.

From north to south, a row of paintings, the piano, a desk and bookcases divide the room. The only
ways between its west and east halves are the passages on either side of the piano.
"""

import numpy as np

from worlds.scenes import furniture
from worlds.scenes.assembly import assembled, floor, placed, walls
from worlds.scenes.piano import grand_piano, piano_stool
from worlds.world import Part, World

# All in metres.
LENGTH, WIDTH, HEIGHT = 8.0, 6.5, 2.5

PIANO_PASSAGE = 0.66  # between the piano's case and the paintings' frames
PAINTING_HEIGHTS = (1.0, 1.7)
PAINTING_DEPTH = 0.05
PIANO_X = 3.1  # the front of the case, behind the keys
PIANO_LENGTH, PIANO_WIDTH, PIANO_HEIGHT = 1.9, 1.5, 1.08
PIANO_SHOULDER = 0.65  # the straight stretch by the keyboard, where the piano is widest

LAMP_PASSAGE = 0.62  # between the piano and the desk
DESK_DEPTH, DESK_WIDTH, DESK_HEIGHT = 0.75, 1.4, 0.75
SHADE_HEIGHTS = (1.08, 1.24)
SHADE_RADIUS = 0.17
SHADE_OVERHANG = 0.0  # past the desk's edge, into the passage

PIANO_NORTH = WIDTH - PAINTING_DEPTH - PIANO_PASSAGE
DESK_NORTH = PIANO_NORTH - PIANO_WIDTH - LAMP_PASSAGE
DESK_X = PIANO_X + PIANO_SHOULDER / 2

SEED = 11  # of the books and the leaves


def build() -> World:
    """The room, with its south-west corner at the origin."""
    rng = np.random.default_rng(SEED)
    return assembled(
        [
            floor(LENGTH, WIDTH, (0.8, 0.66, 0.48)),
            *walls(LENGTH, WIDTH, HEIGHT, (0.93, 0.9, 0.83)),
            *_piano_and_paintings(),
            *_study(rng),
            *_lounge(rng),
        ]
    )


def _piano_and_paintings() -> list[Part]:
    piano = grand_piano(PIANO_LENGTH, PIANO_WIDTH, PIANO_HEIGHT, PIANO_SHOULDER)
    parts = [
        *placed(piano, PIANO_X, PIANO_NORTH),
        *placed(piano_stool(), PIANO_X - 0.55, PIANO_NORTH - PIANO_WIDTH / 2),
    ]
    for k, sky in enumerate([(0.5, 0.72, 0.9), (0.95, 0.6, 0.38), (0.36, 0.38, 0.65)]):
        painting = furniture.painting(0.72, PAINTING_HEIGHTS, PAINTING_DEPTH, sky)
        parts += placed(painting, PIANO_X + 0.1 + 0.82 * k, WIDTH, -90)
    return parts


def _study(rng: np.random.Generator) -> list[Part]:
    desk_y, desk_south = DESK_NORTH - DESK_WIDTH / 2, DESK_NORTH - DESK_WIDTH
    bottom, top = (z - DESK_HEIGHT for z in SHADE_HEIGHTS)
    lamp = furniture.reading_lamp(SHADE_RADIUS, bottom, top)
    parts = [
        *placed(furniture.desk(DESK_DEPTH, DESK_WIDTH, DESK_HEIGHT), DESK_X, desk_y, 180),
        *placed(lamp, DESK_X, DESK_NORTH + SHADE_OVERHANG - SHADE_RADIUS, z=DESK_HEIGHT),
        *placed(furniture.chair(), DESK_X - 0.6, desk_y),
        *placed(furniture.table("side table", 0.45, 1.1, 0.7), 1.5, 0.28, 90),
        *placed(furniture.vase(), 1.5, 0.28, z=0.7),
        *placed(furniture.sofa("armchair", 1, (0.72, 0.36, 0.24)), 0.75, 1.5, 15),
        *placed(furniture.plant(1.3, rng), 0.4, 0.42),
        *placed(furniture.door(), 0, 4.9),
        *placed(furniture.window(1.5, (0.95, 2.1)), 1.5, 0, 90),
    ]
    for y in (0.25 * desk_south, 0.75 * desk_south):
        for x, heading in ((DESK_X - 0.16, 180), (DESK_X + 0.16, 0)):
            parts += placed(furniture.bookcase(desk_south / 2, 1.5, rng), x, y, heading)
    return parts


def _lounge(rng: np.random.Generator) -> list[Part]:
    mustard = (0.8, 0.6, 0.22)
    return [
        *placed(furniture.rug(2.6, 2.0), 6.0, 1.9),
        *placed(furniture.sofa("sofa", 3, (0.24, 0.42, 0.52)), 6.0, 0.52, 90),
        *placed(furniture.sofa("armchair", 1, mustard), 7.35, 2.1, 180),
        *placed(furniture.sofa("armchair", 1, mustard), 4.65, 2.1),
        *placed(furniture.table("coffee table", 0.6, 1.1, 0.42), 6.0, 1.8, 90),
        *placed(furniture.vase(), 6.2, 1.8, z=0.42),
        *placed(furniture.standing_lamp(), 7.55, 0.45),
        *placed(furniture.plant(1.1, rng), 4.4, 0.42),
        *placed(furniture.plant(1.45, rng), 7.62, 3.05),
        *placed(furniture.window(1.8, (0.95, 2.1)), LENGTH, 4.9, 180),
        *placed(furniture.window(1.8, (0.95, 2.1)), 6.0, 0, 90),
    ]
