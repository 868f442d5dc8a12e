"""Parallel Transition Nets: state machines that run side by side, start and stop one another, and
wait (Reich, Ko, Becket and Badler 1994, section 2.3). They know nothing of what an agent is."""

from planners.agents.patnets.arcs import END, Arc
from planners.agents.patnets.channels import PriorityQueue, Semaphore
from planners.agents.patnets.definition import monitor, state
from planners.agents.patnets.diagrams import Diagram
from planners.agents.patnets.events import Event, format_trace
from planners.agents.patnets.nets import PatNet
from planners.agents.patnets.scheduler import Scheduler

__all__ = [
    "END",
    "Arc",
    "Diagram",
    "Event",
    "PatNet",
    "PriorityQueue",
    "Scheduler",
    "Semaphore",
    "format_trace",
    "monitor",
    "state",
]
