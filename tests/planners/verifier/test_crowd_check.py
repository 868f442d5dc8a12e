"""The crowd's verifier on made-up beats: each kind of fault beside its good twin."""

import math
import pickle

import fcl
import numpy as np
import pytest

from planners import Place
from planners.crowds import Crowd, Door, Person
from planners.crowds.checks.watcher import CrowdCheck
from planners.crowds.stretches import Shapes, Stretch
from planners.crowds.times import STEP, STEPS
from planners.verifier.faults import MAX_FAULTS
from tests.figures import block
from tests.lands import land
from tests.rooms import hall, partition
from worlds import FloorPlan, Part, World
from worlds.raster import north_up
from worlds.terrain import Terrain

RADIUS, HEIGHT, BEGINS = 0.2, 1.75, 9 * 3600.0
SPAN = ((0, -0.45, 0), (0, 0.45, 0))


def line(start, end, beats=4, heading=0.0):
    poses = np.zeros((beats * STEPS + 1, 4))
    poses[:, : len(start)], poses[:, 3] = np.linspace(start, end, len(poses)), heading
    return poses


def faults(world, *tracks, radius=RADIUS, offset=0.0, doors=(), shut=True):
    count = len(tracks)
    people = [Person(f"walker {n + 1}", Place((0, 0))) for n in range(count)]
    shapes = Shapes(*(np.full(count, value) for value in (radius, offset, HEIGHT)))
    check = CrowdCheck(Crowd(world, people, doors=doors), shapes)
    poses = np.stack(tracks, axis=1)
    for first in range(0, len(poses) - 1, STEPS):
        there = np.flatnonzero(~np.isnan(poses[first, :, 0]))
        times = BEGINS + STEP * np.arange(first, first + STEPS + 1)
        beat = poses[first : first + STEPS + 1, there]
        check(Stretch(times, there, beat, np.zeros(len(there)), np.full(len(doors), shut)))
    return check.faults


def told(*scene, **options):
    return [fault.split(" at ")[0] for fault in faults(*scene, **options)]


def flight(rise, going, count=8):
    steps = [
        block(f"step {n + 1}", (n * going, 4.5), (-1, 1), (0, (n + 1) * rise)) for n in range(count)
    ]
    track = line((-1, 0), (count * going + 0.5, 0), beats=12)
    track[:, 2] = ((track[:, 0] / going + 0.5) * rise).clip(0, count * rise)
    return hall(*steps), track


def test_a_fault_names_the_person_the_part_the_time_and_the_place():
    assert faults(hall(), line((0, 0), (0, 2.35))) == (
        "walker 1 runs into 'north wall' at 9:00:01, at (0.00, 2.29, 0.00)",
    )


@pytest.mark.parametrize(("sunk", "found"), [(0.009, 0), (0.011, 1)])
def test_a_wall_or_a_person_may_be_pressed_by_a_centimetre(sunk, found):
    y = 2.5 - RADIUS + sunk
    assert len(faults(hall(), line((-2, y), (2, y)))) == found
    y = 2 * RADIUS - sunk
    assert len(faults(hall(), line((-2, 0), (2, 0)), line((2, y), (-2, y)))) == found


def test_what_is_met_only_between_two_steps_is_found():
    # The steps are 14 cm long, and their ends are 19.8 cm from the wire.
    wire = block("wire", (0.07, 0.0701), (0.185, 0.1851), (0, 2))
    assert told(hall(wire), line((-2.8, 0), (2.8, 0))) == ["walker 1 runs into 'wire'"]
    passing = line((-2.8, 0), (2.8, 0)), line((2.94, 0.38), (-2.66, 0.38))
    assert told(hall(), *passing) == ["walker 1 collides with walker 2"]


@pytest.mark.parametrize(
    ("z", "met"), [((0, 0.26), False), ((0, 0.3), True), ((1.7, 1.8), True), ((1.76, 1.8), False)]
)
def test_the_cylinder_reaches_from_above_a_step_to_the_top_of_the_head(z, met):
    world = hall(block("thing", (-1, 1), (0.1, 1), z))
    assert told(world, line((-2, 0), (2, 0))) == ["walker 1 runs into 'thing'"] * met


def test_a_carrier_is_checked_where_the_load_is():
    assert not faults(hall(), line((0, 0), (0, 2), heading=0.0), radius=0.4, offset=0.2)
    assert faults(hall(), line((0, 0), (0, 2), heading=math.pi / 2), radius=0.4, offset=0.2)


def test_nobody_appears_inside_a_solid_or_through_a_table():
    world = hall(block("core", (-2, 2), (-2, 2), (0, 2.4)))
    assert told(world, line((0, 0), (0, 0))) == ["walker 1 is inside 'core'"]
    world = hall(block("table", (-2, 2), (-2, 2), (0.7, 0.75)))
    assert told(world, line((1, 0), (1, 0))) == ["walker 1 runs into 'table'"]


