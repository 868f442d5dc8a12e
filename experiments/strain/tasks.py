"""The tasks of the comparison: the example carries, then other people, loads and jobs."""

from collections.abc import Iterator

from experiments.blocks import world_of
from experiments.examples import EXAMPLES
from experiments.routes.scenes import BRIDGE_ENDS, footbridge
from mannequin import Load, Mannequin
from planners import Place, Task, read_task
from worlds import World
from worlds.shapes import box

CARTON, CRATE = Load.box((0.3, 0.4, 0.3), 10), Load.box((0.4, 0.5, 0.35), 20)
SMALL, LARGE = Mannequin(1.55, 54, "female"), Mannequin(1.88, 100, "male")
WEST, EAST = Place((-3, -2, 0)), Place((3, -2, 0))
TABLE, SHELF = 0.75, 1.3  # m


def hall(**contents: tuple) -> World:
    """A floor of 12 × 8 m, with boxes that are given by their spans along x, y and z."""
    spans = {"floor": ((-6, 6), (-4, 4), (-0.1, 0))} | contents
    meshes = {name: box(*each) for name, each in spans.items()}
    return world_of(meshes)


def tasks() -> Iterator[tuple[str, Task]]:
    for name in ("factory", "balcony", "monkey_bars", "piano", "lamp"):
        yield f"{name}.toml", read_task(EXAMPLES / f"{name}.toml")
    yield "open floor, 20 kg", Task(hall(), WEST, EAST, CRATE)
    yield "open floor, no load", Task(hall(), WEST, EAST)
    duct = hall(duct=((-0.2, 0.2), (-4, 1.5), (1.62, 2.2)))
    yield "a low duct, 20 kg", Task(duct, WEST, EAST, CRATE)
    yield "a low duct, a tall man", Task(duct, WEST, EAST, CARTON, LARGE)
    bridge = footbridge(6.0), *map(Place, BRIDGE_ENDS)
    yield "a footbridge, 20 kg", Task(*bridge, CRATE)
    yield "a footbridge, a small woman", Task(*bridge, CARTON, SMALL)
    shop = hall(
        table=((2.6, 3.4), (-0.6, 0.6), (TABLE - 0.04, TABLE)),
        shelf=((-3.3, -2.8), (-1, 1), (SHELF - 0.03, SHELF)),
    )
    floor, table, shelf = Place((0, 1, 0)), Place((2.85, 0, TABLE)), Place((-3.0, 0, SHELF))
    for name, load, person, pick, put in (
        ("floor to table, 10 kg", CARTON, Mannequin(), floor, table),
        ("floor to table, 20 kg", CRATE, LARGE, floor, table),
        ("table to floor, a small woman", CARTON, SMALL, table, floor),
        ("shelf to table, 10 kg", CARTON, Mannequin(), shelf, table),
        ("table to shelf, 20 kg", CRATE, LARGE, table, shelf),
    ):
        yield name, Task(shop, WEST, put, load, person, pick=pick, put=put)
