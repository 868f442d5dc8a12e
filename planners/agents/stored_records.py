"""What an agent knew, weighed and did at each step, as the arrays of record.npz."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from planners.agents.patnets import END, Arc, Diagram, Event
from planners.agents.simulation import (
    CELL_KINDS,
    FIELD_SIDE,
    MOVES,
    Decision,
    Knowledge,
    Simulation,
)
from planners.storage.stored import VERSION, Arrays, array_in, check_version, json_in, json_text
from worlds.arrays import Floats

# The shape of each decision's value, and the columns of those that have any number of rows.
_FIXED: Mapping[str, tuple[int, ...]] = {"time": (), "place": (4,), "gaze": (), "focus": (3,)}
_RAGGED = {"candidates": 4, "route": 2}
_FIELD = (FIELD_SIDE, FIELD_SIDE)
_NAMED = ("readings", "stresses")
_WORDS = ("move", "attention", "states", "noticed")


def record_arrays(simulation: Simulation) -> dict[str, Any]:
    decisions, known = simulation.decisions, simulation.knowledge
    columns = {name: [getattr(each, name) for each in decisions] for name in Decision._fields}
    arrays: dict[str, Any] = {"version": VERSION, "chosen": np.array(columns["chosen"], np.int64)}
    description = {name: columns[name] for name in _WORDS}
    arrays["field"] = np.array(columns["field"], np.float32).reshape(len(decisions), *_FIELD)
    for name, shape in _FIXED.items():
        arrays[name] = np.array(columns[name], float).reshape(len(decisions), *shape)
    for name, width in _RAGGED.items():
        rows = [np.empty((0, width)), *(np.reshape(each, (-1, width)) for each in columns[name])]
        arrays[name] = np.concatenate(rows)
        arrays[f"{name}_counts"] = np.array([len(each) for each in rows[1:]], np.int64)
    for name in _NAMED:
        description[name] = keys = list(dict.fromkeys(key for row in columns[name] for key in row))
        table = [[row.get(key, math.nan) for key in keys] for row in columns[name]]
        arrays[name] = np.array(table, float).reshape(len(decisions), len(keys))
    if known is not None:
        arrays |= {f"map_{name}": value for name, value in known._asdict().items()}
    if simulation.exposed is not None:
        arrays["exposed"] = simulation.exposed
    description["events"] = [event._asdict() for event in simulation.events]
    description["diagrams"] = [diagram._asdict() for diagram in simulation.diagrams]
    return arrays | {"description": json_text(description)}


def stored_record(arrays: Arrays, frames: int, observers: int) -> dict[str, Any]:
    """Those fields of a Simulation. The exposure of a motion of another length is left out."""
    check_version(arrays["version"].item())
    description, exposed = json_in(arrays, "description"), None
    if "exposed" in arrays:
        exposed = array_in(arrays, "exposed", "booleans", "N", observers).astype(bool)
    return {
        "decisions": _decisions(arrays, description),
        "knowledge": _knowledge(arrays) if "map_kinds" in arrays else None,
        "exposed": exposed if exposed is not None and len(exposed) == frames else None,
        "events": tuple(
            Event(float(each["time"]), *(str(each[name]) for name in Event._fields[1:]))
            for each in description["events"]
        ),
        "diagrams": tuple(map(_diagram, description["diagrams"])),
    }


def _decisions(arrays: Arrays, description: Mapping[str, Any]) -> tuple[Decision, ...]:
    chosen = array_in(arrays, "chosen", "integers", "N")
    count = len(chosen)
    columns: dict[str, Sequence[Any]] = {
        "chosen": chosen.tolist(),
        "field": list(array_in(arrays, "field", "gaps", count, *_FIELD).astype(np.float32)),
        "move": description["move"],
        "attention": [str(name) for name in description["attention"]],
        "states": [tuple((str(n), str(s)) for n, s in row) for row in description["states"]],
        "noticed": [tuple(map(str, row)) for row in description["noticed"]],
    }
    for name, shape in _FIXED.items():
        values = array_in(arrays, name, "numbers", count, *shape)
        columns[name] = [tuple(row) for row in values.tolist()] if shape else values.tolist()
    for name, width in _RAGGED.items():
        columns[name] = _split(arrays, name, width, count)
    for name in _NAMED:
        keys = [str(key) for key in description[name]]
        columns[name] = [
            {key: value for key, value in zip(keys, row, strict=True) if not math.isnan(value)}
            for row in array_in(arrays, name, "gaps", count, len(keys)).tolist()
        ]
    for name in _WORDS:
        if len(columns[name]) != count:
            raise ValueError(f"{name} has {len(columns[name])} values for {count} decisions")
    if unknown := [move for move in columns["move"] if move not in MOVES]:
        raise ValueError(f"a move is {unknown[0]!r}")
    if ((chosen < -1) | (chosen >= arrays["candidates_counts"])).any():
        raise ValueError("chosen points to a candidate that is missing")
    return tuple(map(Decision, *(columns[name] for name in Decision._fields)))


def _split(arrays: Arrays, name: str, width: int, count: int) -> list[Floats]:
    rows = array_in(arrays, name, "gaps", "N", width)
    counts = array_in(arrays, f"{name}_counts", "integers", count)
    if (counts < 0).any() or sum(counts.tolist()) != len(rows):
        raise ValueError(f"{name}_counts do not add up to the {len(rows)} rows of {name}")
    return np.split(rows, np.cumsum(counts))[:-1]


def _knowledge(arrays: Arrays) -> Knowledge:
    kinds = array_in(arrays, "map_kinds", "integers", "N", "N")
    if ((kinds < 0) | (kinds >= len(CELL_KINDS))).any():
        raise ValueError("map_kinds holds an unknown kind of cell")
    x, y = array_in(arrays, "map_origin", "numbers", 2).tolist()
    cell = array_in(arrays, "map_cell", "numbers").item()
    if cell <= 0:
        raise ValueError("map_cell is not a length")
    seen_at, ground = (
        array_in(arrays, name, "gaps", *kinds.shape).astype(np.float32)
        for name in ("map_seen_at", "map_ground")
    )
    return Knowledge((x, y), cell, seen_at, ground, kinds.astype(np.uint8))


def _diagram(stored: Mapping[str, Any]) -> Diagram:
    name, states = str(stored["name"]), tuple(map(str, stored["states"]))
    arcs = tuple(Arc(*map(str, arc)) for arc in stored["arcs"])
    if any(arc.source not in states or arc.target not in (*states, END) for arc in arcs):
        raise ValueError(f"an arc of the net {name!r} joins a state that is missing")
    return Diagram(name, states, arcs, tuple(map(str, stored["monitors"])))
