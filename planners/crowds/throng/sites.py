"""Where on a crowd's floor a venue or a spot is."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from planners.crowds._kernels.floors import NOWHERE, node_at
from planners.crowds.throng.floor import Ground
from planners.crowds.venues import Venue
from planners.routes._kernels.field import CLOSED
from planners.routes.chart import neighbours_of
from planners.search.ends import FAR_ABOVE, under_the_sky
from worlds.arrays import Floats, Ints
from worlds.errors import InputError

MARGINS = (0.0, 0.15, 0.3, 0.6, 1.0)  # m round a rectangle, tried until there is floor in it
SAME_FLOOR = 0.35  # m by which a given z may miss the ground
PLATFORM = 4.0  # m²: a smaller region is the top of some furniture, if there is a larger one


class Site(NamedTuple):
    """The nodes of a rectangle, those of them in its largest region, and its middle."""

    nodes: Ints
    main: Ints
    middle: Floats


def site_of(ground: Ground, venue: Venue) -> Site:
    """On furniture or in a wall, a venue is the floor beside it."""
    try:
        return _site(ground, venue.position, venue.size, math.radians(venue.heading))
    except InputError as error:
        where = f"{venue.origin}: " * bool(venue.origin)
        raise InputError(f"{where}the place {venue.name!r}: {error}") from None


def node_of(ground: Ground, position: Sequence[float]) -> int:
    """That of a point, or the nearest open one."""
    x, y, *z = position
    if z:
        node = node_at(ground.floor, x, y, z[0], SAME_FLOOR)
    else:  # The lowest, if it is the highest too.
        node = node_at(ground.floor, x, y, -FAR_ABOVE, np.inf)
        if node != node_at(ground.floor, x, y, FAR_ABOVE, np.inf):
            node = NOWHERE
    if node != NOWHERE and (z or ground.areas[ground.regions[node]] >= PLATFORM):
        return node
    nodes = _site(ground, position, (0.0, 0.0), 0.0).nodes
    return int(nodes[np.hypot(*(ground.chart.points(nodes)[:, :2] - (x, y)).T).argmin()])


def grown(ground: Ground, nodes: Ints, metres: float) -> Ints:
    """With the open nodes that are up to about so far from them."""
    field = ground.floor.field
    for _ in range(math.ceil(metres / ground.floor.cell)):
        nodes = np.unique(neighbours_of(field, nodes)).astype(np.int64)
        nodes = nodes[field.kind[nodes] != CLOSED]
    return nodes


def _site(ground: Ground, position: Sequence[float], size: Sequence[float], turn: float) -> Site:
    middle, half = np.array(position[:2]), 0.5 * ground.floor.cell + 1e-9
    reach = math.hypot(*size) / 2 + 1.5 * (MARGINS[-1] + half)
    nodes = ground.nodes_between(middle - reach, middle + reach)
    points = ground.chart.points(nodes)
    local = ((points[:, :2] - middle) @ (1, 1j)) * cmath.exp(-1j * turn)
    depth, width = np.maximum(np.divide(size, 2), half)
    outside = np.maximum(np.abs(local.real) - depth, np.abs(local.imag) - width)
    near = outside <= MARGINS[-1]
    nodes, points, local, outside = nodes[near], points[near], local[near], outside[near]
    level = np.ones(len(nodes), bool)
    if len(ground.floor.first) and len(nodes):
        z = position[2] if len(position) == 3 else _storey(ground, nodes, points, np.abs(local))
        level = np.abs(points[:, 2] - z) <= SAME_FLOOR
    if not level.any():
        at = ", ".join(f"{value:.10g}" for value in position)
        floors = ", ".join(f"{z:g}" for z in np.unique(points[:, 2].round(1))[:6] + 0.0)
        advice = f"there is floor at z = {floors}" if floors else "move it onto open ground"
        raise InputError(f"nobody can stand within {MARGINS[-1]:g} m of ({at}); {advice}")
    inside = outside <= next(m for m in MARGINS if m >= outside[level].min())
    chosen = _joined(ground, nodes[inside], level[inside])
    regions = ground.regions[chosen]
    main = chosen[regions == regions[ground.areas[regions].argmax()]]
    centres = ground.chart.points(main)
    z = centres[np.hypot(*(centres[:, :2] - middle).T).argmin(), 2]
    return Site(chosen, main, np.append(middle, z))


def _joined(ground: Ground, nodes: Ints, seeds: np.ndarray) -> Ints:
    """Those of some rising nodes that are joined among themselves to the marked ones: a venue on a
    ramp follows it."""
    reached, front = seeds.copy(), nodes[seeds]
    while len(front) and not reached.all():
        near = np.unique(neighbours_of(ground.floor.field, front))
        at = np.minimum(np.searchsorted(nodes, near), len(nodes) - 1)
        at = at[(nodes[at] == near) & ~reached[at]]
        reached[at], front = True, nodes[at]
    return nodes[reached]


def _storey(ground: Ground, nodes: Ints, points: Floats, apart: Floats) -> float:
    """The height that a position without one means: not a table's, and not a roof's."""
    areas = ground.areas[ground.regions[nodes]]
    left = areas >= min(PLATFORM, areas.max())
    floors: list[int] = []
    while left.any():  # The nearest node, and then the nearest that is above or below it.
        floors.append(int(np.where(left, apart, np.inf).argmin()))
        left &= np.abs(points[:, 2] - points[floors[-1], 2]) > 1.0
        left &= apart <= apart[floors[0]] + 2.0 * ground.floor.cell
    floors.sort(key=lambda k: points[k, 2])
    if len(floors) > 1:
        x, y, z = points[floors[-1]]
        cut_off = ground.regions[nodes[floors[-1]]] not in ground.regions[nodes[floors[:-1]]]
        if cut_off and under_the_sky(ground.task.world, x, y, z + SAME_FLOOR):
            floors.pop()
    if len(floors) > 1:
        levels = " and ".join(f"{z:.2f}" for z in points[floors, 2])
        raise InputError(f"position has floors at z = {levels}; give it as [x, y, z]")
    return float(points[floors[0], 2])
