"""The commands that describe a file, and write a first task for it."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cyclopts import Parameter

from planners.cli.arguments import Switch
from planners.cli.output import FAILURE, SUCCESS, complain, say, showing_progress
from planners.clock import Clock
from worlds.errors import InputError


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read the file.

    Parameters
    ----------
    units
        m, cm, mm, in or ft, instead of the file's own.
    up
        x, y or z, instead of the mesh's own.
    floor
        Add level ground to the mesh at this height.
    cell
        The metres that a pixel of a floor plan or a terrain is wide.
    crs
        The terrain's coordinate system, such as EPSG:32612.
    """

    units: str | None = None
    up: str | None = None
    floor: float | None = None
    cell: float | None = None
    crs: str | None = None

    @property
    def given(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}


AS_IT_SAYS = Reading()


def inspect(
    file: Path,
    /,
    *,
    reading: Reading = AS_IT_SAYS,
    out: Path | None = None,
    parts: Switch = False,
) -> int:
    """Show a file's size, units, storeys and walkable area, and draw it from above.

    Parameters
    ----------
    file
        A mesh, a terrain, a floor plan or a task.
    out
        The PNG picture; by default NAME-top.png, in the current folder.
    parts
        List every part's name and bounds.
    """
    out = Path(f"{file.stem}-top.png") if out is None else out
    if out.suffix.lower() != ".png":
        raise InputError(f"--out is {out}; give the name of a picture that ends in .png")
    _check_output(out, file)
    with showing_progress(f"reading {file}") as progress:
        from planners.inspection.findings import examine
        from planners.inspection.summary import parts_list, summary
        from planners.inspection.top_view import top_view
        from worlds.io.atomic import write_atomically

        found = examine(file, reading.given, Clock(progress=progress))
        for source in found.sources:
            _check_output(out, source)
        if parts and found.mesh is None:
            raise InputError(f"{file}: --parts is for a mesh, and a map has none; remove it")
        progress("drawing")
        write_atomically({out: top_view(found)})
    say(summary(found))
    if parts and found.mesh is not None:
        say(f"\n{parts_list(found.mesh)}\n")
    for warning in found.warnings:
        complain(f"warning: {warning}")
    say(f"wrote {out}")
    return SUCCESS


def init(
    file: Path,
    /,
    *,
    out: Path = Path("task.toml"),
    reading: Reading = AS_IT_SAYS,
    force: Switch = False,
) -> int:
    """Write a commented task for a file, with a start and a goal that have been tried.

    Parameters
    ----------
    file
        A mesh, a terrain or a floor plan.
    out
        The task's TOML file.
    force
        Replace the task file if there is one.
    """
    from planners.inputs.toml_text import is_toml

    if out.suffix.lower() != ".toml":
        raise InputError(f"--out is {out}; give the name of a task file that ends in .toml")
    if is_toml(file):
        raise InputError(f"{file}: is a task already; give a mesh, a terrain or a floor plan")
    _check_output(out, file)
    _check_new(out, force)
    with showing_progress(f"reading {file}") as progress:
        from planners.inspection.findings import examine
        from planners.inspection.first_task import first_task
        from planners.inspection.wording import settings_of
        from worlds.io.atomic import write_atomically

        clock = Clock(progress=progress)
        found = examine(file, reading.given, clock)
        task = first_task(found, out.parent, clock)
        _check_new(out, force)  # The trial takes long enough for one to have been saved.
        write_atomically({out: task.text.encode()})
    for warning in found.warnings:
        complain(f"warning: {warning}")
    if found.guessed:
        say(f"guessed {settings_of(found.guessed)}")
    if not task.solved:
        say(f"wrote {out}, but its trial failed, so it needs editing: {task.outcome}")
        return FAILURE
    say(
        f"wrote {out}, with a walk of {task.outcome}{' that carries the file' * found.is_load}\n"
        f"next: mannequin {task.command} {shlex.quote(str(out))} --out out"
    )
    return SUCCESS


def _check_output(out: Path, source: Path) -> None:
    from worlds.io.atomic import check_writable

    check_writable(out)
    if out.exists() and os.path.exists(source) and out.samefile(source):  # noqa: PTH110
        raise InputError(f"cannot write {out}: it is the input; give --out another name")


def _check_new(out: Path, force: bool) -> None:
    if os.path.lexists(out) and not force:
        raise InputError(f"{out} exists; give --out another name, or --force to replace it")
