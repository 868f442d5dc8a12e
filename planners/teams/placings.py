"""Where two people can stand at the ends of a resting load."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mannequin.gait.stages import can_stand
from mannequin.lifting.station import Station
from mannequin.load import Load
from planners.handling.approaches import SAME_GROUND
from planners.handling.rests import Rest, seated, tops
from planners.search.guide import joined
from planners.search.system import System
from planners.teams._kernels.pairs import FOOTING, LEVEL, PRICE, footings
from worlds.arrays import Floats
from worlds.index import cylinder_hits, lines_clear
from worlds.surface import heights_at

BEARINGS = np.radians(np.arange(0.0, 360.0, 15.0))  # of the load, where its heading is free
STAND_OFFS = np.arange(0.15, 0.5, 0.02)  # m from the load's end to a person's axis
BELOW, ABOVE = 1.7, 0.3  # m from the load's underside, between which the ground is
BELLY = 0.75  # of a walker's radius: the room that they need before them
TOES, LEDGE = 0.04, 0.07  # m; m of height, more than a ramp on which a load rests gives
FOOTING_AHEAD, FOOTING_BEHIND = 0.11, 0.22  # of the stature: to the toes; to the heels in a hold
BEHIND = (0.0, 0.15, 0.3)  # m behind a place, where a walk to it may end
REACHING, TEETERING = 20.0, 10.0  # m of walking as bad as a metre of stand-off, and as an edge


class Stand(NamedTuple):
    ground: Floats
    off: float
    on_an_edge: bool


class Placing(NamedTuple):
    """For each person their station, the ground (2×3) on which they have room, and how far that is
    from the load's end; and how many of them stand on an edge."""

    rest: Rest
    stations: tuple[Station, ...]
    grounds: Floats
    stand_offs: tuple[float, ...]
    edges: int

    @property
    def T_world_load(self) -> Floats:
        return self.stations[0].T_world_load

    @property
    def price(self) -> float:
        return REACHING * sum(self.stand_offs) + TEETERING * self.edges


def placings(
    systems: Sequence[System], start: Floats, load: Load, R_carried_load: Floats, rest: Rest
) -> list[Placing]:
    """Those with room for both, for a load that is carried upright with a given turn."""
    world, found = systems[0].task.world, []
    turn = math.atan2(R_carried_load[1, 0], R_carried_load[0, 0])
    low, high = np.sort((load.vertices - load._centre) @ R_carried_load[0])[[0, -1]]
    for heading in BEARINGS + turn if rest.heading is None else [rest.heading]:
        facing = np.exp(1j * (heading - turn))
        stands = [
            _stand(system, rest, complex(*rest.base[:2]) + end * facing, away * facing, start)
            for system, end, away in zip(systems, (low, high), (-1.0, 1.0), strict=True)
        ]
        first, second = stands
        if first is None or second is None:
            continue
        pose = seated(world, load, rest.base, heading)
        if isinstance(pose, str):
            continue
        stations = [
            Station(
                world,
                systems[n].task.mannequin,
                load,
                (0.0, 0.0, math.degrees(turn) + 180.0 * n),
                pose,
                ground[2],
                float(heading - turn + n * math.pi),
                load.mass / 2,
            )
            for n, (ground, *_) in enumerate((first, second))
        ]
        grounds, edges = (
            np.array([first.ground, second.ground]),
            first.on_an_edge + second.on_an_edge,
        )
        found.append(Placing(rest, tuple(stations), grounds, (first.off, second.off), edges))
    return found


def _stand(system: System, rest: Rest, end: complex, away: complex, start: Floats) -> Stand | None:
    """The nearest ground beyond an end of the load that has room for someone, and its distance.
    It is not a table's top, to which nobody can walk from the `start`."""
    ground, world, z = system.ground, system.task.world, rest.base[2]
    at_worst = None
    for off in STAND_OFFS:
        at = end + off * away
        if not lines_clear(world, np.array([[(p.real, p.imag, z + ABOVE) for p in (end, at)]]))[0]:
            break
        heights = heights_at(ground.surface, at.real, at.imag)
        for height in heights[(z - BELOW < heights) & (heights < z + ABOVE)]:
            place, footing = np.array([[at.real, at.imag, height]]), np.empty((1, FOOTING))
            footings(ground, place, place[:, :2].copy(), footing)
            if footing[0, PRICE] == np.inf:
                continue
            place[0, 2] = footing[0, LEVEL]
            bottom, top = system.underfoot(place[0]), footing[0, LEVEL] + ground.room.ducked
            place[0, 2] = tops(world, place, ground.room.step / 2)[0]
            body = np.array([[at.real, at.imag, bottom, top, BELLY * ground.room.radius]])
            if not np.isfinite(place).all() or cylinder_hits(world, body)[0] >= 0:
                continue
            # The hold may be a little nearer, and the toes must then still be clear of a pallet.
            near = at - TOES * away
            track = np.array([[near.real, near.imag, place[0, 2], np.angle(-away)]])
            if not can_stand(world, system.task.mannequin, track)[0]:
                continue
            behind = place + np.outer(BEHIND, (away.real, away.imag, 0.0))
            if abs(place[0, 2] - start[2]) < SAME_GROUND or any(
                joined(system, np.array([point, start])) for point in behind
            ):
                if not _on_an_edge(system, place[0], away):
                    return Stand(place[0], float(off), False)
                at_worst = at_worst or Stand(place[0], float(off), True)
    return at_worst


def _on_an_edge(system: System, place: Floats, away: complex) -> bool:
    """Whether the toes would be on a pallet, or the heels off one once the load is in the hands."""
    backs = system.task.mannequin.stature * np.array([-FOOTING_AHEAD, FOOTING_BEHIND])
    points = place + np.outer(backs, (away.real, away.imag, 0.0))
    ahead, behind = tops(system.task.world, points, system.ground.room.step) - place[2]
    return bool(ahead > LEDGE or behind < -LEDGE)
