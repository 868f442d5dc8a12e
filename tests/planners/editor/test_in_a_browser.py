"""The editor's page, worked with the mouse and the keyboard in Chromium."""

import pytest

from planners import plan, read_task
from tests.browser import HOSTILE, on_screen, picture, pixels_of, visiting
from tests.planners.editor.desks import YARD, serving
from tests.planners.editor.gestures import drag, enter, put, saved, settle

LEAST_ENERGY, SHORTEST = (215, 25, 28), (31, 79, 216)


@pytest.fixture
def task(tmp_path):
    (tmp_path / "task.toml").write_text(YARD)
    return tmp_path / "task.toml"


@pytest.fixture
def page(browser, task):
    with serving(task) as server, visiting(browser, server.url) as page:
        page.click("#views [value=top]")
        yield page


def figures(page, way):
    """Metres, seconds and kcal."""
    cells = page.locator("#ways tr", has_text=way).locator("td").all_inner_texts()
    return [float(cell) for cell in cells[:3]]


def test_stairs_part_the_routes_and_the_saved_task_plans(page, task):
    put(page, "start", -1, 0, 0)
    put(page, "goal", 7, 0, 0)
    assert figures(page, "shortest")[0] == pytest.approx(8, abs=0.1)
    put(page, "stairs", 3, 0, 0)
    enter(page, "object.1.width", "3")
    short, easy = figures(page, "shortest"), figures(page, "least energy")
    assert short[0] < easy[0] and easy[2] < short[2]
    pixels = picture(page)
    assert min(pixels_of(pixels, color) for color in (LEAST_ENERGY, SHORTEST)) > 200

    page.click("#toggleLoad")
    enter(page, "load.mass", "25")
    enter(page, "mannequin.mass", "90")
    assert figures(page, "least energy")[2] > 1.3 * easy[2]
    page.click("#ways [value=shortest]")
    page.get_by_text("Verified:").wait_for()
    page.wait_for_function("player.moment > 0")
    assert page.locator(".plot").count() == 3

    tables = saved(page, task)
    assert tables["goal"]["position"] == pytest.approx([7, 0, 0], abs=0.05)
    assert (tables["load"]["mass"], tables["mannequin"]["mass"]) == (25, 90)
    assert "# by the gate" in task.read_text() and plan(read_task(task)).solved


def test_things_are_dragged_turned_removed_and_brought_back(page, task):
    drag(page, (3, 4, 1.5), (3, 0, 1.5))
    assert figures(page, "shortest")[0] > 6.4
    drag(page, (6, 0, 0), (6, -3.5, 0))
    page.mouse.click(*on_screen(page, 3, 0.5, 1.5))
    page.keyboard.press("r")
    page.keyboard.press("Delete")
    settle(page)
    assert page.evaluate("editor.solids.length") == 0
    assert "at least one [[object]]" in page.inner_text("#status")
    page.keyboard.press("Control+z")
    settle(page)
    tables = saved(page, task)
    assert tables["object"][0]["position"] == pytest.approx([3, 0, 0], abs=0.05)
    assert tables["object"][0]["heading"] == 15
    assert tables["goal"]["position"] == pytest.approx([6, -3.5, 0], abs=0.05)


def test_a_bad_value_and_a_blocked_goal_are_told_in_text(page, task):
    enter(page, "mannequin.stature", "175")
    assert "stature is 175; give 1.2 to 2.2" in page.inner_text("#status")
    page.click("#save")
    page.get_by_text("Not saved").wait_for()
    assert task.read_text() == YARD
    page.click("#undo")
    put(page, "box", 6.4, 0, 0)
    enter(page, "object.1.name", HOSTILE)
    assert "the goal at (6, 0) is blocked" in page.inner_text("#status")
    assert "</script><img" in page.inner_text("#status") and not page.locator("img").count()
    assert saved(page, task)["object"][1]["name"] == HOSTILE


TWO_LEVELS = """world.file = "levels.obj"
start.position = [0, 0, 3]
goal.position = [6, 0, 0]
[[object]]
box = [1, 1, 0.5]
position = [0, 3, 0]
"""
# A floor, a slab 3 m over it, and a ramp of 1 in 8 along the floor's north side.
QUADS = [
    [(-2, -2, 0), (10, -2, 0), (10, 5, 0), (-2, 5, 0)],
    [(-2, -2, 3), (10, -2, 3), (10, 5, 3), (-2, 5, 3)],
    [(1, 2, 0), (9, 2, 1), (9, 4, 1), (1, 4, 0)],
]


def test_a_lower_storey_can_be_edited_and_what_is_dragged_keeps_to_its_ground(browser, task):
    lines = [f"v {x} {y} {z}" for quad in QUADS for x, y, z in quad]
    lines += [f"f {n + 1} {n + 2} {n + 3} {n + 4}" for n in (0, 4, 8)]
    (task.parent / "levels.obj").write_text("\n".join(lines) + "\n")
    task.write_text(TWO_LEVELS)
    with serving(task) as server, visiting(browser, server.url) as page:
        page.click("#views [value=top]")
        drag(page, (6, 0, 0), (7, 0, 0))
        page.locator("#cut").fill("-1")
        drag(page, (0, 3, 0.5), (7, 3, 0.5))
        put(page, "start", 1, 0, 0)
        assert page.inner_text("#cut-height") == "z = 2.00 m"
        enter(page, "mannequin.mass", "80")
        for keys in ("Control+z", "Control+z", "Control+Shift+z"):
            page.keyboard.press(keys)
        settle(page)
        tables = saved(page, task)
    assert tables["goal"]["position"] == pytest.approx([7, 0, 0], abs=0.05)
    assert tables["start"]["position"] == pytest.approx([1, 0, 0], abs=0.05)
    assert tables["object"][0]["position"] == pytest.approx([7, 3, 0.75], abs=0.05)
    assert "mannequin" not in tables
