"""A path of two carriers in time: each one's heading, and a pace that suits the slower."""

import math
from dataclasses import dataclass

import numpy as np

from mannequin.gait.course import LEAD_OUT
from mannequin.motion import check_frames, frame_rate_for
from mannequin.smoothing import smoothed, widened
from planners._kernels.relief import HEADROOM, LEVEL, relief_of
from planners._kernels.steering import END, PIECE
from planners._kernels.timing import ACROSS, HOLD_SPEED, ON, SPEED, STEP, TIME, schedule
from planners.search.system import System
from planners.stages.easing import CROUCHING_SPEED, EASY_DUCK, Easing, easing_of
from planners.teams.chain import HEIGHT, Z, bands, closed
from planners.teams.smoothing import SPACING, Band
from planners.teams.stops import MAX_TWIST
from planners.teams.team import Team
from worlds.arrays import Bools, Floats
from worlds.frames import wrapped
from worlds.index import cylinder_hits
from worlds.series import interpolated

FOLLOWING = 0.62  # rad of twist, times the sine of twice the angle between the way and the load
TWISTING, SETTLING = 6, 10  # states each side, over which a twist is smoothed; is taken at a stop
SINKING, STOOPING = 10, 0.008  # states over which the knees bend; m that the arms give instead
ROUNDING = 0.15  # s each side, over which the corners between states are rounded
OVER_THE_HEAD, HEADROOM_STEP = 0.13, 0.02  # m round the axis, and up, in a look for headroom
FASTEST = 1.4  # m/s: two do not run with a load


@dataclass(frozen=True, eq=False)
class Passage:
    """F `states` at `rate` frames a second; and for each carrier (F×2) the unwrapped heading, the
    twist from that to the load, the crouch, and whether they are on steps."""

    states: Floats
    headings: Floats
    twists: Floats
    crouch: Floats
    stairs: Bools
    rate: float


