"""What a simulation's report holds, read from its file without a browser."""

from dataclasses import replace

import numpy as np
import pytest

from planners.agents.run import simulate
from planners.agents.scenario import Scenario
from planners.agents.simulation import Knowledge
from planners.report import plan_report, simulations, surroundings
from planners.results import Result
from planners.verifier.faults import Fault
from tests.browser import HOSTILE, document_in
from tests.planners.report.staged import decision
from tests.rooms import crossing, hall, partition
from worlds.lines import distances_along


@pytest.fixture
def shown(simulation, tmp_path):
    def shown(**changes):
        text = simulations.simulation_page(replace(simulation, **changes))
        (path := tmp_path / "report.html").write_text(text, encoding="utf-8")
        return text, document_in(path)

    return shown


def test_the_header_has_the_outcome_the_seconds_seen_and_the_replans(shown):
    text, _ = shown()
    assert "<title>Simulation: arrived<" in text
    assert "<b>1.0</b> s seen" in text and "<b>3</b> replans" in text
    text, _ = shown(status="not_found", reason="the goal is <sealed>")
    assert "<title>Simulation: did not arrive<" in text and "the goal is &lt;sealed&gt;" in text


def test_the_verifiers_faults_are_listed_as_text(shown):
    text, _ = shown(status="not_found", faults=(Fault("collision", 7, ("head", HOSTILE), "2 mm"),))
    assert "the motion has faults" in text and "frame 7: collision, head and &lt;/script" in text
    assert "<img" not in text.partition("/* three.js")[0]


def test_the_moves_and_the_exposure_are_spans_on_the_players_clock(shown, simulation):
    motion = replace(simulation.motion, time=simulation.motion.time + 100.0)
    later = tuple(each._replace(time=each.time + 100.0) for each in simulation.decisions)
    agent = shown(motion=motion, decisions=later)[1]["agent"]
    assert agent["moves"] == [[0, "walk"], [2, "duck"], [3, "jump"], [4, "walk"]]
    assert np.allclose(agent["exposures"], [[[1.0, 2.0]]])


def test_the_plots_add_up_the_stresses_and_follow_a_moving_goal(shown):
    plots = {plot["title"]: plot["lines"][""] for plot in shown()[1]["walk"]["plots"]}
    assert plots["Stress"][[0, 59, 61, 91]].tolist() == [3, 3, 4, 3]
    assert plots["Distance to the goal"][[0, -1]] == pytest.approx([np.hypot(6, 1.5), 0], abs=0.03)
    assert plots["Height of the body"][0] == pytest.approx(1.75, abs=0.03)


def test_a_long_route_keeps_its_corners_in_few_points(shown):
    corners = np.array([(-3, -1.5), (40, -1.5), (40, 7), (41, 7), (41, 60)])
    along = distances_along(corners)
    metres = np.union1d(np.arange(0, along[-1], 0.1) + 0.03, along)
    route = np.column_stack([np.interp(metres, along, column) for column in corners.T])
    routes = shown(decisions=(decision(0)._replace(route=route),))[1]["agent"]["decisions"][
        "routes"
    ]
    assert routes["values"].reshape(-1, 3)[:, :2] + corners[0] == pytest.approx(corners, abs=0.003)


def test_a_field_that_is_flat_or_all_closed_has_a_scale_that_says_so(shown):
    flat, closed = (decision(0)._replace(field=np.full((21, 21), v)) for v in (2.0, np.inf))
    fields = shown(decisions=(flat, closed))[1]["agent"]["decisions"]["fields"]
    assert fields["shades"].tolist() == [0] * 441 + [255] * 441
    assert np.array_equal(fields["scales"], [2, 2, np.nan, np.nan], equal_nan=True)


def test_the_map_is_cropped_to_what_was_seen_and_says_when_it_is_thinned(shown, monkeypatch):
    _, document = shown()
    chart = document["agent"]["map"]
    assert np.add(chart["corner"], document["origin"][:2]) == pytest.approx((-5, -2.5))
    assert (chart["columns"], chart["ticks"].max() / chart["rate"]) == (80, 2.0)
    monkeypatch.setattr(surroundings, "MAX_MAP_SIDE", 40)
    text, document = shown()
    assert document["agent"]["map"]["columns"] == 40 and "one cell in 2 each way" in text


def test_thinning_the_decisions_leaves_every_move_on_the_timeline(shown, monkeypatch):
    monkeypatch.setattr(simulations, "MAX_DECISIONS", 3)
    text, document = shown()
    assert document["agent"]["decisions"]["time"] == [0, 2, 4] and "One decision in 2" in text
    assert [3, "jump"] in document["agent"]["moves"]


def test_ten_minutes_that_never_repeat_make_a_page_under_ten_megabytes(shown, simulation):
    rng, motion = np.random.default_rng(0), simulation.motion
    frames = np.arange(18_001) % len(motion.time)
    q = motion.q[frames] + rng.normal(0, 0.01, motion.q[frames].shape)
    capsules, contact = motion.capsules[frames], motion.foot_contact[frames]
    long = replace(
        motion, time=np.arange(len(q)) / 30, q=q, capsules=capsules, foot_contact=contact
    )
    decisions = tuple(
        decision(0)._replace(
            time=time,
            candidates=rng.random((100, 4)),
            readings={f"sensor {n}": value for n, value in enumerate(rng.random(27))},
            route=rng.normal(0, 0.1, (500, 2)).cumsum(axis=0),
            field=rng.random((21, 21)),
        )
        for time in np.arange(0, 600, 0.5)
    )
    times = rng.uniform(0, 600, (600, 600)).astype(np.float32)
    known = Knowledge((-30, -30), 0.1, times, 0 * times, np.ones(times.shape, np.uint8))
    text, document = shown(motion=long, exposed=None, decisions=decisions, knowledge=known)
    assert len(text) < 10e6 and len(document["agent"]["decisions"]["time"]) == 1200


def test_a_real_run_shows_every_decision_and_a_diagram_for_every_active_state(tmp_path):
    run = simulate(Scenario(crossing(hall(*partition(1.0)), None)))
    (path := tmp_path / "report.html").write_text(text := simulations.simulation_page(run), "utf-8")
    decisions = document_in(path)["agent"]["decisions"]
    assert np.diff(decisions["feet"]["starts"]).tolist() == [
        len(d.candidates) for d in run.decisions
    ]
    (net, state), *_ = run.decisions[3].states
    assert f'data-net="{net}"' in text and f'data-state="{state}"' in text


def test_a_plans_report_carries_none_of_it(simulation):
    page = plan_report(Result(simulation.task, "solved", "", 0, motion=simulation.motion)).decode()
    assert "function showSimulation" not in page and "#legend" not in page
