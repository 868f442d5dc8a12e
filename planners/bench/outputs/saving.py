"""The folder of a comparison: which files it has, and which of an earlier one's must go."""

from pathlib import Path

from planners.bench.comparisons import Comparison
from planners.bench.outputs.names import (
    LOGS,
    MAKER,
    MARK,
    PAPER_FILE,
    PLOTS,
    REPORT_FILE,
    RUNS_FILE,
    SUMMARY_FILE,
    TABLES,
)
from worlds.io.folders import check_files, replace_files
from worlds.io.marks import marked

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


def check_outputs(folder: Path) -> None:
    """Raise now what `write_outputs` would raise after long work."""
    check_files(folder, [pattern.replace("*", "probe") for pattern in _MARKS], _earlier)


def write_outputs(comparison: Comparison, folder: Path, *, plots: bool = True) -> list[Path]:
    """Write every output, and remove those of an earlier comparison. Gives the paths written."""
    from planners.bench.outputs import arena, latex, markdown, sheets, tables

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
    return replace_files(folder, files.items(), _earlier)


def _earlier(folder: Path) -> set[str]:
    return marked(folder, _MARKS)
