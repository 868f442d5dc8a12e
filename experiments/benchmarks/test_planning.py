"""The planner against OMPL's RRTConnect, on the reference tasks; see docs/figures.md."""

import itertools
import math
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from experiments.benchmarks.baseline import Baseline, fcl_world
from experiments.benchmarks.planning_figures import OURS, PEERS, PLAIN, PLANNERS, SWEPT, summary
from experiments.benchmarks.reference import building, queries
from planners import Settings, plan, survey
from planners.clock import Clock, NotFound
from planners.search import ompl
from planners.search.checkers import on_fcl
from planners.search.ends import end_states
from planners.search.fcl_world import fcl_of
from planners.search.heights import heights_of
from planners.search.system import system_of
from planners.stages.finding import find_path, length_of
from planners.stages.trajectory import time_path
from worlds.checkers import raise_checker_error

SEEDS, FIRST_QUERIES = 10, 3
SIMPLIFIED = 2  # of each peer's paths for a task, since that takes longer than finding them
PEER_TIMEOUT = 10.0  # s; a run that fails counts as this long
STAGE_ONE = ("path", "trajectory")
THREE_STAGES = ("prepare", *STAGE_ONE, "animation", "repair")
QUERIES = pytest.mark.parametrize("query", queries(), ids=lambda query: query.name)

planned_in = set()  # worlds


@pytest.fixture(scope="module")
def runs(report):
    """Lists of figures, by the planner and the figure, and then by the task."""
    found = defaultdict(lambda: defaultdict(list))
    yield found
    for line in summary(found):
        report(line)


@pytest.fixture
def note(runs, query, planner):
    def add(**figures):
        for name, value in figures.items():
            runs[planner, name][query.name].append(value)

    return add


def seconds(result, stages):
    return sum(result.timings.get(stage, 0.0) for stage in stages)


def timed(function, *arguments):
    began = time.perf_counter()
    return function(*arguments), time.perf_counter() - began


def posed(task, planner):
    """A peer's system and its two ends."""
    system = system_of(replace(task, settings=Settings(**PEERS[planner])))
    return system, *end_states(system)


def search(problem, seed):
    """The peer with its first path, or None."""
    with suppress(NotFound):
        clock = Clock(time.monotonic() + PEER_TIMEOUT)
        return ompl.solved(*problem, np.random.default_rng(seed), clock)
    return None


def stage_one(system, start, goal, seed):
    return time_path(
        system, find_path(system, start, goal, None, np.random.default_rng(seed), Clock())
    )


def warm_ours(benchmark, note, task, reference):
    """Stage I back to back, as the peers' searches are; then within whole plans, whose other
    stages push it out of the processor's caches."""
    seeds, problem = itertools.count(), (system := system_of(task), *end_states(system))
    taken = timed(stage_one, *problem, SEEDS)[1]
    if task.world in planned_in:
        note(new=taken)
    planned_in.add(task.world)
    plan(task, seed=SEEDS)
    for seed in range(SEEDS):
        note(warm=timed(stage_one, *problem, seed)[1])

    def run():
        result = plan(task, seed=next(seeds))
        playing, three = result.duration_s or math.nan, seconds(result, THREE_STAGES)
        verify = seconds(result, ["verify"])
        note(within=seconds(result, STAGE_ONE), length=(result.length_m or math.nan) / reference)
        note(three=three, verify=verify, playing=playing)

    benchmark.pedantic(run, rounds=SEEDS)


def warm_peer(benchmark, note, problem, reference):
    seeds, found, system = itertools.count(), [], problem[0]
    search(problem, SEEDS)
    benchmark.pedantic(lambda: found.append(timed(search, problem, next(seeds))), rounds=SEEDS)
    for n, (peer, taken) in enumerate(found):
        note(warm=taken, length=length_of(system, peer.path()) / reference if peer else math.nan)
        if peer and n < SIMPLIFIED:
            note(simplifying=timed(peer.simplify)[1])
            note(simplified=length_of(system, peer.path()) / reference)


def warm_plain(benchmark, note, task, reference):
    seeds = itertools.count()
    peer = Baseline(task, task.world._derive("plain peer", lambda: fcl_world(task.world)))

    def run():
        length, taken = timed(peer.solve, next(seeds), PEER_TIMEOUT)
        note(warm=taken, length=length / reference)

    benchmark.pedantic(run, rounds=SEEDS)


@pytest.mark.parametrize("planner", PLANNERS)
@QUERIES
def test_on_a_world_used_before(benchmark, note, query, planner):
    """Each has what it keeps with the world, and no roadmap or tree."""
    benchmark.group = f"plan and verify, against the peers' search: {query.name}"
    task, reference = query.task(), query.reference_length
    if planner == OURS:
        warm_ours(benchmark, note, task, reference)
    elif planner == PLAIN:
        warm_plain(benchmark, note, task, reference)
    elif planner == SWEPT:
        system, *ends = posed(task, "RRTConnect")
        warm_peer(benchmark, note, (checked := on_fcl(system), *ends), reference)
        raise_checker_error(checked.task.world)
    else:
        warm_peer(benchmark, note, posed(task, planner), reference)


@pytest.mark.parametrize("planner", [OURS])
@QUERIES
def test_in_a_world_just_surveyed(benchmark, note, query, planner):
    """The first plan of a task, after a survey and a plan of another."""
    benchmark.group = "a new task in a surveyed world"
    other = next(q for q in queries() if q.scene == query.scene and q.name != query.name)

    def surveyed():
        world = replace(building(query.scene))
        note(surveying=timed(survey, other.task(world))[1])
        plan(other.task(world))
        return (query.task(world),), {}

    def run(task):
        note(surveyed=seconds(plan(task), STAGE_ONE))

    benchmark.pedantic(run, setup=surveyed, rounds=FIRST_QUERIES)


@pytest.mark.parametrize("planner", [OURS, *PEERS])
@QUERIES
def test_on_a_world_just_read(benchmark, note, query, planner):
    """Each first builds what it needs of the world. A peer is given its height map."""
    benchmark.group = f"a first query: {query.name}"
    seeds = itertools.count()

    def ours(task):
        result = plan(task, seed=next(seeds))
        note(first=seconds(result, ("prepare", *STAGE_ONE)))

    def peer(task):
        problem, building_time = timed(posed, task, planner)
        if PEERS[planner]["checker"] == "fcl":
            building_time = timed(fcl_of, task.world)[1]
        heights_of(problem[0])
        note(first=building_time + timed(search, problem, next(seeds))[1])

    benchmark.pedantic(
        ours if planner == OURS else peer,
        setup=lambda: ((query.task(replace(building(query.scene))),), {}),
        rounds=FIRST_QUERIES,
    )
