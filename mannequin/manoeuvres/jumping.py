"""A standing jump: a crouch, a swing of the arms, a free flight and a landing.

On the ground the legs follow the feet. In the air they tuck by their own angles, and the root goes
wherever keeps the centre of mass on its parabola. That is the throw of least speed from take-off to
touch-down: over a distance d it lasts sqrt(2 d / g).
"""

import math

import numpy as np

from mannequin._kernels.posing import poses_of
from mannequin.balance import centre_of_mass
from mannequin.body import Mannequin
from mannequin.gravity import GRAVITY
from mannequin.manoeuvres.abilities import ROUNDING, abilities, is_placed, run_up
from mannequin.manoeuvres.clips import Clip, Stance
from mannequin.manoeuvres.rows import curve, frame_times, planted_in, row_of, slopes_of
from mannequin.manoeuvres.site import Site
from mannequin.manoeuvres.sketches import XS, ZS
from mannequin.manoeuvres.tables import gaps
from mannequin.skeleton import FIRST_DOF, THIGH
from worlds.arrays import Floats
from worlds.world import World

TAKE_OFF, TUCK, TOUCH_DOWN = 4, 5, 6  # keys
LEGS = slice(FIRST_DOF[THIGH[0]], None)
FOLLOW_THROUGH = 0.5  # of the legs' speed on the ground, which they keep at each end of the flight
INSTANT = 1e-3  # s over which that speed is taken
NARROWEST = 0.25  # m at the reference stature; a narrower gap is jumped as one of this width
LEAST_FLIGHT = 0.3  # s at the reference stature, which the legs need to come forward


def jump(
    world: World,
    mannequin: Mannequin,
    pose: Floats,
    stance: Stance,
    rate: float,
    near: float,
    width: float,
    rise: float,
) -> Clip | None:
    """Across a gap that begins `near` metres ahead, to ground that is `rise` higher. None if it is
    too far, if the stance is not at its `run_up`, or if the feet have no firm ground beyond."""
    able, (before, beyond) = abilities(mannequin), run_up(mannequin, "jump", rise)
    fits = 0.0 <= width <= able.gap + ROUNDING and abs(rise) <= able.jump_rise + ROUNDING
    if not (fits and is_placed(near, before)):
        return None
    site = Site(world, mannequin, stance)
    first = row_of(mannequin, site.local(pose))
    if (
        landing := site.standing(first, near + max(width, NARROWEST * site.size) + beyond, rise)
    ) is None:
        return None
    last, end = landing
    sketch = gaps.SHORT.toward(gaps.LONG, float(np.interp(end.x / site.size, gaps.LENGTHS, (0, 1))))
    times, keys = sketch.sized(mannequin)
    across = np.clip((np.arange(len(keys)) - TAKE_OFF) / 2.0, 0.0, 1.0)[:, None]
    keys[:, XS] += across * end.x
    keys[:, ZS] += across * end.z
    keys = sketch.tied(keys, first, last)

    aloft = poses_of(mannequin.sizes, keys[TAKE_OFF : TOUCH_DOWN + 1])
    leaving, _, arriving = centre_of_mass(mannequin.capsules(aloft))
    flight = math.sqrt(
        max(2.0 * math.dist(leaving, arriving) / GRAVITY, LEAST_FLIGHT**2 * site.size)
    )
    fall = np.array([0.0, 0.0, -GRAVITY])
    velocity = (arriving - leaving) / flight - 0.5 * fall * flight
    off, down = times[[TAKE_OFF, TOUCH_DOWN]]
    times = np.interp(
        times, (0.0, off, down, down + 9.0), (0.0, off, off + flight, off + flight + 9)
    )
    slopes = slopes_of(times, keys)
    slopes[TAKE_OFF, :3], slopes[TOUCH_DOWN, :3] = velocity, velocity + fall * flight

    at = frame_times(times[-1], rate)
    rows = curve(times, keys, slopes, np.append(at, (off - INSTANT, off + flight + INSTANT)))
    q = poses_of(mannequin.sizes, rows)
    q, (pushing, yielding) = q[:-2], q[-2:]
    knots, flying = times[TAKE_OFF : TOUCH_DOWN + 1], (at > off) & (at < off + flight)
    turning = slopes_of(knots, aloft)
    turning[[0, -1]] = (
        FOLLOW_THROUGH / INSTANT * np.array([aloft[0] - pushing, yielding - aloft[2]])
    )
    q[flying, LEGS] = curve(knots, aloft, turning, at[flying])[:, LEGS]
    since = (at[flying] - off)[:, None]
    thrown = leaving + since * (velocity + 0.5 * fall * since)
    q[flying, :3] += thrown - centre_of_mass(mannequin.capsules(q[flying]))
    return site.clip(pose, q, planted_in(rows[:-2]), end)
