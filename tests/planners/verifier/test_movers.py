"""Contacts with moving obstacles, at frames and between them, each beside a near miss."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from mannequin.skeleton import BODY_NAMES
from planners.verifier import verify
from tests.bullet import clearance
from tests.figures import (
    RATE,
    body,
    fitted_box,
    mesh_load,
    motion_of,
    part,
    standing,
    stepping,
    task_for,
)
from worlds.moving import Mover, Timetable
from worlds.referee import Obstacles
from worlds.shapes import Mesh, box, extrusion, join, tube
from worlds.world import World

BOX = fitted_box()
SAME_MESH = mesh_load(Mesh(BOX.vertices, BOX.faces))
STILL = motion_of(*standing())
CROWN = STILL.capsules[0, 0, body("head"), [5, 6]].sum()
SHEET = box((0, 0.002), (-1, 1), (0.01, 2))
PEBBLE = box((-0.005, 0.005), (-0.005, 0.005), (-0.005, 0.005))


def mover(mesh, *keys, repeat=False, name="cart"):
    """The keys' times are in frames."""
    timetable = Timetable(np.divide(keys, (RATE, 1, 1, 1, 1)), repeat)
    return Mover(name, World.from_parts([part("a part", mesh)]), timetable)


def faults(motion, *movers, load=None):
    found = verify(task_for(motion, load=load), motion, movers=movers).faults
    return [fault for fault in found if fault.parts[1] in {each.name for each in movers}]


def contacts(motion, *movers, load=None):
    found = faults(motion, *movers, load=load)
    assert all(fault.kind == "collision" for fault in found)
    return [(fault.frame, fault.parts[0]) for fault in found]


def test_a_walk_that_passes_alone_fails_when_a_cart_crosses_it():
    motion = motion_of(*stepping())
    task, shape = task_for(motion), box((-0.3, 0.3), (-0.3, 0.3), (0, 1))
    assert verify(task, motion, movers=[mover(shape, (0, 1, -2, 0, 0), (40, 1, 2, 0, 0))]).passed
    verdict = verify(task, motion, movers=[mover(shape, (0, 0, -2, 0, 0), (40, 0, 2, 0, 0))])
    assert {(fault.kind, fault.parts[1]) for fault in verdict.faults} == {("collision", "cart")}


def test_a_2_mm_sheet_that_passes_between_two_frames_strikes_every_body():
    found = contacts(STILL, mover(SHEET, (4, -50, 0, 0, 0), (5, 50, 0, 0, 0)))
    assert sorted(found) == sorted((4, name) for name in BODY_NAMES)
    assert contacts(STILL, mover(SHEET, (4, -50, 1.5, 0, 0), (5, 50, 1.5, 0, 0))) == []


@pytest.mark.parametrize(("gap", "expected"), [(-1e-4, [(4, "head")]), (5e-4, [])])
def test_a_hook_that_dips_and_is_back_by_the_next_frame_is_found(gap, expected):
    keys = [(4.2, 0, 0, 9, 0), (4.3, 0, 0, CROWN + gap, 0), (4.4, 0, 0, 9, 0)]
    assert contacts(STILL, mover(box((-1, 1), (-1, 1), (0, 1)), *keys)) == expected


@pytest.mark.parametrize(("gap", "expected"), [(-1e-4, [(0, "head")]), (5e-4, [])])
def test_laps_that_are_always_far_away_at_the_frames_are_found(gap, expected):
    keys = [(-7, 0, 0, 9, 0), (-6.9, 0, 0, CROWN + gap, 0), (-6.75, 0, 0, 9, 0)]
    assert contacts(STILL, mover(box((-1, 1), (-1, 1), (0, 1)), *keys, repeat=True)) == expected


def test_each_lap_is_found_at_its_own_time_and_none_before_the_first():
    keys = [(300, 0, 0, 9, 0), (312.2, 0, 0, 9, 0), (312.5, 0, 0, CROWN - 0.01, 0)]
    hook = mover(box((-1, 1), (-1, 1), (0, 1)), *keys, (313, 0, 0, 9, 0), (400, 0, 0, 9, 0))
    hook = replace(hook, timetable=Timetable(hook.timetable.keys, repeat=True))
    found = faults(motion_of(*standing(700)), hook)
    assert list(map(str, found)) == [
        f"frame {frame}: collision, head and cart: they touch on the way to frame {frame + 1}"
        for frame in (312, 412, 512, 612)
    ]


