"""A route seen from above: on shaded terrain, on a floor plan, or on each storey of a building."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from planners.routes.backdrops import (
    COSTS,
    ENDS,
    FLOORS,
    NO_GROUND,
    WAIST,
    color_scale,
    draw_cells,
    draw_raster,
    draw_section,
    on_raster,
    plain_ticks,
)
from planners.routes.routing import CostMap, Route
from planners.routes.styles import color_of
from worlds.arrays import Floats
from worlds.raster import Raster
from worlds.sections import section
from worlds.world import World

BORDER, LEAST_BORDER = 0.35, 60  # round the ways: a share of their extent, and cells
STOREY = 2.4  # m of a route that one panel shows
MOST_STOREYS, MOST_DISCS = 6, 400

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
        plain_ticks(plot)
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
    values = None if costs is None else costs.values
    scale = draw_raster(plot, raster, (low, high), route.passable, values)
    _draw_ways(plot, route, lambda points: on_raster(raster, points))
    return scale


def _draw_building(
    figure: Figure, world: World, route: Route, costs: CostMap | None
) -> tuple[list[Axes], ScalarMappable]:
    """For each storey that a way visits: its walkable faces, and the mesh cut at the waist."""
    from worlds.surface import centres_of, surface_of

    walked = np.vstack([way.path for way in route.ways.values()])
    if costs is None or costs.points is None:
        surface = surface_of(world, walked[[0, -1], :2])
        points = centres_of(surface, np.arange(len(surface.height)))
        values, scale = (
            points[:, 2],
            color_scale(np.append(walked[:, 2], walked[0, 2] + 0.5), FLOORS),
        )
    else:
        points, values, scale = costs.points, costs.values, color_scale(costs.values, COSTS)
    count = min(int(np.ptp(walked[:, 2]) / STOREY) + 1, MOST_STOREYS)
    edges = np.linspace(walked[:, 2].min(), walked[:, 2].max(), count + 1)
    levels = np.linspace(edges[0], edges[-1], count)
    border = max(BORDER * np.ptp(walked[:, :2], axis=0).max(), 4.0) if costs is None else np.inf
    low = np.maximum(walked[:, :2].min(axis=0) - border, points[:, :2].min(axis=0) - 0.5)
    high = np.minimum(walked[:, :2].max(axis=0) + border, points[:, :2].max(axis=0) + 0.5)
    grid = figure.subplots(-(-count // 3), min(count, 3), squeeze=False).ravel()
    for spare in grid[count:]:
        spare.remove()
    triangles = world.vertices[world.faces]
    for plot, level, bottom, top in zip(grid, levels, edges, edges[1:], strict=False):
        here = (points[:, 2] > bottom - 0.3) & (points[:, 2] < top + 0.1)
        here &= ((points[:, :2] >= low) & (points[:, :2] <= high)).all(axis=1)
        draw_cells(plot, points[here], values[here], scale)
        draw_section(plot, section(triangles, level + WAIST))
        _draw_ways(plot, route, lambda points: points, (bottom - 0.1, top + 0.1))
        plot.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect=1, facecolor=NO_GROUND)
        plot.set(xlabel="x (m)", ylabel="y (m)", title=f"z = {level:.1f} m" * (count > 1))
    return list(grid[:count]), scale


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
