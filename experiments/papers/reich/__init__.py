"""An agent that senses the terrain, and chooses one footstep at a time."""

from experiments.papers.items import Paper
from experiments.papers.reich import nets, walks

PAPER = Paper(
    "reich",
    "Reich, Ko, Becket and Badler (1994)",
    "Terrain Reasoning for Human Locomotion",
    (*nets.ITEMS, *walks.ITEMS),
)
