"""A store with rows of goods across it. Each row has one gap, and more goods lie between the rows.

A lane through the gaps is kept clear, with room to turn on the spot wherever it bends.
"""

import itertools
import math
from functools import partial

from planners.bench.carrying.carriers import carry
from planners.bench.carrying.draws import Draws
from planners.bench.carrying.layouts import (
    STOREY,
    Block,
    Kind,
    Layout,
    Spot,
    counted,
    mm,
    shell,
    too_thick,
)

Disc = tuple[float, float, float]  # x, y and a radius

# The ranges of a thing's sides and of its height, in metres.
GOODS = {
    "crate": ((0.4, 0.9), (0.4, 1.1)),
    "stack": ((0.5, 1.0), (1.3, 2.0)),
    "column": ((0.15, 0.4), (STOREY, STOREY)),
}
RACK_DEPTH, RACK_LENGTH, RACK_HEIGHT = (0.3, 0.7), (0.5, 1.4), (1.9, 2.4)  # m
CHINK = (0.05, 0.3)  # m between the racks of a row: nobody passes there
LANE_STEP = 0.05  # m between the discs that cover the lane
SEALED_HALL = 5.0  # m on each side of the columns


def _store(nouns: tuple[str, ...], rows: int, density: float, draws: Draws, spare: float) -> Layout:
    """`density` is the number of things that are tried on each square metre."""
    held = carry(draws, *nouns)
    gap, turning = mm(min(held.breadth, held.length) + spare), mm(held.swing + spare / 2)
    bay, width = mm(4 * turning + draws.between(1.0, 1.6)), mm(2 * turning + draws.between(4, 6))
    edge, length, side = turning + 0.1, (rows + 1) * bay, draws.sign()
    blocks = shell((0, length), (0, width))
    bends = [(edge, draws.between(edge, width - edge))]
    for row in range(1, rows + 1):
        side, depth = -side, draws.between(*RACK_DEPTH)
        x, y = row * bay, mm(width / 2 + side * draws.between(0.5, width / 2 - edge))
        for begin, end in ((y - gap / 2, 0.0), (y + gap / 2, width)):
            blocks += _racks((x - depth / 2, x + depth / 2), begin, end, draws)
        bends += [(x - depth / 2 - edge, y), (x + depth / 2 + edge, y)]
    bends.append((length - edge, draws.between(edge, width - edge)))
    taken = _lane(bends, gap / 2, turning)
    goods = _scattered(length, width, int(density * length * width), taken, blocks, draws)
    start, goal = (Spot(*bends[end], 0.0, 15 * draws.whole(0, 23)) for end in (0, -1))
    about = f"a {held.load.noun} among {len(goods)} things, through "
    about += f"{counted(rows, 'gap')} of {gap:.2f} m"
    about += ", sideways" * (held.breadth > gap)
    return Layout((*blocks, *goods), start, goal, held, about)


def _racks(x: tuple[float, float], begin: float, end: float, draws: Draws) -> list[Block]:
    """From the edge of a gap to a wall."""
    racks, way, done, length = [], math.copysign(1, end - begin), 0.0, abs(end - begin)
    while done < length - CHINK[0]:
        far = min(done + draws.between(*RACK_LENGTH), length)
        low, high = sorted((begin + way * done, begin + way * far))
        racks.append(Block("rack", x, (low, high), (0.0, draws.between(*RACK_HEIGHT))))
        done = far + draws.between(*CHINK)
    return racks


def _lane(bends: list[tuple[float, float]], half: float, turning: float) -> list[Disc]:
    discs = [(x, y, turning) for x, y in bends]
    radius = math.sqrt(half * half + LANE_STEP * LANE_STEP / 4)
    for (x0, y0), (x1, y1) in itertools.pairwise(bends):
        count = int((abs(x1 - x0) + abs(y1 - y0)) / LANE_STEP) + 1
        shares = (n / count for n in range(count))
        discs += [(x0 + (x1 - x0) * t, y0 + (y1 - y0) * t, radius) for t in shares]
    return discs


