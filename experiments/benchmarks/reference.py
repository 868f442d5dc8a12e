"""The reference tasks, which are the carrying benchmark's real buildings."""

from planners.bench.carrying.buildings import BOX, building, data_folder, queries, read_building

__all__ = ["BOX", "building", "data_folder", "queries", "read_building"]
