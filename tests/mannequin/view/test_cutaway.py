import numpy as np
import pytest
import trimesh

from mannequin.view.cutaway import below
from worlds.shapes import box
from worlds.world import Part, World


@pytest.mark.parametrize(("height", "area"), [(-1, 0), (0.5, 2 + 3), (2, 2 + 12), (3, 4 + 18)])
def test_a_cut_box_keeps_its_bottom_and_its_sides_up_to_the_cut(height, area):
    mesh = box((0, 1), (0, 2), (0, 3))
    cut = below(World.from_parts([Part("box", mesh.vertices, mesh.faces)]), height)
    assert trimesh.triangles.area(cut.vertices[cut.faces]).sum() == pytest.approx(area)
    assert np.all(cut.vertices[:, 2] <= height + 1e-12)
    assert len(cut.part_of_face) == len(cut.faces)
