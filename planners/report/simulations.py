"""report.html for a simulation: what the agent did, and why."""

import itertools
import math
from collections.abc import Sequence
from html import escape

import numpy as np

from mannequin.motion import Motion
from planners.agents.simulation import Simulation
from planners.report.contents import Contents, Table, count_figure, facts_of, figures_of
from planners.report.decisions import decisions_of
from planners.report.packing import Document
from planners.report.page import HEADLINES, asset, report_page
from planners.report.people import stood
from planners.report.plans import document_of
from planners.report.scenery import ground_point
from planners.report.surroundings import map_of, surroundings_of
from planners.report.walks import ground_under, plot_of, rate_of, shown_frames, walk_of
from planners.trace import Trace
from worlds.arrays import Floats
from worlds.lines import distances_along

MAX_POSES = 12_000  # half a plan's, which leaves room for the decisions
MAX_DECISIONS = 2400  # about 20 minutes of steps; more are thinned evenly
MAX_EVENTS = 20_000
MAX_VIEWS = 8  # of observers at one time; web/sight.js has room for these and the agent's
# In the order in which they build on each other.
SCRIPTS = ("sight", "paint", "actors", "choices", "mind", "simulation", "report")


def simulation_page(simulation: Simulation) -> str:
    """One page that opens offline, whether or not the agent arrived, or even set out."""
    task, motion, scenario = simulation.task, simulation.motion, simulation.scenario
    start, goal = (ground_point(task.world, place) for place in (task.start, task.goal))
    origin, epoch = np.round(start), 0.0 if motion is None else float(motion.time[0])
    if motion is None:
        walk = stood(task.mannequin, start, goal, origin, task.start.heading)
        walk["tops"] = [start[2] - origin[2] + task.mannequin.stature]
    else:
        walk = _walk(simulation, motion, goal, origin)
    line = np.vstack([start, walk["ground"] + origin, goal])
    document = document_of(task, line, origin, Trace()) | {"walk": walk}

    stride = math.ceil(len(simulation.decisions) / MAX_DECISIONS) or 1
    decisions, knowledge = simulation.decisions[::stride], simulation.knowledge
    senses, events = scenario.senses, simulation.events[:MAX_EVENTS]
    agent = document["agent"] = surroundings_of(scenario, origin, epoch) | {
        "stature": task.mannequin.stature,
        "senses": {"half": math.radians(senses.field_of_view) / 2, "range": senses.sight},
        "map": map_of(knowledge, origin, epoch),
        "decisions": decisions_of(decisions, knowledge, origin, epoch) if decisions else None,
        "moves": _moves(simulation, epoch),
        "exposures": _exposures(simulation, epoch),
        "events": [(event.time - epoch, *event[1:]) for event in events],
    }
    notes = [
        walk.get("note"),
        document["scenery"]["note"],
        agent["map"] and agent["map"]["note"],
        len(scenario.observers) > MAX_VIEWS and f"The {MAX_VIEWS} nearest views are drawn.",
        stride > 1 and f"One decision in {stride} is shown.",
        len(events) < len(simulation.events) and f"The trace stops after {MAX_EVENTS:,} events.",
    ]
    contents = Contents(
        "Simulation",
        simulation.status,
        simulation.reason,
        simulation.timings,
        document,
        _figures(simulation),
        _tables(simulation),
        [note for note in notes if note],
        _headline(simulation),
    )
    style = asset("planners.report", "simulation.css")
    return report_page(contents, _panel(simulation), SCRIPTS, style).decode()


