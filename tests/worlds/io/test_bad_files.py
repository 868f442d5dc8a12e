"""No mesh or CAD file, however damaged, gives a traceback, hangs, or reaches another machine."""

import copy
import json
import os
import random
import socket

import numpy as np
import pytest

from tests.fuzzing import mutants, rounds
from tests.worlds.io import ifc_samples, samples, step_samples
from tests.worlds.io.samples import CORNERS, U_SHAPE, save
from tests.worlds.io.urdf_samples import ARM, link, mesh, robot
from worlds.errors import InputError
from worlds.io import ifc_text, read_world, step_text

pytestmark = pytest.mark.filterwarnings("error")

MOVED = "<translate>1 2 3</translate><rotate>0 0 1 90</rotate><scale>1 -1 2</scale>"
FILES = {
    "a.obj": "mtllib a.mtl\no crate\nusemtl red\n" + samples.obj(U_SHAPE, [range(8), [0, 1, 4]]),
    "text.stl": samples.text_stl(),
    "binary.stl": samples.binary_stl(),
    "text.ply": samples.ply(),
    "binary.ply": samples.ply("binary_big_endian", U_SHAPE, [range(8), [0, 1, 4]]),
    "a.gltf": samples.gltf(),
    "a.glb": samples.glb(),
    "draco.gltf": samples.gltf(samples.draco_tree()),
    "a.dae": samples.collada(f"<node>{MOVED}<node>{samples.INSTANCE}</node></node>"),
    "a.urdf": ARM.replace('<box size="1 1 1"/>', '<capsule radius="0.01" length="1"/>', 1),
}
ODD_VALUES = [None, True, -1, 0, 1, 2, 0.5, 2**31, 10**30, 1e308, float("nan"), "", "\0\ud800"]
ODD_VALUES += [[], [[]], [0], [1e308] * 3, [0] * 16, {}, {"POSITION": 1}, "MAT4", 5121, 5126]
MANY = 100_000
STEP, IFC = step_samples.plant().text(), ifc_samples.wall().text()


def is_read(path):
    """Whether it gives a sound world. If not, it must give a message that names it."""
    try:
        world = read_world(path)
    except InputError as error:
        assert path.name in str(error)
        return False
    assert np.isfinite(world.vertices).all() and np.isfinite(world.part_colors).all()
    return True


@pytest.mark.parametrize("name", FILES)
def test_random_damage_gives_a_sound_world_or_an_input_error(tmp_path, name):
    path = save(tmp_path, name, FILES[name])
    assert is_read(path)
    damaged = mutants(path.read_bytes(), seed=0, count=rounds(120))
    assert not all([is_read(save(tmp_path, name, content)) for content in damaged])


