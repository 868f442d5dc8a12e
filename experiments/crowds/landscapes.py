"""Wood, Hoffman and Wazny, section 1.2: a crowd round a hill, and over the second bridge.

    python -m experiments.crowds.landscapes

Writes the examples' terrains. `python -m experiments.papers --paper wood` runs and draws them.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from experiments.crowds.tracks import Tracks, tracked
from experiments.examples import EXAMPLES
from planners import read_scenario
from planners.crowds import Crowd, CrowdResult, Habits
from worlds.arrays import Floats

FOLDER = EXAMPLES / "crowds"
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
    crowd = read_scenario(FOLDER / f"{name}.toml")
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


if __name__ == "__main__":
    for name, text in grids().items():
        (FOLDER / name).write_text(text)
