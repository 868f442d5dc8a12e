"""What is in a scenario and has no solid shape, given one so that it can be drawn."""

import numpy as np

from planners.agents.scenario import Observer
from planners.agents.simulation import Simulation
from worlds.arrays import Floats
from worlds.cover import terrain_factor
from worlds.levels import levels_at
from worlds.moving import Mover, Timetable
from worlds.patches import Patch
from worlds.shapes import Mesh, ball, join, tube
from worlds.tints import by_ground
from worlds.world import Color, Part, World

OBSERVER_COLOR: Color = (0.75, 0.05, 0.35)
GOAL_COLOR: Color = (0.1, 0.7, 0.25)
EARTH = np.array([0.78, 0.68, 0.48])
EYE, FAN, WIRE = 0.13, 1.2, 0.012  # m: the radii of an eye, of its fan, and of a line
POLE = 1.2  # m
PATCH_LIFT = 0.005  # m above the ground, which would show through


def markers_of(simulation: Simulation) -> tuple[Mover, ...]:
    """The observers, a moving goal and the patches, as movers that are only to be looked at."""
    scenario, task, motion = simulation.scenario, simulation.task, simulation.motion
    markers = [_eye(observer) for observer in scenario.observers]
    # Of the feet at the start, which says what storey the patches are on.
    height = task.world.bounds[0, 2] if motion is None else motion.capsules[0, 0, :, 2].min()
    if scenario.goal_path is not None:
        pin = tube([(0, 0, 0), (0, 0, POLE)], WIRE) + ball(EYE / 2).moved(z=POLE)
        markers.append(_marker("goal", pin, GOAL_COLOR, scenario.goal_path))
    for number, patch in enumerate(scenario.patches):
        lift = PATCH_LIFT * (1 + number / len(scenario.patches))  # the last one counts
        markers += _sheet(patch, task.world, height, lift)
    return tuple(markers)


def _eye(observer: Observer) -> Mover:
    """A ball, and a fan as wide as the field of view."""
    angles = np.radians(observer.field_of_view) * np.linspace(-0.5, 0.5, 25)
    rim = FAN * np.column_stack([np.cos(angles), np.sin(angles), np.zeros(len(angles))])
    spokes = [tube([(0, 0, 0), end], WIRE, 4) for end in rim[::12]]
    mesh = join([ball(EYE), tube(rim, WIRE, 4), *spokes])
    return _marker(observer.name, mesh, OBSERVER_COLOR, observer.timetable)


def _sheet(patch: Patch, world: World, height: float, lift: float) -> list[Mover]:
    """The part of the polygon that is over the world, if any, with each corner on the level that is
    nearest `height`."""
    from mapbox_earcut import triangulate_float64

    outline = _clipped(patch.outline, world.bounds[:, :2])
    ends = np.array([len(outline)], dtype=np.uint32)
    if not len(outline) or not len(faces := triangulate_float64(outline, ends)):
        return []
    corners = np.array([(x, y, _height(world, x, y, height) + lift) for x, y in outline])
    red, green, blue = by_ground(EARTH, np.array(terrain_factor(patch.ground))).tolist()
    mesh = Mesh(corners, faces.astype(np.int64).reshape(-1, 3))
    return [_marker(patch.name, mesh, (red, green, blue), Timetable(np.zeros((1, 5))))]


def _clipped(outline: Floats, bounds: Floats) -> Floats:
    """What is between the two corners `bounds` (Sutherland and Hodgman's method)."""
    for end, axis in np.ndindex(2, 2):
        inside, kept = (outline[:, axis] - bounds[end, axis]) * (1 - 2 * end), []
        for n, corner in enumerate(outline):
            if inside[n - 1] * inside[n] < 0:
                share = inside[n] / (inside[n] - inside[n - 1])
                kept.append(corner + share * (outline[n - 1] - corner))
            if inside[n] >= 0:
                kept.append(corner)
        outline = np.array(kept).reshape(-1, 2)
    return outline


def _height(world: World, x: float, y: float, near: float) -> float:
    return min(levels_at(world, x, y), key=lambda z: abs(z - near), default=near)


def _marker(name: str, mesh: Mesh, color: Color, timetable: Timetable) -> Mover:
    part = Part("marker", mesh.vertices, mesh.faces, color)
    return Mover(name, World.from_parts([part]), timetable)
