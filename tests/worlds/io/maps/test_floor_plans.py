"""Floor plans from pictures, Moving AI maps and ROS maps."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageDraw
from scipy import ndimage

from tests.worlds.io.maps.samples import MAP, ROS, picture, refused, text
from worlds import FloorPlan, InputError
from worlds.io.maps import checks, read_floor_plan

pytestmark = pytest.mark.filterwarnings("error")
NAN = np.nan


def heights(path, cell=0.05, **options):
    return read_floor_plan(path, cell=cell, **options).heights


@pytest.mark.parametrize("suffix", [".png", ".pgm", ".bmp", ".gif", ".tif"])
def test_each_darker_grey_is_one_more_riser(tmp_path, suffix):
    path = picture(tmp_path / f"a{suffix}", [[255, 200, 90, 0], [250, 199, 255, 20]])
    assert_allclose(heights(path), [[0, 0.17, 0.51, NAN], [0, 0.34, 0, NAN]])
    assert_allclose(heights(path, riser=0.1)[0], [0, 0.1, 0.3, NAN])


@pytest.mark.parametrize("mode", ["1", "P", "LA", "RGBA", "CMYK", "YCbCr", "I", "F"])
def test_any_mode_is_read(tmp_path, mode):
    scale = 257 if mode == "I" else 1
    image = Image.fromarray(np.uint8([[255, 0]])).convert(mode)
    (image.point(lambda v: v * scale) if scale > 1 else image).save(tmp_path / "a.tif")
    assert_array_equal(heights(tmp_path / "a.tif"), [[0, NAN]])


def test_y_is_up_from_the_origin_once_the_picture_is_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise, which takes the left to the top
    path = picture(tmp_path / "a.png", [[0, 255, 255]], exif=exif)
    plan = read_floor_plan(path, cell=2, origin=[10, 20])
    assert_allclose(plan.to_world(np.argwhere(np.isnan(plan.heights))[:, ::-1]), [[11, 25]])


def test_transparency_is_floor(tmp_path):
    assert_array_equal(heights(picture(tmp_path / "a.png", [[[0, 0], [0, 255]]])), [[0, NAN]])


def test_colors_add_to_the_defaults_and_override_them(tmp_path):
    pixels = [[[255, 0, 0], [0, 0, 255], [0] * 3, [200] * 3, [128] * 3, [90] * 3]]
    path = picture(tmp_path / "a.png", pixels)
    colors = {"#FF0000": "wall", "blue": -0.4, "black": "floor", "#c8c8c8": 0.2, "grey": "Wall"}
    assert_allclose(heights(path, colors=colors), [[NAN, -0.4, 0, 0.2, NAN, 0.34]])
    refused(read_floor_plan, path, "#0000ff", "colors", cell=1)


def test_a_long_flight_of_one_pixel_steps_is_read_exactly(tmp_path):
    flight = np.tile([255, 255, *range(240, 40, -10), 0], (30, 1))
    found = heights(picture(tmp_path / "a.png", flight), riser=1)
    assert_array_equal(found, np.tile([0, 0, *range(1, 21), NAN], (30, 1)))


def house(resample, scale=4, wall="black", rug=None):
    """A round room with a wall one pixel thick, which cuts across a flight of three steps."""
    image = Image.new("RGB", (160 * scale, 160 * scale), "white")
    draw = ImageDraw.Draw(image)
    for n, grey in enumerate((200, 150, 100)):
        corners = [(50 + 20 * n, 9), (70 + 20 * n, 9), (73 + 20 * n, 60), (53 + 20 * n, 60)]
        draw.polygon([(x * scale + 1, y * scale + 1) for x, y in corners], (grey,) * 3)
    if rug:
        draw.ellipse([n * scale for n in (60, 85, 100, 115)], rug)
    draw.ellipse([n * scale for n in (20, 25, 140, 145)], outline=wall, width=scale + 1)
    return image.resize((160, 160), resample)


def check_house(found):
    assert_allclose(np.unique(found[np.isfinite(found)]), [0, 0.17, 0.34, 0.51])
    assert_allclose(found[45, [62, 82, 102]], [0.17, 0.34, 0.51])
    assert not (found[65:] > 0).any()
    rooms = ndimage.label(np.isfinite(found))[0]
    assert rooms[80, 80] not in (0, rooms[0, 0])
    y, x = np.nonzero(np.isnan(found))
    assert np.abs(np.hypot(x - 79.5, y - 84.5) - 59.5).max() < 3


@pytest.mark.parametrize("quality", [None, 95, 75, 50])
@pytest.mark.parametrize(
    ("resample", "scale"), [(Image.BOX, 2), (Image.BOX, 4), (Image.BICUBIC, 4), (Image.LANCZOS, 4)]
)
def test_soft_edges_make_no_steps_and_no_gaps(tmp_path, resample, scale, quality):
    path = tmp_path / ("a.jpg" if quality else "a.png")
    house(resample, scale).save(path, quality=quality)
    check_house(heights(path))


@pytest.mark.parametrize("name", ["a.png", "a.jpg"])
def test_named_colours_may_have_soft_edges(tmp_path, name):
    house(Image.LANCZOS, wall="darkred", rug="#3070e0").save(path := tmp_path / name, quality=90)
    check_house(heights(path, colors={"darkred": "wall", "#3070e0": "floor"}))
    refused(read_floor_plan, path, "area of the colour #", cell=0.05)


def test_a_large_clean_picture_is_read_pixel_by_pixel(tmp_path):
    pixels = np.tile(house(Image.NEAREST).convert("L"), (5, 5))
    pixels[::160, ::160] = 150
    expected = np.select([pixels == grey for grey in (255, 200, 150, 100)], range(4), NAN)
    assert_array_equal(heights(picture(tmp_path / "a.png", pixels), riser=1), expected)


def test_a_single_grey_along_a_wall_is_a_fringe(tmp_path):
    path = picture(tmp_path / "a.png", np.tile([255] * 5 + [128, 0, 0, 230] + [255] * 5, (20, 1)))
    assert_array_equal(heights(path)[9], [0] * 5 + [NAN] * 3 + [0] * 6)


@pytest.mark.parametrize(
    ("name", "low", "high", "dtype"),
    [("a.png", 0, 255, "u1"), ("a.jpg", 0, 255, "u1"), ("a.png", 60_000, 65_535, "u2")],
)
def test_a_height_image_is_not_taken_for_stairs(tmp_path, name, low, high, dtype):
    hill = np.outer(np.hanning(200), np.hanning(200))
    path = picture(tmp_path / name, low + (high - low) * hill, dtype)
    refused(read_floor_plan, path, "cell", "height_range")
    refused(read_floor_plan, path, "smooth greys", "height_range", cell=1)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        *[("cell", 0), ("cell", NAN), ("cell", "1"), ("riser", -1), ("origin", [1, 2, 3])],
        *[("colors", "red"), ("colors", {"reddish": "wall"}), ("colors", {"red": "door"})],
    ],
)
def test_a_bad_option_is_named(tmp_path, key, value):
    refused(read_floor_plan, picture(tmp_path / "a.png", [[255]]), key, **{"cell": 1, key: value})


def test_the_limit_holds_for_every_format(tmp_path, monkeypatch):
    refused(read_floor_plan, text(tmp_path / "a.pgm", "P5 7000 6000 255 "), "40,000,000", cell=1)
    refused(read_floor_plan, text(tmp_path / "a.pgm", "P5 70000 6000 255 "), "40,000,000", cell=1)
    monkeypatch.setattr(checks, "MAX_PLAN_CELLS", 7)
    refused(read_floor_plan, text(tmp_path / "a.map", MAP), "limit")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_moving_ai_map_counts_rows_from_its_first(tmp_path, encoding):
    plan = read_floor_plan(text(tmp_path / "a.map", MAP.replace("\n", "\r\n"), encoding), cell=2)
    assert_array_equal(plan.heights, [[0, 0, NAN, NAN], [0, NAN, NAN, 0]])
    assert_allclose(plan.to_world(np.array([[3, 1]])), [[6, 2]])


def test_the_public_scenarios_start_and_end_on_the_floor(data):
    plan = read_floor_plan(data / "gridmaps" / "Berlin_0_256.map")
    ends = np.loadtxt(data / "gridmaps" / "Berlin_0_256.map.scen", skiprows=1, usecols=range(4, 8))
    column, row = plan.to_cells(ends.reshape(-1, 2)).round().astype(int).T
    assert (plan.heights[row, column] == 0).all()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("STW.", "ST?.", "x = 2, y = 1"),
        ("STW.", "STW", "has 3 cells"),
        ("STW.\n", "", "height is 2"),
        ("STW.\n", "STW.\n....", "height is 2"),
        ("width 4", "width -4", "width"),
        ("map\n", "", "not a Moving AI map"),
        (".G@O\nSTW.", "@@@@\n@@@@", "no floor"),
    ],
)
def test_faults_in_moving_ai_maps_are_named(tmp_path, old, new, words):
    refused(read_floor_plan, text(tmp_path / "a.map", MAP.replace(old, new)), words)


@pytest.fixture
def ros(tmp_path):
    picture(tmp_path / "map.pgm", [[254, 205, 150, 20]])
    return lambda old, new: text(tmp_path / "map.yaml", ROS.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "free"),
    [
        ("0.5", "5e-1", [1, 0, 0, 0]),
        ("0.25", "0.5", [1, 0, 1, 0]),
        ("negate: 0", "negate: true", [0, 0, 0, 1]),
        ("map.pgm", ".\\Map.PGM", [1, 0, 0, 0]),
        ("negate: 0", "mode: scale", [1, 1, 0, 0]),
        ("negate: 0", "mode: raw", [0, 0, 0, 1]),
    ],
)
def test_only_the_free_cells_of_a_ros_map_are_floor(ros, old, new, free):
    assert_array_equal(read_floor_plan(ros(old, new)).heights[0] == 0, free)


def test_a_ros_map_turns_about_its_lower_left_corner(ros):
    plan = read_floor_plan(ros("20.0, 0.0", "20.0, 1.5707963268"))
    assert_allclose(plan.to_world(np.array([[3, 0]])), [[9.75, 21.75]])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("map.pgm", "gone.pgm", "gone.pgm: no such file"),
        ("resolution: 0.5", "", "resolution is missing"),
        (", 0.0]", "]", "[x, y, yaw]"),
        ("0.25", "25", "free_thresh is 25"),
        ("negate: 0", "mode: fuzzy", "trinary"),
        ("negate: 0", "negate: [", "YAML at line"),
        ("negate: 0", "a: &a [1]\nb: *a", "plain YAML"),
        ("negate: 0", "a: " + "[" * 99_000, "plain YAML at line 4"),
        ("negate: 0", "resolution: 2", "'resolution' twice"),
        ("0.5", "0x" + "f" * 5000, "resolution is '0xf"),
        ("0.5", "0.0005", "give 0.001 m or more"),
        ("negate: 0", "#" * 100_000, "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_in_ros_maps_are_named(ros, old, new, words):
    refused(read_floor_plan, ros(old, new), words)


def test_a_plan_too_intricate_to_raise_into_a_mesh_is_refused():
    place = (1, 0, 0, 0, 1, 0)
    with pytest.raises(InputError, match="500,001 boxes, over the limit of 400,000"):
        _ = FloorPlan(np.where(np.indices((1000, 1000)).sum(axis=0) % 2, 0, np.nan), place).world
    with pytest.raises(InputError, match="1,600 heights, over the limit of 1,000"):
        _ = FloorPlan(np.arange(1600).reshape(40, 40), place).world
    with pytest.raises(InputError, match="past any map"):
        FloorPlan(np.zeros((200, 200)), (1e6, 0, 0, 0, 1e6, 0))


def test_a_ros_map_takes_no_options(ros):
    refused(read_floor_plan, ros("", ""), "cell does not apply", cell=1)
