"""IFC buildings. Most tests call the worker's own function, to spare a process for each."""

import re
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from pytest import approx

from tests.worlds.io import step_samples
from tests.worlds.io.ifc_samples import Building, wall
from tests.worlds.io.samples import save, volume
from worlds.errors import InputError
from worlds.io import ifc_text, model, read_world
from worlds.world import DEFAULT_COLOR, World

pytestmark = pytest.mark.skipif(
    find_spec("ifcopenshell") is None, reason="ifcopenshell is absent; install the extra cad"
)

WALL, STEP = wall().text(), step_samples.crate().text()
WALL_BOUNDS = np.array([[0, 0, 0], [4, 0.2, 3]])
UNIT = ((0, 1), (0, 1), (0, 1))
CUBE = [(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)]
SIDES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]


@pytest.fixture
def read(tmp_path):
    from worlds.io.ifc_worker import tessellate

    def read(source, metres=None):
        text = source.text() if isinstance(source, Building) else source
        content = text.encode() if isinstance(text, str) else text
        path = save(tmp_path, "model.ifc", ifc_text.checked(content))
        found = tessellate(path, metres, "z", False, lambda element: None)
        return World.from_parts(
            model.placed(part, part.name, np.eye(4) * found.metres) for part in found.parts
        )

    return read


def alone(world, name):
    return World.from_parts(part for part in world.parts() if part.name == name)


def crossings(world, start, end):
    """The names of the parts that a segment passes through."""
    a, b, c = world.vertices[world.faces].transpose(1, 0, 2)
    systems = np.stack([b - a, c - a, np.broadcast_to(np.subtract(start, end), a.shape)], axis=2)
    faces = np.flatnonzero(np.abs(np.linalg.det(systems)) > 1e-12)
    u, v, t = np.linalg.solve(systems[faces], (start - a[faces])[..., None])[..., 0].T
    hit = (u >= 0) & (v >= 0) & (u + v <= 1) & (t >= 0) & (t <= 1)
    return {world.part_name(face) for face in faces[hit]}


def doorway(unit="m", x=(1, 0)):
    """A wall with a framed, panelled door from x = 1 to 2, and a window from 3 to 3.5."""
    building = Building(unit)
    place = building.placement(x=x)
    host = building.solid("IFCWALL", "North", (0, 4), (0, 0.2), (0, 3), place)
    building.cut(host, (1, 2), (-1, 1), (0, 2.1), place)
    building.cut(host, (3, 3.5), (-1, 1), (1, 2), place)
    frame = [
        ((1, 1.05), (0, 0.2), (0, 2.05)),
        ((1.95, 2), (0, 0.2), (0, 2.05)),
        ((1, 2), (0, 0.2), (2.05, 2.1)),
    ]
    leaf = [
        ((1.05, 1.15), (0, 0.04), (0, 2.05)),  # a stile
        ((1.15, 1.95), (0, 0.04), (0, 2.05)),
        ((1.08, 1.12), (-0.05, 0), (1, 1.04)),  # the handle
    ]
    solids = [building.box(*sides) for sides in frame + leaf]
    building.element("IFCDOOR", "Front", building.shape(*solids), placement=place)
    building.solid("IFCWINDOW", "Pane", (3, 3.5), (0.1, 0.11), (1, 2), place)
    return building


@pytest.mark.parametrize("schema", ["IFC2X3", "IFC4", "IFC4X3", "IFC4X3_ADD2"])
@pytest.mark.parametrize("unit", ["m", "mm", "ft"])
def test_every_schema_and_unit_gives_the_same_wall_in_metres(read, schema, unit):
    world = read(wall(unit, schema))
    assert world.bounds == approx(WALL_BOUNDS, abs=1e-8)
    assert volume(world) == approx(2.4)
    assert world.part_names == ("IfcWall North",)


def test_read_world_is_silent_and_gives_the_same_bytes_each_time(tmp_path, capfd):
    path = save(tmp_path, "Büro.IFC", doorway("mm").text())
    first, second = read_world(path), read_world(path)
    assert first.bounds == approx(WALL_BOUNDS)
    assert (first.digest, first.part_names) == (second.digest, second.part_names)
    assert capfd.readouterr() == ("", "")