@pytest.mark.parametrize("radius", [0.2, 0.7])
@pytest.mark.parametrize(("rise", "going"), [(0.17, 0.29), (0.25, 0.22)])
def test_treads_are_ground_but_a_box_on_them_is_not(rise, going, radius):
    world, track = flight(rise, going)
    assert faults(world, track, radius=radius) == faults(world, track[::-1], radius=radius) == ()
    box = block("box", (3 * going, 4 * going), (0.15, 0.5), (4 * rise, 4 * rise + 0.7))
    blocked = World.from_parts([*world.parts(), box])
    assert told(blocked, track, radius=radius) == ["walker 1 runs into 'box'"]


def test_the_side_of_a_flight_is_a_wall_and_nobody_wades_through_it():
    world, track = flight(0.17, 0.29)
    assert not faults(world, line((-1, 1.2), (2, 1.2)))
    assert "walker 1 runs into 'step 3'" in told(world, line((-1, 1.15), (2, 1.15)))
    track[:, 2] = 0.0
    assert "walker 1 runs into 'step 2'" in told(world, track)


def test_shelves_are_no_stairs():
    shelves = [block("shelf", (-1, 1), (0.15, 1), (z, z + 0.02)) for z in (0.2, 0.4)]
    assert told(hall(*shelves), line((-2, 0), (2, 0))) == ["walker 1 runs into 'shelf'"]


@pytest.mark.parametrize(("z", "wrong"), [(0.02, False), (0.05, True), (-0.15, True), (3, True)])
def test_nobody_hovers_or_sinks(z, wrong):
    assert told(hall(), line((0, 1, z), (2, 1, z))) == ["walker 1 is not on the ground"] * wrong


@pytest.mark.parametrize(("gap", "wrong"), [(0.05, False), (0.4, True)])
def test_a_crack_may_be_crossed_but_not_a_hole(gap, wrong):
    slabs = [block("slab", x, (-1, 1), (-0.1, 0)) for x in ((-3, 0), (gap, 3))]
    found = told(World.from_parts(slabs), line((-2, 0), (2, 0)))
    assert found == ["walker 1 is not on the ground"] * wrong


@pytest.mark.parametrize(("up", "meet"), [(1.5, True), (1.9, False)])
def test_people_on_two_storeys_pass_each_other(up, meet):
    world = hall(block("deck", (-3, 3), (-1, 1), (up - 0.05, up)))
    found = told(world, line((-2, 0, 0), (2, 0, 0)), line((2, 0, up), (-2, 0, up)))
    assert ("walker 1 collides with walker 2" in found) is meet
    assert bool(found) is meet


def test_a_wide_carrier_is_met_from_afar():
    tracks = line((-1, 0), (-1, 0)), line((3, 0), (0.65, 0))
    assert told(hall(), *tracks, radius=np.array([1.5, 0.2])) == ["walker 1 collides with walker 2"]


def test_those_who_have_gone_are_in_nobodys_way():
    gone = line((0, 0), (0, 0))
    gone[13:] = np.nan
    assert not faults(hall(), gone, line((-2, 0), (2, 0)))
    gone[13:19] = 0.0
    assert faults(hall(), gone, line((-2, 0), (2, 0)))


def test_a_shut_door_stops_people_on_its_own_storey():
    world, doors = hall(*partition(0.9)), [Door("gate", SPAN)]
    assert not faults(world, line((-2, 0), (-0.215, 0)), doors=doors)
    for end in (-0.205, 2):
        found = told(world, line((-2, 0), (end, 0)), doors=doors)
        assert found == ["walker 1 runs into the shut door 'gate'"]
    world = hall(block("deck", (-3, 3), (-1, 1), (2.2, 2.3)))
    assert not faults(world, line((-2, 0, 2.3), (2, 0, 2.3)), doors=doors)


def test_a_door_is_open_only_when_it_is_due_to_be_or_is_held():
    world, away = hall(*partition(0.9)), line((-2, 0), (-1, 0))
    assert not faults(world, away, doors=[Door("gate", SPAN, [(0, BEGINS)])], shut=False)
    doors = [Door("gate", SPAN, [(BEGINS + 1, math.inf)])]
    assert not faults(world, line((-0.3, 0), (0.3, 0)), doors=doors, shut=False)
    assert faults(world, away, doors=doors, shut=False) == (
        "the door 'gate' is open with nobody in its doorway at 9:00:01, when it is due to be shut",
    )


@pytest.mark.parametrize("shift", [(0.2, 0, 0, 0), (0, 0, 0.3, 0)])
def test_nobody_jumps(shift):
    track = line((0, 0), (0, 0))
    track[15:] += shift
    assert told(hall(), track)[0] == "walker 1 jumps"


def test_a_beat_begins_where_the_last_one_ended():
    crowd = Crowd(hall(), [Person("walker", Place((0, 0)))])
    check = CrowdCheck(crowd, Shapes(np.array([RADIUS]), np.zeros(1), np.array([HEIGHT])))
    for beat, x in enumerate((0, 0.05)):
        times = STEP * (np.arange(STEPS + 1) + STEPS * beat)
        poses = line((x, 0), (x, 0), beats=1)[:, None]
        check(Stretch(times, np.array([0]), poses, np.zeros(1), np.zeros(0, bool)))
    assert check.faults == ("walker jumps at 0:00:00, at (0.05, 0.00, 0.00)",)


