"""The body on hands and knees, from where those and the tucked toes are.

A thigh is rigid, so the knees decide how high each hip is. The arms take up the rest.
"""

import math

import numpy as np

from mannequin._kernels.posing import PITCH, PLACED, ROLL, ROW, SWIVEL, YAW, Z
from mannequin.body import Mannequin
from mannequin.manoeuvres.clips import Stance
from mannequin.manoeuvres.rows import feet_in, hands_in, swivel_of
from mannequin.manoeuvres.site import Site
from mannequin.manoeuvres.sketches import CHANNELS
from mannequin.skeleton import CLAVICLE, FOOT, HAND, ROOT_YAW, SHANK, THIGH, UPPER_ARM
from worlds.arrays import Floats

# The six things that bear the body are 3×2 limbs: these, each left and right.
FINGERS, KNEES, TOES = range(3)
# Their metres ahead of the hips at rest, at the reference stature: a moment of the crawl's cycle.
AHEAD = np.array([[0.74, 0.52], [-0.07, 0.13], [-0.52, -0.36]])
APART = np.array([0.9, 1.31, 1.31])  # for shoulders, or for hips, that are 1 apart
OUTWARD = np.array([1.0, -1.0])
POSTURE = {"hips.pitch": 63.0, "spine.flex": 31.0, "head.nod": -35.0}  # degrees, on the level
STOOP = 1.4  # the spine's bend that lowers the shoulders as a unit of the pelvis's pitch does
HAND_TURN, HAND_ROLL, HAND_PITCH, ELBOWS_OUT = 0.15, 0.35, 0.34, 0.52  # rad


def radii_of(mannequin: Mannequin) -> Floats:
    """The radius of the fingers, of a knee and of the toes."""
    sizes = mannequin.sizes
    radii = sizes.capsules[[HAND[0], THIGH[0], FOOT[0]], 6]
    # A thin thigh must leave room for the top of the shank, which is a little beyond its end.
    beyond = sizes.capsules[THIGH[0], 5] - sizes.offsets[SHANK[0], 2]
    radii[KNEES] = max(radii[KNEES], sizes.capsules[SHANK[0], 6] + beyond)
    return radii


def resting(site: Site, place: Stance) -> Floats | None:
    """The limbs (3×2×4: a point and a heading) of someone at rest at a place of the site's frame.
    None if one of them has no ground."""
    sizes = site.mannequin.sizes
    hip, shoulder = sizes.offsets[THIGH[0], 1], sizes.offsets[[CLAVICLE[0], UPPER_ARM[0]], 1].sum()
    aside = np.outer(APART * (shoulder, hip, hip), OUTWARD)
    points = complex(*place[:2]) + (AHEAD * site.size + 1j * aside) * np.exp(1j * place.heading)
    limbs, radii = np.empty((3, 2, 4)), radii_of(site.mannequin).repeat(2)
    limbs[..., 0], limbs[..., 1], limbs[..., YAW] = points.real, points.imag, place.heading
    limbs[..., Z] = site.heights(limbs[..., :2].reshape(-1, 2), radii).reshape(3, 2)
    return limbs if np.isfinite(limbs).all() else None


def slope_under(mannequin: Mannequin, limbs: Floats) -> float:
    """The radians by which the ground rises from the knees to the hands of someone at rest."""
    x, y, z = (limbs[FINGERS] - limbs[KNEES])[:, :3].mean(axis=0)
    finger, knee, _ = radii_of(mannequin)
    return math.atan2(z - finger + knee, math.hypot(x, y))


