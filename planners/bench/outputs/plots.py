"""Which plots a comparison has, and their captions."""

from collections.abc import Iterator

from matplotlib.figure import Figure

from planners.bench.comparisons import Comparison, Estimate
from planners.bench.outputs import canvas, curves
from planners.bench.outputs.intervals import Panel, rows_of
from planners.bench.outputs.tables import GROUPINGS, PACE, groups_of
from planners.bench.outputs.twins import twins_of
from planners.bench.outputs.wording import INTERVALS, MAX_NAME, heading, unit_for
from planners.bench.summaries import success_curve
from planners.bench.trials import MEASURES, TIMES
from worlds.wording import one_line

CURVES = (PACE, "total_s")
SHOWN = (*CURVES, "length_m", "energy_kcal", "least_clearance_m")
MAX_PANELS = 24  # past these a figure is no longer a page, and the tables serve
MAX_ROWS = 60
TITLE_WIDTH = 24  # characters
SAME = Estimate(1.0)  # the baseline over itself

_SUCCESS = "Success (%)"
_ARROWS = "An arrow marks a time past the timeout."

Drawn = Iterator[tuple[str, str, Figure]]


def plots_of(comparison: Comparison) -> list[canvas.Plot]:
    if len(comparison.planners) > MAX_ROWS:
        return []
    with canvas.house_style():
        kinds = (_success, _measures, _ratios, _grouped)
        return [canvas.finished(*drawn) for kind in kinds for drawn in kind(comparison)]


def _success(comparison: Comparison) -> Drawn:
    counted = {
        planner: [t for t in comparison.trials if t.planner == planner and t.counted]
        for planner in comparison.planners
    }
    twins, base = twins_of(comparison), one_line(comparison.baseline, MAX_NAME)
    for measure in CURVES:
        lines = {
            planner: success_curve(trials, measure, comparison.timeout_s)
            for planner, trials in counted.items()
            if trials
        }
        if not lines:
            return
        name, axis = f"success-{measure.removesuffix('_s')}", heading(measure)
        caption = f"The share of runs solved, against the {MEASURES[measure].label}"
        banded = f"{caption}. The bands are pointwise {INTERVALS}."
        if len(lines) <= curves.MAX_BANDS:
            yield name, banded, curves.together(lines, twins, axis)
            continue
        yield name, f"{caption}.", curves.together(lines, twins, axis)
        if len(lines) <= MAX_PANELS:
            caption = f"{banded} The dotted line is {base}."
            yield f"{name}-each", caption, curves.apart(lines, comparison.baseline, axis)


def _measures(comparison: Comparison) -> Drawn:
    rows = comparison.summaries_by("overall")
    if not any(row.runs for row in rows):
        return
    panels = [Panel("", _SUCCESS, "share", [row.success for row in rows], 100)]
    for name in SHOWN:
        medians = [row.medians.get(name) for row in rows]
        if name in TIMES:
            panels.append(Panel("", heading(name), "time", medians))
        elif any(medians):
            unit = unit_for(name, medians)
            panels.append(Panel("", heading(name, unit), "amount", medians, unit.scale))
    caption = (
        f"Success, and medians, with {INTERVALS}. Length, energy and clearance are those of each "
        f"planner's solved runs. {_ARROWS}"
    )
    yield "measures", caption, rows_of([row.planner for row in rows], panels, comparison.timeout_s)


def _ratios(comparison: Comparison) -> Drawn:
    """The plot of an ablation, whose planners each lack one part of the baseline."""
    rows, base = comparison.summaries_by("overall"), comparison.baseline
    if not any(row.ratios for row in rows):
        return
    panels = [Panel("", _SUCCESS, "share", [row.success for row in rows], 100)]
    for name in SHOWN:
        if any(name in row.ratios for row in rows):
            better = "more" if MEASURES[name].more_is_better else "less"
            ratios = [SAME if row.planner == base else row.ratios.get(name) for row in rows]
            (title,) = canvas.labels([heading(name)], TITLE_WIDTH)
            panels.append(Panel(title, f"Ratio ({better} is better)", "ratio", ratios))
    caption = (
        f"Success, and each planner's values over those of {one_line(base, MAX_NAME)}: geometric "
        f"means over the runs that both solved, with {INTERVALS}."
    )
    yield "ratios", caption, rows_of([row.planner for row in rows], panels, comparison.timeout_s)


def _grouped(comparison: Comparison) -> Drawn:
    planners, timeout_s = list(comparison.planners), comparison.timeout_s
    for scope in GROUPINGS:
        found = groups_of(comparison, scope)
        if not 1 < len(found) <= MAX_PANELS:
            continue
        groups = list(zip(canvas.labels(found, TITLE_WIDTH), found.values(), strict=True))
        shares = [Panel(g, _SUCCESS, "share", [r.success for r in rows], 100) for g, rows in groups]
        times = [
            Panel(group, heading(PACE), "time", [row.medians.get(PACE) for row in rows])
            for group, rows in groups
        ]
        by = f"by {scope}, with {INTERVALS}."
        yield f"success-by-{scope}", f"Success {by}", rows_of(planners, shares, timeout_s)
        caption = f"Median {MEASURES[PACE].label} {by} {_ARROWS}"
        yield f"time-by-{scope}", caption, rows_of(planners, times, timeout_s)
