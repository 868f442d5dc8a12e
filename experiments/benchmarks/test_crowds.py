"""A crowd's agent-steps a second against JuPedSim's, how they scale, and memory over time."""

import os
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from experiments.benchmarks import halls
from experiments.benchmarks.processes import PEAK
from planners.crowds.run import simulate_crowd

SIZES = (1000, 10_000)
FLOORS = {"16 pillars": True, "no pillars": False}
PEERS = ("CollisionFreeSpeedModel", "AnticipationVelocityModel")
SECONDS = 4.0  # simulated, in a comparison
WHOLE = 30.0  # and in a whole run
ROUNDS = 3
MEASURED = f"""
import sys
from experiments.benchmarks.halls import crowd_in, hall
from planners.crowds.run import simulate_crowd
crowd = crowd_in(hall(500, True), float(sys.argv[1]), laps=100)
result = simulate_crowd(crowd, trajectories=sys.argv[2])
print(result.duration_s, result.length_m, {PEAK})
"""

hall = cache(halls.hall)


@cache
def ours(people, floor, threads):
    """The median round. Loading the kernels falls in the lead-in, which is not timed."""
    rounds = [halls.ours(hall(people, FLOORS[floor]), SECONDS, threads) for _ in range(ROUNDS)]
    return sorted(rounds, key=lambda work: work.seconds)[ROUNDS // 2]


@pytest.mark.parametrize("model", PEERS)
@pytest.mark.parametrize("people", SIZES)
@pytest.mark.parametrize("floor", FLOORS)
def test_against_jupedsim(benchmark, report, floor, people, model):
    pytest.importorskip("jupedsim", reason="`make bench` installs JuPedSim")
    benchmark.group = "JuPedSim, with its setting up"
    peer = benchmark.pedantic(halls.jupedsim, (hall(people, FLOORS[floor]), SECONDS, model))
    one, every = (ours(people, floor, threads) for threads in (1, None))
    # Neither may be fast by leaving people out, or by standing still.
    assert one.agent_steps == pytest.approx(peer.agent_steps, rel=0.05)
    assert min(one.metres, peer.metres) > 1.0 and one.metres == every.metres
    report(
        f"{people:,} people, {floor}: {model} {peer.rate:,.0f} agent-steps a second; ours "
        f"{one.rate:,.0f} on one thread ({one.rate / peer.rate:.1f} times), and {every.rate:,.0f} "
        f"on {os.cpu_count()} ({every.rate / peer.rate:.1f} times)"
    )


@pytest.mark.parametrize("floor", FLOORS)
def test_ten_times_the_people(report, floor):
    one, every = (
        np.divide(*(ours(people, floor, threads).seconds for people in SIZES[::-1]))
        for threads in (1, None)
    )
    few, many = (ours(people, floor, 1).agent_steps for people in SIZES)
    assert many / few == pytest.approx(10, rel=0.05)
    report(
        f"Ten times the people, {floor}: {one:.1f} times as long on one thread, {every:.1f} on all"
    )


@pytest.mark.parametrize("people", SIZES)
def test_a_whole_run(benchmark, report, people):
    """With the charting of the ground, the verifier and the record for the report."""
    simulate_crowd(halls.crowd_in(halls.hall(SIZES[0], True), 1.0))  # loads the kernels
    crowd, steps = halls.crowd_in(halls.hall(people, True), WHOLE), []
    benchmark.group = "a whole crowd"
    watchers = [lambda stretch: steps.append(halls.agent_steps(stretch))]
    result = benchmark.pedantic(simulate_crowd, (crowd,), {"watchers": watchers})
    assert not result.faults
    seconds = benchmark.stats.stats.median
    stages = ", ".join(f"{stage} {spent:.2f}" for stage, spent in result.timings.items())
    report(
        f"`simulate_crowd`, {people:,} people for {WHOLE:.0f} s: {seconds:.1f} s ({stages}), "
        f"{sum(steps) / seconds:,.0f} agent-steps a second"
    )


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_memory_over_simulated_time(report, tmp_path):
    """500 people who keep walking, with their trajectories written."""
    file, peaks = tmp_path / "trajectories.txt", []
    for seconds in (60, 600):
        command = [sys.executable, "-c", MEASURED, str(seconds), file]
        lived, metres, peak = map(float, subprocess.check_output(command).split())
        assert lived == seconds
        peaks.append(peak)
        report(
            f"500 people for {seconds:,} s: {peak / 1024:.0f} MB at the peak; they walk "
            f"{metres / 1000:.0f} km, and {file.stat().st_size / 1e6:.0f} MB is written"
        )
    assert peaks[1] < 1.1 * peaks[0]
