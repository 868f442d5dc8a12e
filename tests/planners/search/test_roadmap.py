from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from mannequin import Load, Mannequin
from planners import Place, Roadmap, Settings, learn, plan
from planners._kernels.steering import REVERSE
from planners.search import prm
from planners.settings import OMPL_PLANNERS, ROADMAP_PLANNERS, SAMPLERS
from tests.figures import block
from tests.rooms import crossing, hall, partition
from worlds import InputError

DOOR = hall(*partition(1.2))


@pytest.fixture(scope="module")
def learned():
    return learn(crossing(DOOR))


@pytest.mark.parametrize(
    ("planner", "sampler"),
    [(planner, sampler) for planner in ROADMAP_PLANNERS for sampler in SAMPLERS]
    + [(planner, "guided") for planner in OMPL_PLANNERS],
)
def test_every_planner_solves_the_same_task_and_repeats_itself(planner, sampler):
    task = crossing(DOOR, settings=Settings(planner=planner, sampler=sampler))
    first, second = plan(task, seed=3), plan(task, seed=3)
    assert first.solved, first.reason
    assert first.length_m < 1.3 * np.hypot(5.4, 2)
    assert np.array_equal(first.motion.q, second.motion.q)


def test_a_visibility_roadmap_is_a_small_set_of_guards_joined_by_connectors(learned):
    plain = learn(crossing(DOOR, settings=Settings(planner="prm")))
    assert learned.node_count < plain.node_count / 4
    source, target = learned.edges[:, 0], learned.edges[:, 1]
    guards = learned.roles == 0
    assert not (guards[source] & guards[target]).any()
    assert np.bincount(source, minlength=learned.node_count)[~guards].min() >= 2
    links = coo_array((np.ones(len(source)), (source, target)), (learned.node_count,) * 2)
    home = connected_components(links, connection="strong")[1] == 0
    assert learned.states[home, 0].min() < -1 and learned.states[home, 0].max() > 1


def test_the_roadmap_is_directed(learned):
    there, back = learned.edges[::2], learned.edges[1::2]
    assert np.array_equal(there[:, :2], back[:, 1::-1])
    assert (back[:, 2] != REVERSE - there[:, 2]).any()  # The way back is not just retraced.


def test_a_saved_roadmap_answers_other_queries_without_a_sample(learned, tmp_path, monkeypatch):
    learned.save(tmp_path / "hall.npz")
    loaded = Roadmap.load(tmp_path / "hall.npz")
    monkeypatch.setattr(prm, "grow", lambda *_: pytest.fail("the query drew samples"))
    task = replace(crossing(DOOR), start=Place((4, -2)), goal=Place((-4, -2)), cost="energy")
    result = plan(task, roadmap=loaded)
    assert result.solved, result.reason
    assert np.array_equal(result.motion.q, plan(task, roadmap=learned).motion.q)


def test_a_query_extends_a_roadmap_that_is_not_enough(learned):
    lone = Roadmap(learned.states[:1], learned.roles[:1], learned.edges[:0], learned.key)
    assert plan(crossing(DOOR, goal=(2, -2)), roadmap=lone).solved


@pytest.mark.parametrize(
    "change",
    [
        {"world": hall(*partition(1.2), block("crate", (3, 4), (-2, -1), (0, 1)))},
        {"mannequin": Mannequin(1.6, 60)},
        {"load": Load.box((0.3, 0.6, 0.3), 8)},
    ],
)
def test_a_roadmap_of_another_world_person_or_load_is_refused(learned, change):
    with pytest.raises(InputError, match="learn it again"):
        plan(replace(crossing(DOOR), **change), roadmap=learned)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda arrays: arrays.update(version=2), "upgrade"),
        (lambda arrays: arrays.pop("roles"), "not a roadmap"),
        (lambda arrays: arrays["edges"].fill(10**6), "damaged"),
        (lambda arrays: arrays["states"].fill(np.nan), "damaged"),
    ],
)
def test_a_damaged_or_newer_roadmap_is_refused_by_name(learned, tmp_path, change, message):
    learned.save(path := tmp_path / "hall.npz")
    arrays = dict(np.load(path))
    change(arrays)
    np.savez(path, **arrays)
    with pytest.raises(InputError, match=f"hall.npz.*{message}"):
        Roadmap.load(path)
