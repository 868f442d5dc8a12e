"""A crowd as the arrays of crowd.npz. Code is never stored."""

import dataclasses
import math
from collections.abc import Mapping
from functools import cache
from typing import Any

from mannequin.body import Mannequin
from planners.crowds.crowd import Crowd, Habits
from planners.crowds.people import Person, Visit
from planners.crowds.venues import Door, Venue
from planners.crowds.walking import Walking
from planners.plugins.stored import name_in, stored_cost_plugin
from planners.storage.stored import (
    VERSION,
    Arrays,
    array_in,
    check_version,
    figure,
    json_bytes,
    json_in,
)
from planners.storage.stored_tasks import (
    load_arrays,
    load_description,
    routing_in,
    stored_load,
    stored_routing,
    stored_world,
    world_arrays,
)
from planners.tasks import Place
from worlds.cover import CLOSED
from worlds.floor_plan import FloorPlan
from worlds.terrain import Terrain
from worlds.world import World


def crowd_arrays(crowd: Crowd) -> dict[str, Any]:
    world, arrays = _world_arrays(crowd.world)
    carried = dict.fromkeys(person.load for person in crowd.people)
    loads = {load: number for number, load in enumerate(filter(None, carried))}
    for load, number in loads.items():
        arrays |= load_arrays(load, f"load_{number}")
    description = _fields(crowd) | {
        "world": world,
        "loads": [load_description(load) for load in loads],
        "people": [
            _fields(person)
            | {
                "start": person.start if isinstance(person.start, str) else _fields(person.start),
                "schedule": [_fields(visit) for visit in person.schedule],
                "mannequin": _fields(person.mannequin),
                "load": person.load and loads[person.load],
            }
            for person in crowd.people
        ],
        "venues": [_fields(venue) for venue in crowd.venues],
        "doors": [  # JSON has no infinity.
            _fields(door) | {"shut": [(begin, figure(end)) for begin, end in door.shut]}
            for door in crowd.doors
        ],
        "cost": crowd.cost if isinstance(crowd.cost, str) else None,
        "plugins": stored_cost_plugin(crowd.cost),
        "routing": stored_routing(crowd.routing),
        "habits": _fields(crowd.habits),
        "walking": _fields(crowd.walking),
    }
    return arrays | {"version": VERSION, "description": json_bytes(description)}


def stored_crowd(arrays: Arrays) -> Crowd:
    check_version(arrays["version"].item())
    stored, mannequin = json_in(arrays, "description"), cache(Mannequin)
    loads = [stored_load(arrays, load, f"load_{n}") for n, load in enumerate(stored.pop("loads"))]

    def person(own: Mapping[str, Any]) -> Person:
        made = {
            "start": own["start"] if isinstance(own["start"], str) else Place(**own["start"]),
            "schedule": tuple(_visit(**visit) for visit in own["schedule"]),
            "mannequin": mannequin(**own["mannequin"]),
            "load": None if own["load"] is None else loads[own["load"]],
        }
        return Person(**{**own, **made})

    made = {
        "world": _stored_world(arrays, stored["world"]),
        "people": tuple(map(person, stored["people"])),
        "venues": tuple(Venue(**venue) for venue in stored["venues"]),
        "doors": tuple(
            Door(**door | {"shut": list(map(_span, door["shut"]))}) for door in stored["doors"]
        ),
        "filmed": stored["filmed"] and _span(stored["filmed"]),
        "cost": name_in("cost", stored["cost"] or "distance", stored.pop("plugins", ())),
        "routing": routing_in(stored["routing"]),
        "habits": Habits(**stored["habits"]),
        "walking": Walking(**stored["walking"]),
    }
    return Crowd(**stored | made)


def _fields(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def _visit(place: str | list[str], **rest: Any) -> Visit:
    return Visit(place if isinstance(place, str) else tuple(place), **rest)


def _span(ends: list[float | None]) -> tuple[float, float]:
    begin, end = ends
    return -math.inf if begin is None else float(begin), math.inf if end is None else float(end)


def _world_arrays(world: World | Terrain | FloorPlan) -> tuple[dict[str, Any], dict[str, Any]]:
    """What goes into the description, and the arrays."""
    if isinstance(world, World):
        described = {"kind": "mesh", "part_names": world.part_names, "floor": world.floor}
        return described, world_arrays(world)
    arrays = {"heights": world.heights, "transform": world.transform}
    if isinstance(world, FloorPlan):
        return {"kind": "floor plan"}, arrays
    types = ["closed" if kind == CLOSED else kind for kind in world.ground_types]
    cover = {} if world.cover is None else {"cover": world.cover}
    return {"kind": "terrain", "crs": world.crs, "ground_types": types}, arrays | cover


def _stored_world(arrays: Arrays, stored: Mapping[str, Any]) -> World | Terrain | FloorPlan:
    if stored["kind"] == "mesh":
        return stored_world(arrays, stored["part_names"], figure(stored["floor"]))
    heights = array_in(arrays, "heights", "gaps", "Y", "X")
    transform = tuple(array_in(arrays, "transform", "numbers", 6).tolist())
    if stored["kind"] == "floor plan":
        return FloorPlan(heights, transform)
    types = tuple(stored["ground_types"])
    return Terrain(heights, transform, stored["crs"], arrays.get("cover"), types)
