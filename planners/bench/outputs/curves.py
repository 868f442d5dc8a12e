"""Success against time: every planner in one panel, or each in its own beside the baseline."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from planners.bench.comparisons import Curve
from planners.bench.outputs import canvas

MAX_BANDS = 3  # more than these hide each other
MAX_STEPS = 500  # of a drawn curve, which keeps a PDF of a million runs small
MARKS = 8  # on each line
LEAST_TIME = 1e-6  # s
LEFT = 0.55  # inches for the axis of success
HANDLE = 0.75  # inches for a line's sample in the legend, and the space after its name

# Okabe and Ito's colours, less the yellow. The three counts share no factor, so no style repeats
# among 252 planners, and a marker or a dash tells any two neighbours apart in grey.
_COLOURS = ("#000000", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_DASHES = ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1.5, 1, 1.5)))
_MARKERS = "os^vDPX<>"


def together(curves: Mapping[str, Curve], twins: Mapping[str, str], axis: str) -> Figure:
    """A planner's twin has its colour and marker, with a dashed line and the marker hollow."""
    names = canvas.labels(curves)
    across = max(int((canvas.PAGE - LEFT) / (canvas.inches(names) + HANDLE)), 1)
    rows = math.ceil(len(names) / across)
    foot = rows * (canvas.LINE * canvas.lines_in(names) + 0.03) + 0.12
    figure, (panel,) = canvas.panels(1, 1, 2.6, LEFT, foot=foot)
    span, styles, handles = _frame(panel, curves, axis), _styles(list(curves), twins), []
    for place, (planner, curve) in enumerate(curves.items()):
        line = styles[planner]
        _draw(panel, curve, span, len(curves) <= MAX_BANDS, **line | {"marker": ""})
        # Staggered, so that lines which coincide each show their own.
        at = span[0] * (span[1] / span[0]) ** (
            (np.arange(MARKS) + (place + 0.5) / len(curves)) / MARKS
        )
        shares = _at(curve, at)[0]
        shown = shares > 0 if shares.any() else slice(None)
        panel.plot(at[shown], shares[shown], **line, zorder=3)[0].set_linestyle("none")
        handles += panel.plot([], [], **line)
    figure.legend(
        handles,
        names,
        loc="lower center",
        ncols=math.ceil(len(names) / rows),
        frameon=False,
        handlelength=3.5,
    )
    panel.set_ylabel("Runs solved (%)")
    _say_if_empty(panel, curves)
    return figure


def apart(curves: Mapping[str, Curve], baseline: str, axis: str) -> Figure:
    names = canvas.labels(curves, 20)
    figure, panels = canvas.panels(len(curves), 4, 1.05, LEFT, canvas.lines_in(names))
    for panel, name, (planner, curve) in zip(panels, names, curves.items(), strict=True):
        span = _frame(panel, curves, axis)
        if baseline in curves and planner != baseline:
            _draw(panel, curves[baseline], span, color="0.3", linestyle=":", linewidth=0.9)
        _draw(panel, curve, span, banded=True, color=canvas.INK, linewidth=1.2)
        panel.set_title(name)
        if canvas.begins_a_row(panel, panels[0]):
            panel.set_ylabel("Runs solved (%)")
        else:
            panel.tick_params(labelleft=False)
        _say_if_empty(panel, {planner: curve})
    return figure


def _styles(planners: Sequence[str], twins: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    first_of = {twin: name for name, twin in twins.items() if name in planners and twin in planners}
    looks = zip(*map(itertools.cycle, (_COLOURS, _DASHES, _MARKERS)), strict=False)
    own = {name: next(looks) for name in planners if name not in first_of}
    styles = {}
    for name in planners:
        colour, dash, marker = own[first_of.get(name, name)]
        styles[name] = {
            "color": colour,
            "linestyle": _DASHES[name in first_of] if first_of else dash,
            "linewidth": 1.2,
            "marker": marker,
            "markersize": 4.5,
            "markerfacecolor": "white" if name in first_of else colour,
        }
    return styles


def _frame(panel: Axes, curves: Mapping[str, Curve], axis: str) -> tuple[float, float]:
    """Gives the axis's ends: from before the first success of any planner, to the timeout."""
    end = max(curve.times[-1] for curve in curves.values())
    first = min(time for curve in curves.values() for time in curve.times if time > 0)
    begin = min(max(first / 1.5, LEAST_TIME), end / 10)
    canvas.log_axis(panel, begin, end, seconds=True)
    panel.set(ylim=(-3, 103), yticks=(0, 25, 50, 75, 100), xlabel=axis)
    panel.grid(which="both")
    return begin, end


def _draw(
    panel: Axes, curve: Curve, span: tuple[float, float], banded: bool = False, **line: Any
) -> None:
    times = np.unique(np.clip([*span, *curve.times], *span))
    if len(times) > MAX_STEPS:
        times = np.geomspace(*span, MAX_STEPS)
    shares, lows, highs = _at(curve, times)
    panel.plot(times, shares, drawstyle="steps-post", **line)
    if banded:
        panel.fill_between(times, lows, highs, step="post", color=line["color"], alpha=0.12, lw=0)


def _at(curve: Curve, times: Any) -> Any:
    """The percentage solved by each time, and the ends of its band."""
    steps = np.searchsorted(curve.times, times, side="right") - 1
    return 100 * np.array([curve.shares, curve.lows, curve.highs])[:, steps]


def _say_if_empty(panel: Axes, curves: Mapping[str, Curve]) -> None:
    if not any(curve.shares[-1] for curve in curves.values()):
        panel.text(0.5, 0.6, "no run was solved", ha="center", transform=panel.transAxes)
