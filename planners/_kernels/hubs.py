"""A coarser graph over the lattice, worked out as far as searches have needed it, and A* on that.

Each tile of 4 × 4 blocks has a hub for each of its parts that hangs together, so the hubs are
joined wherever the lattice is (after Botea, Müller and Schaeffer 2004). Slopes and steps are priced
as level ground, so one graph serves every cost. A way is priced through its hubs, so of two ways
round an obstacle that cost about the same it may take the dearer.
"""

from typing import NamedTuple

import numpy as np

from planners._kernels.heap import pop, push
from planners._kernels.lattice import COLUMN, LINKED, ROW, SPAN, Lattice, link, node_at, tightness
from planners._kernels.survey import Ground
from worlds._kernels.compile import inline, inner, kernel
from worlds._kernels.ground import CELL
from worlds.arrays import Floats, Ints

TILE = 8  # cells
MEMBERS, SPOKES = 64, 12  # the most nodes of a hub, and links that leave it
CENTRAL = 0.004  # the discomfort that a node is spared for being a cell nearer the tile's middle
GREED = 1.05  # on the heuristic, to break the grid's ties
SLICE = 200  # hubs that are linked between two looks at the clock
FOUND, SEARCHING, NO_WAY = range(3)

HUB, INWARD = range(2)  # a node's row in `members`: its hub, and the next node toward that
# A hub's row, after its node and its cell: its links plus one, or 0 until they are known. Then the
# search that saw it last, negated if that closed it, and the hub and the link that it came by.
DEGREE, SEEN, BEFORE, BY = range(3, 7)
NEAR, EXIT, ENTRY = range(3)  # a link's row: the other hub, and the nodes each side of the border
HUBS, SEARCHES = range(2)


class Hubs(NamedTuple):
    """All zeros at first. Hub numbers start at 1, so that 0 can mean none."""

    members: np.ndarray  # int32, N×2
    depths: np.ndarray  # float32, N: the price between a node and its hub
    rows: np.ndarray  # int32, H×8
    links: np.ndarray  # int32, H×SPOKES×3
    prices: np.ndarray  # float32, H×SPOKES
    costs: np.ndarray  # float32, H: from the start, in the search that saw it last
    heap: Floats
    counts: Ints  # 2


@inline
def _price(lattice: Lattice, node: int, k: int) -> float:
    return lattice.lengths[node, k, 0] + lattice.lengths[node, k, 1]


@inline
def _among(nodes: np.ndarray, count: int, node: int) -> int:
    for n in range(count):
        if nodes[n] == node:
            return n
    return -1


