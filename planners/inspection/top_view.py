"""A labelled top view from which to read coordinates, with a panel for each storey."""

import math
import warnings
from collections.abc import Sequence

import numpy as np
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import AutoMinorLocator, MaxNLocator, MultipleLocator
from scipy.spatial import KDTree

from planners.inspection.findings import Findings
from planners.inspection.labels import label_parts, part_bounds, shown
from planners.inspection.proportions import faces_of
from planners.inspection.storeys import SUNKEN, Layout, Storey
from planners.inspection.wording import area_of, number, settings_of
from planners.routes import backdrops
from planners.routes.backdrops import ENDS, WAIST, WALL, draw_cells
from planners.routes.chart import RasterChart
from planners.routes.plots import DPI, png
from worlds._kernels.ground import CELL
from worlds.arrays import Floats
from worlds.footing import SILL
from worlds.sections import section
from worlds.surface import centres_of
from worlds.world import World

SHEET, LEAST_PANEL = (14.0, 11.0), 6.5  # inches for all the panels; along one's longer side
MARGINS = (0.9, 0.9)  # inches round a panel, for its axes and title
TICK_GAP = 0.55  # inches, at least
MOST_PANELS, MOST_CUTS, MOST_FACES = 24, 12, 20_000
BORDER, SURROUNDS = 0.03, 0.5  # of the view; of the walls' extent, for the ground round them
NEAR_A_CUT = 1.5  # m from ground that is off its storey's level, within which it has its own cut
ON_A_SLOPE = 0.25  # m: nearer than a wall can be to walkable ground
FLOOR, LOW, WALKABLE, APART = "#ebe8df", "#c9b79c", "#b5e0b0", "#f6dc8c"
RELIEF = ("#5b9bd5", WALKABLE, "#1f7a4d")  # below a storey's level, on it, and above it
KEY = {
    "walkable": WALKABLE,
    "walkable, but not joined to the largest area": APART,
    "floor too near a wall or an edge": FLOOR,
    "low things": LOW,
}


def top_view(found: Findings) -> bytes:
    """As a PNG."""
    figure = Figure(dpi=DPI, layout="constrained")
    title = shown(found.path.name, 60)
    title += f", guessing {settings_of(found.guessed)}" * bool(found.guessed)
    figure.suptitle(title, parse_math=False)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        is_partial = found.layout is not None and found.layout.window is not None
        if found.chart is not None:
            _draw_map(figure, found, found.chart)
        elif found.layout and found.layout.storeys and not (found.doubted and is_partial):
            _draw_storeys(figure, found, found.layout)
        else:
            _draw_outline(figure, found, found.task.world)
        return png(figure)


def _draw_map(figure: Figure, found: Findings, chart: RasterChart) -> None:
    raster = chart.raster
    cells = np.array(raster.heights.shape[::-1])
    (plot,) = _panels(figure, 1, cells * raster.cell_sizes.mean(axis=0))
    scale = backdrops.draw_raster(plot, raster, (0 * cells, cells), chart.passable)
    if scale.norm.vmin != scale.norm.vmax:
        figure.colorbar(scale, ax=plot, label="height (m)", shrink=0.6)
    if plot.get_legend_handles_labels()[0]:
        figure.legend(loc="outside lower center")
    _rule(plot)
    if found.is_task:
        ends = np.array([found.task.start.position[:2], found.task.goal.position[:2]])
        _mark_ends(plot, backdrops.on_raster(raster, ends), [True, True])


def _draw_outline(figure: Figure, found: Findings, world: World) -> None:
    """Of a load, or of a mesh whose ground would tell nothing: its faces, shaded by height."""
    view = _padded(np.vstack([world.bounds[:, :2], *_ends(found)]))
    (plot,) = _panels(figure, 1, np.ptp(view, axis=0), share=0.6)
    faces = faces_of(world)
    corners = faces.corners[np.argsort(-faces.areas)[:MOST_FACES]]
    corners = corners[np.argsort(corners[..., 2].mean(axis=1))]
    scale = backdrops.color_scale(
        world.bounds[:, 2], LinearSegmentedColormap.from_list("", [FLOOR, LOW, "#a58d68"])
    )
    colors = scale.to_rgba(corners[..., 2].mean(axis=1))
    plot.add_collection(PolyCollection(list(corners[..., :2]), color=colors, lw=0.4))
    backdrops.draw_section(plot, section(corners, world.bounds[:, 2].mean()))
    figure.colorbar(scale, ax=plot, label="z (m)", shrink=0.6)
    _frame(plot, view)
    _mark_ends(plot, _ends(found), [True, True])


