"""A damaged stored file is used or refused, and nothing else."""

import io
import shutil
import zipfile
from contextlib import suppress

import numpy as np
import pytest

from planners import load_result, load_simulation
from planners.batches import read_batch
from planners.folders.reports import restore_report
from planners.storage import stored
from tests.fuzzing import rounds
from tests.stored.copies import VERSIONED, copied
from tests.stored.damage import damaged
from tests.stored.uses import STORED, USES
from worlds import InputError
from worlds.io.archive import unpack

FUZZED = ("mesh-load", "agent", "crowd", "route", "roadmap", "bench", "dataset")


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", [name for name in VERSIONED if name.startswith(FUZZED)])
def test_seeded_damage_raises_nothing_but_input_errors(name, tmp_path):
    top, content = name.split("/")[0], (STORED / name).read_bytes()
    first, *others = USES[top]
    for seed in range(rounds(3)):
        folder = copied(top, tmp_path)
        (tmp_path / name).write_bytes(damaged(name, content, seed))
        for use in [first, *others[seed % max(len(others), 1) :][:1]]:
            with suppress(InputError):
                use(folder)
        shutil.rmtree(folder, ignore_errors=True)


def changed(tmp_path, name, **changes):
    folder = copied(name.split("/")[0], tmp_path)
    arrays = dict(np.load(tmp_path / name))
    np.savez(tmp_path / name, **arrays | {key: to(arrays[key]) for key, to in changes.items()})
    return folder


@pytest.mark.parametrize(
    ("name", "key", "change", "message"),
    [
        ("mesh-load/trace.npz", "power", lambda a: a * 1j, "power holds complex"),
        ("mesh-load/task.npz", "part_colors", lambda a: a * np.nan, "part_colors has a value"),
        ("mesh-load/task.npz", "description", lambda a: a.item().replace("null", "NaN"), "NaN"),
        ("mesh-load/task.npz", "load_vertices", lambda a: a * 1e6, "400000 m across"),
        ("crowd/days.npz", "playback_poses", lambda a: a + (0, np.inf, 0, 0), "a pose that is not"),
        ("crowd/days.npz", "usage_centres", lambda a: a + 1e300, "far too large"),
    ],
)
def test_a_value_that_was_never_written_is_refused(tmp_path, name, key, change, message):
    with pytest.raises(InputError, match=f"{name}: is damaged: .*{message}"):
        load = load_simulation if "crowd" in name else load_result
        load(changed(tmp_path, name, **{key: change}))


@pytest.mark.parametrize("top", ["mesh-load", "agent", "crowd"])
def test_a_malformed_motion_is_not_drawn(tmp_path, top):
    with pytest.raises(InputError, match=r"motion\.npz: cannot be drawn"):
        restore_report(changed(tmp_path, f"{top}/motion.npz", q=lambda q: q * np.nan))


def test_a_changed_figure_in_a_journal_is_not_taken_for_a_measurement(tmp_path):
    journal = copied("bench", tmp_path) / "batch" / "records.jsonl"
    journal.write_text(journal.read_text().replace('"length_m": 0.4', '"length_m": 0.5', 1))
    with pytest.raises(InputError, match="line 2 is damaged"):
        read_batch(journal.parent)


def test_narrow_values_are_counted_before_they_are_widened(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "MAX_VALUES", 1000)
    with pytest.raises(InputError, match=r"q has [\d,]+ values, over the limit of 1,000"):
        load_result(changed(tmp_path, "mesh-load/motion.npz", q=lambda q: q.astype(np.int8)))


def test_a_compression_that_has_no_bound_is_refused(tmp_path):
    np.save(content := io.BytesIO(), np.zeros(3))
    with zipfile.ZipFile(tmp_path / "a.npz", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.npy", content.getvalue())
    with pytest.raises(InputError, match="another method than deflate"):
        unpack(tmp_path / "a.npz")
