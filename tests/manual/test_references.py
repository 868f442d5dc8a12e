"""What the manual names exists, and what the product offers is in the manual."""

import importlib
import inspect
import math
import pkgutil
import posixpath
import re
import tomllib
from dataclasses import fields
from operator import attrgetter
from pathlib import PurePosixPath

import pytest

from mannequin import ParametricGait
from planners import Routing, Settings, StrainLimits
from planners.inputs import task_tables
from tests.manual.pages import PAGES, ROOT, anchors, fences, links, spans, text_of

PACKAGES = ("worlds", "mannequin", "planners", "experiments", "tests")
DOTTED = re.compile(rf"(?:{'|'.join(PACKAGES)})(?:\.\w+)+")
NOT_NAMES = {"mannequin.urdf"}
ENTRY_POINTS = {f"mannequin.{kind}s" for kind in ("planner", "sampler", "cost", "gait", "repair")}
PUBLIC = ["worlds", "mannequin", "planners", "planners.agents", "planners.crowds"]
TASK_TABLES = [each for each in vars(task_tables).values() if getattr(each, "model_fields", None)]
UNITS = {"kB": 1e3, "MB": 1e6, "km": 1e3, "minutes": 60, "hour": 3600, "hours": 3600}


def page_at(page, path):
    return posixpath.normpath(PurePosixPath(page).parent / path) if path else page


def resolves(name):
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = []
    for target, _, _ in links(page):
        path, _, anchor = target.partition("#")
        other = page_at(page, path)
        if not (ROOT / other).exists() or (anchor and anchor not in anchors(other)):
            broken.append(target)
    assert broken == []


@pytest.mark.parametrize("page", PAGES)
def test_every_module_and_example_that_is_named_exists(page):
    text = "\n".join([*spans(page), *(fence.content for fence in fences(page))])
    paths = re.findall(rf"(?<![\w/.-])(?:{'|'.join(PACKAGES)}|examples)/[\w/.]*\w", text)
    missing = [
        p for p in paths if not (ROOT / re.sub("^examples", "planners/examples", p)).exists()
    ]
    names = {found[0] for span in spans(page) if (found := DOTTED.match(span))}
    missing += [name for name in names - NOT_NAMES - ENTRY_POINTS if not resolves(name)]
    assert missing == []


def test_the_index_leads_to_every_page():
    listed = {page_at("docs/README.md", to.split("#")[0]) for to, _, _ in links("docs/README.md")}
    assert set(PAGES) - listed == {"README.md", "docs/README.md"}


def test_every_page_that_the_source_names_exists():
    named = {
        page
        for package in PACKAGES
        for path in (ROOT / package).rglob("*")
        if path.suffix in (".py", ".toml", ".js")
        for page in re.findall(r"docs/[\w-]+\.md", path.read_text(encoding="utf-8"))
    }
    assert named and named <= set(PAGES)


def test_each_limit_is_that_of_its_constant():
    stated = [link for link in links("docs/limits.md") if link[0].endswith(".py")]
    assert len(stated) > 50
    wrong = []
    for target, constant, words in stated:
        module = importlib.import_module(target[len("../") : -len(".py")].replace("/", "."))
        number, unit = re.fullmatch(r"([\d,.]+) ?(\S*)", words).groups()
        factor = math.radians(1) if unit == "°" else UNITS.get(unit, 1)
        if float(number.replace(",", "")) * factor != pytest.approx(getattr(module, constant)):
            wrong.append(f"{words} is not {constant}, which is {getattr(module, constant)}")
    assert wrong == []


@pytest.mark.parametrize("package", [*PUBLIC, "planners.plugins"])
def test_every_export_exists_and_is_documented(package):
    module, page = importlib.import_module(package), text_of("docs/python.md")
    for name in module.__all__:
        export = getattr(module, name)
        assert name.isupper() or export.__name__ == name
        assert f"`{name}" in page


@pytest.mark.parametrize("package", [*PUBLIC, "planners.plugins", "mannequin.view"])
def test_each_signature_on_the_python_page_is_the_real_one(package):
    """Its parameters are real ones, in their order, and any default that it gives is theirs."""
    module = importlib.import_module(package)
    section = text_of("docs/python.md").split(f"\n## `{package}`\n")[1].split("\n## ")[0]
    cells = re.findall(r"^\| (`.*?`) \|", section, re.MULTILINE)
    shown = {}
    for name, listed in re.findall(r"`([\w.]+)(?:\((.*?)\))?`", " ".join(cells)):
        assert name.split(".")[0] in module.__all__
        shown.setdefault(name, []).append(re.findall(r"(\w+)(?:=(\(.*?\)|[^,]+))?", listed))
    wrong = []
    for name, forms in shown.items():
        for form in filter(None, forms[:1]):  # A second is an overload, with other names.
            real = inspect.signature(attrgetter(name)(module)).parameters
            if [key for key, _ in form] != [key for key in real if key in dict(form)]:
                wrong.append(f"{name} takes {', '.join(real)}")
                continue
            for key, default in form:
                if default and eval(default, {"inf": math.inf}) != real[key].default:
                    wrong.append(f"{name}'s {key} is {real[key].default!r} by default")
    assert wrong == []


@pytest.mark.parametrize("table", TASK_TABLES)
def test_every_key_of_a_task_is_documented(table):
    pages = ("docs/task-file.md", "docs/maps.md", "docs/strain.md")
    keys = {span.strip("[]").split(" =")[0] for page in pages for span in spans(page)}
    keys |= {field.name for field in fields(ParametricGait)}  # The gait's page gives their pattern.
    assert set(table.model_fields) - keys == set()


@pytest.mark.parametrize(
    ("settings", "page"),
    [(Settings, "task-file"), (Routing, "task-file"), (StrainLimits, "strain")],
)
def test_every_setting_is_documented_with_its_default(settings, page):
    shown = dict(re.findall(r"(?m)^\| `(\w+)` \| (.*?) \|", text_of(f"docs/{page}.md")))
    for field in fields(settings):
        cell = shown[field.name].strip("`")
        if field.default is not None:
            assert tomllib.loads(f"value = {cell}")["value"] == field.default, field.name
