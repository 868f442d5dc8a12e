"""The scenes are measured with python-fcl and trimesh, which share no code with them."""

from functools import cache

import fcl
import numpy as np
import pytest
import trimesh
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from experiments.benchmarks.baseline import fcl_world
from worlds.errors import InputError
from worlds.scenes import SCENE_NAMES, factory, living_room, monkey_bars, scene

scene_named = cache(scene)
RADIUS = 0.25  # m: anything that stops this cylinder also stops a person


def collider(world):
    mesh = fcl_world(world)

    def hits(shape, centre):
        body = fcl.CollisionObject(shape, fcl.Transform(np.array(centre, dtype=float)))
        return bool(fcl.collide(mesh, body))

    return hits


@cache
def free_cells(name, step, height):
    world = scene_named(name)
    hits, cylinder = collider(world), fcl.Cylinder(RADIUS, height - 0.01)
    xs, ys = (np.arange(0, end - step, step) for end in world.bounds[1, :2])
    return np.array([[not hits(cylinder, (x, y, 0.005 + height / 2)) for y in ys] for x in xs])


def walk_length(name, start, goal, step, height=1.56, closed=None):
    """The shortest way on a grid of 16 directions, with a disc round the point `closed` shut."""
    free = free_cells(name, step, height).copy()
    cells = np.stack(np.indices(free.shape), axis=-1)
    if closed is not None:
        free &= np.linalg.norm(cells * step - closed, axis=-1) > 0.7
    ids = np.arange(free.size).reshape(free.shape)
    edges = []
    for move in ((1, 0), (0, 1), (1, 1), (1, -1), (2, 1), (2, -1), (1, 2), (1, -2)):
        a = cells[free]
        a = a[((a + move >= 0) & (a + move < free.shape)).all(axis=1)]
        a = a[free[*(a + move).T]]
        edges.append((np.full(len(a), step * np.hypot(*move)), ids[*a.T], ids[*(a + move).T]))
    lengths, rows, columns = map(np.concatenate, zip(*edges, strict=True))
    graph = coo_array((lengths, (rows, columns)), shape=(free.size, free.size))
    source, sink = (ids[*np.round(np.divide(p, step)).astype(int)] for p in (start, goal))
    return dijkstra(graph, directed=False, indices=source)[sink]


def bounds(name, prefix):
    points = np.vstack([p.vertices for p in scene_named(name).parts() if p.name.startswith(prefix)])
    return points.min(axis=0), points.max(axis=0)


@pytest.mark.parametrize("name", ["Living Room", "living-room", " LIVING_ROOM "])
def test_a_name_may_have_any_case_and_separator(name):
    assert scene(name).digest == scene_named("living_room").digest


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(InputError, match=r"'kitchen'.*factory, living_room, monkey_bars"):
        scene("kitchen")


@pytest.mark.parametrize(("name", "polygons"), [("factory", 159_698), ("living_room", 25_007)])
def test_polygon_counts_are_near_the_papers_table_one(name, polygons):
    assert len(scene_named(name).faces) == pytest.approx(polygons, rel=0.1)


@pytest.mark.parametrize("name", SCENE_NAMES)
def test_parts_are_closed_outward_solids_with_names_of_their_own(name):
    parts = scene_named(name).parts()
    assert len({part.name for part in parts}) == len(parts)
    for part in parts:
        assert trimesh.Trimesh(part.vertices, part.faces, process=False).is_volume, part.name
    assert bounds(name, "floor")[1][2] == 0


def test_the_piano_passage_has_its_stated_width():
    width = bounds("living_room", "painting frame")[0][1] - bounds("living_room", "piano")[1][1]
    assert width == pytest.approx(living_room.PIANO_PASSAGE)
    assert bounds("living_room", "piano lid")[1][2] == pytest.approx(living_room.PIANO_HEIGHT)


def test_the_lamp_reaches_the_edge_of_its_passage():
    desk = bounds("living_room", "desk")[1][1]
    low, high = bounds("living_room", "reading lamp shade")
    assert bounds("living_room", "piano")[0][1] - desk == pytest.approx(living_room.LAMP_PASSAGE)
    assert high[1] - desk == pytest.approx(living_room.SHADE_OVERHANG, abs=1e-9)
    assert (low[2], high[2]) == pytest.approx(living_room.SHADE_HEIGHTS)


@pytest.mark.parametrize("y", [6.0, 4.0], ids=["piano", "lamp"])
def test_each_passage_is_clearly_the_shorter_way_for_its_own_task(y):
    task = ("living_room", (1.4, y), (6.6, y), 0.05)
    assert walk_length(*task) < 5.4
    assert 6.5 < walk_length(*task, closed=(3.4, y)) < 9


def test_the_two_passages_are_the_only_ways_across_the_living_room():
    ys = 0.05 * np.flatnonzero(free_cells("living_room", 0.05, 1.56)[round(3.4 / 0.05)])
    assert (np.minimum(abs(ys - 6.1), abs(ys - 4.0)) < 0.2).all()
    assert np.ptp(ys) > 2


def test_the_ways_round_the_drums_and_the_balcony_are_five_metres_longer():
    task = ("factory", (7.5, 11), (22, 11), 0.125)
    assert walk_length(*task) == pytest.approx(14.5)
    assert walk_length(*task, closed=(factory.DRUMS_X, 11)) > 19.5
    assert walk_length(*task, height=1.75) > 19.5


@pytest.mark.parametrize(
    ("name", "x", "y", "width", "height"),
    [
        ("factory", factory.BALCONY_X[0], factory.AISLE_Y, None, factory.BEAM_UNDERSIDE),
        ("factory", factory.DRUMS_X, factory.AISLE_Y, factory.DRUM_GAP, None),
        ("monkey_bars", 8, monkey_bars.LANE_Y, monkey_bars.LANE_WIDTH, monkey_bars.RUNG_UNDERSIDE),
    ],
    ids=["balcony", "drums", "bars"],
)
def test_an_opening_has_its_stated_size_to_a_centimetre(name, x, y, width, height):
    hits = collider(scene_named(name))

    def fits(across, up):
        return not hits(fcl.Box(4, across, up - 0.01), (x, y, 0.005 + up / 2))

    across, up = (width or 2.5) - 0.01, (height or 1.8) - 0.01
    assert fits(across, up)
    assert fits(across + 0.02, up) == (width is None)
    assert fits(across, up + 0.02) == (height is None)


def test_the_playground_cannot_be_crossed_upright():
    task = ("monkey_bars", (4, 6), (12, 6), 0.125)
    assert walk_length(*task) == pytest.approx(8)
    assert walk_length(*task, height=1.75) == np.inf
