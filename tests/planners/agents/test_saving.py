"""A simulation's folder: what it keeps, what it removes, and what a damaged one says."""

import dataclasses
import json
import math
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from planners.agents.mind.behaviours import Attract, Signal
from planners.folders.plans import load_result, save_result
from planners.folders.simulations import load_simulation, save_simulation
from planners.results import Result
from planners.verifier import Fault
from tests.commands import contents
from tests.planners.agents.shuffles import HOSTILE, never_started, shuffle, stopped_short
from worlds.errors import InputError
from worlds.patches import Patch


def plain(value):
    """Nested lists and dictionaries, with each value's type."""
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.name[0] != "_"]
        return {"type": type(value)} | {name: plain(getattr(value, name)) for name in names}
    if isinstance(value, np.ndarray):
        return [str(value.dtype), value.shape, value.tolist()]
    return [type(value), *map(plain, value)] if isinstance(value, tuple) else value


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    save_simulation(shuffle(), folder := tmp_path_factory.mktemp("saved"))
    return folder


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "moved")


def edit(path, **changes):
    """A function changes the array, or the value of the JSON; None removes it."""
    json_file = path.suffix == ".json"
    values = json.loads(path.read_text()) if json_file else dict(np.load(path))
    described = json.loads(values["description"].item()) if "description" in values else {}
    for name, change in changes.items():
        table = values if name in values else described
        table[name] = change(table[name]) if callable(change) else change
        if change is None:
            del table[name]
    if json_file:
        path.write_text(json.dumps(values))
    else:
        np.savez(path, **values | ({"description": json.dumps(described)} if described else {}))


def test_everything_comes_back_from_a_folder_that_was_moved(folder):
    assert plain(load_simulation(folder)) == plain(shuffle())


def test_saving_what_was_loaded_gives_the_same_bytes(folder, tmp_path):
    save_simulation(load_simulation(folder), tmp_path / "again")
    assert contents(tmp_path / "again") == contents(folder)


def test_the_summary_has_a_plans_fields_and_the_agents(folder):
    summary = json.loads((folder / "result.json").read_text())
    assert {"result.json", *summary.pop("files")} == {path.name for path in folder.iterdir()}
    assert summary | {"settings": None} == {
        **{"version": 1, "status": "solved", "reason": "it arrived", "seed": 7},
        **{"timings": {"simulate": 0.5}, "length_m": 0.25, "duration_s": 4 / 3, "energy_kcal": 0.1},
        **{"mode": "patnets", "frames": 41, "moves": ["walk", "wait", "step_over"], "replans": 2},
        **{"seen_s": pytest.approx(0.5), "faults": [], "settings": None, "plugins": []},
    }


def test_each_net_is_drawn_under_a_safe_name_and_the_trace_is_text(folder):
    drawings = sorted(folder.glob("*.svg"))
    names = ["patnet-01-Escape.svg", "patnet-02-script-na-ve-2J.svg"]
    assert [path.name for path in drawings] == names
    for path in drawings:
        states = {each.get("data-state") for each in ElementTree.parse(path).iter()}
        assert states >= {"walk", "wait"}
    first, second = (folder / "patnets.txt").read_text(encoding="utf-8").splitlines()
    assert first.split() == ["0.00", "s", "Escape", "spawn"] and "naïve" in second


def test_an_agent_that_did_not_arrive_keeps_its_motion_and_its_faults(tmp_path):
    faults = (Fault("collision", 3, ("head", HOSTILE), "they touch"),)
    save_simulation(stopped := replace(stopped_short(), faults=faults), tmp_path, report=False)
    loaded = load_simulation(tmp_path)
    assert (loaded.status, loaded.faults, loaded.length_m) == ("not_found", faults, 0.25)
    assert plain(loaded.motion) == plain(stopped.motion)


def test_an_agent_that_never_started_removes_the_earlier_motion_and_nets(folder):
    (folder / "patnet-notes.svg").write_text("mine")
    save_simulation(never_started(), folder)
    kept = "patnet-notes.svg record.npz report.html result.json scenario.npz task.npz"
    assert sorted(contents(folder)) == kept.split()
    assert plain(load_simulation(folder)) == plain(never_started())


def test_a_plan_and_a_simulation_replace_each_other_and_are_not_mistaken(folder):
    with pytest.raises(InputError, match="holds a simulation; read it with load_simulation"):
        load_result(folder)
    whole = shuffle()
    save_result(Result(whole.task, "solved", "", 0, motion=whole.motion), folder, report=False)
    assert sorted(contents(folder)) == ["motion.npz", "result.json", "strain.csv", "task.npz"]
    with pytest.raises(InputError, match="holds no simulation"):
        load_simulation(folder)