@pytest.mark.parametrize("value", [np.nan, 1e300])
def test_a_pose_that_is_no_number_is_a_fault(value):
    track = line((0, 0), (1, 0))
    track[15, 2] = value
    assert told(hall(), track) == ["walker 1 has no proper place"]


def test_faults_are_bounded():
    assert len(faults(hall(), *[line((0, 0), (1, 0))] * 30)) == MAX_FAULTS


def test_what_is_kept_does_not_grow_with_time():
    crowd = Crowd(hall(), [Person("walker", Place((0, 0)))])
    check = CrowdCheck(crowd, Shapes(np.array([RADIUS]), np.zeros(1), np.array([HEIGHT])))
    sizes = []
    for beat in range(200):
        times = STEP * (np.arange(STEPS + 1) + STEPS * beat)
        poses = np.column_stack([np.cos(times), np.sin(times), 0 * times, times])[:, None]
        check(Stretch(times, np.array([0]), poses, np.zeros(1), np.zeros(0, bool)))
        if beat in (20, 199):
            sizes.append(len(pickle.dumps(check)))
    assert sizes[0] == sizes[1] and not check.faults


def test_a_floor_plan_far_from_the_origin_has_its_walls():
    heights, far = np.zeros((10, 10)), np.array([500_000.0, 4_000_000.0])
    heights[:5, 5] = np.nan
    plan = FloorPlan(heights, north_up(10, 1.0, far))
    assert not faults(plan, line(far + (3, 4.8), far + (7, 4.8)))
    assert told(plan, line(far + (3, 4.82), far + (7, 4.82))) == ["walker 1 runs into 'wall'"]


@pytest.mark.parametrize(
    ("start", "end", "what"),
    [
        ((2, 4.3), (7, 4.3), None),
        ((2, 4.4), (7, 4.4), "goes onto ground of the type 'water'"),
        ((2, 4), (2, 9), "goes onto a cell with no data"),
        ((4, 2), (-1, 2), "goes off the map"),
    ],
)
def test_on_terrain_people_keep_to_open_ground(start, end, what):
    heights, cover = np.zeros((10, 10)), np.zeros((10, 10), int)
    heights[8, 2], cover[5, 5] = np.nan, 1
    terrain = land(heights, 1.0, cover=cover, ground_types=("paved", "water"))
    assert told(terrain, line(start, end))[:1] == [f"walker 1 {what}"] * bool(what)


def test_on_terrain_people_keep_to_the_height_of_the_slope():
    terrain = land(np.tile(0.3 * np.arange(10), (10, 1)), 1.0)
    track = line((2, 4, 0.6), (7, 4, 2.1))
    assert not faults(terrain, track)
    track[:, 2] = 0.3 * np.round(track[:, 0] * 2) / 2
    assert told(terrain, track) == ["walker 1 is not on the ground"]


def test_touches_of_random_triangles_agree_with_fcl():
    rng, floor, answers = np.random.default_rng(0), hall().parts()[0], []
    for _ in range(300):
        corners = rng.uniform((-1.2, -1.2, -0.5), (1.2, 1.2, 3.0), (3, 3))
        corners[:, 2] = np.where(rng.random(3) < 0.3, corners[0, 2], corners[:, 2])
        normal = np.cross(*np.diff(corners, axis=0))
        if corners[:, 2].min() < 0.3 and abs(normal[2]) > 0.8 * np.linalg.norm(normal):
            continue  # It may be a ramp.
        track = line(*rng.uniform(-0.4, 0.4, (2, 2)), beats=1)
        world = World.from_parts([floor, Part("shard", corners, np.array([[0, 1, 2]]))])
        thin, thick = (_fcl_touches(corners, track, grown) for grown in (-0.002, 0.002))
        if thin == thick:
            answers.append(thin)
            assert bool(faults(world, track)) == thin
    assert min(answers.count(True), answers.count(False)) > 60


def _fcl_touches(corners, track, grown):
    model = fcl.BVHModel()
    model.beginModel(1, 3)
    model.addSubModel(corners, np.array([[0, 1, 2]]))
    model.endModel()
    bottom, top = 0.27 - grown, HEIGHT - 0.01 + grown
    shard = fcl.CollisionObject(model)
    body = fcl.CollisionObject(fcl.Cylinder(RADIUS - 0.01 + grown, top - bottom))
    for x, y in np.linspace(track[0, :2], track[-1, :2], 100):
        body.setTranslation(np.array([x, y, (bottom + top) / 2]))
        if fcl.collide(shard, body):
            return True
    return False


def test_on_a_terrain_a_door_stands_on_the_ground_whatever_its_z():
    terrain = Terrain(np.full((9, 9), 100.0), north_up(9, 1.0, (-4.5, -4.5)))
    door, track = Door("gate", ((0, -1, 0), (0, 1, 0))), line((-2, 0, 100), (2, 0, 100))
    assert told(terrain, track, doors=[door]) == ["walker 1 runs into the shut door 'gate'"]