def test_units_and_up_override_the_files_own(tmp_path):
    world = read_world(save(tmp_path, "a.ifc", wall("mm").text()), units="cm", up="y")
    assert world.bounds == approx(np.array([[0, -30, 0], [40, 0, 2]]))


def test_a_file_with_no_unit_needs_one(read):
    text = WALL.replace(".LENGTHUNIT.,$,.METRE.", ".TIMEUNIT.,$,.SECOND.")
    with pytest.raises(InputError, match="give units"):
        read(text)
    assert read(text, metres=0.3048).bounds == approx(0.3048 * WALL_BOUNDS)


def test_openings_are_cut_and_a_door_is_open_but_a_window_is_shut(read):
    world = read(doorway("mm"))
    assert volume(alone(world, "IfcWall North")) == approx(0.2 * (12 - 2.1 - 0.5))
    met = [crossings(world, (x, -1, 1.02), (x, 1, 1.02)) for x in (0.5, 1.02, 1.1, 1.5, 3.2)]
    assert met == [{"IfcWall North"}, {"IfcDoor Front"}, set(), set(), {"IfcWindow Pane"}]


@pytest.mark.parametrize("x", [(1, 0), (0, 1), (-0.6, 0.8)])
def test_a_door_keeps_just_its_frame_whichever_way_it_faces(read, x):
    assert volume(alone(read(doorway(x=x)), "IfcDoor Front")) == approx(0.2 * 0.05 * (4.1 + 1))


def test_a_door_of_one_solid_is_left_out_and_a_hatch_stays_shut(read):
    building = Building()
    building.solid("IFCDOOR", "Slab", (0, 0.05), (0, 0.9), (0, 2))
    building.solid("IFCDOOR", "Hatch", (2, 3), (0, 1), (0, 0.05))
    assert read(building).part_names == ("IfcDoor Hatch",)


def test_a_door_assembled_from_elements_opens(read):
    building = Building()
    door = building.element("IFCDOOR", "Assembly")
    jamb = building.solid("IFCMEMBER", "Jamb", (0, 0.05), (0, 0.1), (0, 2))
    leaf = building.solid("IFCPLATE", "Leaf", (0.05, 1), (0, 0.04), (0, 2))
    building.rooted("IFCRELAGGREGATES", f"$,$,{door},({jamb},{leaf})")
    world = read(building)
    assert world.part_names == ("IfcDoor Assembly",)
    assert world.bounds[1] == approx([0.05, 0.1, 2])


def test_nested_placements_compose(read):
    building = Building("ft")
    storey = building.placement((10, 0, 3), x=(0, 1))
    room = building.placement((2, 0, 0), within=storey)
    building.solid("IFCSLAB", "Step", (0, 1), (0, 2), (0, 0.5), room)
    assert read(building).bounds == approx(np.array([[8, 2, 3], [10, 3, 3.5]]))


@pytest.mark.parametrize(("mirrored", "span"), [(False, [0, 6]), (True, [-1, 5])])
def test_mapped_items_are_placed_with_their_faces_outward(read, mirrored, span):
    building = Building("mm")
    seat = building.shape(building.box(*UNIT))
    seats = building.mapped(seat, (0, 0, 0), (5, 0, 0), mirrored=mirrored)
    building.element("IFCFURNISHINGELEMENT", "Seats", seats)
    world = read(building)
    assert world.bounds[:, 0] == approx(span)
    assert volume(world) == approx(2)


@pytest.mark.parametrize("schema", ["IFC2X3", "IFC4", "IFC4X3"])
def test_what_is_not_physical_is_left_out(read, schema):
    building = wall(schema=schema)
    for kind in ("SPACE", "BUILDINGSTOREY", "ANNOTATION", "VIRTUALELEMENT", "OPENINGELEMENT"):
        building.solid(f"IFC{kind}", "Air", (5, 9), (5, 9), (0, 3))
    building.element("IFCBEAM", "Sketch", building.shape(building.line(), kind="Curve2D"))
    building.solid("IFCSITE", "Ground", (0, 4), (0, 4), (-1, 0))
    assert read(building).part_names == ("IfcWall North", "IfcSite Ground")


def test_the_body_is_preferred_to_the_box_and_a_clearance_is_ignored(read):
    building = Building()
    clearance, box, body = (
        building.shape(building.box((0, length), (0, 1), (0, 1)), name=name)
        for length, name in ((3, "Clearance"), (2, "Box"), (1, "Body"))
    )
    building.element("IFCWALL", "All", clearance, box, body)
    assert volume(read(building)) == approx(1)
    assert volume(read(building.text().replace(f",{body}))", "))"))) == approx(2)


