"""Tables I to III: the sizes of the models, and the time of each stage."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.figure import Figure

from experiments.examples import example
from experiments.papers.arechavaleta.timings import RATES, Timings, measured
from experiments.papers.charts import COLORS, legend_below, panels
from experiments.papers.items import Claim, Effort, Finding, Table, item
from mannequin.figure import figure_of
from mannequin.skeleton import BODY_COUNT

# Table I: the scene's polygons and those tested for collisions, then the same for the actor.
POLYGONS = {"factory": (159_698, 92_787, 17_239, 14_038), "piano": (25_007, 25_007, 21_582, 18_381)}
ROWS = {
    "path": "I. Path",
    "trajectory": "I. Trajectory",
    "animation": "II. Animation",
    "repair": "III. Residual collisions",
}
# Tables II and III: the frames and then the seconds of ROWS, for each of the two frame counts.
THEIRS = {
    "factory": ((270, 4.0, 1.4, 0.5, 1.5), (537, 4.0, 3.0, 0.9, 3.6)),
    "piano": ((79, 2.4, 0.3, 0.27, 0.0), (157, 2.4, 0.7, 0.45, 0.0)),
    "lamp": ((41, 0.5, 0.1, 0.1, 0.13), (80, 0.5, 0.3, 0.1, 0.26)),
}
LEARNING = {"factory": 7.6, "piano": 3.8, "lamp": 3.8}  # s, section V-C
UNCHANGED, PROPORTIONAL = (0.75, 1.33), (1.5, 2.5)  # ratios of a time, when the frames double
BUSY = 0.9  # of a core, under which the times are not to be trusted
NOT_COMPARABLE = (
    "Their scenes are not ours, and their machine was a 500 MHz UltraSPARC IIe, so no speed-up can "
    "be read from this table; compare the shares of the stages. Our walks have more frames, and "
    "we verify them, which they did not. Their whole query is the sum of their four rows."
)


@item(
    "Table I",
    "The sizes of the models",
    theirs="The polygons of each scene and of the actor, in all and in the collision tests.",
    differs="Our scenes were built to be of about their size. We test every triangle of a scene, "
    "and the body as capsules, so the figure's triangles are only drawn.",
)
def complexity(effort: Effort) -> Finding:
    rows, ratios = [], []
    for name, scene in (("factory", "Factory"), ("piano", "Living room")):
        task, theirs = example(name), POLYGONS[name]
        triangles, drawn = len(task.world.faces), len(figure_of(task.mannequin).faces)
        ours = (triangles, triangles, drawn, f"{BODY_COUNT} capsules")
        parts = ("scene", "scene, tested", "actor", "actor, tested")
        rows += [(f"{scene}: {p}", a, b) for p, a, b in zip(parts, theirs, ours, strict=True)]
        ratios.append(triangles / theirs[0])
    sizes = rows[0][2], rows[4][2]
    claim = Claim(
        "The factory is several times as complex as the living room.",
        sizes[0] > 3 * sizes[1],
        f"Ours has {sizes[0] / sizes[1]:.1f} times the triangles. The two scenes are "
        f"{ratios[0]:.2f} and {ratios[1]:.2f} times the size of theirs.",
    )
    return Finding([claim], table=Table(("Model", "Their polygons", "Our triangles"), rows))


def rows_of(name: str, timings: Timings) -> Iterator[list[str | int | float]]:
    ours, theirs = [timings.queries[name, rate] for rate in RATES], THEIRS[name]

    def row(label: str, first: Sequence, second: Sequence) -> list[str | int | float]:
        return [name.title(), label, *first, *second]

    def ms(seconds: Sequence) -> list[float]:
        return [round(1000 * float(np.mean(each)), 2) for each in seconds]

    frames = [round(each.frames[each.frames > 0].mean()) for each in ours]
    yield row("Frames", [each[0] for each in theirs], frames)
    for n, (stage, label) in enumerate(ROWS.items(), 1):
        yield row(label, [each[n] for each in theirs], ms([each.seconds[stage] for each in ours]))
    none = ("", "")
    for stage, label in (("prepare", "Checking the ends"), ("verify", "Verification")):
        yield row(label, none, ms([each.seconds[stage] for each in ours]))
    totals = [round(sum(each[1:]), 2) for each in theirs]
    yield row("The whole query", totals, ms([each.whole for each in ours]))
    yield row("Seeds solved", none, [int((each.frames > 0).sum()) for each in ours])
    yield row("Learning, once", (LEARNING[name], ""), (*ms([timings.learning[name]]), ""))
    afresh = timings.afresh[name]
    yield row("With no roadmap: I. Path", none, (*ms([afresh.seconds["path"]]), ""))
    yield row("With no roadmap: the whole query", none, (*ms([afresh.whole]), ""))
    yield row("With no roadmap: seeds solved", none, (int((afresh.frames > 0).sum()), ""))


def _claims(names: Sequence[str], timings: Timings) -> list[Claim]:
    def median(name: str, stage: str, rate: int = RATES[0]) -> float:
        return float(np.median(timings.queries[name, rate].seconds[stage]))

    def doubled(text: str, stage: str, within: tuple[float, float]) -> Claim:
        ratios = {name: median(name, stage, RATES[1]) / median(name, stage) for name in names}
        listed = ", ".join(f"{ratio:.2f} ({name})" for name, ratio in ratios.items())
        return Claim(
            text,
            all(within[0] <= ratio <= within[1] for ratio in ratios.values()),
            f"With twice the frames, its median is multiplied by {listed}; "
            f"{within[0]:g} to {within[1]:g} would bear that out.",
        )

    dearest = {name: max(ROWS, key=lambda stage: median(name, stage)) for name in names}
    return [
        Claim(
            "Finding and optimising the path takes the longest.",
            set(dearest.values()) == {"path"},
            "By the medians, the longest is "
            + ", ".join(f"“{ROWS[stage]}” ({name})" for name, stage in dearest.items())
            + ".",
        ),
        doubled("The path's time does not depend on the frames.", "path", UNCHANGED),
        doubled("Sampling the trajectory depends strongly on them.", "trajectory", PROPORTIONAL),
        doubled("The animation's time is proportional to them.", "animation", PROPORTIONAL),
    ]


def _shares(names: Sequence[str], timings: Timings) -> Figure:
    figure, plots = panels("ab"[: len(names)], 2.5)
    for plot, name in zip(plots, names, strict=True):
        bars = {f"theirs, {each[0]} frames": each[1:] for each in THEIRS[name]}
        for rate in RATES:
            seconds = timings.queries[name, rate].seconds
            bars[f"ours, {rate} Hz"] = [seconds[stage].mean() for stage in ROWS]
        shares = np.array([100 * np.divide(times, sum(times)) for times in bars.values()])
        for n, label in enumerate(ROWS.values()):
            left = shares[:, :n].sum(axis=1)
            drawn = plot.barh(list(bars), shares[:, n], left=left, color=COLORS[n], label=label)
            texts = [f"{share:.0f}" * (share > 6) for share in shares[:, n].tolist()]
            plot.bar_label(drawn, texts, label_type="center", color="white")
        plot.set(title=f"{name.title()}: the stages' shares of the time, %", xlim=(0, 100))
        plot.invert_yaxis()
    legend_below(figure)
    return figure


def _by_stage(names: Sequence[str], effort: Effort, file: str) -> Finding:
    timings = measured(names, effort.seeds, effort.folder / file)
    header = (
        "Task",
        "Stage",
        "Theirs, s",
        "Theirs, 2× frames, s",
        "Ours, ms",
        "Ours, 2× frames, ms",
    )
    table = Table(header, [row for name in names for row in rows_of(name, timings)])
    note = (
        f"Means of {effort.seeds} queries, each with its own seed, on a learned roadmap, at "
        f"{RATES[0]} and at {RATES[1]} frames a second, on {timings.processor}. pytest-benchmark "
        f"times each whole query and the learning, and records the plan's clock of each stage: "
        f"see {file}. The rows with no roadmap are our default."
    )
    if timings.core < BUSY:
        note += f" The machine was busy: they got {timings.core:.0%} of a core, and read too slow."
    return Finding(_claims(names, timings), _shares(names, timings), table, note)


@item(
    "Table II",
    "Time by stage in the factory",
    theirs="The seconds of each stage, as means of 100 queries on a learned roadmap, for 270 "
    "frames and for twice as many. The learning time is in their text.",
    differs=NOT_COMPARABLE,
)
def factory_times(effort: Effort) -> Finding:
    return _by_stage(["factory"], effort, "arechavaleta-table-ii.json")


@item(
    "Table III",
    "Time by stage in the living room",
    theirs="The same for the walks past the piano and past the lamp, which share one roadmap.",
    differs=NOT_COMPARABLE + " Our two walks have different people and trays, so each learns its "
    "own roadmap.",
)
def living_room_times(effort: Effort) -> Finding:
    return _by_stage(["piano", "lamp"], effort, "arechavaleta-table-iii.json")


ITEMS = (complexity, factory_times, living_room_times)
