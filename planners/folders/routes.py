"""A route as a folder: result.json, with pictures, a table, and files for other programs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from planners.plugins.stored import stored_plugins
from planners.report import route_report
from planners.routes import geo_files, maps, plots, tables
from planners.routes.routing import CostMap, Route
from planners.routes.ways import Way
from planners.storage.names import (
    COST_FILE,
    COST_PICTURE,
    COST_TIFF,
    CURVE_PICTURE,
    CURVE_TABLE,
    GEOJSON_FILE,
    GPX_FILE,
    KML_FILE,
    MAP_PICTURE,
    PROFILE_PICTURE,
    REPORT_FILE,
    ROUTE_TABLE,
)
from planners.storage.stored import VERSION
from planners.storage.stored_tasks import stored_routing
from planners.storage.summaries import summarised
from planners.storage.writing import write_folder
from worlds.io.archive import pack
from worlds.raster import Raster
from worlds.terrain import Terrain

_GEO_FILES = {KML_FILE: geo_files.kml, GPX_FILE: geo_files.gpx, GEOJSON_FILE: geo_files.geojson}


def save_route(
    route: Route,
    folder: str | Path,
    *,
    cost_map: CostMap | None = None,
    trade_off: Sequence[Way] = (),
    report: bool = True,
) -> list[Path]:
    """Write a route's files, remove those of an earlier result, and give the paths written."""
    world, files = route.task.world, {}
    drawable = route.solved or isinstance(world, Raster)
    if drawable:
        files[MAP_PICTURE] = plots.png(maps.route_map(route))
    if route.solved:
        files |= {
            PROFILE_PICTURE: plots.png(plots.profile(route.ways)),
            ROUTE_TABLE: tables.as_csv(route.ways),
        }
        if isinstance(world, Terrain) and world.crs is not None:
            files |= {name: write(world, route.ways) for name, write in _GEO_FILES.items()}
    if cost_map is not None:
        files |= _cost_files(world, cost_map)
        if drawable:
            files[COST_PICTURE] = plots.png(maps.route_map(route, cost_map))
    if trade_off:
        files[CURVE_PICTURE] = plots.png(plots.trade_off_curve(trade_off, route.ways))
        files[CURVE_TABLE] = tables.as_csv({str(n): way for n, way in enumerate(trade_off, 1)})
    if report:
        files[REPORT_FILE] = route_report(route, cost_map)
    return write_folder(Path(folder), summarised(files, _summary(route)).items())


def _cost_files(world: object, costs: CostMap) -> dict[str, bytes]:
    if isinstance(world, Terrain) and world.crs is not None:
        return {COST_TIFF: geo_files.geotiff(world, costs.values, costs.unit)}
    arrays: dict[str, Any] = {
        "version": VERSION,
        "values": costs.values,
        "unit": costs.unit,
    }
    place: Any = (
        {"transform": world.transform} if isinstance(world, Raster) else {"points": costs.points}
    )
    return {COST_FILE: pack(arrays | place)}


def _summary(route: Route) -> dict[str, Any]:
    task, way = route.task, route.way if route.solved else None
    ways = {name: tables.figures(way) for name, way in route.ways.items()}
    return {
        "version": VERSION,
        "status": route.status,
        "reason": route.reason,
        "seed": 0,
        "timings": dict(route.timings),
        **{n: getattr(way, n, None) for n in ("length_m", "duration_s", "energy_kcal", "climb_m")},
        "warnings": way.warnings if way else [],
        "ways": ways,
        "cost": task.cost if isinstance(task.cost, str) else None,
        "plugins": [each for each in stored_plugins(task) if each["kind"] in ("cost", "gait")],
        "routing": stored_routing(task.routing) | {"pace": task.pace, "speed": task.speed},
        "crs": task.world.world_crs if isinstance(task.world, Terrain) else None,
        "path": np.round(way.path, 6).tolist() if way else [],
    }
