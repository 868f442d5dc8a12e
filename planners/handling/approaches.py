"""From which sides, and from what ground, a resting load can be come at."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mannequin.grasps import Point
from mannequin.lifting.station import Station
from mannequin.load import Load
from mannequin.turns import rotation_by
from planners.handling.rests import Rest, seated, tops
from planners.search.guide import joined
from planners.search.system import System
from worlds.arrays import Floats
from worlds.index import cylinder_hits, lines_clear
from worlds.surface import heights_at

BEARINGS = np.radians(np.arange(0.0, 360.0, 5.0))  # that are tried, where the heading is free
APART, MOST_BEARINGS = math.radians(50.0), 3  # of those that are kept
STAND_OFFS = np.arange(0.1, 2.0, 0.025)  # m from the load's near side to a person's axis
SLIM, ANKLES = 0.16, 0.06  # m: the radius that a body needs at least, from that height up
RINGS = (0.3, 0.6, 1.0, 1.6, 2.2)  # m round the load, on which ground is looked for
BELOW, ABOVE = 6.0, 0.3  # m from the load's underside, between which it is
SAME_GROUND = 0.1  # m
# The metres of walking that are thought as bad as one of reach, as a wall between the person and
# the load, and as standing on a pallet or a step.
REACHING, WALLED, CLIMBING = 12.0, 20.0, 7.0
OVERHEAD = 100.0  # likewise, for a load that is over one's head, as from the storey below


class Approach(NamedTuple):
    """`stand_off` is the metres from the load's near side to the nearest room for a person, and
    `price` those of the walk there, with some for the reach."""

    station: Station
    stand_off: float
    price: float


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Of a load at rest, for someone with empty hands who can walk wherever they can from the
    point `start`, and who comes from the point `toward`."""

    system: System
    load: Load
    rest: Rest
    toward: Sequence[float]
    start: Floats

    def approaches(self, turn: Point) -> list[Approach]:
        """For the load to be carried with a turn; the cheapest first."""
        task, rest, load, R = self.system.task, self.rest, self.load, rotation_by(turn)
        ahead = math.atan2(-R[1, 0], R[1, 1])  # The carrier's heading in the load's frame.
        near = -((load.vertices - load._centre) @ (math.cos(ahead), math.sin(ahead), 0.0)).min()
        bearings = BEARINGS if rest.heading is None else np.array([rest.heading + ahead])
        found = []
        for level in self._levels:
            stand_offs, heights, prices = self._room(bearings, near, level)
            kept: list[float] = []
            for n in np.argsort(prices, kind="stable")[: np.isfinite(prices).sum()]:
                bearing = float(bearings[n])
                if any(abs(math.remainder(bearing - other, math.tau)) < APART for other in kept):
                    continue
                pose = seated(task.world, load, rest.base, bearing - ahead)
                if isinstance(pose, str):
                    continue
                kept.append(bearing)
                station = Station(task.world, task.mannequin, load, turn, pose, heights[n], bearing)
                found.append(Approach(station, float(stand_offs[n]), float(prices[n])))
                if len(kept) == MOST_BEARINGS:
                    break
        return sorted(found, key=lambda approach: approach.price)

    def _room(self, bearings: Floats, near: float, level: float) -> tuple[Floats, Floats, Floats]:
        """For someone who faces each way on ground near a level: the least stand-off, the height
        of the ground there, and the price, which is infinite where there is no room."""
        task, (x, y, z) = self.system.task, self.rest.base
        at = complex(x, y) - np.exp(1j * bearings)[:, None] * (near + STAND_OFFS)
        points = np.column_stack([at.real.ravel(), at.imag.ravel(), np.full(at.size, level)])
        ground = tops(task.world, points, SAME_GROUND)
        roomy = np.isfinite(ground)
        top = ground[roomy] + self.system.ground.room.crouched
        cylinders = [*points[roomy, :2].T, ground[roomy] + ANKLES, top, np.full(len(top), SLIM)]
        roomy[roomy] = cylinder_hits(task.world, np.column_stack(cylinders)) < 0
        nearest = np.arange(len(at)), roomy.reshape(at.shape).argmax(axis=1)
        stand_offs, spots = STAND_OFFS[nearest[1]], points.reshape(*at.shape, 3)[nearest]
        lines = np.stack([spots, np.tile((x, y, z), (len(at), 1))], axis=1)
        lines[..., 2] = z + 0.9 * np.ptp(self.load.vertices[:, 2])
        # Taken with its neighbours, the stand-off is least square to a table's edge.
        shifts = np.arange(-4, 5)
        reach = np.mean([np.roll(stand_offs, n) for n in shifts], axis=0) + stand_offs
        prices = np.abs(at[nearest] - complex(*self.toward[:2])) + REACHING * reach / 2
        prices += WALLED * ~lines_clear(task.world, lines)
        prices += CLIMBING * any(0.0 < level - other < ABOVE for other in self._levels)
        prices += OVERHEAD * (z - level > task.mannequin.stature)
        prices[~roomy.reshape(at.shape)[nearest]] = np.inf
        return stand_offs, ground.reshape(at.shape)[nearest], prices

    @cached_property
    def _levels(self) -> list[float]:
        """The heights of the ground round about, to which one can walk."""
        (x, y, z), ground = self.rest.base, self.system.ground
        radius = np.ptp(self.load.vertices[:, :2], axis=0).min() / 2
        ring = complex(x, y) + np.outer(radius + np.array(RINGS), np.exp(1j * BEARINGS[::6]))
        states = np.zeros((1, 4 + len(self.system.grip.neutral)))
        levels: list[float] = []
        tried: list[float] = []
        for at in ring.ravel():
            for height in heights_at(ground.surface, at.real, at.imag).tolist():
                if not z - BELOW < height < z + ABOVE:
                    continue
                states[0, :3] = at.real, at.imag, height
                if any(abs(height - other) < SAME_GROUND for other in levels):
                    continue
                if sum(abs(height - other) < SAME_GROUND for other in tried) >= MOST_BEARINGS:
                    continue
                if self.system.first_free(states)[0] < 0:
                    continue
                tried.append(height)
                at_start = abs(height - self.start[2]) < SAME_GROUND
                if at_start or joined(self.system, np.array([states[0, :3], self.start[:3]])):
                    levels.append(height)
        return levels
