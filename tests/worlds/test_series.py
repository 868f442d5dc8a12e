import numpy as np
import pytest

from worlds.series import interpolated, runs_in, stretches_of


@pytest.mark.parametrize(
    ("flags", "runs"),
    [("", []), ("...", []), ("###", [[0, 3]]), ("#..##.#", [[0, 1], [3, 5], [6, 7]])],
)
def test_runs_may_touch_either_end(flags, runs):
    assert runs_in(np.array([flag == "#" for flag in flags], np.bool_)).tolist() == runs


def test_stretches_bridge_small_gaps():
    numbers = np.array([1, 2, 4, 8])
    assert [each.tolist() for each in stretches_of(numbers)] == [[1, 2], [4], [8]]
    assert [each.tolist() for each in stretches_of(numbers, gap=2)] == [[1, 2, 4], [8]]
    assert stretches_of(numbers[:0]) == []


def test_rows_are_held_beyond_the_marks():
    rows = np.array([[0.0, 10.0], [4.0, 30.0]])
    assert interpolated([-1, 1, 9], [0, 2], rows).tolist() == [[0, 10], [2, 20], [4, 30]]
