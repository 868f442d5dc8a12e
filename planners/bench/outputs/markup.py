"""Tables in Markdown, and text that stays text there."""

import re
from collections.abc import Iterable, Sequence

from worlds.wording import one_line

# An underscore within a word, and a > that does not begin a line, mean nothing to Markdown.
_MARKUP = re.compile(r"[\\`*\[\]<|&~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


def grid(header: Sequence[str], rows: Iterable[Sequence[str]], numeric: bool = False) -> str:
    """Padded, so that it reads in a terminal too."""
    lines = [header, *rows]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    right = [numeric and place > 0 for place in range(len(widths))]
    rule = ["-" * (width - 1) + "-:"[at] for width, at in zip(widths, right, strict=True)]
    return "\n".join(
        "| "
        + " | ".join(
            cell.rjust(width) if at else cell.ljust(width)
            for cell, width, at in zip(line, widths, right, strict=True)
        )
        + " |"
        for line in [header, rule, *lines[1:]]
    )


def escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: f"\\{found[0]}", one_line(text))
