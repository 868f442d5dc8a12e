"""The walking model beside measured people, both measured by PedPy. No seed is the fit's."""

from functools import cache

import pytest

from experiments.crowds.corridors import tried
from experiments.crowds.measured import (
    BOTTLENECK,
    ONE_WAY,
    TWO_WAY,
    measured,
)
from experiments.crowds.measures import SECOND_HALF, flow, steady_state
from planners.crowds import Walking

CORRIDORS = (*ONE_WAY, TWO_WAY)
KNOWN = ((0.5, 1.34), (1.14, 1.2), (1.68, 0.96), (2.06, 0.66), (3.06, 0.34), (1.0, 1.02))


@cache
def trials(run, data):
    return tried(run, data, Walking(), range(200, 204 if run is BOTTLENECK else 202))


def test_the_measures_find_the_known_figures_in_the_data(data):
    for run, (density, speed) in zip(CORRIDORS, KNOWN, strict=True):
        state = steady_state(measured(run, data), run.area)
        assert state.density == pytest.approx(density, abs=0.1)
        assert state.speed == pytest.approx(speed, abs=0.03)
    assert flow(measured(BOTTLENECK, data), BOTTLENECK.gate) == pytest.approx(2.3, abs=0.02)


@pytest.mark.parametrize("run", CORRIDORS, ids=lambda run: run.name)
def test_a_corridor_is_walked_at_the_measured_speed_and_density(run, data):
    replica, real = trials(run, data), steady_state(measured(run, data), run.area)
    assert replica.solved == len(replica.paths)
    assert replica.state().speed == pytest.approx(real.speed, abs=0.15)
    assert replica.state().density == pytest.approx(real.density, rel=0.2)


@pytest.mark.parametrize(
    ("run", "shares"),
    [(BOTTLENECK, (0, 1)), (BOTTLENECK, SECOND_HALF), (ONE_WAY[3], (0, 1)), (ONE_WAY[4], (0, 1))],
    ids=["0.5 m", "0.5 m, the second half", "1.2 m", "0.7 m"],
)
def test_a_narrow_place_passes_the_measured_flow(run, shares, data):
    replica, real = trials(run, data), flow(measured(run, data), run.gate, shares)
    assert replica.solved == len(replica.paths)
    assert replica.flows(shares).mean() == pytest.approx(real, rel=0.15)
