"""Which of a file's joints plays each part of the body: by common namings, or by a map file."""

import difflib
import itertools
import re
import tomllib
import unicodedata
from pathlib import Path

from mannequin.capture.recording import Recording
from mannequin.capture.text import quoted
from mannequin.skeleton import SIDES
from worlds.errors import InputError
from worlds.io.source import MEGABYTE, decode, read_bytes

MAX_MAP_BYTES = 1 * MEGABYTE
LISTED_JOINTS = 120  # in a message

# A role is played by the joint at the top of the segment. The surest names come first:
# "shoulder" is the collar bone wherever an "arm" exists, and "hip" a strut above a "thigh".
_NAMES = {
    "thigh": ("femur", "thigh", "thighbend", "upleg", "upperleg", "hip"),
    "shank": ("tibia", "shank", "shin", "calf", "lowerleg", "lowleg", "knee", "leg"),
    "foot": ("ankle", "foot"),
    "upper_arm": ("humerus", "upperarm", "uparm", "shldr", "shldrbend", "arm", "shoulder"),
    "forearm": ("radius", "forearm", "forearmbend", "lowerarm", "lowarm", "elbow"),
    "hand": ("wrist", "hand"),
}
_HEAD_NAMES = ("head", "spine006")  # The second is Rigify's.
LEGS, ARMS = (
    tuple(tuple(f"{side}_{part}" for part in parts) for side in SIDES)
    for parts in (("thigh", "shank", "foot"), ("upper_arm", "forearm", "hand"))
)
ROLES = ("pelvis", "head", *itertools.chain(*LEGS, *ARMS))

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_LONGEST_NAME = 4  # words, as in "left_upper_arm"; those before are a prefix


def read_map(path: Path) -> dict[str, str]:
    """The joint that a TOML file names for each role. Call it inside `naming`."""
    example = 'write lines such as left_thigh = "LeftUpLeg"'
    try:
        table = tomllib.loads(decode(read_bytes(path, MAX_MAP_BYTES)))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not valid TOML: {error}; {example}") from None
    for role, name in table.items():
        if role not in ROLES:
            raise InputError(f"{quoted(role)} is not a role; use {', '.join(ROLES)}")
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"{role} is not a joint's name in quotes; {example}")
    return table


def assign(recording: Recording, given: dict[str, str]) -> dict[str, int]:
    """The joint of each role: the one `given`, or else the one with a known name."""
    names = [joint.name for joint in recording.joints]
    found = _recognised(names) | {role: _mapped(role, name, names) for role, name in given.items()}
    if missing := [role for role in ROLES[1:] if role not in found]:
        raise InputError(
            f"no joint is recognised as {', '.join(missing)}; write a joint map, a TOML file "
            f'with a line such as {missing[0]} = "joint name" for each, naming the joint at the '
            f"top of that segment. The file's joints are {_listed(names)}"
        )
    for limb in (*LEGS, *ARMS):
        for upper, lower in itertools.pairwise(limb):
            if found[upper] not in recording.chain(found[lower])[:-1]:
                raise InputError(
                    f"{lower} ({quoted(names[found[lower]])}) does not hang from {upper} "
                    f"({quoted(names[found[upper]])}); name the right joints in a joint map"
                )
    left, right = (set(recording.chain(found[leg[0]])[:-1]) for leg in LEGS)
    if not left & right:
        raise InputError("the thighs hang from no common joint; name one person's in a joint map")
    return {"pelvis": max(left & right)} | found


def _recognised(names: list[str]) -> dict[str, int]:
    endings: dict[str, int] = {}
    # The shortest name wins, so that "foot_l" beats "ik_foot_l".
    for index in sorted(range(len(names)), key=lambda index: len(names[index])):
        words = _WORD.findall(names[index])
        for count in range(1, _LONGEST_NAME + 1):
            endings.setdefault("".join(words[-count:]).lower(), index)
    spellings = {"head": list(_HEAD_NAMES)}
    for side, (part, known) in itertools.product(SIDES, _NAMES.items()):
        spellings[f"{side}_{part}"] = [
            spelling
            for name, mark in itertools.product(known, (side, side[0]))
            for spelling in (mark + name, name + mark)
        ]
    matches = {role: [endings[s] for s in spellings[role] if s in endings] for role in spellings}
    return {role: joints[0] for role, joints in matches.items() if joints}


def _mapped(role: str, name: str, names: list[str]) -> int:
    wanted, folded = " ".join(name.split()), [_folded(other) for other in names]
    if wanted in names:
        return names.index(wanted)
    if _folded(wanted) in folded:
        return folded.index(_folded(wanted))
    close = difflib.get_close_matches(wanted[:80], [other[:80] for other in names], 1)
    raise InputError(
        f"has no joint {quoted(name)}, which the joint map gives for {role}; "
        + (f"did you mean {close[0]!r}?" if close else f"choose from {_listed(names)}")
    )


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _listed(names: list[str]) -> str:
    named = [quoted(name) for name in names if name]
    return ", ".join(named[:LISTED_JOINTS]) + (", …" if len(named) > LISTED_JOINTS else "")
