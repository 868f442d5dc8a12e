"""The items against the papers' own texts."""

import re

import pytest

from experiments.papers.registry import PAPERS

# The last figure and the last table that each paper numbers.
LAST = {"arechavaleta": (12, 3), "mousas": (9, 0), "wood": (7, 0), "reich": (5, 0), "mukai": (7, 1)}
RUN = 8  # words in a row, which would be a copy

each_paper = pytest.mark.parametrize("paper", PAPERS, ids=lambda paper: paper.key)


def numbers(kind, text):
    found = re.findall(rf"\b(?:{kind}) ?(\d+|I+)\b", text)
    return [int(number) if number.isdigit() else len(number) for number in found]


def ours(paper):
    labels = "\n".join(entry.label for entry in paper.items)
    return numbers("Figure", labels), numbers("Table", labels)


def text_of(paper, data):
    files = list((data.parent / "papers").glob(f"*-{paper.key}.txt"))
    return files[0].read_text() if files else pytest.skip("the papers' texts are absent")


def runs(text):
    words = re.findall(r"[a-z]+", text.lower())
    return {tuple(words[n : n + RUN]) for n in range(len(words) - RUN + 1)}


def test_each_of_the_five_papers_has_every_number_once_and_in_order():
    wanted = {key: tuple(list(range(1, n + 1)) for n in last) for key, last in LAST.items()}
    assert {paper.key: ours(paper) for paper in PAPERS} == wanted


@each_paper
def test_the_items_are_the_figures_and_tables_that_the_text_names(paper, data):
    text = text_of(paper, data)
    named = numbers(r"Fig\.|Figures?|FIGURE", text), numbers("Tables?|TABLE", text)
    assert tuple(sorted(set(each)) for each in named) == ours(paper)


@each_paper
def test_no_description_is_copied_from_its_paper(paper, data):
    words = " ".join(f"{each.title} {each.theirs} {each.differs}" for each in paper.items)
    assert runs(words) and not runs(words) & runs(text_of(paper, data))
