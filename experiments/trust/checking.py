"""A second check of a motion's collisions, which shares no code with the verifier.

Nothing may touch: not a foot the ground, nor a resting load its support. The one allowance is the
verifier's own, that a carrier's hands may sink 2 mm into the load.
"""

import itertools
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from experiments.trust.culling import Near, near_capsules, near_triangles
from experiments.trust.engines import Bullet, Fcl
from experiments.trust.samples import RATE, Samples, sampled
from mannequin import Motion
from mannequin.skeleton import BODY_COUNT, BODY_NAMES, FOOT, HAND, SELF_PAIRS
from planners import Task
from worlds.arrays import Bools, Floats, Ints

HAND_SINK = 0.002  # m
MARGIN = 0.001  # m: the engines get every pose that the broad phase cannot show to be this clear
REACH = 0.01  # m: the greatest gap that is measured
SPELL = 30 * RATE  # samples, in each of which the engines also get each part's nearest pose
PAIRS = (
    "body-world",
    "foot-world",
    "load-world",
    "body-load",
    "hand-load",
    "body-self",
    "carriers",
)

_OTHERS = np.argwhere(np.ones((BODY_COUNT, BODY_COUNT))) + (0, BODY_COUNT)


class Finding(NamedTuple):
    """For one kind of pair: the poses that each engine was asked about and found to touch, and
    pybullet's least gap in metres, with where that is."""

    asked: int
    bullet: int
    fcl: int
    gap: float
    frame: float
    part: str


class _Answers(NamedTuple):
    pair: str
    sample: Ints
    part: Ints  # a body, or -1 for the load
    gaps: Floats
    touch: Bools


def check(task: Task, motion: Motion, way: str, margin: float = MARGIN) -> dict[str, Finding]:
    """What the engines find for each of PAIRS that comes within REACH."""
    samples = sampled(motion, task.people, task.load, way)
    with closing(Bullet(REACH)) as bullet:
        answers = list(_Checker(task, samples, (bullet, Fcl()), margin).answers())
    findings = {}
    for pair in PAIRS:
        if own := [each[1:] for each in answers if each.pair == pair and len(each.sample)]:
            sample, part, gaps, touch = map(np.concatenate, zip(*own, strict=True))
            n, counts = gaps.argmin(), (len(gaps), int((gaps < 0).sum()), int(touch.sum()))
            name = "load" if part[n] < 0 else BODY_NAMES[part[n] % BODY_COUNT]
            findings[pair] = Finding(*counts, float(gaps[n]), int(sample[n]) / RATE, name)
    return findings


