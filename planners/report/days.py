"""The people of a crowd and their days, as columns for a page, and the plots over time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mannequin.load import Load, rotation_by
from planners.crowds.result import DOINGS, CrowdResult, Playback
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

    counts, speeds = _flow(playback)
    steps = np.append(playback.times[: len(counts)] - begins, max(duration, 1.0) + 1e-6)

    def mean(values: Floats) -> Floats:
        totals = np.append(0.0, np.cumsum(values * np.diff(steps)))
        return np.diff(np.interp(edges, steps, totals)) / np.diff(edges)

    present, scale = mean(counts), len(result.days) / len(playback.people)
    held_up = {name: doing(name) for name in ("hurrying", "queueing", "resting")}
    plots = [
        plot_of("People", "", {"on the floor": scale * present, "on the way": doing(*ON_THE_WAY)}),
        plot_of("Mean speed on the floor", "m/s", {"": mean(speeds) / np.maximum(present, 1e-9)}),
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


def _flow(playback: Playback) -> tuple[Floats, Floats]:
    """From each frame to the next: the people on the floor, and the sum of their speeds."""
    poses, step = playback.poses, np.diff(playback.times[:2]).sum() or 1.0
    counts = np.count_nonzero(~np.isnan(poses[..., 0]), axis=1)
    strides = np.hypot(np.diff(poses[..., 0], axis=0), np.diff(poses[..., 1], axis=0))
    stayed = np.count_nonzero(~np.isnan(strides), axis=1)
    speeds = np.nansum(strides, axis=1, dtype=float) / (step * np.maximum(stayed, 1))
    return counts.astype(float), counts * np.append(speeds, speeds[-1:].sum())