def _scattered(
    length: float, width: float, tries: int, lane: list[Disc], built: list[Block], draws: Draws
) -> list[Block]:
    """Things at any angle, of which none is in the lane and none has its middle in another."""
    goods: list[Block] = []
    racks = [block for block in built if block.name == "rack"]
    for _ in range(tries):
        name = draws.one_of(list(GOODS))
        sides, heights = GOODS[name]
        a, b, height = draws.between(*sides) / 2, draws.between(*sides) / 2, draws.between(*heights)
        x, y = draws.between(a + b, length - a - b), draws.between(a + b, width - a - b)
        thing = Block(name, (x - a, x + a), (y - b, y + b), (0.0, height), draws.whole(0, 89))
        if not _meets(thing, [_core(block) for block in racks + goods]) and not _meets(thing, lane):
            goods.append(thing)
    return goods


def _core(block: Block) -> Disc:
    (x0, x1), (y0, y1) = block.x, block.y
    return (x0 + x1) / 2, (y0 + y1) / 2, max(x1 - x0, y1 - y0) / 2


def _meets(block: Block, discs: list[Disc]) -> bool:
    x, y, size = _core(block)
    a, b = block.x[1] - x, block.y[1] - y
    angle = math.radians(block.turned)
    cos, sin = round(math.cos(angle), 9), round(math.sin(angle), 9)
    for at_x, at_y, radius in discs:
        if abs(at_x - x) < radius + 2 * size:
            u = max(abs((at_x - x) * cos + (at_y - y) * sin) - a, 0.0)
            v = max(abs((at_y - y) * cos - (at_x - x) * sin) - b, 0.0)
            if u * u + v * v < radius * radius:
                return True
    return False


def _colonnade(columns: int, draws: Draws, spare: float) -> Layout:
    """Columns up to the ceiling, between which the person fits and the load does not."""
    held, y, blocks = carry(draws, "drum"), 0.0, []
    widest = mm(held.load.least + spare)
    for n in range(columns):
        y += widest - (n != columns // 2) * draws.between(0.0, 0.1)
        side = draws.between(0.2, 0.5)
        blocks.append(Block("column", (-side / 2, side / 2), (y, y + side), (0.0, STOREY)))
        y += side
    far, width = SEALED_HALL + 1.5, y + 0.3
    start, goal = (Spot(x, mm(width / 2), 0.0, 0) for x in (-SEALED_HALL, SEALED_HALL))
    clear = [(spot.x, spot.y, held.swing + 0.2) for spot in (start, goal)]
    clear = [(x + far, y, radius) for x, y, radius in clear] + _lane(
        [(0.0, start.y), (2 * far, start.y)], 0.7, 0.7
    )
    goods = [
        thing._replace(x=(thing.x[0] - far, thing.x[1] - far))
        for thing in _scattered(2 * far, width, 3 * columns, clear, [], draws)
    ]
    blocks += shell((-far, far), (0.0, width), STOREY) + goods
    return Layout(tuple(blocks), start, goal, held, too_thick(held, "a gap", widest))


KINDS: dict[str, tuple[Kind, ...]] = {
    "easy": (
        partial(_store, ("carton",), 1, 0.3),
        partial(_store, ("tray",), 1, 0.6),
        partial(_store, ("carton", "tray"), 2, 0.3),
        partial(_store, ("roll",), 1, 0.3),
    ),
    "medium": (
        partial(_store, ("carton", "tray"), 3, 1.5),
        partial(_store, ("drum",), 2, 1.0),
        partial(_store, ("panel",), 2, 1.0),
        partial(_store, ("roll",), 2, 1.0),
    ),
    "hard": (
        partial(_store, ("carton", "tray"), 6, 4.0),
        partial(_store, ("drum",), 4, 3.0),
        partial(_store, ("panel",), 3, 3.0),
        partial(_store, ("roll",), 3, 3.0),
    ),
    "impossible": (partial(_colonnade, 5), partial(_colonnade, 9)),
}
