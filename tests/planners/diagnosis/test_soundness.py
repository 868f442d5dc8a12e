"""Nothing is called impossible that has a way, by construction or by the planner."""

import numpy as np
import pytest

from mannequin import Load
from planners import pipeline
from planners.clock import Clock
from planners.diagnosis.cells import Passage, first_cells, split
from planners.diagnosis.reach import Reach
from planners.diagnosis.separation import separate
from planners.diagnosis.zones import Zone
from tests.figures import block
from tests.planners.diagnosis.scenes import CUBE, random_door, refuted, through, two_walls
from tests.rooms import ACROSS, crossing, hall, partition
from worlds import Part, World
from worlds.graphs import components

WALL = (-0.06, 0.06)
ROOM = Reach(np.zeros(2), np.zeros((64, 64)), np.full((64, 64), 1.5))


@pytest.mark.parametrize("side", [0.85, 0.899])
@pytest.mark.parametrize("degrees", [0, 17])
def test_a_cube_that_is_narrower_than_the_door_is_never_refuted(side, degrees):
    assert refuted(through(two_walls(), Load.box((side,) * 3, 8), degrees)) is None


STEPS = [block("step", (-3 + 0.3 * n, -0.06), (1.5, 2.5), (0, 0.2 * n)) for n in range(1, 7)]
WINDOW = [
    block("sill", WALL, (0.45, 2.5), (0, 0.9)),
    block("pier", WALL, (0.45, 0.9), (0, 3)),
    block("pier", WALL, (2.0, 2.5), (0, 3)),
    block("head", WALL, (0.45, 2.5), (2.0, 3)),
]
BEYOND = block("balcony", (-2, 2), (3.6, 5), (-0.1, 0))


@pytest.mark.parametrize(
    "task",
    [
        through(two_walls(height=1.5)),
        through(two_walls(ledge=0.6)),
        through([*two_walls(), *STEPS]),
        through([*two_walls()[::2], *WINDOW]),
        through([*two_walls(), BEYOND]),
        through(two_walls(), Load.box((1.5, 1.5, 0.8), 8)),
        through(two_walls(), away=0.8),
    ],
    ids=["over", "round", "from steps", "window", "ground beyond", "on edge", "through the door"],
)
def test_a_load_that_might_get_by_some_other_way_is_not_refuted(task):
    assert refuted(task) is None


@pytest.mark.parametrize(
    "barrier",
    [
        [block("beam", (0, 0.2), ACROSS, (0.5, 2.5))],
        [block("counter", (0, 0.6), ACROSS, (0, 1.0))],
        partition(0.3),
    ],
    ids=["crawl", "climb", "squeeze"],
)
def test_a_person_who_might_get_by_with_a_feat_is_not_refuted(barrier):
    assert refuted(crossing(hall(*barrier), None)) is None


def test_a_wide_hole_in_the_floor_is_no_proof():
    banks = [block("bank", x, ACROSS, (-0.1, 0)) for x in ((-6, -2.3), (2.3, 6))]
    assert refuted(through(banks, CUBE, away=4)) is None


def test_a_way_round_outside_the_window_of_a_large_world_is_not_ruled_out():
    walls = [block("wall", WALL, y, (0, 3)) for y in ((-60, -0.45), (0.45, 60))]
    assert refuted(through([block("floor", (-20, 20), (-70, 70), (-0.1, 0)), *walls])) is None


def test_no_random_door_is_both_refuted_and_passed(monkeypatch):
    monkeypatch.setattr(pipeline, "_refute", lambda task, clock: None)
    monkeypatch.setattr("planners.diagnosis.bottlenecks.located", lambda result, _: result)
    verdicts = []
    for seed in range(14):
        (task, door), clock = random_door(seed), Clock()
        clock.effort = 1500
        found = refuted(task)
        verdicts.append((found is not None, pipeline.answer(task, 0, clock).solved))
        assert found is None or found.width == pytest.approx(door, abs=2e-3)
        assert found is None or min(task.load.size) > door
    assert (True, True) not in verdicts and {(True, False), (False, True)} <= set(verdicts)


def tunnel(seed, radius):
    """A dense cloud of triangles, without those that come within `radius` of a crooked line."""
    rng = np.random.default_rng(seed)
    knots = np.column_stack([np.linspace(1, 5, 5), rng.uniform((2.5, 0.3), (4, 1.2), (5, 2))])
    line = np.concatenate(np.linspace(knots[:-1], knots[1:], 200, axis=1))
    middles, size = rng.uniform((2, 0, 0), (4, 6.4, 1.5), (6000, 3)), 0.03
    gaps = np.linalg.norm(middles[:, None] - line[::4], axis=2).min(axis=1)
    middles = middles[gaps > radius + size * 3**0.5 + 0.002]
    corners = (middles[:, None] + rng.uniform(-size, size, (len(middles), 3, 3))).reshape(-1, 3)
    world = World.from_parts([Part("cloud", corners, np.arange(len(corners)).reshape(-1, 3))])
    return world, line, (Zone(line[0], 0.0, 0.05), Zone(line[-1], 0.0, 0.05))


@pytest.mark.parametrize("seed", range(3))
def test_a_sphere_passes_a_tunnel_that_was_cut_for_it_and_a_larger_one_does_not(seed):
    world, _, zones = tunnel(seed, 0.25)
    assert not separate(Passage(world, 0.25, ROOM, zones), 10**6).parted
    assert separate(Passage(world, 0.45, ROOM, zones), 10**6).parted


def test_however_the_cubes_are_split_they_cover_a_free_line_and_stay_linked_along_it():
    world, line, zones = tunnel(7, 0.25)
    passage, rng = Passage(world, 0.25, ROOM, zones), np.random.default_rng(0)
    cells = first_cells(passage)
    for _ in range(6):
        covering = (
            np.abs(line[:, None] - cells.centres).max(axis=2) <= cells.sizes / 1.999
        ).nonzero()
        assert len(np.unique(covering[0])) == len(line)
        near = np.abs(line[::8, None] - cells.centres).max(axis=2).min(axis=0) <= cells.sizes
        labels = components(near.sum(), cells.only(near).links[:, :2])
        assert len(np.unique(labels[(np.cumsum(near) - 1)[covering[1]]])) == 1
        cells = split(passage, cells, near & (rng.random(len(near)) < 0.5) & (cells.sizes > 0.06))
