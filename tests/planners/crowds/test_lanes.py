import numpy as np
import pandas as pd
import pedpy

from experiments.crowds.lanes import MIDDLE, counterflow, lane_order
from experiments.crowds.replicas import simulated


def streams(across):
    """Forty people who walk straight for 20 s, every other one westward."""
    ids, frames = (grid.ravel() for grid in np.mgrid[:40, :20])
    x = np.where(ids % 2, -0.1, 0.1) * frames
    rows = pd.DataFrame({"id": ids, "frame": frames, "x": x, "y": across[ids]})
    return pedpy.TrajectoryData(rows, 1)


def test_the_order_is_one_for_two_lanes_and_that_of_chance_for_a_mixture():
    rng = np.random.default_rng(0)
    apart = lane_order(streams(np.arange(40) % 2 * 2 + rng.uniform(0, 1.5, 40)), MIDDLE, rng)
    mixed = lane_order(streams(np.linspace(0, 4, 40)), MIDDLE, rng)
    assert apart.found == 1 and apart.shuffled < 0.3
    assert mixed.found <= mixed.shuffled


def test_lanes_form_between_people_who_enter_at_random():
    result, paths = simulated(counterflow(0), 0)
    assert result.solved, result.reason
    order = lane_order(paths, MIDDLE, np.random.default_rng(0))
    assert order.found > 0.6 and order.found > order.shuffled + 0.25
