"""How long a "no" takes: a proof at a door, against a plan for a load that passes it."""

import time
from dataclasses import replace

import numpy as np
import pytest

from experiments.benchmarks.reference import query_named, read_building
from experiments.blocks import world_of
from mannequin import Load
from planners import Place, Task, plan
from worlds import shapes

RUNS = 5
CUBE, SMALLER = (Load.box((side,) * 3, mass=8) for side in (1.0, 0.5))


def two_walls():
    """A gap of 0.9 m between walls 2.5 m high, on a floor that ends with them."""
    boxes = {
        "floor": ((-5, 5), (-2.5, 2.5), (-0.1, 0)),
        "left": ((-0.06, 0.06), (0.45, 2.5), (0, 2.5)),
        "right": ((-0.06, 0.06), (-2.5, -0.45), (0, 2.5)),
    }
    meshes = {name: shapes.box(*sides) for name, sides in boxes.items()}
    world = world_of(meshes)
    return Task(world, Place((-2, 0)), Place((2, 0)))


def reference(name):
    query = query_named(name)
    return query.task(read_building(query.scene))


@pytest.mark.parametrize("name", ["two walls", "hospital-2", "office-1"])
def test_a_cube_of_1_m_at_a_door(name, report):
    """Every run has a new world, so nothing that is kept with one is reused."""
    seconds = {"impossible": [], "solved": []}
    for seed in range(RUNS + 1):
        for status, load in zip(seconds, (CUBE, SMALLER), strict=True):
            task = replace(two_walls() if name == "two walls" else reference(name), load=load)
            began = time.perf_counter()
            assert plan(task, seed=seed).status == status
            seconds[status].append(time.perf_counter() - began)
    no, yes = (np.median(runs[1:]) for runs in seconds.values())
    report(f"{name}: impossible in {no:.2f} s, solved in {yes:.2f} s; {no / yes:.1f} times as long")