def test_a_wide_curve_is_meshed_to_a_few_millimetres(read):
    building = Building()
    building.element("IFCSLAB", "Round", building.shape(building.cylinder(20, 1)))
    assert np.sqrt(volume(read(building)) / np.pi) == approx(20, abs=0.002)


def test_a_face_with_no_area_does_not_fail_its_solid_or_the_next_instance(read):
    building = Building()
    crate = building.shape(building.brep(CUBE, [*SIDES, [0, 0, 1]]), kind="Brep")
    for x in (0, 2):
        building.element("IFCFURNISHINGELEMENT", "Crate", building.mapped(crate, (x, 0, 0)))
    assert volume(read(building)) == approx(2)


def test_a_face_that_touches_itself_is_not_lost(read):
    building = Building()
    # A square with a square hole, as one loop that goes in and out along a slit.
    outer, hole = [(0, 0), (3, 0), (3, 3), (0, 3), (0, 0)], [(1, 1), (1, 2), (2, 2), (2, 1), (1, 1)]
    corners = [(x, 0, z) for x, z in outer + hole] + [(5, 0, 0), (6, 0, 0), (6, 0, 1)]
    building.element(
        "IFCWALL", "Slit", building.shape(building.brep(corners, [range(10), (10, 11, 12)]))
    )
    assert crossings(read(building), (2.5, -1, 1.4), (2.5, 1, 1.4)) == {"IfcWall Slit"}


@pytest.mark.parametrize("schema", ["IFC2X3", "IFC4"])
def test_parts_have_distinct_names_and_their_styles_colour(read, schema):
    building = wall(schema=schema)
    red = building.shape(building.painted(building.box(*UNIT), (0.8, 0.1, 0.2)))
    number = building.element("IFCWALL", "North", red)
    # The two also share a GlobalId, as copied elements do.
    world = read(building.text().replace(f"{2:022d}", f"{1:022d}"))
    assert world.part_names == ("IfcWall North #22", f"IfcWall North {number}")
    assert world.part_colors == approx(np.array([DEFAULT_COLOR, (0.8, 0.1, 0.2)]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_from_any_editor_reads_as_clean(read, encoding, ending):
    world = read(wall(name="Küche").text().replace("\n", ending).encode(encoding))
    assert world.part_names == ("IfcWall Küche",)
    assert world.digest == read(WALL).digest


def test_strings_and_comments_may_hold_anything(read):
    name = r"Jo''s caf\X2\00E9\X0\ /* #99; ( C:\temp"
    text = wall(name=name).text().replace("DATA;", "DATA; /* it's #98 */")
    assert read(text).part_names == (r"IfcWall Jo's café /* #99; ( C:\temp",)


def test_a_file_cut_anywhere_is_refused():
    for size in range(len("ISO-10303-21;"), len(WALL) - 1):
        with pytest.raises(InputError, match="is truncated"):
            ifc_text.checked(WALL[:size].encode())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("#21,#17", "#21,#99", "line 29 refers to #99"),
        ("#21,#17", "#21 #17", "line 29 has a syntax error"),
        ("(#16));", "(#16);", "line 24 has a syntax error"),
        ("(#16));", "(#16))", "line 24 has a syntax error"),
        ("'North'", "'North", "line 29 has a syntax error"),
        ("#18=", "#17=", "line 25 defines #17 a second time"),
        ("(#15)", "($)", "line 23 has a list with a value left out"),
        ("2.000000000,0.100000000", "2,0,0,1", "line 16 .*decimal commas"),
        ("END-ISO-10303-21;", "END-ISO-10303-21;\n" + WALL, "line 32 goes on after"),
        ("IFCWALL", "IFCWELL", "line 29 .*IFCWELL"),
        (",3.000000000)", ")", "line 22 .*4 attribute values"),
        ("'IFC4'", "'IFC2X2_FINAL'", "'IFC2X2_FINAL'; export IFC2X3"),
        (",3.000000000)", ",0.)", r"IfcWall North \(#22, GlobalId 0+1\).*repair or delete"),
        ("PLACEMENT($,#20)", "PLACEMENT(#21,#20)", "IfcWall North.*#21 depends on itself"),
        ("3D(#19,", "3D(#18,", "IfcWall North.*#20 has no valid Location"),
    ],
    ids=lambda value: value[:24],
)
def test_damage_is_refused_with_its_line_or_element(read, old, new, message):
    with pytest.raises(InputError, match=message):
        read(WALL.replace(old, new))


