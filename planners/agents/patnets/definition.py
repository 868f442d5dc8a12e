"""What a net's class declares, and the one table that its bases' declarations blend into."""

from __future__ import annotations

import inspect
import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import MethodType
from typing import Any

from planners.agents.patnets.arcs import END, Arc
from planners.agents.patnets.diagrams import Diagram
from worlds.errors import InputError

Action = Callable[[Any], Any]
Condition = Callable[[Any], object]
ARCS = "_declared_arcs"  # the attribute under which a class keeps its own arcs
CHANCE_TOLERANCE = 1e-3  # so that three chances of 0.3333 will do


@dataclass(frozen=True)
class Transition:
    source: str
    target: str
    when: Condition | None = None
    after: float = 0.0
    chance: float | None = None
    label: str = ""
    replace: bool = False

    @property
    def guard(self) -> tuple[Condition | None, float]:
        return self.when, self.after

    @property
    def text(self) -> str:
        after = f"after {self.after:g} s" if self.after else ""
        chance = "" if self.chance is None else f"p = {self.chance:g}"
        return ", ".join(part for part in (self.label or after, chance) if part)


class _Method:
    """It stays a method, so that a subclass can call it through super()."""

    def __init__(self, action: Action, name: str = "") -> None:
        self.action, self.name = action, name or action.__name__
        self.__doc__ = action.__doc__

    def __get__(self, net: object, owner: type | None = None) -> Any:
        return self if net is None else MethodType(self.action, net)

    def __call__(self, net: Any) -> Any:
        return self.action(net)


class State(_Method):
    def to(
        self,
        target: State | str,
        *,
        when: Condition | None = None,
        after: float = 0.0,
        chance: float | None = None,
        label: str = "",
        replace: bool = False,
    ) -> None:
        """Declare an arc, which is open once `after` seconds have passed in this state and
        `when(net)` is true. The first open arc is taken. Arcs that have a `chance` and the same
        `when` and `after` are drawn among.

        In a subclass, `Parent.state.to(...)` replaces the inherited arc to the same target, or else
        is tried before the inherited arcs. `replace` drops all of those from this state.
        """
        # The arc belongs to the class that is being written, and this state may be its parent's.
        body = sys._getframe(1).f_locals
        if "__qualname__" not in body:
            raise InputError(f"{self.name}.to(...) is outside a class; put it in the net's body")
        if when is not None and not callable(when):
            raise InputError(f"when of an arc from {self.name!r} must be like lambda net: ...")
        arc = Transition(self.name, name_of(target), when, after, chance, label, replace)
        body.setdefault(ARCS, []).append(arc)


class Monitor(_Method):
    def __init__(self, action: Action, when: Condition, label: str, name: str = "") -> None:
        super().__init__(action, name)
        self.when, self.label = when, label or self.name


def state(action: Action) -> State:
    """Make a method a state, whose body runs on entry. A net's first state is its start."""
    return State(action)


def monitor(*, when: Condition, label: str = "") -> Callable[[Action], Monitor]:
    """Run a method, in any state, each time that `when(net)` becomes true."""
    return lambda action: Monitor(action, when, label)


@dataclass(frozen=True)
class Definition:
    """A state's `choices` are tried in order. Each is one arc, or several to draw among."""

    start: str
    actions: Mapping[str, Action]
    choices: Mapping[str, Sequence[Sequence[Transition]]]
    monitors: Sequence[Monitor]
    diagram: Diagram


