"""What a net might yet do, judged by the names that its code uses.

Any net can reach any queue, so only this tells one that may still put from one that has nothing to
do with it. It reads the net's class and attributes, and what they name in the same package.
"""

from collections.abc import Iterator
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from planners.agents.patnets.channels import PriorityQueue, Semaphore
from planners.agents.patnets.definition import Monitor, State

MAX_VISITS = 20_000  # objects; beyond that the net is taken to do anything
ANYTHING = frozenset({"put", "release", "go", "kill"})


def names_used(net: object, action: object = None) -> frozenset[str]:
    """The names in a net's code, or in one action and the methods that it calls. Its strings, and
    the names of the classes and the channels that it holds, are among them in quotes."""
    bases = [base for base in type(net).__mro__ if not _is_ours(base)]
    homes = {base.__module__.partition(".")[0] for base in bases} - {"builtins"}
    names: set[str] = set()
    seen: dict[int, object] = {}
    waiting = [net if action is None else action]
    while waiting:
        if id(item := waiting.pop()) in seen:
            continue
        if len(seen) > MAX_VISITS:
            return ANYTHING
        seen[id(item)] = item
        if isinstance(item, FunctionType):
            used = set(_names_in(item.__code__))
            names |= used
            for name in used:
                methods = [vars(base)[name] for base in bases if name in vars(base)]
                waiting += methods if "super" in used else methods[:1]
            waiting += [vars(net).get(name) for name in used]
            waiting += _named_by(item, used)
        elif isinstance(item, str):
            names.add(repr(item))
        elif isinstance(item, Semaphore | PriorityQueue):
            names.add(repr(item.name))
        else:
            names |= {repr(item.__name__)} if isinstance(item, type) else set()
            waiting += _parts(item, homes)
    return frozenset(names)


def _is_ours(kind: Any) -> bool:
    return kind.__module__.startswith(__package__)


def _is_home(item: Any, homes: set[str]) -> bool:
    return str(item.__module__).partition(".")[0] in homes and not _is_ours(item)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
        elif isinstance(constant, str):
            yield repr(constant)


def _named_by(function: FunctionType, used: set[str]) -> list[object]:
    found = [function.__globals__.get(name) for name in used]
    found += [vars(m).get(name) for m in found if isinstance(m, ModuleType) for name in used]
    for cell in function.__closure__ or ():
        try:
            found.append(cell.cell_contents)
        except ValueError:  # a variable that has no value yet
            continue
    return [*found, *(function.__defaults__ or ())]


def _parts(item: Any, homes: set[str]) -> list[object]:
    if isinstance(item, MethodType):
        return [item.__func__]
    if isinstance(item, partial):
        return [item.func, *item.args]
    if isinstance(item, list | tuple | set | dict):
        return list(item.values() if isinstance(item, dict) else item)
    if isinstance(item, type):
        return [part for b in item.__mro__ if _is_home(b, homes) for part in vars(b).values()]
    if _is_home(type(item), homes):
        return [type(item), *getattr(item, "__dict__", {}).values()]
    return [item.action] if isinstance(item, State | Monitor) else []
