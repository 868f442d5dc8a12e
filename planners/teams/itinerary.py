"""What is known before two take up a load: their places, and the way that one alone would go."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from mannequin.load import Load
from mannequin.smoothing import smoothed
from planners.clock import Clock
from planners.jobs.waypoints import waypoints_of
from planners.jobs.ways import Ways
from planners.search.system import System, system_of
from planners.tasks import Place, Task
from planners.teams.chain import rises_of
from planners.teams.formations import Formation
from planners.teams.reach import PITCHES, Tilts
from planners.teams.stops import Spot
from planners.teams.team import Team
from planners.walker import walker_of
from worlds.arrays import Floats
from worlds.lines import distances_along

STEPPED = 0.1  # m of difference between the carriers' ground, from which they need room to climb
LOW_STEP = 0.1  # m
ARRIVING = 20  # anchors, about 0.1 m each, that give the heading at the end of a leg
PITCH_CLASS = math.radians(5.0)  # to which a tilt is rounded up
USUAL_STAIR = math.radians(30.0)
BY_THE_ARMS = 0.15  # m


@dataclass(frozen=True, eq=False)
class Itinerary:
    """`systems` are the carriers', with empty hands. The carry leads through the `spots`."""

    ways: Ways
    systems: tuple[System, System]
    spots: tuple[Spot, ...]
    by_stairs: bool = False  # whether the partner may be on stairs that person 0 never reaches

    @cached_property
    def legs(self) -> list[Floats]:
        """The ways of person 0 alone (N×3) from spot to spot. Raises DeadEnd."""
        return [
            self.ways.between(Place(a.at.tolist()), Place(b.at.tolist()))[:, :3]
            for a, b in pairwise(self.spots)
        ]

    def between(self, first: Spot | None, last: Spot | None) -> "Itinerary":
        """With other ends, where they are given, and each spot's heading on arrival."""
        spots = first or self.spots[0], *self.spots[1:-1], last or self.spots[-1]
        ends = [leg[-1] - leg[-ARRIVING:][0] for leg in replace(self, spots=spots).legs]
        arrivals = [0.0, *(math.atan2(y, x) for x, y, _ in ends)]
        aimed = (spot._replace(arriving=way) for spot, way in zip(spots, arrivals, strict=True))
        return replace(self, spots=tuple(aimed))

    def rises(self, apart: float) -> Floats:
        """Along the way, by how much someone stands above another who is that far behind."""
        way = np.vstack(self.legs)
        covered, heights = distances_along(way), smoothed(way[:, 2], 3)
        return np.interp(covered + apart, covered, heights) - heights

    def tilts(self, load: Load) -> Tilts:
        """Those that the way asks of a load, when the partner leads. The arms take up some of a
        difference in the ground."""
        if self.by_stairs:
            return -USUAL_STAIR, USUAL_STAIR
        length = float(np.ptp(load.vertices, axis=0).max())
        rises = self.rises(length)
        most = np.array([-rises.min(), rises.max()])
        pitches = np.arctan2(np.maximum(most - BY_THE_ARMS, 0.0), length).clip(
            PITCH_CLASS / 2, PITCHES[-1]
        )
        down, up = np.ceil(pitches / PITCH_CLASS - 1e-9) * PITCH_CLASS * (most >= STEPPED)
        return -float(down), float(up)

    def partner_leads(self, heading: float, at_the_end: bool) -> bool:
        """Whether person 0, who has a heading at one end of the way, then looks along it."""
        leg = self.legs[-1][-ARRIVING:] if at_the_end else self.legs[0][:ARRIVING]
        return bool((leg[-1] - leg[0])[:2] @ (math.cos(heading), math.sin(heading)) >= 0.0)

    def suits(self, formation: Formation) -> bool:
        """Whether a pair in file can tilt the load as their way asks. Face to face, they may find
        another way, or say why not."""
        leader = [carrier.behind for carrier in formation.carriers]
        return not any(leader) or self.can_climb(formation, leader[1])

    def can_climb(self, formation: Formation, partner_leads: bool) -> bool:
        """Whether the arms let the load tilt as far as the way asks."""
        return self.spare_rise(formation, partner_leads) >= 0.0

    def spare_rise(self, formation: Formation, partner_leads: bool) -> float:
        """The metres by which the two could differ more in their ground than the way makes them."""
        arms = sum(abs(carrier.grip.neutral[0]) for carrier in formation.carriers)
        steepest = np.abs(self.rises(formation.span)).max()
        apart = formation.span**2 / math.hypot(formation.span, steepest) + arms
        rises, (least, most) = self.rises(apart) * (1 if partner_leads else -1), rises_of(formation)
        spares = np.array([rises.min() - least, most - rises.max()])
        asked = np.array([-rises.min(), rises.max()]) >= STEPPED
        return float(spares[asked | (spares < 0.0)].min(initial=np.inf))

    def team_of(self, formation: Formation, mass: float) -> Team:
        """With the pace at which each climbs under half of the load. Where the way is level,
        they keep off pallets and kerbs too."""
        highest = np.abs(np.diff(np.vstack(self.legs)[:, 2])).max(initial=0.0)
        level = highest <= LOW_STEP / 2 and np.abs(self.rises(formation.span)).max() < STEPPED
        systems = []
        for system in self.systems:
            if level and not self.by_stairs:
                settings = replace(system.task.settings, max_step=LOW_STEP)
                system = system_of(replace(system.task, settings=settings))
            body, limits = system.task.mannequin.mass, system.limits
            climbing = limits.climbing * body / (body + mass / 2)
            walker = replace(walker_of(system.task), load_mass=mass / 2, climbing=climbing)
            systems.append(
                replace(system, walker=walker, limits=limits._replace(climbing=climbing))
            )
        return Team(formation, (systems[0], systems[1]))


def itinerary_of(task: Task, clock: Clock) -> Itinerary:
    """From the start to the goal. Raises Blocked."""
    ways = Ways(replace(task, partner=None), clock)
    own, (first, last) = ways.system, ways.ends(task)
    spots = [Spot("start", task.start, first)]
    for waypoint in waypoints_of(ways, Place(first.tolist()), task.via):
        spots.append(Spot(waypoint.name, waypoint.given, np.array(waypoint.place.position)))
    spots.append(Spot("goal", task.goal, last))
    other = system_of(replace(own.task, mannequin=task.people[1]))
    return Itinerary(ways, (own, other), tuple(spots))
