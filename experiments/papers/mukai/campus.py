"""Figures 6 and 7: a lecture is about to begin, and a couple is in the way."""

from dataclasses import replace

import numpy as np

from experiments.crowds.plans import Plan, rectangle
from experiments.examples import EXAMPLES
from experiments.papers import surfaces
from experiments.papers.charts import COLORS, GREY, legend_below, panels
from experiments.papers.items import Claim, Effort, Finding, item
from experiments.papers.mukai.yards import Watched, draw, walker, watch, watch_crowd
from experiments.papers.studio import Camera, Shot, Surface, photograph
from mannequin.skeleton import BODIES
from planners import read_scenario
from planners.crowds import Crowd, Venue, Visit

LECTURE = Visit("hall", at=32, until=50)
STUDENTS = ((8, 11.5), (12, 10.5), (18, 11), (22, 11.5), (15, 13))  # where each starts
NARROWS = (11.0, 24.0)  # from x to x, where the way has room for two abreast and no more
LANE = Plan((0, 36), (-2.5, 2.5), [rectangle(NARROWS, (s * 0.7, s * 2.5)) for s in (-1, 1)])
SHIRT = [n for n, body in enumerate(BODIES) if body.name in ("lumbar", "thorax", "chest")]


def _everyone(seen: Watched, time: float) -> list[Surface]:
    """Each whole body at a time, in the colour of its track, and those tracks."""
    things = []
    for walk, track in zip(seen.result.walks, seen.tracks.values(), strict=True):
        color, motion = COLORS[walk.person], walk.motion
        frame = int(np.abs(walk.begins + motion.time - time).argmin())
        things += surfaces.posed(walk.task, motion, frame, dict.fromkeys(SHIRT, color))
        things.append(surfaces.line(track[track[:, 4] <= time, :3][::5], color, 0.03))
    return things


@item(
    "Figure 6",
    "A schedule, and a change of mind",
    theirs="A campus before a lecture. Persons 1 to 4 walk to the classroom. Person 5 has the same "
    "lecture, and goes to rest on a bench.",
    differs="The campus is ours. Our fifth person has a strength of 0.05. People are drawn "
    "standing, so a seat is a place in front of the bench.",
)
def lecture(effort: Effort) -> Finding:
    campus = read_scenario(EXAMPLES / "campus.toml")
    venues = [venue for venue in campus.venues if venue.name in ("hall", "long bench")]
    people = [
        walker(f"person {n + 1}", *at, LECTURE, whole_body=True) for n, at in enumerate(STUDENTS)
    ]
    people[-1] = replace(people[-1], strength=0.05, leisure="long bench")
    seen = watch_crowd(Crowd(campus.world, people, venues, filmed=(0, 20)))
    figure, (picture, above) = panels("ab", 5.0, width_ratios=(1.6, 1))
    camera = Camera((16.6, 21.5, 1.2), -90, 18, 10.6)
    photograph(campus.world, [Shot(picture, "After 9 s", camera, _everyone(seen, 9))], effort, 1.45)
    draw(above, seen, "From above")
    above.set(xlim=(5, 29), ylim=(8, 36))
    legend_below(figure)
    *others, weary = seen.tracks
    present = sum("hall" in seen.places(name, "attending") for name in others)
    rested = seen.places(weary, "leisure")
    claim = Claim(
        "Four keep their schedule, and the fifth takes a bench instead.",
        present == len(others) and rested == ["long bench"] and not seen.places(weary, "attending"),
        f"{present} of the four attend. The fifth's diary has leisure at: "
        f"{', '.join(rested) or 'no place'}.",
    )
    return Finding([claim], figure)


@item(
    "Figure 7",
    "Passing a couple",
    theirs="Several people go round a couple who are in their way. The last has no room, stays "
    "behind them, and passes where the way is wider.",
    differs="The lane is ours. The couple are two slow friends, who walk side by side of their own "
    "accord.",
)
def couple(effort: Effort) -> Finding:
    people = [
        walker("one of the couple", 5.5, 0.3, speed=0.6, friends="the other"),
        walker("the other", 5.5, -0.3, speed=0.6),
        walker("first", 3, 0.2, speed=1.5),
        walker("second", 1.5, -0.2, speed=1.5),
        walker("last", 1, 0, speed=1.5, enters=8),
    ]
    gate = Venue("gate", (35.6, 0), "entrance", width=4, heading=180)
    seen = watch(people, [gate], LANE)
    figure, (above, race) = panels("a;b", 5.8, height_ratios=(1, 1.7))
    draw(above, seen, "A lane that narrows to 1.4 m")
    race.axvspan(*NARROWS, color=GREY, alpha=0.15, lw=0)
    for color, track in zip(COLORS, seen.tracks.values(), strict=False):
        race.plot(track[:, 0], track[:, 4], color=color, lw=1.4)
    race.set(xlim=above.get_xlim(), ylim=0, xlabel="x, m", ylabel="time, s")
    race.set_title("Where two lines cross, one passes the other")
    legend_below(figure)
    one, other, *early, last = seen.tracks
    places = {name: seen.passes(name, one) for name in (*early, last)}
    told = {name: "never" if x is None else f"at {x:.1f} m" for name, x in places.items()}
    claims = [
        Claim(
            "Where there is room, people go round a couple.",
            all(places[name] is not None and places[name] < NARROWS[0] for name in early),
            f"The first two pass {' and '.join(told[name] for name in early)}. The couple are "
            f"never over {seen.apart(one, other).max():.1f} m apart.",
        ),
        Claim(
            "Where there is none, the last waits, and passes in the open.",
            places[last] is not None and places[last] > NARROWS[1],
            f"The lane widens at {NARROWS[1]:g} m, and the last passes {told[last]}.",
        ),
    ]
    return Finding(claims, figure)


ITEMS = (lecture, couple)
