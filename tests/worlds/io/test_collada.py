import numpy as np
import pytest
from pytest import approx

from tests.worlds.io.samples import INPUT, INSTANCE, areas, collada, save, volume
from worlds.errors import InputError
from worlds.io import read_world

SQUARES = [[x, y, 0] for a, b in ((0, 3), (1, 2)) for x, y in ((a, a), (b, a), (b, b), (a, b))]


@pytest.fixture
def read(tmp_path):
    return lambda text, **options: read_world(save(tmp_path, "a.dae", text), **options)


def test_the_asset_block_gives_units_and_up_unless_overridden(read):
    text = collada(asset='<unit meter="0.5"/><up_axis>Y_UP</up_axis>')
    assert read(text).bounds.tolist() == [[0, -1.5, 0], [0.5, 0, 1]]
    assert read(text, units="m", up="z").bounds.tolist() == [[0, 0, 0], [1, 2, 3]]


def test_an_empty_asset_block_means_metres_and_y_up(read):
    assert read(collada(asset="")).bounds.tolist() == [[0, -3, 0], [1, 0, 2]]


def test_parts_have_their_nodes_name_and_their_materials_colour(read):
    world = read(collada())
    assert (world.part_names, world.part_colors.tolist()) == (("crate",), [[1, 0, 0.2]])


def test_transforms_apply_from_the_last_to_the_first(read):
    steps = "<translate>10 0 0</translate><rotate>0 0 1 90</rotate><scale>4 1 1</scale>"
    lift = "<matrix>1 0 0 0  0 1 0 0  0 0 1 5  0 0 0 1</matrix>"
    world = read(collada(f"<node>{lift}<node>{steps}{INSTANCE}</node></node>"))
    assert world.bounds == approx(np.array([[8, 0, 5], [10, 4, 8]]))


def test_a_mirrored_instance_of_a_library_node_still_faces_outward(read):
    use = '<instance_node url="#chair"/>'
    nodes = f'<node name="a">{use}</node><node name="b"><scale>1 -1 1</scale>{use}</node>'
    library = f'<library_nodes><node id="chair">{INSTANCE}</node></library_nodes>'
    world = read(collada(nodes, library=library))
    assert (world.part_names, volume(world)) == (("a", "b"), approx(12))


def test_a_skinned_geometry_stands_in_its_bind_pose(read):
    library = """<library_controllers><controller id="rig"><skin source="#shape">
    <bind_shape_matrix>1 0 0 4 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>
    </skin></controller></library_controllers>"""
    world = read(collada('<node><instance_controller url="#rig"/></node>', library=library))
    assert world.bounds[0].tolist() == [4, 0, 0]


@pytest.mark.parametrize(
    ("tag", "body", "area"),
    [
        ("polygons", "<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph>", 8),
        ("polygons", "<p>0 1 2 3</p>", 9),
        ("trifans", "<p>0 1 2 3</p>", 9),
        ("tristrips", "<p>0 1 3 2</p>", 9),
        ("triangles", '<input semantic="NORMAL" source="#n" offset="1"/><p>0 9 1 9 2 9</p>', 4.5),
    ],
)
def test_each_kind_of_primitive_covers_its_area_and_lines_are_ignored(read, tag, body, area):
    primitive = f'<{tag} count="1">{INPUT}{body}</{tag}><lines count="1">{INPUT}<p>0 2</p></lines>'
    facing = areas(read(collada(vertices=SQUARES, primitive=primitive)))[:, 2]
    assert (facing.sum(), np.abs(facing).sum()) == approx((area, area))


def test_instances_that_multiply_past_the_limit_are_refused(read):
    levels = "".join(
        f'<node id="n{i}">' + f'<instance_node url="#n{i + 1}"/>' * 10 + "</node>" for i in range(9)
    )
    with pytest.raises(InputError, match="more than the limit"):
        read(collada(f'{levels}<node id="n9">{INSTANCE}</node>'))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (collada().replace("<COLL", '<!DOCTYPE a [<!ENTITY b "c">]><COLL'), "XML entities"),
        (collada('<node id="a"><instance_node url="#a"/></node>'), "inside itself"),
        (collada('<node><instance_geometry url="#lost"/></node>'), "'#lost', which does not"),
        (collada('<node><instance_node url="b.dae#desk"/></node>'), "another file"),
        (collada(f"<node><skew>45 0 1 0 1 0 0</skew>{INSTANCE}</node>"), "<skew>"),
        (collada(f'<node><asset><unit meter="2"/></asset>{INSTANCE}</node>'), "its own unit"),
        (collada(asset='<unit meter="0,01"/>'), "decimal point"),
        (collada(asset='<unit meter="0"/>'), "<unit> is 0 m"),
        (collada(primitive=f'<triangles count="2">{INPUT}<p>0 1 2</p></triangles>'), "the 2 faces"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_what_cannot_be_read_whole_is_refused_by_name(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
