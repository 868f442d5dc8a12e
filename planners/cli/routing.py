"""The command that finds a route."""

from pathlib import Path

from planners.cli.arguments import Choices, Switch
from planners.cli.output import FAILURE, SUCCESS, complain, say, showing_progress
from planners.cli.timing import timed, with_reading


def route(
    task: Path,
    /,
    *,
    out: Path,
    cost: str | None = None,
    cost_map: Switch = False,
    trade_off: Switch = False,
) -> int:
    """Find where to walk at the least cost, on terrain, on a floor plan or in a building.

    Parameters
    ----------
    task
        The task's TOML file.
    out
        The folder for result.json, report.html, the pictures, the table, and KML, GPX and GeoJSON.
    cost
        What the way minimises, in place of the task's. `mannequin plugins` lists the names.
    cost_map
        Also map the cost from the start to everywhere.
    trade_off
        Also find the curve of time against energy.
    """
    with showing_progress(f"reading {task}") as progress:
        from planners.folders.routes import save_route
        from planners.routes import routing, tables
        from planners.storage.names import REPORT_FILE, RESULT_FILE
        from planners.storage.writing import check_folder

        check_folder(out, (RESULT_FILE, REPORT_FILE))
        question, reading = timed(Choices(cost=cost).task_in, task)
        found = routing.route(question, progress=progress)
        found = with_reading(found, reading)
        mapped = cost_map and not found.status.startswith("invalid")
        costs = routing.cost_map(question, progress=progress) if mapped else None
        curve = routing.trade_off(question, progress=progress) if trade_off and found.solved else ()
        progress("drawing")
        written = save_route(found, out, cost_map=costs, trade_off=curve)
    if found.solved:
        say(f"solved\n{tables.as_text(found.ways)}")
        for warning in found.way.warnings:
            complain(f"note: {warning}")
    else:
        say(f"{found.status}: {found.reason}")
    say(f"wrote {out}: {', '.join(path.name for path in written)}")
    return SUCCESS if found.solved else FAILURE
