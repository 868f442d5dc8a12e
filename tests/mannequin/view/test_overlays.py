from dataclasses import replace

import numpy as np
import pytest

from mannequin.load import Load
from mannequin.view import Overlays, render
from tests.mannequin.view.walks import boxes, glide, overlay_pixels, overlays_for, overlays_in
from worlds.errors import InputError

WALK = glide((0, 0, 0), (1, 0, 0))
NAMES = ("roadmap", "cylinder", "footsteps", "repair")
VIEW = {"size": (320, 240), "azimuth": -90, "elevation": 30}
PIXELS_PER_METRE = 120 / np.tan(np.radians(22.5)) / 4.2


def picture(overlays, frame=15, load=None, **view):
    return render(boxes(), WALK, load, [frame], overlays=overlays, **VIEW | view)[0]


@pytest.mark.parametrize("shown", [(), *((name,) for name in NAMES)])
def test_a_picture_has_the_overlays_that_were_asked_for(shown):
    assert overlays_in(picture(overlays_for(WALK, [15], shown))) == set(shown)


def test_the_ghost_shows_only_in_repaired_frames_and_only_where_the_body_moved():
    overlays = overlays_for(WALK, [15], ["repair"])
    assert overlays_in(picture(overlays, frame=14)) == set()
    rows, columns = np.nonzero(overlay_pixels(picture(overlays, elevation=0))["repair"])
    assert rows.max() < 120 + 0.3 * PIXELS_PER_METRE  # nothing below the hands
    assert columns.mean() > 160 + 0.1 * PIXELS_PER_METRE  # bowed forward


def test_a_load_that_was_moved_has_a_ghost_where_it_was():
    before = WALK.T_world_load[[15]]
    before[:, 0, 3] += 1
    overlays = Overlays(
        ["repair"], repaired=np.array([15]), q_before=WALK.q[[15], 0], T_world_load_before=before
    )
    seen = picture(overlays, load=Load.box((0.3, 0.5, 0.3), 8), elevation=0)
    _, columns = np.nonzero(overlay_pixels(seen)["repair"])
    assert columns.mean() - 160 == pytest.approx(1.36 * PIXELS_PER_METRE, abs=5)


def test_the_cylinder_has_its_size_in_each_frame():
    overlays = overlays_for(WALK, [15], ["cylinder"])
    overlays.cylinders[20:, 3] = 1.0
    for frame, height in ((10, 1.4), (25, 1.0)):
        seen = picture(overlays, frame, elevation=0, size=(640, 480))
        rows, columns = np.nonzero(overlay_pixels(seen)["cylinder"])
        assert np.ptp(columns) == pytest.approx(2 * PIXELS_PER_METRE * 0.6, rel=0.06)
        assert np.ptp(rows) == pytest.approx(2 * PIXELS_PER_METRE * height * 4.2 / 3.9, rel=0.06)


def test_overlays_far_from_the_origin_look_the_same():
    far = np.array([500_000.0, 5_000_000.0, 300.0])
    motion = glide(far, far + (1, 0, 0))
    overlays = overlays_for(motion, [15], NAMES)
    (there,) = render(boxes(shift=far), motion, None, [15], overlays=overlays, **VIEW)
    assert (np.asarray(there) != picture(overlays_for(WALK, [15], NAMES))).mean() < 0.002


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"shown": ["ghost"]}, "'ghost'; give any of roadmap, cylinder, footsteps, repair"),
        ({"roadmap": np.zeros((4, 3))}, "roadmap must be N×2×3"),
        ({"nodes": np.full((1, 3), np.nan)}, "nodes must be N×3 finite"),
        ({"repaired": np.array([1, 2])}, "a pose for each"),
        ({"T_world_load_before": np.zeros((1, 4, 4))}, "must be poses"),
        ({"repaired": np.array([31])}, "31 frames"),
        ({"cylinders": np.ones((3, 5))}, "31 frames"),
    ],
)
def test_bad_overlays_are_refused_by_name(changes, words):
    with pytest.raises(InputError, match=words):
        picture(replace(overlays_for(WALK, [15]), **changes))
