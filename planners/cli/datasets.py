"""The command that makes a dataset of verified motions."""

import re
import shlex
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from planners.cli.arguments import Seed, Whole, Words
from planners.cli.batching import Redo, Scheduler, Workers, batch_notes, resumable
from planners.cli.output import FAILURE, SUCCESS, complain, say, say_written, showing_progress
from planners.datasets.recipes import SAMPLE_TIMEOUT, SPLITS, Recipe

Source = Annotated[
    str,
    Parameter(
        help="Families of generated scenes (doors, corners, beams, clutter, stairs, pairs), "
        "built-in scenes (such as factory), task files, meshes or maps; by default, every family. "
        "The samples take them in turn."
    ),
]


def dataset(
    *sources: Source,
    out: Path,
    samples: Whole = Recipe.samples,
    seed: Seed = Recipe.seed,
    difficulties: Words = None,
    keep: Words = None,
    distance: Words = None,
    split: Words = None,
    draws: Whole = Recipe.draws,
    effort: float = Recipe.effort,
    timeout: float = SAMPLE_TIMEOUT,
    workers: Workers = None,
    scheduler: Scheduler = None,
    redo: Redo = None,
) -> int:
    """Make verified motions with their contacts and scenes, to train on. Run it again to resume.

    Parameters
    ----------
    out
        The folder for the samples, index.json and the data card.
    samples
        How many motions. A larger number later keeps those that are there.
    seed
        The same seed gives the same files.
    difficulties
        Of the generated scenes: any of easy, medium and hard; by default, all three.
    keep
        What a task file keeps, and is not drawn at random: any of ends, people and load.
    distance
        The least and the most metres from a drawn start to its goal; by default, 2 20.
    split
        The weights of training, validation and test; by default, 80 10 10. No scene is in two.
    draws
        How many tasks to try for one sample.
    effort
        The work for one task's search, where 1 takes about two seconds. It is counted, not timed.
    timeout
        Seconds after which a sample is stopped, and listed as a failure.
    """
    words = {"difficulties": difficulties, "keep": keep, "distance": distance, "split": split}
    lists: dict[str, Any] = {name: _items(given) for name, given in words.items() if given}
    recipe = Recipe(
        sources=sources, samples=samples, seed=seed, draws=draws, effort=effort, **lists
    )
    with resumable(out), showing_progress("preparing the samples") as progress:
        from planners.datasets.card import cautions
        from planners.datasets.folders import CARD_FILE
        from planners.datasets.making import carry_out
        from planners.datasets.reading import read_dataset

        options = {"workers": workers, "scheduler": scheduler, "redo": redo}
        records = carry_out(recipe, out, timeout, progress, **options)
    made = read_dataset(out)
    counts, failures = Counter(sample.split for sample in made), made.about["failures"]
    say(
        f"verified motions: {len(made):,} ({', '.join(f'{counts[s]:,} {s}' for s in SPLITS)}); "
        f"failed draws: {len(failures):,}"
    )
    if not made:
        say(f"the first ended as {failures[0]['status']}: {failures[0]['reason']}")
    for note in (*batch_notes(records), *cautions(made.about)):
        complain(f"note: {note}")
    say_written(out, CARD_FILE)
    if made:
        say(f"to watch one: mannequin view {shlex.quote(str(made[0].folder))}")
    return SUCCESS if len(made) == recipe.samples else FAILURE


def _items(words: list[str]) -> list[float | str]:
    """They stand apart by spaces, commas or slashes. The recipe refuses one of the wrong kind."""
    return [_number(item) for item in re.findall(r"[^\s,/]+", " ".join(words))]


def _number(word: str) -> float | str:
    try:
        return float(word)
    except ValueError:
        return word
