"""Many seeded runs on local processes or a dask cluster, kept in a folder that resumes."""

from typing import TYPE_CHECKING

from worlds.exports import lazy_exports

if TYPE_CHECKING:
    from planners.batches.journal import read_batch
    from planners.batches.running import run_batch
    from planners.batches.runs import Call, Record, Run

__all__ = ["Call", "Record", "Run", "read_batch", "run_batch"]
__getattr__ = lazy_exports(
    __name__, journal="read_batch", running="run_batch", runs="Call Record Run"
)
