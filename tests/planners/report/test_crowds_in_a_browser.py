from dataclasses import replace

import numpy as np
import pytest

from planners.crowds import Crowd, Day, Person
from planners.crowds.result import Walk
from planners.report.crowds import comparison_page, crowd_page
from planners.tasks import Place
from tests.browser import HOSTILE, launched, on_screen, visiting
from tests.planners.report.staged_crowds import NINE, played, staged_comparison, staged_crowd
from tests.rooms import crossing, hall, solved
from worlds import Terrain


@pytest.fixture(scope="module")
def browser():
    with launched() as browser:
        yield browser


@pytest.fixture
def opened(browser, tmp_path):
    def opened(text):
        (tmp_path / "report.html").write_text(text, encoding="utf-8")
        return visiting(browser, (tmp_path / "report.html").as_uri())

    return opened


def colour_at(page, *point, shift=0.0):
    """`shift` is a share of the view's width. The view is drawn again only if that is due."""
    script = """([x, y, shift]) => {
        if (stage.waiting) stage.draw();
        const { left, top, width } = stage.canvas.getBoundingClientRect();
        const pen = element("canvas").getContext("2d");
        pen.drawImage(stage.canvas, Math.round(left - x - shift * width), Math.round(top - y));
        return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)]; }"""
    return np.array(page.evaluate(script, [*on_screen(page, *point), shift]))


def hue_at(page, *point, **where):
    colour = colour_at(page, *point, **where)
    return "grey" if np.ptp(colour) < 25 else ("red", "green", "blue")[colour.argmax()]


def names(page):
    return page.locator("#roster tbody th").all_inner_texts()


def test_people_doors_storeys_and_overlays_are_drawn_where_and_when_they_were(opened):
    with opened(crowd_page(staged_crowd())) as page:
        page.click("#views [value=top]")
        page.locator("#timeline").fill("2.05")
        assert page.inner_text("#clock") == "9:00:02"
        assert [hue_at(page, x, 0, 0) for x in (-1.95, 0, 3)] == ["blue", "green", "grey"]
        assert hue_at(page, -1.6, 0.2, 0) == "red"  # the load
        page.locator("#timeline").fill("20")
        assert [hue_at(page, x, 0, 0) for x in (-1.95, 0)] == ["grey", "red"]

        page.select_option("#overlay", "peak")
        assert [hue_at(page, 2.5, y, 0) for y in (0.5, -0.5)] == ["red", "grey"]
        page.mouse.click(*on_screen(page, 2.5, 0.5, 0))
        assert "peak density 0.2 /m²; energy spent 0.3 kJ/m²" in page.inner_text("#picked")
        page.select_option("#storey", "1")
        assert hue_at(page, 2.5, 0.5, 3) == "grey"
        page.mouse.click(*on_screen(page, 3.5, 0.5, 3))
        assert page.inner_text("#doing") == "Now: resting at seat, 0.0 m/s"


def test_the_table_is_searched_and_sorted_and_whoever_is_picked_is_followed(opened):
    with opened(crowd_page(staged_crowd())) as page:
        page.click("#roster thead >> text=Missed")
        assert names(page) == [HOSTILE, "porter", "student 2"]
        page.fill("#search", "gave up")
        assert names(page) == [HOSTILE]
        page.click("#roster tbody tr")
        assert "desk by 9:00:20 until 9:00:40" in page.inner_text("#schedule")
        page.click("#entries tr:last-child")
        page.locator("#timeline").fill("55")
        assert page.inner_text("#doing") == "Now: hurrying to way in, 0.3 m/s"
        followed = page.evaluate("stage.inWorld(stage.orbit.target)")
        assert followed[:2] == pytest.approx([-3, 0], abs=0.01)

        page.evaluate("player.pick(0)")  # who left at 8 s
        assert page.inner_text("#clock") == "9:00:08"
        skipped = "player.playing = true; player.seek(20); player.playing = false; player.moment"
        assert page.evaluate(skipped) == pytest.approx(50, abs=0.2)
        assert page.title() == "Crowd: everyone finished"


def test_a_mannequin_takes_the_place_of_a_figure_during_its_walk(opened):
    plan = solved(crossing(hall()))
    walks = (Walk(2, NINE + 20, plan.task, plan.motion),)
    result = staged_crowd()
    counts = """(moment) => { player.scrub(moment); stage.draw();
        const { simple, mannequins } = player.figures;
        const root = mannequins.children.find((each) => each.visible)?.skeletons[0].bones[0];
        return [simple.count, root ? stage.inWorld(root.position) : null]; }"""
    with opened(crowd_page(replace(result, walks=walks))) as page:
        page.select_option("#storey", "")
        assert page.evaluate(counts, 19) == [2, None]
        root = plan.motion.q[60, 0, :3].tolist()
        assert page.evaluate(counts, 20 + plan.motion.time[60]) == [
            1,
            pytest.approx(root, abs=1e-3),
        ]
        assert page.evaluate(counts, 50) == [2, None]


@pytest.mark.parametrize("duration", [0.0, 4.0])
def test_a_crowd_on_far_terrain_is_played_even_if_it_took_no_time(opened, duration):
    east = 500_000.0
    land = Terrain(np.full((30, 30), 900.0), (2.0, 0.0, east, 0.0, -2.0, 60.0))
    crowd = Crowd(land, [Person("hiker", Place((east + 20, 30)))])

    def where(seconds):
        return (east + 20, 30, 900, -1.5) + seconds[..., None] * (0, -1.25, 0, 0)

    result = played(crowd, duration, where, [Day("hiker", (), True, 5, 4, 0, 0)])
    with opened(crowd_page(result)) as page:
        page.select_option("#overlay", "mean")
        page.click("#roster tbody tr")
        page.evaluate("player.scrub(3)")
        assert page.is_visible("#transport") == bool(duration)
        if duration:
            at = page.evaluate("stage.inWorld(stage.ground)")
            assert at == pytest.approx([east + 20, 26.25, 900], abs=0.01)


def test_two_layouts_are_side_by_side_with_who_gains(opened):
    with opened(comparison_page(staged_comparison())) as page:
        halves = [[hue_at(page, 2.5, y, 0, shift=s) for y in (0.5, 2.25)] for s in (-0.25, 0.25)]
        assert halves == [["red", "grey"], ["grey", "red"]]
        assert page.locator("#sides h2").all_inner_texts() == [HOSTILE, "north"]
        assert page.locator(".gains output").all_inner_texts() == [
            "1 gain",
            "1 within 1%",
            "1 lose",
        ]
        page.click("#roster thead >> text=energy")
        assert page.locator("#roster td").all_inner_texts() == ["+1", "0", "−3"]
