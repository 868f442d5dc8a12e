"""Searches of large grids: against scikit-image's MCP_Geometric, and the memory of the command."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import rasterio
from scipy.ndimage import zoom
from skimage.graph import MCP_Geometric

from experiments.benchmarks.processes import MEASURED
from experiments.routes.scenes import hills
from planners import Place, Routing, Task, cost_map, route
from worlds import Terrain

SIDE, LARGE, ROUNDS = 2000, 6000, 5
CELL = 30.0  # m
FACTORS = np.linspace(1.0, 10.0, 200)
GRID = Routing(method="dijkstra", any_angle=False, pace="steady", max_ground_slope=45)
COVERS = {
    "patches": lambda: hills((SIDE, SIDE), len(FACTORS) - 1, seed=0, size=20).round(),
    "noise": lambda: np.random.default_rng(0).integers(len(FACTORS), size=(SIDE, SIDE)),
}


def by_the_ground(going):
    """The peer's problem: a metre costs its cell's factor, whichever way it is walked."""
    return going.speed * going.terrain


def mountains(side):
    return zoom(hills((side // 4, side // 4), 1200.0, seed=1, size=12), 4, order=1)


def corner_to_corner(terrain, **more):
    ends = terrain.to_world(np.array([[0.0, 0.0], np.subtract(terrain.heights.shape, 1.0)]))
    return Task(terrain, *map(Place, ends), **more)


@pytest.fixture(scope="module")
def runs(report):
    found = {}
    yield found
    for cover in COVERS:
        if {(cover, "ours"), (cover, "MCP_Geometric")} <= found.keys():
            (ours, costs), (peer, truth) = found[cover, "ours"], found[cover, "MCP_Geometric"]
            worst = np.abs(costs[1:] / truth[1:] - 1.0).max()
            report(
                f"Grid of {cover}: {ours:.3f} s against {peer:.2f} s, {peer / ours:.1f} times as "
                f"fast; the costs differ by at most {worst:.0e} of themselves"
            )
            assert worst < 1e-6


@pytest.mark.parametrize("engine", ["ours", "MCP_Geometric"])
@pytest.mark.parametrize("cover", COVERS)
def test_costs_from_a_corner(benchmark, runs, cover, engine):
    """Each side goes from its arrays to the cost of every cell."""
    types, flat = COVERS[cover]().astype(np.uint8), np.zeros((SIDE, SIDE), np.float32)
    weights = FACTORS[types]

    def ours():
        terrain = Terrain(flat, (1, 0, 0, 0, 1, 0), cover=types, ground_types=FACTORS)
        return cost_map(corner_to_corner(terrain, cost=by_the_ground, routing=GRID)).values

    def peer():
        return MCP_Geometric(weights).find_costs([(0, 0)])[0]

    benchmark.group = f"isotropic grid: {cover}"
    costs = benchmark.pedantic(ours if engine == "ours" else peer, rounds=ROUNDS, warmup_rounds=1)
    runs[cover, engine] = benchmark.stats.stats.median, costs


@pytest.mark.parametrize("search", ["cost map", "Dijkstra", "A*", "A*, any angle"])
def test_directed_energy_over_mountains(benchmark, report, search):
    terrain = Terrain(mountains(SIDE), (CELL, 0, 0, 0, CELL, 0))
    method = "astar" if search.startswith("A*") else "dijkstra"
    routing = replace(GRID, method=method, any_angle="any" in search, pace="tobler")
    task = corner_to_corner(terrain, routing=routing)

    def kcal():
        if search == "cost map":
            return cost_map(task).values[-1, -1]
        return route(task, compare=False).way.energy_kcal

    benchmark.group = "directed energy"
    spent = benchmark.pedantic(kcal, rounds=ROUNDS, warmup_rounds=1)
    report(
        f"Energy over mountains, {search}: {benchmark.stats.stats.median:.2f} s, {spent:.0f} kcal"
    )


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("options", [[], ["--cost-map"]])
def test_memory_on_a_large_grid(benchmark, report, tmp_path, options):
    placing = rasterio.Affine(CELL, 0, 400_000, 0, -CELL, 4_800_000)
    with rasterio.open(
        tmp_path / "large.tif", "w", "GTiff", LARGE, LARGE, 1, "EPSG:32612", placing, "float32"
    ) as file:
        file.write(mountains(LARGE), 1)
    start, goal = (list(placing * (at, at)) for at in (0.5, LARGE - 0.5))
    task = tmp_path / "task.toml"
    task.write_text(f'world.file = "large.tif"\nstart.position = {start}\ngoal.position = {goal}\n')
    command = [sys.executable, "-c", MEASURED, "route", task, "--out", tmp_path / "out", *options]
    benchmark.group = "the whole command on a large grid"
    output = benchmark.pedantic(subprocess.check_output, (command,), {"text": True})
    assert output.startswith("solved")
    seconds, peak = benchmark.stats.stats.median, int(output.split()[-1]) / 1024
    report(
        f"`mannequin {' '.join(['route', *options])}` on {LARGE}²: {seconds:.0f} s, {peak:.0f} MB"
    )
