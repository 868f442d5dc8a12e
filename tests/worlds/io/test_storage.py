import os
import time

import numpy as np
import pytest

from worlds.errors import InputError
from worlds.io import archive
from worlds.io.archive import pack, unpack
from worlds.io.atomic import check_writable, write_atomically

ARRAYS = {"grid": np.arange(6.0).reshape(2, 3).T, "names": np.array(["é", "b"]), "version": 1}


def test_writing_makes_folders_and_keeps_the_usual_permissions(tmp_path):
    path, plain = tmp_path / "a" / "b" / "file", tmp_path / "plain"
    plain.touch()
    write_atomically({path: b"new"})
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"new", [path])
    assert path.stat().st_mode == plain.stat().st_mode


def test_a_failed_write_changes_no_file(tmp_path):
    old = tmp_path / "old"
    old.write_bytes(b"old")
    with pytest.raises(InputError, match=r"cannot write .*inside"):
        write_atomically({old: b"new", old / "inside": b"new"})
    assert (old.read_bytes(), list(tmp_path.iterdir())) == (b"old", [old])


def test_a_special_file_is_never_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="not a plain file"):
        write_atomically({tmp_path / "pipe": b"new"})


def test_checking_a_place_leaves_nothing_behind(tmp_path):
    check_writable(tmp_path / "a" / "file")
    assert not list(tmp_path.iterdir())
    with pytest.raises(InputError, match="it is a folder"):
        check_writable(tmp_path)


def test_numpy_and_unpack_read_what_was_packed(tmp_path):
    path = tmp_path / "a.npz"
    path.write_bytes(pack(ARRAYS))
    np.testing.assert_equal(dict(np.load(path, allow_pickle=False)), ARRAYS)
    np.testing.assert_equal(unpack(path), ARRAYS)


def test_packing_depends_on_neither_the_clock_nor_the_order(monkeypatch):
    first = pack(ARRAYS)
    monkeypatch.setattr(time, "time", lambda: 1e9)
    assert pack(dict(reversed(ARRAYS.items()))) == first


def test_pickled_arrays_are_refused(tmp_path):
    np.savez(tmp_path / "a.npz", code=np.array([{}], dtype=object))
    with pytest.raises(InputError, match="plain arrays"):
        unpack(tmp_path / "a.npz")


@pytest.mark.parametrize(
    "damage", [lambda c: c[:-30], lambda c: c.replace(b"\x08@", b"\x09@"), lambda c: b"text"]
)
def test_a_damaged_archive_is_refused(tmp_path, damage):
    (tmp_path / "a.npz").write_bytes(damage(pack(ARRAYS)))
    with pytest.raises(InputError, match=r"a\.npz: is damaged"):
        unpack(tmp_path / "a.npz")


def test_an_archive_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_ARCHIVE_BYTES", 1_000_000)
    np.savez_compressed(tmp_path / "a.npz", zeros=np.zeros(200_000))
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
        unpack(tmp_path / "a.npz")


def test_a_file_that_is_replaced_keeps_its_permissions(tmp_path):
    path = tmp_path / "task.toml"
    path.touch(0o600)
    mode = path.stat().st_mode
    write_atomically({path: b"new"})
    assert (path.read_bytes(), path.stat().st_mode) == (b"new", mode)
