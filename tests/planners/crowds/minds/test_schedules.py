"""Personal behaviour. The yard is 40 m from end to end, which is 32 s at 1.25 m/s."""

from itertools import pairwise

import numpy as np
import pytest

from planners.crowds import Door, Person, Venue, Visit
from planners.crowds.minds.alarms import Alarms
from planners.settings import Routing
from tests.planners.crowds.minds.watching import EAST, WEST, walker, walled, watch

LAWN = Venue("lawn", (20, 6), width=4)
BENCH = Venue("bench", (20, -4), "bench", width=1.8, heading=90)
PLACES = (EAST, WEST, LAWN, BENCH)


def test_someone_enters_stays_goes_in_comes_out_and_leaves_for_good():
    visits = [Visit("lawn", stay=20), Visit("east", until=100), Visit("west")]
    seen = watch([Person("a", "west", visits, enters=5, speed=1.25)], PLACES)
    there = seen.on_floor("a")
    gone = np.flatnonzero(np.diff(there) > 1)
    assert there[0] == 5 and len(gone) == 1 and there[gone[0] + 1] == 100
    assert 20 <= np.ptp(seen.near("a", LAWN.position, 2.9)) < 26
    assert there[-1] == pytest.approx(132, abs=2)
    day = seen.day["a"]
    assert seen.doings("a") == ["walking", "attending"] * 2 + ["walking"]
    assert all(a.ends == b.begins for a, b in pairwise(day.entries))
    assert day.finished and (day.late_s, day.missed) == (0, 0)
    assert day.travel_s == pytest.approx(there[gone[0]] - 25 + there[-1] - 100, abs=1.1)
    assert 0.8 * day.energy_kcal < day.travel_kcal < day.energy_kcal


def test_a_waypoint_is_passed_without_stopping():
    seen = watch([walker("a", 0, 0, "lawn", "east")], PLACES)
    assert len(seen.near("a", LAWN.position, 2.9))
    assert np.nanmin(seen.speed("a")[3:]) > 1.0


