"""Stills from the product's renderer, of any poses and marks at once, from a fixed camera."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.typing import ColorType

from experiments.papers.items import Effort
from mannequin.view.cutaway import below
from mannequin.view.pictures import draw
from mannequin.view.props import ABSENT, AT_ORIGIN, Prop
from mannequin.view.show import Show
from worlds import World
from worlds.arrays import Floats


class Surface(NamedTuple):
    """T×3×3 triangles in the world, with the normals at their corners."""

    triangles: Floats
    normals: Floats
    color: ColorType


class Camera(NamedTuple):
    """It looks at `target` from `distance` metres, towards `azimuth` and `elevation` degrees."""

    target: Sequence[float]
    azimuth: float
    elevation: float
    distance: float


class Shot(NamedTuple):
    plot: Axes
    title: str
    camera: Camera
    surfaces: Sequence[Surface]


def photograph(
    world: World, shots: Sequence[Shot], effort: Effort, aspect: float, ceiling: float = np.inf
) -> None:
    """Fill each shot's plot with a picture `aspect` times as wide as it is high. The world is cut
    off at `ceiling`."""
    props = []
    for number, shot in enumerate(shots):
        present = np.where(np.arange(len(shots)) == number, 0, ABSENT)
        props += [
            Prop(each.triangles, each.normals, np.array(to_rgba(each.color)), AT_ORIGIN, present)
            for each in _merged(shot.surfaces)
        ]
    show = Show(
        below(world, ceiling),
        props,
        frozenset(),
        time=np.arange(len(shots), dtype=float),
        targets=np.array([shot.camera.target for shot in shots], dtype=float),
        views=np.array([shot.camera[1:] for shot in shots], dtype=float),
        repairs=np.empty((0, 3), np.int64),
    )
    columns = max(
        shot.plot.get_subplotspec().get_position(shot.plot.figure).width for shot in shots
    )
    width = 1.25 * columns * shots[0].plot.figure.get_figwidth() * effort.dpi * effort.samples
    pictures = draw(show, range(len(shots)), (round(width), round(width / aspect)))
    for shot, picture in zip(shots, pictures, strict=True):
        shot.plot.imshow(np.asarray(picture.reduce(effort.samples)))
        shot.plot.set_title(shot.title)
        shot.plot.set_axis_off()


def without(world: World, hidden: Callable[[str, Floats], Floats]) -> World:
    """Less what is in the camera's way. `hidden` is given a part's name and the middles (N×3) of
    its triangles."""
    parts = [
        replace(part, faces=part.faces[~hidden(part.name, part.vertices[part.faces].mean(axis=1))])
        for part in world.parts()
    ]
    return World.from_parts(parts)


def _merged(surfaces: Iterable[Surface]) -> list[Surface]:
    """One for each colour, since the renderer's time goes with their number."""
    groups: dict[ColorType, list[Surface]] = {}
    for each in surfaces:
        groups.setdefault(each.color, []).append(each)
    return [
        Surface(*(np.concatenate([each[k] for each in group]) for k in range(2)), color)
        for color, group in groups.items()
    ]
