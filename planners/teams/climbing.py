"""Which grasps, of those that take a load from its rests, also let two tilt it on stairs."""

import itertools
from collections.abc import Sequence

import numpy as np

from mannequin.grasps import Grasps
from mannequin.grip import grasp_centre
from mannequin.turns import rotation_by
from planners.teams.formations import SHORT_OF_APART, as_seen, seen_by
from planners.teams.itinerary import Itinerary
from planners.teams.placings import Placing
from planners.teams.reach import LEVEL, PITCHES, Tilts, grip_on, reach_of, screened
from planners.teams.stances import Choice
from worlds.arrays import Floats

SHORTFALL = 100.0  # of awkwardness, for each metre of the way's rise that a pair lacks
SPARE_RISE = 0.12  # m of rise in hand, since feet stand on treads and not on the line of a flight
ARMS = 0.25  # m by which two on stairs are farther apart, in plan, than their grasps


def ranked_pairs(
    route: Itinerary, placed: Sequence[Placing], choices: Sequence[Sequence[Choice]], tilts: Tilts
) -> list[tuple[Choice, Choice]]:
    """One choice for each carrier: the least awkward first, of those that are likely to climb."""
    prices = np.add.outer(*([choice.price for choice in own] for own in choices))
    if tilts != LEVEL:
        near, far = (
            np.array([_heights(placed, n, choice.grasps, tilts) for choice in own])
            for n, own in enumerate(choices)
        )
        # By how much the partner's ground may be above person 0's, at each pitch of the load.
        spans = near[:, None] - far[None, :, ::-1, ::-1]
        least, most = np.fmin.reduce(spans[..., 0], axis=2), np.fmax.reduce(spans[..., 1], axis=2)
        station = placed[0].stations[0]
        leads = route.partner_leads(station.heading, placed[0].rest.end == "put")
        rises = route.rises(np.ptp(station.bounds[:, 0]) + ARMS) * (1 if leads else -1)
        lacking = np.maximum(rises.max() - most, least - rises.min())
        prices += SHORTFALL * np.nan_to_num((lacking + SPARE_RISE).clip(0.0), nan=np.inf)
    pairs = list(itertools.product(*choices))
    return [(pairs[k][0], pairs[k][1]) for k in np.argsort(prices, axis=None, kind="stable")]


def _heights(placed: Sequence[Placing], n: int, grasps: Grasps, tilts: Tilts) -> Floats:
    """For each of `PITCHES`, the least and the greatest height above person n's ground at which
    they can have the load's centre; NaN where there is none."""
    station, heights = placed[0].stations[n], np.full((len(PITCHES), 2), np.nan)
    person, end = station.mannequin, seen_by(station.load, rotation_by(station.turn), grasps, 0.5)
    ahead, _, above = end._centre - grasp_centre(end)
    grip = screened(person, grip_on(person, end, False, True), False, as_seen(tilts, n))[1]
    stand_off = max(placing.stand_offs[n] for placing in placed)
    nearest = stand_off - station.bounds[0, 0] - ahead - SHORT_OF_APART
    if reach := reach_of(person, grip, False, nearest):
        rise = ahead * np.sin(reach.pitches) + above * np.cos(reach.pitches)
        heights[np.isin(PITCHES, reach.pitches)] = reach.band[:, ::2] + rise[:, None]
    return heights
