"""Timetables from the ways in which a scenario file says them: a path and a speed, a sweep of the
gaze, or the times at which a door closes and opens."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from planners.agents.scenario import MAX_TIME_LIMIT
from planners.agents.scenario_tables import Course, DoorTable, GoalTable, ObserverTable
from worlds.errors import InputError, check_range
from worlds.moving import MAX_KEYS, Mover, Timetable
from worlds.objects import SIZE_RANGE, block
from worlds.series import interpolated

Point = tuple[float, float, float]
Grounding = Callable[[list[float]], Point]  # gives [x, y] its z

SAME = 1e-6  # m, s or degrees
PATH_KEYS = ("speed", "turn_rate", "pause", "delay")


def check_course(table: Course) -> None:
    given = table.model_fields_set
    if table.keys is not None and (other := sorted(given & {"position", "path"})):
        raise InputError(f"has both keys and {other[0]}; give one of them")
    if table.path is None and (spare := [key for key in PATH_KEYS if key in given]):
        raise InputError(f"{spare[0]} is for a path; give path, or remove it")
    if "turn_rate" in given and (table.heading is not None or isinstance(table, GoalTable)):
        raise InputError("has turn_rate, but its heading does not follow its path; remove it")
    if given & {"lat", "lon"} and given & {"path", "keys"}:
        raise InputError("has lat or lon, which are for a goal that stays; remove them")
    if table.repeat and table.path is None and table.keys is None:
        raise InputError("repeat is for a path or keys; give one, or remove it")
    check_range("speed", table.speed, 0.01, 30.0, "metres a second")
    check_range("turn_rate", table.turn_rate, 1.0, 720.0, "degrees a second")
    check_range("pause", table.pause, 0.0, MAX_TIME_LIMIT, "seconds")
    check_range("delay", table.delay, -MAX_TIME_LIMIT, MAX_TIME_LIMIT, "seconds")


def timetable_of(table: Course, ground: Grounding, *, backs: bool = False) -> Timetable:
    """One that `backs` returns along an open path without turning round, as a cart does."""
    if table.keys is not None:
        rows = [[k[0], *ground(k[1:4]), *(k[4:] or [table.heading or 0.0])] for k in table.keys]
        return Timetable(rows, table.repeat)
    if table.position is None and table.path is None:
        raise InputError("has no position, path or keys; give one of them")
    points: list[Point] = []
    for point in map(ground, filter(None, [table.position, *(table.path or ())])):
        if not points or math.dist(points[-1], point) > SAME:
            points.append(point)
    if table.path is None:
        return Timetable([[0.0, *points[0], table.heading or 0.0]])
    if len(points) == 1:
        raise InputError("path goes nowhere; give two points or more")
    returns = table.repeat and math.dist(points[0], points[-1]) > SAME
    headings = _headings(points, table.heading)
    if returns:
        points += points[-2::-1]
        about = 0.0 if backs or table.heading is not None else 180.0
        headings += [heading + about for heading in headings[::-1]]
    return Timetable(_travelled(table, points, headings), table.repeat)


def _headings(points: list[Point], fixed: float | None) -> list[float]:
    """One for each leg. A leg straight up or down keeps that of its neighbour."""
    legs = np.diff(points, axis=0)
    level = np.flatnonzero(np.hypot(legs[:, 0], legs[:, 1]) > SAME)
    if fixed is not None or not len(level):
        return [fixed or 0.0] * len(legs)
    nearest = level[np.maximum(np.searchsorted(level, np.arange(len(legs)), "right") - 1, 0)]
    return list(np.degrees(np.arctan2(legs[nearest, 1], legs[nearest, 0])).tolist())


def _travelled(table: Course, points: list[Point], headings: list[float]) -> list[list[float]]:
    time, facing = table.delay, headings[0]
    rows = [[time, *points[0], facing]]
    following = [*headings[1:], *headings[:1] * table.repeat]
    for n, (here, there) in enumerate(pairwise(points)):
        time += math.dist(here, there) / table.speed
        rows.append([time, *there, facing])
        if n < len(following):
            turn = 180.0 - (facing - following[n] + 180.0) % 360.0
            for seconds, by in ((table.pause, 0.0), (abs(turn) / table.turn_rate, turn)):
                facing += by
                if seconds > SAME:
                    time += seconds
                    rows.append([time, *there, facing])
    if table.repeat:
        rows[-1][1:] = *points[0], headings[0] + 360.0 * round((facing - headings[0]) / 360.0)
    return rows


def gaze_of(table: ObserverTable, ground: Grounding, until: float) -> Timetable:
    """The eye's timetable, whose sweep lasts at least `until` seconds."""
    check_range("eye_height", table.eye_height, 0.0, 1000.0, "metres")
    check_range("sweep", table.sweep, 0.0, 360.0, "degrees")
    check_range("period", table.period, 1.0, MAX_TIME_LIMIT, "seconds")
    if "period" in table.model_fields_set and not table.sweep:
        raise InputError("period is for a sweep; give sweep, or remove it")
    feet = timetable_of(table, ground)
    times = feet.keys[:, 0]
    if not table.sweep:
        return Timetable(feet.keys + (0.0, 0.0, 0.0, table.eye_height, 0.0), feet.repeat)
    first, period, repeat = times[0], table.period, feet.repeat or len(times) == 1
    if repeat:  # A whole number of sweeps must fit in a lap.
        lap = times[-1] - first or period
        sweeps = max(round(lap / period), 1)
        period = lap / sweeps
    else:
        first = min(first, 0.0)
        sweeps = math.ceil((max(until, times[-1]) - first) / period)
    if 2 * sweeps + len(times) + 2 > MAX_KEYS:
        raise InputError(f"sweeps {sweeps:,} times on its way; give a longer period")
    phases = np.concatenate([[0.0], np.arange(0.25, sweeps, 0.5), [sweeps]])
    turns = first + period * phases
    moments = np.sort(np.concatenate([turns, times]))
    moments = moments[np.diff(moments, prepend=-np.inf) > SAME]
    keys = interpolated(moments, times, feet.keys)
    keys[:, 0] = moments
    keys[:, 3] += table.eye_height
    keys[:, 4] += np.interp(moments, turns, table.sweep / 2 * np.sin(math.tau * phases))
    return Timetable(keys, repeat)


