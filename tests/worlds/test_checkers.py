import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from planners.agents._kernels.probing import rooms
from tests.figures import block
from worlds import World
from worlds.checkers import raise_checker_error, with_checker
from worlds.index import box_hits, capsule_hits, cylinder_hits, index_of

POST = World.from_parts([block("post", (0, 1), (0, 1), (0, 1))])


class Recorder:
    def box(self, *asked):
        self.asked = asked
        return 3

    def capsule(self, *asked):
        self.asked = asked
        return -1

    def cylinder(self, *asked):
        self.asked = asked
        return 5

    def nearest(self, *asked):
        self.asked = asked
        return 0.25, 7


def test_each_query_reaches_the_checker_whole_and_its_answer_comes_back():
    checker = Recorder()
    world, turn = with_checker(POST, checker), Rotation.from_euler("xz", (20, 50), True).as_matrix()
    assert box_hits(world, (2, 4, 6), np.array([[7, 8, 9.0]]), turn[None]) == [3]
    for got, sent in zip(checker.asked, ((7, 8, 9), turn, (1, 2, 3)), strict=True):
        assert np.array_equal(got, sent)
    assert capsule_hits(world, np.array([[0, 0, 0, 1, 2, 3, 0.5]])) == [-1]
    assert np.hstack(checker.asked).tolist() == [0, 0, 0, 1, 2, 3, 0.5]
    assert cylinder_hits(world, np.array([[9, 8, 1, 2, 0.5]])) == [5]
    assert checker.asked == (9, 8, 1, 2, 0.5)
    room = np.empty(1)
    rooms(index_of(world), np.array([[9, 8.0]]), (1.0, 2.0, 3.0), room)
    assert (checker.asked, room[0]) == ((9, 8, 1, 2, 3, 0), 0.25)
    assert cylinder_hits(POST, np.array([[9, 8, 1, 2, 0.5]])) == [-1]


def test_a_checker_that_raises_frees_nothing_and_its_error_is_kept():
    world = with_checker(POST, object())
    assert capsule_hits(world, np.array([[5, 5, 5, 6, 6, 6, 0.1]])) >= 0
    with pytest.raises(AttributeError, match="capsule"):
        raise_checker_error(world)
