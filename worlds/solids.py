"""Whether a point is inside a solid, which no test against surfaces can tell.

Only closed shells count, and the innermost one around the point decides. One that faces outward
is a solid, unless it is the envelope of all other geometry, like a sky box. Any other is a room or
a cavity if a shell encloses it, or it holds other geometry, or it is alone in the world; failing
that it is a solid with flipped faces.
"""

import itertools
from dataclasses import dataclass

import numpy as np

from worlds.arrays import Bools, Floats, Ints
from worlds.graphs import components
from worlds.world import World

WELD = 1e-6  # m; vertices that round to one multiple of this are one vertex
TOUCH = 0.01  # m that furniture may sink into the walls of the room that holds it
SAMPLES = 32  # faces of other geometry that are tested against a shell
_JITTER = np.array([2**0.5, np.pi, 0.0]) * 1e-8  # m; keeps rays off the edges of tidy models
_MIX = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], dtype=np.uint64)
_NUDGES = TOUCH * np.array(list(itertools.product((-1.0, 1.0), repeat=3)))


@dataclass(frozen=True, eq=False)
class Pieces:
    """The mesh with its vertices welded, in connected components."""

    corners: Ints  # T×3 welded vertices
    of_face: Ints  # T
    low: Floats  # 3×C
    high: Floats  # 3×C


@dataclass(frozen=True, eq=False)
class _Shell:
    faces: Ints  # of the world, duplicates included
    triangles: Floats  # N×3×3, each once
    low: Floats  # 3×N
    high: Floats  # 3×N
    outward: bool

    @property
    def bounds(self) -> Floats:
        return np.array([self.low.min(axis=1), self.high.max(axis=1)])

    def contains(self, point: Floats) -> bool:
        """Whether a ray straight up crosses the shell an odd number of times."""
        point = point + _JITTER
        over = (self.low[:2] <= point[:2, None]) & (self.high[:2] >= point[:2, None])
        x, y, z = (self.triangles[over[0] & over[1]] - point).T
        weights = x[[1, 2, 0]] * y[[2, 0, 1]] - y[[1, 2, 0]] * x[[2, 0, 1]]
        through = (weights > 0).all(axis=0) | (weights < 0).all(axis=0)
        return bool(np.count_nonzero(through & ((np.abs(weights) * z).sum(axis=0) > 0)) % 2)


def enclosing_part(world: World, point: Floats | tuple[float, ...]) -> str | None:
    """The name of the solid part that a point (x, y, z) is inside, or None in free space."""
    shells = _shells_around(world, np.asarray(point, dtype=float))
    if not shells:
        return None
    shell = shells[0]
    if not shell.outward and _is_nested(shells):
        return None
    if world._derive(("room", shell), lambda: _is_room(world, shell)):
        return None
    return world.part_name(int(shell.faces[0]))


def inside_object(mesh: World, point: Floats) -> bool:
    """Whether a point is in the material of a lone object, which can be hollow but is no room."""
    shells = _shells_around(mesh, point)
    return bool(shells) and (shells[0].outward or not _is_nested(shells))


def triangle_bounds(world: World) -> tuple[Floats, Floats]:
    """The lowest and the highest corner of every face, each 3×T."""

    def build() -> tuple[Floats, Floats]:
        low, high = np.empty((2, 3, len(world.faces)))
        corners = np.ascontiguousarray(world.faces.T)
        for axis in range(3):
            values = np.ascontiguousarray(world.vertices[:, axis])[corners]
            values.min(axis=0, out=low[axis])
            values.max(axis=0, out=high[axis])
        return low, high

    return world._derive("triangle bounds", build)


def weld_keys(vertices: Floats) -> Ints:
    """A number for each vertex, which those in one place share."""
    return (np.rint(vertices / WELD).astype(np.int64).view(np.uint64) @ _MIX).view(np.int64)


def _shells_around(world: World, point: Floats) -> list[_Shell]:
    """The closed shells that contain a point, innermost first."""
    low, high = triangle_bounds(world)
    before, after = low <= point[:, None], high >= point[:, None]
    across = before & after
    for axis in (2, 0, 1):
        # Most points see out of the mesh along some axis, and then nothing needs preparing.
        on_line = across[axis - 1] & across[axis - 2]
        if not ((on_line & before[axis]).any() and (on_line & after[axis]).any()):
            return []
    parts = pieces_of(world)
    around = ((parts.low < point[:, None]) & (parts.high > point[:, None])).all(axis=0)
    shells = [
        shell
        for component in np.flatnonzero(around)
        for shell in _closed_shells(world, int(component))
        if shell.contains(point)
    ]
    return sorted(shells, key=lambda shell: float(np.ptp(shell.bounds, axis=0).prod()))


def _is_nested(shells: list[_Shell]) -> bool:
    low, high = shells[0].bounds
    return any(
        (other.bounds[0] <= low + TOUCH).all() and (other.bounds[1] >= high - TOUCH).all()
        for other in shells[1:]
    )


