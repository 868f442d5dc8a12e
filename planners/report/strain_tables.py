"""A job's strain in words and tables: peaks, lifts, carries, and what the methods cover."""

import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from mannequin.skeleton import DOF_NAMES
from mannequin.strain.rula import action
from planners.report.strain import joint_of
from planners.strain.value import SCREENING, Moment, Strain
from planners.tasks import Task
from worlds.wording import spaced

ACCEPTED = 0.75  # of people: the share that a carry is usually designed for


class Row(NamedTuple):
    """A click on one that has a `frame` goes there. Its last cell is red if it is `over`."""

    cells: Sequence[str]
    over: bool = False
    frame: int | None = None
    person: int = 0


def strain_html(task: Task, strain: Strain) -> str:
    worst, mood = strain.worst, "bad" if _over(strain.worst) else "good"
    told = f"{_named(task, strain, worst)} is {worst.figure(worst.value)}"
    share = worst.value / (worst.limit or math.inf)
    against = f"{share:.0%} of its limit" if math.isfinite(share) else "no weight is advised there"
    return "".join(
        [
            f'<section id="strain"><h2>The worst moment, at {worst.time:.1f} s',
            f'<button id="to-worst" {_going(worst.frame, worst.person)}>Go there</button></h2>',
            f'<p id="worst"><b class="{mood}">{escape(told)}</b>: {against}.</p>',
            _table("peaks", ("", "at", "limit", "worst"), _peaks(task, strain)),
            f'<p class="note" id="screening">{SCREENING} <a href="#methods">Their limits</a></p>',
            '</section><section id="strain-plots"></section>',
            _lifts(task, strain),
            _carries(task, strain),
            _carriers(task, strain),
            _limits(task, strain),
            _methods(strain),
        ]
    )


def _over(peak: Moment) -> bool:
    return peak.value < 0.0 if peak.limit is None else peak.value > peak.limit


def _named(task: Task, strain: Strain, peak: Moment) -> str:
    name = peak.label
    if peak.measure == "effort":
        name = f"{spaced(DOF_NAMES[joint_of(task, strain, peak)])} torque"
    return _whose(task, peak.person, name[0].upper() + name[1:])


def _whose(task: Task, person: int, name: str) -> str:
    return name if task.partner is None else f"{name} (carrier\xa0{person + 1})"


def _peaks(task: Task, strain: Strain) -> Iterable[Row]:
    for peak in strain.peaks.values():
        limit = "" if peak.limit is None else f"{peak.limit:,g}"
        value = peak.figure(peak.value).removesuffix(" strength")
        cells = _named(task, strain, peak), f"{peak.time:.1f} s", limit, value
        yield Row(cells, _over(peak), peak.frame, peak.person)


def _lifts(task: Task, strain: Strain) -> str:
    rows, factors = [], []
    for lift in strain.lifts:
        name = _whose(task, lift.person, lift.kind.capitalize())
        index = f"{lift.index:.2f}" if math.isfinite(lift.index) else "∞"
        cells = name, f"{lift.time:.1f} s", f"{lift.mass:.1f}", f"{lift.recommended:.1f}", index
        rows.append(Row(cells, lift.index > 1.0, lift.frame, lift.person))
        lengths = (f"{metres:.2f}" for metres in (lift.horizontal, lift.vertical, lift.travel))
        factors.append(Row((name, *lengths, f"{lift.asymmetry:.0f}", "", "")))
        factors.append(Row(("multiplier", *(f"{m:.2f}" for m in lift.multipliers.values()))))
    terms = _table("terms", ("", "H, m", "V, m", "D, m", "A, °", "F", "C"), factors)
    more = f"<details><summary>Its terms</summary>{terms}</details>"
    heads = ("", "at", "kg", "advised kg", "index")
    return _section("NIOSH lifting equation", _table("lifts", heads, rows), more)


def _carries(task: Task, strain: Strain) -> str:
    rows = [
        Row(
            (
                _whose(task, carry.person, "Carry"),
                *(f"{value:.1f}" for value in (carry.distance, carry.mass, carry.acceptable)),
                f"{carry.capable:.0%}",
            ),
            carry.capable < ACCEPTED,
        )
        for carry in strain.carries
    ]
    heads = ("", "m", "kg", f"kg for {ACCEPTED:.0%}", "accept it")
    return _section("Liberty Mutual carry", _table("carries", heads, rows))


def _carriers(task: Task, strain: Strain) -> str:
    borne = strain.borne[strain.borne.sum(axis=1) > 0.0]
    if task.partner is None or not len(borne):
        return ""
    rows = [
        Row(
            (
                f"Carrier {n + 1}",
                f"{own.mean() / borne.sum(axis=1).mean():.0%}",
                f"{own.min():.1f} to {own.max():.1f}",
                f"{strain.back[:, n].max():,.0f}",
                f"{strain.rula[:, n].max()}",
            )
        )
        for n, own in enumerate(borne.T)
    ]
    heads = ("", "share", "kg", "back, N", "RULA")
    return _section("Each carrier", _table("carriers", heads, rows))


def _limits(task: Task, strain: Strain) -> str:
    job, rows = task.limits, []
    for measure, limit in job.given.items():
        if (peak := strain.peaks.get(measure)) is not None:
            verdict = "exceeded" if _over(peak) else "kept"
            rows.append(Row((f"Most {peak.label}", peak.figure(limit), verdict), _over(peak)))
    facts = [("RULA advises", action(int(strain.rula.max())))]
    if strain.energy_kcal is not None:
        facts.append(
            ("Energy" + ", of both" * bool(task.partner), f"{strain.energy_kcal:.2f} kcal")
        )
    if task.load is not None:
        often = f"{job.lifts_per_minute:g} a minute for {job.hours:g} h"
        facts += [("Taken to be done", often), ("Grip", job.coupling)]
    limits = _section("The task's limits", _table("limits", (), rows))
    return limits + _section("The whole job", _table("whole", (), map(Row, facts)))


def _methods(strain: Strain) -> str:
    """A method's notes are on this job, so they show while its details are shut."""
    parts = [
        f"<details><summary>{escape(name)}</summary><p>{escape(validity)}</p>"
        f'<p class="note">{escape(source)}</p></details>'
        + "".join(f'<p class="note">Here, {escape(note)}.</p>' for note in notes)
        for name, source, validity, notes in strain.methods
    ]
    return f'<section id="methods"><h2>Limits of validity</h2>{"".join(parts)}</section>'


def _section(title: str, table: str, more: str = "") -> str:
    return table and f"<section><h2>{escape(title)}</h2>{table}{more}</section>"


def _table(name: str, heads: Sequence[str], rows: Iterable[Row]) -> str:
    """Nothing, if there are no rows."""
    body = "".join(map(_row, rows))
    head = "".join(f"<th>{escape(text)}</th>" for text in heads)
    return (
        body and f'<table id="{name}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    )


def _row(row: Row) -> str:
    first, *cells = map(escape, row.cells)
    if row.frame is not None:
        first = f'<button class="link" {_going(row.frame, row.person)}>{first}</button>'
    opening = '<tr class="over">' if row.over else "<tr>"
    return f"{opening}<th>{first}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def _going(frame: int, person: int) -> str:
    return f'data-frame="{frame}" data-person="{person}"'
