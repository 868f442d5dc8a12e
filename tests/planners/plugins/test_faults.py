"""Plug-ins that go wrong in each way, and the names that a file can give."""

import signal
import sys
import time
from dataclasses import replace

import numpy as np
import pytest

from mannequin import DOF_NAMES, ParametricGait
from planners import Settings, plan, read_task
from planners.cli import main
from planners.clock import Clock
from planners.extensions import calling, overruns
from planners.extensions.registry import KINDS
from planners.pipeline import answer
from planners.plugins import installed
from planners.plugins.choices import with_choices
from tests.figures import block
from tests.planners.plugins.packages import write_package
from tests.planners.plugins.scenes import BEAM, SHORT, TASK
from tests.rooms import hall, solved
from worlds import InputError

# Every kind is called here, since the beam needs a repair and the post a search.
POST = block("post", (-0.05, 0.05), (-0.05, 0.05), (0, 1.5))
HARD = replace(SHORT, world=hall(POST, BEAM.parts()[-1]))


def source_of(kind, body):
    """A plug-in whose argument is `it`, and whose body begins on line 4."""
    head = "import time, numpy as np\nfrom mannequin import ParametricGait\ndef act(it):\n"
    gait = "type('Mine', (), {'sway': 0.0, 'walk': staticmethod(act)})()"
    return f"{head}    {body}\nmine = {gait if kind == 'gait' else 'act'}\n"


def refusal(kind):
    with pytest.raises(InputError) as caught:
        plan(with_choices(HARD, {kind: "mine"}), timeout=20)
    assert f"the {kind} 'mine' of lab 1.0 " in str(caught.value)
    return caught.value


@pytest.mark.parametrize("kind", KINDS)
def test_an_exception_is_reported_with_its_line(plug, kind):
    plug(kind, source_of(kind, "np.zeros(1).reshape(2)"))
    error = refusal(kind)
    assert "raised ValueError: cannot reshape" in str(error) and "(lab.py, line 4)" in str(error)
    assert isinstance(error.__cause__, ValueError)


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import absent_library", "No module named 'absent_library' (lab.py, line 1)"),
        ("def mine(:", "cannot be imported: SyntaxError"),
        ("raise SystemExit(0)", "cannot be imported: SystemExit"),
        ("yours = 1", "has no attribute 'mine'"),
        ("mine = 3", "is of type int; point its entry point"),
        ("class mine: pass", "such as an instance of it"),
        ("import time; time.sleep(9)", "was stopped (lab.py, line 1); importing may take up to"),
    ],
)
def test_one_that_cannot_be_imported_is_named_and_harms_no_other(
    examples, plug, source, said, capsys, monkeypatch
):
    if "sleep" in source:
        monkeypatch.setattr(calling, "IMPORT_LIMIT", 0.0)
    plug("planner", source)
    assert said in str(refusal("planner"))
    assert main(["plugins"]) == 1
    out, err = capsys.readouterr()
    assert "mine: lab 1.0, lab:mine (cannot be used)\n" in out and said in err
    assert "two-trees: two_trees 1.0, two_trees:plan\n" in out


WALK = "walk = ParametricGait().walk(it); "


@pytest.mark.parametrize(
    ("kind", "body", "said"),
    [
        ("planner", "return 'done'", "gave 'done' as its path"),
        ("planner", "return np.zeros((4, 3))", "gave 4×3 numbers as its path; give N×10"),
        ("planner", "return [it.start, it.goal * np.nan]", "NaN"),
        ("planner", "return [it.start, it.start]", "2 m from the goal"),
        ("planner", "return [it.start, it.goal]", "not free from its state 0"),
        ("planner", "return [it.start, (it.start + it.goal) / 2, it.goal]", "no room to stand"),
        ("planner", "it.start[0] = 1", "read-only"),
        ("planner", "it.valid([1, 2])", "give rows of 10 numbers (lab.py, line 4)"),
        ("sampler", "return 7", "must yield batches of states"),
        ("sampler", "yield it.start", "gave 10 numbers as a batch of states; give N×10"),
        ("cost", "return -it.speed", "must be positive"),
        ("cost", "return None", "gave None"),
        ("cost", "return it.speed * np.inf + 1", "NaN or infinity"),
        ("gait", "return it.track", "give a mannequin.Walk"),
        ("gait", WALK + "return walk._replace(q=walk.q[1:])", "as `q`"),
        ("gait", WALK + "return walk._replace(q=np.degrees(walk.q))", "metres and radians"),
        ("repair", "return True", "gave a bool"),
        ("repair", "return it.poses", "poses that are faulty"),
        ("repair", "return it.poses._replace(q=it.poses.q - 0.1)", "leave the root and the legs"),
    ],
)
@pytest.mark.filterwarnings("ignore:invalid value")
def test_nonsense_is_refused_with_the_fix(plug, kind, body, said):
    plug(kind, source_of(kind, body))
    assert said in str(refusal(kind))


@pytest.mark.parametrize(
    ("kind", "body", "said"),
    [("planner", "return None", "gave up"), ("sampler", "yield [it.start]", "ended after 1 st")],
)
def test_giving_up_is_a_failure_that_names_it(plug, kind, body, said):
    plug(kind, source_of(kind, body))
    result = plan(with_choices(HARD, {kind: "mine"}))
    assert result.status == "not_found"
    assert f"the {kind} 'mine' of lab 1.0 {said}" in result.reason


