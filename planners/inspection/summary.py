"""The findings as text."""

from collections import defaultdict

import numpy as np

from planners.inspection.findings import Findings
from planners.inspection.labels import part_bounds
from planners.inspection.regions import ROOM_AREA
from planners.inspection.storeys import Layout
from planners.inspection.wording import area_of, number, quoted, settings_of, size_of, spans_of
from planners.routes.chart import RasterChart
from planners.routes.terrain_chart import FLAT_FOOT
from worlds.arrays import Floats
from worlds.io.meshes import metres_in
from worlds.terrain import Terrain
from worlds.wording import counted
from worlds.world import World

Row = tuple[str, str]

LABEL_WIDTH = 11
MOST_TOPS = 3
UP_IN_THE_FILE = (".dae",)  # Every other format has one up axis.
FORMATS = {
    ".glb": "glTF (binary)",
    ".gltf": "glTF",
    ".dae": "COLLADA",
    ".stp": "STEP",
    ".tif": "TIFF",
    ".asc": "ESRI ASCII grid",
    ".hgt": "SRTM tile",
    ".map": "Moving AI map",
    ".yaml": "ROS map",
    ".yml": "ROS map",
}


def summary(found: Findings) -> str:
    suffix = found.path.suffix.lower()
    kind = "task" if found.is_task else FORMATS.get(suffix, suffix[1:].upper())
    rows = [("file", str(found.path)), ("format", kind)]
    if found.is_task:
        keys = settings_of({k: v for k, v in found.given.items() if k in ("file", "scene")})
        rows.append(("world", keys or "objects on a floor"))
    if found.chart is not None:
        rows += _raster(found.chart)
    if found.mesh is not None:
        rows += _mesh(found, found.mesh)
    if found.layout is not None:
        rows += _walkable(found.layout) + storey_rows(found.layout) + _left_out(found.layout)
    if found.is_too_small:
        rows.append(("likely", "a small part: it is too small to walk in, or to be a load"))
    elif found.is_load:
        rows.append(("likely", "a load: it is too small to walk in. Name it as file in [load]"))
    if found.is_task:
        for name, place in (("start", found.task.start), ("goal", found.task.goal)):
            rows.append((name, f"[{', '.join(map(number, place.position))}]"))
    return "\n".join(f"{label:{LABEL_WIDTH}}{text}" for label, text in rows)


def parts_list(world: World) -> str:
    """Each name as `leave_out` takes it, and the bounds of all the parts that bear it."""
    named = defaultdict(list)
    for name, bounds in zip(world.part_names, part_bounds(world), strict=True):
        named[name].append(bounds)
    return "\n".join(
        f"{quoted(name)}{f' ({len(each)} parts)' * (len(each) > 1)}: "
        + spans_of(_extremes(np.vstack(each)), 2)
        for name, each in sorted(named.items())
    )


def storey_rows(layout: Layout) -> list[Row]:
    rows = []
    for n, storey in enumerate(layout.storeys):
        text = f"z = {number(storey.z)}, {area_of(storey.area)}"
        low, high = storey.points[:, 2].min(), storey.points[:, 2].max()
        joined = any(n in pair for pair in layout.joins)
        if not joined and high - low > 2 * layout.system.ground.room.step:
            text += f", with ground from z = {number(low, 2)} to {number(high, 2)}"
        ways = [f"to storey {a + 1} by {way}" for (a, b), way in layout.joins.items() if b == n]
        if ways or n:
            text += f"; joined {' and '.join(ways)}" if ways else "; no stairs or ramp from below"
        rows.append((f"storey {n + 1}", text))
    return rows


