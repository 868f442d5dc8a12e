"""A message that names the fix, for each value of a task or a scenario that does not fit."""

import difflib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar, get_args, get_origin

from pydantic import ValidationError

from planners.inputs.task_tables import Table
from planners.tasks import JOB_FIELDS
from worlds.bounded import MAX_COORDINATE
from worlds.errors import InputError

MAX_REPORTED = 10  # problems in one message
# Named here, so that a task is read without importing the agents.
SCENARIO_LISTS = ("mover", "door", "observer", "ground", "sensor", "behaviour", "net", "semaphore")
CROWD_HEADINGS = ("[crowd]", "[[person]]", "[[group]]", "[[place]]")

File = TypeVar("File", bound=Table)


def validated(
    tables: dict[str, Any], model: type[File], origin: Callable[..., str] | None = None
) -> File:
    """`origin` says where the value with the given keys was written."""
    try:
        return model.model_validate(tables)
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the better news.
        found = sorted(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        problems = (
            (f"{origin(*at['loc'])}: " if origin else "")
            + _problem(model, tables, at["loc"], at["type"])
            for at in found[:MAX_REPORTED]
        )
        raise InputError("\n  ".join(dict.fromkeys(problems))) from None


def crowd_headings(tables: Mapping[str, Any]) -> list[str]:
    """Those that make a file a crowd's."""
    return [heading for heading in CROWD_HEADINGS if heading.strip("[]") in tables]


def refuse_suite(tables: Mapping[str, Any]) -> None:
    if "world" not in tables and tables.keys() & {"tasks", "task"}:
        raise InputError("lists tasks, so it is a suite; run it with `mannequin bench`")


def refuse_scenario(tables: Mapping[str, Any]) -> None:
    goal = tables["goal"] if isinstance(tables.get("goal"), dict) else {}
    marks = crowd_headings(tables) + ["[agent]"] * ("agent" in tables)
    marks += [f"[[{name}]]" for name in SCENARIO_LISTS if name in tables]
    marks += [f"{key} in [goal]" for key in ("path", "keys") if key in goal]
    if marks:
        raise InputError(
            f"has {marks[0]}, so it is a scenario and not a task; run it with `mannequin simulate`"
        )


def item_label(heading: str, index: int, name: object = None) -> str:
    """How a message names one table of a list: by its number from 1, and its name if it has one."""
    return f"{heading} {index + 1}" + (f" ({name[:60]!r})" if name and type(name) is str else "")


def choices(given: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    known = list(known)
    if close := difflib.get_close_matches(given.lower()[:100], known, n=1):
        return f"did you mean {close[0]!r}?"
    return f"use {', '.join(known)}"


def _nested(model: type[Table]) -> Iterator[tuple[str, type[Table], bool]]:
    """Each key that holds tables, their model, and whether it is a list of them."""
    for key, field in model.model_fields.items():
        inner = (get_args(field.annotation) or (field.annotation,))[0]
        if get_origin(inner) is None and isinstance(inner, type) and issubclass(inner, Table):
            yield key, inner, get_origin(field.annotation) is list


def _problem(root: Any, given: Any, location: tuple[Any, ...], kind: str) -> str:
    model: type[Table] = root
    label, (key, *rest) = "", location
    while inner := next((each for each in _nested(model) if each[0] == key), None):
        if len(rest) <= inner[2]:
            break
        model, given = inner[1], given[key]
        if inner[2]:
            index = rest.pop(0)
            given = given[index]
            label = item_label(
                f"{label} {key}" if label else f"[[{key}]]", index, given.get("name")
            )
        else:
            label = f"{label} {key}" if label else f"[{key}]"
        key = rest.pop(0)
    if kind == "extra_forbidden":
        return _unknown(root, model, label, key[:100])
    top = f"[{key}]" if any(key == table[0] for table in _nested(root)) else key
    name, wanted = f"{label} {key}" if label else top, model.model_fields[key].description
    if kind == "missing":
        return f"{name} is missing; give {wanted}"
    if kind == "too_long" and not rest and len(given[key]) > MAX_REPORTED:
        return f"{name} has {len(given[key]):,} entries; give {wanted}"
    value = json.dumps(given[key], default=str, ensure_ascii=False)
    value = value if len(value) <= 60 else f"{value[:60]}…"
    too_far = f", within {MAX_COORDINATE:g} of 0" if kind.endswith("than_equal") else ""
    return f"{name} is {value}; give {wanted}{too_far}"


def _unknown(root: Any, model: type[Table], label: str, key: str) -> str:
    if (label, key) == ("[gait]", "frame_rate"):
        return "[gait] has no frame_rate; captures take amc_rate, and the motion's is in [planner]"
    if (label, key) == ("[agent]", "speed"):
        return "[agent] has no key 'speed'; it belongs under [planner]"
    if not label and key in (*JOB_FIELDS, "limits"):
        return f"{key!r} is not a table of a {root.noun}; remove it, or use `mannequin plan`"
    if label == "[load]" and key in ("carriers", "people"):
        return f"[load] has no key {key!r}; for a second carrier, add a [partner] table"
    tops = list(_nested(root))
    plain = root.model_fields.keys() - {name for name, _, _ in tops}
    sort = "table" if plain == {"version"} else "key"
    opening = (
        f"{label} has no key {key!r}" if label else f"{key!r} is not a {sort} of a {root.noun}"
    )
    if label and key in plain:
        return f"{opening}; move it to the top of the file, above every table"
    if within := [name for name, inner, _ in _nested(model) if label and key in inner.model_fields]:
        return f"{opening}; it belongs in {' or '.join(within)}"
    homes = [
        f"[[{n}]]" if many else f"[{n}]" for n, table, many in tops if key in table.model_fields
    ]
    if homes and (not label or any(model is table for _, table, _ in tops)):
        return f"{opening}; it belongs under {' or '.join(homes)}"
    return f"{opening}; {choices(key, model.model_fields)}"
