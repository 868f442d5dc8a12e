"""Mousas, Newbury and Anagnostopoulos (2014), figures 1, 6, 7 and 9: over the steps, or round.

    python -m experiments.routes.stairs FOLDER

The paper's arithmetic makes one step up as dear as 65 on the floor, since it adds rates of oxygen
uptake in mixed units. So it goes round where a person, by any of the models, saves energy by not.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from experiments.routes.scenes import BRIDGE_ENDS, CELL, ENDS, LOW, ROOMS, footbridge, room
from mannequin import Going, Load
from planners import Place, Routing, Task, plan, route

# Equation 2 with 1/0.95 steps a second for the speed, at 13%; equation 5 at 50 steps a minute.
FLOOR_STEP = (0.1 + 1.8 * 0.13) / 0.95
STEP_UP, STEP_DOWN = (0.2 + share * 1.8 * LOW * 50 for share in (1.0, 0.33))
DOOR, LOADS = 15.4, (2.0, 40.0)  # m to the footbridge's level door; kg


def papers_cost(going: Going) -> np.ndarray:
    """The paper's sum over steps, as a cost for each second."""
    steps = np.where(going.rising > 0, STEP_UP, -STEP_DOWN) * going.rising / LOW
    return FLOOR_STEP * going.speed / np.hypot(1, going.grade) / CELL + steps


VARIANTS = {
    "shortest, 8 moves": ("distance", Routing(method="dijkstra", any_angle=False)),
    "the paper's energy": (papers_cost, Routing(method="dijkstra", any_angle=False)),
    "least energy, LCDA": ("energy", Routing()),
    "least energy, ACSM": ("energy", Routing(model="acsm")),
    "corridor, shortest": ("distance", Routing(method="corridor")),
    "corridor, LCDA": ("energy", Routing(method="corridor")),
}


def compare_rooms(folder: Path) -> None:
    figure = Figure((4 * len(ROOMS), 4.6), layout="constrained")
    print(f"{'room':12} {'route':20} {'metres':>7} {'climb':>6} {'kcal':>6}")
    for name, plot in zip(ROOMS, figure.subplots(1, len(ROOMS)), strict=True):
        task = Task(room(name), *map(Place, ENDS))
        side = CELL * len(task.world.heights)
        shades = np.nan_to_num(task.world.heights, nan=1.0)
        plot.imshow(shades, "Greys", vmin=0, vmax=1, extent=(0, side, 0, side))
        plot.set_title(name)
        for label, (cost, routing) in VARIANTS.items():
            way = route(replace(task, cost=cost, routing=routing), compare=False).way
            plot.plot(*way.path[:, :2].T, ":" if "corridor" in label else "-", label=label)
            figures = f"{way.length_m:7.1f} {way.climb_m:6.2f} {way.energy_kcal:6.2f}"
            print(f"{name:12} {label:20} {figures}")
    figure.legend(
        *plot.get_legend_handles_labels(), loc="outside lower center", ncols=len(VARIANTS)
    )
    figure.savefig(folder / "stairs.png")


def compare_walks() -> None:
    """Verified whole-body walks over the footbridge, or round it."""
    print(f"\n{'load':>7} {'cost':9} {'way':6} {'metres':>7} {'seconds':>8} {'kcal':>6}")
    world = footbridge(DOOR)
    for mass in LOADS:
        for cost in ("distance", "energy"):
            load = Load.box((0.3, 0.5, 0.3), mass)
            result = plan(Task(world, *map(Place, BRIDGE_ENDS), load, cost=cost))
            way = "round" if result.motion.q[:, 0, 1].max() > DOOR / 2 else "over"
            figures = f"{result.length_m:7.1f} {result.duration_s:8.1f} {result.energy_kcal:6.2f}"
            print(f"{mass:4.0f} kg {cost:9} {way:6} {figures}")


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    compare_rooms(folder)
    compare_walks()


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
