"""The example routes."""

import pytest

from experiments.examples import EXAMPLES
from planners import read_task, route


@pytest.mark.parametrize("name", ["hills", "steps"])
def test_an_example_route_saves_energy_by_going_farther(name):
    easy, short = route(read_task(EXAMPLES / f"{name}.toml")).ways.values()
    assert easy.length_m > short.length_m and easy.energy_kcal < 0.97 * short.energy_kcal
