"""Names on the larger parts of a top view, as many as fit without touching."""

import os
import re
from collections import Counter

import numpy as np
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from worlds.arrays import Floats
from worlds.solids import triangle_bounds
from worlds.wording import one_line
from worlds.world import World

MOST_LABELS, MOST_TRIED, MOST_LETTERS = 40, 200, 24
MOST_ALIKE = 8  # parts with one name, past which it tells nothing
NARROWEST = 0.35  # m: a part that is thinner is a wall or a post
LARGEST = 0.2  # of the view: a part that is larger has no one place
STANDING = (0.1, 1.2)  # m above a floor, between which a part is on that storey
GAP = 3.0  # pixels between two names

_FABRIC = re.compile(r"Ifc(Wall|CurtainWall|Window|Door|Slab|Covering|Railing)")  # plain to see
_IFC_NAME = re.compile(r"Ifc\w+ ([^:]+).*", re.DOTALL)  # its class, its family, its type and number


def part_bounds(world: World) -> Floats:
    """P×2×3: the lowest and the highest corner of each part."""
    lows, highs = triangle_bounds(world)
    bounds = np.tile([[np.inf], [-np.inf]], (len(world.part_names), 1, 3))
    np.minimum.at(bounds[:, 0], world.part_of_face, lows.T)
    np.maximum.at(bounds[:, 1], world.part_of_face, highs.T)
    return bounds


def label_parts(plot: Axes, names: tuple[str, ...], bounds: Floats, z: float) -> None:
    """Call it once the figure is laid out, since what fits depends on the plot's size."""
    low, high = bounds[:, 0], bounds[:, 1]
    sides, alike = (high - low)[:, :2], Counter(names)
    areas = sides.prod(axis=1)
    wanted = (sides.min(axis=1) >= NARROWEST) & (areas < LARGEST * np.prod(plot.viewLim.size))
    wanted &= (high[:, 2] > z + STANDING[0]) & (low[:, 2] < z + STANDING[1])
    wanted &= np.array([alike[name] <= MOST_ALIKE and not _FABRIC.match(name) for name in names])
    family = _family([names[part] for part in np.flatnonzero(wanted)])
    taken: list[Bbox] = [text.get_window_extent() for text in plot.texts]
    halo = [patheffects.withStroke(linewidth=2.2, foreground="white")]
    for part in np.flatnonzero(wanted)[np.argsort(-areas[wanted], kind="stable")][:MOST_TRIED]:
        x, y = bounds[part, :, :2].mean(axis=0)
        text = plot.text(
            x, y, shown(names[part].removeprefix(family)), size=7.5, ha="center", va="center"
        )
        text.set(parse_math=False, path_effects=halo, color="#1c2f6b", in_layout=False)
        text.set_rotation(90 * (sides[part, 1] > 2 * sides[part, 0]))
        box = text.get_window_extent().padded(GAP)
        if box.count_overlaps(taken) or plot.bbox.count_contains(box.corners()) < 4:
            text.remove()
            continue
        taken.append(box)
        if len(taken) >= MOST_LABELS:
            return


def _family(names: list[str]) -> str:
    """The first words of long names, if all of them have those, as "warehouse_" or "plant/"."""
    shared = re.match(r".*[_/.]", os.path.commonprefix(names))  # noqa: RUF071 (no paths)
    many = len(set(names)) > 2 and max(map(len, names)) > MOST_LETTERS
    return shared[0] if shared and many and not _IFC_NAME.match(shared[0]) else ""


def shown(name: str, most: int = MOST_LETTERS) -> str:
    """On one line, and without its middle if it is long."""
    found = _IFC_NAME.fullmatch(name)
    return one_line(found[1] if found else name, most)
