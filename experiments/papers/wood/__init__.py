"""Least-energy routes over terrain, for one walker and for a crowd."""

from experiments.papers.items import Paper
from experiments.papers.wood import crowds, energy, routes, tables

PAPER = Paper(
    "wood",
    "Wood, Hoffman and Wazny",
    "Finding Good Paths: Applications of Least Cost Caloric Path Computations",
    (*routes.ITEMS, *crowds.ITEMS, *energy.ITEMS, *tables.ITEMS),
)
