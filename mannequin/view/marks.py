"""The overlays as props. They are meshes, because pybullet takes a frame to add each debug line."""

import numpy as np

from mannequin.body import Mannequin
from mannequin.figure import figure_of
from mannequin.footprints import Footprints
from mannequin.skeleton import BODY_COUNT
from mannequin.view.bullet import flat_normals
from mannequin.view.overlays import CYLINDER, FOOTSTEPS, REPAIR, ROADMAP
from mannequin.view.props import ABSENT, AT_ORIGIN, Prop, poses_of, solid
from worlds.arrays import Floats, Ints
from worlds.series import stretches_of
from worlds.shapes import join, tube
from worlds.world import Color

ROADMAP_COLOR: Color = (0.05, 0.4, 1.0)
CYLINDER_COLOR: Color = (0.0, 0.85, 0.8)
FOOT_COLORS: tuple[Color, Color] = ((0.1, 0.75, 0.1), (1.0, 0.6, 0.0))  # left and right
GHOST_COLOR: Color = (0.8, 0.2, 1.0)
GHOST_OPACITY = 0.55
GHOST_SCALE = 0.98  # of a load, whose sides often stay in their planes and would flicker

EDGE_WIDTH, NODE_RADIUS = 0.03, 0.07  # m
# Metres above the ground, so that it does not show through. The footsteps lie over the roadmap.
ROADMAP_LIFT, FOOTSTEP_LIFT = 0.008, 0.014
WIRE = 0.006  # m, the radius of the cylinder's hoops and bars
BARS, HOOP_SIDES = 8, 32
MIN_CHANGE = 0.005  # m; what a repair moved by less has no ghost, which would flicker through it


def roadmap_props(segments: Floats, nodes: Floats, frames: int) -> list[Prop]:
    """A ribbon for each of L×2×3 segments, and a disc for each of N×3 nodes."""
    start, end = segments.swapaxes(0, 1)
    left = np.cross((0, 0, 1), end - start)
    left *= EDGE_WIDTH / 2 / np.linalg.norm(left, axis=1, keepdims=True).clip(min=1e-12)
    ribbons = np.stack([start - left, end - left, end + left, start + left], axis=1)
    discs = nodes[:, None] + NODE_RADIUS * _circle(8)
    triangles = np.concatenate([_fans(ribbons), _fans(discs)]) + (0, 0, ROADMAP_LIFT)
    return [_still(triangles, ROADMAP_COLOR, frames, ROADMAP)]


def footstep_props(prints: Footprints, frames: int) -> list[Prop]:
    """The left soles and the right."""
    soles = prints.outline + (0, 0, FOOTSTEP_LIFT)
    return [
        _still(_fans(soles[prints.side == side]), color, frames, FOOTSTEPS)
        for side, color in enumerate(FOOT_COLORS)
    ]


def cylinder_props(cylinders: Floats) -> list[Prop]:
    """A cage for F×5 cylinders. Its halves slide into each other, as a mesh cannot stretch."""
    if not len(cylinders):
        return []
    radius, height = cylinders[:, 4].max(), (cylinders[:, 3] - cylinders[:, 2]).min()
    rim = max(radius, WIRE) * _circle(HOOP_SIDES)
    props = []
    for end, way in ((2, 1), (3, -1)):
        span = (0, 0, way * max(height, WIRE))
        bars = [tube([foot, foot + span], WIRE, 4) for foot in rim[:: HOOP_SIDES // BARS]]
        cage = join([tube([*rim, rim[0]], WIRE, 4), *bars]).moved(0, 0, way * WIRE)
        T_world_end = np.tile(np.eye(4), (len(cylinders), 1, 1))
        T_world_end[:, :3, 3] = cylinders[:, [0, 1, end]]
        props.append(solid(cage.vertices[cage.faces], CYLINDER_COLOR, T_world_end, CYLINDER))
    return props


def ghost_props(
    person: Mannequin, q: Floats, repaired: Ints, q_before: Floats
) -> tuple[list[Prop], Floats]:
    """The bodies where they were before repair, and how far the repair moved any, in each frame."""
    figure, props, change = figure_of(person), [], np.zeros(len(q))
    before, after = person.body_poses(q_before), person.body_poses(q[repaired])
    for body in range(BODY_COUNT):
        faces = figure.faces[figure.body[figure.faces[:, 0]] == body]
        moved = np.zeros(len(q))
        moved[repaired] = _distances(figure.vertices[faces], before[:, body], after[:, body])
        mesh = figure.vertices[faces], figure.normals[faces]
        props += _ghost(*mesh, before[:, body], repaired, moved)
        change = np.maximum(change, moved)
    return props, change


def load_ghost(
    load: Prop, T_world_load: Floats, repaired: Ints, T_world_load_before: Floats
) -> list[Prop]:
    """The load where it was before repair."""
    moved = np.zeros(len(T_world_load))
    moved[repaired] = _distances(load.triangles, T_world_load_before, T_world_load[repaired])
    middle = load.triangles.mean(axis=(0, 1))
    shrunk = middle + GHOST_SCALE * (load.triangles - middle)
    return _ghost(shrunk, load.normals, T_world_load_before, repaired, moved)


def repair_blocks(repaired: Ints, change: Floats) -> Ints:
    """R×3: the first, the most changed and the last frame of each run of repaired frames."""
    runs = stretches_of(np.unique(repaired))
    blocks = [(run[0], run[change[run].argmax()], run[-1]) for run in runs]
    return np.array(blocks, dtype=np.int64).reshape(-1, 3)


def _distances(triangles: Floats, before: Floats, after: Floats) -> Floats:
    """How far a mesh moves at most between pairs of poses (B×4×4), judged by its box."""
    bounds = np.array([triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))])
    corners = np.array([*np.meshgrid(*bounds.T), np.ones((2, 2, 2))]).reshape(4, -1)
    return np.linalg.norm((after - before) @ corners, axis=1).max(axis=1)


def _ghost(
    triangles: Floats, normals: Floats, before: Floats, repaired: Ints, moved: Floats
) -> list[Prop]:
    if moved.max() < MIN_CHANGE:
        return []
    pose_of_frame = np.full(len(moved), ABSENT)
    pose_of_frame[repaired] = np.arange(len(repaired))
    pose_of_frame[moved < MIN_CHANGE] = ABSENT
    color = np.append(GHOST_COLOR, GHOST_OPACITY)
    return [Prop(triangles, normals, color, poses_of(before), pose_of_frame, REPAIR)]


def _still(triangles: Floats, color: Color, frames: int, overlay: str) -> Prop:
    always = np.zeros(frames, dtype=np.int64)
    return Prop(triangles, flat_normals(triangles), np.append(color, 1), AT_ORIGIN, always, overlay)


def _circle(sides: int) -> Floats:
    turn = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    return np.column_stack([np.cos(turn), np.sin(turn), np.zeros(sides)])


def _fans(polygons: Floats) -> Floats:
    """The triangles of N×S×3 convex polygons."""
    corners = [(0, k, k + 1) for k in range(1, polygons.shape[1] - 1)]
    return polygons[:, corners].reshape(-1, 3, 3)