def test_those_who_have_finished_leave_room_for_those_who_come_later():
    room = Venue("room", (20, 0), width=8)
    people = [walker(f"p{n}", 8 - n // 5, n % 5 - 2, "room") for n in range(30)]
    seen = watch(people, [room], more=15)
    ends = np.array([seen.last(person.name) for person in people])
    assert seen.done and (np.abs(ends - (20, 0)) < 4).all()
    assert ends[:, 0].min() > 17 and np.median(ends[:, 0]) > 20


def test_more_people_than_a_place_holds_all_finish():
    people = [walker(f"p{n}", 8 - n // 5, n % 5 - 2, "spot") for n in range(30)]
    seen = watch(people, [Venue("spot", (15, 0), width=1.5)], seconds=90)
    assert seen.done and max(np.hypot(*seen.last(p.name) - (15, 0)) for p in people) < 6


def test_people_set_out_in_time_and_no_sooner():
    seen = watch([walker("a", 0, 0, Visit("east", at=200, stay=10))])
    assert seen.at("a", 130) == pytest.approx((0, 0), abs=0.1)
    assert 170 < seen.on_floor("a")[-1] < 200 and seen.times[-1] == 210
    assert np.nanmax(seen.speed("a")) < 1.26


def test_the_late_hurry_and_the_strong_hurry_more():
    def arrivals(off):
        people = [
            walker(name, 0, y, Visit("east", at=22), strength=strength)
            for name, y, strength in (("weak", 1, 0.2), ("strong", -1, 1.0))
        ]
        seen = watch(people, off=off)
        return seen.on_floor("strong")[-1], seen.on_floor("weak")[-1], seen.day["weak"].late_s

    strong, weak, late = arrivals(())
    assert strong <= 22 < weak < 28 and late == pytest.approx(weak - 22, abs=0.6)
    assert min(arrivals("hurry")[:2]) > 31


def test_a_visit_that_would_be_over_is_given_up():
    people = [walker("a", 5, 0, Visit("east", at=5, until=15), "west")]
    seen = watch(people)
    assert np.nanmax(seen.track["a"][:, 0]) < 5.5
    assert seen.day["a"].missed == 1 and seen.notes("a") == "gave up east: too late"
    assert np.nanmax(watch(people, off="change_plan").track["a"][:, 0]) > 38


def test_the_nearer_of_two_places_is_the_nearer_on_foot():
    people = [walker("a", 23, 0, Visit(["west", "east"]))]
    assert watch(people).last("a")[0] > 38
    maze = walled(((26, 26.2), (-10, 8)), ((30, 30.2), (-8, 10)))
    assert watch(people, world=maze).last("a")[0] < 2


def test_a_door_that_shuts_sends_people_to_their_other_place():
    world = walled(((35, 35.2), (-10, -0.6)), ((35, 35.2), (0.6, 10)))
    doors = [Door("door", ((35.1, -0.6), (35.1, 0.6)), [(4, 100)])]
    people = [walker("a", 25, 0, Visit(["west", "east"]))]
    seen = watch(people, world=world, doors=doors)
    assert seen.last("a")[0] < 2 and seen.times[-1] < 35
    assert watch(people, world=world, doors=doors, off="change_plan").times[-1] > 100


def test_spare_time_is_spent_at_leisure_and_the_appointment_is_kept():
    people = [walker("a", 0, 0, Visit("east", at=150), leisure="bench")]
    seen = watch(people, PLACES)
    assert np.ptp(seen.near("a", BENCH.position, 1)) > 60 and seen.on_floor("a")[-1] < 150
    assert not len(watch(people, PLACES, off="leisure").near("a", BENCH.position, 2))


def test_leisure_is_passed_over_when_there_is_no_time_for_it():
    seen = watch([walker("a", 0, 0, Visit("east", at=70), leisure="bench")], PLACES)
    assert not len(seen.near("a", BENCH.position, 2))


def test_the_listless_take_a_bench_instead_of_the_lecture():
    lecture = Visit("east", at=60, until=120)
    people = [walker("a", 0, 0, lecture, "west", strength=0.05, leisure="bench", speed=1.0)]
    seen = watch(people, PLACES)
    assert np.hypot(*seen.at("a", 100) - BENCH.position) < 1 and seen.day["a"].missed == 1
    assert np.isnan(watch(people, PLACES, off="rest").at("a", 100)).all()


FRAIL = {"critical_power": 3.0, "reserve": 50.0}


def test_the_tired_rest_on_a_bench_if_one_is_near_and_else_where_they_are():
    people, frail = [walker("a", 0, 0, "east", speed=1.7)], Routing(**FRAIL)
    seen = watch(people, PLACES, routing=frail)
    assert seen.done and np.ptp(seen.near("a", BENCH.position, 1)) > 8
    seen = watch(people, routing=frail)
    assert seen.done and seen.stood("a") > 8 and "resting" in seen.doings("a")
    assert watch(people, PLACES, routing=frail, off="rest").stood("a") < 1
    assert watch(people, PLACES, routing=Routing(**FRAIL, when_tired="ignore")).stood("a") < 1


@pytest.mark.parametrize(("width", "spread"), [(12, (7, 9)), (1, (0, 1.6))])
def test_an_entrance_is_used_across_its_width(width, spread):
    people = [walker(f"p{y}", 25, y, "east") for y in range(-4, 5, 2)]
    seen = watch(people, [Venue("east", (40, 0), "entrance", width, heading=180)])
    assert spread[0] < np.ptp([seen.last(person.name)[1] for person in people]) < spread[1]


def test_a_bench_has_a_seat_for_each_and_the_next_waits_for_one():
    people = [walker(f"p{n}", 16 + 2 * n, 2, Visit("bench", stay=30), "west") for n in range(4)]
    seen = watch(people, PLACES)
    seated = np.array([np.abs(track[:, 1] + 4) < 0.25 for track in seen.track.values()])
    assert (seated.sum(axis=1) >= 58).all() and seated[:, 30:60].sum(axis=0).max() == 3
    seats = sorted(seen.at(name, 20)[0] for name, on in zip(seen.track, seated[:, 40]) if on)  # noqa: B905
    assert seats == pytest.approx([19.4, 20, 20.6], abs=0.16)


def test_a_full_room_sends_the_rest_to_the_other():
    rooms = [Venue("near", (10, 0), width=4, capacity=2), Venue("far", (25, 0), width=4)]
    people = [walker(f"p{n}", 0, n - 2, Visit(["near", "far"], stay=60)) for n in range(5)]
    seen = watch(people, rooms)
    assert sorted(seen.at(p.name, 50)[0] > 20 for p in people) == [False] * 2 + [True] * 3


def test_nobody_waits_for_ever_for_a_seat_that_is_never_left():
    stool = Venue("stool", (5, 0), "bench", width=0.6)
    seen = watch([walker("a", 6, 0, "stool"), walker("b", 12, 0, "stool")], [stool], seconds=900)
    assert seen.done and 600 < seen.times[-1] < 660
    assert seen.notes("b") == "gave up stool: no room"


def test_idle_hours_add_nothing_to_a_diary():
    def entries(seconds):
        people = [walker("a", 38, 0, Visit("east", at=seconds, stay=5), "west")]
        return len(watch(people, seconds=seconds + 60).day["a"].entries)

    assert entries(60) == entries(900) == 5


def test_someone_whose_start_stays_taken_steps_in_beside_it():
    spot = Venue("spot", (30, 0), width=0.2)
    seen = watch([Person("a", "spot"), Person("b", "spot", [Visit("east")])], [spot, EAST])
    assert seen.done and 60 < seen.on_floor("b")[0] < 62
    assert seen.apart("a", "b")[round(2 * seen.on_floor("b")[0])] < 1.7


def test_spare_time_after_a_waypoint_is_spent_in_it():
    seen = watch([walker("a", 0, 0, "lawn", Visit("east", at=120))], PLACES)
    assert np.abs(seen.at("a", 60) - LAWN.position).max() < 1.5


def test_someone_who_gives_up_at_a_waypoint_stops_there():
    seen = watch([walker("a", 0, 0, "lawn", Visit("east", until=5))], PLACES, more=10)
    assert np.hypot(*seen.last("a") - LAWN.position) < 3 and seen.doings("a")[-1] == "waiting"


def test_a_mind_sleeps_while_its_body_merely_walks(monkeypatch):
    alarms, original = [], Alarms.set
    monkeypatch.setattr(Alarms, "set", lambda *given: (alarms.append(given), original(*given)))
    seen = watch([walker(f"p{y}", 0, y, "east") for y in range(-5, 5)])
    assert seen.times[-1] > 30 and len(alarms) == 2 * 10  # to set out, and to finish
