"""Whole-body motion from tracks that are made up, measured, or walked by a crowd."""

from dataclasses import replace

import numpy as np
import pytest

from experiments.crowds import doorways, whole_bodies
from experiments.crowds.plans import Plan, rectangle
from experiments.crowds.tracks import tracked
from experiments.gait import grounds
from mannequin import Load, Mannequin
from mannequin.gait.pace import utmost_speeds
from mannequin.skeleton import FOOT, ROOT_YAW
from mannequin.smoothing import smoothed
from planners import Place
from planners.crowds import Crowd, Door, Person
from planners.crowds.bodies.leaves import verify_walk
from planners.crowds.bodies.tracks import Bodies
from planners.crowds.run import simulate_crowd
from planners.crowds.stretches import Stretch
from planners.crowds.throng.shapes import shapes_of
from planners.crowds.times import STEP, STEPS
from worlds import InputError, Terrain
from worlds.raster import north_up

HALL = Plan((-20, 20), (-20, 20)).world
BOX = Load.box((0.3, 0.5, 0.3), 8)
SPAN = ((0.1, -0.45, 0), (0.1, 0.45, 0))


def gap(width, length=0.2):
    walls = [rectangle((0, length), (side * width / 2, side * 5)) for side in (-1, 1)]
    return Plan((-5, 5), (-5, 5), walls).world


def headed(x, y, z):
    """Poses that turn toward their way at 200°/s."""
    moves = np.diff(x + 1j * y)
    headings = [np.angle(moves[(np.abs(moves) > 0.005).argmax()])]
    for move in moves:
        turn = np.angle(move * np.exp(-1j * headings[-1])) * (abs(move) > 0.005)
        headings.append(headings[-1] + np.clip(turn, -3.5 * STEP, 3.5 * STEP))
    return np.column_stack([x, y, z, np.angle(np.exp(1j * np.array(headings)))])


def through(*keys, height=lambda x, _: 0 * x):
    """In straight lines between keys of time, x and y, so the velocity jumps at each."""
    when, x, y = np.array(keys, float).T
    times = np.arange(round(when[-1] / STEP) + 1) * STEP
    x, y = np.interp(times, when, x), np.interp(times, when, y)
    return headed(x, y, height(x, y))


def alone(world=HALL, doors=(), filmed=None, **traits):
    person = Person("walker", Place((0, 0)), whole_body=True, **traits)
    return Crowd(world, [person], doors=doors, filmed=filmed)


def walked(crowd, *spells, seed=0):
    """Each spell is the time at which it begins, and its poses."""
    bodies = Bodies(crowd, shapes_of(crowd))
    for begins, poses in spells:
        padded = np.vstack([poses, np.full((STEPS, 4), np.nan)])
        for first in range(0, len(poses) - 1, STEPS):
            times = begins + STEP * (first + np.arange(STEPS + 1))
            shut = np.array([door.opens(times[1]) > times[1] for door in crowd.doors], bool)
            beat = padded[first : first + STEPS + 1, None]
            bodies(Stretch(times, np.array([0]), beat, np.zeros(1), shut))
    return bodies.walks(seed)


def passed(crowd, poses):
    (walk,) = walked(crowd, (0.0, poses))
    assert walk.motion is not None, walk.reason
    assert verify_walk(walk).passed
    return walk


def pelvis(walk, times):
    when = np.asarray(times) - walk.begins
    return np.column_stack([np.interp(when, walk.motion.time, q) for q in walk.motion.q[:, 0].T])


@pytest.mark.parametrize("load", [None, BOX])
@pytest.mark.parametrize(("speed", "most"), [(0.6, 0.1), (1.4, 0.25), (2.5, 0.5)])
def test_a_body_keeps_time_with_a_track_that_starts_and_stops_at_once(speed, most, load):
    walk = passed(alone(load=load), through((0, 0, 0), (6, 6 * speed, 0)))
    times = np.arange(121) * STEP
    x, y = pelvis(walk, times)[:, :2].T
    away = np.hypot(x - speed * times, y)
    assert walk.strays_m == pytest.approx(away.max()) and away.max() < most
    assert away[40:80].max() < 0.08
    assert walk.task.goal.position == pytest.approx((6 * speed, 0), abs=0.02)
    assert (walk.motion.T_world_load is None) == (load is None)


def test_a_body_turns_before_it_sets_off_the_other_way():
    walk = passed(alone(), through((0, 0, 0), (3, 4, 0), (6, 4, 0), (9, 0, 0)))
    turned = np.abs(pelvis(walk, [4.0, 6.0, 7.5])[:, ROOT_YAW])
    assert turned[0] < 0.1 and turned[1] > 1.0 and turned[2] == pytest.approx(np.pi, abs=0.3)
    assert walk.strays_m < 0.6


