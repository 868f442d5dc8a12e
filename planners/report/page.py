"""One HTML file that holds all that it needs: styles, three.js, the scripts and the data."""

import base64
from collections.abc import Iterable, Mapping
from html import escape
from importlib.resources import files
from string import Template

from planners.report.contents import Contents, Table
from planners.report.packing import packed

# In the order in which they build on each other.
PLAYER = ("unpack", "elements", "scenery", "marks", "people", "stage", "plots", "player")
HEADLINES = {
    "solved": "solved",
    "not_found": "no way found",
    "impossible": "impossible",
    "invalid_start": "the start is blocked",
    "invalid_goal": "the goal is blocked",
}


def asset(package: str, name: str) -> str:
    return files(package).joinpath("web", *name.split("/")).read_text(encoding="utf-8")


def page(
    title: str, header: str, panel: str, scripts: Iterable[str], data: str = "", style: str = ""
) -> bytes:
    """A page round the player, with scripts of its own. `header`, `panel` and `data` are HTML."""
    player = (asset("planners.report", f"{name}.js") for name in PLAYER)
    text = Template(asset("planners.report", "page.html")).substitute(
        title=escape(title),
        style=asset("planners.report", "style.css") + style,
        header=header,
        panel=panel,
        data=data,
        licence=asset("planners.report", "vendor/three.LICENSE"),
        three=asset("planners.report", "vendor/three.min.js"),
        script="\n".join([*player, *scripts]),
    )
    return text.encode(errors="replace")


def report_page(
    contents: Contents, panel: str = "", scripts: Iterable[str] = ("report",), style: str = ""
) -> bytes:
    """`panel` is HTML that goes above the plots. `scripts` are names in web/, of which the last
    shows the document. `style` adds to the report's own."""
    title = f"{contents.kind}: {contents.headline or HEADLINES[contents.status]}"
    figures = "".join(
        f'<span class="figure"><b>{escape(value)}</b> {escape(unit)}</span>'
        for value, unit in contents.figures
    )
    mood = "good" if contents.status == "solved" else "bad"
    header = f'<h1 class="{mood}">{escape(title)}</h1>{figures}'
    header += f'<p id="reason">{escape(contents.reason)}</p>'
    panel += '<section id="plots"></section>' + _timings(contents.timings)
    panel += "".join(table_html(name, rows) for name, rows in contents.tables.items())
    panel += "".join(f'<p class="note">{escape(note)}</p>' for note in contents.notes)
    blob = base64.b64encode(packed(contents.document)).decode()
    data = f'<script id="data" type="application/octet-stream">{blob}</script>'
    sources = [asset("planners.report", f"{name}.js") for name in scripts]
    return page(title, header, panel, sources, data, style)


def _timings(timings: Mapping[str, float]) -> str:
    longest = max([*timings.values(), 1e-9])
    rows = "".join(
        f'<tr><th>{escape(stage)}</th><td class="bar"><i style="width:{seconds / longest:.1%}"></i>'
        f"</td><td>{1000 * seconds:,.1f} ms</td></tr>"
        for stage, seconds in timings.items()
    )
    return (
        rows and f'<section id="timings"><h2>Timings by stage</h2><table>{rows}</table></section>'
    )


def table_html(name: str, rows: Table) -> str:
    body = "".join(
        f"<tr><th>{escape(first)}</th>{''.join(f'<td>{escape(c)}</td>' for c in cells)}</tr>"
        for first, *cells in rows
    )
    return f"<section><h2>{escape(name)}</h2><table>{body}</table></section>"
