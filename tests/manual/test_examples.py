"""The manual's Python runs, and its TOML is read, in a folder like a reader's."""

import shutil
import tomllib
from pathlib import Path

import pytest
import tomlkit
import trimesh

from mannequin.capture.roles import read_map
from planners import (
    Place,
    Settings,
    Task,
    export,
    load_result,
    plan,
    read_scenario,
    read_task,
    verify,
)
from planners.bench.suite_file import read_suite
from planners.cli import main
from tests.manual.pages import blocks, pages_with
from worlds import scene

# What is true once a page's blocks have run, in order.
OUTCOMES = {
    "README.md": "result.solved and verify(task, load_result('out/bars').motion).passed",
    "docs/assess.md": "assessment.outcomes[0].able and Path('out/who/report.html').exists()",
    "docs/bench.md": "[trial.status for trial in found.trials] == ['solved'] * 4",
    "docs/benchmark.md": "result.solved",
    "docs/crowds.md": "result.solved and 'accompanying' in str(result.days[1].entries)",
    "docs/export.md": "pybullet.getJointState(robot, joints[name])[0] == angle",
    "docs/manoeuvres.md": "motor.at(target) and clip.end.x > near + 0.25",
    "docs/maps.md": "'water' in terrain.ground_types and plan.world.part_names",
    "docs/python.md": "result.solved and simulation.solved and motion.foot_contact[-1].all()",
    "docs/strain.md": "round(lift.recommended, 2) == 8.31",
    "docs/verifier.md": "verdict.passed",
    "docs/viewer.md": "Path('still.png').exists()",
}
# These need a package, a batch, an agent or the public data, and run beside their subject's tests.
PYTHON_ELSEWHERE = {"docs/batches.md", "docs/dataset.md", "docs/patnets.md", "docs/plugins.md"}
TOML_ELSEWHERE = {"docs/jobs.md", "docs/plugins.md"}
TASK = {"world": {"scene": "campus"}, "start": {"position": [2, 18]}, "goal": {"position": [9, 18]}}


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """The examples and the demo, and something for each file that the pages take to be yours."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("desk"))
        assert main(["examples"]) == main(["demo"]) == 0
        trimesh.creation.box().export("press.stl")
        Path("lab").mkdir()
        shutil.copy("examples/piano.toml", "lab/shut.toml")
        for name, speed in (("slow.bvh", 0.9), ("brisk.bvh", 1.4)):
            task = Task(
                scene("campus"), Place((2, 18)), Place((9, 18)), settings=Settings(speed=speed)
            )
            export(plan(task), name)
        yield


@pytest.mark.parametrize("page", sorted({*pages_with("python")} - PYTHON_ELSEWHERE))
def test_the_python_runs(desk, page):
    names = {}
    for code in blocks(page, "python"):
        exec(code, names)
    assert eval(
        OUTCOMES[page], {"Path": Path, "verify": verify, "load_result": load_result, **names}
    )


def test_the_readmes_example_is_ten_lines():
    assert len(blocks("README.md", "python")[0].splitlines()) <= 10


@pytest.mark.parametrize("page", sorted({*pages_with("toml")} - TOML_ELSEWHERE))
def test_the_toml_is_read(desk, page):
    """A block that is only some tables is added to the page's whole example, or to a plain task."""
    whole, path = TASK, Path("example.toml")
    for text in blocks(page, "toml"):
        tables = tomllib.loads(text)
        path.write_text(text)
        if "left_thigh" in tables:
            assert read_map(path) == tables
        elif "planners" in tables:
            assert read_suite(path).tasks
        else:
            if "crowd" in tables and "world" not in tables:
                whole = tomllib.loads(blocks("docs/crowd-file.md", "toml")[0])
            elif "world" in tables and tables.keys() & {"start", "crowd"}:
                whole = tables
            path.write_text(tomlkit.dumps(whole | tables))
            assert (read_task if tables.keys() & {"limits", "partner"} else read_scenario)(path)
