"""A suite from its TOML file, or by its name."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import Field

from planners.bench.built_in import OURS, SUITES
from planners.bench.cases import LISTS, left_out
from planners.bench.contenders import Contender
from planners.bench.entries import Entry, distinct, entries_of, files_of, identity, kind_of
from planners.bench.lineups import lineup
from planners.bench.suites import GRACE, SEEDS, TIMEOUT, Suite, built_in, seeds_of
from planners.inputs.task_problems import item_label, validated
from planners.inputs.task_tables import KINDS, FileTables, Table, table_of
from planners.inputs.toml_text import read_tables
from planners.plugins.choices import check_choices
from planners.settings import Settings
from worlds.errors import InputError
from worlds.io.source import naming

MAX_NAME = 100  # characters
_NAME = f"a name of up to {MAX_NAME} characters, in quotes"

Name = Annotated[str, Field(max_length=MAX_NAME, pattern=r"\S")]


class _Choices(Table):
    name: Name = Field(description=_NAME)
    cost: str = Field("", description="a cost's name, in quotes")
    gait: str = Field("", description="a gait's name, in quotes")


class _TaskTable(Table):
    file: str = Field(min_length=1, description='a task file\'s path, or a pattern as "*.toml"')
    name: Name | None = Field(None, description=_NAME)
    family: Name | None = Field(None, description=_NAME)
    difficulty: Name | None = Field(None, description=_NAME)
    solvable: bool | None = Field(None, description=KINDS[bool])


_PlannerTable: Any = table_of(Settings, _Choices)


class _SuiteTables(FileTables):
    noun: ClassVar[str] = "suite"

    name: Name | None = Field(None, description=_NAME)
    tasks: list[str] = Field(default_factory=list, description='a list, as ["doors", "lab/*.toml"]')
    planners: list[str] | None = Field(None, description='a list, as ["prm", "ompl:RRTConnect"]')
    seeds: int | list[int] = Field(SEEDS, description="a count, or a list of whole numbers")
    timeout: float = Field(TIMEOUT, description="a number, in seconds")
    grace: float = Field(GRACE, description="a number, in seconds")
    baseline: str | None = Field(None, description="a planner's name, in quotes")
    rehearsed: bool = Field(False, description=KINDS[bool])
    surveyed: bool = Field(False, description=KINDS[bool])
    task: list[_TaskTable] = Field(
        default_factory=list, description="tables, each headed [[task]] with double brackets"
    )
    planner: list[_PlannerTable] = Field(
        default_factory=list, description="tables, each headed [[planner]] with double brackets"
    )


def read_suite(source: str | Path) -> Suite:
    """A built-in suite's name comes before a file's."""
    path = Path(source)
    if str(source) in SUITES or not (path.suffix or len(path.parts) > 1 or kind_of(path)):
        return built_in(str(source))
    if kind_of(path) == "folder":
        raise InputError(
            f"{path}: is a folder; give a suite file, or run `mannequin bench smoke --tasks "
            f"{path / '*.toml'}`"
        )
    tables = read_tables(path)
    with naming(path):
        if "world" in tables:
            raise InputError(
                f"has [world], so it is a task and not a suite; run `mannequin bench smoke --tasks "
                f'{path}`, or write a suite with tasks = ["{path.name}"]'
            )
        return _suite_in(validated(tables, _SuiteTables), path)


def _suite_in(file: _SuiteTables, path: Path) -> Suite:
    own = [_planner(table, n) for n, table in enumerate(file.planner)]
    with naming("planners"):
        listed = lineup(file.planners or (() if own or file.planners == [] else OURS), own)
    with naming("tasks"):
        entries = {identity(entry): entry for entry in entries_of(file.tasks, path.parent)}
    for n, table in enumerate(file.task):
        with naming(item_label("[[task]]", n, table.name)):
            entries |= {identity(entry): entry for entry in _labelled(table, path)}
    entries.pop(path.resolve(), None)  # "*.toml" matches the suite itself.
    if not entries:
        raise InputError('has no tasks; give tasks = ["doors", "lab/*.toml"], or a [[task]] table')
    return Suite(
        name=file.name or path.stem,
        tasks=distinct(entries.values()),
        planners=(*listed, *(each for each in own if not any(each is p for p in listed))),
        seeds=seeds_of(file.seeds),
        timeout=file.timeout,
        grace=file.grace,
        baseline=file.baseline,
        rehearsed=file.rehearsed,
        surveyed=file.surveyed,
        note=next(filter(None, (left_out(name) for name in file.tasks if name in LISTS)), ""),
    )


def _planner(table: Any, n: int) -> Contender:
    settings = table.model_dump(exclude_unset=True, exclude={"name"})
    settings |= {key: settings[key].strip().lower() for key in ("cost", "gait") if key in settings}
    with naming(item_label("[[planner]]", n, table.name), " "):
        if not settings:
            raise InputError('sets nothing; give planner = "…" or another key of [planner]')
        check_choices(settings)
    return Contender(name=table.name, settings=settings, about="")


def _labelled(table: _TaskTable, suite: Path) -> list[Entry]:
    entries = [e for e in files_of(table.file, suite.parent) if identity(e) != suite.resolve()]
    if table.name and len(entries) > 1:
        raise InputError(f"has one name for {len(entries):,} files; remove it, or name one file")
    labels = table.model_dump(exclude_none=True, exclude={"file"})
    return [replace(entry, **labels) for entry in entries]
