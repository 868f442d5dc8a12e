"""From a rough path of two carriers to a smooth one that keeps clear: an elastic band.

Each round takes the gaps and the misfits of the chain as linear in the states, and solves the
least-squares problem of the whole band, in which a gap counts only where it is too small.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from mannequin.smoothing import smoothed
from planners.clock import Clock
from planners.teams._kernels.pairs import GRADE, PRICE, pair_gaps
from planners.teams.chain import HEIGHT, Z, bands, closed, sinking
from planners.teams.team import GAPS, LOAD_GAPS, ROOMY, Team
from worlds.arrays import Bools, Floats, Ints
from worlds.series import interpolated

SPACING = 0.08  # m that the faster carrier goes from one state to the next
STRIDES = (0.08,) * 5 + (0.05,) * 4 + (0.02,) * 3 + (0.008,) * 2  # m, the most in each round
RESPACED = (3, 6, 9)  # the rounds before which the states are spread evenly again
SOLVES = 3  # in a round, each with the gaps that the one before left too small
NUDGE = 1e-4  # m, for the derivatives
FREE = np.array([0, 1, HEIGHT])  # the columns of a carrier that move
AT_EASE = 0.15  # m of gap that is wanted where there is room
# The weights of what is squared: lengths in metres, and differences between successive states.
FIRM, CLOSING, CROWDING, EASING, DAMPING = 30.0, 15.0, 1.0, 0.6, 0.25
CROUCHING = 5.0
BENDING, HEAVING, TENSION, SIDLING, CROSSING = 12.0, 25.0, 2.0, 2.0, 8.0
ANCHORING_ON_STEPS = 0.7
EDGE, PROBES = 0.07, 8  # m kept from where nobody can stand, and in how many directions
EFFORT = 0.6  # of the clock's, for each state in each round


class Band(NamedTuple):
    """States (N×2×4), and the rows at which each leg after the first begins. At the first state,
    each joint and the last, the carriers have `headings` (…×2), or NaN where they are free."""

    states: Floats
    joints: Ints
    headings: Floats

    @property
    def stops(self) -> Ints:
        return np.array([0, *self.joints, len(self.states) - 1])


def smooth_path(
    team: Team, legs: list[Floats], headings: Floats, margin: float, clock: Clock
) -> Band:
    """One band through rough legs, each of which begins where the one before ends. It keeps a gap
    of `margin` where it can. Person 0 stays at each stop, and where it has `headings` all does."""
    band = _respaced(legs, headings)
    for n, stride in enumerate(STRIDES):
        clock.check()
        clock.spend(EFFORT * len(band.states))
        if n in RESPACED:
            band = _respaced([band.states[a : b + 1] for a, b in pairwise(band.stops)], headings)
        band = band._replace(states=_improved(team, band, margin, stride))
    return band


def _respaced(legs: list[Floats], headings: Floats) -> Band:
    parts: list[Floats] = []
    for leg in legs:
        moves = np.linalg.norm(np.diff(leg[..., FREE], axis=0), axis=2).max(axis=1)
        covered = np.append(0.0, np.cumsum(moves + 1e-9))
        stops = np.linspace(0.0, covered[-1], int(covered[-1] / SPACING) + 3)
        even = interpolated(stops, covered, leg.reshape(-1, 8))
        parts.append(even.reshape(-1, 2, 4)[bool(parts) :])
    joints = np.cumsum([len(part) for part in parts[:-1]], dtype=np.int64) - 1
    return Band(np.concatenate(parts), joints, headings)


def _improved(team: Team, band: Band, margin: float, stride: float) -> Floats:
    from scipy.linalg import solveh_banded

    states, fixed = band.states.copy(), np.zeros(band.states.shape, bool)
    fixed[band.stops, 0, :HEIGHT] = fixed[band.stops[~np.isnan(band.headings[:, 0])]] = True
    pinned = fixed[..., FREE].reshape(-1, 6)
    footing = team.settled(band.states, states)
    states[..., Z] = smoothed(states[..., Z], 2)
    states[fixed] = band.states[fixed]
    grades = smoothed(footing[..., GRADE : GRADE + 2], 2)
    values, slopes = _linearised(team, states, footing, grades)
    wanted, weights, hinged = _wishes(margin)
    values, slopes = values[:, wanted[0]] - wanted[1], slopes[:, wanted[0]]
    elastic, pull = _elastic(team, states, grades, np.isfinite(footing[..., PRICE]))
    elastic[0].reshape(-1, 6)[pinned] = 1e12
    change = np.zeros((len(states), 6))
    for _ in range(SOLVES):
        short = values + (slopes @ change[..., None])[..., 0] < 0.0
        active = weights**2 * (short | (values < 0.0) | ~hinged)
        weighted = (slopes * active[..., None]).swapaxes(1, 2)
        matrix = elastic + _banded(weighted @ slopes, 0)
        forces = pull - (weighted @ values[..., None])[..., 0]
        change = solveh_banded(matrix, forces.ravel(), lower=True).reshape(-1, 6)
    longest = np.abs(change).max(axis=1)
    change *= smoothed(stride / np.maximum(longest, stride), 3)[:, None]
    moved = states.copy()
    moved[..., FREE] += change.reshape(-1, 2, 3)
    lost = np.isinf(team.settled(states, moved)[..., PRICE]) & np.isfinite(footing[..., PRICE])
    moved[lost], moved[fixed] = states[lost], states[fixed]
    return moved


def _wishes(margin: float) -> tuple[tuple[Ints, Floats], Floats, Bools]:
    """For each term: which column of `_measures` and its target, its weight, and whether it counts
    only below that."""
    gaps, rest = np.arange(GAPS), GAPS
    groups = [
        (gaps, margin, FIRM, True),
        (gaps, AT_EASE, CROWDING, True),
        (rest + np.arange(2), 0.0, CLOSING, False),
        (rest + np.arange(2, 6), 0.0, CLOSING, True),
        (rest + np.arange(6, 8), 0.0, EASING, False),
        (rest + np.arange(8, 10), 0.0, CROUCHING, True),
    ]
    columns, targets, weights, hinged = (
        np.concatenate([np.broadcast_to(group[k], len(group[0])) for group in groups])
        for k in range(4)
    )
    return (columns, targets), weights, hinged


def _linearised(
    team: Team, states: Floats, footing: Floats, grades: Floats
) -> tuple[Floats, Floats]:
    """The measures of each state (N×M), and their derivatives by its free columns (N×M×6)."""
    room = team.room(states, closed(team.formation, states), footing, ROOMY)
    sink = sinking(team.formation, np.hypot(*grades.T).T)
    near = room.gaps[:, LOAD_GAPS:].min(axis=1) < ROOMY

    def measures(tried: Floats, bodies: bool) -> Floats:
        """The gaps, stretch and sag; the heights from their limits, from ease and a crouch."""
        chain, gaps = closed(team.formation, tried), room.gaps.copy()
        of_load = gaps[:, :LOAD_GAPS].copy()
        index = team.systems[0].ground.obstacles
        pair_gaps(index, team.formation.boxes, chain.frames, room.pairs, of_load)
        gaps[:, :LOAD_GAPS] = of_load
        if bodies:
            found = team.body_gaps(tried[near], chain.yaw[near], footing[near], ROOMY)
            gaps[near, LOAD_GAPS:] = found[0]
        low, easy, high = (tried[..., HEIGHT, None] - bands(team.formation, chain.pitch)).T
        return np.column_stack(
            [gaps, chain.stretch, chain.sag, *(low + sink.T), *-high, *easy, *low]
        )

    values, slopes = measures(states, False), []
    for n in range(2):
        for column in FREE:
            tried = states.copy()
            tried[:, n, column] += NUDGE
            tried[:, n, Z] += 0.0 if column == HEIGHT else NUDGE * grades[:, n, column]
            slopes.append((measures(tried, column != HEIGHT) - values) / NUDGE)
    return values, np.stack(slopes, axis=-1).clip(-3.0, 3.0)


def _elastic(team: Team, states: Floats, grades: Floats, sound: Bools) -> tuple[Floats, Floats]:
    """The band's own stiffness, in LAPACK's banded form, and its pull on each state (N×6)."""
    count, x = len(states), states[..., FREE].reshape(-1, 6)
    across = np.zeros((count, 6))
    chord = states[:, 1, :2] - states[:, 0, :2]
    across[:, :2] = across[:, 3:5] = chord[:, ::-1] * (-1, 1) / np.hypot(*chord.T)[:, None]
    contour = np.insert(grades[..., ::-1] * (-1, 1), 2, 0.0, axis=2).reshape(-1, 6)
    own = np.kron(np.eye(2), np.ones((3, 3)))
    stiff = np.diag(np.tile([TENSION, TENSION, 0.0], 2) ** 2) + own * (
        SIDLING**2 * across[:, :, None] * across[:, None]
        + CROSSING**2 * contour[:, :, None] * contour[:, None]
    )
    bending = np.tile(np.diag(np.tile([BENDING, BENDING, HEAVING], 2) ** 2), (count - 2, 1, 1))
    matrix, pull = np.zeros((18, 6 * count)), np.zeros((count, 6))
    for stencil, blocks in (((-1.0, 1.0), stiff[:-1]), ((1.0, -2.0, 1.0), bending)):
        rows = [slice(k, k + len(blocks)) for k in range(len(stencil))]
        strain: Any = sum(share * x[row] for share, row in zip(stencil, rows, strict=True))
        for i, share in enumerate(stencil):
            pull[rows[i]] -= share * (blocks @ strain[..., None])[..., 0]
            for j in range(i, len(stencil)):
                columns = slice(6 * i, 6 * (i + len(blocks)))
                matrix[:, columns] += _banded(share * stencil[j] * blocks, j - i)
    steep = np.minimum(np.hypot(*grades.T).T / 0.3, 1.0)
    away = _off_edges(team, states) * sound[..., None]
    held = DAMPING + ANCHORING_ON_STEPS * steep + CLOSING / 3 * away.any(axis=2)
    matrix[0] += (held[..., None] * (1.0, 1.0, 0.0) + (0.0, 0.0, DAMPING)).ravel() ** 2
    pull += np.insert(held[..., None] ** 2 * away, 2, 0.0, axis=2).reshape(-1, 6)
    return matrix, pull


def _off_edges(team: Team, states: Floats) -> Floats:
    """A small move (N×2×2) away from the ground nearby on which nobody can stand."""
    ways = np.exp(2j * np.pi * np.arange(PROBES) / PROBES)
    ring = EDGE * np.column_stack([ways.real, ways.imag])
    moves = []
    for n in range(2):
        origins = states[:, n].repeat(PROBES, axis=0)
        probes = origins[:, :2] + np.tile(ring, (len(states), 1))
        closed_off = np.isinf(team.footing(n, origins, probes)[:, PRICE]).reshape(-1, PROBES)
        moves.append(-(closed_off @ ring) / PROBES)
    return np.stack(moves, axis=1)


def _banded(blocks: Floats, below: int) -> Floats:
    """N blocks of 6×6 that lie `below` blocks under the diagonal, as its lower bands (18×6N)."""
    banded = np.zeros((18, len(blocks), 6))
    i, j = np.nonzero(np.ones((6, 6)) if below else np.tri(6))
    banded[6 * below + i - j, :, j] = blocks[:, i, j].T
    return banded.reshape(18, -1)
