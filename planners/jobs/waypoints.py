"""From a task's waypoints to the states in which they are passed, at a walk where that can be."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from planners._kernels.steering import HEADING, HOLD, STATE
from planners._kernels.survey import supported
from planners.jobs.ways import Ways
from planners.results import Blocked
from planners.search.ends import end_states
from planners.search.system import System
from planners.tasks import Place
from worlds._kernels.ground import CELL
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.lines import distances_along

# The verifier allows 0.25 m and 15°, some of which the pelvis's sway takes.
ASIDE = (0.0, *(r * cmath.rect(1, k * math.tau / 8) for r in (0.09, 0.18) for k in range(8)))  # m
ASKEW = np.radians([0.0, 6.0, -6.0])
FREE_TURNS = np.radians(sorted(range(-165, 181, 15), key=abs))
LOOKING = 15  # anchors, about 0.1 m each, before and after a waypoint that set its heading
GRID_BIAS = 1.09  # the most by which steps in eight directions lengthen a straight line
SHARPEST = math.radians(150.0)  # of a corner; at a sharper one, one stops and turns back


@dataclass(frozen=True)
class Waypoint:
    """The `given` place, and the one within reach of it, with its height, where one can be."""

    number: int
    given: Place
    place: Place

    @property
    def name(self) -> str:
        return f"waypoint {self.number}"


def waypoints_of(ways: Ways, start: Place, via: Sequence[Place]) -> tuple[Waypoint, ...]:
    """Raises Blocked where nobody can be, even with empty hands."""
    found: list[Waypoint] = []
    for number, given in enumerate(via, 1):
        before = found[-1].place if found else start
        found.append(Waypoint(number, given, _near(ways.system, before, given, number)))
    return tuple(found)


def passing(system: System, ways: Ways, waypoint: Waypoint, before: Place, after: Place) -> Floats:
    """A free state at a waypoint, on the way between two places. Raises Blocked or DeadEnd."""
    place, given = waypoint.place, waypoint.given
    if given.heading is None:
        headings = _through(ways, before, place, after) + FREE_TURNS
    else:
        headings = math.radians(given.heading) + ASKEW
    spots = np.array([place.position, *((*xy, place.position[2]) for xy in _around(given))])
    spots = spots[[supported(system.ground, spots[n : n + 1]) for n in range(len(spots))]]
    states = np.empty((len(headings), len(spots), STATE))
    states[..., :3], states[..., HOLD:] = spots, system.grip.neutral
    states[..., HEADING] = headings[:, None]
    rows = states.reshape(-1, STATE)
    if len(rows) and (found := system.first_free(rows)[0]) >= 0:
        return rows[found].copy()
    try:  # With another hold, as at an end.
        return end_states(replace(system, task=replace(system.task, start=place, goal=place)))[0]
    except Blocked as blocked:
        raise blocked.renamed(waypoint.name, given) from None


def _near(system: System, before: Place, given: Place, number: int) -> Place:
    refusals = []
    for xy in _around(given):
        task = replace(system.task, start=before, goal=Place((*xy, *given.position[2:])))
        try:
            return Place(end_states(replace(system, task=task))[1][:3].tolist(), given.heading)
        except Blocked as blocked:
            refusals.append(blocked)
        except InputError as error:
            raise InputError(str(error).replace("goal:", f"waypoint {number}:", 1)) from None
    raise refusals[0].renamed(f"waypoint {number}", given)


def _around(place: Place) -> list[tuple[float, float]]:
    x, y = place.position[:2]
    return [(x + aside.real, y + aside.imag) for aside in ASIDE]


def _through(ways: Ways, before: Place, place: Place, after: Place) -> float:
    """The heading midway between that of the way in and that of the way out."""
    coming = -_leaving(place, before, ways.between(before, place)[::-1])
    going = _leaving(place, after, ways.between(place, after))
    turn = cmath.phase(going * coming.conjugate())
    return cmath.phase(coming or going) + (turn / 2 if abs(turn) <= SHARPEST else 0.0)


def _leaving(place: Place, far: Place, way: Floats) -> complex:
    """The direction in which a way leaves a place. The grid bends a way that could be straight."""
    chord = complex(*far.position[:2]) - complex(*place.position[:2])
    straight = distances_along(way[:, :2])[-1] <= GRID_BIAS * abs(chord) + 2 * CELL
    return chord if straight else complex(*(way[:LOOKING][-1, :2] - way[0, :2]))
