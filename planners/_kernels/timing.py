"""From a path to a trajectory: the fastest timing within limits on speed and acceleration."""

import math
from typing import NamedTuple

import numpy as np

from planners._kernels.steering import (
    END,
    HEADING,
    NO_TURN,
    PIECE,
    STATE,
    expand,
    heading_at,
    hold_change,
    most_acceleration,
    position_at,
    state_at,
    velocity_at,
)
from worlds._kernels.compile import inline, inner, kernel, leaf
from worlds._kernels.vectors import dot, norm, sub, unit, vec, yawed
from worlds.arrays import Floats, Ints

GRID = 0.025  # m between the points at which the limits apply
LEVEL_GRID, BEND = 0.4, 0.15  # m at most, on level ground; about the radians that a step turns
ALONG, ACROSS = 0.8, 0.6  # shares of the acceleration; their squares add up to 1
TURN_LEVER = 0.3  # m of progress that a radian stands for, where the walker hardly moves
HOLD_SPEED, HOLD_TURN_RATE = 0.35, 0.9  # m/s and rad/s of the load in the arms
TURN_JOLT = 0.55  # share of its limit by which the rate of turn may jump where two curves meet
# A row of the grid: a piece and a parameter in it, the speed there, and the interval that follows.
ON, AT, SPEED, STEP, CURVATURE, TIME = range(6)


class Limits(NamedTuple):
    """In m/s, rad/s and m/s²."""

    forward: float
    sideways: float
    backward: float
    turn_rate: float
    acceleration: float
    climbing: float


@inline
def _chord(piece: Floats) -> float:
    return math.hypot(piece[END] - piece[0], piece[END + 1] - piece[1])


@kernel
def pieces_of(states: Floats, modes: Ints) -> Floats:
    """The pieces of a path in which something moves, with headings that run on without a jump."""
    pieces, three = np.empty((3 * len(modes), PIECE)), np.empty((3, PIECE))
    count, heading = 0, states[0, HEADING]
    for n in range(len(modes)):
        expand(states[n], states[n + 1], modes[n], three)
        for piece in three:
            turn = piece[END + HEADING] - piece[HEADING]
            moved = _chord(piece) + sum(hold_change(piece, piece[END:]))
            if abs(turn) > NO_TURN or moved > 1e-9:
                for k in range(PIECE):
                    pieces[count, k] = piece[k]
                pieces[count, HEADING], pieces[count, END + HEADING] = heading, heading + turn
                count, heading = count + 1, heading + turn
    return pieces[:count]


@inner
def _extent(piece: Floats) -> tuple[float, bool]:
    """A piece's length, or for one that mostly turns or moves the load, a stand-in and True."""
    moved, turned = hold_change(piece, piece[END:])
    chord = _chord(piece)
    other = max(TURN_LEVER * max(abs(piece[END + HEADING] - piece[HEADING]), turned), moved)
    return max(chord, other), other > chord


@inner
def _cap_speeds(piece: Floats, limits: Limits, rows: Floats) -> None:
    """Fill the intervals of one piece; `rows` includes the point at its end."""
    count, (extent, on_the_spot) = len(rows) - 1, _extent(piece)
    moved, turned = hold_change(piece, piece[END:])
    handling = 1.5 * max(moved / HOLD_SPEED, turned / HOLD_TURN_RATE) / count
    here, heading = vec(piece, 0), piece[HEADING]
    rows[count, SPEED] = np.inf
    for k in range(count):
        there, ahead = position_at(piece, (k + 1) / count), heading_at(piece, (k + 1) / count)
        travel, axes = sub(there, here), yawed(0.5 * (heading + ahead))
        along, turn = dot(travel, axes[0]), ahead - heading
        walking = math.hypot(
            norm(travel) / limits.forward if along > 0.0 else along / limits.backward,
            dot(travel, axes[1]) / limits.sideways,
        )
        seconds = max(math.hypot(walking, turn / limits.turn_rate), handling, 1e-12)
        step = max(norm(travel), extent / count) if on_the_spot else norm(travel)
        swerve = norm(
            sub(unit(velocity_at(piece, (k + 1) / count)), unit(velocity_at(piece, k / count)))
        )
        speed = min(
            step / seconds, math.sqrt(ACROSS * limits.acceleration * step / (swerve + 1e-12))
        )
        rows[k, AT], rows[k, STEP], rows[k, CURVATURE] = k / count, step, turn / step
        rows[k, SPEED], rows[k + 1, SPEED] = min(rows[k, SPEED], speed), speed
        here, heading = there, ahead


