"""Whole runs in awkward places. "Solved" means that the verifier passed every step."""

import math

import numpy as np
import pytest

from experiments.benchmarks.reference import building, query_named
from experiments.crowds import doorways
from experiments.crowds.plans import Plan, rectangle
from experiments.crowds.tracks import tracked
from mannequin import Load
from planners import Place
from planners.crowds import Crowd, Door, Person, Venue, Visit
from tests.figures import block
from tests.rooms import hall, partition
from worlds import FloorPlan, InputError, Terrain, World
from worlds.raster import north_up
from worlds.scenes.assembly import placed

NEAR_DOOR = ((0, -0.45, 0), (0, 0.45, 0))


def run(crowd, seed=0, **options):
    result, tracks = tracked(crowd, seed, **options)
    assert result.solved, result.reason
    return result, tracks


def between(world, here, there, forth, back=0, size=2.0, heading=0.0, **more):
    """People who go from a square round `here` to one round `there`, and others the other way."""
    venues = [
        Venue(name + suffix, position, kind, size if kind == "area" else 1.0, heading=heading)
        for name, position in (("here", here), ("there", there))
        for suffix, kind in (("", "area"), (" exit", "entrance"))
    ]
    people = [Person(f"out {n}", "here", [Visit("there exit")]) for n in range(forth)]
    people += [Person(f"back {n}", "there", [Visit("here exit")]) for n in range(back)]
    return Crowd(world, people, venues, **{"time_limit": 180} | more)


def two_gaps(near=0.9, far=1.6):
    """A wall at x = 0, with a gap round y = 0 and perhaps another from y = 4."""
    spans = [(-3, -near / 2), (near / 2, 4), (4 + far, 7)]
    return Plan((-6, 6), (-3, 7), [rectangle((-0.1, 0.1), y) for y in spans]).world


def passing(tracks, x=0.0):
    """The pose and the time of each person when they first cross a line."""
    return np.array([track[np.diff(track[:, 0] > x).argmax() + 1] for track in tracks])


def two_storeys(width=1.4):
    """A flight from x = 0 to 4.48, up to a deck that runs back over the floor beside it."""
    steps = [
        block(f"step {n + 1}", (0.28 * n, 4.48), (0, width), (0, 0.175 * (n + 1)))
        for n in range(16)
    ]
    decks = [((4.48, 7), (-5, width)), ((-7, 4.48), (-5, -1))]
    return World.from_parts(
        [
            block("floor", (-7, 7), (-5, 4), (-0.2, 0)),
            *steps,
            *(block("deck", x, y, (2.6, 2.8)) for x, y in decks),
        ]
    )


def test_200_people_leave_by_one_door():
    result, tracks = run(doorways.leaving())
    assert np.abs(passing(tracks)[:, 1]).max() < 0.45 - result.shapes.radius.min() + 0.01
    assert doorways.longest_stall(tracks) < 10


@pytest.mark.parametrize("seed", range(3))
def test_two_groups_of_20_cross_in_one_door(seed):
    result, tracks = run(doorways.crossing(), seed)
    assert [track[-1, 0] > 0 for track in tracks] == [True] * 20 + [False] * 20
    assert result.duration_s < 120 and doorways.longest_stall(tracks) < 20


def test_a_throng_waits_at_a_door_until_it_opens():
    doors = [Door("gate", NEAR_DOOR, [(0, 30)])]
    _, tracks = run(between(hall(*partition(0.9)), (-3, 0), (3, 0), 20, size=3.5, doors=doors))
    assert 30 < passing(tracks)[:, 4].min() < 33


def test_people_go_round_a_door_that_stays_shut():
    _, tracks = run(
        between(two_gaps(), (-4, 0), (4, 0), 10, size=3, doors=[Door("gate", NEAR_DOOR)])
    )
    assert (passing(tracks)[:, 1] > 4).all()


