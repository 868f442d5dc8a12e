"""Wood, Hoffman and Wazny, section 1.1.1: Dijkstra's search against A*, on 100 × 100 cells.

    python -m experiments.routes.terrain FOLDER

The three tests have the paper's ends, but seeded hills in place of Google Earth's. Its own method
multiplies watts by metres, and estimates by pricing the straight line to the goal, which is no
lower bound. On these hills that estimate, as printed, does no harm. The paper's few nodes and
dearer routes appear once it is too high, as the doubled estimate shows. Ours never overestimates.
"""

import heapq
import itertools
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from experiments.routes.scenes import hills_round
from mannequin import Going, energy_model
from planners import Place, Routing, Settings, Task, route

# The start, the goal, and the nodes that the paper's Dijkstra and A* tested.
TESTS = (
    ((35.298133, -120.655797), (35.300775, -120.661711), 4371, 184),
    ((35.138867, -120.563111), (35.131772, -120.511756), 5129, 132),
    ((35.160444, -120.530703), (35.131772, -120.511756), 1756, 127),
)
SPEED = 1.34  # m/s
MOVES = np.array([move for move in itertools.product((-1, 0, 1), repeat=2) if any(move)])
PANDOLF = energy_model("pandolf")


def watt_metres(terrain, sources, targets):
    """The paper's weights of straight lines between cells (column, row): equations 1 to 4."""
    run = np.hypot(*(np.subtract(targets, sources) * terrain.cell_sizes.mean(axis=0)).T) + 1e-9
    before, after = (terrain.heights[*np.transpose(cells)[::-1]] for cells in (sources, targets))
    return run * PANDOLF.equation(Going(SPEED, (after - before) / run))


def papers_search(terrain, start, goal, greed):
    """The cells of the route, the nodes tested, and the route's weight."""
    best, before, tested, queue = {start: 0.0}, {start: None}, set(), [(0.0, start)]
    while (cell := heapq.heappop(queue)[1]) != goal:
        if cell in tested:
            continue
        tested.add(cell)
        near = MOVES + cell
        near = near[((near >= 0) & (near < terrain.heights.shape[::-1])).all(axis=1)]
        weights, estimates = watt_metres(terrain, cell, near), watt_metres(terrain, near, goal)
        for other, weight, estimate in zip(
            map(tuple, near.tolist()), weights, estimates, strict=True
        ):
            if other not in tested and best[cell] + weight < best.get(other, np.inf):
                best[other], before[other] = best[cell] + weight, cell
                heapq.heappush(queue, (best[other] + estimate * greed, other))
    cells = [goal]
    while before[cells[-1]] is not None:
        cells.append(before[cells[-1]])
    return np.array(cells[::-1]), len(tested), best[goal]


def compare(number, plot):
    first, last, *reported = TESTS[number]
    terrain = hills_round(first, last, seed=number)
    ends = np.array([terrain.locate(*first), terrain.locate(*last)])
    start, goal = map(tuple, np.round(terrain.to_cells(ends)).astype(int).tolist())
    plot.imshow(terrain.heights, "gist_earth", alpha=0.7)
    plot.set_title(f"test {number + 1}")
    print(f"\ntest {number + 1}; the paper tested {reported[0]} and {reported[1]} nodes")
    for name, greed in (("Dijkstra", 0), ("A*", 1), ("A*, doubled", 2)):
        cells, tested, weight = papers_search(terrain, start, goal, greed)
        plot.plot(*cells.T, ":", label=f"the paper's {name}")
        print(f"  the paper's {name:12} {tested:5} nodes {weight / 1000:9.1f} kW·m")
    places = map(Place, terrain.to_world(np.array([start, goal], dtype=float)))
    routing = Routing(model="pandolf", pace="steady", when_tired="ignore", any_angle=False)
    task = Task(terrain, *places, settings=Settings(speed=SPEED), routing=routing)
    variants = {
        "Dijkstra": replace(task, routing=replace(routing, method="dijkstra")),
        "A*": task,
        "any angle": replace(task, routing=replace(routing, any_angle=True)),
        "shortest": replace(task, routing=replace(routing, any_angle=True), cost="distance"),
    }
    route(task)  # The kernels are loaded before any clock starts.
    for name, variant in variants.items():
        began = time.perf_counter()
        way = route(variant, compare=False).way
        plot.plot(*terrain.to_cells(way.path[:, :2]).T, label=f"our {name}")
        print(
            f"  our {name:20} {way.expanded:5} nodes {way.energy_kcal:9.2f} kcal "
            f"{way.length_m:6.0f} m {way.climb_m:4.0f} m up {time.perf_counter() - began:6.3f} s"
        )


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    figure = Figure((15, 5.6), layout="constrained")
    for number, plot in enumerate(figure.subplots(1, len(TESTS))):
        compare(number, plot)
    figure.legend(*plot.get_legend_handles_labels(), loc="outside lower center", ncols=7)
    figure.savefig(folder / "terrain.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