def test_someone_who_creeps_in_a_jam_does_not_mark_time():
    walk = passed(alone(), through((0, 0, 0), (30, 0.3, 0)))
    assert walk.motion.foot_contact.all(axis=2).mean() > 0.75
    assert walk.strays_m < 0.12


def test_the_shoulders_keep_off_a_wall_that_the_cylinder_touches():
    crowd = alone()
    y = 20 - shapes_of(crowd).radius[0]
    walk = passed(crowd, through((0, 0, y), (3, 4, y)))
    capsules = walk.motion.capsules
    assert (capsules[..., [1, 4]] + capsules[..., 6:]).max() < 20
    assert 0.05 < y - pelvis(walk, [1.5])[0, 1] < 0.15


@pytest.mark.parametrize(("width", "degrees"), [(0.7, 0), (0.44, 83)])
def test_a_gap_narrower_than_the_shoulders_is_passed_sideways(width, degrees):
    walk = passed(alone(gap(width, 1.1)), through((0, -2, 1), (2, -0.3, 0), (5, 1.4, 0), (6, 2, 1)))
    q = walk.motion.q[:, 0]
    assert np.degrees(q[(q[:, 0] > 0.55).argmax(), ROOT_YAW]) == pytest.approx(degrees, abs=10)


def test_a_track_that_no_body_can_walk_has_a_reason_and_no_motion():
    (walk,) = walked(alone(gap(0.25)), (60.0, through((0, -1, 0), (2, 1, 0))))
    assert walk.motion is None and walk.begins == 60.0
    assert "40 attempts failed; in the last, at 0:01" in walk.reason
    with pytest.raises(InputError, match="no motion to verify"):
        verify_walk(walk)


@pytest.mark.parametrize("load", [None, BOX])
@pytest.mark.parametrize("riser", [0.18, -0.18])
def test_stairs_are_walked_with_a_halt_and_a_side_step(riser, load):
    def ramp(x, _):
        return np.clip((x - 1.5) / 0.28 + 0.5, 0, 12) * riser

    keys = (0, 2.1, 0), (2, 3, 0), (5, 3, 0), (6, 3.3, 0.2), (8, 3.3, 0.2), (12, 5.2, 0.2)
    walk = passed(alone(grounds.stairs(riser, 0.28, 12), load=load), through(*keys, height=ramp))
    assert walk.motion.capsules[-1, 0, list(FOOT), 2] == pytest.approx(12 * riser, abs=0.07)
    assert walk.strays_m < 0.3


def test_a_climb_that_is_too_fast_is_begun_early_and_ended_late():
    def ramp(x, _):
        return np.clip((x - 1.5) / 0.28 + 0.5, 0, 12) * 0.18

    poses = through((0, 0, 0), (6, 6, 0), height=ramp)
    walk = passed(alone(grounds.stairs(0.18, 0.28, 12)), poses)
    x, z = pelvis(walk, [1.5, 3.0, 4.5])[:, [0, 2]].T
    assert x[0] > 1.8 and x[2] < 4.2 and x[1] == pytest.approx(3.0, abs=0.15)
    assert (z[2] - z[0]) / 3 < utmost_speeds(Mannequin()).climbing


def test_a_hill_far_from_the_origin_is_walked_on_a_strip():
    east, north = np.meshgrid(np.arange(40.0), np.arange(40.0))
    transform = np.array(north_up(40, 1.0), float)
    transform.reshape(2, 3)[:, 2] += (500_000, 5_000_000)
    hill = Terrain(1500 + 3 * np.exp(-((east - 20) ** 2 + (north - 20) ** 2) / 60), transform)

    def height(x, y):
        return hill.heights_at(hill.to_cells(np.column_stack([x, y])))

    poses = through((0, 500_012, 5_000_018), (8, 500_020, 5_000_020), height=height)
    walk = passed(alone(hill), poses)
    assert walk.motion.capsules[-1, 0, FOOT[0], 2] == pytest.approx(1503, abs=0.1)
    assert np.ptp(walk.task.world.bounds[:, 1]) < 15


@pytest.mark.parametrize(
    ("shut", "keys"),
    [
        ([(0, 5)], [(0, -3, 0), (2, -0.13, 0), (5, -0.13, 0), (8, 4, 0)]),
        ([(2.5, 9)], [(0, -3.15, 0), (5, 3.85, 0)]),
    ],
)
def test_a_body_keeps_off_a_door_while_it_is_shut(shut, keys):
    far = Door("far", ((-4, 4, 0), (-4, 5, 0)))
    walk = passed(alone(gap(0.9), [far, Door("near", SPAN, shut)]), through(*keys))
    (door,) = walk.shut
    assert door.name == "near"
    assert door.shut == ((shut[0][0], min(shut[0][1], keys[-1][0])),)
    (fault, *_) = verify_walk(walk._replace(shut=(replace(door, shut=[(0, 9)]),))).faults
    assert (fault.kind, fault.parts[1]) == ("collision", "near")


