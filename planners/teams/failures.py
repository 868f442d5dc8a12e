"""Why two could not carry a load: the place, the part of the world, and a pose that shows it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mannequin.body import frames_to_transforms
from mannequin.grasps import as_point
from planners.handling.refusals import Unhandled
from planners.jobs.snags import Snag
from planners.results import Bottleneck
from planners.search.explored import DeadEnd
from planners.stages.walking import Setback
from planners.teams._kernels.pairs import PRICE
from planners.teams.chain import HEIGHT, Z, closed, rises_of
from planners.teams.search import Stuck
from planners.teams.smoothing import Band
from planners.teams.team import CYLINDERS, LOAD_GAPS, ROOMY, Team
from planners.teams.walking import standing
from planners.trace import Trace
from worlds.arrays import Floats
from worlds.index import capsule_hits
from worlds.wording import coordinates

MAX_DRAWN = 4000  # of the places that were reached
AT_THE_LIMIT = 0.06  # m of difference in the ground, within which the load can tilt no farther


class Failure(NamedTuple):
    """`left` estimates the way that was still to go, so the least says the most."""

    reason: str
    left: float
    trace: Trace
    bottleneck: Bottleneck | None


def failure_of(stop: DeadEnd | Unhandled | Snag) -> Failure:
    """Of what is not the carry's own: a way for one, a lift, or a walk with empty hands."""
    if isinstance(stop, DeadEnd):
        trace = Trace(reached=stop.explored.reached, nearest=stop.explored.nearest)
        return Failure(str(stop), np.inf, trace, None)
    if isinstance(stop, Snag):
        return Failure(stop.reason, np.inf, stop.trace or Trace(), stop.bottleneck)
    return Failure(str(stop), np.inf, Trace(), stop.bottleneck)


def jam_of(team: Team, stuck: Stuck) -> Failure:
    """Of a search that made no headway."""
    reason = f"the two get no farther than {coordinates(stuck.front)}"
    rise, (least, most) = stuck.best[1, Z] - stuck.best[0, Z], rises_of(team.formation)
    bottleneck = None if stuck.jammed is None else _touching(team, stuck.jammed)
    if abs(rise) > AT_THE_LIMIT and not least + AT_THE_LIMIT < rise < most - AT_THE_LIMIT:
        level = team.formation.pitches[0] == team.formation.pitches[1]
        why = "the load is to stay level" if level else "the wrists let the load tilt no farther"
        reason += f", where one stands {abs(rise):.2f} m above the other and {why}"
        part = _ground_at(team, stuck.front)
        reason += f", on {part!r}" if part else ""
        shown = _posed(team, stuck.best, "load", part)
        bottleneck = replace(shown, at=as_point(stuck.front), kind="step")
    elif bottleneck is not None:
        mover = "load" if bottleneck.mover == "load" else "body"
        reason += f", where the {mover} meets {bottleneck.parts[0]!r}"
    reached = stuck.reached[:: len(stuck.reached) // MAX_DRAWN + 1, :, :3].reshape(-1, 3)
    return Failure(
        reason, stuck.left, Trace(reached=reached, nearest=stuck.front[None]), bottleneck
    )


def setback_at(team: Team, band: Band, setback: Setback) -> Failure:
    """Of a path that could not be walked."""
    row = np.linalg.norm(band.states[..., :3].mean(axis=1) - setback.at, axis=1).argmin()
    trace = Trace(reached=band.states[:, 0, :3], nearest=setback.at[None])
    reason = f"paths were found for two, and none could be walked; on the last, {setback}"
    return Failure(reason, 0.0, trace, _touching(team, band.states[row]))


def _touching(team: Team, state: Floats) -> Bottleneck | None:
    """What is nearest to the world in a state, if anything is near."""
    states = state[None].copy()
    footing, chain = team.settled(states, states.copy()), closed(team.formation, states)
    room = team.room(states, chain, footing, ROOMY)
    mover, part = team.blame(room, 0)
    if not part or np.isinf(footing[..., PRICE]).all():
        return None
    slot, world = int(room.gaps.argmin()), team.systems[0].task.world
    if slot < LOAD_GAPS:
        box, T = team.formation.boxes[room.pairs[0, slot, 0]], frames_to_transforms(chain.frames[0])
        at, triangle = (
            T[:3, :3] @ box[:3] + T[:3, 3],
            world.vertices[world.faces[room.faces[0, slot]]],
        )
        for _ in range(8):  # Each in turn, to the nearest point of the other.
            local = (_nearest_on(triangle, at) - T[:3, 3]) @ T[:3, :3]
            at = T[:3, :3] @ np.clip(local, box[:3] - box[3:], box[:3] + box[3:]) + T[:3, 3]
    else:
        carrier = state[(slot - LOAD_GAPS) // CYLINDERS]
        triangle = world.vertices[world.faces[room.faces[0, slot]]]
        at = _nearest_on(triangle, carrier[:3] + np.array([0.0, 0.0, carrier[HEIGHT]]))
    return replace(
        _posed(team, state, "load" if mover == "load" else "chest", part), at=as_point(at)
    )


def _nearest_on(triangle: Floats, point: Floats) -> Floats:
    from trimesh.triangles import closest_point

    return np.asarray(closest_point(triangle[None], point[None])[0])


def _posed(team: Team, state: Floats, mover: str, part: str) -> Bottleneck:
    q, T_world_load = standing(team.formation, state)
    at, parts = as_point(T_world_load[:3, 3]), (part,) if part else ()
    return Bottleneck(at, mover, parts, q=q, T_world_load=T_world_load, kind="wedged")


def _ground_at(team: Team, at: Floats) -> str:
    world, step = team.systems[0].task.world, team.systems[0].ground.room.step
    face = capsule_hits(world, np.array([[*at[:2], at[2] - step, *at[:2], at[2] + step, 0.01]]))[0]
    return world.part_name(face) if face >= 0 else ""
