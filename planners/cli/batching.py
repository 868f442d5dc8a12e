"""The options and the notes of the commands that run a batch."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from planners.batches.runs import MIXED, Record, versions_of
from planners.cli.arguments import Count
from planners.cli.output import complain

MAX_NAMED = 3  # failures

Workers = Annotated[
    Count,
    Parameter(
        help="How many runs to make at once; by default one for each core, or for each thread of "
        "the cluster. The results do not depend on it."
    ),
]
Scheduler = Annotated[
    str | None,
    Parameter(
        help="A dask scheduler's address, such as tcp://127.0.0.1:8786, to make the runs on its "
        "workers and not on this machine."
    ),
]
Redo = Annotated[
    Literal["changed", "failed", "all"] | None,
    Parameter(
        help="Replace runs that the folder already holds: those whose settings, inputs or code "
        "have changed; those and the ones that crashed or overran; or all."
    ),
]


@contextmanager
def resumable(out: Path) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        complain(f"note: the finished runs are kept in {out}; the same command resumes")
        raise


def batch_notes(records: Sequence[Record]) -> list[str]:
    """What someone who reads the results should know about how they were made."""
    notes = []
    if resumed := sum(record.resumed for record in records):
        notes.append(f"{resumed:,} of {len(records):,} runs were made earlier, and kept")
    failures = [record for record in records if not record.done]
    notes += [f"{record.id} {record.status}: {record.error}" for record in failures[:MAX_NAMED]]
    if failures:
        counts = Counter(record.status for record in failures)
        ways = ", ".join(f"{count:,} {status}" for status, count in sorted(counts.items()))
        notes.append(
            f"{len(failures):,} of {len(records):,} runs failed ({ways}); the batch's "
            "records.jsonl has their tracebacks, and --redo failed tries them again"
        )
    if mixed := [name for name, version in versions_of(records).items() if MIXED in version]:
        notes.append(f"the runs were made with different versions of {', '.join(mixed)}")
    processors = {record.machine.get("processor") for record in records} - {None}
    if len(processors) > 1:
        notes.append(f"the runs were timed on {len(processors)} kinds of processor")
    return notes
