"""The command that writes a result for other tools."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from planners.cli.arguments import Switch
from planners.cli.motions import chosen_motion
from planners.cli.output import FAILURE, SUCCESS, complain, say, showing_progress
from worlds.errors import InputError

_REPEATABLE = Parameter(negative="", show_default=False, json_list=False)


def export(
    folder: Path,
    /,
    *,
    out: Annotated[tuple[Path, ...], _REPEATABLE] = (),
    format: Annotated[tuple[str, ...], _REPEATABLE] = (),
    scene: Switch = False,
    bvh_units: Literal["m", "cm"] = "m",
    force: Switch = False,
    person: str = "",
    walk: int | None = None,
) -> int:
    """Write a motion as BVH, GLB, CSV or GIF, or its mannequin as URDF.

    Parameters
    ----------
    folder
        A folder that `plan` or `simulate` wrote.
    out
        A .bvh, .glb, .urdf, .csv or .gif file; repeat it for more. With --format, a folder.
    format
        Such as bvh, or bvh,glb. Writes motion.bvh and so on, by default into the result's folder.
    scene
        Put the world into the GLB too.
    bvh_units
        The unit of length in a BVH file.
    force
        Replace a file that is not an earlier export.
    person
        Of two carriers, 1 or 2: the one for a .bvh or .urdf file. In a crowd's folder, the name
        of someone with whole-body motion.
    walk
        Which of that person's walks, from 1: one for each spell on the floor.
    """
    from mannequin.view.props import people_in
    from planners import exports
    from planners.storage.summaries import is_crowd, load_summary
    from worlds.io.source import naming

    targets = _targets(folder, out, _formats(format))
    kinds = {exports.format_of(target) for target in targets}
    _check(folder, targets, force)
    carrier = None if is_crowd(load_summary(folder)) else _carrier(person)
    result = chosen_motion(folder, "" if carrier else person, walk)
    if result is None or result.motion is None:
        return FAILURE
    people = people_in(result.motion, result.task.people)
    with naming("--", separator=""):
        paths = [path for target in targets for path in exports.files_of(target, people, carrier)]
    _check(folder, paths, force)
    if carrier and kinds.isdisjoint(exports.ONE_PERSON):
        complain("note: --person changes only a .bvh or .urdf file")
    if scene and "glb" not in kinds:
        complain("note: --scene changes only a .glb file")
    if bvh_units != "m" and "bvh" not in kinds:
        complain("note: --bvh-units changes only a .bvh file")
    for target in targets:
        with showing_progress(f"writing {target}") as progress:
            written = exports.export(
                result,
                target,
                scene=scene,
                bvh_units=bvh_units,
                force=force,
                person=carrier,
                progress=progress,
            )
        at = ", ".join(f"{value:.0f}" for value in written.origin)
        moved = f", with its origin at ({at}) m in the world" if any(written.origin) else ""
        for path in written.paths:
            say(f"wrote {path}{moved}")
    return SUCCESS


def _carrier(person: str) -> int | None:
    if person not in ("", "1", "2"):
        raise InputError(
            f"--person is {person!r}, and the folder holds no crowd; give 1 or 2, or leave it out"
        )
    return int(person) if person else None


def _formats(given: Sequence[str]) -> list[str]:
    from planners.exports import FORMATS

    kinds = [word.strip().lower().removeprefix(".") for text in given for word in text.split(",")]
    for kind in kinds:
        if kind not in FORMATS:
            raise InputError(f"--format is {kind!r}; use {', '.join(FORMATS)}")
    return kinds


def _targets(folder: Path, out: Sequence[Path], kinds: list[str]) -> list[Path]:
    """The files that the options ask for, each once."""
    from planners.exports import FORMATS, format_of

    folders = [path for path in out if not path.suffix or os.path.isdir(path)]  # noqa: PTH112
    files = [path for path in out if path not in folders]
    if not kinds and (folders or not files):
        example = (folders[0] if folders else Path()) / "walk.glb"
        raise InputError(
            f"say what to write: a file, as in --out {example}, or a format, as in --format glb; "
            f"the formats are {', '.join(FORMATS)}"
        )
    named = [format_of(path) for path in files]
    for path, kind in zip(files, named, strict=True):
        if kinds and kind not in kinds:
            raise InputError(
                f"--out {path} is not of --format {','.join(kinds)}; "
                "leave --format out, or give --out a folder"
            )
    for kind in kinds:
        name = "mannequin.urdf" if kind == "urdf" else f"motion.{kind}"
        files += [place / name for place in folders or ([] if kind in named else [folder])]
    return list(dict.fromkeys(files))


def _check(folder: Path, paths: Sequence[Path], force: bool) -> None:
    from planners.exports import check_target
    from planners.storage.names import EVERY_FILE

    # By real paths, since a link can give any file another name.
    taken = {os.path.realpath(folder / name): f"the result's own {name}" for name in EVERY_FILE}
    for path in paths:
        if (real := os.path.realpath(path)) in taken:
            raise InputError(f"cannot write {path}: it is {taken[real]}; choose another name")
        taken[real] = "another of this command's outputs"
        check_target(path, force, "--force")
