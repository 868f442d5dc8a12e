"""A floor plan as a chart (Mousas, Newbury and Anagnostopoulos, section 5.2)."""

import math

import numpy as np
from scipy import ndimage

from planners.routes._kernels.field import CLOSED, FLOOR, STAIRS, Spot
from planners.routes.chart import INDOOR_KINDS, RasterChart
from worlds.arrays import Bools
from worlds.floor_plan import FloorPlan
from worlds.footing import SILL

FOOTING = 0.2  # m each way, over which steps become a ramp, as they do in a mesh


class PlanChart(RasterChart):
    """A cell is open if its centre is `radius` from every wall, from the edge of the plan, and from
    every ledge higher than `step`."""

    kinds = INDOOR_KINDS

    def __init__(self, plan: FloorPlan, radius: float, step: float) -> None:
        self.radius, self.step, self.sizes = radius, step, plan.cell_sizes[0, ::-1]
        self.floor = np.isfinite(plan.heights)
        heights = np.nan_to_num(plan.heights)
        self.footing, kinds = self.floor, np.full(heights.shape, FLOOR, np.uint8)
        if self.floor.any() and np.nanmin(plan.heights) < np.nanmax(plan.heights):
            highest = ndimage.maximum_filter(self._only(heights, -np.inf), footprint=_SIDES)
            self.footing = self.floor & (highest - heights <= step + 1e-3)
            window = 2 * (FOOTING / self.sizes).astype(int) + 1
            reach = np.maximum(window, 3)
            relief = ndimage.maximum_filter(self._only(heights, -np.inf), reach + 2 * (window > 1))
            relief -= ndimage.minimum_filter(self._only(heights, np.inf), reach + 2 * (window > 1))
            kinds = np.where(relief > SILL, np.uint8(STAIRS), kinds)
            heights = ndimage.uniform_filter(heights, window)
        kinds = np.where(self._roomy(self.footing, radius), kinds, np.uint8(CLOSED))
        super().__init__(plan, self._only(heights, np.nan), kinds)

    def why_closed(self, column: int, row: int) -> str:
        if not self.floor[row, column]:
            return "it is in a wall, or off the known floor"
        return (
            f"its cell is within half the body's width, {self.radius:.2f} m, of a wall or a ledge"
        )

    def barrier(self, start: Spot, goal: Spot) -> tuple[bool, str]:
        if not self.joined(self.floor, start, goal):
            return True, "walls"
        # Wherever a body can be, the centre of its cell has this much room.
        sure = self.radius - 2.0 * math.hypot(*self.sizes)
        proven = sure > 0.0 and not self.joined(self._roomy(self.footing, sure), start, goal)
        return proven, f"gaps under {2 * self.radius:.2f} m wide or steps over {self.step:.2f} m"

    def _only(self, heights: np.ndarray, elsewhere: float) -> np.ndarray:
        return np.where(self.floor, heights, np.float32(elsewhere))

    def _roomy(self, footing: Bools, radius: float) -> Bools:
        """The cells whose centres are at least `radius` from the square of every other."""
        reach = np.ceil(radius / self.sizes + 0.5).astype(int)
        roomy, padded = footing.copy(), np.pad(footing, ((reach[0], reach[0]), (0, 0)))
        for rows in range(reach[0] + 1):
            gap = max(rows - 0.5, 0.0) * self.sizes[0]
            if gap < radius:
                half = math.ceil(math.sqrt(radius**2 - gap**2) / self.sizes[1] - 0.5)
                clear = ndimage.minimum_filter1d(padded, 2 * half + 1, axis=1, mode="constant")
                for first in (reach[0] - rows, reach[0] + rows):
                    roomy &= clear[first : first + len(footing)]
        return roomy


_SIDES = ndimage.generate_binary_structure(2, 1)
