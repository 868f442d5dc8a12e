"""The package's own description, beside its code. `.ci/wheel` installs and runs it."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from worlds.extras import EXTRAS

ROOT = Path(__file__).parents[1]
PACKAGES = ("worlds", "mannequin", "planners")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
GROUPS = {"core": PROJECT["dependencies"], **PROJECT["optional-dependencies"]}


def names_in(*groups):
    return {canonicalize_name(Requirement(line).name) for each in groups for line in GROUPS[each]}


def test_the_core_dependencies_are_just_the_libraries_that_are_imported():
    imported = set()
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for line in re.findall(
            r"^ *((?:from [\w.]+ )?import [\w.]+)", path.read_text("utf-8"), re.M
        ):
            [node] = ast.parse(line).body
            imported.add((getattr(node, "module", None) or node.names[0].name).partition(".")[0])
    foreign = imported - {*PACKAGES, *sys.stdlib_module_names, *EXTRAS}
    owners = packages_distributions()
    assert {canonicalize_name(owners[name][0]) for name in foreign} == names_in("core")


def test_the_lock_meets_every_requirement():
    pins = dict(re.findall(r"^([\w-]+)==(\S+)", (ROOT / "requirements.lock").read_text(), re.M))
    for wanted in (Requirement(line) for lines in GROUPS.values() for line in lines):
        assert wanted.specifier.contains(pins[canonicalize_name(wanted.name)]), wanted


def test_the_notices_name_every_dependency_of_a_user():
    notices = (ROOT / "THIRD_PARTY_NOTICES.md").read_text("utf-8")
    assert names_in(*GROUPS.keys() - {"dev"}) <= set(re.findall(r"^\| ([\w-]+)", notices, re.M))


def test_the_citation_is_of_this_release():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    assert (citation["version"], citation["license"]) == (PROJECT["version"], PROJECT["license"])
