"""Figures 2 to 5: the map, its states, the moves between them and what each costs."""

import itertools
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from experiments.examples import EXAMPLES
from experiments.papers import charts
from experiments.papers.charts import BLUE, GREEN, HALO, ORANGE, RED, legend_below, panels
from experiments.papers.items import Claim, Effort, Finding, Table, item, solved
from experiments.papers.mousas.rooms import (
    EIGHT_MOVES,
    FLOOR_STEP,
    SHORTEST,
    STEP_DOWN,
    STEP_UP,
    draw_room,
    extent_of,
    task_in,
)
from experiments.papers.studio import Camera, Shot, photograph
from experiments.routes.scenes import CELL, HIGH, LOW
from mannequin.energy.model import JOULES_PER_KCAL
from planners import Place, Routing, Task, cost_map, read_task, route
from worlds import FloorPlan
from worlds.arrays import Floats
from worlds.raster import north_up

STRAIGHT = 1e-5  # the share by which the price of a straight line may miss its length


def _from_the_middle(heights: Floats, cost: str, routing: Routing) -> Floats:
    """The least cost of each cell of a square plan of an odd size, from its middle one."""
    plan = FloorPlan(heights, north_up(len(heights), CELL))
    middle = Place((CELL * len(heights) / 2,) * 2)
    return cost_map(Task(plan, middle, middle, cost=cost, routing=routing)).values


@item(
    "Figure 2",
    "A map of floor, steps and walls",
    theirs="A sample environment of 600 × 600 pixels, in which white is floor, grey a step and "
    "black an obstacle.",
    differs="The room is ours: the picture of the example steps.toml, as it is read. The same "
    "value is raised into a mesh, so that a whole body can walk in it.",
)
def environment(effort: Effort) -> Finding:
    task = read_task(EXAMPLES / "steps.toml")
    plan, way = task.world, solved(route(replace(task, cost="distance"))).way
    figure, (flat, raised) = panels("ab", 4.9, width_ratios=(1, 1.35))
    draw_room(flat, plan, "The picture, {} × {} pixels".format(*plan.heights.shape))
    legend_below(figure)
    shot = Shot(raised, "Its mesh", Camera((11, 11.4, 0), -150, 42, 33), [])
    photograph(plan.world, [shot], effort, 1.35, zoom=2)
    metres = np.arange(0.0, way.length_m, 0.01)
    points = np.column_stack([np.interp(metres, way.metres, way.path[:, k]) for k in range(2)])
    under = plan.heights[tuple(plan.nearest(plan.to_cells(points))[0].T[::-1])]
    shares = [(plan.heights == 0).mean(), (plan.heights > 0).mean(), np.isnan(plan.heights).mean()]
    claim = Claim(
        "A step can be crossed, and an obstacle cannot.",
        (under > 0).any() and np.isfinite(under).all(),
        "The map is {:.0%} floor, {:.0%} steps and {:.0%} walls. ".format(*shares)
        + f"Its shortest route is on a step for {(under > 0).mean():.0%} of the way, and in a wall "
        f"for {np.isnan(under).mean():.0%}.",
    )
    return Finding([claim], figure)


@item(
    "Figure 3",
    "The grid of states",
    theirs="The map cut into 60 × 60 cells. Each that is clear of the obstacles is a state.",
    differs="Our cells are 0.4 m wide. One is also closed if the body has no room at its centre, "
    "beside a wall, the map's edge or a ledge that is too high to step off.",
)
def states(effort: Effort) -> Finding:
    task = task_in("two doors", SHORTEST)
    plan, passable = task.world, solved(route(task)).passable
    walls = np.isnan(plan.heights)
    figure, plots = panels("ab", 5.6)
    for plot, title in zip(plots, ("60 × 60 cells", "Round the raised door"), strict=True):
        draw_room(plot, plan, title)
        for cells, style, color, label in (
            (passable, ".", BLUE, "a state"),
            (~passable & ~walls, "x", RED, "no room for the body"),
        ):
            centres = plan.to_world(np.argwhere(cells)[:, ::-1].astype(float))
            plot.plot(*centres.T, style, color=color, ms=6 if plot is plots[1] else 2, label=label)
    plots[1].set(xlim=(8, 16), ylim=(8, 16))
    legend_below(figure)
    claim = Claim(
        "No cell of an obstacle is a state.",
        passable.any() and not (passable & walls).any(),
        f"Of {walls.size:,} cells, {passable.sum():,} are states. Of the {walls.sum()} in walls, "
        f"{(passable & walls).sum()} are.",
    )
    return Finding([claim], figure)


def _draw_moves(plot: Axes, moves: Floats, title: str) -> None:
    for move in moves:
        plot.annotate("", move, (0, 0), arrowprops={"arrowstyle": "-|>", "color": RED, "lw": 1})
    plot.plot(*np.mgrid[-3:4, -3:4].reshape(2, -1), ".", color=charts.GREY, ms=4)
    plot.plot(0, 0, "o", color=BLUE, ms=9, zorder=5)
    charts.as_map(plot, title, (-3.5, 3.5), (-3.5, 3.5))
    plot.set_xlabel("cells")


