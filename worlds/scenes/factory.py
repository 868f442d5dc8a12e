"""The factory (section V-A): a worker ducks under a balcony, then turns a rail between drums.

The aisle runs along x. The balcony crosses it first; then comes a barrier of drums and racks with
one gap. Both can be passed at their south ends, which is a long way round.
"""

import itertools

import numpy as np

from worlds.scenes import equipment, steelwork
from worlds.scenes.assembly import (
    BLUE,
    GREEN,
    RED,
    STEEL,
    YELLOW,
    assembled,
    floor,
    part,
    placed,
    walls,
)
from worlds.scenes.equipment import DRUM_HEIGHT, DRUM_RADIUS, PALLET_HEIGHT
from worlds.scenes.furniture import window
from worlds.scenes.steelwork import FRAME, i_beam
from worlds.shapes import box, join
from worlds.world import Part, World

# All in metres.
LENGTH, WIDTH, HEIGHT = 30.0, 20.0, 5.5
AISLE_Y = 11.0

BALCONY_X = (11.0, 13.0)
BALCONY_SOUTH = 4.5  # it runs from here to the north wall
BEAM_UNDERSIDE = 1.64  # of the girder along the balcony's west edge
BEAM_WIDTH = 0.16
JOIST_UNDERSIDE = 1.96
DECK_HEIGHT = 2.1
BAY = 4.0  # between the balcony's posts; the aisle runs through the middle of one

DRUMS_X = 16.5  # the centre line of the barrier
DRUM_GAP = 1.0
DRUMS_IN_ROW = 3  # on each side of the gap, one deep and two high; pallets of drums follow

DRUM_COLORS = (BLUE, RED, BLUE, GREEN, YELLOW, BLUE, RED)
PAINT = 0.002  # the thickness of the lines on the floor


def build() -> World:
    """The hall, with its south-west corner at the origin."""
    return assembled([*_hall(), *_services(), *_balcony(), *_drums(), *_stores(), *_machines()])


def _hall() -> list[Part]:
    lines = [
        box((2, LENGTH - 2), (y - 0.05, y + 0.05), (0, PAINT))
        for y in (AISLE_Y - 1.7, AISLE_Y + 1.7)
    ]
    parts = [
        floor(LENGTH, WIDTH, (0.72, 0.72, 0.7)),
        *walls(LENGTH, WIDTH, HEIGHT, (0.87, 0.85, 0.79)),
        part("aisle lines", YELLOW, join(lines)),
    ]
    column, truss = i_beam((0, 0, 0), (0, 0, HEIGHT), 0.3, 0.3), steelwork.truss(WIDTH, 0.7)
    for x in (3, 9, 15, 21, 27):
        parts += [part("column", FRAME, column.moved(x, y)) for y in (0.15, WIDTH - 0.15)]
        parts += placed(truss, x, 0, 90, HEIGHT - 0.8)
    for x in (6, 12, 18, 24):
        parts += placed(window(3.6, (2.4, 4.2)), x, 0, 90)
    return parts


def _services() -> list[Part]:
    parts = []
    for k, color in enumerate((RED, BLUE, YELLOW, STEEL)):
        y, z, x = WIDTH - 0.5, 4.3 - 0.3 * k, 0.8 + 0.5 * k
        corners = [(x, y, 0), (x, y, z), (LENGTH - x, y, z), (LENGTH - x, y, 0)]
        parts += steelwork.pipe(corners, 0.09, color)
        for end in (x, LENGTH - x):
            parts += placed(steelwork.valve(), end, y, -90, 1.2)
    unit = steelwork.ventilation_unit(4.2)
    for y in (3.5, 7.0, 15.5):
        parts += placed(unit, 0.9, y) + placed(unit, LENGTH - 0.9, y, 180)
    for x in (21.5, 23.8, 26.1):
        parts += placed(equipment.tank(), x, 17.8)
        riser = [(x, 17.8, 3.3), (x, 17.8, 4.3), (x, WIDTH - 0.5, 4.3)]
        parts += steelwork.pipe(riser, 0.07, RED)
    return parts


