"""Small moves of a track: clear of walls, since a body is wider than its cylinder in a crowd, and
onto places where both feet can stand."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mannequin.body import Mannequin
from mannequin.gait.stages import can_stand
from mannequin.smoothing import smoothed, widened
from planners.crowds.bodies.fairing import RATE, STILL, ahead_of
from worlds.arrays import Bools, Floats
from worlds.index import cylinder_hits
from worlds.series import runs_in
from worlds.world import World

PUSH, PUSHES = 0.012, 24  # m in a round, and the most rounds
FEELERS = np.exp(2j * np.pi * np.arange(16) / 16)
FEELER = 0.45  # of the radius: that of each of the cylinders that feel round the rim
SPREAD, BLEND = round(0.2 * RATE), round(0.5 * RATE)  # frames each side: of a push; of its fading
STRIDING = 0.5  # m/s, from which a wall pushes only sideways
SHIFTS, TURNS = 0.02 * np.arange(-12, 13), 0.2 * np.arange(-8, 9)  # m ahead; radians
LEVER = 0.3  # m that a radian of turn counts as


class Drum(NamedTuple):
    """An upright cylinder that goes with the body: between two heights above the ground and, in
    each frame, so far `ahead` and of such a `radius`."""

    ahead: Floats
    bottom: float
    top: float
    radius: Floats

    def along(self, track: Floats) -> Floats:
        """As `cylinder_hits` takes them."""
        axes, z = track[:, :2] + self.ahead[:, None] * ahead_of(track), track[:, 2]
        return np.column_stack([axes, z + self.bottom, z + self.top, self.radius])


def nudged(
    world: World, track: Floats, drums: Sequence[Drum], leaves: Sequence[tuple[World, Bools]]
) -> Floats:
    """The track, pushed until the drums are clear of the world, and of each leaf in the frames in
    which it is shut. In a gap too narrow for them the pushes cancel, and leave it in the middle."""
    track = track.copy()
    velocity = np.gradient(track[:, 0] + 1j * track[:, 1]) * RATE
    along = velocity / np.maximum(np.abs(velocity), STRIDING)
    for _ in range(PUSHES):
        push = np.zeros(len(track), complex)
        for rows in (drum.along(track) for drum in drums):
            off = _pushes(world, rows)
            push += off - along * (off * along.conj()).real
            for leaf, shut in leaves:
                push[shut] += _pushes(leaf, rows[shut])
        if not push.any():
            break
        push /= np.maximum(np.abs(push), 1.0)
        for axis, part in enumerate((push.real, push.imag)):
            both = widened(np.maximum(part, 0.0), SPREAD) - widened(np.maximum(-part, 0.0), SPREAD)
            track[:, axis] += PUSH * smoothed(both, BLEND)
    return track


def _pushes(world: World, rows: Floats) -> np.ndarray:
    """x + iy for each cylinder: away from what it touches."""
    pushes = np.zeros(len(rows), complex)
    touching = cylinder_hits(world, rows) >= 0
    feelers = np.repeat(rows[touching, None], len(FEELERS), axis=1)
    out = (1.0 - FEELER) * feelers[..., 4] * FEELERS
    feelers[..., 0] += out.real
    feelers[..., 1] += out.imag
    feelers[..., 4] *= FEELER
    felt = cylinder_hits(world, feelers.reshape(-1, 5)).reshape(-1, len(FEELERS)) >= 0
    pushes[touching] = np.dot(felt, -FEELERS)
    return pushes


def footed(world: World, mannequin: Mannequin, track: Floats) -> Floats:
    """The track with each rest moved to the nearest place and heading at which the feet fit, as
    onto the middle of a tread."""
    resting = np.abs(np.diff(track, axis=0, append=track[-1:])).max(axis=1) < STILL
    resting[[0, -1]] = True
    rests = runs_in(resting)
    shifts, turns = (grid.ravel() for grid in np.meshgrid(SHIFTS, TURNS))
    order, track = np.argsort(np.hypot(shifts, LEVER * turns), kind="stable"), track.copy()
    for first, stop in rests[~can_stand(world, mannequin, track[rests[:, 0]])].tolist():
        moves = np.column_stack([np.outer(shifts, ahead_of(track[[first]])), 0.0 * turns, turns])
        fits = can_stand(world, mannequin, track[first] + moves[order])
        track += np.outer(around(len(track), first, stop, BLEND), moves[order[fits.argmax()]])
    return track


def around(count: int, first: int, stop: int, half: int) -> Floats:
    """A series that is 1 from `first` up to `stop`, and fades to 0 over twice `half` each side."""
    share = np.zeros(count)
    share[max(first - half, 0) : max(stop + half, 0)] = 1.0
    return smoothed(share, half)
