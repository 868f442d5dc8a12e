"""A simulation made without an agent: two steps, with one of everything that can be stored."""

import math
from dataclasses import replace

import numpy as np

from planners.agents.mind.behaviours import Attract, Avoid
from planners.agents.patnets import END, Arc, Diagram, Event
from planners.agents.scenario import Observer, Scenario, Senses
from planners.agents.simulation import FIELD_SIDE, Decision, Knowledge, Simulation
from planners.tasks import Place
from tests.figures import motion_of, stepping, task_for
from worlds.moving import Mover, Timetable
from worlds.patches import Patch
from worlds.shapes import box
from worlds.world import Part, World

HOSTILE = '../</script>="naïve"\x1b[2J'
BLUE = (0.0, 0.1, 1.0)


def cart(x, name="cart"):
    """It crosses the x axis in 4/3 s, turning by a right angle, and comes back."""
    body, mast = box((-0.3, 0.3), (-0.2, 0.2), (0, 0.8)), box((0.2, 0.3), (0, 0.1), (0.8, 1.4))
    parts = [Part("body", body.vertices, body.faces, BLUE), Part("mast", mast.vertices, mast.faces)]
    keys = [(0, x, -1, 0, 0), (4 / 3, x, 1, 0, 90), (3, x, -1, 0, 360)]
    return Mover(name, World.from_parts(parts), Timetable(keys, repeat=True))


def decision(time, move, candidates, **changes):
    rng = np.random.default_rng(candidates)
    field, feet = rng.random((FIELD_SIDE, FIELD_SIDE), np.float32), rng.random((candidates, 4))
    field[0], feet[1:2, 3] = math.inf, math.inf
    return Decision(
        time=time,
        place=(time / 5, 0.0, 0.0, 0.1),
        move=move,
        gaze=0.3,
        attention=HOSTILE,
        focus=(1.0, 2.0, 3.0),
        candidates=feet,
        chosen=candidates - 1,
        readings={"goal.distance": 0.25, "threat.distance": math.inf},
        stresses={"seek": 1.5},
        states=(("Escape", "walk"), (HOSTILE, "wait")),
        noticed=("cart",),
        route=rng.random((candidates, 2)),
        field=field,
    )._replace(**changes)


def shuffle(cart_x=1.3):
    motion = motion_of(*stepping())
    task, frames = task_for(motion), len(motion.time)
    scenario = Scenario(
        task,
        mode="patnets",
        movers=(cart(cart_x), cart(9.0, HOSTILE)),
        observers=(Observer("guard", Timetable([(0, -1, 1, 1.6, -30)]), 70.0, 9.0, True),),
        patches=(
            Patch("pond", [(-2, -2), (-1, -2), (-1, -1), (-2, -0.5)], "water"),
            Patch("mud", [(-0.5, -0.5), (0.8, -0.5), (0.8, 0.5)], 1.7),
        ),
        goal_path=Timetable([(0, 2, 0, 0, 0), (1, 0.25, 0, 0, 0)]),
        senses=Senses(5, 120, 2),
        behaviours=(Attract("seek", "goal", 2.0), Avoid("shy", "threat", threshold=3.0)),
        time_limit=40.0,
    )
    seen_at = np.array([[0, 0.5, np.inf], [1, 0, 0]], np.float32)
    kinds = np.array([[1, 6, 0], [2, 1, 1]], np.uint8)
    arcs = (Arc("walk", "wait", "blocked"), Arc("wait", END, "1 s"))
    return Simulation(
        scenario,
        task,
        "solved",
        "it arrived",
        seed=7,
        timings={"simulate": 0.5},
        motion=motion,
        length_m=0.25,
        duration_s=4 / 3,
        energy_kcal=0.1,
        exposed=(np.arange(frames) >= frames - 15)[:, None],
        replans=2,
        decisions=(
            decision(0.0, "walk", 3),
            decision(0.5, "wait", 0, readings={"own.level": -1.0}, states=(), noticed=()),
            decision(0.7, "step_over", 5, stresses={}),
        ),
        knowledge=Knowledge((-0.1, 0.0), 0.1, seen_at, seen_at * np.float32(0.1), kinds),
        events=(Event(0.0, "Escape", "spawn", ""), Event(0.5, HOSTILE, "enter", "wait")),
        diagrams=tuple(
            Diagram(name, ("walk", "wait"), arcs, ("stuck",)) for name in ("Escape", HOSTILE)
        ),
    )


def stopped_short():
    whole = shuffle()
    task = replace(whole.task, goal=Place((4, 0)))
    return replace(whole, task=task, status="not_found", reason="the goal is sealed off")


def never_started():
    whole = shuffle()
    return Simulation(whole.scenario, whole.task, "invalid_start", "the start is blocked", 7)
