"""All that users do with each stored file. Each use ends well, or with InputError."""

import shutil
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from planners import Roadmap, export, load_result, overlays_of, plan, read_task, verify
from planners.batches import running
from planners.bench import run_suite
from planners.cli import verifying
from planners.cli.motions import chosen_motion
from planners.datasets import Recipe, make_dataset, read_dataset
from planners.folders.reports import restore_report
from planners.overlays import movers_of
from planners.storage.summaries import load_path
from tests.rooms import crossing, hall, partition
from worlds import InputError

STORED = Path(__file__).with_name("version_1")
INPUTS = STORED / "inputs"
DOOR = hall(*partition(1.2))


def resumed(run):
    """As if the code were that which made the journal. A run that is wanted again is not made."""
    changes = running.changes
    with ExitStack() as stack:
        stack.enter_context(patch.object(running, "changes", lambda *pair: changes(*pair)[:0]))
        stack.enter_context(patch.object(running, "Local", side_effect=InputError("run again")))
        return run()


def resume_bench(folder):
    return resumed(lambda: run_suite(INPUTS / "suite.toml", folder, plots=False))


def resume_dataset(folder):
    shutil.copytree(STORED / "dataset/samples", folder / "batch/runs/files", dirs_exist_ok=True)
    recipe = Recipe(sources=[INPUTS / "walk.toml"], samples=1, keep=["ends"])
    return resumed(lambda: make_dataset(recipe, folder))


def _exporting(kind):
    def use(folder):
        if result := chosen_motion(folder, "", None):
            export(result, folder / f"exported.{kind}", scene=True)

    return use


def _view(folder):
    from mannequin.view import render

    if result := chosen_motion(folder, "", None):
        task, movers = result.task, movers_of(result, markers=True)
        overlays = overlays_of(result, overlays_of(result).available)
        shown = {"mannequin": task.people, "overlays": overlays, "movers": movers, "size": (8, 8)}
        render(task.world, result.motion, task.load, [-1], **shown)


def _read_samples(folder):
    for sample in read_dataset(folder):
        result, _, _ = sample.result(), sample.arrays(), sample.scene()
        verify(result.task, result.motion)


_MOVING = (verifying.verify, *map(_exporting, ("glb", "bvh", "csv", "urdf")), restore_report, _view)
USES = {
    **dict.fromkeys(("captured-walk", "mesh-load", "job", "two-carriers"), _MOVING),
    **dict.fromkeys(("agent", "crowd", "failure", "explanation"), _MOVING),
    **dict.fromkeys(("assessment", "comparison", "box-load"), (load_result, verifying.verify)),
    "route": (lambda folder: plan(read_task(INPUTS / "slope.toml"), along=load_path(folder)),),
    "roadmap.npz": (lambda file: plan(crossing(DOOR), roadmap=Roadmap.load(file), timeout=2),),
    "bench": (resume_bench,),
    "dataset": (_read_samples, resume_dataset),
}
