"""The doors that were shut near a walk, as solids for the verifier."""

from collections.abc import Sequence

import numpy as np

from planners.crowds.result import Walk
from planners.crowds.stretches import STOREY
from planners.crowds.venues import LEAF, Door
from planners.verifier import Verdict, verify
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.moving import Mover, Timetable
from worlds.shapes import beam
from worlds.world import Part, World

HEIGHT = 2.1  # m
NEAR, MEANWHILE = 3.0, 10.0  # m from a leaf, and s from when it is shut, within which it matters
STOWED, AT_ONCE = 1000.0, 1e-3  # m under its doorway while it is open; s on the way


def verify_walk(walk: Walk) -> Verdict:
    """Check a walk's motion against its task, and against the doors while they were shut."""
    if walk.motion is None:
        raise InputError(f"the walk has no motion to verify: {walk.reason}")
    return verify(walk.task, walk.motion, movers=movers_of(walk.shut, walk.begins))


def doors_near(
    doors: Sequence[Door],
    shut: Sequence[Sequence[tuple[float, float]]],
    times: Floats,
    poses: Floats,
) -> tuple[Door, ...]:
    """Those that a track comes near while they are `shut`, with those times, and with heights."""
    places, near = poses[:, 0] + 1j * poses[:, 1], []
    for door, periods in zip(doors, shut, strict=True):
        if not periods:
            continue
        first, last = (complex(*end[:2]) for end in door.span)
        share = np.clip(((places - first) / (last - first)).real, 0.0, 1.0)
        away = np.abs(places - first - share * (last - first))
        z = min((end[2] for end in door.span if len(end) > 2), default=poses[away.argmin(), 2])
        when = times[(away < NEAR) & (np.abs(poses[:, 2] - z) < STOREY)]
        kept = [
            (begins, ends)
            for begins, ends in periods
            if ((when > begins - MEANWHILE) & (when < ends + MEANWHILE)).any()
        ]
        if kept:
            span = (first.real, first.imag, z), (last.real, last.imag, z)
            near.append(Door(door.name, span, kept))
    return tuple(near)


def leaf_of(door: Door) -> World:
    """Where it is when shut."""
    side = LEAF / 2
    solid = beam([(-side, 0.0), (side, 0.0), (side, HEIGHT), (-side, HEIGHT)], *door.span)
    return World.from_parts([Part(door.name, solid.vertices, solid.faces)])


def movers_of(doors: Sequence[Door], begins: float) -> tuple[Mover, ...]:
    """On the time of a motion that `begins` then by the clock. A crowd's doors open and shut in no
    time, so each leaf is stowed far below while it is open."""
    movers = []
    for door in doors:
        keys = np.zeros((len(door.shut), 4, 5))
        keys[..., 0] = np.repeat(door.shut, 2, axis=1) + (-AT_ONCE, 0.0, 0.0, AT_ONCE) - begins
        keys[:, [0, 3], 3] = -STOWED
        movers.append(Mover(door.name, leaf_of(door), Timetable(keys.reshape(-1, 5))))
    return tuple(movers)
