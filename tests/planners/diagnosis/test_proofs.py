"""What is proven impossible, and what the answer names."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from experiments.benchmarks.reference import query_named
from mannequin import Load, Mannequin
from planners import Place, Task, plan
from tests.figures import block
from tests.planners.diagnosis.scenes import CUBE, along, refuted, through, two_walls
from tests.rooms import ACROSS, BOX, crossing, hall, partition
from worlds import shapes
from worlds.floor_plan import FloorPlan
from worlds.raster import north_up

WALL = (-0.06, 0.06)
DOOR = hall(*partition(0.9, at=0.4))


def test_a_cube_of_1_m_at_a_door_of_90_cm_is_impossible_and_the_door_is_named():
    result = plan(crossing(DOOR, CUBE))
    found = result.bottleneck
    assert (result.status, found.mover) == ("impossible", "load")
    assert set(found.parts) == {"partition north", "partition south"}
    assert found.width == approx(0.9, abs=1e-3) and found.at[:2] == approx((0, 0.4), abs=0.061)
    assert "door" in result.reason and "0.90 m wide" in result.reason
    assert "1.00 m across" in found.proof and "Premises" in found.proof
    assert found.T_world_load[:2, 3] == approx(found.at[:2], abs=1e-3)


@pytest.mark.parametrize(
    ("scene", "degrees"),
    [
        ({"height": 2.0}, 0),
        ({"height": 3.0, "ledge": 0.15}, 3),
        ({"thickness": 0.002}, 40),
        ({"thickness": 1.0, "door": 0.97}, 200),
    ],
)
def test_a_gap_between_two_walls_is_proven_with_no_ceiling_and_no_outer_wall(scene, degrees):
    found = refuted(through(two_walls(**scene), degrees=degrees, away=2.5))
    assert set(found.parts) == {"left", "right"}
    assert found.width == approx(scene.get("door", 0.9), abs=1e-3)


def test_ends_a_metre_from_the_door_are_proven_but_not_one_that_is_reached_by_backing_in():
    assert refuted(through(two_walls(), away=1.0)).width == approx(0.9, abs=1e-3)
    assert refuted(replace(through(two_walls()), goal=Place((0.3, 0, 0)))) is None


@pytest.mark.parametrize("widths", [(0.7, 0.9), (0.9, 0.84)])
def test_of_two_doors_side_by_side_the_wider_is_named(widths):
    a, b = np.divide(widths, 2)
    pieces = [(-2.5, -1.2 - a), (-1.2 + a, 1.4 - b), (1.4 + b, 2.5)]
    found = refuted(crossing(hall(*(block("wall", WALL, y, (0, 2.5)) for y in pieces)), CUBE))
    assert (found.width, found.at[1]) == approx((0.9, (-1.2, 1.4)[np.argmax(widths)]), abs=2e-3)


def test_a_wide_door_on_the_way_is_not_blamed_for_the_narrow_one_behind_it():
    near = [block("screen", (-2.1, -2), y, (0, 2.5)) for y in ((-2.5, -0.6), (0.6, 2.5))]
    found = refuted(crossing(hall(*near, *partition(0.8)), CUBE, start=(-4, -1, 0)))
    assert found.width == approx(0.8, abs=1e-3) and "screen" not in found.parts


def test_a_part_that_is_called_a_door_is_named_first():
    sign = block("Door 7", (0.06, 0.08), (-0.5, 0.5), (2.05, 2.15))
    assert refuted(crossing(hall(*partition(0.9), sign), CUBE)).parts[0] == "Door 7"


def test_an_opening_that_is_too_low_is_measured_by_its_height():
    world = hall(block("duct", (0, 0.3), ACROSS, (1.42, 2.5)))
    found = refuted(crossing(world, Load.box((1.5, 1.5, 1.5), 8)))
    assert (found.kind, set(found.parts)) == ("low", {"duct", "floor"})
    assert found.width == approx(1.42, abs=1e-3)


def test_a_closed_mesh_is_proven_and_an_open_one_is_not():
    drum = shapes.lathe([(0.5, 0.0), (0.5, 1.1)], 24)
    load = replace(CUBE, vertices=drum.vertices - (0, 0, 0.55), faces=drum.faces, size=None)
    assert "0.99 m across" in refuted(crossing(DOOR, load)).proof  # 24 sides: cos 7.5°
    assert refuted(crossing(DOOR, replace(load, faces=drum.faces[22:]))) is None


@pytest.mark.parametrize(
    ("more", "leg"),
    [
        ({"pick": Place((-3, 1, 0)), "put": Place((3, -1, 0))}, "at the put"),
        ({"via": [Place((3, 0))], "goal": (-3, 1, 0)}, "at the waypoint 1"),
        ({"partner": Mannequin(1.9, 90)}, "at the goal"),
    ],
)
def test_a_job_and_two_carriers_are_refuted_at_the_door(more, leg):
    found = refuted(crossing(DOOR, CUBE, **more))
    assert found.width == approx(0.9, abs=1e-3) and leg in found.proof


def test_a_door_in_a_floor_plan_is_proven():
    heights = np.zeros((50, 100), np.float32)
    heights[:20, 49:51] = heights[29:, 49:51] = np.nan
    result = plan(Task(FloorPlan(heights, north_up(50, 0.1)), Place((2, 2)), Place((8, 2)), CUBE))
    assert result.status == "impossible" and result.bottleneck.width == approx(0.9, abs=1e-3)


@pytest.mark.parametrize("load", [None, BOX])
def test_a_sealed_room_is_proven_with_or_without_a_load(load):
    sides = [((-1, 1), (1, 1.1)), ((-1, 1), (-1.1, -1)), ((1, 1.1), (-1.1, 1.1))]
    walls = [block("wall", x, y, (0, 2.4)) for x, y in [*sides, ((-1.1, -1), (-1.1, 1.1))]]
    task = through([block("floor", (-4, 4), (-3, 3), (-0.1, 0)), *walls], load, 25, away=2.5)
    found = refuted(replace(task, goal=Place(along(25, 0))))
    assert (found.kind, found.mover, found.parts) == ("sealed", "chest", ("wall",))
    assert ("inside the load" if load else "inside the chest") in found.proof


def test_the_door_of_a_real_ward_is_found_and_measured(data):
    query = query_named("hospital-2")
    assert refuted(replace(query.task(), load=CUBE)).width == approx(0.9, abs=0.04)
