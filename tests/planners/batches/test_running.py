"""What a batch gives, and how it takes a run's failure."""

import hashlib
import math
import platform
import random
from dataclasses import replace

import numpy as np
import pytest

from planners import batches, plan, read_task
from planners.batches import Run, read_batch
from planners.batches.dispatch import Backlog
from planners.batches.orders import orders_of
from planners.cli.batching import batch_notes
from tests.manual.pages import blocks, text_of
from worlds import InputError


def test_results_do_not_depend_on_the_number_of_workers(stage):
    runs = [stage.run(name) for name in "fedcba"]
    alone = stage.batch(runs, stage.home / "alone")
    # The first is held until the others are recorded, so both workers must take part.
    runs[0] = stage.run("f", held=True)

    def release(message):
        if message.startswith("5 of 6"):
            (stage.home / "held").unlink(missing_ok=True)

    together = stage.batch(runs, workers=2, progress=release)
    assert len({pid for _, pid, _ in stage.diary()}) == 1 + 2
    assert [record.id for record in together] == list("fedcba")
    assert [record.value for record in together] == [record.value for record in alone]
    for run, record in zip(runs, together, strict=True):
        assert record.value[0] == random.Random(run.seed).random()
        assert record.files["seed.txt"].read_text() == str(run.seed)


def test_a_record_carries_its_versions_settings_seed_and_input_hashes(stage):
    part = stage.home / "pièce 1.txt"
    part.write_text("a bolt")
    settings = {"do": "read", "step": np.float32(0.5), "size": (1, 2), "most": math.inf}
    run = Run(
        "../A/b", "doings:act", settings, seed=2**63, inputs={"part": part}, plugins=("yaml",)
    )
    (record,) = stage.batch([run])
    assert read_batch(stage.folder) == [record] and record.value["text"] == "a bolt"
    assert record.arguments == {"do": "read", "step": 0.5, "size": [1, 2], "most": math.inf}
    assert (record.seed, record.function) == (2**63, "doings:act")
    assert record.inputs == {"part": hashlib.sha256(b"a bolt").hexdigest()}
    assert record.versions["numpy"] == np.__version__
    assert record.versions["python"] == platform.python_version()
    assert {"mannequin-planner source", "doings source", "PyYAML"} < set(record.versions)
    assert "absent" not in record.versions.values()
    assert record.machine["host"] == platform.node()
    assert record.files["seed.txt"].parent.parent == stage.folder / "files"


def test_each_way_of_failing_is_that_runs_failure_and_no_others(stage):
    expected = {
        "fail": ("raised", "ValueError: no such luck"),
        "give_up": ("raised", "SystemExit: enough"),
        "ask": ("raised", "EOFError: EOF when reading a line"),
        "unwritable": ("raised", "TypeError: a object is not JSON"),
        "segfault": ("crashed", "its process was ended by SIGSEGV"),
        "killed": ("crashed", "its process was ended by SIGKILL, perhaps for memory"),
        "leave": ("crashed", "its process exited with status 3"),
        "hang": ("overran", "it was still running after its limit of 1 s"),
        "chatter": ("done", ""),
    }
    runs = [stage.run(way, way, limit=1 if way == "hang" else 600) for way in expected]
    records = {record.id: record for record in stage.batch(runs)}
    assert {id: (each.status, each.error) for id, each in records.items()} == expected
    assert stage.calls() == sorted([*expected, "child"])
    assert "last words" in records["fail"].log and "in fail" in records["fail"].log
    assert "in segfault" in records["segfault"].log and "in hang" in records["hang"].log
    assert records["hang"].seconds > 1 and records["chatter"].value == "x" * 300_000
    assert all(record.versions and record.seed for record in records.values())
    assert [path.name for path in (stage.folder / "files").iterdir()] == ["chatter"]
    assert (
        "8 of 9 runs failed (3 crashed, 1 overran, 4 raised)"
        in batch_notes([*records.values()])[-1]
    )


def test_a_full_disk_stops_the_batch_and_is_no_runs_failure(stage):
    with pytest.raises(InputError, match="the disk is full"):
        stage.batch([stage.run("a"), stage.run("b", "fill_disk"), stage.run("c")])
    assert stage.lines() == ["a"]


def test_a_worker_that_cannot_get_ready_fails_no_run(stage):
    with pytest.raises(InputError, match="could not get ready: RuntimeError: no licence"):
        stage.batch([stage.run("a")], prepare="doings:not_ready")
    assert stage.lines() == []


@pytest.mark.parametrize(
    ("fields", "options", "message"),
    [
        ({"id": "a"}, {}, "run 'a': is in the batch twice"),
        ({"id": ""}, {}, "its id should be some text"),
        ({"function": print}, {}, 'as "module:name"'),
        ({"function": "__main__:f"}, {}, "move it to a module"),
        ({"function": "nowhere.near:f"}, {}, "run 'b': there is no module nowhere"),
        ({"arguments": {"x": {1}}}, {}, "a set is not JSON"),
        ({"seed": 1.5}, {}, "a whole seed"),
        ({"limit": math.nan}, {}, "give a positive number of seconds"),
        ({"inputs": {"part": "missing.stl"}}, {}, "missing.stl: no such file"),
        ({"inputs": {"part": "."}}, {}, "is not a plain file"),
        ({"plugins": "yaml"}, {}, "give a tuple"),
        ({}, {"workers": 0}, "1 or more"),
        ({}, {"workers": 201}, "up to 200"),
        ({}, {"redo": "some"}, "changed, failed, all"),
        ({}, {"scheduler": "127.0.0.1"}, "as tcp://HOST:PORT"),
    ],
)
def test_a_bad_batch_is_refused_before_anything_is_written(stage, fields, options, message):
    with pytest.raises(InputError, match=message):
        stage.batch([stage.run("a"), replace(stage.run("b"), **fields)], **options)
    assert not stage.folder.exists()


def test_a_worker_keeps_to_its_group_and_then_helps_with_the_longest(stage):
    names = ["a1", "b1", "c1", "a2", "b2", "c2", "b3"]
    backlog = Backlog(orders_of(stage.run(name, group=name[0]) for name in names))
    taken = [backlog.take(slot).run.id for slot in "xyxxxxy"]
    assert taken == ["a1", "b1", "a2", "c1", "c2", "b2", "b3"] and not backlog


def test_the_pages_example_plans_what_one_process_does(stage, monkeypatch):
    study, script = blocks("docs/batches.md", "python")
    (stage.home / "study.py").write_text(study)
    (stage.home / "task.toml").write_text(
        '[world]\nscene = "monkey_bars"\n[start]\nposition = [4, 6]\n[goal]\nposition = [6, 6]\n'
    )
    monkeypatch.chdir(stage.home)
    monkeypatch.syspath_prepend(stage.home)
    monkeypatch.setattr("planners.batches.running.usable_cores", lambda: 1)
    exec(script, {})
    here = [plan(read_task("task.toml"), seed=seed).length_m for seed in range(2)]
    assert [each.value for each in read_batch("out/study")] == [
        {"solved": True, "metres": metres} for metres in here
    ]
    assert all(f"`{name}" in text_of("docs/batches.md") for name in batches.__all__)
