"""Where a failed task is held up. Nothing here is a proof."""

import itertools
import math
from dataclasses import replace

import numpy as np

from planners.diagnosis.blocked import blocked_end
from planners.diagnosis.ground import ground_of
from planners.diagnosis.naming import at_touches, parts_of, point_of, told
from planners.diagnosis.nearest import nearest
from planners.diagnosis.obstructions import at_a_squeeze, obstruction, way_on_foot
from planners.diagnosis.poses import A_FOOT, GROWTHS, load_touches, standing, touches_of
from planners.diagnosis.stops import footing_for, stops_of, walker_system
from planners.diagnosis.wedges import wedge
from planners.results import Blocked, Bottleneck, Result
from planners.search.cylinder import cylinder_of
from planners.search.explored import DeadEnd
from planners.search.system import System
from planners.tasks import Task
from planners.trace import Trace
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.index import box_hits
from worlds.world import World

SAME_PLACE = 0.6  # m between two setbacks
HEADINGS = 12
BEHIND, AHEAD = 30, 20  # anchors, a cell apart, about the farthest place that a search reached


def located(result: Result, blocked: Blocked | None = None) -> Result:
    """A failed result, with its bottleneck if one can be found, and that told in its reason.

    `blocked` is the refusal that ended it, if one did. There is no bottleneck where nothing is in
    the way, as when the time was too short or the load too heavy.
    """
    task = result.task
    if result.status == "impossible" or not isinstance(task.world, World):
        return result
    try:
        trace = result.trace or Trace()
        found = held_up(task, trace) if blocked is None else blocked_end(task, blocked)
    except (Blocked, InputError):
        return result
    if found is None:
        return result
    reason = f"{result.reason}; the bottleneck is {told(task.world, found)}"
    is_news = result.status == "not_found" or (found.parts and found.kind == "blocked")
    return replace(result, reason=reason if is_news else result.reason, bottleneck=found)


def held_up(task: Task, trace: Trace) -> Bottleneck | None:
    """On foot, or else with the load. `trace` tells how far a search has come."""
    if len(trace.setbacks):
        return _at_setbacks(task, trace.setbacks)
    places = np.array([place.position[:2] for place in (task.start, *task.via, task.goal)])
    if (ground := ground_of(task.world, places)) is None:
        return None
    system, stops = walker_system(task), stops_of(task)
    feet, ways = footing_for(task, system, ground, stops), []
    for ends in itertools.pairwise(feet):
        way = way_on_foot(system, np.array(ends))
        if isinstance(way, DeadEnd):
            back = way_on_foot(system, np.array(ends[::-1]))
            beyond = back.explored.reached if isinstance(back, DeadEnd) else ends[1][None]
            return obstruction(task, np.array(ends), (way.explored.reached, beyond))
        ways.append(way)
    carries = [way for way, stop in zip(ways, stops[1:], strict=True) if stop.laden]
    if not len(trace.nearest):
        jams = (wedge(task, way) for way in carries)
        # A job may have failed at a lift, and then a graze on the way would mislead.
        touches = (_load_touch(task, way) for way in carries if not task.is_job)
        return next(filter(None, itertools.chain(jams, touches)), None)
    farthest = trace.nearest[0]
    way = min(ways, key=lambda way: np.linalg.norm(way[:, :3] - farthest, axis=1).min())
    laden, way = any(way is other for other in carries), _from_nearest(system, way, farthest)
    if laden and (found := wedge(task, way)):
        return found
    ahead = way[: BEHIND + AHEAD, :3]
    squeeze = at_a_squeeze(task, ahead, ahead[-1] - ahead[0])
    if squeeze is not None and (squeeze.width or math.inf) < 2 * cylinder_of(task).radius:
        return squeeze
    return _load_touch(task, way[: BEHIND + AHEAD]) if laden else None


def _from_nearest(system: System, way: Floats, nearest: Floats) -> Floats:
    """The guide from a little before the farthest place that the search got the load to. What the
    search has passed is no bottleneck, and it may have gone another way than the shortest."""
    halves = [
        way_on_foot(system, np.array(ends))
        for ends in ((way[0, :3], nearest), (nearest, way[-1, :3]))
    ]
    before, after = halves
    if isinstance(before, DeadEnd) or isinstance(after, DeadEnd):
        return way
    return np.vstack([before[-BEHIND:-1], after])


def _load_touch(task: Task, anchors: Floats) -> Bottleneck | None:
    """Where the load first meets the world along a guide, in its usual hold."""
    load, pose = task.load, standing(task, True)
    assert load is not None
    poses = [pose.moved(anchor[:3], anchor[3]) for anchor in anchors]
    T = np.array([moved.T_world_load for moved in poses])
    centres = T[:, :3] @ np.append(load._centre, 1.0)
    near = box_hits(task.world, np.ptp(load.vertices, axis=0), centres, T[:, :3, :3]) >= 0
    for n in np.flatnonzero(near):
        if touches := load_touches(task.world, load, T[n]):
            return at_touches(task.world, "contact", poses[n], touches)
    return None


def _at_setbacks(task: Task, setbacks: Floats) -> Bottleneck:
    """Where most paths failed to be walked, facing the way that touches least."""
    together = np.linalg.norm(setbacks - setbacks[:, None], axis=2) < SAME_PLACE
    at = setbacks[::-1][together.sum(axis=1)[::-1].argmax()]
    pose = standing(task, True)
    poses = [pose.moved(at, 2 * math.pi * n / HEADINGS) for n in range(HEADINGS)]
    for grown in GROWTHS:
        found = [
            [t for t in touches_of(task, pose, grown) if "foot" not in t.mover] for pose in poses
        ]
        if all(found):
            n = min(range(HEADINGS), key=lambda n: (found[n][0].mover == "load", len(found[n])))
            return at_touches(task.world, "contact", poses[n], found[n])
    parts = parts_of(task.world, nearest(task.world, at[None], SAME_PLACE)[1])
    return Bottleneck(point_of(at), A_FOOT, parts, "", *poses[0], kind="footing")
