"""The forces in each person of a motion, frame by frame."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mannequin.body import Mannequin
from mannequin.gravity import GRAVITY
from mannequin.landmarks import palms_of, points_in, soles_of
from mannequin.load import Load
from mannequin.motion import Motion
from mannequin.strain import dynamics
from mannequin.strain.ground import EDGE, Reaction, bearing_of
from mannequin.strain.mechanics import Mechanics, Stance, mechanics
from mannequin.strain.segments import segment_of, segments_of
from mannequin.strain.sharing import shared
from worlds.arrays import Bools, Floats

BATCH = 1024  # frames at a time, so that a walk of hours needs little memory


class Series(NamedTuple):
    """For F frames and P people; `planners.strain.value.Strain` describes each."""

    static_torques: Floats
    torques: Floats
    static_back: Floats
    back: Floats
    shear: Floats
    margin: Floats
    zmp_margin: Floats
    centre: Floats
    zmp: Floats
    support: Floats
    ground: Floats
    borne: Floats
    palms: Floats


def series_of(
    people: Sequence[Mannequin], load: Load | None, motion: Motion, static: bool = True
) -> Series:
    """Without `static`, what holds each pose still is NaN, which saves a third of the time."""
    count, stride = len(motion.time), dynamics.stride_of(motion.time)
    soles = soles_of(motion.capsules)
    each = [bearing_of(soles[:, n], motion.foot_contact[:, n]) for n in range(len(people))]
    bearing, holding = np.stack(each, axis=1), motion.holding & ~motion.resting[:, None, None]
    batches = []
    for first in range(0, count, BATCH):
        # Each batch reaches past its own frames, to those that its accelerations need.
        lead = min(first, 2 * stride)
        span = slice(first - lead, first + BATCH + stride)
        touching = soles[span], bearing[span], holding[span]
        wide = _batch(people, load, motion, span, stride, *touching, static)
        batches.append([values[lead : lead + BATCH] for values in wide])
    return Series(*map(np.concatenate, zip(*batches, strict=True)))


def _batch(
    people: Sequence[Mannequin],
    load: Load | None,
    motion: Motion,
    span: slice,
    stride: int,
    soles: Floats,
    bearing: Bools,
    holding: Bools,
    static: bool,
) -> Series:
    time, q = motion.time[span], motion.q[span]
    frames = [person._forward(q[:, n])[0] for n, person in enumerate(people)]
    palms = np.stack([palms_of(*each) for each in zip(people, frames, strict=True)], axis=1)
    hands = np.zeros((2, *palms.shape[:-1], 6))  # held still, then as it moves
    if load is not None and motion.T_world_load is not None:
        carried = motion.T_world_load[span][:, :3, (3, 0, 1, 2)].swapaxes(1, 2).reshape(-1, 1, 12)
        body, bends = segment_of(load), dynamics.accelerations(time, carried, stride)
        wrenches = [dynamics.needed(body, carried, each)[:, 0] for each in (None, bends)]
        every = palms.reshape(len(time), -1, 3), holding.reshape(len(time), -1)
        hands = shared(np.array(wrenches), *every).reshape(hands.shape)
    rows = []
    for n, person in enumerate(people):
        stance = Stance(q[:, n], frames[n], soles[:, n], bearing[:, n])
        bends = dynamics.accelerations(time, frames[n], stride)
        moving = mechanics(person, stance, hands[1, :, n], bends)
        still = mechanics(person, stance, hands[0, :, n]) if static else _unknown(moving)
        borne = hands[0, :, n, :, 2].sum(axis=1) / GRAVITY
        centre = still.ground.point.copy()
        segments = segments_of(person)
        heights = points_in(frames[n], segments.centres)[..., 2] @ segments.masses
        centre[:, 2] = (heights + borne * palms[:, n, :, 2].mean(axis=1)) / (person.mass + borne)
        rows.append(
            Series(
                still.torques,
                moving.torques,
                still.back,
                moving.back,
                moving.shear,
                still.ground.margin + EDGE,
                moving.ground.margin + EDGE,
                centre,
                moving.ground.point,
                np.where(bearing[:, n, ..., None], soles[:, n], np.nan).reshape(-1, 4, 3),
                moving.ground.wrenches[..., :3],
                borne,
                palms[:, n],
            )
        )
    return Series(*(np.stack(values, axis=1) for values in zip(*rows, strict=True)))


def _unknown(like: Mechanics) -> Mechanics:
    torques, back, shear, *ground = (np.full_like(a, np.nan) for a in (*like[:3], *like.ground))
    return Mechanics(torques, back, shear, Reaction(*ground))