@kernel
def _grid(pieces: Floats, limits: Limits, longest: float) -> Floats:
    counts, total = np.empty(len(pieces), np.int64), 0
    for n in range(len(pieces)):
        extent, on_the_spot = _extent(pieces[n])
        bend = most_acceleration(pieces[n]) / extent
        count = extent / GRID if on_the_spot else extent / longest + bend / BEND
        counts[n] = int(min(count, extent / GRID)) + 4
        total += counts[n]
    grid, first = np.zeros((total + 1, 6)), 0
    for n in range(len(pieces)):
        _cap_speeds(pieces[n], limits, grid[first : first + counts[n] + 1])
        for k in range(counts[n]):
            grid[first + k, ON] = n
        if n > 0:
            bend = dot(unit(velocity_at(pieces[n - 1], 1.0)), unit(velocity_at(pieces[n], 0.0)))
            jolt = abs(grid[first, CURVATURE] - grid[first - 1, CURVATURE]) + 1e-12
            halts = bend < 1.0 - 1e-5 or _extent(pieces[n - 1])[1] or _extent(pieces[n])[1]
            most = 0.0 if halts else TURN_JOLT * limits.turn_rate / jolt
            grid[first, SPEED] = min(grid[first, SPEED], most)
        first += counts[n]
    grid[first, ON], grid[first, SPEED] = len(pieces) - 1, 0.0
    return grid


@kernel
def lay_grid(pieces: Floats, limits: Limits) -> Floats:
    """The grid along the pieces, with the greatest speed at each point."""
    return _grid(pieces, limits, GRID)


@kernel
def level_grid(states: Floats, modes: Ints, limits: Limits) -> tuple[Floats, Floats, float]:
    """For a path that the ground does not slow: its pieces, a scheduled grid that is coarse where
    the path hardly bends, and its top speed."""
    pieces = pieces_of(states, modes)
    grid, top = _grid(pieces, limits, LEVEL_GRID), 0.0
    schedule(grid, limits.acceleration)
    for row in grid:
        top = max(top, row[SPEED])
    return pieces, grid, top


@kernel
def places_of(pieces: Floats, grid: Floats) -> Floats:
    """The x and y of each point of a grid."""
    places = np.empty((len(grid), 2))
    for k in range(len(grid)):
        at = grid[k, AT] if k + 1 < len(grid) else 1.0
        places[k, 0], places[k, 1], _ = position_at(pieces[int(grid[k, ON])], at)
    return places


@leaf
def schedule(grid: Floats, acceleration: float) -> None:
    """Lower the grid's speeds to what the acceleration allows, and fill in its times."""
    gain = 2.0 * ALONG * acceleration
    for k in range(len(grid) - 2, -1, -1):
        grid[k, SPEED] = min(
            grid[k, SPEED], math.sqrt(grid[k + 1, SPEED] ** 2 + gain * grid[k, STEP])
        )
    for k in range(len(grid) - 1):
        speed = min(grid[k + 1, SPEED], math.sqrt(grid[k, SPEED] ** 2 + gain * grid[k, STEP]))
        grid[k + 1, SPEED] = speed
        grid[k + 1, TIME] = grid[k, TIME] + 2.0 * grid[k, STEP] / (grid[k, SPEED] + speed)


@kernel
def states_at(pieces: Floats, grid: Floats, times: Floats) -> Floats:
    """The state at each of some rising times. It rests before 0 and after the end."""
    states, n = np.empty((len(times), STATE)), 0
    for k in range(len(grid) - 1):
        row, span = grid[k], grid[k + 1, TIME] - grid[k, TIME]
        ends = grid[k + 1, TIME] if k + 2 < len(grid) else np.inf
        if n == len(times) or times[n] >= ends:
            continue
        piece, until = pieces[int(row[ON])], grid[k + 1, AT] or 1.0
        # A Bézier's parameter runs unevenly along it; uncorrected, the speed would jump.
        before, after = norm(velocity_at(piece, row[AT])), norm(velocity_at(piece, until))
        uneven = (after - before) / (after + before + 1e-12)
        speed, gain = (
            row[SPEED] / row[STEP],
            0.5 * (grid[k + 1, SPEED] - row[SPEED]) / span / row[STEP],
        )
        while n < len(times) and times[n] < ends:
            since = min(max(times[n] - row[TIME], 0.0), span)
            share = since * (speed + gain * since)
            share += uneven * share * (1.0 - share)
            state_at(piece, row[AT] + (until - row[AT]) * share, states[n])
            n += 1
    return states
