"""The largest and the heaviest load that passes, and a second carrier."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mannequin.load import Load
from planners.remedies.probing import Findings, Prober, nearest
from planners.remedies.values import Remedy
from planners.results import Result
from planners.strain.limiting import overload
from planners.tasks import Task
from worlds.arrays import Bools, Floats

SIDES = ("depth", "width", "height")
WIDTH_FIRST = (1, 0, 2)  # among equal sides: it is the one that meets a door
LONG = 3.0  # times the next side, over which a level one is called the length
WHOLE_SHARES = (0.6, 0.3, 0.12)  # of the size, tried until one passes
SIDE_SHARES = (1.0, 0.85, 0.4)  # of the share at which the whole load passes, likewise
SIDE_SLACK = 1.015  # one side alone passes at no more than the whole does, but for a search's luck
MASS_SHARES = (0.5, 0.1)
CENTIMETRE, MILLIMETRE, SMALL = 0.01, 0.001, 0.3  # m: the steps of a side, and of one under this
MASS_STEP = 0.1  # kg


def sides_of(load: Load) -> Floats:
    """The depth, width and height as it is carried, in metres."""
    return np.ptp(load.vertices[np.unique(load.faces)] @ load._T_carried_load[:3, :3].T, axis=0)


def resized(task: Task[Any], scales: Floats) -> Task[Any]:
    """The task with its load's three sides scaled. Given grasps go along; the mass stays."""
    load = task.load
    assert load is not None
    R = load._T_carried_load[:3, :3]

    def scaled(points: Floats) -> Floats:
        return np.asarray(((points - load._centre) @ R.T * scales) @ R + load._centre)

    grasps = scaled(np.array([g.point for g in load.grasps])).tolist() if load.pinned else None
    if load.size is not None and not any(load.turn):
        size = (scales * load.size).round(4).tolist()
        return replace(task, load=Load.box(size, load.mass, level=load.level, grasps=grasps))
    mesh = Load.from_mesh(
        scaled(load.vertices),
        load.faces,
        load.mass,
        level=load.level,
        grasps=grasps,
        turn=load.turn,
        carrier=task.mannequin,
        shared=task.partner is not None,
    )
    return replace(task, load=mesh)


def smaller(task: Task[Any], prober: Prober) -> Findings:
    """The largest load of the same shape, and then the least cut to one side alone."""
    assert task.load is not None
    sides, whole = sides_of(task.load), 0.0
    for whole, result in _scaled(task, prober, np.ones(3, bool), 1.0, WHOLE_SHARES):
        size = _size(result)
        text = f"scale the load to {math.floor(1000 * whole + 1e-6) / 10:g}%: {_in_words(size)}"
        yield Remedy("smaller-load", text, {"scale": round(whole, 6), "size": size}, result)
    if not whole:
        yield f"no plan was found with a smaller load, down to {WHOLE_SHARES[-1]:.0%} of its size"
        return
    best = 0.0
    for axis in sorted(WIDTH_FIRST, key=lambda axis: -sides[axis].round(3)):
        tries = [SIDE_SLACK * best] if best else [whole * share for share in SIDE_SHARES]
        top = min(SIDE_SLACK * whole, 1.0)
        for share, result in _scaled(task, prober, np.arange(3) == axis, top, tries):
            best, size = share, _size(result)
            name = "length" if sides[axis] > LONG * np.median(sides) and axis < 2 else SIDES[axis]
            text = f"cut the load's {name} from {sides[axis]:.4g} m to {size[axis]:g} m"
            text += f": {_in_words(size)}"
            yield Remedy("shorter-load", text, {"side": SIDES[axis], "size": size}, result)
        if best >= whole / SIDE_SLACK:
            return
    if not best:
        yield "no plan was found with only one side of the load cut"


def _scaled(
    task: Task[Any], prober: Prober, axes: Bools, top: float, tries: Iterable[float]
) -> Iterator[tuple[float, Result]]:
    """Ever larger shares of some sides that pass, under `top`. The longest gets a round length."""
    assert task.load is not None
    sides = sides_of(task.load)
    side = float(sides[axes].max())
    step = CENTIMETRE if side >= SMALL else MILLIMETRE

    def probe(steps: int) -> Result | None:
        scales = np.where(axes, steps * step / side, 1.0)
        what = f"a load of {_in_words((sides * scales).round(3).tolist())}"
        return prober.solved(what, partial(resized, task, scales))

    failing = math.ceil(top * side / step - 1e-6)
    counts = (min(math.floor(share * side / step + 1e-6), failing - 1) for share in tries)
    for steps, result in nearest(probe, failing, (count for count in counts if count > 0)):
        yield steps * step / side, result


def _size(result: Result) -> list[float]:
    assert result.task.load is not None
    return [round(float(side), 4) for side in sides_of(result.task.load)]


def _in_words(size: list[float]) -> str:
    return " × ".join(f"{round(side, 3):g}" for side in size) + " m"


def with_mass(task: Task[Any], mass: float) -> Task[Any]:
    assert task.load is not None
    return replace(task, load=replace(task.load, mass=round(mass, 6)))


def bearable_mass(task: Task[Any]) -> float | None:
    """For a load beyond its carriers' strength, the heaviest round mass that is not."""
    too_much = overload(task)
    return None if too_much is None else MASS_STEP * math.floor(too_much.most / MASS_STEP - 1e-9)


def lighter(task: Task[Any], prober: Prober) -> Findings:
    """The heaviest load of the same size."""
    assert task.load is not None
    mass, most = task.load.mass, bearable_mass(task)
    failing = math.ceil(mass / MASS_STEP - 1e-6) if most is None else round(most / MASS_STEP) + 1
    shares = MASS_SHARES if most is None else (1.0, *MASS_SHARES)

    def probe(steps: int) -> Result | None:
        tried = steps * MASS_STEP
        return prober.solved(f"a load of {tried:.1f} kg", partial(with_mass, task, tried))

    result = None
    for steps, result in nearest(probe, failing, (int(s * (failing - 1)) for s in shares)):
        text = f"lighten the load from {mass:g} kg to {steps * MASS_STEP:.1f} kg"
        yield Remedy("lighter-load", text, {"mass": round(steps * MASS_STEP, 6)}, result)
    if result is None:
        yield "no plan was found with only a lighter load"


def partnered(task: Task[Any], prober: Prober) -> Findings:
    """The same load, shared with someone of the same size."""
    result = prober.solved("a second carrier", partial(replace, task, partner=task.mannequin))
    if result is None:
        yield "no plan was found with a second carrier"
    else:
        person = {"stature": task.mannequin.stature, "mass": task.mannequin.mass}
        text = "add a second carrier of the same size"
        yield Remedy("second-carrier", text, {"partner": person}, result)