def _draw_storeys(figure: Figure, found: Findings, layout: Layout) -> None:
    world, surface = found.task.world, layout.system.ground.surface
    assert found.focus is not None and found.mesh is not None
    reach = max(SURROUNDS * np.ptp(found.focus[:, :2], axis=0).max(), 10.0)
    around = world.bounds[:, :2].clip(*(found.focus[:, :2] + [[-reach], [reach]]))
    around = around if layout.window is None else around.clip(*layout.window)
    view = _padded(np.vstack([around, *_ends(found)]))
    spans = centres_of(surface, np.arange(len(surface.height)))
    storeys, triangles = layout.storeys[:MOST_PANELS], world.vertices[world.faces]
    uneven = np.vstack([region.points[~region.level] for region in layout.ground])
    slopes = KDTree(uneven, balanced_tree=False)
    plots = _panels(figure, len(storeys), np.ptp(view, axis=0))
    for n, (plot, storey) in enumerate(zip(plots, storeys, strict=True)):
        _draw_storey(figure, plot, storey, spans)
        backdrops.draw_section(plot, _cut(triangles, storey, slopes))
        _frame(plot, view)
        title = f"storey {n + 1} of {len(layout.storeys)}: " * (len(layout.storeys) > 1)
        plot.set_title(f"{title}z = {number(storey.z)} m, {area_of(storey.area)}", size=11)
        if found.is_task:
            places = (found.task.start.position, found.task.goal.position)
            _mark_ends(plot, _ends(found), [_storey_of(layout, p) == n for p in places])
    key = [
        Patch(color=color, label=label)
        for label, color in KEY.items()
        if color != APART or len(layout.ground) > 1
    ]
    cut = Line2D([], [], color=WALL, label=f"cut {WAIST:g} m above the ground")
    columns = 3 if figure.get_figwidth() > 9.0 else 2
    figure.legend(
        handles=[*key, cut], loc="outside lower center", ncols=columns, frameon=False, fontsize=9
    )
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    bounds = part_bounds(found.mesh)
    for plot, storey in zip(plots, storeys, strict=True):
        label_parts(plot, found.mesh.part_names, bounds, storey.z)


def _draw_storey(figure: Figure, plot: Axes, storey: Storey, spans: Floats) -> None:
    over = spans[:, 2] - storey.z
    _fill(plot, spans[(over > -SUNKEN) & (over <= 2 * SILL)], FLOOR)
    _fill(plot, spans[(over > 2 * SILL) & (over <= WAIST)], LOW)
    _fill(plot, storey.points[storey.regions > 0], APART)
    points = storey.points[storey.regions == 0]
    relief = float(np.abs(points[:, 2] - storey.z).max(initial=0.0))
    if relief <= 2 * SILL:
        _fill(plot, points, WALKABLE)
        return
    colors = LinearSegmentedColormap.from_list("relief", RELIEF, N=255)  # odd, for a middle
    scale = ScalarMappable(Normalize(storey.z - relief, storey.z + relief), colors)
    draw_cells(plot, points, points[:, 2], scale)
    bar = figure.colorbar(scale, cax=plot.inset_axes((1.02, 0.3, 0.025, 0.4)))
    bar.ax.set(ylim=(points[:, 2].min(), points[:, 2].max()))
    bar.ax.set_title("z", size=9)
    bar.ax.tick_params(labelsize=8)


def _fill(plot: Axes, points: Floats, color: str) -> None:
    draw_cells(plot, points, points[:, 2], ScalarMappable(Normalize(0, 1), ListedColormap([color])))


