"""The folder of a comparison: which files it has, and which of an earlier one's must go."""

import os
from contextlib import suppress
from pathlib import Path

from planners.bench.comparisons import Comparison
from worlds.errors import InputError
from worlds.io.atomic import check_writable, remove_stale, write_atomically

RUNS_FILE, SUMMARY_FILE = "runs.csv", "summary.csv"
REPORT_FILE, PAPER_FILE = "report.md", "report.tex"
TABLES, PLOTS, LOGS = "tables", "plots", "ompl"
MAKER = "mannequin-planner"
MARK = f"{MAKER} bench, version 1"

# Users have files of such names too, so ours are known by words near their beginning.
_MARKS = {
    RUNS_FILE: b"planner,task,seed,status,",
    SUMMARY_FILE: b"planner,scope,group,",
    REPORT_FILE: MARK.encode(),
    PAPER_FILE: MARK.encode(),
    f"{TABLES}/*.tex": MARK.encode(),
    f"{PLOTS}/*.png": MARK.encode(),
    f"{PLOTS}/*.pdf": MARK.encode(),
    f"{LOGS}/*.log": f"{MAKER} version ".encode(),
}
_MARKED_BYTES = 4096  # at each end of a file; a PDF names its maker last


def check_outputs(folder: Path) -> None:
    """Raise now what `write_outputs` would raise after long work."""
    for pattern, mark in _MARKS.items():
        check_writable(path := folder / pattern.replace("*", "probe"))
        if os.path.lexists(path) and not _is_ours(path, mark):
            raise InputError(
                f"cannot write {path}: it is not from an earlier comparison; choose another folder"
            )


def write_outputs(comparison: Comparison, folder: Path, *, plots: bool = True) -> list[Path]:
    """Write every output, and remove those of an earlier comparison. Gives the paths written."""
    from planners.bench.outputs import arena, latex, markdown, sheets, tables

    check_outputs(folder)
    listed = tables.tables_of(comparison)
    files = {RUNS_FILE: sheets.runs(comparison), SUMMARY_FILE: sheets.summary(comparison)}
    files |= {f"{TABLES}/{table.name}.tex": latex.table_file(table) for table in listed}
    files |= {f"{LOGS}/{name}": log for name, log in arena.logs(comparison).items()}
    captions = {}
    if plots:
        from planners.bench.outputs.plots import plots_of

        for plot in plots_of(comparison):
            captions[plot.name] = plot.caption
            files |= {f"{PLOTS}/{plot.name}.pdf": plot.pdf, f"{PLOTS}/{plot.name}.png": plot.png}
    files[PAPER_FILE] = latex.document(comparison, listed, captions)
    files[REPORT_FILE] = markdown.report(comparison, listed, captions)
    written = {folder / name: content for name, content in files.items()}
    write_atomically(written)
    remove_stale(
        path
        for pattern, mark in _MARKS.items()
        for path in list(folder.glob(pattern))
        if path not in written and _is_ours(path, mark)
    )
    return list(written)


def _is_ours(path: Path, mark: bytes) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                head = file.read(_MARKED_BYTES)
                file.seek(max(path.stat().st_size - 16 * _MARKED_BYTES, 0))
                return mark in head or (path.suffix == ".pdf" and mark in file.read())
    return False
