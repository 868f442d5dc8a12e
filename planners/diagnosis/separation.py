"""Whether a sphere can get from one zone to another, by refining only the cubes in doubt.

Sure links join the cubes into cores, and every other cube goes with its nearest core. The cubes
are split where the ground of one end's core meets another's, until the ends are parted or joined.
Only the parting is a claim, and it rests on `cells` alone: the choice of what to split cannot
make it wrong.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from planners.diagnosis.cells import Cells, Passage, first_cells, split
from worlds.arrays import Bools, Floats, Ints
from worlds.graphs import components, way_back

MAX_ROUNDS = 80
PATIENCE = 4  # rounds, after which each splits a wider patch than the last
MAX_CELLS = 500_000  # at one time
SMALLEST = 0.004  # m: a cube under this is not split


@dataclass(frozen=True, eq=False)
class Outcome:
    """Either the ends are `parted`, or there is a `way` (N×3) between them, or the work ran out.
    `work` is the sum over all rounds of the number of cubes. Parted ends have `extents` (2×2×2):
    the corners, in plan, of all that each is joined to."""

    work: int
    parted: bool = False
    way: Floats | None = None
    extents: Floats | None = None


def separate(passage: Passage, most_work: int) -> Outcome:
    cells, work = first_cells(passage), 0
    if not cells.may.any(axis=0).all():
        return Outcome(work)
    for rounds in range(MAX_ROUNDS):
        count = len(cells.sizes)
        work += count
        # A zone with no room for the sphere is a blocked end, and not a matter of passing.
        if work > most_work or not cells.may.any(axis=0).all():
            break
        links, sure = _with_ends(cells)
        whole = components(count + 2, links)
        if whole[-2] != whole[-1]:
            extents = [_extent(cells.only(whole[:-2] == end)) for end in whole[-2:]]
            return Outcome(work, parted=True, extents=np.array(extents))
        cores = components(count + 2, links[sure])
        if cores[-2] == cores[-1]:
            return Outcome(work, way=_way(cells, links[sure]))
        chosen = _in_doubt(cells, links[~sure], cores)
        chosen = _widened(cells, chosen, passage.radius, rounds - PATIENCE)
        if not chosen.any() or count + 7 * chosen.sum() > MAX_CELLS:
            break
        cells = split(passage, cells, chosen)
    return Outcome(work)


def _extent(cells: Cells) -> Floats:
    plan, half = cells.centres[:, :2], cells.sizes[:, None] / 2
    return np.array([(plan - half).min(axis=0), (plan + half).max(axis=0)])


def _with_ends(cells: Cells) -> tuple[Ints, Bools]:
    """The links (L×2) and which are sure, with the two zones as two more nodes."""
    cubes, zones = np.nonzero(cells.may)
    links = np.concatenate([cells.links[:, :2], np.column_stack([cubes, zones + len(cells.may)])])
    return links, np.concatenate([cells.sure, cells.within[cubes, zones]])


def _in_doubt(cells: Cells, unsure: Ints, cores: Ints) -> Bools:
    """The cubes on the way from the core of one end, whichever has fewer, to any other core."""
    sizes, free = np.append(cells.sizes, [0.0, 0.0]), np.append(cells.free, [True, True])
    graph = csr_array((sizes[unsure].sum(axis=1), unsure.T), shape=(len(sizes),) * 2)
    _, before, sources = dijkstra(
        graph, False, np.flatnonzero(free), return_predecessors=True, min_only=True
    )
    owners = np.where(sources >= 0, cores[sources.clip(min=0)], -1)[unsure]
    seams = min(
        (unsure[(owners[:, 0] == end) != (owners[:, 1] == end)] for end in cores[-2:]), key=len
    )
    chosen = np.zeros(len(sizes), bool)
    pairs = seams[free[seams].all(axis=1)]
    chosen[pairs[sizes[pairs] >= sizes[pairs[:, ::-1]]]] = True
    front = seams.ravel()
    while len(front := np.unique(front[~free[front] & ~chosen[front]])):
        chosen[front] = True
        front = before[front]
    return np.asarray(chosen[:-2] & (cells.sizes > SMALLEST))


def _widened(cells: Cells, chosen: Bools, radius: float, steps: int) -> Bools:
    """With the cubes some steps away that are too large to close a thin wall. A leak through such
    cubes otherwise moves along by one in each round."""
    coarse = ~cells.free & (cells.sizes > radius / 2)
    a, b = cells.links[coarse[cells.links[:, 0]] & coarse[cells.links[:, 1]], :2].T
    for _ in range(steps):
        met = chosen[a] | chosen[b]
        chosen[a[met]] = chosen[b[met]] = True
    return chosen


def _way(cells: Cells, links: Ints) -> Floats:
    count = len(cells.sizes)
    a, b = cells.centres[links[:, 0]], cells.centres[links[:, 1].clip(max=count - 1)]
    lengths = np.where(links[:, 1] < count, np.linalg.norm(a - b, axis=1), 1.0)
    graph = csr_array((lengths, links.T), shape=(count + 2,) * 2)
    before = dijkstra(graph, False, count + 1, return_predecessors=True)[1]
    return cells.centres[way_back(before, count)[1:-1]]
