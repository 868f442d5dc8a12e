"""An experiment done again by the model. Only the layout and the entries are taken from the data:
each person appears where and when a measured one did, and has a speed drawn by the model."""

import math
import tempfile
from pathlib import Path

import numpy as np
import pedpy

from experiments.crowds.measured import Run, measured
from planners import Place
from planners.crowds import Crowd, CrowdResult, Person, Visit, Walking
from planners.crowds.files.trajectories import streaming
from planners.crowds.minds import Minds
from planners.crowds.run import simulate_crowd
from planners.crowds.throng import Throng
from planners.crowds.times import BEAT

PATIENCE = 1.6  # times the experiment's length, after which a replica is cut off


def replica(run: Run, data: Path, walking: Walking, inflow: float = 1.0) -> Crowd:
    """People come `inflow` times as often as they did."""
    paths = measured(run, data)
    people = []
    for number, rows in paths.data.groupby("id"):
        times = (rows.frame.to_numpy() - paths.frame_range[0]) / paths.frame_rate
        points = rows[["x", "y"]].to_numpy()
        # Entries fall on beats, by when the measured person had come a little farther.
        enters = math.ceil(times[0] / inflow / BEAT) * BEAT
        start = points[np.searchsorted(times, times[0] + enters - times[0] / inflow)]
        end = min(run.ends, key=lambda venue: math.dist(venue.position, points[-1]))
        facing = math.radians(end.heading)
        start = start + run.run_up * np.array([math.cos(facing), math.sin(facing)])
        people.append(Person(f"person {number}", Place(start), [Visit(end.name)], enters))
    lasted = np.ptp(paths.frame_range) / paths.frame_rate
    limit = PATIENCE * lasted / min(inflow, 1.0)
    return Crowd(run.plan.world, people, run.ends, time_limit=limit, walking=walking)


def simulated(crowd: Crowd, seed: int) -> tuple[CrowdResult, pedpy.TrajectoryData]:
    """With the trajectories as PedPy reads them from the file that any simulation writes."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "trajectories.txt"
        result = simulate_crowd(crowd, seed=seed, threads=1, trajectories=file)
        return result, pedpy.load_trajectory(trajectory_file=file)


def unverified(crowd: Crowd, seed: int) -> pedpy.TrajectoryData:
    """The same trajectories in half the time, without the verifier and the record."""
    walking, thinking = np.random.default_rng(seed).spawn(2)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "trajectories.txt"
        with Throng(crowd, walking, 1) as throng, streaming(crowd, file) as write:
            minds = Minds(crowd, throng, thinking)
            while throng.time < crowd.time_limit and not minds.done:
                minds.think()
                write(throng.step())
        return pedpy.load_trajectory(trajectory_file=file)
