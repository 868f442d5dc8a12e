"""The outcomes as one page that opens offline."""

import base64
import datetime
import io
import itertools
import platform
from collections import Counter
from collections.abc import Sequence
from html import escape
from importlib.metadata import version
from pathlib import Path

from PIL import Image

from experiments.papers.items import Claim, Effort, Paper, Table
from experiments.papers.running import Outcome, files_of, shown

TITLE = "Five papers, reproduced"
QUALITY = 88  # of the page's own copies of the pictures, which as PNG would be ten times the size
VERDICTS = {"holds": "yes", "holds in part": "part", "does not hold": "no", "failed": "failed"}
INTRODUCTION = (
    "The tables and figures of the papers behind mannequin-planner, each with a counterpart that "
    "was computed for this page. Their numbers are quoted. Their pictures are not copied, but "
    "described from the captions and the text. The scenes are ours, built from those descriptions. "
    "Each claim is put in our words, and judged by the numbers under it: one that does not hold "
    "here may well hold in the authors' own scenes."
)


def index_page(outcomes: Sequence[Outcome], effort: Effort) -> str:
    papers = [list(group) for _, group in itertools.groupby(outcomes, lambda o: o.paper.key)]
    counts = Counter(outcome.verdict for outcome in outcomes)
    tally = "".join(
        f'<span class="badge {kind}">{verdict}: {counts[verdict]}</span>'
        for verdict, kind in VERDICTS.items()
        if counts[verdict]
    )
    hurried = "" if effort == Effort(effort.folder) else f" A quick run, of {effort.seeds} seeds."
    made = (
        f"mannequin-planner {version('mannequin-planner')}, Python {platform.python_version()}, "
        f"{platform.system()} on {platform.machine()}; {datetime.date.today()}; "
        f"{sum(outcome.seconds for outcome in outcomes):.0f} s.{hurried}"
    )
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{TITLE}</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,">'
        f"<style>{Path(__file__).with_name('page.css').read_text()}</style></head><body>"
        f'<header id="top"><h1>{TITLE}</h1><p>{INTRODUCTION}</p><p>{tally}</p>'
        f'<p class="small">{escape(made)}</p></header>'
        f"<nav>{''.join(map(_contents, papers))}</nav>"
        f"<main>{''.join(map(_section, papers))}</main></body></html>"
    )


def _citation(paper: Paper) -> str:
    return f'<cite>{escape(paper.title)}</cite><span class="small">{escape(paper.authors)}</span>'


def _contents(outcomes: Sequence[Outcome]) -> str:
    paper = outcomes[0].paper
    links = "".join(
        f'<a class="badge {VERDICTS[each.verdict]}" href="#{each.name}" '
        f'title="{escape(each.item.title)}: {each.verdict}">{escape(each.item.label)}</a>'
        for each in outcomes
    )
    return f'<a href="#{paper.key}">{_citation(paper)}</a><div>{links}</div>'


def _section(outcomes: Sequence[Outcome]) -> str:
    paper, articles = outcomes[0].paper, "".join(map(_article, outcomes))
    return f'<section id="{paper.key}"><h2>{_citation(paper)}</h2>{articles}</section>'


def _article(outcome: Outcome) -> str:
    entry, finding = outcome.item, outcome.finding
    ours, claims = f"<pre>{escape(outcome.error)}</pre>", ""
    if finding is not None:
        ours = f'<div class="drawing">{finding.svg}</div>' if finding.svg else ""
        ours += _picture(outcome.png, entry.title) if outcome.png else ""
        ours += _table(finding.table) if finding.table else ""
        ours += f'<p class="small">{escape(finding.note)}</p>' if finding.note else ""
        claims = f"<h4>The paper's claims, here</h4><ul>{''.join(map(_claim, finding.claims))}</ul>"
    files = " ".join(
        f'<a href="{outcome.name}{suffix}">{suffix[1:].upper()}</a>' for suffix in files_of(outcome)
    )
    return (
        f'<article id="{outcome.name}"><h3><span>{escape(entry.label)}</span> '
        f'{escape(entry.title)} <b class="badge {VERDICTS[outcome.verdict]}">{outcome.verdict}</b>'
        f'</h3><div class="theirs"><h4>Theirs</h4><p>{escape(entry.theirs)}</p>'
        f"<h4>What differs</h4><p>{escape(entry.differs)}</p></div>"
        f'<div class="ours"><h4>Ours</h4>{ours}{claims}'
        f'<p class="small files">{files} <a href="#top">Contents</a></p></div></article>'
    )


def _claim(claim: Claim) -> str:
    verdict = "holds" if claim.holds else "does not hold"
    return (
        f'<li><b class="badge {VERDICTS[verdict]}">{verdict}</b><span>{escape(claim.text)}'
        f'<span class="small">{escape(claim.evidence)}</span></span></li>'
    )


def _picture(png: bytes, title: str) -> str:
    picture, packed = Image.open(io.BytesIO(png)).convert("RGB"), io.BytesIO()
    picture.save(packed, "WEBP", quality=QUALITY)
    return (
        f'<img alt="{escape(title)}" width="{picture.width}" height="{picture.height}" '
        f'src="data:image/webp;base64,{base64.b64encode(packed.getvalue()).decode()}">'
    )


def _table(table: Table) -> str:
    columns = zip(*table.rows, strict=True)
    kinds = ["text" if all(isinstance(c, str) for c in column) else "number" for column in columns]
    lines = (
        "".join(
            f'<{tag} class="{kind}">{escape(shown(cell))}</{tag}>'
            for kind, cell in zip(kinds, row, strict=True)
        )
        for tag, row in (("th", table.header), *(("td", row) for row in table.rows))
    )
    return f'<div class="table"><table><tr>{"</tr><tr>".join(lines)}</tr></table></div>'
