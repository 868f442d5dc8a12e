"""Stepping over, climbing and jumping do all that `abilities` says, as the verifier judges."""

import math

import numpy as np
import pytest

from mannequin.balance import centre_of_mass
from mannequin.manoeuvres.abilities import abilities, run_up
from mannequin.manoeuvres.clips import Stance
from mannequin.manoeuvres.moves import climb, jump, step_over
from mannequin.skeleton import FOOT, HAND
from tests.figures import dof, part
from tests.mannequin.manoeuvres.grounds import (
    ANYONE,
    ORIGIN,
    PEOPLE,
    RATE,
    at_ease,
    faults_of,
    gap,
    hurdle,
    ledge,
    terrace,
)
from worlds import World, shapes

everyone = pytest.mark.parametrize("person", PEOPLE, ids=lambda person: f"{person.stature}m")


@everyone
@pytest.mark.parametrize(
    ("high", "deep", "off"), [(1, 1, 0.05), (1, 0.05, -0.05), (0.6, 1, 0), (0.05, 1, -0.05)]
)
def test_every_hurdle_within_the_abilities_is_stepped_over(person, high, deep, off):
    able = abilities(person)
    world, clip = hurdle(person, high * able.hurdle, deep * able.hurdle_depth, off)
    assert faults_of(world, person, clip) == []


@everyone
@pytest.mark.parametrize(
    ("share", "off"), [(1, 0.05), (0.6, -0.05), (0.1, 0), (-0.1, 0), (-0.6, 0.05), (-1, -0.05)]
)
def test_every_ledge_within_the_abilities_is_climbed(person, share, off):
    able = abilities(person)
    rise = share * (able.ledge_up if share > 0 else able.ledge_down)
    world, clip = ledge(person, rise, off)
    assert faults_of(world, person, clip) == []
    capsules, edge = person.capsules(clip.q), run_up(person, "climb", rise)[0] + off
    assert (capsules[..., [0, 3]] + capsules[..., 6:]).max() < edge + able.ledge_depth


@everyone
@pytest.mark.parametrize(
    ("wide", "up", "off"), [(1, 1, 0.05), (1, -1, 0.05), (0.6, 0, -0.05), (0.15, -1, 0)]
)
def test_every_gap_within_the_abilities_is_jumped(person, wide, up, off):
    able = abilities(person)
    world, clip = gap(person, wide * able.gap, up * able.jump_rise, off)
    assert faults_of(world, person, clip) == []


@pytest.mark.parametrize("rate", [47, 240])
def test_the_frame_rate_is_free(rate):
    for world, clip in (
        hurdle(ANYONE, 0.49, 0.3, rate=rate),
        ledge(ANYONE, -0.63, rate=rate),
        gap(ANYONE, 1.1, rate=rate),
    ):
        assert faults_of(world, ANYONE, clip, rate) == []


def test_what_is_out_of_range_gives_no_clip():
    able = abilities(ANYONE)
    refused = [
        hurdle(ANYONE, able.hurdle + 0.01, 0.1),
        hurdle(ANYONE, 0.3, able.hurdle_reach + 0.01),
        hurdle(ANYONE, 0.3, 0.1, off=0.06),
        ledge(ANYONE, able.ledge_up + 0.01),
        ledge(ANYONE, -able.ledge_down - 0.01),
        ledge(ANYONE, 0.4, off=-0.06),
        gap(ANYONE, able.gap + 0.01),
        gap(ANYONE, 0.5, -able.jump_rise - 0.01),
        gap(ANYONE, 0.5, off=0.06),
    ]
    assert [clip for _, clip in refused] == [None] * len(refused)


def test_nobody_jumps_to_where_there_is_no_ground():
    near = run_up(ANYONE, "jump", 0.0)[0]
    world = terrace((-2, near, 0), (near + 1.5, 5, 0))
    assert jump(world, ANYONE, at_ease(ANYONE), ORIGIN, RATE, near, 0.8, 0.0) is None


def test_the_ground_corrects_a_rise_that_was_misjudged():
    near = run_up(ANYONE, "climb", 0.4)[0]
    world = terrace((-2, near, 0), (near, 5, 0.47))
    clip = climb(world, ANYONE, at_ease(ANYONE), ORIGIN, RATE, near, 0.4)
    assert clip.end.z == pytest.approx(0.47)
    assert faults_of(world, ANYONE, clip) == []


def test_a_clip_begins_at_its_pose_and_ends_in_it_moved_wherever_it_is():
    heading, (near, beyond) = 2.0 + math.tau, run_up(ANYONE, "step_over", 0.4)
    start, pose = Stance(30.0, -20.0, 5.0, 2.0), at_ease(ANYONE).copy()
    pose[:3] += start[:3]
    pose[dof("root_yaw")], pose[dof("head_twist")] = heading, 0.5
    boxes = shapes.box((-2, 5), (-2, 2), (-1, 0)), shapes.box((near, near + 0.2), (-2, 2), (0, 0.4))
    world = World.from_parts(
        part("block", box.turned(math.degrees(heading)).moved(*start[:3])) for box in boxes
    )
    clip = step_over(world, ANYONE, pose, start, RATE, near, 0.2, 0.4)
    way, moved = (near + 0.2 + beyond) * np.array([math.cos(2.0), math.sin(2.0)]), pose.copy()
    moved[:2] += way
    assert (clip.q[0] == pose).all()
    assert clip.q[-1] == pytest.approx(moved, abs=1e-6)
    assert clip.end == pytest.approx((*(start[:2] + way), 5.0, 2.0))
    assert np.abs(clip.q[[1, -1]] - clip.q[[0, -2]]).max() < 0.05
    assert faults_of(world, ANYONE, clip, start=start) == []


def test_a_jump_crouches_swings_the_arms_and_falls_at_one_g():
    rate = 120
    _, clip = gap(ANYONE, 1.1, rate=rate)
    capsules = ANYONE.capsules(clip.q)
    aloft = np.flatnonzero(capsules[:, FOOT[0], [2, 5]].min(axis=1) > 0.06)
    fall = np.diff(centre_of_mass(capsules[aloft]), 2, axis=0) * rate**2
    assert len(aloft) / rate > 0.25
    assert fall == pytest.approx(np.tile((0, 0, -9.81), (len(fall), 1)), abs=0.01)
    assert clip.q[: aloft[0], 2].min() < ANYONE.hip_height - 0.2
    hand = capsules[:, HAND[0], 0] - clip.q[:, 0]
    assert hand[: aloft[0]].min() < 0.0 and hand[aloft].max() > 0.5
