"""Benchmarks record their figures here, and the run ends with the ratios. None asserts a time."""

import pytest

from experiments.benchmarks.reference import data_folder

_LINES: list[str] = []


@pytest.fixture(scope="session", autouse=True)
def _needs_data():
    if data_folder() is None:
        pytest.skip("the public data is absent; set MANNEQUIN_DATA to its folder")


@pytest.fixture(scope="session")
def report():
    return _LINES.append


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("side by side")
    for line in _LINES:
        terminalreporter.write_line(line)
