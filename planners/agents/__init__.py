"""Agents that know only what they sense (Reich, Ko, Becket and Badler 1994)."""

from typing import TYPE_CHECKING

from worlds.exports import lazy_exports

if TYPE_CHECKING:
    from planners.agents.mind.behaviours import Attract, Avoid, Signal
    from planners.agents.mind.sensors import (
        EncounterSensor,
        HostileSensor,
        ObjectSensor,
        ProximitySensor,
        RangeSensor,
        TerrainSensor,
        WaySensor,
    )
    from planners.agents.patnets import (
        END,
        PatNet,
        PriorityQueue,
        Scheduler,
        Semaphore,
        format_trace,
        monitor,
        state,
    )
    from planners.agents.scenario import Observer, Senses

__all__ = [
    "END",
    "Attract",
    "Avoid",
    "EncounterSensor",
    "HostileSensor",
    "ObjectSensor",
    "Observer",
    "PatNet",
    "PriorityQueue",
    "ProximitySensor",
    "RangeSensor",
    "Scheduler",
    "Semaphore",
    "Senses",
    "Signal",
    "TerrainSensor",
    "WaySensor",
    "format_trace",
    "monitor",
    "state",
]
__getattr__ = lazy_exports(
    __name__,
    patnets="END PatNet PriorityQueue Scheduler Semaphore format_trace monitor state",
    scenario="Observer Senses",
    **{
        "mind.behaviours": "Attract Avoid Signal",
        "mind.sensors": "EncounterSensor HostileSensor ObjectSensor ProximitySensor RangeSensor "
        "TerrainSensor WaySensor",
    },
)