def _walk(simulation: Simulation, motion: Motion, goal: Floats, origin: Floats) -> Document:
    frames = shown_frames(motion, MAX_POSES)
    time, ground, capsules = motion.time[frames], ground_under(motion, frames), motion.capsules
    tops = (capsules[frames, 0][..., [2, 5]] + capsules[frames, 0][..., 6:]).max(axis=(1, 2))
    path = simulation.scenario.goal_path
    to_go = (goal if path is None else path.at(time))[..., :2] - ground[:, :2]
    plots = [
        plot_of("Distance to the goal", "m", {"": np.hypot(*to_go.T)}),
        plot_of("Speed", "m/s", {"": rate_of(distances_along(ground), time)}),
        plot_of("Height of the body", "m", {"": tops - ground[:, 2]}),
    ]
    if decisions := simulation.decisions:
        totals = np.array([sum(decision.stresses.values()) for decision in decisions], dtype=float)
        rows = np.searchsorted([decision.time for decision in decisions[1:]], time, side="right")
        plots.append(plot_of("Stress", "", {"": np.nan_to_num(totals[rows], posinf=0.0)}))
    walk = walk_of(simulation.task, motion, frames, ground, origin)
    return walk | {"plots": plots, "tops": tops - origin[2]}


def _moves(simulation: Simulation, epoch: float) -> list[tuple[float, str]]:
    """When each run of one move begins."""
    runs = itertools.groupby(simulation.decisions, key=lambda decision: decision.move)
    return [(next(run).time - epoch, move) for move, run in runs]


def _exposures(simulation: Simulation, epoch: float) -> list[Sequence[Sequence[float]]]:
    """For each observer, the spans in which it sees the agent: from the first frame in which it
    does, to the first in which it does not."""
    if simulation.exposed is None or simulation.motion is None:
        return [[] for _ in simulation.scenario.observers]
    time = simulation.motion.time - epoch
    time = np.append(time, time[-1] + 1.0)
    changes = np.diff(simulation.exposed.T, prepend=False, append=False)
    return [time[row].reshape(-1, 2).tolist() for row in changes]


def _headline(simulation: Simulation) -> str:
    if simulation.status.startswith("invalid"):
        return HEADLINES[simulation.status]
    if simulation.solved:
        return "arrived"
    return "the motion has faults" if simulation.faults else "did not arrive"


def _figures(simulation: Simulation) -> list[tuple[str, str]]:
    figures = figures_of(simulation.length_m, simulation.duration_s, simulation.energy_kcal)
    if simulation.scenario.observers and simulation.motion is not None:
        figures.append((f"{simulation.seen_s:.1f}", "s seen"))
    if simulation.scenario.mode == "planner" and simulation.decisions:
        figures.append(count_figure(simulation.replans, "replan", "replans"))
    return figures


def _tables(simulation: Simulation) -> dict[str, Table]:
    scenario, senses = simulation.scenario, simulation.scenario.senses
    facts = [
        *facts_of(simulation.task),
        ("Mode", scenario.mode),
        ("Sight", f"{senses.sight:g} m, {senses.field_of_view:g}°"),
        ("Hearing", f"{senses.hearing:g} m"),
        ("Decisions", f"{len(simulation.decisions):,}"),
        ("Seed", str(simulation.seed)),
    ]
    faults = [(str(fault),) for fault in simulation.faults]
    return ({"Faults": faults} if faults else {}) | {"Scenario": facts}


def _panel(simulation: Simulation) -> str:
    """The sections that mind.js fills in. A diagram's SVG has escaped its own text."""
    nets = "".join(
        f'<details class="net" data-net="{escape(diagram.name)}" open>'
        f"<summary>{escape(diagram.name)} <output></output></summary>{diagram.svg()}</details>"
        for diagram in simulation.diagrams
    )
    sections = [
        ("Now", simulation.decisions, '<table id="now"></table>'),
        ("Steps", simulation.decisions, '<svg id="steps" viewBox="-0.8 -0.5 2.2 1"></svg>'),
        ("Stress by behaviour", simulation.decisions, '<table id="shares"></table>'),
        ("PaT-Nets", nets, nets),
        ("Trace", simulation.events, '<table id="trace"></table>'),
        ("Sensors", simulation.decisions, '<table id="readings"></table>'),
    ]
    return "".join(
        f'<details class="part" open><summary>{title}</summary>{body}</details>'
        for title, wanted, body in sections
        if wanted
    )
