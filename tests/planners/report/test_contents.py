"""What a report holds, read from its file without a browser."""

import json
from dataclasses import replace

import numpy as np
import pytest

from experiments.benchmarks.reference import queries
from mannequin import Load
from planners import Place, Settings, Task, load_result, plan, route, save_result, save_route
from planners.report import scenery, walks
from tests.browser import HOSTILE, document_in
from tests.figures import block
from tests.rooms import BOX, crossing, hall, partition, solved
from worlds import FloorPlan, InputError, Terrain, read_world, scene
from worlds.raster import north_up


@pytest.fixture(scope="module")
def ducking():
    return solved(Task(scene("monkey_bars"), Place((4, 6)), Place((12, 6)), BOX))


def shown(outcome, folder):
    (save_route if hasattr(outcome, "ways") else save_result)(outcome, folder)
    return document_in(folder / "report.html")


def points(document, array):
    return array.reshape(-1, 3) + document["origin"]


def test_the_plots_add_up_to_the_results_length_and_energy(ducking, tmp_path):
    walk = shown(ducking, tmp_path)["walk"]
    clearance, speed, power = (plot["lines"] for plot in walk["plots"])
    assert np.trapezoid(speed[""], walk["time"]) == pytest.approx(ducking.length_m, rel=0.005)
    assert np.trapezoid(power[""], walk["time"]) / 4184 == pytest.approx(ducking.energy_kcal, 0.005)
    assert 0 <= clearance["body"].min() < 0.05 < clearance["body"][0]
    assert clearance["load"].min() >= 0.009


def test_a_routes_plots_add_up_too(tmp_path):
    found = route(crossing(hall(block("step", (-0.5, 0.5), (-2.5, 2.5), (0, 0.15)))))
    walk = shown(found, tmp_path)["walk"]
    lines = {plot["title"]: plot["lines"].get("") for plot in walk["plots"]}
    assert np.trapezoid(lines["Speed"], walk["time"]) == pytest.approx(found.way.length_m, 0.005)
    kcal = np.trapezoid(lines["Metabolic power"], walk["time"]) / 4184
    assert kcal == pytest.approx(found.way.energy_kcal, rel=0.005)
    assert lines["Height"].max() == pytest.approx(0.15, abs=0.005)


def test_the_trace_has_the_frames_before_repair_and_survives_storing(ducking, tmp_path):
    from worlds.index import capsule_hits

    save_result(ducking, tmp_path)
    trace, task = load_result(tmp_path).trace, ducking.task
    assert set(range(ducking.repairs[0].first, ducking.repairs[0].last)) <= set(trace.repaired)
    heads = task.mannequin.capsules(trace.q_before)[:, 5]
    assert (capsule_hits(task.world, heads) >= 0).any()
    assert np.array_equal(trace.roadmap, ducking.trace.roadmap)
    assert np.abs(trace.cylinders[:, :2] - ducking.motion.q[:, 0, :2]).max() < 0.15


def test_a_trace_that_is_missing_or_of_another_motion_is_left_out(ducking, tmp_path):
    short = replace(ducking.trace, cylinders=ducking.trace.cylinders[:5])
    for trace in (short, None):
        save_result(replace(ducking, trace=trace), tmp_path, report=False)
        loaded = load_result(tmp_path)
        assert loaded.trace is None
    assert len(shown(loaded, tmp_path)["walk"]["plots"]) == 2


def test_a_damaged_trace_is_refused_by_name(ducking, tmp_path):
    save_result(ducking, tmp_path, report=False)
    np.savez(tmp_path / "trace.npz", **{**np.load(tmp_path / "trace.npz"), "nodes": [1.0]})
    with pytest.raises(InputError, match=r"trace\.npz: is damaged: nodes"):
        load_result(tmp_path)


def test_the_roadmap_is_drawn_on_the_ground():
    step = block("step", (-1, 1), (-2.5, 2.5), (0, 0.2))
    x, _, z = solved(crossing(hall(step))).trace.roadmap.reshape(-1, 3).T
    assert z[np.abs(x) < 0.6] == pytest.approx(0.2, abs=0.01)
    assert z[np.abs(x) > 1.4] == pytest.approx(0.0, abs=0.01)
    assert (np.abs(x) < 0.6).any()


OMPL = Settings(planner="ompl:RRTConnect")
WIDE = Load.box((1.3, 1.3, 0.6), 5, level=True)


@pytest.mark.parametrize(
    "find",
    [
        lambda: plan(crossing(hall(*partition(0.3)))),
        lambda: plan(crossing(hall(*partition(0.8)), WIDE), timeout=1.5),
        lambda: plan(crossing(hall(*partition(0.3)), settings=OMPL), timeout=1.5),
        lambda: route(crossing(hall(*partition(0.3)))),
    ],
    ids=["the body", "the load", "OMPL", "a route"],
)
def test_a_failure_shows_that_the_search_reached_the_wall_and_no_farther(find, tmp_path):
    document = shown(find(), tmp_path)
    reached, (nearest,) = (points(document, document["search"][n]) for n in ("reached", "nearest"))
    assert reached[:, 0].min() <= -2.9 and reached[:, 0].max() < 0.1
    assert -2.0 < nearest[0] < 0.1


