"""Who can do a job, and who cannot and why."""

import csv
import json
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from mannequin import Load, Mannequin
from mannequin.populations import workforce
from planners import Place, Population, assess, load_result, plan, save_assessment, verify
from planners.assessment import sharing
from planners.cli import main
from planners.clock import Clock
from planners.limits import StrainLimits
from planners.search import prm
from planners.strain.analysis import strain_of
from planners.teams import trials
from tests.browser import HOSTILE
from tests.figures import block
from tests.rooms import ACROSS, BOX, crossing, hall, partition
from worlds import InputError, shapes

SMALL, MIDDLE, LARGE = (
    Mannequin(1.52, 50, "female"),
    Mannequin(1.7, 70),
    Mannequin(1.95, 110, "male"),
)
LENIENT = StrainLimits(back_compression=20_000)
TASK = """[world]
floor = 0
[[object]]
box = [0.5, 0.5, 0.5]
position = [1.5, 2]
[load]
box = [0.3, 0.4, 0.3]
mass = {}
[start]
position = [0, 0]
[goal]
position = [3, 0]
"""


def verdicts(assessment):
    return [(outcome.status, outcome.cause) for outcome in assessment.outcomes]


@pytest.fixture
def searches(monkeypatch):
    """The task of each search of a roadmap between the task's own ends."""
    made, query = [], prm.query

    def counted(system, start, goal, *rest):
        ends = system.task.start.position[:2], system.task.goal.position[:2]
        made.extend([system.task] * np.allclose([start[:2], goal[:2]], ends))
        return query(system, start, goal, *rest)

    monkeypatch.setattr(prm, "query", counted)
    return made


def test_everyone_who_is_able_has_their_own_verified_motion_and_few_search(searches):
    task = crossing(hall(*partition(1.0, at=1.5)))
    assessment = assess(task, 12, motions=True)
    assert assessment.share == 1.0
    for person, outcome in zip(workforce(12), assessment.outcomes, strict=True):
        assert verify(replace(task, mannequin=person), outcome.result.motion).passed
    assert len({search.mannequin for search in searches}) <= sharing.PIONEERS + 1


def test_a_seed_repeats_an_assessment_and_twins_are_planned_once():
    task, people = crossing(hall(*partition(1.0))), [*workforce(5), SMALL, SMALL]
    first, again = (assess(task, people, seed=3, motions=True).outcomes for _ in range(2))
    assert [outcome.figures for outcome in first] == [outcome.figures for outcome in again]
    assert first[-1].result is first[-2].result


def test_those_who_cannot_duck_under_a_beam_do_not_fit():
    task = crossing(hall(block("beam", (-0.2, 0.2), ACROSS, (1.38, 2.5))), limits=LENIENT)
    assessment = assess(task, [SMALL, LARGE])
    assert verdicts(assessment) == [("able", ""), ("not_found", "fit")]
    assert "'beam'" in assessment.outcomes[1].reason
    assert assessment.by_sex == {"female": (1, 1), "male": (0, 1)}


def test_someone_whom_ducking_strains_goes_round_as_a_taller_person_did():
    world = hall(block("duct", (-0.2, 0.2), (-2.5, 1.6), (1.4, 2.5)))
    task = crossing(world, Load.box(BOX.size, 15), (-1.5, -2, 0), (1.5, -2, 0))
    stout = Mannequin(1.72, 115, "male")
    (alone,) = assess(task, [stout]).outcomes
    assert (alone.cause, alone.figures["length_m"] < 4) == ("back", True)
    among_others = assess(task, [stout, LARGE]).outcomes[0]
    assert (among_others.able, among_others.figures["length_m"] > 7) == (True, True)


def test_a_start_under_a_low_roof_is_blocked_for_the_tall():
    task = crossing(hall(block("canopy", (-4, -2), (-2, 0), (1.75, 1.8))), limits=LENIENT)
    assert verdicts(assess(task, [SMALL, LARGE])) == [("able", ""), ("blocked", "fit")]


def test_too_heavy_is_kept_apart_from_over_a_screening_limit():
    assessment = assess(crossing(hall(), Load.box((0.3, 0.4, 0.3), 55)), [SMALL, LARGE])
    weak, strong = assessment.outcomes
    assert (weak.status, weak.cause, weak.value) == ("impossible", "strength", 55)
    assert weak.limit < 55 and "proven" not in weak.verdict
    assert strong.status == "over_limit"
    # Potvin's equation gives three men in four under 35 kg for 6 m, once in five minutes.
    assert strong.figures["carry"] > 55 / 35
    assert "over the limit of 3,400 N" in strong.reason
    assert (assessment.share, assessment.limits["back"]) == (0, 3400)


