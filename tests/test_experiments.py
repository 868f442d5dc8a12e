"""The scripts that redo the papers' comparisons."""

import re

from matplotlib.figure import Figure

from experiments.routes import stairs, terrain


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
