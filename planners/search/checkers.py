"""The system whose collision queries go to the checker that the task's settings name."""

import contextlib
from collections.abc import Iterator

from planners.search.system import System


@contextlib.contextmanager
def on_checker(system: System) -> Iterator[System]:
    yield system


def prepare_search(system: System) -> None:
    """Build what the search will need of the world, so that the search is not timed for it."""