def door_of(table: DoorTable, name: str, ground: Grounding) -> Mover:
    """The leaf's origin is at the first end of its span, where the hinge is."""
    if table.kind == "sliding" and "swing" in table.model_fields_set:
        raise InputError("swing is for a hinged door; remove it")
    check_range("swing", table.swing, -180.0, 180.0, "degrees")
    check_range("height", table.height, *SIZE_RANGE, "metres")
    check_range("thickness", table.thickness, *SIZE_RANGE, "metres")
    x, y, z = ground(table.span[0])
    across, along = table.span[1][0] - x, table.span[1][1] - y
    width, heading = math.hypot(across, along), math.degrees(math.atan2(along, across))
    check_range("the length of span", width, *SIZE_RANGE, "metres")
    leaf = block(name, (width, table.thickness, table.height))
    leaf = replace(leaf, vertices=leaf.vertices + (width / 2, 0.0, 0.0))
    shut, ajar = (x, y, z, heading), (x, y, z, heading + table.swing)
    if table.kind == "sliding":
        ajar = (x - across, y - along, z, heading)
    rows = [(time, *(shut if is_shut else ajar)) for time, is_shut in _door_times(table)]
    return Mover(name, leaf, Timetable(rows, table.period is not None))


def _door_times(table: DoorTable) -> list[tuple[float, bool]]:
    """The times between which it moves or rests, and whether it is shut at each."""
    check_range("duration", table.duration, 0.1, MAX_TIME_LIMIT, "seconds")
    events = sorted(
        (time, verb)
        for verb, times in (("closes", table.closes), ("opens", table.opens))
        for time in (times if isinstance(times, list) else [times])
    )
    if not events:
        raise InputError("neither closes nor opens; give the time of one, or make it an [[object]]")
    if table.period is not None:
        least = events[-1][0] + table.duration - events[0][0]
        check_range("period", table.period, least - SAME, max(least, MAX_TIME_LIMIT), "seconds")
    again = [] if table.period is None else [(events[0][0] + table.period, events[0][1])]
    for (before, last), (time, verb) in pairwise(events + again):
        if verb == last:
            other = "opens" if verb == "closes" else "closes"
            raise InputError(
                f"{verb} at {before:g} s and again at {time:g} s; give {other} a time between them"
            )
        if time < before + table.duration - SAME:
            raise InputError(
                f"{verb} at {time:g} s, while it still {last}; give a later time or less duration"
            )
    marks = [(time + table.duration, verb == "closes") for time, verb in events]
    marks = sorted(marks + [(time, verb == "opens") for time, verb in events + again])
    return [marks[0], *(b for a, b in pairwise(marks) if b[0] - a[0] > SAME)]
