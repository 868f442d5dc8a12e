"""The hill and the bridges of Wood, Hoffman and Wazny, without that paper's faults."""

import functools

import numpy as np
import pytest

from experiments.crowds.landscapes import FOLDER, RIVER, SUMMIT, grids, outing, variants


@functools.cache
def run(name):
    made = outing(variants()[name])
    assert made.result.solved, made.result.reason
    return made


def test_the_examples_terrains_are_those_that_the_script_makes():
    for name, text in grids().items():
        assert (FOLDER / name).read_text() == text


def test_a_crowd_splits_round_a_hill_to_save_energy():
    easy, short = run("hill, least energy"), run("hill, least distance")
    _, y, z = easy.crossings(SUMMIT[0]).T
    assert 0.3 < (y < SUMMIT[1]).mean() < 0.7
    assert z.max() < 1.75 < np.median(short.crossings(SUMMIT[0])[:, 2])
    assert easy.result.length_m > short.result.length_m
    assert easy.result.energy_kcal < 0.97 * short.result.energy_kcal


def test_a_crowd_finds_the_second_bridge_only_by_replanning():
    free, bound = run("bridges"), run("bridges, no replanning")
    assert 0.2 < (free.crossings(RIVER)[:, 1] > 20).mean() < 0.8
    assert (bound.crossings(RIVER)[:, 1] < 11).all()
    assert not any(day.replans for day in bound.result.days)
    assert free.result.duration_s < 0.85 * bound.result.duration_s


def test_only_those_who_fall_behind_replan():
    made = run("bridges")
    replanned = np.array([day.replans > 0 for day in made.result.days])
    assert not replanned[:4].any()  # The scouts.
    assert replanned[made.crossings(RIVER)[:, 1] > 20].all()
    for track in (made.tracks[n] for n in np.flatnonzero(replanned)):
        speeds = np.hypot(*(track[40:, :2] - track[:-40, :2]).T) / 2
        assert speeds.min() < 0.75 * speeds.max()


@pytest.mark.parametrize("name", ["hill, least energy", "hill, least distance", "bridges"])
def test_nobody_circles(name):
    for track in run(name).tracks:
        assert np.ptp(np.unwrap(track[:, 3])) < 2 * np.pi


def test_descents_are_smooth():
    for track in run("hill, least distance").tracks:
        moves = np.diff(track[track[:, 0] > SUMMIT[0], :3], axis=0)
        runs = np.hypot(*moves.T[:2])
        assert (np.abs(moves[:, 2]) <= 0.45 * runs + 1e-6).all()  # The hill's steepest is 0.425.
        assert np.abs(np.diff(moves[:, 2])).max() < 0.015
