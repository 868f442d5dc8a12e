import pytest

from mannequin.view.bullet import add_obstacles, connected
from worlds.shapes import box, join
from worlds.world import Part, World


def test_a_mesh_past_pybullets_limit_loads_whole_and_stays_concave():
    post = box((0, 0.1), (0, 1), (0, 1))
    mesh = join(post.moved(0.2 * k) for k in range(4000))  # 144,000 corners of triangles
    with connected() as client:
        add_obstacles(client, World.from_parts([Part("fence", mesh.vertices, mesh.faces)]))
        first, gap, last = (
            client.rayTest((x, 0.3, 2), (x, 0.3, -2))[0] for x in (0.05, 0.15, 799.85)
        )
    assert gap[0] == -1
    assert (first[3][2], last[3][2]) == pytest.approx((1, 1), abs=0.01)
