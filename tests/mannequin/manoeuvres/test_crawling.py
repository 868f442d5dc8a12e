"""Getting down, crawling and getting up, as the verifier judges."""

import itertools
import math

import numpy as np
import pytest

from mannequin.manoeuvres.abilities import abilities
from mannequin.manoeuvres.moves import crawl, get_down, get_up
from tests.figures import block, dof, room
from tests.mannequin.manoeuvres.grounds import (
    ANYONE,
    FLOOR,
    ORIGIN,
    PEOPLE,
    RATE,
    at_ease,
    crawled,
    faults_of,
    joined,
    terrace,
)
from worlds import Part, World

everyone = pytest.mark.parametrize("person", PEOPLE, ids=lambda person: f"{person.stature}m")


@everyone
def test_the_longest_cycles_and_the_sharpest_turns_are_sound(person):
    step, turn = abilities(person)[-2:]
    clips = crawled(FLOOR, person, [(step, turn), (step, -turn), (0, turn), (0, -turn), (step, 0)])
    assert faults_of(FLOOR, person, joined(clips)) == []
    assert clips[1].end == pytest.approx(
        (step * math.cos(turn / 2), step * math.sin(turn / 2), 0, turn)
    )


@everyone
def test_a_tunnel_of_the_stated_size_is_crawled_through(person):
    able = abilities(person)
    top, half = able.crawl_height, able.crawl_radius
    along = (0.55 * person.stature, 0.55 * person.stature + 0.1)
    world = room(
        block("roof", along, (-1, 1), (top, 3)),
        *(block("wall", along, y, (0, 3)) for y in ((-1, -half), (half, 1))),
    )
    clips = crawled(world, person, [(able.crawl_step, 0)] * 6)
    assert faults_of(world, person, joined(clips)) == []
    lowering = person.capsules(clips[0].q)
    assert (lowering[..., [0, 3]] + lowering[..., 6:]).max() < able.crawl_ahead
    assert (lowering[..., [0, 3]] - lowering[..., 6:]).min() > -able.crawl_behind


def test_one_gets_up_into_the_pose_that_one_left():
    pose = at_ease(ANYONE).copy()
    pose[dof("head_twist")] = 0.4
    clips = crawled(FLOOR, ANYONE, [(0.3, 0.2)], pose)
    moved = pose.copy()
    moved[:2], moved[dof("root_yaw")] = clips[1].end[:2], 0.2
    assert clips[0].end == ORIGIN
    assert clips[-1].q[-1] == pytest.approx(moved, abs=1e-6)
    assert all((a.q[-1] == b.q[0]).all() for a, b in itertools.pairwise(clips))


@pytest.mark.parametrize("grade", [0.1, -0.1])
def test_hands_and_knees_follow_a_ramp(grade):
    corners = np.array([(x, y, grade * (x - 1)) for x in (1, 5) for y in (-2, 2)], float)
    ramp = Part("ramp", corners, np.array([[0, 2, 3], [0, 3, 1]]))
    world = World.from_parts([block("floor", (-2, 1), (-2, 2), (-1, 0)), ramp])
    clips = crawled(world, ANYONE, [(0.33, 0)] * 6)
    assert clips[-1].end.z == pytest.approx(0.98 * grade, abs=0.005)
    assert faults_of(world, ANYONE, joined(clips)) == []


def test_what_cannot_be_done_gives_no_clip():
    able, pose, brink = abilities(ANYONE), at_ease(ANYONE), terrace((-2, 0.9, 0))
    down = get_down(brink, ANYONE, pose, ORIGIN, RATE).q[-1]
    assert get_down(terrace((-2, 0.4, 0)), ANYONE, pose, ORIGIN, RATE) is None
    assert crawl(brink, ANYONE, down, ORIGIN, RATE, 0.3, 0) is None
    assert crawl(FLOOR, ANYONE, down, ORIGIN, RATE, able.crawl_step + 0.01, 0) is None
    assert crawl(FLOOR, ANYONE, down, ORIGIN, RATE, 0.1, -able.crawl_turn - 0.01) is None
    assert crawl(FLOOR, ANYONE, pose, ORIGIN, RATE, 0.1, 0) is None
    assert get_up(FLOOR, ANYONE, pose, ORIGIN, RATE, pose) is None
