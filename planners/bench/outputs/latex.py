"""A comparison's tables in LaTeX, with booktabs and graphicx. The files are ASCII, so that any
engine and font encoding sets them."""

import itertools
import math
import re
import unicodedata
from collections.abc import Mapping, Sequence

from planners.bench.comparisons import Comparison
from planners.bench.outputs.saving import MARK, PLOTS, TABLES
from planners.bench.outputs.tables import Column, Table
from planners.bench.outputs.wording import MAX_NAME, code_point, extent, one_line

MAX_ROWS, MAX_COLUMNS = 40, 6  # of one float; a larger table goes on in the next
MAX_WAITING = 8  # floats; LaTeX can hold few that are not yet placed
LONG_HEADING = 14  # characters; a longer one takes two lines

_IN_MATHS = {"<": "<", ">": ">", "|": "|", "×": r"\times", "±": r"\pm", "°": r"{}^\circ"}
_LETTERS = {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L"}
_SYMBOLS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    # In braces, or they could be read as options of the \\ or the rule before them.
    **{sign: f"{{{sign}}}" for sign in "[*"},
    **{sign: f"${command}$" for sign, command in _IN_MATHS.items()},
    **{letter: f"\\{command}{{}}" for letter, command in _LETTERS.items()},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
    "…": r"\dots{}",
    "’": "'",
}
_ACCENTS = {
    unicodedata.normalize("NFD", example)[1]: command
    for example, command in zip("àáâãāăżäåőčç", "`'^~=u.\"rHvc", strict=True)
}
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"


def table_file(table: Table) -> bytes:
    """One or more floats, to \\input."""
    pieces = itertools.product(
        _parts(len(table.labels), MAX_ROWS), _parts(len(table.columns), MAX_COLUMNS)
    )
    lines = [f"% {MARK}", r"% Needs \usepackage{booktabs,graphicx}"]
    for number, (rows, columns) in enumerate(pieces):
        caption = f"{table.title}, continued." if number else table.caption
        lines += [r"\clearpage"] * (number > 0 and number % MAX_WAITING == 0)
        lines += [
            r"\begin{table}[htbp]",
            r"\centering\small",
            rf"\caption{{{text(caption)}}}",
            rf"\label{{tab:{table.name}{f'-{number + 1}' * (number > 0)}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            *_tabular(
                table.corner,
                table.labels[rows],
                [(title, cells[rows]) for title, cells in table.columns[columns]],
            ),
            r"\end{table}",
        ]
    return _file(lines)


def document(comparison: Comparison, tables: Sequence[Table], plots: Mapping[str, str]) -> bytes:
    """Every table and plot with its caption. It compiles in its own folder."""
    lines = [
        f"% {MARK}",
        r"\documentclass{article}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\usepackage{booktabs,graphicx}",
        r"\setlength{\belowcaptionskip}{4pt}",
        r"\begin{document}",
        rf"\section*{{Planners compared on {_name(comparison.suite)}}}",
        text(extent(comparison)),
        *(rf"\input{{{TABLES}/{table.name}}}" for table in tables),
        r"\clearpage",
    ]
    for name, caption in plots.items():
        lines += [
            r"\begin{figure}[htbp]",
            r"\centering",
            rf"\includegraphics[width=\linewidth,height=0.85\textheight,keepaspectratio]"
            rf"{{{PLOTS}/{name}.pdf}}",
            rf"\caption{{{text(caption)}}}",
            rf"\label{{fig:{name}}}",
            r"\end{figure}",
        ]
    return _file([*lines, r"\end{document}"])


def text(words: str) -> str:
    """LaTeX that prints `words`, and does nothing else."""
    written = "".join(map(_character, unicodedata.normalize("NFC", one_line(words))))
    return re.sub(r"([-',])(?=\1)", r"\1{}", written)  # which fonts would join into one sign


def _character(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if character.isascii():
        return character
    if character in _GREEK:
        name = unicodedata.name(character).split()[-1].lower().replace("lamda", "lambda")
        return f"$\\{name.capitalize() if character.isupper() else name}$"
    letter, *marks = unicodedata.normalize("NFD", character)
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    plain = unicodedata.normalize("NFKC", character)
    return "".join(map(_character, plain if plain != character else code_point(character)))


def _tabular(corner: str, labels: Sequence[str], columns: Sequence[Column]) -> list[str]:
    """A figure and its aside have a column each, so that the figures line up."""
    split = [any(cell.aside for cell in cells) for _, cells in columns]
    layout = "".join(r"r@{\,}l" if two else "r" for two in split)
    header = [
        rf"\multicolumn{{2}}{{c}}{{{_heading(title, 'c')}}}" if two else _heading(title, "r")
        for (title, _), two in zip(columns, split, strict=True)
    ]
    rows = []
    for place, label in enumerate(labels):
        row = [_name(label)]
        for (_, cells), two in zip(columns, split, strict=True):
            figure, aside = map(text, cells[place])
            row += [figure, aside and rf"{{\scriptsize {aside}}}"] if two else [figure]
        rows.append(" & ".join(row) + r" \\")
    return [
        rf"\begin{{tabular}}{{l{layout}}}",
        r"\toprule",
        " & ".join([corner, *header]) + r" \\",
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}}",
    ]


def _heading(title: str, side: str) -> str:
    title = one_line(title, MAX_NAME)
    spaces = [place for place, character in enumerate(title) if character == " "]
    if len(title) <= LONG_HEADING or not spaces:
        return text(title)
    middle = min(spaces, key=lambda place: abs(2 * place - len(title)))
    upper, lower = text(title[:middle]), text(title[middle:])
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{upper}\\{lower}\end{{tabular}}"


def _name(name: str) -> str:
    return text(one_line(name, MAX_NAME))


def _parts(count: int, most: int) -> list[slice]:
    """As few as will do, and of even sizes."""
    size = math.ceil(count / math.ceil(count / most))
    return [slice(first, first + size) for first in range(0, count, size)]


def _file(lines: Sequence[str]) -> bytes:
    return ("\n".join(lines) + "\n").encode("ascii")
