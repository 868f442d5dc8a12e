"""What PedPy finds in trajectories. Measured and simulated people go through the same functions."""

import math
from typing import NamedTuple

import numpy as np
import pedpy

from experiments.blocks import Span
from experiments.crowds.plans import Outline

WHOLE, FIRST_HALF, SECOND_HALF = (0.0, 1.0), (0.0, 0.5), (0.5, 1.0)
STEADY = (0.25, 0.85)  # the shares of the people who have come by, between which a run is steady
HALF_WINDOW = 0.3  # s each side of a frame, over which a speed is taken


class State(NamedTuple):
    density: float  # people a square metre
    speed: float  # m/s


def steady_state(paths: pedpy.TrajectoryData, area: Outline, shares: Span = WHOLE) -> State:
    """The mean classic density in `area`, and the mean speed of those who are in it, between two
    shares of the steady part of a run."""
    region = pedpy.MeasurementArea(area)
    rows = paths.data
    left, near, right, far = region.polygon.bounds
    inside = rows[rows.x.between(left, right) & rows.y.between(near, far)]
    first, last = np.quantile(inside.groupby("id").frame.min(), np.interp(shares, WHOLE, STEADY))
    inside = inside[inside.frame.between(first, last)]
    density = pedpy.compute_classic_density(
        traj_data=pedpy.TrajectoryData(inside, paths.frame_rate), measurement_area=region
    )
    speeds = pedpy.compute_individual_speed(
        traj_data=paths, frame_step=round(HALF_WINDOW * paths.frame_rate)
    )
    speed = speeds.merge(inside[["id", "frame"]]).speed.mean()
    return State(float(density.density.mean()), float(speed))


def flow(paths: pedpy.TrajectoryData, gate: Outline, shares: Span = WHOLE) -> float:
    """People a metre a second across `gate`, between two shares of everyone; 0 if it clogs."""
    _, crossings = pedpy.compute_n_t(traj_data=paths, measurement_line=pedpy.MeasurementLine(gate))
    times = np.sort(crossings.frame) / paths.frame_rate
    first, last = (round(share * (paths.data.id.nunique() - 1)) for share in shares)
    if last >= len(times):
        return 0.0
    return float((last - first) / (times[last] - times[first]) / math.dist(*gate))
