"""The PaT-Nets of a scenario file, as classes like those that are written in Python."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from planners.agents.declared_actions import WAITS, Step, Vocabulary, known, perform
from planners.agents.mind.behaviours import BehaviouralNet
from planners.agents.patnets import END, PatNet, Semaphore
from planners.agents.patnets.definition import ARCS, Monitor, State, Transition
from planners.agents.scenario_tables import (
    ActionTable,
    ArcTable,
    MonitorTable,
    NetTable,
    ScenarioTables,
)
from planners.inputs.task_problems import item_label
from worlds.errors import InputError
from worlds.io.source import naming

END_WORD = "end"


class DeclaredNet(PatNet):
    """Its steps are data, so what it may yet do is known exactly."""

    kinds: ClassVar[Mapping[str, type[DeclaredNet]]]  # all the nets of its file
    counts: ClassVar[Mapping[str, int]]  # of the semaphores that the file lists
    spawns: ClassVar[set[str]]  # the nets that its own steps spawn or call
    plans: ClassVar[Mapping[str, Sequence[Step]]] = {}  # the steps of each state and monitor

    @classmethod
    def family(cls) -> list[type[DeclaredNet]]:
        """This net, and all that it can lead to being spawned."""
        names, found = {cls.__name__}, [cls]
        for kind in found:
            found += [cls.kinds[name] for name in sorted(kind.spawns - names)]
            names |= kind.spawns
        return found

    def _may(self, verb: str, name: str) -> bool:
        steps = (step for kind in self.family() for plan in kind.plans.values() for step in plan)
        return any(v == verb and name == getattr(value, "queue", value) for v, value in steps)

    def _knows(self, channel: str) -> bool:
        return True  # `_may` has the channel's name already.

    def _may_stop_waiting(self) -> bool:
        plans = (plan for key, plan in self.plans.items() if key.startswith("monitor"))
        ways_out = ("go", "release", "put", "kill", "spawn")
        return any(verb in ways_out for plan in plans for verb, _ in plan)


def nets_of(
    file: ScenarioTables, wiring: BehaviouralNet, things: Sequence[str]
) -> list[type[DeclaredNet]]:
    """The nets that run from the start. `things` are the names of the movers and the observers."""
    counts: dict[str, int] = {}
    for index, listed in enumerate(file.semaphore):
        with naming(item_label("[[semaphore]]", index, listed.name)):
            counts[listed.name] = Semaphore(listed.name, listed.count).count
    words = Vocabulary(wiring, things, [net.name for net in file.net], _all_actions(file), counts)
    kinds: dict[str, type[DeclaredNet]] = {}
    for index, net in enumerate(file.net):
        with naming(item_label("[[net]]", index, net.name), " "):
            kinds[net.name] = _kind(net, kinds, words)
        kinds[net.name].diagram()  # which checks its arcs as a whole
    return _running(file.net, kinds)


def _all_actions(file: ScenarioTables) -> list[ActionTable]:
    in_states = [action for net in file.net for state in net.state for action in state.do]
    return in_states + [action for net in file.net for each in net.monitor for action in each.do]


def _kind(
    net: NetTable, kinds: dict[str, type[DeclaredNet]], words: Vocabulary
) -> type[DeclaredNet]:
    base = DeclaredNet
    if net.extends is not None:
        if net.extends in words.nets and net.extends not in kinds:
            raise InputError(f"extends {net.extends!r}, which is not above it; put that net first")
        base = kinds[known("extends", "net", net.extends, words.nets)]
    elif not net.state and not net.monitor:
        raise InputError("has no state; add a [[net.state]] or a [[net.monitor]] under it")
    inherited = base.diagram().states if net.extends else ()
    own = [state.name for state in net.state]
    targets = [*dict.fromkeys([*inherited, *own]), END_WORD]
    plans, arcs = dict(base.plans), []
    body: dict[str, Any] = {}
    for index, state in enumerate(net.state):
        with naming(item_label("state", index, state.name), " "):
            if state.name in (END_WORD, END, *own[:index]):
                raise InputError("has a name that is taken; rename it")
            if "do" in state.model_fields_set or state.name not in inherited:
                key = f"state {state.name}"
                plans[key] = words.steps(state.do)
                body[key] = State(_action(plans[key]), state.name)
            for n, arc in enumerate(state.arcs):
                with naming(item_label("arcs", n), " "):
                    arcs.append(_arc(state.name, arc, targets, words))
    if not inherited and not own:
        body["state watching"] = State(_action(()), "watching")
    for index, monitor in enumerate(net.monitor):
        with naming(item_label("monitor", index), " "):
            key = f"monitor {index} of {net.name}"
            plans[key], body[key] = _monitor(monitor, targets, words)
    if net.start is not None:
        known("start is", "state", net.start, targets[:-1])
    body["spawns"] = {n for plan in plans.values() for verb, n in plan if verb in ("spawn", "call")}
    body |= {ARCS: arcs, "plans": plans, "kinds": kinds, "counts": words.counts}
    return type(net.name, (base,), {**body, "__module__": __name__}, start=net.start)


def _action(steps: Sequence[Step]) -> Any:
    def action(net: DeclaredNet) -> Iterator[Any]:
        return perform(net, steps)

    return action


def _target(name: str, targets: Sequence[str]) -> str:
    return END if known("leads to", "state", name, targets) == END_WORD else name


def _arc(source: str, arc: ArcTable, targets: Sequence[str], words: Vocabulary) -> Transition:
    when = None if arc.when is None else words.condition("when", arc.when)
    label = ", ".join(filter(None, [arc.when, f"after {arc.after:g} s" if arc.after else ""]))
    return Transition(source, _target(arc.to, targets), when, arc.after, arc.chance, label)


def _monitor(
    table: MonitorTable, targets: Sequence[str], words: Vocabulary
) -> tuple[list[Step], Monitor]:
    steps = words.steps(table.do)
    if waits := [verb for verb, _ in steps if verb in WAITS]:
        raise InputError(f"cannot wait, as {waits[0]} does; do that in a state, and give it as to")
    if table.to is not None:
        steps.append(("go", _target(table.to, targets)))
    if not steps:
        raise InputError("does nothing; give do or to")

    def action(net: DeclaredNet) -> None:
        next(perform(net, steps), None)

    return steps, Monitor(action, words.condition("when", table.when), table.when, table.when)


def _running(
    nets: Sequence[NetTable], kinds: Mapping[str, type[DeclaredNet]]
) -> list[type[DeclaredNet]]:
    """Unless it says otherwise, a net runs if no other spawns, calls or extends it."""
    bases = {net.extends for net in nets}
    used = {other.__name__ for kind in kinds.values() for other in kind.family()[1:]}
    roots = [net for net in nets if net.running is not None or net.name not in used]
    reached = {kind.__name__ for net in roots for kind in kinds[net.name].family()}
    if idle := [net.name for net in nets if net.name not in reached]:
        raise InputError(
            f"the nets {', '.join(map(repr, idle))} are spawned only by one another, and so never "
            "run; give the first of them running = true"
        )
    return [
        kinds[net.name]
        for net in roots
        if (net.name not in bases if net.running is None else net.running)
    ]
