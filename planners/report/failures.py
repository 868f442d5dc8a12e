"""Where a plan failed, and what would work instead, as a page shows them."""

import base64
import re
from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np

from mannequin.skeleton import BODY_NAMES
from planners.report.packing import Document
from planners.report.people import load_poses, poses_of
from planners.results import Bottleneck
from planners.tasks import Task
from worlds.arrays import Floats
from worlds.wording import coordinates, spaced

SHY = 0.1  # m short of the bottleneck, so that a line of sight does not begin inside its part
MOST_NAMED = 8  # parts
UNPROVEN = "No proof", "This is the likeliest place. There may still be a way."


class Suggestion(NamedTuple):
    """A change that works. `link` is the relative path of the page that shows it."""

    text: str
    link: str = ""


def posed_at(
    task: Task[Any], bottleneck: Bottleneck, standing: Document, origin: Floats
) -> Document:
    """A walk of one frame in the bottleneck's pose. What that lacks is taken from `standing`."""
    walk, q = dict(standing), bottleneck.q
    if q is not None:
        q = np.reshape(q, (1, -1, q.shape[-1]))
        capsules = task.mannequin.capsules(q[0, 0])
        soles = (capsules[:, [2, 5]] - capsules[:, 6:]).min()
        walk["poses"] = poses_of(task.mannequin, q, origin)
        walk["ground"] = np.append(q[0, 0, :2], soles) - origin
    if task.load is not None and bottleneck.T_world_load is not None:
        load = load_poses(task.load, bottleneck.T_world_load[None], origin)
        walk["poses"] = walk["poses"] | {"load": load}
    return walk


def bottleneck_of(bottleneck: Bottleneck, walk: Document, origin: Floats) -> Document:
    """`sights` are the points that the camera should see."""
    at, poses = np.subtract(bottleneck.at, origin), walk["poses"]
    posed = [*poses["roots"][0]] if bottleneck.q is not None else []
    posed += [*poses["load"]["places"]] if "load" in poses else []
    back = (np.mean(posed, axis=0) if posed else poses["roots"][0, 0]) - at
    named = [n for n, name in enumerate(BODY_NAMES) if bottleneck.mover.endswith(name)]
    return {
        "at": at,
        "parts": bottleneck.parts,
        "gap": None if bottleneck.gap is None else np.subtract(bottleneck.gap, origin),
        "bodies": named,
        "person": int(bottleneck.mover not in BODY_NAMES and poses["people"] > 1),
        "sights": np.array([*posed, at + SHY * back / max(np.linalg.norm(back), SHY)]),
    }


def blocked_headline(reason: str) -> str:
    """The statuses of a blocked start and goal serve a job's other places too."""
    named = re.match(r"the (pick|put|waypoint \d+) at \(.*?\) is blocked", reason)
    return f"the {named[1]} is blocked" if named else ""


def failure_html(
    bottleneck: Bottleneck | None,
    picture: bytes | None,
    remedies: Sequence[Suggestion],
    notes: Sequence[str] = (),
) -> str:
    """`picture` is a PNG. `notes` say what was tried in vain."""
    html = _remedies_html(remedies) + _notes_html(notes)
    if bottleneck is None:
        return html
    parts, mover = bottleneck.parts, spaced(bottleneck.mover)
    more = f" and {len(parts) - MOST_NAMED} more" * (len(parts) > MOST_NAMED)
    named = ", ".join(f'<b class="bad">{escape(part)}</b>' for part in parts[:MOST_NAMED]) + more
    what = f"The {escape(mover)} meets {named}" if parts else f"It concerns the {escape(mover)},"
    if bottleneck.kind == "footing":
        what = f"The way is clear, but the steps failed on {named or 'the ground'}"
    where = f"{what} at {coordinates(bottleneck.at)}."
    if bottleneck.width is not None:
        where += f" The line there measures {bottleneck.width:.2f} m."
    heading, proof = (
        ("Why it cannot work as it is", bottleneck.proof) if bottleneck.proof else UNPROVEN
    )
    image = ""
    if picture is not None:
        source = f"data:image/png;base64,{base64.b64encode(picture).decode()}"
        image = f'<input type="image" src="{source}" alt="The bottleneck" title="Enlarge">'
    return (
        '<section id="bottleneck"><h2>The bottleneck<button id="to-bottleneck">Go there</button>'
        f"</h2><p>{where}</p>{image}</section>{html}"
        f'<section><h2>{heading}</h2><p id="proof">{escape(proof)}</p></section>'
    )


def _notes_html(notes: Sequence[str]) -> str:
    items = "".join(f"<li>{escape(note)}</li>" for note in notes)
    return items and f'<section id="tried"><h2>What was tried</h2><ul>{items}</ul></section>'


def _remedies_html(remedies: Sequence[Suggestion]) -> str:
    items = "".join(
        f"<li>{escape(text)}" + (link and f' <a href="./{quote(link)}">Play it</a>') + "</li>"
        for text, link in remedies
    )
    return items and (
        '<section id="remedies"><h2>What would work</h2>'
        f'<ul>{items}</ul><p class="note">Each is shown by a verified plan.</p></section>'
    )
