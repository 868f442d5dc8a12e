"""The data card: what a dataset holds, how it was made, and what it is not."""

import shlex
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from planners.bench.outputs.markup import escaped, grid
from planners.bench.outputs.wording import number
from planners.datasets.reading import FORMAT, VERSION
from planners.datasets.recipes import SPLITS, Recipe
from planners.datasets.tables import flat
from worlds.wording import counted, one_line

Index = Mapping[str, Any]

MAX_REASON = 200  # characters
_RANGES = {
    "duration_s": "Duration (s)",
    "length_m": "Length (m)",
    "energy_kcal": "Energy (kcal)",
    "stature_m": "Stature (m)",
    "mass_kg": "Body mass (kg)",
    "load_kg": "Load (kg)",
}
_FILES = """\
## Files

Units are metres, kilograms, seconds and radians, with z up; the headings of tasks are in degrees. \
A few motions have a higher frame rate than the rest, so take it from `time`. \
Every npz file opens with `numpy.load(path, allow_pickle=False)`. For F frames and P people:

| File | Holds |
| --- | --- |
| index.json, samples.csv | Each sample's split, scene, seed, people, load, start and goal |
| failures.csv | Each task that was drawn and gave no motion, and why |
| samples/ID/motion.npz | `time` (F), the poses `q` (F×P×53), `capsules` (F×P×20×7), and any \
load's `T_world_load` (F×4×4) |
| samples/ID/frames.npz | `joint_positions` (F×P×20×3), `joint_rotations` (F×P×20×4: x, y, z, w), \
`foot_contact` and `hand_contact` (F×P×2: left, right), and `load_resting` (F) |
| samples/ID/task.npz | The scene's `world_vertices` and `world_faces`, the load's, and the task |
| samples/ID/result.json | The figures and the planner's settings |

`mannequin verify samples/ID` checks a sample again, and `mannequin view samples/ID` plays it."""
_LIMITS = """\
## Limits

- The motions are synthetic. A model that is trained on them learns this planner and its gait, and \
not how people vary. The body is 20 capsules, with no fingers or toes.
- The verifier checks collisions, joint limits, grasps, foot slide and smoothness. It does not \
simulate the dynamics.
- A foot's contact is true while it is planted flat, and not while it rolls on its heel or its toe.
- A task that fails is drawn again, so the samples lean toward tasks that the planner solves.
- No scene is in two splits, but generated scenes of one family resemble each other.
- Each sample has a copy of its scene, so the terms of any scene that was supplied apply."""


def card(index: Index) -> bytes:
    samples = index["samples"]
    minutes = sum(row["duration_s"] for row in samples) / 60
    scenes = len({row["scene"] for row in samples})
    blocks = [
        f"<!-- {FORMAT}, version {VERSION}. Each run writes this file again. -->",
        "# Verified motions of walking and carrying",
        f"{counted(len(samples), 'motion')} in {counted(scenes, 'scene')}: {number(minutes)} "
        f"minutes, and {counted(sum(row['frames'] for row in samples), 'frame')}. Each was planned "
        "by mannequin-planner, and passed its verifier. None is a recording of a person.",
        *(f"**Note:** {escaped(note)}." for note in cautions(index)),
        "## Contents",
        _by_split(samples),
        _by_source(index),
        *_ranges(samples),
        *_failures(index["failures"]),
        _FILES,
        _LIMITS,
        "## Provenance",
        "With the same source files and versions, this makes it again:",
        f"    {command(index['recipe'])}",
        escaped(", ".join(f"{name} {version}" for name, version in index["versions"].items())),
    ]
    return ("\n\n".join(blocks) + "\n").encode()


def cautions(index: Index) -> list[str]:
    """What someone who trains on it would not expect."""
    recipe, samples = index["recipe"], index["samples"]
    notes = [f"{each['name']}: {note}" for each in index["sources"] for note in each["notes"]]
    if missing := recipe["samples"] - len(samples):
        notes.append(f"{missing:,} of {recipe['samples']:,} samples failed; failures.csv says why")
    used = {row["split"] for row in samples}
    empty = [
        s for s, weight in zip(SPLITS, recipe["split"], strict=True) if weight and s not in used
    ]
    if samples and empty:
        scenes = len({row["scene"] for row in samples})
        notes.append(
            f"there is nothing in {' or '.join(empty)}: a split takes whole scenes, and the "
            f"samples have {counted(scenes, 'scene')}"
        )
    return notes


def command(recipe: Mapping[str, Any]) -> str:
    words = ["mannequin", "dataset", *recipe["sources"], "--out", "DIR"]
    for name, usual in vars(Recipe()).items():
        values = recipe[name] if isinstance(usual, tuple) else [recipe[name]]
        if name in ("samples", "seed") or (name != "sources" and recipe[name] != usual):
            words += [f"--{name}", *(str(value).removesuffix(".0") for value in values)]
    return one_line(shlex.join(words))


def _by_split(samples: Sequence[Index]) -> str:
    rows = []
    for split in SPLITS:
        own = [row for row in samples if row["split"] == split]
        counts = len(own), len({row["scene"] for row in own}), sum(row["frames"] for row in own)
        rows.append([split, *(f"{count:,}" for count in counts)])
    return grid(["Split", "Samples", "Scenes", "Frames"], rows, numeric=True)


def _by_source(index: Index) -> str:
    kept = Counter((row["source"], row["split"]) for row in index["samples"])
    failed = Counter(row["source"] for row in index["failures"])
    rows = [
        [escaped(name), *(f"{kept[name, split]:,}" for split in SPLITS), f"{failed[name]:,}"]
        for name in index["recipe"]["sources"]
    ]
    return grid(["Source", *map(str.capitalize, SPLITS), "Failed draws"], rows, numeric=True)


def _ranges(samples: Sequence[Index]) -> list[str]:
    cells, rows = list(map(flat, samples)), []
    for column, title in _RANGES.items():
        if values := [row[column] for row in cells if row.get(column) is not None]:
            figures = min(values), statistics.median(values), max(values)
            rows.append([title, f"{len(values):,}", *map(number, figures)])
    return [grid(["Measure", "Samples", "Least", "Median", "Most"], rows, numeric=True)] * bool(
        rows
    )


def _failures(failures: Sequence[Index]) -> list[str]:
    first = {row["status"]: row["reason"] for row in reversed(failures)}
    rows = [
        [escaped(status), f"{count:,}", escaped(one_line(first[status], MAX_REASON))]
        for status, count in Counter(row["status"] for row in failures).most_common()
    ]
    return ["## Failed draws", grid(["End", "Draws", "For example"], rows) if rows else "None."]
