import numpy as np
import pytest

from tests.figures import block
from worlds import InputError, Part, World
from worlds.surface import heights_at, surface_of


def heights(parts, x, y):
    return heights_at(surface_of(World.from_parts(parts), np.array([[x, y]])), x, y).tolist()


def slope(degrees):
    rise = 4 * np.tan(np.radians(degrees))
    corners = np.array([[0, 0, 0], [4, 0, rise], [4, 4, rise], [0, 4, 0]])
    return Part("slope", corners, np.array([[0, 1, 2], [0, 2, 3]]))


def test_each_storey_is_found_at_its_own_height():
    slabs = [block("slab", (0, 4), (0, 4), (z - 0.2, z)) for z in (0.034, 3.119)]
    assert heights(slabs, 2, 2) == pytest.approx([-0.166, 0.034, 2.919, 3.119])


def test_more_storeys_than_memory_holds_are_refused_before_they_are_stored():
    slabs = [block("slab", (0, 199), (0, 199), (3 * n, 3 * n + 0.2)) for n in range(35)]
    with pytest.raises(InputError, match="limit of 2,500,000 m² of level faces"):
        heights(slabs, 2, 2)


def test_a_rug_and_its_floor_are_one_surface():
    parts = [block("floor", (0, 4), (0, 4), (-0.2, 0)), block("rug", (1, 2), (1, 2), (0, 0.01))]
    assert heights(parts, 1.5, 1.5) == pytest.approx([-0.2, 0.01])


def test_a_gentle_ramp_is_ground_and_a_roof_is_not():
    assert heights([slope(5)], 2.05, 2.05) == pytest.approx([2.05 * np.tan(np.radians(5))])
    assert heights([slope(31)], 2.05, 2.05) == []


def test_a_crack_is_bridged_and_a_pit_is_not():
    slabs = [block("slab", x, (0, 4), (-0.01, 0)) for x in ((0, 1.03), (1.07, 2), (3, 4))]
    assert heights(slabs, 1.05, 2) == [0.0]
    assert heights(slabs, 2.5, 2) == []


def test_vast_ground_is_surveyed_only_round_the_task():
    world = World.from_parts([block("plain", (-5000, 5000), (-5000, 5000), (-0.01, 0))])
    surface = surface_of(world, np.array([[10.0, 10.0], [20.0, 20.0]]))
    assert heights_at(surface, 15, 15).tolist() == [0.0]
    assert surface.nx * surface.ny < 3e6
    with pytest.raises(InputError, match="check the world's units"):
        surface_of(world, np.array([[-3000.0, -3000.0], [3000.0, 3000.0]]))
