"""`python -m experiments.papers`, on a few real items and on some that fail."""

import csv
import json
import re

import numpy as np
import pytest
from PIL import Image

from experiments.papers import registry
from experiments.papers.__main__ import main
from experiments.papers.arechavaleta import tables
from experiments.papers.arechavaleta.timings import measured
from experiments.papers.items import Effort
from experiments.papers.mousas.rooms import OURS, THEIRS, way_in
from experiments.papers.wood import routes
from experiments.papers.wood.searches import ours, theirs
from tests.papers import faulty


def rows_of(path):
    return list(csv.reader(path.read_text().splitlines()))


def test_the_chosen_items_give_a_page_a_picture_and_a_table(tmp_path):
    names = ["arechavaleta-figure-1", "wood-terrain-factors"]
    assert main(["--quick", "--out", str(tmp_path), "--item", *names]) == 0
    page = (tmp_path / "index.html").read_text()
    assert re.findall(r'<article id="(.*?)"', page) == names
    for link in re.findall(r'(?:href|src)="(?!#|data:)(.*?)"', page):
        assert (tmp_path / link).is_file()
    red, green, _ = np.array(Image.open(tmp_path / f"{names[0]}.png").convert("RGB"), int).T
    assert (red > green + 80)[: len(red) // 4].mean() > 0.02  # the rendered figure's shirt
    assert ["Degrees of freedom", "53", "53"] in rows_of(tmp_path / f"{names[0]}.csv")
    # Pandolf's 314.5 W for 75 kg at 1.34 m/s, over the 746 s of a kilometre.
    assert ["paved", "1.0", "1.0", "56.1"] in rows_of(tmp_path / f"{names[1]}.csv")


def test_failures_and_a_crash_fail_the_command_and_keep_the_rest(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(registry, "PAPERS", [faulty.PAPER])
    (stale := tmp_path / "faulty-figure-1.png").write_bytes(b"of an earlier run")
    assert main(["--out", str(tmp_path)]) == 1
    assert "3 of 4 failed" in capsys.readouterr().err
    page = (tmp_path / "index.html").read_text()
    for words in ("ended as not_found", "process crashed", "judges no claim", "holds in part"):
        assert words in page
    assert "<script" not in page and not stale.exists()
    assert rows_of(tmp_path / "faulty-table-1.csv")[1] == [faulty.HOSTILE, "100"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--paper", "wod"], "did you mean 'wood'"),
        (["--item", "reich-figure-6"], "there is no item 'reich-figure-6'"),
        (["--out", __file__], "a file stands where its folder should be"),
    ],
)
def test_bad_input_is_refused_before_any_work(arguments, words, capsys):
    assert main(arguments) == 2
    printed = capsys.readouterr()
    assert words in printed.err and not printed.out


def test_a_timing_table_is_made_of_pytest_benchmarks_rounds(tmp_path):
    timings = measured(["lamp"], 2, tmp_path / "lamp.json")
    rows = {row[1]: row[2:] for row in tables.rows_of("lamp", timings)}
    *printed, frames, doubled = rows["Frames"]
    assert printed == [41, 80] and doubled == pytest.approx(2 * frames, abs=3)
    assert rows["Seeds solved"][2:] == [2, 2]
    report = json.loads((tmp_path / "lamp.json").read_text())["benchmarks"]
    (stats,) = (each["stats"] for each in report if each["name"] == "test_query[lamp-60-True]")
    whole = rows["The whole query"][3]
    assert stats["rounds"] == 2 and whole == pytest.approx(1000 * stats["mean"], abs=0.01)
    assert 0 < sum(rows[label][3] for label in tables.ROWS.values()) < whole


def test_without_the_public_data_the_landscape_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("MANNEQUIN_DATA", str(tmp_path))
    finding = routes.landscape.make(Effort.quick(tmp_path))
    assert "is absent" in finding.note and finding.claims[0].holds


def test_the_stairs_paper_goes_round_a_step_that_is_cheaper_to_cross():
    climbs = [way_in("a long step", variant).climb_m for variant in (THEIRS, OURS)]
    assert climbs == pytest.approx([0, 0.25], abs=0.005)


def test_only_an_estimate_that_is_too_high_makes_astars_route_dearer():
    dijkstra, astar = (ours(0, method).way for method in ("dijkstra", "astar"))
    assert astar.cost == pytest.approx(dijkstra.cost) and astar.expanded < dijkstra.expanded
    assert theirs(0, "A*, estimate doubled").weight > 1.01 * theirs(0, "Dijkstra").weight
