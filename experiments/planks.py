"""The longest level plank that `explain` gets round a right-angled corner, against geometry's.

`python -m experiments.planks --seeds 5` gives the table in docs/figures.md.
"""

import argparse
import math
import time
from dataclasses import dataclass

import numpy as np

from experiments.blocks import world_of
from mannequin import Load
from planners import Place, Settings, Task, explain, plan
from worlds.shapes import box

WALL = 0.1  # m thick
PLANK_HEIGHT, PLANK_MASS = 0.04, 4.0  # m, kg
TOO_LONG, TARGET = 1.1, 0.95  # of the bound: what `explain` is given; what has to pass
HEADINGS = {"either": (None, None), "inward": (90.0, 0.0), "outward": (270.0, 180.0)}


@dataclass(frozen=True)
class Corner:
    """Corridors `a` and `b` metres wide, between walls so `high`, and a plank so `thick`.

    The plank is held across the body at its middle, or `lengthwise` by one end. The carrier is
    `facing` the inner wall, the outer one or either. The whole is `turned` by so many degrees.
    """

    a: float
    b: float
    thick: float = 0.2
    high: float = 2.6
    facing: str = "either"
    lengthwise: bool = False
    move_load: bool = True
    turned: float = 0.0

    @property
    def bound(self) -> float:
        """The least over θ of a / sin θ + b / cos θ - thick / (sin θ cos θ). For a thin plank
        that is the ladder problem's (a^(2/3) + b^(2/3))^(3/2)."""
        angle = np.linspace(0.01, math.pi / 2 - 0.01, 20_000)
        sine, cosine = np.sin(angle), np.cos(angle)
        return float((self.a / sine + self.b / cosine - self.thick / (sine * cosine)).min())

    def task(self, share: float) -> Task:
        """With a plank of that share of the bound, from the one closed end to the other."""
        a, b, length = self.a, self.b, round(share * self.bound, 2)
        far, up = max(a, b) + TOO_LONG * self.bound + 1.0, (0.0, self.high)
        boxes = {
            "floor": ((-WALL, far + WALL), (-WALL, far + WALL), (-WALL, 0.0)),
            "south wall": ((-WALL, far), (-WALL, 0.0), up),
            "west wall": ((-WALL, 0.0), (0.0, far), up),
            "inner wall": ((b, far), (a, far), up),
            "east wall": ((far, far + WALL), (-WALL, a + WALL), up),
            "north wall": ((-WALL, b + WALL), (far, far + WALL), up),
        }
        meshes = {name: box(*sides).turned(self.turned) for name, sides in boxes.items()}
        world = world_of(meshes)
        size, out = (self.thick, length, PLANK_HEIGHT), far - 0.55 * self.bound - 0.2
        aside = {"either": 0.0, "inward": -0.1, "outward": 0.1}[self.facing]
        ends = complex(out, a / 2 + aside), complex(b / 2 + aside, out)
        if self.lengthwise:
            size, ends = (length, self.thick, PLANK_HEIGHT), (far - 0.4 + 0.5j * a, b / 2 + 1j * a)
        start, goal = (
            Place((at.real, at.imag, 0.0), None if heading is None else heading + self.turned)
            for at, heading in zip(
                np.array(ends) * np.exp(1j * math.radians(self.turned)),
                HEADINGS[self.facing],
                strict=True,
            )
        )
        load = Load.box(size, PLANK_MASS, level=True)
        return Task(world, start, goal, load, settings=Settings(move_load=self.move_load))

    def longest(self, seed: int = 0) -> float:
        """The length, in metres, to which `explain` cuts a plank that is too long."""
        remedies = explain(self.task(TOO_LONG), seed=seed, timeout=math.inf).remedies
        cut = [remedy.change["size"] for remedy in remedies if remedy.kind == "shorter-load"]
        return float(max(cut[0])) if cut else math.nan


CORNERS = {
    # The fingers lie wholly under a plank 0.2 m thick, so nothing of the carrier binds.
    "equal": Corner(1.2, 1.2),
    "narrow": Corner(0.9, 0.9),
    "wide": Corner(1.8, 1.8),
    "unequal": Corner(1.0, 1.5),
    "very unequal": Corner(2.0, 0.9),
    "askew": Corner(1.2, 1.5, turned=27.0),
    "walls 1.6 m high": Corner(1.2, 1.2, high=1.6),
    "still in the arms": Corner(1.2, 1.2, facing="inward", move_load=False),
    # They stick out from a thinner one.
    "thinner": Corner(1.2, 1.2, 0.1),
    "thinner, unequal": Corner(1.0, 1.5, 0.1),
    "thin": Corner(1.2, 1.2, 0.02),
    "thin, unequal": Corner(1.0, 1.5, 0.02),
    "thin, narrow": Corner(0.8, 0.8, 0.05),
    # The body is between the plank and the corner, or adds to the plank's length.
    "facing outward": Corner(1.2, 1.2, facing="outward"),
    "lengthwise": Corner(1.2, 1.2, lengthwise=True),
    "lengthwise, wide": Corner(1.8, 1.8, lengthwise=True),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", help="set-ups; by default, all")
    parser.add_argument("--seeds", type=int, default=0, help="plans at 95%% of each bound")
    arguments = parser.parse_args()
    for name in arguments.names or CORNERS:
        corner, began = CORNERS[name], time.process_time()
        longest = corner.longest()
        share = longest / corner.bound
        row = f"{name:20} bound {corner.bound:.2f} m, found {longest:.2f} m ({share:.1%})"
        row += f" in {time.process_time() - began:.0f} s"
        if arguments.seeds and share >= TARGET:
            task, solved, seconds = corner.task(TARGET), 0, []
            for seed in range(arguments.seeds):
                began = time.process_time()
                solved += plan(task, seed=seed).solved
                seconds.append(time.process_time() - began)
            row += f"; at {TARGET:.0%}, {solved} of {arguments.seeds} in {np.median(seconds):.2f} s"
            row += f" (median), {max(seconds):.2f} s at most"
        print(row, flush=True)


if __name__ == "__main__":
    main()
