"""The people and the loads that are drawn, and the room that they take.

These sizes define the benchmark, so they are its own and do not follow the planner's. A carrier is
an upright cylinder, as in Arechavaleta, Esteves and Laumond (2004), that holds a box by one end.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from planners.bench.carrying.draws import Draws

STATURES, BODY_MASS_INDICES = (1.52, 1.95), (19.0, 31.0)  # m; kg/m²
# Metres for a person of 1.75 m and 75 kg, from the skeleton.
RADIUS = 0.28  # half the shoulders, and the sway of a walk
AHEAD, RAISED = 0.30, 1.0  # the palms before the hips, and above the floor
FINGERS = 0.11  # beyond the palms
CROUCHED = 0.78  # of the stature
# Metres for anyone.
INSET, GRIP_HEIGHT = 0.065, 0.4  # the palms from the load's near face; at most, from its bottom
SIDE_SPAN, HAND = 0.62, 0.07  # the widest load that is held by its sides; what each hand adds
BODIES = 1.2  # what two carriers add to the length of their load


class Person(NamedTuple):
    stature: float
    mass: float

    @property
    def scale(self) -> float:
        return self.stature / 1.75

    @property
    def radius(self) -> float:
        return RADIUS * max(self.scale, math.sqrt(self.mass / 75.0 / self.scale))


class Box(NamedTuple):
    """Depth runs away from the carrier, and width from hand to hand."""

    noun: str
    depth: float
    width: float
    height: float
    mass: float
    level: bool = False

    @property
    def least(self) -> float:
        return min(self.depth, self.width, self.height)


@dataclass(frozen=True)
class Carry:
    """A load and its one or two carriers, measured in the usual hold."""

    load: Box
    people: tuple[Person, ...]

    @property
    def radius(self) -> float:
        return max(person.radius for person in self.people)

    @property
    def breadth(self) -> float:
        """From left to right."""
        width = self.load.width
        return max(2 * self.radius, width + 2 * HAND * (width <= SIDE_SPAN))

    @property
    def front(self) -> float:
        """How far the load or the fingers reach ahead of one carrier's hips."""
        scale = self.people[0].scale
        return AHEAD * scale + max(self.load.depth - INSET, FINGERS * scale)

    @property
    def length(self) -> float:
        """From back to front."""
        return self.radius + self.front if len(self.people) == 1 else self.load.depth + BODIES

    @property
    def swing(self) -> float:
        """The radius that one carrier sweeps in a turn on the spot."""
        return math.sqrt(self.front * self.front + self.breadth * self.breadth / 4)

    @property
    def top(self) -> float:
        """The height of an upright load's top."""
        load, scale = self.load, max(person.scale for person in self.people)
        below = 0.0 if load.width > SIDE_SPAN else min(load.height / 2, GRIP_HEIGHT)
        return RAISED * scale + load.height - below

    @property
    def crouched(self) -> float:
        return CROUCHED * max(person.stature for person in self.people)


def corner_for(length: float, breadth: float) -> float:
    """The least width of two equal corridors at a right angle in which a rectangle can turn. It is
    tightest at 45°, where length = 2√2 width - 2 breadth."""
    return max((length + 2 * breadth) / math.sqrt(8), breadth)


def person(draws: Draws) -> Person:
    stature = round(draws.between(*STATURES), 2)
    return Person(stature, float(round(draws.between(*BODY_MASS_INDICES) * stature * stature)))


# The ranges of depth, width and height in metres, and of mass in kilograms.
LOADS = {
    "carton": ((0.25, 0.42), (0.32, 0.55), (0.2, 0.4), (4, 16)),
    "tray": ((0.3, 0.42), (0.42, 0.58), (0.03, 0.08), (2, 6)),
    "drum": ((0.74, 0.82), (0.74, 0.82), (0.74, 0.8), (6, 12)),
    "panel": ((0.06, 0.14), (1.1, 1.7), (0.4, 0.7), (5, 14)),
    "plank": ((0.2, 0.26), (2.2, 3.2), (0.04, 0.06), (5, 12)),
    "roll": ((1.1, 1.6), (0.22, 0.32), (0.2, 0.28), (3, 7)),
    "mirror": ((0.06, 0.12), (0.3, 0.42), (1.45, 1.7), (4, 9)),
    "ladder": ((0.2, 0.24), (3.9, 4.3), (0.05, 0.08), (8, 12)),
    "chest": ((0.6, 0.9), (0.35, 0.55), (0.3, 0.5), (30, 50)),
    "crate": ((1.8, 2.5), (0.25, 0.55), (0.15, 0.4), (15, 40)),
    "sofa": ((1.8, 2.1), (0.92, 1.0), (0.72, 0.8), (30, 48)),
}
LEVEL = {"tray", "plank"}


def carry(draws: Draws, *nouns: str, people: int = 1) -> Carry:
    """One of the named loads, and who carries it."""
    noun = draws.one_of(nouns)
    depth, width, height, mass = (draws.between(*span) for span in LOADS[noun])
    load = Box(noun, depth, width, height, round(mass, 1), noun in LEVEL)
    return Carry(load, tuple(person(draws) for _ in range(people)))
