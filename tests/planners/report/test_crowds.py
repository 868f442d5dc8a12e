from dataclasses import replace

import numpy as np
import pytest

from planners.crowds import Crowd, Day, Person
from planners.crowds.result import Playback, Usage, Walk
from planners.report import tracks
from planners.report.crowds import comparison_page, crowd_page
from planners.report.days import plots_of
from planners.report.grounds import storeys_of
from planners.report.packing import packed
from planners.tasks import Place
from tests.browser import HOSTILE
from tests.planners.report.staged_crowds import NINE, played, staged_comparison, staged_crowd
from tests.rooms import crossing, hall


@pytest.fixture(scope="module")
def result():
    return staged_crowd()


def test_the_plots_count_who_is_there_and_what_they_do(result):
    charts = plots_of(result)
    lines = {name: line for plot in charts["plots"] for name, line in plot["lines"].items()}
    at = np.searchsorted(charts["time"], [4, 30, 55])
    assert lines["on the floor"][at] == pytest.approx([3, 2, 2])
    assert lines["on the way"][at] == pytest.approx([1, 0, 1])
    assert lines["queueing"][at] == pytest.approx([1, 1, 0])
    assert lines[""][at] == pytest.approx([1, 0, 0.3], abs=1e-4)


def test_stairs_and_their_landing_are_not_storeys_and_nor_is_a_slope():
    def usage(*heights):
        centres = np.vstack([np.column_stack([np.arange(len(z)), z * 0, z]) for z in heights])
        return Usage(1.0, centres, *np.ones((3, len(centres))))

    floors = [np.full(200, z) for z in (0.0, 4.0, 8.0)]
    assert storeys_of(usage(*floors, np.linspace(0, 8, 30), np.full(4, 2.0))) == [0, 4, 8]
    assert storeys_of(usage(np.repeat([0.0, 3.0], 50))) == [0, 3]  # side by side
    assert storeys_of(usage(np.linspace(0, 30, 300))) == []


def test_the_page_says_why_a_crowd_failed_and_names_stay_text(result):
    lost = Walk(1, NINE + 5, crossing(hall()), None, "a knee meets the desk")
    faults = tuple(f"fault {n}" for n in range(19))
    page = crowd_page(replace(result, status="not_found", faults=faults, walks=(lost,) * 3))
    assert '<h1 class="bad">Crowd: the verifier found faults</h1>' in page
    assert "has no whole-body motion from 9:00:05: a knee meets the desk" in page
    assert "and 2 more" in page and HOSTILE not in page
    days = (replace(result.days[0], finished=False), *result.days[1:])
    assert "Crowd: 1 did not finish" in crowd_page(replace(result, status="not_found", days=days))


def test_a_comparison_gives_its_interval_and_no_verdict_from_one_seed():
    comparison = staged_comparison()
    page = comparison_page(comparison)
    assert "Comparison: north is better" in page and HOSTILE not in page
    assert "<td>30</td><td>28</td><td>−2</td><td>−2.25 to −1.75</td>" in page  # t = 4.303
    values = {key: values[:, :1] for key, values in comparison.values.items()}
    assert "Comparison: no verdict" in comparison_page(
        replace(comparison, seeds=(0,), values=values)
    )


def test_the_tracks_of_a_jostling_crowd_fit_a_page_of_25_mb():
    rng, count, frames = np.random.default_rng(0), 500, 200
    poses = np.cumsum(rng.normal(0.0, 0.5, (frames, count, 4)) * (1, 1, 0.1, 2), axis=0)
    playback = Playback(np.arange(frames), np.arange(count), np.zeros(3), poses, np.zeros(0, bool))
    size = len(packed(tracks.tracks_of(playback, np.zeros(3))))
    assert 4 / 3 * size * tracks.MAX_PRESENT / (count * frames) < 18e6


def test_a_playback_that_is_too_large_is_thinned_and_the_page_says_so(monkeypatch):
    monkeypatch.setattr(tracks, "MAX_PRESENT", 11)
    crowd = Crowd(hall(), [Person("usher", Place((0, 0)))])
    day = Day("usher", (), True, 0, 0, 0, 0)
    result = played(crowd, 10.0, lambda seconds: np.zeros((len(seconds), 1, 4)), [day])
    assert "a frame every 1 s" in crowd_page(result)