def test_a_door_shuts_on_a_stream_of_people_and_the_rest_go_round():
    doors = [Door("gate", NEAR_DOOR, [(8, math.inf)])]
    _, tracks = run(between(two_gaps(), (-3, 0), (4, 0), 30, size=5, doors=doors))
    _, y, _, _, time = passing(tracks).T
    assert 3 <= (y < 1).sum() <= 20 and time[y < 1].max() < 12


def test_people_on_two_storeys_take_no_notice_of_each_other():
    venues = [Venue("below", (5, -3, 0), "entrance"), Venue("above", (-5, -3, 2.8), "entrance")]
    lower = Person("lower", Place((-5, -3, 0)), [Visit("below")], speed=1.3)
    upper = Person("upper", Place((5, -3, 2.8)), [Visit("above")], speed=1.3)
    _, (alone,) = run(Crowd(two_storeys(), [lower], venues))
    _, (under, over) = run(Crowd(two_storeys(), [lower, upper], venues))
    count = min(len(under), len(over))
    assert np.hypot(*(under[:count] - over[:count]).T[:2]).min() < 0.2
    assert under == pytest.approx(alone, abs=1e-9)


@pytest.mark.parametrize("width", [1.4, 0.9])
def test_people_pass_each_other_on_stairs_with_no_rail(width):
    _, tracks = run(between(two_storeys(width), (-4, 2, 0), (-4, -3, 2.8), 10, 10, size=3))
    assert [track[-1, 2] for track in tracks] == pytest.approx([2.8] * 10 + [0] * 10)
    assert max(np.abs(np.diff(track[:, 2])).max() for track in tracks) < 0.1


@pytest.mark.parametrize("wide", [{"width": 1.0}, {"load": Load.box((0.3, 1.1, 0.3), mass=8)}])
def test_someone_too_wide_for_a_gap_goes_round_or_is_told_that_there_is_no_way(wide):
    goal = [Venue("store", (4, 0), "entrance")]
    people = [
        Person("clerk", Place((-4, -1)), [Visit("store")]),
        Person("porter", Place((-4, 1)), [Visit("store")], origin="people.csv, line 3", **wide),
    ]
    _, tracks = run(Crowd(two_gaps(), people, goal))
    clerk, porter = passing(tracks)[:, 1]
    assert abs(clerk) < 0.45 and porter > 4.4
    with pytest.raises(InputError, match=r"people\.csv, line 3: porter: .*'store'"):
        tracked(Crowd(two_gaps(far=0.0), people, goal))


def test_the_number_of_threads_changes_nothing():
    world = Plan((-25, 25), (-12, 12), [rectangle((-1, 1), (-4, 4))]).world
    crowd = between(world, (-12, 0), (12, 0), 400, 400, size=20, time_limit=5)
    (one, first), *others = (tracked(crowd, 3, threads=threads) for threads in (1, 2, 5))
    assert not one.faults and sum(len(track) == 100 for track in first) > 600
    for result, tracks in others:
        assert result.days == one.days and all(map(np.array_equal, tracks, first))


@pytest.mark.parametrize(("turn", "far"), [(0, 0), (17, 0), (45, 0), (-61, 4_000_000)])
def test_a_wall_of_one_millimetre_holds_at_any_angle_and_far_from_the_origin(turn, far):
    sheets = [block("sheet", (0, 0.001), y, (0, 2.5)) for y in ((-2.5, 1), (1.9, 2.5))]
    world = World.from_parts(placed(hall(*sheets).parts(), far, far, turn))
    east, origin = np.exp(1j * np.radians(turn)), far * (1 + 1j)
    here, there = ((end.real, end.imag) for end in origin + east * np.array([-3 - 0.5j, 3 - 0.5j]))
    _, tracks = run(between(world, here, there, 12, 6, size=3.5, heading=turn))
    for track in tracks:
        way = (track[:, 0] + 1j * track[:, 1] - origin) / east
        across = way.imag[1:][np.diff(way.real > 0)]
        assert len(across) and (np.abs(across - 1.45) < 0.3).all()


