import pytest

from mannequin.view.backs import two_sided
from worlds.shapes import box

_CUBE = box((1, 2), (1, 2), (1, 2))
CUBE = _CUBE.vertices[_CUBE.faces]


@pytest.mark.parametrize(
    ("triangles", "drawn"),
    [(CUBE, 12), (CUBE[1:], 22), (CUBE[:, ::-1], 24), (3 * CUBE, 24), (CUBE[:0], 0)],
    ids=["solid", "open", "inside out", "room", "nothing"],
)
def test_backs_are_added_except_inside_a_small_solid(triangles, drawn):
    assert len(two_sided(triangles)[0]) == drawn
