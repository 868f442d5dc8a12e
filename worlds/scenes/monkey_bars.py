"""The monkey bars (figures 4 to 6): the head ducks under a horizontal ladder.

A fence divides the playground into a west and an east half. The only way through is the lane under
the ladder.
"""

import numpy as np

from worlds.scenes import playground
from worlds.scenes.assembly import RED, YELLOW, assembled, floor, part, placed
from worlds.scenes.playground import FENCE_THICKNESS, fence
from worlds.shapes import box, join, tube
from worlds.world import Part, World

# All in metres.
LENGTH, WIDTH = 16.0, 12.0
LANE_Y = 6.0
LANE_WIDTH = 1.2
LADDER_X = (6.75, 9.25)
RUNG_UNDERSIDE = 1.63
RUNG_RADIUS = 0.018
RUNG_PITCH = 0.28
POST_RADIUS = 0.04
FENCE_HEIGHT = 1.0
LANE_FENCE_HEIGHT = 0.7

SEED = 6  # of the trees' crowns


def build() -> World:
    """The playground, with its south-west corner at the origin."""
    path = box((1.5, LENGTH - 1.5), (LANE_Y - 0.8, LANE_Y + 0.8), (0, 0.004))
    return assembled(
        [
            floor(LENGTH, WIDTH, (0.55, 0.72, 0.4)),
            part("path", (0.85, 0.76, 0.6), path),
            *_ladder(),
            *_fences(),
            *_amusements(),
        ]
    )


def _ladder() -> list[Part]:
    (west, east), z = LADDER_X, RUNG_UNDERSIDE + RUNG_RADIUS
    south, north = (LANE_Y + m * (LANE_WIDTH / 2 + POST_RADIUS) for m in (-1, 1))
    hoop = tube([(west, 0, 0), (west, 0, z), (east, 0, z), (east, 0, 0)], POST_RADIUS, 16)
    rung = tube([(0, south, z), (0, north, z)], RUNG_RADIUS, 12)
    places = np.linspace(west, east, round((east - west) / RUNG_PITCH) + 1)
    return [
        part("monkey bars frame", RED, hoop.moved(y=south) + hoop.moved(y=north)),
        part("monkey bars rungs", YELLOW, join(rung.moved(x) for x in places)),
    ]


def _fences() -> list[Part]:
    (west, east), middle = LADDER_X, sum(LADDER_X) / 2
    south, north = LANE_Y - LANE_WIDTH / 2, LANE_Y + LANE_WIDTH / 2
    long, short = fence(LENGTH, FENCE_HEIGHT), fence(WIDTH, FENCE_HEIGHT)
    lane = fence(east - west, LANE_FENCE_HEIGHT)
    behind = north + FENCE_THICKNESS
    return [
        *placed(long, 0, 0),
        *placed(short, LENGTH, 0, 90),
        *placed(long, LENGTH, WIDTH, 180),
        *placed(short, 0, WIDTH, -90),
        *placed(lane, west, north),
        *placed(lane, east, south, 180),
        *placed(fence(south - FENCE_THICKNESS, FENCE_HEIGHT), middle, 0, 90),
        *placed(fence(WIDTH - behind, FENCE_HEIGHT), middle, behind, 90),
    ]


def _amusements() -> list[Part]:
    rng = np.random.default_rng(SEED)
    parts = [
        *placed(playground.slide(), 3.6, 9.4),
        *placed(playground.swings(), 12.0, 9.6, 90),
        *placed(playground.seesaw(), 11.6, 2.8, 15),
        *placed(playground.sandpit(), 5.2, 2.4),
        *placed(playground.bench(), 0.7, 3.8),
        *placed(playground.bench(), 15.3, 3.8, 180),
    ]
    for x, y in ((1.2, 1.2), (1.0, 10.9), (14.9, 1.2), (15.0, 10.9), (9.0, 11.1)):
        parts += placed(playground.tree(rng), x, y)
    return parts
