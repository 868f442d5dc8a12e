"""Collision checks a second: our kernels against python-fcl, on the same random poses."""

import fcl
import numpy as np
import pytest

from experiments.benchmarks.baseline import fcl_world
from experiments.benchmarks.reference import building
from experiments.benchmarks.shapes import POSES, SHAPES, scattered

ROUNDS = 7
SCENES = ("house.glb", "warehouse.obj", "hospital.ply", "office.dae")


@pytest.fixture(scope="module")
def runs(report):
    found = {}
    yield found
    for (scene, shape), engines in found.items():
        if len(engines) == 2:
            (ours, hit), (peer, truth) = engines["kernels"], engines["python-fcl"]
            report(
                f"Collision, {scene}, {shape}: {ours * 1e6:.3f} us a pose against "
                f"{peer * 1e6:.1f} us, {peer / ours:.1f} times the rate; "
                f"{truth.mean():.0%} collide, {(hit != truth).sum()} of {POSES} answers differ"
            )
            assert not (truth & ~hit).any()


@pytest.mark.parametrize("engine", ["kernels", "python-fcl"])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("scene", SCENES)
def test_shape_against_a_building(benchmark, runs, scene, shape, engine):
    world = building(scene)
    placed = scattered(world, shape)
    # FCL's transforms are built beforehand, so that only its own work is timed.
    transforms = [fcl.Transform(*p) for p in zip(placed.rotations, placed.centres, strict=True)]
    obstacles = world._derive("plain peer", lambda: fcl_world(world))
    moved, request = fcl.CollisionObject(placed.geometry), fcl.CollisionRequest()

    def with_fcl():
        hits = []
        for transform in transforms:
            moved.setTransform(transform)
            hits.append(fcl.collide(moved, obstacles, request, fcl.CollisionResult()))
        return np.array(hits) > 0

    benchmark.group = f"collision: {scene}, {shape}"
    check = placed.check if engine == "kernels" else with_fcl
    hits = benchmark.pedantic(check, rounds=ROUNDS, warmup_rounds=1)
    runs.setdefault((scene, shape), {})[engine] = benchmark.stats.stats.median / POSES, hits
