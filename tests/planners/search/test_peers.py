"""OMPL's planners, and python-fcl as Stage I's checker."""

import gc
import itertools
import subprocess
import sys
import threading
from dataclasses import replace

import fcl
import numpy as np
import pytest

from mannequin import Load
from planners import Settings, clock, learn, load_result, plan, read_task
from planners._kernels.steering import HOLD
from planners.clock import Clock
from planners.search import ompl
from planners.search.ends import end_states
from planners.search.explored import DeadEnd
from planners.search.fcl_world import CLEARANCE_STEP, FclWorld
from planners.search.ompl_checks import KernelChecks
from planners.search.ompl_fcl import FclChecks
from planners.search.ompl_motions import Validity
from planners.search.ompl_space import Space
from planners.search.system import system_of
from tests.figures import block
from tests.rooms import ACROSS, BOX, HEIGHT, crossing, hall, partition, solved

NAMES = ("RRTConnect", "PRM", "BITstar", "KPIECE1")
EACH = pytest.mark.parametrize("name", NAMES)
CHECKERS = pytest.mark.parametrize("checker", ["kernels", "fcl"])
DOOR = hall(*partition(1.2))
FOIL = hall(block("foil", (0, 0.001), ACROSS, (0, HEIGHT)))


def posed(world, name="RRTConnect", checker="kernels", load=BOX, **ends):
    settings = Settings(planner=f"ompl:{name}", checker=checker)
    system = system_of(crossing(world, load, settings=settings, **ends))
    return system, *end_states(system)


def search(problem, seed=0, effort=np.inf):
    limited = Clock()
    limited.effort = effort
    return ompl.search(*problem, np.random.default_rng(seed), limited)


@EACH
def test_a_long_search_repeats_for_a_seed_whatever_ran_before_and_on_a_slow_machine(
    name, monkeypatch
):
    def explored(seed):
        with pytest.raises(DeadEnd) as stop:
            search(posed(FOIL, name), seed, effort=7000)
        return stop.value.explored

    monkeypatch.setattr(ompl, "HEAD_START", 4500)  # So both spaces have turns, and PRM bounces.
    first, other = explored(1), explored(2)
    ticks = itertools.count()
    monkeypatch.setattr(clock.time, "monotonic", lambda: 60.0 * next(ticks))
    again = explored(1)
    assert np.array_equal(first.states, again.states) and np.array_equal(first.edges, again.edges)
    assert not np.array_equal(first.states[:50], other.states[:50])
    assert first.reached[:, 0].max() < -0.2  # None went through the foil.


@EACH
def test_on_fcl_nobody_goes_through_a_wall_of_a_millimetre(name):
    with pytest.raises(DeadEnd) as stop:
        search(posed(FOIL, name, "fcl"), effort=400)
    assert len(stop.value.explored.reached) > 1 and stop.value.explored.reached[:, 0].max() < -0.2


@EACH
@CHECKERS
def test_a_hopeless_search_stops_at_its_timeout_and_leaves_no_thread(name, checker, monkeypatch):
    ticks, threads = itertools.count(), threading.active_count()
    problem = posed(FOIL, name, checker)
    monkeypatch.setattr(clock.time, "monotonic", lambda: float(next(ticks)))
    with pytest.raises(DeadEnd, match=f"the time ran out in Stage I, before OMPL's {name}"):
        ompl.search(*problem, np.random.default_rng(0), Clock(deadline=40))
    assert next(ticks) < 48 and threading.active_count() == threads


@EACH
def test_a_goal_at_the_start_is_solved_by_standing_or_turning(name):
    settings = Settings(planner=f"ompl:{name}")
    for heading in (0, 90):
        task = crossing(DOOR, None, goal=(-3, -1, 0), headings=(0, heading), settings=settings)
        assert solved(task).length_m < 0.05


@CHECKERS
def test_a_peer_climbs_stairs_to_a_floor_over_its_start(checker):
    treads = [
        block("tread", (2 - 0.3 * (n + 1), 2 - 0.3 * n), (0.8, 2.5), (0, 0.17 * (n + 1)))
        for n in range(13)
    ]
    floor = block("gallery", (-5, -1.9), ACROSS, (2.25, 2.38))
    problem = posed(hall(*treads, floor), checker=checker, load=None, goal=(-3, -1, 2.38))
    x, y, z = search(problem).states[:, :3].T
    climbing = (z > 0.3) & (z < 2.1)
    assert climbing.any() and (y[climbing] > 0.8).all()
    assert z[climbing] == pytest.approx((2.15 - x[climbing]) * 0.17 / 0.3, abs=0.15)


