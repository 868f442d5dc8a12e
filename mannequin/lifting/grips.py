"""Grasps by which a load can be taken where it rests: by its sides, since no hand fits under it.

A hand stays rigid with the load from the lift to the set-down, and a wrist bends only 50° in the
plane of the palm. So the slope of the fingers decides from what heights a load can be taken.
"""

import itertools
import math

import numpy as np

from mannequin.anthropometry import Proportions
from mannequin.grasps import (
    MAX_GRASP_HEIGHT,
    SKIN,
    Grasp,
    Grasps,
    Point,
    as_point,
    hand_poses,
    turned,
)
from mannequin.lifting.station import Station
from mannequin.load import Load
from mannequin.skeleton import HAND
from mannequin.turns import rotation_by, upright_turns
from worlds.arrays import Bools, Floats
from worlds.frames import rotation_about
from worlds.index import capsule_hits
from worlds.world import Part, World

SLOPES = (-55.0, -40.0, -25.0, -10.0, 5.0, 20.0)  # degrees of the fingers above level
# The usual slope of the forearms in degrees, with the wrists at shares of the stature; and the
# most by which the fingers may depart from that.
FOREARMS, ASKANCE = ((0.1, 0.45, 0.6, 0.75, 1.05), (-45.0, -35.0, -10.0, 10.0, 35.0)), 42.0
INSETS = (0.035, 0.075, 0.15)  # m from the near face to the palm
# A load tilts farthest in hands that are nearly level, with the wrists well beyond its end.
TILTED_SLOPES, TILTED_INSETS = (-30.0, -20.0, -12.0, -6.0, 5.0, 20.0), (0.02, 0.075)
FROM_THE_RIM = 0.03  # m between the palm and the load's top
OFF_THE_SUPPORT = 0.003  # m between the hand and what the load rests on
FINGERTIP = 0.007  # m by which the middle of the fingertips may be above a flat load
WIDEST = 0.62  # of the stature, between the hands
COARSE, FINE = 0.01, 40  # m between the places at which a hand is tried on a mesh; parts of that
PALM_GAP = 0.012  # m by which a flat hand may bridge a hollow of a mesh


def turns_of(load: Load) -> list[Point]:
    """The ways round in which a load may be taken up."""
    if load.pinned:
        return [load.turn]
    if load.size is not None:
        return [(0.0, 0.0, yaw) for yaw in (0.0, 90.0, -90.0, 180.0)]
    return list(dict.fromkeys([load.turn, *upright_turns(load.vertices[np.unique(load.faces)])]))


def grasps_for(
    load: Load, turn: Point, sizes: Proportions, stature: float, tilted: bool = False
) -> list[Grasps]:
    """Pairs in the load's own frame, for it to be carried with a turn, and perhaps `tilted` as by
    two on stairs. Its own are among them, which may serve where it overhangs its support."""
    R = rotation_by(turn)
    own = [load.grasps] if turn == load.turn else []
    if load.pinned:
        return own + _sloped(load, sizes)
    if R[2, 2] < 1.0 - 1e-9:
        return own
    vertices = load.vertices @ R.T
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    pairs: list[tuple[Grasp | None, ...]] = [
        tuple(
            Grasp((x, y, z), (0.0, out, 0.0), fingers)
            for y, out in ((high[1], 1.0), (low[1], -1.0))
        )
        for x, z, fingers in _places(low, high, sizes, tilted)
    ]
    if load.size is None:
        mesh = World.from_parts([Part("load", vertices, load.faces)])
        pairs = [tuple(grasp and _seated(mesh, grasp, sizes) for grasp in pair) for pair in pairs]
    return own + [
        turned((left, right), R.T)
        for left, right in pairs
        if left and right and 0.0 < left.point[1] - right.point[1] <= WIDEST * stature
    ]


def suits_height(station: Station, hands: Floats, askance: float = ASKANCE) -> Bools:
    """Which of N pairs of hands (N×24) point near enough to the way that forearms do at their
    height to be worth trying. One always does."""
    heights = station.wrists(hands)[:, 0, 2] / station.mannequin.stature
    slopes = np.degrees(np.arcsin(-hands[:, 11].clip(-1.0, 1.0)))
    off = np.abs(slopes - np.interp(heights, *FOREARMS))
    return np.asarray(off <= max(off.min(), askance))


