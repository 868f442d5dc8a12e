"""The benchmarks behind Tables II and III: pytest experiments/papers/arechavaleta --seeds 100

A round is one query, with a seed of its own, on a roadmap that was learned beforehand. The time of
each stage in each round goes into the benchmark's `extra_info`. No time is asserted.

The taut guide is switched off, since it would answer some queries without the roadmap.
"""

import functools
import itertools
from dataclasses import replace

import pytest

from experiments.papers.arechavaleta.runs import example
from experiments.papers.arechavaleta.timings import RATES, STAGES, TASKS
from planners import learn, plan

LEARNINGS = 5  # rounds, at most


@functools.cache
def roadmap_of(name):
    """This also leaves the world with its collision index and its walkable surface."""
    return learn(example(name))


@pytest.mark.parametrize("name", TASKS)
def test_learning(benchmark, seeds, name):
    benchmark.extra_info.update(task=name, nodes=roadmap_of(name).node_count)
    seed = itertools.count()
    roadmap = benchmark.pedantic(
        lambda: learn(example(name), seed=next(seed)), rounds=min(seeds, LEARNINGS)
    )
    assert roadmap.edge_count > 0


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("name", TASKS)
def test_query(benchmark, seeds, name, rate):
    task, roadmap, rounds = example(name), roadmap_of(name), []
    task = replace(task, settings=replace(task.settings, frame_rate=rate, try_guide=False))
    plan(task, seed=seeds, roadmap=roadmap)  # loads the kernels

    def query():
        result = plan(task, seed=len(rounds), roadmap=roadmap)
        frames = len(result.motion.time) if result.solved else 0
        rounds.append({"frames": frames} | {key: result.timings.get(key, 0.0) for key in STAGES})

    benchmark.pedantic(query, rounds=seeds)
    benchmark.extra_info.update(task=name, rate=rate, rounds=rounds)
    assert any(each["frames"] for each in rounds), "no seed was solved"