def test_one_failed_item_or_opening_refuses_the_world(read):
    items, holed = wall(), wall()
    flat = items.box((2, 3), (0, 1), (0, 0))
    items.element("IFCSTAIR", "Main", items.shape(items.box(*UNIT), flat))
    holed.cut(holed.solid("IFCSLAB", "Upper", *UNIT), (0.5, 0.5), (0, 1), (0, 1))
    for building, name in ((items, "IfcStair Main"), (holed, "IfcSlab Upper")):
        with pytest.raises(InputError, match=f"{name}.*geometry fails"):
            read(building)


def test_a_crash_in_ifcopenshell_is_a_refusal_that_names_the_element(tmp_path, capfd):
    building = wall()
    building.rooted("IFCRELVOIDSELEMENT", "$,$,#22,#1")  # the opening is a unit
    with pytest.raises(InputError, match=r"a\.ifc: has IfcWall North.*repair or delete"):
        read_world(save(tmp_path, "a.ifc", building.text()))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("what", ["triangles", "vertices", "nodes"])
def test_the_limits_hold(read, monkeypatch, what):
    monkeypatch.setattr(model, f"MAX_{what.upper()}", 4)
    with pytest.raises(InputError, match=f"limit of 4 {what}"):
        read(doorway())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ifcZIP", "PK\x03\x04", "unzip it"),
        ("a.ifc", "PK\x03\x04", "unzip it"),
        ("a.ifcxml", "<?xml?>", r"plain \.ifc"),
        ("a.ifc", "<?xml?>", r"plain \.ifc"),
        ("a.ifc", "solid box", "not an IFC file"),
    ],
)
def test_other_forms_are_told_what_to_do(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_world(save(tmp_path, name, content))


def test_without_ifcopenshell_the_message_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setattr("worlds.extras.find_spec", lambda name: None)
    with pytest.raises(InputError, match="`cad` with: pip install 'cascadio>="):
        read_world(save(tmp_path, "a.ifc", WALL))


def test_shut_doors_keep_their_leaves(tmp_path):
    path, through = save(tmp_path, "a.ifc", doorway().text()), ((1.5, -1, 1), (1.5, 1, 1))
    assert not crossings(read_world(path, doors="open"), *through)
    assert crossings(read_world(path, doors="Shut"), *through)


def test_the_caller_never_imports_ifcopenshell():
    script = "import sys, worlds.io.ifc; sys.exit('ifcopenshell' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_duplex_has_its_storeys_and_open_doors(data):
    world = read_world(data / "scenes/duplex.ifc")
    kinds = [name.split()[0] for name in world.part_names]
    # The counts of those entities in the file's text.
    assert [kinds.count(f"Ifc{k}") for k in ("Wall", "Door", "Window", "Space")] == [57, 14, 24, 0]
    for x, y, z in ((4.5, -2.5, 0.019), (2.2, -1.6, 3.119)):
        assert crossings(world, (x, y, z + 0.002), (x, y, z - 0.002))
        assert not crossings(world, (x, y, z + 0.002), (x, y, z + 2))
    for door in (part for part in world.parts() if part.name.startswith("IfcDoor")):
        low, high = door.vertices.min(axis=0), door.vertices.max(axis=0)
        step = 0.2 * np.eye(3)[(high - low).argmin()]
        assert not crossings(world, (low + high) / 2 - step, (low + high) / 2 + step), door.name


@pytest.mark.parametrize(
    "schema", ["AUTOMOTIVE_DESIGN { 1 0 10303 214 1 1 1 1 }", "config_control_design", "AP242_MIM"]
)
def test_a_step_file_with_the_wrong_extension_is_told_so(schema):
    text = re.sub(r"(FILE_SCHEMA\s*\(\s*\(\s*')[^']*", rf"/* isn't */ \g<1>{schema}", STEP)
    with pytest.raises(InputError, match=r"is a STEP file; give it the extension \.step"):
        ifc_text.checked(text.encode())
