"""A child process is really killed, or a call fails, at each step of a write."""

import errno
import itertools
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from worlds.errors import InputError
from worlds.io import locks
from worlds.io.atomic import staging, write_atomically
from worlds.io.folders import SWAP, check_files, held, replace_files
from worlds.io.marks import marked

OLD = dict.fromkeys(("result.json", "a.npz", "stale.npz", "in/a.npz", "gone/a.npz"), b"run 1")
NEW = dict.fromkeys(("result.json", "a.npz", "added.npz", "in/a.npz", "new/a.npz"), b"run 2")
USERS = {"notes.txt": b"mine", "in/mine.npz": b"mine"}
MIDWAY = 9  # moves, after which some of the new files are in
MOVES = ("rename", "replace", "unlink", "rmdir")
STEPS = (*MOVES, "mkdir", "fsync", "chmod")

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def earlier(folder):
    return marked(folder, dict.fromkeys(("*.json", "*.npz", "[!.]*/*.npz"), rb"\Arun"))


def write(folder, files=NEW):
    return replace_files(folder, files.items(), earlier)


def lying_in(folder, hidden=False):
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return {name: (folder / name).read_bytes() for name in names if hidden or name[0] != "."}


def opened(folder):
    with held(folder):
        return lying_in(folder)


def filled(folder):
    for name, content in (OLD | USERS).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def at_step(number, mishap, patch=setattr, calls=STEPS):
    """Gives a list, which is empty until the mishap has come."""
    steps, come = itertools.count(), []

    def watched(call):
        def step(*arguments, **options):
            if next(steps) == number:
                come.append(call.__name__)
                mishap()
            return call(*arguments, **options)

        return step

    for name in calls:
        patch(os, name, watched(getattr(os, name)))
    return come


def signalled(work, step, number=signal.SIGKILL):
    """Whether a child that does the work got as far as that step, and so got the signal."""
    if (child := os.fork()) == 0:
        try:
            for ending in (signal.SIGTERM, signal.SIGHUP):
                signal.signal(ending, signal.SIG_DFL)
            signal.signal(signal.SIGINT, signal.default_int_handler)
            at_step(step, lambda: os.kill(os.getpid(), number), calls=MOVES)
            work()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] != 0


def killed_folders(tmp_path):
    for step in itertools.count():
        folder = filled(tmp_path / str(step))
        if not signalled(lambda folder=folder: write(folder), step):
            return
        yield folder


def killed_midway(tmp_path):
    assert signalled(lambda: write(filled(tmp_path)), MIDWAY)
    assert 0 < [*lying_in(tmp_path).values()].count(b"run 2") < len(NEW)
    return tmp_path


def test_a_kill_at_any_step_leaves_one_whole_run_and_the_next_clears_up(tmp_path):
    seen = []
    for folder in killed_folders(tmp_path):
        outside = lying_in(folder)  # as another program finds it
        assert len({*outside.values()} - {b"mine"}) <= 1
        assert "result.json" not in outside or outside in (OLD | USERS, NEW | USERS)
        seen.append([OLD | USERS, NEW | USERS].index(opened(folder)))
        write(folder)
        assert lying_in(folder, hidden=True) == NEW | USERS and not list(folder.glob(".*"))
    assert seen == sorted(seen) and {*seen} == {0, 1}


def test_a_kill_while_clearing_up_after_a_kill_changes_nothing(tmp_path):
    killed = killed_midway(tmp_path / "first")
    for step in itertools.count():
        folder = shutil.copytree(killed, tmp_path / str(step))
        reached = signalled(lambda folder=folder: opened(folder), step)
        assert opened(folder) == NEW | USERS
        if not reached:
            break


