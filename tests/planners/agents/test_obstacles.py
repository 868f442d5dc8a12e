"""What an agent does about an obstacle follows from its shape against the body's size."""

import numpy as np
import pytest

from mannequin import Load, Mannequin
from planners import Place, Scenario, Task, simulate
from tests.figures import block
from tests.planners.agents.yards import (
    across,
    arrives,
    footprints,
    heights,
    lane,
    live,
    strip,
    track,
)
from worlds import Part, World, shapes
from worlds.objects import Flight

BOX = Load.box((0.3, 0.45, 0.3), 8)


def slit(width):
    return [block("jamb", (3.4, 3.6), y, (0, 2.6)) for y in ((width / 2, 9), (-9, -width / 2))]


@pytest.mark.parametrize("mode", ["nets", "planner"])
@pytest.mark.parametrize(
    ("things", "moves"),
    [
        ([across("sill", (3.4, 3.6), (0, 0.12))], set()),
        ([across("hurdle", (3.4, 3.55), (0, 0.42))], {"step_over"}),
        ([across("platform", (3, 4.6), (0, 0.55))], {"climb"}),
        ([across("beam", (3.4, 3.7), (1.45, 2))], {"duck"}),
        ([across("hatch", (3.4, 3.7), (0.9, 2.6))], {"crawl"}),
        (slit(0.5), {"sideways"}),
        (slit(0.7), set()),
        ([block("crate", (3.2, 3.8), (-0.7, -0.1), (0, 0.55))], set()),
    ],
)
def test_each_shape_has_its_move(things, moves, mode):
    assert set(arrives(lane(*things), mode).moves) - {"walk", "wait"} == moves


@pytest.mark.parametrize(
    "things",
    [
        [across("wall", (3.4, 3.6), (0, 1.0))],
        [across("hatch", (3.4, 3.7), (0.55, 2.6))],
        slit(0.3),
    ],
)
def test_what_no_move_gets_past_is_not_passed(things):
    done = live(lane(*things))
    assert done.status == "not_found" and not done.faults and track(done)[:, 0].max() < 3.4


@pytest.mark.parametrize(
    ("beam", "short", "tall"), [(1.65, set(), {"duck"}), (1.2, {"duck"}, {"crawl"})]
)
def test_a_tall_and_a_short_person_choose_differently_at_one_beam(beam, short, tall):
    world = lane(across("beam", (3.4, 3.7), (beam, 2.6)))
    for stature, expected in ((1.5, short), (1.95, tall)):
        assert set(arrives(world, stature=stature).moves) - {"walk"} == expected


def test_a_tall_person_steps_over_what_a_short_one_goes_round():
    world = lane(block("rail", (3.4, 3.5), (-9, 3.8), (0, 0.5)), width=10)
    assert "step_over" in arrives(world, stature=1.95).moves
    assert track(arrives(world, stature=1.55))[:, 1].max() > 3.8


def test_it_ducks_only_as_far_and_as_long_as_it_must():
    done = arrives(lane(across("beam", (3.4, 3.7), (1.6, 2))))
    top, x = heights(done), track(done)[:, 0]
    assert 1.45 < top.min() < 1.6 and top[(x < 0.8) | (x > 6)].min() > 1.68


@pytest.mark.parametrize("edge", np.arange(3.0, 3.7, 0.11))
def test_strides_are_adjusted_so_that_a_foot_lands_at_the_edge(edge):
    done = arrives(lane(), "nets", patches=[strip("water", edge, edge + 0.5)])
    heel, toe = footprints(done).T
    assert "stride_over" in done.moves and "wait" not in done.moves
    assert edge - 0.1 < toe[heel < edge].max() < edge + 0.01
    assert heel[toe > edge + 0.5].min() > edge + 0.49


@pytest.mark.parametrize(("width", "move"), [(0.45, "stride_over"), (1.0, "jump"), (1.5, None)])
def test_a_gap_in_the_floor_is_taken_by_its_width(width, move):
    ends = ((-1, 3.5), (3.5 + width, 8))
    done = live(World.from_parts([block("bank", x, (-1.5, 1.5), (-3, 0)) for x in ends]))
    assert not done.faults and done.solved == (move is not None)
    assert set(done.moves) - {"walk", "wait"} == ({move} - {None})


def test_a_carrier_ducks_and_strides_but_goes_round_what_needs_free_hands():
    things = across("beam", (1.9, 2.1), (1.55, 2)), block("rail", (5, 5.1), (-9, 1.2), (0, 0.42))
    done = arrives(lane(*things, width=5), load=BOX, patches=[strip("water", 3.4, 3.7)])
    assert {"duck", "stride_over"} <= set(done.moves) and "step_over" not in done.moves


@pytest.mark.parametrize("load", [None, BOX])
def test_stairs_are_walked(load):
    (stairs,) = Flight(6, width=3).world("stairs").parts()
    floor = block("floor", (-5, 5), (-1.4, 1.4), (-0.1, 0))
    task = Task(World.from_parts([floor, stairs]), Place((-4, 0, 0)), Place((4, 0, 0)), load)
    done = simulate(Scenario(task))
    assert done.solved and set(done.moves) <= {"walk", "wait"} and heights(done).max() > 2.7


@pytest.mark.parametrize("depth", np.arange(0.1, 0.95, 0.08))
def test_a_knee_high_block_is_crossed_however_deep_it_is(depth):
    done = arrives(lane(across("bench", (3.4, 3.4 + depth), (0, 0.35))))
    assert {"step_over", "climb"} & set(done.moves) and done.duration_s < 20


def test_a_fallen_trunk_is_stepped_over():
    trunk = shapes.tube([(3.5, -2, 0.2), (3.5, 2, 0.2)], 0.2, 16)
    assert "step_over" in arrives(lane(Part("trunk", trunk.vertices, trunk.faces))).moves


@pytest.mark.parametrize("width", [0.9, 1.0, 1.1])
def test_it_lines_up_with_a_tunnel(width):
    sides = [block("side", (3, 4.5), y, (0, 2.6)) for y in ((width / 2, 9), (-9, -width / 2))]
    assert "crawl" in arrives(lane(*sides, across("roof", (3, 4.5), (0.9, 2.6)), width=5)).moves


def test_stairs_that_it_first_sees_from_the_side_are_climbed():
    (stairs,) = Flight(8, landing=3, down=False).world("stairs").parts()
    task = Task(World.from_parts([stairs]).with_floor(0), Place((0, -3, 0)), Place((1.8, 0, 1.36)))
    done = simulate(Scenario(task))
    assert done.solved, done.reason


def test_a_body_too_stout_to_kneel_does_not_keep_trying():
    world = lane(across("hatch", (3.4, 3.7), (0.9, 2.6)))
    done = simulate(Scenario(Task(world, Place((0, 0)), Place((7, 0)), None, Mannequin(1.75, 150))))
    assert done.status == "not_found" and done.duration_s < 20
