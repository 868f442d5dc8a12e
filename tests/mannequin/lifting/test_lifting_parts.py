"""The pieces that a lift is made with, against geometry that is known in closed form."""

import numpy as np
import pytest

from experiments.blocks import block
from experiments.lifting.rests import room
from mannequin import Load, Mannequin
from mannequin._kernels.lifting import LOAD, NEAR, ROW, TO_WORLD
from mannequin.lifting.fitting import Problems, fit
from mannequin.lifting.grips import grasps_for
from mannequin.lifting.raising import along
from mannequin.lifting.station import Standing, Station
from mannequin.lifting.ways import way_out
from mannequin.skeleton import DOF_COUNT, FIRST_DOF, HEAD, SHANK
from worlds import shapes

PERSON, BOX, UNTURNED = Mannequin(), Load.box((0.3, 0.4, 0.2), 5), (0.0, 0.0, 0.0)


def station_in(world, height):
    T = np.eye(4)
    T[2, 3] = height + 0.102
    return Station(world, PERSON, BOX, UNTURNED, T, 0.0, 0.0)


@pytest.mark.parametrize("gap", [0.5, 0.012, -0.03])
def test_the_gap_to_a_ceiling_is_measured_when_it_is_small_or_negative(gap):
    q = np.zeros(DOF_COUNT)
    q[[0, 2]] = -1.0, PERSON.hip_height
    q[FIRST_DOF[list(SHANK)]] = 0.5  # A straight leg would lower the hips.
    head = PERSON.capsules(q)[HEAD]
    ceiling = max(head[2], head[5]) + head[6] + gap
    station = station_in(room(block("ceiling", (-3, 3), (-3, 3), (ceiling, 3.0))), 0.0)
    measured = station.measure(station.row_of(Standing(q), np.zeros(24))[None])
    assert measured.gaps[0, TO_WORLD + HEAD] == pytest.approx(min(gap, NEAR), abs=1e-5)


def test_least_squares_finds_where_two_circles_cross_from_each_side():
    def misses(rows, _):
        return np.stack([np.hypot(rows[..., 0] - x, rows[..., 1]) - 5.0 for x in (-3, 3)], -1) * 100

    problems = Problems(
        np.zeros((2, 1, 2)), np.eye(2), np.ones((2, 1, 1)), misses, np.zeros((2, 2))
    )
    x, _ = fit(problems, np.array([[[1.0], [2.0]], [[-2.0], [-7.0]]]), 20)
    assert x[..., 0] == pytest.approx(np.array([[0.0, 4.0], [0.0, -4.0]]), abs=1e-3)


def test_a_way_round_a_corner_ends_at_its_last_key_and_cuts_the_corner_by_under_2_cm():
    keys = np.zeros((3, ROW))
    keys[1:, LOAD + 2], keys[2, LOAD] = 0.3, -0.4
    x, _, z = along(keys, np.linspace(0.0, 1.0, 701))[:, LOAD : LOAD + 3].T
    assert (x[0], z[0], x[-1], z[-1]) == pytest.approx((0.0, 0.0, -0.4, 0.3))
    assert 0.005 < np.hypot(x, z - 0.3).min() < 0.02


def test_a_load_under_a_shelf_is_drawn_out_until_its_back_is_past_the_edge():
    shelves = [block("shelf", (-0.25, 0.3), (-1, 1), (z - 0.03, z)) for z in (0.4, 0.75)]
    assert 0.4 <= way_out(station_in(room(*shelves), 0.4), 1.0).draw <= 0.47
    assert way_out(station_in(room(shelves[0]), 0.4), 1.0).draw == 0.0


def test_a_load_in_a_closed_box_has_no_way_out():
    lid = block("lid", (-1, 1), (-1, 1), (0.3, 0.32))
    wall = block("wall", (-0.3, -0.28), (-1, 1), (0.0, 0.3))
    assert way_out(station_in(room(lid, wall), 0.0), 1.0) is None


def test_the_palms_lie_on_a_drum_where_it_is_widest():
    drum = shapes.lathe([(0.17, 0.0), (0.17, 0.45)], 48)
    load = Load.from_mesh(drum.vertices, drum.faces, 5)
    pairs = grasps_for(load, load.turn, PERSON.sizes, PERSON.stature)[1:]
    points = np.array(pairs)[:, :, 0].reshape(-1, 3)
    assert len(pairs) >= 6
    assert np.abs(np.hypot(*points.T[:2]) - 0.17).max() < 0.015
    # Nearer to its front, the hands would push it away and not at each other.
    assert np.abs(points[:, 1]).min() > 0.17 * np.cos(np.radians(30))
