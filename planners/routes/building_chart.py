"""A mesh as a chart: the walkable surface that `plan` uses, with all its storeys."""

import math
from dataclasses import replace

import numpy as np

from planners.clock import Clock
from planners.results import Blocked
from planners.routes._kernels.field import CLOSED, Field, Spot
from planners.routes._kernels.storeys import link_diagonals, survey_spans
from planners.routes.chart import INDOOR_KINDS, Chart, cells_of
from planners.search.ends import end_states
from planners.search.system import System
from planners.tasks import Place
from worlds._kernels.ground import CELL
from worlds.arrays import Floats
from worlds.footing import MAX_SLOPE

SLICE = 50_000  # spans between two reports of progress


class BuildingChart(Chart):
    """A cell is open if the system's cylinder fits at its centre."""

    kinds = INDOOR_KINDS

    def __init__(self, system: System, clock: Clock) -> None:
        self.system, surface = system, system.ground.surface
        spans = len(surface.height)
        self.field = Field(
            width=surface.nx,
            level=False,
            sheer=np.inf,
            height=np.zeros(spans + 1, np.float32),
            kind=np.zeros(spans + 1, np.uint8),
            sizes=np.full((surface.ny, 2), CELL),
            links=np.zeros((spans + 1, 9), np.int32),
            cell=np.zeros(spans + 1, np.int32),
            ends=np.zeros(2, np.int64),
        )
        for first in range(0, spans, SLICE):
            clock.say(f"surveying the walkable surface: {first / spans:.0%}")
            survey_spans(system.ground, self.field, first, min(first + SLICE, spans))
        link_diagonals(self.field)

    def to_world(self, points: Floats) -> Floats:
        surface = self.system.ground.surface
        return (points + (0.5, 0.5, 0.0)) * (CELL, CELL, 1.0) + (surface.x0, surface.y0, 0.0)

    def spots(self, start: Place, goal: Place) -> tuple[Spot, Spot]:
        task = replace(self.system.task, start=Place(start.position), goal=Place(goal.position))
        first, last = end_states(replace(self.system, task=task))
        return self._spot("start", start, first), self._spot("goal", goal, last)

    def steepest(self, max_slope: float) -> float:
        """The surface has no slope that a person cannot walk, however its cells make it look."""
        return max_slope if max_slope < math.degrees(MAX_SLOPE) - 1e-6 else 90.0

    def barrier(self, start: Spot, goal: Spot) -> tuple[bool, str]:
        room = self.system.ground.room
        return False, (
            f"gaps under {2 * room.radius + CELL:.2f} m wide or {room.crouched:.2f} m high, steps "
            f"over {room.step:.2f} m, or ground that is missing or too steep"
        )

    def _spot(self, end: str, place: Place, state: Floats) -> Spot:
        """The end itself, or where the centre of its cell is too tight, the nearest open one."""
        surface, field = self.system.ground.surface, self.field
        at = (state[:2] - (surface.x0, surface.y0)) / CELL - 0.5
        i, j = np.floor(at + 0.5).astype(int)
        column = i * surface.ny + j
        spans = np.arange(surface.first[column], surface.first[column + 1])
        node = int(spans[np.abs(surface.height[spans] - state[2]).argmin()]) + 1
        if field.kind[node] != CLOSED:
            return float(at[0]), float(at[1]), node
        near = field.links[node][field.kind[field.links[node]] != CLOSED].astype(np.int64)
        if not len(near):
            raise Blocked(end, place, "it is too tight there; move it 0.1 m from what is nearest")
        cells = cells_of(field, near)
        best = np.hypot(*(cells - at).T).argmin()
        return float(cells[best, 0]), float(cells[best, 1]), int(near[best])
