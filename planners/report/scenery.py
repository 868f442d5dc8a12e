"""Any world as coloured triangles, few enough for a page, and measured from an origin."""

import math
from dataclasses import replace

import numpy as np

from planners.report.packing import Document
from planners.tasks import Place
from worlds.arrays import Floats
from worlds.floor_plan import FloorPlan
from worlds.index import capsule_hits
from worlds.levels import levels_at
from worlds.raster import Raster
from worlds.series import interpolated
from worlds.terrain import Terrain
from worlds.tints import LAND, by_ground
from worlds.world import World

Where = World | Terrain | FloorPlan

MAX_TRIANGLES = 400_000
MAX_SIDE = 360  # vertices along a terrain
MAX_WALL_ENDS = 50_000  # changes of height along the rows of a floor plan
BORDER, LEAST_BORDER = 0.5, 150  # round the focus in a raster: a share of its extent, and cells
PROBES = 48  # points of the focus that stand for all of it
OVERHEAD, PROBE_REACH = 2.2, 60.0  # m


def scenery_of(world: Where, focus: Floats, origin: Floats) -> Document:
    """What is too much to draw is thinned away from the points `focus` (N×3), and `note` says so.
    `indoors` tells the page to begin with the ceilings cut away."""
    if isinstance(world, Terrain):
        return _landscape(world, focus, origin)
    mesh, note = (world, None) if isinstance(world, World) else _plan_mesh(world, focus)
    indoors = isinstance(world, FloorPlan) or _indoors(mesh, focus)
    if len(mesh.faces) > MAX_TRIANGLES:
        note = (
            f"Of the world's {len(mesh.faces):,} triangles, the {MAX_TRIANGLES:,} that look "
            "largest from the walk are drawn."
        )
        mesh = _prominent(mesh, focus)
    return mesh_of(mesh, origin) | {"indoors": indoors, "note": note}


def mesh_of(world: World, origin: Floats) -> Document:
    """Every part has vertices of its own, which take its colour."""
    owned = world.part_of_face[:, None] * len(world.vertices) + world.faces
    used, faces = np.unique(owned, return_inverse=True)
    part, vertex = np.divmod(used, len(world.vertices))
    return {
        "vertices": world.vertices[vertex] - origin,
        "faces": faces,
        "colors": as_bytes(world.part_colors)[part],
        "parts": world.part_of_face,
        "names": world.part_names,
    }


def as_bytes(colors: Floats) -> np.ndarray:
    return np.round(255 * np.nan_to_num(colors).clip(0.0, 1.0)).astype(np.uint8)


def exact_mesh(world: Where) -> World | None:
    """The world's own triangles, unless it is a terrain or a plan with too many to build."""
    if isinstance(world, FloorPlan):
        return world.world if _wall_ends(world) <= MAX_WALL_ENDS else None
    return world if isinstance(world, World) else None


def _plan_mesh(plan: FloorPlan, focus: Floats) -> tuple[World, str | None]:
    """The plan's own mesh or, with a note, a coarser one of the part round the focus."""
    if (whole := exact_mesh(plan)) is not None:
        return whole, None
    stride = 1
    while _wall_ends(near := _window(plan, focus, stride)) > MAX_WALL_ENDS:
        stride *= 2
    coarser = f"with one cell in {stride} each way" if stride > 1 else "round the way only"
    return near.world, f"The plan is drawn {coarser}."


def ground_point(world: Where, place: Place) -> Floats:
    """A place with its height, even if nobody can stand there."""
    x, y, *z = place.position
    if isinstance(world, Raster):
        (cell,), (inside,) = world.nearest(cells := world.to_cells(np.array([[x, y]])))
        heights = world.heights_at(cells).tolist() if isinstance(world, Terrain) else []
        found = [*heights, world.heights[cell[1], cell[0]]] if inside else []
        z = [h for h in found if np.isfinite(h)] or [np.fmin.reduce(world.heights, axis=None)]
    elif not z:
        z = [*levels_at(world, x, y), world.bounds[0, 2]]
    return np.nan_to_num(np.array([x, y, z[0]], dtype=float))


