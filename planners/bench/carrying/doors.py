"""Rooms on a grid, joined by doors. Decoy doors are narrower than the load is thick."""

from functools import partial

from planners.bench.carrying.carriers import Carry, carry
from planners.bench.carrying.draws import Draws
from planners.bench.carrying.layouts import (
    DOOR_HEIGHT,
    STOREY,
    WALL,
    Block,
    Kind,
    Layout,
    Span,
    Spot,
    counted,
    mm,
    shell,
    too_thick,
)

Room = tuple[int, int]

DECOY_LACK = (0.03, 0.06)  # m by which a decoy is too narrow
LEAST_DECOY = 0.2  # m
SEALED_ROOM = 7.0  # m: nobody in its middle can hold the load beyond a door


def _rooms(
    nouns: tuple[str, ...], columns: int, rows: int, decoys: float, draws: Draws, spare: float
) -> Layout:
    """One way leads through a maze of rooms, and a share `decoys` of the walls have a decoy."""
    held = carry(draws, *nouns)
    door, sideways = mm(min(held.breadth, held.length) + spare), held.length < held.breadth - 0.2
    edge = mm(held.swing + 0.2)  # from a door's middle to the next wall, so one can turn before it
    side = mm(2 * edge + door + draws.between(0.6, 1.2))
    tree = _maze(columns, rows, draws)
    blocks = shell((0, columns * side), (0, rows * side))
    for a, b in _neighbours(columns, rows):
        lack, places = draws.between(*DECOY_LACK), (edge, side - edge)[:: draws.sign()]
        widths = [door * (a in tree[b][-2:] or b in tree[a][-2:]), 0.0]
        if draws.chance(decoys) and held.load.least - lack >= LEAST_DECOY:
            widths[1] = mm(held.load.least - lack)
        blocks += _partition(a, b, side, list(zip(places, widths, strict=True)))
    last = max(tree, key=lambda room: len(tree[room]))
    doors = counted(len(tree[last]) - 1, "door")
    about = f"a {held.load.noun} through {doors} of {door:.2f} m"
    about += ", sideways" * sideways + ", past decoys" * (decoys > 0)
    return _layout(blocks, last, side, held, about, draws)


def _sealed(columns: int, rows: int, draws: Draws, spare: float) -> Layout:
    """Every wall has two doors, which let the person through and not the load."""
    held, side = carry(draws, "drum"), SEALED_ROOM
    widest = mm(held.load.least + spare)
    blocks = shell((0, columns * side), (0, rows * side), STOREY)
    for a, b in _neighbours(columns, rows):
        widths = (widest, mm(widest - draws.between(*DECOY_LACK)))[:: draws.sign()]
        places = draws.between(1.0, 3.0), draws.between(4.0, 6.0)
        blocks += _partition(a, b, side, list(zip(places, widths, strict=True)))
    about = too_thick(held, "a door", widest)
    return _layout(blocks, (columns - 1, rows - 1), side, held, about, draws)


def _layout(
    blocks: list[Block], last: Room, side: float, held: Carry, about: str, draws: Draws
) -> Layout:
    start, goal = (
        Spot((column + 0.5) * side, (row + 0.5) * side, 0.0, 15 * draws.whole(0, 23))
        for column, row in ((0, 0), last)
    )
    return Layout(tuple(blocks), start, goal, held, about)


def _neighbours(columns: int, rows: int) -> list[tuple[Room, Room]]:
    rooms = [(column, row) for column in range(columns) for row in range(rows)]
    return [(a, b) for a in rooms for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in rooms]


def _maze(columns: int, rows: int, draws: Draws) -> dict[Room, tuple[Room, ...]]:
    """The one way to each room from the first, by a random depth-first walk."""
    pairs = _neighbours(columns, rows)
    pairs += [(b, a) for a, b in pairs]
    way: tuple[Room, ...] = ((0, 0),)
    tree = {way[0]: way}
    while way:
        if onward := [b for a, b in pairs if a == way[-1] and b not in tree]:
            way = (*way, draws.one_of(onward))
            tree[way[-1]] = way
        else:
            way = way[:-1]
    return tree


def _partition(a: Room, b: Room, side: float, doors: list[tuple[float, float]]) -> list[Block]:
    """The wall between two rooms. A door is its middle, along the wall, and its width or 0."""
    axis = int(a[0] == b[0])
    line, begin = b[axis] * side, a[1 - axis] * side

    def block(name: str, along: Span, up: Span) -> Block:
        spans = (line - WALL / 2, line + WALL / 2), (begin + along[0], begin + along[1])
        return Block(name, spans[axis], spans[1 - axis], up)

    gaps = sorted((at - width / 2, at + width / 2) for at, width in doors if width)
    edges = [-WALL / 2, *(edge for gap in gaps for edge in gap), side + WALL / 2]
    name = "door wall" if gaps else "wall"
    piers = [block(name, span, (0.0, STOREY)) for span in zip(edges[::2], edges[1::2], strict=True)]
    return piers + [block("door lintel", gap, (DOOR_HEIGHT, STOREY)) for gap in gaps]


KINDS: dict[str, tuple[Kind, ...]] = {
    "easy": (
        partial(_rooms, ("carton",), 2, 1, 0.0),
        partial(_rooms, ("tray",), 3, 1, 0.0),
        partial(_rooms, ("roll",), 2, 1, 0.0),
        partial(_rooms, ("carton", "tray"), 2, 2, 0.0),
    ),
    "medium": (
        partial(_rooms, ("carton", "tray"), 3, 3, 0.0),
        partial(_rooms, ("panel",), 3, 1, 0.0),
        partial(_rooms, ("drum",), 3, 1, 1.0),
        partial(_rooms, ("roll",), 3, 2, 0.0),
    ),
    "hard": (
        partial(_rooms, ("carton",), 6, 6, 0.5),
        partial(_rooms, ("panel",), 3, 2, 0.0),
        partial(_rooms, ("drum",), 4, 4, 0.7),
        partial(_rooms, ("plank",), 2, 2, 0.0),
    ),
    "impossible": (partial(_sealed, 2, 1), partial(_sealed, 2, 2)),
}