def _mesh(found: Findings, mesh: World) -> list[Row]:
    rows = [
        (
            "mesh",
            f"{counted(len(mesh.faces), 'triangle')} in {counted(len(mesh.part_names), 'part')}",
        )
    ]
    if (reading := found.reading) is not None:
        suffix = str(found.given["file"] if found.is_task else found.path).lower()
        own = {"units": _unit_name(reading.metres), "up": reading.up}
        stated = {
            "units": reading.stated and not suffix.endswith((".glb", ".gltf", ".urdf")),
            "up": suffix.endswith(UP_IN_THE_FILE),
        }
        for key, value in own.items():
            origin = "from the file" if stated[key] else "the format's default"
            if key in found.given:
                origin = "from the task" if found.is_task else f"from --{key}"
            guess = found.guessed.get(key)
            rows.append(
                (key, f"{guess}, a guess; {value} is {origin}" if guess else f"{value}, {origin}")
            )
    if (floor := found.task.world.floor) is not None:
        origin = "from the task" if found.is_task else "from --floor"
        rows.append(
            ("floor", f"{number(floor)}, {'a guess' if 'floor' in found.guessed else origin}")
        )
    return [
        *rows,
        ("size", size_of(np.ptp(mesh.bounds, axis=0))),
        ("bounds", spans_of(mesh.bounds)),
    ]


def _unit_name(metres: float) -> str:
    known = (name for name in ("m", "cm", "mm", "in", "ft") if np.isclose(metres_in(name), metres))
    return next(known, f"{metres:g} m")


def _walkable(layout: Layout) -> list[Row]:
    person, room = layout.system.task.mannequin, layout.system.ground.room
    text = (
        f"{area_of(layout.area)} on {counted(len(layout.storeys), 'storey')}, for a person "
        f"{person.stature:g} m tall and {2 * room.radius:.2f} m wide"
    )
    rows = [("walkable", text)]
    if len(layout.ground) > 1:
        pieces = f"{len(layout.ground):,} areas that are not joined"
        rows.append(("", f"in {pieces}; the largest has {area_of(layout.ground[0].area)}"))
    if layout.window is not None:
        rows.append(("", f"within {spans_of(layout.window, 0)}; the rest was not surveyed"))
    return rows


def _left_out(layout: Layout) -> list[Row]:
    if not layout.tops:
        return []
    largest = "".join(
        f"; {area_of(top.area)} at z = {number(float(np.median(top.points[:, 2])), 2)}"
        for top in layout.tops[:MOST_TOPS]
        if top.area >= ROOM_AREA
    )
    area = area_of(sum(top.area for top in layout.tops))
    return [("left out", f"{area} of roofs and other tops that no steps lead to{largest}")]


def _raster(chart: RasterChart) -> list[Row]:
    raster, sizes = chart.raster, chart.raster.cell_sizes
    (rows, columns), cell = raster.heights.shape, sizes.mean(axis=0)
    low, high = np.nanmin(raster.heights), np.nanmax(raster.heights)
    missing = np.count_nonzero(np.isnan(raster.heights)) / raster.heights.size
    walkable = area_of(np.count_nonzero(chart.passable, axis=1) @ sizes.prod(axis=1))
    corners = raster.to_world(raster.corners)
    lines = [
        ("cells", f"{columns:,} × {rows:,}, each {size_of(cell)}"),
        ("size", size_of(cell * (columns, rows))),
        ("bounds", spans_of(_extremes(corners), 2)),
        ("heights", f"{number(float(low), 2)} to {number(float(high), 2)} m"),
    ]
    if not isinstance(raster, Terrain):
        return [("kind", f"floor plan; {missing:.0%} is wall"), *lines, ("walkable", walkable)]
    system = raster.crs_name or "none; plain metres"
    lines.append(("system", system + "; the grid itself is in degrees" * raster.in_degrees))
    if raster.crs is not None:
        (south, west), (north, east) = _extremes(raster.lat_lon(corners))
        lines.append(("degrees", f"lat {south:.5f} to {north:.5f}, lon {west:.5f} to {east:.5f}"))
    kind = "terrain" + f"; {missing:.1%} has no data" * bool(missing)
    return [("kind", kind), *lines, ("walkable", f"{walkable}, on slopes under {FLAT_FOOT:g}°")]


def _extremes(points: Floats) -> Floats:
    return np.array([points.min(axis=0), points.max(axis=0)])
