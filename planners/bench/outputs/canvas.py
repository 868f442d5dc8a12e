"""What the plots share: a journal's page width and type, a grid of panels, and the axis of time."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.textpath import text_to_path

from planners.bench.outputs.names import MARK
from planners.bench.outputs.wording import code_point, shortened, wrapped
from worlds.wording import one_line

PAGE = 7.0  # inches: both columns of a journal's page
DPI = 200
TYPE_SIZE = 8.0  # points
LINE = 0.14  # inches from one line of type to the next
GAP, MARGIN = 0.3, 0.2  # inches between panels, and at the right
ABOVE, BELOW = 0.1, 0.42  # inches over a panel's title, and for its axis
NAME_WIDTH, NAME_LINES = 30, 2  # characters and lines of a name

INK, FAINT = "#0b4f8a", "0.8"
_FONT = "DejaVu Sans"  # which matplotlib ships
_STYLE: dict[Any, Any] = {
    "font.family": _FONT,
    "font.size": TYPE_SIZE,
    "axes.titlesize": TYPE_SIZE,
    "axes.titley": 1.0,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "0.9",
    "grid.linewidth": 0.5,
    "xtick.labelsize": TYPE_SIZE - 1,
    "text.parse_math": False,  # A name may have dollars.
    "pdf.fonttype": 42,  # Publishers refuse Type 3.
}


class Plot(NamedTuple):
    name: str
    caption: str
    pdf: bytes
    png: bytes


@contextmanager
def house_style() -> Iterator[None]:
    """The same pictures, whatever the user's matplotlibrc says."""
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    with matplotlib.rc_context(defaults | _STYLE):
        yield


def finished(name: str, caption: str, figure: Figure) -> Plot:
    pdf, png = io.BytesIO(), io.BytesIO()
    figure.savefig(pdf, format="pdf", metadata={"Creator": MARK, "CreationDate": None})
    figure.savefig(png, format="png", dpi=DPI, metadata={"Software": MARK})
    return Plot(name, caption, pdf.getvalue(), png.getvalue())


def panels(
    count: int, across: int, height: float, left: float, title_lines: int = 0, foot: float = 0.0
) -> tuple[Figure, list[Axes]]:
    """Rows of up to `across`, with `left` inches for labels and `foot` for a legend. They are laid
    out by arithmetic, which is several times quicker than matplotlib's own search."""
    rows = math.ceil(count / across)
    across = math.ceil(count / rows)
    width = (PAGE - left - MARGIN - GAP * (across - 1)) / across
    above = ABOVE + LINE * title_lines
    pitch = above + height + BELOW
    tall = rows * pitch + foot
    figure, made = Figure((PAGE, tall)), []
    for row, column in (divmod(place, across) for place in range(count)):
        x, y = left + column * (width + GAP), tall - row * pitch - above - height
        made.append(figure.add_axes((x / PAGE, y / tall, width / PAGE, height / tall)))
    return figure, made


def begins_a_row(panel: Axes, first: Axes) -> bool:
    return math.isclose(panel.get_position().x0, first.get_position().x0)


def labels(names: Iterable[str], width: int = NAME_WIDTH) -> list[str]:
    """Users' names in a line or two each, and in the letters that the font has."""
    font = font_manager.get_font(font_manager.findfont(_FONT))
    drawable = (
        "".join(c if font.get_char_index(ord(c)) else code_point(c) for c in one_line(name))
        for name in names
    )
    return ["\n".join(wrapped(short, width)) for short in shortened(drawable, NAME_LINES * width)]


def inches(labels: Sequence[str]) -> float:
    """The width of the widest."""
    font = font_manager.FontProperties(family=[_FONT], size=TYPE_SIZE)
    lines = [line for text in labels for line in text.splitlines()]
    widths = (text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines)
    return max(widths, default=0.0) / 72


def lines_in(labels: Sequence[str]) -> int:
    return max(text.count("\n") + 1 for text in labels)


def log_axis(panel: Axes, low: float, high: float, seconds: bool = False) -> None:
    """With as many round numbers as there is room for, written in full."""
    room = max(int(panel.get_position().width * PAGE / (0.4 if seconds else 0.32)), 2)
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for steps, stride in [((1, 2, 5), 1), ((1, 3), 1), *(((1,), n) for n in range(1, 20))]:
        ticks = [step * 10.0**power for power in decades if power % stride == 0 for step in steps]
        ticks = [tick for tick in ticks if low <= tick <= high]
        if math.log10(high / low) * len(steps) / stride <= room:
            break
    panel.set_xscale("log")
    panel.set_xticks(ticks, [_seconds(tick) if seconds else f"{tick:g}" for tick in ticks])
    between = [10.0**power for power in decades if power % stride and low <= 10.0**power <= high]
    panel.set_xticks(between, [""] * len(between), minor=True)
    panel.set_xlim(low, high)


def _seconds(time: float) -> str:
    scale, unit = (1, "s") if time >= 0.1 else (1e3, "ms") if time >= 1e-4 else (1e6, "µs")
    return f"{time * scale:g} {unit}"
