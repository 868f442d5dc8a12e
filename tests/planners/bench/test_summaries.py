"""What is counted where, on trials whose figures can be worked out by hand."""

import math

import pytest
from scipy import stats

from planners.bench.summaries import compared, success_curve
from planners.bench.trials import Trial, in_time


def trial(planner, task, seed=0, time=1.0, status="solved", **more):
    times = dict.fromkeys(("search_s", "stage_one_s", "total_s"), time)
    return Trial(planner=planner, task=task, seed=seed, status=status, **times, **more)


def overall(*trials, **options):
    found = compared(trials, suite="s", timeout_s=10, **options)
    return {summary.planner: summary for summary in found.summaries_by("overall")}


@pytest.mark.parametrize("status", ["not_found", "crashed", "overran", "invalid_goal"])
def test_failing_quickly_does_not_make_a_planner_fast(status):
    solved = [trial("a", "t", seed, time, length_m=7.0) for seed, time in enumerate([1, 2, 3])]
    failed = [trial("a", "t", seed, 0.001, status) for seed in range(3, 7)]
    found = overall(*solved, *failed[:2])["a"]
    assert (found.solved, found.runs, found.medians["search_s"].value) == (3, 5, 3)
    assert found.errors == 2 * (status in ("crashed", "overran"))
    found = overall(*solved, *failed)["a"]
    assert (found.medians["total_s"].value, found.medians["length_m"].value) == (math.inf, 7)


def test_ratios_are_of_the_runs_that_both_solved():
    """b solves the short tasks alone, so its median length flatters it."""
    lengths = {"near": (2, 4), "mid": (3, 24), "far": (100, None), "farther": (200, None)}
    lengths |= {"odd": (None, 5), "never": (None, None)}
    found = overall(
        *(
            trial(planner, task, status="solved" if length else "not_found", length_m=length)
            for task, pair in lengths.items()
            for planner, length in zip("ab", pair, strict=True)
        )
    )
    a, b = found.values()
    assert b.medians["length_m"].value < a.medians["length_m"].value
    assert b.ratios["length_m"].value == pytest.approx(math.sqrt(2 * 8))
    assert (b.paired, b.gained, b.lost) == (2, 1, 2)
    assert (a.paired, a.ratios) == (0, {})


def test_the_baseline_may_be_any_planner():
    found = overall(trial("a", "t", time=1), trial("b", "t", time=4), baseline="b")
    assert (found["a"].ratios["search_s"].value, found["b"].ratios) == (0.25, {})


def test_impossible_tasks_are_counted_apart_and_wrong_answers_are_faults():
    ends = ["impossible", "impossible", "not_found", "solved"]
    trials = [trial("a", "wall", n, status=end, solvable=False) for n, end in enumerate(ends)]
    trials += [trial("a", "door", n, status=end, solvable=True) for n, end in enumerate(ends[1:])]
    trials += [trial("a", "unknown", status="impossible")]
    found = overall(*trials)["a"]
    assert (found.solved, found.runs, found.tasks) == (1, 4, 2)
    assert (found.proven, found.gave_up, found.falsely_solved, found.falsely_refuted) == (
        2,
        1,
        1,
        1,
    )
    unsound = compared(trials, suite="s", timeout_s=10).unsound
    assert [(each.task, each.seed) for each in unsound] == [("wall", 3), ("door", 0)]


def test_a_task_that_a_planner_cannot_take_is_neither_failed_nor_lost():
    both = [trial(planner, "alone") for planner in "ab"]
    found = overall(*both, trial("a", "pair"), trial("b", "pair", status="unsupported"))["b"]
    assert (found.success.value, found.runs, found.unsupported, found.lost) == (1, 1, 1, 0)


@pytest.mark.parametrize(("tasks", "over", "worth"), [(2, "seeds", 20), (8, "tasks", 8)])
def test_a_few_tasks_stand_for_themselves_and_many_for_others(tasks, over, worth):
    trials = [trial("a", str(task), seed) for task in range(tasks) for seed in range(10)]
    found = overall(*trials)["a"]
    low, high = stats.binomtest(worth, worth).proportion_ci(method="wilson")
    assert (found.over, found.success) == (over, pytest.approx((1, low, high)))


def test_groups_go_from_easy_to_hard_and_each_task_has_its_own():
    grades = {"x": "hard", "y": "own", "z": "easy"}
    trials = [trial("a", task, family="f", difficulty=grade) for task, grade in grades.items()]
    found = compared(trials, suite="s", timeout_s=10)
    groups = [summary.group for summary in found.summaries]
    assert groups == ["all", "f", "easy", "hard", "own", "x", "y", "z"]


def test_the_curve_of_success_ends_at_the_tables_share_and_interval():
    trials = [trial("a", "t", seed, time) for seed, time in enumerate([2, 1, 2])]
    trials += [trial("a", "t", 3, 0.5, "not_found"), trial("a", "wall", time=3, solvable=False)]
    curve = success_curve(trials, "total_s", 10)
    assert (curve.times, curve.shares) == ((0, 1, 2, 10), (0, 0.25, 0.75, 0.75))
    assert (0.75, curve.lows[-1], curve.highs[-1]) == overall(*trials)["a"].success


def test_a_late_motion_is_a_failure_unless_that_would_hide_a_fault():
    late = trial("a", "t", time=10.5, length_m=3.0)
    assert in_time(late, 11) == late
    failed = in_time(late, 10)
    assert (failed.status, failed.length_m, failed.total_s) == ("not_found", None, 10.5)
    assert in_time(trial("a", "wall", time=10.5, solvable=False), 10).unsound


def test_a_proof_after_the_timeout_is_no_credit_to_the_planner_unless_it_is_wrong():
    late = trial("a", "wall", time=10.5, status="impossible", reason="shut", solvable=False)
    assert in_time(late, 11) == late
    row = overall(failed := in_time(late, 10))["a"]
    assert (row.proven, row.gave_up) == (0, 1) and failed.reason.endswith("timeout: shut")
    assert in_time(trial("a", "t", time=10.5, status="impossible", solvable=True), 10).unsound
