"""The scripts that redo the papers' comparisons, and the example routes."""

import re
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from experiments.routes import stairs, terrain
from planners import read_task, route

EXAMPLES = Path(__file__).parents[1] / "experiments" / "examples"


def test_the_stairs_paper_goes_round_a_step_that_is_cheaper_to_cross(tmp_path, capsys):
    stairs.compare_rooms(tmp_path)
    rows = re.findall(r"a long step +(.+?) +[\d.]+ +([\d.]+) +[\d.]+", capsys.readouterr().out)
    climbs = {name: float(climb) for name, climb in rows}
    assert (climbs["the paper's energy"], climbs["least energy, LCDA"]) == (0, 0.25)


def test_in_the_terrain_papers_tests_our_astar_costs_what_dijkstra_does(capsys):
    terrain.compare(0, Figure().subplots())
    printed = capsys.readouterr().out
    dijkstra, astar = (
        re.findall(rf"our {n} .* ([\d.]+) kcal", printed) for n in ("Dijkstra", r"A\*")
    )
    assert len(astar) == 1 and astar == dijkstra


@pytest.mark.parametrize("name", ["hills", "steps"])
def test_an_example_route_saves_energy_by_going_farther(name):
    easy, short = route(read_task(EXAMPLES / f"{name}.toml")).ways.values()
    assert easy.length_m > short.length_m and easy.energy_kcal < 0.97 * short.energy_kcal
