import numpy as np
import pytest

from tests.figures import block
from worlds import Part, World
from worlds.slivers import loose_slivers

CRATE = block("crate", (0, 1), (0, 2), (0, 3))


def loose(vertices, faces, *others):
    part = Part("", np.array(vertices, float), np.array(faces))
    return loose_slivers(World.from_parts([part, *others]))[: len(faces)].tolist()


@pytest.mark.parametrize("middle", [(0, 0, 0), (3, 3, 3), (3, 3, 3.000001)])
def test_a_needle_is_loose_though_it_has_two_sides(middle):
    assert loose([(0, 0, 0), middle, (9, 9, 9)], [[0, 1, 2], [2, 1, 0]], CRATE) == [True, True]


def test_a_face_that_is_only_thin_or_small_or_long_is_kept():
    for corners in (
        [(0, 0, 0), (50, 0, 0), (50, 0.0001, 0)],
        [(0, 0, 0), (1e-6, 0, 0), (0, 1e-6, 0)],
        [(0, 0, 0), (0, 1, 0), (1e7, 0, 0)],
    ):
        assert loose(corners, [[0, 1, 2]]) == [False]


def test_slivers_that_close_a_seam_are_kept():
    """One side of an edge of a tetrahedron is in four pieces, and the other is whole."""
    corners = [*((x, 0, 0) for x in range(5)), (0, 1, 0), (0, 0, 1)]
    seam = [[0, 1, 2], [0, 2, 3], [0, 3, 4]]
    sides = [*([n + 1, n, 5] for n in range(4)), [0, 4, 6], [0, 6, 5], [4, 5, 6]]
    assert not any(loose(corners, seam + sides))
