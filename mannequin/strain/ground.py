"""What the ground gives the feet, the zero-moment point, and the margin of balance.

A foot is two points, under the ends of its capsule. Each foot takes the share of the force that
the rule of the lever gives it, at a centre of pressure that stays on its sole. Where the
zero-moment point is off the feet, the moment that is left over goes to no joint.
"""

from typing import NamedTuple

import numpy as np

from mannequin.strain.dynamics import moment_about, wrench_at
from worlds.arrays import Bools, Floats

EDGE = 0.02  # m of firm sole round those points, as the verifier allows
ROLLING = 0.03  # m from where it is planted, within which a heel or a toe is on the ground
LOW_HIPS = 0.8  # m: in a squat the feet push apart no harder than with the hips this high
LEAST_LIFT = 1.0  # N, under which nobody presses on the ground

_PAIRS = np.triu_indices(4, 1)


class Reaction(NamedTuple):
    """The `wrenches` on the left and right foot (…×2×6), the zero-moment `point` (…×3), and the
    metres by which that is inside the hull of what bears: NaN if nothing does."""

    wrenches: Floats
    point: Floats
    margin: Floats


def bearing_of(soles: Floats, planted: Bools) -> Bools:
    """Which of a motion's soles (F×2×2×3) bear. A foot that is not `planted` flat (F×2) may still
    stand on its toe after, or on its heel before."""
    count = len(planted)
    frames, bearing = np.arange(count)[:, None], np.zeros(soles.shape[:-1], bool)
    last = np.maximum.accumulate(np.where(planted, frames, -1))
    coming = np.minimum.accumulate(np.where(planted, frames, count)[::-1])[::-1]
    for nearest in (last, coming):
        there = soles[nearest % count, (0, 1)]
        known = (nearest >= 0) & (nearest < count)
        bearing |= known[..., None] & (np.linalg.norm(soles - there, axis=-1) < ROLLING)
    return bearing


def reaction(wrench: Floats, soles: Floats, bearing: Bools, hips: Floats) -> Reaction:
    """How the soles that bear (…×2×2) give a wrench (…×6) to the body above `hips` (…×2×3)."""
    down = np.asarray(bearing.any(axis=-1))
    aloft = np.asarray(~down.any(axis=-1) | (wrench[..., 2] < LEAST_LIFT))
    # A point that bears nothing is moved onto one that does, which leaves the hull as it is.
    soles = np.where(bearing[..., None], soles, soles[..., ::-1, :])
    soles = np.where(down[..., None, None], soles, soles[..., ::-1, :, :])
    force, middle = wrench[..., :3], soles.mean(axis=(-3, -2))
    lift = np.maximum(force[..., 2:], LEAST_LIFT)
    point = middle + np.cross((0.0, 0.0, 1.0), moment_about(middle, wrench)) / lift
    # Feet on two steps are seen along the force, so that they lie in one plane.
    offsets = soles - point[..., None, None, :]
    seen = offsets - offsets[..., 2:] * (force / lift)[..., None, None, :]
    flat = seen[..., 0] + 1j * seen[..., 1]
    shares, centres = _pressure(flat, soles)
    shares = np.where(down.all(axis=-1, keepdims=True), shares, down) * ~aloft[..., None]
    forces = shares[..., None] * force[..., None, :]
    forces += shares.prod(axis=-1)[..., None, None] * lift[..., None] * _splay(centres, hips)
    left_over = wrench - wrench_at(centres, forces).sum(axis=-2)
    twist = shares[..., None] * left_over[..., None, 3:] * (0.0, 0.0, 1.0)
    margin = np.where(aloft, np.nan, _depth(flat.reshape(*flat.shape[:-2], 4)))
    return Reaction(wrench_at(centres, forces, twist), point, margin)


def _pressure(flat: np.ndarray, soles: Floats) -> tuple[Floats, Floats]:
    """Each foot's share (…×2) and centre of pressure (…×2×3). `flat` has the soles in plan, as
    complex numbers, round the zero-moment point."""
    heels, spans = flat[..., 0], flat[..., 1] - flat[..., 0]
    middles = heels + spans / 2
    right = _along(-middles[..., 0], middles[..., 1] - middles[..., 0])
    shares = np.stack([1.0 - right, right], axis=-1)
    wanted = middles - (shares * middles).sum(axis=-1, keepdims=True)
    forward = _along(wanted - heels, spans)
    aside = wanted - heels - forward * spans
    aside *= EDGE / np.maximum(np.abs(aside), EDGE)
    centres = soles[..., 0, :] + forward[..., None] * (soles[..., 1, :] - soles[..., 0, :])
    return shares, centres + np.stack([aside.real, aside.imag, np.zeros(aside.shape)], axis=-1)


def _splay(centres: Floats, hips: Floats) -> Floats:
    """Equal and opposite pushes along the line between the feet, which add nothing to the wrench,
    and tilt each foot's force along its leg."""
    apart, legs = centres[..., ::-1, :] - centres, hips - centres
    spread = ((legs - legs[..., ::-1, :]) * apart)[..., :2].sum(axis=-1, keepdims=True)
    height = np.maximum(legs[..., 2:].mean(axis=-2, keepdims=True), LOW_HIPS)
    return apart * spread / ((apart**2).sum(axis=-1, keepdims=True) + 1e-12) / height


def _along(offset: np.ndarray, span: np.ndarray) -> Floats:
    """The share of a segment at which it is nearest to a point."""
    return np.clip((offset * span.conj()).real / (np.abs(span) ** 2 + 1e-18), 0.0, 1.0)


def _depth(corners: np.ndarray) -> Floats:
    """How far the origin is inside the hull of points (…×4, complex). The nearest way out, or in,
    is square to an edge or straight at a corner."""
    normals = 1j * (corners[..., _PAIRS[0]] - corners[..., _PAIRS[1]])
    ways = np.exp(-1j * np.angle(np.concatenate([normals, -normals, -corners], axis=-1)))
    return np.max([(ways * corners[..., n, None]).real for n in range(4)], axis=0).min(axis=-1)