@item(
    "Figure 4",
    "The moves from a cell",
    theirs="A cell, and the eight neighbours to which the character may step.",
    differs="That is our any_angle = false. By default a map of this size is searched with longer "
    "moves, and the route is then freed from the grid. The arrows are read back from maps of the "
    "distance on an empty floor.",
)
def moves(effort: Effort) -> Finding:
    figure, (*stars, curves) = panels("abc", 3.5, width_ratios=(1, 1, 1.4))
    half, found = 25, []
    y, x = np.mgrid[half : -half - 1 : -1, -half : half + 1]
    true = CELL * np.hypot(x, y)
    ring = (np.abs(true / CELL - (half - 4)) < 1.5) & (x >= 0) & (y >= 0)
    angles = np.degrees(np.arctan2(y, x))[ring]
    for plot, routing, color in zip(stars, (EIGHT_MOVES, Routing()), (ORANGE, GREEN), strict=True):
        prices = _from_the_middle(np.zeros(true.shape), "distance", routing)
        excess = prices / np.maximum(true, 1e-9) - 1
        direct = (np.abs(excess) < STRAIGHT) & (np.gcd(x, y) == 1)
        found.append((direct.sum(), excess[ring].max(), direct[half - 1 : half + 2].sum()))
        _draw_moves(plot, np.column_stack([x[direct], y[direct]]), f"{direct.sum()} moves")
        order = np.argsort(angles)
        label = f"{direct.sum()} moves"
        curves.plot(angles[order], 100 * excess[ring][order], color=color, label=label)
    curves.set(xlabel="direction, degrees", ylabel="%", title="How far a distance is overpriced")
    curves.legend(loc="upper center", ncols=2)
    curves.set_ylim(0, 10.5)
    (eight, worst, near), (more, better, _) = found
    claim = Claim(
        "The character steps to each of eight neighbouring cells.",
        eight == near == 8,
        f"There are {eight} direct moves, which overprice a distance by up to {worst:.1%}. The "
        f"default's {more} overprice it by {better:.1%}.",
    )
    return Finding([claim], figure)


@item(
    "Figure 5",
    "What each move costs",
    theirs="The value of a move to each neighbour, by whether it is level, up a step or down one. "
    "Their numbers here are worked from their equations 2 and 5, for a step of 0.25 m.",
    differs="Ours are joules for a person of 75 kg, and count the length of the move. Theirs are "
    "oxygen uptakes in mixed units, so only the ratios can be compared.",
)
def prices(effort: Effort) -> Finding:
    places = {
        "On the floor, before a step": (0.0, 0.0, LOW),
        "On the lower step": (0.0, LOW, HIGH),
        "On the upper step": (LOW, HIGH, HIGH),
    }
    figure, plots = panels("abc", 4.2)
    joules = []
    for plot, (title, levels) in zip(plots, places.items(), strict=True):
        heights = np.tile(np.repeat(levels, (4, 1, 4)), (9, 1))
        near = JOULES_PER_KCAL * _from_the_middle(heights, "energy", EIGHT_MOVES)[3:6, 3:6]
        joules.append(near[1])
        plan = FloorPlan(heights[3:6, 3:6], north_up(3, CELL, (-1.5 * CELL,) * 2))
        draw_room(plot, plan, title)
        plot.set(xticks=np.linspace(*extent_of(plan)[:2], 4), yticks=[])
        for row, column in set(itertools.product(range(3), repeat=2)) - {(1, 1)}:
            at = CELL * np.array([column - 1, 1 - row])
            plot.annotate("", 0.7 * at, (0, 0), arrowprops={"arrowstyle": "-|>", "color": BLUE})
            words = f"{near[row, column]:.0f} J"
            plot.text(*1.08 * at, words, ha="center", va="center", path_effects=HALO)
    legend_below(figure)
    (level, _, up), (down, _, higher), (lower, _, along) = np.array(joules, float).tolist()
    cases = (
        ("Floor to floor", FLOOR_STEP, level),
        ("Floor to step", STEP_UP, up),
        ("Step to floor", STEP_DOWN, down),
        ("Step to a higher one", STEP_UP, higher),
        ("Step to a lower one", STEP_DOWN, lower),
        ("Along a step", FLOOR_STEP, along),
    )
    rows = [
        (name, round(theirs, 2), round(ours), round(theirs / FLOOR_STEP, 1), round(ours / level, 1))
        for name, theirs, ours in cases
    ]
    claim = Claim(
        "A step up costs the most, then a step down, then a level move.",
        up > down > level,
        f"They take {up:.0f}, {down:.0f} and {level:.0f} J.",
    )
    header = ("Move", "Theirs", "Ours, J", "Theirs, in level moves", "Ours, in level moves")
    return Finding([claim], figure, Table(header, rows))


ITEMS = (environment, states, moves, prices)
