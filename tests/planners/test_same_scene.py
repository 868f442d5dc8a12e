"""One building gives one answer, however its file is written."""

import base64
import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from mannequin import Load
from planners import Place, Task, plan, route
from tests.figures import block
from tests.planners.inspection import buildings as b
from tests.worlds.io.samples import save
from worlds import Part, World, read_world, shapes

# Through a door, then up the stairs.
PARTS = [
    *b.two_storeys(stairs=True),
    block("partition", (0, 5), (3, 3.1), (0, 2.8)),
    block("partition", (5.9, 9), (3, 3.1), (0, 2.8)),
]
START, GOAL = np.array([7.0, 5.0, 0.0]), np.array([7.5, 3.0, 3.0])
FAR = np.array([500_000.37, 5_400_000.81, 312.3])
CRATE = block("crate", (-0.15, 0.15), (-0.2, 0.2), (0, 0.3))
BOX = Load.box((0.3, 0.4, 0.3), mass=8)


def flipped(part):
    return replace(part, faces=part.faces[:, ::-1])


def untidy(part):
    """With each face twice, half of those flipped, some collapsed, and a vertex of no face."""
    twice = np.vstack([part.faces, part.faces[::2], part.faces[1::2, ::-1]])
    faces = np.vstack([twice, part.faces[:, [0, 0, 1]], part.faces[:, [2, 2, 2]]])
    return Part(part.name, np.vstack([[30, -30, -30], part.vertices]), faces + 1)


def needle(a, b):
    """Two faces with no area, the second of them with three distinct corners."""
    return Part(
        "needle", np.array([a, b, np.add(a, b) / 2], float), np.array([[0, 0, 1], [0, 1, 2]])
    )


def instanced(folder, mirrored=False, offset=(0, 0, 0)):
    """A glTF in which every part is a node that stretches one cube."""
    cube = shapes.box((0, 1), (0, 1), (0, 1))
    content = cube.vertices.astype("<f4").tobytes() + cube.faces.astype("<u2").tobytes()
    mirror, nodes = (-1 if mirrored else 1, 1, 1), []
    for part in PARTS:
        corners = part.vertices[:, [0, 2, 1]] * (1, 1, -1) * mirror
        low, size = corners.min(axis=0).tolist(), np.ptp(corners, axis=0).tolist()
        nodes.append({"mesh": 0, "name": part.name, "translation": low, "scale": size})
    x, y, z = offset
    nodes.append({"children": list(range(len(nodes))), "scale": mirror, "translation": (x, z, -y)})
    uri = "data:;base64," + base64.b64encode(content).decode()
    tree = {
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "absent.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 96, "componentType": 5123, "count": 36}
            | {"type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(content)}],
        "buffers": [{"byteLength": len(content), "uri": uri}],
    }
    return read_world(save(folder, "model.gltf", json.dumps(tree)))


def written(folder, parts, units="m", up="z", offset=(0, 0, 0)):
    return read_world(b.saved(folder, parts, units=units, up=up, offset=offset), units, up)


NEEDLES = [needle((4, 3.05, 1), (7, 3.05, 1)), needle((-3.33, -3.33, 0), (-3.33, -3.33, 0))]
FORMS = {
    "millimetres, y up": lambda folder: written(folder, PARTS, "mm", "y"),
    "inches": lambda folder: written(folder, PARTS, "in"),
    "flipped": lambda folder: written(folder, map(flipped, PARTS)),
    "untidy": lambda folder: written(folder, [*NEEDLES, *map(untidy, PARTS)]),
    "instanced": instanced,
    "mirrored": lambda folder: instanced(folder, mirrored=True),
    "far by its vertices": lambda folder: written(folder, PARTS, offset=FAR),
    "far by a node": lambda folder: instanced(folder, offset=FAR),
}


def answers(world, offset=0.0, load=BOX):
    task = Task(world, Place(START + offset), Place(GOAL + offset), load)
    walk, way = plan(task), route(task, compare=False).way
    assert walk.solved, walk.reason
    return [walk.length_m, walk.energy_kcal, way.length_m, way.energy_kcal]


@cache
def plain_answers():
    return answers(World.from_parts(PARTS))


@pytest.mark.parametrize("form", FORMS)
def test_a_plan_and_a_route_do_not_depend_on_how_the_building_is_written(tmp_path, form):
    found = answers(FORMS[form](tmp_path), FAR * form.startswith("far"))
    # Rounding can move the edge of a tread into the next cell of the walkable surface.
    assert found == pytest.approx(plain_answers(), rel=0.02)


def test_a_load_is_held_alike_however_it_is_written(tmp_path):
    plain = Load.from_mesh(CRATE.vertices, CRATE.faces, 8)
    stray = needle((0, 0, 0), (3, 3, 3))
    for mesh in (
        untidy(CRATE),
        written(tmp_path, [flipped(CRATE)], "in", "y"),
        written(tmp_path, [CRATE, stray], "mm"),
    ):
        load = Load.from_mesh(mesh.vertices, mesh.faces, 8)
        assert load.turn == plain.turn
        assert np.array(load.grasps) == pytest.approx(np.array(plain.grasps), abs=1e-3)
        assert load._centre == pytest.approx(plain._centre)


@pytest.mark.parametrize("drawn", [flipped, untidy])
def test_a_start_inside_a_solid_is_blocked_whichever_way_its_faces_point(tmp_path, drawn):
    tank = block("tank", (5.5, 8.5), (3.5, 5.8), (0, 2.5))
    task = Task(written(tmp_path, map(drawn, [*PARTS, tank])), Place(START), Place(GOAL), BOX)
    for result in (plan(task), route(task)):
        assert result.status == "invalid_start" and "tank" in result.reason


def test_a_load_that_rests_inside_a_flipped_solid_is_not_picked_up(tmp_path):
    chest = block("chest", (1, 1.7), (4.2, 4.9), (0, 0.6))
    world = written(tmp_path, [*PARTS, flipped(chest)])
    result = plan(Task(world, Place(START), Place(GOAL), BOX, pick=Place((1.35, 4.55, 0))))
    assert result.status == "invalid_start" and "chest" in result.reason
