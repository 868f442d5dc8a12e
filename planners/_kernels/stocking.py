"""Working out ahead all the hubs and the clearances that searches would work out as they go."""

import numpy as np

from planners._kernels.clearances import Storey, cell_clearance
from planners._kernels.hubs import DEGREE, HUBS, MEMBERS, SLICE, TILE, Hubs, hub_of, link_hub
from planners._kernels.lattice import COLUMN, ROW, Lattice, node_at
from planners._kernels.survey import Ground
from worlds._kernels.compile import kernel
from worlds._kernels.ground import CELL
from worlds.arrays import Floats


@kernel
def stock(
    ground: Ground, lattice: Lattice, hubs: Hubs, storey: Storey, start: Floats, done: int
) -> bool:
    """Link a SLICE of the hubs after the first `done`, which spreads from `start`, and fill in
    their tiles of the storey. Gives whether any are left."""
    parts, node = np.empty((2, MEMBERS), np.int64), node_at(ground, lattice, start)
    if node:
        hub_of(ground, lattice, hubs, node, parts[0])
    for hub in range(done + 1, done + SLICE + 1):
        if hub > hubs.counts[HUBS]:
            return False
        row = hubs.rows[hub]
        if row[DEGREE] == 0:
            link_hub(ground, lattice, hubs, hub, parts)
        for cell in range(TILE * TILE):
            x = storey.x0 + CELL * (row[COLUMN] // TILE * TILE + cell // TILE + 0.5)
            y = storey.y0 + CELL * (row[ROW] // TILE * TILE + cell % TILE + 0.5)
            cell_clearance(ground, storey, x, y)
    return True