class Waiting(Clock):
    """Its time runs out just after the plug-in is first called, however slow the machine is."""

    @property
    def deadline(self):
        return min([time.monotonic(), *sys.modules["lab"].calls]) + 0.05

    @deadline.setter
    def deadline(self, _):
        pass


@pytest.mark.parametrize(
    ("kind", "body", "said"),
    [
        ("planner", "while True: it.valid(it.sample(5))", "the time ran out"),
        ("sampler", "while True: yield []", "the time ran out"),
        *((kind, "time.sleep(9)", "was stopped (lab.py, line 5)") for kind in KINDS),
        (
            "planner",
            "for _ in range(9):\n        try: time.sleep(1)\n        except Exception: pass",
            "was stopped",
        ),
    ],
)
def test_one_that_overruns_is_stopped_and_named(plug, kind, body, said, monkeypatch):
    if "stopped" in said:
        monkeypatch.setattr(overruns, "GRACE", 0.2)
    plug(kind, source_of(kind, f"calls.append(time.monotonic())\n    {body}") + "calls = []")
    result = answer(with_choices(HARD, {kind: "mine"}), 0, Waiting())
    assert result.status == "not_found"
    assert said in result.reason and f"the {kind} 'mine'" in result.reason
    assert signal.getitimer(signal.ITIMER_REAL) == (0.0, 0.0)
    assert signal.getsignal(signal.SIGALRM) == signal.SIG_DFL


def glide(walk, course):
    walk.q[:, 2:], walk.contact[:] = walk.q[0, 2:], False
    walk.q[:, 2] += 0.01


def skate(walk, course):
    walk.contact[:] = True


def stay(walk, course):
    walk.q[:], walk.contact[:] = walk.q[0], True


def lift_the_beam(walk, course):
    course.world.vertices[course.world.vertices[:, 2] > 1.5, 2] += 1.0


@pytest.mark.parametrize(
    ("cheat", "fault"),
    [
        (glide, "stance"),
        (skate, "foot slide"),
        (stay, "incomplete"),
        (lift_the_beam, "beam"),
    ],
)
def test_no_gait_gets_past_the_verifier(cheat, fault):
    class Cheat:
        sway = 0.0

        def walk(self, course):
            cheat(walk := ParametricGait().walk(course), course)
            return walk

    world = replace(BEAM if cheat is lift_the_beam else SHORT.world)
    before, settings = world.vertices.copy(), Settings(repair_spine=False, retries=0)
    result = plan(replace(SHORT, world=world, gait=Cheat(), settings=settings))
    assert result.status == "not_found" and result.motion is None
    assert fault in result.reason and "with the gait '<Cheat>'" in result.reason
    assert np.array_equal(world.vertices, before)


def test_a_repair_that_jerks_the_body_passes_its_own_check_and_fails_the_verifier():
    def jerk(collision):
        q = collision.poses.q.copy()
        q[:, DOF_NAMES.index("lumbar_flexion")] += 0.5 * (collision.fade == 1.0)
        return collision.poses._replace(q=q)

    result = plan(replace(SHORT, world=BEAM, settings=Settings(repair=jerk, retries=0)))
    assert not result.solved
    assert "smoothness" in result.reason and "the repair '<jerk>'" in result.reason


def test_names_that_clash_are_reported_and_never_guessed_at(site, capsys):
    for package in ("one", "other"):
        points = {"same": f"{package}:f", "prm": f"{package}:f", package: f"{package}:f"}
        write_package(site, package, "def f(problem): pass", {"mannequin.planners": points})
    with pytest.raises(InputError, match=r"'same' is added by one 1\.0 and other 1\.0; uninstall"):
        Settings(planner="same")
    with pytest.raises(InputError, match="planner is 'PRM'; use visibility-prm, prm"):
        Settings(planner="PRM")
    solved(with_choices(SHORT, {"planner": "prm"}))
    assert "'other' of other 1.0 gave up" in plan(with_choices(SHORT, {"planner": "other"})).reason
    assert main(["plugins"]) == 1
    assert "the planner 'prm' of one 1.0 has a built-in's name" in capsys.readouterr().err


def test_damaged_metadata_hides_no_other_package(examples, plug):
    write_package(examples, "torn", "", {})
    (examples / "torn-1.0.dist-info" / "entry_points.txt").write_text("[scripts]\nno equals sign")
    assert {"two-trees", "bow"} <= {plugin.name for plugin in installed()}
    write_package(examples, "lab", "", {"mannequin.planners": {"mine": "lab/mine.py"}})
    assert 'write it as "module:object"' in str(refusal("planner"))


@pytest.mark.parametrize("name", ["stray", "stray:f", "stray.f", "./stray.py"])
def test_a_task_file_cannot_name_a_module(site, name):
    (site / "stray.py").write_text("def f(it): pass")
    keys = ("planner", "planner"), ("planner", "sampler"), ("planner", "repair")
    for table, key in (*keys, ("route", "cost"), ("gait", "style")):
        (path := site / "task.toml").write_text(f'{TASK}[{table}]\n{key} = "{name}"\n')
        with pytest.raises(InputError, match=rf"task.toml: \[{table}\] {key} is .*or install a"):
            read_task(path)
    assert "stray" not in sys.modules


def test_a_plan_without_plugins_neither_looks_for_any_nor_imports_one(examples, monkeypatch):
    monkeypatch.setattr("importlib.metadata.distributions", None)
    (path := examples / "task.toml").write_text(TASK)
    assert main(["plan", str(path), "--out", str(examples / "out"), "--gait", "march"]) == 0
    assert not {"extras", "two_trees"} & set(sys.modules)
