"""The folder of a comparison: which files it has, and which of an earlier one's must go."""

import os
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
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
_HEAD, _TAIL = 4096, 65_536  # bytes that are searched; a PDF names its maker near its end


def check_outputs(folder: Path) -> None:
    """Raise now what `write_outputs` would raise after long work."""
    names = [pattern.replace("*", "probe") for pattern in _MARKS]
    for name in names:
        check_writable(folder / name)
    _refuse_users_files(folder, names)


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
    _refuse_users_files(folder, files)
    written = {folder / name: content for name, content in files.items()}
    write_atomically(written)
    remove_stale(
        path
        for pattern, mark in _MARKS.items()
        for path in list(folder.glob(pattern))
        if path not in written and _is_ours(path, mark)
    )
    return list(written)


def _refuse_users_files(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        mark = next(mark for pattern, mark in _MARKS.items() if fnmatchcase(name, pattern))
        if os.path.lexists(path := folder / name) and not _is_ours(path, mark):
            raise InputError(
                f"cannot write {path}: it is not from an earlier comparison; move it, or choose "
                "another folder"
            )


def _is_ours(path: Path, mark: bytes) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                head = file.read(_HEAD)
                file.seek(max(path.stat().st_size - _TAIL, 0))
                return mark in head or (path.suffix == ".pdf" and mark in file.read())
    return False
