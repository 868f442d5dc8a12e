"""The command that says who can do a job."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from planners.assessment import PERSON_TIMEOUT
from planners.cli.arguments import AS_IN_THE_FILE, Choices, Count, Seed, Switch
from planners.cli.output import FAILURE, SUCCESS, complain, say, say_written, showing_progress
from planners.cli.timing import check_timeout

if TYPE_CHECKING:
    from planners.assessment.outcomes import Assessment

MAX_NAMED = 5  # people of one group

Tables = Annotated[list[Path] | None, Parameter(consume_multiple=True, negative="")]


def assess(
    task: Path,
    /,
    *,
    out: Path | None = None,
    population: Tables = None,
    people: Count = None,
    seed: Seed = 0,
    timeout: float = PERSON_TIMEOUT,
    motions: Switch = False,
    choices: Choices = AS_IN_THE_FILE,
) -> int:
    """Say what share of people can do a task, and who cannot and why.

    Parameters
    ----------
    task
        The task's TOML file.
    out
        The folder for result.json, assessment.csv and report.html; by default, TASK-assessment in
        the current folder.
    population
        CSV tables of people's stature, mass and sex, such as ANSUR II's. By default the people are
        built in, from the 5th-percentile woman to the 95th-percentile man.
    people
        How many people: by default 10 of the built-in ones, or up to 100 drawn from the tables.
    seed
        The same seed gives the same people and the same motions.
    timeout
        Seconds for one person's search. After three have run out, the others' are short.
    motions
        Also write each verified motion to a folder person-N, for `view`, `verify` and `export`.
    """
    check_timeout(timeout)
    out = out or Path(f"{task.stem}-assessment")
    with showing_progress(f"reading {task}") as progress:
        from planners.assessment import assessing, tables
        from planners.folders.assessments import check_assessment_folder, save_assessment

        check_assessment_folder(out, motions)
        sample = tables.SAMPLE if people is None else people
        whom = (
            tables.read_population(population, people=sample, seed=seed) if population else people
        )
        assessment = assessing.assess(
            choices.task_in(task),
            whom,
            seed=seed,
            timeout=timeout,
            motions=motions,
            progress=progress,
        )
        progress("writing the report")
        save_assessment(assessment, out)
    _tell(assessment)
    say_written(out)
    return SUCCESS if assessment.able else FAILURE


def _tell(assessment: "Assessment") -> None:
    from planners.assessment import wording

    say(f"{wording.headline(assessment)}: {wording.shares(assessment)}")
    for verdict, group in assessment.groups.items():
        if group[0].able:
            continue
        names = ", ".join(outcome.name for outcome in group[:MAX_NAMED])
        more = f" and {len(group) - MAX_NAMED:,} more" * (len(group) > MAX_NAMED)
        worst = wording.example(group)
        say(f"{len(group):,} cannot, {verdict}\n  {names}{more} ({wording.sizes(group)})")
        say(f"  for {worst.name}, {worst.reason}")
    say(f"judged by {wording.limits(assessment)}")
    for note in wording.notes(assessment):
        complain(f"note: {note}")
    if wording.outside(assessment):
        complain("note: the report says where the job is outside a method's range")
