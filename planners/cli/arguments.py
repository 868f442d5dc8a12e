"""The kinds of argument that several commands take."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, Token

from planners.cli.output import say

if TYPE_CHECKING:
    from planners.results import Result

MAX_SEED = 2**63 - 1

Started = Annotated[float, Parameter(parse=False)]  # time.monotonic() when the command began
Switch = Annotated[bool, Parameter(negative="")]


def _whole_number(_: type, tokens: Sequence[Token]) -> int:
    text = tokens[0].value
    if not (text.isdecimal() and int(text) <= MAX_SEED):
        raise ValueError(f"give a whole number from 0 to {MAX_SEED}.")
    return int(text)


Seed = Annotated[int, Parameter(converter=_whole_number)]  # cyclopts itself would round 1.5


def solved_result(folder: Path) -> "Result | None":
    """The folder's result, or None after saying that its plan found no motion."""
    from planners.result_files import NotSolvedError, load_result

    try:
        return load_result(folder)
    except NotSolvedError as error:
        say(str(error))
        return None
