import pytest
from pytest import approx

from tests.worlds.io import samples
from tests.worlds.io.samples import areas, save, volume
from worlds.errors import InputError
from worlds.io import read_world

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


def test_obj_objects_and_groups_are_named_parts(tmp_path):
    text = TRIANGLE + "f 1 2 3\ng Tür #2\nf 1 2 3\no desk\nf -3 -2 -1\ng leg\nf 1/1 2/1 3/1\n"
    world = read_world(save(tmp_path, "room.obj", text.encode("cp1252")))
    assert world.part_names == ("room", "Tür #2", "desk", "desk/leg")


def test_obj_colours_come_from_the_library_and_a_missing_one_does_not_matter(tmp_path):
    path = save(tmp_path, "a.obj", f"mtllib my paints.mtl\nusemtl red\n{samples.obj()}")
    assert volume(read_world(path)) == approx(6)
    save(tmp_path, "my paints.mtl", "newmtl red\nKd 1 0 0.2\nmap_Kd absent.png\n")
    assert read_world(path).part_colors.tolist() == [[1, 0, 0.2]]


def test_obj_comments_continuations_and_lines_leave_the_faces_alone(tmp_path):
    text = f"# from C:\\models\\\n{TRIANGLE}v 9 9 9 1 # far\nvn 0 0 1\nl 1 4\np 4\n"
    text += "f 1//1 \\\n2//1 3//1"
    world = read_world(save(tmp_path, "a.obj", text))
    assert world.bounds.tolist() == [[0, 0, 0], [1, 1, 0]]


def test_an_obj_face_of_two_corners_is_an_edge(tmp_path):
    world = read_world(save(tmp_path, "a.obj", f"{TRIANGLE}v 5 5 5\nf 1 2 3\nf 3 4\n"))
    assert world.bounds.tolist() == [[0, 0, 0], [1, 1, 0]]


def test_obj_faces_of_mixed_sizes_in_one_run_are_kept_apart(tmp_path):
    quads = samples.QUADS.tolist()
    polygons = [quads[0][:3], [*quads[1], quads[1][3]], *quads[2:], [0, 3, 2]]
    assert volume(read_world(save(tmp_path, "a.obj", samples.obj(polygons=polygons)))) == approx(6)


@pytest.mark.parametrize(
    "ending",
    ["f 1 2", "f 1/1 2/2 3", "v 1 2", "v 1 2 3\n", "v 1 2 3\nvn 0 0 1\n", "v 1 2 3\nf 1 2 3", "us"],
)
def test_an_obj_that_shows_signs_of_a_cut_is_refused(tmp_path, ending):
    with pytest.raises(InputError, match="truncated"):
        read_world(save(tmp_path, "a.obj", f"{TRIANGLE}f 1 2 3\n{ending}"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("v 0,5 1 2", "line 4 has '0,5'.*decimal point"),
        ("f 1 2 x", "line 4 has 'x'"),
        ("f 0 1 2", "not among"),
        ("f -4 1 2", "not among"),
        ("surf 0 1 0 1 1 2 3", "free-form"),
        ("<html>", "line 4 starts with '<html>'"),
    ],
)
def test_a_bad_obj_line_is_named(tmp_path, line, message):
    with pytest.raises(InputError, match=message):
        read_world(save(tmp_path, "a.obj", f"{TRIANGLE}{line}\nf 1 2 3\n"))


def test_stl_solids_are_named_parts(tmp_path):
    text = samples.text_stl("big crate") + samples.text_stl("").upper()
    assert read_world(save(tmp_path, "yard.stl", text)).part_names == ("big crate", "yard")


def test_a_text_stl_may_be_one_line_and_padded_with_zeros(tmp_path):
    world = read_world(save(tmp_path, "a.stl", samples.text_stl().replace("\n", " ") + "\0" * 99))
    assert (world.part_names, volume(world)) == (("crate",), approx(6))


def test_an_stl_facet_with_a_lost_vertex_is_refused(tmp_path):
    text = samples.text_stl().replace("  vertex 0 0 0\n", "", 1)
    with pytest.raises(InputError, match="line 2 should start a facet of three"):
        read_world(save(tmp_path, "a.stl", text))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.stl", samples.binary_stl() + samples.binary_stl()[-50:]),
        ("a.ply", samples.ply().replace("face 6", "face 5")),
        ("a.ply", samples.ply("binary_little_endian").replace(b"face 6", b"face 5")),
    ],
)
def test_faces_beyond_the_headers_count_are_not_dropped(tmp_path, name, content):
    with pytest.raises(InputError, match="holds more"):
        read_world(save(tmp_path, name, content))


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian"])
def test_a_ply_takes_its_files_name_and_its_vertices_colour(tmp_path, form):
    world = read_world(save(tmp_path, "scan.ply", samples.ply(form)))
    assert world.part_names == ("scan",)
    assert world.part_colors[0] == approx([1, 0, 0.2])


def test_ply_strips_restart_at_minus_one_and_face_one_way(tmp_path):
    square = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]
    text = samples.ply("ascii", square, [[0, 1, 2, 3, -1, 0, 1, 2]]).replace("face", "tristrips")
    assert areas(read_world(save(tmp_path, "a.ply", text)))[:, 2].tolist() == [0.5, 0.5, 0.5]
