"""Running the items one by one, and writing each one's files."""

import importlib
import io
import multiprocessing
import os
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace

import matplotlib

from experiments.papers.charts import STYLE
from experiments.papers.items import Effort, Finding, Item, Paper, Table
from planners.storage.sheets import sheet_bytes
from worlds.io.atomic import write_atomically

SUFFIXES = (".png", ".svg", ".csv", ".md")


@dataclass(frozen=True)
class Outcome:
    """An item that failed has no `finding`, but an `error` and the `log` of where."""

    paper: Paper
    item: Item
    seconds: float
    finding: Finding | None = None
    png: bytes = b""
    error: str = ""
    log: str = ""

    @property
    def name(self) -> str:
        return self.paper.name_of(self.item)

    @property
    def verdict(self) -> str:
        if self.finding is None:
            return "failed"
        held = [claim.holds for claim in self.finding.claims]
        return "holds" if all(held) else "holds in part" if any(held) else "does not hold"


def run(papers: Sequence[Paper], effort: Effort) -> Iterator[Outcome]:
    """Each item's outcome, once its files are in the effort's folder. The items run in a second
    process, so that even a crash in compiled code costs only one of them."""
    waiting = [(paper, entry) for paper in papers for entry in paper.items]
    while waiting:
        with ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), _end_with_parent
        ) as worker:
            alive = True
            while waiting and alive:
                (paper, entry), began = waiting.pop(0), time.perf_counter()
                job = worker.submit(_make, entry.make.__module__, entry.make.__name__, effort)
                if (error := job.exception()) is None:
                    outcome = Outcome(paper, entry, time.perf_counter() - began, *job.result())
                else:
                    alive = not isinstance(error, BrokenProcessPool)
                    reason = f"{type(error).__name__}: {error}" if alive else "its process crashed"
                    log = "".join(traceback.format_exception(error.__cause__ or error))
                    seconds = time.perf_counter() - began
                    outcome = Outcome(paper, entry, seconds, error=reason, log=log)
                _save(outcome, effort)
                yield outcome


def _end_with_parent() -> None:
    """A pool's process would wait for ever if the command were killed."""

    def watch() -> None:
        multiprocessing.parent_process().join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _make(module: str, name: str, effort: Effort) -> tuple[Finding, bytes]:
    """The finding of the item of that name, with its figure as a PNG instead."""
    png = io.BytesIO()
    with matplotlib.rc_context(STYLE):
        finding = getattr(importlib.import_module(module), name).make(effort)
        if finding.figure is not None:
            finding.figure.savefig(png, format="png", dpi=effort.dpi, bbox_inches="tight")
    if not finding.claims:
        raise ValueError("the item judges no claim")
    return replace(finding, figure=None), png.getvalue()


def _save(outcome: Outcome, effort: Effort) -> None:
    paths = {suffix: effort.folder / f"{outcome.name}{suffix}" for suffix in SUFFIXES}
    files = files_of(outcome)
    write_atomically({paths[suffix]: data for suffix, data in files.items()})
    for suffix in paths.keys() - files.keys():
        paths[suffix].unlink(missing_ok=True)


def files_of(outcome: Outcome) -> dict[str, bytes]:
    """By some of SUFFIXES."""
    if (finding := outcome.finding) is None:
        return {}
    files = {".png": outcome.png, ".svg": finding.svg.encode()}
    if (table := finding.table) is not None:
        files |= {".csv": sheet_bytes(*table), ".md": _markdown(outcome, finding, table).encode()}
    return {suffix: data for suffix, data in files.items() if data}


def shown(cell: str | int | float) -> str:
    """A cell as text. Counts are grouped in thousands; other numbers are rounded by their item."""
    return cell if isinstance(cell, str) else f"{cell:,}"


def _markdown(outcome: Outcome, finding: Finding, table: Table) -> str:
    entry, paper = outcome.item, outcome.paper
    rows = [table.header, ["---"] * len(table.header), *table.rows]
    cells = [[shown(cell).replace("|", r"\|").replace("*", r"\*") for cell in row] for row in rows]
    claims = (
        f"- **{'Holds' if claim.holds else 'Does not hold'}:** {claim.text} {claim.evidence}"
        for claim in finding.claims
    )
    blocks = (
        f"# {entry.label} of {paper.authors}: {entry.title}",
        f"**Theirs.** {entry.theirs}",
        "\n".join(f"| {' | '.join(row)} |" for row in cells),
        finding.note,
        f"**What differs.** {entry.differs}",
        "\n".join(claims).replace("A*", r"A\*"),
    )
    return "\n\n".join(filter(None, blocks)) + "\n"
