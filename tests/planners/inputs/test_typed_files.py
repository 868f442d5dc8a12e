import re
import unicodedata

import pytest

from planners import read_scenario, read_task
from planners.cli import main
from planners.inputs.doubts import doubts_about
from tests.planners.inputs.samples import CROWD, FILES, ROSTER, TOML_FILES, write_all
from tests.worlds.io.samples import obj, save
from worlds._kernels.cache import cache_folders
from worlds.errors import InputError

ENDS = "[start]\nposition = [0, 0]\n[goal]\nposition = [6, 2, 0]\n"
OPEN = f'[world]\nscene = "living_room"\n{ENDS}'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    write_all(tmp_path)
    (tmp_path / "meshes" / "new").mkdir(parents=True)
    save(tmp_path / "meshes" / "new", "table.obj", obj())
    save(tmp_path, unicodedata.normalize("NFD", "café.obj"), obj())
    cache_folders()  # Settled now, or all later tests would compile into the home below.
    monkeypatch.setenv("HOME", str(tmp_path / "meshes"))
    return tmp_path


@pytest.mark.parametrize(
    "path",
    [
        r'"meshes\new\table.obj"',
        r'"meshes\\new\\table.obj"',
        r"'.\meshes\new\table.obj'",
        '"Meshes/NEW/Table.OBJ"',
        '"~/new/table.obj"',
        '"caf\xe9.obj"',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_path_typed_on_another_system_finds_its_file(folder, path, encoding):
    text = f"[world]\nfile = {path}\n{ENDS}".replace("\n", "\r\n")
    world = read_task(save(folder, "TASK.TOML.txt", text.encode(encoding))).world
    assert world.bounds[1].tolist() == [1, 2, 3]


@pytest.mark.parametrize("written", [r'"meshes\new\roster.csv"', r'["meshes\new\roster.csv"]'])
def test_a_roster_is_found_by_backslashes_too(folder, written):
    (folder / "roster.csv").rename(folder / "meshes" / "new" / "roster.csv")
    crowd = read_scenario(save(folder, "crowd.toml", CROWD.replace('"roster.csv"', written)))
    assert "clerk" in crowd.numbers


def test_of_two_files_that_differ_in_case_neither_stands_for_a_third(folder):
    save(folder, "room.obj", obj())
    if (folder / "ROOM.obj").exists():
        pytest.skip("this disk ignores case")
    save(folder, "ROOM.obj", obj())
    with pytest.raises(InputError, match=r"Room\.obj: no such file"):
        read_task(save(folder, "task.toml", f'[world]\nfile = "Room.obj"\n{ENDS}'))


def test_an_extension_that_an_editor_added_is_pointed_out(tmp_path):
    save(tmp_path, "task.toml.txt", OPEN)
    with pytest.raises(InputError, match=r"no such file; did you mean 'task\.toml\.txt'"):
        read_task(tmp_path / "task.toml")


@pytest.mark.parametrize("command", ["inspect", "dataset", "plan", "simulate"])
def test_every_command_takes_a_task_to_which_notepad_added_txt(tmp_path, capsys, command):
    task = save(tmp_path, "task.toml.txt", OPEN + "heading = 7,5")
    assert main([command, str(task), "--out", str(tmp_path / "out.png")]) == 2
    assert "line 7, 'heading = 7,5', has a decimal comma" in capsys.readouterr().err


@pytest.mark.parametrize("space", "\xa0\u202f\u3000\u200b")
def test_a_pasted_space_is_a_space_outside_strings(folder, space):
    crate = f'[[object]]\nname = "a{space}b"\nbox = [1, 1, 1]\nposition = [9, 9, 0]'
    task = read_task(save(folder, "task.toml", f"# it's\n{OPEN}{crate}".replace(" ", space)))
    assert task.goal.position == (6, 2, 0) and f"a{space}b" in task.world.part_names


@pytest.mark.parametrize("listed", ["[1,5,2]", "[1, 5, 2]", "[1.0,5, 2]", "[1,5,\n2.0]"])
def test_commas_that_cannot_be_decimal_part_numbers(folder, listed):
    text = OPEN.replace("[6, 2, 0]", f"{listed}  # not [1,5, 2]")
    assert read_task(save(folder, "task.toml", text)).goal.position == (1, 5, 2)
    assert not list(doubts_about(None, folder / "task.toml"))


def test_a_point_with_a_space_forgotten_is_read_as_toml_with_a_warning(folder):
    path = save(folder, "task.toml", OPEN.replace("[6, 2, 0]", "[6,2, 0]"))
    assert read_task(path).goal.position == (6, 2, 0)
    (doubt,) = doubts_about(None, path)
    assert "task.toml: line 6 has [6,2, 0]" in doubt and "[6.2, 0] or [6, 2, 0]" in doubt


SLIPS = {
    "position = [1,5, 2,5]": "line 8 has [1,5, 2,5], which may have a decimal comma; write [1.5, 2",
    "position = [1,5; 2]": "has a decimal comma",
    "heading = 7,5": "line 8, 'heading = 7,5', has a decimal comma",
    "heading = 1 000": "a mark of thousands",
    "heading = 90°": "has a unit",
    "position = [1 m, 2 m]": "has a unit",
    "heading = \N{MINUS SIGN}90": "not a plain minus",
    "name = “Press”": "a word processor's quotes",
    "heading = 9:05": "put it in quotes",
    "```": "a code fence",
    "[goal]": "line 8, '[goal]', repeats a table",
    "down = True": "needs true or false",
    "box = [.5, 1, 1]": "needs a digit on each side of a point",
    "position = (1, 2)": "correct 'position = (1, 2)' (TOML writes",
    "version = 1": "move it to the top of the file",
    r'file = "C:\Users\me\press.stl"': "'C:/Users/me/press.stl' is not a path on this computer",
}


@pytest.mark.parametrize("line", SLIPS)
def test_a_slip_is_refused_with_its_cause(folder, line):
    with pytest.raises(InputError, match=rf"task\.toml: .*{re.escape(SLIPS[line])}"):
        read_task(save(folder, "task.toml", f"{OPEN}[[object]]\n{line}\n"))


OVERSIZED = {
    "over 16 brackets": "a = " + "[" * 500_000,
    "over 16 parts": "a" + ".a" * 400_000 + " = 1",
    "over 100 digits": "a = 0x" + "f" * 500_000,
    "over the limit of 1 MB": "#" * 1_000_001,
    "not valid TOML": 'a = "' + '\\"' * 400_000,
    "not plain text": "PK\x03\x04\x14\0\0",
    "it is a suite": 'tasks = ["doors"]',
}


@pytest.mark.parametrize("message", OVERSIZED)
def test_what_is_no_task_is_refused_at_once(tmp_path, message):
    with pytest.raises(InputError, match=message):
        read_task(save(tmp_path, "task.toml", OVERSIZED[message]))


@pytest.mark.parametrize("name", TOML_FILES)
def test_every_kind_of_file_takes_its_version_and_refuses_a_newer_one(folder, name):
    text, read = FILES[name]
    text = text.removeprefix("version = 1\n")
    assert read(save(folder, name, f"version = 1\n{text}"))
    with pytest.raises(InputError, match=rf"{name}: version is 2, and this release reads 1; up"):
        read(save(folder, name, f"version = 2\n{text}[novelty]\n"))


@pytest.mark.parametrize("x", ["-1500", "\N{EN DASH}1500", "-1\xa0500", "-1'500", "-1500\0"])
def test_a_roster_takes_a_number_as_spreadsheets_show_it(folder, x):
    save(folder, "roster.csv", ROSTER.replace("-1.5", x))
    assert read_scenario(folder / "crowd.toml").people[-1].start.position == (-1500, 2)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("roster.csv", "whole_body", "," * 20_000, "line 1: has over 16,384 columns"),
        ("roster.csv", "70.5", "7" * 100_000 + "x", "give a plain number"),
        ("scenario.toml", "time < 9", "time < " + "9" * 500_000 + "x", "a plain number"),
        ("crowd.toml", "count = 3", f"count = 99_000\nleisure = {['gate'] * 200}", "mentions"),
    ],
    ids=["columns", "cell", "condition", "mentions"],
)
def test_what_would_take_minutes_to_read_is_refused(folder, name, old, new, message):
    text, read = FILES[name]
    with pytest.raises(InputError, match=message):
        read(save(folder, name, text.replace(old, new)))


def test_a_name_with_a_pasted_space_matches_in_the_roster(folder):
    save(folder, "roster.csv", ROSTER.replace("gate", "east gate"))
    crowd = read_scenario(save(folder, "crowd.toml", CROWD.replace("gate", "east\xa0gate")))
    assert crowd.start_of(crowd.numbers["cook"]).position == (0, 0)
