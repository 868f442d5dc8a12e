"""What the page that compares two layouts says and shows."""

import numpy as np

from planners.crowds.comparison import CONFIDENCE, COSTS, Comparison, Measure
from planners.report.contents import Contents, Table, count_figure, numeral
from planners.report.grounds import grounds_of, origin_of

NEAR = 1000.0  # m, within which two layouts are taken to share their coordinates


def of_comparison(comparison: Comparison) -> Contents:
    results, names, better = comparison.results, comparison.names, comparison.better
    origins = [origin_of(result.crowd) for result in results]
    if np.linalg.norm(origins[1] - origins[0]) < NEAR:
        origins[1] = origins[0]
    duration = max(result.duration_s for result in results)
    sides = [
        grounds_of(result.crowd, result.usage, duration, origin)
        | {"name": name, "origin": origin.tolist()}
        for name, result, origin in zip(names, results, origins, strict=True)
    ]
    costs = [
        {"label": label, "unit": unit, "sides": list(comparison.by_person(key))}
        for key, (label, unit) in COSTS.items()
    ]
    seeds = comparison.seeds
    notes = [
        f"The maps are of seed {seeds[0]}, and both mean densities are over the longer run's time.",
        not comparison.alike.all()
        and f"{np.count_nonzero(~comparison.alike):,} of {comparison.alike.size:,} days are left "
        "out of the costs: they were unfinished, or gave up more visits in one layout.",
        *dict.fromkeys(note for side in sides for note in side["notes"]),
    ]
    headline = "neither layout is better" if better is None else f"{names[better]} is better"
    return Contents(
        "Comparison",
        "solved" if comparison.solved else "not_found",
        comparison.verdict,
        {},
        {"sides": sides, "names": comparison.people, "costs": costs},
        [
            count_figure(len(comparison.people), "person", "people"),
            count_figure(len(seeds), "seed", "seeds"),
        ],
        notes=[note for note in notes if note],
        headline=headline if len(seeds) > 1 and not comparison.faults else "no verdict",
    )


def measures_of(comparison: Comparison) -> Table:
    heads = ("", *comparison.names, "Change", f"{CONFIDENCE:.0%} interval")
    return [heads, *map(_row, comparison.measures.values())]


def _row(measure: Measure) -> tuple[str, ...]:
    title = ", ".join(filter(None, [measure.label.capitalize(), measure.unit]))
    interval = " to ".join(map(_signed, measure.interval or ())) or "–"
    change = _signed(measure.difference)
    return title, numeral(measure.first), numeral(measure.second), change, interval


def _signed(value: float) -> str:
    return ("+" if value > 0 else "−" if value < 0 else "") + numeral(abs(value))
