"""A very short life, in which an agent calls each of its kernels."""

import numpy as np

from mannequin.manoeuvres import moves
from planners.agents import motor
from planners.agents._kernels.sensing import NARROW
from planners.agents.acting.actor import Actor
from planners.agents.acting.obstacles import obstacle_in, slit_in
from planners.agents.acting.steering import take_a_step
from planners.agents.acting.stretches import Stretch
from planners.agents.mind.routing import Router
from planners.agents.scenario import Observer, Scenario, Senses
from planners.agents.site import site_of
from planners.clock import Progress
from planners.compiling import rehearse
from planners.tasks import Place, Task
from worlds.moving import Timetable
from worlds.objects import block


def prepare(progress: Progress | None = None) -> None:
    rehearse([rehearse_kernels], progress)


def rehearse_kernels() -> None:
    motor.rehearse_kernels()
    moves.rehearse_kernels()
    task = Task(block("post", (0.2, 0.2, 2.0)).with_floor(0.0), Place((-1, 0)), Place((1, 0)))
    guard = Observer("guard", Timetable([(0, -1, 1, 1.6, -90)]), range=2.0)
    site = site_of(Scenario(task, observers=[guard], senses=Senses(sight=3.0)))
    actor = Actor(site, *site.ends(), np.random.default_rng(0))
    actor.sense()
    Router(actor.memory).plan()
    take_a_step(actor)
    stretch = Stretch(NARROW, np.zeros((1, 2)), 0.0, 0.0, True, 0.0)
    obstacle_in(actor, stretch)
    slit_in(actor, stretch)
