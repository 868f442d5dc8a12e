"""STEP models. Most tests call the worker's own function, to spare a process for each."""

import random
import re
from importlib.util import find_spec

import numpy as np
import pytest
from pytest import approx

from tests.worlds.io.samples import save, volume
from tests.worlds.io.step_samples import Design, crate, plant
from worlds.errors import InputError
from worlds.io import model, read_world, step_text
from worlds.io.meshes import read_mesh
from worlds.world import World

pytestmark = pytest.mark.skipif(
    find_spec("cascadio") is None, reason="cascadio is absent; install the extra cad"
)


@pytest.fixture
def read(tmp_path):
    from worlds.io.step_worker import tessellate

    def read(source, metres=None):
        text = source.text() if isinstance(source, Design) else source
        path = save(tmp_path, "model.step", step_text.checked(text.encode()))
        found = tessellate(path, metres, "model", lambda work: None)
        return World.from_parts(
            model.placed(part, part.name, np.eye(4) * found.metres) for part in found.parts
        )

    return read


def bounds(part):
    return [*part.vertices.min(axis=0), *part.vertices.max(axis=0)]


def test_a_file_is_read_in_silence_with_its_unit(tmp_path, capfd):
    reading = read_mesh(save(tmp_path, "A.STP", crate("in").text().encode("utf-16")))
    assert reading[1:] == (approx(0.0254), "z", True)
    assert reading.world.bounds.ravel() == approx([0, 0, 0, 1, 2, 3], abs=1e-6)
    assert volume(reading.world) == approx(6)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("unit", ["mm", "m", "in"])
def test_an_assembly_gives_named_coloured_instances_in_their_places(read, unit):
    tank, first, second = read(plant(unit)).parts()
    assert [tank.name, first.name, second.name] == ["Tank", "Rack/Crate 1", "Rack/Crate 2"]
    assert bounds(first) == approx([0, 10, 1, 1, 12, 4], abs=1e-5)
    assert bounds(second) == approx([3, 10, 1, 5, 11, 4], abs=1e-5)
    assert bounds(tank) == approx([-7, -2, 0, -3, 2, 1], abs=1e-3)
    assert tank.color == approx((0.8, 0.2, 0.2), abs=1e-3)


@pytest.mark.parametrize(("unit", "metres", "radius"), [("mm", None, 2), ("m", 0.3048, 0.6096)])
def test_curves_are_meshed_to_a_millimetre_at_their_true_size(read, unit, metres, radius):
    design = Design(unit)
    design.product("Tank", design.cylinder(2, 1))
    world = read(design, metres)
    corners = world.vertices[world.faces]
    round_side = corners[np.ptp(corners[..., 2], axis=1) > 0.01][..., :2]
    sag = radius - np.linalg.norm((round_side + np.roll(round_side, 1, axis=1)) / 2, axis=2).min()
    assert 0.0002 < sag <= 0.001


def test_a_file_with_no_unit_needs_one(read):
    with pytest.raises(InputError, match="does not state its unit"):
        read(crate(None))
    assert read(crate(None), 0.01).bounds[1] == approx([10, 20, 30])


def test_names_stay_text_and_a_made_up_one_gives_way_to_the_files(read):
    design = Design()
    box = design.product(r"Jo''s caf\X2\00E9\X0\; #1 </script>", design.box())
    design.assembly("All", (box, design.axes()))
    assert read(design).part_names == ("Jo's café; #1 </script>",)
    assert read(crate(name="Open CASCADE STEP translator 7.8 1")).part_names == ("model",)


def test_a_hidden_solid_is_still_there(read):
    design = plant()
    design.add(f"INVISIBILITY((#{design.last('STYLED_ITEM') + 1}))")
    assert "Tank" in read(design).part_names


def test_a_file_cut_anywhere_is_refused(tmp_path):
    text = plant().text()
    for size in [*random.Random(0).sample(range(len(text) - 1), 200), len(text) - 2]:
        with pytest.raises(InputError, match=r"a\.step: is (truncated|damaged|empty)"):
            read_world(save(tmp_path, "a.step", text[:size]))


UNUSED = "APPLICATION_CONTEXT('')"
DAMAGE = [
    ("PLANE", lambda r: r.replace("PLANE", "PLAIN"), "the solid 'Tank', of which a face"),
    ("CYLINDRICAL_SURFACE", lambda r: r.replace("CY", "ZY"), "9 faces, of which only 8"),
    ("MANIFOLD_SOLID_BREP", lambda r: "CSG_SOLID('',#1)", "CSG_SOLID, which is not supported"),
    ("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION", lambda r: UNUSED, "9 faces, of which only 3"),
    ("ITEM_DEFINED_TRANSFORMATION", lambda r: re.sub(r"#\d+\)", "#1)", r), "wrong things"),
    ("AXIS2_PLACEMENT_3D", lambda r: re.sub(r"#\d+", "#1", r, count=1), "wrong things"),
    ("CARTESIAN_POINT", lambda r: "CARTESIAN_POINT('',(1.,2.))", "wrong things"),
    ("CARTESIAN_POINT", lambda r: r.replace(".", ","), "decimal commas"),
    ("CARTESIAN_POINT", lambda r: "CARTESIAN_POINT('',(1.E8,0.,0.))", "limit of 16,000 m"),
    ("CARTESIAN_POINT", lambda r: "CARTESIAN_POINT('',(0.,1.E999,0.))", "not finite"),
    ("CLOSED_SHELL", lambda r: r.replace("(#", "(#9999,#"), "refers to #9999"),
    ("NEXT_ASSEMBLY_USAGE_OCCURRENCE", lambda r: re.sub(r"(#\d+),#\d+", r"\1,\1", r), "itself"),
    ("COLOUR_RGB", lambda r: "DOCUMENT_FILE('arm.stp','',$,#1,'',$)", "another file .'arm.stp'"),
]


@pytest.mark.parametrize(("kind", "change", "message"), DAMAGE, ids=[d[2] for d in DAMAGE])
def test_damage_that_opencascade_reads_past_is_refused(read, kind, change, message):
    design = plant()
    index = design.last(kind)
    design.records[index] = change(design.records[index])
    with pytest.raises(InputError, match=message):
        read(design)


def test_one_lost_instance_of_several_is_refused(read):
    design = Design()
    box = design.product("Crate", design.box())
    design.assembly("Rack", (box, design.axes()), (box, design.axes((5, 0, 0))))
    design.records[design.last("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION")] = UNUSED
    with pytest.raises(InputError, match="an instance of 'Crate' that cannot be placed"):
        read(design)


def test_nested_instances_are_counted_before_they_are_made(read):
    design = Design()
    product = design.product("Crate", design.box())
    for _ in range(30):
        product = design.assembly("Pair", (product, design.axes()), (product, design.axes()))
    with pytest.raises(InputError, match="limit of 200,000 nodes"):
        read(design)


def test_a_worker_that_dies_is_a_refusal(tmp_path, monkeypatch):
    save(tmp_path, "cascadio.py", "import os\ndef load(*args, **more): os._exit(139)\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=r"a\.step: cannot be meshed: OpenCASCADE crashes"):
        read_world(save(tmp_path, "a.step", crate().text()))


def test_without_cascadio_the_message_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setattr("worlds.extras.find_spec", lambda name: None)
    with pytest.raises(InputError, match="`cad` with: pip install 'cascadio>="):
        read_world(save(tmp_path, "a.step", crate().text()))
