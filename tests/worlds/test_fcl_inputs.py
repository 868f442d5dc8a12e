"""Nothing that FCL mishandles reaches it, from the referee or from the planner's checker."""

from dataclasses import replace

import fcl
import numpy as np
import pytest

from planners import verify
from planners.search.fcl_world import FclWorld
from tests.figures import block, edited, fitted_box, motion_of, room, standing, task_for
from tests.worlds.soups import obstacles_of, soup, tick
from worlds import InputError
from worlds.fcl_inputs import mesh_of
from worlds.referee import capsules_touch

WALL = np.array([[0, -1, -1], [0, 1, -1], [0, 0, 1.0]])
CAPSULE, CYLINDER = [-0.1, 0, 0, 0.1, 0, 0, 0.05], [0, 0, -0.1, 0.1, 0.05]
BOX = [0, 0, 0, *np.eye(3).ravel(), 0.1, 0.1, 0.1]
TRIANGLE = [-0.1, 0, 0, 0.1, 0, 0, 0, 0.1, 0, 0.001]
OURS, PLANNERS = obstacles_of(WALL), FclWorld(soup(WALL))
# Each query's numbers, of which the last is a size, for a shape that touches the wall.
QUERIES = {
    "boxes": (
        BOX,
        lambda v: OURS.touching_boxes(v[None, :3], v[3:12].reshape(1, 3, 3), v[None, 12:]),
    ),
    "capsules": (CAPSULE, lambda v: OURS.touching_capsules(v[None])),
    "cylinders": (CYLINDER, lambda v: OURS.touching_cylinders(v[None])),
    "triangles": (TRIANGLE, lambda v: OURS.touching_triangles(v[:9].reshape(1, 3, 3), v[9:])),
    "pairs": (CAPSULE * 2, lambda v: ~capsules_touch(v[None, :7], v[None, 7:], tick)),
    "planner's box": (BOX, lambda v: PLANNERS.box(v[:3], v[3:12].reshape(3, 3), v[12:])),
    "planner's capsule": (CAPSULE, lambda v: PLANNERS.capsule(v[:3], v[3:6], v[6])),
    "planner's cylinder": (CYLINDER, lambda v: PLANNERS.cylinder(*v.tolist())),
}


@pytest.fixture
def given(monkeypatch):
    """The shapes that FCL is asked about, each checked for being sound."""
    shapes, collide = [], fcl.collide

    def spy(first, second, request, result):
        for shape in (first, second):
            assert np.isfinite([*shape.getTranslation(), *shape.getRotation().ravel()]).all()
        shapes.append(second)
        return collide(first, second, request, result)

    monkeypatch.setattr(fcl, "collide", spy)
    return shapes


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("name", QUERIES)
def test_a_number_that_is_not_finite_raises_and_is_never_taken_for_free_space(name, given):
    values, query = np.array(QUERIES[name][0], float), QUERIES[name][1]
    for n in range(len(values)):
        for wrong in (np.nan, np.inf, -np.inf):
            with pytest.raises(ValueError, match="collision check"):
                query(edited(values, n, wrong))
    assert not given
    assert query(values) == 0 and given


@pytest.mark.parametrize(
    "name", ["boxes", "capsules", "pairs", "planner's box", "planner's capsule"]
)
def test_a_size_of_zero_still_touches_and_a_negative_one_raises(name):
    values, query = np.array(QUERIES[name][0], float), QUERIES[name][1]
    assert query(edited(values, -1, 0.0)) == 0
    with pytest.raises(ValueError, match="a size of"):
        query(edited(values, -1, -0.01))


@pytest.mark.parametrize("xs", [(0, 0, 0), (-1, 1, 1), (-1, 0.5, 1), (0, 1e-9, 1e-9)])
def test_a_triangle_with_no_area_is_given_some_and_stays_where_it_is(xs, monkeypatch):
    built = []

    class Model(fcl.BVHModel):
        def addSubModel(self, vertices, faces):
            built.append(vertices)
            return super().addSubModel(vertices, faces)

    monkeypatch.setattr(fcl, "BVHModel", Model)
    checker = FclWorld(soup([[x, 0, 0] for x in xs]))
    a, b, c = built[0]
    assert np.linalg.norm(np.cross(b - a, c - a)) > 0
    for height, face in ((0.0999, 0), (0.1001, -1), (0.5, -1)):
        centre = np.array([0, 0.6, 0.8]) * height
        assert checker.capsule(centre, centre, 0.1) == face


def test_an_empty_mesh_raises_and_does_not_end_the_process():
    with pytest.raises(ValueError, match="no triangles"):
        mesh_of(np.empty((0, 3, 3)))


def test_a_world_that_was_damaged_after_it_was_made_passes_no_motion():
    world, motion = room(block("crate", (-1, 1), (-1, 1), (0.5, 0.6))), motion_of(*standing())
    world.vertices[-8:] = np.nan
    with pytest.raises(InputError, match="not a number"):
        verify(task_for(motion, world), motion)
    with pytest.raises(ValueError, match="not finite"):
        FclWorld(world)


@pytest.mark.parametrize("name", ["q", "capsules", "T_world_load"])
def test_a_doctored_motion_fails_and_gives_fcl_only_sound_shapes(name, given):
    rng, box = np.random.default_rng(0), fitted_box()
    motion = motion_of(*standing(3), box)
    task, array = task_for(motion, room(), box), getattr(motion, name)
    for wrong in (np.nan, np.inf, -1e300, 9e7, -9e7):
        for index in rng.integers(array.shape, size=(3, array.ndim)):
            doctored = replace(motion, **{name: edited(array, tuple(index), wrong)})
            assert not verify(task, doctored).passed
    assert given or name == "T_world_load"  # a pose that is not rigid is checked no further
