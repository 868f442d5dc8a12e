import re
import unicodedata
from pathlib import Path

import pytest

from planners import Place, read_scenario
from planners.crowds.files import written_people
from worlds.errors import InputError

CROWD = """place = [{ name = "gate", position = [0, 0] }, { name = "café", position = [9, 0] }]
[world]
floor = 0
[crowd]
roster = "r.csv"
"""
ROSTER = """name,start,enters,place,at,stay,stature,mass,friends
porter,gate,8:35,café,9:00,600,1.82,81.5,cook
,,,gate,13:30,,,,
cook,café,8:40,gate|café,,,1.6,58,porter
"""


@pytest.fixture
def read(tmp_path, monkeypatch):
    def read(content):
        Path("c.toml").write_text(CROWD)
        Path("r.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_scenario("c.toml").people

    monkeypatch.chdir(tmp_path)
    return read


SAVED = {
    "plain": ROSTER,
    "mark": ROSTER.replace("\n", "\r\n").encode("utf-8-sig"),
    "unicode text": ROSTER.replace(",", "\t").encode("utf-16"),
    "european": ("sep=;\n" + ROSTER.replace(",", ";").replace(".", ",")).encode("cp1252"),
    "decomposed": unicodedata.normalize("NFD", ROSTER),
    "title": "Staff, spring term,,\n,,,\n" + ROSTER.replace("\ncook", "\n\n,,,,\ncook") + ",,,",
    "spaces": ROSTER.replace(",", " , ").replace("name", "Name").replace("mass", "MASS (kg)"),
    "excel's times": ROSTER.replace("9:00", "9:00:00 AM").replace("13:30", "1:30:00 PM"),
    "minutes": ROSTER.replace("stay", "Stay [min]").replace("600", "10"),
    "hours and minutes": ROSTER.replace("stay", "stay (h:mm)").replace("600", "0:10"),
    "filled down": ROSTER.replace(",,,gate,13:30,,,,", "porter,gate,8:35,gate,13:30,,1.82,,cook"),
    "notes": ROSTER.replace("friends", "friends,Notes,# id").replace(",cook", ',cook,"a,\nb",7'),
    "joined": ROSTER.replace("\ncook", "\n" + ROSTER.split("\n")[0] + "\ncook"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_roster_reads_alike_however_it_was_saved(read, form):
    porter, cook = read(SAVED[form])
    assert (porter.start, porter.enters, porter.friends) == ("gate", 30_900, ("cook",))
    assert (porter.mannequin.stature, porter.mannequin.mass) == (1.82, 81.5)
    visits = [(visit.places, visit.at, visit.stay) for visit in (*porter.schedule, *cook.schedule)]
    assert visits == [(("café",), 32_400, 600), (("gate",), 48_600, 0), (("gate", "café"), None, 0)]


def test_points_loads_and_names_with_commas(read):
    first, second = read(
        "name,x,y,heading,load depth,load width,load height,load mass,whole body,dislikes\n"
        '"clerk, junior","1,250.5",\N{MINUS SIGN}2,90,0.3,0.5,0.2,8,TRUE,\n'
        '007,0,0,,,,,,no,"clerk, junior"'
    )
    assert (first.start, first.whole_body) == (Place((1250.5, -2), 90), True)
    assert (first.load.size, first.load.mass) == ((0.3, 0.5, 0.2), 8)
    assert (second.name, second.dislikes, second.load) == ("007", ("clerk, junior",), None)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",gate,13", ",gaet,13", "r.csv line 3: porter: there is no place 'gaet'; did you mean"),
        ("13:30", "9:05", "r.csv line 3: porter: the schedule overlaps"),
        ("13:30", "0.5625", "r.csv line 3: porter: at is '0.5625', which may be a spreadsheet's"),
        ("600", '"1,200"', "r.csv line 2: porter: stay is '1,200', which may be thousands"),
        (",gate,13", ",,13", "r.csv line 3: porter: a visit has no place"),
        ("1.6", "tall", "r.csv line 4: cook: stature is 'tall'; give a plain number"),
        ("1.6", "160", "r.csv line 4: cook: stature is 160; give 1.2 to 2.2"),
        ("\ncook", "\nporter", "r.csv line 4: porter: start is 'café', but 'gate' on line 2"),
        ("\ncook", "\n", "r.csv line 4: name is empty"),
        ("cook,café", "cook,", "r.csv line 4: cook: start is missing"),
        ("81.5", "81,5", "r.csv line 2: 'cook' is in column 10, which has no heading"),
        (",cook", ',"cook', "r.csv line 2: a quote is never closed"),
        ("stature", "statue", "r.csv line 1: there is no column 'statue'"),
        ("stature", "mass", "r.csv line 1: two columns are headed 'mass'"),
        ("mass", "mass (lb)", "r.csv line 1: the column mass is in 'lb'; give it in kg"),
        ("mass", "load_mass", "r.csv line 2: porter: load_depth is missing"),
        (ROSTER.split("\n")[0], "", "c.toml: r.csv: has no header"),
        (ROSTER, "PK\x03\x04", "c.toml: r.csv: is a workbook"),
    ],
)
def test_an_error_names_the_line_and_the_person(read, old, new, message):
    with pytest.raises(InputError, match=f"^{re.escape(message)}"):
        read(ROSTER.replace(old, new))


def test_reading_stops_at_the_row_that_passes_the_limit(read, monkeypatch):
    monkeypatch.setattr(written_people, "MAX_VISITS", 1)
    with pytest.raises(
        InputError, match=r"^r.csv line 3: the crowd has more than the limit of 1 v"
    ):
        read(ROSTER)
