"""Figures 1 and 2: the behavioural net and the PaT-Nets, drawn from those that run."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from html import escape

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text

from experiments.examples import EXAMPLES
from experiments.papers import charts
from experiments.papers.charts import BLUE, COLORS, GREEN, GREY, INK, ORANGE, RED, panels
from experiments.papers.items import Claim, Effort, Finding, item, solved
from planners import Simulation, read_scenario, simulate
from planners.agents.mind.sensors import BEHAVIOURS, SENSORS
from planners.agents.patnets import Diagram

TITLE_HEIGHT, BETWEEN = 26, 36  # px over the drawing of a net, and between two


def _box(plot: Axes, x: float, y: float, words: str, color: str) -> Text:
    frame = {"boxstyle": "round,pad=0.35", "fc": "white", "ec": color, "lw": 1.4}
    return plot.text(x, y, words, ha="center", va="center", bbox=frame, size=9.5)


def _wire(plot: Axes, source: Text, target: Text, style: str = "-", color: str = GREY) -> None:
    """From the right of one box to the left of another."""
    arrow = {"arrowstyle": "-|>", "color": color, "ls": style, "shrinkA": 5, "shrinkB": 6}
    plot.annotate("", (0, 0.5), (1, 0.5), target, source, arrowprops=arrow)


def _draw_wiring(plot: Axes, simulation: Simulation) -> None:
    kinds = {name: type(sensor).__name__ for name, sensor in SENSORS.items()}
    rows = dict(zip(kinds, np.linspace(0, -6, len(kinds)), strict=True))
    sensors = {
        name: _box(plot, 2.3, y, f"{name}: {kinds[name]}", GREEN) for name, y in rows.items()
    }
    memory = _box(plot, 0.3, -3, "what it has\nsensed", INK)
    walker = _box(plot, 7.6, -3, "the footstep of\nleast stress", RED)
    body = _box(plot, 9.4, -3, "the gait, and\nthe world", INK)
    order = sorted(BEHAVIOURS, key=lambda behaviour: -rows[behaviour.sensor])
    for behaviour, y in zip(order, np.linspace(0, -6, len(order)), strict=True):
        words = f"{behaviour.name}: {type(behaviour).__name__} × {behaviour.weight:g}"
        box = _box(plot, 5.2, y, words, BLUE)
        _wire(plot, sensors[behaviour.sensor], box)
        _wire(plot, box, walker)
        if behaviour.name == "attract":
            _wire(plot, sensors["route"], box, "--", ORANGE)
    for box in sensors.values():
        _wire(plot, memory, box)
    _wire(plot, walker, body)
    plot.plot([9.4, 9.4, 0.3], [-3.7, -6.9, -6.9], color=GREY, lw=1)
    plot.annotate("", (0.3, -3.6), (0.3, -6.94), arrowprops={"arrowstyle": "-|>", "color": GREY})
    nets = ", ".join(diagram.name for diagram in simulation.diagrams)
    _box(plot, 3.75, 2.0, f"PaT-Nets ({nets}) read the sensors, and rewire (dashed)", ORANGE)
    for x, heading in ((2.3, "Sensors"), (5.2, "Behaviours"), (7.6, "Motor")):
        plot.text(x, 0.85, heading, ha="center", va="center", weight="bold")
    plot.set(xlim=(-0.4, 10.1), ylim=(-7.2, 2.5))
    plot.set_axis_off()


def _draw_states(plot: Axes, simulation: Simulation) -> None:
    """A bar for each state that a running net was in at the agent's decisions."""
    times = [*(decision.time for decision in simulation.decisions), simulation.duration_s]
    states = [dict(decision.states) for decision in simulation.decisions]
    spans: dict[tuple[str, str], list[tuple[float, float]]] = {}
    nets = list(dict.fromkeys(itertools.chain(*states)))
    for net in nets:
        for now, begin, end in zip(states, times, times[1:], strict=False):
            if net in now:
                spans.setdefault((net, now[net]), []).append((begin, end - begin))
    for row, ((net, _), bars) in enumerate(spans.items()):
        plot.broken_barh(bars, (row - 0.35, 0.7), color=COLORS[nets.index(net) % len(COLORS)])
    plot.set_yticks(range(len(spans)), [f"{net}: {state}" for net, state in spans])
    plot.set(xlabel="time, s", title="The active states", ylim=(len(spans) - 0.5, -0.5))


