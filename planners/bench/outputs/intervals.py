"""Estimates with their intervals: a row for each planner, and a panel for each measure or group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from planners.bench.comparisons import Estimate
from planners.bench.outputs import canvas

ROW = 0.17  # inches for a name of one line
LEAST_HEIGHT = 0.45  # inches
LEAST_WIDTH = 1.45  # inches of a panel
WIDE_RATIOS = 4.0  # from the least to the most: past this, the axis is logarithmic
LEAST_VALUE = 1e-6  # on such an axis


@dataclass(frozen=True)
class Panel:
    """An estimate for each row, or None. Panels with the same `axis` share its range."""

    title: str
    axis: str
    kind: Literal["share", "time", "amount", "ratio"]
    estimates: Sequence[Estimate | None]
    scale: float = 1.0


def rows_of(names: Sequence[str], panels: Sequence[Panel], timeout_s: float) -> Figure:
    """A time past the timeout is drawn as an arrow there."""
    labels = canvas.labels(names)
    left = canvas.inches(labels) + 0.2
    across = max(int((canvas.PAGE - left + canvas.GAP) / (LEAST_WIDTH + canvas.GAP)), 1)
    titles = [panel.title for panel in panels]
    height = max(len(names) * (ROW + 0.11 * (canvas.lines_in(labels) - 1)), LEAST_HEIGHT)
    title_lines = canvas.lines_in(titles) if any(titles) else 0
    figure, frames = canvas.panels(len(panels), across, height, left, title_lines)
    for frame, panel, title in zip(frames, panels, titles, strict=True):
        alike = [each for each in panels if each.axis == panel.axis and panel.kind != "ratio"]
        _scale(frame, panel, alike or [panel], timeout_s)
        _draw(frame, panel, timeout_s)
        named = canvas.begins_a_row(frame, frames[0])
        frame.set_yticks(range(len(names)) if named else [], labels if named else [])
        frame.tick_params(left=False)
        frame.set(ylim=(len(names) - 0.5, -0.5), xlabel=panel.axis, title=title)
        frame.grid(axis="x", which="both")
        stripes = [(row - 0.5, row + 0.5) for row in range(0, len(names), 2)]
        frame.fill_betweenx(
            [y for stripe in stripes for y in (*stripe, math.nan)],
            *frame.get_xlim(),
            color="0.955",
            linewidth=0,
            zorder=0,
        )
    return figure


def _scale(frame: Axes, panel: Panel, alike: Sequence[Panel], timeout_s: float) -> None:
    values = [
        each.scale * (timeout_s if value == math.inf else value)
        for each in alike
        for estimate in each.estimates
        for value in estimate or ()
        if value is not None
    ]
    if panel.kind == "ratio":
        values.append(1.0)
        frame.axvline(1.0, color="0.25", linewidth=0.7)
    low, high = min(values, default=0.0), max(values, default=1.0)
    if panel.kind == "share":
        frame.set(xlim=(-5, 105), xticks=(0, 25, 50, 75, 100))
    elif panel.kind == "time" or (panel.kind == "ratio" and high > WIDE_RATIOS * low):
        low, high = max(low, LEAST_VALUE), max(high, LEAST_VALUE)
        border = max((high / low) ** 0.06, math.sqrt(8 * low / high))
        canvas.log_axis(frame, low / border, high * border, seconds=panel.kind == "time")
    else:
        border = max(0.08 * (high - low), 0.005 * abs(high)) or 1.0
        frame.set_xlim(low - border, high + border)
        frame.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        frame.ticklabel_format(axis="x", useOffset=False, style="plain")


def _draw(frame: Axes, panel: Panel, timeout_s: float) -> None:
    def at(value: float) -> float:
        return panel.scale * (timeout_s if value == math.inf else value)

    points, arrows, bars = [], [], []
    for row, estimate in enumerate(panel.estimates):
        if estimate is None:
            place = frame.get_yaxis_transform()
            frame.text(0.03, row, "no data", transform=place, va="center", color="0.4", size=6.5)
            continue
        value, low, high = estimate
        if value < math.inf:
            points.append((at(value), row))
        if math.inf in (value, high):
            arrows.append((timeout_s, row))
        if low is not None and high is not None:
            bars.append((row, at(low), at(high)))
    if bars:
        frame.hlines(*zip(*bars, strict=True), color=canvas.INK, linewidth=1.1)
    for places, marker, face in ((arrows, ">", "white"), (points, "o", canvas.INK)):
        if places:
            x, y = zip(*places, strict=True)
            frame.plot(x, y, marker, color=canvas.INK, markerfacecolor=face, markersize=3.6)
