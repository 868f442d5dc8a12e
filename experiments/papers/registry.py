"""The five papers, and the choice of their items."""

from collections.abc import Sequence

from experiments.papers import arechavaleta, mousas, mukai, reich, wood
from experiments.papers.items import Paper
from planners.inputs.task_problems import choices
from worlds import InputError

PAPERS = (arechavaleta.PAPER, mousas.PAPER, wood.PAPER, reich.PAPER, mukai.PAPER)


def chosen(keys: Sequence[str] = (), names: Sequence[str] = ()) -> list[Paper]:
    """The whole of the papers in `keys`, and the items in `names`; with neither, everything."""
    known = {
        "paper": [paper.key for paper in PAPERS],
        "item": [paper.name_of(entry) for paper in PAPERS for entry in paper.items],
    }
    for kind, given in (("paper", keys), ("item", names)):
        for name in given:
            if name not in known[kind]:
                raise InputError(f"there is no {kind} {name!r}; {choices(name, known[kind])}")
    papers = [
        paper
        if paper.key in keys or not (keys or names)
        else paper._replace(items=[each for each in paper.items if paper.name_of(each) in names])
        for paper in PAPERS
    ]
    return [paper for paper in papers if paper.items]
