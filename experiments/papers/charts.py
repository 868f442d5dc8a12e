"""The look that all the figures share, and what several of them draw on a map."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from mannequin import Motion
from mannequin.footprints import footprints
from planners.routes.backdrops import ENDS, draw_raster, plain_ticks
from worlds import Terrain, World
from worlds.arrays import Bools, Floats, Ints

WIDTH = 11.0  # inches, of every figure
BLUE, RED, GREEN, ORANGE, PURPLE = "#2563b0", "#d1352b", "#2f9150", "#e48a1d", "#7d4fb3"
TEAL, GREY, INK, PALE = "#1799a6", "#8a9099", "#2b3038", "#f4f2ec"
COLORS = (BLUE, RED, GREEN, ORANGE, PURPLE, TEAL, "#b5558f", "#7a6a35")
HALO = [patheffects.withStroke(linewidth=3.6, foreground="white")]
STYLE: Any = {
    "font.size": 10,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "lines.linewidth": 2.0,
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
}


def panels(layout: str, height: float, **ratios: Sequence[float]) -> tuple[Figure, list[Axes]]:
    """A figure, and its plots in the order of their letters. "ab;cc" is two over a wide one."""
    figure = Figure((WIDTH, height), layout="constrained")
    plots = figure.subplot_mosaic(layout, **ratios)
    return figure, [plots[letter] for letter in sorted(plots)]


def legend_below(figure: Figure, columns: int = 6) -> None:
    """One entry for each label in any of the plots."""
    entries = {
        label: handle
        for plot in figure.axes
        for handle, label in zip(*plot.get_legend_handles_labels(), strict=True)
    }
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)


def as_map(plot: Axes, title: str, x: Sequence[float], y: Sequence[float]) -> None:
    plot.set(title=title, xlim=x, ylim=y, aspect=1, xlabel="m", ylabel="", facecolor=PALE)
    plot.spines[:].set_visible(True)


def from_above(plot: Axes, world: World, below: float = 2.0) -> None:
    """A world's parts that begin under a height, in their colours, without its floor."""
    triangles, bottoms = world.vertices[world.faces], np.full(len(world.part_names), np.inf)
    np.minimum.at(bottoms, world.part_of_face, triangles[..., 2].min(axis=1))
    tops = triangles[..., 2].max(axis=1)
    kept = np.flatnonzero((tops > 0.02) & (bottoms[world.part_of_face] < below))
    kept = kept[np.argsort(tops[kept])]
    colors = 0.85 * world.part_colors[world.part_of_face[kept]]
    plot.add_collection(PolyCollection(triangles[kept, :, :2], color=colors, linewidths=0.3))


def draw_kinds(plot: Axes, kinds: Ints, colors: Mapping[str, str], extent: Sequence[float]) -> None:
    """Rows and columns of places in `colors`, with a label for each that occurs."""
    plot.imshow(to_rgba_array(list(colors.values()))[kinds], extent=extent, interpolation="nearest")
    for kind in np.unique(kinds):
        label, color = list(colors.items())[kind]
        plot.plot([], [], "s", color=color, mec=GREY, ms=9, label=label)


def draw_land(plot: Axes, terrain: Terrain, title: str, passable: Bools | None = None) -> None:
    """As on a route's map, but paler, so that thin lines show."""
    draw_raster(plot, terrain, (np.zeros(2, int), np.array(terrain.heights.shape[::-1])), passable)
    plot.images[-1].set(alpha=0.65, interpolation="bilinear")
    plain_ticks(plot)
    plot.set_title(title)


def mark_ends(plot: Axes, line: Floats) -> None:
    for (label, marker, color), end in zip(ENDS, line[[0, -1]], strict=True):
        plot.plot(*end[:2], marker, color=color, markeredgecolor="white", ms=8, label=label)


def draw_footprints(plot: Axes, motion: Motion) -> None:
    prints = footprints(motion)
    for side, (name, color) in enumerate((("left foot", BLUE), ("right foot", ORANGE))):
        soles = prints.outline[prints.side == side, :, :2]
        plot.add_collection(PolyCollection(soles, color=color, lw=0.4, label=name, zorder=3))
