import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

import mannequin
import planners
import planners.agents
import planners.crowds
import planners.plugins
import worlds

ROOT = Path(__file__).parents[1]


def test_the_readmes_example_is_ten_lines_and_writes_a_verified_result(tmp_path):
    code = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    assert len(code.splitlines()) <= 10
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert printed.startswith("solved")
    (folder,) = (path.parent for path in tmp_path.rglob("result.json"))
    result = planners.load_result(folder)
    assert planners.verify(result.task, result.motion).passed


def test_the_examples_of_the_python_page_run_in_order(monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    page = (ROOT / "docs" / "python.md").read_text()
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, names)
    assert names["result"].solved and names["motion"].foot_contact[-1].all()


@pytest.mark.parametrize(
    "package", [worlds, mannequin, planners, planners.agents, planners.crowds, planners.plugins]
)
def test_every_export_exists_and_is_documented(package):
    page = (ROOT / "docs" / "python.md").read_text()
    for name in package.__all__:
        export = getattr(package, name)
        assert name.isupper() or export.__name__ == name
        assert f"`{name}" in page


@pytest.mark.parametrize("table", [planners.Settings, planners.Routing])
def test_every_setting_is_documented(table):
    page = (ROOT / "docs" / "task-file.md").read_text()
    assert [field.name for field in fields(table) if f"`{field.name}`" not in page] == []
