import math
import re
from pathlib import Path

import numpy as np
import pytest

from planners import Place, read_scenario, read_task
from planners.crowds.files.written_times import duration_in, time_in
from tests.manual.pages import blocks
from worlds.errors import InputError

PLACES = """[world]
floor = 0
[[place]]
name = "gate"
position = [0, 0]
[[place]]
name = "hall"
position = [30, 0]
"""  # eight lines
PORTER = '[[person]]\nname = "porter"\nstart = "gate"\n'
STUDENTS = '[[group]]\nname = "student"\nstart = "gate"\n'
DOOR = PORTER + "[[door]]\nspan = [[4, 0], [4, 1]]\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    def read(text, head=PLACES):
        Path("c.toml").write_text(head + text)
        return read_scenario("c.toml")

    monkeypatch.chdir(tmp_path)
    return read


def test_the_pages_examples_are_one_crowd(read):
    text, roster = (blocks("docs/crowd-file.md", kind)[0] for kind in ("toml", "csv"))
    Path("people.csv").write_text(roster)
    crowd = read(text.replace("[crowd]", '[crowd]\nroster = "people.csv"'), head="")
    lecturer, *students, porter, cook = crowd.people
    assert (crowd.begins, crowd.time_limit, crowd.venue["kiosk"].service) == (32_100, 1800, 15)
    assert (lecturer.load.mass, lecturer.schedule[0].until) == (4, 33_000)
    assert [each.name for each in students] == [f"student {n}" for n in range(1, 13)]
    assert (porter.mannequin.mass, cook.schedule[0].places) == (82, ("kiosk", "hall"))


@pytest.mark.parametrize(
    ("given", "seconds"),
    [
        (90, 90),
        ("9:05", 32_700),
        (" 09:05:30.5", 32_730.5),
        ("12:10 am", 600),
        ("12:10\u202fPM", 43_800),
        ("2 p.m.", 50_400),
        ("25:00", 90_000),
        ("12/30/1899 2:05:00 PM", 50_700),
    ],
)
def test_times(given, seconds):
    assert time_in("at", given) == seconds


@pytest.mark.parametrize(
    ("given", "seconds"), [("90s", 90), ("1,5 h", 5400), ("1 h 30 min", 5400), ("0:10:00", 600)]
)
def test_durations(given, seconds):
    assert duration_in("stay", given) == seconds


@pytest.mark.parametrize(
    "given", ["9:60", "13:00 pm", "2026-03-01 9:00", "noon", "", -1, math.nan, True, 10**400, [1]]
)
@pytest.mark.parametrize("read", [time_in, duration_in])
def test_what_is_no_time_is_refused(read, given):
    with pytest.raises(InputError, match=r"^at is .*; give a"):
        read("at", given)


def test_settings_points_and_tomls_own_times(read):
    crowd = read(
        '[crowd]\nbegins = 08:00:00\nfilmed = ["8:01", "8:02"]\nframe_rate = 4\n'
        '[route]\ncost = "Time"\n[habits]\nhurry = false\n[walking]\nspeed = 1.1\n'
        '[[person]]\nname = "porter"\nstart = [-300, 2]\nheading = 90\nstature = 1.9\n'
    )
    assert (crowd.begins, crowd.filmed, crowd.frame_rate) == (28_800, (28_860, 28_920), 4)
    assert (crowd.cost, crowd.habits.hurry, crowd.walking.speed) == ("time", False, 1.1)
    assert crowd.people[0].start == Place((-300, 2), 90)
    assert crowd.world.bounds[0, 0] < -300 and crowd.world.bounds[1, 0] > 30


@pytest.mark.parametrize(
    ("moves", "shut"),
    [
        ("closes = 0", [(0, math.inf)]),
        ('opens = "0:05"', [(0, 300)]),
        ("closes = [10, 50]\nopens = 20", [(10, 20), (50, math.inf)]),
        ('closes = 10\nopens = 20\nperiod = "30 min"', [(10, 20), (1810, 1820)]),
        ("opens = 0\ncloses = 5\nperiod = 2000", [(5, 2000), (2005, math.inf)]),
    ],
)
def test_a_doors_times(read, moves, shut):
    assert list(read(DOOR + moves).doors[0].shut) == shut


def test_a_group_follows_its_ranges_and_keeps_parties_together(read):
    people = read(
        STUDENTS + 'count = 2000\nparty = [2, 4]\nenters = ["0:10", "0:20"]\nwhole_body = 3\n'
        "stature = { mean = 1.7, sd = 0.1 }\nmass = [40, 150]\nrank = [0.2, 0.4]\n"
        'schedule = [{ place = "hall", stay = ["1 min", "2 min"] }]'
    ).people
    statures, ranks, enters = np.array([(p.mannequin.stature, p.rank, p.enters) for p in people]).T
    assert (statures.mean(), statures.std()) == pytest.approx((1.7, 0.1), abs=0.007)
    assert (ranks.min(), ranks.max()) == pytest.approx((0.2, 0.4), abs=0.002)
    assert np.quantile(enters, [0, 0.5, 1]) == pytest.approx([600, 900, 1200], abs=30)
    assert [p.name for p in people if p.whole_body] == ["student 1", "student 2", "student 3"]
    assert {len(p.friends) for p in people[:-1]} == {1, 2, 3}
    named = {p.name: p for p in people}
    for person, friend in ((p, named[name]) for p in people for name in p.friends):
        assert person.name in friend.friends
        assert (person.enters, person.schedule) == (friend.enters, friend.schedule)