@item(
    "Figure 1",
    "The agent's architecture",
    theirs="A diagram of two paths of control: a loop of numbers from sensors through behaviours "
    "to the motor, and a symbolic layer that watches the loop and rewires it.",
    differs="The diagram is drawn from the sensors and the behaviours that our agent starts with. "
    "They read its memory, and not the world. Where it makes for an exact stance, as at "
    "the goal, it takes the step that leads there best. The run is our addition.",
)
def architecture(effort: Effort) -> Finding:
    scenario = read_scenario(EXAMPLES / "agents" / "dead_end.toml")
    helped, alone = solved(simulate(scenario)), simulate(replace(scenario, mode="nets"))
    figure, (wiring, above, states) = panels("aa;bc", 7.4, height_ratios=(1.45, 1))
    _draw_wiring(wiring, helped)
    charts.from_above(above, helped.task.world)
    above.plot(*helped.motion.q[:, 0, :2].T, color=ORANGE, label="with PaT-Nets")
    above.plot(*alone.motion.q[:, 0, :2].T, color=BLUE, ls="--", label="the loop alone")
    charts.mark_ends(above, helped.motion.q[:, 0])
    charts.as_map(above, "A dead end", (-1, 13), (-3.8, 3.8))
    _draw_states(states, helped)
    charts.legend_below(figure)
    short = np.hypot(*(alone.motion.q[-1, 0, :2] - helped.task.goal.position[:2]))
    steps = [each for each in helped.decisions if each.chosen >= 0]
    least = sum(each.candidates[each.chosen, 3] <= each.candidates[:, 3].min() for each in steps)
    claims = [
        Claim(
            "The walk controller takes the footstep of least stress.",
            least == len(steps) > 0,
            f"Of the steps that the body could make, it took that one {least} times in "
            f"{len(steps)}.",
        ),
        Claim(
            "The loop alone is caught in a dead end, and a PaT-Net that rewires it gets it out.",
            not alone.solved,
            f"Alone it ends {short:.1f} m from the goal. With "
            f"PaT-Nets it arrives in {helped.duration_s:.0f} s.",
        ),
    ]
    return Finding(claims, figure)


def _side_by_side(diagrams: Sequence[Diagram]) -> str:
    """The product's own drawings, as one SVG."""
    parts, left, height = [], 0, 0
    for diagram in diagrams:
        svg = diagram.svg()
        across, down = map(int, re.search(r'width="(\d+)" height="(\d+)"', svg).groups())
        parts.append(
            f'<g transform="translate({left} {TITLE_HEIGHT})"><text x="8" y="-8" '
            f'font-family="sans-serif" font-weight="bold">{escape(diagram.name)}</text>{svg}</g>'
        )
        left, height = left + across + BETWEEN, max(height, down + TITLE_HEIGHT)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left}" height="{height}" '
        f'viewBox="0 0 {left} {height}" fill="currentColor">{"".join(parts)}</svg>'
    )


@item(
    "Figure 2",
    "A PaT-Net",
    theirs="A sample net, drawn as nodes and arcs. The text adds arcs of chance, monitors, and "
    "nets that start and stop one another and share semaphores and queues.",
    differs="Theirs are written in Lisp, and ours in Python or in the scenario's file. These are "
    "the nets of the example rounds.toml, as the product draws them, and what they did.",
)
def patnet(effort: Effort) -> Finding:
    simulation = solved(simulate(read_scenario(EXAMPLES / "agents" / "rounds.toml")))
    figure, (states,) = panels("a", 2.9)
    _draw_states(states, simulation)
    kinds = Counter(event.kind for event in simulation.events)
    wanted = ("spawn", "kill", "wait", "acquire", "release", "put", "take")
    together = max(len(decision.states) for decision in simulation.decisions)
    claim = Claim(
        "Nets run side by side, start and stop one another, and wait on semaphores and queues.",
        together > 1 and all(kinds[kind] for kind in wanted),
        f"Up to {together} run at once. Their trace has these events: "
        f"{', '.join(f'{kind} {kinds[kind]}' for kind in wanted)}.",
    )
    return Finding([claim], figure, svg=_side_by_side(simulation.diagrams))


ITEMS = (architecture, patnet)