def timed(team: Team, band: Band) -> Passage:
    """The fastest passage within both carriers' limits."""
    states = band.states.copy()
    yaw = np.unwrap(np.angle((states[:, 1, :2] - states[:, 0, :2]) @ (1.0, 1j)))
    square = yaw[:, None] + np.arccos([carrier.facing for carrier in team.formation.carriers])
    twists = _twists(states, square, band.stops, band.headings)
    easings = [_easing(system, states[:, n]) for n, system in enumerate(team.systems)]
    lowest = bands(team.formation, closed(team.formation, states).pitch)[..., 0]
    lacking = (lowest - states[..., HEIGHT] - STOOPING).clip(0.0)
    for n, easing in enumerate(easings):
        # Below the arms' reach, the knees lower the load.
        bent = smoothed(widened(lacking[:, n], SINKING // 2), SINKING // 2)
        states[:, n, HEIGHT] += bent
        slow = np.minimum(easing.speed, np.where(bent > 0.0, CROUCHING_SPEED, np.inf))
        easings[n] = easing._replace(crouch=np.maximum(easing.crouch, bent), speed=slow)
    ramps = np.column_stack([easing.height for easing in easings])
    states[..., Z] = ramps
    grid = np.zeros((len(states), 6))
    seconds = [
        _seconds(system, states[:, n], (square - twists)[:, n], easings[n])
        for n, system in enumerate(team.systems)
    ]
    slowest = smoothed(widened(np.maximum(*seconds), 2), 2)
    moves = np.linalg.norm(np.diff(states, axis=0), axis=2).max(axis=1)
    grid[:-1, STEP] = np.maximum(moves, SPACING / 4)
    grid[1:-1, SPEED] = np.minimum(grid[:-2, STEP], grid[1:-1, STEP]) / slowest[1:-1]
    schedule(grid, team.systems[0].limits.acceleration)
    rate = frame_rate_for(0.0, float(team.systems[0].task.settings.frame_rate))
    check_frames(len(team.systems) * grid[-1, TIME] * rate)
    rounding = round(ROUNDING * rate)
    lead = LEAD_OUT + ROUNDING  # as long as the rest at the end, for a walk that is played backward
    times = np.arange(math.ceil((lead + grid[-1, TIME] + ROUNDING + LEAD_OUT) * rate) + 1) / rate
    at = _rows_at(grid, times - lead)

    def sampled(values: Floats) -> Floats:
        rows = interpolated(at, np.arange(len(values)), values.reshape(len(values), -1))
        return smoothed(rows, rounding).reshape(-1, *values.shape[1:])

    crouch, steps = (np.column_stack([easing[k] for easing in easings]) for k in (1, 3))
    return Passage(
        sampled(states),
        sampled(square - twists),
        sampled(twists),
        sampled(crouch).clip(0.0),
        sampled(steps) > 0.5,
        rate,
    )


def _twists(states: Floats, square: Floats, stops: np.ndarray, headings: Floats) -> Floats:
    """Each turns their feet toward the line that they walk along, forward or backward."""
    travel = np.gradient(states[..., :2], axis=0) @ (1.0, 1j) * np.exp(-1j * square)
    aslant = (travel**2).imag / (np.abs(travel) ** 2 + (SPACING / 4) ** 2)
    twists = smoothed(np.clip(-FOLLOWING * aslant, -MAX_TWIST, MAX_TWIST), TWISTING)
    for k, (stop, wanted) in enumerate(zip(stops, headings, strict=True)):
        reach = min(SETTLING, *np.abs(np.delete(stops, k) - stop))
        fading = np.cos(np.pi / 2 * np.minimum(np.abs(np.arange(len(states)) - stop) / reach, 1.0))
        given = np.where(np.isnan(wanted), twists[stop], wrapped(square[stop] - wanted))
        twists += fading[:, None] ** 2 * (given - twists)
    return twists


def _easing(system: System, track: Floats) -> Easing:
    pieces, grid = np.zeros((len(track), PIECE)), np.zeros((len(track), 6))
    pieces[:, :3] = pieces[:, END : END + 3] = track[:, :3]
    grid[:, ON] = np.arange(len(track))
    relief = relief_of(system.ground, pieces, grid)
    relief[:, HEADROOM] = np.minimum(relief[:, HEADROOM], _headroom(system, relief[:, : LEVEL + 1]))
    return easing_of(system, relief)


def _headroom(system: System, places: Floats) -> Floats:
    """Over N×3 places, less what the spine gives someone alone. Hands that share a load cannot
    follow the shoulders, so here the knees do all that they can."""
    room, task = system.ground.room, system.task
    headroom, rows = np.full(len(places), np.inf), np.arange(len(places))
    for height in np.arange(room.upright, room.crouched, -HEADROOM_STEP):
        x, y, z = places[rows].T
        probes = np.column_stack([x, y, z + room.crouched, z + height, 0 * z + OVER_THE_HEAD])
        if not len(rows := rows[cylinder_hits(task.world, probes) >= 0]):
            break
        headroom[rows] = height - HEADROOM_STEP
    spine = room.upright - EASY_DUCK * task.mannequin.stature
    return np.maximum(headroom - spine, room.crouched)


def _seconds(system: System, track: Floats, heading: Floats, easing: Easing) -> Floats:
    """The least that one carrier takes from state to state, at each."""
    limits, place = system.limits, track[:, :2] @ (1.0, 1j)
    travel = np.gradient(place) * np.exp(-1j * heading)
    forward = min(limits.forward, FASTEST)
    along = np.where(travel.real > 0.0, np.abs(travel) / forward, travel.real / limits.backward)
    walking = np.hypot(along, travel.imag / limits.sideways)
    swerve = np.abs(np.pad(np.diff(place, 2), 1))
    return np.maximum.reduce(
        [
            np.hypot(walking, np.gradient(heading) / limits.turn_rate),
            np.abs(travel) / easing.speed,
            np.sqrt(swerve / (ACROSS * limits.acceleration)),
            np.abs(np.gradient(track[:, HEIGHT])) / HOLD_SPEED,
            np.full(len(track), 1e-3),
        ]
    )


def _rows_at(grid: Floats, times: Floats) -> Floats:
    """How far along a scheduled grid each time is, in rows; the acceleration is even in each."""
    times = times.clip(0.0, grid[-1, TIME])
    k = np.minimum(np.searchsorted(grid[:, TIME], times, "right") - 1, len(grid) - 2)
    since, span = times - grid[k, TIME], grid[k + 1, TIME] - grid[k, TIME]
    speed = grid[k, SPEED] + 0.5 * (grid[k + 1, SPEED] - grid[k, SPEED]) * since / span
    return np.asarray(k + since * speed / grid[k, STEP])
