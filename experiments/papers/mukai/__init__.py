"""People with schedules, characters and friends."""

from experiments.papers.items import Paper
from experiments.papers.mukai import campus, paths, traits

PAPER = Paper(
    "mukai",
    "Mukai, Honma and Kosugi",
    "Generation of Dynamic Moving Path for Autonomous Human Model",
    (*paths.ITEMS, *campus.ITEMS, *traits.ITEMS),
)
