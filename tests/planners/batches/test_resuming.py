"""A batch that is stopped, in any way, and run again."""

import os
import random
import shutil
import signal
from dataclasses import replace

import pytest

from planners.batches import read_batch
from planners.batches.entries import entry_in, line_of
from tests.planners.batches.stage import PATIENCE, Stage, wait_until
from worlds import InputError


@pytest.fixture(scope="module")
def finished(tmp_path_factory, modules):
    stage = Stage(tmp_path_factory.mktemp("finished"), modules)
    (stage.home / "part").write_text("a bolt")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(modules)
        stage.batch(three_runs(stage))
    return stage.home


@pytest.fixture
def runs(stage, finished):
    """Three runs that are in the stage's folder, which has been moved since, with their input."""
    shutil.copytree(finished, stage.home, dirs_exist_ok=True)
    return three_runs(stage)


def three_runs(stage):
    runs = [stage.run("a", inputs={"part": stage.home / "part"}), stage.run("b"), stage.run("c")]
    ways = ("read", "fail", "draw")
    return [replace(run, arguments={"do": do}) for run, do in zip(runs, ways, strict=True)]


def made(records):
    return "".join(record.id for record in records if not record.resumed)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=["killed", "ctrl-c"])
def test_a_stopped_batch_resumes_with_nothing_lost_or_repeated(stage, how):
    runs = [stage.run(name, held=name in "cd") for name in "abcde"]
    with stage.command(runs, workers=2) as command:
        wait_until(lambda: stage.calls() == list("abcd"))
        with pytest.raises(InputError, match="another batch is running here"):
            stage.batch(runs)
        os.killpg(command.pid, how)
        assert command.wait(PATIENCE) == (130 if how == signal.SIGINT else -how)
        assert command.stderr.read() == b""
    wait_until(lambda: not stage.survivors())
    before = stage.journal.read_bytes()
    assert stage.recorded() == list("ab")

    stage.release()
    records = stage.batch(runs)
    assert stage.journal.read_bytes().startswith(before) and stage.lines() == list("abcde")
    assert made(records) == "cde" and stage.calls() == list("abccdde")  # c and d were cut short.
    assert [each.value[0] for each in records] == [random.Random(r.seed).random() for r in runs]
    assert not (stage.folder / ".unfinished").exists()


def test_a_killed_batch_leaves_no_worker_that_hangs_nor_its_child(stage):
    with stage.command([stage.run("a", "hang")]) as command:
        wait_until(lambda: "child" in stage.calls())
        assert len(set(stage.survivors())) == 3
        command.kill()
    wait_until(lambda: not stage.survivors())


def test_a_run_whose_keeper_is_killed_with_it_is_tried_three_times(stage):
    killed = set()

    def kill():
        for _, _, keeper in stage.diary():
            if keeper not in killed:
                killed.add(keeper)
                os.killpg(keeper, signal.SIGKILL)
        return command.poll() is not None

    with stage.command([stage.run("a", held=True)]) as command:
        wait_until(kill)
    (record,) = read_batch(stage.folder)
    assert (record.status, record.error) == ("crashed", "its worker was killed, 3 times")
    assert stage.calls() == ["a"] * 3


def test_a_finished_batch_starts_no_worker_and_keeps_its_failures(stage, runs):
    before = stage.journal.read_bytes()
    records = stage.batch([replace(run, limit=700) for run in runs], prepare="doings:not_ready")
    assert [record.status for record in records] == ["done", "raised", "done"]
    assert made(records) == "" and stage.journal.read_bytes() == before


def test_a_last_record_that_is_torn_at_any_byte_is_dropped(stage, runs):
    whole = stage.journal.read_bytes()
    for end in range(whole.rindex(b"\n", 0, -1) + 1, len(whole) - 1):
        stage.journal.write_bytes(whole[:end] + bytes(end % 2 * 64))  # A power cut leaves zeros.
        assert stage.recorded() == ["a", "b"]
    records = stage.batch(runs)
    assert made(records) == "c" and stage.lines() == list("abc")


