"""The two unnumbered tables of section 1.1: the equation's symbols, and the terrain factors."""

import numpy as np

from experiments.papers.charts import BLUE, GREY, ORANGE, RED, legend_below, panels
from experiments.papers.items import Claim, Effort, Finding, Table, item, solved
from experiments.papers.wood.searches import LIKE_THEIRS, PANDOLF, SPEED
from mannequin import Going, energy_model
from planners import Place, Settings, Task, route
from worlds import Terrain
from worlds.arrays import Floats
from worlds.cover import terrain_factor
from worlds.raster import north_up

BODY, LOAD, GROUND = 70.0, 20.0, 1.2  # kg, kg and the terrain factor, of the curves
SAME = 1e-6  # W
# By our names. They give snow as 1.3 + 0.082 for each cm that a foot sinks.
FACTORS = {
    "paved": 1.0,
    "dirt road": 1.1,
    "light brush": 1.2,
    "heavy brush": 1.5,
    "bog": 1.8,
    "loose sand": 2.1,
    "soft snow 15 cm": 1.3 + 0.082 * 15,
}


def as_printed(g: Floats) -> Floats:
    """Equations 1 to 4 in their letters, for the grade in percent."""
    w, carried, v, n = BODY, LOAD, SPEED, GROUND
    total = w + carried
    m = 1.5 * w + 2.0 * total * (carried / w) ** 2 + n * total * (1.5 * v**2 + 0.35 * v * g)
    return m - (g < 0) * n * (g * total * v / 3.5 - total * (g + 6) ** 2 / w + 25 - v**2)


@item(
    "Symbols",
    "The energy equation",
    theirs="An unnumbered table of the six quantities in their equations 1 to 4, which are "
    "Pandolf's with a correction downhill.",
    differs="They multiply the watts by metres, and we by seconds. Outside the grades for which an "
    "equation was made, we add the mechanical work instead. Our default model is LCDA.",
)
def symbols(effort: Effort) -> Finding:
    percent = np.arange(-40.0, 40.5, 0.5)
    going = Going(SPEED, percent / 100, BODY, LOAD, GROUND)
    printed, watts, valid = as_printed(percent), PANDOLF(going), PANDOLF.holds(going)
    figure, (plot,) = panels("a", 3.6)
    plot.axvspan(*percent[valid][[0, -1]], color=GREY, alpha=0.15, lw=0, label="Pandolf's range")
    plot.plot(percent, printed, color=ORANGE, lw=5, alpha=0.6, label="their equations")
    plot.plot(percent, watts, color=RED, label="our “pandolf”")
    plot.plot(percent, energy_model("lcda")(going), color=BLUE, label="our default, “lcda”")
    plot.set(xlabel="grade, %", ylabel="W", ylim=0)
    legend_below(figure)
    rows = [
        ("MR", "the power", "what an EnergyModel gives", "W"),
        ("w", "the body's mass", "Going.body_mass", f"{BODY:g} kg"),
        ("l", "the load's mass", "Going.load_mass", f"{LOAD:g} kg"),
        ("v", "the speed", "Going.speed", f"{SPEED:g} m/s"),
        ("g", "the grade, in percent", "Going.grade, a fraction", "from −40% to 40%"),
        ("n", "the terrain factor", "Going.terrain", f"{GROUND:g}"),
    ]
    apart, least = np.abs(watts - printed)[valid].max(), percent[printed.argmin()]
    claim = Claim(
        "These equations give the power of walking up and down a slope.",
        apart < SAME,
        f"Within its range, our model differs from them by {apart:.2f} W. They are least at "
        f"{least:g}%, and at {percent[0]:g}% they give {printed[0]:,.0f} W, where ours gives "
        f"{watts[0]:,.0f} and LCDA {energy_model('lcda')(going)[0]:,.0f}.",
    )
    return Finding([claim], figure, Table(("Theirs", "Meaning", "Ours", "In the curves"), rows))


def _kcal_a_kilometre(ground: str) -> float:
    terrain = Terrain(np.zeros((3, 102)), north_up(3, 10.0), ground_types=(ground,))
    ends = Place((5.0, 15.0)), Place((1005.0, 15.0))
    task = Task(terrain, *ends, settings=Settings(speed=SPEED), routing=LIKE_THEIRS)
    return solved(route(task, compare=False)).way.energy_kcal


@item(
    "Terrain factors",
    "The types of ground",
    theirs="An unnumbered table of seven types of ground, with the factor that each puts on the "
    "energy of moving.",
    differs="Our factors are taken from theirs, and the names are ours. The energy is our "
    "addition: a level route of 1 km for 75 kg, by Pandolf's equation.",
)
def grounds(effort: Effort) -> Finding:
    kcal = {name: _kcal_a_kilometre(name) for name in FACTORS}
    rows = [
        (name, round(factor, 2), round(terrain_factor(name), 2), round(kcal[name], 1))
        for name, factor in FACTORS.items()
    ]
    energies = list(kcal.values())
    claim = Claim(
        "Each type of ground has this factor, and a higher factor costs more energy.",
        all(row[1] == row[2] for row in rows) and (np.diff(energies) > 0).all(),
        f"A kilometre takes from {energies[0]:.0f} to {energies[-1]:.0f} kcal.",
    )
    return Finding([claim], table=Table(("Ground", "Their factor", "Ours", "kcal a km"), rows))


ITEMS = (symbols, grounds)
