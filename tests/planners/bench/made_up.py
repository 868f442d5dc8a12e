"""Comparisons of made-up trials, for the outputs to write."""

from dataclasses import replace

import numpy as np

from planners.bench.summaries import compared
from planners.bench.trials import Trial

ODD_NAMES = (
    "=SUM(A1:A9)",
    r"\input{secret} 100% $x^2$ #1 a_b & c~d",
    "<b>bold</b> *star* [link](there) a|b `code`",
    "[first]; second; |>>>",
    "Łódź → 東京 λ=½ 😀",
    "two\nlines\x1b[31m",
    "a_name_that_goes_on_" * 7,
)


def comparison(
    planners, tasks=6, seeds=3, solving=0.85, timeout_s=10.0, groups=("doors", "stairs")
):
    """Each planner is slower and less sure than the one before."""
    rng, trials = np.random.default_rng(0), []
    names = [f"task {n}" for n in range(tasks)] if isinstance(tasks, int) else tasks
    for n, task in enumerate(names):
        labels = {
            "family": groups[n % len(groups)],
            "difficulty": ("easy", "medium", "hard")[n % 3],
        }
        for place, planner in enumerate(planners):
            rank = place / len(planners)
            for seed in range(seeds):
                trial = Trial(planner=planner, task=task, seed=seed, status="not_found", **labels)
                time = 0.002 * 10 ** (3 * rank + n % 3 / 3 + rng.normal(0, 0.25))
                if rng.random() >= solving * (1 - rank / 2) or time + 0.3 > timeout_s:
                    trials.append(replace(trial, search_s=timeout_s, total_s=timeout_s))
                    continue
                length = (8 + n) * (1 + rank * rng.uniform(0, 0.2))
                measures = {"search_s": time, "stage_one_s": time + 0.01, "total_s": time + 0.3}
                measures |= {"raw_length_m": 1.2 * length, "length_m": length, "duration_s": length}
                measures |= {"energy_kcal": length / 14, "mean_clearance_m": rng.uniform(0.2, 0.4)}
                measures |= {"least_clearance_m": rng.uniform(0.01, 0.05), "nodes": 40}
                timings = {"path": time, "verify": 0.2}
                trials.append(replace(trial, status="solved", timings=timings, **measures))
    settings = {
        name: {"planner": name.removesuffix("+fcl")}
        | ({"checker": "fcl"} if "+fcl" in name else {})
        for name in planners
    }
    found = compared(trials, suite=names[0], timeout_s=timeout_s, planners=settings)
    return replace(found, versions={"mannequin-planner": "1.2.3"}, machine="bench-1 (a processor)")
