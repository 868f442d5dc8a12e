"""The three-stage planner for a mannequin that carries a bulky object."""

from experiments.papers.arechavaleta import body, factory, living_room, stages, tables
from experiments.papers.items import Paper

PAPER = Paper(
    "arechavaleta",
    "Arechavaleta, Esteves and Laumond (2004)",
    "Planning Fine Motions for a Digital Factotum",
    (*body.ITEMS, *stages.ITEMS, *factory.ITEMS, *living_room.ITEMS, *tables.ITEMS),
)
