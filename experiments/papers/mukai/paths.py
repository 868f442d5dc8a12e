"""Figures 1 to 5: the dynamic path, the wide path and the avoiding path."""

import functools
from dataclasses import replace

import numpy as np

from experiments.crowds.plans import Plan, rectangle
from experiments.papers.charts import BLUE, GREY, RED, legend_below, panels
from experiments.papers.items import Claim, Effort, Finding, item
from experiments.papers.mukai.yards import BENCH, DOTS, EAST, YARD, Watched, draw, walker, watch
from planners.crowds import Visit

WIDE = 9.0  # m, of an entrance
OPENS = 12.0  # the x at which a passage 0.8 m wide ends
PASSAGE = Plan((0, 24), (-2.5, 2.5), [rectangle((0, OPENS), (s * 0.4, s * 2.5)) for s in (-1, 1)])
SLOW, FAST = 0.7, 1.5  # m/s
NO_POINTS = (
    "We store no route and add no points. Each person follows a field toward their place, and "
    f"steers round the others. The dots are {DOTS:g} s apart."
)


@functools.cache
def meeting(friends: bool) -> Watched:
    """A junior is bound for the gate, and a senior for the bench, to pass the time."""
    senior = walker("senior", 5, -4, Visit("gate", at=110), rank=0.9, leisure="bench")
    junior = walker("junior", 1, 0, rank=0.2, friends=["senior"] * friends)
    return watch([junior, senior], (EAST, BENCH))


@functools.cache
def entering(width: float, place: str = "gate") -> Watched:
    visit = Visit(place, stay=20 * (place == "bench"))
    people = [walker(str(n + 1), 1 + n % 2, y, visit) for n, y in enumerate(np.linspace(-4, 4, 5))]
    return watch(people, [replace(EAST if place == "gate" else BENCH, width=width)])


@functools.cache
def overtaking(in_a_passage: bool) -> Watched:
    people = [walker("fast", 1, 0, speed=FAST), walker("slow", 5, 0, speed=SLOW)]
    return watch(people, plan=PASSAGE if in_a_passage else YARD)


def _joins(seen: Watched) -> bool:
    return "bench" in seen.places("junior", "leisure")


def _spread(seen: Watched) -> float:
    return float(np.ptp([track[-1, 1] for track in seen.tracks.values()]))


def _aside(seen: Watched) -> float:
    return float(np.abs(seen.tracks["fast"][:, 1]).max())


@item(
    "Figure 1",
    "Three ways in which a path changes",
    theirs="Sketches of the paper's three ideas: (a) a path that changes on the way, (b) a place "
    "that is entered anywhere along its width, and (c) a detour round someone.",
    differs=f"Ours are runs, and every step of them is verified. {NO_POINTS}",
)
def overview(effort: Effort) -> Finding:
    figure, plots = panels("abc", 2.5)
    runs = meeting(True), entering(WIDE), overtaking(False)
    for plot, seen, title in zip(
        plots, runs, ("(a) Dynamic", "(b) Wide", "(c) Avoiding"), strict=True
    ):
        draw(plot, seen, title, named=False)
    claim = Claim(
        "A path can change for a friend, end anywhere along an entrance, and go round a person.",
        _joins(runs[0])
        and _spread(runs[1]) > WIDE / 2
        and runs[2].passes("fast", "slow") is not None,
        f"In (a) the blue walker {'goes' if _joins(runs[0]) else 'does not go'} along to the "
        f"bench. In (b) five enter over {_spread(runs[1]):.1f} m. In (c) the blue walker steps "
        f"{_aside(runs[2]):.1f} m aside.",
    )
    return Finding([claim], figure)


@item(
    "Figure 2",
    "The dynamic path",
    theirs="Sketches of (a) a route that is fixed beforehand, and (b) one that gains a point at a "
    "time, so that meeting a friend can change it.",
    differs=f"{NO_POINTS} The junior goes along with the senior for a while, and then on.",
)
def dynamic(effort: Effort) -> Finding:
    figure, (left, right) = panels("ab", 3.6)
    apart, together = meeting(False), meeting(True)
    draw(left, apart, "(a) As strangers")
    draw(right, together, "(b) As friends")
    legend_below(figure)
    nearest = [
        np.linalg.norm(seen.tracks["junior"][:, :2] - BENCH.position, axis=1).min()
        for seen in (apart, together)
    ]
    track, moving = together.tracks["junior"], together.speeds("junior")[1:] > 0.8
    turning = np.degrees(np.abs(np.diff(np.unwrap(track[:, 3]))) / np.diff(track[:, 4]))[moving]
    claim = Claim(
        "Meeting a friend can change a person's route on the way.",
        _joins(together) and not _joins(apart),
        f"The junior comes within {nearest[1]:.1f} m of the bench's middle as a friend, and "
        f"{nearest[0]:.1f} m as a stranger, and turns by at most {turning.max():.0f}° a second "
        "while walking.",
    )
    return Finding([claim], figure)


