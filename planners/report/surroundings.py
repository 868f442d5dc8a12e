"""What a simulation's page shows besides the mesh: what moves, the ground, and the agent's map."""

import math

import numpy as np

from planners.agents.scenario import Scenario
from planners.agents.simulation import CELL_KINDS, Knowledge
from planners.report.packing import Document
from planners.report.scenery import as_bytes, mesh_of
from worlds.arrays import Floats
from worlds.cover import terrain_factor
from worlds.moving import Timetable
from worlds.patches import Patch
from worlds.tints import by_ground

MAX_MAP_SIDE = 1500  # cells; a larger map is thinned evenly
TICKS, NEVER = 8, 32767  # to a second, so that an hour fits 16 bits; the tick of what is unseen
SOIL = np.array([0.74, 0.66, 0.4])


def surroundings_of(scenario: Scenario, origin: Floats, epoch: float) -> Document:
    """`epoch` is the time at which the player starts."""

    def timed(timetable: Timetable) -> Document:
        keys = timetable.keys - (epoch, *origin, 0.0)
        return {"keys": keys.tolist(), "repeat": timetable.repeat}

    return {
        "movers": [
            {"name": m.name, "mesh": mesh_of(m.world, np.zeros(3)), "timetable": timed(m.timetable)}
            for m in scenario.movers
        ],
        "observers": [
            {
                "name": observer.name,
                "timetable": timed(observer.timetable),
                "half": math.radians(observer.field_of_view) / 2,
                "range": observer.range,
            }
            for observer in scenario.observers
        ],
        "goal": scenario.goal_path and timed(scenario.goal_path),
        "patches": [_patch(patch, origin) for patch in scenario.patches],
    }


def _patch(patch: Patch, origin: Floats) -> Document:
    ground = patch.ground if isinstance(patch.ground, str) else f"factor {patch.ground:g}"
    return {
        "name": patch.name if patch.name == ground else f"{patch.name} ({ground})",
        "outline": (patch.outline - origin[:2]).tolist(),
        "color": as_bytes(by_ground(SOIL, np.array(terrain_factor(patch.ground)))).tolist(),
    }


def map_of(knowledge: Knowledge | None, origin: Floats, epoch: float) -> Document | None:
    """The box round all that was seen. `corner` is its lowest x and y."""
    if knowledge is None or not (seen := np.isfinite(knowledge.seen_at)).any():
        return None
    (j0, j1), (i0, i1) = (np.flatnonzero(seen.any(axis=axis))[[0, -1]] for axis in (1, 0))
    stride = int(max(j1 - j0, i1 - i0) // MAX_MAP_SIDE + 1)
    window = np.s_[j0 : j1 + 1 : stride, i0 : i1 + 1 : stride]
    ticks = np.floor(TICKS * (knowledge.seen_at[window] - epoch)).clip(0, NEVER)
    first = knowledge.origin - origin[:2] + knowledge.cell * np.array([i0, j0])
    return {
        "corner": (first - stride * knowledge.cell / 2).tolist(),
        "cell": stride * knowledge.cell,
        "columns": ticks.shape[1],
        "ticks": ticks.astype(np.int16),
        "rate": TICKS,
        "kinds": knowledge.kinds[window].astype(np.uint8),
        "names": CELL_KINDS,
        "note": f"The agent's map is drawn with one cell in {stride} each way." * (stride > 1),
    }


def grounded(knowledge: Knowledge | None, points: Floats, level: float) -> Floats:
    """N×3: points on the ground of the agent's map, or at `level` where that has none."""
    heights = np.full(len(points), level)
    if knowledge is not None:
        cells = np.round((points[:, :2] - knowledge.origin) / knowledge.cell).astype(np.int64)
        columns, rows = cells.clip(0, np.array(knowledge.ground.shape[::-1]) - 1).T
        found = knowledge.ground[rows, columns]
        heights = np.where(np.isfinite(found), found, level)
    return np.column_stack([points[:, :2], heights])
