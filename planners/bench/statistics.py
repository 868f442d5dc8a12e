"""Intervals for runs that come in clusters: the seeds of one task are more alike than two tasks.

Nothing here is random. With one run in each cluster they are the textbook's: Wilson's for a share,
the order statistics' for a median, and Student's for a mean.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import bdtr, stdtrit

from planners.bench.comparisons import Estimate
from planners.shares import TAIL, Z
from worlds.arrays import Floats, Ints

Clusters = Sequence[Sequence[float]]  # the values of each one's runs; none is empty


def effective_runs(hits: Ints, runs: Ints) -> Floats:
    """How many independent runs would give each of T shares as surely as K clusters do. `hits` is
    T×K, and `runs` K.

    It is p(1 − p) / v × (z / t)², after Korn and Graubard (1998), where v is the variance of p
    between clusters and t is Student's for K − 1 degrees of freedom. It is kept between K and the
    number of runs, and is K where all or none are hits.
    """
    count, total = len(runs), runs.sum()
    if count == 1:
        return np.ones(len(hits))
    share = hits.sum(axis=1) / total
    variance = np.maximum(_variance(hits - share[:, None] * runs, total), 1e-300)
    return np.asarray(np.clip(share * (1 - share) / variance * (Z / _t(count)) ** 2, count, total))


def median(clusters: Clusters) -> Estimate:
    """The median of all the runs, of which one that never finished has an infinite value.

    Of n independent runs, the interval is from the k-th least to the k-th greatest, with the
    largest k that a fair coin's heads in n throws fall short of at most 2.5% of the time. Clusters
    count as the `effective_runs` of the share below the median, as in Woodruff (1952).
    """
    values = np.sort(np.concatenate(clusters))
    total = len(values)
    middle = float(values[(total - 1) // 2] + values[total // 2]) / 2
    below = np.array([[sum(value <= middle for value in cluster) for cluster in clusters]])
    worth = int(effective_runs(below, _sizes(clusters))[0])
    rank = int((bdtr(np.arange(worth), worth, 0.5) <= TAIL).sum())
    if not rank:
        return Estimate(middle)
    outside = math.ceil((rank - 0.5) * total / worth) - 1
    return Estimate(middle, float(values[outside]), float(values[~outside]))


def geometric_mean(clusters: Clusters) -> Estimate:
    """That of all the runs, which are positive, by Student's interval for the mean logarithm."""
    sums, runs = np.array([sum(map(math.log, each)) for each in clusters]), _sizes(clusters)
    mean = sums.sum() / runs.sum()
    if len(clusters) < 3:  # Two would give t = 12.7, and ends many powers of ten apart.
        return Estimate(math.exp(mean))
    half = _t(len(clusters)) * math.sqrt(_variance(sums - mean * runs, runs.sum()))
    return Estimate(math.exp(mean), math.exp(mean - half), math.exp(mean + half))


def _variance(residuals: Floats, total: int) -> Floats:
    """That of a mean of `total` runs, from each cluster's sum of their differences from it."""
    count = residuals.shape[-1]
    return np.asarray(count / (count - 1) * (residuals**2).sum(axis=-1) / total**2)


def _t(count: int) -> float:
    return float(stdtrit(count - 1, 1 - TAIL))


def _sizes(clusters: Clusters) -> Ints:
    return np.array([len(cluster) for cluster in clusters])