def _cut(triangles: Floats, storey: Storey, slopes: KDTree) -> Floats:
    """At the waist: over the storey's level, and round its ramps and stairs, over those. Where the
    cut meets `slopes` themselves it is left out, or it would look like a wall across them."""
    over = storey.points[:, 2] - storey.z
    band = max(WAIST, np.ptp(over) / MOST_CUTS)
    bands, cuts = np.round(over / band), []
    for n in np.union1d(bands, 0):
        z = storey.z + n * band + WAIST
        segments = section(triangles, z)
        middles = np.column_stack([segments.mean(axis=1), np.full(len(segments), z)])
        shown = np.isinf(slopes.query(middles, distance_upper_bound=ON_A_SLOPE)[0])
        if n:
            near = KDTree(storey.points[bands == n, :2], balanced_tree=False)
            shown &= np.isfinite(near.query(middles[:, :2], distance_upper_bound=NEAR_A_CUT)[0])
        cuts.append(segments[shown])
    return np.concatenate(cuts)


def _storey_of(layout: Layout, position: Sequence[float]) -> int:
    """By its height or, if it has none, the lowest whose ground is nearest."""
    if len(position) == 3:
        return int(np.searchsorted([s.z for s in layout.storeys[1:]], position[2] + SUNKEN))
    gaps = [np.hypot(*(storey.points[:, :2] - position).T).min() for storey in layout.storeys]
    return int(np.maximum(gaps, CELL).argmin())


def _ends(found: Findings) -> Floats:
    places = (found.task.start, found.task.goal) * found.is_task
    return np.array([place.position[:2] for place in places]).reshape(-1, 2)


def _mark_ends(plot: Axes, ends: Floats, here: list[bool]) -> None:
    halo = [patheffects.withStroke(linewidth=3.0, foreground="white")]
    for end, is_here, (name, marker, color) in zip(ends, here, ENDS, strict=False):
        if is_here:
            plot.plot(*end, marker, color=color, mec="white", ms=10)
            text = plot.annotate(name, tuple(end), (0, 8), textcoords="offset points", ha="center")
            text.set(color=color, weight="bold", path_effects=halo)


def _padded(points: Floats) -> Floats:
    view = np.array([points.min(axis=0), points.max(axis=0)])
    longest = np.ptp(view, axis=0).max() or 1.0
    border = np.maximum(BORDER * longest, (longest / 6 - np.ptp(view, axis=0)) / 2)
    return np.asarray(view + [-border, border])


def _panels(figure: Figure, count: int, extent: Floats, share: float = 1.0) -> list[Axes]:
    """In as many columns as make them largest."""

    def inches(columns: int) -> float:
        return float((np.array(SHEET) / (columns, math.ceil(count / columns)) / extent).min())

    columns = max(range(1, count + 1), key=inches)
    grid = np.array([columns, math.ceil(count / columns)])
    panel = extent * max(share * inches(columns), LEAST_PANEL / extent.max())
    figure.set_size_inches(np.maximum(grid * (panel + MARGINS) + (0.6, 1.0), (6.5, 3.0)))
    return [figure.add_subplot(grid[1], grid[0], n + 1) for n in range(count)]


def _frame(plot: Axes, view: Floats) -> None:
    plot.set(xlim=view[:, 0], ylim=view[:, 1], aspect=1, xlabel="x (m)", ylabel="y (m)")
    _rule(plot)


def _rule(plot: Axes) -> None:
    """One step for both axes, and a fine grid."""
    backdrops.plain_ticks(plot)
    plot.apply_aspect()
    inches = np.abs(plot.bbox.size).max() / DPI
    longest = np.abs(plot.viewLim.size).max()
    ticks = MaxNLocator(max(int(inches / TICK_GAP), 2), steps=[1, 2, 5, 10]).tick_values(0, longest)
    for axis in (plot.xaxis, plot.yaxis):
        axis.set_major_locator(MultipleLocator(ticks[1] - ticks[0]))
        axis.set_minor_locator(AutoMinorLocator())
    plot.tick_params(labelsize=9)
    plot.grid(color="black", alpha=0.28, lw=0.5)
    plot.grid(which="minor", color="black", alpha=0.09, lw=0.4)