def test_opening_a_folder_within_finishes_the_outer_ones_swap(tmp_path):
    assert opened(killed_midway(tmp_path) / "new") == {"a.npz": b"run 2"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_ctrl_c_and_a_polite_kill_wait_until_the_folder_is_whole(tmp_path, number):
    assert signalled(lambda: write(filled(tmp_path)), MIDWAY, number)
    assert lying_in(tmp_path) == NEW | USERS and not (tmp_path / SWAP).exists()


def test_a_failure_at_any_step_leaves_one_whole_run(tmp_path, monkeypatch):
    def fail():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    for step in itertools.count():
        folder, allowed = filled(tmp_path / str(step)), [NEW]
        with monkeypatch.context() as patches:
            come = at_step(step, fail, patches.setattr)
            try:
                write(folder)
            except InputError as error:
                assert "No space left" in str(error)
                allowed = [NEW] if SWAP in str(error) else [OLD]
        assert opened(folder) in [files | USERS for files in allowed]
        if not come:
            break


def test_a_file_that_the_system_cuts_short_changes_nothing(tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    filled(tmp_path)
    with pytest.raises(InputError, match=r"cannot write .*added\.npz: File too large"):
        try:
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
            write(tmp_path, NEW | {"added.npz": bytes(2000)})
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert lying_in(tmp_path, hidden=True) == OLD | USERS


WRITER = """
import sys
from pathlib import Path
from worlds.io.folders import replace_files
from worlds.io.marks import ANY, marked

name = sys.argv[2]
own = dict.fromkeys(["result.json", "a.npz", "in/a.npz", f"{name}.npz"], name.encode())
marks = dict.fromkeys(["*.json", "*.npz", "in/*"], ANY)
for _ in range(15):
    replace_files(Path(sys.argv[1]), own.items(), lambda folder: marked(folder, marks))
"""


def test_two_writers_take_turns_and_a_reader_sees_no_mixture(tmp_path):
    command, root = [sys.executable, "-c", WRITER, str(tmp_path)], Path(__file__).parents[3]
    writers = [subprocess.Popen([*command, name], cwd=root) for name in ("one", "two")]
    seen = set()
    while (running := None in [writer.poll() for writer in writers]) or not seen:
        with held(tmp_path):
            paths = [*tmp_path.glob("[!.]*.*"), *tmp_path.glob("in/*")]
            if paths:
                (name,) = {path.read_text() for path in paths}
                assert len(paths) == 4 and tmp_path / f"{name}.npz" in paths
                seen.add(name)
        assert running or seen
        time.sleep(0.002)
    assert [writer.returncode for writer in writers] == [0, 0]
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("read", ["", "in"])
def test_a_writer_that_waits_too_long_for_a_reader_is_refused(tmp_path, monkeypatch, read):
    monkeypatch.setattr(locks, "PATIENCE", 0.01)
    with held(filled(tmp_path) / read), pytest.raises(InputError, match="another run is using it"):
        write(tmp_path)
    assert lying_in(tmp_path, hidden=True) == OLD | USERS


def test_a_run_replaces_another_without_what_windows_lacks(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setitem(sys.modules, "fcntl", None)
    monkeypatch.setattr(Path, "is_mount", None)
    monkeypatch.setattr(os, "fsync", lambda file: os.write(file, b""))  # needs leave to write
    write(filled(tmp_path))
    assert lying_in(tmp_path, hidden=True) == NEW | USERS


def test_a_folder_is_read_without_any_write(tmp_path, monkeypatch):
    filled(tmp_path)
    come, before = at_step(0, list, monkeypatch.setattr), tmp_path.stat().st_mtime_ns
    assert opened(tmp_path) == OLD | USERS
    assert (come, tmp_path.stat().st_mtime_ns) == ([], before)


def test_a_users_file_or_link_is_refused_before_and_after_the_work(tmp_path):
    folder = filled(tmp_path / "out")
    with pytest.raises(InputError, match=r"notes\.txt: it is not an earlier result"):
        check_files(folder, ["notes.txt"], earlier)
    with pytest.raises(InputError, match=r"mine\.npz: it is not an earlier result"):
        write(folder, NEW | {"in/mine.npz": b"run 2"})
    (folder / "new").symlink_to(tmp_path)
    with pytest.raises(InputError, match="new: it leads out of"):
        write(folder)
    assert {name: (folder / name).read_bytes() for name in OLD | USERS} == OLD | USERS


@pytest.mark.parametrize("link", [SWAP, f"{SWAP}/old", "in"])
def test_a_swap_in_a_strangers_folder_reaches_nothing_outside_it(tmp_path, link):
    folder, home = tmp_path / "sent", filled(tmp_path / "home" / "old").parent
    filled(folder / SWAP / "old")
    shutil.rmtree(folder / link, ignore_errors=True)
    (folder / link).symlink_to(home)
    before = lying_in(home)
    opened(folder)
    assert lying_in(home) == before


def test_a_single_file_stays_whole_through_a_kill_and_live_drafts_are_no_litter(tmp_path):
    path = tmp_path / "walk.bvh"
    with staging(tmp_path / "other") as live:
        live.write_bytes(b"half")
        for step in itertools.count():
            write_atomically({path: b"old"})
            assert sorted(lying_in(tmp_path, hidden=True).values()) == [b"", b"half", b"old"]
            if not signalled(lambda: write_atomically({path: b"new"}), step):
                break
            assert path.read_bytes() in (b"old", b"new")
    assert lying_in(tmp_path, hidden=True) == {"walk.bvh": b"new"}
