"""The options and the notes of the commands that run a batch."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from planners.cli.arguments import Count

if TYPE_CHECKING:
    from planners.batches import Record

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


def batch_notes(records: Sequence["Record"]) -> list[str]:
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
    seen: dict[str, set[str]] = {}
    for record in records:
        for name, version in record.versions.items():
            seen.setdefault(name, set()).add(version)
    if mixed := [name for name, versions in seen.items() if len(versions) > 1]:
        notes.append(f"the runs were made with different versions of {', '.join(mixed)}")
    processors = {record.machine.get("processor") for record in records} - {None}
    if len(processors) > 1:
        notes.append(f"the runs were timed on {len(processors)} kinds of processor")
    return notes