def intricate_tree():
    """With a matrix, instances, a skin, a morph and a sparse accessor."""
    copies = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}
    nodes = [
        {"children": [1, 2], "matrix": np.eye(4).ravel().tolist(), "name": "a"},
        {"mesh": 0, "extensions": copies, "rotation": [0, 0, 0, 1], "scale": [1, -1, 1]},
        {"mesh": 0, "skin": 0, "weights": [0.5]},
    ]
    tree = samples.gltf_tree(nodes) | {"scene": 0, "skins": [{"joints": [0]}]}
    tree["meshes"][0]["primitives"][0] |= {"targets": [{"POSITION": 2}], "mode": 4}
    tree["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = 0
    rows = {"bufferView": 1, "componentType": 5123}
    sparse = {"count": 2, "indices": rows, "values": {"bufferView": 0, "byteOffset": 12}}
    tree["accessors"].append({"componentType": 5126, "count": 8, "type": "VEC3", "sparse": sparse})
    tree["bufferViews"][0]["byteStride"] = 12
    return tree


def slots(value):
    """Every list or object inside a JSON value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


@pytest.mark.parametrize("tree", [intricate_tree(), samples.draco_tree()], ids=["plain", "draco"])
def test_any_value_in_a_gltf_may_be_missing_or_of_another_kind(tmp_path, tree):
    rng, outcomes = random.Random(0), set()
    for _ in range(rounds(150)):
        changed = copy.deepcopy(tree)
        for _ in range(rng.choice((1, 1, 2))):
            holder, key = rng.choice(list(slots(changed)))
            holder[key] = copy.deepcopy(rng.choice(ODD_VALUES))
            if rng.random() < 0.15:
                del holder[key]
        outcomes.add(is_read(save(tmp_path, "a.gltf", json.dumps(changed))))
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("text", "check"),
    [
        (IFC, ifc_text.checked),
        (STEP, lambda content: step_text.Entities(step_text.checked(content)).for_meshing()),
    ],
    ids=["ifc", "step"],
)
def test_random_damage_to_cad_text_is_passed_on_as_ascii_or_refused(text, check):
    refused = 0
    for content in mutants(text.encode(), seed=0, count=rounds(60)):
        try:
            assert check(content).isascii()
        except InputError:
            refused += 1
    assert refused


# Each takes minutes if the work grows with the square of its length.
LONG = {
    "deep.gltf": ('{"a":' + "[" * MANY + "]" * MANY + "}", "nested"),
    "deep.dae": (samples.collada("<node>" * MANY + "</node>" * MANY), "more than 200 deep"),
    "wide.dae": (
        samples.collada(
            '<node><instance_node url="#a"/></node>' * 2000,
            library='<node id="a">' + '<instance_geometry url="#shape"/>' * 2000 + "</node>",
            vertices=CORNERS[:3],
            polygons=[[0, 1, 2]],
        ),
        "limit of 200,000 nodes",
    ),
    "spaces.stl": ("solid a\nfacet normal" + " " * MANY + "x", "no 'endsolid'"),
    "blank.ply": (samples.ply().replace("comment", "\n" * 60_000 + "comment") + "1", "more data"),
    "comments.urdf": (robot(link("a"), "<!--" * MANY), "XML is truncated"),
    "gazebo.urdf": (robot(link("a"), "<gazebo>" * MANY), "XML is truncated"),
    "comments.step": (STEP.replace("DATA;", "DATA;" + "/* " * MANY), "truncated|needs cascadio"),
    "quotes.ifc": (IFC + "'" + "\\S\\'" * MANY, "goes on after|needs ifcopenshell"),
}


@pytest.mark.parametrize("name", LONG)
def test_long_runs_and_deep_nests_are_refused(tmp_path, name):
    content, message = LONG[name]
    with pytest.raises(InputError, match=message):
        read_world(save(tmp_path, name, content))


def referring_to(place):
    """Files that name `place`, each with whether it can be read without it."""
    tree, pictured = samples.gltf_tree(), samples.gltf_tree() | {"images": [{"uri": place}]}
    tree["buffers"][0]["uri"] = place
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{place}">]>'
    yield "a.gltf", samples.gltf(tree), False
    yield "a.gltf", samples.gltf(pictured), True
    yield "a.obj", f"mtllib {place}\n{samples.obj()}", True
    yield "a.urdf", mesh(place), False
    yield "a.urdf", robot(link("a"), f'<include href="{place}"/>'), False
    yield "a.dae", samples.collada(f'<node><instance_node url="{place}#a"/></node>'), False
    for name, text in (("a.dae", samples.collada()), ("a.urdf", ARM)):
        yield name, text.replace("?>", f'?><!DOCTYPE a SYSTEM "{place}">', 1), True
        yield name, text.replace("?>", f"?>{entity}", 1).replace("</", "&e;</", 1), False


def test_no_reference_in_a_file_is_fetched(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        for place in (f"http://{address}/a.stl", f"//{address}/a.stl", f"\\\\{address}\\a.stl"):
            for name, content, readable in referring_to(place):
                assert is_read(save(tmp_path, name, content)) == readable
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_reference_to_a_pipe_is_not_waited_on(tmp_path):
    os.mkfifo(tmp_path / "pipe.stl")
    os.mkfifo(tmp_path / "package.xml")
    for place in ("pipe.stl", "package://a/pipe.stl"):
        for name, content, readable in referring_to(place):
            assert is_read(save(tmp_path, name, content)) == readable
