"""Least-energy routes through rooms with stairs."""

from experiments.papers.items import Paper
from experiments.papers.mousas import grids, routes, walks

PAPER = Paper(
    "mousas",
    "Mousas, Newbury and Anagnostopoulos (2014)",
    "The Minimum Energy Expenditure Shortest Path Method",
    (routes.one_step, *grids.ITEMS, routes.three_rooms, routes.corridors, *walks.ITEMS),
)
