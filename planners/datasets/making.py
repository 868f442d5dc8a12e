"""A recipe as a batch of runs, and the batch's records as a dataset."""

import hashlib
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from planners.batches import Record, Run, run_batch
from planners.batches.runs import Redo, versions_of
from planners.bench.snapshots import DIGITS, save_snapshot
from planners.clock import Clock, Progress
from planners.datasets import folders, splits
from planners.datasets.reading import Dataset, read_dataset
from planners.datasets.recipes import SAMPLE_TIMEOUT, Recipe
from planners.datasets.sources import names_of, source_of
from planners.plugins.usage import modules_of
from worlds.errors import InputError, is_real, shown
from worlds.io.archive import pack
from worlds.io.atomic import write_atomically

_WORKER = "planners.datasets.samples:make_sample"


@dataclass(frozen=True)
class _Stored:
    """A source as the workers are sent it, so that only one world is in memory at a time."""

    name: str
    inputs: Mapping[str, Path] = field(default_factory=dict)
    plugins: tuple[str, ...] = ()
    marks: frozenset[str] = frozenset()
    notes: tuple[str, ...] = ()
    scene: str | None = None


def make_dataset(
    recipe: Recipe,
    folder: str | Path,
    *,
    timeout: float = SAMPLE_TIMEOUT,
    workers: int | None = None,
    scheduler: str | None = None,
    redo: Redo | None = None,
    progress: Progress | None = None,
) -> Dataset:
    """Make the samples that `folder` lacks, and write its index, tables and data card.

    A sample that takes over `timeout` seconds is listed as a failure. The other options are those
    of `run_batch`, and change nothing in the dataset.
    """
    options = {"workers": workers, "scheduler": scheduler, "redo": redo}
    carry_out(recipe, Path(folder), timeout, progress or (lambda _: None), **options)
    return read_dataset(folder)


def carry_out(
    recipe: Recipe, folder: Path, timeout: float, say: Progress, **options: Any
) -> list[Record]:
    if not (is_real(timeout) and 0 < timeout <= sys.float_info.max):
        raise InputError(f"timeout is {shown(timeout)}; give a positive number of seconds")
    names = names_of(recipe)
    folders.check_folder(folder)
    sources = _with_scenes([_stored(*pair, recipe, folder, say) for pair in names.items()])
    turns = [sources[number % len(sources)] for number in range(recipe.samples)]
    runs = [_run(number, source, recipe, timeout) for number, source in enumerate(turns)]
    with folders.alone_in(folder):
        records = run_batch(runs, folder / folders.RUNS, progress=say, **options)
        say("writing the index")
        index = {
            "recipe": asdict(recipe) | {"sources": list(names.values())},
            "versions": versions_of(records),
            "sources": [
                {"name": each.name, "scene": each.scene, "notes": each.notes, "sha256": digests}
                for n, each in enumerate(sources)
                for digests in [records[n].inputs if n < len(records) else {}]
            ],
            **_rows(recipe, sources, turns, records),
        }
        folders.publish(folder, index, {each.id: each.files for each in records if each.files})
    return records


def _stored(given: str, name: str, recipe: Recipe, folder: Path, say: Progress) -> _Stored:
    say(f"reading {given}")
    source = source_of(given, name, recipe, Clock(progress=say))
    if source.task is None:
        return _Stored(name)
    folders.claim(folder)
    inputs = save_snapshot(source.task, folder / folders.INPUTS)
    if source.places is not None:
        content = pack({"places": source.places})
        stem = hashlib.sha256(content).hexdigest()[:DIGITS]
        inputs["places"] = folder / folders.INPUTS / f"{stem}.npz"
        write_atomically({inputs["places"]: content})
    return _Stored(name, inputs, modules_of(source.task), source.marks, source.notes)


def _with_scenes(sources: Sequence[_Stored]) -> list[_Stored]:
    scenes = iter(splits.scenes_of([source.marks for source in sources if source.marks]))
    return [replace(each, scene=next(scenes)[:DIGITS]) if each.marks else each for each in sources]


def _run(number: int, source: _Stored, recipe: Recipe, timeout: float) -> Run:
    """It has only what bears on it, so a larger dataset, or another split, keeps the run."""
    arguments: dict[str, Any] = {"number": number, "draws": recipe.draws, "effort": recipe.effort}
    if source.inputs:
        arguments |= {"keep": recipe.keep, "distance": recipe.distance}
    else:
        arguments |= {"family": source.name, "difficulties": recipe.difficulties}
    inputs, plugins = source.inputs, source.plugins
    return Run(
        f"{number:06}", _WORKER, arguments, recipe.seed, timeout, inputs, plugins, source.name
    )


def _rows(
    recipe: Recipe, sources: Sequence[_Stored], turns: Sequence[_Stored], records: Sequence[Record]
) -> dict[str, list[dict[str, Any]]]:
    split_of = splits.splits_of([each.scene for each in sources if each.scene], recipe.split)
    samples, failures = [], []
    for number, (source, record) in enumerate(zip(turns, records, strict=True)):
        labels = {"id": record.id, "source": source.name}
        if not record.done:
            failures.append(labels | {"status": record.status, "reason": record.error})
            continue
        failures += [labels | failure for failure in record.value["failures"]]
        if (sample := record.value["sample"]) is not None:
            scene = source.scene or sample["scene"][:DIGITS]
            # A generator may draw the same scene twice.
            split = split_of.setdefault(scene, splits.split_at(number, recipe.split))
            samples.append(labels | {"split": split} | sample | {"scene": scene})
    return {"samples": samples, "failures": failures}
