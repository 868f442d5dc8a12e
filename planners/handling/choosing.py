"""The ways to handle a load at some rests with one grip, the best first.

The sides are ranked by the walk to them and the reach from there. On a side, the grasps and the
postures are ranked by how awkward they are or, when strain counts, by the load on the low back.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mannequin.grasps import Point
from mannequin.lifting.grips import grasps_for, turns_of
from mannequin.load import Load
from mannequin.turns import rotation_by
from planners.clock import Clock
from planners.handling.approaches import Approach, Surroundings
from planners.handling.handling import Handling
from planners.handling.prices import strain_price
from planners.handling.refusals import unheld
from planners.handling.rests import Rest
from planners.handling.sides import Choices, Search
from planners.search.ends import end_states
from planners.search.system import system_of
from planners.tasks import Task

# The metres of walking that are thought as bad as: a metre of a load's depth, when it has no mass
# and for each body mass more; and as carrying it another way round than it was given.
DEEP, DEEP_AND_HEAVY, TURNED = 4.0, 40.0, 0.5
RIVALS = 8.0  # m dearer than the best, within which a side is tried before any is chosen for strain
RETRIED, HARDER = 3, 1.15  # handlings of a side, while their peaks are over this times their price
ALIKE = 2  # grips that are tried for each precedent

Side = tuple[Point, list[list[Approach]], float]


def handlings(
    task: Task,
    rests: Sequence[Rest],
    clock: Clock,
    *,
    towards: Sequence[Sequence[float]] = (),
    grip: Load | None = None,
    suits: Callable[[Load], bool] | None = None,
    like: Sequence[Load] = (),
) -> Iterator[tuple[Handling, ...]]:
    """One handling for each rest, all with one grip: `grip` if it is given, and one that `suits`.

    The person comes to each rest from its point of `towards`, or else from the start. The world
    is without the load. The grips that are most `like` some others, such as those of a similar
    person, are tried first. Raises Unhandled if there is no way at all.
    """
    load = grip or task.load
    assert load is not None
    walk = replace(task, load=None, pick=None, put=None, partner=None)
    system = system_of(walk)
    start = end_states(replace(system, task=replace(walk, goal=task.start)))[0][:3]
    points = [*towards, *[start.tolist()] * len(rests)]
    arounds = [
        Surroundings(system, load, *pair, start) for pair in zip(rests, points, strict=False)
    ]
    search = Search(task, arounds, clock)

    def grips(turn: Point, near: Load | None = None) -> list[Load]:
        pairs = [] if grip else grasps_for(load, turn, task.mannequin.sizes, task.mannequin.stature)
        found = [grip] if grip else [replace(load, grasps=pair, turn=turn) for pair in pairs]
        if near is not None:
            found.sort(key=lambda other: np.abs(np.subtract(other.grasps, near.grasps)).sum())
        found = found if suits is None else list(filter(suits, found))
        return found if near is None else found[:ALIKE]

    def precedents() -> Choices:
        for near in like:
            for turn, approaches, _ in _sides(
                task, arounds, [near.turn] if near.turn in turns else []
            ):
                best = [found[:1] for found in approaches]
                yield from itertools.islice(search.handlings(partial(grips, turn, near), best), 1)

    def ranked(search: Search) -> Choices:
        sides = _sides(task, arounds, turns)
        streams = [search.handlings(partial(grips, turn), ways) for turn, ways, _ in sides]
        if task.cost == "strain":
            rivals = [
                s for s, side in zip(streams, sides, strict=True) if side[2] < sides[0][2] + RIVALS
            ]
            found = [each for stream in rivals for each in _until_as_priced(stream)]
            yield from sorted(
                found, key=lambda each: strain_price([h.peak_compression for h in each])
            )
        yield from _in_turn(streams)

    turns = [load.turn] if grip else turns_of(load)
    any_found = False
    for each in itertools.chain(precedents(), ranked(search)):
        any_found = True
        yield each
    if any_found:
        return
    if len(rests) == 1 or search.over_a_limit:
        raise search.refusal()
    for rest, toward in zip(rests, points, strict=False):
        next(handlings(task, [rest], clock, towards=[toward], grip=grip, suits=suits))
    for each in ranked(Search(task, arounds, clock, awkward=True)):
        any_found = True
        yield each
    if any_found:
        return
    heights = " and ".join(f"{rest.base[2]:.2f}" for rest in rests)
    why = (
        f"the load can be handled at each of its places (at z = {heights}), but no one grip was "
        "found that serves at them all"
    )
    raise unheld(rests[-1], why, "both")


def _sides(task: Task, arounds: Sequence[Surroundings], turns: Sequence[Point]) -> list[Side]:
    """The turns for which every rest can be come at, the cheapest first."""
    load, sides = arounds[0].load, []
    if load.size is not None and all(around.rest.heading is None for around in arounds):
        turns = turns[:2]  # The other two are these again.
    for turn in turns:
        approaches = [around.approaches(turn) for around in arounds]
        if all(approaches):
            depth = np.ptp(load.vertices @ rotation_by(turn)[0])
            price = depth * (DEEP + DEEP_AND_HEAVY * load.mass / task.mannequin.mass)
            price += sum(found[0].price for found in approaches) + TURNED * (turn != load.turn)
            sides.append((turn, approaches, float(price)))
    return sorted(sides, key=lambda side: side[2])


def _until_as_priced(stream: Choices) -> Choices:
    """A posture is priced as the load leaves its support, but the way up may be harder."""
    for each in itertools.islice(stream, RETRIED):
        yield each
        if all(h.peak_compression < HARDER * h.compression[h.clip.resting.sum()] for h in each):
            return


def _in_turn(streams: list[Choices]) -> Choices:
    """One from each in turn, so that the first few differ in more than their fingers."""
    while streams:
        stream = streams.pop(0)
        for each in itertools.islice(stream, 1):
            yield each
            streams.append(stream)
