"""The carrying benchmark's lists, fingerprints and files."""

import hashlib
import json
import math
from collections import Counter

import numpy as np
import pytest

from planners import read_task
from planners.bench.carrying import buildings
from planners.bench.carrying.draws import Draws
from planners.bench.cases import (
    DIFFICULTIES,
    FAMILIES,
    case_from,
    cases_of,
    fresh_case,
    left_out,
    write_case,
)
from worlds.errors import InputError

# A change to any of these is a new version of the benchmark, which gets a new name.
CARRYING_V1 = {
    "doors": "8ebea43e6efb313a293485f5",
    "corners": "acf0794568600ca9264dc3db",
    "beams": "f536c186542565cfe15a1260",
    "clutter": "8eb7de5ad98b0936f9288403",
    "stairs": "f0c4d645c0fc0930e8079e2d",
    "pairs": "ff5c9e3a7dce3d36f4a77e06",
    "buildings": "33358b068138143c6ee67a44",
}


def fingerprint_of(family):
    joined = "".join(case.name + case.fingerprint() for case in cases_of(family))
    return hashlib.sha256(joined.encode()).hexdigest()[:24]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_tasks_of_the_first_version_never_change(family):
    assert fingerprint_of(family) == CARRYING_V1[family]


def test_nor_do_its_real_buildings(data):
    assert fingerprint_of("buildings") == CARRYING_V1["buildings"]
    assert Counter(case.family for case in cases_of("carrying-v1"))["buildings"] == 20
    assert left_out("carrying-v1") == ""


def test_the_last_digits_of_a_platforms_sine_and_cosine_change_no_task(monkeypatch):
    sin, cos = math.sin, math.cos
    for error in (2e-15, -2e-15):  # Ten times what libraries differ by.
        monkeypatch.setattr(math, "sin", lambda angle, error=error: sin(angle) + error)
        monkeypatch.setattr(math, "cos", lambda angle, error=error: cos(angle) - error)
        assert all(fingerprint_of(family) == CARRYING_V1[family] for family in FAMILIES)


def test_the_draws_are_pythons_lasting_sequence():
    assert Draws(42).between(0, 1000) == 639.427  # random.Random(42).random() is 0.6394267...


def test_without_the_data_there_are_84_tasks_and_a_note(monkeypatch, tmp_path):
    monkeypatch.setenv("MANNEQUIN_DATA", str(tmp_path))
    cases = cases_of("carrying")
    grades = Counter(case.difficulty for case in cases)
    assert grades == {"easy": 24, "medium": 24, "hard": 24, "impossible": 12}
    assert [case.solvable for case in cases] == [case.difficulty != "impossible" for case in cases]
    assert "MANNEQUIN_DATA" in left_out("carrying") and left_out("smoke") == ""
    with pytest.raises(InputError, match="MANNEQUIN_DATA"):
        case_from({"version": 1, "series": "", "name": "house-1"}).task()


def test_the_smoke_list_has_every_family_and_an_impossible_task():
    cases = cases_of("smoke")
    assert {case.family for case in cases} == set(FAMILIES) and len(cases) == 8
    assert sum(not case.solvable for case in cases) == 1


def test_every_seed_gives_another_task_and_its_spec_gives_it_again():
    cases = [
        fresh_case(family, difficulty, seed)
        for family in FAMILIES
        for difficulty in DIFFICULTIES
        for seed in (0, np.int64(2**48 + 1))
    ] + list(cases_of("smoke"))
    assert len({case.fingerprint() for case in cases}) == len(cases)
    assert all(case_from(json.loads(json.dumps(case.spec))) == case for case in cases)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: cases_of("door"), "a family .doors, corners"),
        (lambda: fresh_case("lifts", "easy", 0), "family is 'lifts'; use one of doors"),
        (lambda: fresh_case("doors", "Hard", 0), "difficulty is 'Hard'; use one of easy"),
        (lambda: fresh_case("doors", "easy", -1), "seed is -1"),
        (lambda: fresh_case("doors", "easy", 1.5), "seed is 1.5"),
        (lambda: case_from({"version": 2, "series": "fresh", "name": "x"}), "of version 1"),
        (lambda: case_from({"version": 1, "series": "carrying-v9", "name": "x"}), "series is"),
        (lambda: case_from({"version": 1, "series": "fresh", "name": "doors"}), "name is"),
    ],
)
def test_a_wrong_name_is_told_with_the_right_ones(call, words):
    with pytest.raises(InputError, match=words):
        call()


@pytest.mark.parametrize("text", ["[{", '[{"name": "a"}]', '{"name": "a"}', "[1]"])
def test_a_broken_list_of_real_tasks_is_named(monkeypatch, tmp_path, text):
    (tmp_path / "scenes").mkdir()
    (tmp_path / "scenes" / buildings.QUERIES).write_text(text)
    monkeypatch.setenv("MANNEQUIN_DATA", str(tmp_path))
    with pytest.raises(InputError, match=r"queries\.json is not a list of tasks"):
        cases_of("buildings")


def assert_reads_back(case, folder):
    task, read = case.task(), read_task(write_case(case, folder))
    triangles = [each.world.vertices[each.world.faces] for each in (task, read)]
    assert np.array_equal(*triangles) and read.world.part_names == task.world.part_names
    assert (read.start, read.goal, read.people) == (task.start, task.goal, task.people)
    loads = [(each.load.size, each.load.mass, each.load.level) for each in (task, read)]
    assert loads[0] == loads[1]
    facts = json.loads((folder / "case.json").read_text())
    assert case_from(facts) == case and facts["solvable"] == case.solvable
    assert facts["fingerprint"] == case.fingerprint()


@pytest.mark.parametrize("name", ["clutter-easy-1", "stairs-hard-3", "pairs-impossible-0"])
def test_an_exported_task_reads_back_to_the_last_digit(name, tmp_path):
    assert_reads_back(*cases_of(name), tmp_path)


def test_an_exported_building_brings_its_file(data, tmp_path):
    assert_reads_back(*cases_of("warehouse-1"), tmp_path)


def test_another_library_reads_an_exported_mesh_as_closed_solids(tmp_path):
    import trimesh

    (case,) = cases_of("stairs-easy-0")
    world, folder = case.task().world, write_case(case, tmp_path).parent
    mesh = trimesh.load_mesh(folder / "world.obj", process=False)
    assert len(mesh.faces) == len(world.faces) and mesh.is_volume
    assert np.allclose(mesh.bounds, world.bounds)
