"""The end of Stage I: a path, timed (section IV-A)."""

import math
from dataclasses import dataclass

import numpy as np

from mannequin.gait.course import LEAD_IN, LEAD_OUT
from mannequin.motion import check_frames, frame_rate_for
from planners._kernels.relief import drape, relief_of
from planners._kernels.timing import (
    SPEED,
    TIME,
    lay_grid,
    level_grid,
    pieces_of,
    schedule,
    states_at,
)
from planners.search.path import Path
from planners.search.system import System
from planners.stages.easing import Easing, easing_of
from worlds._kernels.room import EVEN
from worlds.arrays import Bools, Floats
from worlds.lines import line_length


@dataclass(frozen=True, eq=False)
class Trajectory:
    """`states` (F×10, as in a roadmap, with unwrapped headings) at `rate` frames a second, and the
    metres (F) by which the walker crouches. `stairs` and `terrain` are as in a `Lie`."""

    states: Floats
    crouch: Floats
    rate: float
    stairs: Bools | bool = False
    terrain: Floats | float = 1.0

    @property
    def time(self) -> Floats:
        return np.arange(len(self.states)) / self.rate

    @property
    def length(self) -> float:
        """The metres that the walker covers."""
        return line_length(self.states[:, :3])


def time_path(system: System, path: Path) -> Trajectory:
    """The fastest trajectory along a path within the limits, with a rest at each end."""
    if path.rise < EVEN or (path.rise < math.inf and not system.walker.tobler):
        pieces, grid, top = level_grid(path.states, path.modes, system.limits)
        rate, times = _frames(system, grid, top)
        states = states_at(pieces, grid, times)
        if path.rise < EVEN or top * drape(system.ground, states) <= system.limits.climbing:
            return Trajectory(states, np.zeros(len(times)), rate)
    pieces = pieces_of(path.states, path.modes)
    if not len(pieces):
        return standing_still(system, path.states[0])
    grid = lay_grid(pieces, system.limits)
    return timed(system, pieces, grid, easing_of(system, relief_of(system.ground, pieces, grid)))


def standing_still(system: System, state: Floats) -> Trajectory:
    rate = float(system.task.settings.frame_rate)
    frames = math.ceil((LEAD_IN + LEAD_OUT) * rate) + 1
    return Trajectory(np.tile(state, (frames, 1)), np.zeros(frames), rate)


def timed(system: System, pieces: Floats, grid: Floats, easing: Easing) -> Trajectory:
    """The trajectory along pieces, given their timing grid and what the ground does to it."""
    grid[:, SPEED] = np.minimum(grid[:, SPEED], easing.speed)
    schedule(grid, system.limits.acceleration)
    rate, times = _frames(system, grid, grid[:, SPEED].max())
    states = states_at(pieces, grid, times)
    states[:, 2] = np.interp(times, grid[:, TIME], easing.height)
    crouch, steps, terrain = (
        np.interp(times, grid[:, TIME], values)
        for values in (easing.crouch, easing.steps, easing.terrain)
    )
    return Trajectory(states, crouch, rate, steps > 0.5, terrain)


def _frames(system: System, grid: Floats, top_speed: float) -> tuple[float, Floats]:
    """The frame rate, and each frame's time on a scheduled grid."""
    rate = frame_rate_for(top_speed, float(system.task.settings.frame_rate))
    frames = math.ceil((LEAD_IN + grid.item(-1, TIME) + LEAD_OUT) * rate) + 1
    check_frames(frames)
    return rate, np.arange(frames) / rate - LEAD_IN