def _is_room(world: World, shell: _Shell) -> bool:
    parts = pieces_of(world)
    others = (parts.corners != np.roll(parts.corners, 1, axis=1)).all(axis=1)  # not collapsed
    others[shell.faces] = False
    if world.floor is not None:
        others &= world.part_of_face != len(world.part_names) - 1
    if not others.any():
        return not shell.outward

    def fits(low: Floats, high: Floats) -> Bools:
        floor, ceiling = shell.bounds[..., None]
        return np.asarray(((low >= floor - TOUCH) & (high <= ceiling + TOUCH)).all(axis=0))

    attached = parts.of_face == parts.of_face[shell.faces[0]]
    fitting = np.where(
        attached, fits(*triangle_bounds(world)), fits(parts.low, parts.high)[parts.of_face]
    )
    faces = np.flatnonzero(others & fitting)
    sample = faces[:: len(faces) // SAMPLES + 1]
    clouds = world.vertices[world.faces[sample]].mean(axis=1)[:, None] + _NUDGES
    if fitting[others].all() and all(any(map(shell.contains, cloud)) for cloud in clouds):
        return True
    return not shell.outward and any(all(map(shell.contains, cloud)) for cloud in clouds)


def pieces_of(world: World) -> Pieces:
    def build() -> Pieces:
        _, welded = np.unique(weld_keys(world.vertices), return_inverse=True)
        corners = welded[world.faces]
        links = np.column_stack([corners[:, :2].ravel(), corners[:, 1:].ravel()])
        labels = components(int(welded.max()) + 1, links)
        of_face = labels[corners[:, 0]]
        lows, highs = triangle_bounds(world)
        low, high = np.full((3, labels.max() + 1), np.inf), np.full((3, labels.max() + 1), -np.inf)
        for axis in range(3):
            np.minimum.at(low[axis], of_face, lows[axis])
            np.maximum.at(high[axis], of_face, highs[axis])
        return Pieces(corners, of_face, low, high)

    return world._derive("components", build)


def _closed_shells(world: World, component: int) -> list[_Shell]:
    def build() -> list[_Shell]:
        parts = pieces_of(world)
        faces = np.flatnonzero(parts.of_face == component)
        a, b, c = parts.corners[faces].T
        sense = np.sign(b - a) * np.sign(c - b) * np.sign(c - a)  # 0 where two corners are one
        faces, sense = faces[sense != 0], sense[sense != 0]
        corners = np.sort(parts.corners[faces], axis=1)
        _, first, copy_of = np.unique(
            corners.astype(np.uint64) @ _MIX, return_index=True, return_inverse=True
        )
        # +1 or -1 as the first copy agrees with most copies; 0 for a double-sided face.
        facing = np.sign(np.bincount(copy_of, sense)) * sense[first]
        keys = corners[first][:, [0, 1, 0]] * len(world.vertices) + corners[first][:, [1, 2, 2]]
        edges = np.unique(keys, return_inverse=True)[1].reshape(-1, 3)
        low, high = triangle_bounds(world)
        shells = []
        for members in _closed_sets(edges, facing != 0):
            once = faces[first[members]]
            triangles = world.vertices[world.faces[once]]
            volume = np.linalg.det(triangles - triangles.mean(axis=(0, 1))) @ facing[members]
            copies = faces[np.isin(copy_of, members)]
            shells.append(_Shell(copies, triangles, low[:, once], high[:, once], bool(volume > 0)))
        return shells

    return world._derive(("shells", component), build)


def _closed_sets(edges: Ints, one_sided: Bools) -> list[Ints]:
    """The sets of faces that use each of their edges (N×3) an even number of times."""

    def is_closed(members: Ints) -> bool:
        return not (np.unique(edges[members], return_counts=True)[1] % 2).any()

    # Peel off open sheets, such as a floor that is welded to a pillar.
    live = np.arange(len(edges))
    while len(live):
        uses = np.bincount(edges[live].ravel())[edges[live]]
        face, side = np.nonzero(uses == 2)
        nodes = len(live) + int(edges.max()) + 1
        links = np.column_stack([face, len(live) + edges[live[face], side]])
        patch = components(nodes, links)[: len(live)]
        is_open = np.isin(patch, patch[(uses == 1).any(axis=1)])
        if not is_open.any():
            break
        live = live[~is_open]
    if not len(live):
        return []
    patches = np.split(live[np.argsort(patch)], np.flatnonzero(np.diff(np.sort(patch))) + 1)
    closed = [members for members in patches if is_closed(members)]
    # Solids that share a face close only together, with both copies of that face or neither.
    rest = np.setdiff1d(live, np.concatenate([live[:0], *closed]))
    joined = [members for members in (rest, rest[one_sided[rest]]) if len(members)]
    return closed + [members for members in joined if is_closed(members)][:1]
