"""Interpersonal behaviour, each with and without its habit."""

import numpy as np
import pytest

from planners.crowds import Venue, Visit
from tests.planners.crowds.minds.watching import EAST, WEST, walker, walled, watch

WIDE = (Venue("east", (40, 0), "entrance", 18, heading=180), WEST)
BENCH = Venue("bench", (30, 6), "bench", width=4.2, heading=-90)


def pair(ahead=None, **behind):
    """Two who are bound the same way, one 6 m ahead and 6 m to the left."""
    behind = {"friends": "ahead"} | behind
    return [walker("ahead", 6, 3, "east", **ahead or {}), walker("behind", 0, -3, "east", **behind)]


def nearest(people, venues=WIDE, **given):
    return np.nanmin(watch(people, venues, **given).apart("ahead", "behind"))


def abreast(seen, one="ahead", other="behind"):
    """The seconds for which both walk, level with each other and within a metre."""
    offset = np.abs(seen.track[one] - seen.track[other])[1:]
    walking = (seen.speed(one) > 0.7) & (seen.speed(other) > 0.7)
    return 0.5 * (walking & (offset[:, 0] < 0.4) & (offset[:, 1] < 1.0)).sum()


def test_a_friend_who_is_noticed_is_approached():
    assert nearest(pair()) < 1
    assert nearest(pair(), off="approach") > 5


def test_a_friend_who_is_called_waits():
    seen = watch(pair(), WIDE)
    assert 4 < seen.stood("ahead") < 9
    assert seen.doings("ahead")[:2] == ["waiting", "accompanying"]
    assert seen.day["behind"].entries[0][2:5] == ("approaching", "east", "ahead")
    seen = watch(pair(), WIDE, off="wait")
    assert seen.stood("ahead") < 1 and np.nanmin(seen.apart("ahead", "behind")) < 1


def test_friends_walk_side_by_side_at_the_slower_ones_speed():
    people = pair({"speed": 1.6}, speed=1.0)
    seen = watch(people, WIDE)
    assert abreast(seen) > 20
    assert np.nanmedian(seen.speed("ahead")[40:60]) == pytest.approx(1.0, abs=0.08)
    assert abreast(watch(people, WIDE, off="side_by_side")) < 3


def test_three_friends_walk_in_one_row():
    people = [
        walker(x, 0, 0.9 * n, "east", speed=1 + n / 5, character=0.5) for n, x in enumerate("abc")
    ]
    row = np.array([watch(people, WIDE).at(name, 20) for name in "abc"])
    assert np.ptp(row[:, 0]) < 0.6 and np.ptp(row[:, 1]) < 2


def test_a_senior_does_not_wait_for_a_junior_but_a_junior_does():
    assert watch(pair({"rank": 0.9}, rank=0.2), WIDE).stood("ahead") < 1
    assert watch(pair({"rank": 0.2}, rank=0.9), WIDE).stood("ahead") > 4


@pytest.mark.parametrize(("ranks", "y"), [((0.6, 0.5), 8), ((0.5, 0.6), -8)])
def test_the_higher_in_rank_chooses_the_way(ranks, y):
    gates = [Venue("north", (40, 8), "entrance"), Venue("south", (40, -8), "entrance")]
    either = Visit(["north", "south"])
    people = [
        walker("a", 3, 3, either, rank=ranks[0], friends="b"),
        walker("b", 0, -3, either, rank=ranks[1]),
    ]
    seen = watch(people, gates)
    assert [seen.last(name)[1] for name in "ab"] == pytest.approx([y, y], abs=1.6)


def test_a_junior_goes_along_to_a_seniors_leisure_and_then_goes_on():
    def sat(rank, **given):
        senior = walker("a", 4, 0, Visit("east", at=200), rank=rank, leisure="bench")
        people = [senior, walker("b", 3, -1, "east", rank=0.2, friends="a")]
        seen = watch(people, (EAST, BENCH), **given)
        assert seen.last("b")[0] > 38
        return 0.5 * len(seen.near("b", BENCH.position, 2.2))

    assert sat(0.8) > 25
    assert sat(0.2) == sat(0.8, off="change_plan") == 0


def test_friends_part_where_their_ways_do():
    gates = [EAST, Venue("side", (22, -8), "entrance", heading=90)]
    people = [walker("a", 0, 0.5, "east", rank=0.7, friends="b"), walker("b", 0, -0.5, "side")]
    seen = watch(people, gates)
    assert abreast(seen, "a", "b") > 8 and seen.last("b")[1] < -7
    assert seen.day["b"].length_m < 30


def test_friends_who_meet_head_on_stop_to_talk_and_go_their_ways():
    people = [walker("a", 5, 0, "east", friends="b"), walker("b", 35, 3, "west", heading=180)]
    seen = watch(people)
    assert 7 < 0.5 * (seen.apart("a", "b") < 1.7).sum() < 13
    assert seen.last("a")[0] > 38 and seen.last("b")[0] < 2 and seen.times[-1] < 50


def test_nobody_is_late_for_a_friends_sake():
    pressed = Visit("east", at=33)
    people = [walker("ahead", 6, 3, "east"), walker("behind", 0, -3, pressed, friends="ahead")]
    assert nearest(people) > 5
    people = [walker("ahead", 2, 3, pressed), walker("behind", 0, -7, "east", friends="ahead")]
    seen = watch(people, WIDE)
    assert seen.stood("ahead") < 1 and seen.day["ahead"].late_s == 0


@pytest.mark.parametrize(
    ("one", "other", "friends"), [(0.5, 0.53, True), (0.5, 0.7, False), (0, 0, False)]
)
def test_like_characters_are_friends_but_people_of_no_character_are_not(one, other, friends):
    people = pair({"character": one}, character=other, friends=())
    assert (nearest(people) < 1) == friends


def test_dislike_outweighs_likeness():
    assert nearest(pair({"character": 0.5, "dislikes": "behind"}, character=0.5, friends=())) > 5


def test_a_friend_is_not_noticed_through_a_wall_from_afar_or_from_behind():
    assert nearest(pair(), world=walled(((-1, 38), (-0.1, 0.1)))) > 5
    far = [walker("ahead", 17, 3, "east"), walker("behind", 0, -3, "east", friends="ahead")]
    assert nearest(far) > 15
    away = [
        walker("ahead", 22, 0, "east"),
        walker("behind", 18, 0, "west", heading=180, friends="ahead"),
    ]
    assert nearest(away) == pytest.approx(4, abs=0.1)


def test_the_disliked_are_given_a_wide_berth():
    def berth(off):
        people = [
            walker("a", 5, 0, "east", dislikes="b"),
            walker("b", 35, 0.2, "west", heading=180),
        ]
        seen = watch(people, off=off)
        offset = np.abs(seen.track["a"] - seen.track["b"])
        return offset[np.nanargmin(offset[:, 0]), 1]

    assert berth(()) > 1.4 and berth("avoid") < 1.0


def test_nobody_sits_next_to_someone_they_dislike():
    def gap(off):
        people = [
            walker("a", 27, 4, Visit("bench", stay=40)),
            walker("b", 15, 4, Visit("bench", stay=20), dislikes="a"),
        ]
        return watch(people, [BENCH], off=off).apart("a", "b")[60]

    assert gap(()) > 1.9 and gap("avoid") < 0.9
