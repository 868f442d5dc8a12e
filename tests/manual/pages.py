"""The README and the pages of docs/, as a Markdown parser sees them."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]


def text_of(page: str) -> str:
    return (ROOT / page).read_text(encoding="utf-8")


@cache
def tokens_of(page: str) -> list[Token]:
    return MarkdownIt().enable("table").parse(text_of(page))


def fences(page: str) -> list[Token]:
    return [token for token in tokens_of(page) if token.type == "fence"]


def blocks(page: str, language: str) -> list[str]:
    return [fence.content for fence in fences(page) if fence.info == language]


def pages_with(language: str) -> list[str]:
    return [page for page in PAGES if blocks(page, language)]


def _inline(page: str) -> list[Token]:
    return [child for token in tokens_of(page) for child in token.children or ()]


def spans(page: str) -> list[str]:
    """All that is between backticks."""
    return [token.content for token in _inline(page) if token.type == "code_inline"]


def links(page: str) -> Iterator[tuple[str, str, str]]:
    """The target, the title and the first words of each link and picture."""
    tokens = _inline(page)
    for at, token in enumerate(tokens):
        if token.type == "link_open":
            yield token.attrs["href"], token.attrs.get("title", ""), tokens[at + 1].content
        elif token.type == "image":
            yield token.attrs["src"], "", token.content


def anchors(page: str) -> set[str]:
    """Those that GitHub gives the headings. It numbers a repeated one, so links cannot mean it."""
    tokens = tokens_of(page)
    titles = (tokens[at + 1] for at, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.content.lower()).replace(" ", "-") for title in titles}