@pytest.mark.parametrize(
    ("first", "last", "wrong"),
    [(0, 360, True), (0, -720, True), (0, 170, False), (100, 260, True), (100, -100, False)],
)
def test_a_boom_that_turns_between_two_frames_strikes_only_what_it_passes(first, last, wrong):
    boom = tube([(0, 0, 0), (3, 0, 0)], 0.0025)
    keys = [(4, 2, 0, CROWN - 0.02, first), (5, 2, 0, CROWN - 0.02, last)]
    assert contacts(STILL, mover(boom, *keys)) == [(4, "head")] * wrong


def test_a_repeating_turn_goes_on_turning_the_same_way():
    # Its nose is at 180°, over the head, at frames 2.5, 6.5 and 10.5.
    nose = PEBBLE.moved(2, 0, CROWN - 0.05)
    fan = mover(nose, (0.5, 2, 0, 0, 0), (4.5, 2, 0, 0, 360), repeat=True)
    assert contacts(STILL, fan) == [(2, "head"), (6, "head")]


@pytest.mark.parametrize("shift", [0, 500_000])
@pytest.mark.parametrize(("gap", "wrong"), [(0.001, False), (-0.001, True)])
def test_a_roof_that_keeps_pace_counts_to_a_millimetre(gap, wrong, shift):
    q, contact = standing()
    q[:, 0] = shift + np.arange(10) * 0.05
    keys = [(0, shift, 0, CROWN + gap, 0), (9, shift + 0.45, 0, CROWN + gap, 90)]
    roof = mover(box((-1, 1), (-1, 1), (0, 0.1)), *keys)
    assert contacts(motion_of(q, contact), roof) == [(0, "head")] * wrong


def test_a_body_that_starts_inside_a_mover_collides_unless_the_mover_is_hollow():
    solid, cavity = box((-2, 2), (-2, 2), (-2, 3)), box((-1, 1), (-1, 1), (-1, 2))
    found = faults(STILL, mover(solid.moved(7, 0, 0), (0, 0, -7, 0, 90)))
    assert {fault.parts[0] for fault in found} == set(BODY_NAMES)
    assert str(found[0]) == "frame 0: collision, pelvis and cart: the first is inside the second"
    hollow = join([solid, Mesh(cavity.vertices, cavity.faces[:, ::-1])])
    assert contacts(STILL, mover(hollow, (0, 0, 0, 0, 0))) == []


@pytest.mark.parametrize("load", [BOX, SAME_MESH], ids=["box", "mesh"])
def test_a_mover_that_starts_inside_the_load_collides(load):
    motion = motion_of(*standing(), load)
    pebble = mover(PEBBLE, (0, *motion.T_world_load[0, :3, 3], 30))
    assert set(contacts(motion, pebble, load=load)) == {(0, "load")}


@pytest.mark.parametrize("load", [BOX, SAME_MESH], ids=["box", "mesh"])
@pytest.mark.parametrize(("gap", "wrong"), [(-1e-4, True), (5e-4, False)])
def test_a_sheet_that_darts_at_the_load_is_found(load, gap, wrong):
    motion = motion_of(*standing(), load)
    front = motion.T_world_load[0, 0, 3] + BOX.size[0] / 2
    keys = [(4, 5, 0, 0, 0), (4.6, front + gap, 0, 0, 0), (5, 5, 0, 0, 0)]
    assert contacts(motion, mover(SHEET, *keys), load=load) == [(4, "load")] * wrong


@pytest.mark.parametrize(("y", "wrong"), [(0, False), (0.12, True)])
def test_a_concave_load_stays_concave(y, wrong):
    w = BOX.size[1] / 2
    outline = [(-0.15, -w), (0.4, -w), (0.4, -0.1), (0.2, -0.1), (0.2, 0.1), (0.4, 0.1), (0.4, w)]
    load = mesh_load(extrusion([*outline, (-0.15, w)], (-0.1, 0.1)))
    motion = motion_of(*standing(), load)
    x = motion.T_world_load[0, 0, 3] + 0.3
    pebble = mover(PEBBLE, (4, x, y, 3, 0), (5, x, y, 0.1, 45))
    assert contacts(motion, pebble, load=load) == [(4, "load")] * wrong


def test_every_person_is_checked_against_every_mover():
    q, contact = standing()
    pair = motion_of(np.stack([q, q + 2 * np.eye(q.shape[1])[1]], 1), np.stack([contact] * 2, 1))
    near, far = (mover(PEBBLE, (0, 0, y, CROWN - 0.02, 0), name=f"at {y}") for y in (0, 2))
    assert {fault.parts for fault in faults(pair, near, far)} == {
        ("head of person 1", "at 0"),
        ("head of person 2", "at 2"),
    }


