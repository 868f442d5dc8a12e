import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public test data: MANNEQUIN_DATA, or ../shared beside the checkout."""
    root = Path(os.environ.get("MANNEQUIN_DATA") or Path(__file__).parents[2] / "shared")
    for folder in (root / "data", root):
        if (folder / "scenes").is_dir():
            return folder
    pytest.skip("the public test data is absent; set MANNEQUIN_DATA to its folder")
