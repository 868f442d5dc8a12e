import pytest

from worlds import InputError, Part, World
from worlds.selection import without
from worlds.shapes import box

NAMES = ("Roof [1]", "Roof 1", "roof*", "IfcWall North", "IfcWall South")
CUBE = box((0, 1), (0, 1), (0, 1))
WORLD = World.from_parts(
    Part(name, CUBE.moved(10 * n).vertices, CUBE.faces, (n / 10, 0, 0))
    for n, name in enumerate(NAMES)
)


@pytest.mark.parametrize(
    ("patterns", "kept"),
    [
        (["Roof [1]"], [1, 2, 3, 4]),
        (["roof*"], [0, 1, 3, 4]),
        (["Roof*"], [3, 4]),
        (["roof [?]", "ifcwall north"], [1, 2, 4]),
        ("*south", [0, 1, 2, 3]),
    ],
)
def test_an_exact_name_goes_before_a_wildcard(patterns, kept):
    parts = without(WORLD, patterns).parts()
    found = [(part.name, part.vertices.min(axis=0)[0], part.color[0]) for part in parts]
    assert found == [(NAMES[n], 10 * n, n / 10) for n in kept]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("IfcWall Nort h", "matches no part; did you mean 'IfcWall North'"),
        ("wall", "did you mean 'IfcWall North', 'IfcWall South'"),
        ("", "the parts are 'Roof"),
        ("*", "removes every part"),
    ],
)
def test_a_pattern_must_pick_some_parts_and_not_all(pattern, message):
    with pytest.raises(InputError, match=message):
        without(WORLD, [pattern])
