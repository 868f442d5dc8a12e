"""An assessment of 100 people against a plan for each of them, in one process.

Every side gives each person a verified motion and its strain. "separate" reads the scene again for
each plan, "warm" plans for everyone on one World, and the assessment reads the scene once.
The commands are compared too, in the smallest of the buildings.
"""

import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from experiments.benchmarks.reference import data_folder, queries, query_named, read_building
from experiments.examples import EXAMPLES
from experiments.teams.rates import random_task
from mannequin.populations import workforce
from planners import assess, plan, read_task
from planners.assessment import PERSON_TIMEOUT
from planners.strain.analysis import strain_of

PEOPLE = workforce(int(os.environ.get("MANNEQUIN_PEOPLE", "100")))
SIDES = ("separate", "warm", "assessment")


def reference(query):
    return query.task(read_building(query.scene))


TASKS = {
    **{query.name: partial(reference, query) for query in queries() if query.name.endswith("-1")},
    **{
        Path(name).name: partial(read_task, EXAMPLES / f"{name}.toml")
        for name in ("factory", "piano", "jobs/bench_to_pallet")
    },
    "sofa_for_two": partial(random_task, "sofa-door", 0),
}


def one_by_one(tasks):
    solved = 0
    for task, person in zip(tasks, PEOPLE, strict=True):
        result = plan(replace(task, mannequin=person), timeout=PERSON_TIMEOUT)
        solved += result.solved and bool(strain_of(result).peaks)
    return solved


def separate(read):
    return one_by_one(with_new_world(read()) for _ in PEOPLE)


def warm(read):
    return one_by_one([with_new_world(read())] * len(PEOPLE))


def assessment(read):
    outcomes = assess(with_new_world(read()), PEOPLE).outcomes
    return sum(bool(outcome.figures) for outcome in outcomes)


def with_new_world(task):
    """A built-in scene may be kept between readings, with all that was derived from it."""
    return replace(task, world=replace(task.world))


@pytest.fixture(scope="module")
def seconds(report):
    found = {}
    yield found
    found = {name: sides for name, sides in found.items() if len(sides) == len(SIDES)}
    totals = {side: [sum(s[side][n] for s in found.values()) for n in (0, 1)] for side in SIDES}
    for name, sides in (found | {"all of them": totals} if found else {}).items():
        own, solved = sides["assessment"]
        others = "; ".join(
            f"{side} {sides[side][0]:.1f} s, {sides[side][1]} solved, {sides[side][0] / own:.1f}×"
            for side in SIDES[:2]
        )
        report(f"Assessing {len(PEOPLE)} people, {name}: {own:.1f} s, {solved} solved; {others}")


@pytest.mark.parametrize("side", [separate, warm, assessment])
@pytest.mark.parametrize("name", TASKS)
def test_a_population(benchmark, seconds, name, side):
    assess(TASKS[name](), 1)  # Loads the kernels.
    benchmark.group, began = f"{len(PEOPLE)} people, {name}", time.process_time()
    solved = benchmark.pedantic(side, (TASKS[name],), rounds=1)
    seconds.setdefault(name, {})[side.__name__] = time.process_time() - began, solved
    assert solved


def test_the_commands(report, tmp_path):
    query = query_named("warehouse-1")
    text = (
        f"world.file = {json.dumps(str(data_folder() / 'scenes' / query.scene))}\n"
        "load = {box = [0.3, 0.5, 0.3], mass = 8}\n"
        f"start.position = {list(query.start.position)}\n"
        f"goal.position = {list(query.goal.position)}\n"
    )

    def run(command, person, *options):
        sizes = f'stature = {person.stature}, mass = {person.mass}, sex = "{person.sex}"'
        (tmp_path / "task.toml").write_text(f"{text}mannequin = {{{sizes}}}\n")
        began, arguments = (
            time.perf_counter(),
            [tmp_path / "task.toml", "--out", tmp_path / command],
        )
        subprocess.check_output([sys.executable, "-m", "planners", command, *arguments, *options])
        return time.perf_counter() - began

    run("plan", PEOPLE[0])
    plans = sum(run("plan", person) for person in PEOPLE)
    own = run("assess", PEOPLE[0], "--people", str(len(PEOPLE)))
    report(
        f"`mannequin assess` for {len(PEOPLE)} people, {query.name}: {own:.1f} s; "
        f"`mannequin plan` for each {plans:.1f} s, {plans / own:.1f}×"
    )
