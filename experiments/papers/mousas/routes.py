"""Figures 1, 6 and 7: over the steps, or round them."""

import numpy as np
from matplotlib.collections import PatchCollection
from matplotlib.patches import Circle

from experiments.papers.charts import TEAL, legend_below, panels
from experiments.papers.items import Claim, Effort, Finding, item
from experiments.papers.mousas.rooms import (
    ACSM,
    CORRIDOR_OURS,
    CORRIDOR_SHORTEST,
    FLOOR_STEP,
    LEVEL,
    OURS,
    SHORTEST,
    STEP_UP,
    THEIRS,
    draw_ways,
    task_in,
    totals,
    way_in,
)
from experiments.routes.scenes import room
from planners.search.cylinder import cylinder_of
from worlds import FloorPlan
from worlds.arrays import Floats

THREE_ROOMS = ("two steps", "two doors", "a long step")
CORRIDOR_ROOMS = ("two steps", "two doors")


def _against(name: str, easy: str, short: str) -> str:
    a, b = way_in(name, easy), way_in(name, short)
    return f"{a.length_m - b.length_m:+.1f} m and {a.energy_kcal / b.energy_kcal - 1:+.0%} energy"


@item(
    "Figure 1",
    "Round a step, or over it",
    theirs="One raised area between a start and a goal. (a) The path of least energy goes round "
    "it, and (b) the shortest path crosses it.",
    differs="They give no sizes, so the room is ours. We add energies in joules, where they add "
    "rates of oxygen uptake; their sum is run too, as a cost. All the kcal are by our default "
    "model, LCDA.",
)
def one_step(effort: Effort) -> Finding:
    name = "one step"
    figure, (left, right) = panels("ab", 5.6)
    draw_ways(left, name, "(a) Least energy", (THEIRS, OURS))
    draw_ways(right, name, "(b) Shortest", (SHORTEST,))
    legend_below(figure, 4)
    easy, short = way_in(name, OURS), way_in(name, SHORTEST)
    claim = Claim(
        "The shortest path crosses the step, and a longer one round it takes less energy.",
        easy.climb_m < LEVEL < short.climb_m and easy.energy_kcal < short.energy_kcal,
        f"Ours climbs {easy.climb_m:.2f} m and the shortest {short.climb_m:.2f} m; the difference "
        f"is {_against(name, OURS, SHORTEST)}.",
    )
    return Finding([claim], figure, totals([name], (SHORTEST, THEIRS, OURS)))


@item(
    "Figure 6",
    "The shortest and the easiest path in three rooms",
    theirs="Three rooms with steps of 0.25 and 0.55 m, each with Dijkstra's path of least length "
    "and that of least energy.",
    differs="The rooms are ours. The upper step is at 0.5 m, since the mannequin takes no riser "
    "over 0.25 m. Our route may leave the grid, and has the ACSM's equations, which they start "
    "from, as one of its models. That row's kcal are the ACSM's.",
)
def three_rooms(effort: Effort) -> Finding:
    figure, plots = panels("abc;def", 8.0)
    for name, above, below in zip(THREE_ROOMS, plots[:3], plots[3:], strict=True):
        draw_ways(above, name, f"{name.capitalize()}: shortest", (SHORTEST,))
        draw_ways(below, name, f"{name.capitalize()}: least energy", (THEIRS, OURS))
    legend_below(figure, 5)

    def kcal(name: str, variant: str) -> float:
        return way_in(name, variant).energy_kcal

    def listed(variant: str) -> str:
        return "; ".join(f"{name}, {_against(name, variant, SHORTEST)}" for name in THREE_ROOMS)

    claims = [
        Claim(
            "The shortest path is not always that of least energy.",
            any(kcal(name, OURS) < 0.99 * kcal(name, SHORTEST) for name in THREE_ROOMS),
            f"Ours against the shortest: {listed(OURS)}.",
        ),
        Claim(
            "Their sum of oxygen uptakes leads to a path that saves energy.",
            all(kcal(name, THEIRS) <= kcal(name, SHORTEST) for name in THREE_ROOMS),
            f"Its path against the shortest: {listed(THEIRS)}. By their equations a step up costs "
            f"{STEP_UP / FLOOR_STEP:.0f} level ones.",
        ),
    ]
    return Finding(claims, figure, totals(THREE_ROOMS, (SHORTEST, THEIRS, OURS, ACSM)))


def _room_from_walls(plan: FloorPlan, path: Floats) -> float:
    """The least metres between a line and the square of a wall's cell."""
    walls = plan.to_world(np.argwhere(np.isnan(plan.heights))[:, ::-1].astype(float))
    points = np.linspace(path[:-1, :2], path[1:, :2], 40).reshape(-1, 1, 2)
    outside = np.maximum(np.abs(points - walls) - plan.cell_sizes[0] / 2, 0.0)
    return float(np.linalg.norm(outside, axis=-1).min())


@item(
    "Figure 7",
    "The same on a corridor map",
    theirs="Two rooms, with the Corridor Map Method's path (a, b) by length and (c, d) by energy.",
    differs="Their walker is a disc of half a step; ours is as wide as the shoulders. The line is "
    "the cheapest inside the backbone's discs, so in an open room it may be far from the backbone.",
)
def corridors(effort: Effort) -> Finding:
    figure, plots = panels("ab;cd", 10.8)
    variants = (CORRIDOR_SHORTEST, CORRIDOR_OURS)
    cases = [(name, variant) for variant in variants for name in CORRIDOR_ROOMS]
    for letter, plot, (name, variant) in zip("abcd", plots, cases, strict=True):
        draw_ways(plot, name, f"({letter}) {name.capitalize()}: {variant}", (variant,))
        discs = way_in(name, variant).corridor
        circles = [Circle(disc[:2], disc[3]) for disc in discs[::2]]
        plot.add_collection(PatchCollection(circles, fc="none", ec=TEAL, lw=0.5, alpha=0.45))
        plot.plot(*discs[:, :2].T, ".", color=TEAL, ms=3, label="the backbone and its discs")
    legend_below(figure, 5)
    walled = CORRIDOR_ROOMS[1]
    gap = _room_from_walls(room(walled), way_in(walled, CORRIDOR_OURS).path)
    radius = cylinder_of(task_in(walled, CORRIDOR_OURS)).radius
    kcal = np.reshape([way_in(*case).energy_kcal for case in cases], (2, -1))
    claims = [
        Claim(
            "The energy can be minimised on a corridor map too.",
            (kcal[1] < kcal[0]).all(),
            "Against the shortest: "
            + "; ".join(f"{name}, {_against(name, *variants[::-1])}" for name in CORRIDOR_ROOMS)
            + ".",
        ),
        Claim(
            "The path keeps the corridor's clearance.",
            gap >= radius,
            f"In (d) it keeps {gap:.2f} m from the walls, and the body's radius is {radius:.2f} m.",
        ),
    ]
    return Finding(claims, figure, totals(CORRIDOR_ROOMS, variants))
