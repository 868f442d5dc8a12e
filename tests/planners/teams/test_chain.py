"""The chain through two carriers, their shares of the load, and its signed gaps."""

import numpy as np
import pytest

from mannequin import Load, Mannequin
from planners.teams._kernels.pairs import load_gaps
from planners.teams.chain import shares_of
from planners.teams.formations import formations
from planners.teams.grasping import ways_round
from tests.figures import block
from worlds import World
from worlds.index import index_of


def test_the_lower_carrier_bears_more_by_the_rule_of_the_lever():
    sofa = Load.box((2.0, 0.85, 0.8), 40)
    formation = next(formations((Mannequin(), Mannequin()), sofa, (0.0, 0.0)))
    # The hands are under it, 1.87 m apart. At 30° its centre, 0.4 m up, is 0.2 m nearer the lower.
    lower = 0.5 + 0.2 / (1.87 * np.cos(np.pi / 6))
    shares = shares_of(formation, np.radians([0.0, 30.0]))
    assert shares == pytest.approx(np.array([[0.5, 0.5], [lower, 1 - lower]]), abs=1e-6)


@pytest.mark.parametrize("size", [(2.0, 0.9, 0.6), (0.9, 2.0, 0.6), (0.6, 0.9, 2.0)])
def test_a_box_is_carried_lengthwise_whatever_the_order_of_its_sizes(size):
    load = Load.box(size, 10)
    found = [np.ptp(load.vertices @ R.T, axis=0).round(6).tolist() for R in ways_round(load, False)]
    assert found[:2] == [[2.0, 0.9, 0.6], [2.0, 0.6, 0.9]]


@pytest.mark.parametrize("aside", [0.0, 0.03, 0.08])
def test_a_load_in_a_door_has_a_signed_gap_on_each_side(aside):
    jambs = [block("jamb", (0.4, 0.5), y, (0, 2)) for y in ((-2, -0.45), (0.45, 2))]
    boxes = np.array([[0, 0, 0, 1, 0.4, 0.3], [0.5, 0, 0, 0.5, 0.4, 0.3]], float)
    gaps, pairs = np.full((1, 12), 0.2), np.full((1, 12, 2), -1)
    frames = np.append((0.0, aside, 1.0), np.eye(3))[None]
    load_gaps(index_of(World.from_parts(jambs)), boxes, frames, 0.2, gaps, pairs)
    assert gaps[0, 8:10] == pytest.approx([0.05 + aside, 0.05 - aside])
    assert (np.delete(gaps[0], [8, 9]) == 0.2).all()
