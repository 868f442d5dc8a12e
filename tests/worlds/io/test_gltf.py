import base64

import numpy as np
import pytest
from pytest import approx

from tests.worlds.io.samples import (
    BUFFER,
    CORNERS,
    areas,
    draco_tree,
    gltf,
    gltf_tree,
    save,
    volume,
)
from worlds.errors import InputError
from worlds.io import read_world


@pytest.fixture
def read(tmp_path):
    return lambda tree, up="z": read_world(save(tmp_path, "a.gltf", gltf(tree)), up=up)


def add_view(tree, content, **fields):
    uri = "data:;base64," + base64.b64encode(content).decode()
    tree["buffers"].append({"byteLength": len(content), "uri": uri})
    view = {"buffer": len(tree["buffers"]) - 1, "byteLength": len(content), **fields}
    tree["bufferViews"].append(view)
    return len(tree["bufferViews"]) - 1


def add_accessor(tree, rows, kind):
    view = add_view(tree, np.array(rows, "<f4").tobytes())
    accessor = {"bufferView": view, "componentType": 5126, "count": len(rows), "type": kind}
    tree["accessors"].append(accessor)
    return len(tree["accessors"]) - 1


def test_gltf_is_y_up_with_named_coloured_parts(read):
    world = read(gltf_tree(), up=None)
    assert world.bounds.tolist() == [[0, -3, 0], [1, 0, 2]]
    assert world.part_names == ("crate",)
    assert world.part_colors[0] == pytest.approx([1, 0, 0.4845], abs=1e-4)  # a linear 0.2 in sRGB


def test_nodes_scale_then_turn_then_move_inside_their_parents(read):
    quarter_turn = [0, 0, 0.5**0.5, 0.5**0.5]
    parent = {"name": "shelf", "children": [1], "matrix": [*np.eye(4)[:3].flat, 0, 0, 5, 1]}
    inner = {"mesh": 0, "scale": [4, 1, 1], "rotation": quarter_turn, "translation": [10, 0, 0]}
    world = read(gltf_tree([parent, inner, {"mesh": 0, "name": "outside the scene"}]))
    assert world.bounds == approx(np.array([[8, 0, 5], [10, 4, 8]]))
    assert world.part_names == ("shelf",)


def test_a_mirrored_instance_still_faces_outward(read):
    world = read(gltf_tree([{"mesh": 0}, {"mesh": 0, "scale": [-1, 1, 1]}], roots=[0, 1]))
    assert volume(world) == approx(12)


def test_gpu_instances_are_all_placed(read):
    copies = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}
    world = read(gltf_tree([{"mesh": 0, "extensions": copies}]))
    assert (volume(world), world.bounds[1].tolist()) == (approx(48), [2, 4, 6])


def test_interleaved_quantised_positions_are_read(read):
    tree = gltf_tree() | {"extensionsRequired": ["KHR_mesh_quantization"]}
    padded = np.pad((CORNERS > 0) * 32767, ((0, 0), (0, 1))).astype("<i2")
    view = add_view(tree, padded.tobytes(), byteStride=8)
    tree["accessors"][0] |= {"bufferView": view, "componentType": 5122, "normalized": True}
    assert volume(read(tree)) == approx(1)


def test_sparse_values_replace_their_rows(read):
    tree = gltf_tree()
    tree["accessors"][0]["sparse"] = {
        "count": 1,
        "indices": {"bufferView": add_view(tree, bytes([7])), "componentType": 5121},
        "values": {"bufferView": add_view(tree, np.array([7, 8, 9], "<f4").tobytes())},
    }
    assert read(tree).bounds[1].tolist() == [7, 8, 9]


def test_default_morph_weights_apply(read):
    tree = gltf_tree()
    tree["meshes"][0]["weights"] = [0.5]
    tree["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": 0}]
    assert read(tree).bounds[1].tolist() == [1.5, 3, 4.5]


def test_a_skinned_mesh_follows_its_joint_and_not_its_node(read):
    nodes = [{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"translation": [0, 0, 4]}]
    tree = gltf_tree(nodes, roots=[0, 1])
    inverse = add_accessor(tree, [[*np.eye(4)[:3].flat, 0, 0, -1, 1]], "MAT4")
    tree["skins"] = [{"joints": [1], "inverseBindMatrices": inverse}]
    assert read(tree).bounds[0].tolist() == [0, 0, 3]


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans_are_read_and_lines_are_ignored(read, mode, order):
    tree = gltf_tree()
    square = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])[order]
    tree["meshes"][0]["primitives"] = [
        {"attributes": {"POSITION": add_accessor(tree, square, "VEC3")}, "mode": mode},
        {"attributes": {"POSITION": 0}, "mode": 1},
    ]
    assert areas(read(tree)).tolist() == [[0, 0, 0.5], [0, 0, 0.5]]


