"""Walks, lifts and set-downs, joined end to end into one motion."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mannequin.motion import Motion, check_frames
from mannequin.skeleton import ROOT_YAW
from mannequin.splicing import end_to_end, frames_of
from planners.results import Repair
from planners.stages.drafts import Draft
from planners.trace import Trace, with_searches
from worlds.arrays import Floats, Ints

STILL = 1e-6  # m and rad between two frames of someone who stands


def trimmed(draft: Draft, head: bool, tail: bool) -> Draft:
    """Without the frames in which nothing moves, at its head or its tail. One of them stays, so
    both feet are planted at each end as before."""
    motion = draft.motion
    moves = np.abs(np.diff(motion.q, axis=0)).max(axis=(1, 2)) > STILL
    moves |= np.diff(motion.foot_contact, axis=0).any(axis=(1, 2))
    moving = np.flatnonzero(moves) if moves.any() else np.zeros(1, np.int64)
    first = max(int(moving[0]) - 1, 0) if head else 0
    stop = min(int(moving[-1]) + 3, draft.frames) if tail else draft.frames
    return _cut(draft, first, stop)


def with_resting_load(draft: Draft, T_world_load: Floats) -> Draft:
    """An empty-handed walk, during which the load rests at that pose."""
    motion, trace = draft.motion, draft.trace
    motion = replace(
        motion,
        T_world_load=np.tile(T_world_load, (draft.frames, 1, 1)),
        hand_contact=np.zeros_like(motion.foot_contact),
        load_resting=np.ones(draft.frames, bool),
    )
    trace = replace(trace, T_world_load_before=np.tile(T_world_load, (len(trace.repaired), 1, 1)))
    return replace(draft, motion=motion, trace=trace)


def first_frames(drafts: Sequence[Draft]) -> Ints:
    """The frame of the joined motion at which each draft begins."""
    return np.cumsum([0, *(draft.frames - 1 for draft in drafts[:-1])])


def joined(drafts: Sequence[Draft]) -> Draft:
    """One draft from several, each of which begins in the last frame of the one before. They have
    one frame rate, and all have a load or none has."""
    if len(drafts) == 1:
        return drafts[0]
    # The frame at a join is the later draft's, whose power is that of the interval after it.
    parts = [*(_cut(draft, 0, draft.frames - 1) for draft in drafts[:-1]), drafts[-1]]
    firsts, motion = first_frames(drafts), _motion_of([part.motion for part in parts])
    traces = [part.trace for part in parts]
    rows: dict[str, Any] = {
        name: np.concatenate([getattr(trace, name) for trace in traces])
        for name in ("cylinders", "power", "q_before", "T_world_load_before")
    }
    repaired = np.concatenate([t.repaired + at for t, at in zip(traces, firsts, strict=True)])
    turns = (motion.q[repaired, 0, ROOT_YAW] - rows["q_before"][:, ROOT_YAW]) / math.tau
    rows["q_before"][:, ROOT_YAW] += math.tau * turns.round()
    repairs = tuple(
        Repair(repair.kind, repair.first + int(at), repair.last + int(at))
        for part, at in zip(parts, firsts, strict=True)
        for repair in part.repairs
    )
    trace = with_searches(Trace(repaired=repaired, **rows), traces)
    return Draft(motion, sum(draft.length_m for draft in drafts), trace, repairs)


def _motion_of(motions: Sequence[Motion]) -> Motion:
    check_frames(sum(motion.q[..., 0].size for motion in motions))
    if motions[0].T_world_load is not None:
        motions = [replace(m, hand_contact=m.holding, load_resting=m.resting) for m in motions]
    interval = next(float(m.time[1] - m.time[0]) for m in motions if len(m.time) > 1)
    frames = sum(len(motion.time) for motion in motions)
    whole = end_to_end(motions, np.arange(frames) / round(1 / interval, 6))
    whole.q[..., ROOT_YAW] = np.unwrap(whole.q[..., ROOT_YAW], axis=0)
    return whole


def _cut(draft: Draft, first: int, stop: int) -> Draft:
    """The frames from `first` up to `stop`, numbered from 0."""
    motion, trace = draft.motion, draft.trace
    kept = np.flatnonzero((trace.repaired >= first) & (trace.repaired < stop))
    before = trace.T_world_load_before
    trace = replace(
        trace,
        cylinders=trace.cylinders[first:stop],
        power=trace.power[first:stop],
        repaired=trace.repaired[kept] - first,
        q_before=trace.q_before[kept],
        T_world_load_before=before[kept] if len(before) else before,
    )
    repairs = tuple(
        Repair(kind, max(begin, first) - first, min(end, stop - 1) - first)
        for kind, begin, end in draft.repairs
        if end >= first and begin < stop
    )
    motion = frames_of(motion, slice(first, stop), motion.time[: stop - first])
    return Draft(motion, draft.length_m, trace, repairs)
