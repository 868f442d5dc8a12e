"""The one obstacle to move, and the least shift of it that works."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from planners.remedies.leeway import STEP, pushes
from planners.remedies.probing import Findings, Prober, nearest
from planners.remedies.things import Thing, removed, shifted, things_in, with_its_load
from planners.remedies.values import Remedy
from planners.results import Bottleneck, Result
from planners.tasks import Task
from worlds.arrays import Floats
from worlds.index import box_hits, capsule_hits
from worlds.world import World

MOST_MOVABLE, MOST_BUILT_IN = 8, 3  # things that are tried
MOST_SHIFTED = 2  # things whose removal works, for which a shift is looked for
NEAR, MOST_NEAR = 1.5, 30  # m from the bottleneck; things
FRAME_STRIDE = 3
HALFWAY = 0.4  # of the way that a thing can go: all of it may block something else
NOTICEABLY = 0.8  # of the least shift so far, under which another is worth finding


def moved(task: Task, where: Bottleneck, blocked: bool, prober: Prober) -> Findings:
    """Furniture and the like first, and parts of the building only if none of that will do. The
    bottleneck is that of a `blocked` place, or on the way."""
    things = things_in(task, where.parts if blocked else ())
    things.sort(key=lambda thing: thing.distance_to(where.at))
    near = [thing for thing in things[:MOST_NEAR] if thing.distance_to(where.at) <= NEAR]
    named = [thing for thing in near if set(thing.parts) & set(where.parts)]
    movable = [thing for thing in things if not thing.built_in]
    # The way through an emptied building shows what is in it, however far from the bottleneck.
    emptied = _without(task, movable, "it with nothing movable", prober) if movable else None
    met = _met(emptied, movable)[:MOST_NEAR] if emptied else []
    loose = _likeliest(named + met, near, movable) if emptied else []
    walls = [thing for thing in dict.fromkeys(named + near) if thing.built_in][:MOST_BUILT_IN]
    middle = where.at if where.gap or where.q is None else where.q[0, :3].tolist()
    for candidates in (loose, walls):
        remedy = None
        for remedy in _least_move(task, candidates, middle, prober):
            yield remedy
        if remedy is not None:
            return
    if not (things and (near or met)):
        yield "nothing there can be moved by itself: it is the ground, or one mesh with the rest"
    elif met:
        labels = ", ".join(thing.label for thing in met[:MOST_MOVABLE])
        yield f"no plan was found with one obstacle moved; there is a way through {labels}"
    else:
        yield "no plan was found with one obstacle moved"


def _likeliest(suspects: list[Thing], near: list[Thing], movable: list[Thing]) -> list[Thing]:
    """Those that are or carry a suspect first, and then the smallest, the easiest to move."""
    singles = [thing for thing in dict.fromkeys(suspects + near) if not thing.built_in]
    groups = (with_its_load(thing, movable) for thing in singles)
    distinct = {np.sort(group.faces).tobytes(): group for group in reversed(list(groups))}
    marks = [thing.faces[0] for thing in suspects]
    return sorted(
        distinct.values(),
        key=lambda group: (not np.isin(marks, group.faces).any(), np.ptp(group.bounds, 0).prod()),
    )[:MOST_MOVABLE]


def _least_move(
    task: Task, things: Sequence[Thing], at: Sequence[float], prober: Prober
) -> Findings:
    """The first of some things for which a shift works or, failing that, its removal."""
    least, removable = 0, 0
    for thing in things:
        if (result := _without(task, [thing], f"it without {thing.label}", prober)) is None:
            continue
        if not removable:
            yield _remedy(thing, None, result)
        for way, free in pushes(thing, result.task.world, at):
            tries = [min(free, int(NOTICEABLY * least))] if least else [free, int(HALFWAY * free)]
            probe = partial(_pushed, task, thing, way, prober)
            for least, result in nearest(probe, 0, filter(None, tries)):
                yield _remedy(thing, _shift(way, least), result)
        removable += 1
        if least or removable == MOST_SHIFTED:
            return


def _without(task: Task, things: Sequence[Thing], what: str, prober: Prober) -> Result | None:
    return prober.solved(what, lambda: replace(task, world=removed(things)))


def _shift(way: Floats, steps: int) -> Floats:
    return np.asarray((STEP * steps * way).round(3) + 0.0)


def _pushed(task: Task, thing: Thing, way: Floats, prober: Prober, steps: int) -> Result | None:
    by = _shift(way, steps)
    what = f"{thing.label} moved {_in_words(by)}"
    return prober.solved(what, lambda: replace(task, world=shifted(thing, by)))


def _met(result: Result, things: Sequence[Thing]) -> list[Thing]:
    """Those of some things that a motion passes through."""
    motion, load, world = result.motion, result.task.load, things[0].world
    assert motion is not None
    owners = np.concatenate([np.full(len(thing.faces), n) for n, thing in enumerate(things)])
    faces = world.faces[np.concatenate([thing.faces for thing in things])]
    theirs = World(world.vertices, faces, owners, ("",) * len(things), np.zeros((len(things), 3)))
    hits = capsule_hits(theirs, motion.capsules[::FRAME_STRIDE].reshape(-1, 7))
    if load is not None and motion.T_world_load is not None:
        T, size = motion.T_world_load[::FRAME_STRIDE], np.ptp(load.vertices, axis=0)
        centres = T[:, :3, :3] @ load._centre + T[:, :3, 3]
        hits = np.r_[hits, box_hits(theirs, size, centres, T[:, :3, :3])]
    counts = np.bincount(owners[hits[hits >= 0]], minlength=len(things))
    return [things[n] for n in np.argsort(-counts, kind="stable") if counts[n]]


def _remedy(thing: Thing, by: Floats | None, result: Result) -> Remedy:
    parts = thing.parts
    what = thing.label
    if others := [part for part in parts if thing.name not in (part, part.split("/")[0])]:
        more = f" and {len(others) - 1} more" * (len(others) > 1)
        what += f" (with {others[0]!r}{more})"
    text = f"remove {what}" if by is None else f"move {what} {_in_words(by)}"
    if thing.built_in:
        text += "; it is part of the building, and no one movable thing was found that would do"
    change = {
        "object": thing.name,
        "parts": parts,
        "shift": None if by is None else by.tolist(),
        "built_in": thing.built_in,
    }
    return Remedy("moved-obstacle", text, change, result)


def _in_words(by: Floats) -> str:
    length, axis = float(np.linalg.norm(by)), int(np.abs(by).argmax())
    if np.count_nonzero(by) > 1:
        return f"{length:.2f} m, by ({by[0]:g}, {by[1]:g})"
    return f"{length:.2f} m " + (
        "up" if axis == 2 else f"toward {'-+'[int(by[axis] > 0)]}{'xy'[axis]}"
    )
