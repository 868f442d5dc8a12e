"""The actions of a scenario file's nets: checked when they are read, and performed on an agent."""

from __future__ import annotations

from collections.abc import Collection, Generator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from planners.agents.conditions import Comparison, Logic, condition_of
from planners.agents.mind.behaviours import BehaviouralNet
from planners.agents.mind.sensors import reading_names
from planners.agents.scenario import MAX_TIME_LIMIT
from planners.agents.scenario_tables import ActionTable
from planners.inputs.task_problems import choices, item_label
from planners.settings import Settings
from worlds.errors import InputError, check_range
from worlds.io.source import naming

if TYPE_CHECKING:
    from planners.agents.declared_nets import DeclaredNet

Step = tuple[str, Any]  # a key of an action, and its value
WAITS = ("wait", "until", "call", "join", "acquire", "take")
FREE_GAZE = "auto"


def known(opening: str, noun: str, name: str, names: Collection[str]) -> str:
    if name not in names:
        fix = choices(name, names) if names else f"the file has no {noun} to use"
        raise InputError(f"{opening} the unknown {noun} {name[:100]!r}; {fix}")
    return name


@dataclass(frozen=True)
class Vocabulary:
    """What the nets of one file may name. `actions` are all of theirs."""

    wiring: BehaviouralNet
    things: Sequence[str]
    nets: Sequence[str]
    actions: Sequence[ActionTable]
    counts: Mapping[str, int]

    def __post_init__(self) -> None:
        acquired = self._named("acquire")
        for name in self.counts:
            known("[[semaphore]] counts", "semaphore", name, acquired)

    def condition(self, key: str, text: str) -> Comparison | Logic:
        with naming(key, " "):
            return condition_of(text, reading_names(self.wiring.sensors))

    def steps(self, actions: Sequence[ActionTable]) -> list[Step]:
        steps = []
        for index, action in enumerate(actions):
            with naming(item_label("do", index), " "):
                verbs = [verb for verb, value in action if value is not None]
                if not verbs:
                    raise InputError("is empty; give an action, or remove it")
                # TOML leaves the order of a table's keys open, which only settings can afford.
                ordered = [v for v in verbs if v in (*WAITS, "spawn", "kill", "release", "put")]
                if ordered and len(verbs) > 1:
                    raise InputError(
                        f"has {' and '.join(verbs)}, whose order matters; "
                        f"give {ordered[0]} braces of its own"
                    )
                steps += [(verb, self._checked(verb, getattr(action, verb))) for verb in verbs]
        return steps

    def _named(self, verb: str) -> list[str]:
        values = filter(None, (getattr(action, verb) for action in self.actions))
        return list(dict.fromkeys(getattr(value, "queue", value) for value in values))

    def _checked(self, verb: str, value: Any) -> Any:
        opening, wiring = f"{verb} names", self.wiring
        if verb == "until":
            return self.condition(verb, value)
        if verb == "speed":
            Settings(speed=value)
        elif verb == "wait":
            check_range(verb, value, 0.0, MAX_TIME_LIMIT, "seconds")
        elif verb == "look_at":
            known(opening, "mover or observer", value, [*self.things, "goal", FREE_GAZE])
        elif verb in ("weigh", "rewire"):
            trial = BehaviouralNet(wiring.sensors, wiring.behaviours.values())
            for name, to in value.items():
                known(opening, "behaviour", name, wiring.behaviours)
                if verb == "rewire":
                    known(opening, "sensor", to, wiring.sensors)
                getattr(trial, verb)(name, to)
        elif verb in ("spawn", "kill", "call", "join"):
            known(opening, "net", value, self.nets)
        elif verb == "release":
            known(opening, "semaphore", value, self._named("acquire"))
        elif verb == "take":
            known(opening, "queue", value, self._named("put"))
        elif verb == "put":
            known(opening, "queue", value.queue, self._named("take"))
        elif verb == "acquire":
            is_signal = self.counts.get(value) == 0
            if is_signal and value not in self._named("release"):
                raise InputError(f"waits for {value!r}, which no net releases; release it in one")
        return value


def perform(net: DeclaredNet, steps: Sequence[Step]) -> Generator[Any, Any, None]:
    """Do the steps in order, and yield whatever one of them waits for."""
    agent = net.agent
    for verb, value in steps:
        match verb:
            case "speed" | "posture" | "halted":
                setattr(agent, verb, value)
            case "head_for":
                agent.head_for(None if value == "goal" else tuple(value))
            case "look_at":
                agent.look_at(None if value == FREE_GAZE else value)
            case "weigh" | "rewire":
                for name, to in value.items():
                    getattr(agent.net, verb)(name, to)
            case "give_up":
                agent.give_up(value)
            case "go":
                net.go(value)
            case "spawn":
                net.spawn(net.kinds[value]())
            case "kill":
                net.kill(value)
            case "call":
                yield net.kinds[value]()
            case "join":
                yield from net.others(value)
            case "wait":
                yield value
            case "until":
                yield partial(value, net)
            case "acquire":
                yield net.semaphore(value, net.counts.get(value)).acquire()
            case "release":
                net.semaphore(value, net.counts.get(value)).release()
            case "put":
                net.queue(value.queue).put(tuple(value.place), value.priority)
            case "take":
                agent.head_for((yield net.queue(value).take()))