def test_a_groups_draws_depend_on_the_files_seed_and_not_on_its_other_keys(read):
    def ranks(more):
        return [p.rank for p in read(STUDENTS + f"count = 9\nrank = [0, 1]\n{more}").people]

    assert ranks("") == ranks("character = [-1, 1]\nparty = 3") != ranks("[crowd]\nseed = 1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            PORTER + 'schedule = [\n"gate",\n"hal",\n]',
            "c.toml line 14: porter: there is no place 'hal'; did you mean 'hall'?",
        ),
        (
            PORTER + '[[person.schedule]]\nplace = "hall"\nuntil = "0:30"\n'
            '[[person.schedule]]\nplace = "gate"\nat = "0:20"',
            "c.toml line 15: porter: the schedule overlaps",
        ),
        (
            STUDENTS + 'count = 2\nschedule = ["pub"]',
            "c.toml line 13: student 1: there is no place",
        ),
        (PORTER + PORTER, "c.toml line 12: porter: someone else has that name"),
        (PORTER + "rank = 2", "c.toml line 9: porter: rank is 2; give 0 to 1"),
        (PORTER + "rnak = 1", "c.toml line 12: [[person]] 1 ('porter') has no key 'rnak'; did you"),
        (PORTER + "schedule = [3]", "c.toml line 12: [[person]] 1 ('porter') schedule is [3]"),
        (PORTER + "heading = 3", "c.toml line 9: porter: heading is for a start at a point"),
        (PORTER + "load = { mass = 3 }", "c.toml line 9: porter: load has neither file nor box"),
        (
            PORTER + 'schedule = [{ place = "hall", stay = "10:00" }]',
            "c.toml line 12: porter: stay is '10:00', which may be hours or minutes",
        ),
        (STUDENTS + "count = 10_000_000_000", "c.toml line 12: student: count is 1e+10"),
        (2 * (STUDENTS + "count = 60_000\n"), "c.toml line 16: student: the crowd has more than"),
        (STUDENTS + "count = 2\nrank = [1, 0]", "c.toml line 9: student: rank runs backwards"),
        (STUDENTS + "count = 2\nrank = { mean = 1 }", "c.toml line 9: student: rank needs a mean"),
        (STUDENTS + "count = 2\nparty = 0", "c.toml line 9: student: party is 0; give 1 to 20"),
        (DOOR, "c.toml line 12: door: neither closes nor opens"),
        (DOOR + "closes = [60, 120]", "c.toml line 12: door: closes at 0:01 and again at 0:02"),
        (DOOR + "closes = 0\nopens = 0.001\nperiod = 0.002", "c.toml line 12: door: moves over"),
        ("service = 3\n" + PORTER, "c.toml line 6: hall: service is for a counter"),
        ("lat = 3\n" + PORTER, "c.toml line 6: hall: lat and lon need terrain"),
        (
            PORTER + '[crowd]\ncost = "time"',
            "c.toml line 13: [crowd] has no key 'cost'; it belongs",
        ),
        (PORTER + "[crowd]\nframe_rate = 3", "c.toml: frame_rate is 3; use 1, 2, 4"),
        ('[crowd]\nroster = "no.csv"', "c.toml: no.csv: no such file"),
        ("", "c.toml: has nobody"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_person(read, text, message):
    with pytest.raises(InputError, match=f"^{re.escape(message)}"):
        read(text)


def test_a_crowd_is_no_task(read):
    read(PORTER)
    with pytest.raises(InputError, match="run it with `mannequin simulate`"):
        read_task("c.toml")


def test_a_place_on_terrain_may_be_given_in_degrees(read):
    header = "ncols 2\nnrows 2\nxllcorner 499900\nyllcorner -100\ncellsize 100\n"
    Path("land.asc").write_text(header + "1 2\n3 4\n")
    world = '[world]\nfile = "land.asc"\ncrs = "EPSG:32631"\n'
    crowd = read('[[place]]\nname = "gate"\nlat = 0\nlon = 3\n' + PORTER, head=world)
    assert crowd.venue["gate"].position == pytest.approx((500_000, 0), abs=1e-3)  # UTM's origin


def test_the_time_limit_is_an_hour_past_the_schedules_unless_it_is_given(read):
    day = PORTER + 'schedule = [{place = "hall", at = "3:00", stay = "30 min"}, "gate"]\n'
    assert read(day).time_limit == 4.5 * 3600
    assert read(day + "[crowd]\ntime_limit = 60").time_limit == 60
