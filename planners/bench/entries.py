"""The tasks of a suite: cases of the benchmark and users' task files, found by name."""

import glob
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from planners.bench.cases import LISTS, Case, cases_of, left_out
from planners.inputs.task_problems import choices
from planners.inputs.task_sources import beside
from planners.inputs.toml_text import is_toml
from worlds.errors import InputError

WHOLE_BENCHMARK = "carrying"
OWN_FAMILY, UNGRADED = "own", "ungraded"
MAX_FILES = 10_000


@dataclass(frozen=True)
class Entry:
    """`source` is a case, or the path of a task file."""

    name: str
    source: Case | Path
    family: str = OWN_FAMILY
    difficulty: str = UNGRADED
    solvable: bool | None = None


def entries_of(names: Iterable[str], folder: Path, own: Sequence[Entry] = ()) -> tuple[Entry, ...]:
    """The tasks that any of the names stands for, each once. Paths are relative to `folder`.

    A name picks among `own` if it can, and else in the whole benchmark.
    """
    found: dict[object, Entry] = {}
    for name in names:
        for entry in _named(name, folder, own):
            found.setdefault(identity(entry), entry)
    return distinct(found.values())


def identity(entry: Entry) -> object:
    return entry.source.resolve() if isinstance(entry.source, Path) else entry.source.name


def files_of(pattern: str, folder: Path) -> list[Entry]:
    """A path, or a pattern with *, ? and **."""
    if kind_of(path := beside(folder, pattern)) == "file":
        return [Entry(path.stem, path)]
    if "\0" in pattern or kind_of(path):
        raise InputError(f"{pattern!r} is not a file; for a folder's tasks, add /*.toml")
    paths = []
    # Path.glob takes no absolute pattern, and goes into hidden folders.
    for name in glob.iglob(pattern.replace("\\", "/"), root_dir=folder, recursive=True):  # noqa: PTH207
        paths += [folder / name] * (kind_of(folder / name) == "file")
        if len(paths) > MAX_FILES:
            raise InputError(f"{pattern!r} matches over {MAX_FILES:,} files; narrow it")
    if not paths:
        raise InputError(f"{pattern!r} matches no file in {folder.resolve()}; check the path")
    return [Entry(path.stem, path) for path in sorted(paths)]


def kind_of(path: Path) -> str:
    """What is there: "file" or "folder"; or "", even for a name that the system refuses."""
    with suppress(OSError):
        return "file" if path.is_file() else "folder" * path.is_dir()
    return ""


def distinct(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """Files that share a name take their folders' names too, as many as tell them apart."""
    entries = list(entries)
    paths = {
        n: entry.source.resolve().with_suffix("")
        for n, entry in enumerate(entries)
        if isinstance(entry.source, Path) and entry.name == entry.source.stem
    }
    for depth in range(2, max((len(path.parts) for path in paths.values()), default=0)):
        counts = Counter(entry.name for entry in entries)
        for n, path in paths.items():
            if counts[entries[n].name] > 1:
                entries[n] = replace(entries[n], name="/".join(path.parts[1:][-depth:]))
    return tuple(entries)


def _named(name: str, folder: Path, own: Sequence[Entry]) -> list[Entry]:
    if found := _matching(name, own):
        return found
    if is_toml(name) or "/" in name or "\\" in name:
        labelled = {identity(entry): entry for entry in own}
        return [labelled.get(identity(entry), entry) for entry in files_of(name, folder)]
    listed = name if name in LISTS else WHOLE_BENCHMARK
    cases = [Entry(c.name, c, c.family, c.difficulty, c.solvable) for c in cases_of(listed)]
    if found := cases if name in LISTS else _matching(name, cases):
        return found
    if name in LISTS:
        raise InputError(left_out(name))
    groups = [group for e in (*own, *cases) for group in (e.family, e.difficulty)]
    hint = choices(name, dict.fromkeys([*LISTS, *groups, *(e.name for e in (*own, *cases))]))
    hint = f"use {', '.join(dict.fromkeys([*LISTS, *groups]))}" if hint.startswith("use") else hint
    raise InputError(
        f"{name!r} is no task, family, difficulty or .toml file; {hint} "
        "(`mannequin bench carrying --list` names the tasks)"
    )


def _matching(name: str, entries: Sequence[Entry]) -> list[Entry]:
    exact = [entry for entry in entries if name in (entry.name, entry.family, entry.difficulty)]
    return exact or [entry for entry in entries if fnmatchcase(entry.name, name)]