@inner
def _part(ground: Ground, lattice: Lattice, node: int, part: np.ndarray) -> int:
    """List the nodes of a tile that links both ways join to one; gives their number."""
    nodes, count, done = lattice.nodes, 1, 0
    tile, part[0] = (nodes[node, COLUMN] // TILE, nodes[node, ROW] // TILE), node
    while done < count:
        here, done = part[done], done + 1
        for k in range(-1, 8):
            near = here if k < 0 else lattice.links[here, k]
            if near == 0 or (nodes[near, COLUMN] // TILE, nodes[near, ROW] // TILE) != tile:
                continue
            if not nodes[near, LINKED]:
                link(ground, lattice, near)
            new = count < MEMBERS and _among(part, count, near) < 0
            if new and _among(lattice.links[near], 8, here) >= 0:
                part[count], count = near, count + 1
    # In the order of their spans, which earlier searches have no part in.
    for n in range(1, count):
        while n > 0 and nodes[part[n - 1], SPAN] > nodes[part[n], SPAN]:
            part[n - 1], part[n], n = part[n], part[n - 1], n - 1
    return count


@inner
def hub_of(ground: Ground, lattice: Lattice, hubs: Hubs, node: int, part: np.ndarray) -> int:
    """The hub of a node, or 0 if there is no room for another."""
    if hubs.members[node, HUB] or hubs.counts[HUBS] + 1 == len(hubs.rows):
        return int(hubs.members[node, HUB])
    count, least = _part(ground, lattice, node, part), np.inf
    hubs.counts[HUBS] += 1
    hub = hubs.counts[HUBS]
    for member in part[:count]:
        row = lattice.nodes[member]
        off = abs(row[COLUMN] % TILE - TILE // 2) + abs(row[ROW] % TILE - TILE // 2)
        hubs.members[member, HUB], hubs.depths[member] = hub, np.inf
        price = tightness(ground, row[SPAN]) + CENTRAL * off
        if price < least:
            least, node = price, member
    hubs.rows[hub, 0], hubs.depths[node], changed = node, 0.0, True
    hubs.rows[hub, COLUMN], hubs.rows[hub, ROW] = lattice.nodes[node, 1], lattice.nodes[node, 2]
    while changed:
        changed = False
        for member in part[:count]:
            for k in range(8):
                near = lattice.links[member, k]
                depth = hubs.depths[near] + _price(lattice, member, k)
                if hubs.members[near, HUB] == hub and depth < hubs.depths[member] - 1e-4:
                    hubs.depths[member], hubs.members[member, INWARD], changed = depth, near, True
    return int(hub)


@inner
def link_hub(ground: Ground, lattice: Lattice, hubs: Hubs, hub: int, parts: np.ndarray) -> None:
    """Find the cheapest crossing from a hub to each of its neighbours."""
    links, prices, degree = hubs.links[hub], hubs.prices[hub], 0
    for node in parts[0, : _part(ground, lattice, hubs.rows[hub, 0], parts[0])]:
        for k in range(8):
            near = lattice.links[node, k]
            other = hub_of(ground, lattice, hubs, near, parts[1]) if near else 0
            if other == 0 or other == hub:
                continue
            price, at = hubs.depths[node] + _price(lattice, node, k) + hubs.depths[near], 0
            while at < degree and links[at, NEAR] != other:
                at += 1
            if at < SPOKES and (at == degree or price < prices[at]):
                links[at, NEAR], links[at, EXIT], links[at, ENTRY] = other, node, near
                prices[at], degree = price, max(degree, at + 1)
    hubs.rows[hub, DEGREE] = degree + 1


@inner
def _search(
    ground: Ground, lattice: Lattice, hubs: Hubs, source: int, target: int, parts: np.ndarray
) -> int:
    rows, costs, heap, linked = hubs.rows, hubs.costs, hubs.heap, 0
    hubs.counts[SEARCHES] = mark = hubs.counts[SEARCHES] % 2**30 + 1
    rows[source, SEEN], rows[source, BEFORE], costs[source] = mark, 0, 0.0
    size = push(heap, 0, 0.0, source)
    while 0 < size < len(heap) - SPOKES:
        hub = int(heap[0, 1])
        size = pop(heap, size)
        if hub == target:
            return FOUND
        if rows[hub, SEEN] == -mark:
            continue
        if rows[hub, DEGREE] == 0:
            if linked == SLICE:
                return SEARCHING
            link_hub(ground, lattice, hubs, hub, parts)
            linked += 1
        rows[hub, SEEN] = -mark
        for k in range(rows[hub, DEGREE] - 1):
            near, cost = hubs.links[hub, k, NEAR], costs[hub] + hubs.prices[hub, k]
            seen = rows[near, SEEN]
            if seen != -mark and (seen != mark or cost < costs[near] - 1e-4):
                costs[near] = cost
                rows[near, SEEN], rows[near, BEFORE], rows[near, BY] = mark, hub, k
                a = abs(rows[near, COLUMN] - rows[target, COLUMN])
                b = abs(rows[near, ROW] - rows[target, ROW])
                size = push(heap, size, cost + GREED * CELL * (max(a, b) + 0.414 * min(a, b)), near)
    return NO_WAY


@inner
def _retrace(hubs: Hubs, first: int, last: int, way: np.ndarray) -> int:
    """List the nodes from the `last` back to the `first`, as far as `way` has room; gives their
    number."""
    hub, entry, count, turn = hubs.members[last, HUB], last, 0, 0
    while hub:
        before = hubs.rows[hub, BEFORE]
        crossing = hubs.links[before, hubs.rows[hub, BY]]
        for node in (entry, int(crossing[ENTRY]) if before else first):
            turn = count
            while node:
                if count < len(way):
                    way[count] = node
                node, count = hubs.members[node, INWARD], count + 1
        for n in range((count - turn) // 2 if count <= len(way) else 0):
            way[turn + n], way[count - 1 - n] = way[count - 1 - n], way[turn + n]
        hub, entry = before, int(crossing[EXIT])
    return count


@kernel
def way_by_hubs(
    ground: Ground, lattice: Lattice, hubs: Hubs, start: Floats, goal: Floats
) -> tuple[int, Floats]:
    """The outcome, and if it is FOUND the points (N×2) of a way, about two cells apart. After
    SEARCHING, call it again: what it has learned is kept."""
    parts, outcome = np.empty((2, MEMBERS), np.int64), NO_WAY
    first, last = node_at(ground, lattice, start), node_at(ground, lattice, goal)
    if first and last:
        source = hub_of(ground, lattice, hubs, first, parts[0])
        target = hub_of(ground, lattice, hubs, last, parts[0])
        if source and target:
            outcome = _search(ground, lattice, hubs, source, target, parts)
    count = _retrace(hubs, first, last, parts[0, :0]) if outcome == FOUND else 0
    way, points = np.empty(count, np.int64), np.empty((count + 2, 2))
    if count:
        _retrace(hubs, first, last, way)
    for n in range(count):
        points[count - n, 0] = ground.surface.x0 + CELL * (lattice.nodes[way[n], COLUMN] + 0.5)
        points[count - n, 1] = ground.surface.y0 + CELL * (lattice.nodes[way[n], ROW] + 0.5)
    for k in range(2):
        points[0, k], points[count + 1, k] = start[k], goal[k]
    return outcome, points
