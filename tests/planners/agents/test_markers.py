"""The shapes that stand for patches and observers in the viewer."""

from dataclasses import replace

import numpy as np
import pytest

from planners.agents.markers import markers_of
from tests.figures import block, room
from tests.planners.agents.shuffles import shuffle
from worlds.patches import Patch


def sheets(*outlines, world=None):
    """Each one's triangles, on the floor from (-5, -5) to (25, 5)."""
    whole, patches = shuffle(), [Patch("p", outline, "bog") for outline in outlines]
    scenario = replace(whole.scenario, observers=(), goal_path=None, patches=patches)
    task = replace(whole.task, world=world or room())
    markers = markers_of(replace(whole, scenario=scenario, task=task))
    return [marker.world.vertices[marker.world.faces] for marker in markers]


def test_a_concave_patch_ends_at_the_edge_of_the_world():
    horseshoe = [(0, 0), (1, 0), (1, 8), (3, 8), (3, 0), (4, 0), (4, 9), (0, 9)]
    (triangles,) = sheets(horseshoe)
    a, b, c = triangles.swapaxes(0, 1)
    assert np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 == pytest.approx(2 * 1 * 5)


def test_a_patch_beyond_the_world_or_with_no_area_is_not_drawn():
    assert sheets([(0, 7), (1, 7), (1, 8)], [(0, 0), (1, 1), (2, 2)]) == []


def test_a_patch_lies_on_the_storey_of_the_start():
    cellar = room(
        block("cellar", (-5, 25), (-5, 5), (-3.2, -3)), block("roof", (-5, 25), (-5, 5), (3, 3.2))
    )
    (triangles,) = sheets([(0, 0), (1, 0), (1, 1)], world=cellar)
    assert ((triangles[..., 2] > 0) & (triangles[..., 2] < 0.01)).all()


def test_an_observers_fan_is_as_wide_as_its_field_of_view():
    x, y, _ = markers_of(shuffle())[0].world.vertices.T
    assert np.degrees(np.ptp(np.arctan2(y, x)[np.hypot(x, y) > 1])) == pytest.approx(70, abs=2)
