"""A comparison's tables in LaTeX, with booktabs and graphicx. The files are ASCII, so that any
engine and font encoding sets them."""

import itertools
import math
import re
import unicodedata
from collections.abc import Mapping, Sequence

from planners.bench.comparisons import Comparison
from planners.bench.outputs.names import MARK, PLOTS, TABLES
from planners.bench.outputs.tables import Column, Table
from planners.bench.outputs.wording import MAX_NAME, code_point, extent, fault, shortened, wrapped
from worlds.wording import one_line

MAX_ROWS, MAX_COLUMNS = 40, 6  # of one float; a larger table goes on in the next
MAX_WAITING = 8  # floats; LaTeX can hold few that are not yet placed
LONG_HEADING = 14  # characters; a longer one takes two lines
MAX_HEADING, MAX_LABEL = 20, 30  # characters in a line of a column's name, and of a row's

_IN_MATHS = {"<": "<", ">": ">", "|": "|", "×": r"\times", "±": r"\pm", "°": r"{}^\circ"}
_IN_MATHS |= {"→": r"\rightarrow", "≤": r"\leq", "≥": r"\geq", "−": "-", "·": r"\cdot"}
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
    "\N{FRACTION SLASH}": "/",
}
_ACCENTS = {
    unicodedata.normalize("NFD", example)[1]: command
    for example, command in zip("àáâãāăżäåőčç", "`'^~=u.\"rHvc", strict=True)
}
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"


def table_file(table: Table) -> bytes:
    """One or more floats, to \\input."""
    labels = shortened(table.labels, 2 * MAX_LABEL)
    titles = shortened((title for title, _ in table.columns), 3 * MAX_HEADING)
    named = [(title, cells) for title, (_, cells) in zip(titles, table.columns, strict=True)]
    most = MAX_ROWS // (1 + any(len(label) > MAX_LABEL for label in labels))
    pieces = itertools.product(_parts(len(labels), most), _parts(len(named), MAX_COLUMNS))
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
                labels[rows],
                [(title, cells[rows]) for title, cells in named[columns]],
            ),
            r"\end{table}",
        ]
    return _file(lines)


def document(comparison: Comparison, tables: Sequence[Table], plots: Mapping[str, str]) -> bytes:
    """Every table and plot with its caption. It compiles in its own folder."""
    warnings = fault(comparison), comparison.caution
    lines = [
        f"% {MARK}",
        r"\documentclass{article}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\usepackage{booktabs,graphicx}",
        r"\setlength{\belowcaptionskip}{4pt}",
        r"\begin{document}",
        rf"\section*{{Planners compared on {text(one_line(comparison.suite, MAX_NAME))}}}",
        *(rf"\textbf{{{text(words)}}}\par" for words in warnings if words),
        text(f"{extent(comparison)} {comparison.method}"),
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
    letter, *marks = list(unicodedata.normalize("NFD", character))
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
        row = [_stacked(wrapped(label, MAX_LABEL), "t", "l")]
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
    width = max(math.ceil(len(title) / 2) + 3, LONG_HEADING)
    return _stacked(wrapped(title, min(width, MAX_HEADING)), "b", side)


def _stacked(lines: Sequence[str], level: str, side: str) -> str:
    """`level` says whether the top or the bottom line stands level with the rest of the row."""
    inner = r"\\".join(map(text, lines))
    if len(lines) < 2:
        return inner
    return rf"\begin{{tabular}}[{level}]{{@{{}}{side}@{{}}}}{inner}\end{{tabular}}"


def _parts(count: int, most: int) -> list[slice]:
    """As few as will do, and of even sizes."""
    size = math.ceil(count / math.ceil(count / most))
    return [slice(first, first + size) for first in range(0, count, size)]


def _file(lines: Sequence[str]) -> bytes:
    return ("\n".join(lines) + "\n").encode("ascii")
