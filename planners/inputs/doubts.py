"""Signs that a file was read, but not as it was meant."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from planners.inputs.toml_text import doubtful_commas, read_tables, toml_text
from worlds.world import World

LARGEST_PLACE = (100.0, 2000.0)  # m along its shortest and its longest side
COARSEST = 0.01  # m between the places that a vertex can have


def doubts_about(world: object, path: Path) -> Iterator[str]:
    """Warnings for the task or scenario file at `path`, and its world."""
    yield from (f"{path}: {doubt}" for doubt in doubtful_commas(toml_text(path)))
    if not isinstance(world, World):
        return
    size = np.ptp(world.bounds, axis=0)
    if size.min() > LARGEST_PLACE[0] or size.max() > LARGEST_PLACE[1]:
        keys = read_tables(path).get("world", {})
        if "file" in keys and "units" not in keys:
            yield (
                f"the world is {' × '.join(f'{side:,.0f}' for side in size)} m. Give its units in "
                '[world], such as units = "mm", or "m" if that size is right; '
                "`mannequin inspect` suggests them"
            )
    yield from coarse_vertices(world)


def coarse_vertices(world: World) -> Iterator[str]:
    """A warning if a file in metres kept map coordinates in single precision."""
    reaches = np.abs(world.bounds).max(axis=0)
    step = float(np.spacing(np.float32(reaches.max())))
    if step > COARSEST and np.ptp(world.bounds, axis=0).max() < reaches.max() / 2:
        far = world.vertices[:, reaches.argmax()]
        # Nearly all: an added floor or a few objects are placed exactly.
        if np.mean(far.astype(np.float32) == far) > 0.9:
            yield (
                f"the vertices seem to be rounded to {step:.2g} m, as single precision rounds them "
                "so far from the origin; export the model about a nearer origin, or as OBJ"
            )
