"""Figures 1 to 4: a route over terrain, the graph under it, and the two searches."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from experiments.benchmarks.reference import data_folder
from experiments.papers import charts
from experiments.papers.charts import BLUE, HALO, INK, ORANGE, PURPLE, RED, legend_below, panels
from experiments.papers.items import Claim, Effort, Finding, Table, item, solved
from experiments.papers.wood.searches import (
    GREEDS,
    MOVES,
    ends_of,
    ours,
    task_of,
    theirs,
    watt_metres,
)
from mannequin.energy.model import JOULES_PER_KCAL
from planners import Place, Routing, Task, route
from planners.routes.backdrops import on_raster
from worlds import Terrain, read_terrain
from worlds.arrays import Floats

BUTTE = "terrain/big_butte.tif"
ACROSS = ((0.12, 0.6), (0.88, 0.52))  # the ends on it, as shares of its columns and rows
PICTURED = 1  # the trial of their Figures 3 and 4


def _draw_line(plot: Axes, terrain: Terrain, points: Floats, color: str, label: str) -> None:
    line = on_raster(terrain, points[:, :2])
    plot.plot(*line.T, color=color, label=label, path_effects=HALO)
    charts.mark_ends(plot, line)


def _real_land() -> tuple[Task, str]:
    """A task over real ground where the public data has it, and a note of which it is."""
    if (folder := data_folder()) is None or not (folder / BUTTE).is_file():
        return replace(task_of(2), routing=Routing()), (
            f"The public data's {BUTTE} is absent, so these are seeded hills. Set MANNEQUIN_DATA "
            "to the data's folder for real ground."
        )
    terrain = read_terrain(folder / BUTTE)
    ends = terrain.to_world(np.multiply(ACROSS, terrain.heights.shape[::-1]))
    note = "The ground is Big Southern Butte, Idaho, from the WindNinja project's elevation file."
    return Task(terrain, *map(Place, ends)), note


@item(
    "Figure 1",
    "The route of least energy over terrain",
    theirs="A line of least calories, laid over a landscape in Google Earth.",
    differs="We read an elevation file. These routes have our defaults: LCDA's energy at Tobler's "
    "pace, with stamina, and free of the grid's directions. Even the shortest keeps off ground "
    "that is too steep to stand on.",
)
def landscape(effort: Effort) -> Finding:
    task, note = _real_land()
    found = solved(route(task))
    ways = found.ways
    figure, (land, profile) = panels("ab", 4.9, width_ratios=(1.1, 1))
    charts.draw_land(land, task.world, "From above", found.passable)
    rows = []
    for name, color in (("shortest", BLUE), ("least energy", RED)):
        way = ways[name]
        _draw_line(land, task.world, way.path, color, name)
        profile.plot(way.metres / 1000, way.path[:, 2], color=color)
        figures = (way.length_m, way.climb_m, way.duration_s / 60, way.energy_kcal)
        rows.append((name, *map(round, figures)))
    profile.set(xlabel="km", ylabel="height, m", title="Along each route")
    legend_below(figure)
    short, easy = ways["shortest"], ways["least energy"]
    claim = Claim(
        "Counting calories keeps a route off the high ground that distance alone would cross.",
        easy.climb_m < short.climb_m and easy.energy_kcal < short.energy_kcal,
        f"It is {easy.length_m / short.length_m - 1:.0%} longer, climbs "
        f"{short.climb_m - easy.climb_m:.0f} m less, and saves "
        f"{1 - easy.energy_kcal / short.energy_kcal:.0%} of the energy.",
    )
    header = ("Route", "Length, m", "Climb, m", "Time, min", "Energy, kcal")
    return Finding([claim], figure, Table(header, rows), note)


@item(
    "Figure 2",
    "The graph",
    theirs="A piece of the grid's graph, whose edges run both ways.",
    differs="We keep no graph: a cell's neighbours are found by arithmetic. These are the costs of "
    "our routes to and from the neighbours of one cell, on the hills of Test 2.",
)
def graph(effort: Effort) -> Finding:
    task = task_of(PICTURED)
    terrain, inner = task.world, np.s_[1:-1, 1:-1]
    slope = np.hypot(*np.gradient(terrain.heights))[inner]
    typical = np.abs(slope - np.median(slope)).argmin()
    middle = np.array(np.unravel_index(typical, slope.shape)[::-1]) + 1
    here, *near = map(Place, terrain.to_world(np.vstack([middle, middle + MOVES]).astype(float)))

    def kcal(start: Place, goal: Place) -> float:
        way = solved(route(replace(task, start=start, goal=goal), compare=False)).way
        return way.cost / JOULES_PER_KCAL

    costs = np.array([(kcal(here, other), kcal(other, here)) for other in near])
    rises = terrain.heights[*(middle + MOVES).T[::-1]] - terrain.heights[*middle[::-1]]
    figure, plots = panels("ab", 4.9)
    disc = {"boxstyle": "circle", "fc": "white", "ec": INK}
    centred = {"ha": "center", "va": "center"}
    for plot, prices, title, head in zip(
        plots, costs.T, ("Out", "In"), ("-|>", "<|-"), strict=True
    ):
        for move, rise, price in zip(MOVES * (1, -1), rises, prices, strict=True):
            color = RED if (rise > 0) == (title == "Out") else BLUE
            arrow = {"arrowstyle": head, "color": color, "lw": 1.8, "shrinkA": 24, "shrinkB": 27}
            plot.annotate("", move, (0, 0), arrowprops=arrow)
            plot.text(*move, f"{rise:+.1f} m", bbox=disc, size=9, **centred)
            box = {"fc": "white", "ec": "none", "pad": 1}
            plot.text(*0.5 * move, f"{price:.1f}", bbox=box, weight="bold", **centred)
        plot.text(0, 0, "  0 m  ", bbox=disc, size=9, **centred)
        plot.set(title=f"{title}, in kcal", xlim=(-1.25, 1.25), ylim=(-1.25, 1.25), aspect=1)
        plot.set_axis_off()
    for color, label in ((RED, "uphill"), (BLUE, "downhill")):
        plots[0].plot([], [], color=color, label=label)
    legend_below(figure)
    up, down = np.where(rises > 0, costs.T, costs.T[::-1])
    claim = Claim(
        "Each edge can be walked both ways, and costs more uphill.",
        (up > down).all(),
        f"Of the {len(up)} edges, {(up > down).sum()} cost more uphill, by up to "
        f"{(up / down).max():.1f} times.",
    )
    return Finding([claim], figure)


def _draw_theirs(plot: Axes, name: str, color: str) -> None:
    terrain, found = task_of(PICTURED).world, theirs(PICTURED, name)
    charts.draw_land(plot, terrain, f"Their {name}: {len(found.tested):,} nodes")
    tested = np.zeros(terrain.heights.shape)
    tested[*found.tested.T[::-1]] = 1.0
    cells = np.argwhere(np.ones_like(tested))[:, ::-1].astype(float)
    x, y = on_raster(terrain, terrain.to_world(cells)).T.reshape(2, *tested.shape)
    plot.contourf(x, y, tested, [0.5, 1.5], colors=BLUE, alpha=0.3)
    plot.plot([], [], "s", color=BLUE, alpha=0.3, ms=9, label="the nodes that they test")
    line = terrain.to_world(found.cells.astype(float))
    _draw_line(plot, terrain, line, color, f"their {name}")


def _draw_ours(plot: Axes, name: str, method: str) -> None:
    terrain, way = task_of(PICTURED).world, ours(PICTURED, method).way
    charts.draw_land(plot, terrain, f"Our {name}: {way.expanded:,} nodes")
    _draw_line(plot, terrain, way.path, RED, "ours")


@item(
    "Figure 3",
    "Dijkstra's route",
    theirs="The route of their Test 2 by Dijkstra's search, in Google Earth.",
    differs="The ends are theirs, and the hills are ours. On the left is their method, rerun with "
    "watts times metres. On the right is ours, held to the same eight moves.",
)
def dijkstra(effort: Effort) -> Finding:
    figure, (left, right) = panels("ab", 5.9)
    _draw_theirs(left, "Dijkstra", ORANGE)
    _draw_ours(right, "Dijkstra", "dijkstra")
    legend_below(figure)
    task, found = task_of(PICTURED), theirs(PICTURED, "Dijkstra")
    start, goal = ends_of(task)
    count = np.abs(np.subtract(goal, start)).max() + 1
    straight = np.rint(np.linspace(start, goal, count)).astype(int)
    direct = watt_metres(task.world, straight[:-1], straight[1:]).sum()
    easy, short = solved(route(task)).ways.values()
    claim = Claim(
        "The search finds a route that winds to save energy.",
        found.weight < direct and easy.energy_kcal < short.energy_kcal,
        f"By their weights, their route saves {1 - found.weight / direct:.0%} on the straight "
        f"chain of cells. Ours takes {easy.energy_kcal:.0f} kcal, and our shortest "
        f"{short.energy_kcal:.0f}.",
    )
    return Finding([claim], figure)


@item(
    "Figure 4",
    "A*'s route",
    theirs="The same ends by A*, which takes another route.",
    differs="Their A* is rerun as they describe it, and again with its estimate doubled, to show "
    "what an estimate that is too high does. Ours is never too high.",
)
def astar(effort: Effort) -> Finding:
    figure, (*plots, last) = panels("abc", 4.3)
    exact, plain, doubled = GREEDS
    for plot, name, color in zip(plots, (plain, doubled), (ORANGE, PURPLE), strict=True):
        _draw_theirs(plot, name, color)
    _draw_ours(last, "A*", "astar")
    for plot in (*plots, last):
        plot.locator_params(nbins=4)
    legend_below(figure)
    weights = {name: theirs(PICTURED, name).weight for name in GREEDS}
    costs = [ours(PICTURED, method).way.energy_kcal for method in ("astar", "dijkstra")]
    claim = Claim(
        "A* takes another route than Dijkstra's search, which costs a little more.",
        weights[plain] > weights[exact] * (1 + 1e-6),
        f"As described it costs {weights[plain] / weights[exact] - 1:.2%} more here, and with the "
        f"estimate doubled {weights[doubled] / weights[exact] - 1:.2%}. Our A* and our Dijkstra "
        f"take {costs[0]:.2f} and {costs[1]:.2f} kcal.",
    )
    return Finding([claim], figure)


ITEMS = (landscape, graph, dijkstra, astar)
