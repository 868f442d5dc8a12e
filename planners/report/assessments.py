"""An assessment's report: one HTML file with no script, and a plot of stature against mass."""

import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from planners.assessment import wording
from planners.assessment.outcomes import MEASURES, Assessment, Outcome
from planners.report.page import asset

WIDTH, HEIGHT, LEFT, BELOW, EDGE = 720, 440, 52, 42, 14  # of the plot, in pixels
MAX_ROWS = 1000  # of people; the CSV has them all
# Okabe and Ito's colours, which the colour-blind can tell apart. The first is for the able.
COLOURS = ("#009e73", "#d55e00", "#0072b2", "#cc79a7", "#e69f00", "#1d2530", "#56b4e9", "#8c6d31")
SHAPES = {
    "female": "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    "male": "M-4.5-4.5h9v9h-9z",
    None: "M0-6l6 6-6 6-6-6z",
}
STYLE = """
body { display: block; height: auto; max-width: 1100px; margin: auto; }
main { display: block; padding: 16px; }
h2 { font-size: 15px; margin: 18px 0 6px; }
#plot { width: 100%; max-width: 860px; display: block; }
#plot text { font-size: 12px; fill: #566170; text-anchor: middle; }
#plot line { stroke: #e3e7ec; }
#plot path { stroke: #fff; stroke-width: 0.7; fill-opacity: 0.85; }
.key { font-size: 13px; gap: 2px 16px; }
.key svg { width: 14px; height: 14px; vertical-align: -2px; fill: #566170; }
section { overflow-x: auto; }
th, td { padding: 3px 8px; vertical-align: top; border-bottom: 1px solid #e3e7ec; }
td { white-space: nowrap; }
thead th { text-align: right; vertical-align: bottom; }
.words { text-align: left; white-space: normal; overflow-wrap: break-word; min-width: 9em; }
.over { color: #b3261e; font-weight: 600; }
"""


def assessment_page(assessment: Assessment) -> bytes:
    title, groups = escape(wording.headline(assessment)), assessment.groups
    first = 0 if assessment.able else 1
    colours = {
        verdict: COLOURS[n and 1 + (n - 1) % (len(COLOURS) - 1)]
        for n, verdict in enumerate(groups, first)
    }
    about = f"People: {assessment.population.source}. Judged by {wording.limits(assessment)}."
    notes = wording.notes(assessment)
    notes += [f"{method}: {note}" for method, note in wording.outside(assessment).items()]
    text = f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="generator" content="mannequin-planner">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Assessment: {title}</title><link rel="icon" href="data:,">
