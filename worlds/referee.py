"""The verifier's collision queries, answered by python-fcl and by nothing in `_kernels`.

Only `fcl.collide` is used. Bounding boxes decide which pairs are worth asking about. They would
hide NaN as FCL does, so a value that is not finite raises ValueError before they are compared.
"""

from collections import deque
from collections.abc import Callable

import fcl
import numpy as np

from worlds.arrays import Bools, Floats, Ints
from worlds.fcl_inputs import mesh_of, require_finite, sized
from worlds.solids import triangle_bounds
from worlds.world import World

Tick = Callable[[], None]  # called between small pieces of work; it may raise to end them

FREE = -1  # in place of a face, for a shape that touches none
SLACK = 1e-5  # m added to every shape: ten times the tolerance of FCL's solver
PIECE = 256  # triangles in one FCL model, which then takes a few milliseconds to build
_FEW_BOXES = 4  # culling compares this many boxes with the triangles in one step
_PAIRS = 50_000  # or so many pairs of a box and a triangle
_CORRIDOR = 0.4  # m round one person's motion, which holds another's along the same path
_CORRIDORS, _CORRIDOR_BOXES = 8, 256  # that are kept; at most, in each
_MOST_BOXES = 4096  # that are looked for in them
_FLAT = 1e-12  # m², twice the area below which a triangle is only its edges
_PRISM_FACES = [3, 0, 2, 1, 3, 3, 4, 5, 4, 0, 1, 4, 3, 4, 1, 2, 5, 4, 4, 2, 0, 3, 5]
_REQUEST = fcl.CollisionRequest()


class Obstacles:
    """The surface of a world, wherever it reaches into the boxes `low` to `high` (N×3).

    Each query takes N shapes and gives, for each, one of those faces that it touches, or FREE.
    Building a model costs FCL as much for a triangle as a query does, so the triangles are cut
    into pieces, and a piece is built when a shape first comes near it.
    """

    def __init__(self, world: World, low: Floats, high: Floats, tick: Tick) -> None:
        self._world, self._tick = world, tick
        lows, highs = triangle_bounds(world)
        require_finite(np.abs([low, high]).sum())
        faces = faces_near(world, low - 2 * SLACK, high + 2 * SLACK, tick)
        self._pieces = _cut(faces, lows, tick)
        self._low = np.array([lows[:, piece].min(axis=1) for piece in self._pieces]).reshape(-1, 3)
        self._high = np.array([highs[:, p].max(axis=1) for p in self._pieces]).reshape(-1, 3)
        self._origin = low[0]  # FCL sees small numbers, even in map coordinates
        self._models: dict[int, fcl.CollisionObject] = {}

    def touching_boxes(self, centres: Floats, rotations: Floats, halves: Floats) -> Ints:
        """For solid boxes: N×3 centres, N×3×3 R_world_box and N×3 half sides."""
        reach = (np.abs(rotations) @ halves[..., None])[..., 0]
        box = fcl.Box(1.0, 1.0, 1.0)
        shape = fcl.CollisionObject(box)
        sides, places = 2 * (halves + SLACK), centres - self._origin

        def place(n: int) -> fcl.CollisionObject:
            box.side = [sized(side) for side in sides[n].tolist()]
            shape.setRotation(rotations[n])
            shape.setTranslation(places[n])
            return shape

        return self._touching(centres - reach, centres + reach, place)

    def touching_capsules(self, capsules: Floats) -> Ints:
        """For capsules N×7: two ends and a radius."""
        a, b, radius = capsules[:, :3], capsules[:, 3:6], capsules[:, 6:]
        place = _capsule_placer(capsules, self._origin)
        return self._touching(np.minimum(a, b) - radius, np.maximum(a, b) + radius, place)

    def touching_cylinders(self, cylinders: Floats) -> Ints:
        """For upright cylinders N×5: x, y, bottom, top and radius."""
        x, y, bottom, top, radius = cylinders.T
        centres = np.column_stack([x, y, (bottom + top) / 2])
        halves = np.column_stack([radius, radius, (top - bottom) / 2])
        cylinder = fcl.Cylinder(1.0, 1.0)
        shape = fcl.CollisionObject(cylinder)

        def place(n: int) -> fcl.CollisionObject:
            cylinder.radius = sized(radius[n] + SLACK)
            cylinder.lz = sized(2 * (halves[n, 2] + SLACK))
            shape.setTranslation(centres[n] - self._origin)
            return shape

        return self._touching(centres - halves, centres + halves, place)

    def touching_triangles(self, triangles: Floats, margins: Floats) -> Ints:
        """For triangles N×3×3, each grown by its margin: a prism with a capsule on each edge."""
        require_finite(np.abs(triangles).sum() + margins.sum())
        normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        areas = np.linalg.norm(normals, axis=1)
        wide = np.flatnonzero(areas > _FLAT)
        lift = (normals[wide] * ((margins[wide] + SLACK) / areas[wide])[:, None])[:, None]
        prisms = np.concatenate([triangles[wide] - lift, triangles[wide] + lift], axis=1)

        def place(n: int) -> fcl.CollisionObject:
            return fcl.CollisionObject(fcl.Convex(prisms[n] - self._origin, 5, _PRISM_FACES))

        faces = np.full(len(triangles), FREE)
        faces[wide] = self._touching(prisms.min(axis=1), prisms.max(axis=1), place)
        for corner in range(3):
            rest = faces == FREE
            edges = [triangles[rest, corner - 1], triangles[rest, corner], margins[rest]]
            faces[rest] = self.touching_capsules(np.column_stack(edges))
        return faces

    def _touching(
        self, low: Floats, high: Floats, place: Callable[[int], fcl.CollisionObject]
    ) -> Ints:
        require_finite(np.abs([low, high]).sum())
        faces = np.full(len(low), FREE)
        near = (low[:, None] - SLACK <= self._high) & (high[:, None] + SLACK >= self._low)
        rows, pieces = np.nonzero(near[..., 0] & near[..., 1] & near[..., 2])
        placed, shape, result = -1, None, fcl.CollisionResult()
        for n, piece in zip(rows.tolist(), pieces.tolist(), strict=True):
            if n != placed:
                placed, shape = n, place(n)
            elif faces[n] != FREE:
                continue
            self._tick()
            if fcl.collide(self._model(piece), shape, _REQUEST, result):
                faces[n] = self._pieces[piece][result.contacts.pop().b1]
        return faces

    def _model(self, piece: int) -> fcl.CollisionObject:
        if piece not in self._models:
            triangles = self._world.vertices[self._world.faces[self._pieces[piece]]]
            self._models[piece] = mesh_of(triangles - self._origin)
        return self._models[piece]


