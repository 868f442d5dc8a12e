"""The planners that a name stands for: a contender, a group of them, or a plug-in."""

import re
from collections.abc import Iterable, Sequence

from planners.bench.built_in import GROUPS
from planners.bench.contenders import CONTENDERS, ON_FCL, Contender
from planners.extensions.registry import KINDS
from planners.inputs.task_problems import choices
from planners.plugins import installed
from planners.plugins.choices import check_choices
from planners.settings import OMPL_PLANNERS
from worlds.errors import InputError


def lineup(names: Iterable[str], own: Sequence[Contender] = ()) -> tuple[Contender, ...]:
    """In the order given, each once. `own` are a suite's, whose names come first."""
    known = {**CONTENDERS, **{planner.name: planner for planner in own}}
    found = {}
    for given in names:
        for name in (given,) if given in known else GROUPS.get(given, (given,)):
            found[name] = known.get(name) or _unlisted(name, known)
    return tuple(found.values())


def other_planners() -> dict[str, str]:
    """What each other name stands for: OMPL's that are no contenders, and the plug-ins."""
    others = dict.fromkeys(OMPL_PLANNERS, "Another of OMPL's")
    for plugin in installed():
        name = plugin.name if plugin.kind == "planner" else f"{plugin.kind}:{plugin.name}"
        others.setdefault(name, f"A {plugin.kind} of {plugin.distribution} {plugin.version}")
    return {name: about for name, about in others.items() if name not in CONTENDERS}


def _unlisted(name: str, known: Iterable[str]) -> Contender:
    """KIND:NAME makes that one choice, and a bare name is a planner's."""
    bare = name.removesuffix(ON_FCL)
    kind, _, choice = bare.partition(":")
    if kind not in KINDS or not choice:
        kind, choice, others = "planner", bare, other_planners()
        if bare not in others and (bare.lower() not in others or ":" in bare):
            hint = _as_ompl_has_it(name) or choices(name, [*known, *GROUPS, *others])
            raise InputError(
                f"{name[:100]!r} is no planner; {hint} (`mannequin bench --list` describes them)"
            )
    settings = {kind: choice} | ({"checker": "fcl"} if bare != name else {})
    check_choices(settings)
    return Contender(name=name, settings=settings, about="")


def _as_ompl_has_it(name: str) -> str:
    """Papers write BIT* and KPIECE, for the classes BITstar and KPIECE1."""
    bare = name.removesuffix(ON_FCL)
    letters = re.sub(r"^ompl|[^a-z]", "", bare.lower().replace("*", "star"))
    meant = (each for each in OMPL_PLANNERS if each.lower().rstrip("1") == f"ompl:{letters}")
    return next((f"did you mean {each + name[len(bare) :]!r}?" for each in meant), "")
