"""The people of a crowd and their days, as columns for a page, and the plots over time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mannequin.load import Load
from mannequin.turns import rotation_by
from planners.crowds.result import DOINGS, CrowdResult
from planners.report.packing import Document, coded, starts_of
from planners.report.walks import plot_of
from worlds.arrays import Floats

SAMPLES = 600  # of a plot
ON_THE_WAY = ("walking", "hurrying", "approaching", "accompanying")
FIGURES = ("length_m", "travel_s", "energy_kcal", "late_s", "missed", "replans", "finished")


def _column(things: Sequence[Any], key: str) -> Floats:
    """None becomes NaN."""
    return np.array([getattr(thing, key) for thing in things], dtype=float)


def days_of(result: CrowdResult) -> Document:
    """Times are from the crowd's beginning. `starts` say where each person's rows begin."""
    crowd, people, days = result.crowd, result.crowd.people, result.days
    entries = [entry for day in days for entry in day.entries]
    visits = [visit for person in people for visit in person.schedule]
    bodies, loads = [p.mannequin for p in people], coded(p.load for p in people)
    return {
        "names": [person.name for person in people],
        **{key: _column(people, key) for key in ("character", "strength", "rank")},
        **{key: _column(bodies, key) for key in ("stature", "mass")},
        **{key: _column(days, key) for key in FIGURES},
        **{
            key: _acquaintances([[crowd.numbers[n] for n in getattr(p, key)] for p in people])
            for key in ("friends", "dislikes")
        },
        "radius": result.shapes.radius,
        "offset": result.shapes.offset,
        "loads": loads | {"values": [load and _box(load) for load in loads["values"]]},
        "doings": DOINGS,
        "entries": {
            "starts": starts_of([day.entries for day in days]),
            **{key: _column(entries, key) - crowd.begins for key in ("begins", "ends")},
            "doing": np.array([DOINGS.index(entry.doing) for entry in entries], np.uint8),
            **{key: coded(getattr(e, key) for e in entries) for key in ("place", "other", "note")},
        },
        "visits": {
            "starts": starts_of([person.schedule for person in people]),
            **{key: _column(visits, key) - crowd.begins for key in ("at", "until")},
            "stay": _column(visits, "stay"),
            "place": coded(" or ".join(visit.places) for visit in visits),
        },
    }


def _acquaintances(rows: Sequence[Sequence[int]]) -> Document:
    numbers = np.array([number for row in rows for number in row], np.int64)
    return {"starts": starts_of(rows), "numbers": numbers}


def _box(load: Load) -> Document:
    """Round the load as it is carried: the depth, the width and the height."""
    return {"size": np.ptp(load.vertices @ rotation_by(load.turn).T, axis=0), "mass": load.mass}


def plots_of(result: CrowdResult) -> Document:
    """Each value is the mean over the time round its sample, so that no short rush is missed."""
    begins, playback, duration = result.crowd.begins, result.playback, result.duration_s
    time = np.linspace(0.0, duration, SAMPLES if duration else 1)
    edges = np.concatenate([[0.0], (time[1:] + time[:-1]) / 2, [duration or 1.0]])
    entries = [entry for day in result.days for entry in day.entries]

    def doing(*doings: str) -> Floats:
        spans = [entry for entry in entries if entry.doing in doings]
        since = [_summed(_column(spans, key) - begins, edges) for key in ("begins", "ends")]
        return np.maximum(np.diff(since[0] - since[1]) / np.diff(edges), 0.0)

    steps = np.append(playback.times - begins, max(duration, 1.0) + 1e-6)

    def mean(values: Floats) -> Floats:
        totals = np.append(0.0, np.cumsum(values * np.diff(steps)))
        return np.diff(np.interp(edges, steps, totals)) / np.diff(edges)

    present, going, speeds = map(mean, _flow(result))
    scale = len(result.days) / len(playback.people)
    held_up = {name: doing(name) for name in ("hurrying", "queueing", "resting")}
    plots = [
        plot_of("People", "", {"on the floor": scale * present, "on the way": doing(*ON_THE_WAY)}),
        plot_of("Mean speed on the way", "m/s", {"": speeds / np.maximum(going, 1e-6)}),
    ]
    if held_up := {name: values for name, values in held_up.items() if values.any()}:
        plots.append(plot_of(", ".join(held_up).capitalize(), "", held_up))
    for plot in plots:
        plot |= {"begins": begins, "digits": 2 if plot["unit"] else 0}
    return {"time": time, "plots": plots}


def _summed(times: Floats, edges: Floats) -> Floats:
    """At each edge, the seconds since each of the times that has come, in all."""
    times = np.sort(times)
    come = np.searchsorted(times, edges)
    return come * edges - np.append(0.0, np.cumsum(times))[come]


def _flow(result: CrowdResult) -> Floats:
    """3×F, from each frame to the next: the people on the floor, those of them who are on the way,
    and the sum of the speeds of these."""
    times, people, _, poses, _ = result.playback
    going = np.zeros(poses.shape[:2], bool)
    for column, person in enumerate(people):
        for entry in result.days[person].entries:
            if entry.doing in ON_THE_WAY:
                going[slice(*np.searchsorted(times, entry[:2])), column] = True
    x, y = (np.diff(poses[..., axis], axis=0, append=np.float32("nan")) for axis in (0, 1))
    going &= ~np.isnan(x)
    speeds = np.hypot(x, y).sum(axis=1, where=going) / (np.diff(times[:2]).sum() or 1.0)
    return np.array([(~np.isnan(poses[..., 0])).sum(axis=1), going.sum(axis=1), speeds], float)