def _places(
    low: Floats, high: Floats, sizes: Proportions, tilted: bool
) -> list[tuple[float, float, Point]]:
    """The x and z of the palms, and the way of the fingers."""
    hand, (depth, _, height) = sizes.capsules[HAND[0]], high - low
    top = max(height - FROM_THE_RIM, height / 2)
    heights = {min(top, 1.5 * MAX_GRASP_HEIGHT), min(height / 2, MAX_GRASP_HEIGHT), 0.0}
    insets = _apart([min(inset, depth / 2) for inset in (TILTED_INSETS if tilted else INSETS)])
    places = []
    for slope in np.radians(TILTED_SLOPES if tilted else SLOPES):
        sine = abs(math.sin(slope))
        least = hand[6] + OFF_THE_SUPPORT + sizes.palm * sine
        # A flat load is taken by the fingers, with the palm above it.
        if least - sizes.palm * sine * (slope < 0.0) > height + FINGERTIP:
            continue
        ups = _apart([max(up, least) for up in heights])
        for inset, up in itertools.product(insets, ups):
            fingers = as_point((math.cos(slope), 0.0, math.sin(slope)))
            places.append((float(low[0] + inset), float(low[2] + up), fingers))
    return places


def is_beneath(grasps: Grasps) -> bool:
    return any(grasp.normal[2] < -0.5 for grasp in grasps)


def _sloped(load: Load, sizes: Proportions) -> list[Grasps]:
    """A pinned load's grasps, with the fingers turned about the palms' normals."""
    R, pairs = rotation_by(load.turn), []
    mesh = World.from_parts([Part("load", load.vertices, load.faces)])
    for slope in np.radians(SLOPES):
        left, right = (
            grasp._replace(fingers=as_point(_turned_up(grasp, R[1], slope)))
            for grasp in load.grasps
        )
        T, hand = hand_poses(sizes, (left, right)), sizes.capsules[HAND[0]]
        ends = [T[:, :3] @ (*hand[at : at + 3], 1.0) for at in (0, 3)]
        if capsule_hits(mesh, np.column_stack([*ends, [hand[6] - SKIN] * 2])).max() < 0:
            pairs.append((left, right))
    return pairs


def _turned_up(grasp: Grasp, left: Floats, slope: float) -> Floats:
    normal = np.array(grasp.normal)
    return np.asarray(rotation_about(normal, -slope * (normal @ left)) @ grasp.fingers)


def _apart(lengths: list[float]) -> list[float]:
    """Without those that are all but the same as a greater one."""
    ordered = sorted(lengths, reverse=True)
    return ordered[:1] + [b for a, b in itertools.pairwise(ordered) if a - b > FROM_THE_RIM]


def _seated(mesh: World, grasp: Grasp, sizes: Proportions) -> Grasp | None:
    """A grasp on a mesh's bounds, moved in until the hand touches; None unless it then presses the
    side of the mesh with its palm."""
    hand, (point, normal, fingers) = sizes.capsules[HAND[0]], np.array(grasp)
    palm = point + (hand[6] + SKIN) * normal
    ends = np.concatenate([palm - fingers * (sizes.palm + z) for z in hand[[2, 5]]])

    def room(ends: Floats, radius: float, inward: Floats) -> float:
        tried = np.column_stack([ends - inward[:, None] * np.tile(normal, 2), 0 * inward + radius])
        hits = np.flatnonzero(capsule_hits(mesh, tried) >= 0)
        return float(inward[max(hits[0] - 1, 0)]) if len(hits) else math.inf

    across = np.arange(0.0, np.ptp(mesh.bounds[:, 1]), COARSE)
    inward = room(ends, hand[6] + SKIN / 2, across)
    if inward == math.inf:
        return None
    inward = room(ends, hand[6] + SKIN / 2, inward + np.linspace(0.0, COARSE, FINE + 1))
    # A ball at the palm meets the mesh about as soon as its middle does only if that faces it.
    above = palm[2] > mesh.bounds[1, 2]
    palm = np.tile((ends[3:] if above else palm) - inward * normal, 2)
    steps = np.arange(0.0, hand[6] + 2 * PALM_GAP, 0.001)
    by_ball, by_middle = room(palm, hand[6], steps), room(palm, 0.001, steps)
    if by_ball > PALM_GAP or by_middle - by_ball > 1.13 * hand[6]:
        return None
    return grasp._replace(point=as_point(point - inward * normal))
