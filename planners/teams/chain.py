"""The closed chain through two people and their load.

A state is 2×4: for each carrier the ground between their feet (x, y, z), and the height of their
grasps above it. The heights give the load its pitch, and the pitch says how far apart they stand.
"""

import functools
from typing import NamedTuple

import numpy as np

from mannequin.anthropometry import REFERENCE_STATURE
from planners.stages.easing import CROUCH_ON_STEPS
from planners.teams.formations import Formation
from worlds.arrays import Floats
from worlds.series import interpolated

Z, HEIGHT = 2, 3
AWAY = np.array([1.0, -1.0])  # the load, along the chord from each carrier
CROUCH, SLOPED = 0.16, (0.02, 0.2)  # m at the reference stature; grades over which it is given up
TABLED = 33  # pitches in a table of postures


class Chain(NamedTuple):
    """For N states: the chord's `frames` (N×12), `yaw` and `pitch`; and by how many metres the
    carriers are too far apart (`stretch`) and their heights too different (`sag`)."""

    frames: Floats
    yaw: Floats
    pitch: Floats
    stretch: Floats
    sag: Floats


def closed(formation: Formation, states: Floats) -> Chain:
    """Where the load is. Both carriers' arms take up half of any stretch and sag."""
    span, (first, second) = formation.span, formation.carriers
    grasps = states[..., Z] + states[..., HEIGHT]
    rise, between = grasps[:, 1] - grasps[:, 0], states[:, 1, :2] - states[:, 0, :2]
    pitch = np.clip(np.arcsin(np.clip(rise / span, -1.0, 1.0)), *formation.pitches)
    near = first.reach.ahead(pitch, states[:, 0, HEIGHT])
    far = second.reach.ahead(-pitch, states[:, 1, HEIGHT])
    apart, cos, sin = np.maximum(np.hypot(*between.T), 1e-9), np.cos(pitch), np.sin(pitch)
    stretch, sag, (x, y) = apart - span * cos - near - far, rise - span * sin, between.T / apart
    origin = states[:, 0, :2] + between * ((near + stretch / 2) / apart)[:, None]
    axes = x * cos, y * cos, sin, -y, x, np.zeros_like(x), -x * sin, -y * sin, cos
    frames = np.column_stack([origin, grasps[:, 0] + sag / 2, *axes])
    return Chain(frames, np.arctan2(y, x), pitch, stretch, sag)


def carrier_rows(
    formation: Formation, n: int, states: Floats, headings: Floats, chain: Chain
) -> Floats:
    """Person n's states as one carrier's Stage I has them (N×10): their place, their heading, and
    the hold that puts their hands on the load."""
    track, heading, facing = states[:, n, :3], headings[:, n], formation.carriers[n].facing
    offset = chain.frames[:, :3] + n * formation.span * chain.frames[:, 3:6] - track
    flat = offset[:, :2] @ (1.0, 1j) * np.exp(-1j * heading)
    yaw = np.angle(facing * np.exp(1j * (chain.yaw - heading)))
    hold = flat.real, flat.imag, offset[:, 2], np.zeros_like(yaw), -facing * chain.pitch, yaw
    return np.column_stack([track, heading, *hold])


def sinking(formation: Formation, grades: Floats) -> Floats:
    """The metres (N×2) by which bent knees may lower each end, on ground of N×2 grades."""
    sizes = np.array([carrier.person.stature for carrier in formation.carriers]) / REFERENCE_STATURE
    return np.asarray(sizes * np.interp(grades, SLOPED, (CROUCH, CROUCH_ON_STEPS)))


def bands(formation: Formation, pitch: Floats) -> Floats:
    """The least, the easiest and the greatest height of each carrier's grasps (N×2×3)."""
    each = zip(formation.carriers, AWAY, strict=True)
    return np.stack([carrier.reach.band_at(away * pitch) for carrier, away in each], axis=1)


def heights_for(formation: Formation, states: Floats, lift: float = 0.0) -> Floats:
    """The heights (N×2) that suit the ground of each state. `lift` goes from -1, the lowest that
    the arms allow, through 0, the easiest, to 1."""
    rises, heights = _postures(formation, lift)
    rise = states[:, 1, Z] - states[:, 0, Z]
    return interpolated(rise, rises, heights)


def rises_of(formation: Formation) -> tuple[float, float]:
    """The least and the most by which the partner may stand above person 0."""
    rises = _postures(formation, 0.0)[0]
    return float(rises[0]), float(rises[-1])


@functools.lru_cache(maxsize=64)
def _postures(formation: Formation, lift: float) -> tuple[Floats, Floats]:
    """Rising differences in the ground, and the heights for each. At the last pitch each way the
    lower carrier goes on to the top of their reach, and the upper one to the bottom."""
    pitch = np.linspace(*formation.pitches, TABLED)
    band = bands(formation, pitch)
    heights = band[..., 1] + abs(lift) * (band[..., 2 if lift > 0.0 else 0] - band[..., 1])
    heights = np.vstack([band[0, (0, 1), (0, 2)], heights, band[-1, (0, 1), (2, 0)]])
    rises = formation.span * np.sin(np.pad(pitch, 1, "edge")) + heights[:, 0] - heights[:, 1]
    return np.maximum.accumulate(rises) + 1e-9 * np.arange(len(rises)), heights


def shares_of(formation: Formation, pitch: Floats) -> Floats:
    """The share of the weight that each bears (N×2), by the rule of the lever. A centre of mass
    above the chord shifts toward the lower carrier."""
    along, _, above = formation.centre
    second = (along - above * np.tan(pitch)) / formation.span
    return np.column_stack([1.0 - second, second])
