"""Tests 1, 6 and 9 of the RiMEA guideline."""

import pedpy
import pytest

from experiments.crowds import rimea
from experiments.crowds.replicas import simulated
from planners.crowds.run import simulate_crowd


def test_one_person_walks_40_m_in_26_to_34_seconds():
    result, paths = simulated(rimea.corridor(), 0)
    assert result.solved, result.reason
    assert rimea.seconds_for_40_m(paths) == pytest.approx(40 / 1.33, abs=0.3)


@pytest.mark.parametrize("seed", range(3))
def test_twenty_people_round_a_corner_and_none_touches_a_wall(seed):
    result, paths = simulated(rimea.corner(), seed)
    assert result.solved, result.reason
    assert (paths.data.groupby("id").y.last() > 11).sum() == 20
    written = 0.001  # m, the file's precision
    assert rimea.least_clearance(paths, rimea.CORNER) > result.shapes.radius.min() - written


def test_a_path_that_cuts_the_corner_between_two_frames_has_no_clearance():
    rows = simulated(rimea.corner(), 0)[1].data
    sparse = pedpy.TrajectoryData(rows[(rows.x < 8) | (rows.y > 4)], 10)
    assert rimea.least_clearance(sparse, rimea.CORNER) == 0


def test_closing_two_of_four_exits_about_doubles_the_time_for_a_thousand_to_leave():
    four, two = simulate_crowd(rimea.hall()), simulate_crowd(rimea.hall(("door 3", "door 4")))
    assert four.solved and two.solved, (four.reason, two.reason)
    assert two.duration_s / four.duration_s == pytest.approx(2.0, abs=0.2)
