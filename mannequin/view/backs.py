"""Which triangles can be seen from behind.

pybullet's software renderer draws only fronts, whatever its flags say, and takes time for each
triangle. So a back is drawn as a second triangle, but only where it can show.
"""

import numpy as np

from worlds.arrays import Bools, Floats, Ints

ROOM_VOLUME = 2.0  # m³; a larger closed shell may have the person inside it


def two_sided(triangles: Floats) -> tuple[Floats, Ints]:
    """T×3×3 triangles followed by the backs that can show, and the index that each came from."""
    backs = np.flatnonzero(_has_visible_back(triangles))
    both = np.concatenate([triangles, triangles[backs, ::-1]])
    return both, np.concatenate([np.arange(len(triangles)), backs])


def _has_visible_back(triangles: Floats) -> Bools:
    """False for the triangles of a small closed solid whose faces point outward."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if not len(triangles):
        return np.zeros(0, dtype=bool)
    corners = triangles.reshape(-1, 3)
    order = np.lexsort(corners.T)
    starts = np.empty(len(corners), dtype=np.int64)
    starts[order] = np.append(0, np.cumsum(np.diff(corners[order], axis=0).any(axis=1)))
    ends = np.roll(starts.reshape(-1, 3), 1, axis=1).ravel()
    edges = coo_array((np.ones(len(starts)), (starts, ends)), shape=(starts.max() + 1,) * 2).tocsr()
    _, shell_of_vertex = connected_components(edges, directed=False)
    shells = shell_of_vertex[starts[::3]]

    # A shell is closed if every edge is walked as often one way as the other.
    open_shells = shell_of_vertex[(edges - edges.T).nonzero()[0]]
    volumes = np.bincount(shells, weights=np.linalg.det(triangles) / 6)
    solid = (volumes > 1e-9) & (volumes < ROOM_VOLUME)
    solid[open_shells] = False
    return ~solid[shells]
