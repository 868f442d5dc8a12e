"""Plots of ways: their profiles, and time against energy."""

import io
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from planners.routes.styles import color_of
from planners.routes.ways import Way

DPI = 110


def png(figure: Figure) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=DPI, bbox_inches="tight")
    return content.getvalue()


def profile(ways: Mapping[str, Way]) -> Figure:
    """Height and energy along each way, and stamina if any is used."""
    tiring = any(way.reserve.min() < 0.995 for way in ways.values())
    labels = ["height (m)", "energy so far (kcal)"] + ["stamina left (%)"] * tiring
    figure = Figure((9.0, 2.4 * len(labels)), layout="constrained")
    plots = figure.subplots(len(labels), sharex=True)
    for order, (name, way) in enumerate(ways.items()):
        for plot, values in zip(plots, (way.path[:, 2], way.kcal, 100 * way.reserve), strict=False):
            plot.plot(way.metres, values, "--" if order else "-", color=color_of(name), label=name)
    for plot, label in zip(plots, labels, strict=True):
        plot.set_ylabel(label)
        plot.grid(alpha=0.3)
        plot.ticklabel_format(useOffset=False, style="plain")
    low, high = plots[0].get_ylim()
    plots[0].set_ylim(low, max(high, low + 1.0))
    plots[1].legend()
    plots[-1].set_xlabel("distance walked (m)")
    return figure


def trade_off_curve(curve: Sequence[Way], ways: Mapping[str, Way]) -> Figure:
    """The curve, with the route's own ways beside it."""
    figure = Figure((7.0, 4.8), layout="constrained")
    plot = figure.subplots()
    minutes, kcal = zip(*((way.duration_s / 60, way.energy_kcal) for way in curve), strict=True)
    plot.plot(minutes, kcal, "o-", color="0.25", label="best route and speeds for each time")
    for name, way in ways.items():
        plot.plot(way.duration_s / 60, way.energy_kcal, "D", color=color_of(name), label=name)
    plot.set(xlabel="time (minutes)", ylabel="energy (kcal)")
    plot.grid(alpha=0.3)
    plot.legend()
    return figure
