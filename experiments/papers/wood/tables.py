"""The three tables of section 1.1.1: Dijkstra's search against A*."""

import numpy as np

from experiments.papers.items import Claim, Effort, Finding, Table, item
from experiments.papers.wood.searches import GREEDS, TRIALS, ours, theirs

METHODS = {"Dijkstra": "dijkstra", "A*": "astar"}
REPEATS = 15  # of a search, at most, for its median time
FAR_FEWER = 13  # times: the least saving of nodes in their tables
SLIGHT = 0.01  # of a route's cost
HEADER = ("Search", "By", "Nodes", "Time, ms", "Cost over Dijkstra's, %")
DIFFERS = (
    "The ends and the 100 × 100 cells are theirs, but the hills are seeded ones of ours. Their "
    "times include asking Google Earth for each height, so they cannot be compared with ours. "
    "Their method is rerun in plain Python, and not timed."
)


def _compared(number: int, effort: Effort) -> Finding:
    trial, reruns = TRIALS[number], {name: theirs(number, name) for name in GREEDS}
    rows: list[tuple[str | int | float, ...]] = [
        (name, "their paper", nodes, round(1000 * seconds), "")
        for name, nodes, seconds in zip(METHODS, trial.nodes, trial.seconds, strict=True)
    ]
    extra = {name: each.weight / reruns["Dijkstra"].weight - 1 for name, each in reruns.items()}
    for name, each in reruns.items():
        rows.append(
            (name, "their method, rerun", len(each.tested), "", round(100 * extra[name], 2))
        )
    ways, times = {}, {}
    for name, method in METHODS.items():
        ways[name] = ours(number, method).way  # loads the kernels, before any clock starts
        repeats = range(min(effort.seeds, REPEATS))
        times[name] = float(np.median([ours(number, method).timings["search"] for _ in repeats]))
        dearer = round(100 * (ways[name].cost / ways["Dijkstra"].cost - 1), 2) + 0.0  # never -0.0
        rows.append((name, "ours", ways[name].expanded, round(1000 * times[name], 2), dearer))
    fewer = {
        name: len(reruns["Dijkstra"].tested) / len(each.tested) for name, each in reruns.items()
    }
    _, plain, doubled = GREEDS
    claims = [
        Claim(
            f"A* tests under 1/{FAR_FEWER} of the nodes that Dijkstra's search does.",
            fewer[plain] > FAR_FEWER,
            f"They report {trial.nodes[0] / trial.nodes[1]:.0f} times fewer. Their A*, as "
            f"described, tests {fewer[plain]:.1f} times fewer here, and ours "
            f"{ways['Dijkstra'].expanded / ways['A*'].expanded:.1f}. With its estimate doubled, "
            f"theirs tests {fewer[doubled]:.0f} times fewer.",
        ),
        Claim(
            "A*'s route costs very little more.",
            extra[plain] < SLIGHT,
            f"Theirs costs {extra[plain]:.2%} more here, or {extra[doubled]:.2%} with the doubled "
            "estimate. Our estimate is a lower bound.",
        ),
    ]
    return Finding(claims, table=Table(HEADER, rows))


@item(
    "Test 1",
    "Dijkstra's search against A*, over 0.6 km",
    theirs="An unnumbered table of the time and the nodes of both searches.",
    differs=DIFFERS,
)
def first(effort: Effort) -> Finding:
    return _compared(0, effort)


@item(
    "Test 2",
    "Dijkstra's search against A*, over 4.7 km",
    theirs="The same for the ends of their Figures 3 and 4. Dijkstra's search took 43 minutes.",
    differs=DIFFERS,
)
def second(effort: Effort) -> Finding:
    return _compared(1, effort)


@item(
    "Test 3",
    "Dijkstra's search against A*, over 3.6 km",
    theirs="The same for a third pair of ends. The paper heads this table “Test 2” again.",
    differs=DIFFERS,
)
def third(effort: Effort) -> Finding:
    return _compared(2, effort)


ITEMS = (first, second, third)
