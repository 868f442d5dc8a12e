"""An agent's decisions as columns that a page can look up by time."""

from collections.abc import Mapping, Sequence

import numpy as np

from planners.agents.simulation import FIELD_SIDE, FIELD_SPACING, Decision, Knowledge
from planners.report.packing import Document, coded, starts_of
from planners.report.surroundings import grounded
from worlds.arrays import Floats

MAX_ROUTE = 48  # points of one route
LEAST_BEND = 1e-3  # rad
SHADES = 254  # of a scale of stress, after 0; the next is what is closed or refused
TOP_OF_SCALE = 0.9  # the share of the stresses under it, so that a few peaks do not flatten it
GRAIN = 2.0**-8  # m or rad; numbers that are rounded to it deflate well


def decisions_of(
    decisions: Sequence[Decision], knowledge: Knowledge | None, origin: Floats, epoch: float
) -> Document:
    """For one decision or more. Feet and routes are measured from their decision's place."""
    places = np.array([decision.place[:3] for decision in decisions], dtype=float)
    feet, routes = [], []
    for decision, place in zip(decisions, places, strict=True):
        candidates, route = decision.candidates.reshape(-1, 4), decision.route.reshape(-1, 2)
        on_ground = grounded(knowledge, candidates, place[2]) - place
        feet.append(np.column_stack([on_ground, candidates[:, 2]]))
        routes.append(_corners(grounded(knowledge, route, place[2])) - place)
    return {
        "time": [decision.time - epoch for decision in decisions],
        "places": places - origin,
        "headings": np.array([decision.place[3] for decision in decisions], dtype=float),
        "gazes": np.array([decision.gaze for decision in decisions], dtype=float),
        "foci": np.array([decision.focus for decision in decisions], dtype=float) - origin,
        "chosen": [decision.chosen for decision in decisions],
        "feet": _ragged(feet) | _shaded([d.candidates.reshape(-1, 4)[:, 3] for d in decisions]),
        "routes": _ragged(routes),
        "fields": _shaded([decision.field.ravel() for decision in decisions])
        | {"side": FIELD_SIDE, "spacing": FIELD_SPACING},
        "readings": _table([decision.readings for decision in decisions]),
        "stresses": _table([decision.stresses for decision in decisions]),
        **{
            name: coded(getattr(decision, name) for decision in decisions)
            for name in ("move", "attention", "noticed", "states")
        },
    }


def _corners(line: Floats) -> Floats:
    """The ends of a line, and the points at which it has bent by another equal share."""
    line = line[np.diff(line, axis=0, prepend=np.inf).any(axis=1)]
    if len(line) <= 2:
        return line
    steps = np.diff(line, axis=0)
    bends = np.diff(steps / np.linalg.norm(steps, axis=1, keepdims=True), axis=0)
    bent = np.cumsum(np.linalg.norm(bends, axis=1))
    shares = bent // max(bent[-1] / (MAX_ROUTE - 2), LEAST_BEND)
    return line[np.concatenate([[True], np.diff(shares, prepend=0.0) > 0, [True]])]


def _ragged(rows: Sequence[Floats]) -> Document:
    return {"starts": starts_of(rows), "values": GRAIN * np.round(np.concatenate(rows) / GRAIN)}


def _shaded(stresses: Sequence[Floats]) -> Document:
    """Each row of stresses as bytes on a scale of its own, whose two ends are in `scales`."""
    scales, shades = np.full((len(stresses), 2), np.nan), []
    for scale, row in zip(scales, stresses, strict=True):
        finite = np.isfinite(row)
        if len(ranked := np.sort(row[finite])):
            scale[:] = ranked[0], ranked[round(TOP_OF_SCALE * (len(ranked) - 1))]
        shares = (row - scale[0]) / max(scale[1] - scale[0], 1e-9)
        shades.append(np.where(finite, np.round(SHADES * shares.clip(0.0, 1.0)), SHADES + 1))
    joined = np.concatenate(shades).astype(np.uint8)
    return {"starts": starts_of(stresses), "shades": joined, "scales": scales}


def _table(rows: Sequence[Mapping[str, float]]) -> Document:
    """A column for every name that any row has, which is NaN in the others."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    values = np.array([[row.get(name, np.nan) for row in rows] for name in names], dtype=float)
    return {"names": names, "columns": list(values)}
