"""How much faster than real time one agent senses, decides and moves its whole body."""

import numpy as np
import pytest

from experiments.agents.courses import course
from experiments.benchmarks.reference import queries
from experiments.examples import EXAMPLES
from planners import Scenario, read_scenario, simulate

SCENARIOS = sorted((EXAMPLES / "agents").glob("*.toml"))
SETS = {
    "the examples": lambda: [read_scenario(path) for path in SCENARIOS],
    "20 courses, with PaT-Nets": lambda: [course(1000 + n, "patnets")[0] for n in range(20)],
    "20 courses, with the planner": lambda: [course(1000 + n)[0] for n in range(20)],
    "the reference tasks": lambda: [Scenario(query.task()) for query in queries()],
}


@pytest.mark.parametrize("name", SETS)
def test_one_agent_against_real_time(benchmark, report, name):
    """The agent's own time, with its record for the report; then all of `simulate`."""
    scenarios, rounds = SETS[name](), []
    benchmark.group = "agents"
    benchmark.pedantic(
        lambda: rounds.append([simulate(each) for each in scenarios]), rounds=3, warmup_rounds=1
    )
    lived = np.array([done.duration_s for done in rounds[-1]])
    own = np.median([[done.timings["agent"] for done in runs] for runs in rounds[1:]], axis=0)
    report(
        f"An agent, {name}: {lived.sum() / own.sum():.0f} times real time, and "
        f"{(lived / own).min():.0f} at the least; with the verifier "
        f"{lived.sum() / benchmark.stats.stats.median:.0f}; "
        f"{sum(done.solved for done in rounds[-1])} of {len(lived)} arrive"
    )