def test_a_tasks_own_limit_is_the_only_one_and_calls_for_a_gentler_motion():
    task = crossing(hall(), Load.box((0.3, 0.4, 0.3), 25))
    usual = assess(task, [SMALL]).outcomes[0]
    assert usual.status == "over_limit"
    near, far = 0.97 * usual.figures["back"], 300  # Her trunk and the load weigh more than that.
    within, over = (
        assess(
            replace(task, limits=StrainLimits(back_compression=n)), [SMALL], motions=True
        ).outcomes[0]
        for n in (near, far)
    )
    assert within.able
    assert strain_of(within.result).back.max() <= near
    assert (over.status, over.cause, over.limit) == ("over_limit", "back", far)
    assert far < over.value == strain_of(over.result).back.max() < near


def test_a_lift_over_a_tasks_limit_is_sought_again_by_a_search_that_knows_it(monkeypatch):
    asked, carried = [], plan(crossing(hall(), mannequin=MIDDLE))

    def answer(task, *_, like):
        asked.append(task.limits.given)
        return replace(carried, task=task)

    monkeypatch.setattr(sharing, "answer", answer)
    assess(replace(carried.task, pick=Place((0, 0, 0)), limits=StrainLimits(rula=1)), [MIDDLE])
    assert (asked[0], asked[-1]) == ({}, {"rula": 1})


def test_where_one_persons_way_is_blocked_anothers_is_tried_before_a_search(monkeypatch):
    monkeypatch.setattr("planners.stages.refitting.MENDING_SAMPLES", 1)
    task = crossing(hall(block("wall", (-0.2, 0.2), (-2.5, 1.2), (0, 2.5))))
    first = plan(task)
    (round_it,) = first.trace.paths
    like = replace(first, trace=replace(first.trace, paths=(round_it[[0, -1]], round_it)))
    monkeypatch.setattr(prm, "BATCH", 1)
    monkeypatch.setattr("planners.attempts.find_path", Mock(side_effect=AssertionError))
    result = sharing.answer(task, 0, Clock(), like=like)
    assert result.trace.paths[0][:, :2] == pytest.approx(round_it[:, :2])


def test_a_proof_is_made_for_everyone_and_only_the_first_searches(searches):
    assessment = assess(crossing(hall(*partition(0.9)), Load.box((1, 1, 1), 8)), 4)
    assert verdicts(assessment) == [("impossible", "fit")] * 4
    assert all("partition" in outcome.reason for outcome in assessment.outcomes)
    assert len(searches) == 1


def test_only_three_searches_that_fail_may_take_the_whole_timeout(monkeypatch):
    allowed, answer = [], sharing.answer

    def out_of_time(task, seed, clock, like):
        allowed.append((clock.deadline - sharing.time.monotonic(), clock.effort))
        clock.effort = 0
        return answer(task, seed, clock, like=like)

    monkeypatch.setattr(sharing, "answer", out_of_time)
    monkeypatch.setattr("planners.pipeline._refute", lambda *_: None)
    assessment = assess(crossing(hall()), 6, timeout=1000)
    assert [seconds > 100 for seconds, _ in allowed] == [True] * 3 + [False] * 3
    assert max(effort for _, effort in allowed[3:]) <= 10_000
    assert {outcome.status for outcome in assessment.outcomes} == {"not_found"}
    assert sum("a short search" in outcome.reason for outcome in assessment.outcomes) == 3


def test_a_mesh_is_fitted_to_each_persons_hands():
    mesh = shapes.box((-0.15, 0.15), (-0.22, 0.22), (-0.1, 0.1))
    task = crossing(hall(), Load.from_mesh(mesh.vertices, mesh.faces, 3, carrier=SMALL))
    assert verdicts(assess(task, [SMALL, LARGE])) == [("able", "")] * 2


def test_grasps_too_far_apart_for_short_arms_cannot_be_held():
    load = Load.box((0.2, 0.8, 0.2), 3, grasps=[[0, 0.4, 0], [0, -0.4, 0]])
    outcomes = verdicts(assess(crossing(hall(), load, limits=LENIENT), [Mannequin(1.3, 35), LARGE]))
    assert outcomes == [("not_found", "hold"), ("able", "")]


