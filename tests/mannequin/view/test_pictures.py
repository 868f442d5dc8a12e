import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from mannequin.body import Mannequin
from mannequin.load import Load
from mannequin.view import render, write_frames, write_gif
from tests.mannequin.view.walks import boxes, glide, red_pixels
from worlds.errors import InputError
from worlds.shapes import box, join
from worlds.world import Part, World

SMALL = (160, 120)
WALK = glide((0, 0, 0), (1, 0, 0))


def shirt_area(world, motion=WALK, frames=(0, 15, 30), **view):
    """The least number of the shirt's pixels in any of the frames."""
    return min(red_pixels(p).sum() for p in render(world, motion, None, frames, size=SMALL, **view))


def test_the_camera_keeps_the_person_in_the_middle():
    for picture in render(boxes(), glide((0, 0, 0), (6, 3, 0), 5), None, [0, 75, 150], size=SMALL):
        assert picture.size == SMALL
        rows, columns = np.nonzero(red_pixels(picture))
        assert columns.mean() == pytest.approx(80, abs=10)
        assert 35 < rows.mean() < 60


@pytest.mark.parametrize("ceiling", [2.0, 2.6])
def test_the_person_shows_in_a_corridor_under_an_upper_storey(ceiling):
    corridor = boxes(
        ((-2, 3), (0.6, 0.7), (0, 6)),
        ((-2, 3), (-0.7, -0.6), (0, 6)),
        ((-2, -1.9), (-0.7, 0.7), (0, 6)),
        ((2.9, 3), (-0.7, 0.7), (0, 6)),
        ((-9, 9), (-9, 9), (ceiling, ceiling + 0.3)),
    )
    assert shirt_area(corridor, azimuth=90, elevation=20) == 0
    assert shirt_area(corridor) > 0.6 * shirt_area(boxes())


def test_a_world_far_from_the_origin_looks_the_same():
    far, crate = np.array([500_000.0, 5_000_000.0, 300.0]), ((1, 2), (1, 2), (0, 1))
    view = {"size": SMALL, "azimuth": -100, "elevation": 30}
    (here,) = render(boxes(crate), WALK, None, [9], **view)
    (there,) = render(boxes(crate, shift=far), glide(far, far + (1, 0, 0)), None, [9], **view)
    assert (np.asarray(here) != np.asarray(there)).mean() < 0.002


def test_a_one_sided_wall_looks_the_same_from_its_back():
    corners = np.array([[-9, 1, 0], [9, 1, 0], [0, 1, 9]])
    front, back = (
        render(
            World.from_parts([Part("wall", corners, np.array([face]), (0, 0.8, 0))]),
            *(WALK, None, [0]),
            size=SMALL,
            azimuth=-90,
            elevation=10,
        )[0].getpixel((30, 40))
        for face in ([0, 1, 2], [2, 1, 0])
    )
    assert front == back
    assert front[0] == front[2] == 0 < front[1]


def test_the_load_is_drawn_at_its_pose():
    load = Load.box((0.3, 0.5, 0.3), 8)
    view = {"size": SMALL, "azimuth": -90, "elevation": 0}
    held, bare = (np.asarray(render(boxes(), WALK, x, [15], **view)[0]) for x in (load, None))
    rows, columns = np.nonzero((held != bare).any(axis=-1))
    pixels_per_metre = 60 / np.tan(np.radians(22.5)) / 4.2
    assert columns.mean() - 80 == pytest.approx(0.36 * pixels_per_metre, abs=3)
    assert np.ptp(rows) == pytest.approx(0.3 * pixels_per_metre, abs=2)


def test_every_person_is_drawn():
    view = {"size": SMALL, "azimuth": 0, "elevation": 0}
    one, two = (
        np.asarray(render(boxes(), glide((0, 0, 0), (1, 0, 0), people=n), None, [0], **view)[0])
        for n in (1, 2)
    )
    _, columns = np.nonzero((one != two).any(axis=-1))
    assert len(columns) > 300
    assert columns.min() > 100


@pytest.mark.parametrize("person", [Mannequin(1.2, 79.2), Mannequin(1.9, 60)])
def test_the_person_is_worked_out_from_the_capsules(person):
    motion, view = glide((0, 0, 0), (1, 0, 0), body=person), {"size": SMALL, "azimuth": 0}
    guessed, given, other = (
        np.asarray(render(boxes(), motion, None, [0], mannequin=mannequin, **view)[0])
        for mannequin in (None, person, Mannequin())
    )
    assert (guessed != given).mean() < 0.0005 < (other != given).mean()


def test_a_gif_is_thinned_and_plays_at_true_speed(tmp_path):
    messages = []
    write_gif(boxes(), glide((0, 0, 0), (2, 0, 0), 1.5), None, tmp_path / "a.gif", messages.append)
    with Image.open(tmp_path / "a.gif") as gif:
        delays = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
        assert red_pixels(gif).any()
    assert 10 < len(messages) < 30
    assert sum(delays) == pytest.approx(1500, abs=80)


def test_a_motion_of_one_frame_makes_a_gif(tmp_path):
    write_gif(boxes(), glide((0, 0, 0), (1, 0, 0), 0), None, tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert red_pixels(gif).any()


def test_every_frame_becomes_a_png_and_those_of_an_earlier_motion_go(tmp_path):
    for name in ("frame_00007.png", "notes.png"):
        (tmp_path / name).touch()
    paths = write_frames(boxes(), glide((0, 0, 0), (0.1, 0, 0), 0.1), None, tmp_path)
    assert sorted(tmp_path.iterdir()) == [*paths, tmp_path / "notes.png"]
    assert len(paths) == 4
    with Image.open(paths[3]) as picture:
        assert red_pixels(picture).any()


@pytest.mark.parametrize(
    ("field", "value"),
    [("frames", [31]), ("size", (0, 9)), ("azimuth", np.nan), ("elevation", 91), ("distance", 0)],
)
def test_a_bad_view_is_refused_by_name(field, value):
    with pytest.raises(InputError, match=field.rstrip("s")):
        render(boxes(), WALK, None, **{"frames": [0], field: value})


@pytest.mark.parametrize(
    ("field", "factor"), [("capsules", np.nan), ("time", 0), ("T_world_load", 0)]
)
def test_a_broken_motion_is_refused_by_name(field, factor):
    with pytest.raises(InputError, match=field):
        render(boxes(), replace(WALK, **{field: getattr(WALK, field) * factor}), None, [0])


def test_rendering_prints_nothing():
    script = (
        "from mannequin.view import render; from tests.mannequin.view.walks import *;"
        "render(boxes(), glide((0, 0, 0), (1, 0, 0)), None, [0], size=(32, 24))"
    )
    root = Path(__file__).parents[3]
    done = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_a_part_past_pybullets_mesh_limit_is_drawn_whole():
    grain = box((0, 0.012), (0, 0.012), (0, 0.012))
    grains = join(grain.moved(0.0125 * i, 1, 0.0125 * k) for i in range(70) for k in range(70))
    world = World.from_parts([Part("grains", grains.vertices, grains.faces, (0, 0.8, 0))])
    (picture,) = render(world, WALK, None, [0], size=SMALL, azimuth=90, elevation=0)
    side = 0.875 * 60 / np.tan(np.radians(22.5)) / 3.2  # pixels
    assert (np.asarray(picture)[..., 0] == 0).sum() == pytest.approx(side**2, rel=0.15)
