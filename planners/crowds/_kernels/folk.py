"""The state of a crowd, and the grid in which people find their neighbours.

In a step everyone reads the same `Scene`, made before it, and writes only their own rows. So the
order in which they are moved, and the number of threads, change nothing.
"""

import math
from typing import NamedTuple

import numpy as np

from planners.crowds._kernels.floors import Floor, centre_of
from planners.routes._kernels.field import Tariff
from worlds._kernels.compile import inline, leaf
from worlds.arrays import Bools, Floats, Ints

# A row of `state`. E is the direction of walking, G that of the goal, and WANT that in which one
# presses, with the precedence FORCE. The columns up to SEEN are what others see.
X, Y, Z, RADIUS, VX, VY, EX, EY, GX, GY, WANT_X, WANT_Y, FORCE, SEEN = range(14)
# HEADING is the body's, and FACE the one to take at rest, or NaN. TOP is the speed on the level,
# DENSITY that of the people ahead, and HEADWAY the speed toward the goal, both smoothed. CLAIM is
# someone's own precedence, STALLED the seconds without headway, and LAG those lost on the way.
# RUN and RISE are the metres since the beat began. KEEPING is the share of the speed that the
# ground allows which is made good, over some seconds.
HEADING, FACE, OFFSET, TOP, SIDE, DENSITY, HEADWAY, CLAIM, STALLED, LAG, RUN, RISE = range(13, 25)
# The velocity that was last chosen is the wanted one times CHOICE, with or without a MEETING.
KEEPING, CHOICE_X, CHOICE_Y, MEETING, STATE = range(25, 30)
# A row of the scene adds the way to the nearest wall, the person, their node, and their flow or -1.
WALL_X, WALL_Y, WHO, AT, TOWARD, SHOWN = range(SEEN, SEEN + 6)

# A row of `orders`. LEG is the next of a walk's LEGS; SHUNNED and DOORS begin lists that end at -1.
NODE, BUILD, MODE, FLOW, THEN, LEADER, LEG, LEGS, LOST, SHUNNED = range(10)
LISTED = 4
DOORS, ORDERS = SHUNNED + LISTED, SHUNNED + 2 * LISTED
STANDING, FLOWING, WALKING = range(3)  # the modes; a walk is to a spot
STOP, VANISH, GO_ON = range(3)  # what is THEN done at the end of a flow
MAX_LEGS = 8

NOTICE = 2.6  # m between two bodies, within which one heeds the other ahead
LEVELS = 1.7  # m of height, likewise


class Folk(NamedTuple):
    state: Floats  # N×STATE
    orders: Ints  # N×ORDERS
    legs: Floats  # N×MAX_LEGS×2: the corners of a walk, and its spot
    present: Bools
    arrived: Bools


class Scene(NamedTuple):
    """Everyone as others see them, sorted by the squares of a grid that wraps round."""

    rows: Floats  # M×SHOWN
    row_of: Ints  # N: -1 for those off the floor
    starts: Ints  # side² + 2: the first row of each square
    side: int  # a power of 2, at least 8
    per_metre: float  # squares
    widest: float  # m, of all the radii


class Rules(NamedTuple):
    """What is the same for everyone. The numbers from `time_gap` on are a `Walking`'s."""

    flows: np.ndarray  # uint8, flows×nodes
    slowness: Tariff  # the time of a metre, as a multiple of that on level road
    doors: Floats  # D×5: the ends of each leaf that is due to be shut, and its z, or NaN for any
    leaf: float  # half its thickness
    seed: int
    step: float  # s
    time_gap: float
    horizon: float
    reaction: float
    trust: float
    jam: float
    caution: float
    wariness: float
    squeeze: float


@inline
def square_of(scene: Scene, x: float, y: float) -> tuple[int, int]:
    return math.floor(x * scene.per_metre), math.floor(y * scene.per_metre)


@inline
def bucket_of(scene: Scene, i: int, j: int) -> int:
    return (j & (scene.side - 1)) * scene.side + (i & (scene.side - 1))


@leaf
def show(floor: Floor, folk: Folk, people: Ints, scene: Scene) -> int:
    """Make the scene of those of `people` who are present. Gives their number."""
    starts = scene.starts
    for k in range(len(starts)):
        starts[k] = 0
    for n in people:
        scene.row_of[n] = -1
        if folk.present[n]:
            i, j = square_of(scene, folk.state[n, X], folk.state[n, Y])
            scene.row_of[n] = bucket_of(scene, i, j)
            starts[scene.row_of[n] + 2] += 1
    for k in range(2, len(starts)):
        starts[k] += starts[k - 1]
    for n in people:
        if folk.present[n]:
            bucket = scene.row_of[n] + 1
            scene.row_of[n], row = starts[bucket], scene.rows[starts[bucket]]
            starts[bucket] += 1
            for k in range(SEEN):
                row[k] = folk.state[n, k]
            node, build = folk.orders[n, NODE], folk.orders[n, BUILD]
            row[WALL_X], row[WALL_Y], row[WHO] = floor.walls[build, node, 0], np.nan, n
            row[AT] = node
            row[TOWARD] = folk.orders[n, FLOW] if folk.orders[n, MODE] == FLOWING else -1
            if not math.isnan(row[WALL_X]):
                cx, cy = centre_of(floor, node)
                row[WALL_X] += cx - row[X]
                row[WALL_Y] = floor.walls[build, node, 1] + cy - row[Y]
    return starts[-1]


@inline
def way_to_leaf(door: Floats, x: float, y: float) -> tuple[float, float]:
    """From a point to the nearest of a door's."""
    dx, dy = door[2] - door[0], door[3] - door[1]
    share = min(max(((x - door[0]) * dx + (y - door[1]) * dy) / (dx * dx + dy * dy), 0.0), 1.0)
    return door[0] + share * dx - x, door[1] + share * dy - y


@leaf
def leaf_gaps(door: Floats, points: Floats, gaps: Floats) -> None:
    """The distance of each of K×3 points from a door; infinite on another storey."""
    for k in range(len(points)):
        dx, dy = way_to_leaf(door, points[k, 0], points[k, 1])
        gaps[k] = math.hypot(dx, dy) if not abs(points[k, 2] - door[4]) > LEVELS else np.inf


@leaf
def note_doors(folk: Folk, people: Ints, doors: Floats, reach: float) -> None:
    """List for each of `people` the nearest doors within `reach` of their body."""
    for n in people:
        row, last = folk.state[n], -1.0
        for place in range(DOORS, DOORS + LISTED):
            folk.orders[n, place], least = -1, reach + row[RADIUS]
            for d in range(len(doors)):
                dx, dy = way_to_leaf(doors[d], row[X], row[Y])
                gap = math.sqrt(dx * dx + dy * dy) + 1e-9 * d
                if last < gap < least and not abs(row[Z] - doors[d, 4]) > LEVELS:
                    folk.orders[n, place], least = d, gap
            if folk.orders[n, place] < 0:
                break
            last = least
