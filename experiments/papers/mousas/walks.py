"""Figures 8 and 9: the routes in three dimensions, and a whole body that walks them."""

import numpy as np

from experiments.papers import surfaces
from experiments.papers.charts import BLUE, RED, legend_below, panels
from experiments.papers.items import Claim, Effort, Finding, Table, item, solved
from experiments.papers.mousas.rooms import LEVEL, OURS, SHORTEST, task_in, way_in
from experiments.papers.studio import Camera, Shot, photograph
from experiments.routes.scenes import BRIDGE_ENDS, DOOR, LOADS, footbridge, room
from mannequin import Load
from planners import Place, Task, plan

NEAR_THE_ROUTE = 0.6  # m, as `plan` promises
LIFT = np.array([0.0, 0.0, 0.08])  # m, so that a line on a step's edge is seen


@item(
    "Figure 8",
    "The routes in three dimensions",
    theirs="Views of their interactive application, with paths of least energy among steps.",
    differs="These are stills from our renderer, with the shortest path drawn 0.3 m to one "
    "side. The interactive counterpart is “mannequin edit”, where steps can be moved.",
)
def raised(effort: Effort) -> Finding:
    names = ("two steps", "a long step")
    figure, plots = panels("ab", 4.0)
    for plot, name in zip(plots, names, strict=True):
        lines = []
        for variant, color in ((SHORTEST, BLUE), (OURS, RED)):
            path = way_in(name, variant).path + LIFT
            # Both may take the same way, so the shortest is drawn a little to one side.
            lines.append(surfaces.line(path + (0, 0.3 * (variant == SHORTEST), 0), color, 0.08))
            plot.plot([], [], color=color, label=variant)
        shot = Shot(plot, name.capitalize(), Camera((12, 11, 0), -108, 30, 19), lines)
        photograph(room(name).world, [shot], effort, 1.5, zoom=2)
    legend_below(figure)
    small, long = (way_in(name, OURS).climb_m for name in names)
    claim = Claim(
        "Whether the path goes round a step or over it depends on the step's size and place.",
        small < LEVEL < long,
        f"It climbs {small:.2f} m on the left, and {long:.2f} m on the right.",
    )
    return Finding([claim], figure)


def _over_the_footbridge() -> Table:
    world, rows = footbridge(DOOR), []
    for mass in LOADS:
        for cost in ("distance", "energy"):
            load = Load.box((0.3, 0.5, 0.3), mass)
            result = solved(plan(Task(world, *map(Place, BRIDGE_ENDS), load, cost=cost)))
            way = "round" if result.motion.q[:, 0, 1].max() > DOOR / 2 else "over"
            figures = np.round([result.length_m, result.duration_s, result.energy_kcal], 2)
            rows.append((round(mass), cost, way, *figures.tolist()))
    return Table(("Load, kg", "Least", "Way", "Length, m", "Time, s", "Energy, kcal"), rows)


@item(
    "Figure 9",
    "A character follows the route",
    theirs="An animated character that walks along a path of least energy, by a locomotion "
    "controller.",
    differs="Our feet find the step from the mesh, and the motion is verified. The table is our "
    "addition: in a hall with a footbridge and a distant level door, the load decides the way.",
)
def following(effort: Effort) -> Finding:
    name = "a long step"
    way = way_in(name, OURS)
    result = solved(plan(task_in(name, OURS), along=way.path))
    task, motion = result.task, result.motion
    things = surfaces.time_lapse(task, motion, surfaces.passing(motion, np.linspace(8.6, 15.4, 8)))
    things += [*surfaces.soles(motion), surfaces.line(way.path, RED, 0.015)]
    figure, (plot,) = panels("a", 4.4)
    shot = Shot(plot, "Over the long step", Camera((11.9, 11.8, 0.9), -100, 13, 3.7), things)
    photograph(task.world, [shot], effort, 2.6, zoom=3)
    line = np.linspace(way.path[:-1, :2], way.path[1:, :2], 500).reshape(-1, 2)
    strays = np.linalg.norm(motion.q[:, :1, :2] - line, axis=-1).min(axis=1).max()
    claim = Claim(
        "A character can be made to walk the path.",
        strays < NEAR_THE_ROUTE,
        f"The pelvis keeps within {100 * strays:.0f} cm of it for {result.length_m:.1f} m, and the "
        f"walk passes the verifier. It takes {result.energy_kcal:.2f} kcal, where the route "
        f"foresaw {way.energy_kcal:.2f}.",
    )
    return Finding([claim], figure, _over_the_footbridge())


ITEMS = (raised, following)
