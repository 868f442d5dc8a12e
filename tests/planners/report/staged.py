"""A simulation made by hand round a planned motion, so that all it should show is known."""

import numpy as np

from planners.agents.patnets import END, Arc, Diagram, Event
from planners.agents.scenario import Observer, Scenario, Senses
from planners.agents.simulation import CELL_KINDS, FIELD_SIDE, Decision, Knowledge, Simulation
from tests.browser import HOSTILE
from tests.figures import block
from tests.rooms import crossing, hall, solved
from worlds import World
from worlds.moving import Mover, Timetable
from worlds.patches import Patch

SECONDS = range(5)  # at which it decides
MOVES = ("walk", "walk", "duck", "jump", "walk")
SEEN = slice(30, 60)  # frames
# It turns as it crosses the guard's view, at 2 s.
DOOR = Timetable([(0, 4.5, 0.8, 0, -90), (2, 2, 1.5, 0, 0), (4, 4.5, 0.8, 0, -90)], repeat=True)
GOAL = Timetable([(0, 3, 0, 0, 0), (4, 3, -1.5, 0, 0)])


def decision(second):
    x = second - 3.0
    field = np.tile(np.linspace(1.0, 3.0, FIELD_SIDE), (FIELD_SIDE, 1))  # rising toward the east
    field[-1] = np.inf  # along its north side
    feet = [(x + 0.7, -1.9, 0, 2.0), (x + 0.7, -1.1, 0, 5.0), (x + 0.9, -1.5, 0, np.inf)]
    return Decision(
        time=float(second),
        place=(x, -1.5, 0.0, 0.0),
        move=MOVES[second],
        gaze=0.0,
        attention=HOSTILE if second == 2 else "the way",
        focus=(2.0, 0.0, 1.0),
        candidates=np.array(feet),
        chosen=0,
        readings={"goal.distance": 6.0 - second, "goal.angle": 0.5, "movers.distance": np.inf},
        stresses={"attract": 3.0} | ({HOSTILE: 1.0} if second == 2 else {}),
        states=(("Escape 2", HOSTILE),) if second == 2 else (("Escape", "watch"),),
        noticed=(HOSTILE,) if second == 2 else (),
        route=np.array([(x, -1.5), (x + 0.5, -1.5), (2.0, -1.5), (2.0, -0.5), (3.0, -0.5)]),
        field=field,
    )


def knowledge():
    """It sees the hall's west half at once, a strip to x = 3 at 2 s, and never the rest."""
    x = np.tile(-4.95 + 0.1 * np.arange(100), (50, 1))
    seen_at = np.select([x < 0, x < 3], [0.0, 2.0], np.inf).astype(np.float32)
    kinds = np.where(x < -4, CELL_KINDS.index("crawl"), CELL_KINDS.index("open")).astype(np.uint8)
    ground = np.where(x < 3, 0.0, np.nan).astype(np.float32)
    return Knowledge((-4.95, -2.45), 0.1, seen_at, ground, kinds)


def staged():
    """The guard at (4, 1.5) looks west, over a low wall and then at a pillar."""
    pillar = block("pillar", (-3.2, -3), (1, 2), (0, 2.5))
    wall = block("low wall", (0, 0.1), (0.8, 2.2), (0, 1.1))
    result = solved(crossing(hall(pillar, wall), None, (-3, -1.5, 0), (3, -1.5, 0)))
    door = World.from_parts([block("leaf", (-0.05, 0.05), (-0.4, 0.4), (0, 2.2))])
    scenario = Scenario(
        result.task,
        movers=[Mover(HOSTILE, door, DOOR)],
        observers=[Observer("guard", Timetable([(0, 4, 1.5, 1.6, 180)]), 60.0, 8.5)],
        patches=[Patch(HOSTILE, [(-2, -0.5), (-1, -0.5), (-1, 0.5), (-2, 0.5)], "water")],
        goal_path=GOAL,
        senses=Senses(sight=4.0, field_of_view=90.0),
    )
    exposed = np.zeros((len(result.motion.time), 1), dtype=bool)
    exposed[SEEN] = True
    arcs = (Arc("watch", HOSTILE, HOSTILE), Arc(HOSTILE, END, "free"))
    return Simulation(
        scenario,
        result.task,
        "solved",
        "arrived",
        seed=0,
        timings={"walk": 0.1},
        motion=result.motion,
        length_m=result.length_m,
        duration_s=result.duration_s,
        exposed=exposed,
        replans=3,
        decisions=tuple(map(decision, SECONDS)),
        knowledge=knowledge(),
        events=(Event(0.0, "Escape", "enter", "watch"), Event(2.0, "Escape 2", "enter", HOSTILE)),
        diagrams=(Diagram("Escape", ("watch", HOSTILE), arcs, ()),),
    )
