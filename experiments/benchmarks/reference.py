"""The reference tasks, which are the carrying benchmark's real buildings, and the public data."""

import sys
from pathlib import Path

from planners.bench.carrying.buildings import (
    BOX,
    Query,
    building,
    data_folder,
    queries,
    read_building,
)

__all__ = [
    "BOX",
    "building",
    "data_folder",
    "queries",
    "query_named",
    "read_building",
    "required_data",
]


def query_named(name: str) -> Query:
    return next(query for query in queries() if query.name == name)


def required_data() -> Path:
    """For a script that can do nothing without it."""
    return data_folder() or sys.exit("set MANNEQUIN_DATA to the folder of public data")