def capsules_touch(first: Floats, second: Floats, tick: Tick) -> Bools:
    """Whether each capsule of `first` (N×7) touches its partner in `second`."""
    place_first = _capsule_placer(first, first[:, :3])
    place_second = _capsule_placer(second, first[:, :3])
    touch = np.zeros(len(first), dtype=bool)
    for n in range(len(first)):
        tick()
        touch[n] = fcl.collide(place_first(n), place_second(n), _REQUEST, fcl.CollisionResult())
    return touch


def faces_near(world: World, low: Floats, high: Floats, tick: Tick) -> Ints:
    """The faces whose bounds reach into any of the boxes (N×3), which lie along a path.

    Those of a wider corridor are kept with the world, since the next motion often goes the same
    way. They only save time: the answer is the same without them.
    """
    if len(world.faces) <= PIECE:
        return _culled(world, None, low, high, tick)
    corridors: deque[tuple[Floats, Floats, Ints]]
    corridors = world._derive("corridors", lambda: deque(maxlen=_CORRIDORS))
    for wide_low, wide_high, faces in reversed(tuple(corridors)):
        if _within(low, high, wide_low, wide_high):
            return _culled(world, faces, low, high, tick)
    if not _FEW_BOXES < len(low) <= _CORRIDOR_BOXES:
        return _culled(world, None, low, high, tick)
    wide = low - _CORRIDOR, high + _CORRIDOR
    faces = _culled(world, None, *wide, tick)
    corridors.append((*wide, faces))
    return _culled(world, faces, low, high, tick)


def _within(low: Floats, high: Floats, wide_low: Floats, wide_high: Floats) -> bool:
    """Whether each box lies in one of the wide ones."""
    if (
        len(low) > _MOST_BOXES
        or (low < wide_low.min(axis=0)).any()
        or (high > wide_high.max(axis=0)).any()
    ):
        return False
    inside = (low.T[..., None] >= wide_low.T[:, None]) & (high.T[..., None] <= wide_high.T[:, None])
    return bool((inside[0] & inside[1] & inside[2]).any(axis=1).all())


def _culled(world: World, among: Ints | None, low: Floats, high: Floats, tick: Tick) -> Ints:
    lows, highs = triangle_bounds(world)

    def narrow(faces: Ints, low: Floats, high: Floats) -> Ints:
        tick()
        if len(low) <= _FEW_BOXES or len(faces) * len(low) <= _PAIRS:
            near = (lows.take(faces, 1) <= high[..., None]) & (
                highs.take(faces, 1) >= low[..., None]
            )
            return faces[(near[:, 0] & near[:, 1] & near[:, 2]).any(axis=0)]
        faces = narrow(faces, low.min(axis=0)[None], high.max(axis=0)[None])
        half = len(low) // 2
        return np.concatenate(
            [narrow(faces, low[:half], high[:half]), narrow(faces, low[half:], high[half:])]
        )

    if among is None:
        near = (lows <= high.max(axis=0)[:, None]) & (highs >= low.min(axis=0)[:, None])
        among = np.flatnonzero(near[0] & near[1] & near[2])
    return np.unique(narrow(among, low, high))


def _cut(faces: Ints, lows: Floats, tick: Tick) -> list[Ints]:
    tick()
    if len(faces) <= PIECE:
        return [faces] if len(faces) else []
    corners, half = lows[:, faces], len(faces) // 2
    order = faces[np.argpartition(corners[np.ptp(corners, axis=1).argmax()], half)]
    return _cut(order[:half], lows, tick) + _cut(order[half:], lows, tick)


def _capsule_placer(capsules: Floats, origin: Floats) -> Callable[[int], fcl.CollisionObject]:
    """A function that turns one FCL object into capsule n; making a new one costs more."""
    require_finite(np.abs(capsules).sum())
    axes = capsules[:, 3:6] - capsules[:, :3]
    centres = capsules[:, :3] + axes / 2 - origin
    lengths = np.linalg.norm(axes, axis=1)
    # The shortest turn from z to the axis, which is flipped upward so that there always is one.
    x, y, z = (axes * np.where(axes[:, 2:] < 0, -1.0, 1.0)).T
    turns = np.column_stack([np.maximum(lengths + z, SLACK**2), -y, x, np.zeros_like(x)])
    turns /= np.linalg.norm(turns, axis=1, keepdims=True)
    capsule = fcl.Capsule(1.0, 1.0)
    shape = fcl.CollisionObject(capsule)

    def place(n: int) -> fcl.CollisionObject:
        capsule.radius, capsule.lz = sized(capsules[n, 6] + SLACK), sized(lengths[n])
        shape.setQuatRotation(turns[n])
        shape.setTranslation(centres[n])
        return shape

    return place
