"""The kernels' cache, on a module of two small kernels whose every import is as in a new run."""

import logging
import os
import sys
import tempfile
import time
from pathlib import Path
from types import ModuleType

import pytest

from worlds._kernels import cache

CALLEE = "worlds._kernels.toy_step"
CALLER = "worlds._kernels.toy_walk"
SOURCES = {
    CALLEE: "from worlds._kernels.compile import leaf\n@leaf\ndef step(x): return x + 1\n",
    CALLER: f"from worlds._kernels.compile import leaf\nfrom {CALLEE} import step\n"
    "@leaf\ndef walk(x): return step(step(x))\n",
}
REMEMBERED = (cache.cache_folders, cache._folder_of, cache._mark_used, cache._prune, cache._tell)


def forget():
    for function in REMEMBERED:
        function.cache_clear()


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    yield tmp_path / "cache"
    forget()


@pytest.fixture
def run(home, tmp_path, monkeypatch):
    """Gives walk(x), and whether that had to be compiled."""

    def run(x=1, sources=SOURCES, place="install"):
        forget()
        monkeypatch.setattr(cache, "_ROOT", tmp_path / place)
        (folder := tmp_path / place / "worlds" / "_kernels").mkdir(parents=True, exist_ok=True)
        (folder / "compile.py").touch()
        for name, source in sources.items():
            (path := folder / f"{name.rpartition('.')[2]}.py").write_text(source)
            monkeypatch.setitem(sys.modules, name, module := ModuleType(name))
            exec(compile(source, path, "exec"), vars(module))
        return module.walk(x), bool(module.walk.stats.cache_misses)

    return run


def test_another_copy_of_the_package_loads_each_signature(run):
    assert [run(1), run(0.5)] == [(3, True), (2.5, True)]
    assert [run(1, place="é 2"), run(0.5, place="é 2")] == [(3, False), (2.5, False)]


def test_an_edit_to_a_callee_reaches_its_caller(run):
    assert run() == (3, True)
    assert run(sources=SOURCES | {CALLEE: SOURCES[CALLEE].replace("+ 1", "+ 5")}) == (11, True)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content.replace(b"\x7fELF", b"\x7fELG").replace(b"toy", b"tox"),
        lambda content: cache._checksum(b"no pickle") + b"no pickle",
    ],
    ids=["empty", "cut short", "changed", "not code"],
)
def test_a_damaged_file_is_compiled_again_once(run, home, damage):
    run()
    for path in home.glob("*/*"):
        path.write_bytes(damage(path.read_bytes()))
    assert [run(), run()] == [(3, True), (3, False)]


def test_the_code_of_another_signature_is_never_run(run, home):
    run(1)
    [whole] = home.glob(f"{CALLER}-*/*")
    run(0.5)
    [fraction] = set(whole.parent.iterdir()) - {whole}
    fraction.write_bytes(whole.read_bytes())
    assert run(0.5) == (2.5, True)


def test_with_no_home_the_cache_is_a_private_temporary_folder(run, tmp_path, monkeypatch):
    def no_home():
        raise RuntimeError

    monkeypatch.delenv("NUMBA_CACHE_DIR")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setattr(Path, "home", no_home)
    assert [run(), run()] == [(3, True), (3, False)]
    [spare] = (tmp_path / "tmp").iterdir()
    spare.chmod(0o777)
    assert run() == (3, True)


def test_with_nowhere_to_write_the_kernels_run_and_one_warning_says_so(run, home, caplog):
    run()
    for path in home.glob("*/*"):
        path.unlink()
        path.mkdir()
    assert run() == (3, True)
    [warning] = [each for each in caplog.records if each.levelno == logging.WARNING]
    assert f"cannot keep the compiled kernels in {home}" in warning.message


def test_compiling_removes_only_other_versions_that_have_long_been_unused(run, home):
    run()
    current = set(home.iterdir())
    old, recent = (home / f"{CALLER}-{digit * 16}" for digit in "01")
    foreign = home / f"numba-{'0' * 16}"
    for folder in (old, recent, foreign):
        folder.mkdir()
    long_ago = time.time() - cache.KEPT - 60
    for folder in (*current, old, foreign):
        os.utime(folder, (long_ago, long_ago))
    run(0.5)
    assert set(home.iterdir()) == {*current, recent, foreign}
    assert run(1) == (3, False)