def test_a_buffer_beside_the_file_is_needed_whole(read, tmp_path):
    tree = gltf_tree()
    tree["buffers"][0]["uri"] = "my%20crate.bin"
    with pytest.raises(InputError, match=r"my crate\.bin: no such file"):
        read(tree)
    save(tmp_path, "my crate.bin", BUFFER[:-1])
    with pytest.raises(InputError, match="truncated"):
        read(tree)
    save(tmp_path, "my crate.bin", BUFFER)
    assert volume(read(tree)) == approx(6)
    tree["buffers"][0]["uri"] = ".\\My Crate.BIN"
    assert volume(read(tree)) == approx(6)


@pytest.mark.parametrize(
    ("extension", "message"),
    [
        ("EXT_meshopt_compression", "meshopt compression.*gltfpack"),
        ("KHR_meshopt_compression", "meshopt compression"),
        ("WEB3D_quantized_attributes", "WEB3D_quantized_attributes"),
        ("EXT_unheard_of", "EXT_unheard_of"),
    ],
)
def test_a_required_extension_that_changes_geometry_is_refused_by_name(read, extension, message):
    with pytest.raises(InputError, match=message):
        read(gltf_tree() | {"extensionsRequired": [extension]})


@pytest.mark.parametrize("extension", ["KHR_texture_basisu", "EXT_texture_webp"])
def test_compressed_textures_and_broken_materials_do_not_matter(read, extension):
    tree = gltf_tree() | {"extensionsRequired": [extension], "materials": [None]}
    assert volume(read(tree)) == approx(6)


def test_a_draco_mesh_is_unpacked_and_placed(read):
    world = read(draco_tree() | {"nodes": [{"mesh": 0, "translation": [10, 0, 0]}]})
    assert world.bounds == approx(np.array([[10, 0, 0], [11, 2, 3]]), abs=1e-3)
    assert (volume(world), world.part_colors[0, 0]) == (approx(6, abs=0.01), approx(1))


def test_draco_positions_that_are_quantised_too_become_fractions(read):
    tree = draco_tree((CORNERS > 0) * 32767.0)
    tree["accessors"][0] |= {"componentType": 5122, "normalized": True}
    assert volume(read(tree)) == approx(1)


def test_a_draco_mesh_is_counted_before_it_is_unpacked(read):
    tree = draco_tree()
    tree["accessors"][1]["count"], tree["bufferViews"][0]["byteLength"] = 3 * 10**9, 20
    with pytest.raises(InputError, match="limit of 5,000,000 triangles"):
        read(tree)
    tree["accessors"][1]["count"] = 36
    with pytest.raises(InputError, match="Draco mesh that cannot be unpacked"):
        read(tree)


def test_a_small_file_cannot_unpack_to_any_size(read, monkeypatch):
    monkeypatch.setattr("worlds.io.gltf_data.MAX_UNPACKED_BYTES", 10**6)
    tree = gltf_tree()
    rows = {"bufferView": 1, "componentType": 5123}
    sparse = {"count": 1, "indices": rows, "values": {"bufferView": 0}}
    tree["accessors"][0] = {"componentType": 5126, "count": 10**7, "type": "VEC3", "sparse": sparse}
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
        read(tree)


def test_whole_numbers_may_have_a_decimal_point(read):
    tree = gltf_tree([{"mesh": 0.0}])
    tree["accessors"][0]["count"] = 8.0
    assert volume(read(tree)) == approx(6)


def test_a_name_holds_no_control_code_and_no_half_of_a_character(read):
    (name,) = read(gltf_tree([{"mesh": 0, "name": "pièce\x1b\ud800"}])).part_names
    assert name == "pièce\ufffd\ufffd"


def test_undeclared_draco_is_not_read_as_zeros(read):
    tree = gltf_tree()
    del tree["accessors"][0]["bufferView"]
    tree["meshes"][0]["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": {}}
    with pytest.raises(InputError, match="Draco"):
        read(tree)


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ({"mesh": 0, "children": [0]}, "inside itself"),
        ({"mesh": 0, "matrix": [1, 0, 0, 5, *np.eye(4)[1:].flat]}, "rows and columns swapped"),
        ({"mesh": 0, "scale": [1e308] * 3}, "finite"),
        ({"mesh": 3}, r"meshes\[3\]"),
        ({"mesh": 0, "scale": "big"}, "rules of glTF"),
        ({"mesh": 0, "rotation": [0, 0, 0, 0]}, "finite"),
    ],
)
def test_a_broken_node_is_refused(read, node, message):
    with pytest.raises(InputError, match=message):
        read(gltf_tree([node]))
