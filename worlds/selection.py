"""A world without the parts that some names or wildcards pick out."""

import difflib
import fnmatch
import itertools
from collections.abc import Sequence

import numpy as np

from worlds.arrays import Bools
from worlds.errors import InputError
from worlds.wording import folded
from worlds.world import World

SUGGESTED = 5  # names in a message


def without(world: World, leave_out: Sequence[str], prefix: str = "") -> World:
    """Each entry is a part's exact name or, failing that, a wildcard in either case. The names
    may be given with `prefix` before them, or without."""
    patterns = [leave_out] if isinstance(leave_out, str) else list(leave_out)
    if not patterns:
        return world
    gone = {name for pattern in patterns for name in _picked(world.part_names, pattern, prefix)}
    kept = np.array([name not in gone for name in world.part_names])
    if not kept.any():
        raise InputError(
            f"leave_out removes every part; keep one of {_listed(world.part_names)}, "
            "or export the file with separate parts"
        )
    return keeping(world, kept[world.part_of_face])


def keeping(world: World, faces: Bools) -> World:
    """The world of some of its faces, with only the vertices and the parts that those use."""
    used, parts = np.zeros(len(world.vertices), bool), np.zeros(len(world.part_names), bool)
    corners, owners = world.faces[faces], world.part_of_face[faces]
    used[corners], parts[owners] = True, True
    if used.all() and faces.all():
        return world
    return World(
        world.vertices[used],
        (np.cumsum(used) - 1)[corners],
        (np.cumsum(parts) - 1)[owners],
        tuple(itertools.compress(world.part_names, parts)),
        world.part_colors[parts],
        world.floor if parts[-1] else None,
    )


def _picked(names: Sequence[str], pattern: str, prefix: str) -> list[str]:
    # The whole name comes first, since that is the one that a task's parts are listed by.
    if pattern.startswith(prefix) and pattern.removeprefix(prefix) in names:
        return [pattern.removeprefix(prefix)]
    if pattern in names:
        return [pattern]
    keys = {name: folded(name) for name in names}
    wanted = folded(pattern)
    # Exporters number their parts as "Wall [312]", so brackets are text and never a set.
    wildcard = wanted.replace("[", "[[]")
    for before in dict.fromkeys(("", folded(prefix))):
        if found := [n for n in keys if fnmatch.fnmatchcase(before + keys[n], wildcard)]:
            return found
    core = wanted.removeprefix(folded(prefix)).strip("*? ")[:100]
    alike = difflib.get_close_matches(core, set(keys.values()), SUGGESTED)
    close = [name for name in keys if core and core in keys[name]]
    close = close or [name for key in alike for name in keys if keys[name] == key]
    hint = f"did you mean {_listed(close)}?" if close else f"the parts are {_listed(names)}"
    raise InputError(f"leave_out has {pattern[:100]!r}, which matches no part; {hint}")


def _listed(names: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - SUGGESTED:,} more" if len(distinct) > SUGGESTED else ""
    return ", ".join(repr(name[:80]) for name in distinct[:SUGGESTED]) + more
