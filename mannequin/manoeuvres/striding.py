"""Stepping over something, and onto or off a ledge.

All three have one form. The right foot takes a short step to its place before the edge, which
makes up for a stance that is a little off; the left leads; and the right follows. The keys are
blended, by the height, between a table for a low obstacle and one for the highest.
"""

import numpy as np

from mannequin._kernels.posing import PITCH, poses_of
from mannequin.anthropometry import SOLE
from mannequin.body import Mannequin
from mannequin.manoeuvres.abilities import ROUNDING, abilities, is_placed, run_up
from mannequin.manoeuvres.clips import Clip, Stance
from mannequin.manoeuvres.rows import curve, feet_in, frame_times, planted_in, row_of, slopes_of
from mannequin.manoeuvres.site import Site
from mannequin.manoeuvres.sketches import XS, ZS, Sketch
from mannequin.manoeuvres.tables import hurdles, ledges
from worlds.arrays import Floats
from worlds.world import World

SETTING_OFF = 3  # the key at which the right foot is down before the edge
CREEP = 0.005  # m from one key to the next
FOOTING = 0.15  # m before the edge at the reference stature, where heights are measured from
STRETCHED = (-0.1, 0.5)  # m from the near edge in the tables, between which a hurdle's depth tells


def step_over(
    world: World,
    mannequin: Mannequin,
    pose: Floats,
    stance: Stance,
    rate: float,
    near: float,
    depth: float,
    height: float,
) -> Clip | None:
    """Over something that begins `near` metres ahead. None if it is too high or too deep, if the
    stance is not at its `run_up`, or if the feet have no firm ground."""
    able, (before, beyond) = abilities(mannequin), run_up(mannequin, "step_over", height)
    fits = 0.0 <= height <= able.hurdle + ROUNDING and 0.0 <= depth <= able.hurdle_reach + ROUNDING
    if not (fits and is_placed(near, before)):
        return None
    site = Site(world, mannequin, stance)
    first = row_of(mannequin, site.local(pose))
    if (landing := site.standing(first, near + depth + beyond, 0.0)) is None:
        return None
    sketch = hurdles.LOW.toward(hurdles.HIGH, height / hurdles.HEIGHT / site.size)
    times, keys = sketch.sized(mannequin)
    across = np.interp(keys[:, XS] / site.size, STRETCHED, (0.0, 1.0))
    keys[:, XS] += near + across * (depth - hurdles.DEPTH * site.size)
    base = _base(site, near)
    keys[:, ZS] += base * _set_off(keys) + across * (landing[1].z - base)
    return _stride(site, pose, rate, sketch, times, keys, first, *landing)


def climb(
    world: World,
    mannequin: Mannequin,
    pose: Floats,
    stance: Stance,
    rate: float,
    near: float,
    rise: float,
) -> Clip | None:
    """Onto a ledge whose edge is `near` metres ahead, or off it if `rise` is negative. None if it
    is too high, if the stance is not at its `run_up`, or if the feet have no firm ground. The way
    down may begin as near as `brink`."""
    able, (before, beyond) = abilities(mannequin), run_up(mannequin, "climb", rise)
    if not (-able.ledge_down - ROUNDING <= rise <= able.ledge_up + ROUNDING):
        return None
    site = Site(world, mannequin, stance)
    first = row_of(mannequin, site.local(pose))
    placed = is_placed(near, before) or (rise < 0.0 and able.brink <= near <= before)
    landing = site.standing(first, near + beyond, rise) if placed else None
    if landing is None:
        return None
    low, high, most = ledges.UP if rise >= 0.0 else ledges.DOWN
    base = _base(site, near)
    sketch = low.toward(high, (landing[1].z - base) / most / site.size)
    times, keys = sketch.sized(mannequin)
    keys[:, XS] += near
    if not is_placed(near, before):  # On a narrow top, nothing goes back to make a run-up.
        keys[:, XS] = np.maximum(keys[:, XS], first[XS] + CREEP * np.arange(len(keys))[:, None])
    keys[:, ZS] += base * _set_off(keys)
    return _stride(site, pose, rate, sketch, times, keys, first, *landing)


def _base(site: Site, near: float) -> float:
    """The height of the ground just before the edge, or 0 if there is none."""
    (height,) = site.heights(np.array([[near - FOOTING * site.size, 0.0]]), np.zeros(1))
    return float(height) - SOLE if np.isfinite(height) else 0.0


def _set_off(keys: Floats) -> Floats:
    """For each key (K×1), the share of the first step that is done."""
    return np.minimum(np.arange(len(keys)) / SETTING_OFF, 1.0)[:, None]


def _stride(
    site: Site,
    pose: Floats,
    rate: float,
    sketch: Sketch,
    times: Floats,
    keys: Floats,
    first: Floats,
    last: Floats,
    end: Stance,
) -> Clip | None:
    feet_in(keys)[1:SETTING_OFF, :, PITCH] += feet_in(first)[:, PITCH]
    if not site.plant(feet_in(keys)[SETTING_OFF, 1]):
        return None
    keys = sketch.tied(keys, first, last)
    rows = curve(times, keys, slopes_of(times, keys), frame_times(times[-1], rate))
    return site.clip(pose, poses_of(site.mannequin.sizes, rows), planted_in(rows), end)
