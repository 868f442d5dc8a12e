"""Jobs and tasks for two in the editor."""

import tomllib

import pytest

from planners import read_task
from planners.editor.desk import Desk
from tests.browser import visiting
from tests.planners.editor.desks import YARD, serving
from tests.planners.editor.gestures import drag, enter, put, saved, settle

JOB = """[world]
floor = 0

[[object]]
name = "table"
box = [0.8, 1.2, 0.75]
position = [2, 0]

[mannequin]
sex = "female"
percentile = 5

[partner]  # of the usual size

[load]
box = [1.8, 0.4, 0.3]
mass = 14

[start]
position = [0, 0]

[pick]
position = [2, 0]  # on the table

# round the wall
[[via]]
position = [4, -1.5]

[put]
position = [6, 1, 0]

# by the door
[[via]]
position = [5, 0]
heading = 90

[limits]
back_compression = 3400.0
"""


def edited(tmp_path, change):
    (path := tmp_path / "task.toml").write_text(JOB)
    desk = Desk(path)
    opened = desk.opened()
    change(opened["draft"])
    answer = desk.routed(opened, print)
    desk.saved(opened, print)
    return answer, path.read_text()


def test_a_job_is_drawn_with_its_load_on_the_table_and_saved_as_it_was(tmp_path):
    answer, text = edited(tmp_path, lambda draft: None)
    assert text == JOB and not answer["reason"]
    assert [place["name"] for place in answer["places"]] == ["pick", "via 1", "via 2", "put"]
    assert answer["places"][0]["at"] == pytest.approx([2, 0, 0.75], abs=0.005)


def test_a_waypoint_keeps_its_comment_when_the_one_before_it_goes(tmp_path):
    text = edited(tmp_path, lambda draft: draft["via"].pop(0))[1]
    assert tomllib.loads(text)["via"] == [{"position": [5, 0], "heading": 90}]
    assert "# by the door\n[[via]]\nposition = [5, 0]" in text


def test_a_put_in_the_air_is_told_before_any_plan(tmp_path):
    answer = edited(tmp_path, lambda draft: draft["put"].update(position=[6, 1, 1.5]))[0]
    assert "the put at (6, 1, 1.5) is blocked" in answer["reason"]


def test_clicks_make_a_walk_into_a_job_for_two(browser, tmp_path):
    (task := tmp_path / "task.toml").write_text(YARD)
    with serving(task) as server, visiting(browser, server.url, drawing=False) as page:
        page.click("#views [value=top]")
        put(page, "pick", 3, 4, 1.5)
        put(page, "via", 1, -2, 0)
        put(page, "put", 5, -2, 0)
        page.click("#tools [value=move]")
        drag(page, (1, -2, 0), (2, -3, 0))
        page.click("#removePlace-goal")
        page.click("#togglePartner")
        enter(page, "partner.stature", "1.9")
        enter(page, "limits.back_compression", "3000")
        settle(page)
        assert page.evaluate("Object.keys(editor.pins)") == ["start", "pick", "via 1", "put"]
        saved(page, task)
    job = read_task(task)
    assert job.pick.position == pytest.approx((3, 4, 1.5), abs=0.05)
    assert job.via[0].position == pytest.approx((2, -3, 0), abs=0.05)
    assert job.ends_at_put and job.put.position == pytest.approx((5, -2, 0), abs=0.05)
    assert (job.partner.stature, job.limits.back_compression) == (1.9, 3000)
    assert "# by the gate" in task.read_text()