def _probes(focus: Floats) -> Floats:
    return focus[np.linspace(0, len(focus) - 1, min(PROBES, len(focus))).astype(int)]


def _indoors(world: World, focus: Floats) -> bool:
    """Whether much of the focus has a roof over it, or walls on every side."""
    eyes = _probes(focus) + (0.0, 0.0, OVERHEAD)

    def meets(*direction: float) -> np.ndarray:
        rays = np.column_stack([eyes, eyes + PROBE_REACH * np.array(direction), eyes[:, 0] * 0.0])
        return capsule_hits(world, rays) >= 0

    walled = meets(1, 0, 0) & meets(-1, 0, 0) & meets(0, 1, 0) & meets(0, -1, 0)
    return bool((meets(0, 0, 1) | walled).mean() > 0.4)


def _prominent(world: World, focus: Floats) -> World:
    from scipy.spatial import KDTree

    a, b, c = (world.vertices[corner] for corner in world.faces.T)
    sizes = np.linalg.norm(b - a, axis=1) + np.linalg.norm(c - a, axis=1)
    distances = KDTree(_probes(focus)).query((a + b + c) / 3)[0]
    kept = np.sort(np.argpartition(-sizes / (distances + 1.0), MAX_TRIANGLES)[:MAX_TRIANGLES])
    return replace(world, faces=world.faces[kept], part_of_face=world.part_of_face[kept])


def _wall_ends(plan: FloorPlan) -> int:
    heights = np.nan_to_num(plan.heights, nan=np.inf)
    return int(np.count_nonzero(heights[:, 1:] != heights[:, :-1]))


def _span(raster: Raster, focus: Floats) -> tuple[np.ndarray, np.ndarray]:
    """The first column and row round the focus, and those just past the last."""
    cells = raster.nearest(raster.to_cells(focus[:, :2]))[0]
    border = int(max(BORDER * np.ptp(cells, axis=0).max(), LEAST_BORDER))
    low, high = cells.min(axis=0) - border, cells.max(axis=0) + border + 1
    return np.maximum(low, 0), np.minimum(high, raster.heights.shape[::-1])


def _window(plan: FloorPlan, focus: Floats, stride: int) -> FloorPlan:
    (left, top), (right, bottom) = _span(plan, focus)
    a, b, _, d, e, _ = (stride * value for value in plan.transform)
    x, y = plan.to_world(np.array([[left, top]]) - 0.5)[0]
    return FloorPlan(plan.heights[top:bottom:stride, left:right:stride], (a, b, x, d, e, y))


def _landscape(terrain: Terrain, focus: Floats, origin: Floats) -> Document:
    low, high = _span(terrain, focus)
    stride = math.ceil((high - low).max() / MAX_SIDE)
    # The outer cells reach half a cell beyond their centres.
    axes = ([a - 0.5, *range(a, b, stride), b - 0.501] for a, b in zip(low, high, strict=True))
    grid = np.stack(np.meshgrid(*axes), axis=-1)
    cells = grid.reshape(-1, 2)
    columns, rows = terrain.nearest(cells)[0].T
    known = np.isfinite(terrain.heights[rows, columns])
    heights = np.where(known, terrain.heights_at(cells), origin[2])
    index = np.arange(len(cells)).reshape(grid.shape[:2])
    quads = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], axis=-1)
    faces = quads.reshape(-1, 4)[:, ((0, 1, 2), (0, 2, 3))].reshape(-1, 3)
    shares = (heights - heights.min()) / max(np.ptp(heights), 1.0)
    colors = interpolated(shares, np.linspace(0, 1, 4), LAND)
    return {
        "vertices": np.column_stack([terrain.to_world(cells), heights]) - origin,
        "faces": terrain.wound(faces[known[faces].all(axis=1)]),
        "colors": as_bytes(by_ground(colors, terrain.factors_at(cells))),
        "names": ["ground"],
        "smooth": True,
        "indoors": False,
        "note": f"The terrain is drawn with one cell in {stride} each way." if stride > 1 else None,
    }