def rows_on(mannequin: Mannequin, limbs: Floats, hips: Floats) -> Floats:
    """The rows for F sets of limbs, and F×4 of the hips' x and y, the heading and the slope."""
    sizes, rows = mannequin.sizes, np.zeros((len(hips), ROW))
    for name, degrees in POSTURE.items():
        for column, unit in CHANNELS[name].items():
            rows[:, column] = unit * degrees
    half, thigh = sizes.offsets[THIGH[0], 1], -sizes.capsules[THIGH[0], 5]
    heading, knees = hips[:, 2], limbs[:, KNEES, :, :3]
    leftward = half * np.column_stack([-np.sin(heading), np.cos(heading)])
    sockets, hike = np.empty((len(hips), 2, 3)), np.zeros(len(hips))
    for _ in range(4):  # A hip that is raised also comes inward, so each round is nearer.
        inward = np.sqrt(1.0 - hike**2)[:, None, None]
        sockets[..., :2] = hips[:, None, :2] + inward * OUTWARD[:, None] * leftward[:, None]
        leaning = ((sockets - knees)[..., :2] ** 2).sum(axis=2)
        sockets[..., Z] = knees[..., Z] + np.sqrt(np.maximum(thigh**2 - leaning, 0.0))
        hike = np.clip((sockets[:, 0, Z] - sockets[:, 1, Z]) / (2.0 * half), -0.9, 0.9)
    _trunk(rows, sockets.mean(axis=1), hike, heading, hips[:, 3])
    joints = sockets + (knees - sockets) * (-sizes.offsets[SHANK[0], 2] / thigh)
    _feet(mannequin, feet_in(rows), sockets, joints, limbs[:, TOES, :, :3])
    hands = hands_in(rows)
    hands[..., :4] = limbs[:, FINGERS]
    hands[..., YAW] += HAND_TURN * OUTWARD
    hands[..., ROLL] = -HAND_ROLL * OUTWARD
    hands[..., PITCH] = HAND_PITCH - hips[:, 3:]
    hands[..., SWIVEL], hands[..., PLACED] = ELBOWS_OUT * OUTWARD, 1.0
    return rows


def _trunk(rows: Floats, root: Floats, hike: Floats, heading: Floats, slope: Floats) -> None:
    """Raise the left hip by the sine `hike`, and keep the shoulders level.

    The root's angles are those of Rz(heading) Rx(asin hike) Ry(pitch). Down a slope the back bends
    instead of the pelvis, which keeps them from their singularity at a pitch of 90 degrees."""
    pitch, level = rows[:, 4] - np.maximum(slope, 0.0), np.sqrt(1.0 - hike**2)
    rows[:, :3] = root
    rows[:, 3] = np.arctan2(hike, level * np.cos(pitch))
    rows[:, 4] = np.arcsin(level * np.sin(pitch))
    rows[:, ROOT_YAW] = heading + np.arctan2(hike * np.sin(pitch), np.cos(pitch))
    for name, angle in (("spine.twist", -hike), ("spine.flex", STOOP * np.maximum(-slope, 0.0))):
        for column, unit in CHANNELS[name].items():
            rows[:, column] += unit * np.degrees(angle)


def _feet(mannequin: Mannequin, feet: Floats, hips: Floats, knees: Floats, toes: Floats) -> None:
    """Join each knee to its toe by a shank and a foot, in an upright plane."""
    shank = -mannequin.sizes.offsets[FOOT[0], 2]
    toe = complex(*mannequin.sizes.capsules[FOOT[0], [3, 5]])
    way = knees - toes
    level, length = np.hypot(way[..., 0], way[..., 1]), np.linalg.norm(way, axis=-1)
    cosine = (abs(toe) ** 2 + length**2 - shank**2) / (2.0 * abs(toe) * length)
    upward = np.arctan2(way[..., Z], level) + np.arccos(np.clip(cosine, -1.0, 1.0))
    ankles = toes + abs(toe) * way * (np.cos(upward) / level)[..., None]
    ankles[..., Z] = toes[..., Z] + abs(toe) * np.sin(upward)
    feet[..., :3], feet[..., YAW] = toes, np.arctan2(way[..., 1], way[..., 0])
    feet[..., PITCH] = math.pi + np.angle(toe) - upward
    feet[..., SWIVEL] = swivel_of(ankles - hips, knees - hips, feet[..., YAW])
