"""The figures of the planning benchmark, as lines of text."""

from collections.abc import Iterator, Mapping

import numpy as np

from planners.bench.contenders import CONTENDERS
from worlds.arrays import Floats

OURS, PLAIN, SWEPT = "ours", "plain RRTConnect+fcl", "swept RRTConnect+fcl"
PEERS = {name: CONTENDERS[f"ompl:{name}"].settings for name in ("RRTConnect+fcl", "RRTConnect")}
PLANNERS = (OURS, *PEERS, PLAIN, SWEPT)
RESAMPLES = 2000

ByTask = Mapping[str, list[float]]
Runs = Mapping[tuple[str, str], ByTask]  # by the planner and the figure


def summary(runs: Runs) -> Iterator[str]:
    """All that the runs give, which may be of a few tasks or planners alone."""
    yield "Medians (quartiles); ratios of medians [95% interval, by resampling tasks and seeds]"
    for ours, theirs, title in (
        ("warm", "warm", "warm, back to back"),
        ("within", "warm", "warm, with ours inside whole plans"),
        ("surveyed", "warm", "warm, with ours inside the first plan of a task in a surveyed world"),
        ("new", "warm", "warm, with ours on a task that is new to a world that is not surveyed"),
        ("first", "first", "a first query in a fresh scene"),
    ):
        if (OURS, ours) in runs:
            yield f"Stage I, {title}, in ms"
            peers = {peer: runs.get((peer, theirs), {}) for peer in PLANNERS[1:]}
            yield from _times(runs[OURS, ours], peers)
    if (OURS, "surveying") in runs:
        yield "A survey, with the index and the surface, in ms"
        yield from _times(runs[OURS, "surveying"], {})
    if (OURS, "length") in runs:
        yield "Paths, over the reference length"
        yield from _lengths(runs)
        yield "Our whole plans, warm"
        yield from _against_playing(runs)


def _times(ours: ByTask, peers: Mapping[str, ByTask]) -> Iterator[str]:
    for scene in dict.fromkeys(["", *(task.split("-")[0] for task in ours)]):
        for planner, theirs in {OURS: ours, **peers}.items():
            if tasks := [task for task in ours if task.startswith(scene) and task in theirs]:
                a, b = (np.array([side[task] for task in tasks]) for side in (theirs, ours))
                ratio = "" if planner == OURS else f"ours is {_ratio(a, b)} as fast"
                yield f"  {scene or 'all':10} {planner:21} {_spread(1e3 * a, '.2f'):30} {ratio}"


def _lengths(runs: Runs) -> Iterator[str]:
    for planner in PLANNERS:
        if (planner, "length") in runs:
            lengths = _pooled(runs[planner, "length"])
            solved = f"{np.isfinite(lengths).sum()} of {len(lengths)} solved"
            most = np.nanmax(lengths)
            yield f"  {planner:21} {solved}; {_spread(lengths, '.3f')}, at most {most:.3f}"
        if (planner, "simplified") in runs:
            lengths, taken = (_pooled(runs[planner, k]) for k in ("simplified", "simplifying"))
            yield f"  {'  simplified by OMPL':21} {_spread(lengths, '.3f')}, at most " + (
                f"{lengths.max():.3f}, in {_spread(1e3 * taken, '.0f')} ms more"
            )


def _against_playing(runs: Runs) -> Iterator[str]:
    playing = _pooled(runs[OURS, "playing"])
    for figure, title in (("three", "three stages"), ("verify", "verification")):
        taken = _pooled(runs[OURS, figure])
        pace = playing / taken
        yield (
            f"  {title:21} {_spread(1e3 * taken, '.1f')} ms: {_spread(pace, '.0f')} times as fast "
            f"as the motion plays, and at least {np.nanmin(pace):.0f}"
        )


def _pooled(by_task: ByTask) -> Floats:
    return np.concatenate(list(by_task.values()))


def _spread(values: Floats, form: str) -> str:
    low, middle, high = np.nanpercentile(values, (25, 50, 75))
    return f"{middle:{form}} ({low:{form}} to {high:{form}})"


def _ratio(theirs: Floats, ours: Floats) -> str:
    """Each has a row of runs for each task."""
    rng = np.random.default_rng(0)
    rows = rng.integers(len(ours), size=(RESAMPLES, len(ours), 1))
    a, b = (
        np.median(side[rows, rng.integers(side.shape[1], size=(RESAMPLES, *side.shape))], (1, 2))
        for side in (theirs, ours)
    )
    low, high = np.percentile(a / b, (2.5, 97.5))
    return f"{np.median(theirs) / np.median(ours):.1f}x [{low:.1f} to {high:.1f}]"
