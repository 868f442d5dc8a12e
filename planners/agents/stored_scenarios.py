"""What a scenario adds to its task, as the arrays of scenario.npz. Code is never stored."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from planners.agents.mind.behaviours import Attract, Avoid
from planners.agents.scenario import Observer, Scenario, Senses
from planners.storage.stored import VERSION, Arrays, array_in, check_version, json_in, json_text
from planners.storage.stored_tasks import stored_world, world_arrays
from planners.tasks import Task
from worlds.cover import CLOSED
from worlds.io.source import naming
from worlds.moving import Mover, Timetable
from worlds.patches import Patch

_BEHAVIOURS = {"attract": Attract, "avoid": Avoid}
_KIND_OF = {kind: name for name, kind in _BEHAVIOURS.items()}


def scenario_arrays(scenario: Scenario) -> dict[str, Any]:
    arrays: dict[str, Any] = {"version": VERSION}

    def kept(timetable: Timetable, name: str) -> dict[str, Any]:
        arrays[f"{name}_keys"] = timetable.keys
        return {"repeat": timetable.repeat}

    movers, observers, patches = [], [], []
    for n, mover in enumerate(scenario.movers):
        arrays |= world_arrays(mover.world, f"mover_{n}_")
        named = {"name": mover.name, "part_names": mover.world.part_names}
        movers.append(named | kept(mover.timetable, f"mover_{n}"))
    for n, observer in enumerate(scenario.observers):
        sight = {key: getattr(observer, key) for key in ("name", "field_of_view", "range", "known")}
        observers.append(sight | kept(observer.timetable, f"observer_{n}"))
    for n, patch in enumerate(scenario.patches):
        arrays[f"patch_{n}_outline"] = patch.outline
        ground = "closed" if patch.ground == CLOSED else patch.ground  # JSON has no infinity
        patches.append({"name": patch.name, "ground": ground})
    description = {
        "mode": scenario.mode,
        "time_limit": scenario.time_limit,
        "senses": dataclasses.asdict(scenario.senses),
        "movers": movers,
        "observers": observers,
        "patches": patches,
        "goal_path": scenario.goal_path and kept(scenario.goal_path, "goal"),
        "behaviours": [
            {"kind": _KIND_OF[type(behaviour)], **dataclasses.asdict(behaviour)}
            for behaviour in scenario.behaviours
            if type(behaviour) in _KIND_OF
        ],
    }
    return arrays | {"description": json_text(description)}


def stored_scenario(arrays: Arrays, task: Task) -> Scenario:
    check_version(arrays["version"].item())
    description = json_in(arrays, "description")

    def timetable(stored: Mapping[str, Any], name: str) -> Timetable:
        keys = array_in(arrays, f"{name}_keys", "numbers", "K", 5)
        with naming(f"{name}_keys"):
            return Timetable(keys, bool(stored["repeat"]))

    movers = tuple(
        Mover(
            str(each["name"]),
            stored_world(arrays, each["part_names"], prefix=f"mover_{n}_"),
            timetable(each, f"mover_{n}"),
        )
        for n, each in enumerate(description["movers"])
    )
    if f"mover_{len(movers)}_keys" in arrays:
        raise ValueError(f"mover_{len(movers)} is not in its description")
    observers = tuple(
        Observer(
            str(each["name"]),
            timetable(each, f"observer_{n}"),
            float(each["field_of_view"]),
            float(each["range"]),
            bool(each["known"]),
        )
        for n, each in enumerate(description["observers"])
    )
    patches = tuple(
        Patch(str(each["name"]), arrays[f"patch_{n}_outline"], each["ground"])
        for n, each in enumerate(description["patches"])
    )
    goal = description["goal_path"]
    return Scenario(
        task=task,
        mode=description["mode"],
        movers=movers,
        observers=observers,
        patches=patches,
        goal_path=timetable(goal, "goal") if goal else None,
        senses=Senses(**description["senses"]),
        behaviours=tuple(_BEHAVIOURS[b.pop("kind")](**b) for b in description["behaviours"]),
        time_limit=float(description["time_limit"]),
    )
