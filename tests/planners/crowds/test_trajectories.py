import tracemalloc

import numpy as np
import pytest

from planners.crowds import Crowd, Person
from planners.crowds.files.trajectories import streaming
from planners.crowds.stretches import Stretch
from planners.tasks import Place
from tests.rooms import hall

BEGINS = 32_400.0


def crowd_of(count, rate=10):
    people = [Person(f"walker {n}", Place((0, 0))) for n in range(count)]
    return Crowd(hall(), people, begins=BEGINS, frame_rate=rate)


def beat(number, people, start=(0.0, 0.0, 0.0)):
    """Everyone walks east at 1.2 m/s, each 1 m north of the one before."""
    seconds, people = 0.5 * number + 0.05 * np.arange(11), np.array(people, int)
    poses = np.zeros((11, len(people), 4)) + (*start, 0.0)
    poses[..., 0] += 1.2 * seconds[:, None]
    poses[..., 1] += people
    return Stretch(BEGINS + seconds, people, poses, np.zeros(len(people)), np.zeros(0, bool))


@pytest.mark.parametrize("rate", [1, 2, 4, 5, 10, 20])
def test_pedpy_opens_them_and_measures_the_speed(tmp_path, rate):
    pedpy = pytest.importorskip("pedpy")
    with streaming(crowd_of(3, rate), tmp_path / "t.txt") as watch:
        for number in range(8):
            watch(beat(number, [0, 2] if number >= 2 else [0]))
    loaded = pedpy.load_trajectory(trajectory_file=tmp_path / "t.txt")
    assert loaded.frame_rate == rate
    frames = loaded.data.groupby("id").frame.apply(list).to_dict()
    assert frames == {1: list(range(4 * rate + 1)), 3: list(range(rate, 4 * rate + 1))}
    speeds = pedpy.compute_individual_speed(traj_data=loaded, frame_step=1).speed
    np.testing.assert_allclose(speeds, 1.2)


def test_someone_who_is_gone_has_no_rows_until_they_return(tmp_path):
    leaving = beat(0, [0])
    leaving.poses[3:] = np.nan
    with streaming(crowd_of(1), tmp_path / "t.txt") as watch:
        for stretch in (leaving, beat(1, []), beat(2, [0])):
            watch(stretch)
    assert np.loadtxt(tmp_path / "t.txt")[:, 1].tolist() == [0, 1, 10, 11, 12, 13, 14, 15]


@pytest.mark.parametrize("start", [(-0.3, -1.0004, -12.5), (499_999.9, 4_000_000.0, 2100.25)])
def test_rows_are_what_python_would_print(tmp_path, start):
    stretch = beat(0, [0, 1, 9998, 9999, 10_000], start)
    with streaming(crowd_of(10_001, 20), tmp_path / "t.txt") as watch:
        watch(stretch)
    assert (tmp_path / "t.txt").read_text().splitlines()[4:] == [
        f"{person + 1} {frame} {x:z.3f} {y:z.3f} {z:z.3f}"
        for frame, poses in enumerate(stretch.poses)
        for person, (x, y, z, _) in zip(stretch.people, poses, strict=True)
    ]


def test_memory_does_not_grow_with_the_file(tmp_path):
    with streaming(crowd_of(500), tmp_path / "t.txt") as watch:
        watch(beat(0, range(500)))
        tracemalloc.start()
        for number in range(1, 100):
            watch(beat(number, range(500)))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 1e6 < (tmp_path / "t.txt").stat().st_size / 5


def test_an_interrupted_run_leaves_the_earlier_file(tmp_path):
    (path := tmp_path / "t.txt").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), streaming(crowd_of(1), path) as watch:
        watch(beat(0, [0]))
        raise KeyboardInterrupt
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]
