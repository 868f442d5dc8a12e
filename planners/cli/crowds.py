"""Running a crowd for `simulate`, and the command that compares two layouts."""

from pathlib import Path
from typing import TYPE_CHECKING

from planners.cli.arguments import Count, Seed, Whole
from planners.cli.output import FAILURE, SUCCESS, say, say_faults, say_written, showing_progress
from planners.cli.timing import with_reading
from planners.clock import Progress
from worlds.errors import InputError, check_range

if TYPE_CHECKING:
    from planners.crowds.comparison import Comparison
    from planners.crowds.crowd import Crowd
    from planners.crowds.result import CrowdResult


def simulate_crowd(
    crowd: "Crowd",
    file: Path,
    out: Path,
    seed: int,
    threads: int | None,
    reading: float,
    progress: Progress,
) -> "CrowdResult":
    """Nothing in `out` changes until the whole result is ready."""
    from planners.crowds.files.written_people import written_in
    from planners.folders.crowds import save_crowd
    from planners.simulations import simulate
    from planners.storage.names import CROWD_FILES, TRAJECTORIES_FILE
    from planners.storage.writing import check_folder
    from worlds.io.atomic import staging

    _check_threads(threads)
    check_folder(out, CROWD_FILES)
    progress("loading the kernels")
    with staging(out / TRAJECTORIES_FILE) as staged:
        with written_in(file):
            result = simulate(
                crowd, seed=seed, progress=progress, threads=threads, trajectories=staged
            )
        progress("writing the report")
        result = with_reading(result, reading)
        save_crowd(result, out, trajectories=staged)
    return result


def summarise_crowd(result: "CrowdResult") -> None:
    days = result.days
    walked = (
        f"{len(days):,} {'people' if days[1:] else 'person'} went {result.length_m:,.0f} m in "
        f"{result.duration_s:,.1f} s, for {result.energy_kcal:,.1f} kcal"
    )
    say(f"solved: {walked}" if result.solved else f"{result.status}: {result.reason}")
    say_faults(result.faults)
    if not result.solved:
        say(walked)
    if late := [day.late_s for day in days if day.late_s > 0.0]:
        say(f"late: {len(late):,}, by {sum(late) / len(late):,.0f} s each on average")
    if missed := sum(day.missed for day in days):
        say(f"visits given up: {missed:,}")
    chosen = {n for n, person in enumerate(result.crowd.people) if person.whole_body}
    if unseen := sorted(chosen - {walk.person for walk in result.walks}):
        names = ", ".join(days[n].name for n in unseen)
        say(f"no whole-body motion, as they were not on the floor while it was filmed: {names}")


def compare(
    first: Path,
    second: Path,
    /,
    *,
    out: Path,
    seeds: Whole = 5,
    seed: Seed = 0,
    threads: Count = None,
) -> int:
    """Compare two layouts by the energy and the time that they cost the same crowd.

    Parameters
    ----------
    first
        The crowd file of one layout.
    second
        That of the other, with the same people.
    out
        The folder for result.json, comparison.csv and report.html.
    seeds
        How many runs of each layout. More give a narrower confidence interval.
    seed
        The first run's; the others count on from it.
    threads
        How many each run uses. They never change its result.
    """
    with showing_progress(f"reading {first}") as progress:
        from planners.crowds import comparing
        from planners.folders.comparisons import save_comparison
        from planners.storage.names import COMPARISON_FILES
        from planners.storage.writing import check_folder

        check_range("--seeds", seeds, 1, comparing.MAX_SEEDS)
        _check_threads(threads)
        check_folder(out, COMPARISON_FILES)
        files = first, second
        stems = first.stem != second.stem
        comparison = comparing.compare(
            _crowd(first),
            _crowd(second),
            seeds=range(seed, seed + seeds),
            names=[file.stem if stems else str(file) for file in files],
            threads=threads,
            progress=progress,
        )
        progress("writing the report")
        save_comparison(comparison, out)
    say(f"{_table(comparison)}\n{comparison.verdict}")
    say_faults(comparison.faults)
    say_written(out)
    return SUCCESS if comparison.solved else FAILURE


def _crowd(file: Path) -> "Crowd":
    from planners.crowds.crowd import Crowd
    from planners.simulations import read_scenario

    if not isinstance(crowd := read_scenario(file), Crowd):
        raise InputError(f"{file}: has no crowd; give it [[person]], [[group]] or a roster")
    return crowd


def _table(comparison: "Comparison") -> str:
    from planners.crowds.comparison import CONFIDENCE
    from planners.routes.tables import aligned

    rows = [["", *comparison.names, "difference", f"{CONFIDENCE:.0%} interval"]]
    for each in comparison.measures.values():
        interval = "{:+,.1f} to {:+,.1f}".format(*each.interval) if each.interval else "none"
        figures = f"{each.first:,.1f}", f"{each.second:,.1f}", f"{each.difference:+,.1f}"
        rows.append([f"{each.label}, {each.unit}".removesuffix(", "), *figures, interval])
    return aligned(rows)


def _check_threads(threads: int | None) -> None:
    if threads is not None:
        from planners.crowds.throng.stepper import MAX_THREADS

        check_range("--threads", threads, 1, MAX_THREADS)
