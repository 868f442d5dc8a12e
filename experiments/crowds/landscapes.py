"""Wood, Hoffman and Wazny, section 1.2: a crowd round a hill, and over the second bridge.

    python -m experiments.crowds.landscapes FOLDER

Writes the examples' terrains to FOLDER, runs each example with and without what explains it, and
draws the tracks in landscapes.png.
"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from experiments.crowds.tracks import Tracks, tracked
from planners import read_scenario
from planners.crowds import Crowd, CrowdResult, Habits
from worlds import Terrain
from worlds.arrays import Floats

EXAMPLES = Path(__file__).parents[1] / "examples" / "crowds"
COLUMNS, ROWS = 60, 40  # of 1 m
SUMMIT = (30.0, 20.0)
RIVER = 32.0  # the x of its middle
FOOTBRIDGE, BRIDGE = (10.0, 11.0), (25.0, 28.0)  # from y to y


class Outing(NamedTuple):
    result: CrowdResult
    tracks: Tracks

    def crossings(self, x: float) -> Floats:
        """Where (N×3) each person first is past `x`."""
        return np.array([track[(track[:, 0] > x).argmax(), :3] for track in self.tracks])


def grids() -> dict[str, str]:
    """The text of each of the examples' terrain files."""
    x, y = np.meshgrid(np.arange(COLUMNS) + 0.5, np.arange(ROWS)[::-1] + 0.5)
    hill = 3.5 * np.exp(-((x - SUMMIT[0]) ** 2 + (y - SUMMIT[1]) ** 2) / (2 * 5.0**2))
    valley = 2.0 * (1.0 - np.exp(-((x - RIVER) ** 2) / (2 * 10.0**2)))
    decks = np.any([(south < y) & (y < north) for south, north in (FOOTBRIDGE, BRIDGE)], axis=0)
    cover = (np.abs(x - RIVER) < 2.0) * (1 + decks)
    header = f"ncols {COLUMNS}\nnrows {ROWS}\nxllcorner 0\nyllcorner 0\ncellsize 1\n"
    return {
        name: header + "".join(" ".join(f"{v:g}" for v in row) + "\n" for row in values.round(2))
        for name, values in (("hill.asc", hill), ("river.asc", valley), ("river_cover.asc", cover))
    }


def example(name: str) -> Crowd:
    crowd = read_scenario(EXAMPLES / f"{name}.toml")
    assert isinstance(crowd, Crowd)
    return crowd


def variants() -> dict[str, Crowd]:
    hill, bridges = example("hill"), example("bridges")
    return {
        "hill, least energy": hill,
        "hill, least distance": replace(hill, cost="distance"),
        "bridges": bridges,
        "bridges, no replanning": replace(bridges, habits=Habits(replan=False)),
    }


def outing(crowd: Crowd, seed: int = 0) -> Outing:
    return Outing(*tracked(crowd, seed))


def draw(plot: Axes, run: Outing) -> None:
    terrain = run.result.crowd.world
    assert isinstance(terrain, Terrain)
    extent = (0, COLUMNS, 0, ROWS)
    levels = np.arange(0.5, 4.0, 0.5)
    plot.contour(terrain.heights, levels, colors="tan", extent=extent, origin="upper")
    if terrain.cover is not None:
        water = np.isinf(terrain.factors)[terrain.cover]
        plot.imshow(np.where(water, 0.4, np.nan), "Blues", vmin=0, vmax=1, extent=extent)
    for day, track in zip(run.result.days, run.tracks, strict=True):
        plot.plot(*track.T[:2], color="C3" if day.replans else "C0", linewidth=0.4, alpha=0.6)
    plot.set_aspect("equal")


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in grids().items():
        (folder / name).write_text(text)
    figure = Figure((14, 10), layout="constrained")
    figure.suptitle("Those in red replanned")
    for (name, crowd), plot in zip(variants().items(), figure.subplots(2, 2).flat, strict=True):
        run = outing(crowd)
        days, middle = run.result.days, SUMMIT[0] if name.startswith("hill") else RIVER
        _, y, z = run.crossings(middle).T
        print(
            f"{name:24} {run.result.status}: {run.result.duration_s:4.0f} s, "
            f"{run.result.energy_kcal / len(days):.2f} kcal each, {(y < SUMMIT[1]).sum()} south, "
            f"{(y >= SUMMIT[1]).sum()} north, {np.median(z):.1f} m up, "
            f"{sum(day.replans > 0 for day in days)} replanned"
        )
        draw(plot, run)
        plot.set_title(name)
    figure.savefig(folder / "landscapes.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
