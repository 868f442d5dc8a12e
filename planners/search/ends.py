"""From a task's start and goal to states of the system, or to the reason why one is blocked."""

import cmath
import math

import numpy as np

from mannequin.body import upright
from mannequin.gait.course import LEAD_IN, LEAD_OUT
from mannequin.gait.stages import can_stand
from mannequin.grip import holdable
from mannequin.motion import MIN_FRAME_RATE
from mannequin.skeleton import HEAD
from planners._kernels.steering import HEADING, HOLD, STATE
from planners._kernels.survey import supported
from planners.results import Blocked
from planners.search.guide import joined
from planners.search.system import System
from planners.tasks import Place
from worlds._kernels.ground import UNDERFOOT
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.footing import MAX_SLOPE, SILL
from worlds.index import capsule_hits, cylinder_hits
from worlds.solids import enclosing_part
from worlds.surface import heights_at
from worlds.world import World

HEIGHT_SLACK = 0.08  # m by which a given z may miss the ground
HEADINGS = 24  # tried where the heading is free
HOLDS = 3000  # tried where the comfortable one is blocked
STAIRS = 0.3  # the grade from which a free heading is along the fall line
FAR_ABOVE = 1e6  # m


def end_states(system: System) -> tuple[Floats, Floats]:
    """The start and the goal as free states. A free heading faces from the one to the other, or on
    stairs up or down them."""
    start, goal = system.task.start, system.task.goal
    start_floors, goal_floors = _floors(system, "start", start), _floors(system, "goal", goal)
    z0 = _choose(system, "start", start, start_floors, goal, goal_floors)
    z1 = _choose(system, "goal", goal, goal_floors, start, start_floors)
    way = np.subtract((*goal.position[:2], z1), (*start.position[:2], z0))
    return _stand(system, "start", start, z0, way), _stand(system, "goal", goal, z1, way)


def height_of(system: System, name: str, place: Place, far: Place) -> float:
    """The floor that the search takes a place to be on, when it walks there from `far`."""
    floors, other = _floors(system, name, place), _floors(system, name, far)
    return _choose(system, name, place, floors, far, other)


def _floors(system: System, end: str, place: Place) -> list[float]:
    """The heights at which a place may be meant."""
    x, y = place.position[:2]
    heights = heights_at(system.ground.surface, x, y)
    if len(place.position) == 3:
        z = place.position[2]
        near = heights[np.abs(heights - z) <= HEIGHT_SLACK]
        # Of a thin floor's two sides, the upper one.
        return [float(near[-1])] if len(near) else [z]
    if not len(heights):
        raise Blocked(end, place, _no_ground(heights, system.task.world.bounds))
    roomy = [float(z) for z in heights if not _obstruction(system, x, y, z)]
    if len(roomy) > 1 and under_the_sky(system.task.world, x, y, roomy[-1] + UNDERFOOT):
        roomy.pop()
    return roomy


def under_the_sky(world: World, x: float, y: float, z: float) -> bool:
    """Whether nothing is over a point, as over a roof, or the top of a cupboard."""
    return bool(cylinder_hits(world, np.array([[x, y, z, FAR_ABOVE, 0.01]]))[0] < 0)


def _choose(
    system: System, end: str, place: Place, floors: list[float], far: Place, other: list[float]
) -> float:
    if len(place.position) == 3:
        return floors[0]
    if len(floors) > 1:
        levels = " and ".join(f"{z:.3f}" for z in floors)
        raise InputError(f"{end}: position has floors at z = {levels}; give it as [x, y, z]")
    # Under a table the floor is meant, and is blocked, though there is room on the table or the
    # roof. But a platform is meant, if steps lead from it to the other end.
    x, y = place.position[:2]
    heights = heights_at(system.ground.surface, x, y)
    level = [z for z in heights if any(abs(z - height) <= SILL for height in other)]
    on_top = floors and under_the_sky(system.task.world, x, y, floors[0] + UNDERFOOT)
    reach = math.inf if on_top else system.task.mannequin.stature
    if level and (not floors or 0 < floors[0] - level[-1] < reach):
        ends = [(*place.position, z) for z in floors] + [(*far.position[:2], level[-1])]
        if not (floors and joined(system, np.array(ends))):
            return float(level[-1])
    return floors[0] if floors else float(heights[np.argmax(np.diff(heights, append=heights[-1]))])


