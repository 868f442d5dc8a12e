"""Collision checks a second: our kernels against python-fcl, on the same random poses."""

import fcl
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from experiments.benchmarks.baseline import fcl_world
from experiments.benchmarks.reference import BOX, building
from worlds.index import box_hits

POSES, ROUNDS = 20_000, 7
HEIGHTS = (0.2, 1.8)  # m: where a body and its load are
SCENES = ("house.glb", "hospital.ply")


@pytest.fixture(scope="module")
def runs(report):
    found = {}
    yield found
    for scene in SCENES:
        if {(scene, "kernels"), (scene, "python-fcl")} <= found.keys():
            (ours, hit), (peer, truth) = found[scene, "kernels"], found[scene, "python-fcl"]
            report(
                f"Collision, {scene}: {ours * 1e6:.2f} us a pose against {peer * 1e6:.1f} us, "
                f"{peer / ours:.1f} times the rate; {truth.mean():.0%} collide, "
                f"{(hit != truth).sum()} of {POSES} answers differ"
            )
            assert not (truth & ~hit).any()


@pytest.mark.parametrize("engine", ["kernels", "python-fcl"])
@pytest.mark.parametrize("scene", SCENES)
def test_box_against_a_building(benchmark, runs, scene, engine):
    world, rng = building(scene), np.random.default_rng(0)
    low, high = np.column_stack([world.bounds[:, :2], HEIGHTS])
    centres = rng.uniform(low, high, (POSES, 3))
    rotations = Rotation.random(POSES, rng=rng).as_matrix()
    # FCL's transforms are built beforehand, so that only its own work is timed.
    transforms = [fcl.Transform(*pose) for pose in zip(rotations, centres, strict=True)]
    obstacles, box = fcl_world(world), fcl.CollisionObject(fcl.Box(*BOX.size))
    request = fcl.CollisionRequest()

    def with_fcl():
        hits = []
        for transform in transforms:
            box.setTransform(transform)
            hits.append(fcl.collide(box, obstacles, request, fcl.CollisionResult()))
        return np.array(hits) > 0

    def with_kernels():
        return box_hits(world, BOX.size, centres, rotations) >= 0

    benchmark.group = f"collision: {scene}"
    check = with_kernels if engine == "kernels" else with_fcl
    hits = benchmark.pedantic(check, rounds=ROUNDS, warmup_rounds=1)
    runs[scene, engine] = benchmark.stats.stats.median / POSES, hits
