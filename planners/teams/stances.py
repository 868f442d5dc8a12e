"""The grasps by which one of two carriers can take their end of a load, and where they stand."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mannequin.grasps import Grasps, hand_poses, turned
from mannequin.lifting.freedoms import moved
from mannequin.lifting.grips import grasps_for, suits_height
from mannequin.lifting.postures import Posture, postures
from mannequin.lifting.reaching import room_to_raise
from mannequin.lifting.station import Standing, Station
from mannequin.turns import rotation_by
from planners.clock import Clock
from planners.handling.options import POSTURE_WORK
from planners.handling.places import WalkEnd, at_ease, walk_end, walking_room
from planners.handling.reach import unsound
from planners.handling.refusals import Unhandled
from planners.search.system import System
from planners.teams.formations import as_seen, worth_of
from planners.teams.grasping import fingers_of, grasps_on
from planners.teams.placings import Placing
from planners.teams.reach import LEVEL, Tilts
from worlds.arrays import Floats

GRASPS = (12, 24)  # the most for which postures are sought: for a level way, and for stairs
CARRYING = 1.5  # of awkwardness, for grasps that are worth e times less in the carry


class Choice(NamedTuple):
    """Grasps in the load's own frame, and the posture that takes hold by them at each rest."""

    grasps: Grasps
    postures: tuple[Posture, ...]
    price: float


def choices_for(
    system: System, placed: Sequence[Placing], n: int, tilts: Tilts, clock: Clock
) -> list[Choice]:
    """Person n's that serve at every rest and in the carry, the best first. Raises Unhandled."""
    station = placed[0].stations[n]
    person, R, tilted = station.mannequin, rotation_by(station.turn), tilts != LEVEL
    grasps = _grasps(placed, n, tilted)
    worths = np.array(
        [worth_of(person, station.load, R, g, False, as_seen(tilts, n)) for g in grasps]
    )
    if not worths.any():
        why = f"carrier {n + 1} finds no grasps on their end by which to both take it and carry it"
        raise Unhandled(placed[0].rest, why)
    order = np.argsort(-worths, kind="stable")[: min(GRASPS[tilted], np.count_nonzero(worths))]
    choices = [Choice(grasps[k], (), -CARRYING * float(np.log(worths[k]))) for k in order]
    for placing in placed:
        clock.check()
        clock.spend(POSTURE_WORK)
        found = _postures(system, placing, n, [choice.grasps for choice in choices])
        best = {posture.number: posture for posture in found[::-1] if posture.sound}
        if not best:
            refusal = unsound(placing.rest, placing.stations[n], found[0], placing.stand_offs[n])
            where = refusal.bottleneck and replace(refusal.bottleneck, q=None)  # It is not of both.
            raise Unhandled(placing.rest, f"for carrier {n + 1}, {refusal.why}", where)
        choices = [
            Choice(choices[k].grasps, (*choices[k].postures, at), choices[k].price + at.awkward)
            for k, at in best.items()
        ]
    # Of those that differ only in how far from the end they are, the best.
    choices.sort(key=lambda choice: -choice.price)
    kinds = {(c.grasps[0].fingers, round(c.grasps[0].point[2], 2)): c for c in choices}
    return sorted(kinds.values(), key=lambda choice: choice.price)


def hands_of(station: Station, grasps: Grasps) -> Floats:
    """T_load_hand (2×4×4), for grasps in the load's own frame."""
    R_carried_load = rotation_by(station.turn)
    poses = hand_poses(station.mannequin.sizes, turned(grasps, R_carried_load))
    poses[:, :3] = R_carried_load.T @ poses[:, :3]
    return poses


def empty_end(system: System, placing: Placing, n: int, posture: Posture) -> WalkEnd:
    """Where person n's walk with empty hands ends. Raises Unhandled if it has no room to."""
    station, at = placing.stations[n], posture.upright[:2]
    lacking = at[0] + walking_room(system) - station.bounds[0, 0] - 1e-6
    found = walk_end(system, station, at, max(lacking, room_to_raise(station, posture)))
    found = found or walk_end(system, station, at, lacking)
    if found is None:
        raise Unhandled(
            placing.rest, f"carrier {n + 1} has no room to stand before their end of it"
        )
    return found


def _grasps(placed: Sequence[Placing], n: int, tilted: bool) -> list[Grasps]:
    """Those for a lift and those for a carry, whose fingers suit the height of every rest."""
    station = placed[0].stations[n]
    load, person, R = station.load, station.mannequin, rotation_by(station.turn)
    if load.pinned and n == 0:
        return [load.grasps]
    free = replace(load, pinned=False)
    found = grasps_for(free, station.turn, person.sizes, person.stature, tilted)
    found = [pair for pair in found if pair is not load.grasps]
    triangles = (load.vertices @ R.T)[load.faces]
    found += [turned(pair, R.T) for pair in grasps_on(triangles, bool(load.size), person, False)]
    # On a short load, the fingers must stop short of the middle, where the other's come.
    found = [g for g in found if R[0] @ (load._centre - g[0].point) >= fingers_of(person)]
    if not found:
        return []
    fits = [suits_height(each.stations[n], _columns(each.stations[n], found)) for each in placed]
    return list(itertools.compress(found, np.all(fits, axis=0)))


def _columns(station: Station, grasps: list[Grasps]) -> Floats:
    return station.hand_columns(np.array([hands_of(station, pair) for pair in grasps]))


def _postures(system: System, placing: Placing, n: int, grasps: list[Grasps]) -> list[Posture]:
    station, stand_off = placing.stations[n], placing.stand_offs[n]
    hands = _columns(station, grasps)
    standing = Standing(station.in_the_world(at_ease(station.mannequin, system.task.gait)))
    walked = moved(stand_x=station.bounds[0, 0] - max(stand_off, walking_room(system)))
    return postures(station, station.row_of(standing, hands[0]) + walked, hands, stand_off, 0.0)
