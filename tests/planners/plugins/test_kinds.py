"""Each example of docs/plugins.md changes a result in the way that it should."""

import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from mannequin import DOF_NAMES, Mannequin
from planners import (
    Scenario,
    Settings,
    learn,
    load_result,
    plan,
    read_task,
    route,
    save_result,
    save_route,
    simulate,
    verify,
)
from planners.cli import main
from planners.plugins import plugins_of, problem_of
from planners.plugins.choices import with_choices
from tests.figures import block
from tests.planners.plugins.packages import on_the_path, write_examples
from tests.planners.plugins.scenes import BEAM, DOOR, OPEN, SHORT, TASK
from tests.rooms import crossing, hall, solved
from worlds import InputError

ALL = {"planner": "two-trees", "sampler": "bridges", "cost": "climber"}
ALL |= {"gait": "downcast", "repair": "bow"}


def angle(result, name):
    return result.motion.q[:, 0, DOF_NAMES.index(name)]


def nearest(result, x, y):
    return np.linalg.norm(result.motion.q[:, 0, :2] - (x, y), axis=1).min()


def test_a_planners_own_path_is_walked():
    def by_the_corner(problem):
        corner = problem.start.copy()
        corner[:2] = 0.0, 1.5
        return [problem.start, corner, problem.goal]

    as_it_is = Settings(optimisation_rounds=0)
    assert nearest(solved(replace(SHORT, settings=as_it_is)), 0.0, 1.5) > 0.5
    result = solved(with_choices(SHORT, vars(as_it_is) | {"planner": by_the_corner}))
    assert nearest(result, 0.0, 1.5) < 0.1
    assert result.length_m == pytest.approx(2 * np.hypot(1.0, 1.5), rel=0.01)


def test_the_tutorials_planner_carries_a_box_through_a_door_and_repeats_by_its_seed(examples):
    task = crossing(DOOR, settings=Settings(planner="Two-Trees"))
    first, again, other = (solved(task, seed=seed) for seed in (1, 1, 2))
    assert nearest(first, 0.0, 1.0) < 0.5
    assert np.array_equal(first.motion.q, again.motion.q)
    assert not np.array_equal(first.trace.nodes, other.trace.nodes)


def test_a_problem_answers_as_the_world_is():
    problem = problem_of(crossing(DOOR, None))
    states = np.tile(problem.start, (5, 1))
    states[:, :2] = (-1, 1), (1, 1), (1, -1), (0, -1), (9, 0)
    west, east, behind_the_wall = states[:3]
    assert problem.valid(states).tolist() == [True, True, True, False, False]
    assert problem.connects(west, states[1:]).tolist() == [True, False, False, False]
    assert problem.weight(west, behind_the_wall) == np.inf
    assert problem.distance(west, east) == pytest.approx(2.0)
    assert problem.interpolate(west, east, [0.25, 0.5])[:, 0] == pytest.approx([-0.5, 0.0])
    drawn = problem.sample(60)
    assert ((problem.low <= drawn) & (drawn <= problem.high)).all()
    pairs = np.array(list(pairwise(drawn)))
    there = problem.connects(pairs[:, 0], pairs[:, 1])
    assert 0 < there.sum() < len(there)
    assert np.array_equal(there, problem.connects(pairs[:, 1], pairs[:, 0]))


@pytest.mark.parametrize("parts", [1, 4, 200])
def test_weights_are_metres_of_level_walking_and_add_up_along_a_path(parts):
    problem = problem_of(SHORT)
    way = problem.interpolate(problem.start, problem.goal, np.linspace(0, 1, parts + 1))
    assert problem.weight(way[:-1], way[1:]).sum() == pytest.approx(2.0, rel=0.01)
    turned = problem.start + np.eye(10)[3]
    assert problem.weight(problem.start, problem.start) == 0.0 < problem.weight(turned, way[0])


def test_an_empty_list_is_no_states_and_no_path():
    problem = problem_of(SHORT)
    assert problem.valid([]).shape == problem.weight(problem.start, []).shape == (0,)
    result = plan(with_choices(SHORT, {"planner": lambda problem: []}))
    assert result.status == "not_found" and "the planner '<lambda>' gave up" in result.reason


@pytest.mark.parametrize("planner", ["visibility-prm", "prm", "two-trees"])
def test_a_sampler_decides_which_side_of_a_pillar_is_taken(examples, planner):
    world = hall(block("pillar", (-0.3, 0.3), (-0.5, 0.5), (0, 2)))
    task = crossing(world, None, start=(-2, 0, 0), goal=(2, 0, 0))
    for side in (-1.0, 1.0):

        def one_side(problem, side=side):
            while True:
                states = problem.sample(20)
                yield states[side * states[:, 1] > 0.9]

        result = solved(with_choices(task, {"planner": planner, "sampler": one_side}))
        assert nearest(result, 0.0, side) < 0.6