def test_each_spell_is_a_walk_and_nobody_is_in_two_places():
    out, back = through((0, 0, 0), (2, 2, 0)), through((0, 2, 1), (6, -4, 1))
    walks = walked(alone(), (0.0, out), (2.5, back), (20.0, out))
    starts = np.array([walk.task.start.position for walk in walks])
    assert starts == pytest.approx(np.array([(0, 0), (2, 1), (0, 0)]), abs=0.02)
    assert walks[1].begins > walks[0].begins + walks[0].motion.time[-1]
    assert walks[2].begins == pytest.approx(19.0, abs=0.3)


def test_only_what_is_filmed_is_walked():
    poses = through((0, 0, 0), (10, 10, 0))
    walk = passed(alone(filmed=(2.25, 6.0)), poses)
    assert (walk.task.start.position[0], walk.task.goal.position[0]) == pytest.approx((2.25, 6.0))
    assert walked(alone(filmed=(30, 40)), (0.0, poses)) == ()


def test_by_default_ten_minutes_are_filmed_from_the_first_entry():
    poses = through((0, 0, 0), (4, 4, 0))
    walks = walked(alone(), (1000.0, poses), (1598.0, poses), (1700.0, poses))
    assert [walk.task.goal.position[0] for walk in walks] == pytest.approx([4.0, 2.0])


@pytest.mark.parametrize(
    ("count", "filmed", "message"),
    [
        (101, None, "101 people have whole_body, over the limit of 100"),
        (20, (0, 301), "filmed lasts 301 s, and the limit is 300 s when 20 have"),
        (1, (4000, 4100), "filmed is outside the crowd's time, 0:00 to 1:00"),
    ],
)
def test_too_much_is_refused_before_the_run(count, filmed, message):
    people = [Person(f"walker {n}", Place((0, 0)), whole_body=True) for n in range(count)]
    crowd = Crowd(HALL, people, filmed=filmed)
    with pytest.raises(InputError, match=message):
        Bodies(crowd, shapes_of(crowd))


def test_nobody_is_given_a_load_beyond_human_strength():
    with pytest.raises(InputError, match=r"200 kg is beyond human strength: .* 75\.4 kg"):
        Person("porter", Place((0, 0)), load=Load.box((0.3, 0.3, 0.3), 200))


@pytest.mark.parametrize(
    ("name", "rate", "unit"), [("040_c_56_h-.txt", 25, 1.0), ("bi_corr_400_b_03.txt", 25, 0.01)]
)
def test_measured_people_are_followed_closely(data, name, rate, unit):
    rows = np.loadtxt(data / "pedestrians" / name, usecols=(0, 2, 3))
    for person in np.unique(rows[:, 0])[:60:15]:
        heads = rows[rows[:, 0] == person, 1:] * unit
        frames = np.arange(0, len(heads) - 1, rate * STEP)
        x, y = (smoothed(np.interp(frames, np.arange(len(heads)), c), 8) for c in heads.T)
        assert passed(alone(), headed(x, y, 0 * x)).strays_m < 0.3


def test_choosing_people_changes_neither_the_crowd_nor_anyone_elses_motion():
    def run(*chosen):
        crowd = doorways.crossing(6)
        people = [replace(p, whole_body=n in chosen) for n, p in enumerate(crowd.people)]
        return tracked(replace(crowd, people=people))

    (plain, tracks), (one, _), (two, same) = run(), run(7), run(2, 7)
    assert plain.walks == () and [walk.person for walk in two.walks] == [2, 7]
    assert all(np.array_equal(a, b) for a, b in zip(tracks, same, strict=True))
    assert np.array_equal(one.walks[0].motion.q, two.walks[1].motion.q)


@pytest.mark.parametrize(
    "name", ["A door that shuts every 10 s", "Boxes through a door", "Stairs, two ways"]
)
def test_bodies_follow_a_crowd(name):
    crowd, stretches = whole_bodies.chosen(dict(whole_bodies.scenes())[name], 0), []
    result = simulate_crowd(replace(crowd, people=crowd.people[:8]), watchers=[stretches.append])
    assert result.solved, result.reason
    assert len(result.walks) == 8
    strays, inside = np.vstack(
        [whole_bodies.measured(result, stretches, w) for w in result.walks]
    ).T
    assert np.quantile(strays, 0.95) < 0.2 and np.quantile(inside, 0.95) < 0.15