def _balcony() -> list[Part]:
    (west, east), south = BALCONY_X, BALCONY_SOUTH
    middle, deck_bottom = (west + east) / 2, DECK_HEIGHT - 0.03
    parts = [
        part("balcony deck", STEEL, box(BALCONY_X, (south, WIDTH), (deck_bottom, DECK_HEIGHT)))
    ]
    edges = (
        ("balcony beam", west + BEAM_WIDTH / 2, BEAM_UNDERSIDE),
        ("balcony edge beam", east - BEAM_WIDTH / 2, JOIST_UNDERSIDE - 0.1),
    )
    posts = [south + 0.1, *(AISLE_Y + BAY * k for k in (-0.5, 0.5, 1.5)), WIDTH - 0.1]
    for name, x, underside in edges:
        z, depth = (underside + JOIST_UNDERSIDE) / 2, JOIST_UNDERSIDE - underside
        post = i_beam((x, 0, 0), (x, 0, underside), BEAM_WIDTH, BEAM_WIDTH)
        parts += [
            part(name, equipment.ORANGE, i_beam((x, south, z), (x, WIDTH, z), BEAM_WIDTH, depth)),
            *(part("balcony post", FRAME, post.moved(y=y)) for y in posts),
            steelwork.railing((x, south, DECK_HEIGHT), (x, WIDTH - 0.1, DECK_HEIGHT)),
        ]
    z = (JOIST_UNDERSIDE + deck_bottom) / 2
    joist = i_beam((west, 0, z), (east, 0, z), 0.07, deck_bottom - JOIST_UNDERSIDE)
    joists = join(joist.moved(y=y) for y in np.arange(south + 0.1, WIDTH, 0.7))
    parts.append(part("balcony joists", FRAME, joists))
    parts += placed(steelwork.stairs(east - west - BEAM_WIDTH, DECK_HEIGHT), middle, south, -90)
    for y in (5.4, 6.4, 15.5, 16.5):
        parts += placed(equipment.switchboard(), middle, y, 180)
    return parts


def _drums() -> list[Part]:
    row = DRUM_GAP / 2 + DRUM_RADIUS * (1 + 2 * np.arange(DRUMS_IN_ROW))
    places = [
        (DRUMS_X, AISLE_Y + side * y, z) for side in (-1, 1) for y in row for z in (0, DRUM_HEIGHT)
    ]
    # Each pallet is an x, a y and a number of tiers.
    pallets = [(DRUMS_X, AISLE_Y + side * (row[-1] + 1.0), 2) for side in (-1, 1)]
    pallets += [(x, 1.2, 2) for x in (19.5, 20.9, 22.3, 23.7, 25.1)]
    pallets += [(19.5, 2.6, 1), (20.9, 2.6, 2), (22.3, 2.6, 2), (23.7, 2.6, 1), (25.1, 2.6, 1)]
    pallets += [(19.3, 14.6, 1), (20.7, 14.6, 2), (8.6, 7.6, 1), (7.2, 7.6, 2), (14.5, 18.6, 2)]
    parts = []
    for x, y, tiers in pallets:
        for z in np.arange(tiers) * (PALLET_HEIGHT + DRUM_HEIGHT):
            parts += placed(equipment.pallet(), x, y, z=z)
            for dx, dy in itertools.product((-0.31, 0.31), repeat=2):
                places.append((x + dx, y + dy, z + PALLET_HEIGHT))
    drums = itertools.cycle([equipment.drum(color) for color in DRUM_COLORS])
    for k, (x, y, z) in enumerate(places):
        parts += placed(next(drums), x, y, 75 * k, z)
    return parts


def _stores() -> list[Part]:
    # Two racks carry the barrier on from the pallets: one to the north wall, one southwards.
    end = DRUM_GAP / 2 + 2 * DRUM_RADIUS * DRUMS_IN_ROW + 1.45
    north = WIDTH - 0.1 - (AISLE_Y + end)
    rails, tubes = equipment.rack(5.0, "rails"), equipment.rack(5.0, "tubes")
    parts = [
        *placed(equipment.rack(north, "tubes"), DRUMS_X, AISLE_Y + end + north / 2, 90),
        *placed(rails, DRUMS_X, AISLE_Y - end - 2.5, 90),
        *placed(rails, 6.2, 14.2),
        *placed(rails, 6.2, 17.2),
        *placed(tubes, 6.2, 1.4),
        *placed(rails, 6.2, 4.4),
    ]
    for x, y, z in (
        (26.5, 13.8, 0),
        (25.3, 13.8, 0),
        (25.9, 13.8, 1),
        (3.6, 7.8, 0),
        (12, 18.5, 0),
    ):
        parts += placed(equipment.crate(1.0), x, y, z=z)
    return parts


def _machines() -> list[Part]:
    return [
        *placed(equipment.turning_machine(), 20.6, 8.2, 180),
        *placed(equipment.turning_machine(), 24.6, 8.2, 180),
        *placed(equipment.press(), 19.8, 5.4),
        *placed(equipment.conveyor(5.0), 23.2, 5.4),
        *placed(equipment.press(), 26.6, 5.4),
        *placed(equipment.press(), 23.0, 14.4),
    ]
