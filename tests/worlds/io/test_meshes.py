"""What holds for every mesh format."""

import gzip
import tracemalloc

import numpy as np
import pytest
from pytest import approx

from tests.worlds.io import samples
from tests.worlds.io.samples import CORNERS, U_SHAPE, areas, save, volume
from worlds.errors import InputError
from worlds.io import model, read_world, stl

TEXT = {
    "box.obj": samples.obj(),
    "text.stl": samples.text_stl(),
    "text.ply": samples.ply(),
    "box.gltf": samples.gltf(),
    "box.dae": samples.collada(),
}
FILES = {name: text.encode() for name, text in TEXT.items()} | {
    "binary.stl": samples.binary_stl(),
    "little.ply": samples.ply("binary_little_endian"),
    "big.ply": samples.ply("binary_big_endian"),
    "box.glb": samples.glb(),
}
POLYGON_FORMATS = {
    "obj": samples.obj,
    "ply": samples.ply,
    "binary.ply": lambda **mesh: samples.ply("binary_big_endian", **mesh),
    "dae": samples.collada,
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_outward_box_whatever_the_extensions_case(tmp_path, name):
    world = read_world(save(tmp_path, name.upper(), FILES[name]), up="z")
    assert world.bounds.tolist() == [[0, 0, 0], [1, 2, 3]]
    assert volume(world) == approx(6)


@pytest.mark.parametrize("name", TEXT)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_text_from_any_editor_reads_as_clean(tmp_path, name, encoding, ending):
    content = TEXT[name].replace("\n", ending).encode(encoding)
    assert volume(read_world(save(tmp_path, name, content))) == approx(6)


@pytest.mark.parametrize(
    ("units", "metres"),
    [("m", 1), ("Centimeters", 0.01), ("MM", 0.001), ("inches", 0.0254), ("ft", 0.3048)],
)
def test_units_scale_the_world(tmp_path, units, metres):
    world = read_world(save(tmp_path, "box.obj", samples.obj()), units=units)
    assert world.bounds[1] == approx([metres, 2 * metres, 3 * metres])


@pytest.mark.parametrize(
    ("up", "bounds"), [("y", [[0, -3, 0], [1, 0, 2]]), ("X", [[-2, -3, 0], [0, 0, 1]])]
)
def test_the_up_axis_becomes_z_without_mirroring(tmp_path, up, bounds):
    world = read_world(save(tmp_path, "box.obj", samples.obj()), up=up)
    assert world.bounds.tolist() == bounds
    assert volume(world) == approx(6)


@pytest.mark.parametrize("suffix", POLYGON_FORMATS)
@pytest.mark.parametrize("turn", [1, -1])
def test_a_concave_polygon_keeps_its_gap_and_its_side(tmp_path, suffix, turn):
    polygons = [[0, 1, 4][::turn], list(range(8))[::turn]]  # a triangle of area 1.5, then the U
    content = POLYGON_FORMATS[suffix](vertices=U_SHAPE, polygons=polygons)
    facing = turn * areas(read_world(save(tmp_path, f"u.{suffix}", content)))[:, 2]
    assert facing.min() >= 0
    assert facing.sum() == approx(8.5)


@pytest.mark.parametrize("first", range(4))
def test_a_concave_quad_keeps_its_notch(tmp_path, first):
    dart = [[0, 0, 0], [2, 1, 0], [0, 2, 0], [1, 1, 0]]
    world = read_world(save(tmp_path, "a.obj", samples.obj(dart, [np.roll(range(4), first)])))
    assert areas(world)[:, 2].tolist() == [0.5, 0.5]


def test_a_concave_face_with_too_many_corners_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("worlds.io.polygons.MAX_CORNERS", 7)
    with pytest.raises(InputError, match="face of 8 corners, past the limit of 7"):
        read_world(save(tmp_path, "u.obj", samples.obj(U_SHAPE, [range(8)])))


@pytest.mark.parametrize("suffix", POLYGON_FORMATS)
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_vertex_that_is_not_finite_is_refused(tmp_path, suffix, value):
    vertices = CORNERS.copy()
    vertices[3, 1] = value
    with pytest.raises(InputError, match=rf"bad\.{suffix}.*finite"):
        read_world(save(tmp_path, f"bad.{suffix}", POLYGON_FORMATS[suffix](vertices=vertices)))


@pytest.mark.parametrize("suffix", POLYGON_FORMATS)
def test_a_face_on_a_missing_vertex_is_refused(tmp_path, suffix):
    with pytest.raises(InputError, match="not among the 8 given"):
        read_world(save(tmp_path, f"bad.{suffix}", POLYGON_FORMATS[suffix](polygons=[[0, 1, 8]])))


@pytest.mark.parametrize("name", [name for name in FILES if name != "box.obj"])
def test_a_file_cut_anywhere_never_gives_part_of_its_world(tmp_path, name):
    last = len(FILES[name].rstrip(b"\n").removesuffix(b" crate"))
    for size in [*range(0, last, 7), last - 1]:
        with pytest.raises(InputError, match=name):
            read_world(save(tmp_path, name, FILES[name][:size]))


@pytest.mark.parametrize("name", FILES)
def test_too_many_triangles_are_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(model, "MAX_TRIANGLES", 11)
    with pytest.raises(InputError, match="limit of 11 triangles"):
        read_world(save(tmp_path, name, FILES[name]))


def test_an_oversized_file_is_refused(tmp_path):
    with (tmp_path / "huge.stl").open("wb") as file:
        file.truncate(600_000_000)
    with pytest.raises(InputError, match="limit of 500 MB"):
        read_world(tmp_path / "huge.stl")


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.abc", "x", {}, r"\.abc is not a supported.*\.glb"),
        ("a.FBX", "x", {}, "is an FBX file.*export it as GLB"),
        ("a.SLDASM", "x", {}, "is a SolidWorks file.*export it as STEP"),
        ("a.rvt", "x", {}, "is a Revit file.*export it as IFC"),
        ("a.stpZ", "x", {}, "unzip it"),
        ("a.urdf.xacro", "x", {}, "expand it with `xacro"),
        ("a.obj", samples.obj(), {"joints": {}}, "joints is for a URDF"),
        ("a.stl", gzip.compress(samples.binary_stl(), mtime=0), {}, "compressed archive"),
        ("a.dae", "\n<!DOCTYPE html>\n<html>", {}, "is a web page"),
        ("a.obj", samples.obj(CORNERS * (1, 0, 0)), {}, "has no area"),
        ("a.obj", "v 0 0 -1.#IND00\n" + samples.obj(), {}, "line 1 .*not a finite number"),
        ("a.obj", "", {}, "is empty"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n", {}, "no triangles"),
        ("a.glb", "version https://git-lfs.github.com/spec/v1\n", {}, "Git LFS"),
        ("a.obj", samples.obj(), {"units": "yards"}, "'yards'; use m, cm"),
        ("a.obj", samples.obj(), {"up": "w"}, "'w'; use x, y or z"),
        ("a.obj", samples.obj(CORNERS * 1e30), {}, "check its units"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, name, content, options, message):
    with pytest.raises(InputError, match=message):
        read_world(save(tmp_path, name, content), **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.obj: no such file"):
        read_world(tmp_path / "absent.obj")


@pytest.mark.parametrize(
    ("name", "metres", "up"),
    [
        ("scenes/house.glb", 1, "y"),
        ("scenes/warehouse.obj", 1, "z"),
        ("scenes/hospital.ply", 1, "z"),
        ("scenes/lab_stairs.stl", 1, "z"),
        ("scenes/office.dae", 0.0254, "z"),
        ("objects/plank.dae", 0.0254, "z"),
        ("objects/cafe_table.dae", 0.0254, "z"),
        ("objects/cardboard_box.dae", 0.001, "z"),
    ],
)
def test_real_files_agree_with_trimesh(data, name, metres, up):
    import trimesh

    expected = trimesh.load_scene(data / name, process=False).to_mesh().triangles * metres
    if up == "y":
        expected = expected[..., [0, 2, 1]] * [1, -1, 1]
    world = read_world(data / name)
    found, expected = (
        np.sort(t.mean(axis=1), axis=0) for t in (world.vertices[world.faces], expected)
    )
    np.testing.assert_allclose(found, expected, atol=1e-4)


@pytest.mark.parametrize("name", ["text.stl", "text.ply", "box.dae"])
@pytest.mark.parametrize("words", [1, 2, 10])
def test_text_reads_the_same_when_its_words_are_taken_a_few_at_a_time(
    tmp_path, monkeypatch, name, words
):
    path = save(tmp_path, name, FILES[name])
    whole = read_world(path)
    for module in (model, stl):
        monkeypatch.setattr(module, "WORDS_AT_ONCE", words)
    assert read_world(path).digest == whole.digest


def test_a_long_text_of_numbers_takes_little_more_memory_than_the_numbers():
    count = 500_000
    text = "0.25 " * count
    tracemalloc.start()
    found = model.numbers_in(text, "a list")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(found, np.full(count, 0.25))
    assert peak < 3 * found.nbytes
