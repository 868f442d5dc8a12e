import math

import numpy as np
import pytest
import trimesh

from worlds import shapes

L_SHAPE = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 3), (0, 3)]  # area 4


def solid(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)


@pytest.mark.parametrize(
    ("mesh", "volume", "tolerance"),
    [
        (shapes.box((1, 0), (0, 2), (-1, 2)), 6, 1e-9),
        (shapes.lathe([(1, 0), (2, 3)], 200), 7 * math.pi, 1e-3),
        (shapes.ball(2, 64), 32 / 3 * math.pi, 1e-2),
        (shapes.tube([(0, 0, 0), (0, 0, -2), (3, 4, -2)], 0.1, 200), 0.07 * math.pi, 1e-3),
        (shapes.extrusion(L_SHAPE, (1, 3)), 8, 1e-9),
        (shapes.beam(L_SHAPE, (1, 1, 1), (3, 4, 7)), 28, 1e-9),
        # Steiner's formula for a unit cube grown by 0.1.
        (shapes.cushion((0, 1.2), (0, 1.2), (0, 1.2), 0.1), 1.6 + 0.094 + 0.004, 1e-2),
    ],
    ids=["box", "lathe", "ball", "tube", "extrusion", "beam", "cushion"],
)
def test_a_shape_is_closed_faces_outward_and_has_the_textbook_volume(mesh, volume, tolerance):
    assert solid(mesh).is_volume
    assert solid(mesh).volume == pytest.approx(volume, rel=tolerance)


def test_a_cushion_fills_its_box_exactly():
    bounds = solid(shapes.cushion((0, 1), (2, 4), (-1, 0), 0.2)).bounds
    np.testing.assert_allclose(bounds, [[0, 2, -1], [1, 4, 0]], atol=1e-12)


def test_a_level_beam_keeps_its_section_upright():
    bounds = solid(shapes.beam(L_SHAPE, (0, 0, 1), (5, 0, 1))).bounds
    np.testing.assert_allclose(bounds, [[0, 0, 1], [5, 2, 4]], atol=1e-12)


@pytest.mark.parametrize(
    ("axis", "centre"), [("x", (1, -3, 2)), ("y", (3, 2, -1)), ("z", (-2, 1, 3))]
)
def test_a_quarter_turn_is_counter_clockwise(axis, centre):
    turned = shapes.ball(0.1).moved(1, 2, 3).turned(90, axis)
    np.testing.assert_allclose(solid(turned).center_mass, centre, atol=1e-9)


def test_joined_meshes_keep_all_their_solids():
    cube = shapes.box((0, 1), (0, 1), (0, 1))
    assert solid(cube + cube.scaled(1, 2, 3).moved(5)).volume == pytest.approx(7)
