"""Damaged files are read or refused. MANNEQUIN_FUZZ_ROUNDS tries more, and runs more of them."""

import itertools
import math
import tomllib
from contextlib import suppress
from dataclasses import replace

import pytest
import tomlkit

from planners import Scenario, Task, plan, simulate
from planners.crowds import Crowd
from tests.fuzzing import mutants, rounds
from tests.planners.inputs import samples
from tests.planners.inputs.samples import FILES, TOML_FILES
from worlds.errors import InputError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
RUN_EVERY = 10  # of the files that are read


def refusals(folder, name, contents):
    """Each content's message, or None if it is read."""
    samples.write_all(folder)
    read, accepted = FILES[name][1], itertools.count(1)
    assert read(folder / name)
    for content in contents:
        (folder / name).write_bytes(content)
        try:
            question = read(folder / name)
        except InputError as error:
            assert str(folder) in str(error)
            yield str(error)
            continue
        with suppress(InputError):
            if next(accepted) % RUN_EVERY == 0:
                run_briefly(question)
        yield None


def run_briefly(question):
    if isinstance(question, Task):
        plan(question, timeout=1.0)
    elif isinstance(question, Scenario | Crowd):
        simulate(replace(question, time_limit=1.0))


def written(all_tables):
    return (tomlkit.dumps(tables).encode() for tables in all_tables)


@pytest.mark.parametrize("name", FILES)
def test_damaged_bytes_are_read_or_refused_by_the_files_name(tmp_path, name):
    assert any([*refusals(tmp_path, name, mutants(FILES[name][0].encode(), 1, rounds(60)))])


@pytest.mark.parametrize("name", TOML_FILES)
def test_tables_of_another_shape_are_read_or_refused_by_the_files_name(tmp_path, name):
    changed = samples.reshaped(tomllib.loads(FILES[name][0]), 1, rounds(30))
    assert any([*refusals(tmp_path, name, written(changed))])


@pytest.mark.parametrize("name", TOML_FILES)
def test_no_number_of_a_file_may_be_nan(tmp_path, name):
    tables = tomllib.loads(FILES[name][0])
    numbers = [keys for keys, value in samples.values_in(tables) if type(value) in (int, float)]
    changed = (samples.with_value(tables, keys, math.nan) for keys in numbers)
    messages = dict(zip(numbers, refusals(tmp_path, name, written(changed)), strict=True))
    assert [keys for keys, message in messages.items() if message is None] == []