<style>{asset("planners.report", "style.css")}{STYLE}</style></head>
<body><header><h1 class="{"good" if assessment.share == 1 else "bad"}">{title}</h1>
<p>{escape(wording.shares(assessment))}</p></header>
<main><p>{escape(about)}</p>
{_table("Who can, and who cannot", _GROUP_HEADS, map(_group_row, groups.values()))}
<h2>Stature against mass</h2>{_key(assessment, colours)}{_plot(assessment.outcomes, colours)}
{"".join(f'<p class="note">{escape(note)}</p>' for note in notes)}
{_people(assessment)}</main></body></html>
"""
    return text.encode(errors="replace")


def _cell(text: str, kind: str = "", tag: str = "td") -> str:
    return f"<{tag}{f' class={kind}' * bool(kind)}>{escape(text)}</{tag}>"


_GROUP_HEADS = [
    _cell(head, kind, "th")
    for head, kind in (("Outcome", "words"), ("People", ""), ("Sizes", ""), ("Why", "words"))
]


def _table(title: str, heads: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    body = "".join(f"<tr>{''.join(row)}</tr>\n" for row in rows)
    head = f"<thead><tr>{''.join(heads)}</tr></thead>"
    return f"<section><h2>{title}</h2><table>{head}<tbody>{body}</tbody></table></section>"


def _group_row(group: Sequence[Outcome]) -> list[str]:
    worst = wording.example(group)
    return [
        _cell(worst.verdict, "words"),
        _cell(f"{len(group):,}"),
        _cell(wording.sizes(group)),
        _cell(worst.reason and f"For {worst.name}, {worst.reason}", "words"),
    ]


def _people(assessment: Assessment) -> str:
    outcomes = sorted(assessment.outcomes, key=lambda outcome: outcome.able)[:MAX_ROWS]
    keys = [key for key in MEASURES if any(key in outcome.figures for outcome in outcomes)]
    titles = [", ".join(filter(None, MEASURES[key][:2])) for key in keys]
    heads = [_cell("Name", "words", "th")]
    titles = ["sex", "stature, m", "mass, kg", *titles]
    heads += [_cell(title[0].upper() + title[1:], tag="th") for title in titles]

    def row(outcome: Outcome) -> Iterator[str]:
        person = outcome.person
        yield _cell(outcome.name, "words")
        yield from map(_cell, (person.sex or "–", f"{person.stature:.3f}", f"{person.mass:.1f}"))
        for key in keys:
            value, limit = outcome.figures.get(key, math.nan), assessment.limits.get(key, math.inf)
            text = MEASURES[key]._replace(unit="").written(value, limit)
            yield _cell("–" if math.isnan(value) else text, "over" * (value > limit))
        yield _cell(outcome.verdict, "words")

    title = "Everyone" if len(outcomes) == len(assessment.outcomes) else f"The first {MAX_ROWS:,}"
    return _table(title, [*heads, _cell("Outcome", "words", "th")], map(row, outcomes))


def _key(assessment: Assessment, colours: dict[str, str]) -> str:
    entries = [f'<i style="background:{c}"></i>{escape(verdict)}' for verdict, c in colours.items()]
    entries += [
        f'<svg viewBox="-7 -7 14 14"><path d="{SHAPES[sex]}"/></svg> {wording.PLURALS[sex]}'
        for sex in assessment.by_sex
    ]
    return f'<div class="key">{"".join(f"<span>{entry}</span>" for entry in entries)}</div>'


def _plot(outcomes: Sequence[Outcome], colours: dict[str, str]) -> str:
    masses = _ticks([outcome.person.mass for outcome in outcomes], 10.0)
    statures = _ticks([outcome.person.stature for outcome in outcomes], 0.05)
    right, foot = WIDTH - EDGE, HEIGHT - BELOW

    def x(mass: float) -> str:
        return f"{LEFT + (right - LEFT) * (mass - masses[0]) / (masses[-1] - masses[0]):.1f}"

    def y(stature: float) -> str:
        share = (stature - statures[0]) / (statures[-1] - statures[0])
        return f"{foot - (foot - EDGE) * share:.1f}"

    marks = [
        f'<line x1="{x(mass)}" x2="{x(mass)}" y1="{EDGE}" y2="{foot}"/>'
        f'<text x="{x(mass)}" y="{foot + 16}">{mass:g}</text>'
        for mass in masses
    ]
    marks += [
        f'<line x1="{LEFT}" x2="{right}" y1="{y(stature)}" y2="{y(stature)}"/>'
        f'<text x="{LEFT - 18}" y="{y(stature)}" dy="4">{stature:.2f}</text>'
        for stature in statures
    ]
    marks.append(f'<text x="{(LEFT + right) / 2}" y="{HEIGHT - 6}">Mass, kg</text>')
    marks.append(f'<text transform="translate(11 {foot / 2}) rotate(-90)">Stature, m</text>')
    scale = min(1.3, max(0.4, (200 / len(outcomes)) ** 0.3))
    for outcome in sorted(outcomes, key=lambda outcome: not outcome.able):
        person, why = outcome.person, outcome.reason or outcome.verdict
        marks.append(
            f'<path d="{SHAPES[person.sex]}" fill="{colours[outcome.verdict]}" transform="translate'
            f'({x(person.mass)} {y(person.stature)}) scale({scale:.2f})">'
            f"<title>{escape(f'{outcome.name}: {why}')}</title></path>\n"
        )
    label = 'role="img" aria-label="Each person by stature and mass, coloured by outcome"'
    return f'<svg id="plot" viewBox="0 0 {WIDTH} {HEIGHT}" {label}>{"".join(marks)}</svg>'


def _ticks(values: Sequence[float], step: float) -> list[float]:
    low, high = math.floor(min(values) / step - 0.2), math.ceil(max(values) / step + 0.2)
    return [step * n for n in range(low, high + 1)]
