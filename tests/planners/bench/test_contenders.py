"""Each contender runs what its name says, and each ablation lacks what its name says."""

from dataclasses import replace

import fcl
import numpy as np
import pytest
from ompl import geometric

from mannequin import Mannequin
from planners import Settings, plan
from planners.bench.contenders import ABLATIONS, CONTENDERS, ON_FCL, PEERS, unsupported, warm
from planners.search import ompl, prm
from tests.figures import block
from tests.planners.paper_tasks import example
from tests.rooms import ACROSS, crossing, hall, partition, solved

DOOR = crossing(hall(*partition(1.3, at=1.0)), start=(-1.5, -0.5, 0), goal=(1.5, -0.5, 0))


def run_as(name, task):
    return replace(task, settings=replace(task.settings, **CONTENDERS[name].settings))


def under(height):
    return crossing(hall(block("beam", (-0.2, 0.2), ACROSS, (height, 2.5))))


def calls_of(monkeypatch, owner, name):
    calls, function = [], getattr(owner, name)

    def noted(*arguments):
        calls.append((arguments, found := function(*arguments)))
        return found

    monkeypatch.setattr(owner, name, noted)
    return calls


@pytest.mark.parametrize("name", PEERS)
def test_a_contender_searches_with_its_own_planner_and_checker_and_repeats(name, monkeypatch):
    task = run_as(name, replace(DOOR, settings=Settings(planner="ompl:RRT", checker="fcl")))
    warm(task)
    first, asked, stage = solved(task, seed=3), set(), [""]
    peers, growths = calls_of(monkeypatch, ompl, "_planner"), calls_of(monkeypatch, prm, "grow")
    collide = fcl.collide
    monkeypatch.setattr(fcl, "collide", lambda *given: asked.add(stage[-1]) or collide(*given))
    again = solved(task, seed=3, progress=lambda message: stage.append(message.split(":")[0]))
    assert np.array_equal(first.motion.q, again.motion.q)
    assert ("Stage I" in asked) == name.endswith(ON_FCL)
    planner = name.removesuffix(ON_FCL)
    if planner.startswith("ompl:"):
        assert {type(made) for _, made in peers} == {getattr(geometric, planner[5:])}
        assert not growths
    elif planner != "default":
        assert {given[4] for given, _ in growths} == {planner == "visibility-prm"} and not peers
    search = again.searches[-1]
    assert 0 < search.search_s + search.optimise_s < again.timings["path"]
    assert search.length_m == pytest.approx(again.length_m, rel=0.01)


def test_every_ablation_differs_from_the_default_and_from_the_rest():
    settings = [run_as(name, DOOR).settings for name in ABLATIONS]
    assert settings[0] == Settings() and len(set(settings)) == len(settings)


def test_without_the_taut_guide_a_roadmap_is_grown(monkeypatch):
    growths = calls_of(monkeypatch, prm, "grow")
    solved(run_as("default", DOOR))
    assert not growths
    solved(run_as("no-taut-guide", DOOR))
    assert growths


@pytest.mark.parametrize("name", ["no-taut-guide", "uniform-sampling"])
def test_uniform_sampling_has_no_anchors(name, monkeypatch):
    growths = calls_of(monkeypatch, prm, "grow")
    solved(run_as(name, DOOR))
    assert {len(given[3].anchors) > 0 for given, _ in growths} == {name == "no-taut-guide"}


def test_without_the_optimiser_the_first_path_is_walked():
    task = example("piano")
    usual, plain = (solved(run_as(name, task)).searches[-1] for name in ("default", "no-optimiser"))
    assert plain.length_m == plain.raw_length_m and usual.length_m != usual.raw_length_m


def test_a_fixed_load_stays_at_one_height():
    usual, fixed = (
        np.ptp(solved(run_as(name, example("piano"))).motion.T_world_load[:, 2, 3])
        for name in ("default", "fixed-load")
    )
    assert fixed < 0.02 < 0.1 < usual


def test_without_the_crouch_the_pelvis_stays_up_under_a_beam():
    usual, upright = (
        np.ptp(solved(run_as(name, under(1.45))).motion.q[:, 0, 2])
        for name in ("default", "no-crouch")
    )
    assert upright < 0.06 < 0.1 < usual


@pytest.mark.parametrize("name", ["no-spine-repair", "no-repair"])
def test_nobody_ducks_without_the_repair_of_the_spine(name):
    assert [repair.kind for repair in solved(run_as("default", under(1.68))).repairs] == ["spine"]
    lacking = run_as(name, under(1.68))
    result = plan(replace(lacking, settings=replace(lacking.settings, retries=1)))
    assert result.status == "not_found" and "none could be walked" in result.reason


@pytest.mark.parametrize("name", ["no-arm-repair", "no-repair"])
def test_no_elbow_swivels_without_the_repair_of_the_arms(name):
    assert solved(run_as("default", example("lamp"))).repairs
    lacking = run_as(name, example("lamp"))
    result = plan(replace(lacking, settings=replace(lacking.settings, retries=0)))
    assert "the verifier found" in result.reason and "arm" in result.reason


def test_without_retries_the_first_setback_is_the_end():
    task = replace(example("lamp"), settings=Settings(repair_arms=False))
    assert plan(replace(task, settings=replace(task.settings, retries=2))).attempts > 1
    result = plan(run_as("no-retries", task))
    assert (result.status, result.attempts) == ("not_found", 1)


def test_a_contender_that_would_run_as_another_is_unsupported():
    pair = replace(DOOR, partner=Mannequin())
    taken = [name for name in CONTENDERS if not unsupported(run_as(name, pair))]
    assert taken == ["default", "no-spine-repair", "no-arm-repair", "no-repair"]
    assert not any(unsupported(run_as(name, DOOR)) for name in CONTENDERS)
    uniform = replace(DOOR, settings=Settings(planner="ompl:PRM", sampler="uniform"))
    assert "their own samples" in unsupported(uniform)
