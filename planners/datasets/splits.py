"""Training, validation and test, which are given whole scenes and so never share one."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence

from planners.datasets.recipes import SPLITS

_GOLDEN = (math.sqrt(5) - 1) / 2  # its multiples spread evenly over 0 to 1, however many are taken
_NEED = ("train", "test", "validation")  # the order in which few scenes are handed out


def split_at(number: int, weights: Sequence[float]) -> str:
    """That of a sample with a scene of its own. It stays as the dataset grows."""
    place = number * _GOLDEN % 1 * sum(weights)
    edges = zip(SPLITS, itertools.accumulate(weights), strict=True)
    return next(split for split, edge in edges if place < edge)


def scenes_of(marks: Sequence[frozenset[str]]) -> list[str]:
    """For each source, the least mark of all that are linked to it by shared marks."""
    groups: list[frozenset[str]] = []
    for own in marks:
        linked = own.union(*(group for group in groups if group & own))
        groups = [*(group for group in groups if not group & own), linked]
    return [min(next(group for group in groups if group & own)) for own in marks]


def splits_of(scenes: Sequence[str], weights: Sequence[float]) -> dict[str, str]:
    """Each split that has a weight gets a scene, if there are enough, and the rest go by weight.
    The scene of the most sources is for training. Neither the seed nor their order has a part."""
    wanted = dict(zip(SPLITS, weights, strict=True))
    counts = {split: 0 for split in _NEED if wanted[split]}
    given, uses = {}, Counter(scenes)
    for scene in sorted(uses, key=lambda scene: (-uses[scene], scene)):
        empty = [split for split, count in counts.items() if not count]
        given[scene] = (
            empty[0] if empty else max(counts, key=lambda s: wanted[s] / (counts[s] + 0.5))
        )
        counts[given[scene]] += 1
    return given
