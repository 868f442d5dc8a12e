"""The walking model beside measured people, both measured by PedPy. No seed is the fit's."""

from functools import cache

import numpy as np
import pytest

from experiments.crowds.corridors import WIDER_ONE_WAY, speed_at, tried
from experiments.crowds.measured import (
    BOTTLENECK,
    ONE_WAY,
    TWO_WAY,
    measured,
)
from experiments.crowds.measures import SECOND_HALF, WHOLE, flow, steady_state
from planners.crowds import Walking

CORRIDORS = (*ONE_WAY, TWO_WAY)
KNOWN = ((0.5, 1.34), (1.14, 1.2), (1.68, 0.96), (2.06, 0.66), (3.06, 0.34), (1.0, 1.02))


@cache
def trials(run, data, inflow=1.0):
    return tried(
        run, data, Walking(), range(200, 203 if run in (BOTTLENECK, TWO_WAY) else 201), inflow
    )


def test_the_measures_find_the_known_figures_in_the_data(data):
    for run, (density, speed) in zip(CORRIDORS, KNOWN, strict=True):
        state = steady_state(measured(run, data), run.area)
        assert state.density == pytest.approx(density, abs=0.1)
        assert state.speed == pytest.approx(speed, abs=0.03)
    assert flow(measured(BOTTLENECK, data), BOTTLENECK.gate) == pytest.approx(2.3, abs=0.02)


@pytest.mark.parametrize("run", ONE_WAY, ids=lambda run: run.name)
def test_one_way_flow_has_the_measured_speed_at_the_measured_density(run, data):
    curve = [
        *(trials(each, data, inflow).state() for each, inflow in WIDER_ONE_WAY),
        *(trials(each, data).state() for each in ONE_WAY),
    ]
    real = steady_state(measured(run, data), run.area)
    assert trials(run, data).solved
    assert speed_at(real.density, curve) == pytest.approx(real.speed, abs=0.15)


def test_two_way_flow_has_the_measured_speed_and_density(data):
    replica, real = trials(TWO_WAY, data), steady_state(measured(TWO_WAY, data), TWO_WAY.area)
    assert replica.solved == len(replica.paths)
    assert np.median(replica.states(), axis=0) == pytest.approx(real, abs=0.15)


@pytest.mark.parametrize(
    ("run", "shares"),
    [
        (BOTTLENECK, WHOLE),
        (ONE_WAY[3], WHOLE),
        (BOTTLENECK, SECOND_HALF),
        (ONE_WAY[4], WHOLE),
    ],
    ids=["0.5 m", "1.2 m", "0.5 m, the second half", "0.7 m"],
)
def test_a_narrow_place_passes_the_measured_flow(run, shares, data):
    replica, real = trials(run, data), flow(measured(run, data), run.gate, shares)
    assert replica.solved == len(replica.paths)
    assert replica.flows(shares).mean() == pytest.approx(real, rel=0.15)
