"""A crowd in a yard, watched beat by beat. Everything is measured from where people are."""

from dataclasses import dataclass

import numpy as np

from planners.crowds import Crowd, Habits, Person, Venue, Visit
from planners.crowds.minds import Minds
from planners.crowds.throng import Throng
from planners.crowds.times import BEAT
from planners.tasks import Place
from tests.figures import block
from worlds import World

FLOOR = block("floor", (-2, 42), (-10, 10), (-0.1, 0))
YARD = World.from_parts([FLOOR])
EAST = Venue("east", (40, 0), "entrance", heading=180)
WEST = Venue("west", (0, 0), "entrance")


def walled(*walls):
    return World.from_parts(
        [FLOOR, *(block(f"wall {n}", x, y, (0, 2.5)) for n, (x, y) in enumerate(walls))]
    )


def walker(name, x, y, *schedule, heading=0, speed=1.25, **traits):
    visits = [Visit(visit) if isinstance(visit, str) else visit for visit in schedule]
    return Person(name, Place((x, y), heading), visits, speed=speed, **traits)


@dataclass
class Watched:
    """By name: `track` is beats×2, and NaN off the floor."""

    times: np.ndarray
    track: dict
    day: dict
    done: bool

    def at(self, name, time):
        return self.track[name][round(time / BEAT)]

    def speed(self, name):
        return np.linalg.norm(np.diff(self.track[name], axis=0), axis=1) / BEAT

    def apart(self, one, other):
        return np.linalg.norm(self.track[one] - self.track[other], axis=1)

    def near(self, name, point, metres):
        """The times at which they are within so much of it."""
        return self.times[np.linalg.norm(self.track[name] - point[:2], axis=1) < metres]

    def on_floor(self, name):
        return self.times[np.isfinite(self.track[name][:, 0])]

    def last(self, name):
        return self.at(name, self.on_floor(name)[-1])

    def stood(self, name):
        """The seconds for which they did not move."""
        return BEAT * (self.speed(name) < 0.15).sum()

    def doings(self, name):
        return [entry.doing for entry in self.day[name].entries]

    def notes(self, name):
        return "; ".join(entry.note for entry in self.day[name].entries if entry.note)


def watch(people, venues=(EAST, WEST), world=YARD, off=(), seconds=300, more=0, seed=0, **given):
    """Until all have finished, and for `more` seconds. `off` names the habits to do without."""
    habits = Habits(**dict.fromkeys([off] if isinstance(off, str) else off, False))
    crowd = Crowd(world, people, venues, habits=habits, **given)
    rng, frames = np.random.default_rng(seed), []
    with Throng(crowd, rng, threads=1) as throng:
        minds = Minds(crowd, throng, rng)
        while throng.time <= seconds:
            minds.think()
            frames.append(np.where(throng.present[:, None], throng.position[:, :2], np.nan))
            if minds.done and (more := more - BEAT) < 0:
                break
            throng.step()
        days = {day.name: day for day in minds.days()}
    tracks = dict(zip(days, np.swapaxes(frames, 0, 1), strict=True))
    return Watched(BEAT * np.arange(len(frames)), tracks, days, minds.done)
