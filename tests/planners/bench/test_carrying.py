"""That the carrying benchmark's tasks are what they say, measured in their meshes and by plans."""

import math
from dataclasses import replace

import numpy as np
import pytest

from planners.bench.carrying.draws import Draws
from planners.bench.carrying.generators import KINDS
from planners.bench.cases import FAMILIES, cases_of, fresh_case
from planners.clock import Clock
from planners.pipeline import answer
from planners.search.cylinder import cylinder_of
from tests.rooms import solved
from worlds.index import lines_clear

SPARE = {"easy": (0.25, 0.35), "medium": (0.13, 0.20), "hard": (0.04, 0.08)}  # as documented


def named(name):
    return cases_of(name)[0].task()


def given_up(task, effort):
    clock = Clock()
    clock.effort = effort
    return answer(task, 0, clock)


def doors_of(world):
    """The width under each lintel."""
    lintels = (part.vertices for part in world.parts() if "lintel" in part.name)
    plans = (np.unique(vertices[:, :2], axis=0) for vertices in lintels)
    return [np.sort(np.linalg.norm(plan - plan[0], axis=1))[2] for plan in plans]


@pytest.mark.parametrize("difficulty", SPARE)
@pytest.mark.parametrize("seed", [0, 4, 8])
def test_a_door_is_wider_than_the_carrier_and_a_carton_by_what_its_grade_says(difficulty, seed):
    task, (least, most) = fresh_case("doors", difficulty, seed).task(), SPARE[difficulty]
    needed = max(2 * cylinder_of(task).radius, task.load.size[1] + 0.14)
    assert least - 0.015 < max(doors_of(task.world)) - needed < most + 0.015


@pytest.mark.parametrize("difficulty", SPARE)
def test_every_beam_is_in_the_way_and_can_be_crouched_under(difficulty):
    for seed in range(12):
        task = fresh_case("beams", difficulty, seed).task()
        clear = max(p.vertices[:, 2].min() for p in task.world.parts() if "beam" in p.name)
        assert clear >= cylinder_of(task).crouched + SPARE[difficulty][0] - 0.001
        assert clear < task.mannequin.stature or task.load.size[2] > 1.4  # A mirror is the taller.


@pytest.mark.parametrize("family", FAMILIES)
def test_a_hard_task_of_each_family_is_solved(family):
    solved(named(f"{family}-hard-3"))


def test_a_bulky_load_finds_its_way_through_a_maze_of_tight_doors_and_decoys():
    assert given_up(named("doors-hard-2"), 40_000).solved


@pytest.mark.parametrize(
    ("name", "kind", "part"),
    [
        ("doors-impossible-1", "narrow", "door"),
        ("corners-impossible-0", "narrow", "column"),
        ("beams-impossible-1", "low", "beam"),
        ("clutter-impossible-0", "narrow", "column"),
        ("stairs-impossible-0", "narrow", "wall"),
        ("pairs-impossible-1", "narrow", "door jamb"),
    ],
)
def test_a_load_that_is_too_thick_is_proven_so_at_the_gap_that_was_built(name, kind, part):
    (case,) = cases_of(name)
    result = given_up(case.task(), 50_000)
    assert (result.status, result.bottleneck.kind) == ("impossible", kind)
    assert any(part in each for each in result.bottleneck.parts)
    built = min(result.task.load.size) + case.spare
    assert built - 0.035 < result.bottleneck.width < built + 0.002 and case.spare <= -0.03


def test_a_ladder_is_too_long_for_its_corner_at_any_tilt():
    task = named("corners-impossible-1")
    heading, steps = math.radians(task.start.heading), np.arange(0.001, 3.0, 0.001)
    ahead, middle = np.array([math.cos(heading), math.sin(heading), 0.0]), task.start.position

    def room(way):
        at = np.add(middle, (0.0, 0.0, 1.0))
        lines = (at + np.outer(sign * steps, way)[:, None] * [[0], [1]] for sign in (1, -1))
        return sum(steps[lines_clear(task.world, each).argmin()] for each in lines)

    width, height = room(ahead), room(np.array([0.0, 0.0, 1.0]))
    assert height < 2.21 and max(task.load.size) > math.hypot(2 * math.sqrt(2) * width, height)
    result = given_up(task, 5_000)
    assert (result.status, result.bottleneck.kind) == ("not_found", "wedged")


@pytest.mark.parametrize(
    ("family", "kind", "spare"),
    [("doors", 0, 0.3), ("corners", 0, 0.4), ("corners", 1, 0.7), ("stairs", 0, 0.3)],
)
def test_nothing_but_its_tight_place_makes_a_task_impossible(family, kind, spare):
    layout = KINDS[family]["impossible"][kind](Draws("widened"), spare)
    solved(replace(layout, turned=20).task())