@item(
    "Figure 3",
    "The wide path",
    theirs="Sketches of (a) an entrance as one point, (b) its two ends, found from its width, and "
    "(c) points between them, of which each person takes one.",
    differs="Our entrance is a goal along its whole width, with no points. A bench's seats are "
    "made from its middle and its width, as their points are.",
)
def wide(effort: Effort) -> Finding:
    figure, plots = panels("abc", 2.5)
    runs = entering(0.6), entering(WIDE), entering(BENCH.width, "bench")
    titles = ("An entrance of 0.6 m", f"One of {WIDE:g} m", f"A bench of {BENCH.width:g} m")
    for plot, seen, title in zip(plots, runs, titles, strict=True):
        draw(plot, seen, title, named=False)
    seats = np.sort([track[-1, 0] for track in runs[2].tracks.values()])
    claims = [
        Claim(
            "From one point and a width, each person takes the part of an entrance that suits.",
            _spread(runs[1]) > WIDE / 2 and runs[1].result.length_m < runs[0].result.length_m,
            f"They enter over {_spread(runs[1]):.1f} m of it, and walk "
            f"{runs[0].result.length_m - runs[1].result.length_m:.1f} m less in all than to the "
            "narrow one.",
        ),
        Claim(
            "The points divide the width evenly.",
            np.ptp(np.diff(seats)) < 0.5 * np.diff(seats).mean(),
            f"On the bench, neighbours end {np.diff(seats).min():.2f} to "
            f"{np.diff(seats).max():.2f} m apart.",
        ),
    ]
    return Finding(claims, figure)


@item(
    "Figure 4",
    "The avoiding path",
    theirs="A sketch of a new point to one side of a person who is in the way, and of the route "
    "through it.",
    differs=NO_POINTS,
)
def avoiding(effort: Effort) -> Finding:
    seen = overtaking(False)
    figure, (plot,) = panels("a", 3.0)
    draw(plot, seen, f"{FAST:g} m/s behind {SLOW:g} m/s")
    plot.set_ylim(-2.2, 2.2)
    legend_below(figure)
    gap = seen.apart("fast", "slow").min() - seen.result.shapes.radius.sum()
    x = seen.passes("fast", "slow")
    claim = Claim(
        "Someone who is in the way is passed on one side.",
        x is not None and gap > 0,
        f"The fast walker steps {_aside(seen):.2f} m aside, and keeps {100 * gap:.0f} cm clear.",
    )
    return Finding([claim], figure)


@item(
    "Figure 5",
    "Waiting for room to pass",
    theirs="A sketch of obstacles that leave no place for the new point, so that a person waits "
    "until there is room.",
    differs=f"{NO_POINTS} Waiting needs no rule of its own: nobody goes faster than the gap ahead "
    "allows.",
)
def waiting(effort: Effort) -> Finding:
    seen = overtaking(True)
    figure, (plot, speeds) = panels("a;b", 5.3, height_ratios=(1.75, 1))
    draw(plot, seen, "A passage of 0.8 m, and then a yard")
    speeds.axvspan(0, OPENS, color=GREY, alpha=0.15, lw=0)
    for name, color in (("fast", BLUE), ("slow", RED)):
        speeds.plot(seen.tracks[name][:, 0], seen.speeds(name), color=color)
    speeds.set(xlim=plot.get_xlim(), ylim=0, xlabel="x, m", ylabel="speed, m/s")
    legend_below(figure)
    x, passed = seen.tracks["fast"][:, 0], seen.passes("fast", "slow")
    held = seen.speeds("fast")[(x > OPENS - 3) & (x < OPENS - 1)].mean()
    claim = Claim(
        "With no room to pass, a person stays behind, and passes once there is.",
        passed is not None and passed > OPENS and held < (SLOW + FAST) / 2,
        f"Near the passage's end the fast walker makes {held:.2f} m/s, and then "
        + ("never passes." if passed is None else f"passes {passed - OPENS:.1f} m beyond it."),
    )
    return Finding([claim], figure)


ITEMS = (overview, dynamic, wide, avoiding, waiting)
