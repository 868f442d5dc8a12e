"""Fast collision queries against a world, in batches. The planners use these; the verifier never.

Each query gives, for every shape, the number of a face that it touches, or -1 where it is free.
"""

import mmap

import numpy as np

from worlds._kernels import queries
from worlds._kernels.building import Workshop, build
from worlds._kernels.bvh import DEPTH, NODE_SIZE, ORIGIN, WIDTH, Index
from worlds._kernels.splits import BINS
from worlds.arrays import Bools, Floats, Ints
from worlds.checkers import checker_address
from worlds.world import World

ORIGIN_SAMPLES = 100
FARTHEST = 2e9  # m, of an origin that is kept as an int32

RAY = 1e-4  # m, the radius of a line


def build_index(triangles: Floats) -> Index:
    """The hierarchy over triangles T×3×3."""
    return _built(triangles.reshape(-1, 3), np.arange(3 * len(triangles)).reshape(-1, 3), 0)


def index_of(world: World) -> Index:
    """The world's hierarchy, built on first use."""
    return world._derive(
        "index", lambda: _built(world.vertices, world.faces, checker_address(world))
    )


def _built(vertices: Floats, faces: Ints, checker: int) -> Index:
    vertices, count = _rows(vertices, len(vertices), 3), len(faces)
    faces = np.require(faces, np.int64, ("C", "W"))
    # Room for the largest possible tree. Its pages are aligned, and cost nothing until touched.
    room = count // 2 + count // WIDTH + 1
    pages = mmap.mmap(-1, 4 * NODE_SIZE * room, access=mmap.ACCESS_COPY)
    nodes = np.ndarray((room, NODE_SIZE), np.int32, pages)
    if count:  # The median, which a few stray triangles do not move.
        some = np.sort(vertices[faces[:: count // ORIGIN_SAMPLES + 1, 0]], axis=0)
        nodes[0, ORIGIN : ORIGIN + 3] = some[len(some) // 2].clip(-FARTHEST, FARTHEST)
    index = Index(nodes, np.empty((count, 9)), np.empty(count, np.int64), checker)
    boxes, bounds, bins = (np.empty((rows, 8), np.float32) for rows in (count, WIDTH, BINS))
    runs, waiting = np.empty((WIDTH, 2), np.int64), np.empty(DEPTH * WIDTH, np.int64)
    shop = Workshop(boxes, boxes.view(np.int32), runs, bounds, bins, np.empty(2 * BINS))
    made = build(vertices, faces, shop, index, nodes.view(np.float32), waiting)
    return index._replace(nodes=nodes[:made])


def _rows(values: Floats, count: int, width: int) -> Floats:
    """As the one kind of array that the kernels are compiled for; a copy only if need be."""
    rows = np.ascontiguousarray(values, np.float64).reshape(count, width)
    return rows if rows.flags.carray else rows.copy()


def box_hits(world: World, size: Floats, centres: Floats, rotations: Floats) -> Ints:
    """A box of sides `size` at N poses: `centres` N×3 and `rotations` N×3×3."""
    faces = np.empty(len(centres), dtype=np.int64)
    poses = _rows(centres, len(faces), 3), _rows(rotations, len(faces), 9)
    queries.box_hits(index_of(world), *poses, np.array(size, dtype=np.float64) / 2, faces)
    return faces


def capsule_hits(world: World, capsules: Floats) -> Ints:
    """Capsules N×7: two ends and a radius."""
    faces = np.empty(len(capsules), dtype=np.int64)
    queries.capsule_hits(index_of(world), _rows(capsules, len(faces), 7), faces)
    return faces


def cylinder_hits(world: World, cylinders: Floats) -> Ints:
    """Upright cylinders N×5: x, y, bottom, top and radius."""
    faces = np.empty(len(cylinders), dtype=np.int64)
    queries.cylinder_hits(index_of(world), _rows(cylinders, len(faces), 5), faces)
    return faces


def lines_clear(world: World, lines: Floats) -> Bools:
    """Which of N×2×3 straight lines, as of sight, meet nothing."""
    rays = np.column_stack([lines.reshape(-1, 6), np.full(len(lines), RAY)])
    return capsule_hits(world, rays) < 0
