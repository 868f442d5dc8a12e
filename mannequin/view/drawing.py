"""A show's frames as pictures, from pybullet's software renderer, which needs no display."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from mannequin.view.bullet import LIGHT, connected
from mannequin.view.camera import direction
from mannequin.view.marks import GHOST_OPACITY
from mannequin.view.overlays import REPAIR
from mannequin.view.props import ABSENT
from mannequin.view.show import REACH, Show
from mannequin.view.stage import SKY, Stage, pose, set_up
from worlds.arrays import Bools, Floats

if TYPE_CHECKING:
    from PIL.Image import Image

Progress = Callable[[str], None]

FIELD_OF_VIEW = 45.0  # degrees from the bottom of the picture to the top
TILE = 3.0  # m across a patch of scenery
NEAR = 0.05  # camera distances
OUTLINE_STEP = 0.02  # the share of its distance by which a rim stands out
OUTLINE_SHADE = 0.7


def draw(
    show: Show,
    frames: Sequence[int],
    size: tuple[int, int],
    progress: Progress | None = None,
    lens: float = FIELD_OF_VIEW,
) -> Iterator[Image]:
    """A picture of each of a show's `frames`, from its own view, which is `lens` degrees high."""
    from PIL.Image import blend

    ghosts = haunted(show)
    with connected() as client:
        stage = set_up(client, in_use(show), TILE)
        for done, frame in enumerate(frames, start=1):
            pose(stage, frame, show.shown - {REPAIR})
            picture = _photograph(stage, frame, size, lens)
            if ghosts[frame]:  # the renderer has no translucency, so expose it twice
                pose(stage, frame, show.shown)
                picture = blend(picture, _photograph(stage, frame, size, lens), GHOST_OPACITY)
            if progress is not None:
                progress(f"drawing picture {done} of {len(frames)}")
            yield picture


def in_use(show: Show) -> Show:
    """Without the overlays that are off, which would take time even out of sight."""
    return replace(show, props=[p for p in show.props if not p.overlay or p.overlay in show.shown])


def haunted(show: Show) -> Bools:
    """The frames in which a ghost shows."""
    ghosts = np.zeros(len(show.time), dtype=bool)
    for prop in show.props:
        if prop.overlay == REPAIR and REPAIR in show.shown:
            ghosts |= prop.pose_of_frame != ABSENT
    return ghosts


def _photograph(stage: Stage, frame: int, size: tuple[int, int], lens: float) -> Image:
    from PIL.Image import fromarray

    client, target, (width, height) = stage.client, stage.show.targets[frame], size
    azimuth, elevation, distance = stage.show.views[frame]
    eye = target + distance * direction(azimuth, elevation)
    near, far = NEAR * distance, (REACH + 1) * distance
    view = client.computeViewMatrix(eye, target, direction(azimuth, elevation + 90))
    projection = client.computeProjectionMatrixFOV(lens, width / height, near, far)
    _cull(stage, (np.reshape(view, (4, 4)) @ np.reshape(projection, (4, 4))).T)
    _, _, rgba, depth, _ = client.getCameraImage(
        width,
        height,
        view,
        projection,
        lightDirection=LIGHT.tolist(),
        lightAmbientCoeff=0.6,
        lightDiffuseCoeff=0.45,
        lightSpecularCoeff=0.0,
        renderer=client.ER_TINY_RENDERER,
        flags=client.ER_NO_SEGMENTATION_MASK,
    )
    pixels = np.asarray(rgba, dtype=np.uint8).reshape(height, width, 4)[..., :3].copy()
    depth = np.reshape(depth, (height, width))
    pixels[depth > 1 - 1e-6] = np.multiply(SKY, 255)
    outlines = _outlines(depth)
    pixels[outlines] = OUTLINE_SHADE * pixels[outlines]
    return fromarray(pixels)


def _outlines(depth: Floats) -> Bools:
    """The pixels on the rim of something nearer, which set apart things of one colour."""
    # Across a plane the depth buffer is linear in the pixels, so its second differences vanish.
    bend = np.zeros_like(depth)
    bend[1:-1] += np.diff(depth, 2, axis=0)
    bend[:, 1:-1] += np.diff(depth, 2, axis=1)
    return bend > OUTLINE_STEP * (1 - depth) + 1e-6


def _cull(stage: Stage, T_clip_world: Floats) -> None:
    """Make the scenery that is out of view transparent: only then does the renderer skip it."""
    planes = np.concatenate(
        [T_clip_world[3] + T_clip_world[:3], T_clip_world[3] - T_clip_world[:3]]
    )
    bounds = np.reshape([patch.bounds for patch in stage.scenery], (-1, 2, 1, 3))
    deepest = (bounds * planes[:, :3]).max(axis=1).sum(axis=-1) + planes[:, 3]
    for patch, seen in zip(stage.scenery, (deepest >= 0).all(axis=1), strict=True):
        stage.client.changeVisualShape(patch.body, -1, rgbaColor=[*patch.color, float(seen)])
