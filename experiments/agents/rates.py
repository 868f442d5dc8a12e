"""How many random courses each mode of an agent gets through, and how many end in a collision.

python -m experiments.agents.rates [COUNT [FIRST_SEED]]
"""

import sys
import tempfile
from statistics import median
from typing import NamedTuple

from experiments.agents.courses import course
from planners import batches, simulate
from planners.agents.scenario import MODES, Mode

COLLISIONS = ("collision", "self_collision", "load_collision", "inside_solid")


class Run(NamedTuple):
    seed: int
    solved: bool
    collided: bool
    faulty: bool  # in any way
    seconds: float
    reason: str


def run(mode: Mode, seed: int) -> Run:
    done = simulate(course(seed, mode)[0], seed=seed)
    collided = any(fault.kind in COLLISIONS for fault in done.faults)
    return Run(seed, done.solved, collided, bool(done.faults), done.duration_s or 0.0, done.reason)


def attempt(call: batches.Call) -> Run:
    return run(call.arguments["mode"], call.seed)


def attempts(mode: Mode, seeds: range) -> list[Run]:
    """A run that crashes counts as a fault."""
    function, given = "experiments.agents.rates:attempt", {"mode": mode}
    runs = [batches.Run(str(seed), function, given, seed) for seed in seeds]
    with tempfile.TemporaryDirectory() as folder:
        records = batches.run_batch(runs, folder, prepare="planners.agents.warmup:prepare")
    return [
        Run(*each.value) if each.done else Run(each.seed, False, False, True, 0.0, each.error)
        for each in records
    ]


def summary(mode: Mode, runs: list[Run]) -> str:
    seconds = [each.seconds for each in runs if each.solved]
    return (
        f"{mode:8} arrived {len(seconds)} of {len(runs)} ({len(seconds) / len(runs):.1%}), in "
        f"{median(seconds or [0]):.0f} s at the median; {sum(each.collided for each in runs)} "
        f"collided, and {sum(each.faulty for each in runs)} had a fault of any kind"
    )


def main(count: int = 200, first: int = 1000) -> None:
    """The seeds under 1000 are those that the agent was tuned on."""
    for mode in MODES:
        runs = attempts(mode, range(first, first + count))
        print(summary(mode, runs), flush=True)
        for each in runs:
            if each.faulty or not (each.solved or mode == "nets"):
                print(f"  {each.seed}: {each.reason}")


if __name__ == "__main__":
    numbers = sys.argv[1:]
    usable = len(numbers) <= 2 and all(map(str.isdecimal, numbers)) and numbers[:1] != ["0"]
    main(*map(int, numbers)) if usable else sys.exit(__doc__)