@pytest.mark.parametrize(("period", "turn"), [(1e-6, 0), (1e-300, 0), (1, 3.6e7)])
def test_a_mover_too_fast_to_check_fails_only_if_it_is_near(period, turn):
    def whirling(x):
        return mover(SHEET, (0, x, 0, 0, 0), (period, x, 0, 0, turn), repeat=True)

    (fault,) = faults(STILL, whirling(0.5))
    assert "too fast to check" in fault.detail
    assert faults(STILL, whirling(3)) == []


def test_fcl_is_not_asked_about_a_mover_that_stays_far_away(monkeypatch):
    made, make = [], Obstacles.__init__
    monkeypatch.setattr(Obstacles, "__init__", lambda *a: made.append(a[1]) or make(*a))
    far, near = (mover(PEBBLE, (0, x, -3, 1, 0), (9, x, 3, 1, 0), name=f"{x}") for x in (2, 0))
    assert faults(STILL, far, near)
    assert near.world in made
    assert far.world not in made


def tumbling(rng, load):
    """Two frames of a person and a load that move and turn, and a box that wanders past them."""
    q, contact = standing(2)
    q[:, 2] += 5
    motion = motion_of(q, contact, load)
    motion.capsules[1, ..., :6] += np.tile(rng.normal(0, 0.3, 3), 2)
    poses = motion.T_world_load
    poses[:, 0, 3] += 0.4
    poses[1, :3, 3] += rng.normal(0, 0.3, 3)
    poses[1, :3, :3] = Rotation.from_rotvec(rng.normal(0, 0.8, 3)).as_matrix() @ poses[0, :3, :3]
    places = rng.normal((0.6, 0, 6.1, 0), (0.7, 0.7, 0.2, 120), (3, 4))
    return motion, np.column_stack([(-0.2, rng.uniform(0.2, 0.8), 1.1), places])


def seen_from(keys, motion, samples):
    """The motion at many moments, in the frame of what keeps to these keys."""
    shares = np.linspace(0, 1, samples)
    *origin, heading = (np.interp(shares, keys[:, 0], column) for column in keys.T[1:])
    origins = np.transpose(origin)
    R = Rotation.from_euler("z", heading[:, None], degrees=True).as_matrix()
    capsules = np.linspace(*motion.capsules, samples)
    for end in (slice(0, 3), slice(3, 6)):
        capsules[:, 0, :, end] = (capsules[:, 0, :, end] - origins[:, None]) @ R
    poses = np.linspace(*motion.T_world_load, samples)
    turns = Slerp([0, 1], Rotation.from_matrix(motion.T_world_load[:, :3, :3]))(shares)
    poses[:, :3, :3] = R.mT @ turns.as_matrix()
    poses[:, :3, 3] = np.matvec(R.mT, poses[:, :3, 3] - origins)
    return replace(motion, time=shares, capsules=capsules, T_world_load=poses)


def test_the_bodies_that_are_struck_are_those_that_dense_sampling_finds():
    rng, total, half = np.random.default_rng(3), 0, np.array([0.3, 0.02, 0.05])
    plank = box(*zip(-half, half, strict=True))
    for _ in range(20):
        motion, keys = tumbling(rng, BOX)
        capsules = seen_from(keys, motion, 800).capsules[:, 0]
        points = np.linspace(capsules[..., :3], capsules[..., 3:6], 20)
        outside = np.linalg.norm(np.maximum(np.abs(points) - half, 0), axis=-1)
        gaps = outside.min(axis=(0, 1)) - capsules[0, :, 6]
        found = {name for _, name in contacts(motion, mover(plank, *keys), load=BOX)} - {"load"}
        assert set(np.compress(gaps < 0, BODY_NAMES)) <= found
        assert found <= set(np.compress(gaps < 0.008, BODY_NAMES))
        total += len(found)
    assert total > 20


def test_a_turning_load_strikes_a_turning_mover_when_pybullet_says_so():
    rng, answers = np.random.default_rng(4), []
    for _ in range(40):
        motion, keys = tumbling(rng, BOX)
        plank = mover(box((0.1, 0.5), (-0.02, 0.02), (-0.05, 0.05)), *keys)
        relative = seen_from(keys, motion, 600)
        nobody = np.tile([0.0, 0, 9, 0, 0, 10, 0.1], (600, 1, 1, 1))
        gap = clearance(plank.world, replace(relative, capsules=nobody), BOX)
        if not -0.001 < gap < 0.008:
            answers.append(gap < 0)
            for load in (BOX, SAME_MESH):
                struck = {name for _, name in contacts(motion, plank, load=load)}
                assert ("load" in struck) == (gap < 0)
    assert 8 < sum(answers) < len(answers) - 8
