"""Where a failure without a proof is placed, and its picture."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from experiments.gait import grounds
from mannequin import Load, Mannequin
from planners import Place, Result, Task, plan
from planners.diagnosis.bottlenecks import located
from planners.diagnosis.picture import bottleneck_picture
from planners.results import Bottleneck
from planners.trace import Trace
from tests.figures import block
from tests.planners.diagnosis.scenes import random_obstacle
from tests.rooms import ACROSS, BOX, crossing, hall, partition
from worlds import InputError, World

BEAM = hall(block("beam", (0, 0.2), ACROSS, (1.2, 2.5)))
FLOOR, UP = (-0.1, 0), (0, 2.5)
CORNER = World.from_parts(
    [
        block("floor", (-6, 1), (-1, 6), FLOOR),
        block("inner", (-6, -0.5), (0.5, 6), UP),
        block("south", (-6, 0.6), (-0.6, -0.5), UP),
        block("east", (0.5, 0.6), (-0.6, 6), UP),
    ]
)


def timed_out(task, **trace):
    return located(Result(task, "not_found", "the time ran out", 0, trace=Trace(**trace)))


def banks(*between):
    sides = [block("near", (-5, -0.33), ACROSS, FLOOR), block("far", (0.41, 5), ACROSS, FLOOR)]
    return World.from_parts([*sides, *between])


def test_a_narrow_door_is_blamed_and_not_the_wall_that_is_nearest_to_the_goal():
    result = plan(crossing(hall(*partition(0.42, at=-1.7)), None))
    found = result.bottleneck
    assert (result.status, found.kind, found.proof) == ("not_found", "narrow", "")
    assert (found.width, found.at[1]) == approx((0.42, -1.7), abs=2e-3)
    assert "shoulder meets 'partition" in result.reason and "0.42 m wide" in result.reason


@pytest.mark.parametrize(
    ("task", "kind", "mover", "parts", "width"),
    [
        (crossing(BEAM), "low", "head", {"beam"}, 1.2),
        (
            crossing(hall(block("dock", (0, 5), ACROSS, (0, 0.45))), goal=(3, 1, 0.45)),
            "step",
            "foot",
            {"dock"},
            0.45,
        ),
        (crossing(banks()), "hole", "foot", {"near", "far"}, 0.74),
        (
            crossing(hall(block("rod", (0, 0.005), ACROSS, (0.3, 0.305)))),
            "contact",
            "shank",
            {"rod"},
            None,
        ),
        (
            crossing(BEAM, pick=Place((-3, 1, 0)), put=Place((3, -1, 0))),
            "low",
            "head",
            {"beam"},
            1.2,
        ),
    ],
    ids=["beam", "step", "hole", "rod", "job"],
)
def test_what_stops_a_walker_is_named_and_measured(task, kind, mover, parts, width):
    found = timed_out(task).bottleneck
    assert (found.kind, set(found.parts)) == (kind, parts) and found.mover.endswith(mover)
    assert found.width == (width and approx(width, abs=0.005))
    assert abs(found.at[0]) < 0.21 and abs(found.q[0, 0]) < 0.6


@pytest.mark.parametrize("seed", range(8))
def test_a_random_obstacle_at_any_angle_is_found_and_measured(seed):
    task, kind, size = random_obstacle(seed)
    found = timed_out(task).bottleneck
    assert (found.kind, found.width) == (kind, approx(size, abs=0.01)) and "it" in found.parts


def test_a_slope_that_is_too_steep_is_told_in_degrees():
    result = timed_out(Task(grounds.ramp(38, 1.5, width=3), Place((0, 0, 0)), Place((5, 0))))
    (x0, _, z0), (x1, _, z1) = result.bottleneck.gap
    assert np.degrees(np.arctan2(z1 - z0, x1 - x0)) == approx(38, abs=2)
    assert "the slope" in result.reason


def test_a_plank_that_is_too_long_is_shown_across_the_corner():
    # The longest of no width that turns from one metre into another is 2.83 m.
    plank = Load.box((3.2, 0.2, 0.05), 8, level=True)
    found = timed_out(Task(CORNER, Place((-4.5, 0), 0), Place((0, 2), 90), plank)).bottleneck
    assert (found.kind, found.mover) == ("wedged", "load") and {"inner", "east"} <= set(found.parts)
    assert found.at[:2] == approx((-0.5, 0.5), abs=0.15)
    assert np.abs(found.T_world_load[:2, 0]) == approx([0.71, 0.71], abs=0.15)


def test_two_carriers_of_a_wide_tray_are_shown_at_the_door():
    tray = Load.box((1.3, 1.2, 0.1), 8, level=True)
    found = timed_out(crossing(hall(*partition(0.9)), tray, partner=Mannequin())).bottleneck
    assert (found.kind, found.width) == ("narrow", approx(0.9, abs=1e-3))
    assert found.q[0, 0] < 0 < found.q[1, 0]


def test_paths_that_could_not_be_walked_are_blamed_where_most_of_them_failed():
    setbacks = np.array([[0, 1, 0], [0.1, 1.1, 0], [3, 0, 0.0]])
    world = hall(block("pipe", (-0.1, 0.2), ACROSS, (1.65, 1.7)))
    found = timed_out(crossing(world), setbacks=setbacks).bottleneck
    assert (found.mover, found.parts) == ("head", ("pipe",))


def test_low_rails_that_leave_too_narrow_a_gap_are_not_told_as_a_lack_of_ground():
    rails = [block("rail", (0, 0.01), y, (0.35, 0.36)) for y in ((-9, -0.15), (0.15, 9))]
    found = timed_out(crossing(hall(*rails))).bottleneck
    assert (found.kind, found.parts) == ("contact", ("rail",))


def test_a_walk_that_failed_in_the_open_is_not_told_as_a_collision():
    result = timed_out(crossing(hall()), setbacks=np.array([[0, 1, 0.0]]))
    assert (result.bottleneck.kind, result.bottleneck.parts) == ("footing", ("floor",))
    assert result.reason.endswith("where the way is clear but the steps on 'floor' failed")


def test_no_bottleneck_is_made_up_where_the_time_was_only_too_short():
    result = timed_out(crossing(hall(*partition(1.2))))
    assert (result.bottleneck, result.reason) == (None, "the time ran out")


@pytest.mark.parametrize(
    ("heights", "more", "status", "mover"),
    [
        ((1.6, 1.7), {}, "invalid_goal", "head"),
        ((0, 2.4), {"load": None}, "invalid_goal", "pelvis"),
        ((0, 0.5), {"goal": (4, -1, 0), "pick": Place((1.9, 1, 0))}, "invalid_start", "load"),
    ],
)
def test_a_blocked_place_names_what_meets_what(heights, more, status, mover):
    result = plan(crossing(hall(block("thing", (2, 3), (0.5, 1.5), heights)), **more))
    found = result.bottleneck
    assert (result.status, found.mover, found.parts) == (status, mover, ("thing",))
    assert f"the {mover} meets 'thing'" in result.reason


def test_a_parts_name_does_not_change_where_a_blocked_place_is_shown():
    def found(name):
        return plan(crossing(hall(block(name, (2, 3), (0.5, 1.5), UP)), goal=(2.5, 1))).bottleneck

    plain, odd = found("shelf"), found("is blocked: with a partner")
    assert (odd.at, odd.mover, odd.parts) == (
        plain.at,
        plain.mover,
        ("is blocked: with a partner",),
    )


def test_a_goal_off_the_ground_has_a_bottleneck_with_no_parts():
    found = plan(crossing(hall(), goal=(9, 0))).bottleneck
    assert (found.at[:2], found.parts, found.kind) == ((9, 0), (), "hole")


def shares(result):
    """Of the picture's pixels, those that are red, and those that are orange."""
    r, g, b = np.asarray(Image.open(io.BytesIO(bottleneck_picture(result))).convert("RGB")).T / 255
    return ((r > 0.7) & (g < 0.3) & (b < 0.3)).mean(), (
        (r > 0.95) & (abs(g - 0.68) < 0.1) & (b < 0.5)
    ).mean()


def test_the_picture_colours_the_part_and_the_mover_whatever_they_are_called():
    world = hall(block("$\\frac{ 梁 <b>\n" * 20, (0, 0.2), ACROSS, (1.2, 2.5)))
    result = timed_out(crossing(world, BOX))
    assert min(shares(result)) > 0.001
    bare = replace(result, bottleneck=Bottleneck((50.0, 0.0, 0.0), "load", ()))
    assert max(shares(bare)) == 0


def test_a_result_with_no_bottleneck_has_no_picture():
    with pytest.raises(InputError, match="no bottleneck"):
        bottleneck_picture(Result(crossing(BEAM), "not_found", "", 0))


def test_a_place_with_no_room_for_the_partner_blames_what_the_reason_does():
    world = hall(block("rack", (-2.0, 0.0), (-2.5, 2.5), (0, 2)))
    task = crossing(world, Load.box((2, 0.4, 0.3), 20), partner=Mannequin())
    result = plan(replace(task, start=Place((-3.5, 0, 0), 0), goal=Place((-3.5, 1, 0), 0)))
    assert result.status == "invalid_start" and result.bottleneck.parts == ("rack",)
    assert result.bottleneck.at[:2] == approx((-2, 0), abs=0.05)
