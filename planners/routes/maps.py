"""A route seen from above: on shaded terrain, on a floor plan, or on each storey of a building."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib import colormaps, patheffects
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import LightSource, LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from planners.routes.routing import CostMap, Route
from planners.routes.styles import color_of
from worlds.arrays import Floats
from worlds.raster import Raster
from worlds.terrain import Terrain
from worlds.world import World

PIXELS = 1200  # along a map's longer side, at most
BORDER, LEAST_BORDER = 0.35, 60  # round the ways: a share of their extent, and cells
STOREY, WAIST = 2.4, 0.9  # m of a route that one panel shows; m above it, where the mesh is cut
MOST_STOREYS, MOST_DISCS = 6, 400
NO_GROUND, WALL, WATER = (0.85, 0.85, 0.85), (0.15, 0.15, 0.17), (0.45, 0.65, 0.9)
STEEP, UNREACHED = (0.55, 0.42, 0.55), (0.5, 0.42, 0.42)
ENDS = (("start", "o", "#1a9641"), ("goal", "s", "black"))
LAND = LinearSegmentedColormap.from_list("land", ["#5f9e62", "#d9d389", "#b98a5b", "#f4f0ea"])
FLOORS = LinearSegmentedColormap.from_list("floors", ["#faf8f2", "#b98a5b"])
COSTS = colormaps["viridis_r"].resampled(20)

Projection = Callable[[Floats], Floats]  # from the world's N×2 to those of a plot


def route_map(route: Route, costs: CostMap | None = None) -> Figure:
    """The ways over the ground or, if they are given, over the costs from the start."""
    figure, world = Figure((9.0, 7.5), layout="constrained"), route.task.world
    if isinstance(world, Raster):
        plots = [figure.subplots()]
        scale = _draw_raster(plots[0], world, route, costs)
    else:
        plots, scale = _draw_building(figure, world, route, costs)
    if scale.norm.vmin != scale.norm.vmax:
        label = (
            "height (m)"
            if costs is None
            else f"cost from the start {costs.unit and f'({costs.unit})'}"
        )
        figure.colorbar(scale, ax=plots, label=label, shrink=0.6)
    figure.legend(*plots[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    for plot in plots:
        plot.ticklabel_format(useOffset=False, style="plain")
        plot.locator_params(nbins=6)
        plot.tick_params("x", labelrotation=30 * (max(map(abs, plot.get_xlim())) >= 1e4))
    return figure


def _draw_raster(plot: Axes, raster: Raster, route: Route, costs: CostMap | None) -> ScalarMappable:
    """In the raster's own coordinates."""
    shape = np.array(raster.heights.shape[::-1])
    low, high = np.zeros(2, int), shape
    if route.solved and costs is None:
        cells = raster.to_cells(np.vstack([way.path[:, :2] for way in route.ways.values()]))
        border = max(BORDER * np.ptp(cells, axis=0).max(), LEAST_BORDER)
        low = np.maximum(cells.min(axis=0) - border, 0).astype(int)
        high = np.minimum(cells.max(axis=0) + border, shape).astype(int)
    stride = math.ceil((high - low).max() / PIXELS)
    window = np.s_[low[1] : high[1] : stride, low[0] : high[0] : stride]
    heights, outdoors = raster.heights[window].astype(float), isinstance(raster, Terrain)
    values = heights if costs is None else costs.values[window]
    scale = _scale(values, COSTS if costs else LAND if outdoors else FLOORS)
    colors = scale.to_rgba(values)[..., :3]
    colors[np.isnan(values)] = UNREACHED
    if isinstance(raster, Terrain):
        steep = np.isfinite(heights) & np.logical_not(
            route.passable is None or route.passable[window]
        )
        if costs is None and steep.any():
            colors[steep] = STEEP
            plot.plot([], [], "s", color=STEEP, label="too steep")
        colors = _shaded(raster, window, colors, stride, plain=costs is not None)
    colors[np.isnan(heights)] = NO_GROUND if outdoors else WALL
    a, b, c, d, e, f = raster.transform
    placing = Affine2D.from_values(a, d, b, e, c, f) + plot.transData
    (left, top), (right, bottom) = low, low + stride * np.array(heights.shape[::-1])
    smooth = "bilinear" if outdoors and heights.size > 2500 else "auto"
    plot.imshow(colors, extent=(left, right, bottom, top), transform=placing, interpolation=smooth)

    def project(points: Floats) -> Floats:
        return Raster.to_world(raster, raster.to_cells(points))

    _draw_ways(plot, route, project)
    corners = np.array([low, high, (low[0], high[1]), (high[0], low[1])]) - 0.5
    x, y = Raster.to_world(raster, corners).T
    rows_down = not outdoors and e > 0.0 and b == 0.0  # as the text of a Moving AI map reads
    plot.set(xlim=(x.min(), x.max()), ylim=(y.min(), y.max())[:: -1 if rows_down else 1])
    if isinstance(raster, Terrain) and raster.in_degrees:
        plot.set(xlabel="longitude", ylabel="latitude", aspect=1 / math.cos(math.radians(y.mean())))
    else:
        unit = raster.crs_name if isinstance(raster, Terrain) and raster.crs else "m"
        plot.set_xlabel(f"x ({unit})", parse_math=False)
        plot.set_ylabel(f"y ({unit})", parse_math=False)
    return scale