def definition_of(kind: type, start: str | None) -> Definition:
    """Blend and check what a class and its bases declare."""
    name = kind.__name__
    members = _members(kind)
    actions = {m.name: getattr(kind, key) for key, m in members.items() if isinstance(m, State)}
    if not actions:
        raise InputError(f"the net {name!r} has no state; give it one")
    start = start or next(iter(actions))
    if start not in actions:
        raise unknown_state(f"the net {name!r} starts in", start, actions)
    monitors = []
    for key, member in members.items():
        if isinstance(member, Monitor):
            latest = getattr(kind, key)
            action = latest.action if isinstance(latest, Monitor) else latest
            if inspect.isgeneratorfunction(action):
                raise InputError(
                    f"the monitor {member.name!r} of the net {name!r} cannot wait; "
                    "go to a state that does"
                )
            monitors.append(Monitor(action, member.when, member.label, member.name))
    choices: dict[str, list[list[Transition]]] = {source: [] for source in actions}
    for base in reversed(kind.__mro__):
        by_source: dict[str, list[Transition]] = {}
        for arc in vars(base).get(ARCS, ()):
            for way, end in (("from", arc.source), ("to", arc.target)):
                if end not in actions and (way, end) != ("to", END):
                    raise unknown_state(f"the net {name!r} has an arc {way}", end, actions)
            by_source.setdefault(arc.source, []).append(arc)
        for source, arcs in by_source.items():
            own = _grouped(arcs, f"from the state {source!r} of the net {name!r}")
            choices[source] = own if any(a.replace for a in arcs) else _blend(own, choices[source])
    states = (start, *(each for each in actions if each != start))
    drawn = (Arc(s, arc.target, arc.text) for s in states for group in choices[s] for arc in group)
    diagram = Diagram(name, states, tuple(drawn), tuple(each.label for each in monitors))
    return Definition(start, actions, choices, monitors, diagram)


def name_of(target: object) -> str:
    """A state's name, from the state, the name, or the method that `self.state` gives."""
    return target.name if isinstance(target, State) else getattr(target, "__name__", str(target))


def unknown_state(opening: str, name: str, states: Mapping[str, object]) -> InputError:
    return InputError(f"{opening} the unknown state {name!r}; use {', '.join(states)}")


def _members(kind: type) -> dict[str, _Method]:
    """States and monitors by attribute: the first base's first, each as it was last declared."""
    members: dict[str, Any] = {}
    for base in kind.__bases__:
        members |= _members(base)
    for base in reversed(kind.__mro__):
        members |= {key: each for key, each in vars(base).items() if isinstance(each, _Method)}
    return members


def _always(group: Sequence[Transition]) -> bool:
    return group[0].guard == (None, 0.0)


def _grouped(arcs: Sequence[Transition], where: str) -> list[list[Transition]]:
    groups: list[list[Transition]] = []
    for arc in arcs:
        if not 0.0 <= arc.after < math.inf:
            raise InputError(f"an arc {where} has after = {arc.after:g}; give 0 or more seconds")
        peers = [g for g in groups if g[0].chance is not None and g[0].guard == arc.guard]
        if arc.chance is not None and peers:
            peers[0].append(arc)
        elif groups and _always(groups[-1]):
            raise InputError(
                f"the arc to {arc.target!r} {where} is never taken, since the one to "
                f"{groups[-1][0].target!r} has no condition; put that one last"
            )
        else:
            groups.append([arc])
    for group in groups:
        chances = [arc.chance for arc in group if arc.chance is not None]
        if chances and not (min(chances) >= 0.0 and abs(sum(chances) - 1.0) <= CHANCE_TOLERANCE):
            raise InputError(
                f"the chances of the arcs {where} are {' + '.join(f'{c:g}' for c in chances)}; "
                "those with the same condition must be from 0 to 1 and sum to 1"
            )
    return groups


def _blend(own: list[list[Transition]], old: list[list[Transition]]) -> list[list[Transition]]:
    """A subclass's arcs come first, but one that replaces another takes its place, and one with
    no condition comes after all that have one."""
    first, kept = [], list(old)
    for group in own:
        targets = {arc.target for arc in group}
        same = [n for n, g in enumerate(kept) if g in old and {a.target for a in g} == targets]
        if same and not _always(group):
            kept[same[0]] = group
        elif _always(group):
            kept = [g for n, g in enumerate(kept) if not _always(g) and n not in same] + [group]
        else:
            first.append(group)
    return first + kept