def test_a_failure_on_a_raster_shows_its_side_of_the_barrier(tmp_path):
    heights = np.zeros((40, 60))
    heights[:, 30] = np.nan
    for find, kind in ((route, Terrain), (route, FloorPlan), (plan, Terrain)):
        found = find(Task(kind(heights, north_up(40, 0.5)), Place((3, 5)), Place((25, 5))))
        document = shown(found, tmp_path)
        assert 14 < points(document, document["search"]["reached"])[:, 0].max() < 15


@pytest.mark.parametrize("find", [plan, route])
@pytest.mark.parametrize("kind", [Terrain, FloorPlan, None])
def test_a_blocked_end_has_a_report_with_both_ends(find, kind, tmp_path):
    world = kind(np.full((20, 20), 7.0), north_up(20, 0.5)) if kind else hall()
    outcome = find(Task(world, Place((2, 2)), Place((400, 2))))
    document = shown(outcome, tmp_path)
    assert outcome.status == "invalid_goal"
    assert points(document, document["ends"])[:, 0] == pytest.approx([2, 400])
    assert points(document, document["ends"])[0, 2] == pytest.approx(7 if kind else 0)


def test_a_task_that_goes_nowhere_has_a_report(tmp_path):
    task = crossing(hall(), goal=(-3, -1, 0))
    for outcome in (plan(task), route(task)):
        assert np.isfinite(shown(outcome, tmp_path)["walk"]["plots"][1]["lines"][""]).all()


def test_a_parts_name_stays_text(tmp_path):
    failed = plan(crossing(hall(block(HOSTILE, (-3.2, -2.8), (-1.2, -0.8), (0.5, 1.5)))))
    assert HOSTILE in shown(failed, tmp_path)["scenery"]["names"]
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;/script&gt;&lt;img" in text and "<img" not in text


def test_a_world_far_from_the_origin_keeps_its_millimetres(tmp_path):
    shift, near = np.array([512_345.678, 4_800_000.123, 1500]), hall()
    far = replace(near, vertices=near.vertices + shift)
    result = solved(crossing(far, start=shift + (-3, 0, 0), goal=shift + (2, 0, 0)))
    document = shown(result, tmp_path)
    roots = points(document, document["walk"]["poses"]["roots"])
    assert np.abs(roots - result.motion.q[:, 0, :3]).max() < 1e-5


def test_what_is_too_much_to_draw_is_thinned_and_the_page_says_so(ducking, tmp_path, monkeypatch):
    monkeypatch.setattr(scenery, "MAX_TRIANGLES", 500)
    monkeypatch.setattr(walks, "MAX_POSES", 100)
    document = shown(ducking, tmp_path)
    assert len(document["scenery"]["faces"]) == 1500
    assert 70 < len(document["walk"]["time"]) <= 101
    assert document["walk"]["time"][-1] == pytest.approx(ducking.duration_s)
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "the 500 that look largest" in text and "One frame in 3" in text


def test_a_large_raster_is_drawn_in_its_place_with_few_triangles(monkeypatch):
    monkeypatch.setattr(scenery, "MAX_WALL_ENDS", 2000)
    heights = np.where(np.random.default_rng(0).random((900, 900)) < 0.2, np.nan, 0.0)
    focus = np.array([[300.0, 300, 0], [620, 600, 0]])
    for kind, most in ((FloorPlan, 30_000), (Terrain, 270_000)):
        drawn = scenery.scenery_of(kind(heights, north_up(900, 1.0)), focus, np.zeros(3))
        assert drawn["faces"].size < 3 * most and "one cell in" in drawn["note"]
        assert drawn["vertices"][:, :2].min(axis=0) == pytest.approx([140, 140], abs=10)


def test_a_new_result_leaves_no_report_of_an_old_one(ducking, tmp_path):
    save_result(ducking, tmp_path)
    save_route(route(ducking.task), tmp_path, report=False)
    assert not {"report.html", "trace.npz"} & {path.name for path in tmp_path.iterdir()}
    assert "path" in json.loads((tmp_path / "result.json").read_text())


def test_the_hospitals_report_is_under_15_mb_with_every_triangle(data, tmp_path):
    query = max((q for q in queries() if "hospital" in q.scene), key=lambda q: q.reference_length)
    world = read_world(data / "scenes" / query.scene)
    document = shown(solved(Task(world, query.start, query.goal, BOX)), tmp_path)
    assert len(document["scenery"]["faces"]) == world.faces.size
    assert (tmp_path / "report.html").stat().st_size < 15e6
