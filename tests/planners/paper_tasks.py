"""The examples of Arechavaleta, Esteves and Laumond (2004)."""

from dataclasses import replace

from experiments.examples import EXAMPLES
from planners import Settings, read_task


def example(name, **settings):
    """With the paper's cost."""
    task = read_task(EXAMPLES / f"{name}.toml")
    return replace(task, cost="distance", settings=Settings(**settings))
