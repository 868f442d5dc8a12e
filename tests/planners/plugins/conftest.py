import pytest

from tests.planners.plugins.packages import on_the_path, write_examples, write_package


@pytest.fixture
def site(tmp_path):
    """An empty folder of installed packages."""
    (folder := tmp_path / "site").mkdir()
    with on_the_path(folder):
        yield folder


@pytest.fixture
def examples(site):
    return write_examples(site)


@pytest.fixture
def plug(site):
    """Installs "lab" 1.0, whose plug-in "mine" of some kind is the object `mine` of a source."""

    def install(kind, source):
        write_package(site, "lab", source, {f"mannequin.{kind}s": {"mine": "lab:mine"}})

    return install