class _Checker:
    def __init__(
        self, task: Task, samples: Samples, engines: tuple[Bullet, Fcl], margin: float
    ) -> None:
        self.samples, self.engines, self.margin = samples, engines, margin
        self.is_box = task.load is not None and task.load.size is not None
        self.world = task.world.vertices[task.world.faces] - samples.origin
        capsules = samples.capsules.reshape(len(samples.capsules), -1, 7)
        self.ends = capsules[..., :6].reshape(len(capsules), -1, 2, 3)
        self.radii = capsules[::RATE, :, 6].max(axis=0)
        self.body = np.arange(len(self.radii)) % BODY_COUNT

    def answers(self) -> Iterator[_Answers]:
        samples, ends = self.samples, self.ends
        feet = np.isin(self.body, FOOT)
        yield from self._to_mesh(ends, self.radii, self.world, feet, "body-world", "foot-world")
        facing = Rotation.from_euler("z", samples.headings[:, None]).as_matrix()
        about = _seen(ends, facing, ends[:, 0].mean(axis=1))  # where boxes round the limbs fit
        people = range(0, len(self.radii), BODY_COUNT)
        yield from self._to_capsules(
            about, np.vstack([SELF_PAIRS + n for n in people]), "body-self"
        )
        if len(people) > 1:
            yield from self._to_capsules(about, _OTHERS, "carriers")
        if samples.load is not None:
            hands = np.isin(self.body, HAND) & samples.holding.repeat(BODY_COUNT)
            beside = _seen(ends, samples.R_world_load, samples.middles)
            radii = self.radii - HAND_SINK * hands
            yield from self._to_mesh(beside, radii, samples.load, hands, "body-load", "hand-load")
            yield from self._load_to_world(samples.load)

    def _to_mesh(
        self, ends: Floats, radii: Floats, triangles: Floats, special: Bools, *pairs: str
    ) -> Iterator[_Answers]:
        near = near_triangles(ends, radii, triangles, REACH)
        sample, part = self._chosen(near.sample, near.part, near.bound, ends)
        if len(sample):
            capsules, mesh = _capsules(ends, radii, sample, part), triangles[np.unique(near.other)]
            gaps, touch = (engine.capsules_to_mesh(capsules, mesh) for engine in self.engines)
            for pair, own in zip(pairs, (~special[part], special[part]), strict=True):
                yield _Answers(pair, sample[own], part[own], gaps[own], touch[own])

    def _to_capsules(self, ends: Floats, pairs: Ints, pair: str) -> Iterator[_Answers]:
        near, count = near_capsules(ends, self.radii, pairs, REACH), len(self.radii)
        sample, both = self._chosen(near.sample, near.part * count + near.other, near.bound)
        if len(sample):
            one, other = (_capsules(ends, self.radii, sample, n) for n in np.divmod(both, count))
            gaps, touch = (engine.capsules_to_capsules(one, other) for engine in self.engines)
            yield _Answers(pair, sample, both // count, gaps, touch)

    def _load_to_world(self, load: Floats) -> Iterator[_Answers]:
        turns, middles, half = self.samples.R_world_load, self.samples.middles, load.max((0, 1))
        corners = np.array(list(itertools.product(*zip(-half, half, strict=True))))
        corners = (corners @ turns.swapaxes(1, 2) + middles[:, None])[:, None]
        near = near_triangles(corners, np.zeros(1), self.world, REACH)
        local = (self.world[near.other] - middles[near.sample, None]) @ turns[near.sample]
        beyond = (np.maximum(local.min(axis=1), -local.max(axis=1)) - half).max(axis=1)
        near = near._replace(bound=np.maximum(near.bound, beyond))
        near = Near._make(values[near.bound <= REACH] for values in near)
        sample, _ = self._chosen(near.sample, near.part, near.bound, corners)
        if not len(sample):
            return
        poses = np.column_stack([middles[sample], Rotation.from_matrix(turns[sample]).as_quat()])
        if self.is_box:
            mesh = self.world[np.unique(near.other)]
            gaps, touch = (engine.box_to_mesh(2 * half, poses, mesh) for engine in self.engines)
        else:
            faces = [near.other[near.sample == n] for n in sample]
            gaps, touch = (e.mesh_to_mesh(load, poses, faces, self.world) for e in self.engines)
        yield _Answers("load-world", sample, np.full(len(sample), -1), gaps, touch)

    def _chosen(
        self, sample: Ints, part: Ints, bound: Floats, points: Floats | None = None
    ) -> tuple[Ints, Ints]:
        """The poses for the engines, once each. A part whose `points` are just where they were in
        the sample before has been asked about already."""
        if points is not None:
            moved = (points[sample, part] != points[sample - 1, part]).any(axis=(1, 2))
            sample, part, bound = (
                values[moved | (sample == 0)] for values in (sample, part, bound)
            )
        count, order = len(self.ends), np.argsort(bound)
        _, nearest = np.unique((part * count + sample // SPELL)[order], return_index=True)
        keep = np.append(order[nearest], np.flatnonzero(bound <= self.margin))
        part, sample = np.divmod(np.unique(part[keep] * count + sample[keep]), count)
        return sample, part


def _seen(ends: Floats, R_world_base: Floats, origins: Floats) -> Floats:
    """Points S×K×2×3, in a frame that moves."""
    flat = ends.reshape(len(ends), -1, 3)
    return ((flat - origins[:, None]) @ R_world_base).reshape(ends.shape)


def _capsules(ends: Floats, radii: Floats, sample: Ints, part: Ints) -> Floats:
    return np.column_stack([ends[sample, part].reshape(-1, 6), radii[part]])
