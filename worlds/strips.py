"""The ground of a terrain along a line, as a mesh to walk on."""

import numpy as np

from worlds.arrays import Floats
from worlds.lines import evenly
from worlds.terrain import Terrain
from worlds.world import Color, Part, World

PITCH = 1.0  # m between the mesh's vertices, at most
MARGIN = 5.0  # m each side of the line
GROUND_COLOR: Color = (0.56, 0.62, 0.42)


def strip_of(terrain: Terrain, points: Floats) -> World:
    """The bilinear ground near the line through N×2 points, without the cells that have no data.

    The vertices divide the cells evenly, so the mesh has the ground's own creases.
    """
    sizes = terrain.cell_sizes.mean(axis=0)
    parts = 2 * np.ceil(sizes / (2 * PITCH))  # Even, so that vertices lie on the cells' edges too.
    reach = np.minimum(np.ceil(MARGIN * parts / sizes), 40).astype(int)
    centres = evenly(terrain.to_cells(points) * parts, reach.min() / 3)
    around = np.stack(np.meshgrid(*(np.arange(-n, n + 1) for n in reach)), axis=-1).reshape(-1, 2)
    around = around[np.hypot(*(around / reach).T) <= 1.0]
    quads = _distinct((np.floor(centres).astype(np.int64)[:, None] + around).reshape(-1, 2))[0]
    cells, inside = terrain.nearest((quads + 0.5) / parts)
    quads = quads[inside & np.isfinite(terrain.heights[cells[:, 1], cells[:, 0]])]
    corners, index = _distinct((quads[:, None] + ((0, 0), (1, 0), (1, 1), (0, 1))).reshape(-1, 2))
    at = corners / parts
    vertices = np.column_stack([terrain.to_world(at), terrain.heights_at(at)])
    faces = index.reshape(-1, 4)[:, ((0, 1, 2), (0, 2, 3))].reshape(-1, 3)
    return World.from_parts([Part("ground", vertices, terrain.wound(faces), GROUND_COLOR)])


def _distinct(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows of N×2 whole numbers, and the place of each row among them."""
    low, span = pairs.min(axis=0), np.ptp(pairs[:, 1]) + 1
    keys, index = np.unique((pairs - low) @ (span, 1), return_inverse=True)
    return np.column_stack(np.divmod(keys, span)) + low, index
