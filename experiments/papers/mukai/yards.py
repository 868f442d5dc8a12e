"""A few people in a yard: running them, measuring them and drawing them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from experiments.crowds.plans import Plan
from experiments.crowds.tracks import tracked
from experiments.papers import charts
from experiments.papers.charts import COLORS, HALO, INK
from experiments.papers.items import solved
from planners import Place
from planners.crowds import Crowd, CrowdResult, Person, Venue, Visit
from worlds.arrays import Floats

YARD = Plan((0.0, 24.0), (-6.0, 6.0))
EAST = Venue("gate", (23.6, 0), "entrance", width=4, heading=180)
BENCH = Venue("bench", (17, 4.6), "bench", width=3.0, heading=-90)
DOTS = 2.0  # s between the dots on a track


class Watched(NamedTuple):
    """By name: rows of x, y, z, the heading and the time."""

    result: CrowdResult
    tracks: dict[str, Floats]

    def at(self, name: str, times: Floats | float) -> Floats:
        track = self.tracks[name]
        return np.stack([np.interp(times, track[:, 4], track[:, k]) for k in range(2)], axis=-1)

    def apart(self, one: str, other: str) -> Floats:
        """The metres between their middles, at each step for which both are on the floor."""
        times = np.intersect1d(self.tracks[one][:, 4], self.tracks[other][:, 4])
        return np.linalg.norm(self.at(one, times) - self.at(other, times), axis=1)

    def speeds(self, name: str) -> Floats:
        track = self.tracks[name]
        return np.hypot(*np.gradient(track[:, :2], track[:, 4], axis=0).T)

    def passes(self, one: str, other: str) -> float | None:
        """The x at which one first draws level with the other, who began farther along."""
        times = np.intersect1d(self.tracks[one][:, 4], self.tracks[other][:, 4])
        ahead, x = (
            self.at(one, times)[:, 0] > self.at(other, times)[:, 0],
            self.at(one, times)[:, 0],
        )
        return float(x[ahead.argmax()]) if ahead.any() else None

    def places(self, name: str, doing: str) -> list[str]:
        """Where, or toward where, the diary has someone doing something."""
        (day,) = (day for day in self.result.days if day.name == name)
        return [entry.place for entry in day.entries if entry.doing == doing]


def walker(name: str, x: float, y: float, visit: Visit | str = "gate", **traits: Any) -> Person:
    schedule = [Visit(visit) if isinstance(visit, str) else visit]
    return Person(name, Place((x, y), 0), schedule, **{"speed": 1.3} | traits)


def watch(
    people: Sequence[Person], venues: Sequence[Venue] = (EAST,), plan: Plan = YARD, **given: Any
) -> Watched:
    return watch_crowd(Crowd(plan.world, people, venues, **given))


def watch_crowd(crowd: Crowd) -> Watched:
    result, tracks = tracked(crowd)
    names = (person.name for person in crowd.people)
    return Watched(solved(result), dict(zip(names, tracks, strict=True)))


def draw(plot: Axes, seen: Watched, title: str, named: bool = True) -> None:
    """The world, its venues, and everyone's track with a dot every DOTS seconds."""
    crowd = seen.result.crowd
    charts.from_above(plot, crowd.world)
    for venue in crowd.venues:
        size = np.array(venue.size)
        corner, turn = venue.position[:2] - size / 2, {"angle": venue.heading}
        plot.add_patch(Rectangle(corner, *size, **turn, rotation_point="center", fc="#e6d9a8"))
        gate = venue.kind == "entrance"
        at = np.add(venue.position[:2], (-0.5, 1.0) if gate else (0, -size[0] / 2 - 0.3))
        place = {"ha": "right" if gate else "left", "va": "center" if gate else "top"}
        plot.text(*at, venue.name, color=INK, size=9, path_effects=HALO, **place)
    for n, (name, track) in enumerate(seen.tracks.items()):
        color = COLORS[n % len(COLORS)]
        plot.plot(*track.T[:2], color=color, lw=1.4, label=name if named else None)
        times = np.arange(crowd.begins, track[-1, 4], DOTS)
        plot.plot(*seen.at(name, times[times > track[0, 4]]).T, ".", color=color, ms=5)
        plot.plot(*track[0, :2], "o", color=color, mec="white", ms=8)
    charts.as_map(plot, title, *crowd.world.bounds.T[:2])
