"""The counter is at x = 10, and its queue runs east."""

from dataclasses import replace

import numpy as np
import pytest

from planners.crowds import Door, Venue, Visit
from tests.planners.crowds.minds.watching import EAST, WEST, walker, walled, watch

COUNTER = Venue("counter", (10, 0), "counter", width=1, service=10)
PLACES = (COUNTER, EAST, WEST)


def customers(count):
    """They come 2 s apart, from either side in turn."""
    return [
        walker(f"p{n}", 18, 4 if n % 2 else -4, "counter", "west", enters=2 * n, heading=180)
        for n in range(count)
    ]


def order(seen):
    return sorted(seen.track, key=lambda name: seen.on_floor(name)[-1])


def waiting(seen, time):
    spots = np.array([seen.at(name, time) for name in seen.track])
    spots = spots[spots[:, 0] > 10.4]
    return spots[np.argsort(spots[:, 0])]


def test_a_queue_is_a_line_and_the_first_to_come_is_served_first():
    people = customers(8)
    seen = watch(people, PLACES)
    line = waiting(seen, 26)
    assert len(line) >= 5 and np.abs(line[:, 1]).max() < 0.25
    assert np.diff(line[:, 0]) == pytest.approx(0.75, abs=0.25)
    assert order(seen) == [person.name for person in people]
    assert np.diff([seen.on_floor(name)[-1] for name in order(seen)]).min() >= 9
    seen = watch(people, PLACES, off="queue")
    assert seen.done and (np.abs(waiting(seen, 26)[:, 1]) < 0.25).sum() < 3


def test_a_queue_bends_at_a_wall():
    world = walled(((13.5, 13.7), (-3, 6)))
    people = [replace(x, start=replace(x.start, position=(6, -6))) for x in customers(9)]
    seen = watch(people, (replace(COUNTER, service=40), WEST), world, seconds=42)
    line = waiting(seen, 42)
    assert len(line) == 8 and line[:, 0].max() < 13.3 and np.abs(line[:, 1]).max() > 2
    gaps = np.linalg.norm(line[:, None] - line, axis=2) + 9 * np.eye(8)
    assert gaps.min(axis=1) == pytest.approx(0.75, abs=0.25)


def test_two_servers_take_half_as_long():
    def seconds(capacity):
        seen = watch(customers(8), (replace(COUNTER, capacity=capacity, width=2), WEST))
        return np.ptp([seen.on_floor(name)[-1] for name in seen.track])

    assert 70 < seconds(1) < 95 and 30 < seconds(2) < 48


def test_a_long_queue_makes_the_farther_counter_the_sooner():
    other = replace(COUNTER, name="other", position=(30, 7))
    chooser = walker("chooser", 18, 0, Visit(["counter", "other"]), enters=14)
    assert watch([chooser], (COUNTER, other)).last("chooser")[0] < 13
    assert watch([*customers(6), chooser], (*PLACES, other)).last("chooser")[0] > 27


def test_a_friend_cuts_in_beside_a_friend():
    people = [*customers(6), walker("friend", 18, 4, "counter", "west", enters=14, friends="p2")]
    seen = watch(people, PLACES)
    assert order(seen).index("friend") == 3
    assert np.abs(seen.at("friend", 24) - seen.at("p2", 24)) == pytest.approx((0, 0.75), abs=0.3)
    assert seen.notes("friend") == "cut in before p3, beside p2"
    assert seen.notes("p3") == "friend cut in ahead, beside p2"
    assert order(watch(people, PLACES, off="cut_in"))[-1] == "friend"


def test_rank_cuts_in_only_when_late():
    def place(at, rank, off=()):
        late = walker("x", 18, 4, Visit("counter", at=at), "west", enters=14, rank=rank)
        return order(watch([*customers(6), late], PLACES, off=off)).index("x")

    assert place(30, 0.9) <= 2
    assert place(30, 0.9, "cut_in") == place(30, 0.6) == place(None, 0.9) == 6


def test_a_queue_that_would_cost_an_appointment_is_left():
    visits = ("counter", Visit("east", at=60, until=100))
    people = [*customers(9), walker("x", 22, 0, *visits, enters=20)]
    seen = watch(people, PLACES)
    assert seen.on_floor("x")[-1] < 60 and seen.notes("x") == "gave up counter: too late"
    assert watch(people, PLACES, off="change_plan").on_floor("x")[-1] > 100


@pytest.mark.parametrize("kind", ["counter", "bench"])
@pytest.mark.parametrize("shut", [(0, 100), (3, 100), (3, np.inf)])
def test_nobody_is_served_or_seated_through_a_shut_door(kind, shut):
    world = walled(((9.9, 10.1), (-10, -0.5)), ((9.9, 10.1), (0.5, 10)))
    place = Venue("inside", (12.5, 0), kind, heading=180, service=5)
    door = Door("door", ((10, -0.5), (10, 0.5)), [shut])
    seen = watch(
        [walker("a", 5, 0, Visit("inside", stay=5))], [place], world, seconds=150, doors=[door]
    )
    assert seen.done == (shut[1] == 100)
    assert not seen.done or (seen.times[-1] > 105 and seen.last("a")[0] > 10.2)


def test_a_queue_that_would_run_into_a_wall_forms_another_way():
    people = [walker(f"p{n}", 2, n - 3, "counter") for n in range(6)]
    seen = watch(people, [COUNTER], walled(((10.7, 11.0), (-3, 3))))
    spots = np.array([seen.at(person.name, 15) for person in people])
    gaps = np.sort(np.linalg.norm(spots - (10, 0), axis=1))
    assert seen.done and np.diff(gaps) == pytest.approx([0.75] * 5, abs=0.2)


def test_a_queue_turns_before_a_doorway():
    world = walled(((13.4, 13.6), (-10, -0.45)), ((13.4, 13.6), (0.45, 10)))
    people = [walker(f"p{n}", 2, n - 4, "counter") for n in range(9)]
    seen = watch(people, [replace(COUNTER, service=30)], world)
    assert seen.done and max(seen.at(person.name, 28)[0] for person in people) < 13.3
