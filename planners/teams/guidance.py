"""How far two carriers have yet to go, judged by the way that each would take alone."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from planners._kernels.lattice import Lattice
from planners.clock import Clock
from planners.search.guide import costs_round
from planners.search.system import System
from planners.teams._kernels.pairs import costs_to_go
from planners.teams.stops import Stop
from planners.teams.team import Team
from worlds.arrays import Floats

BEYOND = 25.0  # m of cost past the start's, in which two may look for room to turn round
FAR = 1e6  # m
TURNING_ROUND = 1.5  # times the distance between them, which it costs to change ends


class Field(NamedTuple):
    """The cost from each node of a lattice to one point."""

    system: System
    lattice: Lattice
    cost: Floats
    parent: np.ndarray

    def at(self, places: Floats) -> Floats:
        costs, places = np.empty(len(places)), np.array(places[:, :3], order="C")
        costs_to_go(self.system.ground, self.lattice, self.cost, self.parent, places, costs)
        return costs


@dataclass(frozen=True, eq=False)
class Guidance:
    """`fields` lead to person 0's place and, unless either may lead, the partner's. `order` is 1 if
    the partner should arrive ahead, -1 if behind, and 0 if it is all the same."""

    fields: tuple[Field, ...]
    order: float

    def to_go(self, states: Floats) -> Floats:
        """An estimate for each of N states; infinite far from any way."""
        own, other = (self.fields[0].at(states[:, n]) for n in range(2))
        apart = np.hypot(*(states[:, 1, :2] - states[:, 0, :2]).T)
        known = np.isfinite(own + other)
        own, other = np.where(known, own, 0.0), np.where(known, other, 0.0)
        if len(self.fields) == 1:
            return np.where(known, (own + np.maximum(other - apart, 0.0)) / 2, np.inf)
        behind, partner = (np.minimum(self.fields[1].at(states[:, n]), FAR) for n in range(2))
        ahead = np.clip((behind - partner if self.order > 0.0 else other - own) / apart, -1.0, 1.0)
        turning = TURNING_ROUND * apart * np.arccos(ahead) / math.pi
        return np.where(known, (own + partner) / 2 + abs(self.order) * turning, np.inf)


def guidance_to(team: Team, stop: Stop, origin: Floats, clock: Clock) -> Guidance:
    """For carriers who come from the point `origin`."""
    ground = team.systems[0].ground
    # The floods run from the goal, so every climb is priced as its descent.
    ground = ground._replace(per_metre=np.ascontiguousarray(ground.per_metre[:, ::-1]))
    system, goal = replace(team.systems[0], ground=ground), stop.states[stop.prices.argmin()]
    fields = tuple(
        Field(system, *costs_round(system, end[:3].copy(), origin[:3].copy(), BEYOND, clock))
        for end in goal[: 2 - stop.either_way]
    )
    if stop.either_way:
        return Guidance(fields, 0.0)
    own, partner = (float(field.at(origin[None])[0]) for field in fields)
    order = (partner - own) / math.dist(*goal[:, :2]) if math.isfinite(own + partner) else 0.0
    return Guidance(fields, math.copysign(1.0, order) if abs(order) > 0.5 else 0.0)
