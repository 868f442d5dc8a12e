"""Fast collision queries against a world, in batches. The planners use these; the verifier never.

Each query gives, for every shape, the number of a face that it touches, or -1 where it is free.
"""

import numpy as np

from worlds._kernels import queries
from worlds._kernels.bvh import Index, build
from worlds.arrays import Bools, Floats, Ints
from worlds.checkers import checker_address
from worlds.world import World

CACHE_LINE = 64  # bytes

RAY = 1e-4  # m, the radius of a line


def build_index(triangles: Floats, checker: int = 0) -> Index:
    """The hierarchy over triangles T×3×3."""
    a, b, c = triangles[:, 0], triangles[:, 1], triangles[:, 2]
    boxes = np.hstack([np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)])
    order = np.arange(len(triangles))
    # Room for the largest possible tree; the pages that stay unused are never touched.
    memory = np.empty((2 * len(triangles) + 1) * CACHE_LINE, dtype=np.uint8)
    aligned = memory[-memory.ctypes.data % CACHE_LINE :][: 2 * len(triangles) * CACHE_LINE]
    nodes = aligned.view(np.float64).reshape(-1, 8)
    count = build(boxes, order, nodes, nodes.view(np.int32))
    return Index(
        nodes[:count], nodes[:count].view(np.int32), triangles[order].reshape(-1, 9), order, checker
    )


def index_of(world: World) -> Index:
    """The world's hierarchy, built on first use."""
    return world._derive(
        "index", lambda: build_index(world.vertices[world.faces], checker_address(world))
    )


def box_hits(world: World, size: Floats, centres: Floats, rotations: Floats) -> Ints:
    """A box of sides `size` at N poses: `centres` N×3 and `rotations` N×3×3."""
    frames = np.hstack([centres, np.swapaxes(rotations, 1, 2).reshape(-1, 9)], dtype=np.float64)
    faces = np.empty(len(frames), dtype=np.int64)
    queries.box_hits(index_of(world), frames, np.array(size, dtype=np.float64) / 2, faces)
    return faces


def capsule_hits(world: World, capsules: Floats) -> Ints:
    """Capsules N×7: two ends and a radius."""
    faces = np.empty(len(capsules), dtype=np.int64)
    queries.capsule_hits(index_of(world), np.array(capsules, np.float64, order="C"), faces)
    return faces


def cylinder_hits(world: World, cylinders: Floats) -> Ints:
    """Upright cylinders N×5: x, y, bottom, top and radius."""
    faces = np.empty(len(cylinders), dtype=np.int64)
    queries.cylinder_hits(index_of(world), np.array(cylinders, np.float64, order="C"), faces)
    return faces


def lines_clear(world: World, lines: Floats) -> Bools:
    """Which of N×2×3 straight lines, as of sight, meet nothing."""
    rays = np.column_stack([lines.reshape(-1, 6), np.full(len(lines), RAY)])
    return capsule_hits(world, rays) < 0
