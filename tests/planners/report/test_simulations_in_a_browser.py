"""A simulation's report in Chromium, against the geometry of the scene in staged.py."""

from dataclasses import replace

import numpy as np
import pytest

from planners.report.simulations import simulation_page
from tests.browser import HOSTILE, on_screen, picture, pixels_of, visiting
from tests.planners.report.staged import DOOR, GOAL

ONLY = """([seconds, names]) => {
  for (const [name, { box }] of stage.layers) if (box) box.checked = names.includes(name);
  player.scrub(seconds);
}"""
ACTORS = """() => {
  const { position, rotation } = simulation.movers[0].thing;
  const goal = stage.layers.get("goal").group.children[0].position;
  return [...stage.inWorld(position), Math.cos(rotation.z), ...stage.inWorld(goal)];
}"""


def opened(browser, simulation, folder):
    (path := folder / "report.html").write_text(simulation_page(simulation), encoding="utf-8")
    return visiting(browser, path.as_uri())


@pytest.fixture(scope="module")
def page(browser, simulation, tmp_path_factory):
    with opened(browser, simulation, tmp_path_factory.mktemp("simulation")) as page:
        page.evaluate("stage.look('top')")
        yield page


def colors(page, seconds, overlays, *points):
    """Of some points of the floor, with only those overlays on."""
    page.evaluate(ONLY, [seconds, overlays])
    pixels, top = picture(page), page.locator("#canvas").bounding_box()["y"]
    places = (on_screen(page, *point, 0) for point in points)
    return np.array([pixels[int(y - top), int(x)] for x, y in places])


def rows(page, table):
    script = "rows => rows.map((row) => [...row.children].map((cell) => cell.textContent))"
    return page.locator(f"#{table} tr").evaluate_all(script)


def test_the_door_and_the_goal_keep_to_their_timetables(page):
    for seconds in (0.0, 1.3, 2.0, 5.5):
        page.evaluate(ONLY, [seconds, []])
        *door, heading = DOOR.at(seconds)
        expected = [*door, np.cos(heading), *GOAL.at(seconds)[:3]]
        assert page.evaluate(ACTORS) == pytest.approx(expected, abs=1e-6)


def test_an_observers_view_is_cut_by_walls_by_their_height_and_by_a_door_that_moves(page):
    plain, far = (1, 1.5), (-4, -0.5)
    behind_low_wall, behind_pillar, aside, beyond = (-1, 1.5), (-4, 1.5), (2, -1), (-4.8, 0)
    points = plain, far, behind_low_wall, behind_pillar, aside, beyond
    red, green, _ = colors(page, 0, ["Observers' view"], *points).T
    assert np.digitize(red - green, (12, 68)).tolist() == [2, 2, 1, 0, 0, 0]
    red, green, _ = colors(page, 2, ["Observers' view"], plain, (3, 1.5)).T
    assert np.digitize(red - green, (12, 68)).tolist() == [0, 2]


def test_the_agents_view_lies_round_its_gaze_and_within_its_sight(page):
    red, _, blue = colors(page, 0, ["Field of view"], (-0.5, -1), (-2.5, 0.5), (1.5, -1)).T
    assert (red - blue > 25).tolist() == [True, False, False]


def test_the_fog_lifts_when_the_ground_is_first_seen(page):
    points = (-2, 0), (1.5, 0), (4, -1)
    clear = colors(page, 2, [], *points)
    for seconds, fogged in ((1.9, [False, True, True]), (2, [False, False, True])):
        assert ((clear - colors(page, seconds, ["Fog"], *points))[:, 0] > 30).tolist() == fogged


def test_the_map_and_the_water_are_painted_where_they_lie(page):
    crawl, free, unseen = colors(page, 0, ["Map"], (-4.5, 0), (-2, 0), (1.5, 0))
    assert (crawl.argmax(), free.argmax()) == (2, 1) and np.ptp(unseen) < 12
    water, dry = colors(page, 0, ["Ground"], (-1.5, 0.3), (-1.5, -0.7))
    assert water[2] - water[0] > 80 and np.ptp(dry) < 12


