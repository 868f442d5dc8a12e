"""Intervals for runs that come in clusters: the seeds of one task are more alike than two tasks."""

from collections.abc import Callable, Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from planners.bench.comparisons import CONFIDENCE, Estimate
from worlds.arrays import Floats, Ints

TAIL = (1 - CONFIDENCE) / 2
Z = NormalDist().inv_cdf(1 - TAIL)
RESAMPLES = 2000
BOOTSTRAP_SEED = 0  # the same for every interval, so none depends on what else is in a suite
CHUNK = 250_000  # values drawn at once

Clusters = Sequence[Sequence[float]]  # the values of each task's runs


def wilson(share: ArrayLike, runs: ArrayLike) -> tuple[Floats, Floats]:
    """The score interval of Wilson (1927): (p + z²/2n ± z √(p(1 − p)/n + z²/4n²)) / (1 + z²/n)."""
    p, n = np.asarray(share, dtype=float), np.asarray(runs, dtype=float)
    middle, half = p + Z**2 / (2 * n), Z * np.sqrt(p * (1 - p) / n + (Z / (2 * n)) ** 2)
    low, high = (middle - half) / (1 + Z**2 / n), (middle + half) / (1 + Z**2 / n)
    return np.where(p == 0, 0.0, low), np.where(p == 1, 1.0, high)


def success_rates(solved: Ints, runs: Ints) -> tuple[Floats, Floats, Floats]:
    """The shares solved and their intervals, from the counts of K tasks: `solved` is T×K.

    One task's seeds are independent. Several tasks count as n = p(1 − p) / v × (z / t)² runs, where
    v is the variance of p between tasks and t is Student's for K − 1 degrees of freedom. That n is
    kept between K and the number of runs, and is K where all or none are solved.
    """
    from scipy.special import stdtrit

    tasks, total = len(runs), runs.sum()
    share = solved.sum(axis=1) / total
    if tasks == 1:
        return share, *wilson(share, total)
    squares = ((solved - share[:, None] * runs) ** 2).sum(axis=1)
    variance = np.maximum(tasks / (tasks - 1) * squares / total**2, 1e-300)
    effective = share * (1 - share) / variance * (Z / stdtrit(tasks - 1, 1 - TAIL)) ** 2
    return share, *wilson(share, np.clip(effective, tasks, total))


def median(clusters: Clusters) -> Estimate:
    """The median of all the runs. A run that never finished has an infinite value."""
    return _bootstrap(clusters, _medians)


def geometric_mean(clusters: Clusters) -> Estimate:
    """That of all the runs, whose values are positive."""
    logs = _bootstrap([np.log(values).tolist() for values in clusters], _means)
    low, high = (None if end is None else float(np.exp(end)) for end in logs[1:])
    return Estimate(float(np.exp(logs.value)), low, high)


def _bootstrap(clusters: Clusters, statistic: Callable[[Floats, Ints], Floats]) -> Estimate:
    """A percentile interval, by drawing tasks, and then the runs of each, with replacement.

    `statistic` takes rows that are padded with NaN, and the number of values in each.
    """
    values = np.concatenate([np.asarray(cluster, dtype=float) for cluster in clusters])
    value = float(statistic(values[None], np.array([len(values)]))[0])
    if len(values) == 1:
        return Estimate(value)
    sizes = np.array([len(cluster) for cluster in clusters])
    firsts, tasks, widest = np.cumsum(sizes) - sizes, len(sizes), sizes.max()
    rng, rows, found = np.random.default_rng(BOOTSTRAP_SEED), CHUNK // (tasks * widest) + 1, []
    for done in range(0, RESAMPLES, rows):
        picked = rng.integers(tasks, size=(min(rows, RESAMPLES - done), tasks, 1))
        within = (rng.random((len(picked), tasks, widest)) * sizes[picked]).astype(np.int64)
        drawn = values[firsts[picked] + within]
        drawn[np.arange(widest) >= sizes[picked]] = np.nan
        found.append(statistic(drawn.reshape(len(picked), -1), sizes[picked].sum(axis=(1, 2))))
    # Order statistics, since nothing lies between a time and infinity.
    ordered, outside = np.sort(np.concatenate(found)), round(TAIL * RESAMPLES)
    return Estimate(
        value, min(float(ordered[outside]), value), max(float(ordered[~outside]), value)
    )


def _medians(rows: Floats, counts: Ints) -> Floats:
    ordered, each = np.sort(rows, axis=1), np.arange(len(rows))  # NaN goes last
    return (ordered[each, (counts - 1) // 2] + ordered[each, counts // 2]) / 2


def _means(rows: Floats, counts: Ints) -> Floats:
    return np.asarray(np.nansum(rows, axis=1) / counts)
