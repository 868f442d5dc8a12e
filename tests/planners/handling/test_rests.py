"""Where a load comes to rest, and why it cannot."""

import math

import numpy as np
import pytest

from experiments.blocks import block
from experiments.lifting.rests import START, room
from mannequin import Load
from planners import Place, Task
from planners.handling.rests import rest_of, seated
from planners.results import Blocked
from worlds import InputError, Part, World

BOX = Load.box((0.3, 0.4, 0.2), 5)
TABLE = block("table", (-0.5, 0.5), (-0.5, 0.5), (0.72, 0.75))


def rest(world, *position, heading=0.0):
    return rest_of(Task(world, START, START, BOX), "put", Place(position, heading))


@pytest.mark.parametrize("z", [0.75, 0.7, 0.8])
def test_a_load_rests_2_mm_above_the_surface_that_is_meant(z):
    assert rest(room(TABLE), 0.1, 0.0, z).base == pytest.approx((0.1, 0.0, 0.752), abs=2e-4)


def test_without_a_height_a_load_rests_on_a_pallet_though_its_middle_is_over_a_gap():
    slats = [block("slat", (x, x + 0.08), (-0.5, 0.5), (0.0, 0.14)) for x in (-0.12, 0.04)]
    assert rest(room(*slats), 0.0, 0.0).base[2] == pytest.approx(0.142, abs=2e-4)


def test_two_surfaces_that_could_bear_it_are_listed():
    with pytest.raises(InputError, match=r"put: position .* z = 0\.000, 0\.750; give it as"):
        rest(room(TABLE), 0.0, 0.0)


@pytest.mark.parametrize(
    ("position", "why"),
    [
        ((0.51, 0.0, 0.75), "would tip"),
        ((-0.3, 0.0, 0.75), "meets 'vase'"),
        ((0.2, 0.0, 1.2), r"nothing .* at that height; there are surfaces at z = .*0\.750"),
        ((9.0, 0.0), "nothing for the load to rest on$"),
        ((3.0, 3.0, 0.0), "inside the solid 'pillar'"),
    ],
)
def test_a_place_where_it_cannot_rest_is_blocked_with_the_reason(position, why):
    vase = block("vase", (-0.45, -0.4), (0.0, 0.05), (0.75, 1.0))
    with pytest.raises(Blocked, match=why) as blocked:
        rest(room(TABLE, vase, block("pillar", (2, 4), (2, 4), (-0.05, 2))), *position)
    assert blocked.value.status == "invalid_goal"


def test_a_load_with_its_middle_on_a_slanting_edge_would_tip():
    # The edge is 11° off its sides, so that both ends of it are well past the middle.
    with pytest.raises(Blocked, match="would tip"):
        rest(room(TABLE), 0.499, 0.0, 0.75, heading=11.0)


def test_a_free_heading_turns_the_load_to_fit_a_slot():
    world = room(*(block("wall", (-1, 1), (y, y + 0.1), (0, 1)) for y in (-0.27, 0.17)))
    with pytest.raises(Blocked, match="meets 'wall'"):
        rest(world, 0.0, 0.0, 0.0)
    assert rest(world, 0.0, 0.0, 0.0, heading=None).heading is None


def test_on_a_ramp_the_load_tilts_with_it():
    corners = np.array([(x, y, 0.1 * x) for x, y in ((-2, -2), (2, -2), (2, 2), (-2, 2))], float)
    ramp = World.from_parts([Part("ramp", corners, np.array([[0, 1, 2], [0, 2, 3]]))])
    T = seated(ramp, BOX, rest(ramp, 1.0, 0.0).base, 0.0)
    assert T[:3, 2] == pytest.approx(np.array([-0.1, 0.0, 1.0]) / math.hypot(0.1, 1.0))
