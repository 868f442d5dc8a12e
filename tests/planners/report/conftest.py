import pytest

from tests.planners.report.staged import staged


@pytest.fixture(scope="package")
def simulation():
    return staged()
