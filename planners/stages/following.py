"""Stage I on terrain. There is nothing to meet but the ground, so the route itself is the path."""

import math
from dataclasses import replace

import numpy as np

from planners._kernels.relief import HEADROOM, LEVEL, X, Y
from planners._kernels.steering import CURVE, HEADING, HOLD, SHORTEST, SLIDE, STATE
from planners._kernels.timing import lay_grid, pieces_of, places_of
from planners.results import Blocked
from planners.search.ends import end_states
from planners.search.path import Path
from planners.search.system import System, system_of
from planners.stages.easing import easing_of
from planners.stages.trajectory import Trajectory, standing_still, timed
from planners.tasks import Place, Task
from worlds.arrays import Floats
from worlds.terrain import Terrain

STRAIGHT_ENOUGH = 0.05  # m by which the path may stray from the route
ROUNDING = 1.0  # m before and after a corner, or half a cell if that is less
CLOSEST = 0.15  # m between two nodes


def follow(task: Task, terrain: Terrain, points: Floats) -> tuple[System, Path]:
    """The path along N×3 points of a terrain, for a task whose world is the ground under them."""
    corners = _corners(points[:, :2])
    sides = np.diff(corners, axis=0)
    lengths, bearings = np.hypot(*sides.T), np.arctan2(sides[:, 1], sides[:, 0])
    _, goal = _standing(task, terrain, "goal", task.goal, bearings[-1])
    system, start = _standing(task, terrain, "start", task.start, bearings[0])
    cut, states = min(ROUNDING, terrain.cell_sizes.min() / 2), [start]
    for corner, side, length, bearing in zip(corners, sides, lengths, bearings, strict=False):
        for along in (min(cut, length / 2), max(length - cut, length / 2)):
            state = np.empty(STATE)
            state[:2], state[2] = corner + side * along / max(length, 1e-9), 0.0
            state[HEADING], state[HOLD:] = bearing, system.grip.neutral
            if min(math.dist(state[:2], near[:2]) for near in (states[-1], goal)) >= CLOSEST:
                states.append(state)
    modes = np.full(len(states), CURVE)
    modes[-1] = CURVE if math.dist(states[-1][:2], goal[:2]) >= SHORTEST else SLIDE
    return replace(system, task=task), Path(np.array([*states, goal]), modes)


def time_on(terrain: Terrain, system: System, path: Path) -> Trajectory:
    """As `time_path`, with the terrain's heights and ground types."""
    pieces = pieces_of(path.states, path.modes)
    if not len(pieces):
        return standing_still(system, path.states[0])
    grid = lay_grid(pieces, system.limits)
    relief = np.zeros((len(grid), HEADROOM + 1))
    relief[:, [X, Y]], relief[:, HEADROOM] = places_of(pieces, grid), np.inf
    cells = terrain.to_cells(relief[:, [X, Y]])
    relief[:, LEVEL] = terrain.heights_at(cells)
    factors = np.nan_to_num(terrain.factors_at(cells), posinf=1.0)
    return timed(system, pieces, grid, easing_of(system, relief, factors))


def _standing(
    task: Task, terrain: Terrain, end: str, place: Place, bearing: float
) -> tuple[System, Floats]:
    """An end's state, facing along the route if its heading is free and the ground allows. Each end
    has a system of its own, since one walkable surface need not reach both."""
    headings = [math.degrees(bearing), None] if place.heading is None else [place.heading]
    (z,) = terrain.heights_at(terrain.to_cells(np.array([place.position[:2]])))
    while True:
        here = Place((*place.position[:2], z), headings.pop(0))
        system = system_of(replace(task, start=here, goal=here))
        try:
            return system, end_states(system)[0]
        except Blocked as blocked:
            if not headings:
                raise blocked.renamed(end, place) from None


def _corners(points: Floats) -> Floats:
    """The points that a line needs, by the method of Douglas and Peucker."""
    kept, stretches = {0, len(points) - 1}, [(0, len(points) - 1)]
    while stretches:
        first, last = stretches.pop()
        offsets, chord = points[first:last] - points[first], points[last] - points[first]
        shares = np.clip(offsets @ chord / max(chord @ chord, 1e-18), 0.0, 1.0)
        strays = np.hypot(*(offsets - shares[:, None] * chord).T)
        if strays.max() > STRAIGHT_ENOUGH:
            farthest = first + int(strays.argmax())
            kept.add(farthest)
            stretches += [(first, farthest), (farthest, last)]
    return points[sorted(kept)]
