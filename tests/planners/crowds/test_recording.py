import tracemalloc

import numpy as np
import pytest

from planners.crowds import Crowd, Door, Person, recording
from planners.crowds.recording import Recorder
from planners.crowds.stretches import Stretch
from planners.crowds.times import BEAT, STEP, STEPS
from planners.tasks import Place
from tests.rooms import hall

FLOOR = hall()
NINE = 9 * 3600.0


def crowd_of(count, at=(0.0, 0.0), **more):
    people = [Person(f"walker {n}", Place(at)) for n in range(count)]
    return Crowd(FLOOR, people, begins=NINE, **more)


def watch(recorder, beats, where, people=(0,), shut=lambda time: []):
    """`where` gives x, y and z for a column of seconds since nine. Everyone burns 100 W."""
    for beat in beats:
        seconds = BEAT * beat + STEP * np.arange(STEPS + 1)
        poses = np.zeros((STEPS + 1, len(people), 4))
        for axis, values in enumerate(where(seconds[:, None])):
            poses[..., axis] = values
        joules, doors = np.full(len(people), 100 * BEAT), np.array(shut(seconds[0]), bool)
        recorder(Stretch(NINE + seconds, np.array(people, int), poses, joules, doors))
    return recorder


def test_a_run_with_no_beats_has_one_empty_frame_and_no_usage():
    recorder = Recorder(crowd_of(2, doors=[Door("gate", ((0, 0), (1, 0)))]))
    playback, usage = recorder.playback(), recorder.usage()
    assert playback.times.tolist() == [NINE]
    assert playback.poses.shape == (1, 2, 4) and np.isnan(playback.poses).all()
    assert playback.shut.tolist() == [[True]]
    assert usage.centres.shape == (0, 3) and not len(usage.peak)


def test_a_long_run_is_thinned_evenly_and_keeps_its_poses_and_doors(monkeypatch):
    monkeypatch.setattr(recording, "MAX_POSES", 2 * 51)
    recorder = Recorder(crowd_of(2, doors=[Door("gate", ((0, 0), (1, 0)))]))
    watch(recorder, range(100), lambda t: (t, 1, 0), [1], lambda t: [t >= 20])
    watch(recorder, range(100, 200), lambda t: (t, 2, 0), [0], lambda t: [t < 70])
    playback = recorder.playback()
    seconds = playback.times - NINE
    assert seconds == pytest.approx(3.2 * np.arange(32))
    assert playback.poses[:, 1, 0] == pytest.approx(
        np.where(seconds < 50, seconds, np.nan), nan_ok=True
    )
    assert playback.poses[:, 0, 0] == pytest.approx(
        np.where(seconds > 50, seconds, np.nan), nan_ok=True
    )
    assert (playback.shut[:, 0] == ((seconds >= 20) & (seconds < 70))).all()


def test_of_too_many_people_an_even_sample_is_played_and_all_are_counted(monkeypatch):
    monkeypatch.setattr(recording, "MAX_PLAYED", 3)
    people = [Person(f"walker {n}", Place((0, 0)), whole_body=n == 4) for n in range(9)]
    recorder = Recorder(Crowd(FLOOR, people, begins=NINE))
    watch(recorder, range(2), lambda t: (np.arange(2, 9), 0, 0), range(2, 9))
    assert recorder.playback().people.tolist() == [0, 3, 4, 6]
    assert recorder.playback().poses[-1, 1:, 0].tolist() == [3, 4, 6]
    assert recorder.usage().seconds.sum() == pytest.approx(7.0)


def test_millimetres_are_kept_far_from_the_origin():
    east, north = 500_000.0, -4_500_000.0
    recorder = Recorder(crowd_of(1, (east, north)))
    watch(recorder, range(6), lambda t: (east + 0.001 + t, north - 0.5, 800))
    playback, usage = recorder.playback(), recorder.usage()
    last = playback.poses[-1, 0, :3] + playback.origin
    assert last == pytest.approx([east + 3.001, north - 0.5, 800], abs=1e-5)
    assert usage.centres.tolist() == [[east + x, north - 0.5, 800] for x in (0.5, 1.5, 2.5)]
    assert usage.seconds == pytest.approx([1, 1, 1])
    assert usage.joules == pytest.approx([100, 100, 100])


def test_the_peak_is_that_of_the_busiest_seconds():
    recorder = Recorder(crowd_of(4))
    watch(recorder, range(20), lambda t: (3.2, 3.7, 0))
    watch(recorder, range(20, 30), lambda t: (3.2, 3.7, 0), range(4))
    watch(recorder, range(30, 60), lambda t: (3.2, 3.7, 0), [])
    usage = recorder.usage()
    assert (usage.seconds, usage.peak) == (pytest.approx([30]), pytest.approx([4]))


@pytest.mark.parametrize("storey", [2.4, 3.2, 4.0])
def test_storeys_are_kept_apart_and_an_uneven_floor_is_kept_whole(storey):
    heights = storey * np.array([2, 0, 0, 1, 1, 1]) + [0, -0.1, 0.1, -0.1, 0, 0.1]
    usage = watch(Recorder(crowd_of(6)), range(20), lambda t: (1, 1, heights), range(6)).usage()
    order = usage.centres[:, 2].argsort()
    assert usage.centres[order, 2] == pytest.approx([0, storey, 2 * storey])
    assert usage.peak[order] == pytest.approx([2, 3, 1])


def test_whoever_leaves_within_a_beat_is_counted_until_then_with_all_their_energy():
    recorder = watch(Recorder(crowd_of(1)), [0], lambda t: [np.where(t < 0.14, 1, np.nan)] * 3)
    usage = recorder.usage()
    assert (usage.seconds, usage.joules) == (pytest.approx([0.15]), pytest.approx([50]))


def test_places_that_are_kilometres_apart_get_larger_squares():
    people = [Person("west", Place((0, 0))), Person("east", Place((3000, 0)))]
    assert Recorder(Crowd(FLOOR, people)).usage().cell == 8.0


def test_memory_does_not_grow_with_time():
    recorder, phases = Recorder(crowd_of(200)), np.arange(200)

    def circling(t):
        return 5 + 4 * np.cos(t + phases), 5 + 4 * np.sin(t + phases), 0

    watch(recorder, range(100), circling, phases)
    tracemalloc.start()
    watch(recorder, range(100, 4200), circling, phases)  # past the first thinning
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert most < 2e6  # the poses of that time are 260 MB
    assert np.diff(recorder.playback().times[:2]) == pytest.approx([0.2])
