"""The tasks that are drawn, and the splits that they go to."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from mannequin import Mannequin
from planners import Place, Task
from planners.bench.carrying.draws import Draws
from planners.clock import Clock
from planners.datasets import Recipe
from planners.datasets.drawing import varied
from planners.datasets.places import paired, places_of, places_on, survey
from planners.datasets.sources import names_of, source_of
from planners.datasets.splits import scenes_of, split_at, splits_of
from tests.figures import block
from tests.rooms import BOX, crossing, hall, partition
from worlds import Terrain

USUAL = (80, 10, 10)
SPOTS = np.array([[-3.0, 0, 0], [0, 0, 0], [3, 0, 0]])


def tasks_from(task, places=SPOTS, keep=(), distance=(2, 4), count=30):
    return [varied(task, places, keep, distance, Draws(str(n))) for n in range(count)]


def test_ends_are_on_the_floor_that_the_start_is_joined_to_and_at_the_distance():
    table = block("table", (-4.5, -3), (0.5, 2), (0, 0.8))
    task = crossing(hall(*partition(door=0.2), table))
    places = paired(task, places_of(task, survey(task, Clock())), (2, 3))
    drawn = tasks_from(task, places, distance=(2, 3))
    x, y, z = np.array([end.position for each in drawn for end in (each.start, each.goal)]).T
    assert (x < 0).all() and (z == 0).all() and not ((x < -3) & (y > 0.5)).any()
    assert np.ptp(x) > 2 and np.ptp(y) > 2
    assert all(1.99 < math.dist(each.start.position, each.goal.position) < 3.01 for each in drawn)


def test_on_terrain_the_distance_is_in_metres_however_large_the_cells():
    land = Terrain(np.zeros((20, 20)), (30.0, 0.0, 0.0, 0.0, -30.0, 600.0))
    task = Task(land, Place((45, 45)), Place((500, 500)))
    for each in tasks_from(task, places_on(land), distance=(5, 6)):
        assert 4.99 < math.dist(each.start.position, each.goal.position) < 6.01


def test_people_and_loads_vary_unless_they_are_kept():
    task = crossing(hall(), mannequin=Mannequin(1.6, 60, "female"))
    drawn = tasks_from(task)
    assert len({each.mannequin for each in drawn}) > 25
    assert {each.mannequin.sex for each in drawn} == {"female"}
    assert 0 < sum(each.load is None for each in drawn) < 15
    for each in tasks_from(task, None, ("people", "load"), count=5):
        assert (each.start, each.mannequin, each.load) == (task.start, task.mannequin, BOX)


def test_a_job_keeps_its_places_and_always_has_a_load():
    put = Place((2.4, 1, 0))
    job = replace(crossing(hall()), pick=Place((0, 1, 0)), put=put, partner=Mannequin())
    for each in tasks_from(job):
        assert each.load and each.pick == job.pick and each.ends_at_put
        assert each.start != job.start and each.partner != each.mannequin


def test_tasks_in_one_building_are_one_scene_whatever_they_add_to_it(tmp_path):
    ends = "[start]\nposition = [0, 0]\n[goal]\nposition = [{}, 0]\n"
    mesh = "v 0 0 1\nv 1 0 1\nv 0 {} 1\nf 1 2 3\n"
    (tmp_path / "a.obj").write_text(mesh.format(1))
    (tmp_path / "saved again.obj").write_text("# the same\n" + mesh.format(1))
    (tmp_path / "b.obj").write_text(mesh.format(2))
    crate = "[[object]]\nbox = [1, 1, 1]\nposition = [3, 3]\n"
    texts = [("a", 1, crate), ("saved again", 30, ""), ("b", 1, ""), ("a", 1, "")]
    marks = []
    for name, far, more in texts:
        world = f'[world]\nfile = "{name}.obj"\nfloor = 0\n'
        (path := tmp_path / "task.toml").write_text(world + more + ends.format(far))
        marks.append(source_of(str(path), "task", Recipe(keep=["ends"]), Clock()).marks)
    scenes = scenes_of(marks)
    assert scenes[0] == scenes[1] == scenes[3] != scenes[2]


def test_files_of_one_name_are_told_apart_without_their_folders(tmp_path):
    paths = [tmp_path / folder / "task.toml" for folder in "ab"]
    for path in paths:
        path.parent.mkdir()
        path.touch()
    names = names_of(Recipe(sources=[*paths, "doors", "doors"]))
    assert list(names.values()) == ["task.toml (1)", "task.toml (2)", "doors"]


@pytest.mark.parametrize("families", range(1, 7))
def test_each_family_is_split_by_the_weights(families):
    for first in range(families):
        counts = Counter(split_at(first + families * n, USUAL) for n in range(100))
        assert abs(counts["test"] - 10) <= 3 and abs(counts["validation"] - 10) <= 3
    assert {split_at(n, (0, 0, 1)) for n in range(50)} == {"test"}


@pytest.mark.parametrize(
    ("count", "weights", "expected"),
    [
        (1, USUAL, (1, 0, 0)),
        (2, USUAL, (1, 0, 1)),
        (3, USUAL, (1, 1, 1)),
        (20, USUAL, (16, 2, 2)),
        (4, (1, 1, 0), (2, 2, 0)),
    ],
)
def test_a_few_scenes_still_fill_every_split(count, weights, expected):
    scenes = [f"scene {n}" for n in range(count)]
    given = splits_of(scenes, weights)
    assert tuple(map(list(given.values()).count, ("train", "validation", "test"))) == expected
    assert splits_of(scenes[::-1] * 2, weights) == given


def test_the_scene_that_most_sources_share_is_for_training():
    assert splits_of(["a", "b", "b"], USUAL) == {"b": "train", "a": "test"}
