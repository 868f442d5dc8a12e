"""Regenerate the tables and figures of the five papers, with ours beside theirs.

The exit status is 1 if an item failed, and 2 for bad input. A claim that does not hold for us is
a finding, and no failure.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from experiments.papers.items import Effort
from experiments.papers.page import index_page
from experiments.papers.registry import PAPERS, chosen
from experiments.papers.running import run
from worlds import InputError
from worlds.io.atomic import check_writable, write_atomically


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m experiments.papers", description=__doc__)
    several = {"action": "extend", "nargs": "+", "default": [], "metavar": "NAME"}
    keys = ", ".join(paper.key for paper in PAPERS)
    parser.add_argument("--out", type=Path, default=Path("out/papers"), help="default: out/papers")
    parser.add_argument("--paper", help=f"only these papers, of {keys}", **several)
    parser.add_argument("--item", help="only these items, such as wood-figure-3", **several)
    parser.add_argument("--quick", action="store_true", help="3 seeds, and small pictures")
    parser.add_argument("--list", action="store_true", help="name the items, and run none")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    effort = Effort.quick(options.out) if options.quick else Effort(options.out)
    index, outcomes = options.out / "index.html", []
    try:
        papers = chosen(options.paper, options.item)
        if options.list:
            for paper in papers:
                print(*(f"{paper.name_of(each):24} {each.title}" for each in paper.items), sep="\n")
            return 0
        check_writable(index)
        for outcome in run(papers, effort):
            print(f"{outcome.name:24} {outcome.seconds:6.1f} s  {outcome.verdict}", flush=True)
            print(outcome.log, end="", file=sys.stderr)
            outcomes.append(outcome)
        write_atomically({index: index_page(outcomes, effort).encode()})
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("stopped; the finished items have their files, but no new page", file=sys.stderr)
        return 130
    print(f"Open {index}")
    if failed := [outcome.name for outcome in outcomes if outcome.error]:
        print(f"error: {len(failed)} of {len(outcomes)} failed:", *failed, file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
