import pytest


def pytest_addoption(parser):
    parser.addoption("--seeds", type=int, default=100, help="queries of each task and frame rate")


@pytest.fixture(scope="session")
def seeds(request):
    return request.config.getoption("seeds")
