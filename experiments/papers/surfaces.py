"""People, loads and marks, as the surfaces of a still."""

import itertools
from collections.abc import Iterable, Mapping

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.typing import ColorType

from experiments.papers.charts import BLUE, ORANGE
from experiments.papers.studio import Surface
from mannequin import Load, Mannequin, Motion
from mannequin.figure import figure_of
from mannequin.footprints import footprints
from mannequin.view.bullet import flat_normals
from mannequin.view.props import LOAD_COLOR
from planners import Task
from worlds import shapes
from worlds.arrays import Floats, Ints
from worlds.frames import transformed

ABOVE_GROUND = 0.012  # m, so that a mark is not lost in the floor
CIRCLE = np.exp(2j * np.pi * np.arange(33) / 32)


def solid(mesh: shapes.Mesh, color: ColorType) -> Surface:
    triangles = mesh.vertices[mesh.faces]
    return Surface(triangles, flat_normals(triangles), color)


def person(
    body: Mannequin, q: Floats, shirt: int = 0, paint: Mapping[int, ColorType] | None = None
) -> list[Surface]:
    """The dressed figure in one pose. `paint` recolours some of its bodies."""
    figure = figure_of(body, shirt)
    poses, colors = body.body_poses(q)[figure.body], figure.colors.copy()
    vertices = np.einsum("vij,vj->vi", poses[:, :3, :3], figure.vertices) + poses[:, :3, 3]
    normals = np.einsum("vij,vj->vi", poses[:, :3, :3], figure.normals)
    for number, color in (paint or {}).items():
        colors[figure.body == number] = to_rgb(color)
    palette, of_face = np.unique(colors[figure.faces[:, 0]], axis=0, return_inverse=True)
    faces = (figure.faces[of_face.ravel() == n] for n in range(len(palette)))
    return [
        Surface(vertices[each], normals[each], tuple(color))
        for each, color in zip(faces, palette.tolist(), strict=True)
    ]


def carried(load: Load, T_world_load: Floats) -> Surface:
    vertices = transformed(T_world_load, load.vertices)
    return solid(shapes.Mesh(vertices, load.faces), LOAD_COLOR)


def posed(
    task: Task, motion: Motion, frame: int, paint: Mapping[int, ColorType] | None = None
) -> list[Surface]:
    """The person, and any load, in one frame."""
    surfaces = person(task.mannequin, motion.q[frame, 0], paint=paint)
    if task.load is not None:
        surfaces.append(carried(task.load, motion.T_world_load[frame]))
    return surfaces


def time_lapse(task: Task, motion: Motion, frames: Iterable[int]) -> list[Surface]:
    return [surface for frame in frames for surface in posed(task, motion, frame)]


def passing(motion: Motion, xs: Iterable[float]) -> Ints:
    """The frames in which the pelvis is nearest to each x."""
    return np.abs(motion.q[:, 0, :1] - np.array(list(xs))).argmin(axis=0)


def spaced(motion: Motion, count: int) -> Ints:
    """Frames at even distances along the way, from the first to the last."""
    steps = np.linalg.norm(np.diff(motion.q[:, 0, :2], axis=0), axis=1)
    metres = np.append(0.0, steps.cumsum())
    return np.searchsorted(metres[:-1], np.linspace(0.0, metres[-1], count))


def line(points: Floats, color: ColorType, radius: float = 0.02) -> Surface:
    """A cord through N×3 points."""
    bars = [
        shapes.tube([a, b], radius, 6)
        for a, b in itertools.pairwise(np.asarray(points, dtype=float))
        if np.linalg.norm(b - a) > 1e-6
    ]
    return solid(shapes.join(bars), color)


def cage(cylinder: Floats, color: ColorType, radius: float = 0.006) -> list[Surface]:
    """A row of a trace's cylinders, as hoops and bars."""
    x, y, bottom, top, size = cylinder
    rim = np.column_stack([x + size * CIRCLE.real, y + size * CIRCLE.imag])
    heights = np.linspace(bottom + ABOVE_GROUND, top, 4)
    hoops = [np.column_stack([rim, np.full(len(rim), z)]) for z in heights]
    bars = np.stack([hoops[0][:-1:4], hoops[-1][:-1:4]], axis=1)
    return [line(each, color, radius) for each in (*hoops, *bars)]


def soles(motion: Motion) -> list[Surface]:
    """The footprints, with the left and the right in their own colours."""
    prints = footprints(motion)
    return [
        solid(
            shapes.extrusion(outline[:, :2], outline[0, 2] + np.array([0.0, ABOVE_GROUND])),
            (BLUE, ORANGE)[side],
        )
        for side, outline in zip(prints.side, prints.outline, strict=True)
    ]