def test_code_is_left_out_and_closed_ground_is_kept(tmp_path):
    class Own(Attract):
        pass

    whole, pit = shuffle(), Patch("pit", np.eye(3)[:, :2], math.inf)
    code = {
        "sensors": {"own": lambda *_: Signal()},
        "nets": [object],
        "behaviours": [Own("a", "b")],
    }
    scenario = replace(whole.scenario, patches=[pit], **code)
    save_simulation(replace(whole, scenario=scenario), tmp_path, report=False)
    loaded = load_simulation(tmp_path)
    assert (loaded.scenario.sensors, loaded.scenario.nets, loaded.scenario.behaviours) == (
        {},
        (),
        (),
    )
    assert loaded.decisions[1].readings == {"own.level": -1.0}
    assert loaded.scenario.patches[0].ground == "closed"


def test_a_save_that_cannot_finish_changes_nothing(folder):
    (folder / "report.html").unlink()
    before = contents(folder)
    (folder / "report.html").mkdir()
    with pytest.raises(InputError, match="it is a folder"):
        save_simulation(stopped_short(), folder)
    (folder / "report.html").rmdir()
    assert contents(folder) == before


def test_a_shortened_motion_loses_only_its_exposure_and_the_record_may_be_deleted(folder):
    arrays = ("time", "q", "capsules", "foot_contact")
    edit(folder / "motion.npz", **dict.fromkeys(arrays, lambda array: array[:9]))
    loaded = load_simulation(folder)
    assert loaded.exposed is None and len(loaded.decisions) == 3
    (folder / "record.npz").unlink()
    loaded = load_simulation(folder)
    assert loaded.decisions == () and len(loaded.scenario.movers) == 2


@pytest.mark.parametrize("name", ["result.json", "task.npz", "motion.npz", "scenario.npz"])
def test_a_file_that_is_cut_short_or_missing_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:200])
    with pytest.raises(InputError, match=f"{name}: is damaged"):
        load_simulation(folder)
    (folder / name).unlink()
    with pytest.raises(InputError, match=f"{name}: no such file"):
        load_simulation(folder)


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("result.json", {"version": 2}, "version 2.*upgrade.*or simulate again"),
        ("result.json", {"faults": [{"kind": "odd"}]}, "kind is 'odd'; simulate again"),
        ("result.json", {"frames": None}, "'frames' is missing"),
        ("task.npz", {"world_faces": None}, "'world_faces' is missing; simulate again"),
        ("scenario.npz", {"version": 2}, "version 2.*upgrade"),
        ("scenario.npz", {"movers": lambda both: both[:1]}, "mover_1 is not in its description"),
        ("scenario.npz", {"mover_1_keys": None}, "'mover_1_keys' is missing"),
        ("scenario.npz", {"mover_0_keys": lambda keys: keys[:, :4]}, "3×4, and should be K×5"),
        ("scenario.npz", {"mover_0_keys": lambda keys: keys[::-1]}, "mover_0.*key 2 is not later"),
        ("scenario.npz", {"mover_0_world_faces": lambda faces: faces + 99}, "vertex"),
        ("scenario.npz", {"mover_0_keys": np.array([{}])}, "not an npz file of plain arrays"),
        ("scenario.npz", {"mode": "dream"}, "mode is 'dream'"),
        ("scenario.npz", {"observers": 3}, "is damaged"),
        ("record.npz", {"version": 2}, "version 2.*upgrade"),
        ("record.npz", {"place": lambda rows: rows[:2]}, "place is 2×4, and should be 3×4"),
        ("record.npz", {"time": lambda time: time * np.nan}, "time has a value that is not finite"),
        ("record.npz", {"route_counts": lambda counts: counts + 1}, "do not add up"),
        ("record.npz", {"chosen": lambda rows: rows + 1}, "candidate that is missing"),
        ("record.npz", {"move": ["walk", "fly", "walk"]}, "a move is 'fly'"),
        ("record.npz", {"noticed": []}, "noticed has 0 values for 3 decisions"),
        ("record.npz", {"map_kinds": lambda kinds: kinds + 9}, "unknown kind of cell"),
        ("record.npz", {"map_cell": 0.0}, "not a length"),
        ("record.npz", {"exposed": np.zeros((41, 2), bool)}, "should be N×1"),
        ("record.npz", {"diagrams": lambda each: [each[0] | {"states": []}]}, "net 'Escape'"),
    ],
)
def test_damage_names_the_file_and_what_is_wrong(folder, name, changes, message):
    edit(folder / name, **changes)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        load_simulation(folder)
