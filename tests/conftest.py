import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from experiments.benchmarks.reference import data_folder
from tests.browser import launched

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
# Hypothesis also draws the constants of whichever of our modules are imported, so its examples
# would depend on the tests that ran before. It has no setting for that.
pytest.MonkeyPatch().setattr(providers, "_get_local_constants", providers.Constants)


@pytest.fixture(scope="session")
def data():
    """The folder of public test data: MANNEQUIN_DATA, or ../shared beside the checkout."""
    if (folder := data_folder()) is None:
        pytest.skip("the public test data is absent; set MANNEQUIN_DATA to its folder")
    return folder


@pytest.fixture(scope="module")
def browser():
    with launched() as running:
        yield running
