"""Plan seeded random tasks, and check each solved one again with pybullet and python-fcl.

A run that was stopped goes on where it was. The exit status is 1 if a solved motion has a contact,
or if the planner raised, crashed or hung.
"""

import argparse
import sys
from pathlib import Path

from rich.console import Console

from experiments.trust.checking import MARGIN, REACH
from experiments.trust.summary import false_solved, summary
from experiments.trust.tasks import SHARED_WORLDS, families
from planners.batches import Run, run_batch
from worlds import InputError
from worlds.io.atomic import write_atomically


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m experiments.trust", description=__doc__)
    parser.add_argument("--tasks", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, help="by default, one for each core")
    parser.add_argument("--out", type=Path, default=Path("out/trust"))
    parser.add_argument(
        "--margin",
        type=float,
        default=MARGIN,
        help=f"the engines get every pose that may be this near a contact: up to {REACH:g} m",
    )
    options = parser.parse_args()
    if options.tasks < 1 or options.seed < 0 or not 0 <= options.margin <= REACH:
        parser.error(f"give --tasks from 1, --seed from 0, and --margin from 0 to {REACH:g}")
    runs = [
        Run(
            f"{family}-{number}",
            "experiments.trust.trials:trial",
            {"family": family, "number": number, "margin": options.margin},
            options.seed,
            group=family * (family in SHARED_WORLDS),
        )
        for number, family in enumerate(families(options.tasks))
    ]
    try:
        with Console(stderr=True).status("starting") as status:
            records = run_batch(
                runs, options.out, workers=options.workers, redo="changed", progress=status.update
            )
    except InputError as error:
        parser.error(str(error))
    print(text := summary(records))
    write_atomically({options.out / "summary.md": text.encode()})
    return int(bool(false_solved(records)) or not all(record.done for record in records))


if __name__ == "__main__":
    sys.exit(main())
