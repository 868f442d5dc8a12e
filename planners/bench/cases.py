"""The cases of the carrying benchmark: its versioned lists, and fresh ones from its generators."""

import functools
import hashlib
import json
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mannequin.body import Mannequin
from mannequin.load import Load
from planners.bench.carrying import buildings
from planners.bench.carrying.exporting import write_task
from planners.bench.carrying.generators import KINDS, SPARE, generated
from planners.bench.carrying.layouts import DECIMALS, Layout
from planners.settings import check_seed
from planners.tasks import Place, Task
from worlds.errors import InputError

NEWEST = "carrying-v1"
LISTS = ("carrying", NEWEST, "smoke", "buildings")
FAMILIES, DIFFICULTIES = tuple(KINDS), tuple(SPARE)
BUILDINGS, FRESH = "buildings", "fresh"
SOLVABLE_SEEDS, IMPOSSIBLE_SEEDS = 4, 2  # for each family and grade
SMOKE = (*(f"{family}-easy-0" for family in FAMILIES), "doors-medium-1", "doors-impossible-0")
SPEC_VERSION = 1

_generated = functools.lru_cache(maxsize=256)(generated)


@dataclass(frozen=True)
class Case:
    """One task of the benchmark. `series` and `seed` say how it is drawn; a real building's has
    neither."""

    name: str
    family: str
    difficulty: str
    solvable: bool
    series: str = ""
    seed: int = 0

    def task(self) -> Task:
        """A generated task has a new world each time. Those of one building share theirs."""
        return self._query.task() if self.family == BUILDINGS else self._layout.task()

    @property
    def about(self) -> str:
        """What it asks, or why it is impossible."""
        if self.family == BUILDINGS:
            return f"a carton across {self._query.scene}"
        return self._layout.about

    @property
    def spare(self) -> float | None:
        """The metres by which its tight places exceed what must pass, which give its grade."""
        if self.family == BUILDINGS:
            return None
        return _generated(self.series, self.family, self.difficulty, self.seed)[1]

    @property
    def spec(self) -> dict[str, Any]:
        """A JSON value from which `case_from` makes it again."""
        return {"version": SPEC_VERSION, "series": self.series, "name": self.name}

    def fingerprint(self) -> str:
        """A SHA-256 of the world, the places, the people and the load, to the micrometre."""
        if self.family == BUILDINGS:
            query = self._query
            scene = hashlib.sha256(buildings.scene_file(query.scene).read_bytes()).hexdigest()
            facts: list[Any] = [
                scene,
                _facts(query.start, query.goal, buildings.BOX, (Mannequin(),)),
            ]
        else:
            task = self.task()
            assert task.load is not None
            mesh = _whole(task.world.vertices.ravel()), task.world.faces.tolist()
            facts = [mesh, _facts(task.start, task.goal, task.load, task.people)]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()

    @property
    def _layout(self) -> Layout:
        return _generated(self.series, self.family, self.difficulty, self.seed)[0]

    @property
    def _query(self) -> buildings.Query:
        for query in buildings.queries():
            if query.name == self.name:
                return query
        raise InputError(f"{self.name} is in a real building; set MANNEQUIN_DATA to their folder")


def cases_of(name: str) -> tuple[Case, ...]:
    """The cases of a list, a family or a grade of the newest version, or the one of that name."""
    drawn = [
        _case(NEWEST, family, difficulty, seed)
        for family in FAMILIES
        for difficulty in DIFFICULTIES
        for seed in range(IMPOSSIBLE_SEEDS if difficulty == "impossible" else SOLVABLE_SEEDS)
    ]
    if name == "smoke":
        return tuple(case for case in drawn if case.name in SMOKE)
    if chosen := [case for case in drawn if name in (case.name, case.family, case.difficulty)]:
        return tuple(chosen)
    real = [_real(query.name) for query in buildings.queries()]
    if name in LISTS:
        return tuple(real if name == BUILDINGS else drawn + real)
    if chosen := [case for case in real if case.name == name]:
        return tuple(chosen)
    raise InputError(
        f"there are no tasks called {name!r}; use a list ({', '.join(LISTS)}), a family "
        f"({', '.join(FAMILIES)}), a grade ({', '.join(DIFFICULTIES)}) or a task ({SMOKE[0]})"
    )


def left_out(name: str) -> str:
    """What a list lacks on this machine, as a sentence; or ''."""
    if name not in LISTS or name == "smoke" or buildings.queries():
        return ""
    return (
        "The 20 tasks in real buildings are left out, as their files are absent; "
        "set MANNEQUIN_DATA to the folder that has scenes/queries.json."
    )


def fresh_case(family: str, difficulty: str, seed: int) -> Case:
    """A new task from a family's generator. No seed gives one of the benchmark's own."""
    _check("family", family, FAMILIES)
    _check("difficulty", difficulty, DIFFICULTIES)
    check_seed(seed)
    return _case(FRESH, family, difficulty, int(seed))


def case_from(spec: Mapping[str, Any]) -> Case:
    """The case whose `spec` this is."""
    if not isinstance(spec, Mapping) or spec.get("version") != SPEC_VERSION:
        raise InputError(f"{spec!r} is not the spec of a case, of version {SPEC_VERSION}")
    name = str(spec.get("name"))
    if spec.get("series") == "":
        return _real(name)
    _check("series", spec.get("series"), (NEWEST, FRESH))
    words = name.removeprefix(f"{FRESH}-").split("-")
    if len(words) != 3 or not words[2].isdecimal():
        raise InputError(f"name is {name!r}; give one such as {SMOKE[0]}")
    case = fresh_case(words[0], words[1], int(words[2]))
    return _case(spec["series"], case.family, case.difficulty, case.seed)


def write_case(case: Case, folder: str | os.PathLike[str]) -> Path:
    """Write a task file and its mesh, which `mannequin plan` reads to the same task, and what
    is known of the case. Gives the task file."""
    facts = case.spec | {
        name: getattr(case, name) for name in ("family", "difficulty", "solvable", "spare", "about")
    }
    facts["fingerprint"] = case.fingerprint()
    scene = buildings.scene_file(case._query.scene) if case.family == BUILDINGS else None
    return write_task(case.task(), Path(folder), facts, scene)


def _case(series: str, family: str, difficulty: str, seed: int) -> Case:
    name = f"{FRESH}-" * (series == FRESH) + f"{family}-{difficulty}-{seed}"
    return Case(name, family, difficulty, difficulty != "impossible", series, seed)


def _real(name: str) -> Case:
    return Case(name, BUILDINGS, "ungraded", True)


def _check(field: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"{field} is {value!r}; use one of {', '.join(choices)}")


def _whole(values: Any) -> list[int]:
    return [round(float(value) * 10**DECIMALS) for value in values]


def _facts(start: Place, goal: Place, load: Load, people: tuple[Mannequin, ...]) -> list[Any]:
    ends = [(*end.position, *[end.heading] * (end.heading is not None)) for end in (start, goal)]
    sizes = [(person.stature, person.mass) for person in people]
    return [_whole(row) for row in (*ends, (*(load.size or ()), load.mass, load.level), *sizes)]
