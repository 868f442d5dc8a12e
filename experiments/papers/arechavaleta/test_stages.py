"""The benchmarks behind Tables II and III: pytest experiments/papers/arechavaleta --seeds 100

A round is one query, with a seed of its own. The time of each stage in each round goes into the
benchmark's `extra_info`. No time is asserted.

On a learned roadmap, as in the paper, the taut guide is off, since it would answer some queries
without the roadmap. The other queries are the default's, which learns nothing beforehand.
"""

import functools
import itertools
import time
from dataclasses import replace

import pytest

from experiments.examples import example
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


@pytest.mark.parametrize(
    ("rate", "learned"), [*((rate, True) for rate in RATES), (RATES[0], False)]
)
@pytest.mark.parametrize("name", TASKS)
def test_query(benchmark, seeds, name, rate, learned):
    task, roadmap, rounds = example(name), roadmap_of(name) if learned else None, []
    task = replace(task, settings=replace(task.settings, frame_rate=rate, try_guide=not learned))
    plan(task, seed=seeds, roadmap=roadmap)  # loads the kernels

    def query():
        result = plan(task, seed=len(rounds), roadmap=roadmap)
        frames = len(result.motion.time) if result.solved else 0
        rounds.append({"frames": frames} | {key: result.timings.get(key, 0.0) for key in STAGES})

    began = time.process_time()
    benchmark.pedantic(query, rounds=seeds)
    benchmark.extra_info.update(task=name, rate=rate, learned=learned, rounds=rounds)
    benchmark.extra_info["cpu_s"] = time.process_time() - began
    assert any(each["frames"] for each in rounds), "no seed was solved"
