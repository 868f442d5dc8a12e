"""An explanation as a folder: the task's own result, and in it a result for each remedy."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

from planners.folders.plans import result_contents
from planners.remedies.values import Explanation, Kind, Remedy
from planners.storage.names import PLAN_FILES, RESULT_FILE
from planners.storage.summaries import load_summary, summary_bytes
from planners.storage.writing import check_folder, write_folder
from worlds.errors import InputError

FILES = (RESULT_FILE, *PLAN_FILES)


def save_explanation(explanation: Explanation, folder: str | Path, *, report: bool = True) -> None:
    """Write the result as `save_result` does, with `remedies` and `notes` in result.json and links
    in the report. Each remedy is an ordinary result, in a folder within that is named by its kind.
    Those of an earlier explanation are removed."""
    folder, kinds = Path(folder), [remedy.kind for remedy in explanation.remedies]
    check_folders(folder, kinds)
    for remedy in explanation.remedies:
        files = result_contents(remedy.result, report)
        write_folder(folder / remedy.kind, _added(files, remedy=_summary(remedy)))
    listed = [_summary(remedy) | {"folder": remedy.kind} for remedy in explanation.remedies]
    files = result_contents(explanation.result, report, listed, explanation.notes)
    write_folder(folder, files, kept=kinds)


def check_folders(folder: Path, kinds: list[Kind] | None = None) -> None:
    """Raise now if writing some kinds of remedy, by default any, would fail or replace a user's
    own files."""
    check_folder(folder, FILES)
    for inner in map(folder.joinpath, get_args(Kind) if kinds is None else kinds):
        taken = any(os.path.lexists(inner / name) for name in FILES) and not _is_remedy(inner)
        if taken or inner.is_symlink():
            raise InputError(
                f"cannot write {inner}: it is not an earlier remedy; choose another folder"
            )
        check_folder(inner, FILES)


def _is_remedy(folder: Path) -> bool:
    with suppress(InputError):
        return "remedy" in load_summary(folder)
    return False


def _summary(remedy: Remedy) -> dict[str, Any]:
    return {"kind": remedy.kind, "text": remedy.text, "change": dict(remedy.change)}


def _added(files: dict[str, bytes], **keys: Any) -> dict[str, bytes]:
    summary = json.loads(files[RESULT_FILE]) | keys
    return files | {RESULT_FILE: summary_bytes(summary)}
