"""Seeded batches of verified motions, with their contacts and scenes; see docs/dataset.md."""

from typing import TYPE_CHECKING

from worlds.exports import lazy_exports

if TYPE_CHECKING:
    from planners.datasets.making import make_dataset
    from planners.datasets.reading import Dataset, Sample, read_dataset
    from planners.datasets.recipes import Recipe

__all__ = ["Dataset", "Recipe", "Sample", "make_dataset", "read_dataset"]
__getattr__ = lazy_exports(
    __name__, making="make_dataset", reading="Dataset Sample read_dataset", recipes="Recipe"
)
