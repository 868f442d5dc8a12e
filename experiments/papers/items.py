"""A paper's table or figure, and what running its counterpart finds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from matplotlib.figure import Figure

Answer = TypeVar("Answer", bound=Any)


class Unsolved(Exception):
    """A run that an item is drawn from did not succeed."""


def solved(answer: Answer) -> Answer:
    """A plan, a route or a simulation that succeeded. A motion has then passed the verifier."""
    if not answer.solved:
        raise Unsolved(f"the run ended as {answer.status}: {answer.reason}")
    return answer


@dataclass(frozen=True)
class Effort:
    """The seeds of a timing table, the pictures' pixels to the inch, and the samples of a
    rendering along each side of a pixel. Raw measurements go in `folder`."""

    folder: Path
    seeds: int = 100  # as in Arechavaleta et al.
    dpi: int = 130
    samples: int = 2

    @classmethod
    def quick(cls, folder: Path) -> "Effort":
        return cls(folder, seeds=3, dpi=80, samples=1)


class Claim(NamedTuple):
    """What the paper asserts, in our words; whether that is so for us; and the numbers why."""

    text: str
    holds: bool
    evidence: str


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str | int | float]]


@dataclass(frozen=True)
class Finding:
    """`note` tells what only the run knows, such as which data it had. `svg` is a drawing."""

    claims: Sequence[Claim]
    figure: Figure | None = None
    table: Table | None = None
    note: str = ""
    svg: str = ""


Maker = Callable[[Effort], Finding]


@dataclass(frozen=True)
class Item:
    """`label` is the paper's, such as "Figure 3". `theirs` says what that shows, and `differs`
    how ours departs from it."""

    label: str
    title: str
    theirs: str
    differs: str
    make: Maker

    @property
    def slug(self) -> str:
        return re.sub(r"\W+", "-", self.label.lower())


def item(label: str, title: str, *, theirs: str, differs: str) -> Callable[[Maker], Item]:
    """Make a module's function the counterpart of a table or a figure."""
    return lambda make: Item(label, title, theirs, differs, make)


class Paper(NamedTuple):
    """`key` is the first author's name in lower case."""

    key: str
    authors: str
    title: str
    items: Sequence[Item]

    def name_of(self, entry: Item) -> str:
        """Its name on the command line, in the page's links and in its files' names."""
        return f"{self.key}-{entry.slug}"
