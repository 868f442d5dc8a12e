"""A world seen from above: shaded terrain, a floor plan, or a mesh's cells and its section."""

import math
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import LightSource, LinearSegmentedColormap, Normalize
from matplotlib.transforms import Affine2D

from worlds import tints
from worlds.arrays import Bools, Floats, Ints
from worlds.raster import Raster
from worlds.terrain import Terrain

PIXELS = 1200  # along a map's longer side, at most
WAIST = 0.9  # m above a floor, where a mesh is cut
NO_GROUND, WALL = (0.85, 0.85, 0.85), (0.15, 0.15, 0.17)
STEEP, UNREACHED = (0.55, 0.42, 0.55), (0.5, 0.42, 0.42)
ENDS = (("start", "o", "#1a9641"), ("goal", "s", "black"))
LAND = LinearSegmentedColormap.from_list("land", tints.LAND)
FLOORS = LinearSegmentedColormap.from_list("floors", ["#faf8f2", "#b98a5b"])
COSTS = colormaps["viridis_r"].resampled(20)


def draw_raster(
    plot: Axes,
    raster: Raster,
    between: tuple[Ints, Ints],
    passable: Bools | None,
    costs: np.ndarray | None = None,
) -> ScalarMappable:
    """The heights or the `costs` of the cells from one column and row up to another, in the
    raster's own coordinates."""
    low, high = between
    stride = math.ceil((high - low).max() / PIXELS)
    window = np.s_[low[1] : high[1] : stride, low[0] : high[0] : stride]
    heights, outdoors = raster.heights[window].astype(float), isinstance(raster, Terrain)
    values = heights if costs is None else costs[window]
    scale = color_scale(values, COSTS if costs is not None else LAND if outdoors else FLOORS)
    colors = scale.to_rgba(values)[..., :3]
    colors[np.isnan(values)] = UNREACHED
    if isinstance(raster, Terrain):
        steep = np.isfinite(heights) & np.logical_not(passable is None or passable[window])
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


def on_raster(raster: Raster, points: Floats) -> Floats:
    """From the world's N×2 to the coordinates of `draw_raster`."""
    return Raster.to_world(raster, raster.to_cells(points))


def draw_cells(plot: Axes, points: Floats, values: Floats, scale: ScalarMappable) -> None:
    """Centres of the surface's cells, lowest first within a column, so that the highest shows."""
    from worlds._kernels.ground import CELL

    if len(points):
        low = points[:, :2].min(axis=0) - CELL / 2
        column, row = ((points[:, :2] - low) / CELL).astype(int).T
        image = np.full((row.max() + 1, column.max() + 1), np.nan, np.float32)
        image[row, column] = values
        right, top = low + CELL * np.array(image.shape[::-1])
        plot.imshow(scale.to_rgba(image), origin="lower", extent=(low[0], right, low[1], top))


def draw_section(plot: Axes, segments: Floats) -> None:
    plot.add_collection(LineCollection(list(segments), colors=[WALL], lw=0.8))


def plain_ticks(plot: Axes) -> None:
    """Whole coordinates, however long."""
    plot.ticklabel_format(useOffset=False, style="plain")
    plot.locator_params(nbins=6)
    plot.tick_params("x", labelrotation=30 * (max(map(abs, plot.get_xlim())) >= 1e4))


def color_scale(values: np.ndarray, colors: Any) -> ScalarMappable:
    known = values[np.isfinite(values)]
    return ScalarMappable(
        Normalize(*((known.min(), known.max()) if len(known) else (0, 0))), colors
    )


def _shaded(terrain: Terrain, window: Any, colors: Floats, stride: int, plain: bool) -> Floats:
    """Lit from the north-west and, unless `plain`, darker on hard going and blue where closed."""
    if terrain.cover is not None and not plain:
        colors = tints.by_ground(colors, np.array(terrain.factors)[terrain.cover[window]])
    heights = terrain.heights[window].astype(float)
    if min(heights.shape) < 2:
        return colors
    a, _, _, _, e, _ = terrain.transform
    across, along = stride * terrain.cell_sizes.mean(axis=0)
    south, east = np.gradient(heights, math.copysign(along, -e), math.copysign(across, a))
    normals = np.nan_to_num(np.stack([-east, south, np.full_like(east, 0.6)], axis=-1))
    light = normals @ LightSource().direction / np.linalg.norm(normals, axis=-1)
    return np.clip(colors * (0.5 + 0.68 * np.maximum(light, 0.0))[..., None], 0.0, 1.0)
