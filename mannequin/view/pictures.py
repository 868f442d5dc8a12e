"""A motion as stills, PNG frames or a GIF."""

from __future__ import annotations

import io
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mannequin.load import Load
from mannequin.motion import Motion
from mannequin.view.drawing import Progress, draw, haunted, in_use
from mannequin.view.overlays import Overlays
from mannequin.view.props import Cast
from mannequin.view.show import prepare
from worlds.arrays import Floats, Ints
from worlds.errors import InputError
from worlds.io.atomic import write_atomically
from worlds.io.folders import replace_files
from worlds.io.marks import marked
from worlds.moving import Mover
from worlds.world import World

if TYPE_CHECKING:
    from PIL.Image import Image

SIZE = (640, 480)  # pixels
GIF_SIZE = (480, 360)
MAX_SIDE = 4096  # pixels

GIF_TICK = 0.01  # s, the unit of a GIF's delays
GIF_RATE = 15.0  # pictures a second, at most
GIF_BUDGET = 20.0  # s of drawing
# A model of the drawing time, in place of a clock, gives the same GIF on every machine.
PICTURE_COST = 0.17  # s
TRIANGLE_COST = 1.0e-6  # s

_FRAMES = {"frame_[0-9][0-9][0-9][0-9][0-9].png": rb"tEXtSoftware\0mannequin-planner"}


def render(
    world: World,
    motion: Motion,
    load: Load | None,
    frames: Sequence[int],
    *,
    mannequin: Cast = None,
    overlays: Overlays | None = None,
    movers: Sequence[Mover] = (),
    size: tuple[int, int] = SIZE,
    azimuth: float | None = None,
    elevation: float | None = None,
    distance: float | None = None,
) -> list[Image]:
    """A picture of each of `frames`, from `distance` metres away from the first person or, with
    a load, from the middle of everyone.

    The camera lies towards the heading `azimuth` and `elevation` above the level, in degrees. What
    is left out is chosen so that they stay in sight. `mannequin` is one body or each person's;
    without it, their statures and masses are worked out from the motion's capsules.
    """
    count = len(motion.time)
    for frame in frames:
        if not -count <= frame < count:
            raise InputError(f"frame is {frame}; the motion has frames 0 to {count - 1}")
    if not all(1 <= side <= MAX_SIDE for side in size):
        raise InputError(f"size is {size}; give a width and a height of 1 to {MAX_SIDE} pixels")
    if azimuth is not None and not math.isfinite(azimuth):
        raise InputError(f"azimuth is {azimuth}; give a heading in degrees")
    if elevation is not None and not -90 <= elevation <= 90:
        raise InputError(f"elevation is {elevation:g}; give -90 to 90 degrees")
    if distance is not None and not 0 < distance < math.inf:
        raise InputError(f"distance is {distance:g}; give a positive number of metres")
    if not len(frames):
        return []
    judged = frames if azimuth is not None and elevation is not None else None
    show = prepare(
        world, motion, load, mannequin, overlays, movers, azimuth, elevation, distance, judged
    )
    return list(draw(show, frames, size))


def write_frames(
    world: World,
    motion: Motion,
    load: Load | None,
    folder: str | Path,
    progress: Progress | None = None,
    *,
    mannequin: Cast = None,
    overlays: Overlays | None = None,
    movers: Sequence[Mover] = (),
) -> list[Path]:
    """Write every frame as `folder`/frame_00000.png and so on, and return the paths.

    Later frames that a longer motion left in the folder are removed.
    """
    from PIL.PngImagePlugin import PngInfo

    frames = range(len(motion.time))
    pictures = draw(
        prepare(world, motion, load, mannequin, overlays, movers), frames, SIZE, progress
    )
    signed = PngInfo()
    signed.add_text("Software", "mannequin-planner")
    files = (
        (f"frame_{frame:05d}.png", _encoded(picture, "PNG", pnginfo=signed))
        for frame, picture in zip(frames, pictures, strict=True)
    )
    return replace_files(Path(folder), files, lambda folder: marked(folder, _FRAMES))


def write_gif(
    world: World,
    motion: Motion,
    load: Load | None,
    path: str | Path,
    progress: Progress | None = None,
    *,
    mannequin: Cast = None,
    overlays: Overlays | None = None,
    movers: Sequence[Mover] = (),
) -> None:
    """Write a looping GIF at true speed, thinned more for a long motion or a large world."""
    from PIL.Image import Dither, Quantize

    show = prepare(world, motion, load, mannequin, overlays, movers)
    triangles = len(show.world.faces) + sum(len(prop.triangles) for prop in in_use(show).props)
    exposures = 1 + haunted(show).mean()
    affordable = GIF_BUDGET / (exposures * (PICTURE_COST + TRIANGLE_COST * triangles))
    frames, delays = _thinned(show.time, int(affordable))
    first, *rest = (
        picture.quantize(255, Quantize.FASTOCTREE, dither=Dither.NONE)
        for picture in draw(show, frames.tolist(), GIF_SIZE, progress)
    )
    duration = delays.tolist() if rest else int(delays[0])
    gif = _encoded(first, "GIF", save_all=True, append_images=rest, duration=duration, loop=0)
    write_atomically({Path(path): gif})


def _thinned(time: Floats, most: int) -> tuple[Ints, Ints]:
    """Evenly spaced frames from the first to the last, and each one's delay in milliseconds."""
    count = max(2, min(most, int((time[-1] - time[0]) * GIF_RATE) + 1))
    stride = max(1, math.ceil((len(time) - 1) / (count - 1)))
    frames = np.append(np.arange(0, len(time) - 1, stride), len(time) - 1)
    # Round the moments and not the delays, so that the error does not add up.
    ticks = np.round(np.append(time[frames], time[-1] + 1 / GIF_RATE) / GIF_TICK)
    # Browsers play a delay of under two ticks as ten.
    return frames, np.round(np.diff(ticks).clip(min=2) * GIF_TICK * 1000).astype(np.int64)


def _encoded(picture: Image, file_format: str, **options: object) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, file_format, **options)
    return buffer.getvalue()