@CHECKERS
def test_a_peer_moves_the_load_where_it_must(checker, monkeypatch):
    monkeypatch.setattr(ompl, "HEAD_START", 200)
    # The walker fits between the sills, and the tray passes only over them.
    sills = [block("sill", (-0.3, 0.3), y, (0, 1.08)) for y in ((-2.5, -0.36), (0.36, 2.5))]
    tray = Load.box((0.75, 0.75, 0.05), 4, level=True)
    problem = posed(hall(*sills), checker=checker, load=tray, start=(-2, 0, 0), goal=(2, 0, 0))
    holds = search(problem, seed=2, effort=200_000).states[:, HOLD:]
    assert holds[0, 2] < 1.08 < holds[:, 2].max() and not holds[:, 3:5].any()


def test_the_two_checkers_agree_but_for_millimetres():
    problem = posed(hall(*partition(0.9), block("table", (-2, -1), (0, 1), (0.9, 1.0))))
    system, rng = problem[0], np.random.default_rng(0)
    space = Space(*problem, wide=True)
    ours, theirs = KernelChecks(system), FclChecks(system, space)
    bounds = space.ompl.getBounds()
    poses = [space.pose(v) for v in rng.uniform(bounds.low, bounds.high, (1500, space.size))]
    states = np.array([(ours.state(pose), theirs.state(pose)) for pose in poses if pose])
    assert 0.3 < states[:, 0].mean() < 0.8
    assert (states[:, 0] <= states[:, 1]).all() and (states[:, 0] < states[:, 1]).mean() < 0.01
    held = [(*pose[:4], *problem[1][HOLD:]) for pose in poses[:400] if pose]
    pairs = itertools.pairwise(pose for pose in held if ours.state(pose))
    motions = np.array([(ours.motion(a, b, True), theirs.motion(a, b, True)) for a, b in pairs])
    assert 0.1 < motions[:, 0].mean() < 0.8
    assert (motions[:, 0] <= motions[:, 1]).all() and (motions[:, 0] < motions[:, 1]).mean() < 0.03


def test_fcl_gives_distances_and_faces_that_are_known():
    checker, p = FclWorld(FOIL), np.array([-0.5, 0.0, 1.0])
    gap, face = checker.nearest(-0.4, 0, 0.1, 1.5, 0.6, 0.0)
    assert 0.4 - CLEARANCE_STEP <= gap <= 0.4 and FOIL.part_name(face) == "foil"
    assert checker.nearest(-0.7, 0, 0.1, 1.5, 0.6, 0.0) == (0.6, -1)
    for reach, touches in ((0.39, False), (0.41, True)):
        assert (checker.capsule(p, p + (reach, 0, -0.3), 0.1) >= 0) == touches
        assert (checker.capsule(p, p, reach + 0.1) >= 0) == touches
        quarter_turn = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])
        assert (checker.box(p, quarter_turn, np.array([0.9, reach + 0.1, 0.1])) >= 0) == touches


@EACH
def test_an_interruption_reaches_the_caller_and_nothing_is_kept(name, monkeypatch):
    calls, motion = itertools.count(), KernelChecks.motion

    def interrupted(*arguments):
        if next(calls) == 30:
            raise KeyboardInterrupt
        return motion(*arguments)

    monkeypatch.setattr(KernelChecks, "motion", interrupted)
    with pytest.raises(KeyboardInterrupt):
        search(posed(FOIL, name))
    search(posed(DOOR, name))
    gc.collect(), gc.collect()
    assert not [kept for kept in gc.get_objects() if type(kept) is Validity]


def test_a_roadmap_on_fcl_that_is_interrupted_spoils_no_later_plan(monkeypatch):
    task = crossing(hall(*partition(1.2)), settings=Settings(checker="fcl"))
    calls, cylinder = itertools.count(), FclWorld.cylinder

    def interrupted(*arguments):
        if next(calls) == 30:
            raise KeyboardInterrupt
        return cylinder(*arguments)

    monkeypatch.setattr(FclWorld, "cylinder", interrupted)
    with pytest.raises(KeyboardInterrupt):
        plan(task)
    assert solved(task).length_m == solved(replace(task, world=replace(task.world))).length_m


def test_a_roadmap_is_learned_on_the_checker_that_is_named(monkeypatch):
    calls, collide = itertools.count(), fcl.collide
    monkeypatch.setattr(fcl, "collide", lambda *given: (next(calls), collide(*given))[1])
    task = crossing(hall(), None, settings=Settings(checker="fcl", sampler="uniform"))
    roadmap = learn(task)
    assert next(calls) > 100
    solved(replace(task, settings=Settings()), roadmap=roadmap)


def test_the_command_ends_quietly_with_the_path_that_another_process_finds(tmp_path):
    (file := tmp_path / "task.toml").write_text(
        '[world]\nscene = "monkey_bars"\n[start]\nposition = [4, 6]\n[goal]\nposition = [12, 6]\n'
        '[planner]\nplanner = "ompl:PRM"\n'
    )
    code = "from planners.cli import main; raise SystemExit(main())"
    command = [sys.executable, "-c", code, "plan", file, "--out", tmp_path / "out"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "leaked" not in run.stderr
    assert load_result(tmp_path / "out").length_m == solved(read_task(file)).length_m
