"""Figures 5 to 7: a crowd round a hill, through a gap, and over a second bridge."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from experiments.crowds.landscapes import COLUMNS, RIVER, ROWS, SUMMIT, Outing, outing, variants
from experiments.papers.charts import BLUE, RED, draw_land, legend_below, panels
from experiments.papers.items import Claim, Effort, Finding, Table, item, solved
from planners.crowds import Crowd, Habits
from worlds import Terrain
from worlds.raster import north_up

TOPS = ((32.0, 18.0, 6.8), (32.0, 3.0, 6.8))  # m: each steep hill's x, y and radius
HEADER = ("Crowd", "People", "Replanned", "Time, s", "Highest point, m", "kcal each")


def _compared(crowds: Mapping[str, Crowd]) -> tuple[list[Outing], Figure, Table]:
    figure, plots = panels("ab", 4.3)
    runs, rows = [outing(crowd) for crowd in crowds.values()], []
    for name, run, plot in zip(crowds, runs, plots, strict=True):
        result, terrain = solved(run.result), run.result.crowd.world
        draw_land(plot, terrain, name)
        for day, track in zip(result.days, run.tracks, strict=True):
            plot.plot(*track.T[:2], color=RED if day.replans else BLUE, lw=0.4, alpha=0.6)
        people, replanned = len(result.days), sum(day.replans > 0 for day in result.days)
        plot.plot([], [], color=BLUE, label="kept to their way")
        if replanned:
            plot.plot([], [], color=RED, label="replanned")
        top = round(float(np.median([track[:, 2].max() for track in run.tracks])), 1)
        kcal = round(result.energy_kcal / people, 2)
        rows.append((name, people, replanned, round(result.duration_s), top, kcal))
    legend_below(figure)
    return runs, figure, Table(HEADER, rows)


@item(
    "Figure 5",
    "A crowd follows the terrain",
    theirs="Agents in Maya that keep to the valleys, and do not walk straight over the hills.",
    differs="The hill is ours. One search from the goal gives everyone a direction, so there are "
    "no waypoints to circle round. The highest point is the median person's.",
)
def hill(effort: Effort) -> Finding:
    crowds = variants()
    (easy, short), figure, table = _compared(
        {"Least energy": crowds["hill, least energy"], "Shortest": crowds["hill, least distance"]}
    )
    low, high = (np.median(run.crossings(SUMMIT[0])[:, 2]) for run in (easy, short))
    saved = 1 - easy.result.energy_kcal / short.result.energy_kcal
    claim = Claim(
        "With energy as the cost, a crowd goes round a hill.",
        low < high / 2 and saved > 0,
        f"The median person passes the summit {low:.1f} m up, against {high:.1f} m, and the crowd "
        f"saves {saved:.0%} of its energy.",
    )
    return Finding([claim], figure, table)


def _round_the_jam(crowd: Crowd, beyond: float, text: str) -> Finding:
    """`beyond` is a y that parts the narrow way from the other."""
    (free, bound), figure, table = _compared(
        {"With replanning": crowd, "Without": replace(crowd, habits=Habits(replan=False))}
    )
    went, would = ((run.crossings(RIVER)[:, 1] > beyond).sum() for run in (free, bound))
    claim = Claim(
        text,
        would < went < len(crowd.people),
        f"{went} of {len(crowd.people)} go round, against {would} without replanning. The last "
        f"arrives after {free.result.duration_s:.0f} s, against {bound.result.duration_s:.0f}.",
    )
    return Finding([claim], figure, table)


@item(
    "Figure 6",
    "Breaking off from a bottleneck",
    theirs="A crowd jams the gap between two hills, and a group leaves it to go round one of them.",
    differs="The hills are ours, and too steep to climb. As in the paper, only those who are held "
    "up think again, under a map of the others' influence. Ours counts only slow walkers in it.",
)
def gap(effort: Effort) -> Finding:
    x, y = np.meshgrid(np.arange(COLUMNS) + 0.5, np.arange(ROWS)[::-1] + 0.5)
    inside = np.max([radius - np.hypot(x - a, y - b) for a, b, radius in TOPS], axis=0)
    heights = 5.0 * np.tanh(np.maximum(inside, 0.0) / 3.0)
    terrain = Terrain(heights, north_up(ROWS, 1.0), ground_types=("light brush",))
    crowd = replace(variants()["bridges"], world=terrain)
    return _round_the_jam(crowd, TOPS[0][1], "Some of a jammed crowd go round the hill instead.")


@item(
    "Figure 7",
    "Rerouting over a bridge",
    theirs="The lower way is blocked by other agents, so a group makes a long detour over a "
    "bridge.",
    differs="Our two ways are bridges over a river, 1 m and 3 m wide. They tuned the influence for "
    "each scene, and ours has the same settings in all three.",
)
def bridge(effort: Effort) -> Finding:
    text = "When the near way is jammed, some take a much longer one."
    return _round_the_jam(variants()["bridges"], ROWS / 2, text)


ITEMS = (hill, gap, bridge)
