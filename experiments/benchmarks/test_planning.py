"""The planner against OMPL's RRTConnect with python-fcl, on the reference tasks."""

import functools
import itertools
import time
from collections import defaultdict

import numpy as np
import pytest

from experiments.benchmarks.baseline import Baseline, fcl_world
from experiments.benchmarks.reference import building, queries, read_building
from planners import plan

SEEDS = 10
PEER_TIMEOUT = 10.0  # s; a run that fails counts as this long
STAGE_ONE = ("path", "trajectory")
THREE_STAGES = ("prepare", *STAGE_ONE, "animation", "repair")
QUERIES = pytest.mark.parametrize("query", queries(), ids=lambda query: query.name)

obstacles = functools.cache(lambda scene: fcl_world(building(scene)))


def seconds(result, stages):
    return sum(result.timings[stage] for stage in stages)


@pytest.fixture(scope="module")
def runs(report):
    """Lists of figures, by their name and then by the task's."""
    found = defaultdict(lambda: defaultdict(list))
    yield found
    scenes = dict.fromkeys(name.split("-")[0] for name in found["peer"] if name in found["one"])
    report("Medians, in ms: Stage I, three stages, verifier, peer; ratios; solved; length")
    for scene in [*scenes, ""] if scenes else []:
        of = {
            figure: np.concatenate([row for name, row in tasks.items() if name.startswith(scene)])
            for figure, tasks in found.items()
            if any(name.startswith(scene) for name in tasks)
        }
        one, three, verify, peer = (
            1e3 * np.median(of[k]) for k in ("one", "three", "verify", "peer")
        )
        report(
            f"{scene or 'all':10} {one:5.1f} {three:5.1f} {verify:5.0f} {peer:6.0f};"
            f" Stage I {peer / one:.0f}x, three stages {peer / three:.1f}x;"
            f" ours {of['solved'].sum()}/{len(of['solved'])},"
            f" peer {of['peer solved'].sum()}/{len(of['peer solved'])};"
            f" {np.median(of['length']):.3f} of the reference, at most {of['length'].max():.3f}"
        )
        if {"cold", "cold peer"} <= of.keys():
            cold, cold_peer = 1e3 * np.median(of["cold"]), 1e3 * np.median(of["cold peer"])
            report(f"{'':10} on a world just read: three stages {cold:.0f}, peer {cold_peer:.0f}")


@pytest.mark.parametrize("planner", ["ours", "peer"])
@QUERIES
def test_on_a_world_used_before(benchmark, runs, query, planner):
    """Each has its world's structures, and no roadmap or tree."""
    task, seeds, name = query.task(), itertools.count(), query.name
    peer = Baseline(task, obstacles(query.scene))
    plan(task, seed=SEEDS)

    def ours():
        result = plan(task, seed=next(seeds))
        runs["solved"][name].append(result.solved)
        runs["one"][name].append(seconds(result, STAGE_ONE))
        runs["three"][name].append(seconds(result, THREE_STAGES))
        runs["verify"][name].append(result.timings["verify"])
        runs["length"][name].append(result.length_m / query.reference_length)

    def theirs():
        runs["peer solved"][name].append(peer.solve(next(seeds), PEER_TIMEOUT))

    benchmark.group = f"plan and verify, against the peer's Stage I: {name}"
    benchmark.pedantic(ours if planner == "ours" else theirs, rounds=SEEDS)
    if planner == "peer":
        runs["peer"][name] = list(benchmark.stats.stats.data)


@QUERIES
def test_on_a_world_just_read(benchmark, runs, query):
    """Each first builds what it needs of the world."""
    task = query.task(read_building(query.scene))
    benchmark.group = "plan and verify on a world just read"
    result = benchmark.pedantic(plan, (task,))
    runs["cold"][query.name].append(seconds(result, THREE_STAGES))
    began = time.perf_counter()
    fcl_world(task.world)
    building_time = time.perf_counter() - began
    runs["cold peer"][query.name] = [building_time + run for run in runs["peer"][query.name]]
