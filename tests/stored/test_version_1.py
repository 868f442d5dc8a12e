"""Files that version 1 of the formats wrote, which every later release must open.

Never write them again: a new version gets a folder beside this one. They were made from `inputs`,
then deflated, with their poses rounded to 4 nm, and without the files that nothing reads back.
"""

import csv
import hashlib
import json
import re
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
import pytest

from mannequin import CapturedGait, Mannequin, ParametricGait
from planners import (
    Place,
    Roadmap,
    load_result,
    load_simulation,
    plan,
    read_scenario,
    read_task,
    verify,
)
from planners.batches import read_batch
from planners.bench.suite_file import read_suite
from planners.cli import main
from planners.datasets import read_dataset
from planners.storage.names import EVERY_FILE
from planners.storage.summaries import NotSolvedError, load_path, load_summary
from tests.rooms import crossing
from tests.stored.copies import VERSIONED, copied
from tests.stored.uses import DOOR, INPUTS, STORED, USES, resume_bench, resume_dataset
from worlds import InputError

ROOT = Path(__file__).parents[2]
# For people and other programs, as docs/files.md says. Tables that are small are kept too.
WRITE_ONLY = ("*.html", "*.png", "*.svg", "*.tif", "*.kml", "*.gpx", "*.geojson", "patnets.txt")
WRITE_ONLY += ("strain.csv", "route-trade-off.csv", "case.json")
COMMANDS = {
    "mesh-load": "plan part.toml",
    "explanation": "explain bin.toml",
    "assessment": "assess walk.toml --population people.csv",
    "route": "route slope.toml --cost-map",
    "agent": "simulate scenario.toml",
    "crowd": "simulate crowd.toml",
    "comparison": "compare crowd.toml farther.toml --seeds 2",
}


def verified(name):
    result = load_result(STORED / name)
    assert verify(result.task, result.motion).passed
    return result


def test_a_box_in_a_folder_that_lists_no_files():
    result = load_result(STORED / "box-load")
    assert (result.task.world.part_names, result.task.load.mass) == (("Tür [a]", "floor"), 8)
    assert (result.task.goal, result.motion.q.shape) == (Place((2, -1, 0), 90), (2, 1, 53))


def test_a_walk_with_no_load_and_a_captured_gait():
    result = verified("captured-walk")
    assert isinstance(result.task.gait, CapturedGait) and result.task.load is None
    assert result.task.gait.cycles.speed == pytest.approx(1.19, abs=0.01)
    assert result.motion.q[-1, 0, :2] == pytest.approx((0.4, 0), abs=0.03)
    assert len(result.trace.cylinders) == len(result.motion.time)


def test_a_mesh_load_and_a_style():
    task = verified("mesh-load").task
    assert (task.load.size, task.load.mass, task.load.level) == (None, 5, True)
    assert np.ptp(task.load.vertices, axis=0) == pytest.approx((0.3, 0.4, 0.2))
    assert (task.gait, task.start.heading) == (ParametricGait.named("tired"), 90)


def test_a_job():
    result = verified("job")
    task, motion = result.task, result.motion
    assert (task.mannequin, task.cost) == (Mannequin(1.7, 68), "energy")
    assert task.limits == read_task(INPUTS / "job.toml").limits and task.limits.given
    assert motion.load_resting[[0, -1]].tolist() == [False, True]
    assert motion.T_world_load[-1, :3, 3] == pytest.approx((0.46, 0, 1.0), abs=0.01)


def test_two_carriers():
    result = verified("two-carriers")
    assert (result.task.partner, result.task.load.size) == (Mannequin(1.65, 62), (0.4, 1.4, 0.2))
    assert result.motion.q.shape[1] == 2 and result.motion.hand_contact.all()


def test_a_failure_with_its_bottleneck():
    with pytest.raises(NotSolvedError, match=r"not_found: no way 0\.56 m wide"):
        load_result(STORED / "failure")
    bottleneck = load_summary(STORED / "failure")["bottleneck"]
    assert (bottleneck["width"], bottleneck["at"][0]) == pytest.approx((0.2, 0.95))


def test_an_explanation_and_its_remedy():
    (remedy,) = load_summary(STORED / "explanation")["remedies"]
    assert remedy["text"] == "move 'bin' 0.34 m toward +x"
    assert "bin" in verified(f"explanation/{remedy['folder']}").task.world.part_names


@pytest.mark.parametrize("kind", ["assessment", "comparison", "route", "crowd"])
def test_the_other_kinds_are_told_from_a_plan(kind):
    with pytest.raises(InputError, match=f"holds an? {kind}"):
        load_result(STORED / kind)


def test_a_route_is_walked():
    path = load_path(STORED / "route")
    assert path[[0, -1]] == pytest.approx(np.array([[7.5, 12.5, 100.5], [32.5, 12.5, 103]]))
    assert plan(read_task(INPUTS / "slope.toml"), along=path).solved


def test_an_agents_simulation():
    run = load_simulation(STORED / "agent")
    scenario = run.scenario
    assert verify(run.task, run.motion, movers=scenario.movers).passed
    named = [each.name for each in (*scenario.movers, *scenario.observers, *scenario.patches)]
    assert (named, scenario.mode) == (["cart", "guard", "puddle"], "patnets")
    assert scenario.movers[0].timetable.keys[:2, :3].tolist() == [[0, -3, 3], [12, 3, 3]]
    assert [diagram.name for diagram in run.diagrams] == ["Escape", "Hide"]
    assert run.decisions[0].place[:2] == (0, 0) and run.exposed.all() and run.knowledge