def test_each_person_carries_with_the_partner_and_the_limits_hold_for_both():
    task = crossing(hall(), Load.box((1.6, 0.4, 0.2), 44), (-3, 0, 0), (0, 0, 0), partner=SMALL)
    (outcome,) = assess(task, [LARGE], motions=True).outcomes
    assert outcome.result.task.people == (LARGE, SMALL)
    assert outcome.status == "over_limit"
    assert "the partner’s load carried" in outcome.reason


def test_a_later_pair_takes_an_earlier_pairs_way_with_no_search(monkeypatch):
    monkeypatch.setattr(sharing, "PIONEERS", 1)
    monkeypatch.setattr(trials, "rough_path", search := Mock(wraps=trials.rough_path))
    task = crossing(hall(), Load.box((1.6, 0.4, 0.2), 8), (-3, 0, 0), (0, 1, 0), partner=MIDDLE)
    assert assess(task, [MIDDLE, Mannequin(1.75, 75)]).share == 1
    assert search.call_count == 1


def test_a_whole_job_is_judged_by_its_lift_too():
    world = hall(block("table", (-2.4, -1.8), (-1.5, -0.5), (0.7, 0.75)))
    task = crossing(world, Load.box((0.3, 0.4, 0.25), 24), pick=Place((-2.2, -1, 0.75), 0))
    (outcome,) = assess(task, [MIDDLE], timeout=600).outcomes
    assert outcome.status == "over_limit"
    assert outcome.figures["lifting_index"] > 24 / 23  # NIOSH never recommends over 23 kg.


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"people": 0}, "people is 0"),
        ({"people": []}, "0 people"),
        ({"people": [1.75]}, "give Mannequins"),
        ({"people": "staff.csv"}, "read_population"),
        ({"people": 501, "motions": True}, "up to 500"),
        ({"timeout": 0}, "timeout"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        assess(crossing(hall()), **options)


def test_a_task_that_is_bad_input_for_everyone_is_refused():
    storey = block("storey", (-5, 5), ACROSS, (2.5, 2.6)), block("roof", (-5, 5), ACROSS, (5, 5.1))
    with pytest.raises(InputError, match="give it as"):
        assess(crossing(hall(*storey), start=(-3, -1)), 2)


def test_the_files_agree_and_keep_names_as_text(tmp_path):
    people = Population((SMALL, LARGE), (HOSTILE, "=1+1"), HOSTILE, drawn_from=50)
    assessment = assess(crossing(hall(), Load.box(BOX.size, 55)), people)
    save_assessment(assessment, tmp_path)
    summary = json.loads((tmp_path / "result.json").read_text())
    assert [summary[key] for key in ("version", "status", "able", "share")] == [
        1,
        "not_found",
        0,
        0,
    ]
    assert summary["interval"] == pytest.approx([0, 0.6576], abs=1e-4)  # z² / (2 + z²)
    with (tmp_path / "assessment.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == [HOSTILE, "'=1+1"]
    assert [row["status"] for row in rows] == [row["status"] for row in summary["outcomes"]]
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert not any(text in page for text in ("<script", "<img", "http"))
    assert page.count("</title></path>") == 2


def test_the_command_tells_the_share_and_writes_motions_that_verify(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "job.toml").write_text(TASK.format(21))
    (tmp_path / "a.csv").write_text("name;sex;height;weight\nAnn;f;1,55;52\n")
    (tmp_path / "b.csv").write_text("name,sex,height,weight\nBob,m,70,170\n")
    assert main(["assess", "job.toml", "--population", "a.csv", "b.csv", "--motions"]) == 0
    told, out = capsys.readouterr().out, tmp_path / "job-assessment"
    assert "1 of 2 people (50%) can do this job: 0 of 1 women, 1 of 1 men" in told
    assert "for Ann, the " in told
    assert load_result(out / "person-2").task.mannequin == Mannequin(1.778, 77.11, "male")
    assert main(["verify", str(out / "person-2")]) == 0
    assert main(["verify", str(out)]) == 2
    assert "holds an assessment" in capsys.readouterr().err

    (tmp_path / "job.toml").write_text(TASK.format(100))
    assert main(["assess", "job.toml", "--people", "1"]) == 1
    assert sorted(path.name for path in out.iterdir()) == [
        "assessment.csv",
        "report.html",
        "result.json",
    ]
    (out / "assessment.csv").write_text("mine")
    assert main(["assess", "job.toml"]) == 2
    assert (out / "assessment.csv").read_text() == "mine"
