"""`mannequin dataset` from end to end."""

import csv
import hashlib
import json
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from planners import plan
from planners.cli import main
from planners.datasets import Recipe, make_dataset, read_dataset
from tests.manual.pages import blocks
from worlds import InputError

YARD = """
[world]
floor = 0
[[object]]
name = "pillar"
box = [1, 1, 2]
position = [0, 0]
[start]
position = [-2, 0]
[goal]
position = [2, 0]
"""
# Nobody can stand in the pillar.
HOPELESS = YARD.replace("[1, 1, 2]", "[1.5, 1, 2]") + "[[via]]\nposition = [0, 0, 0]\n"
ODD = "=no *way*.toml"
MADE = ["000000", "000001", "000003", "000004"]


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tasks")
    (folder / "yard.toml").write_text(YARD)
    (folder / ODD).write_text(HOPELESS)
    sources = "corners", folder / "yard.toml", folder / ODD
    return Recipe(
        sources=sources, samples=5, seed=7, difficulties=["easy"], distance=(2, 4), draws=2
    )


@pytest.fixture(scope="module")
def made(recipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    make_dataset(recipe, folder, workers=1)
    return folder


@pytest.fixture
def copied(made, tmp_path):
    return shutil.copytree(made, tmp_path / "copy")


def contents(folder):
    files = {p.relative_to(folder): p for p in folder.rglob("*") if p.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if name.parts[0] != "batch"}


def rows_in(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_every_sample_is_a_result_that_passes_the_verifier(made):
    data = read_dataset(made)
    assert [sample.id for sample in data] == MADE
    for sample in data:
        assert main(["verify", str(sample.folder)]) == 0
        files = sample.folder.iterdir()
        digests = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
        assert sample.facts["sha256"] == digests


def test_a_samples_task_and_seed_plan_the_same_motion_again(made):
    for sample in read_dataset(made)[2:]:
        again = plan(sample.result().task, seed=sample.facts["seed"])
        assert np.array_equal(again.motion.q, sample.arrays()["q"])


def test_the_joints_make_a_rigid_skeleton_inside_the_body(made):
    arrays = read_dataset(made)[0].arrays()
    positions, parents = arrays["joint_positions"][:, 0], arrays["joint_parents"]
    assert np.allclose(positions[:, 0], arrays["q"][:, 0, :3])
    for joint, parent in list(enumerate(parents))[1:]:
        R_world_parent = Rotation.from_quat(arrays["joint_rotations"][:, 0, parent])
        offsets = R_world_parent.inv().apply(positions[:, joint] - positions[:, parent])
        assert np.ptp(offsets, axis=0).max() < 1e-5
    knee = arrays["joint_names"].tolist().index("left_knee")
    shank = arrays["capsules"][:, 0, arrays["capsule_names"].tolist().index("left_shank")]
    assert np.linalg.norm(positions[:, knee] - shank[:, :3], axis=1).max() < 0.1


def test_a_planted_foot_stands_still_and_a_holding_hand_moves_with_the_load(made):
    arrays = read_dataset(made)[0].arrays()
    names, positions = arrays["joint_names"].tolist(), arrays["joint_positions"][:, 0]
    assert arrays["hand_contact"].all() and not arrays["load_resting"].any()
    for n, side in enumerate(("left", "right")):
        steps = np.linalg.norm(np.diff(positions[:, names.index(f"{side}_ankle")], axis=0), axis=1)
        planted = arrays["foot_contact"][1:, 0, n] & arrays["foot_contact"][:-1, 0, n]
        assert steps[planted].max() < 0.002 and steps[~planted].max() > 0.03
        wrist = positions[:, names.index(f"{side}_wrist")]
        assert np.ptp(np.linalg.norm(wrist - arrays["T_world_load"][:, :3, 3], axis=1)) < 0.02


def test_a_users_scene_gets_other_ends_and_people_and_stays_in_one_split(made):
    first, second = (s for s in read_dataset(made) if s.facts["source"] == "yard.toml")
    assert (first.split, first.facts["scene"]) == (second.split, second.facts["scene"])
    assert all(first.facts[key] != second.facts[key] for key in ("start", "goal", "people"))
    scene = first.scene()
    pillar = scene["world_faces"][scene["part_of_face"] == scene["part_names"].index("pillar")]
    assert np.ptp(scene["world_vertices"][pillar.ravel()], axis=0).tolist() == [1, 1, 2]


def test_failures_are_listed_with_reasons_and_their_names_stay_text(made):
    rows = rows_in(made / "failures.csv")
    assert [(row["id"], row["draw"]) for row in rows] == [("000002", "0"), ("000002", "1")]
    assert all("'pillar'" in row["reason"] and row["source"] == f"'{ODD}" for row in rows)
    card = (made / "card.md").read_text()
    assert "1 of 5 samples failed" in card and r"| =no \*way\*.toml" in card
    assert [row["id"] for row in rows_in(made / "samples.csv")] == MADE


def test_nothing_in_it_tells_where_it_was_made(made, recipe):
    home = str(Path(recipe.sources[1]).parents[1]).encode()
    assert [name for name, content in contents(made).items() if home in content] == []


def test_the_cards_command_resumes_on_two_workers_to_the_same_bytes(
    made, recipe, tmp_path, monkeypatch
):
    def interrupt(message):
        if message.startswith("1 of"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        make_dataset(recipe, tmp_path, workers=1, progress=interrupt)
    with pytest.raises(InputError, match="is unfinished; run the same"):
        read_dataset(tmp_path)
    (line,) = (x for x in (made / "card.md").read_text().splitlines() if x.startswith("    "))
    words = [str(tmp_path) if word == "DIR" else word for word in shlex.split(line)[1:]]
    monkeypatch.chdir(Path(recipe.sources[1]).parent)
    assert main([*words, "--workers", "2"]) == 1
    assert contents(tmp_path) == contents(made)


def test_fewer_samples_remove_only_what_the_dataset_wrote(made, recipe, copied):
    (notes := copied / "samples" / "000004" / "notes.txt").write_text("mine")
    assert len(make_dataset(replace(recipe, samples=2), copied)) == 2
    assert list(notes.parent.iterdir()) == [notes] and not (copied / "samples/000003").exists()
    notes.unlink()
    make_dataset(recipe, copied)
    assert contents(copied) == contents(made)


def test_another_seed_does_not_silently_replace_a_dataset(made, recipe, copied):
    with pytest.raises(InputError, match=r"seed was 7 and is now 8.*--redo changed"):
        make_dataset(replace(recipe, seed=8), copied)
    assert contents(copied) == contents(made)


def test_a_sample_that_overruns_is_a_failure_and_is_not_drawn_again(tmp_path, capsys):
    words = ["dataset", "pairs", "--out", str(tmp_path), "--samples", "1", "--timeout", "0.001"]
    assert main(words) == 1
    assert "overran" in capsys.readouterr().out
    assert [row["status"] for row in rows_in(tmp_path / "failures.csv")] == ["overran"]
    assert len(read_dataset(tmp_path)) == 0


def test_the_manuals_reader_runs_and_loads_no_kernel(made, tmp_path):
    code = blocks("docs/dataset.md", "python")[0].replace('"walks"', repr(str(made)))
    code += "\nimport sys; print(joints.shape[1:], 'numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith(
        "(1, 20, 3) False\n"
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "has version 2.*upgrade"),
        ({"format": "other"}, "is not the index of a dataset"),
        ({"samples": [{"id": "../../x", "split": "train"}]}, "is damaged"),
        ({"samples": 3}, "is damaged"),
    ],
)
def test_an_index_that_cannot_be_trusted_is_refused(made, tmp_path, change, message):
    index = json.loads((made / "index.json").read_text()) | change
    (tmp_path / "index.json").write_text(json.dumps(index))
    with pytest.raises(InputError, match=f"index.json: {message}"):
        read_dataset(tmp_path)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("door", "did you mean 'doors'"),
        ("--split most 1 1", "split is 'most' 1 1; give three weights"),
        (".", "is a folder"),
        ("--samples 0", "samples is 0"),
        ("--samples 100001", "from 1 to 100,000"),
        ("--difficulties impossible", "use easy, medium, hard"),
        ("--keep load", "keep is for task files"),
        ("factory --keep ends", "no start or goal to keep"),
        ("--split 90 10", "three weights"),
        ("--split 0/0/0", "all zeros"),
        ("--distance 5,2", "the least and then the most"),
        ("--effort nan", "effort is nan"),
        ("--timeout 0", "timeout is 0"),
        ("yard.toml --distance 50 60", "yard.toml: has no two places"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(words, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("yard.toml").write_text(YARD)
    assert main(["dataset", *words.split(), "--out", "out"]) == 2
    assert message in capsys.readouterr().err and not Path("out").exists()


@pytest.mark.parametrize("name", ["samples.csv", "index.json"])
def test_a_folder_of_the_users_files_is_left_alone(name, tmp_path):
    (tmp_path / name).write_text("[]")
    assert main(["dataset", "--out", str(tmp_path)]) == 2
    assert contents(tmp_path) == {Path(name): b"[]"}


def test_a_second_run_is_refused_until_the_first_has_written_its_index(made, recipe, copied):
    def meanwhile(message):
        if message == "writing the index":
            assert len(read_dataset(copied)) == len(MADE)
            with pytest.raises(InputError, match="another run is using it"):
                make_dataset(replace(recipe, seed=8), copied, redo="changed")

    assert len(make_dataset(replace(recipe, samples=2), copied, progress=meanwhile)) == 2
