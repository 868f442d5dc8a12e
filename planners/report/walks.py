"""A planned motion, or a route's way, as what a page plays: poses, overlays and plots."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mannequin.company import carrying_distance, together
from mannequin.energy.model import JOULES_PER_KCAL
from mannequin.footprints import footprints
from mannequin.motion import Motion
from planners.report.clearance import LIMIT, body_clearance, motion_clearance
from planners.report.jobs import phase_spans
from planners.report.packing import Document
from planners.report.people import poses_of, standing
from planners.results import Result
from planners.tasks import Task
from planners.trace import Trace
from worlds.arrays import Floats, Ints
from worlds.footing import SILL
from worlds.world import World

if TYPE_CHECKING:
    from planners.routes.ways import Way

MAX_POSES = 24_000  # frames times people; a longer motion is thinned evenly
MAX_FOOTPRINTS = 8000
SWAY = 15  # frames each way, which span a stride
MAX_SAMPLES, SAMPLE_SPACING = 3000, 0.1  # along a way; m
CLEARANCE = f"Clearance above the legs, up to {LIMIT:g} m"


def planned_walk(
    result: Result, motion: Motion, origin: Floats, frames: Ints | None = None
) -> Document:
    """`frames` are those to show; by default, the `planned_frames`."""
    task, trace = result.task, result.trace or Trace()
    frames = planned_frames(motion) if frames is None else frames
    time, ground, cylinders = motion.time[frames], ground_under(motion, frames), None
    if len(trace.cylinders):
        ground = trace.cylinders[frames, :3]
        cylinders = trace.cylinders[frames] - (*origin, origin[2], 0.0)

    metres = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(ground, axis=0), axis=1)))
    plots = [
        plot_of(CLEARANCE, "m", motion_clearance(task, motion, frames)),
        plot_of("Speed", "m/s", {"": rate_of(metres, time)}),
    ]
    if len(trace.power):
        plots.append(plot_of("Metabolic power", "W", {"": trace.power[frames]}))

    return walk_of(task, motion, frames, ground, origin) | {
        "plots": plots,
        "phases": phase_spans(motion),
        "spread": 0.0 if task.partner is None else carrying_distance(motion) / 2,
        "followed": None if task.partner is None else _between(motion, frames, ground) - origin,
        "cylinders": cylinders,
        "repairs": [
            {"kind": kind, "span": motion.time.take([first, last], mode="clip") - time[0]}
            for kind, first, last in result.repairs
        ],
        "before": _before_repair(task, trace, frames, origin),
    }


def planned_frames(motion: Motion, kept: Sequence[int] = ()) -> Ints:
    """Those to show of a plan, with the frames `kept` however it is thinned."""
    return np.union1d(shown_frames(motion, MAX_POSES), np.array(kept, np.int64))


def shown_frames(motion: Motion, max_poses: int) -> Ints:
    """All of them, or evenly fewer, with the last."""
    count, people = motion.q.shape[:2]
    return np.union1d(np.arange(0, count, math.ceil(count * people / max_poses)), count - 1)


def ground_under(motion: Motion, frames: Ints) -> Floats:
    """Under the first person's root, at the height of their lowest point."""
    soles = motion.capsules[frames, 0][..., [2, 5]] - motion.capsules[frames, 0][..., 6:]
    return np.column_stack([motion.q[frames, 0, :2], soles.min(axis=(1, 2))])


def _between(motion: Motion, frames: Ints, ground: Floats) -> Floats:
    """Given the first carrier's ground, that midway between the two while they are together."""
    apart = np.diff(motion.q[frames, :2, :3], axis=1)[:, 0] * together(motion)[frames, None]
    padded = np.pad(apart, ((SWAY, SWAY), (0, 0)), mode="edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, 2 * SWAY + 1, axis=0)
    return np.asarray(ground + windows.mean(axis=-1) / 2)


def walk_of(task: Task, motion: Motion, frames: Ints, ground: Floats, origin: Floats) -> Document:
    """What the player needs of any motion."""
    T_world_load = None if motion.T_world_load is None else motion.T_world_load[frames]
    prints = [footprints(motion, person) for person in range(motion.q.shape[1])]
    sides, _, outlines = (np.concatenate(rows) for rows in zip(*prints, strict=True))
    stride = np.diff(frames).max(initial=1)
    return {
        "time": motion.time[frames] - motion.time[0],
        "ground": ground - origin,
        "poses": poses_of(task.mannequin, motion.q[frames], origin, task.load, T_world_load),
        "footprints": {
            "outlines": outlines[:MAX_FOOTPRINTS] - origin,
            "sides": sides[:MAX_FOOTPRINTS],
        },
        "note": f"One frame in {stride} is shown." if stride > 1 else None,
    }


def routed_walk(task: Task, way: Way, mesh: World | None, origin: Floats) -> Document:
    """A route has no motion, so the person glides along it. `mesh` is what they can come near."""
    count = min(int(way.length_m / SAMPLE_SPACING) + 2, MAX_SAMPLES)
    time = np.linspace(0.0, way.duration_s, count)
    x, y, z, metres, kcal, reserve = (
        np.interp(time, way.seconds, values)
        for values in (*way.path.T, way.metres, way.kcal, way.reserve)
    )
    ground = np.column_stack([x, y, z])
    q = standing(task.mannequin, ground, np.arctan2(np.gradient(y), np.gradient(x)))
    plots = [
        plot_of("Speed", "m/s", {"": rate_of(metres, time)}),
        plot_of("Metabolic power", "W", {"": rate_of(kcal * JOULES_PER_KCAL, time)}),
    ]
    if np.ptp(z) > SILL:
        plots.append(plot_of("Height", "m", {"": z}) | {"floating": True})
    if mesh is not None:
        gaps = body_clearance(mesh, task.mannequin.capsules(q[:, 0]))
        plots.insert(0, plot_of(CLEARANCE, "m", {"body": gaps}))
    if reserve.min() < 1.0:
        plots.append(plot_of("Stamina left", "%", {"": 100 * reserve}))
    poses = poses_of(task.mannequin, q, origin)
    return {"time": time, "ground": ground - origin, "poses": poses, "plots": plots}


def ways_of(ways: Mapping[str, Way], origin: Floats) -> list[Document]:
    from planners.routes.styles import color_of
    from planners.routes.tables import figures

    return [
        {"name": name, "color": color_of(name), "points": way.path - origin, **figures(way)}
        for name, way in ways.items()
    ]


def _before_repair(task: Task, trace: Trace, frames: Ints, origin: Floats) -> Document | None:
    """The poses before Stage III, and for each its place among the frames that are shown."""
    _, places, rows = np.intersect1d(frames, trace.repaired, return_indices=True)
    if not len(rows):
        return None
    loads = trace.T_world_load_before[rows] if len(trace.T_world_load_before) else None
    poses = poses_of(task.mannequin, trace.q_before[rows, None], origin, task.load, loads)
    return {"frames": places, "poses": poses}


def plot_of(title: str, unit: str, lines: Mapping[str, Floats]) -> Document:
    return {"title": title, "unit": unit, "lines": dict(lines)}


def rate_of(totals: Floats, time: Floats) -> Floats:
    if len(time) < 2 or not (np.diff(time) > 0.0).all():
        return np.zeros(len(time))
    return np.gradient(totals, time)