def _no_ground(heights: Floats, bounds: Floats) -> str:
    if len(heights):
        levels = ", ".join(f"{z:.3f}" for z in heights[:6])
        return f"there is no ground at that height; walkable faces there are at z = {levels}"
    spans = ", ".join(
        f"{axis} {low:.2f} to {high:.2f}" for axis, low, high in zip("xyz", *bounds, strict=True)
    )
    return (
        f"there is no ground there that slopes by {math.degrees(MAX_SLOPE):.0f}° or less. The "
        f"world spans {spans} m; if that is wrong, set `units` or `up` in [world], and if the mesh "
        "has no floor, add `floor = 0`"
    )


def _obstruction(system: System, x: float, y: float, z: float) -> str:
    """What stops a person from standing upright at a point, or ''."""
    world, person, room = system.task.world, system.task.mannequin, system.ground.room
    q = upright(person, (x, y, z))
    # The core first, which names the likelier culprit when several parts are in the way.
    shapes = [[x, y, z + UNDERFOOT, z + room.ducked, 0.1 * room.radius]] * 2
    shapes[1] = [x, y, system.underfoot((x, y, z)), z + room.ducked, room.radius]
    core, whole = cylinder_hits(world, np.array(shapes))
    head = capsule_hits(world, person.capsules(q)[HEAD : HEAD + 1])[0]
    for body, face in (("body", core), ("body", whole), ("head", head)):
        if face >= 0:
            return f"the {body} meets {world.part_name(face)!r}"
    solid = enclosing_part(world, q[:3])
    return f"it is inside the solid {solid!r}" if solid else ""


def _stand(system: System, end: str, place: Place, z: float, way: Floats) -> Floats:
    x, y = place.position[:2]
    if why := _obstruction(system, x, y, z):
        raise Blocked(end, place, why)
    heights = heights_at(system.ground.surface, x, y)
    if not (np.abs(heights - z) <= HEIGHT_SLACK).any():
        raise Blocked(end, place, _no_ground(heights, system.task.world.bounds))
    fall_line = system.fall_line((x, y, z))
    if place.heading is None:
        bearing = math.atan2(way[1], way[0])
        if fall_line is not None and abs(fall_line) > STAIRS and abs(way[2]) > SILL:
            bearing = cmath.phase(fall_line * way[2])
        turns = np.arange(HEADINGS) - HEADINGS // 2
        headings = bearing + 2 * math.pi / HEADINGS * turns[np.argsort(abs(turns), kind="stable")]
    else:
        headings = np.array([math.radians(place.heading % 360.0)])
    states = _states((x, y, z), headings, system.grip.neutral[None])
    if not supported(system.ground, states[:1].copy()):
        raise Blocked(end, place, "it is too close to the edge of the ground for both feet")
    firm = can_stand(system.task.world, system.task.mannequin, states[:, :HOLD])
    if not firm.any():
        raise Blocked(end, place, "the feet have no firm, even footing there; move it off the edge")
    if fall_line is not None:
        firm[firm] = [_at_ease(system, state) for state in states[firm]]
    if not firm.any():
        why = "the footing is too steep for both heels to stay down; move it, or face it downhill"
        raise Blocked(end, place, why)
    headings, states = headings[firm], states[firm]
    found, contact = system.first_free(states)
    if found < 0 and system.task.load is not None:
        states = _states((x, y, z), headings, _other_holds(system))
        found, _ = system.first_free(states)
    if found < 0:
        raise Blocked(end, place, str(contact), contact)
    return states[found].copy()


def _at_ease(system: System, state: Floats) -> bool:
    """Whether the legs let both feet lie flat, standing in a state."""
    frames = math.ceil((LEAD_IN + LEAD_OUT) * MIN_FRAME_RATE) + 1
    course = system.course(np.tile(state, (frames, 1)), MIN_FRAME_RATE, np.zeros(frames))
    return bool(system.task.gait.walk(course).contact[0].all())


def _other_holds(system: System) -> Floats:
    """Holds that work, the least awkward first. They do not depend on the plan's seed, so whether
    a place is blocked does not either."""
    grip, rng = system.grip, np.random.default_rng(0)
    away = rng.uniform(grip.low, grip.high, (HOLDS, 6)) - grip.neutral
    away *= rng.uniform(size=(HOLDS, 1)) * (rng.uniform(size=(HOLDS, 6)) < 0.5)
    holds = grip.neutral + away[np.argsort(np.abs(away).sum(axis=1), kind="stable")]
    return holds[holdable(grip, holds)]


def _states(at: tuple[float, float, float], headings: Floats, holds: Floats) -> Floats:
    states = np.empty((len(holds), len(headings), STATE))
    states[..., :3], states[..., HEADING], states[..., HOLD:] = at, headings, holds[:, None]
    return states.reshape(-1, STATE)
