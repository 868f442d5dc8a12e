"""Stills from the product's renderer, of any poses and marks at once, from a fixed camera."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.typing import ColorType

from experiments.papers.items import Effort
from mannequin.view.cutaway import below
from mannequin.view.drawing import FIELD_OF_VIEW, draw
from mannequin.view.props import ABSENT, AT_ORIGIN, Prop
from mannequin.view.show import Show
from worlds import World
from worlds.arrays import Floats

GROUND = ("floor", "path")
SPREAD = 1.25  # how much wider a plot becomes when the layout takes away its margins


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
    world: World, shots: Sequence[Shot], effort: Effort, aspect: float, zoom: float = 1.0
) -> None:
    """Fill each shot's plot with a picture `aspect` times as wide as it is high. With a `zoom`
    the camera frames the same from so many times as far, which keeps a wide picture undistorted."""
    props = []
    for number, shot in enumerate(shots):
        present = np.where(np.arange(len(shots)) == number, 0, ABSENT)
        props += [
            Prop(each.triangles, each.normals, np.array(to_rgba(each.color)), AT_ORIGIN, present)
            for each in _merged(shot.surfaces)
        ]
    show = Show(
        world,
        props,
        frozenset(),
        time=np.arange(len(shots), dtype=float),
        targets=np.array([shot.camera.target for shot in shots], dtype=float),
        views=np.array([shot.camera[1:] for shot in shots]) * (1.0, 1.0, zoom),
        repairs=np.empty((0, 3), np.int64),
    )
    columns = max(
        shot.plot.get_subplotspec().get_position(shot.plot.figure).width for shot in shots
    )
    width = SPREAD * columns * shots[0].plot.figure.get_figwidth() * effort.dpi * effort.samples
    lens = 2 * np.degrees(np.arctan(np.tan(np.radians(FIELD_OF_VIEW) / 2) / zoom))
    pictures = draw(show, range(len(shots)), (round(width), round(width / aspect)), lens=lens)
    for shot, picture in zip(shots, pictures, strict=True):
        shot.plot.imshow(np.asarray(picture.reduce(effort.samples)))
        shot.plot.set_title(shot.title)
        shot.plot.set_axis_off()


def north_of(world: World, y: float) -> World:
    """The floor, and the rest cut off at `y`, for a camera in the south."""
    turn = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])  # puts the south on top
    cut = below(replace(world, vertices=world.vertices @ turn), -y)
    kept = replace(cut, vertices=cut.vertices @ turn.T).parts()
    floors = [part for part in world.parts() if part.name in GROUND]
    return World.from_parts(floors + [part for part in kept if part.name not in GROUND])


def _merged(surfaces: Iterable[Surface]) -> list[Surface]:
    """One for each colour, since the renderer's time goes with their number."""
    groups: dict[ColorType, list[Surface]] = {}
    for each in surfaces:
        groups.setdefault(each.color, []).append(each)
    return [
        Surface(*(np.concatenate([each[k] for each in group]) for k in range(2)), color)
        for color, group in groups.items()
    ]
