"""The intervals against scipy's, and how often they hold the truth when runs come in clusters."""

import math

import numpy as np
import pytest
from scipy import stats

from planners.bench.statistics import effective_runs, geometric_mean, median
from planners.shares import wilson

INF = math.inf


def singly(values):
    return [[value] for value in values]


@pytest.mark.parametrize(("solved", "runs"), [(0, 1), (0, 20), (1, 29), (81, 263), (20, 20)])
def test_a_share_has_wilsons_interval(solved, runs):
    expected = stats.binomtest(solved, runs).proportion_ci(method="wilson")
    assert wilson(solved / runs, runs) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("runs", [6, 7, 10, 25, 100, 1001])
def test_the_median_of_independent_runs_has_the_exact_interval(runs):
    values = np.random.default_rng(runs).lognormal(size=runs)
    expected = stats.quantile_test(values).confidence_interval()
    assert median(singly(values)) == (np.median(values), *expected)


@pytest.mark.parametrize("runs", [1, 2, 5])
def test_a_median_of_under_six_runs_claims_no_interval(runs):
    assert median(singly(range(runs))) == ((runs - 1) / 2, None, None)


def test_runs_that_never_finish_push_the_median_up_and_then_out():
    assert median(singly([1, 2, 3, 4, 5, 6, INF, INF, INF])) == (5, 2, INF)
    assert median(singly([1, 2, 3, 4, INF, INF, INF, INF, INF])) == (INF, 2, INF)
    assert median(singly([INF] * 9)) == (INF, INF, INF)


@pytest.mark.parametrize("seeds", [1, 4])
def test_a_ratio_has_students_interval_on_the_tasks_mean_logarithms(seeds):
    ratios = np.random.default_rng(1).lognormal(0.5, size=(9, seeds))
    expected = stats.ttest_1samp(np.log(ratios).mean(axis=1), 0).confidence_interval()
    found = geometric_mean(ratios.tolist())
    assert found == pytest.approx((stats.gmean(ratios, axis=None), *np.exp(expected)))


def test_a_ratio_on_two_tasks_alone_says_nothing_of_others():
    assert geometric_mean([[2, 8], [4]]) == (pytest.approx(4), None, None)


def test_seeds_that_only_repeat_a_tasks_answer_narrow_nothing():
    values = np.random.default_rng(2).lognormal(size=21)
    copies = [[value] * 50 for value in values]
    assert median(copies) == median(singly(values))
    assert geometric_mean(copies) == pytest.approx(geometric_mean(singly(values)))
    hits = 50 * np.array([values < 1, values > 0, values < 0])
    assert effective_runs(hits, np.full(21, 50)).tolist() == [21, 21, 21]


def test_seeds_count_in_full_where_the_tasks_are_alike():
    assert effective_runs(np.array([[3] * 8]), np.full(8, 10)) == 80


@pytest.mark.parametrize(("tasks", "spread"), [(6, 1.0), (20, 0.0), (20, 1.0), (50, 3.0)])
def test_intervals_hold_the_truth_95_times_in_100_when_tasks_differ(tasks, spread):
    """The times are lognormal, with a median and a geometric mean of 1; a fifth are over `slow`."""
    rng, slow = np.random.default_rng(tasks), math.exp(stats.norm.ppf(0.8) * math.hypot(1, spread))
    held, unaware = [], []
    for _ in range(500):
        runs = rng.integers(3, 9, tasks)
        times = [np.exp(rng.normal(rng.normal(0, spread), 1, n)).tolist() for n in runs]
        hits = np.array([[sum(time < slow for time in each) for each in times]])
        low, high = wilson(hits.sum() / runs.sum(), effective_runs(hits, runs)[0])
        middles = median(times), geometric_mean(times)
        held.append([low <= 0.8 <= high, *(each.low <= 1 <= each.high for each in middles)])
        low, high = wilson(hits.sum() / runs.sum(), runs.sum())
        unaware.append(low <= 0.8 <= high)
    shares = np.mean(held, axis=0)
    assert shares.min() > 0.92 and shares.max() < 0.995
    assert np.mean(unaware) < 0.9 or not spread  # Taking the runs as independent would not do.
