"""report.html for a crowd: its playback, its use of the floor and its days; or for two layouts."""

from collections.abc import Sequence

import numpy as np

from planners.crowds.comparison import Comparison
from planners.crowds.result import CrowdResult
from planners.crowds.times import time_of_day
from planners.report.contents import Contents, Table, count_figure, figures_of, numeral
from planners.report.days import days_of, plots_of
from planners.report.grounds import grounds_of, origin_of
from planners.report.layouts import measures_of, of_comparison
from planners.report.page import asset, report_page, table_html
from planners.report.tracks import thinned, tracks_of, walks_of
from worlds.wording import spaced

MAX_FAULTS = 20
# In the order in which they build on each other.
SCRIPTS = ("grounds", "usage", "tracks", "figures", "roster", "days", "crowd")
LAYOUT_SCRIPTS = ("grounds", "usage", "roster", "layouts")
PEOPLE = '<details class="part" id="people" open><summary>People</summary></details>'


def crowd_page(result: CrowdResult) -> str:
    """One page that opens offline, whether or not everyone finished."""
    crowd, playback, origin = result.crowd, thinned(result.playback), origin_of(result.crowd)
    document = {
        "origin": origin.tolist(),
        "begins": crowd.begins,
        "duration": result.duration_s,
        "grounds": grounds_of(crowd, result.usage, result.duration_s, origin),
        "tracks": tracks_of(playback, origin),
        "motions": walks_of(result.walks, crowd.begins, origin),
        "days": days_of(result),
        "charts": plots_of(result),
    }
    step, played = document["tracks"]["step"], len(playback.people)
    notes = [
        *document["grounds"]["notes"],
        document["motions"]["note"],
        played < len(crowd.people) and f"{played:,} of the people are played, and all are counted.",
        len(playback.times) > 1
        and step > 0.5
        and f"The playback has a frame every {step:.3g} s, between which figures may cut a corner "
        "or pass through each other. The verifier and the overlays saw all that lies between.",
    ]
    contents = Contents(
        "Crowd",
        result.status,
        result.reason,
        result.timings,
        document,
        _figures(result),
        {"Totals": _totals(result), "Scenario": _facts(result)},
        [note for note in notes if note],
        _headline(result),
    )
    faults = [*result.faults, *_missing_walks(result)]
    return _page(contents, faults, '<section id="person" hidden></section>', SCRIPTS)


def comparison_page(comparison: Comparison) -> str:
    """The verdict, the use of each layout side by side, and who gains and who loses."""
    totals = table_html("Totals, as means over the seeds", measures_of(comparison))
    panel = f'<div id="measures">{totals}</div><section id="gains"></section>'
    return _page(of_comparison(comparison), comparison.faults, panel, LAYOUT_SCRIPTS)


def _page(contents: Contents, faults: Sequence[str], panel: str, scripts: Sequence[str]) -> str:
    rows = [(fault,) for fault in faults[:MAX_FAULTS]]
    rows += [(f"and {len(faults) - MAX_FAULTS:,} more",)] * (len(faults) > MAX_FAULTS)
    panel = f'<div id="faults">{table_html("Faults", rows)}</div>' * bool(rows) + panel + PEOPLE
    style = "".join(asset("planners.report", f"{name}.css") for name in ("simulation", "crowd"))
    return report_page(contents, panel, scripts, style).decode()


def _headline(result: CrowdResult) -> str:
    if result.faults:
        return "the verifier found faults"
    if unfinished := sum(not day.finished for day in result.days):
        return f"{unfinished:,} did not finish"
    return "everyone finished" if result.solved else "a whole-body motion is missing"


def _figures(result: CrowdResult) -> list[tuple[str, str]]:
    days = result.days
    figures = [count_figure(len(days), "person", "people")]
    figures += figures_of(result.length_m, result.duration_s, result.energy_kcal)
    counts = {"late": sum(d.late_s > 0 for d in days), "missed": sum(d.missed for d in days)}
    return figures + [(f"{count:,}", word) for word, count in counts.items() if count]


def _missing_walks(result: CrowdResult) -> list[str]:
    return [
        f"{result.crowd.people[walk.person].name} has no whole-body motion from "
        f"{time_of_day(max(walk.begins, 0.0))}: {walk.reason}"
        for walk in result.walks
        if walk.motion is None
    ]


def _totals(result: CrowdResult) -> Table:
    rows = [("", "In all", "Mean", "Most")]
    for title, key, unit in (
        ("Walked, m", "length_m", 1),
        ("On the way, min", "travel_s", 60),
        ("Energy on the way, kcal", "travel_kcal", 1),
        ("Energy on the floor, kcal", "energy_kcal", 1),
        ("Late, min", "late_s", 60),
        ("Visits missed", "missed", 1),
        ("Replans", "replans", 1),
    ):
        values = np.array([getattr(day, key) for day in result.days]) / unit
        total, mean, most = map(numeral, (values.sum(), values.mean(), values.max()))
        rows.append((title, total, mean, most))
    return rows


def _facts(result: CrowdResult) -> Table:
    crowd, usage = result.crowd, result.usage
    off = [spaced(name) for name, on in vars(crowd.habits).items() if not on]
    return [
        ("Time", f"{time_of_day(crowd.begins)} to {time_of_day(crowd.begins + result.duration_s)}"),
        ("Places, doors", f"{len(crowd.venues):,}, {len(crowd.doors):,}"),
        ("Peak density", f"{usage.peak.max(initial=0.0):.2f} /m², in squares of {usage.cell:g} m"),
        ("Cost", crowd.cost if isinstance(crowd.cost, str) else "a function"),
        ("Habits switched off", ", ".join(off) or "none"),
        ("Seed", str(result.seed)),
    ]
