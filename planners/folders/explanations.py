"""An explanation as a folder: the task's own result, and in it a result for each remedy."""

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from planners.folders.plans import result_contents
from planners.remedies.values import Explanation, Kind
from planners.storage.names import PLAN_FILES
from planners.storage.writing import write_folder

EXPLANATION_FILES = (
    *PLAN_FILES,
    *(f"{kind}/{name}" for kind in get_args(Kind) for name in PLAN_FILES),
)


def save_explanation(explanation: Explanation, folder: str | Path, *, report: bool = True) -> None:
    """Write the result as `save_result` does, with `remedies` and `notes` in result.json and links
    in the report. Each remedy is an ordinary result, in a folder within that is named by its kind.
    Those of an earlier explanation are removed."""
    write_folder(Path(folder), _files(explanation, report))


def _files(explanation: Explanation, report: bool) -> Iterator[tuple[str, bytes]]:
    listed = []
    for remedy in explanation.remedies:
        summary = {"kind": remedy.kind, "text": remedy.text, "change": dict(remedy.change)}
        listed.append(summary | {"folder": remedy.kind})
        for name, content in result_contents(remedy.result, report, remedy=summary).items():
            yield f"{remedy.kind}/{name}", content
    notes = list(explanation.notes)
    yield from result_contents(explanation.result, report, remedies=listed, notes=notes).items()