def test_the_stress_field_lies_round_the_agent_the_right_way_up(page):
    points = (-1.4, 0.5), (3.4, 0.5), (3.4, 1.5), (-1.4, 1.08)
    least, most, outside, closed = colors(page, 4, ["Stress field"], *points)
    assert least[0] - least[2] > 80 and most[2] - most[1] > 25 and np.ptp(outside) < 12
    assert closed.max() < 120
    assert page.locator(".scale:visible output").all_inner_texts() == ["1.00", "≥ 2.80"]


def test_the_candidates_and_the_route_are_drawn_where_the_decision_put_them(page):
    page.evaluate("stage.camera.zoom *= 3; stage.camera.position.y -= 1; stage.orbit.target.y -= 1")
    points = (1.7, -1.9), (1.7, -1.1), (2, -1)
    least, most, route = colors(page, 4, ["Candidate steps", "Route"], *points)
    pixels = picture(page)
    page.evaluate("stage.look('top')")
    assert np.abs([least - (253, 231, 37), most - (68, 1, 84), route - (31, 79, 216)]).max() < 40
    assert pixels_of(pixels, (255, 45, 149)) > 50


def test_the_close_up_has_the_chosen_step_ahead_on_the_right_and_the_refused_one_beyond(page):
    page.evaluate(ONLY, [0, []])
    boxes = (
        page.locator(f"#steps .{name}").bounding_box() for name in ("body", "chosen", "refused")
    )
    body, *steps = (np.array([b["x"] + b["width"] / 2, b["y"] + b["height"] / 2]) for b in boxes)
    metre = page.locator("#steps").evaluate("svg => svg.getScreenCTM().a")
    assert (steps - body) / metre == pytest.approx(np.array([(0.7, 0.4), (0.9, 0)]), abs=0.02)


def test_the_panel_follows_the_playhead_and_names_stay_text(page):
    page.evaluate(ONLY, [1.5, []])
    now = [cell for _, cell in rows(page, "now")]
    assert now == ["walk", "the way", "nothing", "Escape: watch", "guard"]
    assert rows(page, "shares") == [["attract", "", "100%", "3.00"], [HOSTILE, "", "", "off"]]
    assert page.locator(".net .active").get_attribute("data-state") == "watch"
    page.locator("#trace tr").last.click()
    assert page.evaluate("player.moment") == 2
    now = [cell for _, cell in rows(page, "now")]
    assert now == ["duck", HOSTILE, HOSTILE, f"Escape 2: {HOSTILE}", "nobody"]
    assert [row[2] for row in rows(page, "shares")] == ["75%", "25%"]
    assert rows(page, "readings")[1:] == [["goal", "4.00", "29", ""], ["movers", "–", "", ""]]
    assert page.locator(".net .active").get_attribute("data-state") == HOSTILE
    assert page.locator("#trace .latest td").last.text_content() == HOSTILE
    assert page.title() == "Simulation: arrived" and not page.locator("img").count()


def test_the_bands_under_the_timeline_start_when_their_moves_do(page, simulation):
    script = "spans => spans.map((span) => [span.title, parseFloat(span.style.left)])"
    titles, shares = zip(*page.locator(".band i").evaluate_all(script), strict=True)
    assert titles == ("walk", "duck", "jump", "walk", "seen by guard")
    assert np.multiply(shares, simulation.duration_s / 100) == pytest.approx([0, 2, 3, 4, 1], 1e-3)


def test_an_agent_that_never_set_out_has_its_reason_and_its_world(browser, simulation, tmp_path):
    nothing = dict.fromkeys(("motion", "exposed", "knowledge", "length_m", "duration_s"))
    empty = dict.fromkeys(("decisions", "events", "diagrams"), ())
    stuck = replace(simulation, status="invalid_start", reason="a wall", **nothing, **empty)
    with opened(browser, stuck, tmp_path) as page:
        assert page.inner_text("h1") == "Simulation: the start is blocked"
        assert page.inner_text("#layers").split("\n") == ["Observers' view", "Ground", "Names"]
        assert page.locator("#transport").is_hidden()
