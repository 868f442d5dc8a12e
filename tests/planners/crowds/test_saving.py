import csv
import dataclasses

import numpy as np
import pytest

from planners import Place, load_result, load_simulation, save_simulation
from planners.crowds import Habits, Person, Walking
from planners.settings import Routing
from planners.storage.writing import write_folder
from tests.planners.report.staged_crowds import staged_crowd
from worlds.cover import CLOSED
from worlds.errors import InputError
from worlds.floor_plan import FloorPlan
from worlds.terrain import Terrain

HEIGHTS, GRID = np.array([[0.0, 0.25], [np.nan, 1.0]]), (10, 0, 500_000, 0, -10, 4_000_000)
WORLDS = {
    "floor plan": FloorPlan(HEIGHTS, GRID),
    "terrain": Terrain(
        HEIGHTS, GRID, "EPSG:32612", np.array([[0, 1], [2, 0]]), ("paved", 1.5, CLOSED)
    ),
}


@pytest.fixture(scope="module")
def result():
    return staged_crowd()


def plain(value):
    if dataclasses.is_dataclass(value):
        own = {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
        return {"type": type(value), **own}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return "closed" if isinstance(value, float) and value == CLOSED else value


@pytest.mark.parametrize("world", ["mesh", *WORLDS])
def test_a_result_comes_back_whole(result, tmp_path, world):
    last = Person("student 2", Place((1, 2, 3), 45), enters=40_000, speed=1.1, origin="a line 3")
    crowd = dataclasses.replace(
        result.crowd,
        world=WORLDS.get(world, result.crowd.world),
        people=[*result.crowd.people[:2], last],
        cost="time",
        routing=Routing(reserve=500),
        habits=Habits(rest=False),
        walking=Walking(speed=1.0),
        filmed=(33_000, 33_100),
    )
    result = dataclasses.replace(result, crowd=crowd, status="not_found", faults=("a fault",))
    save_simulation(result, tmp_path, report=False)
    loaded = load_simulation(tmp_path)
    np.testing.assert_equal(plain(loaded), plain(result))
    assert loaded.playback.poses.dtype == np.float32 and loaded.playback.shut.dtype == bool
    with pytest.raises(InputError, match="holds a crowd"):
        load_result(tmp_path)


def test_the_tables_hold_each_day_and_no_formula(result, tmp_path):
    days = [dataclasses.replace(result.days[0], name="=1+1"), *result.days[1:]]
    save_simulation(dataclasses.replace(result, days=days), tmp_path, report=False)
    people, entries = (
        list(csv.DictReader((tmp_path / name).read_text().splitlines()))
        for name in ("people.csv", "days.csv")
    )
    assert [people[0][key] for key in ("id", "name", "late_s")] == ["1", "'=1+1", "3.0"]
    assert [row["id"] for row in entries] == ["1", "2", "2", "3"]
    assert [entries[2][key] for key in ("begins", "ends_s", "doing")] == [
        "9:00:50",
        "32460.0",
        "hurrying",
    ]


def test_a_roster_in_the_folder_is_neither_replaced_nor_removed(result, tmp_path):
    save_simulation(result, tmp_path, report=False)
    (tmp_path / "people.csv").write_text("name,start\n")
    with pytest.raises(InputError, match=r"people\.csv: it is not an earlier result"):
        save_simulation(result, tmp_path, report=False)
    write_folder(tmp_path, [("result.json", b"{}")])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["people.csv", "result.json"]


@pytest.mark.parametrize(
    ("file", "name", "value", "message"),
    [
        ("crowd.npz", "version", 2, "has version 2"),
        ("crowd.npz", "description", np.frombuffer(b"{}", np.uint8), "is damaged"),
        ("crowd.npz", "description", np.array([{}]), "is not an npz file of plain arrays"),
        ("days.npz", "days", np.frombuffer(b'[{"name": 1}]', np.uint8), "is damaged: days at"),
        ("days.npz", "days", np.frombuffer(b"[]", np.uint8), "not those of the crowd's people"),
        ("days.npz", "playback_people", [0, 1, 3], "someone whom the crowd does not"),
        ("days.npz", "usage_peak", [0.0], "usage_peak is 1, and should be"),
    ],
)
def test_a_damaged_file_is_refused(result, tmp_path, file, name, value, message):
    save_simulation(result, tmp_path, report=False)
    np.savez(tmp_path / file, **{**np.load(tmp_path / file), name: value})
    with pytest.raises(InputError, match=f"{file}: .*{message}"):
        load_simulation(tmp_path)


def test_the_folders_trajectories_stay_only_with_their_own_run(result, tmp_path):
    (path := tmp_path / "trajectories.txt").write_text("# mannequin-planner trajectories, 1")
    save_simulation(dataclasses.replace(result, trajectories=path), tmp_path, report=False)
    save_simulation(load_simulation(tmp_path), tmp_path, report=False)
    assert path.exists()
    save_simulation(result, tmp_path, report=False)
    assert not path.exists()