@pytest.mark.parametrize("width", [0.7, 1.0])
def test_people_who_meet_head_on_in_a_narrow_passage_get_through(width):
    walls = [rectangle((-3, 3), (side * width / 2, side * 3)) for side in (-1, 1)]
    run(between(Plan((-8, 8), (-3, 3), walls).world, (-6, 0), (6, 0), 5, 5, size=3))


def test_people_get_into_a_dead_end_and_out_again():
    walls = [rectangle((0, 4), (side * 0.55, side * 3)) for side in (-1, 1)]
    venues = [
        Venue("hall", (-3, 0), width=3),
        Venue("notice", (3.3, 0), width=1),
        Venue("exit", (-5, 2), "entrance"),
    ]
    day = [Visit("notice", stay=2), Visit("exit")]
    people = [Person(f"reader {n}", "hall", day) for n in range(8)]
    _, tracks = run(Crowd(Plan((-6, 4), (-3, 3), walls).world, people, venues, time_limit=180))
    assert all(track[:, 0].max() > 2.7 and track[-1, 0] < -4 for track in tracks)


def test_nobody_is_pushed_off_a_catwalk():
    decks = [((-7, -2), (-3, 3)), ((-2, 2), (-0.6, 0.6)), ((2, 7), (-3, 3))]
    world = World.from_parts(block("deck", x, y, (1.0, 1.2)) for x, y in decks).with_floor(0)
    _, tracks = run(between(world, (-4.5, 0, 1.2), (4.5, 0, 1.2), 15, 15, size=4))
    assert np.concatenate(tracks)[:, 2] == pytest.approx(1.2)


def test_a_floor_plan_has_its_walls_and_its_steps():
    heights = np.zeros((50, 120))
    heights[:, 80:], heights[:, 83:], heights[12:, 50:52] = 0.17, 0.34, np.nan
    _, tracks = run(between(FloorPlan(heights, north_up(50, 0.1)), (2, 2), (10, 2), 10, 5, size=3))
    assert (passing(tracks, 5.1)[:, 1] > 3.9).all()
    assert [track[-1, 2] for track in tracks] == pytest.approx([0.34] * 10 + [0] * 5)


@pytest.mark.parametrize("name", ["house-2", "warehouse-1", "office-1"])
def test_people_cross_a_real_building_both_ways(data, name):
    query = query_named(name)
    ends = query.start.position, query.goal.position
    result, _ = run(between(building(query.scene), *ends, 4, 4, size=1.0))
    assert min(day.length_m for day in result.days) > 0.7 * query.reference_length


def test_people_climb_a_real_buildings_stairs(data):
    _, tracks = run(between(building("duplex.ifc"), (4.5, -2.5, 0.019), (2.2, -1.6, 3.119), 4, 2))
    assert [track[-1, 2] for track in tracks] == pytest.approx([3.1] * 4 + [0] * 2, abs=0.05)


@pytest.mark.parametrize(("cell", "turn"), [(0.1, 0.0), (1.0, 0.4), (2.5, 0.02)])
def test_people_keep_out_of_a_pond_on_a_slope_however_the_grid_lies(cell, turn):
    x, y = (np.indices((round(20 / cell),) * 2)[::-1] + 0.5) * cell
    east = np.exp(1j * turn)
    a, d = cell * east.real, cell * east.imag
    pond = np.hypot(x - 10, y - 10) < 3
    terrain = Terrain(0.3 * y, (a, -d, 0, d, a, 0), cover=pond, ground_types=("paved", "water"))
    here, there = ((end.real, end.imag) for end in east * np.array([3 + 10j, 17 + 10j]))
    _, tracks = run(between(terrain, here, there, 12, 12, size=4))
    cells = terrain.to_cells(np.concatenate(tracks)[:, :2])
    assert np.isfinite(terrain.factors_at(cells)).all()
    assert np.concatenate(tracks)[:, 2] == pytest.approx(0.3 * (cells[:, 1] + 0.5) * cell, abs=0.01)
