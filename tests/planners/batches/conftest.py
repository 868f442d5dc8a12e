import shutil
from pathlib import Path

import pytest

from tests.planners.batches.stage import Stage, wait_until


@pytest.fixture(scope="session")
def modules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modules")
    shutil.copy(Path(__file__).with_name("doings.py"), folder)
    return folder


@pytest.fixture
def stage(tmp_path, modules, monkeypatch):
    """No test may leave a worker, a keeper or a run's child behind."""
    monkeypatch.syspath_prepend(modules)
    stage = Stage(tmp_path, modules)
    yield stage
    wait_until(lambda: not stage.survivors())
