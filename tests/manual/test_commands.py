"""The manual's shell commands are ones that the product, the Makefile and the checkout have."""

import importlib.util
import re
import shlex
import tomllib

import pytest

from planners.cli.commands import COMMANDS, _app
from tests.manual.pages import PAGES, ROOT, blocks, fences, pages_with, spans

OTHER_PROGRAMS = {"dask", "npm", "ompl_benchmark_statistics", "pytest"}


def options_of(command):
    arguments = _app[command].assemble_argument_collection()
    return {name for each in arguments if each.parse and each.show for name in each.names}


def check(words):
    match words:
        case ["mannequin", *arguments]:
            _app.parse_args(arguments, print_error=False, exit_on_error=False)
        case ["make", target]:
            assert f"\n{target}:" in (ROOT / "Makefile").read_text()
        case ["python", "-m", module, *_]:
            assert importlib.util.find_spec(module)
        case ["pip", "install", *_, wanted]:
            project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
            assert set(re.findall(r"(?<=[\[,])\w+", wanted)) <= {*project["optional-dependencies"]}
            # The bare name would fetch whatever a stranger has put on PyPI under it.
            assert wanted.startswith(".") or " @ " in wanted or f"-{project['version']}-" in wanted
        case [program, *_]:
            assert program in OTHER_PROGRAMS


@pytest.mark.parametrize("page", PAGES)
def test_every_block_is_in_a_language_that_is_tested_or_is_plain_text(page):
    known = {"console", "toml"} if "tutorial" in page else {"python", "toml", "csv", "sh", "text"}
    assert {fence.info for fence in fences(page)} <= known


@pytest.mark.parametrize("page", pages_with("sh"))
def test_every_command_in_a_block_parses(page):
    for line in "".join(blocks(page, "sh")).replace("\\\n", "").splitlines():
        check(shlex.split(line, comments=True))


@pytest.mark.parametrize("page", PAGES)
def test_every_command_in_the_prose_exists_with_its_options(page):
    for span in spans(page):
        match span.split():
            case ["mannequin", command, *rest] if command.isalpha():
                assert {word for word in rest if word.startswith("--")} <= options_of(command), span
            case ["make", _] | ["python", "-m", _, *_] | ["pip", "install", _, *_]:
                check(shlex.split(span))


def test_the_synopsis_has_every_command_and_only_real_options():
    lines = [line.split() for line in blocks("docs/commands.md", "text")[0].splitlines()]
    assert {words[1] for words in lines} == {*COMMANDS, "--version"}
    for _, command, *rest in lines[:-1]:
        assert set(re.findall(r"--[\w-]+", " ".join(rest))) <= options_of(command), command


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_the_manual(command):
    everything = [text for page in PAGES for text in spans(page) + blocks(page, "text")]
    named = set(re.findall(r"--[\w-]+", " ".join(everything)))
    arguments = _app[command].assemble_argument_collection()
    keywords = [each for each in arguments if each.show and each.field_info.is_keyword_only]
    assert [each.name for each in keywords if not named & {*each.names}] == []