def test_the_bridge_test_finds_a_door_for_a_plan_and_for_a_learned_roadmap(examples):
    task = crossing(DOOR, None, settings=Settings(sampler="bridges"))
    assert nearest(solved(task), 0.0, 1.0) < 0.5
    assert nearest(solved(task, roadmap=learn(task)), 0.0, 1.0) < 0.5


def test_a_cost_decides_whether_the_steps_are_climbed(examples, tmp_path):
    world = hall(block("dais", (-1, 1), (-0.8, 0.8), (0, 0.17)))
    task = crossing(world, None, start=(-2.5, 0, 0), goal=(2.5, 0, 0))

    def shy(going):
        return going.speed + 100 * np.abs(going.rising)

    for cost, top in ((shy, 0.0), ("climber", 0.17)):
        found = route(replace(task, cost=cost), compare=False)
        assert found.way.path[:, 2].max() == pytest.approx(top, abs=0.02)
        ground = solved(replace(task, cost=cost)).trace.cylinders[:, 2]
        assert ground.max() == pytest.approx(top, abs=0.02)
    save_route(found, tmp_path / "route", report=False)
    (named,) = json.loads((tmp_path / "route" / "result.json").read_text())["plugins"]
    assert (named["name"], named["distribution"]) == ("climber", "extras")


def test_a_gait_changes_the_poses(examples):
    usual, downcast, stroll = (
        solved(replace(SHORT, gait=name)) for name in ("normal", "downcast", "stroll")
    )
    assert angle(downcast, "neck_flexion") - angle(usual, "neck_flexion") == pytest.approx(0.3)
    yaws = [np.ptp(result.motion.q[:, 0, 5]) for result in (usual, stroll)]
    assert yaws[1] > yaws[0] + np.radians(5)


def test_a_repair_frees_a_walk_that_fails_without_it(examples):
    alone = {"repair_spine": False, "repair_arms": False, "retries": 0}
    task = with_choices(replace(SHORT, world=BEAM), alone)
    assert "beam" in plan(task).reason
    result = solved(with_choices(task, {"repair": "bow"}))
    assert [repair.kind for repair in result.repairs] == ["bow"]
    assert angle(result, "lumbar_flexion").max() > 0.2


def test_what_a_repair_declines_is_left_to_stage_three():
    offered = []
    task = with_choices(replace(SHORT, world=BEAM), {"repair": offered.append})
    assert {repair.kind for repair in solved(task).repairs} == {"spine"}
    assert offered[0].parts == ("head or trunk",)


def test_a_task_file_and_the_flags_choose_alike(examples, tmp_path):
    (plain := tmp_path / "plain.toml").write_text(TASK)
    (chosen := tmp_path / "chosen.toml").write_text(
        TASK + '[planner]\nplanner = "two-trees"\nsampler = "bridges"\nrepair = "bow"\n'
        '[route]\ncost = "climber"\n[gait]\nstyle = "downcast"\n'
    )
    flags = [f"--{kind}={name}" for kind, name in ALL.items()]
    assert main(["plan", str(plain), "--out", str(tmp_path / "out"), *flags]) == 0
    by_flags, by_file = load_result(tmp_path / "out"), solved(read_task(chosen))
    assert np.array_equal(by_flags.motion.q, by_file.motion.q)
    assert {plugin.kind: plugin.name for plugin in plugins_of(by_flags.task)} == ALL


def test_a_result_names_its_plugins_and_opens_without_them(tmp_path, capsys):
    old, new, out = tmp_path / "old", tmp_path / "new", tmp_path / "out"
    old.mkdir(), new.mkdir()
    with on_the_path(write_examples(old, "1.0")):
        result = solved(with_choices(SHORT, ALL))
    save_result(result, out, report=False)
    named = json.loads((out / "result.json").read_text())["plugins"]
    assert {(each["kind"], each["name"], each["version"]) for each in named} == {
        (kind, name, "1.0") for kind, name in ALL.items()
    }
    loaded = load_result(out)
    assert verify(loaded.task, loaded.motion).passed
    save_result(loaded, tmp_path / "copy")
    assert json.loads((tmp_path / "copy" / "result.json").read_text())["plugins"] == named
    assert main(["export", str(out), "--out", str(tmp_path / "walk.bvh")]) == 0
    with pytest.raises(InputError, match="planner 'two-trees', which is not here; install two_"):
        plan(loaded.task)
    with on_the_path(write_examples(new, "2.0")):
        assert {plugin.version for plugin in plugins_of(solved(loaded.task).task)} == {"2.0"}


def test_a_plugin_that_would_go_unused_is_refused(examples):
    ours = with_choices(crossing(OPEN), {"planner": "two-trees"})
    for use in (
        lambda: plan(replace(ours, partner=Mannequin())),
        lambda: plan(ours, along=[(-3, -1, 0), (2.4, 1, 0)]),
        lambda: learn(ours),
        lambda: simulate(Scenario(ours)),
        lambda: plan(with_choices(ours, {"planner": "ompl:RRT", "sampler": "bridges"})),
    ):
        with pytest.raises(InputError, match=r"(planner 'two-trees'|'bridges') would go unused"):
            use()
