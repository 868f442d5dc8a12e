"""The report of a job for two, and of a bottleneck."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from planners.report import plan_report, walks
from planners.report.failures import Suggestion
from planners.report.jobs import phase_spans
from planners.report.plans import of_plan
from planners.results import Blocked, Bottleneck, Result
from planners.strain.analysis import strain_of
from tests.browser import HOSTILE, on_screen, picture, visiting
from tests.figures import block
from tests.rooms import crossing, hall
from tests.staged_jobs import BENCH, PEOPLE, RAISED, STORY, staged_job

JOINTS = """() => {
  stage.draw();
  const place = (bone) => stage.inWorld(bone.getWorldPosition(new THREE.Vector3()));
  return player.people.skeletons.map(({ bones }) => bones.map(place));
}"""
LOW_BACK = """person => {
  stage.ondraw();
  const vertex = player.people.bodies[person].bones.indexOf(1);
  const { array } = player.people.skins[person].attributes.color;
  return [...array.subarray(3 * vertex, 3 * vertex + 3)];
}"""


def opened(browser, folder, content, drawing):
    (folder / "report.html").write_bytes(content)
    return visiting(browser, (folder / "report.html").as_uri(), drawing)


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    with opened(
        browser, tmp_path_factory.mktemp("job"), plan_report(staged_job()), drawing=False
    ) as page:
        yield page


def test_the_phases_are_those_of_the_story():
    begins, names = zip(*phase_spans(staged_job().motion), strict=True)
    assert names == STORY and begins == pytest.approx(range(len(STORY)))


def test_a_set_down_and_a_lift_without_a_step_between_share_the_spell():
    motion = staged_job().motion
    feet = motion.foot_contact.copy()
    feet[120:150] = True
    spans = phase_spans(replace(motion, foot_contact=feet))
    assert spans[3:6] == [(3.0, "set down"), (4.5, "lift"), (6.0, "carry")]


def test_a_resting_load_has_no_clearance_and_a_carried_one_has_its_height_over_the_bench():
    gaps = of_plan(staged_job()).document["walk"]["plots"][0]["lines"]["load"]
    assert np.array_equal(np.isnan(gaps), staged_job().motion.resting)
    assert gaps[74] == pytest.approx(RAISED + 0.002, abs=0.001)


def test_the_places_are_marked_and_no_goal_where_the_job_ends_at_the_put():
    document = of_plan(staged_job()).document
    places = {each["name"]: each["at"] + document["origin"] for each in document["places"]}
    assert list(places) == ["pick", "via 1", "put"] and len(document["ends"]) == 1
    expected = [(0, 0, BENCH), (-1.3, 1, 0), (0, 2, BENCH)]
    assert np.abs(np.array([*places.values()]) - expected).max() < 0.005


def test_the_camera_keeps_to_the_first_carrier_until_the_partner_is_near():
    result, q = staged_job(), staged_job().motion.q.copy()
    q[:25, 1, 0] += 20.0
    document = of_plan(replace(result, motion=replace(result.motion, q=q))).document
    followed = document["walk"]["followed"] + document["origin"]
    assert followed[[0, 75], 0] == pytest.approx([-1.3, 0.0])


def test_the_headline_names_the_place_that_is_blocked():
    task = staged_job().task
    blocked = Blocked("put", task.put, "it would tip")
    page = plan_report(Result(task, blocked.status, str(blocked), 0))
    assert b"<title>Plan: the put is blocked</title>" in page


def test_thinning_keeps_the_frames_of_the_peaks(monkeypatch):
    monkeypatch.setattr(walks, "MAX_POSES", 22)
    shown = of_plan(staged_job()).document["strain"]
    assert len(shown["frames"]) < 25
    assert shown["people"][1]["back"].max() == strain_of(staged_job()).back.max()


def test_each_carrier_is_drawn_at_their_own_size(page):
    page.locator("#timeline").fill("5.5")
    q = staged_job().motion.q[165]
    expected = [person.body_poses(pose)[:, :3, 3] for person, pose in zip(PEOPLE, q, strict=True)]
    assert np.abs(np.array(page.evaluate(JOINTS)) - expected).max() < 1e-3


def test_the_button_goes_to_the_worst_moment_of_the_right_carrier_and_the_plots_follow(page):
    strain = strain_of(staged_job())
    frame = strain.back[:, 1].argmax()
    assert strain.back[frame, 1] > 1500
    page.click("#carrier [value='0']")
    page.click("#to-worst")
    assert page.evaluate("player.frame") == frame
    page.select_option("#joint", label="left elbow flexion")
    back, still, torque, *_ = page.locator("#strain-plots output").all_inner_texts()
    assert back == f"dynamic {strain.back[frame, 1]:.0f} N"
    assert still == f"static {strain.static_back[frame, 1]:.0f} N"
    expected = strain.columns()["left_elbow_flexion_nm"][frame, 1]
    assert float(torque.split()[1]) == pytest.approx(expected, abs=0.6) and expected > 10
    assert "exceeded" in page.inner_text("#limits")


def test_a_back_is_red_at_its_limit_and_pale_at_ease(page):
    page.locator("#timeline").fill("0.5")
    assert min(page.evaluate(LOW_BACK, 0)[:2]) > 0.5
    page.click("#to-worst")
    red, green, _ = page.evaluate(LOW_BACK, 1)
    assert green < 0.03 < red


def test_the_tables_have_each_carriers_lifts_and_half_of_a_plank_held_alike(page):
    assert page.locator("#lifts tbody tr").count() == 8
    assert page.locator("#carries tbody tr").count() == 4
    shares = page.locator("#carriers td:nth-child(2)").all_inner_texts()
    assert [float(share[:-1]) for share in shares] == pytest.approx([50, 50], abs=3)
    assert "screening methods" in page.inner_text("#screening")
    assert page.locator("#phases .key span").all_inner_texts() == list(dict.fromkeys(STORY))


def test_a_bottleneck_is_posed_marked_and_told_with_names_as_text(browser, tmp_path):
    task = crossing(hall(block(HOSTILE, (0, 0.2), (-0.5, 0.5), (0, 1.5))))
    q = np.zeros((1, 53))
    q[0, :3] = -0.5, 0.0, task.mannequin.hip_height
    T_world_load = np.eye(4)
    T_world_load[:3, 3] = -0.1, 0.0, 1.0
    bottleneck = Bottleneck((0.0, 0.0, 1.0), "load", (HOSTILE,), HOSTILE, q, T_world_load)
    result = Result(task, "impossible", "no way", 0, bottleneck=bottleneck)
    Image.new("RGB", (7, 5)).save(png := io.BytesIO(), "PNG")
    remedies = [Suggestion(HOSTILE, "smaller-load/report.html")]
    content = plan_report(result, picture=png.getvalue(), remedies=remedies)
    with opened(browser, tmp_path, content, drawing=True) as page:
        page.set_viewport_size({"width": 400, "height": 520})
        assert page.evaluate(JOINTS)[0][0] == pytest.approx(q[0, :3], abs=1e-3)
        assert on_screen(page, 0, 0, 1)[0] == pytest.approx(200, abs=40)
        marked = picture(page)
        page.get_by_label("In the way").click()
        assert (marked[..., 1] < picture(page)[..., 1] - 30).sum() > 500
        assert HOSTILE in page.inner_text("#proof") and HOSTILE in page.inner_text("#remedies")
        box = page.locator("#bottleneck input").bounding_box()
        assert box["width"] / box["height"] == pytest.approx(7 / 5, rel=0.02)
        assert not page.locator("img").count()
        link = page.evaluate("document.querySelector('#remedies a').href")
        assert link == (tmp_path / "smaller-load" / "report.html").as_uri()