def test_a_crowd():
    run = load_simulation(STORED / "crowd")
    assert [(day.name, day.finished) for day in run.days] == [("fitter", True), ("clerk", True)]
    assert (run.crowd.begins, run.crowd.people[1].mannequin) == (9 * 3600, Mannequin(1.6, 58))
    assert [each.name for each in (*run.crowd.venues, *run.crowd.doors)] == [
        "gate",
        "desk",
        "hatch",
    ]
    assert [walk.person for walk in run.walks] == [0]
    assert main(["verify", str(STORED / "crowd")]) == 0


def test_a_roadmap_is_used():
    assert plan(crossing(DOOR), roadmap=Roadmap.load(STORED / "roadmap.npz")).solved


def test_a_benchs_journal_gives_its_tables_again(tmp_path):
    assert [(r.seed, r.status) for r in read_batch(STORED / "bench/batch")] == [(3, "done")] * 2
    trials = resume_bench(folder := copied("bench", tmp_path)).trials
    assert [(t.planner, t.length_m) for t in trials] == [("default", 0.4), ("by PRM", 0.4)]
    assert fields_in(STORED / "bench") <= fields_in(folder)


def test_a_dataset_is_read_and_resumed(tmp_path):
    (sample,) = read_dataset(STORED / "dataset")
    arrays, result = sample.arrays(), sample.result()
    assert (sample.split, sample.scene()["part_names"]) == ("train", ["post", "floor"])
    assert arrays["joint_positions"][:, 0, 0] == pytest.approx(arrays["q"][:, 0, :3])
    assert verify(result.task, result.motion).passed
    for name, digest in sample.facts["sha256"].items():
        assert hashlib.sha256((sample.folder / name).read_bytes()).hexdigest() == digest
    assert resume_dataset(folder := copied("dataset", tmp_path))[0].facts == sample.facts
    assert fields_in(STORED / "dataset") <= fields_in(folder)


def test_the_input_files():
    task, crowd = read_task(INPUTS / "job.toml"), read_scenario(INPUTS / "crowd.toml")
    assert (task.put, task.load.size) == (Place((0.46, 0, 0.9), 0), (0.25, 0.35, 0.2))
    assert read_task(INPUTS / "pair.toml").partner == Mannequin(1.65, 62)
    assert len(read_task(INPUTS / "penned.toml").world.part_names) == 6
    assert read_scenario(INPUTS / "scenario.toml").time_limit == 20
    people = [(each.name, each.enters, each.whole_body) for each in crowd.people]
    assert people == [("fitter", 32400, True), ("clerk", 32402, False)]
    suite = read_suite(INPUTS / "suite.toml")
    assert ([each.name for each in suite.planners], suite.seeds) == (["default", "by PRM"], (3,))


def fields_in(folder):
    """Each file's keys, arrays or columns."""
    found = set()
    for path in folder.rglob("*"):
        fields = []
        if path.suffix == ".json":
            fields = keys_of(json.loads(path.read_text()))
        elif path.suffix == ".npz":
            fields = [(name, array.ndim, array.dtype.kind) for name, array in np.load(path).items()]
        elif path.suffix == ".csv":
            fields = next(csv.reader(path.read_text().splitlines()))
        elif path.name == "trajectories.txt":
            fields = path.read_text().splitlines()[:4]
        found |= {(path.relative_to(folder).as_posix(), field) for field in fields}
    return found


def keys_of(value, above=()):
    if isinstance(value, list):
        return [key for each in value for key in keys_of(each, above)]
    inner = value.items() if isinstance(value, dict) else ()
    return [above, *(k for key, v in inner if key != "timings" for k in keys_of(v, (*above, key)))]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_still_writes_every_field_and_takes_over_the_folder(
    name, tmp_path, monkeypatch
):
    monkeypatch.chdir(INPUTS)
    assert main([*COMMANDS[name].split(), "--out", str(folder := copied(name, tmp_path))]) in (0, 1)
    assert not fields_in(STORED / name) - fields_in(folder)
    assert unkept(path.name for path in folder.rglob("*.*")) == []


def unkept(names):
    known = (*WRITE_ONLY, *(path.name for path in STORED.rglob("*")))
    return sorted(name for name in {*names} if not any(fnmatchcase(name, k) for k in known))


def test_every_stored_file_that_the_code_names_has_a_fixture():
    code = "".join(path.read_text() for path in (ROOT / "planners").rglob("*.py"))
    named = re.findall(r'"([\w-]+\.(?:npz|jsonl?))"', code)
    named.remove("queries.json")  # It comes with the benchmark's buildings, and we never write it.
    assert "records.jsonl" in named and unkept([*named, *EVERY_FILE]) == []


@pytest.mark.parametrize("name", VERSIONED)
def test_a_newer_version_is_refused_by_name(name, tmp_path):
    top = name.split("/")[0]
    folder, path = copied(top, tmp_path), tmp_path / name
    if path.suffix == ".npz":
        arrays = dict(np.load(path))
        assert arrays["version"] == 1
        np.savez(path, **arrays | {"version": 2})
    else:
        text, count = re.subn(r'(version"?(?::| =)) 1\b', r"\1 2", path.read_text(), count=1)
        assert count == 1
        path.write_text(text)
    with pytest.raises(InputError, match=rf"(?s){re.escape(path.name)}.*version.* 2\b.*upgrade"):
        if top == "inputs":
            (read_suite if path.name == "suite.toml" else read_scenario)(path)
        elif top == "explanation":
            load_result(path.parent)
        for use in USES[top]:
            use(folder)
