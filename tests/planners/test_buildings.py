"""Plans in real buildings and with real objects."""

import numpy as np
import pytest

from experiments.benchmarks.reference import BOX, query_named
from mannequin import Load
from planners import plan
from tests.bullet import clearance
from tests.rooms import crossing, hall, partition
from worlds import read_world

NAMES = [
    f"{scene}-{n}" for scene in ("house", "warehouse", "hospital", "office") for n in range(1, 6)
]


@pytest.mark.parametrize("name", NAMES)
def test_a_reference_task_is_solved_for_five_seeds_by_a_short_way(data, name):
    query = query_named(name)
    results = [plan(query.task(), seed=seed) for seed in range(5)]
    assert [result.status for result in results] == ["solved"] * 5
    assert np.median([result.length_m for result in results]) <= 1.15 * query.reference_length


@pytest.mark.parametrize("name", NAMES[::5])
def test_pybullet_agrees_that_a_walk_through_a_building_is_free(data, name):
    task = query_named(name).task()
    assert clearance(task.world, plan(task).motion, BOX, substeps=2) > 0


@pytest.mark.parametrize("name", ["plank", "cardboard_box", "cafe_table"])
def test_a_real_object_is_carried_through_a_door(data, name):
    mesh = read_world(data / "objects" / f"{name}.dae")
    result = plan(crossing(hall(*partition(1.1)), Load.from_mesh(mesh.vertices, mesh.faces, 8)))
    assert result.solved, result.reason