def test_a_journal_that_an_editor_saved_reads_the_same(stage, runs):
    before = read_batch(stage.folder)
    text = stage.journal.read_text().replace("\n", "\r\n\r\n").rstrip()
    stage.journal.write_text(text, "utf-8-sig", newline="")
    assert stage.batch(runs, prepare="doings:not_ready") == before
    assert stage.lines() == list("abc")


def test_a_run_whose_file_is_gone_or_cut_short_is_made_again(stage, runs):
    (stage.folder / "files/a/seed.txt").unlink()
    (stage.folder / "files/c/seed.txt").write_text("9")
    records = stage.batch(runs)
    assert made(records) == "ac" and records[2].files["seed.txt"].read_text() == "99"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"seed": 1}, "for c, seed was 99 and is now 1"),
        ({"arguments": {"do": "draw", "step": 2}}, "step was unset and is now 2"),
        ({"function": "doings:draw"}, 'function was "doings:act"'),
        ({"limit": 1e-9}, "the limit was 600.0 and is now 1e-09"),
    ],
)
def test_a_resume_with_other_settings_is_refused_and_changes_nothing(stage, runs, fields, message):
    before = stage.journal.read_bytes()
    with pytest.raises(InputError, match=f"1 of its runs .*{message}.*--redo changed"):
        stage.batch([*runs[:2], replace(runs[2], **fields)])
    assert stage.journal.read_bytes() == before


def test_a_resume_with_other_code_or_libraries_is_refused(stage, runs, monkeypatch):
    (stage.home / "doings.py").write_text((stage.modules / "doings.py").read_text() + "x = 1\n")
    with monkeypatch.context() as patch:
        patch.syspath_prepend(stage.home)
        with pytest.raises(InputError, match=r"3 of its runs .* the code of doings has changed"):
            stage.batch(runs)
    header, *lines = stage.journal.read_bytes().splitlines(keepends=True)
    older = [
        entry | {"versions": entry["versions"] | {"numpy": "0.1"}} for entry in map(entry_in, lines)
    ]
    stage.journal.write_bytes(header + b"".join(map(line_of, older)))
    with pytest.raises(InputError, match=r"numpy was 0\."):
        stage.batch(runs)


def test_redo_replaces_the_runs_that_it_names_and_no_others(stage, runs):
    (stage.home / "part").write_text("a nut!")
    with pytest.raises(InputError, match="for a, the input part has changed"):
        stage.batch(runs)
    records = stage.batch(runs, redo="changed")
    assert made(records) == "a" and records[0].value["text"] == "a nut!"
    assert made(stage.batch(runs, redo="failed")) == "b"
    assert made(stage.batch(runs[1:], redo="all")) == "bc" and stage.lines() == list("abc")


def test_a_run_is_not_recorded_under_the_hash_of_an_input_that_changed_meanwhile(stage):
    part = stage.home / "part"
    part.write_text("a bolt")
    with pytest.raises(InputError, match="part: was changed while the batch ran"):
        run = stage.run("a", "read", inputs={"part": part})
        stage.batch([run], progress=lambda _: part.write_text("a nut"))
    assert stage.lines() == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "has version 2, and this release reads 1"),
        ("mannequin-planner batch", "a diary", "is not the journal of a batch"),
        ('{"id": "b"', '{"id" "b"', r"line 3 is damaged \(it is not JSON\); delete that line"),
        ('"raised"', '"fine"', r"line 3 is damaged \(it has no proper status\)"),
        ('"seed.txt"', '"../../part"', "line 2 .* outside its folder"),
    ],
)
def test_a_damaged_journal_is_named_and_left_as_it_is(stage, runs, old, new, message):
    stage.journal.write_text(damaged := stage.journal.read_text().replace(old, new))
    with pytest.raises(InputError, match=f"records.jsonl: {message}"):
        stage.batch(runs)
    assert stage.journal.read_text() == damaged


def test_a_folder_of_other_things_is_left_alone(stage):
    stage.folder.mkdir()
    (stage.folder / "thesis.tex").write_text("years")
    with pytest.raises(InputError, match=r"holds thesis\.tex"):
        stage.batch([stage.run("a")])
    with pytest.raises(InputError, match="is a file"):
        stage.batch([stage.run("a")], stage.folder / "thesis.tex")
    assert [path.name for path in stage.folder.iterdir()] == ["thesis.tex"]