def _shaded(terrain: Terrain, window: Any, colors: Floats, stride: int, plain: bool) -> Floats:
    """Lit from the north-west and, unless `plain`, darker on hard going and blue where closed."""
    if terrain.cover is not None and not plain:
        factors = np.array(terrain.factors)[terrain.cover[window]][..., None]
        colors = np.where(np.isinf(factors), WATER, colors * np.minimum(factors, 3.0) ** -0.4)
    heights = terrain.heights[window].astype(float)
    if min(heights.shape) < 2:
        return colors
    a, _, _, _, e, _ = terrain.transform
    across, along = stride * terrain.cell_sizes.mean(axis=0)
    south, east = np.gradient(heights, math.copysign(along, -e), math.copysign(across, a))
    normals = np.nan_to_num(np.stack([-east, south, np.full_like(east, 0.6)], axis=-1))
    light = normals @ LightSource().direction / np.linalg.norm(normals, axis=-1)
    return np.clip(colors * (0.5 + 0.68 * np.maximum(light, 0.0))[..., None], 0.0, 1.0)


def _draw_building(
    figure: Figure, world: World, route: Route, costs: CostMap | None
) -> tuple[list[Axes], ScalarMappable]:
    """For each storey that a way visits: its walkable faces, and the mesh cut at the waist."""
    from worlds.surface import centres_of, surface_of

    walked = np.vstack([way.path for way in route.ways.values()])
    if costs is None or costs.points is None:
        surface = surface_of(world, walked[[0, -1], :2])
        points = centres_of(surface, np.arange(len(surface.height)))
        values, scale = points[:, 2], _scale(np.append(walked[:, 2], walked[0, 2] + 0.5), FLOORS)
    else:
        points, values, scale = costs.points, costs.values, _scale(costs.values, COSTS)
    count = min(int(np.ptp(walked[:, 2]) / STOREY) + 1, MOST_STOREYS)
    edges = np.linspace(walked[:, 2].min(), walked[:, 2].max(), count + 1)
    levels = np.linspace(edges[0], edges[-1], count)
    border = max(BORDER * np.ptp(walked[:, :2], axis=0).max(), 4.0) if costs is None else np.inf
    low = np.maximum(walked[:, :2].min(axis=0) - border, points[:, :2].min(axis=0) - 0.5)
    high = np.minimum(walked[:, :2].max(axis=0) + border, points[:, :2].max(axis=0) + 0.5)
    grid = figure.subplots(-(-count // 3), min(count, 3), squeeze=False).ravel()
    for spare in grid[count:]:
        spare.remove()
    for plot, level, bottom, top in zip(grid, levels, edges, edges[1:], strict=False):
        here = (points[:, 2] > bottom - 0.3) & (points[:, 2] < top + 0.1)
        here &= ((points[:, :2] >= low) & (points[:, :2] <= high)).all(axis=1)
        _draw_cells(plot, points[here], values[here], scale)
        plot.add_collection(
            LineCollection(list(_section(world, level + WAIST)), colors=[WALL], lw=0.8)
        )
        _draw_ways(plot, route, lambda points: points, (bottom - 0.1, top + 0.1))
        plot.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect=1, facecolor=NO_GROUND)
        plot.set(xlabel="x (m)", ylabel="y (m)", title=f"z = {level:.1f} m" * (count > 1))
    return list(grid[:count]), scale


def _draw_cells(plot: Axes, points: Floats, values: Floats, scale: ScalarMappable) -> None:
    """Centres of the surface's cells, lowest first within a column, so that the highest shows."""
    from worlds._kernels.ground import CELL

    if len(points):
        low = points[:, :2].min(axis=0) - CELL / 2
        column, row = ((points[:, :2] - low) / CELL).astype(int).T
        image = np.full((row.max() + 1, column.max() + 1), np.nan, np.float32)
        image[row, column] = values
        right, top = low + CELL * np.array(image.shape[::-1])
        plot.imshow(scale.to_rgba(image), origin="lower", extent=(low[0], right, low[1], top))


def _section(world: World, height: float) -> Floats:
    """The segments (N×2×2) in which a level plane cuts the mesh."""
    above = world.vertices[:, 2][world.faces] > height
    cut = above.any(axis=1) & ~above.all(axis=1)
    crossing, triangles = (
        (above != np.roll(above, -1, axis=1))[cut],
        world.vertices[world.faces[cut]],
    )
    a, b = triangles[crossing], np.roll(triangles, -1, axis=1)[crossing]
    points = a + (b - a) * ((height - a[:, 2]) / (b[:, 2] - a[:, 2]))[:, None]
    return points[:, :2].reshape(-1, 2, 2)


def _draw_ways(
    plot: Axes, route: Route, project: Projection, within: tuple[float, float] = (-np.inf, np.inf)
) -> None:
    """In full where their height is `within` a range, and faintly elsewhere."""
    outline = [patheffects.withStroke(linewidth=3.6, foreground="white")]
    for order, (name, way) in enumerate(route.ways.items()):
        line, color = project(way.path[:, :2]), color_of(name)
        shown = (way.path[:, 2:] >= within[0]) & (way.path[:, 2:] <= within[1])
        label = f"{name}: {way.length_m:,.1f} m, {way.energy_kcal:,.2f} kcal"
        plot.plot(*line.T, color=color, lw=0.8, alpha=0.35)
        style: dict[str, Any] = {"ls": "--"} if order else {"path_effects": outline}
        plot.plot(*np.where(shown, line, np.nan).T, color=color, lw=2.0, label=label, **style)
    if route.solved and len(discs := route.way.corridor):
        discs = discs[:: math.ceil(len(discs) / MOST_DISCS)]
        centres = project(discs[:, :2])
        x, y = (project(discs[:, :2] + discs[:, 3:] * axis) - centres for axis in np.eye(2))
        circles = (
            Path.unit_circle().transformed(Affine2D().scale(*size).translate(*centre))
            for centre, size in zip(centres, np.hypot(x, y), strict=True)
        )
        union = Path.make_compound_path(*circles)
        plot.add_patch(PathPatch(union, color="#2b8cd6", alpha=0.18, lw=0, label="corridor"))
        plot.plot(*centres.T, color="0.35", lw=0.8, label="backbone")
    ends = project(np.array([route.task.start.position[:2], route.task.goal.position[:2]]))
    heights = route.way.path[[0, -1], 2] if route.solved else np.zeros(2)
    for end, z, (name, marker, color) in zip(ends, heights, ENDS, strict=True):
        alpha = 1.0 if within[0] <= z <= within[1] else 0.2
        plot.plot(*end, marker, color=color, mec="white", ms=9, label=name, alpha=alpha)


def _scale(values: np.ndarray, colors: Any) -> ScalarMappable:
    known = values[np.isfinite(values)]
    return ScalarMappable(
        Normalize(*((known.min(), known.max()) if len(known) else (0, 0))), colors
    )
