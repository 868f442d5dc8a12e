"""The list of commands. Each imports what it needs when it runs, so that --help is instant."""

import sys
from collections.abc import Callable, Sequence

from cyclopts import App, CycloptsError

from planners.cli.assessing import assess
from planners.cli.benching import bench
from planners.cli.crowds import compare
from planners.cli.datasets import dataset
from planners.cli.editing import edit
from planners.cli.examples import compile_kernels, demo, examples
from planners.cli.explaining import explain
from planners.cli.exporting import export
from planners.cli.inspecting import init, inspect
from planners.cli.output import BAD_INPUT, SUCCESS
from planners.cli.planning import learn, plan
from planners.cli.plugins import plugins
from planners.cli.routing import route
from planners.cli.simulating import simulate
from planners.cli.verifying import verify
from planners.cli.viewing import view
from worlds.errors import InputError

COMMANDS: dict[str, Callable[..., int]] = {
    command.__name__: command
    for command in (
        *(demo, examples, inspect, init, edit),
        *(plan, explain, assess, route, simulate, compare, learn),
        *(verify, view, export, bench, dataset, plugins),
    )
} | {"compile": compile_kernels}


def _version() -> str:
    from importlib.metadata import version

    return version("mannequin-planner")


_app = App(
    name="mannequin",
    help="Plan collision-free walking and carrying motions for a digital mannequin.",
    help_epilogue="Exit status: 0 solved; 1 no plan, or a failed verification; 2 bad input.",
    help_format="plaintext",
    version=_version,
)
for _order, (_name, _command) in enumerate(COMMANDS.items()):
    _app.command(_command, name=_name, sort_key=_order)
for _name, _exits in (
    ("bench", "0 written, with any failed runs; 1 a wrong answer, or no answer at all"),
    ("dataset", "0 every sample was made; 1 some are missing"),
):
    _app[_name].help_epilogue = f"Exit status: {_exits}; 2 bad input."


def run(arguments: Sequence[str] | None, started: float) -> int:
    """Parse the arguments and run their command."""
    tokens = list(sys.argv[1:] if arguments is None else arguments)
    try:
        command, bound, unparsed = _app.parse_args(tokens, print_error=False, exit_on_error=False)
    except CycloptsError as error:
        named = [token for token in tokens[:1] if token in COMMANDS]
        raise InputError(f"{error} See `{' '.join(['mannequin', *named])} --help`.") from None
    status = command(*bound.args, **bound.kwargs, **dict.fromkeys(unparsed, started))
    return (status or SUCCESS) if tokens else BAD_INPUT
